//! A bot's private directory: a copy of the user's files, so that the bot changes none of them.
//!
//! A bot may live in a folder that is far too large to copy. So where the system tells us of each path before
//! the bot uses it (`os/unix/watch.rs`), a file is copied only then. Elsewhere, and in a sandbox, the bot's
//! folder is copied before the match, up to a limit.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use rps_lab_core::sort::Sort;
use rps_lab_files::{Scratch, is_executable, name_of};

use crate::os::{
    Access, AccessHook, Sandbox, Stamp, can_watch, is_usable_folder, permissions_for_copy, symlink,
};

/// The most that is copied before a match.
const MOST_FILES_IN_ADVANCE: usize = 2_000;
const MOST_BYTES_IN_ADVANCE: u64 = 512 << 20;
/// A sandbox refuses writes through symbolic links, so there a link can stand for a file that is not copied.
const MOST_BYTES_IN_SANDBOX: u64 = 64 << 20;
/// A file above this size, such as a model's weights, is not copied for a bot that only reads it.
const LARGE_FILE_BYTES: u64 = 16 << 20;
/// Linux follows no more symbolic links than this in one path.
const MOST_LINKS: usize = 40;
/// The time of a restored folder. It is in 2001, since the zip format has no date before 1980.
const FOLDER_TIME: Duration = Duration::from_secs(1_000_000_000);

/// What a bot finds in its private directory.
#[derive(Clone)]
pub struct Layout {
    /// The working directory, as an absolute path that is taken relative to the top folder.
    pub place: PathBuf,
    /// The folders whose files are in the working directory.
    pub originals: Vec<PathBuf>,
    /// Further folders that belong to the bot, such as its package. Each is at its own absolute path.
    pub others: Vec<PathBuf>,
    pub copying: Copying,
}

impl Layout {
    /// A working directory that stands for `folder`. `other` is a further folder that belongs to the bot.
    pub fn of_folder(folder: PathBuf, other: PathBuf, copying: Copying) -> Self {
        Self { place: folder.clone(), originals: vec![folder], others: vec![other], copying }
    }

    /// For a sandboxed program whose own folder is `home`.
    pub fn of_entry(home: PathBuf, copying: Copying) -> Self {
        Self { place: "/entry".into(), originals: vec![home], others: Vec::new(), copying }
    }
}

#[derive(Clone)]
pub enum Copying {
    /// Each file, when the bot first uses it.
    OnDemand,
    /// The bot's folders, before the match. In a sandbox, only the files that it lets the bot read are copied.
    InAdvance(Option<Sandbox>),
    /// Nothing. This is only for a sandbox, which refuses writes through symbolic links.
    Never,
}

impl Copying {
    pub fn suited_to(sandbox: Option<&Sandbox>) -> Self {
        // rps must not write in a folder while an untrusted bot can swap its parts for symbolic links.
        if sandbox.is_none() && can_watch() { Self::OnDemand } else { Self::InAdvance(sandbox.cloned()) }
    }

    pub fn is_on_demand(&self) -> bool {
        matches!(self, Self::OnDemand)
    }
}

pub struct Workspace {
    /// Stands in for `/`, so that `..` is private too.
    top: tempfile::TempDir,
    folder: PathBuf,
    is_on_demand: bool,
    contents: Mutex<Contents>,
}

/// All that rps has put in a workspace, by its path there. Anything else is the bot's work.
#[derive(Default)]
struct Contents {
    folders: BTreeMap<PathBuf, PlacedFolder>,
    files: BTreeMap<PathBuf, PlacedFile>,
    /// Files that the bot has only seen in a listing. They are hard links to one empty file, which is the cheapest
    /// way to show a thousand names.
    names: HashSet<PathBuf>,
    /// Why a file could not be copied for a bot that was running.
    failure: Option<io::Error>,
}

struct PlacedFolder {
    originals: Vec<PathBuf>,
    /// Whether every entry of the originals is here.
    is_complete: bool,
    /// Its stamp when it was last known to hold nothing of the bot's.
    stamp: Option<Stamp>,
}

