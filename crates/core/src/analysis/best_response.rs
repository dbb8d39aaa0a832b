//! The best response to a machine, and the score that it earns (the machine's exploitability).
//!
//! Both players see every move, so an opponent always knows the machine's state. Finding the best response is
//! therefore a Markov decision process over those states. Noise changes the moves of both players.

use super::chain::Chain;
use super::{long_run, tidy};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::{Move, Round};
use crate::machine::{Machine, Mix, State};
use crate::noise;

/// Smaller improvements are rounding error, and chasing them would never end.
const REAL_IMPROVEMENT: f64 = 1e-11;
/// Policy iteration takes a handful of steps; this only guards against rounding trouble.
const MOST_STEPS: usize = 500;

impl Machine {
    /// An opponent that scores as much against this machine in the long run as any can.
    ///
    /// ```
    /// use rps_lab::Player;
    ///
    /// let counter = Player::parse("biased:rock=9")?.machine()?.counter();
    /// assert_eq!(&counter, Player::parse("paper")?.machine()?);
    /// # Ok::<(), rps_lab::Error>(())
    /// ```
    pub fn counter(&self) -> Machine {
        self.counter_under(0.0)
    }

    #[doc(hidden)]
    pub fn counter_under(&self, noise: f64) -> Machine {
        let policy = Target::new(self, noise)
            .best_policy(&Cancel::new())
            .expect("only cancelling fails it, and nobody can");
        let mirror = |(state, reply): (&State, Move)| State {
            play: Mix::pure(reply),
            next: Round::all().map(|round| state.next[round.flipped().index()]),
        };
        Machine::new(self.states().iter().zip(policy).map(mirror).collect())
    }
}

/// The most that any opponent can expect to score against `machine` in `rounds` rounds.
pub fn best_response(machine: &Machine, rounds: u64, noise: f64, cancel: &Cancel) -> Result<f64> {
    Ok(tidy(best_responses(machine, rounds, noise, cancel)?[0]))
}

/// Like [`best_response`], but with one score for each state in which `machine` could start.
pub fn best_responses(machine: &Machine, rounds: u64, noise: f64, cancel: &Cancel) -> Result<Vec<f64>> {
    Target::new(machine, noise).optimal_values(rounds, cancel)
}

/// The machine to beat, with noise already applied, and the noise that applies to its opponent's moves.
struct Target {
    machine: Machine,
    noise: f64,
}

impl Target {
    fn new(machine: &Machine, noise: f64) -> Self {
        Self { machine: machine.with_noise(noise), noise }
    }

    /// The reply to each state that scores most in the long run.
    fn best_policy(&self, cancel: &Cancel) -> Result<Vec<Move>> {
        // Starting from what is best over an ordinary match also gets the opening right.
        let values = self.optimal_values(1_000, cancel)?;
        let best_reply = |state| best_of(Move::ALL, |reply| self.worth(state, reply, &values));
        let mut policy: Vec<Move> = self.machine.states().iter().map(best_reply).collect();
        for _ in 0..MOST_STEPS {
            if !self.improve_policy(&mut policy, cancel)? {
                break;
            }
        }
        Ok(policy)
    }

    fn optimal_values(&self, rounds: u64, cancel: &Cancel) -> Result<Vec<f64>> {
        let states = self.machine.states();
        let (mut values, mut longer) = (vec![0.0; states.len()], vec![0.0; states.len()]);
        for rounds_left in (0..rounds).rev() {
            cancel.check()?;
            let (mut least_gain, mut most_gain) = (f64::MAX, f64::MIN);
            for ((state, longer), value) in states.iter().zip(&mut longer).zip(&values) {
                *longer = Move::ALL
                    .into_iter()
                    .map(|reply| self.worth(state, reply, &values))
                    .fold(f64::MIN, f64::max);
                (least_gain, most_gain) = (least_gain.min(*longer - value), most_gain.max(*longer - value));
            }
            std::mem::swap(&mut values, &mut longer);
            // In every state, each further round adds between `least_gain` and `most_gain`. Once those two
            // are equal, the remaining rounds can be added in one step.
            if (most_gain - least_gain) * (rounds_left as f64) < 1e-11 {
                return Ok(values.into_iter().map(|value| value + most_gain * rounds_left as f64).collect());
            }
        }
        Ok(values)
    }

