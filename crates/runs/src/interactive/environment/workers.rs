//! The threads on which learners and bots play. A seat cannot move between threads, though an environment may.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use rps_lab_core::cancel::Cancel;
use rps_lab_core::engine::{Forfeit, MatchSeed, RunContext};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::Move;
use rps_lab_core::settings::Settings;
use rps_lab_core::sort::Sort;

use super::group::{Answer, Episode, Group};
use crate::players::Player;

/// How often to check for cancellation while waiting for a worker.
const PATIENCE: Duration = Duration::from_millis(50);

/// The episodes that start in one seat.
type Start = Vec<Episode>;

struct Order {
    /// Sorted.
    abandoned: Arc<[usize]>,
    starts: Vec<Start>,
    moves: Arc<[Move]>,
}

pub struct Workers {
    population: Arc<[Player]>,
    settings: Settings,
    private_paths: BTreeSet<PathBuf>,
    /// The lanes that were reset since the last round. Each has its new opponent, if that opponent plays on a
    /// worker thread.
    changes: BTreeMap<usize, Option<(usize, MatchSeed)>>,
    /// Each lane's opponent's last move. `None` after a forfeit.
    throws: Vec<Option<Move>>,
    threads: Option<Threads>,
    is_needed: bool,
}

struct Threads {
    orders: Vec<Sender<Order>>,
    answers: Receiver<Result<Vec<Answer>>>,
    handles: Vec<JoinHandle<()>>,
    cancel: Cancel,
    /// The ID of the process that the threads run in. A forked child process does not inherit the threads.
    process: u32,
    /// The thread that gets the next seat.
    next: usize,
}

impl Workers {
    pub fn new(population: Vec<Player>, lanes: usize, run: &RunContext) -> Self {
        Self {
            is_needed: population.iter().any(|player| player.proven_machine().is_none()),
            population: population.into(),
            settings: run.settings.clone(),
            private_paths: run.private_paths.clone(),
            changes: BTreeMap::new(),
            throws: vec![None; lanes],
            threads: None,
        }
    }

    /// Ends every episode, since the threads hold the earlier population.
    pub fn replace_population(&mut self, population: &[Player]) {
        self.leave_threads_if_forked();
        (self.population, self.threads) = (population.into(), None);
    }

    /// Ends the lane's episode, and starts another with the next round if there is an `opponent`.
    pub fn assign(&mut self, lane: usize, opponent: Option<(usize, MatchSeed)>) {
        if self.is_needed {
            self.changes.insert(lane, opponent);
        }
    }

    pub fn throw(&self, lane: usize) -> Option<Move> {
        self.throws[lane]
    }

    /// Plays a round of every episode that is on a worker thread. An error ends all of those episodes.
    pub fn play(&mut self, moves: &[Move]) -> Result<Vec<(usize, Forfeit)>> {
        if !self.is_needed {
            return Ok(Vec::new());
        }
        if self.leave_threads_if_forked() && self.changes.len() < self.throws.len() {
            return Err(Error::input(
                "an episode cannot continue in a forked process; in the new process, reset the environment \
                 or make a new one",
            ));
        }
        let mut threads = self.threads.take().map_or_else(|| self.spawn(), Ok)?;
        let changes = std::mem::take(&mut self.changes);
        threads.send(changes.keys().copied().collect(), self.seats_for(&changes)?, moves.into());
        let mut forfeits = Vec::new();
        for _ in 0..threads.orders.len() {
            for (lane, answer) in threads.receive(&self.settings.cancel)? {
                self.throws[lane] = answer.map_err(|forfeit| forfeits.push((lane, forfeit))).ok();
            }
        }
        self.threads = Some(threads);
        forfeits.order_by_key(|(lane, _)| *lane);
        Ok(forfeits)
    }

    /// In a forked child process, forgets the parent's threads and returns true. Joining them would block for
    /// ever, and would stop the parent's bots.
    fn leave_threads_if_forked(&mut self) -> bool {
        self.threads.take_if(|threads| threads.process != std::process::id()).map(std::mem::forget).is_some()
    }

