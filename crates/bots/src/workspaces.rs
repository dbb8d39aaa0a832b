//! One bot's private directories. Each serves one match at a time, and is restored for the next.

use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::reads::Reads;
use super::workspace::{Layout, Workspace};
use crate::os::AccessHook;

pub struct Workspaces {
    scratch: PathBuf,
    layout: Layout,
    idle: Mutex<Vec<Arc<Workspace>>>,
    /// Those in use too, so that the access hook can find the one that a path is in.
    all: Mutex<Vec<Weak<Workspace>>>,
}

/// A workspace that one match is using. The bot must have ended before this is dropped.
pub struct LentWorkspace {
    workspace: Arc<Workspace>,
    lender: Arc<Workspaces>,
}

impl Workspaces {
    pub fn new(scratch: &Path, layout: Layout) -> Arc<Self> {
        Arc::new(Self { scratch: scratch.into(), layout, idle: Mutex::default(), all: Mutex::default() })
    }

    pub fn lend(self: &Arc<Self>) -> io::Result<LentWorkspace> {
        let idle = self.idle.lock().pop();
        let workspace = idle.map_or_else(|| self.create(), Ok)?;
        Ok(LentWorkspace { workspace, lender: self.clone() })
    }

    fn create(&self) -> io::Result<Arc<Workspace>> {
        let workspace = Arc::new(Workspace::new(&self.scratch, &self.layout)?);
        let mut all = self.all.lock();
        all.retain(|known| known.strong_count() > 0);
        all.push(Arc::downgrade(&workspace));
        Ok(workspace)
    }

    /// Whether the access hook must be told even of the paths that the bot only looks up.
    pub fn need_lookups(&self) -> bool {
        self.layout.copying.is_on_demand()
    }

    fn holding(&self, path: &Path) -> Option<Arc<Workspace>> {
        let all = self.all.lock();
        all.iter().filter_map(Weak::upgrade).find(|workspace| path.starts_with(workspace.top()))
    }

    /// An access hook that fetches the files that the bot uses, and tells `reads` of their originals.
    pub fn access_hook(self: &Arc<Self>, reads: &Arc<Reads>) -> AccessHook {
        let (workspaces, reads) = (Arc::downgrade(self), reads.clone());
        Arc::new(move |access| {
            let workspace = access.path().and_then(|path| workspaces.upgrade()?.holding(path));
            let served = workspace.map(|workspace| workspace.serve(&access)).unwrap_or_default();
            reads.observe(served.access.unwrap_or(access));
            served.file
        })
    }
}

impl Deref for LentWorkspace {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.workspace
    }
}

impl Drop for LentWorkspace {
    fn drop(&mut self) {
        if self.workspace.restore().unwrap_or(false) {
            self.lender.idle.lock().push(self.workspace.clone());
        }
    }
}
