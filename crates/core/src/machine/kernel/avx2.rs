//! The AVX2 kernel: a match in each lane, and the machines' tables held in registers.

use std::arch::x86_64::*;
use std::array::from_fn;

use super::interleaved::LANES;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::{Move, Round};
use crate::machine::Machine;
use crate::rng::PairSeed;

/// Two registers hold one column of a table.
const MOST_STATES: usize = 2 * LANES;

type Column = [__m256i; 2];

fn column(entry: impl Fn(usize) -> i32) -> Column {
    from_fn(|half| vector(from_fn(|lane| entry(half * LANES + lane))))
}

/// Exists only where the processor has AVX2.
pub struct Tables {
    sides: [Side; 2],
    fits_one_register: bool,
}

struct Side {
    thresholds: [Column; 2],
    /// Four bits for each next state. Nine do not fit one word, so the last has its own column.
    next: [Column; 2],
}

impl Tables {
    /// Returns `None` if the processor lacks AVX2, or if a machine has too many states.
    pub fn new(machines: &[Machine; 2]) -> Option<Self> {
        let largest = machines[0].states().len().max(machines[1].states().len());
        (is_x86_feature_detected!("avx2") && largest <= MOST_STATES).then(|| Self {
            sides: [Side::new(&machines[0], |round| round), Side::new(&machines[1], Round::flipped)],
            fits_one_register: largest <= LANES,
        })
    }

    /// The scores of the matches numbered from `first`.
    pub fn play(
        &self,
        seeds: &[PairSeed; 2],
        first: u64,
        rounds: u64,
        cancel: &Cancel,
    ) -> Result<[i32; LANES]> {
        // SAFETY: `new` found AVX2.
        unsafe {
            match self.fits_one_register {
                true => play::<true>(&self.sides, seeds, first, rounds, cancel),
                false => play::<false>(&self.sides, seeds, first, rounds, cancel),
            }
        }
    }
}

impl Side {
    /// `view` turns a round as the first player sees it into the round that this side sees.
    fn new(machine: &Machine, view: fn(Round) -> Round) -> Self {
        let states = machine.states();
        let next = |state: usize, round: usize| {
            states.get(state).map_or(0, |s| s.after(view(Round::all()[round])) as i32)
        };
        Self {
            thresholds: from_fn(|i| column(|state| states.get(state).map_or(0, |s| s.play.thresholds()[i]))),
            next: [
                column(|state| (0..8).fold(0, |word, round| word | next(state, round) << (4 * round))),
                column(|state| next(state, 8)),
            ],
        }
    }
}

#[target_feature(enable = "avx2")]
fn play<const SMALL: bool>(
    sides: &[Side; 2],
    seeds: &[PairSeed; 2],
    first: u64,
    rounds: u64,
    cancel: &Cancel,
) -> Result<[i32; LANES]> {
    let streams = seeds.map(|seed| {
        let states: [[u32; 4]; LANES] = from_fn(|lane| seed.state(first + lane as u64));
        from_fn(|word| vector(from_fn(|lane| states[lane][word] as i32)))
    });
    let mut matches =
        Matches { streams, states: [_mm256_setzero_si256(); 2], scores: _mm256_setzero_si256() };
    for stretch in cancel.stretches(rounds) {
        matches = play_on::<SMALL>(sides, matches, stretch?);
    }
    // SAFETY: both types are 32 bytes in which every bit pattern is valid.
    Ok(unsafe { std::mem::transmute::<__m256i, [i32; LANES]>(matches.scores) })
}

/// How far the matches have got.
struct Matches {
    streams: [[__m256i; 4]; 2],
    states: [__m256i; 2],
    scores: __m256i,
}

