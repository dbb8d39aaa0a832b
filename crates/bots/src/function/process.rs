//! A function whose harness stays up for the match.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rps_lab_core::engine::{Backend, Cause, Fault, MatchSeed, OrFault, RunContext};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::{Outcome, Round};

use super::backend::{Call, FunctionBackend, not_a_move};
use super::connection::Connection;
use crate::calls::{
    Answer, CaseLimits, CaseRequest, Coding, Harness, MISSING_RETURN, Question, Signature, build_to_play,
    call_line,
};
use crate::program::{Function, Instance, SideEffects};
use crate::{BotKind, Convention, ExternalBot, Origin, Submission};

/// Builds the function `name` of a student's file. An error of input says why it cannot play.
pub fn build_function(
    origin: &Origin,
    name: &str,
    coding: Coding,
    run: &RunContext,
) -> Result<FunctionBackend> {
    if Submission::is_one(&origin.main) {
        let bot =
            ExternalBot::new(BotKind::function(Convention::Exercise, name, &origin.main)?, origin.clone());
        return Ok(backend_of(name, bot, coding));
    }
    let mut harness = build_to_play(origin, &Signature::of_strategy(name, &coding), run)?;
    if let Some((_, refusal)) = harness.unbuilt.pop() {
        return Err(Error::input(refusal));
    }
    refuse_missing_return(&harness, name, &coding, run)?;
    Ok(backend_of(name, ExternalBot::of_executable(harness.into_program()), coding))
}

impl ExternalBot {
    /// What plays this bot's matches.
    pub fn into_backend(self) -> Arc<dyn Backend> {
        match self.exercise_function().map(str::to_owned) {
            Some(name) => Arc::new(backend_of(&name, self, Coding::default())),
            None => Arc::new(self),
        }
    }
}

fn backend_of(name: &str, bot: ExternalBot, coding: Coding) -> FunctionBackend {
    let (bot, coding) = (Arc::new(bot), Arc::new(coding));
    let function = Arc::new(ExternalFunction::new(name, bot.clone(), coding.clone()));
    FunctionBackend { process: Some(bot), coding, ..FunctionBackend::new(name, function) }
}

/// A C function that ends without a `return` gives an arbitrary value, which may look like an answer.
fn refuse_missing_return(harness: &Harness, name: &str, coding: &Coding, run: &RunContext) -> Result<()> {
    if !harness.may_lack_return() {
        return Ok(());
    }
    let questions = Round::all().map(|last| Question::Call {
        function: name.into(),
        arguments: coding.strategy_arguments(1, last.outcome(), last),
    });
    let cases = Vec::from_iter(questions.iter().map(|question| CaseRequest { question, seed: 1 }));
    let replies = harness.answer(&cases, CaseLimits::within(run.settings.bot_limits().move_time), run)?;
    let arbitrary = Round::all().into_iter().zip(replies).find(|(_, reply)| reply.answer.is_arbitrary());
    arbitrary.map_or(Ok(()), |(last, _)| {
        let call = Call { player: 1, last }.shown(name, coding);
        Err(Error::input(format!(
            "{}: {call}: {MISSING_RETURN}; make every path return a value",
            Cause::Crash
        )))
    })
}

#[cfg(unix)]
fn connect(bot: &ExternalBot, seed: MatchSeed, run: &RunContext) -> Result<OrFault<Box<dyn Connection>>> {
    let seat = run.shared::<crate::launcher::Launcher>().start(bot, &[seed.number()], run)?;
    Ok(seat.map(|seat| Box::new(seat) as _))
}

#[cfg(browser)]
use super::browser::connect;

#[cfg(not(any(unix, browser)))]
fn connect(_: &ExternalBot, _: MatchSeed, _: &RunContext) -> Result<OrFault<Box<dyn Connection>>> {
    Err(crate::os::no_programs())
}

#[derive(Clone)]
struct ExternalFunction {
    bot: Arc<ExternalBot>,
    coding: Arc<Coding>,
    /// The request for each of the 54 possible calls, in the order of their numbers.
    requests: Arc<[String]>,
}

