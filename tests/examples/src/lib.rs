//! Runs the examples in the API reference that their own crates cannot run, and those of the last release.
//!
//! An example is written as a user would write it, with `rps_lab`. The crates under `crates/` do not depend on that
//! crate, so `build.rs` gathers their comments here.

#[cfg(doctest)]
#[doc = include_str!(concat!(env!("OUT_DIR"), "/comments.md"))]
struct InTheCrates;

#[cfg(doctest)]
#[doc = include_str!(concat!(env!("OUT_DIR"), "/last-release.md"))]
struct InTheLastRelease;
