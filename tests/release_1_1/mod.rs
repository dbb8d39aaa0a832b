//! A program written against all that release 1.1 added to the public API. It must compile and pass, unedited, for good.

mod behaviour;
mod fields;
mod signatures;
mod traits;
