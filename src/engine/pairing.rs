//! Two players and their dice: the plain match loop, and the way to the kernel.

use std::ops::Range;
use std::sync::OnceLock;
use std::time::Instant;

use super::batch::{Batch, ForfeitLog, Forfeits};
use super::contestant::Contestant;
use crate::bots::Launcher;
use crate::engine::Fault;
use crate::error::Result;
use crate::game::{Round, Tally};
use crate::machine::kernel::{Kernel, LANES};
use crate::players::Player;
use crate::rng::Dice;

/// Batches are sized to take a millisecond or more, and to hold little memory.
pub const MOST_MATCHES_A_BATCH: u64 = 4_096;
const KERNEL_ROUNDS_A_BATCH: u64 = 1 << 21;
const LEARNER_ROUNDS_A_BATCH: u64 = 1 << 11;

pub struct Pairing<'a> {
    players: [&'a Player; 2],
    dice: [Dice; 2],
    pub rounds: u64,
    kernel: OnceLock<Option<Kernel>>,
    /// Once known: the forfeits of match 0 if it had a time-out, else nothing.
    pub first_time_out: OnceLock<Option<Forfeits>>,
}

pub struct Played {
    /// The rounds really played.
    pub tally: Tally,
    pub faults: [Option<Fault>; 2],
    pub score: i64,
}

impl<'a> Pairing<'a> {
    pub fn new(players: [&'a Player; 2], [first, second]: [&str; 2], seed: u64, rounds: u64) -> Self {
        let dice = [Dice::new(seed, first, second), Dice::new(seed, second, first)];
        let can_time_out = players.iter().any(|player| player.program().is_some());
        let first_time_out = if can_time_out { OnceLock::new() } else { OnceLock::from(None) };
        Self { players, dice, rounds, kernel: OnceLock::new(), first_time_out }
    }

    pub fn kernel(&self) -> Option<&Kernel> {
        let build = || {
            Some(Kernel::new(
                [self.players[0].as_machine()?, self.players[1].as_machine()?],
                self.dice,
                self.rounds,
            ))
        };
        self.kernel.get_or_init(build).as_ref()
    }

    pub fn matches_a_batch(&self) -> u64 {
        let matches = match self.first_time_out.get() {
            Some(Some(_)) => MOST_MATCHES_A_BATCH,
            _ if self.players.iter().any(|player| player.program().is_some()) => 1,
            _ => match self.kernel() {
                Some(kernel) if kernel.is_deterministic() => MOST_MATCHES_A_BATCH,
                Some(_) => KERNEL_ROUNDS_A_BATCH.div_ceil(self.rounds).next_multiple_of(LANES as u64),
                None => LEARNER_ROUNDS_A_BATCH / self.rounds,
            },
        };
        matches.clamp(1, MOST_MATCHES_A_BATCH)
    }

    pub fn play_batch(&self, matches: Range<u64>, launcher: &Launcher) -> Result<Batch> {
        let started = Instant::now();
        let mut forfeits = Forfeits::default();
        let scores = if let Some(Some(first)) = self.first_time_out.get() {
            forfeits = first.carried_over(matches.clone());
            matches.clone().map(|_| first.unplayed_score(self.rounds)).collect()
        } else if let Some(kernel) = self.kernel() {
            kernel.scores(matches.clone(), launcher.cancel())?
        } else {
            let play = |index| {
                let Played { tally, faults, score } = self.play(index, launcher, |_| {})?;
                for (side, Fault { cause, detail }) in
                    (0..).zip(faults).filter_map(|(side, fault)| Some((side, fault?)))
                {
                    forfeits.add(ForfeitLog {
                        side,
                        cause,
                        matches: 1,
                        index,
                        round: tally.rounds() + 1,
                        detail,
                    });
                }
                Ok(score)
            };
            matches.clone().map(play).collect::<Result<_>>()?
        };
        launcher.check_cancelled()?;
        Ok(Batch { matches, scores, forfeits, effort: started.elapsed() })
    }

    /// Match `index`, a round at a time.
    pub fn play(&self, index: u64, launcher: &Launcher, mut watch: impl FnMut(Round)) -> Result<Played> {
        let mut first = Contestant::start(self.players[0], &self.dice[0], index, launcher)?;
        let mut second = Contestant::start(self.players[1], &self.dice[1], index, launcher)?;
        let (mut tally, mut faults) = (Tally::default(), [None, None]);
        for number in 0..self.rounds {
            launcher.check_cancelled()?;
            if number == 1 {
                Contestant::share_core([&mut first, &mut second]);
            }
            Contestant::ask_together([&mut first, &mut second]);
            // Both are asked even if the first fails, so that the seats are alike.
            let round = match (first.choose(), second.choose()) {
                (Ok(own), Ok(theirs)) => Round::new(own, theirs),
                (own, theirs) => {
                    faults = [own, theirs].map(|answer| answer.err().map(|fault| *fault));
                    break;
                }
            };
            first.observe(round);
            second.observe(round.flipped());
            tally.record(round);
            watch(round);
        }
        first.finish();
        second.finish();
        launcher.check_cancelled()?;
        let score = score_with_forfeits(tally, self.rounds, faults.each_ref().map(Option::is_some));
        Ok(Played { tally, faults, score })
    }
}

/// The rounds played stand and the rest count as lost, but nobody wins or draws by forfeiting.
pub fn score_with_forfeits(played: Tally, rounds: u64, forfeited: [bool; 2]) -> i64 {
    let unplayed = (rounds - played.rounds()) as i64;
    match forfeited {
        [false, false] => played.score(),
        [true, false] => (played.score() - unplayed).min(-1),
        [false, true] => (played.score() + unplayed).max(1),
        [true, true] => 0,
    }
}
