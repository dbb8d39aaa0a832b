//! How a command ends, and the exit status for each way.

use rps_lab::ErrorKind;

use super::terminal::{self, INTERRUPTED};

pub type CommandResult = Result<Finding, CommandError>;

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

pub enum CommandError {
    Error(String),
    Interrupted,
    /// Whoever read our output has seen enough.
    ClosedPipe,
}

impl From<rps_lab::Error> for CommandError {
    fn from(error: rps_lab::Error) -> Self {
        match error.kind() {
            ErrorKind::Interrupted => CommandError::Interrupted,
            ErrorKind::ClosedPipe => CommandError::ClosedPipe,
            _ => CommandError::Error(
                error.naming_settings(|setting| format!("--{}", setting.replace('_', "-"))),
            ),
        }
    }
}

pub fn exit_code(outcome: CommandResult) -> u8 {
    match outcome {
        Ok(Finding::Fine) | Err(CommandError::ClosedPipe) => 0,
        Ok(Finding::Wrong) => 1,
        Err(CommandError::Error(message)) => {
            terminal::error(&message);
            2
        }
        Err(CommandError::Interrupted) => {
            // Waits for the handler's own clean-up, if that is still going on.
            rps_lab::interrupt();
            INTERRUPTED
        }
    }
}
