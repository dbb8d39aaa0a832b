//! The library, as the page calls it: JSON in and JSON out. It sees only the public API.

mod game;
mod strategy;

use std::cell::RefCell;

use rps_lab::commands::Entrant;
use rps_lab::judge::Game;
use rps_lab::report::{Format, Report};
use rps_lab::{Builtin, Machine, Player, Settings, Tournament};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A built-in by its name, or with `text` a strategy file.
#[derive(Deserialize)]
struct PagePlayer {
    name: String,
    text: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", content = "question", rename_all = "lowercase")]
enum Request {
    Builtins {},
    Decode { bytes: Vec<u8> },
    Start { opponent: PagePlayer, seed: String },
    Throw { word: String },
    Account { columns: usize },
    Examine { text: String },
    Tournament { players: Vec<PagePlayer>, options: Value, seed: String },
    Judge { text: String },
}

thread_local! {
    /// A JavaScript function cannot be sent to the library, which may call from any thread. Here there is only one.
    static ON_PROGRESS: RefCell<js_sys::Function> = RefCell::default();
}

impl PagePlayer {
    fn player(&self) -> Result<Player> {
        let Some(text) = &self.text else { return Ok(Player::parse(&self.name)?) };
        let machine =
            Machine::from_toml(text).map_err(|error| format!("{} has a mistake. {error}", self.name))?;
        Ok(Player::from_machine(&self.name, machine))
    }
}

/// A seed comes as text, since JavaScript's numbers cannot hold them all. Empty text draws one.
fn seeded(settings: Settings, seed: &str) -> Result<Settings> {
    let settings = settings.jobs(1);
    match seed.trim() {
        "" => Ok(settings),
        seed => {
            Ok(settings
                .seed(seed.parse().map_err(|_| "the seed must be a whole number from 0 up, or empty")?))
        }
    }
}

/// Answers one request. `on_progress` is called with the work done and the work in all.
#[wasm_bindgen]
pub fn answer(request: &str, on_progress: js_sys::Function) -> std::result::Result<String, JsError> {
    ON_PROGRESS.set(on_progress);
    let answered = serde_json::from_str(request).map_err(Into::into).and_then(respond);
    answered.map(|value| value.to_string()).map_err(|error| JsError::new(&error.to_string()))
}

fn respond(request: Request) -> Result<Value> {
    match request {
        Request::Builtins {} => Ok(Builtin::all().iter().map(describe).collect()),
        Request::Decode { bytes } => Ok(rps_lab::decode_text(&bytes).into()),
        Request::Start { opponent, seed } => {
            game::start(opponent.player()?, &seeded(Settings::new(), &seed)?)
        }
        Request::Throw { word } => game::throw(word.parse()?),
        Request::Account { columns } => game::account(columns),
        Request::Examine { text } => strategy::examine(&text),
        Request::Tournament { players, options, seed } => {
            let mut tournament = Tournament::deserialize(&options)?;
            tournament.players =
                players.iter().map(|one| one.player().map(Entrant::Ready)).collect::<Result<_>>()?;
            let settings = seeded(Settings::deserialize(&options)?, &seed)?.on_progress(tell_progress);
            let results = tournament.play(&settings)?;
            Ok(Value::from_iter(
                [Format::Html, Format::Csv, Format::Json].map(|format| (format.name(), results.text(format))),
            ))
        }
        Request::Judge { text } => {
            let game = Game::parse(text.as_bytes())?;
            let rounds = Vec::from_iter(game.rounds().iter().copied().map(game::describe));
            Ok(json!({ "verdict": game.verdict().to_string(), "rounds": rounds }))
        }
    }
}

fn describe(builtin: &Builtin) -> Value {
    let text = Player::parse(builtin.name).ok().and_then(|player| Some(player.machine().ok()?.to_toml()));
    json!({ "name": builtin.name, "summary": builtin.summary, "text": text })
}

fn tell_progress(done: u64, total: u64) {
    ON_PROGRESS.with_borrow(|listener| {
        // The run goes on whether or not the page could be told.
        let _ = listener.call2(&JsValue::NULL, &(done as f64).into(), &(total as f64).into());
    });
}
