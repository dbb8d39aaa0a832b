//! A match as a recorded game, in the table that `read_records` reads.

use rps_lab_core::game::{Move, Round};
use rps_lab_core::limits;
use rps_lab_core::text::{grouped, printable, spreadsheet_text};

use super::{ToCsv, words};
use crate::commands::MatchResult;

/// Two rows a round. Past round 2,000, that needs [`Match::keep_moves`](crate::Match::keep_moves).
impl ToCsv for MatchResult {
    fn to_csv(&self) -> String {
        let [first, second] = self.players.each_ref().map(|name| cell(name));
        let mut text = String::from("game,round,player,move,their\n");
        for (number, round) in (1_u64..).zip(known_rounds(self)) {
            let (game, own, theirs) = (self.index, round.own.letter(), round.theirs.letter());
            text +=
                &format!("{game},{number},{first},{own},{theirs}\n{game},{number},{second},{theirs},{own}\n");
        }
        text
    }

    fn csv_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.forfeits.iter().map(|forfeit| {
            let what = forfeit.detail.lines().next().unwrap_or("");
            printable(&format!("the rows end early, since {} {what}", words::forfeit(forfeit)))
        }));
        let (known, played) = (known_rounds(self).len() as u64, self.wins[0] + self.wins[1] + self.ties);
        if known < played {
            warnings.push(format!(
                "the rows hold only the first {} of {} rounds; keep the match's moves to get them all",
                grouped(known),
                grouped(played)
            ));
        }
        let longest_rows =
            self.players.iter().map(|name| format!("{},{known},{},R,R\n", self.index, cell(name)));
        if known * longest_rows.map(|row| row.len() as u64).sum::<u64>() > limits::GAME_BYTES {
            warnings.push(format!(
                "the rows may pass the {} MB that can be read back; play fewer rounds, or shorten the names",
                limits::GAME_BYTES >> 20
            ));
        }
        warnings
    }
}

fn known_rounds(played: &MatchResult) -> Vec<Round> {
    let Some([own, theirs]) = &played.moves else { return played.first_rounds.clone() };
    let [own, theirs] = [own, theirs].map(|letters| letters.chars().filter_map(Move::from_letter));
    own.zip(theirs).map(|(own, theirs)| Round::new(own, theirs)).collect()
}

fn cell(name: &str) -> String {
    let text = spreadsheet_text(name);
    if text.contains([',', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
