//! An outside bot in one match: the line protocol, and its clock.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::python::host::Lease;
use crate::engine::{Cause, Fault};
use crate::game::Move;
use crate::os::Core;
use crate::os::{Process, ReadError, describe};
use crate::settings::BotLimits;
use crate::text::{excerpt, is_blank, printable};

/// How long a program may take to exit once its stdin has ended.
const FAREWELL: Duration = Duration::from_millis(200);
/// How long to wait for the exit status of a bot whose output has closed.
const LAST_WORDS: Duration = Duration::from_secs(1);
const MOST_NOTES: usize = 8;
/// A bot that is slower than this gains nothing from sharing our core, and may want several.
const QUICK_MOVE: Duration = Duration::from_millis(1);
const QUICK_MOVES_OF_CREDIT: u32 = 20;
/// Two bots this fast are asked together, which saves a switch of process a round. It also bounds
/// how much of one's time can end up on the other's clock.
const PROMPT_MOVE: Duration = Duration::from_micros(100);
const PROMPT_MOVES_OF_CREDIT: u32 = 50;

pub struct Bot {
    // Dropped in this order, so that the bot is gone before its working directory is reused.
    process: Process,
    /// Set for a bot in the Python host, which may also send notes and name its faults.
    lease: Option<Lease>,
    limits: BotLimits,
    /// Sent only when it is this bot's turn, so that its clock holds no one else's time.
    unsent: Option<Move>,
    /// When it was sent ahead of its turn instead.
    asked_early: Option<Instant>,
    /// The time of its moves after the first, once it has made that.
    time_used: Option<Duration>,
    moves: u32,
    pid: Option<u32>,
    /// Held while the bot runs on our core.
    core: Option<Rc<Core>>,
    /// What the bot's home platform would object to.
    pub notes: Vec<String>,
}

#[derive(Debug, PartialEq, Eq)]
enum Reply {
    Move(Move),
    Note(String),
    Pid(u32),
    Fault(Cause, String),
}

impl Bot {
    pub(super) fn new(process: Process, lease: Option<Lease>, limits: BotLimits) -> Self {
        Self {
            process,
            lease,
            limits,
            unsent: None,
            asked_early: None,
            time_used: None,
            moves: 0,
            pid: None,
            core: None,
            notes: Vec::new(),
        }
    }

    pub fn observe(&mut self, theirs: Move) {
        self.unsent = Some(theirs);
    }

    fn send_unsent(&mut self) {
        if let Some(theirs) = self.unsent.take() {
            self.process.send(&[theirs.letter() as u8, b'\n']);
        }
    }

    fn keeps_pace(&self, a_move: Duration, moves_of_credit: u32) -> bool {
        self.time_used.is_some_and(|used| used <= a_move * (self.moves + moves_of_credit))
    }

    /// Starts both thinking at once, if both answer promptly.
    pub fn ask_together(bots: [&mut Bot; 2]) {
        if !bots.iter().all(|bot| bot.keeps_pace(PROMPT_MOVE, PROMPT_MOVES_OF_CREDIT)) {
            return;
        }
        let [first, second] = bots;
        let asked = Instant::now();
        for bot in [&mut *first, &mut *second] {
            bot.asked_early = Some(asked);
            bot.send_unsent();
        }
        if first.core.as_ref().is_some_and(|core| core.step_aside()) {
            let each = asked.elapsed() / 2;
            for bot in [first, second] {
                bot.time_used = bot.time_used.map(|used| used + each);
            }
        }
    }

    pub fn choose(&mut self) -> Result<Move, Fault> {
        let allowed = match self.time_used {
            None => self.limits.start_time,
            Some(used) => self.limits.move_time.min(self.limits.match_time.saturating_sub(used)),
        };
        // An answer that is already there may have waited all along, so that wait is not charged.
        let asked =
            self.asked_early.take().filter(|_| !self.process.has_output()).unwrap_or_else(Instant::now);
        let is_hosted = self.lease.is_some();
        self.send_unsent();

        loop {
            let reply = self.process.read_line(asked + allowed, |line| Reply::parse(line, is_hosted));
            let (cause, what) = match reply {
                Ok(Reply::Move(thrown)) => {
                    self.charge(asked.elapsed());
                    return Ok(thrown);
                }
                Ok(Reply::Pid(pid)) if self.pid.is_none() => {
                    self.pid = Some(pid);
                    continue;
                }
                Ok(Reply::Pid(_)) => (Cause::IllegalMove, "wrote to the host's own channel".into()),
                Ok(Reply::Note(note)) if self.notes.len() < MOST_NOTES => {
                    self.notes.push(note);
                    continue;
                }
                Ok(Reply::Note(note)) => (Cause::IllegalMove, note),
                Ok(Reply::Fault(cause, what)) => (cause, what),
                Err(ReadError::TimedOut | ReadError::Cancelled) => (Cause::Timeout, self.lateness(allowed)),
                Err(ReadError::Closed) => {
                    let how = self.process.end(LAST_WORDS).map_or("closed its output".into(), describe);
                    (Cause::Crash, format!("{how} before the match was over"))
                }
            };
            self.pid = None;
            self.process.end(Duration::ZERO);
            let Fault { cause, detail } = Fault::new(cause, &what, &self.process.stderr_tail());
            return Err(Fault {
                cause,
                detail: self.lease.as_ref().map_or(detail.clone(), |lease| lease.anonymise(&detail)),
            });
        }
    }

