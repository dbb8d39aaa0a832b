//! The file that a student starts from. It builds as it is.

use std::path::Path;
use std::str::FromStr;

use StarterLanguage::*;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::{excerpt, printable};
use rps_lab_files::{FileKind, is_python, read_source};

use super::file::{ExerciseFile, Part};

/// A file with this comment came from here, so its `main` can be compared with ours.
pub const KEEP_MAIN: &str = "Do not change main.";
/// What a function of the starter file returns. It is never a right answer.
pub const NOT_WRITTEN: &str = "-1";

pub const JUDGE_TITLE: &str = "The judge";
pub const JUDGE_TASK: &str = "Two players play three rounds of rock, paper, scissors. The input has a line for each \
    player, with three capital letters and a space between them: R for rock, P for paper and S for scissors. Rock beats \
    scissors, scissors beat paper, and paper beats rock. If any letter is not R, P or S, print `Moves invalid!`. \
    Otherwise print `Player 1 won!` or `Player 2 won!` for the player who won more rounds, or else `It's a draw!`.";

/// A language that a starter file can be in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum StarterLanguage {
    /// C++.
    Cpp,
    /// C.
    C,
    /// Python.
    Python,
    /// Java.
    Java,
}

impl FromStr for StarterLanguage {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_lowercase().as_str() {
            "cpp" | "c++" => Ok(Cpp),
            "c" => Ok(C),
            "python" | "py" => Ok(Python),
            "java" => Ok(Java),
            _ => {
                Err(Error::input(format!("the language is cpp, c, python or java, not `{}`", excerpt(name))))
            }
        }
    }
}

impl StarterLanguage {
    /// The language that a file's name shows.
    #[doc(hidden)]
    pub fn of(path: &Path) -> Option<Self> {
        if is_python(path) { Some(Python) } else { FileKind::of(path).language()?.name.parse().ok() }
    }

    /// `text` as lines of comment. Nothing in it can end the comment, or draw the next line into it.
    fn comment(self, text: &str) -> String {
        let start = if self == Python { "# " } else { "// " };
        // A backslash joins lines in C, and starts an escape in Java, even in a comment.
        let text = printable(&Vec::from_iter(text.split_whitespace()).join(" "))
            .replace('\\', "\u{ff3c}")
            .replace("??/", "?? /");
        let options = textwrap::Options::new(96).initial_indent(start).subsequent_indent(start);
        textwrap::fill(&text, options) + "\n"
    }

