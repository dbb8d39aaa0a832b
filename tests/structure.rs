//! The layers that `docs/contributing.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex_lite::{Captures, Regex};

/// A module imports only from those before it.
const LAYERS: &str = "sort error inputs text values left_out game rules limits rng noise cancel parallel settings conditions stats machine strategies analysis \
                      engine os files destination program archive records bots class players schedule interactive exercises commands report page";

/// Each library file under `path`, without its comments and its tests.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect();
    }
    let name = path.file_name().unwrap().to_str().unwrap();
    if !name.ends_with(".rs") || name.ends_with("tests.rs") || name == "contract.rs" {
        return Vec::new();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    let code: Vec<&str> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
    vec![(path.strip_prefix(src()).unwrap().into(), code.join("\n"))]
}

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn layer(name: &str) -> Vec<(PathBuf, String)> {
    let folder = src().join(name);
    sources(&if folder.is_dir() { folder } else { folder.with_extension("rs") })
}

/// What the pattern's first group matches, each time that the pattern does.
fn captures<'a>(pattern: &str, code: &'a str) -> Vec<&'a str> {
    Regex::new(pattern).unwrap().captures_iter(code).map(|found| found.get(1).unwrap().as_str()).collect()
}

/// The first name of each path from the crate's root: `a` and `c` for `use crate::{a::b, c}`.
fn names_from_root(file: &Path, code: &str) -> Vec<String> {
    let depth = file.components().count() - usize::from(file.ends_with("mod.rs"));
    // A module written inside the file is one step further from the root.
    let inner = Regex::new(r"(?ms)^(pub\S* )?mod \w+ \{.*?^\}").unwrap();
    let code = inner.replace_all(code, |module: &Captures| module[0].replace(" super::", " "));
    let code = code.replace(&"super::".repeat(depth), "crate::");
    let mut names = Vec::new();
    for path in code.split("crate::").skip(1) {
        let (mut braces, mut starts_path) = (0, true);
        for word in path.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
            let name = word.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '*');
            if starts_path && !name.is_empty() {
                names.push(name.to_owned());
                starts_path = false;
            }
            braces += i32::from(word.ends_with('{')) - i32::from(word.ends_with('}'));
            starts_path |= braces == 1 && word.ends_with(',');
            if braces <= 0 {
                break;
            }
        }
    }
    names
}

/// What `file` names at the crate's root, besides its own module and those above it.
///
/// That includes every item that `lib.rs` exports, since its name does not show which module it is from.
fn forbidden_imports(file: &Path, code: &str) -> Vec<String> {
    let layers: Vec<&str> = LAYERS.split_whitespace().collect();
    let depth = layers.iter().position(|name| file.with_extension("").starts_with(name)).unwrap();
    names_from_root(file, code)
        .into_iter()
        .filter(|name| !layers[..=depth].contains(&name.as_str()))
        .collect()
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    for name in captures(r"(?m)^(?:pub\S* )?mod (\w+);", &layer("lib")[0].1) {
        assert!(LAYERS.split_whitespace().any(|known| known == name), "{name} is missing from LAYERS");
        for (path, code) in layer(name) {
            let names = forbidden_imports(&path, &code);
            assert!(names.is_empty(), "{} imports {names:?}, which is no module above it", path.display());
        }
    }
}

#[test]
fn an_import_from_below_is_found_however_it_is_written() {
    for (file, code, expected) in [
        ("game.rs", "use crate::report::Style;", &["report"][..]),
        ("game.rs", "use crate::{error, report};", &["report"]),
        (
            "game.rs",
            "use crate::{\n    error::{Error, Result},\n    os::{a, b},\n    report as r,\n};",
            &["os", "report"],
        ),
        ("game.rs", "fn f() -> crate::Player { crate::text::f(1, players) }", &["Player"]),
        ("game.rs", "use crate::*;", &["*"]),
        ("stats/mod.rs", "use super::report;", &["report"]),
        ("stats/sums.rs", "use super::super::report; use super::race;", &["report"]),
        ("stats/mod.rs", "pub mod a {\n    use super::race;\n    use super::super::report;\n}", &["report"]),
        ("stats/sums.rs", "use crate::{game::Move, stats};", &[]),
    ] {
        assert_eq!(forbidden_imports(Path::new(file), code), expected, "{code}");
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

/// Each name that types in several files have, with those files. Within one file, `cfg` picks one of them.
fn shared_names(files: &[(PathBuf, String)]) -> BTreeMap<&str, BTreeSet<&Path>> {
    let mut places: BTreeMap<&str, BTreeSet<&Path>> = BTreeMap::new();
    for (path, code) in files {
        // An indented `type` belongs to a trait.
        for name in captures(r"(?m)^(?:\s*(?:pub\S* )?(?:struct|enum|trait)|(?:pub\S* )?type) (\w+)", code) {
            places.entry(name).or_default().insert(path);
        }
    }
    places.retain(|_, paths| paths.len() > 1);
    places
}

#[test]
fn no_two_types_share_a_name() {
    // These stand in for other files on other platforms, so they must use the same names.
    let stand_ins = ["unsupported.rs", "unconfined.rs", "unwatched.rs"];
    let mut files = sources(&src());
    files.retain(|(path, _)| !stand_ins.iter().any(|name| path.ends_with(name)));
    let mut shared = shared_names(&files);
    // Release 1.0 made both `Verdict` and `judge::Verdict` public.
    shared.retain(|&name, paths| name != "Verdict" || paths.len() > 2);
    assert!(shared.is_empty(), "{shared:?}");
}

#[test]
fn a_shared_name_is_found() {
    let files = [
        ("a.rs", "pub struct Game;\ntype Row = u8;\nimpl X for Y {\n    type Err = ();\n}"),
        (
            "b.rs",
            "pub(crate) enum Game {}\ntrait Row {}\nstruct Games;\nimpl X for Z {\n    type Err = ();\n}",
        ),
    ];
    let files = files.map(|(path, code)| (path.into(), code.into()));
    assert_eq!(Vec::from_iter(shared_names(&files).into_keys()), ["Game", "Row"]);
}
