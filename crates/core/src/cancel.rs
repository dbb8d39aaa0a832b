//! Stopping work early: one run with a [`Cancel`], or every match for good with `interrupt`.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Stops the runs whose [`Settings`](crate::settings::Settings) hold a clone of it, from any thread.
///
/// They end their bots and fail with [`ErrorKind::Interrupted`](crate::error::ErrorKind). Other runs go on.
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
#[derive(Clone, Default)]
pub struct Cancel {
    is_set: Arc<AtomicBool>,
    condition: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl fmt::Debug for Cancel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cancel").field(&self.is_set).finish()
    }
}

impl Cancel {
    /// One that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// One that is also cancelled while `condition` holds. It is asked as often as once a round, so keep it quick.
    pub fn when(condition: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { condition: Some(Arc::new(condition)), ..Self::default() }
    }

    /// Asks the runs to stop, and returns at once. It cannot be undone.
    pub fn cancel(&self) {
        self.is_set.store(true, Ordering::SeqCst);
    }

    /// Whether [`cancel`](Self::cancel) has been called, or its condition holds.
    pub fn is_cancelled(&self) -> bool {
        self.is_set.load(Ordering::SeqCst) || self.condition.as_ref().is_some_and(|condition| condition())
    }

    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// For matches and programs, which `interrupt` stops too.
    #[inline]
    #[doc(hidden)]
    pub fn check_play(&self) -> Result<()> {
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