    /// `body` has the functions and `main`.
    fn file<'a>(self, paragraphs: impl IntoIterator<Item = &'a str>, body: &str) -> String {
        let blank = if self == Python { "#\n" } else { "//\n" };
        let top = Vec::from_iter(paragraphs.into_iter().map(|text| self.comment(text))).join(blank);
        match self {
            Cpp => format!("{top}\n#include <iostream>\n\n{body}"),
            C => format!("{top}\n#include <stdio.h>\n\n{body}"),
            // Python would take the word `coding:` in one of the first two lines for the file's encoding.
            Python => format!("#!/usr/bin/env python3\n#\n{top}\nimport sys\n\n\n{body}"),
            // The class is not public, so that the file can have any name.
            Java => format!(
                "{top}\nimport java.util.Scanner;\n\nclass Solution {{\n{}}}\n",
                textwrap::indent(body, "    ")
            ),
        }
    }

    fn function(self, part: &Part) -> String {
        let (name, comment) = (part.function, self.comment(&part.task()));
        let typed = || Vec::from_iter(part.parameters().iter().map(|name| format!("int {name}"))).join(", ");
        let (todo, modifier) =
            ("Replace this line with your code.", if self == Java { "static " } else { "" });
        match self {
            Python => format!(
                "{comment}def {name}({}):\n    return {NOT_WRITTEN}  # {todo}\n\n\n",
                part.parameters().join(", ")
            ),
            _ => format!(
                "{comment}{modifier}int {name}({}) {{\n    return {NOT_WRITTEN}; // {todo}\n}}\n\n",
                typed()
            ),
        }
    }

    /// The line of `main` that calls the function with this number.
    fn call(self, number: usize, part: &Part) -> String {
        let call = format!(
            "{}({})",
            part.function,
            ["n[1]", "n[2]", "n[3]", "n[4]"][..part.parameters().len()].join(", ")
        );
        match self {
            Cpp => format!("    if (n[0] == {number}) std::cout << {call} << std::endl;\n"),
            C => format!("    if (n[0] == {number}) printf(\"%d\\n\", {call});\n"),
            Python => format!("    if n[0] == {number}:\n        print({call})\n"),
            Java => format!("    if (n[0] == {number}) System.out.println({call});\n"),
        }
    }

    /// The code before and after the calls in `main`. It reads a function's number, and then as many
    /// arguments as that function takes.
    fn main(self, scorers: &[usize]) -> [String; 2] {
        let tests = Vec::from_iter(scorers.iter().map(|number| format!("n[0] == {number}")));
        let count = if tests.is_empty() { "4".into() } else { format!("({} ? 2 : 4)", tests.join(" || ")) };
        let before = match self {
            Cpp => format!(
                "int main() {{\n    int n[5] = {{0}};\n    std::cin >> n[0];\n    for (int i = 1; i <= {count}; i++) std::cin >> n[i];\n"
            ),
            C => format!(
                "int main(void) {{\n    int n[5] = {{0}};\n    if (scanf(\"%d\", &n[0]) != 1) return 1;\n    \
                 for (int i = 1; i <= {count}; i++)\n        if (scanf(\"%d\", &n[i]) != 1) return 1;\n"
            ),
            Python => "def main():\n    n = [int(word) for word in sys.stdin.readline().split()]\n".into(),
            Java => format!(
                "public static void main(String[] arguments) {{\n    Scanner input = new Scanner(System.in);\n    \
                 int[] n = {{input.nextInt(), 0, 0, 0, 0}};\n    for (int i = 1; i <= {count}; i++) n[i] = input.nextInt();\n"
            ),
        };
        let after = [
            "    return 0;\n}\n",
            "    return 0;\n}\n",
            "\n\nif __name__ == \"__main__\":\n    main()\n",
            "}\n",
        ];
        [before, after[self as usize].into()]
    }

    /// The starter file for [`judge`](crate::judge).
    pub fn judge(self) -> String {
        let bodies = [
            include_str!("judge.cpp.in"),
            include_str!("judge.c.in"),
            include_str!("judge.py.in"),
            include_str!("judge.java.in"),
        ];
        self.file(
            [JUDGE_TITLE, JUDGE_TASK, "Test your work with: rps check YOUR_FILE"],
            bodies[self as usize],
        )
    }
}

impl ExerciseFile {
    /// The teacher's own starter file if it is in `language`, and otherwise one that follows from the parts.
    pub fn starter(&self, language: StarterLanguage) -> Result<String> {
        let own = self.starter.as_deref().filter(|file| StarterLanguage::of(file) == Some(language));
        own.map_or_else(|| Ok(self.generated_starter(language)), read_source)
    }

    pub(crate) fn generated_starter(&self, language: StarterLanguage) -> String {
        let numbered = || (1..).zip(&self.parts);
        let scorers =
            Vec::from_iter(numbered().filter(|(_, part)| part.parameters().len() == 2).map(|entry| entry.0));
        let [before, after] = language.main(&scorers);
        let example = if scorers.contains(&1) { "1 1 2" } else { "1 1 2 1 2" };
        let mut body = String::from_iter(self.parts.iter().map(|part| language.function(part)));
        body += &language.comment(&format!(
            "{KEEP_MAIN} It reads a line with the number of a function and then its arguments, such as {example}, and \
             prints what the function returns."
        ));
        body += &(before
            + &String::from_iter(numbered().map(|(number, part)| language.call(number, part)))
            + &after);
        let check = self.files.is_empty().then_some("Test your work at any time with: rps check YOUR_FILE");
        language.file([self.title.as_str()].into_iter().chain(self.conventions()).chain(check), &body)
    }
}