    fn charge(&mut self, taken: Duration) {
        let used = self.time_used.map_or(Duration::ZERO, |used| used + taken);
        (self.time_used, self.moves) = (Some(used), self.moves + 1);
        if !self.keeps_pace(QUICK_MOVE, QUICK_MOVES_OF_CREDIT) {
            self.leave_core();
        }
    }

    fn leave_core(&mut self) {
        if let (Some(core), Some(pid)) = (self.core.take(), self.pid) {
            core.release(pid);
        }
    }

    /// For after the first move, so that the threads that a bot starts with stay free.
    pub fn share(&mut self, core: Rc<Core>) {
        self.pid = self.pid.or_else(|| self.process.child_pid());
        if let Some(pid) = self.pid {
            core.admit(pid);
            self.core = Some(core);
        }
    }

    fn lateness(&self, allowed: Duration) -> String {
        let BotLimits { move_time, start_time, match_time, .. } = self.limits;
        if self.time_used.is_some() && allowed < move_time {
            return format!("used up its {match_time:?} for the match (--match-time)");
        }
        let what = match self.time_used {
            None => format!("no first move within {start_time:?} (--start-time)"),
            Some(_) => format!("no move within {move_time:?} (--move-time)"),
        };
        match (&self.lease, self.process.unread()) {
            (Some(_), _) => what,
            (None, []) => format!("{what}; is its output flushed after every move?"),
            (None, part) => format!(
                "{what}; it printed `{}`, but must end the line and flush",
                excerpt(&String::from_utf8_lossy(part))
            ),
        }
    }

    /// Lets a program see the last move and the end of its input, and exit by itself.
    pub fn finish(&mut self) {
        self.leave_core();
        if self.lease.is_some() {
            // It starts to wind down now, alongside its opponent.
            self.process.close_stdin();
        } else if self.process.unread().is_empty() {
            // A program that prints without waiting for us is not waiting for the end either.
            self.send_unsent();
            self.process.close_stdin();
            self.process.end(FAREWELL);
        }
    }
}

impl Reply {
    fn parse(line: &[u8], is_hosted: bool) -> Self {
        let decoded = String::from_utf8_lossy(line);
        let line = decoded.trim_matches(is_blank);
        if let Ok(thrown) = line.parse() {
            return Reply::Move(thrown);
        }
        match line.split_once(' ').filter(|_| is_hosted) {
            Some(("pid", digits)) if let Ok(pid) = digits.parse() => Reply::Pid(pid),
            Some(("note", text)) => Reply::Note(printable(text)),
            Some(("crash", text)) => Reply::Fault(Cause::Crash, printable(text)),
            Some(("illegal", text)) => Reply::Fault(Cause::IllegalMove, printable(text)),
            _ => {
                let printed =
                    if line.is_empty() { "an empty line".into() } else { format!("`{}`", excerpt(line)) };
                Reply::Fault(
                    Cause::IllegalMove,
                    format!(
                        "printed {printed}; a move is R, P, S or the word, and all else belongs on stderr"
                    ),
                )
            }
        }
    }
}

/// For the fuzzer: whatever a bot prints reads as something, and is safe to show.
#[cfg(fuzzing)]
pub fn fuzz_reply(line: &[u8]) {
    for is_hosted in [false, true] {
        if let Reply::Note(text) | Reply::Fault(_, text) = Reply::parse(line, is_hosted) {
            assert!(!text.contains(char::is_control));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_a_letter_or_a_word_with_any_line_ending() {
        for line in ["p\n", "Paper\r\n", " PAPER \n", "\u{feff}P"] {
            assert_eq!(Reply::parse(line.as_bytes(), false), Reply::Move(Move::Paper));
        }
    }

    #[test]
    fn a_program_cannot_use_the_hosts_words() {
        for line in [&b"note hello\n"[..], b"crash now\n", b"\n", b"RP\n", b"\xff\n", b"0\n"] {
            assert!(matches!(Reply::parse(line, false), Reply::Fault(Cause::IllegalMove, _)));
        }
    }
}
