//! Copies the documentation comments under `crates/` into one Markdown file.

use std::path::Path;
use std::{env, fs, io};

const CRATES: &str = "../../crates";
const LAST_RELEASE: &str = "../fixtures/release-1.2/reference.md";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={CRATES}");
    let mut markdown = String::new();
    for entry in walkdir::WalkDir::new(CRATES).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        for line in fs::read_to_string(&path)?.lines().map(str::trim_start) {
            // Code becomes an empty line, which keeps two comments apart.
            let comment = line.strip_prefix("///").or(line.strip_prefix("//!")).unwrap_or("");
            markdown += comment.strip_prefix(' ').unwrap_or(comment);
            markdown.push('\n');
        }
    }
    write("comments.md", &markdown)?;
    println!("cargo::rerun-if-changed={LAST_RELEASE}");
    write("last-release.md", &fs::read_to_string(LAST_RELEASE)?)
}

/// The examples are written to be run from the top of the repository, and are run from this folder.
fn write(name: &str, markdown: &str) -> io::Result<()> {
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join(name), markdown.replace("\"examples/", "\"../../examples/"))
}
