//! CSV, for spreadsheets.

use rps_lab_core::text::{printable, spreadsheet_text as name};
use rps_lab_course::grade::Grade;
use rps_lab_records::Fit;
use rps_lab_runs::players::LeftOut;

use super::{ToCsv, explanation, groups, population, words};
use crate::commands::{
    Evaluation, Evolution, GameExplanation, GroupExplanation, GroupedFit, Missing, Settable,
    TournamentResult, Tuning,
};

fn file(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    let written = writer
        .write_record(header)
        .and_then(|()| rows.into_iter().try_for_each(|row| writer.write_record(row)));
    written.expect("writing to memory cannot fail");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// Those left out follow the other rows, with their reasons in a last column that is otherwise absent.
fn file_with_left_out(
    header: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
    left_out: &[LeftOut],
) -> String {
    if left_out.is_empty() {
        return file(header, rows);
    }
    let header = [header, &["left_out"]].concat();
    let row = |one: &LeftOut| {
        let cell = |&title: &&str| match title {
            "name" => name(&one.name),
            "left_out" => name(&one.reason.replace('\n', " ")),
            _ => String::new(),
        };
        header.iter().map(cell).collect()
    };
    let padded = rows.map(|row| [row, vec![String::new()]].concat());
    file(&header, padded.chain(left_out.iter().map(row)))
}

fn warnings(rare_outcome: Option<String>, left_out: &[LeftOut]) -> Vec<String> {
    let named = left_out
        .iter()
        .map(|one| format!("left out {}: {}", one.name, one.reason.lines().next().unwrap_or("")));
    named.chain(rare_outcome).map(|warning| printable(&warning)).collect()
}

/// The other formats say so themselves.
fn unfinished(missing: Option<&Missing>) -> Vec<String> {
    let warning = |missing: &Missing| {
        format!("unfinished: {} matches are missing, and --format table names them", missing.matches)
    };
    missing.map(warning).into_iter().collect()
}

fn estimate(mean: Option<f64>, ci95: Option<[f64; 2]>) -> [String; 3] {
    [mean, ci95.map(|ci| ci[0]), ci95.map(|ci| ci[1])]
        .map(|value| value.map_or(String::new(), |value| value.to_string()))
}

impl ToCsv for TournamentResult {
    fn to_csv(&self) -> String {
        let points: &[&str] = if self.conditions.rules.is_standard() {
            &[]
        } else {
            &["points", "points_ci95_low", "points_ci95_high"]
        };
        let rows = self.standings.iter().map(|s| {
            let counts = [s.won, s.drawn, s.lost, s.forfeits].map(|count| count.to_string());
            [
                &[s.rank.to_string(), name(&s.name)][..],
                &estimate(s.mean, s.ci95),
                &counts,
                &[self.conditions.seed.to_string()],
                &estimate(s.points, s.points_ci95)[..points.len()],
            ]
            .concat()
        });
        let header =
            ["rank", "name", "mean", "ci95_low", "ci95_high", "won", "drawn", "lost", "forfeits", "seed"];
        file_with_left_out(&[&header, points].concat(), rows, &self.left_out)
    }

    fn csv_warnings(&self) -> Vec<String> {
        let caveat = words::no_opponents(self).or_else(|| words::rare_in_tournament(self));
        [unfinished(self.missing.as_ref()), warnings(caveat, &self.left_out)].concat()
    }
}

/// A row for each opponent, with the whole evaluation's figures beside each.
impl ToCsv for Evaluation {
    fn to_csv(&self) -> String {
        let mut header =
            vec!["name", "mean", "ci95_low", "ci95_high", "forfeits", "opponent_forfeits", "seed"];
        header.extend(["population_return", "population_return_ci95_low", "population_return_ci95_high"]);
        header.extend(["exploitability", "aggregate", "aggregate_ci95_low", "aggregate_ci95_high"]);
        header.extend(self.points.map(|_| "points"));
        let headline = [
            &estimate(Some(self.population_return.mean), self.population_return.ci95)[..],
            &[self.exploitability.max_of_means.to_string()],
            &estimate(Some(self.aggregate), self.aggregate_ci95),
        ]
        .concat();
        let rows = self.opponents.iter().map(|o| {
            let numbers =
                [o.forfeits, o.opponent_forfeits, self.conditions.seed].map(|number| number.to_string());
            let points = o.points.map(|points| points.to_string());
            [&[name(&o.name)][..], &estimate(Some(o.mean), o.ci95), &numbers, &headline, points.as_slice()]
                .concat()
        });
        file_with_left_out(&header, rows, &self.left_out)
    }

    fn csv_warnings(&self) -> Vec<String> {
        [unfinished(self.missing.as_ref()), warnings(words::rare_in_evaluation(self), &self.left_out)]
            .concat()
    }
}

/// A row for each generation, and a column for each player's share.
impl ToCsv for Evolution {
    fn to_csv(&self) -> String {
        let names = Vec::from_iter(self.players.iter().map(|player| name(player)));
        let header = Vec::from_iter(["generation"].into_iter().chain(names.iter().map(String::as_str)));
        let rows = self.trajectory.iter().enumerate().map(|(generation, shares)| {
            [generation.to_string()]
                .into_iter()
                .chain(shares.iter().map(|share| format!("{share:?}")))
                .collect()
        });
        file(&header, rows)
    }

    fn csv_warnings(&self) -> Vec<String> {
        warnings((!self.exact).then(|| population::method(self)), &self.left_out)
    }
}

impl ToCsv for [Grade] {
    fn to_csv(&self) -> String {
        let mut header = vec!["program", "passed", "total"];
        header.extend(
            self.first().into_iter().flat_map(|grade| &grade.functions).map(|function| function.name),
        );
        header.extend(["student", "mark", "problem", "file", "notes"]);
        let is_from_platform = self.iter().any(|grade| grade.id.is_some() || grade.submitted.is_some());
        header.extend(["id", "late", "submitted"].into_iter().filter(|_| is_from_platform));
        let row = |grade: &Grade| {
            let mut cells = vec![name(&grade.program), grade.passed.to_string(), grade.total.to_string()];
            cells.extend(grade.functions.iter().map(|function| function.passed.to_string()));
            let problem = grade.problem.as_deref().and_then(|problem| problem.lines().next());
            cells.extend([name(&grade.student), grade.mark.to_string(), name(problem.unwrap_or(""))]);
            cells.extend([name(grade.file.as_deref().unwrap_or("")), name(&grade.notes.join("; "))]);
            if is_from_platform {
                let facts =
                    [grade.id.clone(), grade.late.map(|late| late.to_string()), grade.submitted.clone()];
                cells.extend(facts.map(|fact| name(&fact.unwrap_or_default())));
            }
            cells
        };
        file(&header, self.iter().map(row))
    }
}

impl ToCsv for [GameExplanation] {
    fn to_csv(&self) -> String {
        let rows = self.iter().map(|one| {
            let account = &one.account;
            let figures: [&dyn ToString; 7] = [
                &one.rounds,
                &account.pattern.name(),
                &account.worth,
                &account.predictable,
                &account.forecaster.worth,
                &one.missed,
                &one.absent,
            ];
            [name(&one.game), name(&one.player)].into_iter().chain(figures.map(ToString::to_string)).collect()
        });
        file(
            &[
                "game",
                "player",
                "rounds",
                "pattern",
                "worth",
                "predictable",
                "forecaster_worth",
                "missed",
                "absent",
            ],
            rows,
        )
    }
}

/// A row for each group, situation and choice. The rows of everyone together come first.
impl ToCsv for GroupExplanation {
    fn to_csv(&self) -> String {
        let mut rows = Vec::new();
        for group in [&self.pooled].into_iter().chain(self.groups.iter().filter(|_| groups::has_groups(self)))
        {
            for row in &group.table {
                for (choice, share) in row.choices.into_iter().zip(row.shares) {
                    let mut cells = vec![
                        value(&group.group),
                        group.pattern.name().into(),
                        row.when.clone(),
                        choice.into(),
                    ];
                    cells.extend(estimate(Some(share.mean), share.ci95));
                    cells.extend([
                        row.people.to_string(),
                        group.worth.to_string(),
                        group.information.to_string(),
                    ]);
                    rows.push(cells);
                }
            }
        }
        let header = [
            "group",
            "pattern",
            "when",
            "choice",
            "share",
            "ci95_low",
            "ci95_high",
            "people",
            "worth",
            "information",
        ];
        file(&header, rows.into_iter())
    }
}

const FIT_COLUMNS: [&str; 11] = [
    "game",
    "player",
    "candidate",
    "posterior",
    "share",
    "ci95_low",
    "ci95_high",
    "tremble",
    "log_likelihood",
    "aic",
    "bic",
];

/// A row for each player and candidate, with the whole fit's figures beside each.
fn fit_rows(fit: &Fit) -> impl Iterator<Item = Vec<String>> {
    fit.players.iter().flat_map(move |one| {
        fit.shares.iter().map(move |(candidate, found)| {
            let [low, high] = found.ci95;
            let figures = [
                one.posterior[candidate],
                found.share,
                low,
                high,
                fit.tremble,
                fit.log_likelihood,
                fit.aic,
                fit.bic,
            ];
            let names = [&one.game, &one.player, candidate].map(|text| name(text));
            names.into_iter().chain(figures.map(|figure| format!("{figure:?}"))).collect()
        })
    })
}

/// With groups, the rows are those of each group's own fit.
impl ToCsv for GroupedFit {
    fn to_csv(&self) -> String {
        if self.groups.is_empty() {
            return self.pooled.to_csv();
        }
        let rows = self
            .groups
            .iter()
            .flat_map(|one| fit_rows(&one.fit).map(|row| [row, vec![value(&one.group)]].concat()));
        file(&[&FIT_COLUMNS[..], &["group"]].concat(), rows)
    }

    fn csv_warnings(&self) -> Vec<String> {
        let of_groups = self.groups.iter().flat_map(|one| {
            let named = |warning| printable(&format!("group {}: {warning}", groups::name(&one.group)));
            one.fit.csv_warnings().into_iter().map(named)
        });
        self.pooled.csv_warnings().into_iter().chain(of_groups).collect()
    }
}

impl ToCsv for Fit {
    fn to_csv(&self) -> String {
        file(&FIT_COLUMNS, fit_rows(self))
    }

    fn csv_warnings(&self) -> Vec<String> {
        let caveats = explanation::no_candidate_fits(self)
            .into_iter()
            .chain(explanation::fit_caveats(self))
            .map(|caveat| printable(&caveat));
        caveats.chain(warnings(None, &self.left_out)).collect()
    }
}

/// A negative number is no formula, and must stay a number.
fn value(text: &str) -> String {
    if text.parse().is_ok_and(f64::is_finite) { text.into() } else { name(text) }
}

impl ToCsv for Settable {
    fn to_csv(&self) -> String {
        let rows = self
            .names
            .iter()
            .map(|one| vec![name(&one.name), one.value.as_deref().map(value).unwrap_or_default()]);
        file(&["name", "value"], rows)
    }
}

/// A row for each candidate. The first also has the confirmation.
impl ToCsv for Tuning {
    fn to_csv(&self) -> String {
        let confirmed = &self.confirmed;
        let names: Vec<String> =
            confirmed.settings.keys().map(|key| name(&format!("settings.{key}"))).collect();
        let mut header =
            vec!["rank", "name", "mean", "ci95_low", "ci95_high", "matches", "dropped", "forfeits"];
        header.extend(["verdict", "difference", "difference_ci95_low", "difference_ci95_high", "seed"]);
        header.extend(names.iter().map(String::as_str));
        header.extend(confirmed.points_difference.map(|_| "points"));
        let rows = (1..).zip(&self.candidates).map(|(rank, one): (usize, _)| {
            let mut cells = vec![rank.to_string(), name(&one.name)];
            cells.extend(estimate(Some(one.mean), one.ci95));
            cells.extend([one.matches.to_string(), one.dropped.to_string(), one.forfeits.to_string()]);
            if rank == 1 {
                cells.push(format!("{:?}", confirmed.verdict).to_lowercase());
                cells.extend(estimate(Some(confirmed.difference.mean), confirmed.difference.ci95));
            } else {
                cells.extend([""; 4].map(String::from));
            }
            cells.push(self.conditions.seed.to_string());
            cells.extend(one.settings.values().map(|text| value(text)));
            cells.extend(one.points.map(|points| points.to_string()));
            cells
        });
        file_with_left_out(&header, rows, &self.left_out)
    }

    fn csv_warnings(&self) -> Vec<String> {
        warnings(words::rare_in_tuning(self), &self.left_out)
    }
}
