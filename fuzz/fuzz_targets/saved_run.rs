//! A saved run that reads can be shown in every format. Checksums are not checked while fuzzing.
#![no_main]

use rps_lab::SavedResult;
use rps_lab::report::{Style, ToCsv, ToHtml, ToTable};

fn show(results: &(impl ToTable + ToCsv + ToHtml)) {
    for shown in [results.to_table(Style::new()), results.to_csv(), results.to_html()] {
        assert!(!shown.contains('\x1b'));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match rps_lab::fuzz::saved_run(bytes) {
        Some(SavedResult::Tournament(results)) => {
            assert!(results.pairs.iter().all(|pair| pair.mean.abs() <= results.conditions.rounds as f64));
            show(&*results);
        }
        Some(SavedResult::Evaluation(results)) => show(&*results),
        None => {}
    }
});
