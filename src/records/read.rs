//! From files to records, in whichever of the three forms each is.

use std::collections::HashSet;
use std::path::Path;

use super::layout::RecordLayout;
use super::record::Record;
use super::replay;
use super::table::{self, CsvTable};
use super::two_lines::Game;
use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::{limits, text};

/// A record for each player in each game. A file is a table, the judge's two lines, or a Kaggle replay.
///
/// `settings` hears of what may have been misread, such as a column of players under another header.
///
/// ```
/// use rps_lab::{RecordLayout, Settings};
///
/// let records = rps_lab::read_records(["examples/games.csv"], &RecordLayout::new(), &Settings::new())?;
/// assert_eq!((records[0].game(), records[0].player()), ("1", "Ada"));
/// # Ok::<(), rps_lab::Error>(())
/// ```
pub fn read_records(
    files: impl IntoIterator<Item = impl AsRef<Path>>,
    layout: &RecordLayout,
    settings: &Settings,
) -> Result<Vec<Record>> {
    let (mut all, mut seen_files, mut seen) = (Vec::new(), HashSet::new(), HashSet::new());
    for file in files {
        let file = file.as_ref();
        if !seen_files.insert(file.canonicalize().unwrap_or(file.into())) {
            return Err(Error::input(format!(
                "{} is given twice, which would count its games twice",
                file.display()
            )));
        }
        let bytes = text::read_file(file, limits::GAME_BYTES)?;
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let (mut records, warnings) =
            parse(&bytes, layout, &stem).map_err(|error| error.at(file.display()))?;
        let name = text::printable(&file.file_name().unwrap_or_default().to_string_lossy());
        warnings.iter().for_each(|warning| settings.warn(&format!("{name}: {warning}")));
        // Each file may number its games from 1.
        if records.iter().any(|record| seen.contains(&record.game)) {
            records.iter_mut().for_each(|record| record.game = format!("{}:{}", file.display(), record.game));
        }
        seen.extend(records.iter().map(|record| record.game.clone()));
        all.extend(records);
    }
    Ok(all)
}

/// The records, and any warnings.
pub(super) fn parse(
    bytes: &[u8],
    layout: &RecordLayout,
    unnamed_game: &str,
) -> Result<(Vec<Record>, Vec<String>)> {
    const PACKED: [&[u8]; 3] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"];
    if PACKED.iter().any(|mark| bytes.starts_with(mark)) {
        return Err(Error::input("it is a workbook or an archive; save the sheet as CSV, or unpack it"));
    }
    let text = text::decode(bytes);
    text::check_no_nul(&text)?;
    let (records, warnings) = if text.trim_start().starts_with('{') || is_json_list(&text) {
        (replay::records(&text, unnamed_game)?, Vec::new())
    } else if let Some(table) = CsvTable::find(&text, layout) {
        table.records(layout, unnamed_game)?
    } else if let Some(letters) = layout.in_letters(&text) {
        (both_sides(&Game::parse(letters?.as_bytes())?, unnamed_game), Vec::new())
    } else {
        match Game::parse(bytes) {
            Ok(game) => (both_sides(&game, unnamed_game), Vec::new()),
            Err(_) if table::looks_like_one(&text) || text.trim().lines().nth(3).is_some() => {
                return Err(CsvTable::missing_column(&text, layout));
            }
            Err(error) => return Err(error),
        }
    };
    if records.iter().all(|record| record.rounds() == 0) {
        return Err(Error::input("it holds no moves"));
    }
    Ok((records, warnings))
}

fn is_json_list(text: &str) -> bool {
    text.trim_start().starts_with('[') && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

fn both_sides(game: &Game, name: &str) -> Vec<Record> {
    let flipped = Vec::from_iter(game.rounds().iter().map(|round| round.flipped()));
    vec![Record::new(name, "player 1", game.rounds()), Record::new(name, "player 2", &flipped)]
}

/// For the fuzzer: whatever a file holds is either refused or read.
#[cfg(fuzzing)]
pub fn fuzz_records(bytes: &[u8]) -> Option<Vec<Record>> {
    parse(bytes, &RecordLayout::new(), "game").ok().map(|(records, _)| records)
}
