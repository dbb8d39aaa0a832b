//! A game by hand.

use std::cell::RefCell;

use rps_lab::judge::Game;
use rps_lab::report::{Style, ToTable};
use rps_lab::{Move, Opponent, Player, Record, Round, Settings, Tally};
use serde_json::{Value, json};

use crate::Result;

const MOST_ROUNDS: u64 = 1_000;

thread_local! {
    static GAME: RefCell<Option<(Opponent, Vec<Round>)>> = const { RefCell::new(None) };
}

fn with_game(action: impl FnOnce(&mut Opponent, &mut Vec<Round>) -> Result<Value>) -> Result<Value> {
    GAME.with_borrow_mut(|game| {
        let (opponent, rounds) = game.as_mut().ok_or("no game has been started")?;
        action(opponent, rounds)
    })
}

pub fn describe(round: Round) -> Value {
    json!({ "own": round.own.to_string(), "theirs": round.theirs.to_string(), "outcome": round.outcome().to_string() })
}

pub fn start(player: Player, settings: &Settings) -> Result<Value> {
    let opponent = Opponent::start(player, &settings.clone().rounds(MOST_ROUNDS))?;
    let seed = opponent.seed().to_string();
    GAME.set(Some((opponent, Vec::new())));
    Ok(json!({ "seed": seed }))
}

pub fn throw(own: Move) -> Result<Value> {
    with_game(|opponent, rounds| {
        if rounds.len() as u64 == MOST_ROUNDS {
            return Err("the game is over; start a new one".into());
        }
        let theirs = opponent.commit()?.map_err(|forfeit| forfeit.detail)?;
        opponent.reveal(own);
        rounds.push(Round::new(own, theirs));
        let Tally { won, lost, tied } = rounds.iter().copied().collect();
        Ok(json!({
            "round": describe(Round::new(own, theirs)),
            "expected": theirs.down().to_string(),
            "won": won,
            "lost": lost,
            "tied": tied,
            "isLast": rounds.len() as u64 == MOST_ROUNDS,
        }))
    })
}

pub fn account(columns: usize) -> Result<Value> {
    with_game(|_, rounds| {
        let found = rps_lab::explain_games(&[Record::new("", "you", rounds)], &Settings::new().jobs(1))?;
        let record = Game::new(rounds.clone()).to_string();
        Ok(json!({ "account": found[0].to_table(Style::new().width(columns)), "record": record }))
    })
}
