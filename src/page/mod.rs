//! What the page in `web/` needs beyond the public API. It is compiled only for the page, and nothing in it is promised.

pub mod code;
mod learners;

use std::path::Path;

pub use learners::watch;
use rps_lab_core::analysis::{Edit, Search};
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::Move;
use rps_lab_core::left_out::LeftOut;
pub use rps_lab_core::machine::Diagram;
pub use rps_lab_core::machine::mistake::with_plain_marks;
use rps_lab_core::settings::Settings;
pub use rps_lab_files::FileKind;
pub use rps_lab_files::class::{Class, ListedStudent};
use rps_lab_records::{Account, PatternRow};
use rps_lab_runs::players::Player;
pub use rps_lab_runs::players::name_apart;
use rps_lab_runs::schedule::preflight;
use serde::Serialize;

use crate::report::explanation;
use crate::report::explanation::Subject;

/// So many of a habit's situations are drawn.
const MOST_PICTURES: usize = 3;

/// The players that an entry stands for.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Roster {
    names: Vec<String>,
    left_out: Vec<LeftOut>,
}

/// The habit that a person's moves show, if any.
#[derive(Serialize)]
pub struct Habit {
    verdict: String,
    sentence: Option<String>,
    worth: f64,
    pictures: Vec<HabitPicture>,
}

#[derive(Serialize)]
struct HabitPicture {
    when: String,
    /// The player's move and the opponent's. A move that plays no part in the habit is `None`.
    before: Vec<[Option<Move>; 2]>,
    /// How often each move came next.
    next: [(Move, f64); 3],
}

/// Gives the library its temporary folder. The standard library knows of none in WebAssembly.
pub fn use_temporary_folder(folder: &Path) {
    tempfile::env::override_temp_dir(folder).expect("this is called only once");
}

/// A player that a run leaves out, with this reason.
pub fn broken_player(name: &str, error: Error) -> Player {
    Player::broken(name, error)
}

/// Builds `player`, so that the page has its program. A tournament reports any fault.
pub fn build(player: &Player, settings: &Settings) -> Result<()> {
    player.build(&RunContext::new(settings)).map(drop)
}

/// Who is among `players`, and who is already known to be left out. It builds nobody.
pub fn roster(players: &[Player]) -> Roster {
    let mut left_out = preflight::unused_files(players);
    let mut names = Vec::new();
    for player in players {
        match player.known_error() {
            Some(error) => left_out.push(LeftOut::new(player.name().into(), error.to_string())),
            None => names.push(player.name().into()),
        }
    }
    Roster { names, left_out }
}

/// The changes of one rule that `improve` lists, without its far slower search for the best table.
pub fn edits(player: &Player, opponents: &[Player], settings: &Settings) -> Result<Vec<Edit>> {
    let opponents =
        Result::<Vec<_>>::from_iter(opponents.iter().map(|one| Ok((one.name(), one.machine()?))))?;
    let search = Search::new((player.name(), player.machine()?), &opponents, settings);
    search.edits(search.expected(player.machine()?)?)
}

/// The score of the best strategy that `improve` finds among those that remember one round.
pub fn best_score(opponents: &[Player], settings: &Settings) -> Result<f64> {
    let opponents =
        Result::<Vec<_>>::from_iter(opponents.iter().map(|one| Ok((one.name(), one.machine()?))))?;
    let start = Player::parse("random")?;
    Ok(Search::new((start.name(), start.machine()?), &opponents, settings).best_table(&[])?.expected)
}

/// What a person's own moves show: sentences, and the situations that give most away.
pub fn habit(account: &Account) -> Habit {
    let picture = |row: &&PatternRow| {
        let next = Move::ALL.map(|thrown| {
            let choice = row.example.moves.iter().position(|&one| one == thrown);
            (thrown, choice.map_or(0.0, |choice| row.shares[choice]))
        });
        HabitPicture { before: row.example.rounds.clone(), when: row.when.clone(), next }
    };
    Habit {
        verdict: explanation::verdict(account, Subject::You),
        sentence: explanation::strongest_habit(account, Subject::You),
        worth: account.worth,
        pictures: Vec::from_iter(
            explanation::strongest_rows(account).iter().take(MOST_PICTURES).map(picture),
        ),
    }
}
