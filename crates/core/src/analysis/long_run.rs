//! The long-run score per round of any Markov chain, even if it is periodic, reducible or slow to mix.
//!
//! This is the state reduction of Grassmann, Taksar and Heyman. States are removed one at a time, last first,
//! and the probability of entering each is passed on to the states that it leads to. Nothing is ever
//! subtracted, so a state that cannot be left has a probability of leaving of exactly 0. That state then
//! represents its whole closed class.

use parking_lot::Mutex;

use super::chain::Chain;
use crate::cancel::Cancel;
use crate::error::Result;

/// A smaller probability of leaving a state is treated as 0, because floating point cannot work with it.
const NO_WAY_OUT: f64 = 1e-200;
/// A row is scaled down when its excursions grow this long, so that nothing overflows.
const LONG_EXCURSION: f64 = 1e50;

/// The expected totals between a visit to one state and the next visit to any state that is not yet removed.
#[derive(Clone, Copy, Default)]
struct Excursion {
    reward: f64,
    rounds: f64,
    /// The probability of never coming back, having entered a closed class.
    absorbed: f64,
    /// That probability, weighted by the classes' gains.
    absorbed_gain: f64,
}

struct Reduced {
    /// For each state, its steps to lower states once all higher ones were removed.
    rows: Vec<Vec<f64>>,
    excursions: Vec<Excursion>,
    /// The probability of leaving each state; 0 for the lowest state of a closed class.
    leaving: Vec<f64>,
}

/// The gain of each state: the long-run score per round when play starts there.
pub fn gains(chain: &Chain, cancel: &Cancel) -> Result<Vec<f64>> {
    /// The matrix for this many states takes 8 MB. Larger chains are solved one at a time, so that memory use
    /// does not grow with the number of cores.
    const LARGE: usize = 1_000;
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = (chain.rewards.len() > LARGE).then(|| TURN.lock());
    let reduced = Reduced::new(chain, &chain.rewards, cancel)?;
    Ok(reduced.solve(|closed| closed.reward / closed.rounds, |open| open.absorbed_gain))
}

/// The bias of each state: the total that play from there earns above its gain, relative to the lowest state
/// of its class.
pub fn biases(chain: &Chain, gains: &[f64], cancel: &Cancel) -> Result<Vec<f64>> {
    let surplus: Vec<f64> = chain.rewards.iter().zip(gains).map(|(reward, gain)| reward - gain).collect();
    Ok(Reduced::new(chain, &surplus, cancel)?.solve(|_| 0.0, |open| open.reward))
}

impl Reduced {
    fn new(chain: &Chain, rewards: &[f64], cancel: &Cancel) -> Result<Self> {
        cancel.check()?;
        let size = rewards.len();
        let mut rows = vec![vec![0.0; size]; size];
        for (state, row) in rows.iter_mut().enumerate() {
            chain.steps(state).iter().for_each(|&(next, p)| row[next] += p);
        }
        let mut excursions: Vec<Excursion> =
            rewards.iter().map(|&reward| Excursion { reward, rounds: 1.0, ..Excursion::default() }).collect();
        let mut leaving = vec![0.0; size];
        for last in (0..size).rev() {
            cancel.check()?;
            let (lower, removed) = rows.split_at_mut(last);
            let (onward, via) = (&removed[0][..last], excursions[last]);
            let way_out = onward.iter().sum::<f64>() + via.absorbed;
            leaving[last] = if way_out < NO_WAY_OUT { 0.0 } else { way_out };
            let first_used = onward.iter().position(|&p| p > 0.0).unwrap_or(last);
            for (row, excursion) in lower.iter_mut().zip(&mut excursions).filter(|(row, _)| row[last] > 0.0) {
                let entering = row[last];
                if leaving[last] == 0.0 {
                    excursion.absorbed += entering;
                    excursion.absorbed_gain += entering * via.reward / via.rounds;
                    continue;
                }
                let visits = entering / way_out;
                row[first_used..last]
                    .iter_mut()
                    .zip(&onward[first_used..])
                    .for_each(|(p, q)| *p += visits * q);
                *excursion = excursion.plus(via, visits);
                if excursion.rounds > LONG_EXCURSION {
                    let scale = 1.0 / excursion.rounds;
                    row[..last].iter_mut().for_each(|p| *p *= scale);
                    *excursion = Excursion::default().plus(*excursion, scale);
                }
            }
        }
        Ok(Self { rows, excursions, leaving })
    }

    /// Back substitution, from the lowest state up.
    fn solve(&self, of_closed: fn(Excursion) -> f64, own_part: fn(Excursion) -> f64) -> Vec<f64> {
        let mut values: Vec<f64> = Vec::with_capacity(self.rows.len());
        for ((row, &excursion), &leaving) in self.rows.iter().zip(&self.excursions).zip(&self.leaving) {
            let onward: f64 = row.iter().zip(&values).map(|(p, value)| p * value).sum();
            values.push(if leaving == 0.0 {
                of_closed(excursion)
            } else {
                (own_part(excursion) + onward) / leaving
            });
        }
        values
    }
}

impl Excursion {
    fn plus(self, other: Excursion, times: f64) -> Self {
        Self {
            reward: self.reward + times * other.reward,
            rounds: self.rounds + times * other.rounds,
            absorbed: self.absorbed + times * other.absorbed,
            absorbed_gain: self.absorbed_gain + times * other.absorbed_gain,
        }
    }
}
