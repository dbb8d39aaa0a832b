//! A teacher's term: groups, late work, marks by hand, and the view of a class.

use serde_json::{Value, json};

use crate::lab::{Lab, Run, items};

const WINNER: &str = "[[parts]]\nfunction = 'winner'\nlike = 'score_round'\nmarks = 6\n";
const STYLE: &str = "[[parts]]\nname = 'style'\nby_hand = true\nmarks = 4\n";
const RIGHT: &str = "def winner(a, b):\n    return (a - b) % 3\n";
/// It passes a third of the cases.
const TIES: &str = "def winner(a, b):\n    return 0\n";
const CANVAS: &str = "Student,ID,Week (7),Current Score (2026)\nPoints Possible,,30,(read only)\n";

fn class(exercise: &str, files: &[(&str, &str)]) -> Lab {
    let lab = Lab::new();
    lab.write("e.toml", exercise);
    hand_in(&lab, files);
    lab
}

fn hand_in(lab: &Lab, files: &[(&str, &str)]) {
    let _ = std::fs::remove_dir_all(lab.path("files"));
    for (name, text) in files {
        lab.write(&format!("files/{name}"), text);
    }
    lab.shell("cd files && python3 -m zipfile -c ../class.zip *").succeeded();
}

fn grade(lab: &Lab, flags: &str) -> Run {
    lab.rps(&format!("grade e.toml class.zip --sandbox off --save g.run {flags}"))
}

fn marks(lab: &Lab, flags: &str) -> Value {
    let grades = grade(lab, &format!("{flags} --format json")).json();
    Value::from_iter(items(&grades).iter().map(|one| (one["student"].as_str().unwrap(), one["mark"].clone())))
}

fn names_in(lab: &Lab, folder: &str) -> Vec<String> {
    lab.shell(&format!("cd {folder} && find . -type f | LC_ALL=C sort"))
        .stdout
        .lines()
        .map(|name| name[2..].into())
        .collect()
}

#[test]
fn the_teacher_is_told_what_was_entered_kept_and_not_matched() {
    let names = ["ann_1", "bo_2", "cy_3", "di_4", "ed_5", "flo_6", "anon_Xk3fP"]
        .map(|name| format!("{name}_9001_p.py"));
    let lab = class(WINNER, &names.each_ref().map(|name| (name.as_str(), TIES)));
    let book = |cells: [&str; 2]| {
        format!("{CANVAS}Ann,1,{},\nBo,2,{},\nCy,3,EX,\nDi,4,10.00,\nGus,5,,\n", cells[0], cells[1])
    };
    lab.write("book.csv", book(["", "17.5"]));
    grade(&lab, "--gradebook book.csv -o marks.csv 2>&1").prints_snapshot();
    assert_eq!(lab.read("marks.csv"), book(["10", "17.5"]));
    assert_eq!(grade(&lab, "--gradebook book.csv --replace-marks").stdout, book(["10", "10"]));
    lab.write("book.csv", book(["", ""]).replace(",30,", ",\"1,000.00\","));
    assert!(grade(&lab, "--gradebook book.csv").stdout.contains("Ann,1,333.3,"));
    lab.write("book.csv", book(["", ""]).replace(",30,", ",\"1,000\","));
    grade(&lab, "--gradebook book.csv").refused();
}

#[test]
fn a_group_shares_its_mark_and_its_sources_but_not_a_members_own_feedback() {
    let files =
        [("Red_13_assignsubmission_file/p.py", RIGHT), ("Blue_11_assignsubmission_file/src/p.py", TIES)];
    let lab = class(&format!("late_penalty = '50%'\n{WINNER}"), &files);
    let rows = "Participant 11,Ada Quill,Red,Submitted for grading,{},30\nParticipant 12,Bo Marsh,Red,Submitted for grading,{},30\n\
                Participant 13,Cy Fenn,Blue,Submitted for grading - 2 hours late,{},30\nParticipant 14,Di Roe,Green,No submission,,30\n";
    let book = |cells: [&str; 3]| {
        let header = "Identifier,Full name,Group,Status,Grade,Maximum grade\n";
        cells.iter().fold(format!("{header}{rows}"), |text, cell| text.replacen("{}", cell, 1))
    };
    lab.write("book.csv", book([""; 3]))
        .write("mine.csv", "student,marks,comment\nRed,-1,Untidy\nBo Marsh,-2,Absent\n");
    let run = grade(
        &lab,
        "--gradebook book.csv --adjustments mine.csv --feedback notes --sources code -o marks.csv 2>&1",
    );
    run.prints_snapshot();
    assert_eq!(lab.read("marks.csv"), book(["25", "15", "5"]));
    assert_eq!(names_in(&lab, "code"), ["Blue/src/p.py", "Red/p.py"]);
    lab.shell("python3 -m zipfile -e notes/moodle.zip back").succeeded();
    assert_eq!(names_in(&lab, "back"), ["Blue_11_assignsubmission_file/feedback.txt"]);
    assert!(!lab.read("notes/Ada Quill.txt").contains("Absent"));
}

