//! Reads a TOML file that a person has written, and reports each mistake with its line and column.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::Error;
use crate::text;
use crate::text::{excerpt, suggestion};

pub type Value<'a> = Spanned<DeValue<'a>>;
pub type Parsed<T> = Result<T, Mistake>;

pub fn at<T>(spot: &Spanned<T>, message: impl Into<String>) -> Mistake {
    Mistake { span: spot.span(), message: message.into() }
}

/// `origin` names the file in a message.
pub fn read_toml<T>(
    source: &str,
    origin: &str,
    read: impl FnOnce(&str) -> Parsed<T>,
) -> crate::error::Result<T> {
    text::check_no_nul(source).map_err(|error| error.at(origin))?;
    let source = with_plain_marks(source);
    read(&source).map_err(|mistake| mistake.shown_in(&source, origin))
}

/// Replaces curly quotes and unusual spaces, which word processors and web pages insert, with ASCII ones.
pub fn with_plain_marks(source: &str) -> String {
    let plain = |c| match c {
        '\u{201c}' | '\u{201d}' => '"',
        '\u{2018}' | '\u{2019}' => '\'',
        '\n' | '\t' => c,
        _ if text::is_blank(c) => ' ',
        _ => c,
    };
    source.chars().map(plain).collect()
}

/// The values of the keys `names`, in any letter case. Any other key is a mistake.
pub fn fields<'a, const N: usize>(
    table: &'a DeTable<'a>,
    names: [&str; N],
) -> Parsed<[Option<&'a Value<'a>>; N]> {
    let mut found = [None; N];
    for (key, value) in table {
        let text = key.get_ref();
        let Some(index) = names.iter().position(|name| name.eq_ignore_ascii_case(text)) else {
            let hint = suggestion(text, names);
            return Err(at(
                key,
                format!("unknown key `{}`.{hint} Allowed here: {}", excerpt(text), names.join(", ")),
            ));
        };
        if found[index].replace(value).is_some() {
            return Err(at(key, format!("`{}` is given twice; remove one", names[index])));
        }
    }
    Ok(found)
}

pub struct Mistake {
    pub span: Range<usize>,
    pub message: String,
}

impl Mistake {
    pub fn shown_in(self, source: &str, origin: &str) -> Error {
        /// A longer line is not quoted in the message, since a person is unlikely to have written it.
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