impl ExternalFunction {
    fn new(name: &str, bot: Arc<ExternalBot>, coding: Arc<Coding>) -> Self {
        let mut requests = Vec::new();
        for (player, first_wins, second_wins) in
            [(1, Outcome::Win, Outcome::Loss), (2, Outcome::Loss, Outcome::Win)]
        {
            for outcome in [Outcome::Tie, first_wins, second_wins] {
                requests.extend(
                    Round::all()
                        .map(|last| call_line(name, &coding.strategy_arguments(player, outcome, last))),
                );
            }
        }
        Self { bot, coding, requests: requests.into() }
    }

    fn request(&self, arguments: &[i32]) -> &str {
        let &[player, result, own, their] = arguments else {
            unreachable!("a strategy takes four arguments")
        };
        &self.requests[((player - 1) * 27 + result * 9 + (own - 1) * 3 + (their - 1)) as usize]
    }
}

impl Function for ExternalFunction {
    fn load(&self, seed: MatchSeed, run: &RunContext) -> Result<Box<dyn Instance>> {
        let started = Instant::now();
        let connection = connect(&self.bot, seed, run)?;
        Ok(Box::new(LoadedFunction { function: self.clone(), connection, started, has_sent_call: false }))
    }
}

struct LoadedFunction {
    function: ExternalFunction,
    /// The fault says why the harness could not be started.
    connection: OrFault<Box<dyn Connection>>,
    started: Instant,
    has_sent_call: bool,
}

impl LoadedFunction {
    fn answer(&mut self, request: Option<&str>) -> Result<OrFault<Answer>> {
        let connection = match &mut self.connection {
            Ok(connection) => connection,
            Err(fault) => return Ok(Err(fault.clone())),
        };
        request.into_iter().for_each(|request| connection.send(request));
        Ok(connection.receive()?.map(|reply| reply.answer))
    }

    /// The fault that an `answer` is, since it is no move.
    fn fault_for(&mut self, answer: Answer) -> Result<Fault> {
        let coding = &self.function.coding;
        let (cause, what) = match answer {
            _ if answer.is_arbitrary() => {
                (Cause::Crash, format!("{MISSING_RETURN}, or returned a variable that was never set"))
            }
            Answer::Returned(value) => (Cause::IllegalMove, not_a_move(value, coding)),
            Answer::ReturnedOther(what) => (Cause::IllegalMove, not_a_move(what, coding)),
            Answer::ReturnedNothing => (Cause::IllegalMove, not_a_move("nothing", coding)),
            Answer::Raised(error) | Answer::Lacks(error) | Answer::Broken(error) => (Cause::Crash, error),
            _ => (Cause::Crash, "the file has no such function that takes these arguments".into()),
        };
        let what = rps_lab_core::text::printable(&what);
        self.connection
            .as_mut()
            .map_or(Ok(Fault::new(cause, &what)), |connection| connection.fault(cause, &what))
    }
}

impl Instance for LoadedFunction {
    fn wait_until_loaded(&mut self) -> Result<Option<Fault>> {
        match self.answer(None)? {
            Ok(Answer::Ready) => Ok(None),
            Ok(other) => self.fault_for(other).map(Some),
            Err(fault) => Ok(Some(fault)),
        }
    }

    fn call(&mut self, arguments: &[i32]) -> Result<OrFault<i32>> {
        if let (false, Ok(connection)) = (std::mem::take(&mut self.has_sent_call), &mut self.connection) {
            connection.send(self.function.request(arguments));
        }
        match self.answer(None)? {
            Ok(Answer::Returned(value)) if let Some(thrown) = self.function.coding.move_of(&value) => {
                Ok(Ok(thrown.index() as i32 + 1))
            }
            Ok(other) => self.fault_for(other).map(Err),
            Err(fault) => Ok(Err(fault)),
        }
    }

    fn side_effects(&mut self) -> Result<Option<SideEffects>> {
        Ok(if let Ok(Answer::Audited(found)) = self.answer(Some("audit\n"))? { found } else { None })
    }

    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn can_overlap(&self) -> bool {
        self.connection.as_ref().is_ok_and(|connection| connection.is_prompt())
    }

    fn begin_call(&mut self, arguments: &[i32]) {
        if let Ok(connection) = &mut self.connection {
            connection.send(self.function.request(arguments));
            connection.hurry();
            self.has_sent_call = true;
        }
    }

    fn finish(&mut self) -> Result<()> {
        self.connection.as_mut().map_or(Ok(()), |connection| connection.finish())
    }
}
