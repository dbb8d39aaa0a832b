//! Flags that several commands share, so that they mean the same in each.

use std::time::Duration;

use rps_lab::{Player, Rules, Settings};

use super::terminal;

#[derive(clap::Args)]
pub struct Rounds {
    /// Rounds in a match [default: 1000]
    #[arg(long, value_name = "N", value_parser = count)]
    rounds: Option<u64>,
}

#[derive(clap::Args)]
pub struct Noise {
    /// The chance that a move slips to one of the other two, such as 0.05, 5% or 2/3
    #[arg(long, value_name = "P", default_value = "0", value_parser = fraction, allow_negative_numbers = true)]
    noise: f64,
}

/// How a match is played.
#[derive(clap::Args)]
pub struct Game {
    #[command(flatten)]
    rounds: Rounds,
    /// kaggle: 999 rounds, Kaggle's clock, and a score within ±19 is a draw
    #[arg(long, value_name = "standard|kaggle", default_value = "standard")]
    rules: Rules,
    #[command(flatten)]
    noise: Noise,
}

#[derive(clap::Args)]
pub struct Seed {
    /// The seed of all randomness; the same seed replays the same results
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(clap::Args)]
pub struct Jobs {
    /// Threads; results do not depend on it [default: all cores]
    #[arg(long, short, value_name = "J")]
    jobs: Option<usize>,
}

#[derive(clap::Args)]
pub struct Function {
    /// Enter this function of each source file in a class or folder
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
}

impl Function {
    pub fn players(&self, forms: &[String]) -> rps_lab::Result<Vec<Player>> {
        match &self.function {
            Some(name) => Player::parse_all_with_function(forms, name),
            None => Player::parse_all(forms),
        }
    }
}

#[derive(clap::Args)]
pub struct BotFlags {
    /// Seconds for one move [default: 5]
    #[arg(long, value_name = "TIME", value_parser = time, help_heading = LIMITS)]
    move_time: Option<Duration>,
    /// Seconds to start and make the first move [default: 60]
    #[arg(long, value_name = "TIME", value_parser = time, help_heading = LIMITS)]
    start_time: Option<Duration>,
    /// Seconds for all its other moves together [default: 120 for each 1,000 rounds]
    #[arg(long, value_name = "TIME", value_parser = time, help_heading = LIMITS)]
    match_time: Option<Duration>,
    /// Megabytes for each of its processes [default: no cap, or 2048 in the sandbox]
    #[arg(long, value_name = "MB", help_heading = LIMITS)]
    memory: Option<u64>,
    /// Keep it from other files, the network and other processes [default: on for a class, else off]
    #[arg(long, value_name = "on|off", value_parser = on_or_off, help_heading = LIMITS)]
    sandbox: Option<bool>,
}

const LIMITS: &str = "Limits on an outside program";

/// For the commands that play many matches.
#[derive(clap::Args)]
pub struct Play {
    #[command(flatten)]
    game: Game,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    jobs: Jobs,
    /// Go on without the players that cannot make a first move
    #[arg(long)]
    skip_broken: bool,
    #[command(flatten)]
    limits: BotFlags,
}

pub trait Flags {
    fn apply(&self, settings: Settings) -> Settings;
}

pub fn settings(flags: &[&dyn Flags]) -> Settings {
    let base = Settings::new().on_progress(terminal::progress()).on_warning(terminal::warning);
    flags.iter().fold(base, |settings, flags| flags.apply(settings))
}

impl Flags for Rounds {
    fn apply(&self, settings: Settings) -> Settings {
        self.rounds.into_iter().fold(settings, Settings::rounds)
    }
}

impl Flags for Noise {
    fn apply(&self, settings: Settings) -> Settings {
        settings.noise(self.noise)
    }
}

impl Flags for Game {
    fn apply(&self, settings: Settings) -> Settings {
        self.noise.apply(self.rounds.apply(settings.rules(self.rules)))
    }
}

impl Flags for Seed {
    fn apply(&self, settings: Settings) -> Settings {
        self.seed.into_iter().fold(settings, Settings::seed)
    }
}

impl Flags for Jobs {
    fn apply(&self, settings: Settings) -> Settings {
        self.jobs.into_iter().fold(settings, Settings::jobs)
    }
}

impl Flags for BotFlags {
    fn apply(&self, settings: Settings) -> Settings {
        let settings = self.move_time.into_iter().fold(settings, Settings::move_time);
        let settings = self.start_time.into_iter().fold(settings, Settings::start_time);
        let settings = self.match_time.into_iter().fold(settings, Settings::match_time);
        let settings = self.sandbox.into_iter().fold(settings, Settings::sandbox);
        self.memory.into_iter().fold(settings, Settings::memory)
    }
}

impl Flags for Play {
    fn apply(&self, settings: Settings) -> Settings {
        let parts: [&dyn Flags; 4] = [&self.game, &self.seed, &self.jobs, &self.limits];
        parts
            .into_iter()
            .fold(settings.skip_broken(self.skip_broken), |settings, flags| flags.apply(settings))
    }
}

/// 1000000, 1_000_000 or 1e6.
pub fn count(text: &str) -> Result<u64, String> {
    let digits = text.replace('_', "");
    let (base, exponent) = digits.split_once(['e', 'E']).unwrap_or((&digits, "0"));
    let scaled = || base.parse::<u64>().ok()?.checked_mul(10u64.checked_pow(exponent.parse().ok()?)?);
    scaled().ok_or("expected a whole number, such as 1000 or 1e6".into())
}

/// 0.05, 5% or 1/20.
pub fn fraction(text: &str) -> Result<f64, String> {
    let parts = text.strip_suffix('%').map(|percent| (percent, "100")).or(text.split_once('/'));
    let (above, below) = parts.unwrap_or((text, "1"));
    let number =
        |part: &str| part.trim().parse::<f64>().map_err(|_| "expected a number, such as 0.05, 5% or 1/20");
    Ok(number(above)? / number(below)?)
}

fn on_or_off(text: &str) -> Result<bool, String> {
    match text.to_lowercase().as_str() {
        "on" => Ok(true),
        "off" => Ok(false),
        _ => Err("expected on or off".into()),
    }
}

/// Seconds, or a number with the unit ms, s or m.
fn time(text: &str) -> Result<Duration, String> {
    let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("", 1.0)];
    let seconds = units
        .into_iter()
        .find_map(|(unit, scale)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * scale));
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a time, such as 5, 0.5, 200ms or 2m".into())
}
