//! A mistake in a strategy file, shown at its spot.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::error::Error;

pub struct Mistake {
    pub span: Range<usize>,
    pub message: String,
}

impl Mistake {
    pub fn shown_in(self, source: &str, origin: &str) -> Error {
        /// Longer lines are not quoted: they are no hand-written strategy.
        const LONGEST_LINE: usize = 2_000;
        let start = source.floor_char_boundary(self.span.start);
        let line_start = source[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line = source[line_start..].lines().next().unwrap_or("");
        let number = source[..start].matches('\n').count() + 1;
        let column = source[line_start..start].chars().count() + 1;
        let mut message = format!("{origin}:{number}:{column}: {}", self.message);
        if !line.is_empty() && line.len() <= LONGEST_LINE {
            let end = line.floor_char_boundary(self.span.end.max(start) - line_start);
            let spot = AnnotationKind::Primary.span(start - line_start..end);
            let snippet = Snippet::source(line).line_start(number).annotation(spot);
            message += "\n";
            message += &Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
        }
        Error::input(message)
    }
}