/// The loop needs every register. Inlined beside other code, it may keep a state in memory, which costs a sixth.
#[inline(never)]
#[target_feature(enable = "avx2")]
fn play_on<const SMALL: bool>(sides: &[Side; 2], matches: Matches, rounds: u64) -> Matches {
    let Matches { mut streams, mut states, mut scores } = matches;
    // Indexed by the difference of the two moves, plus 2.
    let score_of = vector(from_fn(|i| Move::wrapping(i + 1).against(Move::Rock).score() as i32));
    for _ in 0..rounds {
        let own = throw::<SMALL>(&sides[0], states[0], &mut streams[0]);
        let theirs = throw::<SMALL>(&sides[1], states[1], &mut streams[1]);
        let difference = _mm256_add_epi32(_mm256_sub_epi32(theirs, own), _mm256_set1_epi32(2));
        scores = _mm256_add_epi32(scores, _mm256_permutevar8x32_epi32(score_of, difference));
        let round =
            _mm256_abs_epi32(_mm256_add_epi32(_mm256_add_epi32(own, own), _mm256_add_epi32(own, theirs)));
        states =
            [advance::<SMALL>(&sides[0], states[0], round), advance::<SMALL>(&sides[1], states[1], round)];
    }
    Matches { streams, states, scores }
}

#[inline(always)]
fn vector(lanes: [i32; LANES]) -> __m256i {
    // SAFETY: both types are 32 bytes in which every bit pattern is valid.
    unsafe { std::mem::transmute(lanes) }
}

/// The moves' indices negated, since comparisons give -1 for true.
#[inline]
#[target_feature(enable = "avx2")]
fn throw<const SMALL: bool>(side: &Side, states: __m256i, stream: &mut [__m256i; 4]) -> __m256i {
    let point = _mm256_srli_epi32::<1>(draw(stream));
    _mm256_add_epi32(
        _mm256_cmpgt_epi32(point, look_up::<SMALL>(&side.thresholds[0], states)),
        _mm256_cmpgt_epi32(point, look_up::<SMALL>(&side.thresholds[1], states)),
    )
}

/// A shift by 32 gives 0, and a look-up ignores all but the low four bits of a state.
#[inline]
#[target_feature(enable = "avx2")]
fn advance<const SMALL: bool>(side: &Side, states: __m256i, round: __m256i) -> __m256i {
    let packed = _mm256_srlv_epi32(look_up::<SMALL>(&side.next[0], states), _mm256_slli_epi32::<2>(round));
    let is_last = _mm256_cmpeq_epi32(round, _mm256_set1_epi32(8));
    _mm256_or_si256(packed, _mm256_and_si256(look_up::<SMALL>(&side.next[1], states), is_last))
}

#[inline]
#[target_feature(enable = "avx2")]
fn look_up<const SMALL: bool>(column: &Column, states: __m256i) -> __m256i {
    let lower = _mm256_permutevar8x32_epi32(column[0], states);
    if SMALL {
        return lower;
    }
    let upper = _mm256_permutevar8x32_epi32(column[1], states);
    _mm256_blendv_epi8(lower, upper, _mm256_srai_epi32::<31>(_mm256_slli_epi32::<28>(states)))
}

/// One step of xoshiro128++ in each lane.
#[inline]
#[target_feature(enable = "avx2")]
fn draw(state: &mut [__m256i; 4]) -> __m256i {
    let [a, b, c, d] = *state;
    let sum = _mm256_add_epi32(a, d);
    let (ac, bd) = (_mm256_xor_si256(a, c), _mm256_xor_si256(b, d));
    *state = [
        _mm256_xor_si256(a, bd),
        _mm256_xor_si256(b, ac),
        _mm256_xor_si256(ac, _mm256_slli_epi32::<9>(b)),
        _mm256_or_si256(_mm256_slli_epi32::<11>(bd), _mm256_srli_epi32::<21>(bd)),
    ];
    _mm256_add_epi32(_mm256_or_si256(_mm256_slli_epi32::<7>(sum), _mm256_srli_epi32::<25>(sum)), a)
}
