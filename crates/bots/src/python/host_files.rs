//! The Python package `rps_host`, which holds the host and the harness.

use std::io;

use rps_lab_files::Scratch;

const SOURCES: [(&str, &str); 18] = [
    ("__init__.py", include_str!("rps_host/__init__.py")),
    ("audit.py", include_str!("rps_host/audit.py")),
    ("calls.py", include_str!("rps_host/calls.py")),
    ("case_server.py", include_str!("rps_host/case_server.py")),
    ("cases.py", include_str!("rps_host/cases.py")),
    ("constants.py", super::constants::MODULE),
    ("formats.py", include_str!("rps_host/formats.py")),
    ("imports.py", include_str!("rps_host/imports.py")),
    ("openspiel.py", include_str!("rps_host/openspiel.py")),
    ("play.py", include_str!("rps_host/play.py")),
    ("portable.py", include_str!("rps_host/portable.py")),
    ("prints.py", include_str!("rps_host/prints.py")),
    ("sandbox.py", include_str!("rps_host/sandbox.py")),
    ("script.py", include_str!("rps_host/script.py")),
    ("seeding.py", include_str!("rps_host/seeding.py")),
    ("server.py", include_str!("rps_host/server.py")),
    ("source.py", include_str!("rps_host/source.py")),
    ("workspace.py", include_str!("rps_host/workspace.py")),
];

/// Writes the host's Python package to a new temporary folder.
pub fn unpack() -> io::Result<Scratch> {
    let scratch = Scratch::new()?;
    let package = scratch.path().join("rps_host");
    std::fs::create_dir(&package)?;
    SOURCES.iter().try_for_each(|(name, source)| std::fs::write(package.join(name), source))?;
    Ok(scratch)
}
