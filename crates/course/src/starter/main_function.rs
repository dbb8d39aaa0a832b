//! The `main` of a starter file.

use rps_lab_bots::calls::Kind;

use super::KEEP_MAIN;
use super::StarterLanguage::{self, *};
use super::functions::{declared, result_kind};
use crate::file::{ExerciseFile, Part, Requirement};

pub fn of(exercise: &ExerciseFile, language: StarterLanguage) -> String {
    let (comment, body) = match exercise.has_only_functions() {
        true => dispatcher(exercise, language),
        false => unwritten(exercise, language),
    };
    let body = textwrap::indent(&body, "    ");
    comment
        + &match language {
            Cpp => format!("int main() {{\n{body}    return 0;\n}}\n"),
            C => format!("int main(void) {{\n{body}    return 0;\n}}\n"),
            Java => format!(
                "public static void main(String[] arguments) {{\n    Scanner input = new Scanner(System.in);\n{body}}}\n"
            ),
            Python => format!("def main():\n{body}\n\nif __name__ == \"__main__\":\n    main()\n"),
            JavaScript => format!("function main() {{\n{body}}}\n\nmain();\n"),
        }
}

/// The comment and the body of a `main` that the student writes.
fn unwritten(exercise: &ExerciseFile, language: StarterLanguage) -> (String, String) {
    let parts = Vec::from_iter(exercise.parts.iter().filter(|part| !part.is_function && !part.is_by_hand()));
    let comment =
        parts.iter().map(|part| language.comment(&format!("{}: {}", part.name, part.task()))).collect();
    let reads_letters = |part: &&Part| {
        matches!(part.requirement, Requirement::Judge)
            && Kind::of_all(&part.coding.moves) == Some(Kind::Letter)
    };
    if !parts.iter().any(reads_letters) {
        return (
            comment,
            language.comment("Write your code here.") + if language == Python { "pass\n" } else { "" },
        );
    }
    let reading = match language {
        Cpp => {
            "char first[3], second[3];\nfor (int i = 0; i < 3; i++) std::cin >> first[i];\n\
                for (int i = 0; i < 3; i++) std::cin >> second[i];\n"
        }
        C => {
            "char first[3], second[3];\nscanf(\" %c %c %c\", &first[0], &first[1], &first[2]);\n\
              scanf(\" %c %c %c\", &second[0], &second[1], &second[2]);\n"
        }
        Java => {
            "char[] first = new char[3], second = new char[3];\n\
                 for (int i = 0; i < 3; i++) first[i] = input.next().charAt(0);\n\
                 for (int i = 0; i < 3; i++) second[i] = input.next().charAt(0);\n"
        }
        Python => "first = sys.stdin.readline().split()\nsecond = sys.stdin.readline().split()\n",
        JavaScript => {
            "const lines = require(\"fs\").readFileSync(0, \"utf8\").split(\"\\n\");\n\
                       const first = lines[0].split(\" \");\nconst second = lines[1].split(\" \");\n"
        }
    };
    (
        comment,
        format!(
            "{reading}\n{}",
            language.comment("Write your code here. first[0] and second[0] are the moves of round 1.")
        ),
    )
}

/// The comment and the body of a `main` that reads a function's number and its arguments, and prints its answer.
fn dispatcher(exercise: &ExerciseFile, language: StarterLanguage) -> (String, String) {
    let numbered = Vec::from_iter((1..).zip(&exercise.parts).filter(|(_, part)| part.signature().is_some()));
    let example = numbered.iter().find_map(|(number, part)| {
        let case = part.cases.iter().find(|case| !case.is_hidden && !part.is_hidden)?;
        Some(format!(", such as {}", case.input(*number).trim_end()))
    });
    let comment = language.comment(&format!(
        "{KEEP_MAIN} It reads a line with the number of a function and then its arguments{}, and prints what the \
         function returns.",
        example.unwrap_or_default()
    ));
    let mut body = String::from(match language {
        Cpp => "int choice = 0;\nstd::cin >> choice;\nswitch (choice) {\n",
        C => "int choice = 0;\nscanf(\"%d\", &choice);\nswitch (choice) {\n",
        Java => "int choice = input.nextInt();\nswitch (choice) {\n",
        Python => "words = sys.stdin.readline().split()\nchoice = int(words[0])\n",
        JavaScript => {
            "const words = require(\"fs\").readFileSync(0, \"utf8\").trim().split(/\\s+/);\n\
                       const choice = Number(words[0]);\nswitch (choice) {\n"
        }
    });
    for (place, (number, part)) in numbered.iter().enumerate() {
        let steps = textwrap::indent(&steps_for(part, language), "    ");
        body += &match language {
            Python => format!("{} choice == {number}:\n{steps}", if place == 0 { "if" } else { "elif" }),
            _ => textwrap::indent(&format!("case {number}: {{\n{steps}    break;\n}}\n"), "    "),
        };
    }
    (comment, body + if language == Python { "" } else { "}\n" })
}

