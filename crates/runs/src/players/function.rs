//! One function of a C, C++, Java, JavaScript or Python file, as a player.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rps_lab_bots::calls::{Coding, has_harness};
use rps_lab_bots::program::Function;
use rps_lab_bots::{
    Behaviour, BotKind, Convention, Definitions, ExternalBot, FunctionBackend, Origin, PythonFormat,
    build_function, probe, tokens,
};
use rps_lab_core::engine::{RunContext, StrategyBackend};
use rps_lab_core::error::{Error, ErrorKind, Result};
use rps_lab_core::text::{excerpt, listed, printable, suggestion};
use rps_lab_files::{FileKind, code_in, is_java, is_python};

use super::deferred::{Built, Deferred};
use super::function_source::FunctionSource;
use super::outlines::Outlines;
use super::player::Player;

/// The functions that a file seems to have. Outside Python this is a guess, and the compiler has the last word.
pub struct Functions {
    playable: Vec<(String, Convention)>,
    /// The names of the file's other functions, including those that cannot play.
    others: Vec<String>,
    /// A syntax error in the file. Some functions may be missing because of it.
    pub mistake: Option<String>,
    included: Vec<PathBuf>,
    /// The format that the user says they are in.
    format: Option<PythonFormat>,
}

/// Whether it is in a language whose functions can play.
pub fn may_have_functions(path: &Path) -> bool {
    has_harness(path) && FileKind::of(path) != FileKind::Notebook
}

