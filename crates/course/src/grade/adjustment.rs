//! What a teacher adds to a grade.

use serde::Serialize;

/// In place of a part's name, it makes an adjustment replace what a late student loses.
pub const LATE_PENALTY: &str = "late penalty";

/// One row of the teacher's table of adjustments.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Adjustment {
    /// The part whose marks it replaces. With none, its marks are added.
    pub part: Option<String>,
    /// Out of the 100 for the whole exercise. `None` if it is only a comment.
    pub marks: Option<f64>,
    /// The teacher's words to the student.
    pub comment: String,
}

/// The marks that one of `adjustments` gives `part`.
pub fn marks_for(part: &str, adjustments: &[Adjustment]) -> Option<f64> {
    adjustments.iter().filter(|one| one.part.as_deref() == Some(part)).find_map(|one| one.marks)
}