    fn steps(&self, state: &State, reply: Move) -> impl Iterator<Item = (usize, f64)> {
        noise::throws(reply, self.noise).flat_map(move |(reply, q)| {
            state.play.support().map(move |(thrown, p)| (state.after(Round::new(thrown, reply)), p * q))
        })
    }

    /// The three moves' payoffs add up to 0. So when noise replaces `reply` with one of the other two moves,
    /// the expected payoff is minus half of the payoff of `reply`.
    fn payoff(&self, state: &State, reply: Move) -> f64 {
        reply.payoff(state.play.probabilities()) * (1.0 - 1.5 * self.noise)
    }

    fn worth(&self, state: &State, reply: Move, values: &[f64]) -> f64 {
        self.payoff(state, reply) + self.steps(state, reply).map(|(next, p)| p * values[next]).sum::<f64>()
    }

    /// 1 if `reply` leads to a higher gain than `current` does, -1 if to a lower one, else 0.
    ///
    /// A state's gain is its long-run score per round. The two replies are compared one transition at a time,
    /// so that equal gains cancel exactly, and even a very unlikely transition to a higher gain is noticed.
    fn gain_trend(&self, state: &State, reply: Move, current: Move, gains: &[f64]) -> f64 {
        let steps = self.steps(state, reply).zip(self.steps(state, current));
        let changes = steps.map(|((new, p), (old, _))| (p, gains[new] - gains[old]));
        let real = changes.filter(|(_, change)| change.abs() > REAL_IMPROVEMENT);
        let (net, noise) = real
            .fold((0.0, 0.0), |(net, noise), (p, change)| (net + p * change, noise + p * REAL_IMPROVEMENT));
        if f64::abs(net) > noise { f64::signum(net) } else { 0.0 }
    }

    /// One step of Howard's policy iteration, for chains with several closed classes. Returns false if the
    /// policy was already optimal.
    fn improve_policy(&self, policy: &mut Vec<Move>, cancel: &Cancel) -> Result<bool> {
        let states = self.machine.states();
        let mut chain = Chain::default();
        for (state, &reply) in states.iter().zip(&*policy) {
            chain.push(self.payoff(state, reply), self.steps(state, reply));
        }
        let gains = long_run::gains(&chain, cancel)?;
        let current =
            || states.iter().zip(&*policy).map(|(state, &now)| (state, [now, now.up(), now.down()]));
        let mut improved: Vec<Move> = current()
            .map(|(state, replies)| {
                best_of(replies, |reply| self.gain_trend(state, reply, replies[0], &gains))
            })
            .collect();
        if improved == *policy {
            let biases = long_run::biases(&chain, &gains, cancel)?;
            let by_bias = |(state, replies): (&State, [Move; 3])| {
                let keeping_gain = replies
                    .into_iter()
                    .filter(|&reply| self.gain_trend(state, reply, replies[0], &gains) >= 0.0);
                best_of(keeping_gain, |reply| self.worth(state, reply, &biases))
            };
            improved = current().map(by_bias).collect();
        }
        let changed = improved != *policy;
        *policy = improved;
        Ok(changed)
    }
}

/// The first of `replies`, unless a later reply is better by more than rounding error.
fn best_of(replies: impl IntoIterator<Item = Move>, value: impl Fn(Move) -> f64) -> Move {
    let is_better = |a: f64, b: f64| a > b + REAL_IMPROVEMENT * b.abs().max(1.0);
    replies
        .into_iter()
        .reduce(|best, reply| if is_better(value(reply), value(best)) { reply } else { best })
        .unwrap_or(Move::Rock)
}
