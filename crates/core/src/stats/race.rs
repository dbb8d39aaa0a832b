//! Racing: candidates play in stages, and those clearly behind the leader drop out.
//!
//! Racing only decides which candidates get more matches. The winner's score is biased by the selection, so
//! any claim about the winner must be based on separate matches.

use super::{Estimate, Sums};

/// A candidate is tested at every stage, against a leader that may be the luckiest of many. To allow for
/// these multiple comparisons, its 95% interval is widened by this factor.
const WIDENING: f64 = 1.5;
const FIRST_STAGE: u64 = 4;

/// The total number of matches to have played by the end of the next stage, when `matches` have been played
/// so far. It is never more than `most`.
pub fn next_stage(matches: u64, most: u64) -> u64 {
    (matches + matches / 2).max(most / 8).max(FIRST_STAGE).min(most)
}

/// A paired comparison. Both lists have a score for each match, and were played with the same random numbers,
/// so that the luck they have in common cancels.
pub fn is_clearly_behind(scores: &[i64], leader: &[i64]) -> bool {
    let gap = Estimate::of(leader.iter().zip(scores).map(|(ahead, own)| ahead - own).collect::<Sums>());
    gap.ci95.is_some_and(|[low, _]| gap.mean > WIDENING * (gap.mean - low))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stages_grow_by_half_and_end_at_the_most() {
        let stages = |most| {
            let next = |&matches: &u64| (matches < most).then(|| next_stage(matches, most));
            Vec::from_iter(std::iter::successors(Some(0), next).skip(1))
        };
        assert_eq!(stages(100), [12, 18, 27, 40, 60, 90, 100]);
        assert_eq!(stages(10), [4, 6, 9, 10]);
        assert_eq!(stages(1), [1]);
    }

    #[test]
    fn shared_luck_does_not_hide_a_gap_and_noise_does_not_make_one() {
        assert!(is_clearly_behind(&[-901, 899, -1, 499], &[-900, 900, 0, 500]));
        // The gaps have s² = 4, so their mean must pass 1.5 × 4.303 × √(4/3) = 7.45.
        assert_eq!([[5, 7, 9], [6, 8, 10]].map(|leader| is_clearly_behind(&[0; 3], &leader)), [false, true]);
        assert!(!is_clearly_behind(&[3, 4], &[3, 4]) && !is_clearly_behind(&[0], &[900]));
    }
}
