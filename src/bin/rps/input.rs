//! Input for the two exercises. At a keyboard they answer as soon as they can, without waiting for Ctrl-D.

use std::io::{self, Cursor, IsTerminal, Read};

use super::terminal;

pub fn stdin(prompt: &str, is_complete: impl Fn(&str) -> bool) -> Box<dyn Read> {
    if !io::stdin().is_terminal() {
        return Box::new(io::stdin());
    }
    if !prompt.is_empty() {
        terminal::note(prompt);
    }
    let mut typed = String::new();
    while !is_complete(&typed) && io::stdin().read_line(&mut typed).is_ok_and(|length| length > 0) {}
    Box::new(Cursor::new(typed))
}
