//! Grading a class's download, feedback, and the Gradescope autograder.

use serde_json::{Value, json};

use crate::lab::{Lab, items, text};

/// The exercise in C. `LOST` and `PROMPT` are for the student to get wrong.
const SOLUTION: &str = r#"#include <stdio.h>
int main(void) {
    int n, p, r, own, their;
    PROMPT;
    scanf("%d %d %d", &n, &p, &r);
    if (n == 4) return printf("%d\n", (3 + p - r) % 3) < 0;
    scanf("%d %d", &own, &their);
    printf("%d\n", n == 1 ? own % 3 + 1 : !(LOST) ? own : n == 2 ? their : their % 3 + 1);
    return 0;
}
"#;

fn solution(lost: &str, prompt: &str) -> String {
    SOLUTION.replace("LOST", lost).replace("PROMPT", prompt)
}

fn right() -> String {
    solution("r == 3 - p", "")
}

/// It fails 12 of the 18 ties in `strategy2`, and 12 in `strategy3`.
fn takes_a_tie_for_a_loss() -> String {
    solution("r != p", "")
}

fn marks(grades: &Value) -> Vec<(&str, u64)> {
    items(grades).iter().map(|grade| (text(&grade["student"]), grade["passed"].as_u64().unwrap())).collect()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "a class runs in the sandbox, which needs Linux")]
fn a_download_gives_a_row_and_feedback_for_every_student() {
    let lab = Lab::new();
    let submissions = [
        ("Zoë Ng_1", "proj03.cpp", right()),
        ("Ann Lee_2", "proj03.c", takes_a_tie_for_a_loss()),
        ("Bo_3", "proj03.c", "int main(void) { return oops; }".into()),
        ("=Cy_4", "essay.pdf", String::new()),
    ];
    for (student, file, code) in submissions {
        lab.write(&format!("all/{student}_assignsubmission_file/{file}"), code);
    }
    lab.shell("python3 -m zipfile -c submissions.zip all").succeeded();
    let run = lab.rps("grade assignment submissions.zip --format csv --feedback notes/");
    let table = run
        .stdout
        .replace("\"its functions could not be called directly, so `main` was tested instead\"", "NOTE");
    let rows: Vec<&str> = table.lines().map(|row| row.split_once(',').unwrap().1).collect();
    assert_eq!(
        [rows[0], rows[1], rows[2], rows[4]],
        [
            "passed,total,strategy1,strategy2,strategy3,score_round,student,mark,problem,file,notes,id,late,submitted",
            "0,171,0,0,0,0,'=Cy,0,\"no program was handed in, only essay.pdf\",,,4,,",
            "147,171,54,42,42,9,Ann Lee,88.89,,proj03.c,NOTE,2,,",
            "171,171,54,54,54,9,Zoë Ng,100,,proj03.cpp,NOTE,1,,",
        ]
    );
    assert!(
        run.status == 1 && rows[3].starts_with("0,171,0,0,0,0,Bo,0,") && rows[3].contains("oops"),
        "{run:?}"
    );

    let note = lab.read("notes/Ann Lee.txt");
    assert!(note.contains("strategy3: 42 of 54 cases pass; every failure follows a tie."), "{note}");
    let of_strategy3 = note.split("strategy3").nth(1).unwrap();
    assert!(of_strategy3.contains("`3 1 0 2 2`") && !of_strategy3.contains("cannot happen"), "{note}");
    let note = lab.read("notes/Bo.txt");
    assert!(note.contains("proj03.c:1:") && !(note + &run.stdout).contains("rps-"));
    assert_eq!((lab.path("notes").read_dir().unwrap().count(), lab.temporary_files()), (4, 0));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "a class runs in the sandbox, which needs Linux")]
fn a_student_cannot_use_a_classmates_work() {
    let lab = Lab::new();
    lab.write("e.toml", "[[parts]]\nname = 'a'\nmarks = 1\ncases = [{ prints = '0' }]");
    lab.script("class/ann/p", "echo 0");
    lab.script("class/bo/p", &format!(". {}", lab.path("class/ann/p").display()));
    let grades = |flags| lab.rps(&format!("grade e.toml class --format json {flags}")).json();
    assert_eq!(marks(&grades("")), [("ann", 1), ("bo", 0)]);
    assert_eq!(marks(&grades("--sandbox off")), [("ann", 1), ("bo", 1)]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "a class runs in the sandbox, which needs Linux")]
