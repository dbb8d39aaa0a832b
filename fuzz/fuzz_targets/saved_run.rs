//! A saved run that reads can be shown in every format. Checksums are not checked while fuzzing.
#![no_main]

use rps_lab::report::{Style, ToCsv, ToHtml, ToTable};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(results) = rps_lab::fuzz::saved_run(bytes) {
        assert!(results.pairs.iter().all(|pair| pair.mean.abs() <= results.rounds as f64));
        for shown in [results.to_table(Style::new()), results.to_csv(), results.to_html()] {
            assert!(!shown.contains('\x1b'));
        }
    }
});
