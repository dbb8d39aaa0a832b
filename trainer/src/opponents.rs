//! The families of opponents: the user's bots, and those that are generated here.

use std::sync::Arc;

use rps_lab::{Machine, Player, Stream};

use crate::ensemble::Design;
use crate::{Result, below, scaled, weights_file};

#[derive(Clone)]
pub struct Family {
    pub name: String,
    /// The opponent of each match.
    pub opponents: Vec<Player>,
}

impl Family {
    /// Its matches grow with the square root of its size, so that a small family still counts.
    pub fn of_bots(form: &str, effort: f64) -> Result<Self> {
        let bots = Player::parse_all([form])?;
        let size = bots.len() as f64;
        let matches = scaled((20.0 * size.sqrt()).max(size), effort);
        Ok(Self { name: form.into(), opponents: bots.into_iter().cycle().take(matches).collect() })
    }
}

/// Each `seed` gives other opponents.
pub fn generated(seed: u64, effort: f64) -> Result<Vec<Family>> {
    let rng = &mut Stream::new(seed);
    let mut family =
        |name: &str, matches: f64, make: &dyn Fn(&mut Stream) -> Result<Player>| -> Result<Family> {
            Ok(Family {
                name: name.into(),
                opponents: (0..scaled(matches, effort)).map(|_| make(rng)).collect::<Result<_>>()?,
            })
        };
    let ensemble = |design: Design| Ok(Player::new("ensemble", move || design.build()));
    let copy = Arc::new(weights_file::thinned());
    Ok(vec![
        family("machines", 240.0, &machine)?,
        family("learners", 45.0, &learner)?,
        family("ensembles", 100.0, &|rng| ensemble(Design::random(rng)))?,
        family("reader", 30.0, &|_| ensemble(Design::reader(None)))?,
        family("reader with a copy", 30.0, &|_| ensemble(Design::reader(Some(copy.clone()))))?,
    ])
}

/// From one to six states, whose moves range from nearly even to nearly certain.
fn machine(rng: &mut Stream) -> Result<Player> {
    let (states, sharpness) = (1 + below(6, rng), [0.5, 1.0, 1.0, 2.0, 6.0][below(5, rng)]);
    let mut text = String::from("start = \"s0\"\n");
    for state in 0..states {
        let [rock, paper, scissors] = [(); 3].map(|()| (0.05 + rng.unit()).powf(sharpness));
        text += &format!(
            "[states.s{state}]\nplay = {{ rock = {rock:?}, paper = {paper:?}, scissors = {scissors:?} }}\n"
        );
        for round in ["RR", "RP", "RS", "PR", "PP", "PS", "SR", "SP", "SS"] {
            text += &format!("next.{round} = \"s{}\"\n", below(states, rng));
        }
    }
    Ok(Player::from_machine("machine", Machine::from_toml(&text)?))
}

fn learner(rng: &mut Stream) -> Result<Player> {
    let context = ["theirs", "both"][below(2, rng)];
    let form = match below(6, rng) {
        0 => format!("frequency:decay={:.2}", 1.0 - 0.5 * rng.unit().powi(2)),
        1 | 2 => format!("markov:order={},context={context}", 1 + below(4, rng)),
        3 => format!("history-match:context={context}"),
        4 => "regret-matching".into(),
        _ => "iocaine".into(),
    };
    Ok(Player::parse(&form)?)
}
