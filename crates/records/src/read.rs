//! From files, folders and zips to records, in whichever form each file is.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_core::text::{check_no_nul, counted, printable};
use rps_lab_core::{limits, text};
use rps_lab_files::{FileKind, archive, decode, has_extension, name_of, read_file, real_path, stem_of};

use super::filter::FilterLog;
use super::json_rows::{JsonTable, without_nan};
use super::layout::RecordLayout;
use super::record::{IfGames, Record, Throw};
use super::sheet::FileContents;
use super::table::{self, CsvTable};
use super::two_lines::{self, Game};
use super::{replay, spelling};

/// A record for each player in each game. A file is a table in CSV or JSON, one or two lines of moves, or a Kaggle replay.
/// A folder or a zip stands for all such files in it.
///
/// Warnings go to `settings`. They report what may have been misread, such as a column of players that has an
/// unexpected header.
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
    let mut reader =
        RecordReader { layout, settings, files: Vec::new(), seen: HashSet::new(), warnings: BTreeMap::new() };
    for given in files {
        reader.add_given(given.as_ref())?;
    }
    reader.finish()
}

struct RecordReader<'a> {
    layout: &'a RecordLayout,
    settings: &'a Settings,
    files: Vec<(PathBuf, FileContents)>,
    seen: HashSet<PathBuf>,
    /// Each warning, with the files that it is about. The files in one folder often have the same fault.
    warnings: BTreeMap<String, Vec<String>>,
}

impl RecordReader<'_> {
    fn add_given(&mut self, given: &Path) -> Result<()> {
        let read = |file: &Path| read_file(file, limits::GAME_BYTES);
        let is_hidden =
            |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX";
        let (before, mut skipped) = (self.files.len(), Vec::new());
        if given.is_dir() {
            let entries = walkdir::WalkDir::new(given).min_depth(1).follow_links(true).sort_by_file_name();
            for entry in entries.into_iter().filter_entry(|entry| !is_hidden(entry.file_name())) {
                let entry = entry.map_err(|cause| Error::file("read", given, cause))?;
                if entry.file_type().is_file() {
                    skipped.extend(self.add_found(entry.path(), || read(entry.path()))?);
                }
            }
        } else if archive::is_zip(given) && given.is_file() {
            for (name, bytes) in
                archive::read_whole(given)?.into_iter().filter(|file| !file.0.iter().any(is_hidden))
            {
                skipped.extend(self.add_found(&given.join(name), || Ok(bytes))?);
            }
        } else {
            return self.add(given, &read(given)?)?.map_err(|error| error.at(given.display()));
        }
        if self.files.len() == before {
            let first = skipped.iter().find(|(file, _)| may_hold_games(file));
            let empty = || Error::input(format!("{} holds no recorded games", given.display()));
            return Err(first.map_or_else(empty, |(file, error)| error.clone().at(file.display())));
        }
        for (file, error) in skipped {
            let reason = error.naming_settings(|setting| format!("--{setting}"));
            self.warnings.entry(format!("left out, since {reason}")).or_default().push(name_of(&file));
        }
        Ok(())
    }

    /// Adds a file that was found in a folder or a zip. If the file does not hold games, it is skipped, and
    /// the result has its path and the reason.
    fn add_found(
        &mut self,
        file: &Path,
        read: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Option<(PathBuf, Error)>> {
        let added = match may_hold_games(file) {
            true => self.add(file, &read()?)?,
            false => Err(Error::input("its extension is not that of a CSV, TSV, JSON or text file")),
        };
        Ok(added.err().map(|error| (file.into(), error)))
    }

    fn add(&mut self, file: &Path, bytes: &[u8]) -> Result<IfGames<()>> {
        self.settings.cancel.check()?;
        if !self.seen.insert(real_path(file)) {
            let file = file.display();
            return Err(Error::input(format!("{file} is given twice, which would count its games twice")));
        }
        let parsed = parse(bytes, self.layout, file).map_err(|error| error.at(file.display()))?;
        Ok(parsed.map(|mut contents| {
            for warning in contents.warnings.drain(..) {
                self.warnings.entry(warning).or_default().push(name_of(file));
            }
            self.files.push((file.into(), contents));
        }))
    }

    fn finish(self) -> Result<Vec<Record>> {
        const NAMED: usize = 3;
        for (warning, files) in &self.warnings {
            let mut names = files[..files.len().min(NAMED)].to_vec();
            names.extend((files.len() > NAMED).then(|| counted((files.len() - NAMED) as u64, "other file")));
            self.settings.warn(&printable(&format!("{}: {warning}", text::listed(&names))));
        }
        let mut filter_log = FilterLog::default();
        self.files.iter().for_each(|file| filter_log.add(&file.1.filter_log));
        filter_log.check(&self.layout.filters, self.files.iter().any(|file| !file.1.records.is_empty()))?;
        // Each file may number its games from 1. If game names clash, every file involved gets its own name
        // as a prefix, so that the result does not depend on the order of the files.
        let mut uses = HashMap::<String, usize>::new();
        for game in self.files.iter().flat_map(|file| file.1.records.chunk_by(|a, b| a.game == b.game)) {
            *uses.entry(game[0].game.clone()).or_default() += 1;
        }
        let mut all = Vec::new();
        for (file, FileContents { mut records, .. }) in self.files {
            if records.iter().any(|record| uses[&record.game] > 1) {
                records
                    .iter_mut()
                    .for_each(|record| record.game = format!("{}:{}", file.display(), record.game));
            }
            all.extend(records);
        }
        spelling::unify(all.iter_mut().map(|record| &mut record.player));
        spelling::unify(all.iter_mut().flat_map(|record| &mut record.groups));
        Ok(all)
    }
}

