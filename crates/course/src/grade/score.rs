//! A function's score against some opponents: exact where both sides are tables, and otherwise by play.

use std::time::Duration;

use rps_lab_bots::Origin;
use rps_lab_core::analysis::{Scorer, mean_over_pool};
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, ErrorKind, Result};
use rps_lab_core::stats::Estimate;
use rps_lab_core::text::printable;
use rps_lab_runs::players::{FunctionSource, Player};
use rps_lab_runs::schedule::plan::{Plan, Subjects};
use rps_lab_runs::schedule::runner::Runner;

use super::miss::Miss;
use crate::file::Part;

/// Matches against each opponent on each side, when the score cannot be computed exactly.
const MATCHES: u64 = 50;
/// With the usual two minutes a match, one slow function would hold a class up for hours.
const MATCH_TIME: Duration = Duration::from_secs(2);

/// Returns the score of the part's function if it can play, and a failure if it does not reach the required
/// score.
pub fn attempt(origin: &Origin, part: &Part, run: &RunContext) -> Result<(Option<Estimate>, Option<Miss>)> {
    let target = part.target().expect("the part is judged by its score");
    let sides = FunctionSource::new(origin, &part.name).on_both_sides("", part.coding.clone());
    match score_on_both_sides(&sides, &target.opponents, run) {
        Ok((score, forfeit)) => {
            let miss = || Miss { printed: shown_score(score), problem: forfeit, ..Miss::default() };
            Ok((Some(score), (target.share(score.mean) < 1.0).then(miss)))
        }
        Err(error) if error.kind() == ErrorKind::Input => {
            Ok((None, Some(Miss::because(origin.shorten_paths(&error.to_string())))))
        }
        Err(error) => Err(error),
    }
}

/// The mean of a function's scores as player 1 and as player 2, against `opponents` that are built already. Also
/// returns the cause of its first forfeit, if any.
pub fn score_on_both_sides(
    sides: &[Player; 2],
    opponents: &[Player],
    run: &RunContext,
) -> Result<(Estimate, Option<String>)> {
    let (first, first_forfeit) = expected_score(&sides[0], "(student)", opponents, run)?;
    let (second, second_forfeit) = expected_score(&sides[1], "(student as player 2)", opponents, run)?;
    let mean = (first.mean + second.mean) / 2.0;
    // The two sides play with different random numbers, so their errors are independent.
    let margins = [first, second].map(|score| score.ci95.map(|[low, high]| (high - low) / 2.0));
    let margin = margins.into_iter().flatten().reduce(f64::hypot).map(|margin| margin / 2.0);
    let ci95 = margin.map(|margin| [mean - margin, mean + margin]);
    Ok((Estimate { mean, ci95 }, first_forfeit.or(second_forfeit)))
}

/// The random numbers of the player's matches follow from `label`.
fn expected_score(
    player: &Player,
    label: &str,
    opponents: &[Player],
    run: &RunContext,
) -> Result<(Estimate, Option<String>)> {
    // These matches are one step of a larger task, which has its own progress bar.
    let mut run = run.clone();
    run.settings = run.settings.on_progress(|_, _| {});
    // The limit applies to both sides, and an opponent that is an outside bot may need the usual one.
    if !opponents.iter().flat_map(Player::backend).any(|opponent| opponent.can_forfeit()) {
        run.settings.match_time.get_or_insert(MATCH_TIME);
    }
    player.build(&run)?.map_err(Error::clone)?;
    let scorer = Scorer { rounds: run.rounds(), noise: run.settings.noise, cancel: &run.settings.cancel };
    let (mut exact, mut played) = (Vec::new(), vec![player.clone()]);
    for opponent in opponents {
        match scorer.score([player.side(), opponent.side()])? {
            Some(score) => exact.push(score),
            None => played.push(opponent.clone()),
        }
    }
    let exact_mean = exact.iter().sum::<f64>() / exact.len().max(1) as f64;
    if played.len() == 1 {
        return Ok((Estimate { mean: exact_mean, ci95: None }, None));
    }
    // Every student meets the same random numbers, so that equal work gets equal marks.
    let subjects = Subjects { count: 1, label: Some(label.into()), has_walkovers: true };
    let plan = Plan::new(&played, run.settings.seed.unwrap_or(1), MATCHES, &run.settings)?.with(subjects);
    let mut runner = Runner::new(&plan, &played, &run)?;
    runner.play(MATCHES, |_| true, |_, _| {})?;
    let samples = Vec::from_iter((1..played.len()).map(|one| runner.total([0, one]).sample(run.rounds())));
    let forfeits = (1..played.len()).flat_map(|one| runner.forfeits([0, one]));
    let (own, theirs): (Vec<_>, Vec<_>) = forfeits.partition(|forfeit| forfeit.first.player == player.name());
    for forfeit in theirs {
        run.settings.warn(&format!(
            "the opponent {} forfeited a match, which raises a student's score",
            printable(&forfeit.first.player)
        ));
    }
    let score = mean_over_pool(exact_mean, exact.len(), &samples);
    Ok((score, own.first().map(|forfeit| format!("it forfeited a match: {}", forfeit.first.detail))))
}

/// A score per match, as in `+312.5`, with its margin of error if it is not exact.
pub fn shown_score(score: Estimate) -> String {
    let margin = score.ci95.map(|[low, high]| format!(" ± {:.1}", (high - low) / 2.0));
    // Adding zero turns the -0 that rounding may give into 0.
    format!("{:+.1}{}", (score.mean * 10.0).round() / 10.0 + 0.0, margin.unwrap_or_default())
}
