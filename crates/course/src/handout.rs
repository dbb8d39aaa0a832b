//! An exercise in words, for the hand-out and for the comments of a starter file.

use rps_lab_bots::calls::Question;
use rps_lab_core::game::{Outcome, Round};
use rps_lab_core::text::{excerpt, listed, printable};
use rps_lab_runs::players::Player;

use super::file::{Case, ExerciseFile, Expected, Part, Requirement, Target};

/// A part with no description shows this many of its cases.
const EXAMPLES: usize = 2;

impl ExerciseFile {
    /// The task for students, in Markdown. It gives away no answer of a hidden part.
    pub fn handout(&self) -> String {
        let mut paragraphs = vec![format!("# {}", printable(&self.title))];
        if self.has_only_functions() {
            paragraphs.push(
                "Write these functions in the starter file. Keep their names, and do not change `main`."
                    .into(),
            );
        }
        paragraphs.extend(self.conventions());
        paragraphs.extend(self.lateness.in_words());
        for part in &self.parts {
            let marks = format!("{} mark{}", part.marks, if part.marks == 1.0 { "" } else { "s" });
            let heading = if part.is_function { format!("`{}`", part.name) } else { part.name.clone() };
            paragraphs.push(format!("## {heading} ({marks})"));
            paragraphs
                .extend(part.signature().map(|_| format!("`{}({})`", part.name, part.parameters.join(", "))));
            paragraphs.push(part.task());
            paragraphs.extend(
                part.is_all_or_nothing.then(|| "This part earns marks only if every case passes.".into()),
            );
            paragraphs
                .extend(part.is_hidden.then(|| "The feedback does not show the cases of this part.".into()));
        }
        // The students' copy has another name than this file, which they must not get if it has hidden cases.
        let check = if self.files.is_empty() {
            "`rps check YOUR_FILE`"
        } else {
            "If you were given an exercise file, whose name ends in `.toml`, `rps check YOUR_FILE --exercise THAT_FILE`"
        };
        paragraphs.push(format!("## Testing your work\n\n{check} tests all that you have written so far."));
        paragraphs.join("\n\n") + "\n"
    }

    pub(crate) fn has_only_functions(&self) -> bool {
        self.parts.iter().all(|part| part.is_function || part.is_by_hand())
    }

    /// The exercise's own description, and what the values and the parameters mean.
    pub(super) fn conventions(&self) -> Vec<String> {
        let mut paragraphs = Vec::from_iter(self.description.clone());
        for paragraph in self.parts.iter().flat_map(Part::conventions) {
            if !paragraphs.contains(&paragraph) {
                paragraphs.push(paragraph);
            }
        }
        paragraphs
    }
}

impl Part {
    fn conventions(&self) -> Vec<String> {
        if !self.is_strategy() && !matches!(self.requirement, Requirement::ScoreRound) {
            return Vec::new();
        }
        let [tie, first, second] = &self.coding.results;
        let mut paragraphs = vec![format!(
            "A move is {}. Rock beats scissors, scissors beat paper, and paper beats rock. The result of a round is \
             {tie} for a tie, {first} if player 1 won, and {second} if player 2 won.",
            self.coding.all_moves()
        )];
        if let (true, [player, result, own, their]) = (self.is_strategy(), &self.parameters[..]) {
            paragraphs.push(format!(
                "A strategy returns your next move. `{player}` is your own number, 1 or 2. `{result}` is the result of \
                 the last round, so the two together say whether you won. `{own}` is the move that you threw in that \
                 round, and `{their}` is the move that your opponent threw."
            ));
        }
        paragraphs
    }

    /// The teacher's description, or else one that follows from the rule.
    pub fn task(&self) -> String {
        let rule = match &self.requirement {
            Requirement::ByHand => "Your teacher marks this part by hand.".into(),
            Requirement::ScoreRound => {
                "Return the result of a round in which the two players throw these moves.".into()
            }
            Requirement::Score(target) if !self.is_hidden => target_in_words(target),
            _ if self.description.is_some() => String::new(),
            _ if self.is_hidden => "Your teacher will tell you its rule.".into(),
            Requirement::Table([first, second]) if first != second => [1, 2]
                .map(|player| format!("As player {player}: {}", rules_of(&self.requirement, player)))
                .join(" "),
            Requirement::Classic(..) | Requirement::Table(_) => rules_of(&self.requirement, 1),
            _ => {
                let open = self.cases.iter().filter(|case| !case.is_hidden);
                Vec::from_iter(open.filter_map(example).take(EXAMPLES)).join(" ")
            }
        };
        format!("{} {rule}", self.description.as_deref().unwrap_or_default()).trim().into()
    }
}

fn target_in_words(Target { opponents, at_least, partial_from }: &Target) -> String {
    let share = partial_from
        .map(|from| format!(" A lower score earns a share of the marks, down to none at {from}."));
    format!(
        "It has to score at least {at_least} on average against {}, as player 1 and as player 2. The score of a match \
         is the rounds won less the rounds lost, out of 1,000. Your first move is random.{}",
        printable(&listed(&Vec::from_iter(opponents.iter().map(Player::name)))),
        share.unwrap_or_default()
    )
}

fn rules_of(strategy: &Requirement, player: u8) -> String {
    let rule_after = |outcome| match (strategy.word_after(player, outcome), strategy) {
        (Some(word), _) => format!("After a {outcome}, throw {}.", word.meaning()),
        (None, Requirement::Table(sides)) => {
            let table = sides[usize::from(player) - 1];
            let rule = |last: Round| {
                format!("After your {} against {}, throw {}.", last.own, last.theirs, table[last.index()])
            };
            Vec::from_iter(Round::all().into_iter().filter(|round| round.outcome() == outcome).map(rule))
                .join(" ")
        }
        (None, _) => String::new(),
    };
    Outcome::ALL.map(rule_after).join(" ")
}

fn example(case: &Case) -> Option<String> {
    let subject = match &case.question {
        Question::Call { function, arguments } => {
            format!("`{function}({})`", Vec::from_iter(arguments.iter().map(ToString::to_string)).join(", "))
        }
        Question::Run(input) => {
            format!("On the input `{}`, the program", excerpt(&input.trim_end().replace('\n', " / ")))
        }
    };
    Some(match case.expected.as_ref()? {
        Expected::Returns(value) => format!("{subject} returns {value}."),
        Expected::Prints(text) => format!("{subject} prints `{}`.", excerpt(&text.replace('\n', " / "))),
    })
}
