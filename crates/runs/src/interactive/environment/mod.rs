//! An environment for reinforcement learning. The caller plays one side of many matches, a round at a time.

mod group;
mod observations;
mod snapshot;
#[cfg(test)]
mod tests;
mod workers;

use std::collections::HashMap;

pub use observations::Observations;
use rps_lab_core::engine::{Forfeit, MatchSeed};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::{Move, Round};
use rps_lab_core::left_out::LeftOut;
use rps_lab_core::limits;
use rps_lab_core::machine::MachineState;
use rps_lab_core::rng::{PairSeed, Stream};
use rps_lab_core::settings::Settings;
use rps_lab_core::text::{excerpt, grouped, listed, printable, suggestion};
use serde::{Deserialize, Serialize};
use workers::Workers;

use crate::players::Player;
use crate::schedule::preflight;

/// Episodes side by side, each a match against an opponent drawn from a population.
///
/// A *lane* is one of the parallel environments, and plays one episode after another. A lane's episodes
/// depend only on its seed and on your moves.
///
/// ```
/// use rps_lab::{Environment, Move, Player, Settings, Status};
///
/// let mut games = Environment::new(Player::parse_all(["rock"])?, 2, 1, &Settings::new().rounds(1))?;
/// games.step(&[Move::Paper, Move::Scissors])?;
/// assert_eq!(games.rewards(), [1, -1]);
/// assert_eq!(games.observations().as_slice(), [1, 0, 2, 0]);
/// assert_eq!(games.statuses(), [Status::Finished; 2]);
/// # Ok::<(), rps_lab::Error>(())
/// ```
pub struct Environment {
    population: Vec<Player>,
    /// The running total of the opponents' weights.
    weights: Vec<f64>,
    left_out: Vec<LeftOut>,
    rounds: u64,
    noise: f64,
    /// For each lane, the random number generator that applies noise to your moves. Empty if there is no
    /// noise.
    slips: Vec<Stream>,
    lanes: Vec<Lane>,
    observations: Observations,
    rewards: Vec<i8>,
    statuses: Vec<Status>,
    /// Your moves in each lane's episode, if its opponent plays on a worker thread. Restoring a snapshot
    /// replays these moves to rebuild the opponent's state.
    histories: Vec<Vec<Move>>,
    workers: Workers,
    /// Whether the last step stopped halfway, so that no episode can go on.
    has_failed: bool,
}

/// Where a lane's episode stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// No round has been played yet.
    Started,
    /// It has more rounds to go.
    Playing,
    /// Its last round has been played.
    Finished,
    /// The opponent made no move, so the round was not played.
    Forfeited,
}

struct Lane {
    /// The state of a finite-state opponent. `None` for any other opponent, which plays on a worker thread.
    machine: Option<(MachineState, Stream)>,
    rounds_left: u64,
    score: i64,
    seed: u64,
    episode: u64,
    opponent: usize,
}

impl Environment {
    /// Starts an episode in each of `lanes`. Lane i has the settings' seed plus i.
    ///
    /// `recall` is the number of rounds in an observation.
    pub fn new(opponents: Vec<Player>, lanes: usize, recall: usize, settings: &Settings) -> Result<Self> {
        Self::weighted(
            opponents.into_iter().map(|opponent| (opponent, 1.0)).collect(),
            lanes,
            recall,
            settings,
        )
    }

