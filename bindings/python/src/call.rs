//! A call into the library. It releases the GIL, but still handles Ctrl-C, shows progress and passes on
//! Python's exceptions.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use rps_lab::{Cancel, ErrorKind, Settings};

pyo3::import_exception!(rps_lab._errors, Error);
pyo3::import_exception!(rps_lab._errors, InputError);

/// Python runs its signal handlers only when the calling thread lets it.
const CHECK_EVERY: Duration = Duration::from_millis(50);

thread_local! {
    /// Set only on a thread that is inside a call.
    static NEXT_CHECK: Cell<Option<Instant>> = const { Cell::new(None) };
}

pub struct Call {
    listener: Py<PyAny>,
    exception: Mutex<Option<PyErr>>,
    has_failed: AtomicBool,
    progress: Mutex<Option<(u64, u64)>>,
    warnings: Mutex<Vec<String>>,
    has_objects: AtomicBool,
}

pub fn exception_for(error: rps_lab::Error) -> PyErr {
    match error.kind() {
        ErrorKind::Input | ErrorKind::Unavailable => InputError::new_err(error.to_string()),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => Error::new_err(error.to_string()),
    }
}

impl Call {
    pub fn new(py: Python<'_>) -> PyResult<Arc<Self>> {
        Ok(Arc::new(Self {
            listener: py.import("rps_lab._listener")?.call_method0("Listener")?.unbind(),
            exception: Mutex::default(),
            has_failed: AtomicBool::default(),
            progress: Mutex::default(),
            warnings: Mutex::default(),
            has_objects: AtomicBool::default(),
        }))
    }

    /// Makes the run use one thread. A user's Python object may not be thread-safe, and because of the GIL
    /// more threads would be no faster.
    pub fn expect_objects(&self) {
        self.has_objects.store(true, Ordering::Relaxed);
    }

    /// Stores the first exception, to be raised when the call ends. Returns the error that stops the library.
    pub fn fail(&self, exception: PyErr) -> rps_lab::Error {
        self.exception.lock().get_or_insert(exception);
        self.has_failed.store(true, Ordering::SeqCst);
        rps_lab::Error::new(ErrorKind::Interrupted, "a Python exception was raised")
    }

    /// Prints through Python's `sys.stderr`, because a notebook does not show the process's standard error.
    fn show_bot_output(&self, player: &str, round: u64, line: &str) {
        let show =
            |py: Python<'_>| self.listener.call_method1(py, "bot_output", (player, round, line)).map(drop);
        Python::attach(show).unwrap_or_else(|exception| drop(self.fail(exception)));
    }

    /// Runs `work` with `settings` to its end, or until an exception.
    pub fn run<T: Send>(
        self: &Arc<Self>,
        py: Python<'_>,
        settings: Settings,
        work: impl FnOnce(&Settings) -> rps_lab::Result<T> + Send,
    ) -> PyResult<T> {
        let settings = self.connect(settings);
        let result = if self.has_objects.load(Ordering::Relaxed) {
            // Run on the caller's thread, where the debugger, `torch.no_grad()` and Ctrl-C all take effect.
            self.run_here(py, || work(&settings.jobs(1)))
        } else {
            self.run_here(py, || self.watch(|| work(&settings)))
        };
        self.listener.call_method0(py, "close")?;
        result
    }

    /// Returns `settings`, set up to send progress, warnings and bots' output to Python, and to cancel the
    /// run when Python raises an exception.
    pub fn connect(self: &Arc<Self>, settings: Settings) -> Settings {
        let [stopping, counting, warning, printing] = [(); 4].map(|()| self.clone());
        settings
            .cancel(Cancel::when(move || stopping.should_stop()))
            .on_progress(move |done, total| *counting.progress.lock() = Some((done, total)))
            .on_warning(move |text| warning.warnings.lock().push(text.into()))
            .on_bot_output(move |player, round, line| printing.show_bot_output(player, round, line))
    }

    /// Runs `work` on this thread, without the GIL.
    pub fn run_here<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> rps_lab::Result<T> + Send,
    ) -> PyResult<T> {
        let outer = NEXT_CHECK.replace(Some(Instant::now() + CHECK_EVERY));
        let result = py.detach(work);
        NEXT_CHECK.set(outer);
        self.raise_any(py).and(result.map_err(exception_for))
    }

    /// Gives Python the warnings so far, and the exception that stopped the library, if there was one.
    pub fn raise_any(&self, py: Python<'_>) -> PyResult<()> {
        let told = if self.warnings.lock().is_empty() { Ok(()) } else { self.tell_listener(py) };
        if self.has_failed.swap(false, Ordering::SeqCst)
            && let Some(exception) = self.exception.lock().take()
        {
            return Err(exception);
        }
        told
    }

    /// Runs `work` on another thread, while this thread checks for signals. It could not check for them if it
    /// were waiting for a pool of workers itself.
    fn watch<T: Send>(&self, work: impl FnOnce() -> rps_lab::Result<T> + Send) -> rps_lab::Result<T> {
        std::thread::scope(|scope| {
            let (alive, ended) = mpsc::channel::<()>();
            let worker = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, move || {
                let _alive = alive;
                work()
            });
            let refusal =
                |cause| rps_lab::Error::new(ErrorKind::System, format!("cannot start a thread: {cause}"));
            let worker = worker.map_err(refusal)?;
            while ended.recv_timeout(CHECK_EVERY) == Err(mpsc::RecvTimeoutError::Timeout) {
                self.should_stop();
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn should_stop(&self) -> bool {
        if NEXT_CHECK.get().is_some_and(|due| Instant::now() >= due) {
            let checked = Python::attach(|py| py.check_signals().and_then(|()| self.tell_listener(py)));
            checked.unwrap_or_else(|exception| drop(self.fail(exception)));
            NEXT_CHECK.set(Some(Instant::now() + CHECK_EVERY));
        }
        self.has_failed.load(Ordering::SeqCst)
    }

    fn tell_listener(&self, py: Python<'_>) -> PyResult<()> {
        let progress = self.progress.lock().take();
        let warnings = std::mem::take(&mut *self.warnings.lock());
        self.listener.call_method1(py, "update", (progress, warnings)).map(drop)
    }
}
