//! The deterministic machine of up to so many states that does best against finite-state opponents.

mod annealing;
mod bound;
mod chains;
mod controller;
mod paths;
#[cfg(test)]
mod tests;

use annealing::Annealer;
pub use controller::Controller;
use paths::{Path, Walker};

use super::{Named, Search, TOLERANCE, tidy};
use crate::error::{Error, Result};
use crate::limits;
use crate::machine::Machine;
use crate::rng::PairSeed;
use crate::settings::Settings;
use crate::text::{grouped, printable};

/// Every machine is tried if that is no more work than this, which takes several seconds. The unit is the annealer's.
const EXHAUSTIVE_WORK: f64 = 3e10;
/// The annealers' work for eight states and eight opponents.
const ANNEALING_WORK: f64 = 3e9;
/// Each stage's share of that. The first are short, since an easy pool's bound is soon reached.
const STAGES: [f64; 4] = [0.02, 0.13, 0.35, 0.5];
/// For each annealer of a stage: whether it starts from the best so far, and its first share of harmful changes.
const STARTS: [(bool, f64); 4] = [(false, 0.05), (false, 0.03), (true, 0.03), (true, 0.01)];

pub struct MachineSearch<'a> {
    /// It has the shape of those that are searched.
    pub blank: Controller,
    /// No strategy can expect more against these opponents.
    pub upper_bound: f64,
    /// The opponents that never throw at random after their first move.
    paths: Vec<Path>,
    /// The others, with their slips. Those that throw uniformly are left out, since everything scores 0 against them.
    random: Vec<Machine>,
    opponents: usize,
    exact: &'a Search<'a>,
    settings: &'a Settings,
}

impl<'a> MachineSearch<'a> {
    /// `exact` has the same `opponents`, and `states` is within its limit.
    pub fn new(states: u64, opponents: &[Named], exact: &'a Search, settings: &'a Settings) -> Result<Self> {
        let (blank, mut paths, mut random) =
            (Controller::new(states as usize, settings.noise), Vec::new(), Vec::new());
        for (name, machine) in opponents {
            let machine = machine.with_noise(settings.noise).merged();
            let count = machine.states().len();
            let most =
                if machine.is_deterministic() { limits::JOINT_STATES } else { limits::SEARCHED_JOINT_STATES };
            if count * blank.size > most {
                let (name, most) = (printable(name), grouped(most as u64));
                let message = format!(
                    "`states` times the {count} states of {name} may be at most {most}; ask for fewer"
                );
                return Err(Error::input(message).about("states"));
            }
            // With noise nothing is certain, even against an opponent whose own slips happen to leave it deterministic.
            if machine.is_deterministic() && settings.noise == 0.0 {
                paths.extend(Path::all(&machine));
            } else if !machine.is_uniform() {
                random.push(machine);
            }
        }
        let upper_bound = tidy(bound::upper_bound(opponents, settings)?);
        Ok(Self { blank, upper_bound, paths, random, opponents: opponents.len(), exact, settings })
    }

    /// The best that it finds, and whether no machine of that size can do better.
    pub fn run(&self, seed: u64) -> Result<(Controller, bool)> {
        let random_states: usize = self.random.iter().map(|machine| machine.states().len()).sum();
        let work_each = 200 + 50 * self.paths.len() + 3_000 * random_states;
        if self.blank.size == 1 || self.blank.count() * work_each as f64 <= EXHAUSTIVE_WORK {
            return Ok((self.simplified(self.best_of_all()?)?, true));
        }
        let best = self.simplified(self.polished(self.annealed(seed)?)?)?;
        Ok((best, self.is_at_bound(self.expected(&best)?)))
    }

    /// Exactly, as a mean over the opponents.
    pub fn expected(&self, controller: &Controller) -> Result<f64> {
        self.expected_using(controller, &mut self.walker())
    }

    fn walker(&self) -> Walker {
        Walker::new(&self.paths, self.settings.match_length())
    }

    fn expected_using(&self, controller: &Controller, walker: &mut Walker) -> Result<f64> {
        if !self.random.is_empty() {
            return self.exact.expected(&controller.machine());
        }
        let total: f64 =
            self.paths.iter().map(|path| path.weight * f64::from(walker.walk(controller, path).0)).sum();
        Ok(tidy(total / self.opponents.max(1) as f64))
    }

