//! Stage 3
use super::arrow::{Arrow, Arrows};
use super::contexts::{self, THEIRS};
use super::guesses::Rows;
use super::kalman::Kalman;
use super::lanes::WIDTH;
use super::pool::Pool;
use super::wide::Wide;
const S_VAR: f32 = 0.1;
const S_DRIFT: f32 = 0.0001;
const TOP_SHARE: f32 = 0.0003;
const LOGIT_SCALE: f32 = 0.3;
const ANGLE: f32 = 2.09;
const POOL_PRIOR: f32 = 8.0;
const W_POOL: f32 = 0.6;
const W_WIDE: f32 = 0.3;
const RAW: f32 = 0.01;
const K: usize = 5;
const MODELS: usize = K + 3;
const A_IN: [(usize, usize); 16] = [(0,0),(1,0),(2,0),(3,0),(4,0),(5,0),(7,0),(8,0),(9,0),(13,0),(14,0),(15,0),(16,0),(17,0),(18,0),(21,0)];
const A_DOUBT: f32 = 1.0;
const A_VAR: f32 = 10.0;
const A_DRIFT: f32 = 0.002;
const A_ACROSS: f32 = 0.1;
const A_COMMON: f32 = 0.5;
const B_IN: [(usize, usize); 16] = [(0,6),(1,6),(2,6),(3,6),(7,6),(8,6),(13,6),(14,6),(0,2),(1,2),(2,2),(7,2),(13,2),(14,2),(0,4),(13,4)];
const B_DOUBT: f32 = 10.0;
const B_VAR: f32 = 50.0;
const B_DRIFT: f32 = 0.002;
const B_ACROSS: f32 = 0.1;
const B_COMMON: f32 = 0.5;
const C_IN: [(usize, usize); 16] = [(0,0),(1,0),(2,0),(3,0),(7,0),(8,0),(9,0),(13,0),(14,0),(15,0),(17,0),(18,0),(0,8),(1,8),(7,8),(13,8)];
const C_DOUBT: f32 = 1000.0;
const C_VAR: f32 = 100000.0;
const C_DRIFT: f32 = 0.01;
const C_ACROSS: f32 = 0.1;
const C_COMMON: f32 = 0.5;
const D_IN: [(usize, usize); 16] = [(0,0),(1,0),(7,0),(14,0),(13,0),(21,0),(22,0),(23,0),(24,0),(25,0),(26,0),(27,0),(28,0),(29,0),(30,0),(31,0)];
const D_DOUBT: f32 = 1000.0;
const D_VAR: f32 = 15000.0;
const D_DRIFT: f32 = 0.01;
const D_ACROSS: f32 = 0.1;
const D_COMMON: f32 = 1.0;
const E_IN: [(usize, usize); 16] = [(0,1),(1,1),(7,1),(13,1),(0,3),(1,3),(7,3),(13,3),(0,9),(1,9),(7,9),(13,9),(0,11),(1,11),(7,11),(13,11)];
const E_DOUBT: f32 = 5.0;
const E_VAR: f32 = 3.0;
const E_DRIFT: f32 = 0.002;
const E_ACROSS: f32 = 1.0;
const E_COMMON: f32 = 0.0;

pub struct Mixer { pool: Pool, wide: Wide, small: [(Kalman<1>, [(usize, usize); 16], f32); K], stack: Kalman<1>, pub forecasts: [Arrow; MODELS], weights: [f32; MODELS], turn: Arrow }
impl Mixer {
    pub fn new() -> Self {
        Self { pool: Pool::new(), wide: Wide::new(), turn: Arrow { x: ANGLE.cos(), y: ANGLE.sin() },
            small: [(Kalman::new(A_VAR, A_DRIFT).shaped(A_ACROSS, A_COMMON), A_IN, A_DOUBT),(Kalman::new(B_VAR, B_DRIFT).shaped(B_ACROSS, B_COMMON), B_IN, B_DOUBT),(Kalman::new(C_VAR, C_DRIFT).shaped(C_ACROSS, C_COMMON), C_IN, C_DOUBT),(Kalman::new(D_VAR, D_DRIFT).shaped(D_ACROSS, D_COMMON), D_IN, D_DOUBT),(Kalman::new(E_VAR, E_DRIFT).shaped(E_ACROSS, E_COMMON), E_IN, E_DOUBT)],
            stack: Kalman::new(S_VAR, S_DRIFT).shaped(S_ACROSS, 0.0).starting(&[(3, W_POOL), (6, W_WIDE / LOGIT_SCALE)]), forecasts: Default::default(), weights: std::array::from_fn(|i| if i == 0 { POOL_PRIOR } else { 1.0 }) }
    }
    #[inline(always)]
    pub fn advance(&mut self, old: &Rows, thrown: Arrow, new: &Rows, counts: &[contexts::Counts; contexts::ROWS]) -> Arrow {
        self.pool.advance(old, thrown, new);
        self.wide.advance(old, thrown, new);
        for (weight, forecast) in self.weights.iter_mut().zip(self.forecasts) {
            *weight *= forecast.likelihood(thrown).max(1e-3);
        }
        let mut inputs = new[0] * RAW;
        let pool = self.pool.forecast;
        for (i, (filter, places, doubt)) in self.small.iter_mut().enumerate() {
            let mut picked = contexts::Counts::default();
            for (i, &(row, lane)) in places.iter().enumerate() { for thrown in 0..3 { picked[thrown].0[i] = counts[row][thrown].0[lane]; } }
            filter.advance(thrown, [super::guesses::shares(&picked, *doubt).turned(self.turn.in_every_lane())]);
            self.forecasts[3 + i] = filter.forecast();
            inputs.set_lane(8 + i, filter.logit * LOGIT_SCALE);
        }
        let log = Arrow::weighted(pool.leanings().map(|l| libm::logf((1.0 + 2.0 * l).max(0.01)))) * 0.667;
        for (lane, input) in [(2, pool * 2.0), (3, log), (6, self.wide.logit * LOGIT_SCALE), (7, self.wide.forecast)] {
            inputs.set_lane(lane, input);
        }
        self.stack.advance(thrown, [inputs]);
        let total: f32 = self.weights.iter().sum();
        self.forecasts[..3].copy_from_slice(&[pool, self.wide.forecast, self.stack.forecast()]);
        let mut mixed = Arrow::default();
        for (weight, forecast) in self.weights.iter_mut().zip(self.forecasts) {
            *weight = *weight / total * (1.0 - TOP_SHARE) + TOP_SHARE / MODELS as f32;
            mixed = mixed + forecast * *weight;
        }
        mixed
    }
}
const S_ACROSS: f32 = 0.02;
