//! An external bot during a match: sending and receiving its moves, and timing them.
//!
//! As an optimisation, two fast Python bots share one core with rps, and each passes its moves through a
//! [`Mailbox`], a byte of shared memory. rps writes the opponent's move there as a lower-case letter and
//! yields the core. The bot replaces it with its own move as a capital letter. A bot that finds no new move
//! sends `now asleep` and blocks on its pipe. The other side is `rps_host/play.py`.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use regex_lite::Regex;
use rps_lab_core::engine::{Blame, Cause, Debugger, Fault, OrFault, RunContext, Seat};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::{Move, Round};
use rps_lab_core::text::excerpt;
use rps_lab_files::{check_room, no_room};

use super::clock::{Clock, KAGGLE_ALLOWS_MORE, Limit};
use super::external::ExternalBot;
use super::protocol::Reply;
use super::python::host::Lease;
use super::reads::Reads;
use super::workspace::Workspace;
use super::workspaces::LentWorkspace;
use crate::calls::{self, MISSING_RETURN};
use crate::os::{ChildProcess, Core, Crash, Mailbox, ReadError};

/// How long a program may take to exit once its stdin has ended.
const EXIT_GRACE: Duration = Duration::from_millis(200);
/// How long to wait for the exit status of a bot whose output has closed.
const STATUS_TIMEOUT: Duration = Duration::from_secs(1);
/// How long a Python bot that is being debugged may take to save its files.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(5);
const MOST_NOTES: usize = 8;
/// A bot that is slower than this gains nothing from sharing our core, and may want several.
const MOVE_TIME_TO_SHARE_CORE: Duration = Duration::from_millis(1);
const GRACE_MOVES_TO_SHARE_CORE: u32 = 20;
/// Two bots this fast are both asked before either answer is read, which saves one context switch a round.
const MOVE_TIME_TO_ASK_TOGETHER: Duration = Duration::from_micros(100);
const GRACE_MOVES_TO_ASK_TOGETHER: u32 = 50;
/// A bot that falls asleep more often than once in this many moves is faster without its mailbox.
const MOVES_PER_SLEEP: u32 = 4;
const GRACE_SLEEPS: u32 = 20;

pub enum Workplace {
    /// In the Python host, where a bot may also send notes and name its faults.
    Hosted(Lease),
    /// A separate program. A `cmd:` command outside a sandbox has no private directory.
    Own(Option<LentWorkspace>),
}

/// What was known of a bot when its match began.
#[derive(Clone, Copy)]
pub struct Outset {
    /// The logical time in its `Reads`.
    pub time: u64,
    /// Whether it started with its termination signals blocked.
    pub is_shielded: bool,
}

pub struct BotSeat {
    // Dropped in this order, so that the bot is gone before its working directory is reused.
    process: ChildProcess,
    workplace: Workplace,
    bot: ExternalBot,
    reads: Arc<Reads>,
    outset: Outset,
    clock: Clock,
    /// The opponent's move. It is sent only on this bot's turn, so that the bot cannot think while its clock
    /// is stopped.
    unsent: Vec<u8>,
    was_asked_early: bool,
    /// The opponent's move that was put in the mailbox, until the bot has answered it.
    posted: Option<u8>,
    is_watching_mailbox: bool,
    sleeps: u32,
    /// The time that the bot had used by the end of its first move. `None` before then.
    start_up: Option<Duration>,
    moves: u32,
    may_share_core: bool,
    /// Held while the bot runs on our core.
    core: Option<Rc<Core>>,
    notes: Vec<String>,
    /// A note to record if a move takes longer than this duration.
    slow_move_note: Option<(Duration, &'static str)>,
    debugger: Option<Arc<dyn Debugger>>,
    /// Whether it is a harness, whose student knows nothing of the pipes.
    is_harness: bool,
}

impl BotSeat {
    pub fn new(
        mut process: ChildProcess,
        workplace: Workplace,
        bot: ExternalBot,
        (reads, outset): (Arc<Reads>, Outset),
        run: &RunContext,
    ) -> Self {
        if let Some(debugger) = run.debugger.clone() {
            process.listen(Box::new(move |stream, bytes| debugger.hear(stream, bytes)));
        }
        Self {
            process,
            workplace,
            bot,
            reads,
            outset,
            clock: Clock::new(&run.settings),
            unsent: Vec::new(),
            was_asked_early: false,
            posted: None,
            is_watching_mailbox: false,
            sleeps: 0,
            start_up: None,
            moves: 0,
            may_share_core: !run.is_interactive,
            core: None,
            notes: Vec::new(),
            slow_move_note: None,
            debugger: run.debugger.clone(),
            is_harness: false,
        }
    }

