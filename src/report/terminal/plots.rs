//! Line charts, drawn with characters.

use rps_lab_core::text::grouped;

use crate::report::document::PlotLine;
use crate::report::words;

const SCORE_ROWS: usize = 7;
const SCORE_COLUMNS: usize = 60;
const SHARE_ROWS: usize = 9;
const SHARE_COLUMNS: usize = 72;
/// For the lines of shares, in order. The last is for the lesser players together.
const MARKS: [char; 7] = ['1', '2', '3', '4', '5', '6', '·'];

pub fn running_score(points: &[(u64, i64)], width: usize) -> Vec<String> {
    let (low, high) = points.iter().fold((0, 0), |(low, high), point| (point.1.min(low), point.1.max(high)));
    let rows = SCORE_ROWS.min((high - low) as usize + 1);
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
    let columns = SCORE_COLUMNS.min(width.saturating_sub(margin + 2)).min(points.len()).max(2);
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

pub fn shares(series: &[PlotLine], width: usize) -> Vec<String> {
    let (last, columns) = (series[0].shares.len() - 1, SHARE_COLUMNS.min(width - 6));
    let mut cells = vec![vec![' '; columns]; SHARE_ROWS];
    for (one, mark) in series.iter().zip(MARKS).rev() {
        for (column, generation) in (0..columns).map(|column| (column, column * last / (columns - 1))) {
            let height = (one.shares[generation] * (SHARE_ROWS - 1) as f64).round() as usize;
            cells[SHARE_ROWS - 1 - height][column] = mark;
        }
    }
    let label = |row: usize| {
        if row.is_multiple_of(4) { format!("{}%", 100 - 100 * row / (SHARE_ROWS - 1)) } else { String::new() }
    };
    let lines = cells
        .into_iter()
        .enumerate()
        .map(|(row, marks)| format!("{:>4} │{}", label(row), String::from_iter(marks)));
    let key = if series.len() == MARKS.len() {
        "each digit is a player's # in the table below, and · is all the others"
    } else {
        "each digit is a player's # in the table below"
    };
    let axis = format!("      {:>columns$}", format!("generation {}", grouped(last as u64)));
    lines.chain([axis, key.into()]).collect()
}
