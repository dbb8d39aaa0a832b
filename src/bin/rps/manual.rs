//! `rps completions` and `rps man`

use std::io::{self, Write};

use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::cli::grammar;
use super::failure::{CommandResult, Finding};
use super::output;

const CLOSING_SECTIONS: [(&str, &str); 2] = [
    (
        "EXIT STATUS",
        "0 done (a forfeit is a result); 1 the thing examined is wrong; 2 a wrong call or unreadable input; 130 interrupted.",
    ),
    (
        "ENVIRONMENT",
        "RPS_PYTHON and RPS_PYTHON2 name the interpreters of Python bots. NO_COLOR turns colour off.",
    ),
];

pub fn completions(shell: clap_complete::Shell) -> CommandResult {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar(), "rps", &mut script);
    output::to_stdout(|out| out.write_all(&script)).map(|()| Finding::Fine)
}

pub fn man_page() -> CommandResult {
    output::to_stdout(write_man_page).map(|()| Finding::Fine)
}

/// One page, with a section for each command.
fn write_man_page(out: &mut dyn Write) -> io::Result<()> {
    let mut root = grammar().disable_help_subcommand(true).term_width(72);
    root.build();
    let man = Man::new(root.clone());
    man.render_title(out)?;
    man.render_name_section(out)?;
    man.render_synopsis_section(out)?;
    let mut page = Roff::new();
    for command in root.get_subcommands_mut() {
        page.control("SH", [format!("RPS {}", command.get_name().to_uppercase()).as_str()]).control("nf", []);
        for line in command.render_help().to_string().lines() {
            page.text([roman(line)]);
        }
        page.control("fi", []);
    }
    for (title, text) in CLOSING_SECTIONS {
        page.control("SH", [title]).text([roman(text)]);
    }
    page.to_writer(out)
}
