//! Writes a CSV row for each match, pair by pair. A row is written as soon as all earlier rows have been.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use parking_lot::Mutex;
use rps_lab_core::error::{Error, ErrorKind, Result};
use rps_lab_core::text::spreadsheet_text;

use super::plan::Plan;
use super::scores::Scores;

const HEADER: [&str; 5] = ["player", "opponent", "index", "score", "forfeit"];

/// Where the rows go.
#[derive(Clone)]
pub struct Sink(Arc<Mutex<dyn Write + Send>>);

impl Sink {
    pub fn new(out: impl Write + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(out)))
    }
}

impl fmt::Debug for Sink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Sink")
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.lock().flush()
    }
}

pub struct PerMatch<'a> {
    plan: &'a Plan,
    writer: csv::Writer<Sink>,
    /// The pair and the match whose row comes next.
    next: (usize, u64),
    /// Scores that arrived before their turn to be written, keyed by pair and first match.
    waiting: BTreeMap<(usize, u64), Scores>,
}

impl<'a> PerMatch<'a> {
    pub fn new(plan: &'a Plan, sink: Sink) -> Result<Self> {
        let mut writer = csv::Writer::from_writer(sink);
        writer
            .write_record(HEADER)
            .map_err(io::Error::from)
            .and_then(|()| writer.flush())
            .map_err(failure)?;
        Ok(Self { plan, writer, next: (0, 0), waiting: BTreeMap::new() })
    }

    /// Adds scores, and writes any rows that are ready. Matches that belong to another shard are skipped.
    pub fn add(&mut self, pair: usize, start: u64, scores: Scores) -> Result<()> {
        self.waiting.insert((pair, start), scores);
        self.write_ready().map_err(failure)
    }

    fn write_ready(&mut self) -> io::Result<()> {
        while self.next.0 < self.plan.pair_count() {
            let (pair, share) = (self.next.0, self.plan.share(self.plan.shard, self.next.0));
            self.next.1 = self.next.1.max(share.start);
            if self.next.1 >= share.end {
                self.next = (pair + 1, 0);
                continue;
            }
            let Some(ready) = self.waiting.first_entry().filter(|entry| *entry.key() <= self.next) else {
                break;
            };
            let ((its_pair, start), scores) = ready.remove_entry();
            let [player, opponent] =
                self.plan.pair(pair).map(|player| spreadsheet_text(&self.plan.players[player].name));
            for (index, score, forfeited) in scores.rows(start) {
                if (its_pair, index) == self.next && index < share.end {
                    self.writer.serialize((&player, &opponent, index, score, who(forfeited)))?;
                    self.next.1 += 1;
                }
            }
        }
        self.writer.flush()
    }
}

fn who(forfeited: [bool; 2]) -> &'static str {
    match forfeited {
        [false, false] => "",
        [true, false] => "player",
        [false, true] => "opponent",
        [true, true] => "both",
    }
}

fn failure(cause: io::Error) -> Error {
    // The CSV writer wraps the system's error in its own.
    let inner = cause.get_ref().and_then(|inner| inner.downcast_ref::<csv::Error>()).map(csv::Error::kind);
    let kind = if let Some(csv::ErrorKind::Io(inner)) = inner { inner.kind() } else { cause.kind() };
    let kind = if kind == io::ErrorKind::BrokenPipe { ErrorKind::ClosedPipe } else { ErrorKind::System };
    Error::new(kind, format!("cannot write the rows of `per_match`: {cause}")).about("per_match")
}
