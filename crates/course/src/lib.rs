//! The two first-year exercises and a teacher's own, and the grading of students' solutions to them.

pub mod assignment;
pub mod feedback;
pub mod file;
pub mod grade;
pub mod gradebook;
mod handout;
pub mod judge;
pub mod starter;
