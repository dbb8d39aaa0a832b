//! Where a function is written, so that a player can be built from it again.

use rps_lab_bots::Origin;
use rps_lab_core::error::Error;

/// Where a strategy in the exercise's form is written.
#[derive(Clone)]
pub struct FunctionSource {
    pub(super) origin: Origin,
    pub(super) name: String,
    /// Why it does not look like a strategy. If it cannot play, this says why better than the compiler does.
    pub(super) doubt: Option<Error>,
}

impl FunctionSource {
    pub fn new(origin: &Origin, name: &str) -> Self {
        Self { origin: origin.clone(), name: name.into(), doubt: None }
    }
}
