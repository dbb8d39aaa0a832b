use super::Page;
use crate::commands::TournamentResult;
use crate::report::{Style, ToTable, words};

/// No terminal fits the grid of more players.
const MOST_IN_GRID: usize = 80;
/// With more players than this, the grid would push the standings off the screen.
const MOST_IN_BRIEF: usize = 8;

impl ToTable for TournamentResult {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        let points: &[&str] = if self.conditions.rules.is_standard() { &[] } else { &["points", "95%"] };
        let titles =
            [&["#", "<player"], points, &["mean", "95%", "ranks", "won", "drawn", "lost", "forfeits"]]
                .concat();
        let columns = titles.len() - usize::from(self.forfeits.is_empty());
        let rows = self.standings.iter().map(|s| {
            let mut cells = vec![s.rank.to_string(), s.name.clone()];
            cells.extend(
                [words::points(s.points), words::points_range(s.points_ci95)].into_iter().take(points.len()),
            );
            cells.extend([words::mean(s.mean), words::margin(s.ci95), words::rank_range(s.rank_range)]);
            cells.extend([s.won, s.drawn, s.lost, s.forfeits].map(|n| n.to_string()));
            cells.truncate(columns);
            cells
        });
        if let Some(sentence) = words::leader(self) {
            page.heading(&sentence);
        }
        page.say(&words::tournament_setup(self)).note(self.missing.as_ref().map(words::unfinished));
        page.note(words::no_opponents(self));
        page.gap().table(&titles[..columns], rows);
        page.say(
            "A match's score is the rounds won less the rounds lost. 95% is the mean's margin of error. \
             “ranks” are the places that a player could have within that margin, and “won” counts matches.",
        );
        page.note(words::ranking_caveat(self));
        page.note(words::same(&self.same)).note(words::rare_in_tournament(self));
        if let Some(grid) = grid(self, style.width)
            && (self.standings.len() <= MOST_IN_BRIEF || page.wants("each pair's score"))
        {
            page.heading("Head to head: the row's mean score against the column").laid_out(&grid);
        }
        page.forfeits(&self.forfeits).left_out(&self.left_out);
        page.text
    }
}

fn grid(results: &TournamentResult, width: usize) -> Option<Vec<String>> {
    let count = Some(results.standings.len()).filter(|count| (2..=MOST_IN_GRID).contains(count))?;
    let numbers: Vec<String> = (1..=count).map(|rank| rank.to_string()).collect();
    let titles: Vec<&str> = ["#", "<player"].into_iter().chain(numbers.iter().map(String::as_str)).collect();
    let rows = results.grid(count).into_iter().zip(&results.standings).zip(&numbers).map(
        |((means, standing), number)| {
            let cells = means.into_iter().map(|mean| mean.map_or(".".into(), |mean| words::signed(mean, 0)));
            [number.clone(), standing.name.clone()].into_iter().chain(cells).collect::<Vec<_>>()
        },
    );
    Some(Page::lay_out(&titles, rows)).filter(|lines| lines[0].chars().count() <= width)
}
