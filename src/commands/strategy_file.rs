//! The strategies that a run finds, as the text of a strategy file, and the writing of such a file.

use std::path::PathBuf;

use rps_lab_core::analysis::Analysis;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::machine::Machine;
use rps_lab_core::settings::Settings;
use rps_lab_core::text::printable;
use rps_lab_files::{FileKind, is_python, name_of};
use rps_lab_records::Account;
use rps_lab_runs::players::Player;

use super::{GameExplanation, Improvement, Output};

/// Refuses a `file` whose extension stands for a format that [`write`] cannot give. Call it before the work
/// starts. `setting` is the option that names the file.
pub(super) fn check_name(file: &Option<PathBuf>, setting: &'static str) -> Result<()> {
    use FileKind::{Binary, Python, Strategy, Text, Unknown};
    let Some(file) = file else { return Ok(()) };
    // A name with no extension, such as `/dev/stdout`, counts as `Binary`.
    if matches!(FileKind::of(file), Strategy | Python | Text | Binary | Unknown) {
        return Ok(());
    }
    let message = format!(
        "`{setting}` cannot write the kind of file that {} names; end the name with .toml for a strategy file, \
         or with .py for a Kaggle agent",
        printable(&name_of(file))
    );
    Err(Error::input(message).about(setting))
}

/// Writes a strategy to `file`, if one was asked for. `text` gives its strategy file. A Python file gets a
/// Kaggle agent that plays the same strategy.
pub(super) fn write(
    output: &Output,
    file: &Option<PathBuf>,
    what: &str,
    settings: &Settings,
    text: impl FnOnce() -> Result<String>,
) -> Result<()> {
    let Some(file) = file else { return Ok(()) };
    let mut text = text()?;
    if is_python(file) {
        let comment = text.lines().next().unwrap_or_default();
        text = Machine::from_toml(&text)?.to_kaggle_agent(comment);
    }
    output.write(file, |out| out.write_all(text.as_bytes()))?;
    settings.note(&format!("wrote {what} to {}", file.display()));
    Ok(())
}

/// The player whose [`counter`] is asked for. Call it before the analysis, which may be long.
pub fn only_player(players: &[Player]) -> Result<&Player> {
    let [player] = players else {
        let count = players.len();
        let message = format!("`counter` needs exactly one player, not {count}; name just that one");
        return Err(Error::input(message).about("counter"));
    };
    Ok(player)
}

/// The opponent that is best in the long run, for a finite-state player, under its analysis's noise.
pub fn counter(player: &Player, analysis: &Analysis) -> Result<String> {
    let (name, counter) =
        (printable(player.name()), player.machine()?.counter_under(analysis.conditions.noise));
    Ok(format!(
        "# The best opponent for {name} in the long run.\n{}",
        counter.to_toml_under(analysis.conditions.noise)
    ))
}

/// The best machine, if one was searched for, and otherwise the best rules.
pub fn best(found: &Improvement) -> String {
    let opponents = printable(&found.opponents.join(", "));
    if let Some(best) = &found.machine {
        return format!(
            "# The best machine of up to {} states that was found against {opponents}.\n{}",
            best.most_states, best.strategy
        );
    }
    format!("# The best rules that were found against {opponents}.\n{}", found.best.machine.to_toml())
}

/// The pattern in the moves of the player called `name`.
pub fn pattern(account: &Account, name: &str) -> String {
    let (name, summary) = (printable(name), account.pattern.summary());
    format!("# What was found in the moves of {name}: {summary}.\n{}", account.machine.to_toml())
}

/// Like [`pattern`], for recorded games. They must have exactly one player.
pub fn recorded_pattern(games: &[GameExplanation]) -> Result<String> {
    only_record(games).map(|only| pattern(&only.account, &only.player))
}

/// The one record whose [`recorded_pattern`] is asked for. Call this before explaining the games, which may
/// be slow.
pub fn only_record<T>(records: &[T]) -> Result<&T> {
    let [record] = records else {
        let count = records.len();
        let message = format!(
            "`export` writes one player's pattern, and these games have {count}; choose that player's rows with `where`"
        );
        return Err(Error::input(message).about("export").about("where"));
    };
    Ok(record)
}
