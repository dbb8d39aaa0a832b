//! A match as a recorded game, in the table that `read_records` reads.

use rps_lab_core::limits;
use rps_lab_core::text::{grouped, printable, spreadsheet_text};

use super::sheet::{IN_MEMORY, text_of};
use crate::commands::MatchResult;
use crate::report::{ToCsv, words};

/// Two rows a round. Past round 2,000, that needs [`Match::keep_moves`](crate::Match::keep_moves).
impl ToCsv for MatchResult {
    fn to_csv(&self) -> String {
        let names = self.players.each_ref().map(|name| spreadsheet_text(name));
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        writer.write_record(["game", "round", "player", "move", "their"]).expect(IN_MEMORY);
        for (number, round) in (1_u64..).zip(self.known_rounds()) {
            for (name, round) in names.iter().zip([round, round.flipped()]) {
                let row = (self.index, number, name, round.own.letter(), round.theirs.letter());
                writer.serialize(row).expect(IN_MEMORY);
            }
        }
        text_of(writer)
    }

    fn csv_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.forfeits.iter().map(|forfeit| {
            let what = forfeit.detail.lines().next().unwrap_or("");
            printable(&format!("the rows end early, since {} {what}", words::forfeit(forfeit)))
        }));
        let (known, played) = (self.known_rounds().len() as u64, self.wins[0] + self.wins[1] + self.ties);
        if known < played {
            warnings.push(format!(
                "the rows hold only the first {} of {} rounds; keep the match's moves to get them all",
                grouped(known),
                grouped(played)
            ));
        }
        let longest_rows = self
            .players
            .iter()
            .map(|name| format!("{},{known},{},R,R\n", self.index, spreadsheet_text(name)));
        if known * longest_rows.map(|row| row.len() as u64).sum::<u64>() > limits::GAME_BYTES {
            warnings.push(format!(
                "the rows may pass the {} MB that can be read back; play fewer rounds, or shorten the names",
                limits::GAME_BYTES >> 20
            ));
        }
        warnings
    }
}
