//! The user's game against an opponent, and the judge of a game. Moves are passed as the letters R, P and S.

use rps_lab::commands::strategy_file;
use rps_lab::judge::Game;
use rps_lab::{Move, Opponent, Player, Record, Round, Settings, page};

use crate::Result;
use crate::protocol::{GameHabit, Judgement};

const MOST_ROUNDS: u64 = 1_000;

/// The opponent's move in the last round of `own`. Nothing is kept between requests, so the game is replayed
/// from its start.
pub fn throw(player: Player, own: &str, settings: &Settings) -> Result<String> {
    let (mut opponent, mut theirs) = (Opponent::start(player, &settings.clone().rounds(MOST_ROUNDS))?, None);
    for letter in own.chars() {
        theirs = Some(opponent.commit()?.map_err(|forfeit| forfeit.detail)?.letter());
        opponent.reveal(letter.to_string().parse::<Move>()?);
    }
    Ok(String::from_iter(theirs))
}

pub fn habit(own: &str, theirs: &str) -> Result<GameHabit> {
    let (game, settings) = (Game::parse(format!("{own}\n{theirs}").as_bytes())?, Settings::new().jobs(1));
    let account = &rps_lab::explain_games(&[Record::new("", "you", game.rounds())], &settings)?[0].account;
    let counter = || -> Result<String> {
        let you = Player::from_machine("your habit", account.machine.clone());
        Ok(strategy_file::counter(&you, &rps_lab::analyze(vec![you.clone()], &settings)?)?)
    };
    let counter = (!account.table.is_empty()).then(counter).transpose()?;
    Ok(GameHabit {
        habit: page::habit(account),
        counter,
        model: account.machine.to_toml(),
        record: game.to_string(),
    })
}

pub fn judge(text: &str) -> Result<Judgement> {
    let game = Game::parse(text.as_bytes())?;
    let letters =
        |side: fn(&Round) -> Move| String::from_iter(game.rounds().iter().map(|round| side(round).letter()));
    Ok(Judgement {
        verdict: game.verdict().to_string(),
        own: letters(|round| round.own),
        theirs: letters(|round| round.theirs),
    })
}
