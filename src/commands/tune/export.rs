//! `tune --export`: the bot with the winning values written into it, and the other files that it uses.

use std::path::{Path, PathBuf};

use rps_lab_bots::{ExternalBot, Submission};
use rps_lab_core::engine::{Backend, Fault, Pairing, RunContext};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::Move;
use rps_lab_core::limits::{ARCHIVE_BYTES, ARCHIVE_FILES};
use rps_lab_core::text;
use rps_lab_core::text::{listed, printable};
use rps_lab_files::{FileKind, decode, is_python, real_path};
use rps_lab_runs::players::{Player, Values, Variants};

use crate::commands::Output;

const USE_AN_ARCHIVE: &str = "export to a .tar.gz, which holds the bot's other files too";

fn no_python() -> Error {
    Error::input("`export` writes a Python bot, and this player is not one; leave out `export`")
        .about("export")
}

fn rewritten(variants: &Variants, values: &Values) -> Result<(Submission, Vec<u8>)> {
    variants.rewritten(values)?.ok_or_else(no_python)
}

/// Refuses, before any play, a file that could not be written at the end. `values` are those of any candidate.
pub fn check(file: &Path, variants: &Variants, values: &Values, output: &Output) -> Result<()> {
    let (original, _) = rewritten(variants, values)?;
    if !is_python(file) && FileKind::of(file) != FileKind::TarGz {
        let message = "`export` needs a name that ends in .py, or in .tar.gz for a bot with other files";
        return Err(Error::input(message).about("export"));
    }
    // An earlier export of this bot may be overwritten. Any other source file may be somebody's work, so it
    // is protected.
    let is_earlier_export = |earlier: Submission| {
        let [before, now] = [&earlier, &original].map(|files| decode(files.bytes()));
        let mut pairs = before.lines().zip(now.lines()).enumerate();
        before.lines().count() == now.lines().count()
            && pairs.all(|(line, (a, b))| a == b || variants.has_value_on(line))
    };
    if output.writer.is_earlier_result(file, |file| Submission::open(file).is_ok_and(is_earlier_export))? {
        return Ok(());
    }
    output.check([&file.to_owned()])
}

/// Refuses, before the search, to export without a file that a candidate used for its first move.
pub fn check_files(file: &Path, variants: &Variants, values: &Values, run: &RunContext) -> Result<()> {
    let bot = variants.bot_with(values)?.ok_or_else(no_python)?;
    other_files(file, &bot, run).map(drop)
}

/// Writes the export, but only once it has played as the bot with these `values` does against each of `pool`.
pub fn write(
    file: &Path,
    variants: &Variants,
    values: &Values,
    pool: &[Player],
    output: &Output,
    run: &RunContext,
) -> Result<()> {
    let bot = variants.bot_with(values)?.ok_or_else(no_python)?;
    let original = bot.clone().into_backend();
    // A search that was resumed may have played no match, so these also show which files the bot uses.
    let rehearsals = run.settings.in_parallel(pool, |opponent| Rehearsal::play(&*original, opponent, run))?;
    let others = other_files(file, &bot, run)?;
    let (mut submission, code) = rewritten(variants, values)?;
    let cannot_write = |cause| Error::writing(file.display(), cause);
    let contents = if is_python(file) {
        code
    } else {
        for (name, path) in &others {
            submission
                .add(name.clone(), std::fs::read(path).map_err(|cause| Error::file("read", path, cause))?);
        }
        submission.packed(&code).map_err(cannot_write)?
    };

    // The draft lies where the export will, so that it finds the same files beside it.
    let extension = if is_python(file) { ".py" } else { ".tar.gz" };
    let draft = tempfile::Builder::new().prefix("rps_export_").suffix(extension).tempfile_in(folder_of(file));
    let draft =
        draft.and_then(|draft| std::fs::write(&draft, &contents).map(|()| draft)).map_err(cannot_write)?;
    if let Some(exported) = bot.exported_to(draft.path())?.map(ExternalBot::into_backend) {
        for (opponent, expected) in pool.iter().zip(&rehearsals) {
            if let Some(problem) = expected.difference(&*original, &*exported, opponent, run)? {
                let remedy =
                    if is_python(file) { USE_AN_ARCHIVE } else { "keep the bot's files in its own folder" };
                return Err(Error::input(printable(&format!("as exported, the bot {problem}; {remedy}"))));
            }
        }
    }
    output.write(file, |out| out.write_all(&contents))?;
    if is_python(file) && !others.is_empty() {
        let names =
            printable(&listed(&Vec::from_iter(others.iter().map(|(name, _)| name.display().to_string()))));
        run.settings
            .warn(&format!("{} needs {names} beside it. To hand it in, {USE_AN_ARCHIVE}", file.display()));
    }
    Ok(())
}