    pub fn noting_slow_moves(self, slow_move_note: Option<(Duration, &'static str)>) -> Self {
        Self { slow_move_note, ..self }
    }

    fn is_hosted(&self) -> bool {
        matches!(self.workplace, Workplace::Hosted(_))
    }

    /// The bot's mailbox, if it can use one. A bot shows that by writing a letter there before its first
    /// move.
    fn mailbox(&self) -> Option<&Mailbox> {
        let Workplace::Hosted(lease) = &self.workplace else { return None };
        lease.mailbox().filter(|mailbox| mailbox.get() != 0)
    }

    fn post_unsent(&mut self) {
        let is_worthwhile = self.core.as_ref().is_some_and(|core| core.will_yield())
            && self.sleeps <= self.moves / MOVES_PER_SLEEP + GRACE_SLEEPS
            && self.debugger.is_none();
        if is_worthwhile && let (Some(mailbox), &[letter, _]) = (self.mailbox(), &self.unsent[..]) {
            mailbox.set(letter.to_ascii_lowercase());
            self.posted = Some(letter.to_ascii_lowercase());
            self.unsent.clear();
            self.wake();
        }
    }

    /// Wakes a sleeping bot. A lower-case letter on its pipe tells it to answer in its mailbox.
    fn wake(&mut self) {
        if let Some(letter) = self.posted
            && !std::mem::replace(&mut self.is_watching_mailbox, true)
        {
            self.process.send(&[letter, b'\n']);
        }
    }

    fn posted_answer(&self) -> Option<Move> {
        let letter = self.posted.and_then(|_| self.mailbox())?.get();
        Move::from_letter(letter.into()).filter(|_| letter.is_ascii_uppercase())
    }

    fn send_unsent(&mut self) {
        // Pin the bot to our core only after its first move, so that the threads which it creates at start-up
        // do not inherit the pinning.
        if self.moves > 0 && std::mem::take(&mut self.may_share_core) {
            self.join_core();
        }
        if !self.unsent.is_empty() {
            self.process.send(&self.unsent);
            self.unsent.clear();
        }
    }

    /// The total time of the bot's moves after its first. `None` until it has made its first move.
    fn time_used(&self) -> Option<Duration> {
        self.start_up.map(|start_up| self.process.clock().saturating_sub(start_up))
    }

    fn keeps_pace(&self, move_time: Duration, grace_moves: u32) -> bool {
        self.time_used().is_some_and(|used| used <= move_time * (self.moves + grace_moves))
    }

    fn begin_turn(&mut self) {
        if !std::mem::take(&mut self.was_asked_early) {
            self.send_unsent();
        } else if let Some(core) = &self.core {
            self.process.charge(core.yield_to_bots() / 2);
        }
    }

    fn end_turn(&mut self, began: Duration) {
        if self.moves > 0 {
            let earned = self.slow_move_note.take_if(|(slow, _)| self.process.clock() > began + *slow);
            self.notes.extend(earned.map(|(_, note)| note.to_owned()));
        }
        let now = self.process.clock();
        let start_up = *self.start_up.get_or_insert(now);
        self.clock.record_move(now.saturating_sub(began), now.saturating_sub(start_up));
        self.moves += 1;
        self.posted = None;
        if self.debugger.is_some() {
            self.process.catch_up();
        }
        if !self.keeps_pace(MOVE_TIME_TO_SHARE_CORE, GRACE_MOVES_TO_SHARE_CORE) {
            self.leave_core();
        }
    }

    fn join_core(&mut self) {
        if let (Some(pid), Some(core)) = (self.process.pid(), Core::of_this_thread()) {
            core.admit(pid);
            self.core = Some(core);
        }
    }

    fn leave_core(&mut self) {
        if let Some(core) = self.core.take()
            && let Some(pid) = self.process.pid()
        {
            core.release(pid);
        }
    }

    fn describe_timeout(&self, limit: Limit) -> String {
        let what = self.clock.describe(limit);
        if self.bot.kind.is_kaggle_agent() && self.clock.is_stricter_than_kaggle() {
            return format!("{what}\n{KAGGLE_ALLOWS_MORE}");
        }
        match self.process.unread() {
            _ if self.is_hosted() || self.is_harness || limit == Limit::Match => what,
            [] => format!("{what}; is its output flushed after every move?"),
            part => format!(
                "{what}; it printed `{}`, but must end the line and flush",
                excerpt(&String::from_utf8_lossy(part))
            ),
        }
    }

    /// Ends the bot and builds its fault, from the description `what` and the last lines that the bot
    /// printed.
    pub fn fail(&mut self, cause: Cause, what: &str, blame: Blame) -> Result<Fault> {
        // The bot is not unpinned from the core, because its process ID may soon belong to another process.
        self.core = None;
        self.process.end(Duration::ZERO);
        // Check every file that the bot has ever read, since a file that was briefly missing may have caused
        // this fault.
        self.reads.check_unchanged(0)?;
        self.check_workspace()?;
        let never_ran = self.is_hosted() && self.process.pid().is_none();
        let blame =
            if never_ran || self.reads.was_disturbed(self.outset.time) { Blame::Outside } else { blame };
        if blame == Blame::Unsure {
            self.reads.shield();
        }
        let mut detail = format!("{what}\n{}", self.process.stderr_tail());
        let prints = self.process.prints_tail();
        // Leave out stdout after a time-out, since how much of it was flushed differs from run to run.
        if cause != Cause::Timeout && !prints.is_empty() {
            detail = format!("{}\nThe end of its stdout:\n{}", detail.trim_end(), without_addresses(&prints));
        }
        if cause == Cause::Crash {
            check_room()?;
        }
        let detail = match &self.workplace {
            Workplace::Hosted(lease) => lease.anonymise(&detail),
            Workplace::Own(Some(workspace)) => workspace.anonymise(&detail),
            Workplace::Own(None) => detail,
        };
        if (cause, blame) == (Cause::Crash, Blame::Player) {
            self.bot.kind.check_crash_is_its_own(what)?;
        }
        Ok(Fault::new(cause, self.bot.anonymise(&detail)).blaming(blame))
    }

    /// Nothing from outside can have asked a shielded bot to end, so there is no doubt about its fault.
    fn unless_shielded(&self, blame: Blame) -> Blame {
        if self.outset.is_shielded { Blame::Player } else { blame }
    }

    fn workspace(&self) -> Option<&Workspace> {
        match &self.workplace {
            Workplace::Hosted(lease) => Some(lease.workspace()),
            Workplace::Own(workspace) => workspace.as_deref(),
        }
    }

    fn check_workspace(&self) -> Result<()> {
        self.workspace().and_then(Workspace::take_failure).map_or(Ok(()), |cause| Err(no_room(cause)))
    }

    fn show_files(&mut self, debugger: &dyn Debugger) -> Result<()> {
        self.process.end(if self.is_hosted() { SHUTDOWN_TIMEOUT } else { Duration::ZERO });
        let workspace = self.workspace();
        workspace.map_or(Ok(()), Workspace::leave_only_changes).map_err(no_room)?;
        debugger.see_files(workspace.map(|workspace| [workspace.top(), workspace.path()]));
        Ok(())
    }
}

/// Removes the memory addresses that Python prints for objects, so that a repeated run gives an identical
/// report.
fn without_addresses(text: &str) -> String {
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(" at 0x[0-9a-fA-F]+").expect("the pattern is valid"));
    ADDRESS.replace_all(text, "").into()
}

impl BotSeat {
    /// Queues a request for a harness.
    pub fn request(&mut self, line: &str) {
        self.unsent.extend(line.as_bytes());
    }

