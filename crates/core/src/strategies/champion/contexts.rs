//! Stage 1: count what each side threw in situations like the present one.
//!
//! Our own moves are counted too, because those counts are what the opponent can know of us.

use super::complex::{Complex, ComplexLanes};
use super::lanes::{Lanes, WIDTH};
use super::situations::{CONTEXTS, Digits, Situation};
use crate::game::{Move, Round};

/// How often rock, paper and scissors were thrown.
pub type Counts = [Lanes; 3];

/// Whose moves a lane counts, and how it forgets.
#[derive(Clone, Copy)]
struct Memory {
    is_own: bool,
    /// What is left of a count after its situation has come up again, and after any round.
    decay_per_visit: f32,
    decay_per_round: f32,
    /// In the row of plain counts: how many rounds they cover.
    window: usize,
}

const fn memory(is_own: bool, decay_per_visit: f32, decay_per_round: f32, window: usize) -> Memory {
    Memory { is_own, decay_per_visit, decay_per_round, window }
}

/// The more useful come in the first half, which is all that most contexts guess from.
#[rustfmt::skip]
const MEMORIES: [Memory; WIDTH] = [
    memory(true, 1.0, 1.0, 100), memory(true, 0.9, 1.0, 10), memory(true, 0.3, 1.0, 5), memory(true, 1.0, 0.985, 50),
    memory(true, 1.0, 0.95, 20), memory(false, 1.0, 1.0, 100), memory(false, 0.7, 1.0, 5), memory(false, 1.0, 0.985, 20),
    memory(true, 0.98, 1.0, 30), memory(true, 0.7, 1.0, 3), memory(true, 1.0, 0.997, 200), memory(false, 0.98, 1.0, 50),
    memory(false, 0.9, 1.0, 10), memory(false, 0.3, 1.0, 3), memory(true, 0.8, 1.0, 15), memory(true, 0.95, 1.0, 25),
];

/// Lanes, by whose moves they count and for about how long.
pub mod lane {
    pub const OWN: usize = 0;
    pub const OWN_10_VISITS: usize = 1;
    pub const THEIRS: usize = 5;
    pub const THEIR_10_VISITS: usize = 12;
}

/// The lanes of our counts and of theirs that cover so many rounds.
pub const fn window_lanes(rounds: usize) -> [usize; 2] {
    let (mut lanes, mut lane) = ([0; 2], 0);
    while lane < WIDTH {
        if MEMORIES[lane].window == rounds {
            lanes[!MEMORIES[lane].is_own as usize] = lane;
        }
        lane += 1;
    }
    lanes
}

/// Whether a lane counts our moves, and remembers more than ten visits.
pub const fn is_long_memory_of_own(lane: usize) -> bool {
    MEMORIES[lane].is_own && MEMORIES[lane].decay_per_visit > 0.9
}

/// A count fades no further in this many rounds' absence.
const LONGEST_ABSENCE: usize = 127;
/// No count fades below this: subnormal numbers are slow. It is lost in adding 1, so ties stay exact.
const FLOOR: f32 = 1e-8;
const REMEMBERED: usize = 256;
/// The moves that lie 0, 1 and 2 steps up from each.
const FROM: [[usize; 3]; 3] = [[0, 1, 2], [1, 2, 0], [2, 0, 1]];

pub const WINDOW_ROW: usize = CONTEXTS.len();
pub const ROWS: usize = WINDOW_ROW + 1;

pub struct Contexts {
    /// The counts for the present situation: a row for each context, then the windows.
    pub present: [Counts; ROWS],
    tables: [ContextTable; CONTEXTS.len()],
    /// For each situation met: its counts, and the round in which they were last brought up to date.
    seen: Vec<Counts>,
    updated: Vec<usize>,
    /// At `i`, what is left of a count after `i` rounds.
    decays: Vec<Lanes>,
    digits: Digits,
    past: [Round; REMEMBERED],
    played: usize,
}

struct ContextTable {
    /// Where each situation stands in `seen`, from 1. Most long ones never come up, and take no room.
    places: Vec<u16>,
    /// The place of the present situation, and the move that its counts start from.
    present: Option<(usize, Move)>,
}

