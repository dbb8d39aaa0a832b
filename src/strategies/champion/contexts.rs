//! Stage 1: count what each side threw in situations like the present one.
//!
//! Half the lanes count our own moves, because those counts are what the opponent can know of us.

use super::complex::{Complex, ComplexLanes};
use super::lanes::{Lanes, WIDTH};
use crate::game::{Move, Round};

/// How often rock, paper and scissors were thrown.
pub type Counts = [Lanes; 3];

/// The lanes from here on count the opponent's moves.
pub const THEIRS: usize = WIDTH / 2;

/// What is left of a count after its situation has come up again, and after any round.
const DECAY_PER_VISIT: [f32; THEIRS] = [1.0, 0.98, 0.9, 0.7, 0.3, 1.0, 1.0, 1.0];
const DECAY_PER_ROUND: [f32; THEIRS] = [1.0, 1.0, 1.0, 1.0, 1.0, 0.997, 0.985, 0.95];
/// A count fades no further in this many rounds' absence.
const LONGEST_ABSENCE: usize = 127;
/// No count fades below this: subnormal numbers are slow. It is lost in adding 1, so ties stay exact.
const FLOOR: f32 = 1e-8;

/// What makes two situations alike.
#[derive(Clone, Copy)]
pub enum Context {
    /// So many of our last moves, and so many of theirs.
    Last(usize, usize),
    /// The one round this far back.
    Lag(usize),
}

use Context::{Lag, Last};

impl Context {
    /// Its place in `CONTEXTS`.
    pub const fn row(self) -> usize {
        let mut row = 0;
        loop {
            match (self, CONTEXTS[row]) {
                (Last(a, b), Last(c, d)) if a == c && b == d => return row,
                (Lag(a), Lag(b)) if a == b => return row,
                _ => row += 1,
            }
        }
    }
}

#[rustfmt::skip]
pub const CONTEXTS: [Context; 32] = [
    Last(0, 0),
    Last(1, 0), Last(2, 0), Last(3, 0), Last(4, 0), Last(5, 0), Last(6, 0),
    Last(0, 1), Last(0, 2), Last(0, 3), Last(0, 4), Last(0, 5), Last(0, 6),
    Last(1, 1), Last(2, 2), Last(3, 3), Last(4, 4),
    Last(2, 1), Last(1, 2), Last(3, 2), Last(2, 3),
    Lag(2), Lag(3), Lag(4), Lag(5), Lag(6), Lag(7), Lag(8), Lag(9), Lag(10), Lag(11), Lag(12),
];

/// Rows by ever longer context: of our moves, of theirs, of both.
pub const CHAINS: [&[usize]; 3] = [
    &rows([Last(0, 0), Last(1, 0), Last(2, 0), Last(3, 0), Last(4, 0), Last(5, 0), Last(6, 0)]),
    &rows([Last(0, 0), Last(0, 1), Last(0, 2), Last(0, 3), Last(0, 4), Last(0, 5), Last(0, 6)]),
    &rows([Last(0, 0), Last(1, 1), Last(2, 2), Last(3, 3), Last(4, 4)]),
];
/// Rows by the one round 1 to 12 back.
#[rustfmt::skip]
pub const LAGS: [usize; 12] = rows([
    Last(1, 1), Lag(2), Lag(3), Lag(4), Lag(5), Lag(6), Lag(7), Lag(8), Lag(9), Lag(10), Lag(11), Lag(12),
]);

const fn rows<const N: usize>(contexts: [Context; N]) -> [usize; N] {
    let (mut rows, mut i) = ([0; N], 0);
    while i < N {
        rows[i] = contexts[i].row();
        i += 1;
    }
    rows
}

/// Plain counts over so many rounds, a lane for each.
const WINDOWS: [usize; THEIRS] = [3, 5, 10, 20, 30, 50, 100, 200];
const REMEMBERED: usize = 256;

pub const WINDOW_ROW: usize = CONTEXTS.len();
pub const ROWS: usize = WINDOW_ROW + 1;

pub struct Contexts {
    /// The counts for the present situation: a row for each context, then the windows.
    pub present: [Counts; ROWS],
    tables: [Table; CONTEXTS.len()],
    /// For each situation met: its counts, and the round in which they were last brought up to date.
    seen: Vec<(Counts, usize)>,
    /// At `i`, what is left of a count after `i` rounds.
    fading: Vec<Lanes>,
    past: [Round; REMEMBERED],
    played: usize,
}

struct Table {
    /// Where each situation stands in `seen`. Most long ones never come up, and take no room.
    places: Vec<Option<u16>>,
    present: Option<usize>,
}

