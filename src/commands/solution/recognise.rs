//! Which exercise a file that is given to `check` solves, if any.

use std::path::{Path, PathBuf};

use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::printable;
use rps_lab_course::file::ExerciseFile;
use rps_lab_course::starter::{StarterLanguage, exercise_label, is_label_of};
use rps_lab_files::{FileKind, code_in, folder_entries};
use rps_lab_runs::players::is_solution;

use crate::commands::Entrant;

/// The file that `entrant` names and the exercise that it solves, if it is to be checked as a solution.
pub fn recognise(entrant: &Entrant, exercise: Option<&str>) -> Result<Option<(PathBuf, String)>> {
    let Some(path) = entrant.typed().map(Path::new) else { return Ok(None) };
    let exercise = match exercise {
        Some(given) => Some(given.into()),
        None if path.is_file() && StarterLanguage::of(path).is_some() => exercise_of(path)?,
        None => None,
    };
    Ok(exercise.map(|exercise| (path.into(), exercise)))
}

fn exercise_of(path: &Path) -> Result<Option<String>> {
    let source = code_in(path);
    if let Some(label) = exercise_label(&source) {
        return exercise_with_label(label, path).map(Some);
    }
    let is_judge = source.contains("Moves invalid")
        || source.contains("Player 1 won!") && source.contains("It's a draw!");
    Ok(if is_solution(path) { Some("assignment".into()) } else { is_judge.then(|| "judge".into()) })
}

/// The one exercise file beside `path` that has this label, or else a built-in exercise.
fn exercise_with_label(label: &str, path: &Path) -> Result<String> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(".".as_ref());
    let mut files = folder_entries(folder)?;
    files.retain(|file| {
        FileKind::of(file) == FileKind::Strategy
            && ExerciseFile::title_of(file).is_some_and(|title| is_label_of(label, &title))
    });
    let builtins = [("assignment", ExerciseFile::assignment()), ("judge", ExerciseFile::judge())];
    match (&files[..], builtins.iter().find(|(_, exercise)| is_label_of(label, &exercise.title))) {
        ([only], _) => Ok(only.to_string_lossy().into()),
        ([], Some((name, _))) => Ok((*name).into()),
        _ => Err(Error::input(printable(&format!(
            "{} belongs to the exercise “{label}”. Name the exercise file that your teacher gave you with `exercise`",
            path.display()
        )))
        .about("exercise")),
    }
}