fn a_source_beside_its_executable_is_one_entry() {
    let lab = Lab::new();
    lab.script("flat/ann", "echo 0")
        .write("flat/ann.c", takes_a_tie_for_a_loss())
        .write("flat/bo.c", right());
    for programs in ["flat", "flat/*"] {
        let grades = lab.rps(&format!("grade assignment {programs} --format json")).json();
        assert_eq!(marks(&grades), [("ann", 147), ("bo", 171)]);
    }
    lab.script("class/ann/a.out", "echo 0").write("class/ann/src/p.c", right());
    lab.write("class/ann/a_test.c", "int main(void) {}");
    let grades = lab.json("grade assignment class");
    assert_eq!((marks(&grades), text(&grades[0]["file"])), (vec![("ann", 171)], "src/p.c"));
}

#[test]
fn prompts_fail_a_case_unless_they_are_ignored() {
    let lab = Lab::new();
    lab.write("p.c", solution("r == 3 - p", r#"printf("Case (1-4): ")"#));
    let strict = lab.rps("grade assignment p.c").prints_snapshot();
    assert!(strict.stderr.contains("--ignore-prompts"), "{strict:?}");
    assert_eq!(lab.json("grade assignment p.c --ignore-prompts")[0]["mark"], 100.0);
}

#[test]
fn a_crash_is_told_by_its_cause_and_not_by_what_follows_it() {
    let lab = Lab::new();
    lab.write(
        "p.c",
        "#include <stdio.h>\nint main(void) { fputs(\"no input\\n  at main\\n\", stderr); return 3; }",
    );
    lab.rps("grade assignment p.c").prints_snapshot();
}

#[test]
fn feedback_replaces_nothing_that_the_command_uses() {
    let lab = Lab::new();
    lab.script("class/ann/p", "echo 0").script("work/bo", "cat bo.txt").write("work/bo.txt", "0");
    lab.rps("grade assignment class --feedback class/notes").refused();
    lab.rps("grade assignment class -o class/ann/p").refused();
    lab.rps("grade assignment class --feedback notes -o notes/ann.txt")
        .refused_for("a file that this command uses");
    lab.rps("grade assignment work/bo --feedback work").refused_for("a file that this command uses");
    lab.rps("grade assignment class work/bo --format gradescope").refused_for("for one submission");
    assert!(lab.read("work/bo.txt") == "0" && !lab.path("class/notes").exists());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn the_gradescope_autograder_marks_a_submission() {
    let lab = Lab::new();
    // These two stand in for the steps that need root or the network. `cargo` checks the packed source.
    lab.script("tools/apt-get", "true").script(
        "tools/cargo",
        &format!(
            "{} metadata --offline --no-deps --format-version 1 --manifest-path $4/Cargo.toml >/dev/null &&\n\
             mkdir bin && ln -s $(command -v rps) bin/rps",
            env!("CARGO")
        ),
    );
    lab.shell("$ROOT/examples/gradescope/pack && python3 -m zipfile -e autograder.zip source").succeeded();
    lab.shell("AUTOGRADER=$PWD PATH=$PWD/tools:$PATH bash source/setup.sh").succeeded();
    let results = || {
        lab.shell("AUTOGRADER=$PWD bash source/run_autograder").succeeded();
        serde_json::from_str::<Value>(&lab.read("results/results.json")).unwrap()
    };

    lab.write("submission/README.md", "");
    let empty = results();
    assert!(empty["score"] == 0.0 && text(&empty["output"]).contains("only README.md"), "{empty}");

    lab.write("submission/proj03/proj03.c", takes_a_tie_for_a_loss());
    let marked = results();
    let scores = Value::from_iter(items(&marked["tests"]).iter().map(|test| test["score"].clone()));
    assert_eq!((&marked["score"], scores), (&json!(88.89), json!([25.0, 19.44, 19.45, 25.0])));
    assert!(text(&marked["tests"][2]["output"]).contains("every failure follows a tie"));

    // Whatever goes wrong, Gradescope gets a result.
    lab.write("submission/proj03/proj03.c", "int main(void) { for (;;) {} }");
    for (setting, words) in [("CC=false", "could not do its work"), ("DEADLINE_SECONDS=1", "out of time")] {
        lab.shell(&format!("{setting} AUTOGRADER=$PWD bash source/run_autograder")).succeeded();
        assert!(lab.read("results/results.json").contains(words), "{setting}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "a class runs in the sandbox, which needs Linux")]
fn the_exercise_goes_before_an_editors_empty_project_and_the_student_is_told() {
    let lab = Lab::new();
    lab.write("class/ann/main.c", "int main(void) {}").write("class/ann/p.c", right() + "// score_round");
    let grades = lab.write("class/bo/main.c", right()).json("grade assignment class --feedback notes");
    assert_eq!(marks(&grades), [("ann", 171), ("bo", 171)]);
    assert!(lab.read("notes/ann.txt").contains("several programs; p.c is graded, not main.c"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn a_missing_compiler_or_a_stale_executable_is_not_left_to_show_in_the_marks() {
    let lab = Lab::new();
    lab.write("class/ann/p.c", right()).write("class/bo/p.c", right());
    lab.shell("CC=absent rps grade assignment class").refused();
    lab.script("flat/p", "echo 0").write("flat/p.c", right());
    lab.write("e.toml", "[[parts]]\nname = 'a'\nmarks = 1\ncases = [{ prints = '0' }]");
    let run = lab.shell("touch -t 200001010000 flat/p; rps grade e.toml flat").succeeded();
    assert!(run.stderr.contains("flat/p.c is newer than its executable"), "{run:?}");
}

#[test]
fn a_file_or_a_student_that_is_misnamed_gets_the_right_remedy() {
    let lab = Lab::new();
    lab.write("proj03.c", "").write("p.c.txt", "").write("all.tar.gz", "");
    lab.rps("grade assignment proj3.c").refused();
    lab.rps("grade assignment p.c.txt").refused();
    lab.rps("grade assignment all.tar.gz").refused();
    lab.rps("match p.c.txt rock").refused();
    lab.agent("class/Anna/a.py", "return 0").agent("class/Bo/a.py", "return 0");
    lab.rps("match Ana=class rock").refused();
}

#[test]
fn a_download_beside_a_handout_gets_no_mark_as_one_student() {
    let lab = Lab::new();
    lab.write("all/dl/ann_1_2_p.c", right()).write("all/dl/bo_3_4_p.c", right()).write("all/handout.pdf", "");
    let grades = lab.rps("grade assignment all --format json").json();
    assert!(grades[0]["passed"] == 0 && text(&grades[0]["problem"]).contains("a whole class"), "{grades}");
}

#[test]
fn no_student_vanishes_from_a_compressed_folder() {
    let agent = "def agent(obs, conf): return 1";
    let notebook = serde_json::json!({"cells": [{"cell_type": "code", "source": agent}]}).to_string();
    let contents = |file: &str| match file.rsplit('.').next() {
        Some("ipynb") => notebook.clone(),
        Some("toml") => "after.else = 'beat'".into(),
        _ => agent.into(),
    };
    for files in [
        ["b/ann.ipynb", "b/bo.ipynb", "b/cy.py"],
        ["a/ann.toml", "a/bo.toml", "a/cy.toml"],
        ["hw_3_2026_ann.py", "hw_3_2026_bo.py", "hw_3_2026_cy.py"],
        ["hw_3_1_ann.py", "hw_3_2_bo.py", "hw_3_3_cy.py"],
        ["2026_09_10_ann.py", "2026_09_11_bo.py", "2026_09_11_cy.py"],
        ["target/bot.py", "venv/bot.py", "cy/bot.py"],
    ] {
        let lab = Lab::new();
        for file in files {
            lab.write(&format!("in/{file}"), contents(file));
        }
        lab.shell("cd in && python3 -m zipfile -c ../class.zip *").succeeded();
        let results = lab.json("tournament class.zip --matches 1 --rounds 2 --sandbox off");
        assert_eq!(results["standings"].as_array().unwrap().len(), 3, "{files:?}: {results}");
    }
}
