//! The person's moves: single keys at a terminal, otherwise a move a line.
//!
//! They are read on a thread of their own, so that Ctrl-C works while a bot is thinking.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, SyncSender};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use rps_lab::Move;

use super::super::failure::CommandError;
use super::super::{output, terminal};

const KEYS_AHEAD: usize = 1_024;

pub enum Input {
    Throw(Move),
    Quit,
    Interrupt,
}

enum Message {
    Input(Input),
    Skipped(String),
}

/// Restores the terminal when dropped.
pub struct Keys {
    messages: Receiver<Message>,
    is_raw: bool,
}

impl Keys {
    pub fn listen() -> Result<Self, CommandError> {
        let (sender, messages) = mpsc::sync_channel(KEYS_AHEAD);
        let on_signal = sender.clone();
        terminal::instead_of_exiting(move || drop(on_signal.try_send(Message::Input(Input::Interrupt))));
        let keys = Self { messages, is_raw: io::stdin().is_terminal() && enable_raw_mode().is_ok() };
        let read = if keys.is_raw { read_keys } else { read_lines };
        let reader = std::thread::Builder::new().spawn(move || {
            read(&sender);
            drop(sender.send(Message::Input(Input::Quit)));
        });
        reader
            .map(|_| keys)
            .map_err(|cause| CommandError::Error(format!("cannot start reading the keyboard: {cause}")))
    }

    pub fn instructions(&self) -> &'static str {
        if self.is_raw { "Press r, p or s; q ends the game." } else { "A move a line; q ends the game." }
    }

    pub fn next(&self) -> Input {
        loop {
            match self.messages.recv() {
                Ok(Message::Input(input)) => return input,
                Ok(Message::Skipped(why)) => terminal::warning(&why),
                Err(_) => return Input::Quit,
            }
        }
    }

    /// A raw terminal does not return the carriage by itself.
    pub fn print(&self, text: &str) -> Result<(), CommandError> {
        output::print(&if self.is_raw { text.replace('\n', "\r\n") } else { text.into() })
    }
}

impl Drop for Keys {
    fn drop(&mut self) {
        // It fails only if the terminal has gone.
        let _ = disable_raw_mode();
    }
}

/// Goes on after `q`, since a Ctrl-C may still be needed to get past a bot that hangs.
fn read_keys(sender: &SyncSender<Message>) {
    while let Ok(event) = event::read() {
        let Event::Key(KeyEvent { code: KeyCode::Char(key), modifiers, kind: KeyEventKind::Press, .. }) =
            event
        else {
            continue;
        };
        let input = match (modifiers - KeyModifiers::SHIFT, key.to_ascii_lowercase()) {
            (KeyModifiers::CONTROL, 'c') => {
                rps_lab::interrupt();
                Some(Input::Interrupt)
            }
            (KeyModifiers::CONTROL, 'd') | (KeyModifiers::NONE, 'q') => Some(Input::Quit),
            (KeyModifiers::NONE, key) => key.to_string().parse().ok().map(Input::Throw),
            _ => None,
        };
        if input.is_some_and(|input| sender.send(Message::Input(input)).is_err()) {
            return;
        }
    }
}

fn read_lines(sender: &SyncSender<Message>) {
    for (number, text) in (1u64..).zip(rps_lab::read_lines(io::stdin().lock())) {
        let message = match text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\"".contains(c)) {
            "" => continue,
            word if word.eq_ignore_ascii_case("q") || word.eq_ignore_ascii_case("quit") => return,
            word => match word.parse() {
                Ok(thrown) => Message::Input(Input::Throw(thrown)),
                Err(error) => Message::Skipped(format!("skipped line {number}: {error}")),
            },
        };
        if sender.send(message).is_err() {
            return;
        }
    }
}
