//! `rps assignment`

use super::failure::{CommandResult, Finding};
use super::{input, output};

pub fn run() -> CommandResult {
    let is_complete = |typed: &str| match typed.split_whitespace().collect::<Vec<_>>().as_slice() {
        [] => false,
        ["1" | "2" | "3", arguments @ ..] => arguments.len() >= 4,
        ["4", arguments @ ..] => arguments.len() >= 2,
        _ => true,
    };
    let typed = input::stdin("type `1|2|3 player result own their`, or `4 move1 move2`", is_complete);
    output::print(&format!("{}\n", rps_lab::assignment::answer(typed)?))?;
    Ok(Finding::Fine)
}
