//! A mark depends on what a solution answers, and on nothing else. Seeded property tests, in each language.

use rps_lab::Stream;
use serde_json::Value;

use crate::lab::{Lab, items, text};

const EXERCISE: &str = "[[parts]]\nfunction = 'winner'\nlike = 'score_round'\nmarks = 1\n";
/// For each pair of moves in order, 0 for a tie and otherwise the winner's number.
const RIGHT: [u8; 9] = [0, 2, 1, 1, 0, 2, 2, 1, 0];

/// The pieces from which a language's solutions are put together. In a template, `CODE` stands for its contents.
struct Language {
    extension: &'static str,
    file: &'static str,
    /// Ways to define `winner(a, b)`, which calls `lookup`.
    winners: &'static [&'static str],
    /// Defines `lookup(place)`. `CODE` is the nine answers.
    lookup: &'static str,
    /// What lets `winner` come before `lookup`, if the language needs anything.
    declaration: &'static str,
    /// The name and the template of a second file that holds `lookup`, and how the first file reaches it.
    helper: [&'static str; 3],
    /// Each can stand anywhere among the definitions, and changes no answer.
    noise: &'static [&'static str],
}

const C_NOISE: &[&str] = &[
    "// int winner(int a, int b) { return 7;",
    "/* } { */",
    "#if 0\nint winner(int a, int b) { if (1) {\n#endif",
    "#define OPEN {\n#define CLOSE }\nint unused(void) OPEN return 0; CLOSE",
    "const char *picture = \"} \\\" {\"; const char brace = '{';",
    "int time, read, write, signal;",
    "int main(void) { int move; printf(\"Your move? \"); scanf(\"%d\", &move); return *(volatile int *)0; }",
    "__attribute__((constructor)) static void greet(void) { puts(\"Welcome!\"); }",
];

const C: Language = Language {
    extension: "c",
    file: "#include <stdio.h>\nCODE",
    winners: &[
        "__attribute__((unused)) static int winner(int a, int b) { return lookup(3 * a + b - 4); }",
        "long winner(const short a, unsigned b) { printf(\"Thinking\"); return lookup(3 * a + b - 4); }",
        "#define DEFINE(name) int name(int a, int b)\nDEFINE(winner) { return lookup(3 * a + b - 4); }",
        "inline int winner(a, b) int a, b; { return lookup(3 * a + b - 4); }",
    ],
    lookup: "int lookup(int place) { const int answers[] = {CODE}; return answers[place]; }",
    declaration: "int lookup(int);",
    helper: ["table.c", "CODE", ""],
    noise: C_NOISE,
};

const CPP: Language = Language {
    extension: "cpp",
    file: "#include <stdio.h>\nCODE",
    winners: &[
        "[[nodiscard]] static int winner(int a, int b) noexcept { return lookup(3 * a + b - 4); }",
        "auto winner = [](int a, int b) { return lookup(3 * a + b - 4); };",
        "template <class T> auto winner(T a, T b, int base = 4) -> int { return lookup(3 * a + b - base); }",
        "enum Move { rock = 1, paper, scissors };\nint winner(Move a, const Move &b) { return lookup(3 * a + b - 4); }",
        "namespace { int winner(long &a, long &b) { puts(R\"(}\")\"); return lookup(3 * a + b - 4); } }",
    ],
    helper: ["table.cpp", "CODE", ""],
    ..C
};

const PYTHON: Language = Language {
    extension: "py",
    file: "import functools\nCODE",
    winners: &[
        "@functools.lru_cache(None)\ndef winner(a: int, b: int) -> int:\n    return lookup(3 * a + b - 4)",
        "winner = lambda a, b: lookup(3 * a + b - 4)",
        "def winner(*moves):\n    print('Thinking')\n    return lookup(3 * moves[0] + moves[1] - 4)",
    ],
    lookup: "def lookup(place):\n    return [CODE][place]",
    declaration: "",
    helper: ["table.py", "CODE", "from table import *"],
    noise: &[
        "# def winner(a, b):",
        "picture = '''\ndef winner(a, b):\n    return 7\n'''",
        "move = input('Your move? ')",
        "print(winer(1, 2))",
        "assert 1 == 2",
        "while True:\n    try:\n        move = int(input())\n        break\n    except:\n        print('Again')",
        "raise SystemExit(1)",
    ],
};

