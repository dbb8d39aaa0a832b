//! A player driven a round at a time, for games against a person.

use super::preflight;
use crate::bots::Launcher;
use crate::engine::batch::Forfeit;
use crate::engine::contestant::Contestant;
use crate::error::Result;
use crate::game::{Move, Round};
use crate::players::Player;
use crate::rng::Dice;
use crate::settings::Settings;

/// A player in a match whose other side is yours. It commits to each move before it learns yours.
///
/// ```
/// use rps_lab::{Move, Opponent, Player, Settings};
///
/// let mut opponent = Opponent::start(Player::parse("copy:open=P")?, &Settings::new())?;
/// assert_eq!(opponent.commit()?, Ok(Move::Paper));
/// opponent.reveal(Move::Scissors);
/// assert_eq!(opponent.commit()?, Ok(Move::Scissors));
/// # Ok::<(), rps_lab::Error>(())
/// ```
pub struct Opponent {
    contestant: Contestant,
    launcher: Launcher,
    name: String,
    seed: u64,
    played: u64,
    committed: Option<std::result::Result<Move, Forfeit>>,
}

impl Opponent {
    /// Starts `player`, for a match of at most the settings' rounds.
    pub fn start(player: Player, settings: &Settings) -> Result<Self> {
        let mut field = [player];
        let launcher = preflight::prepare(&mut [], &mut field, settings)?;
        let ([player], seed) = (field, settings.seed_or_fresh());
        let contestant = Contestant::start(&player, &Dice::new(seed, player.name(), "you"), 0, &launcher)?;
        Ok(Self { contestant, launcher, name: player.name().into(), seed, played: 0, committed: None })
    }

    /// The seed, given or drawn.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Its move for the coming round, or its forfeit. Asking again gives the same answer.
    pub fn commit(&mut self) -> Result<std::result::Result<Move, Forfeit>> {
        let committed = self.committed.get_or_insert_with(|| {
            let (player, round) = (&self.name, self.played + 1);
            self.contestant.choose().map_err(|fault| Forfeit {
                player: player.clone(),
                round,
                cause: fault.cause,
                detail: fault.detail,
            })
        });
        self.launcher.check_cancelled().map(|()| committed.clone())
    }

    /// Tells it your move, which ends the round. It does nothing until a move is committed.
    pub fn reveal(&mut self, yours: Move) {
        if let Some(Ok(own)) = self.committed {
            self.contestant.observe(Round::new(own, yours));
            (self.committed, self.played) = (None, self.played + 1);
        }
    }
}
