//! What the page in `web/` needs beyond the public API. It is compiled only for the page, and nothing in it is promised.

pub mod code;

use std::path::Path;

use rps_lab_core::analysis::{Counter, Edit, Search};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::Move;
use rps_lab_core::left_out::LeftOut;
use rps_lab_core::machine::Machine;
pub use rps_lab_core::machine::mistake::with_plain_marks;
use rps_lab_core::settings::Settings;
use rps_lab_files::class::Class;
use rps_lab_records::{Account, PatternRow};
use rps_lab_runs::players::Player;
pub use rps_lab_runs::players::name_apart;
use rps_lab_runs::schedule::preflight;
use serde_json::{Value, json};

use crate::report::explanation;
use crate::report::explanation::Subject;

/// So many of a habit's situations are drawn.
const MOST_PICTURES: usize = 3;

/// Gives the library its temporary folder. The standard library knows of none in WebAssembly.
pub fn use_temporary_folder(folder: &Path) {
    tempfile::env::override_temp_dir(folder).expect("this is called only once");
}

/// A player that a run leaves out, with this reason.
pub fn broken_player(name: &str, error: Error) -> Player {
    Player::broken(name, error)
}

/// Whether the command would read this folder as a class.
pub fn is_class(folder: &Path) -> bool {
    Class::open(folder).is_ok_and(|class| class.is_some())
}

/// Who is among `players`, and who is already known to be left out. It builds nobody.
pub fn roster(players: &[Player]) -> Value {
    let mut left_out = preflight::unused_files(players);
    let mut names = Vec::new();
    for player in players {
        match player.known_error() {
            Some(error) => left_out.push(LeftOut::new(player.name().into(), error.to_string())),
            None => names.push(player.name()),
        }
    }
    let summaries = Vec::from_iter(players.iter().flat_map(|player| &player.class_summary));
    json!({ "names": names, "leftOut": left_out, "summaries": summaries })
}

/// The changes of one rule that `improve` lists, without its far slower search for the best table.
pub fn edits(player: &Player, opponents: &[Player], settings: &Settings) -> Result<Vec<Edit>> {
    let opponents =
        Result::<Vec<_>>::from_iter(opponents.iter().map(|one| Ok((one.name(), one.machine()?))))?;
    let search = Search::new((player.name(), player.machine()?), &opponents, settings);
    search.edits(search.expected(player.machine()?)?)
}

/// Its circles and arrows.
pub fn diagram(machine: &Machine) -> Value {
    json!(machine.diagram())
}

/// How the counter plays, in sentences where "you" are the strategy that it beats.
pub fn warning(counter: &Counter) -> &str {
    &counter.warning
}

/// What a person's own moves show: sentences, and the situations that give most away.
pub fn habit(account: &Account) -> Value {
    let picture = |row: &&PatternRow| {
        let rounds = row.example.rounds.iter().map(|round| round.map(|thrown| thrown.map(Move::word)));
        let next = Move::ALL.map(|thrown| {
            let choice = row.example.moves.iter().position(|&one| one == thrown);
            (thrown.word(), choice.map_or(0.0, |choice| row.shares[choice]))
        });
        json!({ "before": Vec::from_iter(rounds), "when": row.when, "next": next })
    };
    json!({
        "verdict": explanation::verdict(account, Subject::You),
        "sentence": explanation::strongest_habit(account, Subject::You),
        "worth": account.worth,
        "pictures": Vec::from_iter(explanation::strongest_rows(account).iter().take(MOST_PICTURES).map(picture)),
    })
}
