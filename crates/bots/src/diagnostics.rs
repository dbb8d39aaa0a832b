//! Tidies a compiler's output so that it can be shown to a student.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex_lite::Regex;
use rps_lab_core::text::printable;

/// The name of the file that holds a wrapper's code. Students did not write it, so messages leave it out.
pub const WRAPPER_FILE: &str = "rps-wrapper";
const ERROR_LINES_KEPT: usize = 12;
const WARNINGS_KEPT: usize = 10;

/// The first error and the lines just after it. Random names of object files are replaced with a fixed name.
pub fn errors(message: &str) -> Option<String> {
    let object_file = Regex::new(r"\b(cc\w{6}|\w+-[0-9a-f]{6})\.o\b").expect("the pattern is valid");
    let (message, wrapper) = (object_file.replace_all(message, "entry.o"), format!("{WRAPPER_FILE}:"));
    let lines =
        message.lines().filter(|line| !line.contains(&wrapper) || line.contains("undefined reference"));
    let lines = lines.map(|line| line.rsplit(&wrapper).next().unwrap_or(line));
    let lines = Vec::from_iter(lines.map(|line| printable(&line.replace('\t', "    "))));
    let is_error = |line: &String| {
        let is_quoted_source = line.starts_with(' ') && line.contains(" | ");
        ["error", "undefined reference", "multiple definition"].iter().any(|word| line.contains(word))
            && !line.contains(": warning: ")
            && !is_quoted_source
    };
    let first = lines.iter().position(is_error).unwrap_or(0);
    Some(lines[first..].iter().take(ERROR_LINES_KEPT).cloned().collect::<Vec<_>>().join("\n"))
        .filter(|text| !text.is_empty())
}

/// The option of GCC and Clang that warns of a function that can end without a `return`.
const MISSING_RETURN_OPTION: &str = "-Wreturn-type";

pub fn warns_of_missing_return(message: &str) -> bool {
    message.contains(&format!("[{MISSING_RETURN_OPTION}]"))
}

/// The warnings of GCC or Clang about the entry's own files, each as `FILE:LINE: TEXT`.
///
/// A `main` that was renamed gets a warning that it does not deserve, if it has no `return`. So that warning is left
/// out for `main_lines`.
pub fn warnings(message: &str, main_lines: Option<RangeInclusive<usize>>) -> Vec<String> {
    static WARNING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^([^/\n].*?):(\d+):\d+: warning: (.*?)(?: \[(-W\S+)\])?$")
            .expect("the pattern is valid")
    });
    let own = WARNING.captures_iter(message).filter(|found| &found[1] != WRAPPER_FILE);
    let mut warnings = Vec::from_iter(own.filter_map(|found| {
        let text = match found.get(4).is_some_and(|option| option.as_str() == MISSING_RETURN_OPTION) {
            true if main_lines
                .as_ref()
                .is_some_and(|lines| found[2].parse().is_ok_and(|line| lines.contains(&line))) =>
            {
                return None;
            }
            true => "this function can reach its end without a `return`, and its result is then garbage",
            false => &found[3],
        };
        Some(printable(&format!("{}:{}: {text}", &found[1], &found[2])))
    }));
    warnings.dedup();
    if warnings.len() > WARNINGS_KEPT {
        let others = warnings.drain(WARNINGS_KEPT - 1..).count();
        warnings.push(format!("and {others} more warnings"));
    }
    warnings
}

/// Whether the compiler says that a signal ended one of its own helper programs.
pub fn was_killed(message: &str) -> bool {
    static KILLED: LazyLock<Regex> = LazyLock::new(|| {
        let signals = "Killed|Terminated|Hangup|Interrupt";
        Regex::new(&format!(r"(?m)^[^\s:]+: (fatal |internal compiler )?error: .*\b({signals})\b"))
            .expect("the pattern is valid")
    });
    KILLED.is_match(message)
}
