//! The two first-year exercises and a teacher's own, and the grading of students' solutions to them.
//!
//! This is a part of `rps-lab`. Programs should use that crate, which exports what is meant for them.
//!
//! # Terms
//!
//! - An *exercise* is what students are asked to write. Each is an *exercise file*, made of *parts*. A part
//!   tests one function, or the whole program.
//! - A *solution* is what one student handed in, and a *case* is one input with its right answer.
//! - A *grade* is all that was found about a solution, and its *mark* is the number.
//!   Work is *unjudged* if something that is not the student's keeps it from having a mark.
//! - An *adjustment* is what a teacher adds to a grade: the marks of a part, more or fewer marks, or a comment.
//! - A *starter* is the file that a student begins from.
//! - A *gradebook* is the table of marks that a platform such as Moodle exports and imports.

mod adjustments;
pub mod assignment;
pub mod feedback;
pub mod feedback_folder;
pub mod file;
pub mod grade;
pub mod gradebook;
mod groups;
mod handout;
pub mod judge;
mod late;
pub mod overview;
mod people;
pub mod sources_folder;
mod spreadsheet;
pub mod starter;
