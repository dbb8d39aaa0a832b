use super::Page;
use crate::records::Fit;
use crate::report::words::percent;
use crate::report::{Style, ToTable, explanation};
use crate::sort::Sort;
use crate::text::counted;

impl ToTable for Fit {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        let mut shares = Vec::from_iter(&self.shares);
        shares.order_by(|a, b| b.1.share.total_cmp(&a.1.share));
        let range = |[low, high]: [f64; 2]| format!("{} to {}", percent(low), percent(high));
        let players = counted(self.players.len() as u64, "player");
        if let Some((name, first)) = shares.first() {
            page.heading(&format!(
                "{name} has the largest share of the {players}: {}.",
                percent(first.share)
            ));
        }
        page.say(&format!(
            "The tremble, the chance of another move than the strategy's, is {} ({}). The log-likelihood of the {} is {:.2}.",
            percent(self.tremble),
            range(self.tremble_ci95),
            counted(self.moves, "move"),
            self.log_likelihood
        ));
        let rows = shares.iter().map(|(name, one)| {
            let sure = self.players.iter().filter(|player| player.posterior[*name] > 0.95).count();
            [name.to_string(), percent(one.share), range(one.ci95), sure.to_string()]
        });
        page.gap().table(&["<candidate", "share", "95% interval", "players over 95% sure"], rows);
        explanation::fit_caveats(self).into_iter().fold(&mut page, |page, caveat| page.note(Some(caveat)));
        page.gap()
            .say("Shares are among these candidates only. CSV and JSON give each player's posterior.")
            .left_out(&self.left_out);
        page.text
    }
}
