//! A scratch folder to run `rps` in.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::transcript::Transcript;

const RPS: &str = env!("CARGO_BIN_EXE_rps");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Lab {
    folder: tempfile::TempDir,
    transcript: Arc<Transcript>,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    /// What was run, and in which lab.
    source: Option<(String, Arc<Transcript>)>,
}

/// A bare Python. A version manager's shim and the machine's packages would take most of a short test's time.
static PYTHON_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python");
    let lock = std::fs::File::create(folder.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    if !folder.join("bin/python3").exists() {
        // A system's own Python is built with optimisations that one from a version manager lacks.
        let is_recent = |python: &&str| {
            let check = Command::new(python)
                .args(["-c", "import sys, venv; assert sys.version_info >= (3, 11)"])
                .output();
            check.is_ok_and(|check| check.status.success())
        };
        let python = Some("/usr/bin/python3").filter(is_recent).unwrap_or("python3");
        let made =
            Command::new(python).args(["-m", "venv", "--clear", "--without-pip"]).arg(&folder).status();
        assert!(made.unwrap().success());
    }
    folder.join("bin")
});

impl Lab {
    pub fn new() -> Self {
        let lab =
            Self { folder: tempfile::tempdir().unwrap(), transcript: Arc::new(Transcript::of_this_test()) };
        std::fs::create_dir(lab.path(".tmp")).unwrap();
        lab
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    /// An executable shell script.
    pub fn script(&self, name: &str, body: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        std::fs::set_permissions(self.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// A Kaggle agent whose function has this body, with `obs` and `conf` at hand.
    pub fn agent(&self, name: &str, body: &str) -> &Self {
        self.write(
            name,
            format!(
                "import os, random, sys, time\ndef agent(obs, conf):\n    {}\n",
                body.replace('\n', "\n    ")
            ),
        )
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// A shell in this folder, with `rps` on its path. A bot starts among private copies, and reaches the real
    /// folder as `$LAB`.
    pub fn command(&self, line: &str) -> Command {
        self.program("bash", ["-c", line])
    }

    fn program<'a>(&self, name: &str, arguments: impl IntoIterator<Item = &'a str>) -> Command {
        let ours = [Path::new(RPS).parent().unwrap(), &PYTHON_FOLDER].map(Path::display);
        let path = format!("{}:{}:{}", ours[0], ours[1], std::env::var("PATH").unwrap());
        let mut command = Command::new(name);
        command
            .args(arguments)
            .current_dir(self.folder.path())
            .env("LAB", self.folder.path())
            .env("PATH", path)
            .env("PWD", self.folder.path())
            .env("ROOT", ROOT)
            .env("TMPDIR", self.path(".tmp"));
        // Cargo sets this, and every program would look in its folders for each of its libraries.
        command.env_remove("LD_LIBRARY_PATH");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, arguments: &str) -> Child {
        // A shell would add half to the cost of a short run, and most arguments need none.
        let is_plain = arguments.chars().all(|c| c.is_ascii_alphanumeric() || " -_./:=,@%".contains(c));
        let mut command = match is_plain {
            true => self.program(RPS, arguments.split_whitespace()),
            false => self.command(&format!("exec rps {arguments}")),
        };
        command.spawn().unwrap()
    }

    pub fn shell(&self, line: &str) -> Run {
        self.finish(line, self.command(line).spawn().unwrap())
    }

    pub fn rps(&self, arguments: &str) -> Run {
        self.finish(&format!("rps {arguments}"), self.start(arguments))
    }

    pub fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        let mut child = self.start(arguments);
        // The program may rightly stop reading early.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        self.finish(&format!("rps {arguments}"), child)
    }

    fn finish(&self, line: &str, child: Child) -> Run {
        Run { source: Some((line.into(), self.transcript.clone())), ..finish(child) }
    }

    pub fn json(&self, arguments: &str) -> Value {
        self.rps(&format!("{arguments} --format json")).succeeded().json()
    }

    /// The processes whose environment shows that they were started from this lab.
    pub fn survivors(&self) -> Vec<String> {
        let mark = format!("TMPDIR={}", self.path(".tmp").display());
        let processes = std::fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
        let read = |process: &Path, file: &str| {
            String::from_utf8_lossy(&std::fs::read(process.join(file)).unwrap_or_default()).into_owned()
        };
        processes
            .filter(|process| read(process, "environ").contains(&mark))
            .map(|process| read(&process, "cmdline"))
            .collect()
    }

    pub fn temporary_files(&self) -> usize {
        self.path(".tmp").read_dir().unwrap().count()
    }
}

pub fn finish(child: Child) -> Run {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let run = Run {
        status: output.status.code().unwrap_or(-1),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
        source: None,
    };
    assert!(!run.stderr.contains("panicked"), "{run:?}");
    run
}

pub fn signal(child: &Child, name: &str) {
    assert!(
        Command::new("bash")
            .args(["-c", &format!("kill -{name} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
}

/// The limit only keeps a failing test from hanging.
pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !has_happened() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Run {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, 0, "{self:?}");
        self
    }

    /// Asserts a wrong call with no result, whose error reads as in this test's snapshot.
    #[track_caller]
    pub fn refused(self) -> Self {
        assert!(self.status == 2 && self.stdout.is_empty(), "{self:?}");
        self.add_to_snapshot(&self.stderr);
        self
    }

    /// Asserts that its output reads as in this test's snapshot.
    pub fn prints_snapshot(self) -> Self {
        self.add_to_snapshot(&self.stdout);
        self
    }

    fn add_to_snapshot(&self, text: &str) {
        let (line, transcript) = self.source.as_ref().expect("only a lab's own runs have a snapshot");
        transcript.add(line, text);
    }

    /// Asserts a wrong call with no result, whose error names this cause. It is for a table of causes, and for an
    /// error that differs between machines.
    #[track_caller]
    pub fn refused_for(self, words: &str) -> Self {
        assert!(
            self.status == 2 && self.stdout.is_empty() && self.stderr.contains(words),
            "wanted `{words}` in {self:?}"
        );
        self
    }

    /// Asserts these words on stdout, wherever its lines were wrapped. It is for output that differs between runs.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.stdout.split_whitespace().collect::<Vec<_>>().join(" ").contains(words),
            "wanted `{words}` in {self:?}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"))
    }
}

/// As Windows saves it, with a byte order mark.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    items(list).iter().find(|item| item["name"] == name).unwrap_or_else(|| panic!("no {name} in {list}"))
}

pub fn names(list: &Value) -> Vec<&str> {
    items(list).iter().map(|item| text(&item["name"])).collect()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
pub fn assert_near(value: &Value, expected: f64, within: f64) {
    assert!((number(value) - expected).abs() <= within, "{value} is not {expected} ± {within}");
}