impl Contexts {
    pub fn new() -> Self {
        let decay = Lanes(MEMORIES.map(|memory| memory.decay_per_round));
        let decays = std::iter::successors(Some(Lanes::splat(1.0)), |&left| Some(left * decay));
        let mut contexts = Self {
            present: [Counts::default(); ROWS],
            tables: CONTEXTS.map(|context| ContextTable { places: vec![0; context.size()], present: None }),
            // Never regrown, and only the part in use is ever touched.
            seen: Vec::with_capacity(CONTEXTS.iter().map(|context| context.size()).sum()),
            updated: Vec::new(),
            decays: decays.take(LONGEST_ABSENCE + 1).collect(),
            digits: Digits::default(),
            past: [Round::new(Move::Rock, Move::Rock); REMEMBERED],
            played: 0,
        };
        contexts.look_up();
        contexts
    }

    pub fn played(&self) -> usize {
        self.played
    }

    /// The round so far back; 1 is the last.
    #[inline(always)]
    pub fn back(&self, rounds: usize) -> Round {
        self.past[self.played.wrapping_sub(rounds) % REMEMBERED]
    }

    #[inline(always)]
    pub fn record(&mut self, round: Round) {
        let own = Lanes(MEMORIES.map(|memory| f32::from(memory.is_own)));
        let mut thrown = Counts::default();
        thrown[round.own.index()] = own;
        thrown[round.theirs.index()] = thrown[round.theirs.index()] + (Lanes::splat(1.0) - own);

        let decay = Lanes(MEMORIES.map(|memory| memory.decay_per_visit));
        for (table, present) in self.tables.iter().zip(&self.present) {
            let Some((place, origin)) = table.present else { continue };
            for (count, index) in self.seen[place].iter_mut().zip(FROM[origin.index()]) {
                *count = present[index] * decay + thrown[index];
            }
            self.updated[place] = self.played;
        }
        self.past[self.played % REMEMBERED] = round;
        self.played += 1;
        self.digits.push(round);
        self.slide_windows(&thrown);
        self.look_up();
    }

    /// Fetches the counts of the situation that the match is now in.
    #[inline(always)]
    fn look_up(&mut self) {
        for (row, &context) in CONTEXTS.iter().enumerate() {
            let situation = self.digits.situation(context, self.played, |rounds| self.back(rounds));
            let Some(Situation { number, origin }) = situation else { continue };
            let table = &mut self.tables[row];
            if table.places[number] == 0 {
                self.seen.push(Counts::default());
                self.updated.push(self.played);
                table.places[number] = self.seen.len() as u16;
            }
            table.present = Some((usize::from(table.places[number]) - 1, origin));
        }
        // A loop of its own, with no hard branch, so that the processor can fetch many rows at once.
        for (table, present) in self.tables.iter().zip(&mut self.present) {
            let Some((place, origin)) = table.present else { continue };
            let left = self.decays[(self.played - self.updated[place]).min(LONGEST_ABSENCE)];
            for (&count, index) in self.seen[place].iter().zip(FROM[origin.index()]) {
                present[index] = (count * left).max(Lanes::splat(FLOOR));
            }
        }
    }

    #[inline(always)]
    fn slide_windows(&mut self, thrown: &Counts) {
        for (count, &thrown) in self.present[WINDOW_ROW].iter_mut().zip(thrown) {
            *count = *count + thrown;
        }
        for (lane, memory) in MEMORIES.iter().enumerate() {
            if self.played > memory.window {
                let expired = self.back(memory.window + 1);
                let thrown = if memory.is_own { expired.own } else { expired.theirs };
                self.present[WINDOW_ROW][thrown.index()].0[lane] -= 1.0;
            }
        }
    }
}

#[inline(always)]
pub fn total(counts: &Counts) -> Lanes {
    counts[0] + counts[1] + counts[2]
}

/// How the counts are shared among the moves, held back by `pseudo_count`.
#[inline(always)]
pub fn shares(counts: &Counts, pseudo_count: f32) -> ComplexLanes {
    Complex::weighted(*counts) * (Lanes::splat(1.0) / (total(counts) + pseudo_count))
}

/// The move with the largest count, or the average of those that share it.
#[inline(always)]
pub fn commonest(&[rock, paper, scissors]: &Counts) -> ComplexLanes {
    let top = rock.max(paper).max(scissors);
    let at_top = [rock.reaches(top), paper.reaches(top), scissors.reaches(top)];
    // One, a half, or anything at all when the three cancel.
    Complex::weighted(at_top) * (total(&at_top) * -0.5 + 1.5)
}
