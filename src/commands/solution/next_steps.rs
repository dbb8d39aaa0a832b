//! Leads a student whose functions are right on to the exercise's four questions.

use std::path::Path;

use rps_lab_bots::calls::Coding;
use rps_lab_course::file::{ExerciseFile, Part};
use serde::Serialize;

use super::ExtraStrategy;

/// Something that a student can go on to do.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct NextStep {
    /// What it is.
    pub text: String,
    /// The command that does it.
    pub command: Option<String>,
}

pub fn after(path: &Path, exercise: &ExerciseFile, own: &[ExtraStrategy]) -> Vec<NextStep> {
    // The other commands call a function with the first exercise's numbers.
    let is_player = |part: &&Part| {
        part.is_strategy() && !part.is_hidden && part.coding == Coding::default() && !part.name.contains('.')
    };
    let mut names = Vec::from_iter(exercise.parts.iter().filter(is_player).map(|part| part.name.as_str()));
    let Some(&first) = names.first() else { return Vec::new() };
    let is_new = |name: &&str| exercise.parts.iter().all(|part| part.name != *name);
    let made_up = Vec::from_iter(own.iter().map(|strategy| strategy.name.as_str()).filter(is_new));
    names.extend(&made_up);
    let player = |name: &str| {
        let form = format!("{}:{name}", path.display());
        shlex::try_quote(&form).map_or(form.clone(), Into::into)
    };
    let rivals = if names.len() == 1 { " @classic" } else { "" };
    let mut steps = vec![
        NextStep {
            text: "Now ask about your own functions. Which is best, does the opening matter, and what beats each one?".into(),
            command: Some(format!("rps analyze {}{rivals}", Vec::from_iter(names.iter().map(|name| player(name))).join(" "))),
        },
        NextStep {
            text: "And what small change would improve one?".into(),
            command: Some(format!("rps improve {}", player(names.last().unwrap_or(&first)))),
        },
    ];
    if made_up.is_empty() {
        let text = format!(
            "You can add a strategy of your own too. Write a function `strategy4` with the same parameters as \
             `{first}`, and `rps check` will give its score."
        );
        steps.push(NextStep { text, command: None });
    }
    steps
}
