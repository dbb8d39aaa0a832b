//! The two first-year exercises, and the grading of other people's solutions to them.

pub mod assignment;
pub mod feedback;
pub mod grade;
pub mod judge;
