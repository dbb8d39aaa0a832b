//! A player driven a round at a time, for games against a person.

use rps_lab_core::engine::{Forfeit, MatchSeed, RunContext, Seat, start_with_noise};
use rps_lab_core::error::Result;
use rps_lab_core::game::{Move, Round};
use rps_lab_core::rng::{PairSeed, Stream};
use rps_lab_core::settings::Settings;

use crate::players::Player;
use crate::schedule::preflight;

/// What a player does in a round.
type MoveOrForfeit = std::result::Result<Move, Forfeit>;

/// A player that you play against, a round at a time. It commits to each move before it learns yours.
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
    seat: Box<dyn Seat>,
    your_slips: Stream,
    run: RunContext,
    name: String,
    seed: u64,
    played: u64,
    committed: Option<MoveOrForfeit>,
}

impl Opponent {
    /// Starts `player`, for a match of at most the settings' rounds.
    pub fn start(player: Player, settings: &Settings) -> Result<Self> {
        let mut field = [player];
        let mut run = preflight::prepare(&mut [], &mut field, settings)?;
        let ([player], seed) = (field, settings.seed_or_fresh());
        run.is_interactive = true;
        let own_seed = MatchSeed::new(PairSeed::new(seed, player.name(), "you"), 0);
        let seat = start_with_noise(player.backend()?, &[own_seed], &run)?;
        let your_slips = MatchSeed::new(PairSeed::new(seed, "you", player.name()), 0).slips();
        Ok(Self { seat, your_slips, run, name: player.name().into(), seed, played: 0, committed: None })
    }

    /// The seed from the settings, or the one that was chosen at random if they have none.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The player's move for the coming round, or its forfeit. Calling this again in the same round gives the
    /// same answer.
    pub fn commit(&mut self) -> Result<MoveOrForfeit> {
        let committed = match self.committed.take() {
            Some(committed) => committed,
            None => {
                let mut moves = [Move::Rock];
                let fault = self.seat.choose(&mut moves)?;
                fault.map_or(Ok(moves[0]), |fault| Err(Forfeit::new(&self.name, self.played + 1, fault)))
            }
        };
        self.committed = Some(committed.clone());
        self.run.check_cancelled().map(|()| committed)
    }

    /// Applies the settings' noise to the move that you meant to play. Pass the result to
    /// [`reveal`](Self::reveal).
    pub fn slip(&mut self, meant: Move) -> Move {
        rps_lab_core::noise::slip(meant, self.run.settings.noise, &mut self.your_slips)
    }

    /// Tells the player your move, which ends the round. Does nothing unless the player has committed to a
    /// move.
    pub fn reveal(&mut self, yours: Move) {
        if let Some(Ok(own)) = self.committed {
            self.observe(Round::new(own, yours));
        }
    }

    /// Like [`reveal`](Self::reveal), for a player that only advises you. `round.own` is the move that was
    /// really played on its side, which may differ from the move that it chose.
    ///
    /// An outside bot is told only `round.theirs`, because its protocol has no way to give it its own move.
    pub fn observe(&mut self, round: Round) {
        if let Some(Ok(_)) = self.committed {
            self.seat.observe(&[round]);
            (self.committed, self.played) = (None, self.played + 1);
        }
    }
}
