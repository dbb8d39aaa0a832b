//! The judge of CSESoc's COMP1511 revision problem "Scissors Paper Rock": two lines of moves.
//!
//! ```
//! use rps_lab::judge::{Game, Verdict, strict};
//!
//! let game = Game::parse(b"scissors, paper, rock\r\nrrs")?;
//! assert_eq!(game.verdict(), Verdict::Player1);
//! assert_eq!(strict(b"S P R\nR R S\n").to_string(), "Player 1 won!");
//! assert_eq!(strict(b"SPR\nRRS\n"), Verdict::Invalid);
//! # Ok::<(), rps_lab::Error>(())
//! ```

pub use rps_lab_records::{Game, Verdict};

/// Judges as the exercise specifies: input in any other format is [`Verdict::Invalid`].
pub fn strict(input: &[u8]) -> Verdict {
    Game::parse_strict(input).map_or(Verdict::Invalid, |game| game.verdict())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::file::ExerciseFile;

    #[test]
    fn both_of_our_judges_pass_every_case_of_the_exercise() {
        let exercise = ExerciseFile::judge();
        assert_eq!(exercise.cases().count(), 741);
        for (_, case) in exercise.cases() {
            let (input, answer) = (case.input(0), case.expected.as_ref().unwrap().plain());
            let lenient = Game::parse(input.as_bytes()).map_or(Verdict::Invalid, |game| game.verdict());
            assert_eq!(
                [strict(input.as_bytes()), lenient].map(|verdict| verdict.to_string()),
                [&*answer; 2],
                "{input}"
            );
        }
    }
}