impl Contexts {
    pub fn new() -> Self {
        let table = |context| Table { places: vec![None; situations(context)], present: None };
        let decay = Lanes::twice(DECAY_PER_ROUND);
        let fading = std::iter::successors(Some(Lanes::splat(1.0)), |&left| Some(left * decay));
        let mut tables = CONTEXTS.map(table);
        // Never regrown, and only the part in use is ever touched.
        let mut seen = Vec::with_capacity(CONTEXTS.map(situations).iter().sum());
        // The empty context alone has a situation before the first round.
        tables[0].present = Some(tables[0].place(0, &mut seen));
        Self {
            present: [Counts::default(); ROWS],
            tables,
            seen,
            fading: fading.take(LONGEST_ABSENCE + 1).collect(),
            past: [Round::new(Move::Rock, Move::Rock); REMEMBERED],
            played: 0,
        }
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
        self.past[self.played % REMEMBERED] = round;
        self.played += 1;
        let mut thrown = [Lanes::splat(0.0); 3];
        thrown[round.own.index()].0[..THEIRS].fill(1.0);
        thrown[round.theirs.index()].0[THEIRS..].fill(1.0);
        self.slide_windows(&thrown);

        let decay = Lanes::twice(DECAY_PER_VISIT);
        let (situations, floor) = (self.situations(), Lanes::splat(FLOOR));
        for ((table, present), situation) in self.tables.iter_mut().zip(&mut self.present).zip(situations) {
            if let Some(place) = table.present {
                let [rock, paper, scissors] = *present;
                let counts =
                    [rock * decay + thrown[0], paper * decay + thrown[1], scissors * decay + thrown[2]];
                self.seen[place] = (counts, self.played - 1);
            }
            table.present = situation.map(|situation| table.place(situation, &mut self.seen));
            if let Some(place) = table.present {
                let ([rock, paper, scissors], since) = self.seen[place];
                let left = self.fading[(self.played - since).min(LONGEST_ABSENCE)];
                *present =
                    [(rock * left).max(floor), (paper * left).max(floor), (scissors * left).max(floor)];
            }
        }
    }

    #[inline(always)]
    fn slide_windows(&mut self, thrown: &Counts) {
        for (count, &thrown) in self.present[WINDOW_ROW].iter_mut().zip(thrown) {
            *count = *count + thrown;
        }
        for (lane, rounds) in WINDOWS.into_iter().enumerate() {
            if self.played > rounds {
                let expired = self.back(rounds + 1);
                self.present[WINDOW_ROW][expired.own.index()].0[lane] -= 1.0;
                self.present[WINDOW_ROW][expired.theirs.index()].0[THEIRS + lane] -= 1.0;
            }
        }
    }

    /// The number of the present situation in each context, once the match is long enough to have one.
    #[inline(always)]
    fn situations(&self) -> [Option<usize>; CONTEXTS.len()] {
        const LONGEST: usize = 6;
        let (mut own, mut theirs) = ([0; LONGEST + 1], [0; LONGEST + 1]);
        for length in 1..=LONGEST {
            own[length] = 3 * own[length - 1] + self.back(length).own.index();
            theirs[length] = 3 * theirs[length - 1] + self.back(length).theirs.index();
        }
        let mut situations = [None; CONTEXTS.len()];
        for (situation, context) in situations.iter_mut().zip(CONTEXTS) {
            *situation = match context {
                Last(a, b) => (self.played >= a.max(b)).then(|| own[a] * POWERS_OF_3[b] + theirs[b]),
                Lag(rounds) => (self.played >= rounds).then(|| self.back(rounds).index()),
            };
        }
        situations
    }
}

const POWERS_OF_3: [usize; 7] = [1, 3, 9, 27, 81, 243, 729];

fn situations(context: Context) -> usize {
    match context {
        Last(own, theirs) => POWERS_OF_3[own] * POWERS_OF_3[theirs],
        Lag(_) => 9,
    }
}

impl Table {
    #[inline(always)]
    fn place(&mut self, situation: usize, seen: &mut Vec<(Counts, usize)>) -> usize {
        let place = self.places[situation].get_or_insert_with(|| {
            seen.push(Default::default());
            (seen.len() - 1) as u16
        });
        usize::from(*place)
    }
}

#[inline(always)]
pub fn total(counts: &Counts) -> Lanes {
    counts[0] + counts[1] + counts[2]
}

/// How the counts are shared among the moves, held back by `pseudo_count` pseudo-counts.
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
