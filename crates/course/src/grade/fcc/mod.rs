//! freeCodeCamp's Rock Paper Scissors project.

pub mod grading;
pub mod project;
pub mod run;
pub mod summary;
