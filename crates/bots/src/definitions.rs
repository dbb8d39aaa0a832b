//! The functions that a C, C++, Java or JavaScript file seems to define, found without a compiler.
//!
//! It is for listing a folder's players and for wording hints. The compiler decides what can be called.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use rps_lab_core::error::Result;
use rps_lab_files::{is_java, read_source};

/// Comments, directives and literals, in which a brace or a name means nothing.
const SKIPPED: &str = r#"(?s:/\*.*?\*/)|//(?:\\\n|.)*|(?m:^[ \t]*#(?:\\\n|(?s:/\*.*?\*/)|.)*)|(?s:R"\(.*?\)")|"(?:\\\n|\\.|[^"\\\n])*"|'(?:\\[^'\n]*'?|[^'\\\n])'"#;
const TOKEN: &str = r"[\w$]+|::|\S";
static TOKENS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!("{SKIPPED}|{TOKEN}")).expect("the pattern is valid"));

/// A type that contains one of these tokens is not an integer.
const NOT_INTEGERS: [&str; 6] = ["*", "[", "string", "String", "vector", "void"];

#[derive(Debug, Default)]
pub struct Definitions {
    pub functions: Vec<Definition>,
    /// The local headers that the file includes, directly or indirectly. The paths are canonical.
    pub headers: Vec<PathBuf>,
    /// The byte range of `main` in the source. `None` if there is no `main`, or it is in a header.
    pub main: Option<Range<usize>>,
}

#[derive(Debug)]
pub struct Definition {
    /// The function's name, qualified with its namespace.
    pub name: String,
    /// The last word of each parameter, which is its name if it has one.
    pub parameters: Vec<String>,
    /// The numbers of integer arguments that the function accepts. The range is empty if the function does
    /// not return an integer, or is a Java method that is not static.
    pub takes: Range<usize>,
}

/// The tokens of C, C++ or Java, without the comments.
pub fn tokens(source: &str) -> impl Iterator<Item = regex_lite::Match<'_>> {
    TOKENS
        .find_iter(source)
        .filter(|token| !["//", "/*"].iter().any(|start| token.as_str().starts_with(start)))
}

impl Definitions {
    /// Finds the definitions in the file at `path` and in the local headers that it includes.
    pub fn read(path: &Path) -> Result<Self> {
        let mut found = Self::default();
        found.main = found.add_file(path)?;
        Ok(found)
    }

    /// Finds the definitions in `source`, without following its includes.
    pub fn of_source(source: &str, is_java: bool) -> Self {
        let mut found = Self::default();
        found.add_source(source, is_java);
        found
    }

    pub fn has(&self, name: &str) -> bool {
        self.functions.iter().any(|function| function.name == name)
    }

    /// The names of the functions that can be called with `count` integers.
    pub fn taking(&self, count: usize) -> Vec<&str> {
        let mut names = Vec::new();
        for function in self.functions.iter().filter(|function| function.takes.contains(&count)) {
            names.extend((!names.contains(&function.name.as_str())).then_some(function.name.as_str()));
        }
        names
    }

    /// Adds the definitions of a file and its headers. Returns the byte range of the file's own `main`.
    fn add_file(&mut self, path: &Path) -> Result<Option<Range<usize>>> {
        let included = self.add_source(&read_source(path)?, is_java(path));
        let main = self.main.take();
        for name in included {
            let header = path.with_file_name(name).canonicalize().unwrap_or_default();
            if header.is_file() && !self.headers.contains(&header) {
                self.headers.push(header.clone());
                self.add_file(&header)?;
            }
        }
        Ok(main)
    }

