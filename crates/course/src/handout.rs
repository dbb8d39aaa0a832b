//! An exercise in words, for the hand-out and for the comments of a starter file.

use rps_lab_core::game::{Outcome, Round};
use rps_lab_core::text::{listed, printable};
use rps_lab_runs::players::Player;

use super::file::{ExerciseFile, Part, Requirement};

pub const NUMBERS: &str = "A move is 1 (rock), 2 (paper) or 3 (scissors). Rock beats scissors, scissors beat paper, and \
    paper beats rock. The result of a round is 0 for a tie, and otherwise the number of the player who won, 1 or 2.";
pub const STRATEGY_ARGUMENTS: &str = "A strategy returns your next move. `player` is your own number, 1 or 2. \
    `previous_result` is the result of the last round, so you won if it equals `player`. `previous_play` is the move \
    that you threw in that round, and `opponent_previous_play` is the move that your opponent threw.";

impl ExerciseFile {
    /// The task for students, in Markdown. It gives away no answer of a hidden part.
    pub fn handout(&self) -> String {
        let mut paragraphs = vec![format!("# {}", printable(&self.title))];
        paragraphs.push(
            "Write these functions in the starter file. Keep their names, and do not change `main`.".into(),
        );
        paragraphs.extend(self.conventions().map(String::from));
        for part in &self.parts {
            let marks = format!("{} mark{}", part.marks, if part.marks == 1.0 { "" } else { "s" });
            paragraphs.push(format!("## `{}` ({marks})", part.function));
            paragraphs.push(format!("`{}({})`", part.function, part.parameters().join(", ")));
            paragraphs.push(part.task());
            paragraphs.extend(
                part.is_all_or_nothing.then(|| "This part earns marks only if every case passes.".into()),
            );
            paragraphs
                .extend(part.is_hidden.then(|| "The feedback does not show the cases of this part.".into()));
        }
        let check = match self.files.last() {
            Some(file) => format!(
                "If you were given the exercise file, `rps check YOUR_FILE --exercise {}`",
                printable(&rps_lab_files::name_of(file))
            ),
            None => "`rps check YOUR_FILE`".into(),
        };
        paragraphs.push(format!(
            "## Testing your work\n\n{check} tests each function that you have written so far."
        ));
        paragraphs.join("\n\n") + "\n"
    }

    /// What the numbers and the parameters mean.
    pub(super) fn conventions(&self) -> impl Iterator<Item = &str> {
        let has_strategy = self.parts.iter().any(|part| !matches!(part.requirement, Requirement::ScoreRound));
        [NUMBERS].into_iter().chain(has_strategy.then_some(STRATEGY_ARGUMENTS))
    }
}

impl Part {
    /// The teacher's description, or else one that follows from the rule.
    pub fn task(&self) -> String {
        let rule = match &self.requirement {
            Requirement::ScoreRound => {
                Some("Return the result of a round in which the two players throw these moves.".into())
            }
            _ if self.is_hidden => {
                self.description.is_none().then(|| "Your teacher will tell you its rule.".into())
            }
            Requirement::Score { opponents, at_least } => Some(format!(
                "It has to score at least {at_least} on average against {}. The score of a match is the rounds won less \
                 the rounds lost, out of 1,000. Your first move is random.",
                printable(&listed(&Vec::from_iter(opponents.iter().map(Player::name))))
            )),
            strategy => self
                .description
                .is_none()
                .then(|| Outcome::ALL.map(|outcome| rule_after(strategy, outcome)).join(" ")),
        };
        Vec::from_iter(self.description.clone().into_iter().chain(rule)).join(" ")
    }
}

fn rule_after(strategy: &Requirement, outcome: Outcome) -> String {
    match (strategy.word_after(outcome), strategy) {
        (Some(word), _) => format!("After a {outcome}, throw {}.", word.meaning()),
        (None, Requirement::Table(table)) => {
            let rounds = Round::all().into_iter().filter(|round| round.outcome() == outcome);
            let rule = |last: Round| {
                format!("After your {} against {}, throw {}.", last.own, last.theirs, table[last.index()])
            };
            Vec::from_iter(rounds.map(rule)).join(" ")
        }
        (None, _) => String::new(),
    }
}
