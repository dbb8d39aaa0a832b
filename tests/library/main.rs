//! Tests of the library through its public API.

mod built_ins;
mod engine;
mod fit;
mod own_runner;
mod own_strategy;
mod random_machines;