#[test]
fn work_under_one_members_name_counts_for_the_group_only_if_it_is_the_only_work() {
    let lab =
        class(WINNER, &[("ann_1_9001_p.py", RIGHT), ("cy_3_9002_p.py", RIGHT), ("di_4_9003_p.py", TIES)]);
    lab.write("groups.csv", "student,group\nAnn,É\nBo,e\u{301}\nCy,B\nDi,B\nEd,B\n");
    assert_eq!(
        marks(&lab, "--groups groups.csv"),
        json!({"ann": 100.0, "Bo": 100.0, "cy": 100.0, "di": 33.33})
    );
    hand_in(&lab, &[("red_1_9001_p.py", RIGHT)]);
    lab.write("groups.csv", "canvas_user_id,group_name\n1,Red\n2,Red\n");
    assert_eq!(marks(&lab, "--groups groups.csv"), json!({"1": 100.0, "2": 100.0}));
    lab.write("groups.csv", "student,group\nAnn,A\nAnn,B\n");
    grade(&lab, "--groups groups.csv").refused();
}

#[test]
fn late_work_loses_its_share_unless_the_teacher_waives_that() {
    let files =
        [("1-5 - Ann - Feb 6, 2027 1159 PM - p.py", RIGHT), ("2-5 - Bo - Feb 7, 2027 1201 AM - p.py", TIES)];
    let lab = class(&format!("due = 2027-02-06\n{WINNER}"), &files);
    assert_eq!(grade(&lab, "").stderr.matches("Bo handed in late").count(), 1);
    lab.write("e.toml", format!("due = 2027-02-06\nlate_penalty = '10%'\n{WINNER}"));
    assert_eq!(marks(&lab, ""), json!({"Ann": 100.0, "Bo": 30.0}));
    lab.write("mine.csv", "student,part,marks,comment\nBo,late penalty,0,Extension\n");
    assert_eq!(marks(&lab, "--adjustments mine.csv")["Bo"], 33.33);
}

#[test]
fn marks_by_hand_reach_the_marks_the_feedback_and_the_gradebook_without_another_run() {
    let noting = format!("open(__import__('os').environ['LAB'] + '/ran', 'w')\n{RIGHT}");
    let lab = class(
        &format!("{WINNER}{STYLE}"),
        &[("quillada_101_9001_p.py", &noting), ("marshbo_102_9002_p.py", TIES)],
    );
    assert_eq!(marks(&lab, ""), json!({"quillada": null, "marshbo": null}));
    std::fs::remove_file(lab.path("ran")).unwrap();
    // As a German spreadsheet saves it.
    let table = "\u{feff}Student;Part;Marks;Comment;\r\nQuill, Ada;Style ;2,5;\"=Say what it\nreturns.\";\r\n101;;1;Regrade;\r\n;;;;\r\n";
    lab.write("mine.csv", table)
        .write("book.csv", format!("{CANVAS}\"Quill, Ada\",101,,\n\"Marsh, Bo\",102,,\n"));
    assert_eq!(marks(&lab, "--adjustments mine.csv"), json!({"quillada": 95.0, "marshbo": null}));
    let run = grade(&lab, "--adjustments mine.csv --gradebook book.csv --feedback notes");
    assert!(run.stdout.ends_with("101,28.5,\n\"Marsh, Bo\",102,,\n") && !lab.path("ran").exists(), "{run:?}");
    lab.shell("head -n 7 notes/*").prints_snapshot();
    assert_eq!(lab.rps("grade e.toml files/marshbo* --format gradescope").json()["score"], 20.0);
    lab.rps("starter e.toml --for-students -o copy.toml").succeeded();
    lab.rps("check files/quillada* --exercise copy.toml").succeeded();
}

