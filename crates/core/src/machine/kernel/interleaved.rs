//! The portable kernel: independent matches take turns, so that each hides the others' latency.

use std::array::from_fn;

use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::Round;
use crate::machine::Machine;
use crate::rng::PairSeed;

/// Matches played side by side.
pub const LANES: usize = 8;

/// The scores of the matches numbered from `first`.
pub fn play(
    machines: &[Machine; 2],
    seeds: &[PairSeed; 2],
    first: u64,
    rounds: u64,
    cancel: &Cancel,
) -> Result<[i32; LANES]> {
    let [own, theirs] = machines.each_ref().map(Machine::states);
    let score_of = Round::all().map(|round| round.outcome().score() as i32);
    let mut streams: [_; LANES] = from_fn(|lane| seeds.map(|seed| seed.stream(first + lane as u64)));
    let mut states = [(&own[0], &theirs[0]); LANES];
    let mut scores = [0; LANES];
    for stretch in cancel.stretches(rounds) {
        for _ in 0..stretch? {
            for lane in 0..LANES {
                let ((a, b), [a_rng, b_rng]) = (states[lane], &mut streams[lane]);
                let round = Round::new(a.play.pick(a_rng.next_u32()), b.play.pick(b_rng.next_u32()));
                scores[lane] += score_of[round.index()];
                states[lane] = (&own[a.after(round)], &theirs[b.after(round.flipped())]);
            }
        }
    }
    Ok(scores)
}
