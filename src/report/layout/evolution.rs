use rps_lab_core::text::grouped;

use super::Page;
use crate::commands::Evolution;
use crate::report::population::PlotLine;
use crate::report::{Style, ToTable, population, words};

const PLOT_ROWS: usize = 9;
const PLOT_COLUMNS: usize = 72;
/// For the series, in order. The last is for the lesser players together.
const MARKS: [char; 7] = ['1', '2', '3', '4', '5', '6', '·'];
/// No terminal fits the grid of more players.
const MOST_IN_GRID: usize = 20;

impl ToTable for Evolution {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        page.heading(&population::verdict(self)).say(&population::equilibrium(self));
        if let Some(sentence) = population::resistance(self) {
            page.say(&sentence);
        }
        page.gap();
        for line in plot(&population::series(&self.players, &self.trajectory), style.width) {
            page.line(&line, false);
        }
        let order = population::by_presence(&self.trajectory);
        page.gap().table(
            &[&["#", "<player"][..], &population::SHARE_TITLES].concat(),
            population::share_rows(self),
        );
        let (title, numbers) = match &self.fixation {
            Some(fixation) => (population::fixation_title(self), fixation),
            None => ("What the row earns a round against the column", &self.payoffs),
        };
        match grid(self, &order, numbers, style.width) {
            Some(grid) => page.heading(title).laid_out(&grid),
            None => page.gap().say("The table of pairs is too wide to show; --format json and html have it."),
        };
        page.gap().say(&format!("{}. {}", population::setup(self), population::method(self)));
        page.forfeits(&self.forfeits).left_out(&self.left_out);
        page.text
    }
}

fn plot(series: &[PlotLine], width: usize) -> Vec<String> {
    let (last, columns) = (series[0].shares.len() - 1, PLOT_COLUMNS.min(width - 6));
    let mut cells = vec![vec![' '; columns]; PLOT_ROWS];
    for (one, mark) in series.iter().zip(MARKS).rev() {
        for (column, generation) in (0..columns).map(|column| (column, column * last / (columns - 1))) {
            let height = (one.shares[generation] * (PLOT_ROWS - 1) as f64).round() as usize;
            cells[PLOT_ROWS - 1 - height][column] = mark;
        }
    }
    let label = |row: usize| {
        if row.is_multiple_of(4) { format!("{}%", 100 - 100 * row / (PLOT_ROWS - 1)) } else { String::new() }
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

fn grid(found: &Evolution, order: &[usize], numbers: &[Vec<f64>], width: usize) -> Option<Vec<String>> {
    let ranks: Vec<String> = (1..=Some(order.len()).filter(|&count| count <= MOST_IN_GRID)?)
        .map(|rank| rank.to_string())
        .collect();
    let titles: Vec<&str> = ["#", "<player"].into_iter().chain(ranks.iter().map(String::as_str)).collect();
    let rows = order.iter().zip(&ranks).map(|(&row, rank)| {
        let cells = order.iter().map(|&column| words::significant(numbers[row][column]));
        [rank.clone(), found.players[row].clone()].into_iter().chain(cells).collect::<Vec<_>>()
    });
    Some(Page::lay_out(&titles, rows)).filter(|lines| lines[0].chars().count() <= width)
}
