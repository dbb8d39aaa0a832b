//! The sentences about learning models.

use rps_lab_core::text::{counted, listed};
use rps_lab_records::{HeldOut, ModelFit, ModelRanking, ParameterEstimate, RANDOM, RankedModel};

use super::groups;
use crate::commands::ModelComparison;

pub const METHOD: &str = "“Held out” is the probability that a model gave to the move that was thrown (the geometric \
    mean), when it was fitted to the other people. Rows in brackets are baselines, and the last column judges each \
    person alone, by BIC. Ranges are 95% confidence intervals. CSV and JSON have each person's own fits.";

/// The probability for each move that a mean logarithm stands for.
pub fn probability(log: f64) -> String {
    format!("{:.3}", log.exp())
}

pub fn held_out(forecasts: &HeldOut) -> String {
    let range = forecasts
        .held_out_ci95
        .map(|[low, high]| format!(" ({} to {})", probability(low), probability(high)));
    forecasts.held_out.map_or(String::new(), probability) + &range.unwrap_or_default()
}

pub fn estimate(ParameterEstimate { mean, ci95, .. }: &ParameterEstimate) -> String {
    groups::bits(*mean, Some(*ci95))
}

/// Whether the best model forecasts better than this, by more than chance explains.
fn is_behind(forecasts: &HeldOut) -> bool {
    forecasts.difference.and_then(|difference| difference.ci95).is_some_and(|[_, high]| high < 0.0)
}

/// The best model, unless random play may be as good.
pub fn winner(ranking: &ModelRanking) -> Option<&RankedModel> {
    let best = &ranking.models[0];
    let is_clear = match ranking.baselines.iter().find(|baseline| baseline.name == RANDOM) {
        Some(random) => is_behind(&random.forecasts),
        None => best.fit.beats_random_play(ranking.moves),
    };
    is_clear.then_some(best)
}

pub fn headline(ranking: &ModelRanking) -> String {
    const ALONE: &str = "With a single person, there is nobody to hold out.";
    let (moves, people) = (counted(ranking.moves, "move"), groups::people(ranking.people));
    match (winner(ranking).map(|best| &best.fit.name), ranking.models[0].forecasts.held_out) {
        (Some(name), Some(held_out)) => format!(
            "Of the models, {name} best forecasts the {moves} of these {people}. It gives a move a probability of {}, where random play gives 0.333.",
            probability(held_out)
        ),
        (None, Some(_)) => {
            format!("No model forecasts the {moves} of these {people} clearly better than random play does.")
        }
        (Some(name), None) => {
            format!("Of the models, {name} best fits this person's {moves}, by BIC. {ALONE}")
        }
        (None, None) => {
            format!("No model fits this person's {moves} better than random play does, by BIC. {ALONE}")
        }
    }
}

/// The models that may be as good as the best one.
pub fn close_rivals(ranking: &ModelRanking) -> Option<String> {
    let rivals = ranking.models[1..]
        .iter()
        .filter(|one| one.forecasts.held_out.is_some() && !is_behind(&one.forecasts));
    let names = Vec::from_iter(rivals.map(|one| &one.fit.name));
    (!names.is_empty()).then(|| {
        format!("Chance could explain the lead of {} over {}.", ranking.models[0].fit.name, listed(&names))
    })
}

/// What is amiss with the fits to some people together.
pub fn caveats(ranking: &ModelRanking) -> Vec<String> {
    let fits = || ranking.models.iter().map(|one| &one.fit);
    let at_bound = |fit: &ModelFit| {
        let names = fit.parameters.iter().filter(|(_, estimate)| estimate.at_bound);
        Vec::from_iter(names.map(|(name, estimate)| format!("{}'s {name} ({})", fit.name, estimate.mean)))
    };
    let (bounded, lost) = (
        Vec::from_iter(fits().flat_map(at_bound)),
        Vec::from_iter(fits().filter(|fit| !fit.converged).map(|fit| &fit.name)),
    );
    let bounds = (!bounded.is_empty()).then(|| {
        format!("At a bound of its range: {}. A value beyond a bound might fit better, or the parameter may not matter here.", listed(&bounded))
    });
    let failures = (!lost.is_empty())
        .then(|| format!("The fit did not converge for {}, so do not trust those estimates.", listed(&lost)));
    failures.into_iter().chain(bounds).collect()
}

/// What is amiss with the fits to each person, and with the record.
pub fn caveats_about_people(found: &ModelComparison) -> Vec<String> {
    let fits = || found.players.iter().flat_map(|person| &person.models);
    let bounded = fits().filter(|fit| fit.parameters.values().any(|estimate| estimate.at_bound)).count();
    let lost = fits().filter(|fit| !fit.converged).count();
    let each = (found.players.len() > 1 && bounded + lost > 0).then(|| {
        format!(
            "Of the {} to single people, {bounded} have a parameter at a bound, and {lost} did not converge.",
            counted(fits().count() as u64, "fit")
        )
    });
    let gaps = (found.skipped > 0)
        .then(|| format!("The models skip {} in which a move is unknown.", counted(found.skipped, "round")));
    each.into_iter().chain(gaps).collect()
}
