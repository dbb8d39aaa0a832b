//! `improve --states`: the best machine against the whole pool, solved opponents and sampled ones together.

use rps_lab_core::analysis::{BestTable, Controller, MachineSearch, Search, TOLERANCE};
use rps_lab_core::error::Result;
use rps_lab_core::machine::Machine;
use rps_lab_core::rng::PairSeed;
use rps_lab_core::settings::Settings;
use rps_lab_core::sort::Sort;
use rps_lab_core::stats::Estimate;
use serde::Serialize;

use super::sampler::{Sampler, Variant};

/// How many machines play in each generation. The best `SURVIVORS` of them go on to the next generation.
const POPULATION: usize = 64;
const SURVIVORS: usize = 8;
const MATCHES_A_GENERATION: u64 = 2;

/// The best machine that a search found.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct BestMachine {
    /// Its number of states, which may be less than `most_states`.
    pub states: u64,
    /// The largest number of states that the search allowed.
    pub most_states: u64,
    /// Its expected score. Against learners and bots, this is measured in matches that had no part in the
    /// search.
    pub expected: f64,
    /// The 95% interval of `expected`; `None` if nothing was sampled.
    pub ci95: Option<[f64; 2]>,
    /// No strategy of any size can expect a higher score. The bound assumes that learners and bots lose every
    /// round.
    pub upper_bound: f64,
    /// Whether it is proven that no deterministic machine of up to `most_states` states does better. That is
    /// so if this machine reaches `upper_bound`, or if the search tried every such machine. A machine that throws
    /// at random may do better, unless `expected` is `upper_bound`.
    pub proven: bool,
    /// Its exploitability: the most that any opponent can expect to score against it.
    pub best_response: f64,
    /// The text of its strategy file.
    pub strategy: String,
    /// The machine itself.
    #[serde(skip)]
    pub machine: Machine,
}

impl BestMachine {
    /// `rivals` are strategies that are already known, which the machine should not fall behind.
    ///
    /// With a `sampler`, `expected` covers only the finite-state opponents until [`Self::confirm`] is called.
    pub(super) fn find(
        search: &MachineSearch,
        exact: &Search,
        mut sampler: Option<&mut Sampler>,
        rivals: &[&Machine],
        most_states: u64,
        settings: &Settings,
    ) -> Result<Self> {
        let seed = settings.seed_or_fresh();
        let (mut best, mut upper_bound, mut proven) = (search.blank, search.upper_bound, false);
        if sampler.as_ref().is_none_or(|sampler| sampler.sampled_share() < 1.0) {
            (best, proven) = search.run(seed)?;
        }
        if let Some(sampler) = &mut sampler {
            (best, proven) = (evolve(best, search, sampler, seed)?, false);
            upper_bound += sampler.sampled_share() * (settings.match_length() as f64 - upper_bound);
        }
        let mut machine = best.machine();
        if sampler.is_none() && exact.expected(&machine)? < upper_bound {
            machine = exact.best_machine(machine, rivals, most_states as usize)?;
        }
        let expected = exact.expected(&machine)?;
        Ok(Self {
            states: machine.states().len() as u64,
            most_states,
            expected,
            ci95: None,
            // The bound and the score are summed in different orders, so they may differ by a rounding error.
            upper_bound: if sampler.is_some() { upper_bound } else { upper_bound.max(expected) },
            proven: proven || (sampler.is_none() && expected >= upper_bound - TOLERANCE),
            best_response: exact.best_response(&machine)?,
            strategy: machine.to_toml_under(settings.noise),
            machine,
        })
    }

    pub(super) fn confirm(&mut self, score: Estimate) {
        (self.expected, self.ci95) = (score.mean, score.ci95);
    }

    /// Gives way to `rival` if that scored more in the same matches, and has few enough states.
    pub(super) fn give_way_to(&mut self, rival: &BestTable, noise: f64) {
        let machine = rival.machine.smallest(noise);
        let states = machine.states().len() as u64;
        if states <= self.most_states && rival.expected > self.expected {
            (self.expected, self.ci95, self.best_response) =
                (rival.expected, rival.ci95, rival.best_response);
            (self.states, self.strategy, self.machine) = (states, machine.to_toml_under(noise), machine);
        }
    }

    /// Whether it is proven that no strategy of any kind can expect more.
    pub(crate) fn reaches_bound(&self) -> bool {
        self.proven && self.expected >= self.upper_bound - TOLERANCE
    }
}

/// An evolution strategy that runs for `sampler.matches()` generations. All machines in a generation get the
/// same random numbers. The survivors play again with new random numbers, so a lucky machine soon drops out.
fn evolve(start: Controller, search: &MachineSearch, sampler: &mut Sampler, seed: u64) -> Result<Controller> {
    let (rng, generations) = (&mut PairSeed::new(seed, "", "evolution").stream(0), sampler.matches());
    let mut population = Vec::from_iter([start].into_iter().chain(start.by_outcome()));
    population.resize_with(POPULATION, || start.random(rng));
    for generation in 0..=generations {
        let variant = |one: &Controller| Ok(Variant::new(&one.machine(), search.expected(one)?));
        let variants = population.iter().map(variant).collect::<Result<Vec<_>>>()?;
        let matches = if generation < generations { MATCHES_A_GENERATION } else { sampler.matches() };
        let scores = sampler.means(&format!("(generation {generation})"), matches, &variants)?;
        let mut ranked = Vec::from_iter(scores.into_iter().zip(population));
        ranked.order_by(|a, b| b.0.total_cmp(&a.0));
        population = ranked.into_iter().take(SURVIVORS).map(|one| one.1).collect();
        // The last generation has no children: only the survivors play, in more matches.
        for child in (0..POPULATION - SURVIVORS).filter(|_| generation + 1 < generations) {
            let changes = 1 + child / SURVIVORS % 3;
            population.push((0..changes).fold(population[child % SURVIVORS], |one, _| one.mutated(rng)));
        }
    }
    Ok(population[0])
}