    /// Waits for a harness's next reply.
    pub fn reply(&mut self) -> Result<OrFault<calls::Reply>> {
        self.is_harness = true;
        let mut reply = None;
        let fault = self.take_turn(&mut [Move::Rock], |line| {
            reply = calls::Reply::parse(&String::from_utf8_lossy(line));
            reply.is_some()
        })?;
        let stray_line = || Fault::new(Cause::IllegalMove, "wrote to rps's pipe for answers");
        Ok(fault.map_or_else(|| reply.ok_or_else(stray_line), Err))
    }

    /// Waits for the bot's `moves`, or for any other line that `takes` accepts.
    fn take_turn(
        &mut self,
        moves: &mut [Move],
        mut takes: impl FnMut(&[u8]) -> bool,
    ) -> Result<Option<Fault>> {
        self.begin_turn();
        let began = self.process.clock();
        let (allowed, limit) = self.clock.allowance();
        let is_hosted = self.is_hosted();
        // The bot may have fallen asleep just before this turn, and may do so again just after it.
        let most_sleeps = self.sleeps + 2;
        let (cause, what, blame) = loop {
            // Read the pipe first if it has output, since the bot wrote that before its answer in the
            // mailbox.
            if let Some(thrown) = self.posted_answer()
                && !self.process.has_output()
            {
                moves[0] = thrown;
                self.end_turn(began);
                return Ok(None);
            }
            let reply = self.process.read_line(began + allowed, |line| {
                let reply = if takes(line) { Reply::Moves } else { Reply::parse(line, is_hosted, moves) };
                if let Some(debugger) = &self.debugger
                    && !is_hosted
                    && reply != Reply::Moves
                {
                    debugger.hear(0, line);
                }
                reply
            });
            match reply {
                Ok(Reply::Moves) => {
                    self.end_turn(began);
                    return Ok(None);
                }
                Ok(Reply::Pid(pid)) if self.process.pid().is_none() => self.process.set_pid(pid),
                Ok(Reply::Asleep) if self.is_watching_mailbox && self.sleeps < most_sleeps => {
                    (self.is_watching_mailbox, self.sleeps) = (false, self.sleeps + 1);
                    if self.posted_answer().is_none() {
                        self.wake();
                    }
                }
                Ok(Reply::Pid(_) | Reply::Asleep) => {
                    break (Cause::IllegalMove, "wrote to rps's pipe for moves".into(), Blame::Player);
                }
                Ok(Reply::Note(note)) if self.notes.len() < MOST_NOTES => self.notes.push(note),
                Ok(Reply::Note(note)) => break (Cause::IllegalMove, note, Blame::Player),
                Ok(Reply::Exit(what)) => {
                    break (Cause::Crash, what, self.unless_shielded(self.reads.blame_for_orderly_exit()));
                }
                Ok(Reply::Fault(cause, what, blame)) => break (cause, what, self.unless_shielded(blame)),
                Err(ReadError::Cancelled) => return Err(Error::interrupted()),
                Err(ReadError::TimedOut) => {
                    break (Cause::Timeout, self.describe_timeout(limit), Blame::Player);
                }
                Err(ReadError::Stopped) => {
                    break (
                        Cause::Timeout,
                        "was stopped by a signal".into(),
                        self.reads.blame_for_signal(self.outset.time),
                    );
                }
                Err(ReadError::Closed) => {
                    let exit = self.process.end(STATUS_TIMEOUT);
                    let blame = self.reads.blame_for(exit, self.outset.time);
                    let blame = if exit.is_success() { self.unless_shielded(blame) } else { blame };
                    if self.is_harness && exit.crash() == Crash::Trapped {
                        break (
                            Cause::Crash,
                            format!("{MISSING_RETURN}; make every path return a value"),
                            blame,
                        );
                    }
                    break (Cause::Crash, format!("{exit} before the match was over"), blame);
                }
            }
        };
        self.fail(cause, &what, blame).map(Some)
    }
}

impl Seat for BotSeat {
    fn choose(&mut self, moves: &mut [Move]) -> Result<Option<Fault>> {
        self.take_turn(moves, |_| false)
    }

