//! The `starter` command: the file that students start from, or the task in words.

use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_course::starter::StarterLanguage;
use serde::{Deserialize, Serialize};

use super::grade::exercise_named;
use super::{Command, Output};

/// The options of the `starter` command. [`ExerciseFile`](crate::ExerciseFile) gives the same texts.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Starter {
    /// assignment, judge, or your own exercise file
    pub exercise: String,
    /// cpp, c, python, java or javascript [default: the language of the output file, or of the exercise's own starter
    /// file]
    #[cfg_attr(feature = "cli", arg(long, value_name = "LANGUAGE"))]
    pub language: Option<String>,
    /// Give the task in Markdown, in place of the starter file
    #[cfg_attr(feature = "cli", arg(long))]
    pub handout: bool,
    /// Give the students' copy of the exercise file, which holds no hidden case and needs none of your files
    #[cfg_attr(feature = "cli", arg(long))]
    pub for_students: bool,
}

/// What the `starter` command gives.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct StarterText {
    /// The source code, the hand-out, or the students' copy of the exercise file.
    pub text: String,
}

impl Command for Starter {
    type Result = StarterText;

    fn run(self, output: &Output, settings: &Settings) -> Result<StarterText> {
        let file = exercise_named(&self.exercise)?;
        let file = file.ok_or_else(|| Error::input("freeCodeCamp hands out its own starter files"))?;
        output.check([])?;
        match (self.handout, self.for_students) {
            (true, true) => {
                let message = "`handout` and `for_students` give different files; ask for one at a time";
                return Err(Error::input(message).about("handout").about("for_students"));
            }
            (true, false) => return Ok(StarterText { text: file.with_answers(settings)?.handout() }),
            (false, true) => return Ok(StarterText { text: file.for_students(settings)? }),
            (false, false) => {}
        }
        let of_output = output.file.as_deref().and_then(StarterLanguage::of);
        let chosen = self.language.as_deref().map(str::parse).transpose()?;
        if let (Some(chosen), Some(named), Some(path)) = (chosen, of_output, &output.file)
            && named != chosen
        {
            let message = format!(
                "{} has the extension of another language than `language` names; change one of them",
                path.display()
            );
            return Err(Error::input(message).about("language"));
        }
        let of_teacher = || StarterLanguage::of(file.starter.as_ref()?);
        let unknown = || {
            Error::input("say which language you want with `language`: cpp, c, python, java or javascript")
                .about("language")
        };
        let language = chosen.or(of_output).or_else(of_teacher).ok_or_else(unknown)?;
        Ok(StarterText { text: file.starter(language)? })
    }
}
