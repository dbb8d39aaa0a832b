//! The exact answers about one strategy file, beside the three classics.

use rps_lab::report::{Style, ToTable};
use rps_lab::{Edit, Machine, Player, Settings};
use serde_json::{Value, json};

use crate::Result;

/// Not the strategy's own name, which may be a classic's.
const NAME: &str = "yours";

pub fn examine(text: &str) -> Result<Value> {
    let (machine, settings) = (Machine::from_toml(text)?, Settings::new().jobs(1));
    let (player, classics) = (Player::from_machine(NAME, machine.clone()), Player::parse_all(["@classic"])?);
    let analysis = rps_lab::analyze([vec![player.clone()], classics.clone()].concat(), &settings)?;
    // Only a strategy that looks at the last round alone has rules to change.
    let edits = rps_lab::improve(player, classics, &settings).ok().map(|found| found.edits);
    Ok(json!({
        "name": NAME,
        "plainText": machine.to_toml(),
        "analysis": analysis,
        "workings": analysis.to_table(Style::new()),
        "changes": edits.map(|edits| Vec::from_iter(edits.iter().map(describe))),
    }))
}

fn describe(edit: &Edit) -> Value {
    json!({
        "after": edit.after,
        "advice": edit.advice,
        "gain": edit.gain,
        "helps": edit.helps,
        "text": edit.machine().to_toml(),
    })
}
