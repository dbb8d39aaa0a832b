//! The line protocol in Rust: beats the opponent's last move.
//!
//!     rustc examples/bots/beat_last.rs && rps check ./beat_last

fn main() {
    // Rust flushes stdout at each newline.
    println!("R");
    for theirs in std::io::stdin().lines().map_while(Result::ok) {
        let reply = match theirs.as_str() {
            "R" => "P",
            "P" => "S",
            _ => "R",
        };
        println!("{reply}");
    }
}