    /// Adds the definitions in `source`. Returns the names in its `#include "..."` lines.
    fn add_source(&mut self, source: &str, is_java: bool) -> Vec<String> {
        let (mut included, mut namespaces, mut heading) = (Vec::new(), Vec::new(), Vec::new());
        // The nesting depth of braces inside the body of a function or of a C++ class.
        let mut depth = 0_usize;
        let (mut heading_start, mut main_start) = (0, None);
        for found in tokens(source) {
            let token = found.as_str().trim_start();
            match token {
                _ if token.starts_with('#') => included.extend(included_name(token)),
                "{" if depth > 0 => depth += 1,
                "}" if depth > 0 => {
                    depth -= 1;
                    if let Some(start) = main_start.take_if(|_| depth == 0) {
                        self.main.get_or_insert(start..found.end());
                    }
                }
                _ if depth > 0 => {}
                "{" => match std::mem::take(&mut heading).as_slice() {
                    ["namespace", name @ ..] => namespaces.push(name.concat()),
                    ["extern", _] => namespaces.push(String::new()),
                    heading
                        if is_java && heading.iter().any(|word| ["class", "interface"].contains(word)) =>
                    {
                        namespaces.push(String::new());
                    }
                    heading => {
                        let function = Definition::of(&namespaces, heading, is_java);
                        main_start = function.as_ref().filter(|it| it.name == "main").map(|_| heading_start);
                        self.functions.extend(function);
                        depth = 1;
                    }
                },
                "}" => drop(namespaces.pop()),
                ";" => heading.clear(),
                _ => {
                    if heading.is_empty() {
                        heading_start = found.start();
                    }
                    heading.push(token);
                }
            }
        }
        included
    }
}

impl Definition {
    /// Parses `heading`, the tokens before an opening brace. Returns `None` if they do not start a function.
    fn of(namespaces: &[String], heading: &[&str], is_java: bool) -> Option<Self> {
        let mut parts = heading.split(|&token| token == "(");
        let (before, after) = (parts.next()?, parts.next()?);
        let name = match before {
            [.., "::", _] | [.., "operator", _] | [] => return None,
            // A lambda that is given a name.
            [.., name, "=", "[", "]"] | [.., name, "="] | [.., name, "=", "function"] | [.., name] => *name,
        };
        if !name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return None;
        }
        let list = after.split(|&token| token == ")").next().unwrap_or_default();
        let parameters: Vec<&[&str]> = list.split(|&token| token == ",").collect();
        let is_integer = |tokens: &[&str]| !tokens.iter().any(|token| NOT_INTEGERS.contains(token));
        let required = parameters.iter().filter(|parameter| !parameter.contains(&"=")).count();
        let integers = parameters.iter().take_while(|parameter| is_integer(parameter)).count();
        let result = before.split(|&token| token == name).next().unwrap_or_default();
        let can_be_called = is_integer(result) && (!is_java || before.contains(&"static"));
        let last_word = |tokens: &&[&str]| {
            tokens.iter().take_while(|&&token| token != "=").last().map(|word| word.to_string())
        };
        let scopes = namespaces.iter().map(String::as_str).filter(|name| !name.is_empty());
        Some(Self {
            name: Vec::from_iter(scopes.chain([name])).join("::"),
            parameters: parameters.iter().filter_map(last_word).collect(),
            takes: if can_be_called { required..integers + 1 } else { 0..0 },
        })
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
            false,
        );
        assert_eq!(included, ["mine.h"]);
        assert_eq!(found.taking(4), ["plain", "mine::inner", "linked"]);
        assert!(
            ["show", "text", "main"].into_iter().all(|name| found.has(name)) && found.functions.len() == 6
        );
    }

    #[test]
    fn a_java_class_has_static_methods_and_a_main() {
        let main = "public static void main(String[] a) throws Exception { if (true) { } }";
        let source = format!(
            "import a.B; public class P {{ int f(int a, int b) {{ }} {main} static int g(int x, int y) {{ }} }}"
        );
        let found = Definitions::of_source(&source, true);
        assert_eq!(found.taking(2), ["g"]);
        assert_eq!(found.functions[2].parameters, ["x", "y"]);
        assert_eq!(&source[found.main.unwrap()], main);
    }
}
