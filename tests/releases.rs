//! The programs written against each release, in one binary so that the library is linked once.

// What a release had must keep working even after we advise against it.
#![allow(deprecated)]

#[path = "release_1_0/main.rs"]
mod release_1_0;
mod release_1_1;
