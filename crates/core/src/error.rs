//! The library's one error type.

use std::fmt::Display;
use std::path::Path;

/// A result whose error is an [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Something that stopped the work. The message names the cause, the place and the remedy.
///
/// A bot's crash is no error: it is a [`Forfeit`](crate::engine::Forfeit) in the results.
///
/// ```
/// use rps_lab::{ErrorKind, Player};
///
/// let error = Player::parse("cylce").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Input);
/// assert!(error.to_string().contains("Did you mean `cycle`?"));
/// ```
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// Those that `message` names, in backquotes.
    settings: Vec<&'static str>,
}

/// The broad class of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument, or the contents of a file, cannot be used.
    Input,
    /// One player's or student's code cannot be run here, which may be no fault of that code.
    Unavailable,
    /// The system refused: a missing file, a full disk, no interpreter.
    System,
    /// The run was [cancelled](crate::cancel::Cancel), or `interrupt` was called.
    Interrupted,
    /// Whoever was reading the run's output as it went has stopped.
    ClosedPipe,
}

impl Error {
    /// An error of your own, for a [`Backend`](crate::engine::Backend) to end a run with.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), settings: Vec::new() }
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The message, with each setting that it names spelt as your own interface spells it.
    ///
    /// ```
    /// let error = rps_lab::check(Vec::new(), &rps_lab::Settings::new().jobs(0)).unwrap_err();
    /// assert!(error.to_string().starts_with("`jobs` must be"));
    /// assert!(error.naming_settings(|setting| format!("--{setting}")).starts_with("--jobs must be"));
    /// ```
    pub fn naming_settings(&self, spell: impl Fn(&str) -> String) -> String {
        let respell =
            |message: String, setting: &&str| message.replace(&format!("`{setting}`"), &spell(setting));
        self.settings.iter().fold(self.message.clone(), respell)
    }

    /// Marks a word of the message, in backquotes, as the name of a setting.
    #[doc(hidden)]
    pub fn about(mut self, setting: &'static str) -> Self {
        self.settings.push(setting);
        self
    }

    /// Puts `text` after the message.
    #[doc(hidden)]
    pub fn followed_by(self, text: &str) -> Self {
        Self { message: self.message + text, ..self }
    }

    #[doc(hidden)]
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    #[doc(hidden)]
    pub fn system(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::System, message)
    }

    #[doc(hidden)]
    pub fn unavailable(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unavailable, message)
    }

    /// Whether a run could go on without the player or the student that this error is about.
    #[doc(hidden)]
    pub fn concerns_one_entry(&self) -> bool {
        matches!(self.kind, ErrorKind::Input | ErrorKind::Unavailable)
    }

    #[doc(hidden)]
    pub fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    /// "cannot `action` `path`: `cause`".
    #[doc(hidden)]
    pub fn file(action: &str, path: &Path, cause: impl Display) -> Self {
        // The system's number for the error means nothing to a user, and the words before it say the same.
        let mut cause = cause.to_string();
        if let Some((words, rest)) = cause.split_once(" (os error ") {
            cause = format!("{words}{}", rest.split_once(')').map_or("", |(_, after)| after));
        }
        Self::system(format!("cannot {action} {}: {cause}", path.display()))
    }

    /// The failure to write `target`. It is a [`ErrorKind::ClosedPipe`] if whoever was reading has stopped.
    pub fn writing(target: impl Display, cause: std::io::Error) -> Self {
        let is_closed = cause.kind() == std::io::ErrorKind::BrokenPipe;
        Self::new(
            if is_closed { ErrorKind::ClosedPipe } else { ErrorKind::System },
            format!("cannot write {target}: {cause}"),
        )
    }

    /// Puts the place in front of the message.
    #[doc(hidden)]
    pub fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}