/// Whether it could name a function, perhaps in a C++ namespace.
pub fn is_identifier(name: &str) -> bool {
    let is_word = |word: &str| {
        word.starts_with(|c: char| !c.is_numeric()) && word.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    name.split("::").all(is_word)
}

impl Functions {
    pub fn of(path: &Path, outlines: &Outlines) -> Result<Self> {
        if !may_have_functions(path) {
            let path = path.display();
            return Err(Error::input(format!(
                "a function can be named only in a C, C++, Java, JavaScript or Python file, and {path} is none of those"
            )));
        }
        if !is_python(path) {
            let found = Definitions::read(path)?;
            let playable =
                found.taking(4).into_iter().map(|name| (name.into(), Convention::Exercise)).collect();
            let others = found.functions.into_iter().map(|function| function.name).collect();
            return Ok(Self { playable, others, mistake: None, included: found.headers, format: None });
        }
        let outline = outlines.get(path)?;
        let mut functions = Self {
            playable: Vec::new(),
            others: Vec::new(),
            mistake: outline.mistake,
            included: Vec::new(),
            format: None,
        };
        for (name, convention) in outline.functions {
            match convention {
                Some(convention) if name != "score_round" => functions.playable.push((name, convention)),
                _ => functions.others.push(name),
            }
        }
        Ok(functions)
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::of(path, &Outlines::of([path].into_iter().filter(|path| is_python(path))))
    }

    /// The functions of a Python file. Each is called as `format` says, whatever its signature suggests.
    pub fn in_format(path: &Path, format: PythonFormat) -> Result<Self> {
        let Some(convention) = format.convention().filter(|_| is_python(path)) else {
            return Err(Error::input(format!(
                "only a Kaggle or freeCodeCamp function in a .py file can be named after a format; write {}:{} alone",
                format.prefix(),
                path.display()
            )));
        };
        let mut functions = Self::read(path)?;
        let strategies = functions.playable.extract_if(.., |(_, looks)| *looks == Convention::Exercise);
        functions.others.extend(strategies.map(|(name, _)| name));
        functions.playable.iter_mut().for_each(|function| function.1 = convention);
        Ok(Self { format: Some(format), ..functions })
    }

    pub fn has(&self, name: &str) -> bool {
        self.playable.iter().any(|(known, _)| known == name)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.has(name) || self.others.iter().any(|other| other == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.playable.iter().map(|function| &function.0).chain(&self.others).map(String::as_str)
    }

    pub fn includes(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|file| self.included.contains(&file))
    }

    pub fn is_whole_exercise(&self) -> bool {
        self.has("strategy1") && self.defines("score_round")
    }

    /// The functions that have the signature of the exercise's strategies.
    pub fn strategies(&self) -> Vec<&str> {
        let strategies = self.playable.iter().filter(|(_, convention)| *convention == Convention::Exercise);
        strategies.map(|(name, _)| name.as_str()).collect()
    }

    /// The error for a solution that was entered without naming a function. For a class, it suggests
    /// `--function`.
    pub fn choose_one(&self, origin: &Origin) -> Error {
        let (path, strategies) = (origin.main.display(), self.strategies());
        let last = strategies.last().copied().unwrap_or_default();
        let example = match origin.is_in_class {
            true => format!("--function {last}"),
            false => format!("{path}:{last}. To test it, use `rps check {path}`"),
        };
        Error::input(format!(
            "{path} is a solution to the exercise, with {}; say which function plays, as in {example}",
            listed(&strategies)
        ))
    }

    /// The error for when `name` is not a function that can play.
    pub fn missing(&self, path: &Path, name: &str) -> Error {
        let (is_java, path, shown) = (is_java(path), path.display(), excerpt(name));
        let names: Vec<&str> = self.playable.iter().map(|(name, _)| name.as_str()).collect();
        let hint = suggestion(name, names.iter().copied());
        let cause = match &self.mistake {
            Some(mistake) => format!("{path} has a syntax error ({}), and no `{shown}`.", printable(mistake)),
            None if self.defines(name) => match self.format {
                Some(format) => format!("`{shown}` in {path} does not take a {format} bot's arguments."),
                None if is_java => {
                    format!(
                        "`{shown}` in {path} is not a method that takes four integers and returns a move."
                    )
                }
                None => format!("`{shown}` in {path} does not take four integers and return a move."),
            },
            None => format!("{path} has no function `{shown}`.{hint}"),
        };
        Error::input(match names.as_slice() {
            [] if self.format.is_some() => format!("{cause} None of its functions can play"),
            [] => format!(
                "{cause} None of its functions can play: a strategy takes (player, result, own, their), \
                 and returns 1, 2 or 3"
            ),
            _ => format!("{cause} Those that can play: {}", names.join(", ")),
        })
    }

    /// The function `name` of this file, as a player with the same name.
    pub fn player(&self, form: &str, origin: Origin, name: &str) -> Result<Player> {
        let path = origin.main.clone();
        let found = self.playable.iter().find(|(known, _)| known == name).map(|function| function.1);
        let is_mentioned =
            || !is_python(&path) && tokens(&code_in(&path)).any(|token| token.as_str() == name);
        let convention = match found {
            Some(convention) => convention,
            None if is_mentioned() => Convention::Exercise,
            None => return Err(self.missing(&path, name)),
        };
        let python = match FileKind::of(&path).language() {
            Some(_) => None,
            None => Some(Box::new((path.clone(), hosted(&origin, convention, name)?))),
        };
        let player = match convention {
            Convention::Exercise => {
                let doubt = found.is_none().then(|| self.missing(&path, name));
                let source = FunctionSource { origin, name: name.into(), doubt };
                let [as_player_1, _] = source.on_both_sides(form, Coding::default());
                as_player_1
            }
            _ => Player::of_form(form, Ok(Arc::new(hosted(&origin, convention, name)?))),
        };
        let identity =
            format!("function {} {}", convention.kind(name), path.canonicalize().unwrap_or(path).display());
        Ok(Player { identity, python, may_be_renamed: true, ..player.called(name) })
    }
}

impl Player {
    /// A function `name(player, result, own, their)` that you run yourself, as in `assignment`.
    ///
    /// The function is probed before its first match. If its move is a fixed function of the last round, an
    /// equivalent table plays in its place. Otherwise, a saved run identifies the function by its name only.
    pub fn from_function(name: &str, function: impl Function + 'static) -> Self {
        let (own_name, function) = (name.to_owned(), Arc::new(function));
        let caller = move || FunctionBackend::new(&own_name, function.clone());
        let deferred = Deferred::new(Vec::new(), move |run| probed(caller(), run));
        Self { form: String::new(), ..Self::deferred(name, deferred) }
    }
}

fn hosted(origin: &Origin, convention: Convention, name: &str) -> Result<ExternalBot> {
    Ok(ExternalBot::new(BotKind::function(convention, name, &origin.main)?, origin.clone()))
}

impl FunctionSource {
    /// The function as player 1 and as player 2. It is built once for the two.
    pub fn on_both_sides(&self, form: &str, coding: Coding) -> [Player; 2] {
        let built = Arc::new(OnceLock::new());
        [1, 2].map(|player| {
            let (source, coding, built) = (self.clone(), coding.clone(), built.clone());
            let build = move |run: &RunContext| {
                let function = match built.get() {
                    Some(function) => Ok(FunctionBackend::clone(function)),
                    None => build_function(&source.origin, &source.name, coding.clone(), run),
                };
                let function = function.inspect(|function| drop(built.set(function.clone())));
                let probed =
                    function.and_then(|function| probed(FunctionBackend { player, ..function }, run));
                probed.map_err(|error| {
                    source.doubt.clone().filter(|_| error.kind() != ErrorKind::Interrupted).unwrap_or(error)
                })
            };
            let deferred = Deferred::new(vec![self.origin.main.clone()], build);
            Player {
                function: Some(Box::new(self.clone())),
                ..Player::deferred(form, deferred).called(&self.name)
            }
        })
    }
}

/// The function's table if it has one, and otherwise the function itself.
fn probed(caller: FunctionBackend, run: &RunContext) -> Result<Built> {
    let findings = probe(&caller, run)?;
    let built = match findings.behaviour {
        Behaviour::Table(machine) => Built::new(Arc::new(StrategyBackend::of_machine(machine))),
        Behaviour::LikeTable(machine, reason) => Built {
            why_it_varies: Some(reason.into()),
            likely_table: Some(machine),
            ..Built::new(Arc::new(caller))
        },
        Behaviour::Varies(reason) => Built { why_it_varies: Some(reason), ..Built::new(Arc::new(caller)) },
    };
    Ok(Built { warnings: findings.warnings, ..built })
}
