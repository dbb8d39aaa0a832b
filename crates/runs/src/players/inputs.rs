//! The files that a command uses, found before any of them is run, so that no output replaces one.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use rps_lab_bots::os::CommandLine;
use rps_lab_core::limits;
use rps_lab_files::FileKind::{Bytecode, Gzip, Strategy, Tar, TarGz, Zip};
use rps_lab_files::{FileKind, decode, folder_entries, inputs, is_executable, name_of, read_file, real_path};

use super::spec::{PlayerKind, PlayerSpec};

/// The files that these players or graded programs are made of, in whatever form they are typed.
///
/// That includes the modules and the data beside a bot that its source names. A name that the bot puts
/// together as it runs is not found.
///
/// ```
/// assert!(rps_lab::input_files(["mine=kaggle:src/lib.rs"]).contains(&"src/lib.rs".into()));
/// ```
pub fn input_files(forms: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<PathBuf> {
    let mut search = InputSearch::default();
    for form in forms {
        for path in paths_in(form.as_ref()) {
            if path.is_dir() { search.add_folder(&path) } else { search.add(path, None) }
        }
    }
    search.follow_names();
    search.found.into_iter().collect()
}

/// Counts the files that these players or graded programs are made of among the inputs of the running command. Other
/// programs open most of them, so the command would otherwise learn of them only in the course of its work.
pub fn count_as_inputs(forms: &[String]) {
    let forms = forms.to_vec();
    inputs::note_results_of(move || input_files(&forms));
}

/// Every path that `text` may name. It may be a player, a plain path, or the command of a graded program.
fn paths_in(text: &str) -> Vec<PathBuf> {
    let PlayerSpec { form, kind, .. } = PlayerSpec::parse(text);
    let mut paths = [paths_in_command(text), vec![text.into(), form.into()]].concat();
    match kind {
        PlayerKind::Path { path, .. } => paths.push(path.into()),
        PlayerKind::WithValues(file, _) => paths.extend(paths_in(file)),
        PlayerKind::Command(command) => paths.extend(paths_in_command(command)),
        _ => {}
    }
    paths
}

fn paths_in_command(command: &str) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(CommandLine::parse(command).and_then(|command| command.locate()));
    let words = shlex::split(command).unwrap_or_default();
    // A quoted word may be a command itself, as after `sh -c`.
    for word in words.iter().flat_map(|word| word.split_whitespace().chain([word.as_str()])) {
        // A path may be the value of an option, as in `--weights=a.bin`, or one of a list, as in `a.jar:b.jar`.
        let values = word.match_indices(['=', ':']).map(|(at, _)| &word[at + 1..]);
        for part in values.chain(word.split(['=', ':'])).chain([word]) {
            let module = PathBuf::from(part.replace('.', "/"));
            paths.extend([module.with_extension("py"), module.join("__main__.py"), part.into()]);
        }
    }
    paths
}

#[derive(Default)]
struct InputSearch {
    found: BTreeSet<PathBuf>,
    /// Source files yet to be read, each with the folder of the bot that it belongs to.
    unread: Vec<(PathBuf, PathBuf)>,
    /// A cache of folder listings, so that a folder with a whole class in it is listed only once.
    listings: HashMap<PathBuf, Vec<PathBuf>>,
}

impl InputSearch {
    fn add(&mut self, file: PathBuf, home: Option<&Path>) {
        let may_name_files = || FileKind::of(&file).is_code() || is_executable(&file);
        if file.is_file() && self.found.insert(file.clone()) && may_name_files() {
            let home = home.map_or_else(|| folder_of(&file), PathBuf::from);
            self.unread.push((file, home));
        }
    }

    fn add_folder(&mut self, folder: &Path) {
        // In a class, the students' files are in subfolders.
        let entries =
            walkdir::WalkDir::new(folder).into_iter().flatten().take(limits::ARCHIVE_FILES as usize);
        let deeper = entries.filter(|entry| entry.depth() > 1).map(walkdir::DirEntry::into_path);
        for file in folder_entries(folder).unwrap_or_default().into_iter().chain(deeper) {
            // An editor may have saved `pia.toml` as `pia.toml.txt`.
            let kinds = [FileKind::of(&file), FileKind::of(&file.with_extension(""))];
            let may_play = |kind: FileKind| {
                kind.is_code() || matches!(kind, Strategy | Bytecode | Zip | Tar | TarGz | Gzip)
            };
            if is_executable(&file) || kinds.into_iter().any(may_play) {
                self.add(file, None);
            }
        }
    }

    fn follow_names(&mut self) {
        while let Some((file, home)) = self.unread.pop() {
            let Ok(bytes) = read_file(&file, limits::SOURCE_BYTES) else { continue };
            // A compiled program holds a great many words that name nothing.
            if bytes.contains(&0) && !FileKind::of(&file).is_code() {
                continue;
            }
            let source = decode(&bytes);
            let words = HashSet::from_iter(words_in(&source));
            let mut folders = vec![folder_of(&file), home.clone(), ".".into()];
            let mut visited = HashSet::new();
            while let Some(folder) = folders.pop() {
                let Some(folder) = folder.canonicalize().ok().filter(|real| visited.insert(real.clone()))
                else {
                    continue;
                };
                for entry in self.named_entries(&folder, &source, &words) {
                    if entry.is_dir() {
                        self.add(entry.join("__init__.py"), Some(&home));
                        folders.push(entry);
                    } else {
                        self.add(entry, Some(&home));
                    }
                }
            }
        }
    }

    /// The entries of `folder` that `source` names: in full, or a module without its extension.
    fn named_entries(&mut self, folder: &Path, source: &str, words: &HashSet<&str>) -> Vec<PathBuf> {
        let list = || folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        let is_named = |entry: &&PathBuf| {
            let name = name_of(entry);
            words_in(&name).next().is_some_and(|first| words.contains(first))
                && (FileKind::of(entry).is_code() || source.contains(&*name))
        };
        self.listings.entry(folder.into()).or_insert_with(list).iter().filter(is_named).cloned().collect()
    }
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn folder_of(file: &Path) -> PathBuf {
    let real = real_path(file);
    real.parent().unwrap_or(&real).into()
}
