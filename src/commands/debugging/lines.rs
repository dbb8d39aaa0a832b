//! What one bot prints, as lines that are safe to show and bounded in number.

use rps_lab_core::settings::OnOutput;
use rps_lab_core::text::{counted, printable};

const LONGEST_LINE: usize = 2_000;
const MOST_LINES_A_ROUND: u64 = 200;
const MOST_BYTES: usize = 2_000_000;
/// Each line counts as at least this many bytes, so that a flood of short lines reaches the limit too.
const SHORTEST_LINE: usize = 40;

pub struct Lines {
    player: String,
    show: OnOutput,
    round: u64,
    /// The rounds whose output has been shown. A match that is replayed to confirm a fault prints the same
    /// output again, and that is skipped.
    rounds_already_shown: u64,
    /// The incomplete last line of each output stream.
    unfinished: [Line; 2],
    lines_this_round: u64,
    bytes_shown: usize,
    /// The numbers of lines and bytes that were left out and have not been reported yet.
    cut: (u64, u64),
}

#[derive(Default)]
struct Line {
    start: Vec<u8>,
    length: usize,
}

impl Lines {
    pub fn new(player: &str, show: OnOutput) -> Self {
        Self {
            player: player.into(),
            show,
            round: 0,
            rounds_already_shown: 0,
            unfinished: Default::default(),
            lines_this_round: 0,
            bytes_shown: 0,
            cut: (0, 0),
        }
    }

    pub fn hear(&mut self, stream: usize, bytes: &[u8]) {
        if self.round <= self.rounds_already_shown {
            return;
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let (text, line) = (piece.strip_suffix(b"\n").unwrap_or(piece), &mut self.unfinished[stream]);
            line.start.extend_from_slice(&text[..text.len().min(LONGEST_LINE - line.start.len())]);
            line.length += text.len();
            if text.len() < piece.len() {
                self.end_line(stream);
            }
        }
    }

    pub fn begin_round(&mut self) {
        self.round += 1;
        self.lines_this_round = 0;
    }

    pub fn end_match(&mut self) {
        self.end_round();
        self.tell_of_cut(&format!("at most {} MB of a bot's output are shown", MOST_BYTES / 1_000_000));
        self.rounds_already_shown = self.rounds_already_shown.max(std::mem::take(&mut self.round));
    }

    /// Shows the lines that have no newline yet, and says what was cut.
    pub fn end_round(&mut self) {
        for stream in 0..self.unfinished.len() {
            if self.unfinished[stream].length > 0 {
                self.end_line(stream);
            }
        }
        if self.bytes_shown < MOST_BYTES {
            self.tell_of_cut(&format!("at most {MOST_LINES_A_ROUND} lines a round are shown"));
        }
    }

    fn end_line(&mut self, stream: usize) {
        let Line { start, length } = &self.unfinished[stream];
        if self.lines_this_round < MOST_LINES_A_ROUND && self.bytes_shown < MOST_BYTES {
            let text = String::from_utf8_lossy(start.strip_suffix(b"\r").unwrap_or(start));
            let mut text = printable(&text.replace('\t', "    "));
            if *length > start.len() {
                text += &format!(" [{} cut]", counted((length - start.len()) as u64, "byte"));
            }
            self.lines_this_round += 1;
            self.bytes_shown += text.len().max(SHORTEST_LINE);
            (self.show)(&self.player, self.round, &text);
            if self.bytes_shown >= MOST_BYTES {
                (self.show)(
                    &self.player,
                    self.round,
                    "[output limit reached; further lines are only counted]",
                );
            }
        } else {
            self.cut = (self.cut.0 + 1, self.cut.1 + *length as u64 + 1);
        }
        self.unfinished[stream].start.clear();
        self.unfinished[stream].length = 0;
    }

    fn tell_of_cut(&mut self, why: &str) {
        if let (lines @ 1.., bytes) = std::mem::take(&mut self.cut) {
            let note = format!("[{} ({}) cut: {why}]", counted(lines, "line"), counted(bytes, "byte"));
            (self.show)(&self.player, self.round, &note);
        }
    }
}
