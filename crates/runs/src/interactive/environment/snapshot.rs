//! An environment's state as text, so that it can be copied in the middle of an episode.
//!
//! A finite-state opponent's state is a number. A learner is rebuilt by playing its episode again.

use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::Move;
use rps_lab_core::strategies::CHAMPION_OF_1_2;
use rps_lab_core::text::printable;
use serde::{Deserialize, Serialize};

use super::{Environment, Status};
use crate::players::Player;

#[derive(Serialize, Deserialize)]
struct Snapshot {
    /// The version of the snapshot format.
    version: u32,
    /// The settings that an environment must have in order to restore this snapshot.
    setup: Setup,
    observations: Vec<u8>,
    lanes: Vec<LaneSnapshot>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Setup {
    /// Each opponent's name and fingerprint.
    opponents: Vec<[String; 2]>,
    rounds: u64,
    noise: f64,
    lanes: usize,
    observed_values: usize,
}

#[derive(Serialize, Deserialize)]
struct LaneSnapshot {
    seed: u64,
    episode: u64,
    opponent: usize,
    played: u64,
    score: i64,
    reward: i8,
    status: Status,
    /// The opponent's state, if it is a finite-state machine.
    state: usize,
    /// Your moves against a learner, as letters.
    moves: String,
}

impl Environment {
    /// Saves everything that [`restore`](Self::restore) needs. Returns an error if any opponent is neither
    /// built in nor finite-state.
    ///
    /// ```
    /// use rps_lab::{Environment, Move, Player, Settings};
    ///
    /// let new = || Environment::new(Player::parse_all(["iocaine"])?, 1, 1, &Settings::new());
    /// let (mut games, mut copy) = (new()?, new()?);
    /// games.step(&[Move::Rock])?;
    /// copy.restore(&games.snapshot()?)?;
    /// games.step(&[Move::Paper])?;
    /// copy.step(&[Move::Paper])?;
    /// assert_eq!(games.render(), copy.render());
    /// # Ok::<(), rps_lab::Error>(())
    /// ```
    pub fn snapshot(&self) -> Result<String> {
        if self.has_failed && self.statuses.iter().any(|&status| status != Status::Started) {
            return Err(Error::input("the last step failed or was interrupted; reset the environment"));
        }
        let lanes = self.lanes.iter().enumerate().map(|(number, lane)| LaneSnapshot {
            seed: lane.seed,
            episode: lane.episode,
            opponent: lane.opponent,
            played: self.rounds - lane.rounds_left,
            score: lane.score,
            reward: self.rewards[number],
            status: self.statuses[number],
            state: lane.machine.as_ref().map_or(0, |machine| machine.0.state()),
            moves: self.histories[number].iter().map(|thrown| thrown.letter()).collect(),
        });
        let observations = self.observations.values.clone();
        let snapshot = Snapshot {
            version: 1,
            setup: self.setup(&self.population)?,
            observations,
            lanes: lanes.collect(),
        };
        Ok(serde_json::to_string(&snapshot).expect("its keys are all text"))
    }

    fn setup(&self, population: &[Player]) -> Result<Setup> {
        let identify = |opponent: &Player| {
            let backend = opponent.backend().ok().filter(|backend| !backend.can_forfeit());
            let fingerprint = backend.and_then(|backend| backend.fingerprint().ok()).ok_or_else(|| {
                Error::input(format!(
                    "this environment cannot be copied or pickled, because its opponent {} is outside code, whose memory \
                     cannot be saved. Make a new environment, and give it the same seed and moves",
                    printable(opponent.name())
                ))
            })?;
            Ok([opponent.name().into(), fingerprint])
        };
        Ok(Setup {
            opponents: population.iter().map(identify).collect::<Result<_>>()?,
            rounds: self.rounds,
            noise: self.noise,
            lanes: self.lanes.len(),
            observed_values: self.observations.values.len(),
        })
    }

