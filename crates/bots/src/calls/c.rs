//! Builds the C and C++ harness around a student's file.
//!
//! A *caller* is the code that calls one function. The compiler decides whether it can: a caller that does not build
//! is left out, and its function is then absent.

use std::path::{Path, PathBuf};

use regex_lite::Regex;
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{ErrorKind, Result};
use rps_lab_files::{FileKind, HEADERS, code_in, folder_entries, name_of};

use super::protocol::Signature;
use super::value::Kind;
use crate::build::{Purpose, RENAMED_MAIN, Recipe, build_with};
use crate::{CommandProgram, Definitions, Origin};

/// At most this many of the sources beside a file are tried as its helper.
const MOST_HELPERS_TRIED: usize = 8;

/// A student's file, built with a caller for each function that it has.
pub struct Callers {
    pub program: CommandProgram,
    /// For each function that the file seems to have but that does not build, the compiler's message.
    pub unbuilt: Vec<(String, String)>,
}

pub fn build_callers(
    origin: &Origin,
    functions: &[Signature],
    purpose: Purpose,
    run: &RunContext,
) -> Result<Callers> {
    let is_cpp = FileKind::of(&origin.main).language().is_some_and(|language| language.name == "C++");
    let ways = Vec::from_iter(functions.iter().map(|function| callers(function, is_cpp)));
    let first_ways =
        Vec::from_iter(functions.iter().zip(&ways).map(|(function, ways)| (function, ways[0].as_str())));
    let mut builder = Builder {
        origin,
        functions,
        purpose,
        is_cpp,
        helpers: Vec::new(),
        declares_stand_ins: false,
        gives_main_a_type: false,
        run,
    };
    if let Ok(program) = builder.attempt(&first_ways, true)? {
        return Ok(Callers { program, unbuilt: Vec::new() });
    }

    let helper_sets = helper_sets(origin, run);
    builder.helpers = helper_sets.first().cloned().unwrap_or_default();
    builder.find_what_builds_alone()?;
    for helpers in helper_sets {
        if let Ok(program) = (Builder { helpers, ..builder.clone() }).attempt(&first_ways, false)? {
            return Ok(Callers { program, unbuilt: Vec::new() });
        }
    }

    let (mut kept, mut unbuilt) = (Vec::new(), Vec::new());
    for (function, ways) in functions.iter().zip(&ways) {
        match builder.first_that_builds(function, ways)? {
            Ok(caller) => kept.push((function, caller)),
            Err(error) => unbuilt.push((function.name.clone(), error.to_string())),
        }
    }
    Ok(Callers { program: builder.attempt(&kept, false)??, unbuilt })
}

/// What was built, or the compiler's refusal. Inside a [`Result`], whose error is no fault of the file.
type OrRefusal<T> = Result<T>;

#[derive(Clone)]
struct Builder<'a> {
    origin: &'a Origin,
    functions: &'a [Signature],
    purpose: Purpose,
    is_cpp: bool,
    helpers: Vec<PathBuf>,
    /// Whether the functions are declared before the file, so that its `main` may call some that are not written yet.
    declares_stand_ins: bool,
    /// Whether `int` is put before `main`. GCC lets only `main` leave out its type, and here it has another name.
    gives_main_a_type: bool,
    run: &'a RunContext,
}

