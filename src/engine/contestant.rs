//! A player in one match.

use std::rc::Rc;

use crate::bots::{Bot, Launcher};
use crate::engine::Fault;
use crate::error::Result;
use crate::game::{Move, Round};
use crate::os::Core;
use crate::players::{Kind, Player};
use crate::rng::{Dice, Stream};
use crate::strategies::Strategy;

pub enum Contestant {
    Inside(Box<dyn Strategy>, Stream),
    Outside(Box<Bot>),
    NeverStarted(Fault),
}

impl Contestant {
    pub fn start(player: &Player, dice: &Dice, index: u64, launcher: &Launcher) -> Result<Self> {
        Ok(match &player.kind {
            Kind::Inside(design, _) => Contestant::Inside(design.build(), dice.stream(index)),
            Kind::Outside(program) => match launcher.start(program, dice.bot_seed(index))? {
                Ok(bot) => Contestant::Outside(Box::new(bot)),
                Err(fault) => Contestant::NeverStarted(fault),
            },
            Kind::Broken(error) => return Err(error.clone()),
        })
    }

    #[inline]
    pub fn choose(&mut self) -> std::result::Result<Move, Box<Fault>> {
        match self {
            Contestant::Inside(strategy, stream) => Ok(strategy.choose(stream)),
            Contestant::Outside(bot) => bot.choose().map_err(Box::new),
            Contestant::NeverStarted(fault) => Err(Box::new(fault.clone())),
        }
    }

    #[inline]
    pub fn observe(&mut self, round: Round) {
        match self {
            Contestant::Inside(strategy, _) => strategy.observe(round),
            Contestant::Outside(bot) => bot.observe(round.theirs),
            Contestant::NeverStarted(_) => {}
        }
    }

    /// Brings the outside bots among `contestants` onto this thread's core.
    pub fn share_core(contestants: [&mut Self; 2]) {
        let mut core = None;
        for contestant in contestants {
            if let Contestant::Outside(bot) = contestant
                && let Some(core) = core.get_or_insert_with(|| Core::claim().map(Rc::new))
            {
                bot.share(core.clone());
            }
        }
    }

    #[inline]
    pub fn ask_together(contestants: [&mut Self; 2]) {
        if let [Contestant::Outside(first), Contestant::Outside(second)] = contestants {
            Bot::ask_together([first, second]);
        }
    }

    pub fn finish(&mut self) {
        if let Contestant::Outside(bot) = self {
            bot.finish();
        }
    }
}
