//! Each platform's download, and the gradebook that goes back to it.

use serde_json::{Value, json};

use crate::lab::{Lab, Run, items};

/// It has few cases, since these tests are about whose work a file is.
const EXERCISE: &str = "[[parts]]\nfunction = 'strategy1'\nmarks = 25\ncases = [\
    { arguments = [1, 0, 1, 1], returns = 2 }, { arguments = [1, 0, 2, 2], returns = 3 }, \
    { arguments = [1, 0, 3, 3], returns = 1 }]\n\
    [[parts]]\nfunction = 'unwritten'\nmarks = 75\ncases = [{ returns = 1 }]";
/// This is worth 25.
const CYCLE: &str = "def strategy1(p, r, own, their):\n    return own % 3 + 1\n";
/// This passes a third of the cases of `strategy1`, which is worth 8.33.
const ROCK: &str = "def strategy1(p, r, own, their):\n    return 1\n";

fn download(files: &[(&str, &str)]) -> Lab {
    let lab = Lab::new();
    for (name, text) in files {
        lab.write(&format!("files/{name}"), text);
    }
    lab.write("e.toml", EXERCISE).shell("cd files && python3 -m zipfile -c ../class.zip *").succeeded();
    lab
}

fn grade(lab: &Lab, flags: &str) -> Run {
    lab.rps(&format!("grade e.toml class.zip --sandbox off {flags}"))
}

#[track_caller]
fn assert_rows(platform: &str, files: &[(&str, &str)], expected: Value) {
    let run = grade(&download(files), "--format json");
    let row = |one: &Value| json!([one["student"], one["id"], one["late"], one["submitted"], one["mark"]]);
    assert_eq!(Value::from_iter(items(&run.json()).iter().map(row)), expected);
    assert!(
        run.stderr.contains(&format!("{platform}, which gives 2 students"))
            && !run.stderr.contains("warning"),
        "{run:?}"
    );
}

#[test]
fn each_platform_gives_a_row_for_each_students_latest_attempt() {
    for separator in [" - ", "/"] {
        let names = [
            "101-55 - Ann Lee - Sep 9, 2026 915 PM",
            "101-55 - Ann Lee - Sep 10, 2026 1105 AM",
            "102-55 - Bo Wu - Sep 9, 2026 800 PM",
        ];
        let [early, late, bo] = names.map(|name| format!("{name}{separator}p.py"));
        assert_rows(
            "D2L Brightspace",
            &[("index.html", ""), (&early, ROCK), (&late, CYCLE), (&bo, ROCK)],
            json!([
                ["Ann Lee", "101", null, "2026-09-10 11:05:00", 25.0],
                ["Bo Wu", "102", null, "2026-09-09 20:00:00", 8.33]
            ]),
        );
    }
    assert_rows(
        "Blackboard",
        &[
            ("P_3_a_lee_attempt_2026-09-09-21-15-00.txt", "Name: Ann Lee (a_lee)\r\n"),
            ("P_3_a_lee_attempt_2026-09-09-21-15-00_old.py", CYCLE),
            ("P_3_a_lee_attempt_2026-09-10-11-05-00.txt", "Name: Ann Lee (a_lee)\r\n"),
            ("P_3_a_lee_attempt_2026-09-10-11-05-00_p.py", ROCK),
            ("P_3_20235678_poging_2026-09-09-20-00-00_p.py", CYCLE),
        ],
        json!([
            ["20235678", "20235678", null, "2026-09-09 20:00:00", 25.0],
            ["Ann Lee", "a_lee", null, "2026-09-10 11:05:00", 8.33]
        ]),
    );
    assert_rows(
        "Canvas",
        &[("LATE_anon_b7QmZ_9003_p.py", CYCLE), ("wubo102_question_777_9001_p.py", ROCK)],
        json!([["anon_b7QmZ", "b7QmZ", true, null, 25.0], ["wubo", "102", null, null, 8.33]]),
    );
    let names = "submission_9:\n  :submitters:\n  - :name: \"Zo\\xEB\"\n    :sid: '007'\n  - :name: Bo Wu\n    :sid: 102\n  :created_at: 2026-09-09 20:00:01.000000000 Z\n";
    assert_rows(
        "Gradescope",
        &[("export/submission_metadata.yml", names), ("export/submission_9/p.py", CYCLE)],
        json!([
            ["Bo Wu", "102", null, "2026-09-09 20:00:01", 25.0],
            ["Zoë", "007", null, "2026-09-09 20:00:01", 25.0]
        ]),
    );
    assert_rows(
        "a file or a folder for each student",
        &[("ann.py", CYCLE), ("bo.py", ROCK)],
        json!([["ann", null, null, null, 25.0], ["bo", null, null, null, 8.33]]),
    );
}

#[test]
fn attempts_that_cannot_be_put_in_order_are_refused() {
    let lab = download(&[
        ("1-5 - Ann - 09-10-2026 0915 - p.py", ROCK),
        ("1-5 - Ann - 10-09-2026 0915 - p.py", CYCLE),
    ]);
    grade(&lab, "").refused();
}

