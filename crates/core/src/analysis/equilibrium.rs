//! A mix of players that none of them beats.

use std::time::Duration;

use microlp::{ComparisonOp, OptimizationDirection, Problem, SolutionStatus};

use crate::cancel::Cancel;
use crate::error::{Error, Result};

/// The solver pauses this often, so that it can be cancelled.
const SOLVER_SLICE: Duration = Duration::from_millis(250);

/// `scores[i][j]` is the score of i against j, and `scores[j][i]` is its negative. So the game's value is 0.
pub fn equilibrium(scores: &[Vec<f64>], cancel: &Cancel) -> Result<Vec<f64>> {
    let largest = scores.iter().flatten().fold(0.0, |largest: f64, score| largest.max(score.abs()));
    if largest == 0.0 {
        return Ok(vec![1.0 / scores.len() as f64; scores.len()]);
    }
    // Maximise the worst case. Requiring it to be exactly 0 could be infeasible because of rounding error.
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let worst_case = problem.add_var(1.0, (-1.0, 1.0));
    let weights: Vec<_> = scores.iter().map(|_| problem.add_var(0.0, (0.0, 1.0))).collect();
    problem.add_constraint(
        weights.iter().map(|&weight| (weight, 1.0)).collect::<Vec<_>>(),
        ComparisonOp::Eq,
        1.0,
    );
    for opponent in 0..scores.len() {
        let earnings = weights.iter().zip(scores).map(|(&weight, row)| (weight, row[opponent] / largest));
        problem.add_constraint(
            earnings.chain([(worst_case, -1.0)]).collect::<Vec<_>>(),
            ComparisonOp::Ge,
            0.0,
        );
    }
    let failed = |cause| Error::system(format!("no equilibrium was found ({cause}); try fewer players"));
    problem.set_time_limit(SOLVER_SLICE);
    let mut outcome = problem.solve().map_err(failed)?;
    let solution = loop {
        if let Some(solution) = outcome.solution().filter(|found| found.status() == SolutionStatus::Optimal) {
            break solution;
        }
        cancel.check()?;
        outcome = outcome.resume().map_err(failed)?;
    };
    let found: Vec<f64> = weights
        .iter()
        .map(|&weight| solution.var_value(weight))
        .map(|w| if w > 1e-12 { w } else { 0.0 })
        .collect();
    let total: f64 = found.iter().sum();
    Ok(found.into_iter().map(|weight| weight / total).collect())
}
