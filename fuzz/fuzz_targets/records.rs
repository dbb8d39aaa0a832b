//! Recorded games that read can be fitted.
#![no_main]

use rps_lab::{Player, Settings};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(records) = rps_lab::fuzz::records(bytes) {
        let found = rps_lab::fit(&records, Player::parse_all(["cycle"]).unwrap(), &Settings::new().jobs(1));
        assert!(found.unwrap().log_likelihood.is_finite());
    }
});
