use maud::{Markup, html};
use rps_lab_core::stats::Estimate;
use rps_lab_core::text::printable;
use rps_lab_records::GroupAccount;

use super::bar_chart::BarChart;
use super::page;
use crate::commands::GroupExplanation;
use crate::report::explanation::percent;
use crate::report::{ToHtml, groups};

impl ToHtml for GroupExplanation {
    fn to_html(&self) -> String {
        let by_pattern = self.pooled.patterns.iter().map(|one| (one.pattern.name(), one.information));
        let by_group = self.groups.iter().map(|one| {
            (groups::name(&one.group), Estimate { mean: one.information, ci95: one.information_ci95 })
        });
        let body = html! {
            p.lead { (groups::headline(&self.pooled)) }
            p { (groups::key(self.groups.iter().chain([&self.pooled]).map(|group| group.pattern)).unwrap_or_default()) " The dashed line is what random play gives." }
            div.charts { (shares("Everyone", &self.pooled).figure("everyone")) }
            @if groups::has_groups(self) {
                h2 { "Each group" }
                div.charts {
                    @for (number, group) in (1..).zip(&self.groups) {
                        (shares(groups::name(&group.group), group).figure(&format!("group-{number}")))
                    }
                }
            }
            @if let Some((summary, pairs)) = groups::contrasts(&self.contrasts, usize::MAX) {
                h2 { "Differences between the groups" }
                p { (summary) }
                @if !pairs.is_empty() { ul { @for pair in pairs { li { (printable(&pair)) } } } }
            }
            h2 { "Information" }
            div.charts {
                (information("pattern", by_pattern.collect()))
                @if groups::has_groups(self) { (information("group", by_group.collect())) }
            }
            p.muted { (groups::METHOD) }
        };
        page("Recorded games", "What people's moves give away", body, None)
    }
}

fn shares<'a>(name: &str, group: &'a GroupAccount) -> BarChart<'a> {
    BarChart {
        title: format!("{name} ({})", groups::people(group.people)),
        series: group.table.first().map_or(&[], |row| &row.choices),
        rows: group.table.iter().map(|row| (row.when.as_str(), row.shares.into())).collect(),
        end: 1.0,
        reference: Some(1.0 / 3.0),
        label: percent,
    }
}

fn information(kind: &str, rows: Vec<(&str, Estimate)>) -> Markup {
    let most = rows.iter().map(|(_, one)| one.ci95.map_or(one.mean, |ends| ends[1])).fold(0.0, f64::max);
    let chart = BarChart {
        title: format!("Information by {kind}, in bits a move"),
        series: &[""],
        rows: rows.into_iter().map(|(name, value)| (name, vec![value])).collect(),
        end: [0.04, 0.2, 0.4, 0.8].into_iter().find(|&end| end >= most).unwrap_or(1.6),
        reference: None,
        label: |bits| format!("{bits:.3}"),
    };
    chart.figure(&format!("information-by-{kind}"))
}
