//! The `rps` command, run as its users run it.

mod analysis;
mod bots;
mod changed_bots;
mod check;
mod classes;
mod docs;
mod evaluate;
mod exercises;
mod faults;
mod formats;
mod functions;
mod grade;
mod growing;
mod home_platforms;
mod honesty;
mod isolation;
mod lab;
mod matches;
mod naming;
mod peers;
mod play;
mod release_1_0;
mod sandbox;
mod saved;
mod signals;
mod usage;
