//! What is kept of a single match as it goes by: its first rounds, and its running score.

use rps_lab_core::engine::{Pairing, Played};
use rps_lab_core::error::Result;
use rps_lab_core::game::{Round, Tally};
use rps_lab_core::machine::Orbit;
use rps_lab_core::machine::kernel::SingleMatch;
use rps_lab_core::settings::{Progress, Settings};

/// The running score is kept at this many points, however long the match.
const PLOT_POINTS: u64 = 500;

pub struct Transcript<'a> {
    pub kept: Vec<Round>,
    /// Pairs of a round and the score after it.
    pub points: Vec<(u64, i64)>,
    most_kept: usize,
    /// Rounds from one point to the next.
    stride: u64,
    settings: &'a Settings,
    progress: Progress<'a>,
}

impl<'a> Transcript<'a> {
    pub fn new(most_kept: u64, settings: &'a Settings) -> Self {
        Self {
            kept: Vec::new(),
            points: vec![(0, 0)],
            most_kept: most_kept.min(settings.match_length()) as usize,
            stride: settings.match_length().div_ceil(PLOT_POINTS),
            settings,
            progress: settings.progress(settings.match_length()),
        }
    }

    /// Plays match `index`, by the fastest way that the pair allows.
    pub fn fill(&mut self, pairing: &Pairing, index: u64) -> Result<Played> {
        let faultless = |tally| Played { tally, faults: [None, None] };
        let played = match pairing.kernel().map(|kernel| (kernel, kernel.orbit(index))) {
            Some((_, Some(orbit))) => faultless(self.read_off(&orbit)),
            Some((kernel, None)) => faultless(self.follow(kernel.single(index))?),
            None => pairing.confirmed(|| self.watch(pairing, index))?,
        };
        self.points.retain(|point| point.0 < played.tally.rounds());
        self.points.push((played.tally.rounds(), played.tally.score()));
        Ok(played)
    }

    /// Reads the match off the pair's cycle of states. A deterministic pair need not be played round by
    /// round.
    fn read_off(&mut self, orbit: &Orbit) -> Tally {
        let marks = (0..self.settings.match_length()).step_by(self.stride as usize);
        self.kept = orbit.rounds().take(self.most_kept).collect();
        self.points = marks.map(|round| (round, orbit.tally(round).score())).collect();
        orbit.tally(self.settings.match_length())
    }

    fn follow(&mut self, mut single: SingleMatch) -> Result<Tally> {
        let (mut tally, rounds, cancel) =
            (Tally::default(), self.settings.match_length(), &self.settings.cancel);
        while tally.rounds() < rounds {
            let stride = self.stride.min(rounds - tally.rounds());
            let kept = stride.min((self.most_kept - self.kept.len()) as u64);
            tally = tally.plus(single.advance(kept, cancel, |round| self.kept.push(round))?, 1);
            tally = tally.plus(single.advance(stride - kept, cancel, |_| {})?, 1);
            self.mark(tally.rounds(), tally.score());
        }
        Ok(tally)
    }

    fn watch(&mut self, pairing: &Pairing, index: u64) -> Result<Played> {
        (self.kept, self.points) = (Vec::new(), vec![(0, 0)]);
        let (mut played, mut score, mut next_point) = (0, 0, self.stride);
        pairing.play(index, |round| {
            if self.kept.len() < self.most_kept {
                self.kept.push(round);
            }
            played += 1;
            score += round.outcome().score();
            if played == next_point {
                self.mark(played, score);
                next_point += self.stride;
            }
        })
    }

    fn mark(&mut self, round: u64, score: i64) {
        self.points.push((round, score));
        self.progress.advance(self.stride);
    }
}