    fn is_at_bound(&self, score: f64) -> bool {
        score >= self.upper_bound - TOLERANCE
    }

    /// Of equally good ones, the first.
    fn best_among(&self, controllers: impl IntoIterator<Item = Controller>) -> Result<(f64, Controller)> {
        let (mut best, mut walker) = ((f64::MIN, self.blank), self.walker());
        for controller in controllers {
            let score = self.expected_using(&controller, &mut walker)?;
            if score > best.0 + TOLERANCE / 100.0 {
                best = (score, controller);
            }
        }
        Ok(best)
    }

    fn best_of_all(&self) -> Result<Controller> {
        const SHARE: usize = 1_000;
        let count = self.blank.count().round() as usize;
        let firsts = Vec::from_iter((0..count).step_by(SHARE));
        let progress = self.settings.progress(firsts.len() as u64);
        let bests = self.settings.in_parallel(&firsts, |&first| {
            let all = (first..count.min(first + SHARE)).map(|number| self.blank.numbered(number));
            // The others are the same machines with their nodes in another order.
            self.best_among(all.filter(|one| one.renumbered().0 == *one)).inspect(|_| progress.advance(1))
        })?;
        Ok(self.best_among(bests.into_iter().map(|best| best.1))?.1)
    }

    fn annealed(&self, seed: u64) -> Result<Controller> {
        let scale =
            (self.blank.size as f64 / 8.0).powi(2) * (self.opponents as f64 / 8.0).sqrt().clamp(1.0, 4.0);
        let (mut best, progress) = (self.blank, self.settings.progress(100));
        for (stage, share) in STAGES.into_iter().enumerate() {
            let work = (ANNEALING_WORK * scale * share) as u64 / STARTS.len() as u64;
            let found = self.settings.in_parallel(
                &Vec::from_iter(STARTS.into_iter().enumerate()),
                |&(place, start)| {
                    let rng = &mut PairSeed::new(seed, "", "machines")
                        .stream((stage * STARTS.len() + place) as u64);
                    let first = if start.0 && stage > 0 { best } else { self.blank.random(rng) };
                    Annealer::new(self, first).run(work, start.1, rng)
                },
            )?;
            let score;
            (score, best) = self.best_among([best].into_iter().chain(found))?;
            progress.advance((100.0 * share).round() as u64);
            if self.is_at_bound(score) {
                break;
            }
        }
        Ok(best)
    }

    /// Takes the best single change while there is one, by exact scores, since the annealer's may be slightly off.
    fn polished(&self, mut best: Controller) -> Result<Controller> {
        const MOST_CHANGES: usize = 10;
        for _ in 0..MOST_CHANGES {
            let by_node = self.settings.in_parallel(&Vec::from_iter(0..best.size), |&place| {
                let changes =
                    (0..best.slots).flat_map(|slot| (0..best.size).map(move |next| (Some(slot), next)));
                self.best_among(changes.chain((0..3).map(|throw| (None, throw))).map(|(slot, value)| {
                    let mut changed = best;
                    let node = &mut changed.nodes[place];
                    *slot.map_or(&mut node.throw, |slot| &mut node.next[slot]) = value as u8;
                    changed
                }))
            })?;
            let (_, better) =
                self.best_among([best].into_iter().chain(by_node.into_iter().map(|one| one.1)))?;
            if std::mem::replace(&mut best, better) == better {
                break;
            }
        }
        Ok(best)
    }

    /// Without the states that another one can stand in for at no loss, so that a person can read it.
    fn simplified(&self, mut best: Controller) -> Result<Controller> {
        let (enough, mut walker) = (self.expected(&best)? - TOLERANCE / 100.0, self.walker());
        for spare in (1..best.size as u8).rev() {
            for stand_in in 0..spare {
                let mut smaller = best;
                let targets = smaller.nodes.iter_mut().flat_map(|node| &mut node.next);
                targets.filter(|next| **next == spare).for_each(|next| *next = stand_in);
                if smaller != best && self.expected_using(&smaller, &mut walker)? >= enough {
                    best = smaller;
                }
            }
        }
        Ok(best)
    }
}
