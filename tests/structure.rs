//! The layers that `docs/contributing.md` describes.

use std::path::{Path, PathBuf};

/// A module imports only from those before it.
const LAYERS: &str = "error text left_out game rules limits rng noise cancel parallel settings stats machine strategies analysis \
                      records engine os archive bots class players runs exercises report";

/// Each library file under `path`, without its comments and its tests.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect();
    }
    if path.extension().is_none_or(|e| e != "rs")
        || path.ends_with("tests.rs")
        || path.ends_with("contract.rs")
    {
        return Vec::new();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    vec![(path.into(), code.filter(|line| !line.trim_start().starts_with("//")).collect())]
}

fn layer(name: &str) -> Vec<(PathBuf, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(name);
    sources(&if folder.is_dir() { folder } else { folder.with_extension("rs") })
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let layers: Vec<&str> = LAYERS.split_whitespace().collect();
    for (depth, name) in layers.iter().enumerate() {
        for (path, code) in layer(name) {
            for lower in &layers[depth + 1..] {
                assert!(!code.contains(&format!("crate::{lower}")), "{} imports {lower}", path.display());
            }
        }
    }
}

#[test]
fn only_os_calls_the_system() {
    for (path, code) in LAYERS.split_whitespace().filter(|&name| name != "os").flat_map(layer) {
        for call in ["libc::", "rustix::", "std::os::"] {
            assert!(!code.contains(call), "{} uses {call}", path.display());
        }
    }
}
