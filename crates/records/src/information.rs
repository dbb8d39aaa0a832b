//! How much a pattern tells about the next move, in bits.

use std::f64::consts::LN_2;
use std::sync::LazyLock;

/// Up to this many moves in a situation, the expected entropy of random moves is computed exactly.
const SUMMED_UP_TO: u64 = 300;

/// From 0 on average for uniformly random moves, to log₂ 3 = 1.585 for moves that the pattern decides.
///
/// `counts` has the counts of the three choices in each situation. A small sample looks less random than it
/// is, so its entropy is compared with the expected entropy of the same number of random moves. This is the
/// adjustment of Vinh, Epps and Bailey (2010). Returns `None` if no situation came up twice.
pub fn information(counts: &[[u64; 3]]) -> Option<f64> {
    let totals = || counts.iter().map(|row| row.iter().sum::<u64>());
    let seen: f64 =
        counts.iter().zip(totals()).flat_map(|(row, total)| row.map(|count| surprise(count, total))).sum();
    let by_chance: f64 = totals().map(entropy_by_chance).sum();
    (by_chance > 0.0).then(|| libm::log2(3.0) * (1.0 - seen / by_chance))
}

/// The bits that `count` equal choices add to the entropy of `total` moves.
fn surprise(count: u64, total: u64) -> f64 {
    if count == 0 { 0.0 } else { count as f64 * libm::log2(total as f64 / count as f64) }
}

/// The expected entropy of the counts of `total` uniformly random moves, in bits for all of them together.
fn entropy_by_chance(total: u64) -> f64 {
    static SUMMED: LazyLock<Vec<f64>> = LazyLock::new(|| {
        let expected = |total: u64| {
            let (mut binomial, mut sum) = (libm::pow(2.0 / 3.0, total as f64), 0.0);
            for count in 1..=total {
                binomial *= (total + 1 - count) as f64 / (2 * count) as f64;
                sum += 3.0 * binomial * surprise(count, total);
            }
            sum
        };
        (0..=SUMMED_UP_TO).map(expected).collect()
    });
    // For more moves, Miller's (1955) formula is good to a hundredth of a bit in all.
    SUMMED.get(total as usize).copied().unwrap_or(total as f64 * libm::log2(3.0) - 1.0 / LN_2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strict_rule_gives_all_the_bits_and_chance_gives_none_on_average() {
        assert_eq!(information(&[[5, 0, 0], [0, 0, 2]]), Some(3f64.log2()));
        assert_eq!(information(&[[1, 0, 0], [0; 3]]), None);
        let counts = |number: u32| {
            let mut counts = [0; 3];
            (0..5).for_each(|place| counts[(number / 3u32.pow(place) % 3) as usize] += 1);
            [counts]
        };
        let of_every_five_moves = (0..243).map(|number| information(&counts(number)).unwrap());
        assert!(of_every_five_moves.sum::<f64>().abs() < 1e-9);
        let step = entropy_by_chance(SUMMED_UP_TO + 1) - entropy_by_chance(SUMMED_UP_TO);
        assert!((step - 3f64.log2()).abs() < 0.01);
    }
}