    /// As [`new`](Self::new), but each opponent is drawn in proportion to its weight.
    pub fn weighted(
        opponents: Vec<(Player, f64)>,
        lanes: usize,
        recall: usize,
        settings: &Settings,
    ) -> Result<Self> {
        let (mut opponents, weights): (Vec<Player>, Vec<f64>) = opponents.into_iter().unzip();
        limits::check("the number of environments", lanes as u64, limits::ENVIRONMENTS)?;
        let observations = Observations::new(lanes, recall)?;
        let run = preflight::prepare(&mut [], &mut opponents, settings)?;
        let by_name = HashMap::<String, f64>::from_iter(
            opponents.iter().map(|one| one.name().into()).zip(weights.clone()),
        );
        let (population, left_out) = preflight::working(&[], opponents, &run)?;
        let mut total = 0.0;
        let totals = Vec::from_iter(population.iter().map(|opponent| {
            total += by_name[opponent.name()];
            total
        }));
        if !(total > 0.0 && total.is_finite() && weights.iter().all(|&weight| weight >= 0.0)) {
            let message =
                "`weights` must be numbers of 0 or more, and some opponent that can play needs more than 0";
            return Err(Error::input(message).about("weights"));
        }
        let lane = |_| Lane { machine: None, rounds_left: 0, score: 0, seed: 0, episode: 0, opponent: 0 };
        let mut environment = Self {
            workers: Workers::new(population.clone(), lanes, &run),
            population,
            weights: totals,
            histories: vec![Vec::new(); lanes],
            left_out,
            rounds: settings.match_length(),
            noise: settings.noise,
            slips: vec![Stream::new(0); if settings.noise > 0.0 { lanes } else { 0 }],
            lanes: (0..lanes).map(lane).collect(),
            observations,
            rewards: vec![0; lanes],
            statuses: vec![Status::Started; lanes],
            has_failed: false,
        };
        let seed = settings.seed_or_fresh();
        (0..lanes).for_each(|lane| environment.reset(lane, Some(seed.wrapping_add(lane as u64))));
        Ok(environment)
    }

    /// Starts the first episode of `seed` in `lane`, or with no seed the lane's next episode.
    ///
    /// # Panics
    ///
    /// If there is no such lane.
    pub fn reset(&mut self, lane: usize, seed: Option<u64>) {
        let (seed, episode) = self.next_episode(lane, seed);
        let point = PairSeed::new(seed, "", "population").stream(episode).unit()
            * self.weights[self.weights.len() - 1];
        let opponent = self.weights.partition_point(|&total| total <= point);
        self.start(lane, seed, episode, opponent.min(self.weights.len() - 1));
    }

    /// As [`reset`](Self::reset), but this episode is against the opponent with this name, whatever its weight.
    pub fn reset_against(&mut self, lane: usize, seed: Option<u64>, name: &str) -> Result<()> {
        let names = || self.population.iter().map(Player::name);
        let typed = || self.population.iter().position(|opponent| opponent.form() == name);
        let opponent = names().position(|known| known == name).or_else(typed).ok_or_else(|| {
            let (hint, all) = (suggestion(name, names()), listed(&Vec::from_iter(names())));
            Error::input(printable(&format!(
                "the pool has no opponent `{}`.{hint} It has {all}",
                excerpt(name)
            )))
        })?;
        let (seed, episode) = self.next_episode(lane, seed);
        self.start(lane, seed, episode, opponent);
        Ok(())
    }

    fn next_episode(&self, lane: usize, seed: Option<u64>) -> (u64, u64) {
        seed.map_or((self.lanes[lane].seed, self.lanes[lane].episode + 1), |seed| (seed, 0))
    }

    fn start(&mut self, lane: usize, seed: u64, episode: u64, opponent: usize) {
        let place = &mut self.lanes[lane];
        (place.seed, place.episode, place.opponent, place.score) = (seed, episode, opponent, 0);
        self.histories[lane].clear();
        let opponent = &self.population[place.opponent];
        let seed = MatchSeed::new(PairSeed::new(place.seed, opponent.name(), "you"), place.episode);
        let machine = opponent.backend().ok().and_then(|backend| backend.machine());
        place.machine = machine.map(|machine| (machine.with_noise(self.noise).runner(), seed.stream()));
        if let Some(slips) = self.slips.get_mut(lane) {
            *slips = MatchSeed::new(PairSeed::new(place.seed, "you", opponent.name()), place.episode).slips();
        }
        place.rounds_left = self.rounds;
        self.workers.assign(lane, machine.is_none().then_some((place.opponent, seed)));
        self.observations.clear(lane);
        (self.rewards[lane], self.statuses[lane]) = (0, Status::Started);
    }

