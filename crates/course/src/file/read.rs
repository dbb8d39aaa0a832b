//! From TOML to an exercise.

use std::path::{Path, PathBuf};

use rps_lab_bots::calls::{Coding, Question, Value, has_harness};
use rps_lab_core::error::Error;
use rps_lab_core::game::Move;
use rps_lab_core::limits;
use rps_lab_core::machine::RuleTable;
use rps_lab_core::machine::mistake::{Mistake, Parsed, Value as Field, at, fields};
use rps_lab_core::settings::Settings;
use rps_lab_core::strategies::{Builtin, classic};
use rps_lab_core::text::{excerpt, grouped};
use rps_lab_runs::players::Player;
use toml::de::DeTable;

use super::fields::{
    case_text, due_date, identifier, list, number, percentage, switch, text, three_values, value, values,
};
use super::{Case, ExerciseFile, Expected, Part, Requirement, Target, games};
use crate::late::LatePolicy;

const DEFAULT_TITLE: &str = "Rock, paper, scissors";
const STRATEGY_PARAMETERS: [&str; 4] =
    ["player", "previous_result", "previous_play", "opponent_previous_play"];
const SCORER_PARAMETERS: [&str; 2] = ["player1_play", "player2_play"];
const ORDINALS: [&str; 4] = ["first", "second", "third", "fourth"];

pub fn title_only(source: &str) -> Option<String> {
    let document = DeTable::parse(source).ok()?;
    let field =
        |name: &str| document.get_ref().iter().find(|(key, _)| key.get_ref().eq_ignore_ascii_case(name));
    field("parts")?;
    Some(field("title").and_then(|(_, title)| text(title).ok()).unwrap_or(DEFAULT_TITLE).into())
}

pub fn exercise(source: &str, folder: &Path) -> Parsed<ExerciseFile> {
    let document = DeTable::parse(source).map_err(|error| Mistake {
        span: error.span().unwrap_or(0..0),
        message: format!(
            "{}. A line of an exercise file looks like: function = \"mirror\"",
            error.message().trim()
        ),
    })?;
    #[rustfmt::skip]
    let [
        title, description, starter, solution, moves, results, through_main, hints, late_penalty, due, parts,
    ] = fields(document.get_ref(), [
        "title", "description", "starter", "solution", "moves", "results", "through_main", "hints", "late_penalty",
        "due", "parts",
    ])?;
    let starter = starter.map(|field| source_file(field, folder)).transpose()?;
    let solution = solution.map(|field| source_file(field, folder)).transpose()?;
    let exercise = ExerciseFile {
        title: title.map(text).transpose()?.unwrap_or(DEFAULT_TITLE).into(),
        description: prose(description)?,
        files: starter.iter().chain(&solution).cloned().collect(),
        starter,
        solution,
        is_through_main: switch(through_main, false)?,
        gives_hints: switch(hints, true)?,
        lateness: LatePolicy {
            penalty: late_penalty.map(percentage).transpose()?,
            due: due.map(due_date).transpose()?,
        },
        parts: Vec::new(),
    };
    let tables = parts.and_then(|parts| parts.get_ref().as_array()).filter(|tables| !tables.is_empty());
    let no_parts = "an exercise needs a [[parts]] table for each part, with two brackets on each side";
    let tables =
        tables.ok_or_else(|| parts.map_or_else(|| at(&document, no_parts), |parts| at(parts, no_parts)))?;
    if let Some(extra) = tables.get(limits::PARTS) {
        return Err(at(extra, format!("an exercise can have at most {} parts", limits::PARTS)));
    }
    let coding = coding(moves, results, &Coding::default())?;
    let mut reader = PartReader { exercise, folder, coding, cases_left: limits::CASES };
    tables.iter().try_for_each(|table| reader.add_part(table))?;
    if reader.exercise.parts.iter().all(|part| part.marks == 0.0) {
        return Err(at(&tables[0], "no part has any marks; give at least one part more than 0"));
    }
    Ok(reader.exercise)
}

struct PartReader<'a> {
    exercise: ExerciseFile,
    folder: &'a Path,
    coding: Coding,
    cases_left: usize,
}