struct PlacedFile {
    original: PathBuf,
    form: Form,
    stamp: Stamp,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// A sparse file with the original's size, mode and time, which is enough until the bot opens it.
    Placeholder,
    Copy,
    Link,
}

/// What a bot's access to its workspace means for the user's own files.
#[derive(Default)]
pub struct Served {
    /// The same access, to the original.
    pub access: Option<Access>,
    /// The original, open for reading, if the bot is to get it in place of a copy.
    pub file: Option<File>,
}

impl Workspace {
    /// Creates a workspace in a new folder in `scratch`.
    pub fn new(scratch: &Path, layout: &Layout) -> io::Result<Self> {
        let top = tempfile::tempdir_in(scratch)?;
        let folder = below(top.path(), &layout.place);
        fs::create_dir_all(&folder)?;
        let mut contents = Contents::default();
        for above in layout.place.ancestors().skip(1) {
            contents.add_folder(below(top.path(), above), vec![above.into()]);
        }
        contents.add_folder(folder.clone(), layout.originals.clone());
        let is_on_demand = layout.copying.is_on_demand();
        let workspace = Self { top, folder, is_on_demand, contents: Mutex::new(contents) };
        let mut folders = VecDeque::new();
        for original in &layout.others {
            folders.push_back(workspace.make_folder_for(original)?);
        }
        folders.push_back(workspace.folder.clone());
        match &layout.copying {
            Copying::OnDemand => {}
            Copying::InAdvance(sandbox) => workspace.copy_in_advance(folders, sandbox.as_ref())?,
            Copying::Never => workspace.link_entries()?,
        }
        Ok(workspace)
    }

