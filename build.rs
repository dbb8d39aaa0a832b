//! Links the development build of `rps` at a fixed address.
//!
//! The tests start it thousands of times, and relocating its unoptimised code would take a quarter of each start.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |variable, wanted| std::env::var(variable).is_ok_and(|value| value == wanted);
    if is("PROFILE", "debug") && is("TARGET", "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