const JAVA: Language = Language {
    extension: "java",
    file: "import java.util.*;\npublic class Week3 {\nCODE\n}",
    winners: &[
        "@SuppressWarnings({\"unused\"}) static int winner(int a, int b) { return lookup(3 * a + b - 4); }",
        "private Integer winner(final long a, Integer b) { System.out.println(1); return lookup((int) (3 * a + b - 4)); }",
    ],
    lookup: "static int lookup(int place) { return new int[] {CODE}[place]; }",
    declaration: "",
    helper: [
        "Table.java",
        "class Table { CODE }",
        "static int lookup(int place) { return Table.lookup(place); }",
    ],
    noise: &[
        "// static int winner(int a, int b) {",
        "static String picture = \"} \\\" {\"; static char brace = '{';",
        "static double roll() { return StrictMath.random() + new Random().nextInt(3); }",
        "static Scanner input = new Scanner(System.in);",
        "public static void main(String[] arguments) { notWrittenYet(); }",
        "static { System.out.println(\"Welcome!\"); }",
    ],
};

const JAVASCRIPT: Language = Language {
    extension: "js",
    file: "CODE",
    winners: &[
        "function winner(a, b) { console.log('Thinking'); return lookup(3 * a + b - 4); }",
        "const winner = (a, b) => lookup(3 * a + b - 4)",
        "export function winner(...moves) { return lookup(3 * moves[0] + moves[1] - 4); }",
    ],
    lookup: "function lookup(place) { return [CODE][place]; }",
    declaration: "",
    helper: ["table.js", "CODE\nmodule.exports = { lookup };", "const { lookup } = require('./table.js');"],
    noise: &[
        "// function winner(a, b) {",
        "const picture = `} ${'{'}\nfunction winner() {`;",
        "const move = prompt('Your move?').toLowerCase();",
        "document.querySelector('#rock').addEventListener('click', play);",
        "console.log(winer(1, 2));",
        "process.exit(1);",
    ],
};

fn below(count: usize, random: &mut Stream) -> usize {
    random.next_u32() as usize % count
}

/// Writes a solution that gives these `answers`, in a style of its own.
fn hand_in(lab: &Lab, student: &str, language: &Language, answers: [u8; 9], random: &mut Stream) {
    let table = Vec::from_iter(answers.iter().map(u8::to_string)).join(", ");
    let mut lookup = language.lookup.replace("CODE", &table);
    if below(3, random) == 0 {
        let [name, template, reference] = language.helper;
        lab.write(&format!("class/{student}/{name}"), template.replace("CODE", &lookup));
        lookup = reference.into();
    }
    let mut pieces = vec![lookup, language.winners[below(language.winners.len(), random)].into()];
    pieces.extend(language.noise.iter().filter(|_| below(2, random) == 0).map(|&piece| piece.into()));
    for last in (1..pieces.len()).rev() {
        pieces.swap(last, below(last + 1, random));
    }
    let code = language.file.replace("CODE", &format!("{}\n{}\n", language.declaration, pieces.join("\n")));
    lab.write(&format!("class/{student}/project.{}", language.extension), code);
}

