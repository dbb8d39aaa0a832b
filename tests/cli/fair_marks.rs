//! Right, wrong, or could not be judged: no student gains or loses by anything but what their code does.

use serde_json::{Value, json};

use crate::assignments::{grades, marks};
use crate::lab::{Lab, items, text};
use crate::sandbox::WITHOUT_LANDLOCK;

const WINNER: &str = "[[parts]]\nfunction = 'winner'\nlike = 'score_round'\nmarks = 10\n";
const IN_C: &str = "int winner(int a, int b) { return (a - b + 3) % 3; }\n";
const IN_PYTHON: &str = "def winner(a, b):\n    return (a - b) % 3\n";

fn with_winner() -> Lab {
    let lab = Lab::new();
    lab.write("e.toml", WINNER);
    lab
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn no_mark_rests_on_an_arbitrary_value() {
    let lab = with_winner();
    let unset =
        "int winner(int a, int b) { int verdict; if (a != b) verdict = (a - b + 3) % 3; return verdict; }";
    let helper = "int differ(int a, int b) { if (a != b) return 1; }\n\
                  int winner(int a, int b) { return differ(a, b) ? (a - b + 3) % 3 + (a == b) : 0; }";
    // C allows a function to end without a `return`, as long as its value is not used.
    let unused = format!("int greet(void) {{ }}\n{}", IN_C.replace("{ return", "{ greet(); return"));
    lab.write("a.c", unset).write("b.cpp", unset).write("c.c", helper).write("d.c", unused);
    assert_eq!(marks(&lab, "e.toml a.c b.cpp c.c d.c"), json!([66.67, 66.67, 66.67, 100.0]));
    lab.rps("check a.c --exercise e.toml").says("a variable that was never set").says("verdict");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn a_missing_library_gives_no_mark_and_is_never_saved() {
    let lab = with_winner();
    lab.write("a.py", "import courselib\ndef winner(a, b):\n    return courselib.winner(a, b)");
    lab.write("b.py", format!("import courselib\n{IN_PYTHON}"))
        .write("c.c", format!("#include <conio.h>\n{IN_C}"));
    lab.write("book.csv", "Student,ID,Week (7)\nPoints Possible,,10\na,1,\nb,2,\nc,3,\n");
    let call = "e.toml a.py b.py c.c --save g.run";
    assert_eq!(marks(&lab, &format!("{call} --feedback notes")), json!([null, 100.0, null]));
    lab.shell("cat notes/a.txt notes/c.txt").prints_snapshot();
    assert!(lab.rps(&format!("grade {call} --gradebook book.csv")).stdout.ends_with("a,1,\nb,2,10\nc,3,\n"));
    assert_eq!(lab.rps("grade e.toml a.py --format gradescope").json().get("score"), None);
    // The title, and the one solution that has a mark.
    assert_eq!(lab.read("g.run").lines().count(), 2);
    lab.write(".site/courselib.py", IN_PYTHON);
    let installed =
        lab.shell("PYTHONPATH=$PWD/.site rps grade e.toml a.py --save g.run --format json").json();
    assert_eq!(installed[0]["mark"], 100.0);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn a_missing_compiler_gives_no_mark_and_the_teachers_flags_no_zero() {
    let lab = with_winner();
    lab.write("a.py", IN_PYTHON)
        .write("b.py", IN_PYTHON)
        .write("c.c", format!("{IN_C}void f(void) {{ int unused; }}"));
    let mark_with = |compiler: &str| {
        lab.shell(&format!("CC='{compiler}' rps grade e.toml a.py b.py c.c --format json")).json()[2]["mark"]
            .take()
    };
    assert_eq!((mark_with("no-such-cc"), mark_with("cc -Wall -Werror")), (Value::Null, json!(100.0)));
    lab.shell("CC='cc -lno-such-library' rps grade e.toml c.c").refused_for("CC=cc -lno-such-library");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn students_in_a_plain_folder_cannot_use_each_others_work() {
    let lab = with_winner();
    lab.write("work/ann.c", IN_C)
        .write("work/bo.c", "#include \"ann.c\"")
        .write("work/cy.c", "int winner(int, int);");
    lab.write("work/di.py", IN_PYTHON).write("work/ed.py", "exec(open(__file__.replace('ed', 'di')).read())");
    assert_eq!(marks(&lab, "e.toml work"), json!([100.0, 0.0, 0.0, 100.0, 0.0]));

    let paper = "def f(p, r, own, their):\n    return 2\n";
    lab.write("bots/ann.py", paper)
        .write("bots/bo.py", "def f(p, r, own, their):\n    import ann\n    return 2\n");
    assert_eq!(lab.json("tournament bots rock --function f --rounds 5")["left_out"][0]["name"], "bo");
}

#[test]
fn a_function_that_hangs_fails_only_those_cases_and_no_other_function() {
    let lab = Lab::new();
    let code = "#include <unistd.h>\n\
        int strategy1(int p, int r, int own, int their) { if (own == 1 && their == 1 && r == 0) usleep(100000); return own % 3 + 1; }\n\
        int strategy2(int p, int r, int own, int their) { while (r == 3 - p) {} return own; }\n";
    let run = lab.write("p.c", code).rps("check p.c --move-time 0.3 --match-time 0.7 --format json").json();
    let passed = |place: usize| run[0]["solution"]["grade"]["functions"][place]["passed"].clone();
    assert_eq!([passed(0), passed(1)], [54, 36]);
    assert!(text(&run[0]["problems"][0]).contains("in a case that follows a loss, it never ends"), "{run}");
}

#[test]
fn a_function_that_is_not_defined_is_tested_through_main() {
    let lab = Lab::new();
    lab.write(
        "p.c",
        "#include <stdio.h>\nint strategy1(int p, int r, int own, int their) { return own % 3 + 1; }\n\
         int main() { int n, a, b; scanf(\"%d %d %d\", &n, &a, &b); if (n == 4) printf(\"%d\", (a - b + 3) % 3); }",
    );
    let grade = &grades(&lab, "assignment p.c")[0];
    assert_eq!(grade["mark"], 50.0);
    assert!(text(&grade["notes"][0]).starts_with("score_round could not be called directly"), "{grade}");
    assert_eq!(marks(&lab, "assignment p.c --functions"), json!([25.0]));
}

#[test]
fn the_first_line_of_check_agrees_with_the_rest() {
    let lab = Lab::new();
    lab.rps("starter assignment -o p.c").succeeded();
    let noisy = crate::course::filled(&lab.read("p.c"), false)
        .replace("return (player1_play", "puts(\"here\"); return (player1_play");
    assert_eq!(lab.write("p.c", noisy).rps("check p.c").prints_snapshot().status, 1);
    lab.write("e.toml", WINNER)
        .write("p.py", "def winner(a, b):\n    print((a - b) % 3)\nprint(winer(1, 2))");
    assert_eq!(lab.rps("check p.py --exercise e.toml").prints_snapshot().status, 1);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "a class runs in the sandbox, which needs Linux")]
fn the_file_that_has_the_functions_is_graded_and_a_notebook_is_one() {
    let lab = with_winner();
    let notebook = json!({"nbformat": 4, "cells": [{"cell_type": "code", "source": format!("%matplotlib inline\n{IN_PYTHON}")}]});
    lab.write("class/ann/week3.ipynb", notebook.to_string());
    lab.write("class/bo/main.py", "input()  # def winner(")
        .write("class/bo/rules.py", "winner = lambda a, b: (a - b) % 3");
    let found = grades(&lab, "e.toml class");
    let files =
        Vec::from_iter(items(&found).iter().map(|grade| (text(&grade["file"]), grade["mark"].clone())));
    assert_eq!(files, [("week3.ipynb", json!(100.0)), ("rules.py", json!(100.0))]);
}

#[test]
fn a_judge_has_to_refuse_any_wrong_character() {
    let lab = Lab::new();
    lab.write(
        "j.c",
        "#include <stdio.h>\n#include <string.h>\nint main() { char all[99] = \"\"; fread(all, 1, 98, stdin);\n\
         if (strpbrk(all, \"XQ\")) puts(\"Moves invalid!\"); }",
    );
    assert_eq!(grades(&lab, "judge j.c")[0]["functions"][1]["passed"], 2);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs seccomp")]
fn without_a_sandbox_one_named_file_is_still_graded_and_a_class_is_not() {
    let lab = with_winner();
    lab.write("old.py", WITHOUT_LANDLOCK).write("work/a.py", IN_PYTHON).write("work/b.py", IN_PYTHON);
    assert_eq!(lab.shell("python3 old.py grade e.toml work/a.py --format json").json()[0]["mark"], 100.0);
    lab.shell("python3 old.py grade e.toml work").refused();
}

#[test]
#[ignore = "needs Linux, root and Debian's Python: run scripts/test-peers"]
fn as_root_without_landlock_gradescope_keeps_the_answers_and_the_result_from_the_student() {
    let lab = Lab::new();
    lab.write("old.py", WITHOUT_LANDLOCK).script("source/bin/rps", "exec python3 $LAB/old.py \"$@\"");
    let scored = "[[parts]]\nfunction = 'mine'\nagainst = 'rock'\nat_least = 900\nmarks = 10\n";
    lab.write("source/exercise/exercise.toml", format!("solution = 'key.py'\n{WINNER}{scored}"));
    let paper = "def mine(p, r, own, their):\n    return 2\n";
    lab.write("source/exercise/key.py", format!("{IN_PYTHON}{paper}"));
    let score = |file: &str, code: String| {
        lab.shell("rm -rf submission; chmod 755 . .tmp").succeeded();
        lab.write(&format!("submission/{file}"), code);
        lab.shell(
            "AUTOGRADER=$PWD RPS_PYTHON=/usr/bin/python3 bash $ROOT/examples/gradescope/run_autograder",
        )
        .succeeded();
        serde_json::from_str::<Value>(&lab.read("results/results.json")).unwrap()["score"].take()
    };
    let (key, planted) = (lab.path("source/exercise/key.py"), lab.path("results/planted"));
    assert_eq!(score("p.py", format!("open({planted:?}, 'w')\nexec(open({key:?}).read())\n{paper}")), 50.0);
    assert!(!planted.exists());
    assert_eq!(
        score("p.c", format!("{IN_C}int mine(int p, int r, int own, int their) {{ return 2; }}")),
        100.0
    );
}