    /// Plays a round in each lane, with your `moves`. A lane whose episode has ended starts its next one instead.
    ///
    /// Returns the opponents' forfeits, each with its lane. After an error, reset every lane.
    pub fn step(&mut self, moves: &[Move]) -> Result<Vec<(usize, Forfeit)>> {
        if moves.len() != self.lanes.len() {
            let (lanes, given) = (self.lanes.len(), moves.len());
            return Err(Error::input(format!("there are {lanes} environments, but {given} actions")));
        }
        if self.has_failed && self.statuses.iter().any(|&status| status != Status::Started) {
            return Err(Error::input("the last step failed or was interrupted; reset the environment"));
        }
        let slip = |(&meant, rng)| rps_lab_core::noise::slip(meant, self.noise, rng);
        let slipped: Vec<Move> = moves.iter().zip(&mut self.slips).map(slip).collect();
        let moves = if slipped.is_empty() { moves } else { &slipped };
        let played = self.workers.play(moves);
        self.has_failed = played.is_err();
        let forfeits = played.inspect_err(|_| self.statuses.fill(Status::Playing))?;
        let mut ended = Vec::new();
        let lanes = self.lanes.iter_mut().zip(&mut self.statuses).zip(&mut self.rewards).zip(moves);
        for (number, (((lane, status), reward), &own)) in lanes.enumerate() {
            if matches!(status, Status::Finished | Status::Forfeited) {
                ended.push(number);
                continue;
            }
            let theirs = match &mut lane.machine {
                Some((runner, rng)) => {
                    let theirs = runner.throw(rng);
                    runner.advance(Round::new(theirs, own));
                    Some(theirs)
                }
                None => {
                    self.histories[number].push(own);
                    self.workers.throw(number)
                }
            };
            let Some(theirs) = theirs else {
                (*status, *reward) = (Status::Forfeited, 0);
                continue;
            };
            // A lookup table is faster than branches, which the processor cannot predict when play is random.
            *reward = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]][own.index()][theirs.index()];
            self.observations.record(number, Round::new(own, theirs));
            lane.score += i64::from(*reward);
            lane.rounds_left -= 1;
            *status = if lane.rounds_left == 0 { Status::Finished } else { Status::Playing };
        }
        ended.into_iter().for_each(|lane| self.reset(lane, None));
        Ok(forfeits)
    }

    /// The observation of each lane.
    pub fn observations(&self) -> &Observations {
        &self.observations
    }

    /// Your score in each lane's last round: 1, 0 or −1.
    pub fn rewards(&self) -> &[i8] {
        &self.rewards
    }

    /// Where each lane's episode stands.
    pub fn statuses(&self) -> &[Status] {
        &self.statuses
    }

    /// The name of each lane's opponent.
    pub fn opponents(&self) -> impl Iterator<Item = &str> {
        self.lanes.iter().map(|lane| self.population[lane.opponent].name())
    }

    /// A line of text for each lane, with its last round and your score so far.
    pub fn render(&self) -> Vec<String> {
        let line = |(lane, seen): (&Lane, &[u8])| {
            let (opponent, rounds) = (printable(self.population[lane.opponent].name()), grouped(self.rounds));
            let [own, theirs] = [seen[0], seen[1]].map(|thrown| Move::wrapping(thrown.into()));
            match self.rounds - lane.rounds_left {
                0 => format!("Round 0 of {rounds} against {opponent}. Your score is 0."),
                played => format!(
                    "Round {} of {rounds} against {opponent}: your {own} met {theirs}. Your score is {:+}.",
                    grouped(played),
                    lane.score
                ),
            }
        };
        self.lanes
            .iter()
            .zip(self.observations.as_slice().chunks(self.observations.width()))
            .map(line)
            .collect()
    }

    /// The players that were named, or found in a folder, but were left out of the population.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }
}