    fn observe(&mut self, rounds: &[Round]) {
        self.unsent.extend(rounds.iter().map(|round| round.theirs.letter() as u8));
        self.unsent.push(b'\n');
    }

    fn is_prompt(&self) -> bool {
        self.keeps_pace(MOVE_TIME_TO_ASK_TOGETHER, GRACE_MOVES_TO_ASK_TOGETHER)
    }

    fn ask(&mut self) {
        self.post_unsent();
        self.send_unsent();
        self.was_asked_early = true;
        self.core.iter().for_each(|core| core.expect_answers());
    }

    /// Lets a program see the last move and the end of its input, and exit by itself.
    fn finish(&mut self) -> Result<()> {
        self.may_share_core = false;
        self.leave_core();
        if self.is_hosted() {
            // Do not wait for the bot, so that it shuts down at the same time as its opponent.
            self.process.close_stdin();
        } else if self.process.unread().is_empty() {
            // Only a program with no unread output gets time to exit. A program that prints moves without
            // waiting for input would not notice that its input has ended.
            self.send_unsent();
            self.process.close_stdin();
            self.process.end(EXIT_GRACE);
        }
        if let Some(debugger) = self.debugger.clone() {
            self.show_files(&*debugger)?;
        }
        self.check_workspace()?;
        self.reads.check_unchanged(self.outset.time)
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }
}