    /// An access hook that fetches the files that a program uses in this workspace.
    pub fn access_hook(self: &Arc<Self>) -> AccessHook {
        let workspace = Arc::downgrade(self);
        Arc::new(move |access| {
            let workspace = workspace.upgrade()?;
            access.path()?.starts_with(workspace.top()).then(|| workspace.serve(&access))?.file
        })
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    pub fn top(&self) -> &Path {
        self.top.path()
    }

    /// Where the bot finds the file whose real path is `original`.
    pub fn private_path(&self, original: &Path) -> PathBuf {
        self.private_path_in(&self.contents.lock(), original)
    }

    fn private_path_in(&self, contents: &Contents, original: &Path) -> PathBuf {
        let homes = &contents.folders[&self.folder].originals;
        match homes.iter().find_map(|home| original.strip_prefix(home).ok()) {
            Some(inner) => self.folder.iter().chain(inner).collect(),
            None => below(self.top(), original),
        }
    }

    /// Removes the directory's random name from `text`, so that a repeated run gives an identical report.
    pub fn anonymise(&self, text: &str) -> String {
        let (top, folder) = (self.top().to_string_lossy(), self.folder.to_string_lossy());
        // A traceback keeps the whole path of a source file, so that an editor can open it.
        text.replace(&format!("File \"{top}"), "File \"").replace(&*folder, ".").replace(&*top, "")
    }

    fn make_folder_for(&self, original: &Path) -> io::Result<PathBuf> {
        let folder = self.private_path(original);
        fs::create_dir_all(&folder)?;
        let mut contents = self.contents.lock();
        for (private, real) in folder.ancestors().zip(original.ancestors()) {
            if contents.knows(private) {
                break;
            }
            contents.add_folder(private.into(), vec![real.into()]);
        }
        Ok(folder)
    }

    /// Fills the `pending` folders and those below them, nearest first.
    fn copy_in_advance(&self, mut pending: VecDeque<PathBuf>, sandbox: Option<&Sandbox>) -> io::Result<()> {
        let mut contents = self.contents.lock();
        let mut files_left = MOST_FILES_IN_ADVANCE;
        let mut bytes_left = if sandbox.is_some() { MOST_BYTES_IN_SANDBOX } else { MOST_BYTES_IN_ADVANCE };
        while let Some(folder) = pending.pop_front() {
            let mut listing = contents.take_listing(&folder);
            listing.order_by(Ord::cmp);
            for (path, _) in listing {
                if contents.folders.contains_key(&path) {
                    pending.push_back(path);
                    continue;
                }
                let unplaced = contents.original_of(&path).filter(|_| !contents.knows(&path));
                let Some((original, mut found)) = unplaced else { continue };
                let is_wanted = match sandbox {
                    Some(_) if found.is_dir() => !name_of(&path).starts_with('.'),
                    Some(sandbox) => found.is_file() && sandbox.can_read(&original),
                    None => {
                        // Nothing would stop a write through a symbolic link, so its target is copied instead.
                        found = original.metadata().unwrap_or(found);
                        found.is_dir() || found.is_file()
                    }
                };
                if is_wanted && files_left > 0 && found.len() <= bytes_left {
                    (files_left, bytes_left) = (files_left - 1, bytes_left - found.len());
                    contents.add_stand_in(&path, original, &found)?;
                    contents.fill(&path)?;
                    pending.extend(found.is_dir().then_some(path));
                } else if sandbox.is_some() {
                    contents.add_link(&path, &original, &original)?;
                }
            }
        }
        Ok(())
    }

    fn link_entries(&self) -> io::Result<()> {
        let mut contents = self.contents.lock();
        for (path, _) in contents.take_listing(&self.folder) {
            if let Some((original, _)) = contents.original_of(&path) {
                contents.add_link(&path, &original, &original)?;
            }
        }
        Ok(())
    }

    /// Prepares for `access`, whose path is in this workspace. The bot waits meanwhile.
    pub fn serve(&self, access: &Access) -> Served {
        let mut contents = self.contents.lock();
        self.try_to_serve(&mut contents, access).unwrap_or_else(|failure| {
            contents.failure = Some(failure);
            Served::default()
        })
    }

    /// Why the bot lacked one of its files, if it did. That is the machine's fault, so the match has no result.
    pub fn take_failure(&self) -> Option<io::Error> {
        self.contents.lock().failure.take()
    }

    fn try_to_serve(&self, contents: &mut Contents, access: &Access) -> io::Result<Served> {
        let Some(path) = access.path() else { return Ok(Served::default()) };
        let path = self.resolve(contents, path)?;
        if self.is_on_demand && contents.folders.contains_key(&path) {
            match access {
                Access::Move(_) => self.copy_whole(contents, &path)?,
                Access::List(_) | Access::Read(_) | Access::Execute(_) => {
                    self.fetch_entries(contents, &path)?
                }
                _ => {}
            }
            return Ok(Served::default());
        }
        let Some(placed) = contents.files.get(&path) else {
            let missing = contents.missing_original(&path).filter(|_| access.only_reads());
            return Ok(Served { access: missing.map(Access::LookUp), file: None });
        };
        if matches!(access, Access::LookUp(_) | Access::List(_)) || !placed.stamp.fits(&path) {
            return Ok(Served::default());
        }
        let original = placed.original.clone();
        let is_large = placed.form == Form::Placeholder && placed.stamp.size > LARGE_FILE_BYTES;
        let file =
            if is_large && matches!(access, Access::Read(_)) { File::open(&original).ok() } else { None };
        if file.is_none() {
            contents.fill(&path)?;
        }
        Ok(Served { access: Some(Access::Read(original)), file })
    }

    /// Follows `path` as the kernel is about to, and fetches each entry on the way.
    fn resolve(&self, contents: &mut Contents, path: &Path) -> io::Result<PathBuf> {
        let mut rest = path.strip_prefix(self.top()).unwrap_or(path).to_owned();
        let (mut place, mut links) = (self.top().to_owned(), 0);
        loop {
            let mut parts = rest.components();
            let Some(part) = parts.next() else { return Ok(place) };
            let mut after = parts.as_path().to_owned();
            match part {
                Component::ParentDir => drop(place.pop()),
                Component::CurDir => {}
                _ => place.push(part),
            }
            if !contents.folders.contains_key(&place) {
                if self.is_on_demand {
                    self.fetch(contents, &place)?;
                }
                if let Ok(target) = place.read_link()
                    && links < MOST_LINKS
                {
                    place.pop();
                    (after, links) = (target.join(after), links + 1);
                }
            }
            rest = after;
        }
    }

    /// Puts at `path` a stand-in for its original, unless that was done before. A folder starts empty.
    fn fetch(&self, contents: &mut Contents, path: &Path) -> io::Result<()> {
        if contents.names.remove(path) {
            fs::remove_file(path)?;
        } else if contents.knows(path) {
            return Ok(());
        }
        let Some((original, found)) = contents.original_of(path) else { return Ok(()) };
        let made = if found.is_dir() || found.is_file() {
            contents.add_stand_in(path, original, &found)
        } else {
            // The user's own symbolic link leads to a copy too. A device or a pipe cannot be copied.
            let target = match original.canonicalize() {
                Ok(target) if target.is_file() || target.is_dir() => self.private_path_in(contents, &target),
                Ok(special) => special,
                Err(_) => return Ok(()),
            };
            contents.add_link(path, &original, &target)
        };
        match made {
            Err(error) if is_bots_doing(&error) => Ok(()),
            made => made,
        }
    }

    fn fetch_entries(&self, contents: &mut Contents, folder: &Path) -> io::Result<()> {
        let mut empty_file: Option<PathBuf> = None;
        for (path, is_file) in contents.take_listing(folder) {
            if contents.knows(&path) {
                continue;
            }
            if !is_file {
                self.fetch(contents, &path)?;
                continue;
            }
            // A file can have only so many links, and on some disks only one.
            if empty_file.as_ref().is_none_or(|empty_file| fs::hard_link(empty_file, &path).is_err()) {
                match File::create_new(&path) {
                    Err(error) if is_bots_doing(&error) => continue,
                    created => created?,
                };
                empty_file = Some(path.clone());
            }
            contents.names.insert(path);
        }
        Ok(())
    }

    /// Copies all that is below `folder`, since it could not be found once the folder has another name.
    fn copy_whole(&self, contents: &mut Contents, folder: &Path) -> io::Result<()> {
        self.fetch_entries(contents, folder)?;
        for path in Vec::from_iter(entries_of(folder)) {
            self.fetch(contents, &path)?;
            match contents.folders.contains_key(&path) {
                true => self.copy_whole(contents, &path)?,
                false => contents.fill(&path)?,
            }
        }
        Ok(())
    }

    /// Removes the files that the bot, which has ended, did not change. What remains is its work.
    pub fn leave_only_changes(&self) -> io::Result<()> {
        let mut contents = self.contents.lock();
        let mut unchanged = contents.files.iter().filter(|(path, placed)| placed.stamp.fits(path));
        unchanged.try_for_each(|(path, _)| fs::remove_file(path))?;
        // The next listing puts them back.
        contents.folders.values_mut().for_each(|folder| folder.is_complete = false);
        contents.names.drain().try_for_each(fs::remove_file)
    }

    /// Whether the program, which has ended, added, changed or removed anything.
    pub fn was_changed(&self) -> bool {
        let contents = self.contents.lock();
        let mut entries = contents.folders.keys().flat_map(|folder| entries_of(folder));
        entries.any(|path| !contents.knows(&path))
            || contents.files.iter().any(|(path, placed)| !placed.stamp.fits(path))
    }

    /// Undoes the work of a bot that has ended. Returns whether the workspace is then as good as a new one.
    pub fn restore(&self) -> io::Result<bool> {
        let mut contents = self.contents.lock();
        let mut disturbed = Vec::new();
        for (path, folder) in &contents.folders {
            if !folder.stamp.is_some_and(|stamp| stamp.fits(path)) {
                if !is_usable_folder(&path.symlink_metadata()?) {
                    return Ok(false);
                }
                disturbed.push(path.clone());
            }
        }
        // Only a copy can change without a change to its folder.
        let is_changed = |(path, placed): &(&PathBuf, &PlacedFile)| {
            let is_suspect =
                placed.form == Form::Copy || disturbed.iter().any(|folder| path.parent() == Some(folder));
            is_suspect && !placed.stamp.fits(path)
        };
        let changed = Vec::from_iter(contents.files.iter().filter(is_changed).map(|(path, _)| path.clone()));
        if !changed.is_empty() && !self.is_on_demand {
            return Ok(false);
        }
        for path in changed {
            contents.files.remove(&path);
            let parent = path.parent().unwrap_or(&path);
            contents.folders.entry(parent.into()).and_modify(|folder| folder.is_complete = false);
            if !disturbed.iter().any(|folder| folder == parent) {
                disturbed.push(parent.into());
            }
        }
        for folder in disturbed {
            for entry in folder.read_dir()? {
                let entry = entry?;
                match (contents.knows(&entry.path()), entry.file_type()?.is_dir()) {
                    (true, _) => {}
                    (false, true) => fs::remove_dir_all(entry.path())?,
                    (false, false) => fs::remove_file(entry.path())?,
                }
            }
            // File times are coarse, so a change just after this moment would not show beside a recent time.
            File::open(&folder)?.set_modified(SystemTime::UNIX_EPOCH + FOLDER_TIME)?;
            let stamp = Stamp::of(&folder)?;
            contents.folders.entry(folder).and_modify(|folder| folder.stamp = Some(stamp));
        }
        Ok(contents.failure.is_none())
    }
}

impl Contents {
    fn knows(&self, path: &Path) -> bool {
        self.names.contains(path) || self.files.contains_key(path) || self.folders.contains_key(path)
    }

