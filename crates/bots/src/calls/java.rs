//! Our own Java classes: the harness, and the program that compiles a student's file.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_files::{Scratch, no_room};

use crate::os::{CommandLine, Ending, RunOptions, run_once};
use crate::toolchain;

const SOURCES: [(&str, &str); 7] = [
    ("Audit.java", include_str!("java/Audit.java")),
    ("Call.java", include_str!("java/Call.java")),
    ("ClassFile.java", include_str!("java/ClassFile.java")),
    ("Classes.java", include_str!("java/Classes.java")),
    ("Compile.java", include_str!("java/Compile.java")),
    ("Harness.java", include_str!("java/Harness.java")),
    ("Seeded.java", include_str!("java/Seeded.java")),
];
/// Flags that make the JVM start quickly, with few threads and a small initial heap.
const FLAGS: [&str; 4] = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms16m"];

/// The folder of our compiled classes.
#[derive(Clone)]
pub struct JavaTools(pub Arc<Scratch>);

/// The command that runs `class` from the folder `classes`.
pub fn java_command(classes: &Path, class: &str) -> Result<CommandLine> {
    let mut java = toolchain::find("java")?;
    java.arguments.extend(FLAGS.map(OsString::from));
    java.arguments.extend(["-cp".into(), classes.into(), class.into()]);
    Ok(java)
}

impl JavaTools {
    /// The file in which `Compile.java` lists the classes that it has made, those of the student's main file first.
    pub const CLASS_LIST: &str = "classes.txt";
    /// The file that `Compile.java` writes if an imported package is not installed.
    pub const MISSING_PACKAGE: &str = "missing-package";

    /// They are compiled once for the run.
    pub fn of(run: &RunContext) -> Result<Self> {
        run.shared::<OnceLock<Result<Self>>>().get_or_init(|| Self::compile(run)).clone()
    }

    fn compile(run: &RunContext) -> Result<Self> {
        let (folder, mut javac) = (Scratch::new().map_err(no_room)?, toolchain::find("javac")?.command());
        javac.args(FLAGS.map(|flag| format!("-J{flag}"))).current_dir(folder.path());
        // Joining strings in the newer way takes tens of milliseconds to set up, in every process.
        javac.args(["-nowarn", "-proc:none", "-XDstringConcat=inline", "-d", "."]);
        for (name, source) in SOURCES {
            std::fs::write(folder.path().join(name), source).map_err(no_room)?;
            javac.arg(name);
        }
        let output = run_once(javac, RunOptions::within(Duration::from_secs(120)), &run.settings.cancel)?;
        if output.ending != Ending::Success {
            return Err(Error::unavailable(format!(
                "it needs a working Java 11 or later. javac says: {}",
                output.stderr
            )));
        }
        Ok(Self(Arc::new(folder)))
    }

    /// The command that compiles, which still needs the arguments that `Compile.java` describes.
    pub fn compiler(&self) -> Result<CommandLine> {
        let mut java = java_command(self.0.path(), "rpslab.Compile")?;
        let packages = ["tree", "util"]
            .map(|name| format!("--add-opens=jdk.compiler/com.sun.tools.javac.{name}=ALL-UNNAMED"));
        java.arguments.splice(..0, packages.map(OsString::from));
        Ok(java)
    }

    /// The command that runs the harness on the student's `classes`.
    pub fn harness(&self, classes: &Path) -> Result<CommandLine> {
        let mut java = java_command(self.0.path(), "rpslab.Harness")?;
        java.arguments.push(classes.into());
        Ok(java)
    }
}
