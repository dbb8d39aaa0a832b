//! Stopping work early: one run with a [`Cancel`], or every match for good with `interrupt`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Stops the runs whose [`Settings`](crate::Settings) hold a clone of it, from any thread.
///
/// They end their bots and fail with [`ErrorKind::Interrupted`](crate::ErrorKind). Other runs go on.
///
/// ```
/// use rps_lab::{Cancel, ErrorKind, Player, Settings};
///
/// let (players, cancel) = (Player::parse_all(["@classic"])?, Cancel::new());
/// let settings = Settings::new().cancel(cancel.clone());
/// cancel.cancel();
/// assert_eq!(rps_lab::analyze(players.clone(), &settings).unwrap_err().kind(), ErrorKind::Interrupted);
/// assert!(rps_lab::analyze(players, &Settings::new()).is_ok());
/// # Ok::<(), rps_lab::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// One that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the runs to stop, and returns at once. It cannot be undone.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// For matches and programs, which `interrupt` stops too.
    pub(crate) fn check_play(&self) -> Result<()> {
        self.check().and_then(|()| check_interrupt())
    }

    /// Cuts `rounds` into stretches, so that a hot loop need not check in every round.
    pub(crate) fn stretches(&self, rounds: u64) -> impl Iterator<Item = Result<u64>> {
        const LONGEST: u64 = 1 << 16;
        (0..rounds).step_by(LONGEST as usize).map(move |start| {
            self.check_play()?;
            Ok(LONGEST.min(rounds - start))
        })
    }
}

pub fn set_interrupted() {
    INTERRUPTED.store(true, Ordering::SeqCst);
}

pub fn check_interrupt() -> Result<()> {
    if INTERRUPTED.load(Ordering::SeqCst) { Err(Error::interrupted()) } else { Ok(()) }
}
