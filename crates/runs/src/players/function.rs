//! One function of a C, C++, Java or Python file, as a player.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rps_lab_bots::program::Function;
use rps_lab_bots::{
    Behaviour, BotKind, Convention, Definitions, ExternalBot, FunctionBackend, Origin, PythonFormat,
    build_function, probe,
};
use rps_lab_core::engine::{RunContext, StrategyBackend};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::{excerpt, listed, printable, suggestion};
use rps_lab_files::{FileKind, Language, is_java, is_python};

use super::deferred::{Built, Deferred};
use super::outlines::Outlines;
use super::player::Player;

/// The functions in one file.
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
    is_python(path) || is_java(path) || FileKind::of(path).language().is_some_and(Language::is_c_or_cpp)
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
                "a function can be named only in a C, C++, Java or Python file, and {path} is none of those"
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
                        "`{shown}` in {path} is not a static method that takes four integers and returns a move."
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
        let found = self.playable.iter().find(|(known, _)| known == name);
        let &(_, convention) = found.ok_or_else(|| self.missing(&path, name))?;
        let function = name.to_owned();
        let python = match FileKind::of(&path).language() {
            Some(_) => None,
            None => Some(Box::new((path.clone(), hosted(&origin, convention, name)?))),
        };
        let player = match convention {
            Convention::Exercise => Player::deferred(
                form,
                Deferred::new(vec![path.clone()], move |run| build_strategy(&origin, &function, run)),
            ),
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
        let caller =
            move || FunctionBackend { name: own_name.clone(), function: function.clone(), process: None };
        let deferred = Deferred::new(Vec::new(), move |run| probed(caller(), run));
        Self { form: String::new(), ..Self::deferred(name, deferred) }
    }
}

fn hosted(origin: &Origin, convention: Convention, name: &str) -> Result<ExternalBot> {
    Ok(ExternalBot::new(BotKind::function(convention, name, &origin.main)?, origin.clone()))
}

fn build_strategy(origin: &Origin, name: &str, run: &RunContext) -> Result<Built> {
    let process = match FileKind::of(&origin.main).language() {
        Some(_) => ExternalBot::of_executable(build_function(origin, name, run)?),
        None => hosted(origin, Convention::Exercise, name)?,
    };
    probed(FunctionBackend::of_process(name, process), run)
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