/// Reads the arguments of the part's function, calls it, and prints what it returns.
fn steps_for(part: &Part, language: StarterLanguage) -> String {
    let kinds = part.signature().map(|signature| signature.parameters).unwrap_or_default();
    // A variable cannot have the name of one that `main` has already.
    let is_taken = |name: &str| ["choice", "words", "input", "arguments", &part.name].contains(&name);
    let names = Vec::from_iter(
        part.parameters.iter().map(|name| if is_taken(name) { format!("the_{name}") } else { name.clone() }),
    );
    let mut steps = String::from_iter(
        (1..).zip(&names).zip(&kinds).map(|((place, name), &kind)| reading(name, kind, place, language)),
    );
    let callee = match (part.name.split_once('.'), language) {
        (Some((owner, method)), Java | JavaScript) => format!("new {owner}().{method}"),
        (Some((owner, method)), _) => format!("{owner}().{method}"),
        (None, _) => part.name.clone(),
    };
    let call = format!("{callee}({})", names.join(", "));
    steps += &match (result_kind(part), language) {
        (None, Python) => call,
        (None, _) => format!("{call};"),
        (Some(Kind::Boolean), Python) => format!("print(\"true\" if {call} else \"false\")"),
        (_, Python) => format!("print({call})"),
        (_, JavaScript) => format!("console.log({call});"),
        (_, Java) => format!("System.out.println({call});"),
        (Some(Kind::Boolean), Cpp) => format!("std::cout << std::boolalpha << {call} << std::endl;"),
        (_, Cpp) => format!("std::cout << {call} << std::endl;"),
        (Some(Kind::Boolean), C) => format!("puts({call} ? \"true\" : \"false\");"),
        (Some(kind), C) => format!("printf(\"{}\\n\", {call});", conversion(kind)),
    };
    steps + "\n"
}

/// The lines that read the variable `name`, which is the word at this `place` of the input.
fn reading(name: &str, kind: Kind, place: usize, language: StarterLanguage) -> String {
    let (declaration, word) = (declared(Some(kind), name, language), format!("words[{place}]"));
    match (language, kind) {
        (Python, Kind::Integer | Kind::WideInteger) => format!("{name} = int({word})\n"),
        (Python, Kind::Boolean) => format!("{name} = {word} == \"true\"\n"),
        (Python, _) => format!("{name} = {word}\n"),
        (JavaScript, Kind::Integer | Kind::WideInteger) => format!("const {name} = Number({word});\n"),
        (JavaScript, Kind::Boolean) => format!("const {name} = {word} === \"true\";\n"),
        (JavaScript, _) => format!("const {name} = {word};\n"),
        (Java, Kind::Integer) => format!("{declaration} = input.nextInt();\n"),
        (Java, Kind::WideInteger) => format!("{declaration} = input.nextLong();\n"),
        (Java, Kind::Boolean) => format!("{declaration} = input.nextBoolean();\n"),
        (Java, Kind::Letter) => format!("{declaration} = input.next().charAt(0);\n"),
        (Java, Kind::Text) => format!("{declaration} = input.next();\n"),
        (Cpp, Kind::Boolean) => format!("{declaration};\nstd::cin >> std::boolalpha >> {name};\n"),
        (Cpp, _) => format!("{declaration};\nstd::cin >> {name};\n"),
        (C, Kind::Text) => format!("char {name}[100];\nscanf(\"%99s\", {name});\n"),
        (C, Kind::Boolean) => {
            format!(
                "char {name}_word[6];\nscanf(\"%5s\", {name}_word);\n{declaration} = {name}_word[0] == 't';\n"
            )
        }
        (C, _) => format!("{declaration};\nscanf(\" {}\", &{name});\n", conversion(kind)),
    }
}

/// For `printf` and `scanf`.
fn conversion(kind: Kind) -> &'static str {
    match kind {
        Kind::Integer | Kind::Boolean => "%d",
        Kind::WideInteger => "%lld",
        Kind::Letter => "%c",
        Kind::Text => "%s",
    }
}
