use rps_lab_core::text::grouped;

use super::Page;
use crate::commands::MatchResult;
use crate::report::{Style, ToTable, words};

const PLOT_ROWS: usize = 7;
const PLOT_COLUMNS: usize = 60;

impl ToTable for MatchResult {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        page.say(&format!("{} v {}, {}", self.players[0], self.players[1], words::match_setup(self)));
        page.heading(&words::match_verdict(self)).say(&words::match_tally(self));
        if self.running_score.len() > 1 {
            page.gap().say(&format!("The score of {} as the match went on:", self.players[0]));
            for line in plot(&self.running_score, style.width) {
                page.line(&line, false);
            }
        }
        for forfeit in &self.forfeits {
            page.gap().say(&words::forfeit(forfeit)).quote(&forfeit.detail);
        }
        if let Some(moves) = &self.moves {
            page.heading("Moves").line(&moves[0], false).line(&moves[1], false);
        }
        page.text
    }
}

fn plot(points: &[(u64, i64)], width: usize) -> Vec<String> {
    let (low, high) = points.iter().fold((0, 0), |(low, high), point| (point.1.min(low), point.1.max(high)));
    let rows = PLOT_ROWS.min((high - low) as usize + 1);
    let row_of = |score: i64| {
        ((high - score) as f64 / (high - low).max(1) as f64 * (rows - 1) as f64).round() as usize
    };
    let label = |row: usize| {
        [high, low, 0]
            .into_iter()
            .find(|&score| row_of(score) == row)
            .map(|score| words::signed(score as f64, 0))
    };
    let margin = (0..rows).filter_map(label).map(|label| label.len()).max().unwrap_or(1);
    let columns = PLOT_COLUMNS.min(width.saturating_sub(margin + 2)).min(points.len()).max(2);
    let mut lines: Vec<String> = (0..rows)
        .map(|row| {
            let is_marked =
                |column: usize| row_of(points[column * (points.len() - 1) / (columns - 1)].1) == row;
            let blank = if row == row_of(0) { '·' } else { ' ' };
            let marks: String =
                (0..columns).map(|column| if is_marked(column) { '•' } else { blank }).collect();
            format!("{:>margin$} │{marks}", label(row).unwrap_or_default())
        })
        .collect();
    let last_round = format!("round {}", grouped(points[points.len() - 1].0));
    lines.push(format!("{:margin$}  {last_round:>columns$}", ""));
    lines
}
