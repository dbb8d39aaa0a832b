//! What a bot or a harness prints, and what a bot's file holds.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    rps_lab::fuzz::reply(bytes);
    rps_lab::fuzz::python_source(bytes);
    if let Some(reply) = rps_lab::fuzz::HarnessReply::parse(&String::from_utf8_lossy(bytes)) {
        reply.answer.is_arbitrary();
    }
});
