//! A class: one entry for each student, whatever they handed in.

use std::path::{Path, PathBuf};

use rps_lab_bots::{Definitions, Origin, Submission};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::left_out::LeftOut;
use rps_lab_core::text::{listed, printable};
use rps_lab_files::class::{Class, Student};
use rps_lab_files::{FileKind, is_executable, is_java, is_python};

use super::function::{Functions, may_have_functions};
use super::outlines::Outlines;
use super::player::Player;
use super::{file, folder};

/// A player for each student. The first player carries the list of files that belong to no student. `form` is
/// the class as it was typed.
pub fn players(form: &str, class: &Class, function: Option<&str>) -> Result<Vec<Player>> {
    let files = class.students.iter().flat_map(|student| &student.files);
    let outlines = Outlines::of(files.filter(|path| is_python(path)));
    let mut players = Vec::new();
    for student in &class.students {
        let submission = StudentWork { class, student, outlines: &outlines };
        let player = submission.entry(function).unwrap_or_else(|error| Player::of_form("", Err(error)));
        // The student's folder may be temporary, and its path must not appear in any result.
        let error = player
            .known_error()
            .map(|error| Error::new(error.kind(), submission.shorten(&error.to_string())));
        let mut player =
            error.map_or(player, |error| Player::of_form("", Err(error))).called(&student.name).one_of(form);
        (player.identity, player.class_paths) = (player.form.clone(), class.private_paths());
        let unused = |note: &String| LeftOut::new(format!("a file of {}", student.name), note.clone());
        player.unused_neighbours = student.notes.iter().map(unused).collect();
        players.push(Player { may_be_renamed: true, ..player });
    }
    players[0].unused_neighbours.splice(..0, class.left_out.iter().cloned());
    players[0].class_summary = class.summary.clone();
    Ok(players)
}

/// What one student handed in.
struct StudentWork<'a> {
    class: &'a Class,
    student: &'a Student,
    outlines: &'a Outlines,
}

impl StudentWork<'_> {
    fn entry(&self, function: Option<&str>) -> Result<Player> {
        if let Some(problem) = &self.student.problem {
            return Err(Error::input(problem));
        }
        let Some(name) = function else {
            return self.whole_file(self.bots()).unwrap_or_else(|| self.no_bot());
        };
        let mut sources = Vec::new();
        for path in self.files(may_have_functions) {
            sources.push((path, Functions::of(path, self.outlines)?));
        }
        // A test program may `#include` the file that defines the function, and so seem to define it too.
        let defining = Vec::from_iter(sources.iter().filter(|(_, found)| found.has(name)));
        let mut having = defining.clone();
        having.retain(|(path, found)| {
            !defining.iter().any(|(other, _)| other != path && found.includes(other))
        });
        if let Some((path, functions)) = having.first() {
            let paths = Vec::from_iter(having.iter().map(|(path, _)| *path));
            check_alike(&paths, &format!("each define `{name}`"))?;
            return functions.player("", self.origin(path), name);
        }
        // An executable next to a solution was built from that solution, so it is not a bot.
        let nearest = sources.iter().max_by_key(|(_, found)| (found.defines(name), found.strategies().len()));
        let is_solution = nearest.is_some_and(|(path, _)| self.is_solution(path));
        let bots = self.bots().into_iter().filter(|path| !is_solution || !is_executable(path));
        self.whole_file(bots.collect()).unwrap_or_else(|| match nearest {
            Some((path, functions)) => functions.player("", self.origin(path), name),
            None => Err(Error::input(format!(
                "no C, C++, Java, JavaScript or Python file was handed in to define `{name}`, only {}",
                shown(&self.files(|_| true))
            ))),
        })
    }

    fn files(&self, is_wanted: impl Fn(&Path) -> bool) -> Vec<&Path> {
        self.student.files.iter().map(PathBuf::as_path).filter(|path| is_wanted(path)).collect()
    }

    fn is_solution(&self, path: &Path) -> bool {
        file::solution(path, self.outlines).is_some()
    }

    fn origin(&self, main: &Path) -> Origin {
        Origin::in_class(self.class, self.student, main)
    }

    fn shorten(&self, text: &str) -> String {
        let text = self.origin(&self.student.folder).shorten_paths(text);
        text.replace(&*self.student.folder.join("").to_string_lossy(), "")
    }

    /// The files that most clearly are players. Source code is preferred to an executable, which may be out
    /// of date or built for another system.
    fn bots(&self) -> Vec<&Path> {
        let players = folder::entries_among(&self.student.files, self.outlines);
        let is_plain = |path: &Path| match FileKind::of(path) {
            FileKind::Source(_) => file::is_bot_source(path, self.outlines),
            _ if !players.contains(&path) => false,
            FileKind::Python => (self.outlines.get(path)).is_ok_and(|outline| {
                !outline.formats.is_empty() && (outline.is_certain || !self.is_solution(path))
            }),
            kind => kind == FileKind::Strategy,
        };
        let is_program = |path: &Path| players.contains(&path) && is_executable(path);
        let plain = self.files(is_plain);
        if !plain.is_empty() || !self.files(|path| self.is_solution(path)).is_empty() {
            return plain;
        }
        self.files(|path| Submission::is_bundle(path) || is_program(path))
    }

    fn whole_file(&self, bots: Vec<&Path>) -> Option<Result<Player>> {
        let first = bots.first()?;
        let checked = check_alike(&bots, "could each be the bot");
        Some(checked.map(|()| file::player("", self.origin(first), self.outlines)))
    }

    /// For when no file is clearly a bot. The likeliest file is tried, so that its error says what it lacks.
    fn no_bot(&self) -> Result<Player> {
        let sources = self.files(|path| matches!(FileKind::of(path), FileKind::Source(_) | FileKind::Python));
        // Beside a Java bot, students often hand in the course's interface, which has no code of its own.
        let has_code = |path: &&Path| {
            !is_java(path) || Definitions::read(path).is_ok_and(|found| !found.functions.is_empty())
        };
        let sources = if sources.iter().any(has_code) {
            sources.into_iter().filter(has_code).collect()
        } else {
            sources
        };
        let solution = sources.iter().find(|path| self.is_solution(path));
        let candidates = match solution {
            Some(path) => vec![*path],
            None if sources.is_empty() => self.files(|_| true).into_iter().take(1).collect(),
            None => sources,
        };
        self.whole_file(candidates).unwrap_or_else(|| Err(Error::input("nothing was handed in")))
    }
}

/// Several candidates are ambiguous, unless they are copies of one file.
fn check_alike(paths: &[&Path], what: &str) -> Result<()> {
    let contents = |path: &Path| rps_lab_files::read_file(path, rps_lab_core::limits::SOURCE_BYTES).ok();
    if paths[1..].iter().all(|path| contents(path) == contents(paths[0])) {
        return Ok(());
    }
    Err(Error::input(format!("{} {what}; keep only the one that is to play", shown(paths))))
}

fn shown(paths: &[&Path]) -> String {
    listed(&Vec::from_iter(paths.iter().map(|path| printable(&path.to_string_lossy()))))
}