impl PartReader<'_> {
    fn add_part(&mut self, field: &Field) -> Parsed<()> {
        let table = field.get_ref().as_table().ok_or_else(|| at(field, "expected a [[parts]] table"))?;
        #[rustfmt::skip]
        let [
            function, name, like, arguments, cases, against, at_least, partial_from, parameters, moves, results,
            random_in, marks, description, all_or_nothing, hidden, by_hand,
        ] = fields(table, [
            "function", "name", "like", "arguments", "cases", "against", "at_least", "partial_from", "parameters",
            "moves", "results", "random_in", "marks", "description", "all_or_nothing", "hidden", "by_hand",
        ])?;
        let name = self.name_of(field, function, name)?;
        let marks = marks.ok_or_else(|| at(field, "this part needs its marks, such as: marks = 25"))?;
        if !(0.0..=1e6).contains(&number(marks)?) {
            return Err(at(marks, "`marks` must be from 0 to 1,000,000"));
        }
        let (coding, is_hidden) = (coding(moves, results, &self.coding)?, switch(hidden, false)?);
        let is_by_hand = switch(by_hand, false)?;
        let test =
            [function, like, arguments, cases, against, at_least, partial_from].into_iter().flatten().next();
        if let Some(test) = test.filter(|_| is_by_hand) {
            return Err(at(
                test,
                "a part that is marked by hand has a `name` and its `marks`, and nothing to test",
            ));
        }
        let requirement = match (like, arguments.or(cases), against, at_least.or(partial_from)) {
            _ if is_by_hand => Requirement::ByHand,
            (Some(like), None, None, None) => self.rule(like, &coding)?,
            (None, Some(_), None, None) => Requirement::Listed,
            (None, None, Some(against), _) => {
                Requirement::Score(self.target(against, at_least, partial_from)?)
            }
            (None, None, None, Some(score)) => {
                return Err(at(score, "a score needs opponents too, such as: against = [\"@classic\"]"));
            }
            (None, None, None, None) if is_hidden => Requirement::Withheld,
            (None, None, None, None) => {
                return Err(at(
                    field,
                    "this part needs `like`, `arguments`, `cases`, `against` with `at_least`, or by_hand = true",
                ));
            }
            (like, listed, ..) => {
                let message = "use only one of `like`, `arguments` or `cases`, and `against` with `at_least`";
                return Err(at(like.or(listed).unwrap_or(field), message));
            }
        };
        let is_function = function.is_some();
        match (&requirement, function) {
            (Requirement::Judge | Requirement::InvalidMoves, Some(function)) => {
                return Err(at(
                    function,
                    "this part tests the whole program, so it has a `name` and no `function`",
                ));
            }
            (
                Requirement::Judge | Requirement::InvalidMoves | Requirement::Withheld | Requirement::ByHand,
                _,
            )
            | (_, Some(_)) => {}
            (Requirement::Listed, None) if arguments.is_none() => {}
            _ => {
                return Err(at(field, "this part needs its function's name, such as: function = \"mirror\""));
            }
        }
        let mut part = Part {
            cases: games::cases_of(&name, &requirement, &coding),
            name,
            is_function,
            parameters: Vec::new(),
            requirement,
            coding,
            random_in: random_in.map(text).transpose()?.map(String::from),
            marks: number(marks)?,
            description: prose(description)?,
            is_all_or_nothing: switch(all_or_nothing, false)?,
            is_hidden,
        };
        arguments.map_or(Ok(()), |lists| self.add_combinations(&mut part, lists))?;
        cases.map_or(Ok(()), |cases| self.add_listed(&mut part, cases))?;
        self.cases_left =
            self.cases_left.checked_sub(part.cases.len()).ok_or_else(|| too_many_cases(field))?;
        if part.is_function && !part.cases.is_empty() && part.signature().is_none() {
            return Err(at(
                cases.or(arguments).unwrap_or(field),
                "each argument must be of one type in all the cases",
            ));
        }
        part.parameters = parameter_names(&part, parameters)?;
        self.exercise.parts.push(part);
        Ok(())
    }

    fn name_of(&self, part: &Field, function: Option<&Field>, name: Option<&Field>) -> Parsed<String> {
        let (field, found) = match (function, name) {
            (Some(function), None) => (function, identifier(function, true)?),
            (None, Some(name)) => (name, excerpt(text(name)?.trim())),
            (Some(_), Some(name)) => {
                return Err(at(name, "a part is named after its `function`, so leave out `name`"));
            }
            (None, None) => {
                let message = "this part needs a function, such as: function = \"mirror\". To test the whole \
                               program, give it a name instead, such as: name = \"a game\"";
                return Err(at(part, message));
            }
        };
        if self.exercise.parts.iter().any(|part| part.name == found) {
            return Err(at(
                field,
                format!("`{found}` is in an earlier part too; each part has a name of its own"),
            ));
        }
        Ok(found)
    }

    fn rule(&mut self, like: &Field, coding: &Coding) -> Parsed<Requirement> {
        match text(like)?.to_lowercase().as_str() {
            "score_round" => return Ok(Requirement::ScoreRound),
            "judge" => return Ok(Requirement::Judge),
            "invalid_moves" => return Ok(Requirement::InvalidMoves),
            _ => {}
        }
        let form = self.located(like)?;
        let player = Player::parse(&form).map_err(|error| mistake(like, &error))?;
        let builtin = Builtin::named(form.split(':').next().unwrap_or(&form)).map(|builtin| builtin.name);
        if let Some(&(name, rule)) = classic::ALL.iter().find(|entry| Some(entry.0) == builtin) {
            return Ok(Requirement::Classic(name, rule));
        }
        let [first, second] = match &player.function {
            Some(function) => function.on_both_sides(&form, coding.clone()),
            None => [player.clone(), player],
        };
        Ok(Requirement::Table([table_of(like, &first)?, table_of(like, &second)?]))
    }

    fn target(
        &mut self,
        against: &Field,
        at_least: Option<&Field>,
        partial_from: Option<&Field>,
    ) -> Parsed<Target> {
        let at_least =
            at_least.ok_or_else(|| at(against, "`against` needs a score too, such as: at_least = 300"))?;
        let mut opponents = Vec::new();
        for name in against.get_ref().as_array().map_or(std::slice::from_ref(against), |names| names) {
            opponents
                .extend(Player::parse_all([self.located(name)?]).map_err(|error| mistake(name, &error))?);
        }
        if opponents.is_empty() {
            return Err(at(against, "`against` needs an opponent, such as \"@classic\""));
        }
        let rounds = Settings::new().match_length() as f64;
        let score = |field: &Field| match number(field)? {
            score if score.abs() <= rounds => Ok(score),
            _ => Err(at(
                field,
                format!("a match has {rounds} rounds, so a score is from -{rounds} to {rounds}"),
            )),
        };
        let target = Target {
            opponents,
            at_least: score(at_least)?,
            partial_from: partial_from.map(score).transpose()?,
        };
        match partial_from {
            Some(field) if target.partial_from >= Some(target.at_least) => {
                Err(at(field, "`partial_from` must be less than `at_least`"))
            }
            _ => Ok(target),
        }
    }

    /// Each combination of one value from each of `lists` is a case.
    fn add_combinations(&self, part: &mut Part, lists: &Field) -> Parsed<()> {
        self.check_has_solution(lists)?;
        let choices = Parsed::<Vec<_>>::from_iter(list(lists, "[[1, 2, 3], [1, 2, 3]]")?.iter().map(values))?;
        check_argument_count(lists, choices.len())?;
        match choices.iter().try_fold(1_usize, |count, values| count.checked_mul(values.len())) {
            Some(0) => return Err(at(lists, "each list needs at least one value")),
            Some(count) if count <= self.cases_left => {}
            _ => return Err(too_many_cases(lists)),
        }
        let mut combinations: Vec<Vec<Value>> = vec![Vec::new()];
        for values in &choices {
            let longer = |start: &Vec<Value>| {
                Vec::from_iter(values.iter().map(|last| [start, std::slice::from_ref(last)].concat()))
            };
            combinations = combinations.iter().flat_map(longer).collect();
        }
        part.cases.extend(combinations.into_iter().map(|arguments| Case::call(&part.name, arguments, None)));
        Ok(())
    }

    fn add_listed(&self, part: &mut Part, cases: &Field) -> Parsed<()> {
        let example = if part.is_function {
            "{ arguments = [1, 2], returns = 2 }"
        } else {
            "{ input = \"R\\n\", prints = \"You win!\" }"
        };
        let listed = list(cases, &format!("[{example}]"))?;
        if listed.is_empty() {
            return Err(at(cases, format!("this part needs at least one case, such as {example}")));
        }
        for field in listed {
            let table = field
                .get_ref()
                .as_table()
                .ok_or_else(|| at(field, format!("a case looks like {example}")))?;
            let [arguments, input, returns, prints, hidden] =
                fields(table, ["arguments", "input", "returns", "prints", "hidden"])?;
            let misplaced = if part.is_function { input } else { arguments.or(returns) };
            if let Some(misplaced) = misplaced {
                return Err(at(misplaced, format!("a case of this part looks like {example}")));
            }
            let expected = match (returns, prints) {
                (Some(_), Some(prints)) => {
                    return Err(at(prints, "a case has either `returns` or `prints`, but not both"));
                }
                (Some(returns), None) => Some(Expected::Returns(value(returns)?)),
                (None, Some(prints)) => Some(Expected::printing(&case_text(prints)?)),
                (None, None) => self.check_has_solution(field).map(|()| None)?,
            };
            let case = if part.is_function {
                let arguments = arguments.map(values).transpose()?.unwrap_or_default();
                check_argument_count(field, arguments.len())?;
                if part.cases.first().is_some_and(|first| first.arguments().len() != arguments.len()) {
                    return Err(at(field, "each case of a function needs the same number of arguments"));
                }
                Case::call(&part.name, arguments, expected)
            } else {
                Case::new(Question::Run(input.map(case_text).transpose()?.unwrap_or_default()), expected)
            };
            part.cases.push(Case { is_hidden: switch(hidden, false)?, ..case });
        }
        Ok(())
    }

    fn check_has_solution(&self, field: &Field) -> Parsed<()> {
        let message = "the answers must come from somewhere. Name your own solution at the top of the file, as in \
                       solution = \"key.py\", or list `cases` that each have `returns` or `prints`";
        self.exercise.solution.as_ref().map(drop).ok_or_else(|| at(field, message))
    }

    /// A player's form, in which a path is relative to the exercise's folder. The path counts among its files.
    fn located(&mut self, field: &Field) -> Parsed<String> {
        let mut pieces = Vec::from_iter(text(field)?.trim().split(':').map(String::from));
        let is_path = |piece: &&mut String| {
            !piece.is_empty() && (self.folder.join(&**piece).exists() || Path::new(piece).exists())
        };
        if Builtin::named(&pieces[0]).is_none()
            && let Some(piece) = pieces.iter_mut().find(is_path)
        {
            self.exercise.files.push(self.folder.join(&piece));
            *piece = self.folder.join(&piece).display().to_string();
        }
        Ok(pieces.join(":"))
    }
}