    fn seats_for(&self, changes: &BTreeMap<usize, Option<(usize, MatchSeed)>>) -> Result<Vec<Start>> {
        let mut by_opponent: BTreeMap<Option<usize>, Start> = BTreeMap::new();
        for (lane, (opponent, seed)) in changes.iter().filter_map(|(&lane, &change)| Some((lane, change?))) {
            // OpenSpiel's bots can share a seat, so they are grouped as if they were one opponent.
            let key = self.population[opponent].openspiel_name().is_none().then_some(opponent);
            by_opponent.entry(key).or_default().push(Episode { lane, opponent, seed });
        }
        let mut starts = Vec::new();
        for episodes in by_opponent.into_values() {
            let width = self.population[episodes[0].opponent].backend()?.width();
            let share = episodes.len().div_ceil(self.settings.jobs);
            starts.extend(episodes.chunks(width.clamp(1, share)).map(<[Episode]>::to_vec));
        }
        Ok(starts)
    }

    fn spawn(&self) -> Result<Threads> {
        let (cancel, (reply, answers)) = (Cancel::new(), mpsc::channel());
        let mut run = RunContext::new(&self.settings.clone().cancel(cancel.clone()));
        (run.is_interactive, run.private_paths) = (true, self.private_paths.clone());
        let run = Arc::new(run);
        let mut threads = Threads {
            orders: Vec::new(),
            answers,
            handles: Vec::new(),
            cancel,
            process: std::process::id(),
            next: 0,
        };
        for _ in 0..self.settings.jobs.min(self.throws.len()) {
            let (population, run, reply) = (self.population.clone(), run.clone(), reply.clone());
            let (sender, orders) = mpsc::channel();
            let handle = std::thread::Builder::new().spawn(move || {
                let _last_word = LastWord(reply.clone());
                let mut groups = Vec::new();
                for order in orders {
                    let _ = reply.send(obey(order, &mut groups, &population, &run));
                }
            });
            let refusal = |cause| Error::system(format!("cannot start a thread: {cause}; use fewer `jobs`"));
            threads.handles.push(handle.map_err(|cause| refusal(cause).about("jobs"))?);
            threads.orders.push(sender);
        }
        Ok(threads)
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.leave_threads_if_forked();
    }
}

/// Sends an error when its thread ends, so that a step does not wait for ever after a strategy has panicked.
struct LastWord(Sender<Result<Vec<Answer>>>);

impl Drop for LastWord {
    fn drop(&mut self) {
        let _ = self.0.send(Err(stopped()));
    }
}

fn stopped() -> Error {
    Error::system("an opponent's thread has stopped")
}

fn obey<'a>(
    order: Order,
    groups: &mut Vec<Group<'a>>,
    population: &'a [Player],
    run: &RunContext,
) -> Result<Vec<Answer>> {
    groups.iter_mut().for_each(|group| group.abandon(|lane| order.abandoned.binary_search(&lane).is_ok()));
    groups.retain(|group| !group.is_over());
    for episodes in order.starts {
        groups.push(Group::start(population, episodes, run)?);
    }
    groups.iter_mut().for_each(Group::ask);
    let (mut answers, mut singles) = (Vec::new(), Vec::new());
    for group in groups.iter_mut() {
        run.check_cancelled()?;
        singles.append(&mut group.play(&order.moves, &mut answers, run)?);
    }
    groups.append(&mut singles);
    groups.retain(|group| !group.is_over());
    Ok(answers)
}

impl Threads {
    fn send(&mut self, abandoned: Arc<[usize]>, starts: Vec<Start>, moves: Arc<[Move]>) {
        let mut shares = vec![Vec::new(); self.orders.len()];
        for start in starts {
            shares[self.next].push(start);
            self.next = (self.next + 1) % shares.len();
        }
        for (thread, starts) in self.orders.iter().zip(shares) {
            // If the thread has ended, its `LastWord` has already sent an error.
            let _ = thread.send(Order { abandoned: abandoned.clone(), starts, moves: moves.clone() });
        }
    }

    fn receive(&self, cancel: &Cancel) -> Result<Vec<Answer>> {
        loop {
            match self.answers.recv_timeout(PATIENCE) {
                Ok(answers) => return answers,
                Err(RecvTimeoutError::Timeout) => cancel.check_play()?,
                Err(RecvTimeoutError::Disconnected) => return Err(stopped()),
            }
        }
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.cancel.cancel();
        self.orders.clear();
        self.handles.drain(..).for_each(|handle| drop(handle.join()));
    }
}
