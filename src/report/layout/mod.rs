//! Results for the terminal: a file for each kind.

mod analysis;
mod checks;
mod evaluation;
mod evolution;
mod explanation;
mod fit;
mod grades;
mod groups;
mod improvement;
mod list;
mod single_match;
mod tournament;
mod tuning;

use comfy_table::{CellAlignment, Table, presets};
use rps_lab_core::engine::ForfeitSummary;
use rps_lab_core::text::printable;
use rps_lab_runs::players::LeftOut;
use textwrap::{WordSeparator, WordSplitter};

use super::{Style, words};

/// Sentences are hard to read any wider.
const WIDEST_SENTENCE: usize = 100;

/// Text under construction. Everything that enters is made printable here.
struct Page {
    text: String,
    style: Style,
}

impl Page {
    fn new(style: Style) -> Self {
        Self { text: String::new(), style }
    }

    /// Starts a new paragraph.
    fn gap(&mut self) -> &mut Self {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
        self
    }

    fn wrapped(&self, sentence: &str, indents: [&str; 2]) -> String {
        let options = textwrap::Options::new(self.style.width.min(WIDEST_SENTENCE))
            .word_separator(WordSeparator::AsciiSpace)
            .word_splitter(WordSplitter::NoHyphenation)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
            .break_words(false)
            .initial_indent(indents[0])
            .subsequent_indent(indents[1]);
        textwrap::fill(&printable(sentence), options)
    }

    fn line(&mut self, line: &str, is_emphasised: bool) -> &mut Self {
        let (on, off) = if is_emphasised && self.style.colour { ("\x1b[1m", "\x1b[0m") } else { ("", "") };
        self.text.extend([on, line.trim_end(), off, "\n"]);
        self
    }

    fn say(&mut self, sentence: &str) -> &mut Self {
        self.line(&self.wrapped(sentence, ["", ""]), false)
    }

    fn heading(&mut self, sentence: &str) -> &mut Self {
        self.gap();
        self.line(&self.wrapped(sentence, ["", ""]), true)
    }

    fn bullet(&mut self, sentence: &str) -> &mut Self {
        self.line(&self.wrapped(sentence, ["  - ", "    "]), false)
    }

    /// Lines as they are, indented.
    fn quote(&mut self, text: &str) -> &mut Self {
        for line in text.lines() {
            self.line(&format!("    {}", printable(line)), false);
        }
        self
    }

    /// A column whose title starts with `<` is text and stands left; the others stand right.
    fn lay_out(titles: &[&str], rows: impl IntoIterator<Item = impl AsRef<[String]>>) -> Vec<String> {
        let mut table = Table::new();
        table
            .load_style(presets::NOTHING)
            .set_header(titles.iter().map(|title| printable(title.strip_prefix('<').unwrap_or(title))));
        for row in rows {
            table.add_row(row.as_ref().iter().map(|cell| printable(cell)));
        }
        for (index, (column, title)) in table.column_iter_mut().zip(titles).enumerate() {
            column.set_padding((if index == 0 { 0 } else { 2 }, 0));
            column.set_cell_alignment(if title.starts_with('<') {
                CellAlignment::Left
            } else {
                CellAlignment::Right
            });
        }
        table.lines().collect()
    }

    fn table(&mut self, titles: &[&str], rows: impl IntoIterator<Item = impl AsRef<[String]>>) -> &mut Self {
        self.laid_out(&Self::lay_out(titles, rows))
    }

    fn laid_out(&mut self, lines: &[String]) -> &mut Self {
        for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            self.line(line, index == 0);
        }
        self
    }

    fn forfeits(&mut self, all: &[ForfeitSummary]) -> &mut Self {
        for (sentence, detail) in words::forfeits(all) {
            self.gap().say(&sentence).quote(detail);
        }
        self
    }

    fn left_out(&mut self, all: &[LeftOut]) -> &mut Self {
        if !all.is_empty() {
            self.heading("Left out");
        }
        for LeftOut { name, reason, .. } in all {
            let (first, rest) = reason.split_once('\n').unwrap_or((reason, ""));
            self.bullet(&format!("{name}: {first}")).quote(rest);
        }
        self
    }

    /// Whether to show a part that only `--all` asks for. If not, it says that there is one.
    fn wants(&mut self, detail: &str) -> bool {
        if !self.style.all {
            self.gap().say(&format!("Add --all to see {detail}."));
        }
        self.style.all
    }

    fn note(&mut self, sentence: Option<String>) -> &mut Self {
        if let Some(sentence) = sentence {
            self.gap().say(&sentence);
        }
        self
    }
}

/// An exact score, to one decimal unless it is whole. One that is nearly 0 keeps three, so that its sign shows.
fn exact(score: f64) -> String {
    words::signed(score, if score.abs() < 1.0 { 3 } else { 1 })
        .trim_end_matches('0')
        .trim_end_matches('.')
        .into()
}

/// The same, for an amount whose direction the sentence gives.
fn amount(score: f64) -> String {
    exact(score.abs()).trim_start_matches('+').into()
}

/// Such as "1 point" or "388.4 points".
fn in_points(score: f64) -> String {
    let amount = amount(score);
    format!("{amount} point{}", if amount == "1" { "" } else { "s" })
}
