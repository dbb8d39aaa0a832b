//! A strategy file that reads can be written, read again and solved.
#![no_main]

use rps_lab::Machine;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(machine) = Machine::from_toml(text) {
        Machine::from_toml(&machine.to_toml()).unwrap();
        Machine::from_toml(&machine.counter().to_toml()).unwrap();
    }
});