    /// The user's file that belongs at `path`, if there is one.
    fn original_of(&self, path: &Path) -> Option<(PathBuf, Metadata)> {
        let (folder, name) = (self.folders.get(path.parent()?)?, path.file_name()?);
        let candidates = folder.originals.iter().filter_map(|folder| {
            let original = folder.join(name);
            let found = original.symlink_metadata().ok()?;
            // A bot's folder may hold the temporary folder, and so this very workspace.
            let is_ours = found.is_dir() && Scratch::holds(&original) && !Scratch::holds(folder);
            (!is_ours).then_some((original, found))
        });
        // An unpacked notebook has a symbolic link to each file beside the notebook.
        candidates.min_by_key(|(_, found)| found.is_symlink())
    }

    /// Where the user would have to put a file for the bot to find it at `path`.
    fn missing_original(&self, path: &Path) -> Option<PathBuf> {
        let (place, folder) = path.ancestors().find_map(|place| self.folders.get_key_value(place))?;
        let original = folder.originals.last()?.join(path.strip_prefix(place).ok()?);
        path.symlink_metadata().is_err().then_some(original)
    }

    /// The paths that the entries of the originals have in `folder`, the first time that they are asked for.
    /// Each comes with whether it is a regular file.
    fn take_listing(&mut self, folder: &Path) -> Vec<(PathBuf, bool)> {
        let Some(known) = self.folders.get_mut(folder).filter(|known| !known.is_complete) else {
            return Vec::new();
        };
        known.is_complete = true;
        let entries = known.originals.iter().flat_map(fs::read_dir).flatten().flatten();
        entries
            .map(|entry| (folder.join(entry.file_name()), entry.file_type().is_ok_and(|kind| kind.is_file())))
            .collect()
    }