#[test]
fn a_row_of_adjustments_that_fits_nothing_is_refused_before_anything_is_run() {
    let lab = class(&format!("{WINNER}{STYLE}"), &[("lee_1_9001_p.py", RIGHT), ("lee_2_9002_p.py", RIGHT)]);
    for rows in [
        "lea,style,1,",
        "lee,style,1,",
        "1,stile,1,",
        "1,style,5,",
        "1,style,good,",
        "1,style,2,5,Good",
        "1,style,1,\nlee (1),style,2,",
    ] {
        lab.write("mine.csv", format!("student,part,marks,comment\n{rows}\n"));
        grade(&lab, "--adjustments mine.csv").refused();
    }
    lab.write("mine.csv", "student,prat,marks\n1,style,1\n");
    grade(&lab, "--adjustments mine.csv").refused();
    assert!(!lab.path("g.run").exists());
}

#[test]
fn a_second_run_leaves_nothing_of_the_first_and_all_of_the_teachers() {
    let lab = class(
        WINNER,
        &[("Ann_1_assignsubmission_file/old.py", RIGHT), ("Bo_2_assignsubmission_file/p.py", RIGHT)],
    );
    lab.write("book.csv", "Identifier,Full name,Grade\nParticipant 1,Ann,\n")
        .write("notes/todo.txt", "Ann\nMark: 5 out of 100.");
    grade(&lab, "--gradebook book.csv --feedback notes --sources code").succeeded();
    assert_eq!(names_in(&lab, "notes"), ["Ann.txt", "Bo.txt", "moodle.zip", "todo.txt"]);
    hand_in(
        &lab,
        &[("Ann_1_assignsubmission_file/new.py", TIES), ("Ann_1_assignsubmission_file/report.pdf", "")],
    );
    grade(&lab, "--feedback notes --sources code");
    assert_eq!(names_in(&lab, "notes"), ["Ann.txt", "todo.txt"]);
    assert_eq!(lab.shell("find code").stdout, "code\ncode/Ann\ncode/Ann/new.py\n");
    lab.write("code/Ann/new.py", "# the teacher's remarks");
    assert_eq!(grade(&lab, "--sources code").status, 2);
    assert_eq!(lab.read("code/Ann/new.py"), "# the teacher's remarks");
}

#[test]
fn the_view_of_a_class_groups_its_mistakes_and_folds_away_every_name() {
    let (swapped, crashes) =
        (RIGHT.replace("a - b", "b - a"), "def winner(a, b):\n    return [0, 1, 2][a - b + 3]\n");
    let lower = format!("\n{crashes}");
    let work = [TIES, TIES, TIES, &swapped, &swapped, crashes, &lower, RIGHT, "def ("];
    let names = Vec::from_iter((1..=work.len()).map(|number| format!("<pupil{number}>.py")));
    let lab = class(WINNER, &Vec::from_iter(names.iter().map(String::as_str).zip(work)));
    grade(&lab, "| sed -n '/^The class/,/^Add/p'").prints_snapshot();
    let page = grade(&lab, "--format html").stdout;
    let unfolded = regex_lite::Regex::new("(?s)<details>.*?</details>").unwrap().replace_all(&page, "");
    assert!(unfolded.matches("<svg").count() == 2 && !unfolded.contains("pupil"), "{unfolded}");
    assert!(page.contains("&lt;pupil1&gt;") && !page.contains("<pupil"));
}

#[test]
fn pack_keeps_subfolders_and_refuses_an_exercise_that_would_not_work() {
    let lab = Lab::new();
    lab.write("week/e.toml", format!("solution = 'keys/key.py'\n{WINNER}")).write("week/keys/key.py", RIGHT);
    let run = lab.shell("$ROOT/examples/gradescope/pack week/e.toml");
    assert!(
        run.status == 2 && run.stderr.contains("key.py") && !lab.path("autograder.zip").exists(),
        "{run:?}"
    );
    let listing = lab.shell(
        "$ROOT/examples/gradescope/pack week/e.toml week/keys/key.py && python3 -m zipfile -l autograder.zip",
    );
    assert!(listing.succeeded().stdout.contains("exercise/keys/key.py"));
}
