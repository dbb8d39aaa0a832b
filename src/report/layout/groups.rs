use rps_lab_core::text::grouped;
use rps_lab_records::GroupAccount;

use super::Page;
use crate::commands::GroupExplanation;
use crate::report::{Style, ToTable, groups};

/// Without `--all`, only so many groups get their own tables, and only so many contrasts are listed.
const MOST_IN_BRIEF: usize = 4;

impl ToTable for GroupExplanation {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        shares(page.heading(&groups::headline(&self.pooled)), &self.pooled);
        page.note(groups::key(self.groups.iter().chain([&self.pooled]).map(|group| group.pattern))).gap();
        if groups::has_groups(self) {
            let rows = self.groups.iter().map(|one| {
                let (bits, worth) = (
                    groups::bits(one.information, one.information_ci95),
                    groups::points(one.worth, one.worth_ci95),
                );
                [groups::name(&one.group).into(), grouped(one.people), one.pattern.name().into(), bits, worth]
            });
            page.table(&["<group", "people", "<pattern", "information", "worth"], rows);
        } else {
            let rows = self.pooled.patterns.iter().map(|one| {
                let bits = groups::bits(one.information.mean, one.information.ci95);
                [one.pattern.name().into(), bits, groups::points(one.worth.mean, one.worth.ci95)]
            });
            page.table(&["<pattern", "information", "worth"], rows);
        }
        if let Some((summary, pairs)) =
            groups::contrasts(&self.contrasts, if style.all { usize::MAX } else { MOST_IN_BRIEF })
        {
            pairs.iter().fold(page.gap().say(&summary), |page, pair| page.bullet(pair));
        }
        let in_detail = groups::has_groups(self)
            && (self.groups.len() <= MOST_IN_BRIEF || page.wants("each group's table"));
        for group in self.groups.iter().filter(|_| in_detail) {
            shares(page.heading(&format!("Group {}", groups::name(&group.group))), group);
        }
        page.gap().say(groups::METHOD);
        page.text
    }
}

fn shares(page: &mut Page, group: &GroupAccount) {
    let [first, second, third] = group.pattern.choices();
    let rows = group.table.iter().map(|row| {
        let [first, second, third] = row.shares.map(groups::share);
        [row.when.clone(), first, second, third, grouped(row.people)]
    });
    page.gap().table(&["<when", first, second, third, "people"], rows);
}
