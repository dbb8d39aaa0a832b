//! Everything that goes to stderr, and Ctrl-C.

use std::io::{IsTerminal, Write};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use console::{StyledObject, style};
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use rps_lab::Settings;
use rps_lab::report::{Style, printable};

/// The exit status after Ctrl-C.
pub const INTERRUPTED: u8 = 130;
/// Shorter runs show no progress bar.
const QUIET_START: Duration = Duration::from_millis(700);

static BAR: OnceLock<ProgressBar> = OnceLock::new();
static ON_INTERRUPT: Mutex<Option<Box<dyn Fn() + Send>>> = Mutex::new(None);

pub fn has_colour(stream: &impl IsTerminal) -> bool {
    let is_set = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty());
    stream.is_terminal() && is_set("NO_COLOR").is_none() && is_set("TERM").is_none_or(|term| term != "dumb")
}

/// In columns, if stdout is a terminal.
pub fn stdout_width() -> Option<usize> {
    console::Term::stdout().size_checked().map(|(_, columns)| usize::from(columns))
}

/// How tables are to look on stdout.
pub fn stdout_style() -> Style {
    stdout_width()
        .map_or(Style::new(), |width| Style::new().width(width))
        .colour(has_colour(&std::io::stdout()))
}

pub fn error(message: &str) {
    tell(style("error").red(), message);
}

pub fn warning(message: &str) {
    tell(style("warning").yellow(), message);
}

pub fn note(message: &str) {
    tell(style("note").cyan(), message);
}

fn tell(label: StyledObject<&str>, message: &str) {
    let lines: Vec<String> = message.lines().map(printable).collect();
    let label = label.bold().force_styling(has_colour(&std::io::stderr()));
    write(&format!("{label}: {}\n", lines.join("\n")));
}

/// `line` is printable already.
fn bot_output(player: &str, round: u64, line: &str) {
    let label = style(format!("[{}, round {round}]", printable(player))).dim();
    write(&format!("{} {line}\n", label.force_styling(has_colour(&std::io::stderr()))));
}

fn write(text: &str) {
    // With stderr gone there is nobody left to tell.
    let write = || drop(std::io::stderr().write_all(text.as_bytes()));
    BAR.get().map_or_else(write, |bar| bar.suspend(write));
}

/// The same settings, with all that a run has to say going to stderr.
pub fn listening(settings: Settings) -> Settings {
    settings.on_progress(progress()).on_warning(warning).on_note(note).on_bot_output(bot_output)
}

/// A listener that draws a bar once a run has proved long.
fn progress() -> impl Fn(u64, u64) + Send + Sync {
    let (started, is_watched) = (Instant::now(), std::io::stderr().is_terminal());
    move |done, total| {
        if is_watched && started.elapsed() > QUIET_START {
            let bar = BAR.get_or_init(|| {
                let template = ProgressStyle::with_template("{wide_bar} {percent:>3}%  about {eta} left");
                ProgressBar::new(total)
                    .with_style(template.unwrap_or(ProgressStyle::default_bar()))
                    .with_elapsed(started.elapsed())
            });
            // Building and playing are counted apart.
            if bar.length() != Some(total) {
                bar.set_length(total);
                bar.reset_eta();
            }
            bar.set_position(done);
        }
    }
}

pub fn clear_progress() {
    BAR.get().inspect(|bar| bar.finish_and_clear());
}

/// On Ctrl-C or a signal to end, ends every bot and exits, unless `instead_of_exiting` has been called.
pub fn handle_interrupts() {
    let installed = rps_lab::interrupt_on_signals(|| {
        clear_progress();
        match ON_INTERRUPT.lock().take() {
            Some(wind_down) => wind_down(),
            None => std::process::exit(INTERRUPTED.into()),
        }
    });
    if let Err(cause) = installed {
        warning(&format!("Ctrl-C may leave temporary files behind: {cause}"));
    }
}

/// For the first interrupt only.
pub fn instead_of_exiting(wind_down: impl Fn() + Send + 'static) {
    *ON_INTERRUPT.lock() = Some(Box::new(wind_down));
}
