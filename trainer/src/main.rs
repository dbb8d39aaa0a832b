//! Trains the champion: it records matches, fits the champion's numbers to them, and writes those to a file.
//!
//! ```sh
//! cargo run --profile trainer -p rps-lab-trainer -- -o crates/core/src/strategies/champion/weights.bin
//! ```
//!
//! It generates opponents of its own, so it needs no outside bots. `--bots` adds folders of bots to train on, or
//! `@rrps`. `--games` adds people's recorded games. `--validation` adds opponents that are not trained on, and show
//! the progress. If the network forecasts those worse, as it does after a very short training, it is left out. After
//! a training, raise the champion's revision, so that saved runs notice the change; `cargo test` reminds you.
//!
//! # Method
//!
//! The trainer records matches, and then fits the numbers so that the forecasts give the highest probability to the
//! moves that followed. First it fits how likely each guess is to be the right one, and keeps 64 of 240 rows of
//! guesses. Then it fits the speeds of learning, and then the network. A recorded opponent cannot react, so it
//! records new matches and fits the network again, three times in all. Last, it fits the six numbers of its choice of
//! a move to the scores of real matches, by factorial trials in which every match tests all six. The speeds start
//! from values that were chosen by trial, and the limits and sizes in the source are not fitted.
//!
//! `docs/champion.md` says what the present file was trained on. That took 21 minutes on two cores, and about 4 GB of
//! memory. Its six numbers of the choice come from separate and longer trials, which were confirmed on the validation
//! set.
//!
//! # What each part is worth
//!
//! This is what the champion loses in a live match without each part, with no new training. The margins are about ± 2
//! for the bots, and ± 4 for `@rrps`. The bots are 347 of the training bots: those that it does not beat in nearly
//! every round, and whose scores vary little.
//!
//! | Part | Against the bots | Against `@rrps` |
//! |---|---|---|
//! | the network | 2.5, and 11 to 16 against generated machines and ensembles | not measured |
//! | the less likely half of the guesses from counts | 4.1 | 6.4 |
//! | the wide regression | 6.2 | 12.6 |
//! | the stack | −0.9 | 3.7 ± 2.4 |
//! | the three sums | 3.8, 2.8 and 0.1 | 3.3, 16.9 and 9.9 |
//! | probability matching | 0.1 | 3.2 |
//!
//! Probability matching pays against the few opponents that play so. The trainer prints a similar table from replayed
//! matches.

mod ensemble;
mod live;
mod network;
mod opponents;
mod parallel;
mod priors;
mod rates;
mod recording;
mod replay;
mod weights_file;

// The champion is compiled here a second time, so that the library need not make its insides public.
#[path = "../../crates/core/src/strategies"]
mod strategies {
    pub mod champion;
    pub mod recall;
    pub use rps_lab::Strategy;
}
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use clap::Parser;
use opponents::Family;
use recording::Recording;
use rps_lab::{self as game, self as rng};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Fits the champion's numbers. With no bots, it trains on opponents that it generates.
#[derive(Parser)]
struct Options {
    /// Families of opponents to train on: each a folder of bots, or a group such as @rrps
    #[arg(long, value_name = "FOLDER", num_args = 1..)]
    bots: Vec<String>,
    /// Families that are not trained on, and show how the training goes
    #[arg(long, value_name = "FOLDER", num_args = 1..)]
    validation: Vec<String>,
    /// Recorded games of people to train on, with the columns game, round, player, move and their
    #[arg(long, value_name = "FILE")]
    games: Option<PathBuf>,
    /// How often to record matches and fit to them
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..))]
    passes: u64,
    /// A factor on the number of matches and of steps
    #[arg(long, default_value_t = 1.0)]
    effort: f64,
    /// A folder for the recordings, and for the weights of each pass. Whatever is there already is used again
    #[arg(long, value_name = "FOLDER", default_value = "target/training")]
    work: PathBuf,
    /// The file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

fn main() -> std::process::ExitCode {
    train(&Options::parse()).map_err(|error| eprintln!("error: {error}")).map_or(1, |()| 0).into()
}

fn train(options: &Options) -> Result<()> {
    let (started, effort) = (Instant::now(), options.effort);
    if !(effort > 0.0 && effort <= 100.0) {
        return Err("--effort must be above 0, and at most 100".into());
    }
    let say = |step: &str| println!("[{:.0} s] {step}", started.elapsed().as_secs_f64());
    std::fs::create_dir_all(&options.work)?;
    let families =
        |forms: &[String]| forms.iter().map(|form| Family::of_bots(form, effort)).collect::<Result<Vec<_>>>();
    let (bots, mut validation) = (families(&options.bots)?, families(&options.validation)?);
    validation.extend(opponents::generated(0, effort / 3.0)?);
    let people = options.games.as_deref().map(recording::of_people).transpose()?.unwrap_or_default();

    let (mut weights, mut recordings) = (Arc::new(weights_file::untrained()), Vec::<Recording>::new());
    let unseen = recording::cached(&options.work.join("validation.txt"), &validation, &weights, 0)?;
    for pass in 1..=options.passes {
        say(&format!("pass {pass}: recording matches"));
        let opponents = [&bots[..], &opponents::generated(pass, effort)?].concat();
        recordings.extend(recording::cached(
            &options.work.join(format!("pass-{pass}.txt")),
            &opponents,
            &weights,
            pass,
        )?);
        recordings.extend(people.iter().cloned());
        if pass == 1 {
            weights = weights_file::cached(&options.work.join("models.bin"), || {
                replay::report("untrained", &weights, &unseen);
                say("fitting the priors, and choosing the guesses");
                let chosen = priors::fit(&weights, &recordings);
                replay::report("with chosen guesses", &chosen, &unseen);
                say("fitting the rates");
                let fitted = rates::fit(&chosen, &recordings, effort);
                replay::report("with fitted rates", &fitted, &unseen);
                Ok(fitted)
            })?;
        }
        weights = weights_file::cached(&options.work.join(format!("pass-{pass}.bin")), || {
            say("fitting the network");
            let (fitted, plain) = (network::fit(&weights, &recordings), replay::without_network(&weights));
            // With few matches, the network learns those by heart and forecasts other matches worse.
            if replay::means(&fitted, &unseen)[0] < replay::means(&plain, &unseen)[0] {
                println!(
                    "  The network makes the forecasts worse, so it is left out. It needs more matches."
                );
                return Ok(plain);
            }
            replay::report("with the network", &fitted, &unseen);
            Ok(fitted)
        })?;
    }
    weights = weights_file::cached(&options.work.join("choice.bin"), || {
        say("fitting the choice, in live matches");
        let opponents = [&bots[..], &opponents::generated(options.passes + 1, effort)?].concat();
        Ok(live::fit_choice(&weights, &opponents))
    })?;
    std::fs::write(&options.output, weights_file::to_bytes(&weights))?;
    say("what each part is worth");
    replay::ablation(&weights, &unseen);
    say("live matches, beside the champion that is built in");
    live::report(&weights, &validation)?;
    say(&format!("wrote {}", options.output.display()));
    Ok(())
}

/// `count` times the effort, and at least 1.
fn scaled(count: f64, effort: f64) -> usize {
    (count * effort).ceil().max(1.0) as usize
}

/// A number from 0 up to, but not including, `count`.
fn below(count: usize, rng: &mut rps_lab::Stream) -> usize {
    (rng.unit() * count as f64) as usize
}
