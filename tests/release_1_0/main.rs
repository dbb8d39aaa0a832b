//! A program written against the whole public API of release 1.0. It must compile and pass, unedited, for good.

mod behaviour;
mod fields;
mod signatures;
mod traits;