    fn add_folder(&mut self, path: PathBuf, originals: Vec<PathBuf>) {
        self.folders.insert(path, PlacedFolder { originals, is_complete: false, stamp: None });
    }

    fn add_file(&mut self, path: &Path, original: PathBuf, form: Form) -> io::Result<()> {
        self.files.insert(path.into(), PlacedFile { original, form, stamp: Stamp::of(path)? });
        Ok(())
    }

    fn add_link(&mut self, path: &Path, original: &Path, target: &Path) -> io::Result<()> {
        symlink(target, path)?;
        self.add_file(path, original.into(), Form::Link)
    }

    /// Adds an empty folder for a folder, or a placeholder for a file.
    fn add_stand_in(&mut self, path: &Path, original: PathBuf, found: &Metadata) -> io::Result<()> {
        if found.is_dir() {
            return fs::create_dir(path).map(|()| self.add_folder(path.into(), vec![original]));
        }
        let file = File::create_new(path)?;
        file.set_len(found.len())?;
        finish_like(file, path, found)?;
        self.add_file(path, original, Form::Placeholder)
    }

    /// Turns the placeholder at `path`, if there is one, into a copy.
    fn fill(&mut self, path: &Path) -> io::Result<()> {
        let is_due = |placed: &&mut PlacedFile| placed.form == Form::Placeholder && placed.stamp.fits(path);
        let Some(placed) = self.files.get_mut(path).filter(is_due) else { return Ok(()) };
        let mut original = match File::open(&placed.original) {
            Err(error)
                if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied) =>
            {
                self.files.remove(path);
                return fs::remove_file(path);
            }
            opened => opened?,
        };
        let mut copy = File::create(path)?;
        io::copy(&mut original, &mut copy)?;
        finish_like(copy, path, &original.metadata()?)?;
        (placed.form, placed.stamp) = (Form::Copy, Stamp::of(path)?);
        Ok(())
    }
}

