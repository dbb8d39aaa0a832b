//! Recorded games that read can be explained and fitted.
#![no_main]

use rps_lab::report::{Style, ToCsv, ToHtml, ToTable};
use rps_lab::{Player, Settings};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(records) = rps_lab::fuzz::records(bytes) {
        let settings = Settings::new().jobs(1);
        let games = rps_lab::explain_games(&records, &settings).unwrap();
        assert!(games.iter().all(|game| game.account.worth.abs() <= 100.0));
        for shown in [games.to_table(Style::new()), games.to_csv(), games.to_html()] {
            assert!(!shown.contains('\x1b'));
        }
        let found = rps_lab::fit(&records, Player::parse_all(["cycle"]).unwrap(), &settings);
        assert!(found.unwrap().log_likelihood.is_finite());
    }
});
