//! A notebook or a tar is refused, or gives files that stay inside their folder.
#![no_main]

use std::path::Component;

/// Makes each block that looks like a tar header pass its checksum, which random changes would never do.
fn with_checksums(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for header in bytes.chunks_exact_mut(512).filter(|block| block[257..].starts_with(b"ustar")) {
        header[148..156].fill(b' ');
        let sum: u32 = header.iter().map(|&byte| u32::from(byte)).sum();
        header[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
    }
    bytes
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in rps_lab::fuzz::submission(&with_checksums(bytes)).unwrap_or_default() {
        assert!(name.file_name().is_some(), "{name:?}");
        assert!(name.components().all(|part| matches!(part, Component::Normal(_))), "{name:?}");
    }
});