/// Whether an entry could not be made because the bot has put something else there, or has removed its folder.
fn is_bots_doing(error: &io::Error) -> bool {
    use io::ErrorKind::{AlreadyExists, NotADirectory, NotFound};
    matches!(error.kind(), AlreadyExists | NotADirectory | NotFound)
}

/// Gives `file`, which is open for writing at `path`, the mode and time of `original`, and closes it.
fn finish_like(file: File, path: &Path, original: &Metadata) -> io::Result<()> {
    file.set_permissions(permissions_for_copy(original))?;
    file.set_modified(original.modified()?)?;
    if is_executable(path) {
        // A program cannot start while it is open for writing, and a child that another thread has just forked
        // holds our descriptor for a moment. The second lock waits until that child has closed it.
        file.lock()?;
        drop(file);
        File::open(path)?.lock_shared()?;
    }
    Ok(())
}

/// The absolute path `path`, taken relative to `top`.
fn below(top: &Path, path: &Path) -> PathBuf {
    top.iter().chain(path.iter().skip(1)).collect()
}

/// Errors are ignored, since a bot can still run from a folder that may be entered but not listed.
fn entries_of(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_is_copied_in_advance_leads_to_no_real_file() {
        let [home, elsewhere, scratch] = [(); 3].map(|()| tempfile::tempdir().unwrap());
        fs::create_dir(home.path().join(".cache")).unwrap();
        fs::create_dir(home.path().join("many")).unwrap();
        let real = [home.path().join(".cache/notes"), elsewhere.path().join("target")];
        real.iter().for_each(|file| fs::write(file, "real").unwrap());
        symlink(&real[1], home.path().join("link")).unwrap();
        for number in 0..MOST_FILES_IN_ADVANCE {
            fs::write(home.path().join(format!("many/{number:04}")), "real").unwrap();
        }

        let layout = Layout::of_folder(home.path().into(), home.path().into(), Copying::InAdvance(None));
        let workspace = Workspace::new(scratch.path(), &layout).unwrap();
        for name in [".cache/notes", "link", "many/0000"] {
            assert_eq!(fs::read_to_string(workspace.path().join(name)).unwrap(), "real");
        }
        for name in [".cache/notes", "link", "many/0000", "many/1999"] {
            fs::write(workspace.path().join(name), "changed").unwrap();
        }

        for file in real.into_iter().chain(["many/0000", "many/1999"].map(|name| home.path().join(name))) {
            assert_eq!(fs::read_to_string(file).unwrap(), "real");
        }
    }
}
