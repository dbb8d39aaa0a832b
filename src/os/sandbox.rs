//! What a sandboxed program may reach. `unix/confine.rs` enforces it, and `docs/sandbox.md` states it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::process::Command;

const SYSTEM: [&str; 16] = [
    "/usr",
    "/lib",
    "/lib32",
    "/lib64",
    "/bin",
    "/sbin",
    "/etc",
    "/nix/store",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system",
    "/sys/fs/cgroup",
];
/// Of the folders below an entry's own, only so many are searched for hidden files. It cannot read the others.
const MOST_FOLDERS: usize = 10_000;
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// Of a tool's prefix, the parts that hold no secrets even if that prefix is a home folder.
const TOOL_FOLDERS: [&str; 7] = ["bin", "lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg"];
/// The variables that a program is given. The rest may hold its user's passwords.
const KEPT_VARIABLES: [&str; 7] =
    ["LANG", "LC_", "TZ", "LD_LIBRARY_PATH", "PYTHON", "JAVA_HOME", "OPENBLAS_"];

/// Paths that no sandboxed program may read unless they are its own: the players' files and a saved run.
#[derive(Debug, Default)]
pub struct PrivatePaths(BTreeSet<PathBuf>);

impl<P: AsRef<Path>> FromIterator<P> for PrivatePaths {
    fn from_iter<I: IntoIterator<Item = P>>(paths: I) -> Self {
        Self(paths.into_iter().flat_map(|path| path.as_ref().canonicalize()).collect())
    }
}

impl PrivatePaths {
    fn has_any_below(&self, folder: &Path) -> bool {
        let mut later = self.0.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        later.next().is_some_and(|path| path.starts_with(folder))
    }
}

#[derive(Debug, Clone)]
pub struct Sandbox {
    /// Files, and folders with all that is in them.
    pub(super) readable: Vec<PathBuf>,
    /// Folders whose names may be listed.
    pub(super) listable: Vec<PathBuf>,
    search_path: Vec<PathBuf>,
}

impl Sandbox {
    /// The system's files alone.
    pub fn new(private: &PrivatePaths) -> Self {
        let mut sandbox = Self {
            readable: Vec::new(),
            listable: Vec::new(),
            search_path: SYSTEM_PATH.map(PathBuf::from).into(),
        };
        SYSTEM.iter().for_each(|path| sandbox.allow(Path::new(path), private));
        sandbox
    }

    /// `path`, but for what is private below it. Rules can only add, so such a folder is allowed piece by piece.
    pub fn allow(&mut self, path: &Path, private: &PrivatePaths) {
        let Ok(path) = path.canonicalize() else { return };
        if private.has_any_below(&path) {
            entries(&path, private).iter().for_each(|entry| self.allow(entry, private));
        } else if !self.readable.contains(&path) {
            self.readable.push(path);
        }
    }

    /// The folder that an entry lives in, but for its hidden files at any depth: it may be someone's home.
    pub fn allow_home(&mut self, folder: &Path, private: &PrivatePaths) {
        if let Ok(folder) = folder.canonicalize() {
            let mut folders_left = MOST_FOLDERS;
            // Even at the top, a rule for the whole folder would cover the files that appear there later.
            for entry in entries(&folder, private).into_iter().filter(|entry| !is_hidden(entry)) {
                self.readable.extend(visible_parts(entry, private, &mut folders_left));
            }
            self.allow_listing(&folder);
        }
    }

    /// The names in `folder` and below, and not the contents.
    pub fn allow_listing(&mut self, folder: &Path) {
        self.listable.push(folder.into());
    }

    /// An interpreter or compiler, wherever it is installed. It is also found by its name.
    pub fn allow_tool(&mut self, program: &Path, private: &PrivatePaths) {
        for program in [program.to_owned()].into_iter().chain(program.canonicalize()) {
            let Some(bin) = program.parent() else { continue };
            self.allow(&program, private);
            for folder in bin
                .parent()
                .filter(|_| bin.ends_with("bin"))
                .into_iter()
                .flat_map(|prefix| TOOL_FOLDERS.map(|name| prefix.join(name)))
            {
                self.allow(&folder, private);
            }
        }
        // A version manager's shim cannot run in here, so its name is left to find the real program.
        let folder = program.parent().filter(|folder| {
            !folder.ends_with("shims") && !self.search_path.iter().any(|known| known == folder)
        });
        self.search_path.splice(..0, folder.map(Path::to_owned));
    }

    /// Gives `command` a bare environment, with `folder` as its home. What was set on it stays.
    pub(super) fn set_environment(&self, command: &mut Command, folder: &Path) {
        let set: Vec<(OsString, Option<OsString>)> =
            command.get_envs().map(|(name, value)| (name.into(), value.map(Into::into))).collect();
        let is_kept = |name: &OsString| {
            KEPT_VARIABLES.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
        };
        command.env_clear().envs(std::env::vars_os().filter(|(name, _)| is_kept(name)));
        command
            .env("HOME", folder)
            .env("TMPDIR", folder)
            .envs(std::env::join_paths(&self.search_path).map(|path| ("PATH", path)));
        // Python finds the packages that its user has installed by way of the real home.
        let user_base = std::env::var_os("PYTHONUSERBASE")
            .map(PathBuf::from)
            .or_else(|| Some(std::env::home_dir()?.join(".local")));
        command.envs(user_base.map(|folder| ("PYTHONUSERBASE", folder)));
        for (name, value) in set {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
    }
}

/// What is in `folder` and is not private. A symbolic link is left out, since it would lend its right to wherever it leads.
fn entries(folder: &Path, private: &PrivatePaths) -> Vec<PathBuf> {
    let all = folder.read_dir().into_iter().flatten().flatten();
    let plain = all.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
    plain.map(|entry| entry.path()).filter(|path| !private.0.contains(path)).collect()
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// The fewest paths that cover all in `path` that is neither hidden nor private.
fn visible_parts(path: PathBuf, private: &PrivatePaths, folders_left: &mut usize) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path];
    }
    let Some(left) = folders_left.checked_sub(1) else { return Vec::new() };
    *folders_left = left;
    let inner = entries(&path, private);
    let visible = inner.iter().filter(|entry| !is_hidden(entry));
    let parts = Vec::from_iter(visible.flat_map(|entry| visible_parts(entry.clone(), private, folders_left)));
    if parts == inner && !private.has_any_below(&path) { vec![path] } else { parts }
}

/// A sandbox, and the one folder that the program may write in.
#[derive(Debug, Clone, Copy)]
pub struct Confinement<'a> {
    pub sandbox: &'a Sandbox,
    pub folder: &'a Path,
    /// For a process that forks one supervisor for each match. Processes are then counted below each supervisor.
    pub is_host: bool,
}
