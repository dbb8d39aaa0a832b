//! Who won in recorded games: the groups' win rates, and their learning curves.

use rps_lab_core::text::grouped;
use rps_lab_records::{Block, GroupAccount};

use crate::commands::GroupExplanation;
use crate::report::document::{BarChart, Curve, Detail, Document, Figure, Table};
use crate::report::explanation::{percent, span};
use crate::report::groups;

/// With more groups than this, the curves are too wide to stand side by side.
const MOST_SIDE_BY_SIDE: usize = 4;

/// The answer to "who won?". There is none if the opponents' moves are unknown.
pub fn headline(everyone: &GroupAccount) -> Option<String> {
    let rate = everyone.wins.win_rate?;
    let interval =
        rate.ci95.map(|[low, high]| format!(" (95% interval {} to {})", percent(low), percent(high)));
    Some(format!(
        "{} won {} of their rounds{}. Chance gives 33%.",
        groups::people(everyone.people),
        percent(rate.mean),
        interval.unwrap_or_default()
    ))
}

/// The tables and the charts. A curve's table is shown only if the user asked for blocks, or for all.
pub fn lay_out(found: &GroupExplanation, document: &mut Document) {
    let rated = Vec::from_iter(found.groups.iter().filter_map(|group| Some((group, group.wins.win_rate?))));
    let name = |group: &GroupAccount| {
        if groups::has_groups(found) { groups::name(&group.group).to_owned() } else { "everyone".into() }
    };
    let in_block = |block: Option<&Block>| block.map_or(String::new(), |block| groups::share(block.win_rate));
    if groups::has_groups(found) {
        // A group may have played only some of the rounds, so its first block need not be everyone's.
        let title = |end: fn(&[Block]) -> Option<&Block>, otherwise: &str| {
            let mut rounds =
                rated.iter().map(|(group, _)| end(&group.wins.curve).map(|one| (one.from, one.to)));
            match rounds.next().flatten().filter(|first| rounds.all(|other| other == Some(*first))) {
                Some((from, to)) => format!("in rounds {from}-{to}"),
                None => otherwise.into(),
            }
        };
        document.gap().table(
            Table::of(&rated)
                .text("group", |(group, _)| name(group))
                .number("people", |(group, _)| grouped(group.people))
                .number("win rate", |(_, rate)| groups::share(*rate))
                .number(&title(<[_]>::first, "in its first block"), |(group, _)| {
                    in_block(group.wins.curve.first())
                })
                .number(&title(<[_]>::last, "in its last block"), |(group, _)| {
                    in_block(group.wins.curve.last())
                }),
        );
    }
    if document.shows(Detail::Illustrated) {
        let rates = BarChart {
            title: "Win rate".into(),
            file: "win-rate".into(),
            series: Vec::new(),
            rows: rated.iter().map(|(group, rate)| (name(group), vec![*rate])).collect(),
            end: 1.0,
            reference: Some(1.0 / 3.0),
            label: percent,
        };
        let curve = |(number, (group, _)): (usize, &(&GroupAccount, _))| Curve {
            title: format!("Win rate: {}", name(group)),
            file: format!("curve-{number}"),
            blocks: group.wins.curve.clone(),
        };
        document
            .figure(Figure::BarCharts(vec![rates]))
            .figure(Figure::Curves((1..).zip(&rated).map(curve).collect()));
        document
            .aside("The dashed line is what random play gives. The band is the 95% interval over people.");
    }
    if found.asked.blocks.is_none() && !document.shows(Detail::All) {
        return;
    }
    for some in rated.chunks(MOST_SIDE_BY_SIDE) {
        let mut table =
            Table::of(&found.pooled.wins.curve).text("rounds", |block| span(block.from, block.to));
        for (group, _) in some {
            table = table.number(&name(group), |block| {
                in_block(group.wins.curve.iter().find(|own| own.from == block.from))
            });
        }
        document.gap().table(table);
    }
}
