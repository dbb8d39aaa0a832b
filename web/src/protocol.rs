//! What the page may ask, and what it gets back. `web/page/engine/protocol.ts` is generated from these types.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rps_lab::page::{Diagram, Habit, Roster};
use rps_lab::{ExactPair, Standing};
use serde::{Deserialize, Serialize};

#[cfg(feature = "code")]
use crate::code;
use crate::uploads::{ClassDownload, OpenedFolder};

/// A command's options and the shared settings, under the names that the library gives them.
pub type Options = serde_json::Value;

/// One or more players.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Entry {
    /// A strategy from the editor.
    Text { name: String, text: String },
    /// What one would type after `rps tournament`.
    Typed { forms: Vec<String>, function: Option<String> },
}

/// Moves in a game are letters. A seed is text, because a JavaScript number cannot hold every 64-bit integer.
#[derive(Deserialize)]
#[serde(tag = "kind", content = "question", rename_all = "lowercase")]
pub enum Request {
    Builtins {},
    Open {
        folder: PathBuf,
    },
    Students {
        path: PathBuf,
        is_one: bool,
    },
    Roster {
        entry: Entry,
    },
    Throw {
        opponent: Entry,
        seed: String,
        own: String,
    },
    Habit {
        own: String,
        theirs: String,
    },
    Judge {
        text: String,
    },
    /// With no `opponents`, they are the three classics.
    Examine {
        entry: Entry,
        opponents: Option<Entry>,
    },
    Compare {
        entries: Vec<Entry>,
    },
    Best {},
    Change {
        text: String,
        rule: String,
        word: String,
    },
    Tournament {
        entries: Vec<Entry>,
        options: Options,
        seed: String,
    },
    Watch {
        entries: [Entry; 2],
        /// For a member of the class, their name or their alias.
        names: [Option<String>; 2],
        options: Options,
        seed: String,
    },
    #[cfg(feature = "code")]
    #[serde(untagged)]
    Code(code::CodeRequest),
}

/// Each variant answers the request of the same name.
#[derive(Serialize)]
#[serde(untagged)]
pub enum PageAnswer {
    Builtins(Vec<BuiltinEntry>),
    Open(OpenedFolder),
    Students(ClassDownload),
    Roster(Roster),
    Throw(String),
    Habit(GameHabit),
    Judge(Judgement),
    Examine(Box<Examination>),
    Compare(FieldAnswers),
    Best(f64),
    Change(String),
    Tournament(TournamentFiles),
    Watch(String),
    #[cfg(feature = "code")]
    Starter(code::StarterFile),
    #[cfg(feature = "code")]
    Share(BTreeMap<String, String>),
    #[cfg(feature = "code")]
    Check(Box<code::Checked>),
    #[cfg(feature = "code")]
    Run(rps_lab::page::code::ProgramRun),
    #[cfg(feature = "code")]
    Build(bool),
    #[cfg(feature = "code")]
    Test(rps_lab::page::code::ExaminedWork),
    #[cfg(feature = "code")]
    Grade(code::Marks),
}

#[derive(Serialize)]
pub struct BuiltinEntry {
    pub name: &'static str,
    pub summary: &'static str,
    /// Its strategy file, if it is finite-state.
    pub text: Option<String>,
}

#[derive(Serialize)]
pub struct GameHabit {
    pub habit: Habit,
    /// The strategy file that beats the habit, if there is a habit.
    pub counter: Option<String>,
    /// The strategy file that plays as the user did.
    pub model: String,
    /// The game, in the two lines that the judge reads.
    pub record: String,
}

#[derive(Serialize)]
pub struct Judgement {
    pub verdict: String,
    pub own: String,
    pub theirs: String,
}

#[derive(Serialize)]
pub struct Examination {
    pub diagram: Option<Diagram>,
    pub menus: Option<Menus>,
    pub answers: Option<ExactAnswers>,
    /// Why there are no answers.
    pub limit: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Menus {
    /// The word that the file has for each menu, or `None` where it has weights or rules for pairs of moves.
    pub words: BTreeMap<&'static str, Option<String>>,
    pub has_pairs: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ExactAnswers {
    pub average: f64,
    pub pairs: Vec<ExactPair>,
    pub worst_case: f64,
    /// What a simple opponent scores, and how it plays.
    pub counter: Option<(f64, String)>,
    pub changes: Option<Vec<RuleChange>>,
}

/// The exact answers about several strategies that play each other.
#[derive(Serialize)]
pub struct FieldAnswers {
    /// The best comes first.
    pub standings: Vec<FieldStanding>,
    pub pairs: Vec<ExactPair>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FieldStanding {
    pub name: String,
    pub average: f64,
    /// The most that any opponent can expect to score against it.
    pub worst_case: f64,
}

#[derive(Serialize)]
pub struct RuleChange {
    pub after: String,
    /// The word for what to throw then.
    pub play: String,
    pub advice: String,
    pub gain: f64,
    pub helps: bool,
    /// The strategy file with the change made, if one line makes it.
    pub text: Option<String>,
}

#[derive(Serialize)]
pub struct TournamentFiles {
    pub html: String,
    pub csv: String,
    pub json: String,
    pub seed: String,
    pub standings: Vec<Standing>,
    /// Where each name came from.
    pub origins: BTreeMap<String, EntryMember>,
    pub warnings: Vec<String>,
}

/// The place of an entry among those that were sent, and a player's name in that entry.
#[derive(Serialize)]
pub struct EntryMember {
    pub entry: usize,
    pub member: String,
}
