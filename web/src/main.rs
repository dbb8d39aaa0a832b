//! The library, as the page calls it. Each run answers one request, with JSON on standard input and standard output.
//!
//! It runs under WASI, so the user's files lie in a file system in memory, and are read just as the command reads them.
//! `web/page/engine/protocol.ts` is the other side.

#[cfg(feature = "code")]
mod code;
mod game;
mod matches;
mod players;
mod strategy;

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use rps_lab::{Builtin, Player, Settings, page};
use serde::Deserialize;
use serde_json::{Value, json};

use players::Entry;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Deserialize)]
#[serde(tag = "kind", content = "question", rename_all = "lowercase")]
enum Request {
    Builtins {},
    Open {
        folder: PathBuf,
    },
    Roster {
        entry: Entry,
    },
    Throw {
        opponent: Entry,
        seed: String,
        own: String,
    },
    Habit {
        own: String,
        theirs: String,
    },
    Judge {
        text: String,
    },
    Examine {
        entry: Entry,
    },
    Change {
        text: String,
        rule: String,
        word: String,
    },
    Tournament {
        entries: Vec<Entry>,
        options: Value,
        seed: String,
    },
    Watch {
        entries: [Entry; 2],
        options: Value,
        seed: String,
    },
    #[cfg(feature = "code")]
    #[serde(untagged)]
    Code(code::CodeRequest),
}

fn main() -> Result<()> {
    page::use_temporary_folder("/tmp".as_ref());
    let reply = match respond(serde_json::from_str(&std::io::read_to_string(std::io::stdin())?)?) {
        Ok(answer) => json!({ "answer": answer }),
        Err(error) => json!({ "error": message_of(&*error) }),
    };
    Ok(std::io::stdout().write_all(reply.to_string().as_bytes())?)
}

fn respond(request: Request) -> Result<Value> {
    match request {
        Request::Builtins {} => Ok(Builtin::all().iter().map(describe).collect()),
        Request::Open { folder } => players::open(&folder),
        Request::Roster { entry } => Ok(page::roster(&entry.players()?)),
        Request::Throw { opponent, seed, own } => {
            game::throw(opponent.player()?, &own, &settings(&json!({}), &seed)?)
        }
        Request::Habit { own, theirs } => game::habit(&own, &theirs),
        #[cfg(feature = "code")]
        Request::Code(request) => code::respond(request, settings(&json!({}), "")?),
        Request::Judge { text } => game::judge(&text),
        Request::Examine { entry } => strategy::examine(&entry),
        Request::Change { text, rule, word } => Ok(strategy::with_rule(&text, &rule, &word)?.into()),
        Request::Tournament { entries, options, seed } => {
            matches::tournament(&entries, &options, &settings(&options, &seed)?)
        }
        Request::Watch { entries, options, seed } => {
            matches::watch(&entries, &options, &settings(&options, &seed)?)
        }
    }
}

/// The seed is text, because a JavaScript number cannot hold every 64-bit integer. Empty text means a random
/// seed.
fn settings(options: &Value, seed: &str) -> Result<Settings> {
    let settings = Settings::deserialize(options)?.jobs(1).on_progress(tell_progress);
    match seed.trim() {
        "" => Ok(settings),
        seed => Ok(settings.seed(seed.parse().map_err(|_| "The seed must be a whole number, 0 or more.")?)),
    }
}

/// The page has no flags, so a setting is named as a plain word.
fn message_of(error: &(dyn std::error::Error + 'static)) -> String {
    let own = error.downcast_ref::<rps_lab::Error>();
    own.map_or_else(|| error.to_string(), |own| own.naming_settings(|setting| setting.replace('_', " ")))
}

fn describe(builtin: &Builtin) -> Value {
    let text = Player::parse(builtin.name).ok().and_then(|player| Some(player.machine().ok()?.to_toml()));
    json!({ "name": builtin.name, "summary": builtin.summary, "text": text })
}

/// Writes the progress to standard error, as a number from 0 to 1000, whenever that number changes.
fn tell_progress(done: u64, total: u64) {
    static TOLD: AtomicU64 = AtomicU64::new(u64::MAX);
    let thousandths = (1_000.0 * done as f64 / total as f64) as u64;
    if TOLD.swap(thousandths, Ordering::Relaxed) != thousandths {
        eprintln!("{thousandths}");
    }
}
