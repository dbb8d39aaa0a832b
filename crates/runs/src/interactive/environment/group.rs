//! Episodes that began in the same step, and whose opponents are played by one `Seat`.

use rps_lab_core::engine::{Forfeit, MatchSeed, RunContext, Seat, start_with_noise};
use rps_lab_core::error::Result;
use rps_lab_core::game::{Move, Round};

use crate::players::{Player, side_by_side};

/// A lane, and its opponent's move or forfeit.
pub type Answer = (usize, std::result::Result<Move, Forfeit>);

#[derive(Clone, Copy)]
pub struct Episode {
    pub lane: usize,
    /// The opponent's index in the population.
    pub opponent: usize,
    pub seed: MatchSeed,
}

pub struct Group<'a> {
    population: &'a [Player],
    seat: Box<dyn Seat>,
    episodes: Vec<Episode>,
    /// Each episode's lane, or `None` if the lane has since been reset. The seat still plays such an episode,
    /// but its moves are ignored.
    lanes: Vec<Option<usize>>,
    /// The agents' moves, round after round. They are kept only if the episodes may have to be replayed to
    /// find which of them caused a fault.
    history: Option<Vec<Move>>,
    played: u64,
}

impl<'a> Group<'a> {
    /// The `episodes` must all be against the same opponent, or all be against OpenSpiel's bots.
    pub fn start(population: &'a [Player], episodes: Vec<Episode>, run: &RunContext) -> Result<Self> {
        let first = population[episodes[0].opponent].backend()?;
        let seeds = Vec::from_iter(episodes.iter().map(|episode| episode.seed));
        let seat = match side_by_side(episodes.iter().map(|episode| &population[episode.opponent])) {
            Some(all) => start_with_noise(&all, &seeds, run)?,
            None => start_with_noise(first, &seeds, run)?,
        };
        Ok(Self {
            population,
            seat,
            lanes: episodes.iter().map(|episode| Some(episode.lane)).collect(),
            history: (seeds.len() > 1 && first.can_forfeit()).then(Vec::new),
            episodes,
            played: 0,
        })
    }

    pub fn abandon(&mut self, is_abandoned: impl Fn(usize) -> bool) {
        for lane in &mut self.lanes {
            lane.take_if(|lane| is_abandoned(*lane));
        }
    }

    pub fn is_over(&self) -> bool {
        self.lanes.iter().all(Option::is_none)
    }

    /// Asks a fast bot for its move without waiting for the answer, so that several bots can compute at once.
    pub fn ask(&mut self) {
        if self.seat.is_prompt() {
            self.seat.ask();
        }
    }

    /// Plays a round against the agents' `moves`, which are indexed by lane.
    ///
    /// If the seat fails while it plays several episodes, this group ends. The result then has a new group
    /// for each episode, so that the episodes that did not cause the fault can continue.
    pub fn play(&mut self, moves: &[Move], answers: &mut Vec<Answer>, run: &RunContext) -> Result<Vec<Self>> {
        let mut throws = vec![Move::Rock; self.lanes.len()];
        if let Some(fault) = self.seat.choose(&mut throws)? {
            let lanes = std::mem::take(&mut self.lanes);
            if self.history.is_some() {
                return self.split(&lanes, moves, answers, run);
            }
            let forfeit =
                Forfeit::new(self.population[self.episodes[0].opponent].name(), self.played + 1, fault);
            answers.extend(lanes.into_iter().flatten().map(|lane| (lane, Err(forfeit.clone()))));
            return Ok(Vec::new());
        }
        let agents = || self.lanes.iter().map(|lane| lane.map_or(Move::Rock, |lane| moves[lane]));
        self.seat.observe(&Vec::from_iter(
            throws.iter().zip(agents()).map(|(&own, agent)| Round::new(own, agent)),
        ));
        self.history.iter_mut().for_each(|history| history.extend(agents()));
        answers.extend(self.lanes.iter().zip(throws).filter_map(|(&lane, thrown)| Some((lane?, Ok(thrown)))));
        self.played += 1;
        if self.played == run.rounds() {
            self.lanes.clear();
            self.seat.finish()?;
        }
        Ok(Vec::new())
    }

    /// Plays each episode again alone, up to and including this round, to find the one at fault.
    fn split(
        &self,
        lanes: &[Option<usize>],
        moves: &[Move],
        answers: &mut Vec<Answer>,
        run: &RunContext,
    ) -> Result<Vec<Self>> {
        let (mut singles, mut replayed) = (Vec::new(), moves.to_vec());
        for (place, lane) in lanes.iter().enumerate().filter_map(|(place, &lane)| Some((place, lane?))) {
            let mut single = Self::start(self.population, vec![self.episodes[place]], run)?;
            let past = self.history.iter().flatten().skip(place).step_by(lanes.len());
            let mut last = Vec::new();
            for &thrown in past.chain([&moves[lane]]) {
                if !single.is_over() {
                    replayed[lane] = thrown;
                    last.clear();
                    single.play(&replayed, &mut last, run)?;
                }
            }
            answers.append(&mut last);
            singles.push(single);
        }
        Ok(singles)
    }
}
