//! An equilibrium of a symmetric game that is not zero-sum, by Lemke and Howson's pivoting (1964).

use crate::cancel::Cancel;
use crate::error::{Error, Result};

/// Entries this close are treated as equal, since the difference is rounding error.
const TINY: f64 = 1e-10;
/// The limit on pivots is this number times the number of players. A path is nearly always far shorter.
const MOST_PIVOTS: usize = 200;

/// A mix against which no player earns more than the mix itself does. `payoffs[i][j]` is what i earns against j.
pub fn symmetric_equilibrium(payoffs: &[Vec<f64>], cancel: &Cancel) -> Result<Vec<f64>> {
    // Rounding error can make a path fail. Each player gives a different starting point, so try them in turn.
    for first in 0..payoffs.len() {
        if let Some(mix) = follow_path(payoffs, first, cancel)?.filter(|mix| is_equilibrium(payoffs, mix)) {
            return Ok(mix);
        }
    }
    Err(Error::system("no equilibrium was found; try fewer players"))
}

fn range(payoffs: &[Vec<f64>]) -> (f64, f64) {
    let all = || payoffs.iter().flatten().copied();
    let lowest = all().fold(f64::MAX, f64::min);
    (lowest, (all().fold(f64::MIN, f64::max) - lowest).max(f64::MIN_POSITIVE))
}

fn is_equilibrium(payoffs: &[Vec<f64>], mix: &[f64]) -> bool {
    let (lowest, spread) = range(payoffs);
    let against_mix =
        |row: &Vec<f64>| row.iter().zip(mix).map(|(payoff, share)| (payoff - lowest) * share).sum();
    let earnings: Vec<f64> = payoffs.iter().map(against_mix).collect();
    let own: f64 = earnings.iter().zip(mix).map(|(earned, share)| earned * share).sum();
    earnings.iter().all(|&earned| earned <= own + 1e-7 * spread)
}

/// Solves A x + s = 1, where x and s are not negative, and for each player either x or s is 0. A is the
/// matrix of payoffs, shifted and scaled to be positive.
fn follow_path(payoffs: &[Vec<f64>], first: usize, cancel: &Cancel) -> Result<Option<Vec<f64>>> {
    let (count, (lowest, spread)) = (payoffs.len(), range(payoffs));
    // A row holds its right-hand side, then the slacks s, then the weights x.
    let (slack, weight) = (|player: usize| 1 + player, |player: usize| 1 + count + player);
    let row = |player: usize| {
        let slacks = (0..count).map(|other| f64::from(other == player));
        let weights = payoffs[player].iter().map(|payoff| 1.0 + (payoff - lowest) / spread);
        [1.0].into_iter().chain(slacks).chain(weights).collect()
    };
    let mut tableau: Vec<Vec<f64>> = (0..count).map(row).collect();
    let mut basis: Vec<usize> = (0..count).map(slack).collect();
    let mut entering = weight(first);
    for _ in 0..MOST_PIVOTS * count {
        cancel.check()?;
        let Some(row) = leaving_row(&tableau, entering) else { break };
        pivot(&mut tableau, row, entering);
        let left = std::mem::replace(&mut basis[row], entering);
        if left == slack(first) || left == weight(first) {
            let value =
                |player| basis.iter().position(|&column| column == weight(player)).map(|row| tableau[row][0]);
            let mix =
                Vec::from_iter((0..count).map(|player| value(player).filter(|&x| x > TINY).unwrap_or(0.0)));
            let total: f64 = mix.iter().sum();
            return Ok(Some(mix.into_iter().map(|x| x / total).collect()));
        }
        entering = if left > count { left - count } else { left + count };
    }
    Ok(None)
}

/// The minimum ratio test. Equal payoffs make ties common. They are broken lexicographically, by the later
/// columns, so that the path cannot cycle.
fn leaving_row(tableau: &[Vec<f64>], entering: usize) -> Option<usize> {
    let mut rows: Vec<usize> = (0..tableau.len()).filter(|&row| tableau[row][entering] > TINY).collect();
    for column in 0..=tableau.len() {
        let ratio = |row: usize| tableau[row][column] / tableau[row][entering];
        let least = rows.iter().map(|&row| ratio(row)).reduce(f64::min)?;
        rows.retain(|&row| ratio(row) <= least + TINY);
    }
    rows.first().copied()
}

fn pivot(tableau: &mut [Vec<f64>], row: usize, column: usize) {
    let scaled: Vec<f64> = tableau[row].iter().map(|entry| entry / tableau[row][column]).collect();
    for other in tableau.iter_mut() {
        let factor = other[column];
        other.iter_mut().zip(&scaled).for_each(|(entry, scaled)| *entry -= factor * scaled);
    }
    tableau[row] = scaled;
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn hawks_and_doves_mix_as_the_textbook_says() {
        // A prize of 2 and a cost of 6 give one hawk in three.
        let mix = symmetric_equilibrium(&[vec![-2.0, 2.0], vec![0.0, 1.0]], &Cancel::new()).unwrap();
        assert!((mix[0] - 1.0 / 3.0).abs() < 1e-12);
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(500))]

        #[test]
        fn nobody_gains_by_leaving_the_mix_even_with_many_equal_payoffs(count in 1..12usize, all in prop::collection::vec(-2..3i32, 121)) {
            let payoffs = Vec::from_iter(all.chunks(11).take(count).map(|row| Vec::from_iter(row[..count].iter().map(|&x| f64::from(x)))));
            let mix = symmetric_equilibrium(&payoffs, &Cancel::new()).unwrap();
            let earned = |i: usize| (0..count).map(|j| payoffs[i][j] * mix[j]).sum::<f64>();
            let best = (0..count).map(earned).fold(f64::MIN, f64::max);
            prop_assert!((0..count).all(|i| mix[i] == 0.0 || mix[i] > 0.0 && earned(i) > best - 1e-8));
            prop_assert!((mix.iter().sum::<f64>() - 1.0).abs() < 1e-12);
        }
    }
}
