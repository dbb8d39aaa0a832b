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
/// At most this many folders below an entry's own are searched for hidden files. The entry cannot read the
/// folders beyond this limit.
const MOST_FOLDERS: usize = 10_000;
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// The parts of a tool's installation prefix that a program may read. They hold no secrets, even if the
/// prefix is a home folder.
const TOOL_FOLDERS: [&str; 7] = ["bin", "lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg"];
/// Prefixes of the environment variables that a program keeps. The others may hold the user's passwords.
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
    pub(super) readable: BTreeSet<PathBuf>,
    /// Folders whose names may be listed.
    pub(super) listable: Vec<PathBuf>,
    search_path: Vec<PathBuf>,
}

impl Sandbox {
    /// A sandbox that can read only the system's files.
    pub fn new(private: &PrivatePaths) -> Self {
        let mut sandbox = Self {
            readable: BTreeSet::new(),
            listable: Vec::new(),
            search_path: SYSTEM_PATH.map(PathBuf::from).into(),
        };
        SYSTEM.iter().for_each(|path| sandbox.allow(Path::new(path), private));
        sandbox
    }

    /// Allows reading `path`, except for any private paths below it. Landlock's rules can only grant access,
    /// so a folder that contains a private path is allowed entry by entry.
    pub fn allow(&mut self, path: &Path, private: &PrivatePaths) {
        let Ok(path) = path.canonicalize() else { return };
        if private.has_any_below(&path) {
            entries(&path, private).iter().for_each(|entry| self.allow(entry, private));
        } else {
            self.readable.insert(path);
        }
    }

    /// Whether the file with this real path may be read.
    pub fn can_read(&self, file: &Path) -> bool {
        file.ancestors().any(|path| self.readable.contains(path))
    }

    /// Allows reading an entry's own folder, except for hidden files at any depth, since the folder may be
    /// someone's home folder.
    pub fn allow_home(&mut self, folder: &Path, private: &PrivatePaths) {
        if let Ok(folder) = folder.canonicalize() {
            let mut folders_left = MOST_FOLDERS;
            // Allow each item separately, since a rule for the whole folder would also cover files that are
            // created there later.
            for entry in entries(&folder, private).into_iter().filter(|entry| !is_hidden(entry)) {
                self.readable.extend(visible_parts(entry, private, &mut folders_left));
            }
            self.allow_listing(&folder);
        }
    }

    /// Allows listing the names in `folder` and below it, but not reading the files.
    pub fn allow_listing(&mut self, folder: &Path) {
        self.listable.push(folder.into());
    }

    /// Allows running an interpreter or a compiler, wherever it is installed, and adds its folder to the
    /// sandbox's `PATH`.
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
        // A version manager's shim cannot run in the sandbox. Its folder is kept off `PATH`, so that the name
        // finds the real program.
        let folder = program.parent().filter(|folder| {
            !folder.ends_with("shims") && !self.search_path.iter().any(|known| known == folder)
        });
        self.search_path.splice(..0, folder.map(Path::to_owned));
    }

    /// Gives `command` a minimal environment, with `folder` as its home. Variables that were set explicitly
    /// on `command` are kept.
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

/// The entries of `folder` that are not private. Symbolic links are left out, since a rule for a symbolic
/// link would grant access to its target.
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
    /// Whether this is a Python host, which forks a supervisor process for each match. The limit on processes
    /// then applies below each supervisor.
    pub is_host: bool,
}
