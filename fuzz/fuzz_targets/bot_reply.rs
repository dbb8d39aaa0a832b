//! What a bot prints, and what its file holds.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    rps_lab::fuzz::reply(bytes);
    rps_lab::fuzz::python_source(bytes);
});
