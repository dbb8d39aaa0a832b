//! An exercise file: its parts, the cases of each part, and their marks.

mod case;
mod fields;
mod games;
mod read;
mod students_copy;

use std::path::{Path, PathBuf};

pub use case::{Case, Expected};
use rps_lab_bots::calls::{Coding, Kind, Question, Signature};
use rps_lab_core::error::Result;
use rps_lab_core::game::{Move, Outcome};
use rps_lab_core::limits;
use rps_lab_core::machine::{Mix, RuleTable, Word, mistake};
use rps_lab_core::strategies::classic;
use rps_lab_files::{decode, read_file};
use rps_lab_runs::players::Player;

use crate::late::LatePolicy;

/// An exercise. The starter file, the hand-out and the marks all come from it.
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
    #[doc(hidden)]
    pub description: Option<String>,
    /// The teacher's own starter file.
    #[doc(hidden)]
    pub starter: Option<PathBuf>,
    /// The teacher's own solution, which gives the answers that the file leaves out.
    #[doc(hidden)]
    pub solution: Option<PathBuf>,
    /// Whether `main` reads a part's number and its arguments, and prints the answer. A function can then be tested
    /// through `main` too.
    #[doc(hidden)]
    pub is_through_main: bool,
    /// Whether `check` may give code to paste for a marked part.
    #[doc(hidden)]
    pub gives_hints: bool,
    pub(crate) lateness: LatePolicy,
    #[doc(hidden)]
    pub parts: Vec<Part>,
    /// The files that it names, and last the file itself. They give the answers away.
    #[doc(hidden)]
    pub files: Vec<PathBuf>,
}

#[derive(Debug, Clone)]
pub struct Part {
    pub name: String,
    /// Whether `name` is a function's. If not, the part is about the whole program.
    pub is_function: bool,
    pub parameters: Vec<String>,
    pub requirement: Requirement,
    pub coding: Coding,
    /// A part that is judged by its score has one case, which shows that the function exists.
    pub cases: Vec<Case>,
    /// The language whose random numbers the answers depend on, if they do.
    pub random_in: Option<String>,
    pub marks: f64,
    pub description: Option<String>,
    pub is_all_or_nothing: bool,
    pub is_hidden: bool,
}

/// Where a part's cases come from.
#[derive(Debug, Clone)]
pub enum Requirement {
    /// One of the first exercise's strategies, by its name. It uses the `result` argument to tell who won, even if the
    /// two moves say otherwise.
    Classic(&'static str, classic::Rule),
    /// The move after each of the nine rounds, as player 1 and as player 2.
    Table([[Move; 9]; 2]),
    ScoreRound,
    /// The verdict on every game of three rounds.
    Judge,
    /// The judge's refusal of a game with a wrong character.
    InvalidMoves,
    /// The file lists the cases, or the values to combine.
    Listed,
    Score(Target),
    /// The students' copy of the file says only that the part exists.
    Withheld,
    /// The teacher gives its marks, so it has no cases.
    ByHand,
}

/// The mean expected score that a function must reach against `opponents`.
#[derive(Debug, Clone)]
pub struct Target {
    pub opponents: Vec<Player>,
    pub at_least: f64,
    /// A score from here up to `at_least` earns a share of the marks.
    pub partial_from: Option<f64>,
}

impl ExerciseFile {
    /// The first exercise: three strategies and a round scorer.
    pub fn assignment() -> Self {
        Self::from_toml(include_str!("assignment.toml")).expect("our own file is valid")
    }

    /// The second exercise: the judge of a game of three rounds.
    pub fn judge() -> Self {
        Self::from_toml(include_str!("judge.toml")).expect("our own file is valid")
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

    /// The title of the exercise file at `path`. Nothing that the file names is read or run.
    #[doc(hidden)]
    pub fn title_of(path: &Path) -> Option<String> {
        read::title_only(&mistake::with_plain_marks(&rps_lab_files::code_in(path)))
    }

    /// The same exercise, in which every function is tested through `main`.
    #[doc(hidden)]
    pub fn as_whole_program(&self) -> Self {
        let through_main = |(number, part): (usize, &Part)| {
            let cases = part.cases.iter().filter(|_| part.target().is_none());
            let cases = Vec::from_iter(
                cases.map(|case| if part.is_function { case.through_main(number) } else { case.clone() }),
            );
            (!cases.is_empty()).then(|| Part {
                is_function: false,
                requirement: Requirement::Listed,
                cases,
                ..part.clone()
            })
        };
        Self { parts: (1..).zip(&self.parts).filter_map(through_main).collect(), ..self.clone() }
    }

    /// Each case, with the place of its part.
    pub(crate) fn cases(&self) -> impl Iterator<Item = (usize, &Case)> {
        self.parts
            .iter()
            .enumerate()
            .flat_map(|(place, part)| part.cases.iter().map(move |case| (place, case)))
    }
}

impl Part {
    /// `None` for a part that tests the whole program, or that is withheld.
    pub fn signature(&self) -> Option<Signature> {
        if self.is_strategy() {
            return Some(Signature::of_strategy(&self.name, &self.coding));
        }
        let Question::Call { arguments, .. } = &self.cases.first()?.question else { return None };
        let kind = |place: usize| Kind::of_all(self.cases.iter().map(|case| &case.arguments()[place]));
        Some(Signature {
            name: self.name.clone(),
            parameters: (0..arguments.len()).map(kind).collect::<Option<_>>()?,
        })
    }

    /// Whether it is a function of the player's number and the last round.
    pub fn is_strategy(&self) -> bool {
        matches!(self.requirement, Requirement::Classic(..) | Requirement::Table(_) | Requirement::Score(_))
    }

    pub fn is_by_hand(&self) -> bool {
        matches!(self.requirement, Requirement::ByHand)
    }

    pub fn target(&self) -> Option<&Target> {
        if let Requirement::Score(target) = &self.requirement { Some(target) } else { None }
    }
}

impl Requirement {
    /// The rule, such as `stick` (repeat the last move), that gives the strategy's move as `player` after every round
    /// with this outcome. `None` if no single rule does.
    pub fn word_after(&self, player: u8, outcome: Outcome) -> Option<Word> {
        match self {
            Self::Classic(_, rule) => Some(rule(outcome)),
            Self::Table(sides) => {
                let after = sides[usize::from(player) - 1].map(Mix::pure);
                RuleTable { open: Mix::uniform(), after }.word_after(outcome)
            }
            _ => None,
        }
    }
}

impl Target {
    /// The share of the part's marks that a `score` earns.
    pub fn share(&self, score: f64) -> f64 {
        match self.partial_from {
            _ if score + rps_lab_core::analysis::TOLERANCE >= self.at_least => 1.0,
            Some(from) => ((score - from) / (self.at_least - from)).max(0.0),
            None => 0.0,
        }
    }
}
