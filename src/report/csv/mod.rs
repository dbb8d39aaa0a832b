//! The columns of each result's CSV.

mod game;
mod sheet;

use rps_lab_core::stats::Estimate;
use rps_lab_core::text::printable;
use rps_lab_course::grade::Grade;
use rps_lab_records::{Fit, GroupAccount};
use rps_lab_runs::players::LeftOut;
use sheet::Sheet;

use super::{ToCsv, explanation, groups, population, words};
use crate::commands::{
    Evaluation, Evolution, GameExplanation, GroupExplanation, GroupedFit, Missing, Settable,
    TournamentResult, Tuning,
};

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

impl ToCsv for TournamentResult {
    fn to_csv(&self) -> String {
        Sheet::of(&self.standings)
            .plain("rank", |one| one.rank)
            .text("name", |one| &one.name)
            .estimate("mean", "", |one| Some(Estimate { mean: one.mean?, ci95: one.ci95 }))
            .plain("won", |one| one.won)
            .plain("drawn", |one| one.drawn)
            .plain("lost", |one| one.lost)
            .plain("forfeits", |one| one.forfeits)
            .plain("seed", |_| self.conditions.seed)
            .when(!self.conditions.rules.is_standard(), |sheet| {
                sheet.estimate("points", "points_", |one| {
                    Some(Estimate { mean: one.points?, ci95: one.points_ci95 })
                })
            })
            .finish_with(&self.left_out)
    }

    fn csv_warnings(&self) -> Vec<String> {
        let caveat = words::no_opponents(self).or_else(|| words::rare_in_tournament(self));
        [unfinished(self.missing.as_ref()), warnings(caveat, &self.left_out)].concat()
    }
}

/// A row for each opponent, with the whole evaluation's figures beside each.
impl ToCsv for Evaluation {
    fn to_csv(&self) -> String {
        Sheet::of(&self.opponents)
            .text("name", |one| &one.name)
            .estimate("mean", "", |one| Some(Estimate { mean: one.mean, ci95: one.ci95 }))
            .plain("forfeits", |one| one.forfeits)
            .plain("opponent_forfeits", |one| one.opponent_forfeits)
            .plain("seed", |_| self.conditions.seed)
            .estimate("population_return", "population_return_", |_| Some(self.population_return))
            .plain("exploitability", |_| self.exploitability.max_of_means)
            .estimate("aggregate", "aggregate_", |_| {
                Some(Estimate { mean: self.aggregate, ci95: self.aggregate_ci95 })
            })
            .when(self.points.is_some(), |sheet| sheet.optional("points", |one| one.points))
            .finish_with(&self.left_out)
    }

    fn csv_warnings(&self) -> Vec<String> {
        [unfinished(self.missing.as_ref()), warnings(words::rare_in_evaluation(self), &self.left_out)]
            .concat()
    }
}

/// A row for each generation, and a column for each player's share.
impl ToCsv for Evolution {
    fn to_csv(&self) -> String {
        let mut sheet =
            Sheet::of(self.trajectory.iter().enumerate()).plain("generation", |&(generation, _)| generation);
        for (place, name) in self.players.iter().enumerate() {
            sheet = sheet.scientific(name, |(_, shares)| shares[place]);
        }
        sheet.finish()
    }

    fn csv_warnings(&self) -> Vec<String> {
        warnings((!self.exact).then(|| population::method(self)), &self.left_out)
    }
}

impl ToCsv for [Grade] {
    fn to_csv(&self) -> String {
        let mut sheet = Sheet::of(self)
            .text("program", |grade| &grade.program)
            .plain("passed", |grade| grade.passed)
            .plain("total", |grade| grade.total);
        for (place, part) in self.iter().take(1).flat_map(|grade| &grade.functions).enumerate() {
            sheet = sheet
                .when(!part.by_hand, |sheet| sheet.plain(&part.name, |grade| grade.functions[place].passed));
        }
        let is_from_platform = self.iter().any(|grade| grade.id.is_some() || grade.submitted.is_some());
        sheet
            .text("student", |grade| &grade.student)
            .optional("mark", |grade| grade.unjudged.is_none().then_some(grade.mark))
            .text("problem", |grade| {
                grade
                    .unjudged
                    .as_ref()
                    .or(grade.problem.as_ref())
                    .and_then(|text| text.lines().next())
                    .unwrap_or("")
            })
            .text("file", |grade| grade.file.as_deref().unwrap_or(""))
            .text("notes", |grade| grade.notes.join("; "))
            .when(is_from_platform, |sheet| {
                sheet
                    .text("id", |grade| grade.id.as_deref().unwrap_or(""))
                    .optional("late", |grade| grade.late)
                    .text("submitted", |grade| grade.submitted.as_deref().unwrap_or(""))
            })
            .when(self.iter().any(|grade| grade.group.is_some()), |sheet| {
                sheet.text("group", |grade| grade.group.as_deref().unwrap_or(""))
            })
            .finish()
    }
}

