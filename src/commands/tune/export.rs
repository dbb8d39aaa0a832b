//! `tune --export`: the bot's own file, with the winning values written into it.

use std::path::Path;

use crate::bots::Submission;
use crate::commands::Output;
use crate::error::{Error, Result};
use crate::files::{FileKind, is_python};
use crate::players::{Values, Variants};
use crate::settings::Settings;
use crate::text::{self, listed, printable};

fn rewritten(variants: &Variants, values: &Values) -> Result<(Submission, Vec<u8>)> {
    let no_python = || {
        Error::input("`export` writes a Python bot, and this player is not one; leave out `export`")
            .about("export")
    };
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
        let [before, now] = [&earlier, &original].map(|files| text::decode(files.bytes()));
        let mut pairs = before.lines().zip(now.lines()).enumerate();
        before.lines().count() == now.lines().count()
            && pairs.all(|(line, (a, b))| a == b || variants.has_value_on(line))
    };
    if output.writer.is_earlier_result(file, |file| Submission::open(file).is_ok_and(is_earlier_export))? {
        return Ok(());
    }
    output.check([&file.to_owned()])
}

pub fn write(
    file: &Path,
    variants: &Variants,
    values: &Values,
    output: &Output,
    settings: &Settings,
) -> Result<()> {
    let (files, code) = rewritten(variants, values)?;
    output.write(file, |out| {
        out.write_all(&if is_python(file) { code.clone() } else { files.packed(&code)? })
    })?;
    let code = text::decode(&code);
    let is_named =
        |name: &&Path| name.file_stem().is_some_and(|stem| code.contains(&*stem.to_string_lossy()));
    let needed =
        Vec::from_iter(files.others().filter(is_named).map(|name| printable(&name.to_string_lossy())));
    if is_python(file) && !needed.is_empty() {
        settings.warn(&format!(
            "{} may need {} too; export to a .tar.gz to have them all in one file",
            file.display(),
            listed(&needed)
        ));
    }
    Ok(())
}