fn may_hold_games(file: &Path) -> bool {
    matches!(FileKind::of(file), FileKind::Table | FileKind::Text)
}

/// An error is a mistake in a file of games.
pub(super) fn parse(bytes: &[u8], layout: &RecordLayout, file: &Path) -> Result<IfGames<FileContents>> {
    const PACKED: [&[u8]; 3] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"];
    if PACKED.iter().any(|mark| bytes.starts_with(mark)) {
        return Ok(Err(Error::input("it is a workbook or an archive; save the sheet as CSV, or unpack it")));
    }
    let text = decode(bytes);
    check_no_nul(&text)?;
    let unnamed_game = &stem_of(file);
    let is_json = text.trim_start().starts_with('{') || is_json_list(&text) || has_extension(file, &["json"]);
    let json = without_nan(&text);
    let contents = if let Some(table) = JsonTable::find(&json, layout)? {
        let contents = table.read(layout, unnamed_game);
        if table.has_moves() { Ok(contents?) } else { contents }
    } else if let Some(table) = CsvTable::find(&text, layout).filter(|_| !is_json) {
        Ok(table.read(layout, unnamed_game)?)
    } else {
        let records = match is_json {
            true => replay::records(&json, unnamed_game)?,
            false => lines_of_moves(&text, layout, unnamed_game),
        };
        if records.is_ok() && (layout.by.is_some() || !layout.filters.is_empty()) {
            return Err(Error::input("it has no columns for `by` or `where` to use")
                .about("by")
                .about("where"));
        }
        records.map(|records| {
            let is_alone = records.len() == 1;
            let warning = "it has only one line of moves, so the opponent's moves are unknown";
            FileContents {
                records,
                warnings: Vec::from_iter(is_alone.then(|| warning.into())),
                ..FileContents::default()
            }
        })
    };
    let has_moves = |contents: &FileContents| contents.records.iter().any(|record| record.rounds() > 0);
    Ok(contents.and_then(|contents| match has_moves(&contents) || !contents.filter_log.is_empty() {
        true => Ok(contents),
        false => Err(Error::input("it holds no moves")),
    }))
}

/// A line for each of two players, or for just one.
fn lines_of_moves(text: &str, layout: &RecordLayout, game: &str) -> Result<Vec<Record>> {
    let letters = layout.in_letters(text).transpose()?;
    let lines = letters.as_deref().unwrap_or(text);
    let records = match two_lines::only_line(lines) {
        Some(moves) => moves.map(|moves| {
            let throws = (1..).zip(moves).map(|(round, own)| Throw { round, own: Some(own), theirs: None });
            vec![Record { throws: throws.collect(), ..Record::new(game, "player", &[]) }]
        }),
        None => Game::parse_text(lines).map(|parsed| both_sides(&parsed, game)),
    };
    let is_table = || table::looks_like_one(lines) || lines.trim().lines().nth(3).is_some();
    records.map_err(|error| if is_table() { CsvTable::missing_column(text, layout) } else { error })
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
    parse(bytes, &RecordLayout::new(), Path::new("game")).flatten().ok().map(|contents| contents.records)
}
