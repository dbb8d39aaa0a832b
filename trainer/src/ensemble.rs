//! Opponents of the kind that wins contests: many forecasters and their mirror images, chosen by their recent scores.

use std::sync::Arc;

use rps_lab::{Move, Round, Strategy, Stream};

use crate::below;
use crate::strategies::champion::Champion;
use crate::strategies::champion::weights::Weights;
use crate::strategies::recall::{Recall, WINDOW, Whose};

/// A way to forecast both sides' next moves. Its forecast of our own move is the mirror image.
#[derive(Clone, Copy)]
enum Forecaster {
    /// The commonest moves after so many of our own moves and so many of theirs, with this much left after a visit.
    Counts(u32, u32, f32),
    /// What followed the longest repeat within so many rounds.
    Repeat(Whose, usize),
}

#[derive(Clone)]
pub struct Design {
    forecasters: Vec<Forecaster>,
    /// Each selector follows the forecast with the best score. This much of a score is left after a round.
    decays: Vec<f32>,
    /// The share of moves that are thrown at random.
    noise: f64,
    /// Whether it also throws at random while its selectors are behind.
    is_careful: bool,
    /// For a champion that it runs in its opponent's seat.
    copy: Option<Arc<Weights>>,
}

impl Design {
    /// It is built to read the champion, and has every forecaster.
    pub fn reader(copy: Option<Arc<Weights>>) -> Self {
        let lengths =
            [(0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 2), (3, 0), (0, 3), (3, 3)].into_iter();
        let counts = lengths
            .flat_map(|(own, theirs)| [1.0, 0.9, 0.6].map(|decay| Forecaster::Counts(own, theirs, decay)));
        let repeats = Whose::ALL
            .into_iter()
            .flat_map(|whose| [WINDOW, 100, 20].map(|within| Forecaster::Repeat(whose, within)));
        Self {
            forecasters: counts.chain(repeats).collect(),
            decays: vec![0.8, 0.95, 0.99, 1.0],
            noise: 0.0,
            is_careful: true,
            copy,
        }
    }

    /// It has from one to sixteen of the reader's forecasters.
    pub fn random(rng: &mut Stream) -> Self {
        let all = Self::reader(None).forecasters;
        let forecasters = (0..1 << below(5, rng)).map(|_| all[below(all.len(), rng)]).collect();
        let decays = (0..=below(2, rng)).map(|_| 1.0 - 0.5 * rng.unit().powi(3) as f32).collect();
        let noise = if rng.unit() < 0.5 { 0.0 } else { 0.6 * rng.unit() };
        Self { forecasters, decays, noise, is_careful: rng.unit() < 0.3, copy: None }
    }

    pub fn build(&self) -> Ensemble {
        let table = |forecaster: &Forecaster| match *forecaster {
            Forecaster::Counts(own, theirs, _) => vec![[[0.0; 3]; 2]; 3usize.pow(own + theirs)],
            Forecaster::Repeat(..) => Vec::new(),
        };
        let forecasts = 2 * self.forecasters.len() + usize::from(self.copy.is_some());
        Ensemble {
            tables: self.forecasters.iter().map(table).collect(),
            recall: Recall::new(),
            recent: [0; 2],
            copy: self.copy.clone().map(Champion::new),
            forecasts: vec![Move::Rock; forecasts],
            selectors: self.decays.iter().map(|&decay| Selector::new(forecasts, decay)).collect(),
            picks: vec![Move::Rock; self.decays.len()],
            top: Selector::new(self.decays.len(), 0.98),
            design: self.clone(),
        }
    }
}

/// Scores three ways to follow each of some forecasts: as it is, one step up, and one step down.
struct Selector {
    scores: Vec<[f32; 3]>,
    decay: f32,
}

impl Selector {
    fn new(count: usize, decay: f32) -> Self {
        Self { scores: vec![[0.0; 3]; count], decay }
    }

    fn learn(&mut self, forecasts: &[Move], theirs: Move) {
        for (scores, forecast) in self.scores.iter_mut().zip(forecasts) {
            for (step, score) in scores.iter_mut().enumerate() {
                *score = *score * self.decay
                    + Move::wrapping(forecast.index() + step).against(theirs).score() as f32
                    + 1e-6;
            }
        }
    }

    /// The move of the best way, and its score.
    fn best(&self, forecasts: &[Move]) -> (Move, f32) {
        let ways = self.scores.as_flattened().iter().enumerate();
        let (way, &score) = ways.max_by(|a, b| a.1.total_cmp(b.1)).expect("there is a forecast");
        (Move::wrapping(forecasts[way / 3].index() + way % 3), score)
    }
}

pub struct Ensemble {
    design: Design,
    /// By forecaster, situation and side.
    tables: Vec<Vec<[[f32; 3]; 2]>>,
    recall: Recall,
    /// Each side's last three moves, as digits in base 3.
    recent: [usize; 2],
    copy: Option<Champion>,
    forecasts: Vec<Move>,
    selectors: Vec<Selector>,
    picks: Vec<Move>,
    /// It chooses among the selectors' picks.
    top: Selector,
}

fn situation([own, theirs]: [usize; 2], own_length: u32, their_length: u32) -> usize {
    own % 3usize.pow(own_length) * 3usize.pow(their_length) + theirs % 3usize.pow(their_length)
}

fn likeliest<T: PartialOrd + Copy>(weights: [T; 3]) -> Move {
    Move::ALL.into_iter().fold(Move::Rock, |best, next| {
        if weights[next.index()] > weights[best.index()] { next } else { best }
    })
}

impl Strategy for Ensemble {
    fn choose(&mut self, rng: &mut Stream) -> Move {
        let forecast = |(forecaster, table): (&Forecaster, &Vec<[[f32; 3]; 2]>)| match *forecaster {
            Forecaster::Counts(own, theirs, _) => table[situation(self.recent, own, theirs)].map(likeliest),
            Forecaster::Repeat(whose, within) => {
                self.recall.sequel(whose, within).map_or([Move::Rock; 2], |round| [round.own, round.theirs])
            }
        };
        let of_copy = self.copy.iter().map(|copy| likeliest(copy.choice.probabilities));
        self.forecasts =
            self.design.forecasters.iter().zip(&self.tables).flat_map(forecast).chain(of_copy).collect();
        self.picks = self.selectors.iter().map(|selector| selector.best(&self.forecasts).0).collect();
        let (thrown, score) = if self.picks.len() == 1 {
            self.selectors[0].best(&self.forecasts)
        } else {
            self.top.best(&self.picks)
        };
        let is_unsure = self.design.is_careful && score < 3.0;
        if rng.unit() < self.design.noise || is_unsure { rng.uniform_move() } else { thrown }
    }

    fn observe(&mut self, round: Round) {
        self.selectors.iter_mut().for_each(|selector| selector.learn(&self.forecasts, round.theirs));
        self.top.learn(&self.picks, round.theirs);
        let thrown = [round.own.index(), round.theirs.index()];
        for (forecaster, table) in self.design.forecasters.iter().zip(&mut self.tables) {
            let Forecaster::Counts(own, theirs, decay) = *forecaster else { continue };
            for (counts, thrown) in table[situation(self.recent, own, theirs)].iter_mut().zip(thrown) {
                *counts = counts.map(|count| (count * decay).max(1e-6));
                counts[thrown] += 1.0;
            }
        }
        self.recall.record(round);
        self.recent = [0, 1].map(|side| (3 * self.recent[side] + thrown[side]) % 27);
        self.copy.iter_mut().for_each(|copy| copy.observe(round.flipped()));
    }
}
