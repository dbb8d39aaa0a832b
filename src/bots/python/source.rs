//! What the text of a Python file says about it. Nothing is run, and Python 2 reads as well as 3.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::error::{Error, Result};
use crate::{limits, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PythonFormat {
    Kaggle,
    RpsContest,
    FreeCodeCamp,
}

impl PythonFormat {
    pub const ALL: [PythonFormat; 3] = [Self::Kaggle, Self::RpsContest, Self::FreeCodeCamp];

    pub fn prefix(self) -> &'static str {
        ["kaggle", "rpscontest", "fcc"][self as usize]
    }
}

impl fmt::Display for PythonFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["Kaggle", "rpscontest", "freeCodeCamp"][*self as usize])
    }
}

macro_rules! pattern {
    ($pattern:literal) => {{
        static COMPILED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($pattern).expect("the pattern is valid"));
        &*COMPILED
    }};
}

pub struct Source {
    /// Without comments and with every string emptied.
    code: String,
    /// The strings short enough to be a key or a file's name.
    pub strings: BTreeSet<String>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(&text::decode(&text::read_file(path, limits::SOURCE_BYTES)?)))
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

    /// The formats that the file clearly fits.
    pub fn formats(&self) -> Vec<PythonFormat> {
        let has = |pattern: &Regex| pattern.is_match(&self.code);
        let reads_kaggle_state =
            self.code.contains("lastOpponentAction") || self.strings.contains("lastOpponentAction");
        let has_agent = has(pattern!(
            r"(?m)^(def\s+\w*[aA]gent\w*\s*\(|def\s+\w+\s*\(\s*_?obs(ervation)?\b|\w*agent\s*=)"
        ));
        let takes_two = has(pattern!(r"(?m)^def\s+player\s*\(\s*\w+\s*(:[^,=)]*)?,\s*\w+\s*(:[^,=)]*)?[,)]"));
        let has_player = !takes_two
            && has(pattern!(
                r"(?m)^(def\s+player\s*\(|player\s*=\s*[A-Za-z_]|from\s.*\simport\s.*\bplayer\b)"
            ));
        let uses_contest_names = self.sets_global_output();
        let is_contest = uses_contest_names && has(pattern!(r"(^|[^.\w])input\b\s*[^(\s]|[^.\w]input\s*$"));
        // A name that merely looks like an entry point yields to the use of a format's own variables.
        let fits = [
            reads_kaggle_state || has_agent && !is_contest,
            is_contest
                || uses_contest_names
                    && !(reads_kaggle_state || has_agent || has_player || has(pattern!(r"\binput\s*\("))),
            has_player && !(reads_kaggle_state && has(pattern!(r"(?m)^player\s*="))),
        ];
        PythonFormat::ALL.into_iter().filter(|&format| fits[format as usize]).collect()
    }

    /// Whether `output` is assigned outside any function, or declared global in one.
    fn sets_global_output(&self) -> bool {
        let assignment = pattern!(r"(^|[:;,=(])\s*output\s*(,[\w\s,]*)?\)?\s*=[^=]");
        let mut function_indent = None;
        self.code.lines().filter(|line| !line.trim().is_empty()).any(|line| {
            let (indent, line) = (line.len() - line.trim_start().len(), line.trim_start());
            function_indent = function_indent.filter(|&outer| indent > outer);
            if line.starts_with("def ") || line.starts_with("class ") {
                function_indent.get_or_insert(indent);
            }
            line.contains("output")
                && (line.starts_with("global ") || function_indent.is_none() && assignment.is_match(line))
        })
    }

    /// The one format of the file at `path`, or an error that says how to choose.
    pub fn format(&self, path: &Path) -> Result<PythonFormat> {
        let has_two_argument_function =
            pattern!(r"(?m)^def\s+\w+\s*\(\s*\w+\s*,\s*\w+\s*\)").is_match(&self.code);
        let doubt = match self.formats().as_slice() {
            [only] => return Ok(*only),
            [] if has_two_argument_function && !self.talks_on_stdin() => return Ok(PythonFormat::Kaggle),
            [] => "it has no Kaggle agent, no freeCodeCamp `player` and no rpscontest `output`".into(),
            several => format!(
                "it fits both {}",
                text::listed(&several.iter().map(|f| f.to_string()).collect::<Vec<_>>())
            ),
        };
        let path = path.display();
        Err(Error::input(format!(
            "cannot tell the format of {path}: {doubt}. Write kaggle:{path}, rpscontest:{path} or fcc:{path}; \
             for the line protocol, \"cmd:python3 {path}\""
        )))
    }

    pub fn talks_on_stdin(&self) -> bool {
        pattern!(r"\bstdin\b|\b(raw_)?input\s*\(").is_match(&self.code)
    }

    /// The first part of the name of each module that it imports.
    pub fn imports(&self) -> BTreeSet<&str> {
        let statements =
            pattern!(r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+\.*([\w.]+)[ \t]+import\b|import[ \t]+([\w., \t]+))");
        let lists = statements.captures_iter(&self.code).filter_map(|found| found.get(1).or(found.get(2)));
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

/// For the fuzzer: any text has a format or a reason why not.
#[cfg(fuzzing)]
pub fn fuzz_python_source(bytes: &[u8]) {
    let source = Source::new(&text::decode(bytes));
    std::hint::black_box((source.format(Path::new("bot.py")).is_ok(), source.imports()));
}

#[cfg(test)]
mod tests {
    use super::PythonFormat::*;
    use super::*;

    fn format(text: &str) -> Option<PythonFormat> {
        Source::new(text).format(Path::new("bot.py")).ok()
    }

    #[test]
    fn each_format_is_told_by_its_habits() {
        for (text, expected) in [
            ("def go(o, c):\n  return o['lastOpponentAction']", Kaggle),
            ("def my_agent(a):\n  output = 1\n  return output", Kaggle),
            ("def f(a, b):\n  return 0", Kaggle),
            ("def player(observation, configuration):\n  return 0", Kaggle),
            ("class A:\n  def __call__(s, o, c): return o.lastOpponentAction\nplayer = A()", Kaggle),
            ("output = 0\ndef agent(obs, conf):\n  return output", Kaggle),
            ("output = 'R'", RpsContest),
            ("if not input: output = 'R'\nelse:\n\tprint 'x'\n\toutput = input", RpsContest),
            ("def agent(a, b):\n  return a\nlast, output = input, agent('R', 1)", RpsContest),
            ("def go():\n  global output\n  output = input or 'R'\ngo()", RpsContest),
            ("def player(prev_play, history=[]):\n  output = 'R'\n  return output", FreeCodeCamp),
            (
                "'''def agent(obs):\noutput = input'''\n# lastOpponentAction\ndef player(prev: str) -> str: pass",
                FreeCodeCamp,
            ),
        ] {
            assert_eq!(format(text), Some(expected), "{text}");
        }
    }

    #[test]
    fn a_doubtful_file_is_not_guessed_at() {
        for text in
            ["", "x = 1", "def agent(o, c): pass\ndef player(p): pass", "while 1:\n  output = 'R'\n  input()"]
        {
            assert_eq!(format(text), None, "{text}");
        }
    }

    #[test]
    fn imports_are_found_in_every_spelling() {
        let source =
            Source::new("import a.b as c, d\ntry: import e\nfrom f.g import h\n# import i\nx = 'import j'");
        assert_eq!(source.imports(), BTreeSet::from(["a", "d", "e", "f"]));
    }
}
