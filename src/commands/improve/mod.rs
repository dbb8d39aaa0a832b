//! What would improve a strategy: exactly against finite-state opponents, and by play against the others.

mod machine;
mod sampler;

use std::path::PathBuf;

pub use machine::BestMachine;
use rps_lab_core::analysis::{BestTable, Edit, MachineSearch, Named, Search};
use rps_lab_core::conditions::Conditions;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::limits;
use rps_lab_core::machine::{Machine, RuleTable};
use rps_lab_core::settings::Settings;
use rps_lab_core::sort::Sort;
use rps_lab_runs::players::{LeftOut, Player};
use rps_lab_runs::schedule::preflight;
pub use sampler::Sampling;
use sampler::{Sampler, Variant};
use serde::{Deserialize, Serialize};

use super::analyze::{check_rounds, named};
use super::{Command, Entrant, Output, strategy_file};

/// The gain of every change to one of `player`'s rules, and the best rules that a search finds.
///
/// `player` must look at the last round only. [`Improve`] says how learners and bots are played.
///
/// ```
/// use rps_lab::{Player, Settings};
///
/// let found = rps_lab::improve(Player::parse("rock")?, Player::parse_all(["paper"])?, &Settings::new())?;
/// assert_eq!((found.current, found.best.expected), (-1000.0, 1000.0));
/// # Ok::<(), rps_lab::Error>(())
/// ```
pub fn improve(player: Player, opponents: Vec<Player>, settings: &Settings) -> Result<Improvement> {
    Improve::new(player, opponents).play(settings)
}

/// [`improve`], with a choice of how many matches to sample.
///
/// Finite-state opponents are solved exactly. Against each other opponent, every candidate plays two sets of
/// matches. The first set ranks the candidates and the second set measures them, so a candidate that was only
/// lucky in the first set shows no gain.
///
/// ```
/// use rps_lab::{Improve, Player, Settings};
///
/// let search = Improve::new(Player::parse("rock")?, Player::parse_all(["frequency"])?).matches(3);
/// let found = search.play(&Settings::new().rounds(50).seed(1))?;
/// assert!(found.edits[0].helps && found.edits[0].gain_ci95.is_some());
/// # Ok::<(), rps_lab::Error>(())
/// ```
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[must_use]
#[non_exhaustive]
pub struct Improve {
    /// The strategy or function to improve. Its move must depend only on the last round; with --states, it
    /// can be any finite-state strategy
    #[serde(skip)]
    pub player: Entrant,
    /// The opponents to beat. Scores against learners and bots come from playing matches; the other scores
    /// are exact
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PLAYER", num_args = 1.., default_value = "@classic"))]
    pub against: Vec<Entrant>,
    /// Also search for the best strategy with up to K states (a finite-state machine); K is at most 16
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", value_parser = rps_lab_core::values::count))]
    pub states: Option<u64>,
    /// Write the best rules that were found, or with --states the best machine, to this strategy file; a .py
    /// file gets a Kaggle agent
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub best: Option<PathBuf>,
    /// How many matches to play against each learner or bot to rank a change. The same number is then played
    /// again to measure the change
    #[cfg_attr(feature = "cli", arg(long, value_name = "M", default_value_t = Self::default().matches, value_parser = rps_lab_core::values::count))]
    pub matches: u64,
}

impl Default for Improve {
    fn default() -> Self {
        Self { player: Entrant::default(), against: Vec::new(), states: None, best: None, matches: 20 }
    }
}

/// What [`improve`] finds. Scores are per match, averaged over the opponents.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Improvement {
    /// The player's name.
    pub player: String,
    /// The opponents' names.
    pub opponents: Vec<String>,
    /// How the run was played.
    #[serde(flatten)]
    pub conditions: Conditions<Option<u64>>,
    /// The player's expected score before any change.
    pub current: f64,
    /// The 95% interval of `current`; `None` if nothing was sampled.
    pub current_ci95: Option<[f64; 2]>,
    /// The unchanged player's exploitability: the most that any opponent can expect to score against it.
    pub best_response: f64,
    /// The changes of one rule, best first. With sampling, the order is that of the first set of matches.
    pub edits: Vec<Edit>,
    /// The best table and opening move that were found. With sampling, only a shortlist of tables is tried.
    pub best: BestTable,
    /// The best machine, if one was searched for.
    pub machine: Option<BestMachine>,
    /// Details of the sampled matches; `None` if every figure is exact.
    pub sampling: Option<Sampling>,
    /// The players and files that were named or found, but did not take part.
    pub left_out: Vec<LeftOut>,
}

