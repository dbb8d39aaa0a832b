//! Parses the lines that a bot prints.

use rps_lab_core::engine::{Blame, Cause};
use rps_lab_core::game::Move;
use rps_lab_core::text::{excerpt, is_blank, printable};

/// One line from a bot. Only a bot in the Python host may send anything other than a move.
#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    /// A move for each match.
    Moves,
    Note(String),
    Pid(u32),
    /// The bot has stopped polling its mailbox, and is waiting for a line on its pipe (see `seat.rs`).
    Asleep,
    /// The bot has called `exit`, which it may have done in its handler for a signal.
    Exit(String),
    Fault(Cause, String, Blame),
}

impl Reply {
    /// Parses `line`. If it holds moves, they are written to `moves`.
    pub fn parse(line: &[u8], is_hosted: bool, moves: &mut [Move]) -> Self {
        if line.strip_suffix(b"\n").is_some_and(|letters| read_letters(letters, moves)) {
            return Reply::Moves;
        }
        let decoded = String::from_utf8_lossy(line);
        let line = decoded.trim_matches(is_blank);
        if let (Ok(thrown), [only]) = (line.parse(), moves) {
            *only = thrown;
            return Reply::Moves;
        }
        match line.split_once(' ').filter(|_| is_hosted) {
            Some(("pid", digits)) if let Ok(pid) = digits.parse() => Reply::Pid(pid),
            Some(("now", "asleep")) => Reply::Asleep,
            Some(("note", text)) => Reply::Note(printable(text)),
            Some(("crash", text)) => Reply::Fault(Cause::Crash, printable(text), Blame::Player),
            Some(("exit", text)) => Reply::Exit(printable(text)),
            Some(("illegal", text)) => Reply::Fault(Cause::IllegalMove, printable(text), Blame::Player),
            _ => {
                let printed =
                    if line.is_empty() { "an empty line".into() } else { format!("`{}`", excerpt(line)) };
                Reply::Fault(
                    Cause::IllegalMove,
                    format!(
                        "printed {printed}; a move is R, P, S or the word (rock, paper, scissors). Print \
                         anything else to stderr"
                    ),
                    // A script prints an empty line when the command that was to give its move is killed.
                    if line.is_empty() { Blame::Unsure } else { Blame::Player },
                )
            }
        }
    }
}

/// Fills in `moves`, and returns whether `letters` held exactly one valid letter for each.
fn read_letters(letters: &[u8], moves: &mut [Move]) -> bool {
    let read =
        |(&letter, thrown): (&u8, &mut Move)| Move::from_letter(letter.into()).map(|found| *thrown = found);
    letters.len() == moves.len() && letters.iter().zip(moves).map(read).all(|found| found.is_some())
}

/// For the fuzzer: checks that any line can be parsed, and that the result has no control characters.
#[cfg(fuzzing)]
pub fn fuzz_reply(line: &[u8]) {
    for is_hosted in [false, true] {
        if let Reply::Note(text) | Reply::Exit(text) | Reply::Fault(_, text, _) =
            Reply::parse(line, is_hosted, &mut [Move::Rock])
        {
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
            let mut moves = [Move::Rock];
            assert_eq!(
                (Reply::parse(line.as_bytes(), false, &mut moves), moves),
                (Reply::Moves, [Move::Paper])
            );
        }
    }

    #[test]
    fn a_program_cannot_use_the_hosts_words() {
        for line in [&b"note hello\n"[..], b"crash now\n", b"\n", b"RP\n", b"\xff\n", b"0\n"] {
            assert!(matches!(
                Reply::parse(line, false, &mut [Move::Rock]),
                Reply::Fault(Cause::IllegalMove, ..)
            ));
        }
    }
}