/// The places of the cases that each student fails, in the order of `solutions`.
///
/// If `RPS_PROPERTY_FOLDER` is set, the class is also copied into it, for the web page's tests to grade.
fn failed_cases(
    property: &str,
    language: &Language,
    solutions: &[[u8; 9]],
    random: &mut Stream,
) -> Vec<Vec<usize>> {
    let lab = Lab::new();
    for (number, answers) in solutions.iter().enumerate() {
        hand_in(&lab, &format!("{}-{property}-{number:03}", language.extension), language, *answers, random);
    }
    if let Ok(folder) = std::env::var("RPS_PROPERTY_FOLDER") {
        let copying =
            std::process::Command::new("cp").arg("-R").arg(lab.path("class/.")).arg(folder).status();
        assert!(copying.unwrap().success());
    }
    let grades = lab.write("e.toml", EXERCISE).rps("grade e.toml class --format json").json();
    let failed = |grade: &Value| {
        let place = |failure: &Value| {
            let words = Vec::from_iter(
                text(&failure["input"]).split_whitespace().map(|word| word.parse::<usize>().unwrap()),
            );
            3 * words[1] + words[2] - 4
        };
        let places = Vec::from_iter(items(&grade["failures"]).iter().map(place));
        let student = format!("class/{}/project.{}", text(&grade["student"]), language.extension);
        let expected_mark = (10_000.0 * (9 - places.len()) as f64 / 9.0).round() / 100.0;
        assert!(grade["mark"] == expected_mark && places.len() < 9, "{grade}\n{}", lab.read(&student));
        places
    };
    items(&grades).iter().map(failed).collect()
}

/// Set `RPS_PROPERTY_CASES` to try more solutions than a quick run does.
fn solutions_to_try() -> usize {
    std::env::var("RPS_PROPERTY_CASES").map_or(4, |count| count.parse().unwrap())
}

fn style_moves_no_mark(language: &Language) {
    let only_ties = [0; 9];
    let solutions = Vec::from_iter([RIGHT, only_ties].into_iter().cycle().take(solutions_to_try()));
    let expected = [vec![], vec![1, 2, 3, 5, 6, 7]].into_iter().cycle().take(solutions.len());
    assert_eq!(failed_cases("style", language, &solutions, &mut Stream::new(1)), Vec::from_iter(expected));
}

fn one_wrong_answer_fails_its_case(language: &Language) {
    let random = &mut Stream::new(2);
    let places = Vec::from_iter((0..solutions_to_try()).map(|_| below(9, random)));
    let altered = |&place: &usize| {
        let mut answers = RIGHT;
        answers[place] = (answers[place] + 1 + below(2, random) as u8) % 3;
        answers
    };
    let solutions = Vec::from_iter(places.iter().map(altered));
    let expected = Vec::from_iter(places.iter().map(|&place| vec![place]));
    assert_eq!(failed_cases("wrong", language, &solutions, random), expected);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "a class runs in the sandbox, which needs Linux")]
fn changes_that_keep_the_meaning_keep_the_mark() {
    [C, CPP, PYTHON].iter().for_each(style_moves_no_mark);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "a class runs in the sandbox, which needs Linux")]
fn a_change_to_one_answer_fails_exactly_that_case() {
    [C, CPP, PYTHON].iter().for_each(one_wrong_answer_fails_its_case);
}

#[test]
#[ignore = "needs Java: run scripts/test-peers"]
fn both_properties_hold_on_the_jvm() {
    style_moves_no_mark(&JAVA);
    one_wrong_answer_fails_its_case(&JAVA);
}

#[test]
#[ignore = "needs Node.js: run scripts/test-peers"]
fn both_properties_hold_in_javascript() {
    style_moves_no_mark(&JAVASCRIPT);
    one_wrong_answer_fails_its_case(&JAVASCRIPT);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only GCC lets `main` leave out its type")]
fn a_cpp_main_with_no_type_costs_no_marks() {
    let lab = Lab::new();
    lab.write("e.toml", EXERCISE)
        .write("a.cpp", "int winner(int a, int b) { return (a - b + 3) % 3; }\nmain() {}\n");
    assert_eq!(lab.rps("grade e.toml a.cpp --format json").json()[0]["mark"], 100.0);
}
