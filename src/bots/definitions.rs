//! The functions that a C or C++ file defines, found without a compiler.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::error::Result;
use crate::files::read_source;

/// Comments, directives and literals, in which a brace or a name means nothing.
const SKIPPED: &str = r#"(?s:/\*.*?\*/)|//(?:\\\n|.)*|(?m:^[ \t]*#(?:\\\n|(?s:/\*.*?\*/)|.)*)|(?s:R"\(.*?\)")|"(?:\\\n|\\.|[^"\\\n])*"|'(?:\\[^'\n]*'?|[^'\\\n])'"#;
const TOKEN: &str = r"[\w$]+|::|\S";
static TOKENS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!("{SKIPPED}|{TOKEN}")).expect("the pattern is valid"));

/// A parameter with one of these is no integer.
const NOT_INTEGERS: [&str; 4] = ["*", "[", "string", "vector"];

#[derive(Debug, Default)]
pub struct Definitions {
    /// Those that take four integers, each with its namespace.
    pub strategies: Vec<String>,
    pub others: Vec<String>,
    /// The files of its own that it includes, directly or not. The paths are canonical.
    pub headers: Vec<PathBuf>,
}

impl Definitions {
    /// Those in its own headers count too.
    pub fn read(path: &Path) -> Result<Self> {
        let mut found = Self::default();
        found.add_file(path)?;
        Ok(found)
    }

    pub fn has(&self, name: &str) -> bool {
        self.strategies.iter().chain(&self.others).any(|defined| defined == name)
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        for name in self.add_source(&read_source(path)?) {
            let header = path.with_file_name(name).canonicalize().unwrap_or_default();
            if header.is_file() && !self.headers.contains(&header) {
                self.headers.push(header.clone());
                self.add_file(&header)?;
            }
        }
        Ok(())
    }

    /// Returns the names that it includes in quotes.
    fn add_source(&mut self, source: &str) -> Vec<String> {
        let (mut included, mut namespaces, mut heading) = (Vec::new(), Vec::new(), Vec::new());
        // How many braces deep it is in the body of a function or a class.
        let mut depth = 0_usize;
        for token in TOKENS.find_iter(source).map(|token| token.as_str().trim_start()) {
            match token {
                _ if token.starts_with('#') => included.extend(included_name(token)),
                _ if token.starts_with("//") || token.starts_with("/*") => {}
                "{" if depth > 0 => depth += 1,
                "}" if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                "{" => match std::mem::take(&mut heading).as_slice() {
                    ["namespace", name @ ..] => namespaces.push(name.concat()),
                    ["extern", _] => namespaces.push(String::new()),
                    heading => {
                        self.add_function(&namespaces, heading);
                        depth = 1;
                    }
                },
                "}" => drop(namespaces.pop()),
                ";" => heading.clear(),
                _ => heading.push(token),
            }
        }
        included
    }

    /// `heading` is what stands before an opening brace, which may be no function at all.
    fn add_function(&mut self, namespaces: &[String], heading: &[&str]) {
        let mut parts = heading.split(|&token| token == "(");
        let (Some(before), Some(after)) = (parts.next(), parts.next()) else { return };
        let name = match before {
            [.., "::", _] | [.., "operator", _] | [] => return,
            // A lambda that is given a name.
            [.., name, "=", "[", "]"] | [.., name] => *name,
        };
        if !name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return;
        }
        let list = after.split(|&token| token == ")").next().unwrap_or_default();
        let parameters: Vec<&[&str]> = list.split(|&token| token == ",").collect();
        let required = parameters.iter().filter(|parameter| !parameter.contains(&"=")).count();
        let is_strategy = (required..=parameters.len()).contains(&4)
            && !before.contains(&"void")
            && !parameters[..4].concat().iter().any(|token| NOT_INTEGERS.contains(token));
        let scopes = namespaces.iter().map(String::as_str).filter(|name| !name.is_empty());
        let name = Vec::from_iter(scopes.chain([name])).join("::");
        let list = if is_strategy { &mut self.strategies } else { &mut self.others };
        if !list.contains(&name) {
            list.push(name);
        }
    }
}

fn included_name(directive: &str) -> Option<String> {
    let rest = directive[1..].trim_start().strip_prefix("include")?.trim_start().strip_prefix('"')?;
    rest.split('"').next().map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_definitions_with_four_integers_are_strategies() {
        let mut found = Definitions::default();
        let included = found.add_source(
            r#"#include <cstdio>
            #  include "mine.h" // {
            #define OPEN {
            int promised(int, int, int, int);
            // int commented(int a, int b, int c, int d) {
            /* int hidden(int a, int b, int c, int d) { } */
            const int TABLE[2][2] = {{1, 2}, {3, 1'000}};
            struct S { int member(int a, int b, int c, int d) { return '}'; } };
            static long
            plain(const long a, /* who, won */ unsigned b,
                  int &c, short) { puts("}\" {"); if (a) { return '\''; } return '"'; }
            void show(int a, int b, int c, int d) {}
            int text(char *a, int b, int c, int d) { return 1; }
            namespace mine { auto inner(int a, int b, int c, int d, int e = 0) -> int { return 1; } }
            extern "C" { int linked(int a, int b, int c, int d) { return 1; } }
            int main() { return 0; }"#,
        );
        assert_eq!(included, ["mine.h"]);
        assert_eq!(found.strategies, ["plain", "mine::inner", "linked"]);
        assert_eq!(found.others, ["show", "text", "main"]);
    }
}