impl Builder<'_> {
    /// Finds a way to build the file with no caller. If there is none, the error is about the file's own lines.
    fn find_what_builds_alone(&mut self) -> Result<()> {
        if !self.helpers.is_empty() && self.attempt(&[], false)?.is_ok() {
            return Ok(());
        }
        self.helpers.clear();
        let Err(refusal) = self.attempt(&[], false)? else { return Ok(()) };
        // The text only decides what is worth trying.
        let may_lack_type =
            code_in(&self.origin.main).lines().any(|line| line.trim_start().starts_with("main"));
        for (declares_stand_ins, gives_main_a_type) in [(true, false), (false, true), (true, true)] {
            (self.declares_stand_ins, self.gives_main_a_type) = (declares_stand_ins, gives_main_a_type);
            if self.is_cpp && (may_lack_type || !gives_main_a_type) && self.attempt(&[], false)?.is_ok() {
                return Ok(());
            }
        }
        Err(crate::build::blame_for(refusal, self.origin, self.run))
    }

    fn first_that_builds<'w>(&self, function: &Signature, ways: &'w [String]) -> Result<OrRefusal<&'w str>> {
        let mut refusals = Vec::new();
        for caller in ways {
            match self.attempt(&[(function, caller)], false)? {
                Ok(_) => return Ok(Ok(caller)),
                Err(refusal) => refusals.push(refusal),
            }
        }
        Ok(Err(refusals.swap_remove(0)))
    }

    fn attempt(&self, callers: &[(&Signature, &str)], is_first: bool) -> Result<OrRefusal<CommandProgram>> {
        let recipe = Recipe {
            around: Some([self.before(), after(callers)]),
            leaves_out_main: true,
            helpers: self.helpers.clone(),
            identity: match self.purpose {
                Purpose::Play => saved_identity(&self.origin.main, &self.functions[0].name),
                _ => String::new(),
            },
            is_trial: true,
            may_take_shortcuts: is_first,
            ..Recipe::of(self.purpose)
        };
        match build_with(self.origin, &recipe, self.run) {
            Err(error) if error.kind() != ErrorKind::Input => Err(error),
            built => Ok(built),
        }
    }

    fn before(&self) -> String {
        let has_text =
            self.functions.iter().flat_map(|function| &function.parameters).any(|kind| kind.is_text());
        let mut code = String::from(if self.is_cpp && has_text {
            "#include <string>\n#define RPS_HAS_TEXT\n"
        } else {
            ""
        });
        code += include_str!("c/calls.h");
        if self.gives_main_a_type {
            code += &format!("#define {RENAMED_MAIN} int {RENAMED_MAIN}\n");
        }
        for Signature { name, .. } in
            self.functions.iter().filter(|one| self.declares_stand_ins && is_plain(&one.name))
        {
            code += &format!("namespace rps_absent {{ int {name}(...); }}\n");
        }
        code
    }
}

fn after(callers: &[(&Signature, &str)]) -> String {
    let (mut code, mut table) = (String::new(), String::new());
    for (number, (function, caller)) in callers.iter().enumerate() {
        code += &format!("#undef RPS_CALLER\n#define RPS_CALLER rps_caller_{number}\n{caller}\n");
        table += &format!("{{\"{}\", rps_caller_{number}}}, ", function.name);
    }
    format!(
        "#undef main\n{code}static const struct rps_function rps_functions[] = {{{table}{{0, 0}}}};\n\
         rps_int main(void) {{ return rps_serve(rps_functions); }}\n"
    )
}

fn is_plain(name: &str) -> bool {
    !name.contains(['.', ':'])
}

/// The callers that may suit `function`, the likeliest first.
fn callers(function: &Signature, is_cpp: bool) -> Vec<String> {
    let name = &function.name;
    match name.split_once('.') {
        Some((owner, method)) if is_cpp => [format!("::{owner}().{method}"), format!("::{owner}::{method}")]
            .map(|callee| cpp_caller(function, &callee))
            .into(),
        _ if is_cpp => vec![cpp_caller(function, &format!("::{name}"))],
        _ if function.parameters.contains(&Kind::Letter) => {
            ["chars", "letter"].map(|letter| c_caller(function, letter)).into()
        }
        _ => vec![c_caller(function, "chars")],
    }
}

/// The arguments of a call, each as a field of `rps_given`. The three fields are those for these kinds.
fn arguments(function: &Signature, [boolean, text, letter]: [&str; 3]) -> Vec<String> {
    let field = |kind: &Kind| match kind {
        Kind::Integer => "number",
        Kind::WideInteger => "large",
        Kind::Boolean => boolean,
        Kind::Text => text,
        Kind::Letter => letter,
    };
    let fields = function.parameters.iter().map(field).enumerate();
    fields.map(|(place, field)| format!("rps_given[{place}].rps_{field}")).collect()
}

fn c_caller(function: &Signature, letter: &str) -> String {
    let (name, arguments) = (&function.name, arguments(function, ["number", "chars", letter]).join(", "));
    // The declaration fails if there is no such function, and gives an `inline` one its code.
    format!(
        "#pragma GCC diagnostic error \"-Wint-conversion\"\nextern __typeof__({name}) {name};\n\
         static void RPS_CALLER(struct rps_argument *rps_given) {{ RPS_REPORT({name}({arguments})); }}"
    )
}

