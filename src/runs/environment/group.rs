//! Episodes that began together against one opponent, and so share a seat.

use crate::engine::{Forfeit, MatchSeed, RunContext, Seat};
use crate::error::Result;
use crate::game::{Move, Round};
use crate::players::Player;

/// A lane, and its opponent's move or forfeit.
pub type Answer = (usize, std::result::Result<Move, Forfeit>);

pub struct Group<'a> {
    opponent: &'a Player,
    seat: Box<dyn Seat>,
    /// `None` for a lane that has been reset since. The seat plays on there, unheard.
    lanes: Vec<Option<usize>>,
    seeds: Vec<MatchSeed>,
    /// The agents' moves, round after round, if a fault may have to be traced.
    history: Option<Vec<Move>>,
    played: u64,
}

impl<'a> Group<'a> {
    pub fn start(opponent: &'a Player, members: &[(usize, MatchSeed)], run: &RunContext) -> Result<Self> {
        let (backend, seeds) = (opponent.backend()?, Vec::from_iter(members.iter().map(|member| member.1)));
        Ok(Self {
            opponent,
            seat: backend.start(&seeds, run)?,
            lanes: members.iter().map(|member| Some(member.0)).collect(),
            history: (seeds.len() > 1 && backend.can_forfeit()).then(Vec::new),
            seeds,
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

    /// Lets a quick bot think while others do.
    pub fn ask(&mut self) {
        if self.seat.is_prompt() {
            self.seat.ask();
        }
    }

    /// Plays a round against the agents' `moves`, which are by lane.
    ///
    /// A fault among several episodes ends the group, and gives one for each episode that can go on alone.
    pub fn play(&mut self, moves: &[Move], answers: &mut Vec<Answer>, run: &RunContext) -> Result<Vec<Self>> {
        let mut throws = vec![Move::Rock; self.lanes.len()];
        if let Some(fault) = self.seat.choose(&mut throws)? {
            let lanes = std::mem::take(&mut self.lanes);
            if self.history.is_some() {
                return self.split(&lanes, moves, answers, run);
            }
            let forfeit = Forfeit::new(self.opponent.name(), self.played + 1, fault);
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
            let mut single = Self::start(self.opponent, &[(lane, self.seeds[place])], run)?;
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
