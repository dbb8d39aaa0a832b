//! An exercise file: the functions that students write, the rule for each, and its marks.

mod read;

use std::path::{Path, PathBuf};

use rps_lab_core::error::Result;
use rps_lab_core::game::{Move, Outcome};
use rps_lab_core::limits;
use rps_lab_core::machine::{Mix, RuleTable, Word, mistake};
use rps_lab_core::strategies::classic;
use rps_lab_files::{decode, read_file};
use rps_lab_runs::players::Player;

const STRATEGY_PARAMETERS: &[&str] =
    &["player", "previous_result", "previous_play", "opponent_previous_play"];
const SCORER_PARAMETERS: &[&str] = &["player1_play", "player2_play"];

/// An exercise whose parts are functions. The starter file, the hand-out and the marks all come from it.
///
/// ```
/// use rps_lab::ExerciseFile;
///
/// let text = "[[parts]]\nfunction = 'mirror'\nlike = 'copy'\nmarks = 10";
/// assert!(ExerciseFile::from_toml(text)?.handout().contains("mirror"));
/// # Ok::<(), rps_lab::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct ExerciseFile {
    #[doc(hidden)]
    pub title: String,
    /// The teacher's own starter file.
    #[doc(hidden)]
    pub starter: Option<PathBuf>,
    #[doc(hidden)]
    pub parts: Vec<Part>,
    /// The file itself and those that it names. They give the answers away.
    #[doc(hidden)]
    pub files: Vec<PathBuf>,
}

#[derive(Debug, Clone)]
pub struct Part {
    pub function: &'static str,
    pub requirement: Requirement,
    pub marks: f64,
    pub description: Option<String>,
    pub is_all_or_nothing: bool,
    pub is_hidden: bool,
}

#[derive(Debug, Clone)]
pub enum Requirement {
    /// One of the first exercise's strategies. It uses the `result` argument to tell who won, even if the two
    /// moves say otherwise.
    Classic(classic::Rule),
    /// The move after each of the nine rounds.
    Table([Move; 9]),
    ScoreRound,
    /// The function's mean expected score against `opponents` must be `at_least` or more.
    Score {
        opponents: Vec<Player>,
        at_least: f64,
    },
}

impl ExerciseFile {
    /// The first exercise: three strategies and a round scorer.
    pub fn assignment() -> Self {
        Self::from_toml(include_str!("assignment.toml")).expect("our own file is valid")
    }

    /// Reads the file at `path`. Paths in the file are relative to its folder.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = read_file(path, limits::SOURCE_BYTES)?;
        let read = |source: &str| read::exercise(source, path.parent().unwrap_or(path));
        let mut exercise = mistake::read_toml(&decode(&bytes), &path.display().to_string(), read)?;
        exercise.files.push(path.into());
        Ok(exercise)
    }

    /// Reads the text of an exercise file. Paths in it are relative to the working directory.
    pub fn from_toml(text: &str) -> Result<Self> {
        mistake::read_toml(&decode(text.as_bytes()), "exercise", |source| read::exercise(source, "".as_ref()))
    }
}

impl Part {
    pub fn parameters(&self) -> &'static [&'static str] {
        if matches!(self.requirement, Requirement::ScoreRound) {
            SCORER_PARAMETERS
        } else {
            STRATEGY_PARAMETERS
        }
    }
}

impl Requirement {
    /// The rule, such as `stick` (repeat the last move), that gives the strategy's move after every round
    /// with this outcome. `None` if no single rule does.
    pub fn word_after(&self, outcome: Outcome) -> Option<Word> {
        match self {
            Self::Classic(rule) => Some(rule(outcome)),
            Self::Table(moves) => {
                RuleTable { open: Mix::uniform(), after: moves.map(Mix::pure) }.word_after(outcome)
            }
            _ => None,
        }
    }
}