fn cpp_caller(function: &Signature, callee: &str) -> String {
    let mut lists = [["truth", "text", "text"], ["truth", "text", "letter"], ["truth", "chars", "chars"]]
        .map(|fields| arguments(function, fields))
        .to_vec();
    lists.dedup();
    let mut calls = Vec::from_iter(lists.iter().map(|list| format!("{callee}({})", list.join(", "))));
    let mut converter = String::new();
    if !function.parameters.is_empty() && !function.name.contains('.') {
        converter = converter_for(function.parameters.len());
        calls.push(format!("rps_convert({callee}, {})", lists[0].join(", ")));
    }
    let ways =
        String::from_iter((1..9).rev().zip(calls).map(|(rank, call)| format!("RPS_WAY({rank}, {call})\n")));
    let name = &function.name;
    let declaration = if is_plain(name) {
        format!("namespace rps_absent {{ void {name}(rps_never &, ...); }}\n")
    } else {
        String::new()
    };
    let all =
        Vec::from_iter((0..=function.parameters.len()).map(|place| format!("rps_all[{place}]"))).join(", ");
    format!(
        "{declaration}struct RPS_JOINED(RPS_CALLER, _ways) {{\n{converter}{ways}static void rps_call(void *, rps_rank<0>) {{}}\n}};\n\
         static void RPS_CALLER(rps_argument *rps_all) {{\n\
         rps_cpp_argument rps_given[] = {{{all}}};\n\
         RPS_JOINED(RPS_CALLER, _ways)::rps_call(rps_given, rps_best());\n}}"
    )
}

/// A template that converts each argument to its parameter's type, for a parameter such as `long &` or an enum.
fn converter_for(count: usize) -> String {
    let list =
        |item: &str| Vec::from_iter((0..count).map(|place| item.replace('#', &place.to_string()))).join(", ");
    let call = format!("rps_apply(rps_f, {})", list("static_cast<typename rps_plain<rps_P#>::type>(rps_v#)"));
    format!(
        "template <class rps_R, {}>\nstatic auto rps_convert(rps_R (*rps_f)({}), {}) -> decltype({call}) {{ return {call}; }}\n",
        list("class rps_P#, class rps_V#"),
        list("rps_P#"),
        list("rps_V# &rps_v#")
    )
}

/// The sets of sources beside the file that it may need, the likeliest first. The text only sets the order.
fn helper_sets(origin: &Origin, run: &RunContext) -> Vec<Vec<PathBuf>> {
    let main = std::path::absolute(&origin.main).unwrap_or(origin.main.clone());
    let mut others = folder_entries(main.parent().unwrap_or(&main)).unwrap_or_default();
    others.retain(|path| {
        let has_header = HEADERS.iter().any(|header| path.with_extension(header).exists());
        *path != main && FileKind::of(path) == FileKind::of(&main) && !has_header && origin.may_use(path, run)
    });
    let looks_like_helper = |path: &&PathBuf| {
        Definitions::read(path).is_ok_and(|found| !found.has("main") && found.taking(4).is_empty())
    };
    let mut sets = vec![Vec::from_iter(others.iter().filter(looks_like_helper).cloned())];
    if others.len() <= MOST_HELPERS_TRIED {
        sets.extend(others.iter().map(|path| vec![path.clone()]));
    }
    sets.retain(|set| !set.is_empty());
    sets.dedup();
    sets
}

/// What a saved run knows a function by, besides its sources. It is part of the format of saved runs, and so holds the
/// code that release 1.2 put around the file.
fn saved_identity(main: &Path, function: &str) -> String {
    let declaration =
        r"\b(int|long|short|unsigned|char|bool|float|double|void|auto)\s+(\w+\s*(=[^,;()]*)?,\s*)*time\b";
    let call = r"\btime\s*\(\s*(0|NULL|nullptr|&\w+)\s*\)";
    let source = code_in(main);
    let holds = |pattern| Regex::new(pattern).expect("the pattern is valid").is_match(&source);
    let own_time = if holds(declaration) && !holds(call) { "#define RPS_OWN_TIME\n" } else { "" };
    let (before, after) = (include_str!("c/before-1.2.txt"), include_str!("c/after-1.2.txt"));
    format!("{own_time}{before}#include \"{}\"\n#define RPS_FUNCTION {function}\n{after}", name_of(main))
}
