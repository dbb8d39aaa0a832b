use rps_lab_core::sort::Sort;
use rps_lab_core::text::counted;
use rps_lab_records::Fit;

use super::Page;
use crate::commands::GroupedFit;
use crate::report::words::percent;
use crate::report::{Style, ToTable, explanation, groups};

impl ToTable for Fit {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        page.fit(self).fit_footnotes(self);
        page.text
    }
}

impl ToTable for GroupedFit {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        page.fit(&self.pooled);
        for group in &self.groups {
            page.heading(&format!("Group {}", groups::name(&group.group))).fit(&group.fit);
        }
        page.fit_footnotes(&self.pooled);
        page.text
    }
}

impl Page {
    fn fit(&mut self, fit: &Fit) -> &mut Self {
        let mut shares = Vec::from_iter(&fit.shares);
        shares.order_by(|a, b| b.1.share.total_cmp(&a.1.share));
        let range = |[low, high]: [f64; 2]| format!("{} to {}", percent(low), percent(high));
        let players = counted(fit.players.len() as u64, "player");
        if let Some(sentence) = explanation::no_candidate_fits(fit) {
            self.heading(&sentence);
        }
        if let Some((name, first)) = shares.first() {
            self.heading(&format!(
                "{name} has the largest share of the {players}: {}.",
                percent(first.share)
            ));
        }
        self.say(&format!(
            "Players throw another move than their strategy's {} of the time (the tremble; 95% interval {}). The log-likelihood of the {} is {:.2}, AIC is {:.1} and BIC is {:.1}.",
            percent(fit.tremble),
            range(fit.tremble_ci95),
            counted(fit.moves, "move"),
            fit.log_likelihood,
            fit.aic,
            fit.bic
        ));
        let rows = shares.iter().map(|(name, one)| {
            let sure = fit.players.iter().filter(|player| player.posterior[*name] > 0.95).count();
            [name.to_string(), percent(one.share), range(one.ci95), sure.to_string()]
        });
        self.gap().table(&["<candidate", "share", "95% interval", "players over 95% sure"], rows);
        explanation::fit_caveats(fit).into_iter().fold(self, |page, caveat| page.note(Some(caveat)))
    }

    fn fit_footnotes(&mut self, fit: &Fit) {
        self.gap()
            .say("Shares are among these candidates only. CSV and JSON give the chance that each player follows each candidate.")
            .left_out(&fit.left_out);
    }
}