    /// The opponents, with the champion of release 1.2 in the place of today's if the `saved` setup has that one.
    fn population_of(&self, saved: &Setup) -> Result<Vec<Player>> {
        let earlier = Player::of_builtin(CHAMPION_OF_1_2.name, &CHAMPION_OF_1_2, "")?;
        let its_fingerprint = earlier.backend()?.fingerprint()?;
        let mut population = self.population.clone();
        for (opponent, [name, fingerprint]) in population.iter_mut().zip(&saved.opponents) {
            if *fingerprint == its_fingerprint
                && opponent.identity() == earlier.identity()
                && opponent.name() == name
            {
                *opponent = earlier.clone().called(name);
            }
        }
        Ok(population)
    }

    /// Continues from a [`snapshot`](Self::snapshot) of an environment that was made with the same arguments.
    /// If the snapshot is refused, the environment stays as it was.
    pub fn restore(&mut self, snapshot: &str) -> Result<()> {
        let damaged = || Error::input("the saved environment is damaged, or is from a later release");
        let Snapshot { version, setup, observations, lanes } =
            serde_json::from_str(snapshot).map_err(|_| damaged())?;
        let population = self.population_of(&setup)?;
        if setup != self.setup(&population)? {
            return Err(Error::input(
                "the opponents or the settings have changed since this environment was saved",
            ));
        }
        let is_sound = |lane: &LaneSnapshot| {
            let is_in_match =
                lane.played < self.rounds || lane.played == self.rounds && lane.status == Status::Finished;
            let has_state = |opponent: &Player| {
                opponent.machine().map_or(true, |machine| lane.state < machine.states().len())
            };
            is_in_match && population.get(lane.opponent).is_some_and(has_state)
        };
        if version != 1
            || lanes.len() != setup.lanes
            || observations.len() != setup.observed_values
            || !lanes.iter().all(is_sound)
        {
            return Err(damaged());
        }
        let moves =
            |lane: &LaneSnapshot| lane.moves.chars().map(Move::from_letter).collect::<Option<Vec<_>>>();
        let histories = lanes.iter().map(moves).collect::<Option<Vec<_>>>().ok_or_else(damaged)?;

        if setup != self.setup(&self.population)? {
            self.workers.replace_population(&population);
            self.population = population;
        }
        // Each step of the workers advances every learner. So start the shorter episodes later, and all the
        // replays will finish in the same step.
        (0..lanes.len()).for_each(|lane| self.workers.assign(lane, None));
        let mut thrown = vec![Move::Rock; lanes.len()];
        for left in (0..=histories.iter().map(Vec::len).max().unwrap_or(0)).rev() {
            for (number, (lane, history)) in lanes.iter().zip(&histories).enumerate() {
                if history.len() == left {
                    self.start(number, lane.seed, lane.episode, lane.opponent);
                }
                thrown[number] = *history
                    .len()
                    .checked_sub(left)
                    .and_then(|round| history.get(round))
                    .unwrap_or(&Move::Rock);
            }
            if left > 0 {
                self.workers.play(&thrown)?;
            }
        }
        for (number, saved) in lanes.iter().enumerate() {
            let lane = &mut self.lanes[number];
            (lane.rounds_left, lane.score) = (self.rounds - saved.played, saved.score);
            (self.rewards[number], self.statuses[number]) = (saved.reward, saved.status);
            if let Some((machine, _)) = &mut lane.machine {
                *machine = machine.in_state(saved.state).ok_or_else(damaged)?;
            }
            // Each of these generators is drawn from once a round.
            for rng in lane.machine.iter_mut().map(|machine| &mut machine.1).chain(self.slips.get_mut(number))
            {
                (0..saved.played).for_each(|_| _ = rng.next_u32());
            }
        }
        (self.histories, self.observations.values, self.has_failed) = (histories, observations, false);
        Ok(())
    }
}
