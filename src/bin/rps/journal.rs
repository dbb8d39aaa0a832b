//! The files that `tournament` and `evaluate` write as they go.

use std::io::Write;
use std::path::PathBuf;

use rps_lab::report::destination;

use super::failure::Failure;
use super::output::Output;

#[derive(clap::Args)]
pub struct Journal {
    /// Record results in this file as they finish; the same command resumes from it
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Write CSV to this file, a row a match: player,opponent,index,score,forfeit
    #[arg(long, value_name = "FILE")]
    per_match: Option<PathBuf>,
}

impl Journal {
    /// Fails before the work rather than after it, if any file would overwrite a player or another file.
    pub fn prepare<'a>(
        &self,
        players: impl IntoIterator<Item = &'a String>,
        output: &Output<true, true>,
    ) -> Result<(), Failure> {
        let players = Vec::from_iter(players.into_iter().map(PathBuf::from));
        output.prepare(players.iter().chain(&self.save).chain(&self.per_match))?;
        Ok(destination::check_journal(self.save.as_deref(), self.per_match.as_deref(), &players)?)
    }

    pub fn per_match(&self) -> Option<impl Write + Send + use<>> {
        self.per_match.as_deref().map(destination::stream)
    }
}
