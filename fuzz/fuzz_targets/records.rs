//! Recorded games that read can be explained and fitted.
#![no_main]

use rps_lab::report::{Style, ToCsv, ToHtml, ToTable};
use rps_lab::{Model, Per, Player, Settings};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(records) = rps_lab::fuzz::records(bytes) {
        let settings = Settings::new().jobs(1);
        let games = rps_lab::explain_games(&records, &settings).unwrap();
        assert!(games.iter().all(|game| game.account.worth.abs() <= 100.0));
        for shown in [games.to_table(Style::new()), games.to_csv(), games.to_html()] {
            assert!(!shown.contains('\x1b'));
        }
        let cycle = Player::parse_all(["cycle"]).unwrap();
        let found = rps_lab::fit_groups(&records, cycle, Per::Game, &settings).unwrap();
        assert!(found.pooled.log_likelihood.is_finite());
        let models = Model::parse_all(["reinforcement"]).unwrap();
        if let Ok(found) = rps_lab::fit_models(&records, &models, Vec::new(), Per::Person, &settings) {
            assert!(!found.to_table(Style::new()).contains('\x1b'));
        }
    }
});
