//! The functions of a starter file, which are yet to be written.

use rps_lab_bots::calls::{Kind, Value};

use super::StarterLanguage::{self, *};
use crate::file::{ExerciseFile, Expected, Part};

const TODO: &str = "Replace this line with your code.";

/// What the part's function returns in the starter file, or `None` if it returns nothing. A number is never a right
/// answer.
pub fn placeholder(part: &Part) -> Option<Value> {
    let answers = answers_of(part);
    Some(match Kind::of_all(answers.iter().copied())? {
        Kind::Boolean => Value::Boolean(false),
        Kind::Letter => Value::Text("?".into()),
        Kind::Text => Value::Text(String::new()),
        Kind::Integer | Kind::WideInteger => {
            (1..).map(|size: i64| Value::Integer(-size)).find(|number| !answers.contains(&number))?
        }
    })
}

fn answers_of(part: &Part) -> Vec<&Value> {
    if part.is_strategy() {
        return part.coding.moves.iter().collect();
    }
    let returned = part.cases.iter().filter_map(|case| match &case.expected {
        Some(Expected::Returns(value)) => Some(value),
        _ => None,
    });
    returned.collect()
}

/// `None` for a function that returns nothing.
pub fn result_kind(part: &Part) -> Option<Kind> {
    Kind::of_all(answers_of(part))
}

pub fn type_name(kind: Option<Kind>, language: StarterLanguage) -> &'static str {
    match (kind, language) {
        (None, _) => "void",
        (Some(Kind::Integer), _) => "int",
        (Some(Kind::WideInteger), Java) => "long",
        (Some(Kind::WideInteger), _) => "long long",
        (Some(Kind::Boolean), Java) => "boolean",
        (Some(Kind::Boolean), _) => "bool",
        (Some(Kind::Letter), _) => "char",
        (Some(Kind::Text), Java) => "String",
        (Some(Kind::Text), Cpp) => "std::string",
        (Some(Kind::Text), _) => "const char *",
    }
}

/// As in `int move` or `const char *move`.
pub fn declared(kind: Option<Kind>, name: &str, language: StarterLanguage) -> String {
    format!("{} {name}", type_name(kind, language)).replace("* ", "*")
}

/// The functions that are in no class of their own.
pub fn free(exercise: &ExerciseFile, language: StarterLanguage) -> String {
    let parts = exercise.parts.iter().filter(|part| part.is_function && !part.name.contains('.'));
    parts.map(|part| function(part, language) + if language == Python { "\n\n" } else { "\n" }).collect()
}

/// A class for each name that stands before a method's.
pub fn classes(exercise: &ExerciseFile, language: StarterLanguage) -> String {
    let owner_of = |part: &Part| Some(part.name.split_once('.').filter(|_| part.is_function)?.0.to_owned());
    let (mut written, mut code) = (Vec::new(), String::new());
    for owner in exercise.parts.iter().filter_map(owner_of) {
        if written.contains(&owner) {
            continue;
        }
        let methods = exercise.parts.iter().filter(|part| owner_of(part).as_ref() == Some(&owner));
        let methods = textwrap::indent(
            &Vec::from_iter(methods.map(|part| function(part, language))).join("\n"),
            "    ",
        );
        code += &match language {
            Python if !methods.contains("    def ") => format!("class {owner}:\n{methods}    pass\n\n\n"),
            Python => format!("class {owner}:\n{methods}\n\n"),
            Cpp | C => format!("class {owner} {{\npublic:\n{methods}}};\n\n"),
            Java | JavaScript => format!("class {owner} {{\n{methods}}}\n\n"),
        };
        written.push(owner);
    }
    code
}

fn function(part: &Part, language: StarterLanguage) -> String {
    let Some(signature) = part.signature() else {
        return language.comment(&format!("Write `{}` here. {}", part.name, part.task()));
    };
    let (is_method, name) =
        part.name.split_once('.').map_or((false, &*part.name), |(_, method)| (true, method));
    let names = part.parameters.join(", ");
    let typed = signature
        .parameters
        .iter()
        .zip(&part.parameters)
        .map(|(&kind, name)| declared(Some(kind), name, language));
    let typed = Vec::from_iter(typed).join(", ");
    let heading = match language {
        Python if is_method => format!("def {name}({}):", ["self", &names].join(", ").trim_end_matches(", ")),
        Python => format!("def {name}({names}):"),
        JavaScript => format!("{}{name}({names}) {{", if is_method { "" } else { "function " }),
        Java if !is_method => format!("static {}({typed}) {{", declared(result_kind(part), name, language)),
        Cpp | C | Java => format!("{}({typed}) {{", declared(result_kind(part), name, language)),
    };
    let body = match (placeholder(part), language) {
        (None, Python) => format!("    pass  # {TODO}\n"),
        (None, _) => format!("    // {TODO}\n}}\n"),
        (Some(Value::Boolean(_)), Python) => format!("    return False  # {TODO}\n"),
        (Some(value), Python) => format!("    return {value}  # {TODO}\n"),
        (Some(value), Cpp | C | Java) if value.kind() == Kind::Letter => {
            format!("    return '?'; // {TODO}\n}}\n")
        }
        (Some(value), _) => format!("    return {value}; // {TODO}\n}}\n"),
    };
    let task = part.task();
    format!("{}{heading}\n{body}", if task.is_empty() { task } else { language.comment(&task) })
}
