//! The file that a student starts from. It builds as it is.

mod functions;
mod main_function;

use std::path::Path;
use std::str::FromStr;

use StarterLanguage::*;
pub use functions::placeholder;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_core::text::{excerpt, printable};
use rps_lab_files::{FileKind, is_python, read_source};

use super::file::ExerciseFile;

/// A file with this comment came from here, so its `main` can be compared with ours.
pub const KEEP_MAIN: &str = "Do not change main.";
/// The comment that starts with this names the file's exercise, so that `check` holds it to the right rules.
const EXERCISE_LABEL: &str = "This is the starter file of the exercise: ";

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
    /// JavaScript, for Node.js.
    JavaScript,
}

impl FromStr for StarterLanguage {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_lowercase().as_str() {
            "cpp" | "c++" => Ok(Cpp),
            "c" => Ok(C),
            "python" | "py" => Ok(Python),
            "java" => Ok(Java),
            "javascript" | "js" => Ok(JavaScript),
            _ => Err(Error::input(format!(
                "the language is cpp, c, python, java or javascript, not `{}`",
                excerpt(name)
            ))),
        }
    }
}

/// `text` on one line, in which nothing can end a comment or draw the next line into it.
fn harmless(text: &str) -> String {
    // A backslash joins lines in C, and starts an escape in Java, even in a comment.
    printable(&Vec::from_iter(text.split_whitespace()).join(" "))
        .replace('\\', "\u{ff3c}")
        .replace("??/", "?? /")
}

/// The title of the exercise whose starter file `source` came from, if it says.
pub fn exercise_label(source: &str) -> Option<&str> {
    let mut comments =
        source.lines().take(10).filter_map(|line| line.strip_prefix("// ").or(line.strip_prefix("# ")));
    comments.find_map(|comment| comment.strip_prefix(EXERCISE_LABEL)).map(str::trim_end)
}

/// Whether the [`exercise_label`] of a starter file stands for this `title`.
pub fn is_label_of(label: &str, title: &str) -> bool {
    harmless(title) == label
}

impl StarterLanguage {
    /// The language that a file's name shows.
    #[doc(hidden)]
    pub fn of(path: &Path) -> Option<Self> {
        if is_python(path) { Some(Python) } else { FileKind::of(path).language()?.name.parse().ok() }
    }

    fn comment_start(self) -> &'static str {
        if self == Python { "# " } else { "// " }
    }

    fn comment(self, text: &str) -> String {
        let start = self.comment_start();
        let options = textwrap::Options::new(96).initial_indent(start).subsequent_indent(start);
        textwrap::fill(&harmless(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation)) + "\n"
    }
}

impl ExerciseFile {
    /// The teacher's own starter file if it is in `language`, and otherwise one that follows from the parts.
    pub fn starter(&self, language: StarterLanguage) -> Result<String> {
        if let Some(own) = self.starter.as_deref().filter(|file| StarterLanguage::of(file) == Some(language))
        {
            return read_source(own);
        }
        if let (C, Some(part)) =
            (language, self.parts.iter().find(|part| part.is_function && part.name.contains('.')))
        {
            return Err(Error::input(format!(
                "`{}` is a method, and C has none; choose another language",
                part.name
            )));
        }
        Ok(self.with_answers(&Settings::new())?.generated_starter(language))
    }

    /// The exercise must have its answers, since they give the functions' types.
    pub(crate) fn generated_starter(&self, language: StarterLanguage) -> String {
        let check = match cfg!(browser) {
            true => Some("Press Run to test your work at any time.".into()),
            false => {
                self.files.is_empty().then(|| "Test your work at any time with: rps check YOUR_FILE".into())
            }
        };
        let paragraphs = self.conventions().into_iter().chain(check).map(|text| language.comment(&text));
        let label = format!("{}{EXERCISE_LABEL}{}\n", language.comment_start(), harmless(&self.title));
        let top = Vec::from_iter([label].into_iter().chain(paragraphs));
        let top = top.join(&format!("{}\n", language.comment_start().trim_end()));
        let (classes, functions) = (functions::classes(self, language), functions::free(self, language));
        let body = functions + &main_function::of(self, language);
        let has_text = body.contains("std::string") || classes.contains("std::string");
        let has_truth = body.contains("bool ");
        match language {
            Cpp => {
                let strings = if has_text { "#include <string>\n" } else { "" };
                format!("{top}\n#include <iostream>\n{strings}\n{classes}{body}")
            }
            C => format!(
                "{top}\n{}#include <stdio.h>\n\n{body}",
                if has_truth { "#include <stdbool.h>\n" } else { "" }
            ),
            // Python would take the word `coding:` in one of the first two lines for the file's encoding.
            Python => format!("#!/usr/bin/env python3\n#\n{top}\nimport sys\n\n\n{classes}{body}"),
            // The class is not public, so that the file can have any name.
            Java => format!(
                "{top}\nimport java.util.Scanner;\n\nclass Solution {{\n{}}}\n{}",
                textwrap::indent(&body, "    "),
                if classes.is_empty() { String::new() } else { format!("\n{}\n", classes.trim_end()) }
            ),
            JavaScript => format!("{top}\n{classes}{body}"),
        }
    }
}
