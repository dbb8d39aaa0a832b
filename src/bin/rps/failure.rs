//! How a command ends, and the exit status for each way.

use rps_lab::ErrorKind;

use super::terminal::{self, INTERRUPTED};

pub type Outcome = Result<Finding, Failure>;

/// What a command that did its work found.
pub enum Finding {
    Fine,
    /// The thing examined is wrong.
    Wrong,
}

impl Finding {
    pub fn fine_if(is_fine: bool) -> Self {
        if is_fine { Finding::Fine } else { Finding::Wrong }
    }
}

pub enum Failure {
    Error(String),
    Interrupted,
    /// Whoever read our output has seen enough.
    ClosedPipe,
}

impl From<rps_lab::Error> for Failure {
    fn from(error: rps_lab::Error) -> Self {
        match error.kind() {
            ErrorKind::Interrupted => Failure::Interrupted,
            ErrorKind::ClosedPipe => Failure::ClosedPipe,
            _ => Failure::Error(error.naming_settings(|setting| format!("--{}", setting.replace('_', "-")))),
        }
    }
}

pub fn exit_code(outcome: Outcome) -> u8 {
    match outcome {
        Ok(Finding::Fine) | Err(Failure::ClosedPipe) => 0,
        Ok(Finding::Wrong) => 1,
        Err(Failure::Error(message)) => {
            terminal::error(&message);
            2
        }
        Err(Failure::Interrupted) => {
            // Waits for the handler's own clean-up, if that is still going on.
            rps_lab::interrupt();
            INTERRUPTED
        }
    }
}