#[test]
fn canvas_gets_its_own_table_back_with_only_the_marks_changed() {
    let lab = download(&[
        ("leeann_101_9001_p.py", CYCLE),
        ("leeann_102_9002_p.py", ROCK),
        ("wubo_555_9003_p.py", CYCLE),
    ]);
    let table = |first: &str, second: &str| {
        format!(
            "\u{feff}Student,ID,Section,Quiz (7),Project 3 (8),Current Score\r\n    Points Possible,,,5.00,20.00,(read only)\r\n\
             \"Lee, Ann\",102,=A,4,{second},80\r\n\"Lee, Ann\",101,007,5,{first},100\r\n\"Wu, Bo\",103,B,,,\r\n"
        )
    };
    lab.write("export.csv", table("", ""));
    grade(&lab, "--gradebook export.csv").refused();
    grade(&lab, "--gradebook export.csv --column Quiz -o export.csv").refused();
    let run = grade(&lab, "--gradebook export.csv --column 'project 3' -o marks.csv 2>&1");
    assert_eq!(lab.read("marks.csv"), table("5", "1.67"));
    lab.write("moved.csv", "ID,Student,P (8)\n,Points\u{a0}Possible,20\n101.0,Ann Lee,\n");
    assert!(grade(&lab, "--gradebook moved.csv").stdout.ends_with("Ann Lee,5\n"));
    // Bo Wu's name fits, but the id shows that this is someone else.
    run.prints_snapshot();
}

#[test]
fn moodle_gets_its_worksheet_and_a_zip_of_feedback() {
    let lab = download(&[
        ("Ann Lee_1002_assignsubmission_file/p.py", CYCLE),
        ("Bo Wu_1003_assignsubmission_file_p.py", ROCK),
    ]);
    let table = |ann: &str, bo: &str| {
        format!(
            "Identifier;Full name;Grade;Maximum Grade;Last modified (grade)\nParticipant 1003;Bo Wu;{bo};10,00;-\nParticipant 1002;Ann Lee;{ann};10,00;-\n"
        )
    };
    lab.write("export.csv", table("", ""));
    assert_eq!(grade(&lab, "--gradebook export.csv --feedback notes").stdout, table("2,5", "0,83"));
    lab.shell("python3 -m zipfile -e notes/moodle.zip back").succeeded();
    assert_eq!(
        lab.read("back/Ann Lee_1002_assignsubmission_file/feedback.txt"),
        lab.read("notes/Ann Lee.txt")
    );
    assert_eq!(lab.read("back/Bo Wu_1003_assignsubmission_file_feedback.txt"), lab.read("notes/Bo Wu.txt"));
}

#[test]
fn a_match_by_name_has_to_be_the_only_one() {
    let lab = download(&[
        ("2-5 - Ann Lee - Sep 9, 2026 915 PM - p.py", CYCLE),
        ("9-5 - Bo Wu - Sep 9, 2026 915 PM - p.py", CYCLE),
    ]);
    let table = |ann: &str| {
        format!(
            "OrgDefinedId,Last Name,First Name,P3 Points Grade <Numeric MaxPoints:40 Weight:5>,End-of-Line Indicator\n\
             #1,Lee,Ann,{ann},#\n#2,Wu,Bo,,#\n#3,Wu,Bo,,#\n"
        )
    };
    lab.write("export.csv", table(""));
    // Ann's number in the download is D2L's internal one, and it is only by chance that the first Bo has it as an id.
    let run = grade(&lab, "--gradebook export.csv");
    assert!(run.stdout == table("10") && run.stderr.contains("tells them apart: Bo Wu"), "{run:?}");
    lab.write("other.csv", "Username,P3 Points Grade\n#cy,\n").write("unknown.csv", "a,b\n");
    grade(&lab, "--gradebook other.csv").refused();
    grade(&lab, "--gradebook unknown.csv").refused();
}

#[test]
fn an_unzipped_download_gets_the_marks_of_its_zip() {
    let lab = download(&[
        ("leeann_4011_90501_p.py", ROCK),
        ("leeann_4011_90507_p-1.py", CYCLE),
        (
            "raybo_4012_90502_p.py",
            "from helper import up\ndef strategy1(p, r, own, their):\n    return up(own)\n",
        ),
        ("raybo_4012_90503_helper.py", "def up(move):\n    return move % 3 + 1\n"),
    ]);
    // Every file is executable on a Windows drive under WSL.
    for prepare in ["true", "chmod +x files/*"] {
        lab.shell(prepare).succeeded();
        for class in ["class.zip", "files"] {
            let grades = lab.rps(&format!("grade e.toml {class} --sandbox off --format json")).json();
            let marks = Vec::from_iter(items(&grades).iter().map(|one| json!([one["student"], one["mark"]])));
            assert_eq!(marks, [json!(["leeann", 25.0]), json!(["raybo", 25.0])], "{class}");
        }
    }
}
