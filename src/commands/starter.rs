//! The `starter` command: the file that students start from, or the task in words.

use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_course::file::ExerciseFile;
use rps_lab_course::grade::Exercise;
use rps_lab_course::starter::{JUDGE_TASK, JUDGE_TITLE, StarterLanguage};
use serde::{Deserialize, Serialize};

use super::grade::exercise_named;
use super::{Command, Output};

/// The options of the `starter` command. [`ExerciseFile`] gives the same texts.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Starter {
    /// assignment, judge, or your own exercise file
    pub exercise: String,
    /// cpp, c, python or java [default: the language of the output file, or of the exercise's own starter
    /// file]
    #[cfg_attr(feature = "cli", arg(long, value_name = "LANGUAGE"))]
    pub language: Option<String>,
    /// Give the task in Markdown, in place of the starter file
    #[cfg_attr(feature = "cli", arg(long))]
    pub handout: bool,
}

/// What the `starter` command gives.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct StarterText {
    /// The source code, or the hand-out.
    pub text: String,
}

impl Command for Starter {
    type Result = StarterText;

    fn run(self, output: &Output, _: &Settings) -> Result<StarterText> {
        let file = match exercise_named(&self.exercise)? {
            (Exercise::Assignment, file) => Some(file.unwrap_or_else(ExerciseFile::assignment)),
            (Exercise::Judge, _) => None,
            (Exercise::Fcc, _) => return Err(Error::input("freeCodeCamp hands out its own starter files")),
        };
        output.check([])?;
        if self.handout {
            let of_judge =
                || format!("# {JUDGE_TITLE}\n\n{JUDGE_TASK}\n\n`rps check YOUR_FILE` tests your program.\n");
            return Ok(StarterText { text: file.map_or_else(of_judge, |file| file.handout()) });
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
        let of_teacher = || StarterLanguage::of(file.as_ref()?.starter.as_ref()?);
        let unknown = || {
            Error::input("say which language you want with `language`: cpp, c, python or java")
                .about("language")
        };
        let language = chosen.or(of_output).or_else(of_teacher).ok_or_else(unknown)?;
        Ok(StarterText { text: file.map_or_else(|| Ok(language.judge()), |file| file.starter(language))? })
    }
}
