//! Runs freeCodeCamp's test several times, and turns the results into a grade.

use std::path::{Path, PathBuf};

use rps_lab_bots::Origin;
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::limits;
use rps_lab_core::rng::PairSeed;

use super::project::{GAME_FILE, is_as_published};
use super::run::{FccGame, FccRun, OPPONENTS, PERCENT_NEEDED, ROUNDS, shown_win_rate};
use super::summary::{self, FccTest};
use crate::grade::marks::{Failure, FunctionGrade, Grade};
use crate::grade::solutions::Solution;
use crate::late::LatePolicy;

const MOST_RUNS: u64 = 10_000;

#[derive(Debug)]
pub struct FccOptions {
    pub runs: u64,
    /// The `RPS_game.py` to use for every bot, in place of the one in each bot's folder.
    pub game: Option<PathBuf>,
}

impl Default for FccOptions {
    fn default() -> Self {
        Self { runs: 20, game: None }
    }
}

/// A bot, and the file of its opponents.
struct Project<'a> {
    bot: &'a Origin,
    game: PathBuf,
}

impl<'a> Project<'a> {
    fn of(solution: &'a Solution, options: &FccOptions) -> Result<Self> {
        let bot = solution.origin()?;
        let game = options.game.clone().unwrap_or_else(|| bot.main.with_file_name(GAME_FILE));
        if game.is_file() {
            return Ok(Self { bot, game });
        }
        let file = solution.file.as_ref().unwrap_or(&solution.program);
        Err(Error::input(format!(
            "there is no {GAME_FILE} beside {file}, and the four opponents are in it; \
             copy it there from freeCodeCamp's project, or name it with --game"
        )))
    }
}

pub fn grade(solutions: &[Solution], options: &FccOptions, run: &RunContext) -> Result<Vec<Grade>> {
    limits::check_setting("runs", options.runs, MOST_RUNS)?;
    if let Some(game) = &options.game {
        rps_lab_files::read_file(game, limits::SOURCE_BYTES)?;
    }
    let projects = Vec::from_iter(solutions.iter().map(|solution| Project::of(solution, options)));
    if let ([only], [Err(error)]) = (solutions, projects.as_slice())
        && only.origin().is_ok_and(|origin| !origin.is_in_class)
    {
        return Err(error.clone());
    }
    let seed = run.settings.seed_or_fresh();
    let runs = play_all(&projects, options.runs, seed, run)?;
    let graded = solutions.iter().zip(&projects).zip(&runs);
    let game = |project: &Result<Project>| project.as_ref().ok().map(|project| project.game.clone());
    Ok(graded
        .map(|((solution, project), runs)| grade_of(solution, game(project).as_deref(), runs, seed))
        .collect())
}

/// The runs of each project. All meet the same seeds, so a grade does not depend on who else is graded.
fn play_all(
    projects: &[Result<Project>],
    count: u64,
    seed: u64,
    run: &RunContext,
) -> Result<Vec<Vec<FccRun>>> {
    let seeds = PairSeed::new(seed, "fcc", "");
    let progress = run.settings.progress(projects.len() as u64 * count);
    let play = |project: &Result<Project>, index: u64| {
        let project = project.as_ref().map_err(Error::clone);
        let played =
            project.and_then(|project| FccRun::play(project.bot, &project.game, seeds.bot_seed(index), run));
        progress.advance(1);
        match played {
            Err(error) if error.concerns_one_entry() => Ok(FccRun::not_begun(error.to_string())),
            played => played,
        }
    };
    // One run first, so that a bot that hangs is waited for only once.
    let mut runs = run.settings.in_parallel(projects, |project| Ok(vec![play(project, 0)?]))?;
    let mut later = Vec::new();
    for (at, first) in runs.iter().map(|runs| &runs[0]).enumerate() {
        if first.problem.is_some() || first.games.iter().any(|game| game.timed_out) {
            progress.advance(count - 1);
        } else {
            later.extend((1..count).map(|index| (at, index)));
        }
    }
    for (at, played) in
        run.settings.in_parallel(&later, |&(at, index)| Ok((at, play(&projects[at], index)?)))?
    {
        runs[at].push(played);
    }
    Ok(runs)
}

/// An opponent's case is passed only if it is passed in every run.
fn grade_of(solution: &Solution, game_file: Option<&Path>, runs: &[FccRun], seed: u64) -> Grade {
    let (mut functions, mut failures) = (Vec::new(), Vec::new());
    for (at, name) in OPPONENTS.into_iter().enumerate() {
        let failure = failure(name, &summary::games(runs, at));
        functions.push(FunctionGrade::new(name, failure.is_none().into(), 1));
        failures.extend(failure);
    }
    let problem = runs[0].problem.clone();
    let mut test = FccTest::of(runs, seed);
    if game_file.is_some_and(|file| !is_as_published(file)) {
        test.notes.push(format!(
            "This {GAME_FILE} differs from freeCodeCamp's. Its opponents were played, by the original rules."
        ));
    }
    let fcc = problem.is_none().then_some(test);
    Grade { fcc, ..Grade::of_parts(solution, functions, failures, problem, LatePolicy::default()) }
}

/// The worst of `games`, if any of them fails. One that was not finished is the worst.
fn failure(name: &'static str, games: &[&FccGame]) -> Option<Failure> {
    let rate = |game: &FccGame| game.win_rate().unwrap_or(-1.0);
    let worst = games.iter().filter(|game| !game.passes()).min_by(|a, b| rate(a).total_cmp(&rate(b)))?;
    let FccGame { wins, losses, ties, .. } = worst;
    let actual = |rate| format!("{} ({wins} won, {losses} lost, {ties} tied)", shown_win_rate(rate));
    Some(Failure {
        function: name.into(),
        input: format!("{ROUNDS} rounds"),
        expected: format!("at least {PERCENT_NEEDED}%"),
        actual: worst.win_rate().map(actual).unwrap_or_default(),
        problem: worst.problem.clone(),
        situation: format!("its worst game against {name}"),
        possible: true,
        call: None,
        hidden: false,
        detail: Default::default(),
    })
}
