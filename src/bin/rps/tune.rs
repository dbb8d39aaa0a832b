//! `rps tune`

use rps_lab::Tune;

use super::failure::{Finding, Outcome};
use super::options::{self, Function, Play};
use super::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in with parameters, a Python file, notebook or archive with constants, or a command with {NAME} in it
    player: String,
    /// The values to try for one name; repeat it to try every combination, up to 1,000
    #[arg(long, value_name = "NAME=A,B,...", required = true, value_parser = axis)]
    set: Vec<Axis>,
    /// The pool of opponents
    #[arg(long, value_name = "PLAYER", num_args = 1.., default_value = "@builtin")]
    against: Vec<String>,
    /// Matches for each opponent, for a candidate that is not dropped early
    #[arg(long, value_name = "M", default_value = "100", value_parser = options::count)]
    matches: u64,
    /// Give up confirming the winner after this many matches for each opponent
    #[arg(long, value_name = "M", default_value = "1000", value_parser = options::count)]
    max_matches: u64,
    /// The largest difference, in points a match, that counts as equivalent
    #[arg(long, value_name = "X", default_value_t = 5.0, allow_negative_numbers = true)]
    margin: f64,
    #[command(flatten)]
    function: Function,
    #[command(flatten)]
    output: Output<true>,
    #[command(flatten)]
    play: Play,
}

#[derive(Clone)]
struct Axis {
    name: String,
    values: Vec<String>,
}

impl Args {
    pub fn run(self) -> Outcome {
        // A value may name a file that the bot reads.
        let values = self.set.iter().flat_map(|axis| &axis.values);
        self.output.prepare(self.against.iter().chain([&self.player]).chain(values))?;
        let tune = Tune::of_form(&self.player, self.function.players(&self.against)?)?;
        let found = (self.set.iter().fold(tune, |tune, axis| tune.set(&axis.name, &axis.values)))
            .matches(self.matches)
            .margin(self.margin)
            .max_matches(self.max_matches)
            .play(&options::settings(&[&self.play]))?;
        self.output.show_or_csv(&found).map(|()| Finding::Fine)
    }
}

/// `NAME=A,B`. A comma within brackets or quotes belongs to its value, as in `[1,2],[3,4]`.
fn axis(text: &str) -> Result<Axis, String> {
    let parts = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
    let (name, list) = parts.ok_or("expected a name and its values, such as order=1,2,3")?;
    let (mut values, mut start, mut closers) = (Vec::new(), 0, Vec::new());
    for (at, c) in list.char_indices() {
        match (c, closers.last()) {
            (_, Some(&closer)) if c == closer => drop(closers.pop()),
            (_, Some('"' | '\'')) => {}
            ('(', _) => closers.push(')'),
            ('[', _) => closers.push(']'),
            ('{', _) => closers.push('}'),
            // An apostrophe within a word opens nothing.
            ('"' | '\'', _) if !list[..at].ends_with(char::is_alphanumeric) => closers.push(c),
            (',', None) => {
                values.push(list[start..at].trim().to_owned());
                start = at + 1;
            }
            _ => {}
        }
    }
    if let Some(closer) = closers.last().filter(|_| list[start..].contains(',')) {
        return Err(format!("a closing {closer} is missing, so it is unclear which commas part the values"));
    }
    values.push(list[start..].trim().to_owned());
    Ok(Axis { name: name.trim().into(), values })
}