fn folder_of(file: &Path) -> PathBuf {
    real_path(Path::new(".").join(file).parent().unwrap_or(file))
}

/// The files that the export `file` needs, each as its name in the export and its present path.
fn other_files(file: &Path, bot: &ExternalBot, run: &RunContext) -> Result<Vec<(PathBuf, PathBuf)>> {
    let mut needed = bot.used_files(run)?;
    if !is_python(file) {
        needed.extend(bot.named_files()?);
    }
    needed.remove(&real_path(file));
    let (folder, mut files) = (folder_of(file), Vec::new());
    let is_beside_bot = bot.files().iter().any(|main| folder_of(main) == folder);
    for (path, names) in bot.places_of(needed) {
        let refusal = |why: &str| Error::input(printable(&format!("the bot uses {}, {why}", path.display())));
        if is_python(file) {
            let is_there =
                |name: &&PathBuf| std::fs::read(folder.join(name)).ok() == std::fs::read(&path).ok();
            let name =
                if is_beside_bot { names.first().or(Some(&path)) } else { names.iter().find(is_there) };
            let name = name
                .ok_or_else(|| refusal(&format!("which {} would lack; {USE_AN_ARCHIVE}", file.display())))?;
            files.push((name.clone(), path.clone()));
        } else if names.is_empty() {
            return Err(refusal(
                "which is outside its folder and cannot go in an archive; move it beside the bot",
            ));
        } else {
            files.extend(names.into_iter().map(|name| (name, path.clone())));
        }
    }
    let bytes: u64 = files.iter().flat_map(|(_, path)| path.metadata()).map(|found| found.len()).sum();
    if !is_python(file) && (bytes > ARCHIVE_BYTES || files.len() as u64 >= ARCHIVE_FILES) {
        let (most_files, megabytes) = (text::grouped(ARCHIVE_FILES), ARCHIVE_BYTES >> 20);
        return Err(Error::input(format!(
            "the bot's files exceed an archive's limit of {most_files} files or {megabytes} MB; export to a .py"
        )));
    }
    Ok(files)
}

/// What a bot did in one match with a fixed seed.
struct Rehearsal {
    moves: Vec<Move>,
    fault: Option<Fault>,
}

impl Rehearsal {
    fn play(bot: &dyn Backend, opponent: &Player, run: &RunContext) -> Result<Self> {
        let pairing = Pairing::new([bot, opponent.backend()?], ["export", opponent.name()], 0, run);
        let mut moves = Vec::new();
        let played = pairing.confirmed(|| {
            moves.clear();
            pairing.play(0, |round| moves.push(round.own))
        })?;
        let [fault, _] = played.faults;
        Ok(Self { moves, fault })
    }

    /// How `exported` departs from this rehearsal, which `original` played, if it does.
    fn difference(
        &self,
        original: &dyn Backend,
        exported: &dyn Backend,
        opponent: &Player,
        run: &RunContext,
    ) -> Result<Option<String>> {
        let found = Self::play(exported, opponent, run)?;
        if let (Some(fault), None) = (&found.fault, &self.fault) {
            return Ok(Some(format!("fails ({})", fault.detail.lines().next().unwrap_or(""))));
        }
        // Moves show nothing if the original does not repeat its own.
        let differs = found.moves != self.moves && Self::play(original, opponent, run)?.moves == self.moves;
        Ok(differs.then(|| format!("plays other moves against {}", opponent.name())))
    }
}