fn coding(moves: Option<&Field>, results: Option<&Field>, outer: &Coding) -> Parsed<Coding> {
    Ok(Coding {
        moves: moves.map_or(Ok(outer.moves.clone()), three_values)?,
        results: results.map_or(Ok(outer.results.clone()), three_values)?,
    })
}

fn table_of(like: &Field, player: &Player) -> Parsed<[Move; 9]> {
    player.backend().map_err(|error| mistake(like, &error))?;
    let table = player.machine().ok().and_then(RuleTable::of);
    let moves = table.map(|table| Vec::from_iter(table.after.iter().filter_map(|mix| mix.as_pure())));
    moves.and_then(|moves| moves.try_into().ok()).ok_or_else(|| {
        let name = excerpt(player.name());
        let cause = format!("`{name}` uses chance, or more than the last round, so a call has no one right answer");
        at(like, format!("{cause}. Name a player whose move follows from the last round, or use `against` with `at_least`"))
    })
}

fn parameter_names(part: &Part, given: Option<&Field>) -> Parsed<Vec<String>> {
    let count = part.cases.first().map_or(0, |case| case.arguments().len());
    if let Some(field) = given {
        let names = list(field, "[\"mine\", \"theirs\"]")?.iter().map(|name| identifier(name, false));
        let names = Parsed::<Vec<_>>::from_iter(names)?;
        let has_repeat = (1..names.len()).any(|at| names[..at].contains(&names[at]));
        if names.len() != count || has_repeat {
            return Err(at(field, format!("expected {count} different names, one for each argument")));
        }
        return Ok(names);
    }
    Ok(match part.requirement {
        _ if part.is_strategy() => STRATEGY_PARAMETERS.map(String::from).into(),
        Requirement::ScoreRound => SCORER_PARAMETERS.map(String::from).into(),
        _ if count == 1 => vec!["value".into()],
        _ if count <= ORDINALS.len() => ORDINALS[..count].iter().map(|&name| name.into()).collect(),
        _ => (1..=count).map(|number| format!("argument{number}")).collect(),
    })
}

fn check_argument_count(field: &Field, count: usize) -> Parsed<()> {
    let message = || format!("a function can take at most {} arguments", limits::ARGUMENTS);
    if count > limits::ARGUMENTS { Err(at(field, message())) } else { Ok(()) }
}

fn too_many_cases(field: &Field) -> Mistake {
    at(field, format!("an exercise can have at most {} cases", grouped(limits::CASES as u64)))
}

fn prose(field: Option<&Field>) -> Parsed<Option<String>> {
    Ok(field.map(text).transpose()?.map(|text| text.trim().into()))
}

fn source_file(field: &Field, folder: &Path) -> Parsed<PathBuf> {
    let path = folder.join(text(field)?);
    rps_lab_files::read_source(&path).map_err(|error| mistake(field, &error))?;
    has_harness(&path)
        .then_some(path)
        .ok_or_else(|| at(field, "expected a file in C, C++, Java, JavaScript or Python"))
}

fn mistake(field: &Field, error: &Error) -> Mistake {
    at(field, error.to_string())
}