impl Improve {
    /// Sets up a search with 20 matches in each set.
    pub fn new(player: Player, opponents: Vec<Player>) -> Self {
        Self { player: Entrant::from(player), against: Entrant::ready(opponents), ..Self::default() }
    }

    /// Matches in each set, for each candidate and each opponent that is not finite-state. At least 2.
    pub fn matches(self, matches: u64) -> Self {
        Self { matches, ..self }
    }

    /// Also searches for the best machine with up to `states` states, from 1 to 16.
    ///
    /// ```
    /// use rps_lab::{Improve, Player, Settings};
    ///
    /// let search = Improve::new(Player::parse("rock")?, Player::parse_all(["sequence:RRPS"])?).states(4);
    /// let best = search.play(&Settings::new())?.machine.unwrap();
    /// assert_eq!((best.expected, best.proven), (1000.0, true));
    /// # Ok::<(), rps_lab::Error>(())
    /// ```
    pub fn states(self, states: u64) -> Self {
        Self { states: Some(states), ..self }
    }

    /// Runs the search.
    pub fn play(self, settings: &Settings) -> Result<Improvement> {
        self.run(&Output::default(), settings)
    }
}

impl Command for Improve {
    type Result = Improvement;

    fn run(self, output: &Output, settings: &Settings) -> Result<Improvement> {
        strategy_file::check_name(&self.best, "best")?;
        let (mut subject, mut opponents) =
            ([self.player.player()?], Entrant::players(&self.against, settings)?);
        output.check(&self.best)?;
        // The search for a machine and the sampled matches share one seed.
        let settings = &settings.clone().seed(settings.seed_or_fresh());
        check_rounds(settings)?;
        limits::check_setting("states", self.states.unwrap_or(1), limits::SEARCHED_STATES as u64)?;
        limits::check_setting("matches", self.matches, limits::MATCHES)?;
        if self.matches < 2 {
            let reason = "`matches` must be 2 or more, since one match cannot tell a gain from luck";
            return Err(Error::input(reason).about("matches"));
        }
        let run = preflight::prepare(&mut subject, &mut opponents, settings)?;
        let (name, machine) = named(&subject[0])?;
        subject[0].warn_if_unproven(settings);
        let (opponents, mut left_out) = preflight::working(&subject, opponents, &run)?;
        let exact: Vec<Named> =
            opponents.iter().filter_map(|one| Some((one.name(), one.proven_machine()?))).collect();
        let search = Search::new((name, machine), &exact, settings);
        let machines = match self.states {
            Some(states) => Some((MachineSearch::new(states, &exact, &search, settings)?, states)),
            None => search.rules().map(|_| None)?,
        };
        let mut sampler = Sampler::new((name, machine), &opponents, self.matches, &run, &mut left_out)?;
        let current = search.expected(machine)?;
        let edits = match (search.rules(), &sampler) {
            (Err(_), _) => Vec::new(),
            (Ok(_), Some(_)) => search.common_edits(current)?,
            (Ok(_), None) => search.edits(current)?,
        };
        let tables =
            if sampler.is_some() { search.shortlist(&edits)? } else { vec![search.best_table(&edits)?] };
        let best_machine = machines.map(|(machines, states)| {
            let mut rivals = vec![machine, &tables[0].machine];
            rivals.extend(edits.iter().map(Edit::machine));
            BestMachine::find(&machines, &search, sampler.as_mut(), &rivals, states, settings)
        });
        let has_played = |name: &&str| left_out.iter().all(|one| one.name != *name);
        let mut found = Improvement {
            player: name.into(),
            opponents: opponents.iter().map(Player::name).filter(has_played).map(String::from).collect(),
            conditions: Conditions::new(self.states.and(settings.seed), settings),
            current,
            current_ci95: None,
            best_response: search.best_response(machine)?,
            edits,
            best: tables[0].clone(),
            machine: best_machine.transpose()?,
            sampling: None,
            left_out,
        };
        if let Some(sampler) = sampler {
            found.add_samples(machine, tables, sampler)?;
        }
        let what = if found.machine.is_some() { "the best machine" } else { "the best table" };
        strategy_file::write(output, &self.best, what, settings, || Ok(strategy_file::best(&found)))?;
        Ok(found)
    }
}

