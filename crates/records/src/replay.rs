//! The replay of a Kaggle episode.

use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::Move;
use rps_lab_core::text::excerpt;
use serde::Deserialize;
use serde_json::Value;

use super::record::{IfGames, Record, Throw};

#[derive(Deserialize)]
struct KaggleEpisode {
    name: Option<String>,
    #[serde(default)]
    info: Info,
    steps: Vec<[Step; 2]>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Info {
    team_names: Option<[String; 2]>,
}

#[derive(Deserialize)]
struct Step {
    #[serde(default)]
    action: Value,
    status: Option<String>,
}

/// An error is a damaged file, which must not be passed over.
pub fn records(text: &str, game: &str) -> Result<IfGames<Vec<Record>>> {
    let episode: KaggleEpisode = match serde_json::from_str(text) {
        Ok(episode) => episode,
        Err(cause) => {
            let error = |what: &str| Error::input(format!("it is {what} ({})", excerpt(&cause.to_string())));
            return match cause.is_data() {
                true => Ok(Err(error("JSON, but not the replay of a Kaggle episode"))),
                false => Err(error("damaged JSON")),
            };
        }
    };
    if let Some(other) = episode.name.filter(|name| name != "rps") {
        return Ok(Err(Error::input(format!("it is an episode of `{}`, not of rps", excerpt(&other)))));
    }
    let mut names = episode.info.team_names.unwrap_or(["player 1", "player 2"].map(String::from));
    if names[0] == names[1] {
        names[1] += "#2";
    }
    let mut records = names.map(|player| Record::new(game, &player, &[]));
    // Step 0 is the state before anyone has moved.
    for (round, step) in (0..).zip(&episode.steps).skip(1) {
        let moves = [read_action(&step[0], round)?, read_action(&step[1], round)?];
        for (side, record) in records.iter_mut().enumerate() {
            record.throws.push(Throw { round, own: moves[side], theirs: moves[1 - side] });
        }
    }
    Ok(Ok(records.into()))
}

/// An agent that failed has made no move.
fn read_action(Step { action, status }: &Step, step: u32) -> Result<Option<Move>> {
    match action.as_u64() {
        Some(index @ 0..3) => Ok(Some(Move::wrapping(index as usize))),
        _ if action.is_null() || status.as_deref() == Some("INVALID") => Ok(None),
        _ => Err(Error::input(format!(
            "step {step}: the action {} is not 0, 1 or 2",
            excerpt(&action.to_string())
        ))),
    }
}
