//! Seats that play under noise, which replaces some of their moves.

use super::backend::{Backend, MatchSeed, Seat};
use super::context::RunContext;
use super::fault::Fault;
use super::strategy_backend::StrategyBackend;
use crate::error::Result;
use crate::game::{Move, Round};
use crate::noise;
use crate::rng::Stream;

/// Starts `player` with the run's noise. For a machine, the noise is built into its table, as in the kernel.
pub fn start_with_noise(
    player: &dyn Backend,
    matches: &[MatchSeed],
    run: &RunContext,
) -> Result<Box<dyn Seat>> {
    let noise = run.settings.noise;
    if noise == 0.0 {
        return player.start(matches, run);
    }
    if let Some(machine) = player.machine() {
        return StrategyBackend::of_machine(machine.with_noise(noise)).start(matches, run);
    }
    let rngs = matches.iter().map(MatchSeed::slips).collect();
    Ok(Box::new(NoisySeat { seat: player.start(matches, run)?, noise, rngs }))
}

struct NoisySeat {
    seat: Box<dyn Seat>,
    noise: f64,
    rngs: Vec<Stream>,
}

impl Seat for NoisySeat {
    fn choose(&mut self, moves: &mut [Move]) -> Result<Option<Fault>> {
        let fault = self.seat.choose(moves)?;
        for (thrown, rng) in moves.iter_mut().zip(&mut self.rngs) {
            *thrown = noise::slip(*thrown, self.noise, rng);
        }
        Ok(fault)
    }

    fn observe(&mut self, rounds: &[Round]) {
        self.seat.observe(rounds);
    }

    fn is_prompt(&self) -> bool {
        self.seat.is_prompt()
    }

    fn ask(&mut self) {
        self.seat.ask();
    }

    fn finish(&mut self) -> Result<()> {
        self.seat.finish()
    }

    fn notes(&self) -> Vec<String> {
        self.seat.notes()
    }
}