impl Improvement {
    /// Plays the sampled opponents, and updates the figures so that they cover all opponents, not only the
    /// finite-state ones.
    fn add_samples(
        &mut self,
        machine: &Machine,
        mut tables: Vec<BestTable>,
        mut sampler: Sampler,
    ) -> Result<()> {
        let current = Variant::new(machine, self.current);
        let edits = self.edits.iter().map(|edit| Variant::new(&edit.machine, edit.expected));
        let mut candidates: Vec<Variant> =
            edits.chain(tables.iter().map(|table| Variant::new(&table.machine, table.expected))).collect();
        let count = self.edits.len();

        let first = sampler.first_set(&current, &candidates)?;
        let score = |table: &usize| first[count + table].score.mean;
        let best = (0..tables.len()).min_by(|a, b| score(b).total_cmp(&score(a))).unwrap_or(0);
        candidates.swap(count, count + best);
        candidates.truncate(count + 1);
        candidates.extend(self.machine.iter().map(|best| Variant::new(&best.machine, best.expected)));
        let (as_it_is, second) = sampler.second_set(&current, &candidates)?;
        self.machine.iter_mut().for_each(|best| best.confirm(second[count + 1].score));

        (self.current, self.current_ci95) = (as_it_is.mean, as_it_is.ci95);
        let table = second[count].score;
        self.best = tables.swap_remove(best);
        (self.best.expected, self.best.ci95) = (table.mean, table.ci95);
        let mut order: Vec<usize> = (0..count).collect();
        order.order_by(|&a, &b| first[b].gain.mean.total_cmp(&first[a].gain.mean));
        let sampled = |(rank, index): (usize, usize)| {
            let mut edit = self.edits[index].clone();
            edit.expected = second[index].score.mean;
            (edit.gain, edit.gain_ci95) = (second[index].gain.mean, second[index].gain.ci95);
            // Among dozens of useless changes, one would pass a single test by luck. So every change except
            // the top-ranked one must show a gain in both sets.
            edit.helps = second[index].is_gain() && (rank == 0 || first[index].is_gain());
            edit
        };
        self.edits = order.iter().copied().enumerate().map(sampled).collect();
        self.conditions.seed = Some(self.sampling.insert(sampler.finish()).seed);

        // Only the changes that help may take the place of the best. The luckiest of all the others would
        // nearly always take it, with a score that is too high.
        let mut rivals = vec![BestTable::new(machine.clone(), as_it_is, self.best_response)];
        for (edit, index) in self.edits.iter().zip(order).filter(|(edit, _)| edit.helps) {
            rivals.push(BestTable::new(edit.machine.clone(), second[index].score, edit.best_response));
        }
        self.give_way_to(&rivals);
        Ok(())
    }

    /// Replaces the best table and the best machine by any rival of their kind that scored more in the same
    /// matches.
    fn give_way_to(&mut self, rivals: &[BestTable]) {
        let noise = self.conditions.noise;
        if let Some(best) = &mut self.machine {
            rivals.iter().chain([&self.best]).for_each(|rival| best.give_way_to(rival, noise));
        }
        for rival in rivals {
            let is_table = RuleTable::under_noise(&rival.machine, noise).is_some();
            if is_table && rival.expected > self.best.expected {
                self.best = rival.clone();
            }
        }
    }
}