impl ToCsv for [GameExplanation] {
    fn to_csv(&self) -> String {
        Sheet::of(self)
            .text("game", |one| &one.game)
            .text("player", |one| &one.player)
            .plain("rounds", |one| one.rounds)
            .plain("pattern", |one| one.account.pattern.name())
            .plain("worth", |one| one.account.worth)
            .plain("predictable", |one| one.account.predictable)
            .plain("forecaster_worth", |one| one.account.forecaster.worth)
            .plain("missed", |one| one.missed)
            .plain("absent", |one| one.absent)
            .finish()
    }
}

/// A row for each group, situation and choice. The rows of everyone together come first.
impl ToCsv for GroupExplanation {
    fn to_csv(&self) -> String {
        let listed: &[GroupAccount] = if groups::has_groups(self) { &self.groups } else { &[] };
        let mut rows = Vec::new();
        for group in [&self.pooled].into_iter().chain(listed) {
            for row in &group.table {
                rows.extend((0..row.choices.len()).map(|choice| (group, row, choice)));
            }
        }
        Sheet::of(rows)
            .value("group", |&(group, ..)| &group.group)
            .plain("pattern", |(group, ..)| group.pattern.name())
            .plain("when", |&(_, row, _)| &row.when)
            .plain("choice", |&(_, row, choice)| row.choices[choice])
            .estimate("share", "", |&(_, row, choice)| Some(row.shares[choice]))
            .plain("people", |(_, row, _)| row.people)
            .plain("worth", |(group, ..)| group.worth)
            .plain("information", |(group, ..)| group.information)
            .finish()
    }
}

/// A row for each player and candidate, with the whole fit's figures beside each. A fit may be that of a group.
fn of_fits<'a>(fits: impl IntoIterator<Item = (&'a Fit, Option<&'a str>)>) -> String {
    let mut rows = Vec::new();
    for (fit, group) in fits {
        for player in &fit.players {
            rows.extend(fit.shares.keys().map(|candidate| (fit, group, player, candidate)));
        }
    }
    let has_groups = rows.iter().any(|(_, group, ..)| group.is_some());
    Sheet::of(rows)
        .text("game", |&(.., player, _)| &player.game)
        .text("player", |&(.., player, _)| &player.player)
        .text("candidate", |&(.., candidate)| candidate)
        .scientific("posterior", |&(.., player, candidate)| player.posterior[candidate])
        .scientific("share", |&(fit, .., candidate)| fit.shares[candidate].share)
        .scientific("ci95_low", |&(fit, .., candidate)| fit.shares[candidate].ci95[0])
        .scientific("ci95_high", |&(fit, .., candidate)| fit.shares[candidate].ci95[1])
        .scientific("tremble", |(fit, ..)| fit.tremble)
        .scientific("log_likelihood", |(fit, ..)| fit.log_likelihood)
        .scientific("aic", |(fit, ..)| fit.aic)
        .scientific("bic", |(fit, ..)| fit.bic)
        .when(has_groups, |sheet| sheet.value("group", |&(_, group, ..)| group.unwrap_or("")))
        .finish()
}

/// With groups, the rows are those of each group's own fit.
impl ToCsv for GroupedFit {
    fn to_csv(&self) -> String {
        if self.groups.is_empty() {
            return self.pooled.to_csv();
        }
        of_fits(self.groups.iter().map(|one| (&one.fit, Some(one.group.as_str()))))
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
        of_fits([(self, None)])
    }

    fn csv_warnings(&self) -> Vec<String> {
        let caveats = explanation::no_candidate_fits(self)
            .into_iter()
            .chain(explanation::fit_caveats(self))
            .map(|caveat| printable(&caveat));
        caveats.chain(warnings(None, &self.left_out)).collect()
    }
}

impl ToCsv for Settable {
    fn to_csv(&self) -> String {
        Sheet::of(&self.names)
            .text("name", |one| &one.name)
            .value("value", |one| one.value.as_deref().unwrap_or(""))
            .finish()
    }
}

/// A row for each candidate. The first also has the confirmation.
impl ToCsv for Tuning {
    fn to_csv(&self) -> String {
        let confirmed = &self.confirmed;
        let mut sheet = Sheet::of((1_usize..).zip(&self.candidates))
            .plain("rank", |&(rank, _)| rank)
            .text("name", |&(_, one)| &one.name)
            .estimate("mean", "", |(_, one)| Some(Estimate { mean: one.mean, ci95: one.ci95 }))
            .plain("matches", |(_, one)| one.matches)
            .plain("dropped", |(_, one)| one.dropped)
            .plain("forfeits", |(_, one)| one.forfeits)
            .optional("verdict", |&(rank, _)| {
                (rank == 1).then(|| format!("{:?}", confirmed.verdict).to_lowercase())
            })
            .estimate("difference", "difference_", |&(rank, _)| (rank == 1).then_some(confirmed.difference))
            .plain("seed", |_| self.conditions.seed);
        for key in confirmed.settings.keys() {
            sheet = sheet.value(&format!("settings.{key}"), |&(_, one)| &one.settings[key]);
        }
        sheet
            .when(confirmed.points_difference.is_some(), |sheet| {
                sheet.optional("points", |(_, one)| one.points)
            })
            .finish_with(&self.left_out)
    }

    fn csv_warnings(&self) -> Vec<String> {
        warnings(words::rare_in_tuning(self), &self.left_out)
    }
}
