//! Finds the modules and files that a Python file names by scanning its text. Nothing is run, and it works
//! for both Python 2 and Python 3.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use rps_lab_core::error::Result;
use rps_lab_files::read_source;

pub struct References {
    /// The source without comments, and with every string emptied.
    code: String,
    /// The strings short enough to be a key or a file's name.
    pub strings: BTreeSet<String>,
}

impl References {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(&read_source(path)?))
    }

    pub fn new(mut rest: &str) -> Self {
        const LONGEST_NAME: usize = 200;
        let (mut code, mut strings) = (String::new(), BTreeSet::new());
        while let Some(start) = rest.find(['#', '"', '\'']) {
            code += &rest[..start];
            rest = &rest[start..];
            if rest.starts_with('#') {
                rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
                continue;
            }
            let (contents, after) = split_string(rest);
            if contents.len() <= LONGEST_NAME {
                strings.insert(contents.to_owned());
            }
            code += "''";
            rest = after;
        }
        Self { code: code + rest, strings }
    }

    /// The first part of the name of each module that it imports.
    pub fn imports(&self) -> BTreeSet<&str> {
        static STATEMENTS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(
                r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+\.*([\w.]+)[ \t]+import\b|import[ \t]+([\w., \t]+))",
            )
            .expect("the pattern is valid")
        });
        let lists = STATEMENTS.captures_iter(&self.code).filter_map(|found| found.get(1).or(found.get(2)));
        lists
            .flat_map(|list| list.as_str().split(','))
            .filter_map(|item| item.trim().split(['.', ' ', '\t']).next())
            .collect()
    }
}

/// Splits text that starts with a quote into the string's contents and what follows it.
fn split_string(text: &str) -> (&str, &str) {
    let is_triple = text.starts_with("\"\"\"") || text.starts_with("'''");
    let (quote, body) = text.split_at(if is_triple { 3 } else { 1 });
    let mut is_escaped = false;
    for (at, c) in body.char_indices() {
        if !is_escaped && body[at..].starts_with(quote) {
            return (&body[..at], &body[at + quote.len()..]);
        }
        if !is_escaped && !is_triple && c == '\n' {
            return body.split_at(at);
        }
        is_escaped = !is_escaped && c == '\\';
    }
    (body, "")
}

/// For the fuzzer: any text can be scanned.
#[cfg(fuzzing)]
pub fn fuzz_python_source(bytes: &[u8]) {
    let source = References::new(&rps_lab_files::decode(bytes));
    std::hint::black_box(source.imports());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_found_in_every_spelling() {
        let source = References::new(
            "import a.b as c, d\ntry: import e\nfrom f.g import h\n# import i\nx = 'import j'",
        );
        assert_eq!(source.imports(), BTreeSet::from(["a", "d", "e", "f"]));
    }
}
