//! Any bytes are refused as a zip, or give entries that stay inside their folder.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| assert!(rps_lab::fuzz::zip_stays_inside(bytes)));
