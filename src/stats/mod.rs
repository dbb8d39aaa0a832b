//! Error bars. The sample is always the match, never the round.

mod aggregate;
mod betting;
mod interval;
mod race;
mod sequential;
mod sums;

pub use aggregate::aggregate_interval;
pub use interval::{Average, Estimate, Sample};
pub use race::{is_clearly_behind, next_stage};
pub use sequential::{MIN_MATCHES, SequentialTest, Verdict, next_look};
pub use sums::Sums;
