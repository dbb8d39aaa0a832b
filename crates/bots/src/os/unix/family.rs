//! A process's ancestors, descendants and threads, as Linux shows them in `/proc`.

use std::path::PathBuf;

/// Bounds the cost of one scan, however many threads a child starts.
const MOST_THREADS: usize = 512;

/// A thread of a process.
pub struct Thread {
    pub number: u32,
    pub is_main: bool,
    /// Its folder in `/proc`.
    pub folder: PathBuf,
}

/// The threads of `root` and of all its descendants.
pub fn threads_below(root: u32) -> Vec<Thread> {
    let (mut threads, mut processes) = (Vec::new(), vec![root]);
    while let Some(process) = processes.pop().filter(|_| threads.len() < MOST_THREADS) {
        let entries = std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
        for entry in entries.take(MOST_THREADS) {
            let Some(number) = entry.file_name().to_str().and_then(|number| number.parse().ok()) else {
                continue;
            };
            let children = std::fs::read_to_string(entry.path().join("children")).unwrap_or_default();
            processes.extend(children.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
            threads.push(Thread { number, is_main: number == process, folder: entry.path() });
        }
    }
    threads
}

/// The state of a process, such as `T` for stopped, and its parent.
pub fn state_and_parent(process: u32) -> Option<(char, u32)> {
    let text = std::fs::read(format!("/proc/{process}/stat")).ok()?;
    // These fields follow the program's name, which is in parentheses and may contain any character.
    let after_name = str::from_utf8(text.rsplit(|&byte| byte == b')').next()?).ok()?;
    let mut fields = after_name.split_whitespace();
    Some((fields.next()?.chars().next()?, fields.next()?.parse().ok()?))
}

/// The chain of process IDs from our own child down to `process`. `None` if `process` is not our descendant.
#[cfg(target_os = "linux")]
pub fn line_of_descent(process: u32) -> Option<Vec<u32>> {
    let mut line = vec![process];
    loop {
        match state_and_parent(line[0])?.1 {
            parent if parent == std::process::id() => return Some(line),
            parent => line.insert(0, parent),
        }
    }
}
