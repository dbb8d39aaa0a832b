//! Starter files, a student's `check`, functions that are called directly, and a teacher's own exercise.

use serde_json::{Value, json};

use crate::lab::{Lab, items, text};

/// The four answers, as expressions that are the same in C, C++ and Java.
const ANSWERS: [&str; 4] = [
    "previous_play % 3 + 1",
    "previous_result == 3 - player ? opponent_previous_play : previous_play",
    "previous_result == 3 - player ? opponent_previous_play % 3 + 1 : previous_play",
    "(player1_play - player2_play + 3) % 3",
];

pub fn filled(starter: &str, is_python: bool) -> String {
    ANSWERS.iter().fold(starter.into(), |code, answer| {
        let answer = match answer.split_once(" ? ").filter(|_| is_python) {
            Some((test, rest)) => rest.replace(" : ", &format!(" if {test} else ")),
            None => answer.to_string(),
        };
        code.replacen("return -1", &format!("return {answer}"), 1)
    })
}

/// A failed case gives exit status 1, and a result all the same.
fn json(lab: &Lab, arguments: &str) -> Value {
    lab.rps(&format!("{arguments} --format json")).json()
}

fn passed(grade: &Value) -> Vec<u64> {
    items(&grade["functions"]).iter().map(|function| function["passed"].as_u64().unwrap()).collect()
}

fn starter_becomes_a_solution(extension: &str) {
    let (lab, file) = (Lab::new(), format!("p.{extension}"));
    lab.rps(&format!("starter assignment -o {file}")).succeeded();
    assert_eq!(lab.rps(&format!("check {file}")).prints_snapshot().status, 1);
    lab.write(&file, filled(&lab.read(&file), extension == "py"));
    // For this verdict, the whole program has to pass too.
    lab.rps(&format!("check {file}")).succeeded().prints_snapshot();
    lab.rps(&format!("starter assignment -o {file}")).refused();
    lab.write(&file, lab.read(&file).replace("case 1:", "case 7:").replace("choice == 1", "choice == 7"));
    lab.rps(&format!("check {file}")).prints_snapshot();
}

#[test]
fn a_starter_file_builds_and_becomes_a_solution() {
    ["c", "py"].into_iter().for_each(starter_becomes_a_solution);
    let lab = Lab::new();
    lab.rps("starter assignment -o p.cpp").succeeded();
    lab.write("p.cpp", filled(&lab.read("p.cpp"), false)).rps("check p.cpp").succeeded();
    lab.rps("starter assignment").refused();
    lab.rps("starter assignment --language java -o p.c").refused();
    lab.rps("starter judge -o j.c").succeeded();
    lab.write("j.c", lab.read("j.c").replace("    return 0;", "    puts(\"Moves invalid!\");"));
    lab.rps("check j.c").prints_snapshot();
}

#[test]
#[ignore = "needs Java and Node.js: run scripts/test-peers"]
fn java_has_a_starter_static_methods_and_a_teachers_interface() {
    starter_becomes_a_solution("java");
    starter_becomes_a_solution("js");
    let lab = Lab::new();
    let methods = "static int calls; static int beat(int p, int r, int o, int t) { return t % 3 + 1; }
        static int late(int p, int r, int o, int t) { return ++calls > 500 ? 2 : 1; }
        static int dice(int p, int r, int o, int t) { return 1 + (int) (3 * Math.random()); }";
    lab.write("Ann Lee.java", format!("public class P {{ {methods} }}"));
    // After its random first move, `late` ties 500 rounds with rock and wins the other 499.
    let late = json(&lab, "match 'Ann Lee.java:late' rock")["score"].as_i64().unwrap();
    assert!((498..=500).contains(&late), "{late}");
    assert_eq!(json(&lab, "check 'Ann Lee.java:dice'")[0]["replays"], true);
    lab.write("Q.java", "class Q { static int beat(int p, int r, int o, int t) { return t % 3 + 1; } }");
    assert_eq!(json(&lab, "check Q.java:beat")[0]["format"], "finite-state");

    lab.shell(
        "cp -r $ROOT/examples/java_course . && mkdir -p class/ann class/bo && cp java_course/B* class/ann",
    )
    .succeeded();
    let results =
        json(&lab, "tournament class rock --matches 2 --with java_course/Bot.java java_course/Driver.java");
    assert_eq!(
        (&results["standings"][0]["name"], &results["standings"][0]["mean"]),
        (&json!("ann"), &json!(1000.0))
    );
}

#[test]
fn a_function_earns_its_marks_whatever_the_rest_of_the_file_does() {
    let lab = Lab::new();
    let cycle = "int strategy1(int p, int r, int own, int their) { printf(\"Move: \"); return own % 3 + 1; }";
    for (name, rest) in [
        ("bare.c", ""),
        ("unfinished.cpp", "int main() { return strategy2(1, 0, 1, 1) + score_round(1, 1); }"),
        (
            "wrong_shape.c",
            "void strategy2(int p, int r, int own, int their) {} int score_round(int a) { return 0; }",
        ),
        ("crash.cpp", "int strategy2(int p, int r, int own, int their) { return *(volatile int *)0; }"),
        ("exit.c", "void exit(int); int strategy3(int p, int r, int own, int their) { exit(0); }"),
    ] {
        lab.write(name, format!("#include <stdio.h>\n{cycle}\n{rest}\n"));
        let grade = &json(&lab, &format!("grade assignment {name} --functions"))[0];
        assert_eq!((passed(grade), &grade["mark"]), (vec![54, 0, 0, 0], &json!(25.0)), "{name}");
    }
    lab.write(
        "p.py",
        "def strategy1(p, r, own, their):\n    print('Move:')\n    return own % 3 + 1\nn = input('Case? ')\n",
    );
    assert_eq!(passed(&json(&lab, "grade assignment p.py --functions")[0]), [54, 0, 0, 0]);
    lab.write("renamed.c", "int st1(int p, int r, int own, int their) { return 1; } int strategy4(int p, int r, int o, int t) { return 1; }");
    lab.rps("check renamed.c").prints_snapshot();
    lab.write("rules.h", "int score_round(int, int);")
        .write("rules.c", "int score_round(int a, int b) { return (a - b + 3) % 3; }");
    lab.write("split.c", format!("#include <stdio.h>\n#include \"rules.h\"\n{cycle}\n"));
    assert_eq!(passed(&json(&lab, "grade assignment split.c --functions")[0]), [54, 0, 0, 9]);
    lab.rps("grade judge bare.c --functions").refused();
}

#[test]
fn check_shows_a_failing_call_and_advice_that_does_what_it_says() {
    let lab = Lab::new();
    let code = "int strategy2(int p, int r, int own, int their) { return own; }\n\
                int strategy4(int me, int won, int mine, int theirs) {\nHERE return theirs % 3 + 1; }\n";
    lab.write("p.cpp", code.replace("HERE", ""));
    lab.rps("check p.cpp").prints_snapshot();
    let strategy = || json(&lab, "check p.cpp")[0]["solution"]["strategies"][0].clone();
    let before = strategy();
    lab.write("p.cpp", code.replace("HERE", text(&before["code"])));
    let score = strategy()["score"]["mean"].as_f64().unwrap();
    assert!(score > before["score"]["mean"].as_f64().unwrap());
    assert!(text(&before["advice"]).ends_with(&format!("{score:+.1}.")), "{before} {score}");
}

#[test]
fn an_exercise_file_gives_the_marks_the_feedback_and_gradescopes_results() {
    let lab = Lab::new();
    lab.shell("cp -r $ROOT/examples/course .").succeeded();
    // `grudge` fails 4 of its 18 cases, and `champion` scores a sixth of the rounds: 20 + 20 * 14 / 18 + 10 + 0.
    assert_eq!(json(&lab, "grade course/course.toml course/ann.py")[0]["mark"], 45.56);
    // One wrong case costs `winner` all its marks. This `champion` is `cycle`, which scores 499.5.
    let ann = lab
        .read("course/ann.py")
        .replace("return (first - second) % 3", "return 7 if first + second == 2 else (first - second) % 3");
    lab.write("bo.py", ann + "\ndef champion(p, r, own, their):\n    return own % 3 + 1\n");
    let results = lab.rps("grade course/course.toml bo.py --format gradescope --feedback notes").json();
    assert_eq!((&results["score"], &results["tests"][2]["score"]), (&json!(85.56), &json!(0.0)));
    assert_eq!(results["tests"][2]["visibility"], "after_published");
    assert!((results["leaderboard"][0]["value"].as_f64().unwrap() - 499.5).abs() < 0.5, "{results}");
    let check = json(&lab, "check bo.py --exercise course/course.toml").to_string();
    for told in [results.to_string(), lab.read("notes/bo.txt"), check] {
        assert!(told.contains("8 of 9") && !told.contains("player1_play"), "{told}");
    }
    lab.rps("starter course/course.toml --handout").prints_snapshot();
    lab.rps("starter course/course.toml -o p.c").succeeded();
    lab.rps("check p.c --exercise course/course.toml").prints_snapshot();
    lab.rps("grade course/course.toml bo.py -o course/grudge.toml").refused();
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn a_score_that_needs_play_has_an_interval_and_is_the_same_for_the_same_work() {
    let lab = Lab::new();
    lab.write(
        "e.toml",
        "starter = 's.c'\n[[parts]]\nfunction = 'f'\nagainst = ['frequency']\nat_least = 100\nmarks = 1",
    );
    lab.write("s.c", "int main() { return 0; }");
    let copying = "int f(int p, int r, int o, int t) { return t; }\n";
    lab.write("a.c", format!("{copying}int main() {{ /* mine */\n return 0; }}")).write("b.c", copying);
    lab.write("c.c", "#include <stdlib.h>\nint f(int p, int r, int o, int t) { return rand() % 3 + 1; }");
    let grades = json(&lab, "grade e.toml a.c b.c c.c");
    let [first, same, random] = [0, 1, 2].map(|student| &grades[student]["functions"][0]["score"]);
    assert!(first == same && first["ci95"][0].as_f64() < first["ci95"][1].as_f64(), "{first} {same}");
    assert!(random["mean"].as_f64().unwrap().abs() < 10.0 && random["ci95"].is_array(), "{random}");
    assert_eq!(grades[2]["mark"], 0.0);
    assert!(grades[0]["notes"] == json!([]) && text(&grades[1]["notes"][0]).contains("no `main`"));
}

#[test]
fn a_mistake_in_an_exercise_file_is_shown_at_its_spot() {
    let lab = Lab::new();
    for (rest, spot, words) in [
        ("like = 'copy'\nmark = 3", "4:1", "Did you mean `marks`?"),
        ("like = 'random'\nmarks = 3", "3:8", "uses chance"),
        ("like = 'markov'\nmarks = 3", "3:8", "more than the last round"),
        ("like = 'cpoy'\nmarks = 3", "3:8", "copy"),
        ("like = 'copy'\nmarks = '3'", "4:9", "expected a number"),
        ("like = 'copy'\nmarks = nan", "4:9", "expected a number"),
        ("against = ['rock']\nmarks = 3", "3:11", "at_least"),
        ("against = ['rock']\nat_least = 1001\nmarks = 3", "4:12", "1000"),
        ("like = 'copy'\nmarks = 1\n[[parts]]\nfunction = 'f'", "6:12", "earlier part"),
    ] {
        lab.write("e.toml", format!("[[parts]]\nfunction = 'f'\n{rest}\n"));
        lab.rps("starter e.toml --handout").refused_for(&format!("e.toml:{spot}")).refused_for(words);
    }
}

#[test]
fn a_teachers_text_cannot_become_code_in_a_starter_file() {
    let lab = Lab::new();
    lab.write("e.toml", "title = 'coding: x'\n[[parts]]\nfunction = 'f'\nlike = 'rock'\nmarks = 1\ndescription = \"*/ a\\nb \\\\\"");
    for file in ["p.c", "p.py"] {
        lab.rps(&format!("starter e.toml -o {file}")).succeeded();
        lab.write(file, lab.read(file).replace("return -1", "return 1"));
        assert_eq!(json(&lab, &format!("grade e.toml {file}"))[0]["mark"], 100.0);
    }
}

#[test]
fn saved_grades_are_used_again_only_for_the_same_work() {
    let lab = Lab::new();
    let logging = |name: &str| {
        format!(
            "import os\nos.write(os.open('{}', os.O_WRONLY | os.O_CREAT), b'x')\n",
            lab.path(name).display()
        )
    };
    let cycle = "def strategy1(p, r, own, their):\n    return up(own)\n";
    lab.write("work/ann.py", logging("ran-a") + "from steps import up\n" + cycle)
        .write("work/steps.py", "def up(m): return m % 3 + 1");
    lab.write("work/bo.py", logging("ran-b") + "def up(m): return m\n" + cycle);
    let grade = |flags: &str| {
        lab.shell("rm -f ran-*");
        let grades = json(
            &lab,
            &format!(
                "grade assignment work/ann.py work/bo.py --functions --sandbox off --save g.run {flags}"
            ),
        );
        (
            Vec::from_iter(items(&grades).iter().map(|grade| passed(grade)[0])),
            ["ran-a", "ran-b"].map(|name| lab.path(name).exists()),
        )
    };
    assert_eq!(grade(""), (vec![54, 0], [true, true]));
    assert_eq!(grade("--jobs 1"), (vec![54, 0], [false, false]));
    lab.write("work/steps.py", "def up(m): return 1");
    // Any code in the folder that is not another student's may be a helper.
    assert_eq!(grade("--jobs 1"), (vec![18, 0], [true, true]));
    // As if the run had been stopped in the middle of its last line.
    let saved = lab.read("g.run");
    lab.write("g.run", &saved[..saved.len() - 20]);
    assert_eq!(grade(""), (vec![18, 0], [false, true]));
    assert_eq!(grade("--move-time 4"), (vec![18, 0], [true, true]));
    lab.write("notes.txt", "mine").rps("grade assignment work/bo.py --save notes.txt").refused();
    assert_eq!(lab.read("notes.txt"), "mine");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn the_harness_gives_the_results_of_a_plain_build_and_a_process_for_each_case() {
    let lab = Lab::new();
    let bodies = [
        "printf(\"%d\", n == 1 ? 1 : ++calls);",
        "putchar('1'); return n == 2;",
        "if (n == 1) abort(); printf(\"%*d\", n == 3 ? 20000 : 0, 1);",
        "putchar('1'); if (n == 2) putchar(0);",
    ];
    // Four files start with the same header, so it is precompiled.
    for (number, body) in bodies.iter().enumerate() {
        let start =
            "#include <stdio.h>\n#include <stdlib.h>\nint calls;\nint main() { int n; scanf(\"%d\", &n);";
        lab.write(&format!("s/{number}.cpp"), format!("{start} {body} }}\n"));
    }
    let cases = String::from_iter((1..=3).map(|input| format!("{{ input = '{input}', prints = '1' }}, ")));
    lab.write("e.toml", format!("[[parts]]\nname = 'one'\nmarks = 1\ncases = [{cases}]"));
    lab.shell("mkdir e; for n in 0 1 2 3; do c++ s/$n.cpp -o e/$n; done").succeeded();
    let failures = |folder: &str| {
        let failure = |one: &Value| (one["input"].clone(), one["problem"].clone());
        let of_grade = |grade: &Value| Vec::from_iter(items(&grade["failures"]).iter().map(failure));
        Vec::from_iter(items(&json(&lab, &format!("grade e.toml {folder}"))).iter().map(of_grade))
    };
    let forked = failures("s");
    assert_eq!(Vec::from_iter(forked.iter().map(Vec::len)), [0, 1, 2, 1]);
    assert_eq!(forked, failures("e"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn a_file_that_one_case_writes_does_not_reach_the_next() {
    let lab = Lab::new();
    let code = "#include <stdio.h>\nint main() { printf(\"%d\", fopen(\"seen\", \"r\") != 0); fopen(\"seen\", \"w\"); }";
    lab.write(
        "e.toml",
        "[[parts]]\nname = 'a'\nmarks = 1\ncases = [{ prints = '0' }, { input = '2', prints = '0' }]",
    );
    assert_eq!(json(lab.write("class/ann/p.c", code), "grade e.toml class")[0]["passed"], 2);
}

#[test]
fn udacitys_classes_play_and_so_do_entries_that_need_the_teachers_files() {
    let lab = Lab::new();
    let classes = "class Player:\n    def move(self): return 'paper'\n    def learn(self, mine, theirs): self.seen = theirs\n\
        class Reflect(Player):\n    seen = 'paper'\n    def move(self): return self.seen\n\
        class Odd(Player):\n    def move(self): return 'lizard'\nprint(input('Rounds? '))\n";
    lab.write("rps.py", classes);
    assert_eq!(json(&lab, "match rps.py:Player rock")["score"], 1000);
    assert_eq!(json(&lab, "match rps.py:Reflect rock")["score"], 1);
    lab.rps("check rps.py:Odd").says("returned 'lizard'");

    lab.write("teacher/bot.h", "char choose(void);")
        .write("ann.c", "#include \"bot.h\"\nchar choose(void) { return 80; }\nint main() {}");
    let driver = "#include <stdio.h>\n#include \"bot.h\"\nint main() { char l[9]; do { printf(\"%c\\n\", choose()); fflush(stdout); } while (fgets(l, 9, stdin)); }";
    lab.write("teacher/driver.c", driver);
    assert_eq!(json(&lab, "match ann.c rock --with teacher/bot.h teacher/driver.c")["score"], 1000);
    lab.rps("match ann.c rock --with teacher/gone.c").refused_for("gone.c");
    lab.rps("match ann.c rock --with rps.py").refused();
}

#[test]
fn the_first_versions_of_an_exercise_file_and_of_saved_grades_open() {
    let lab = Lab::new();
    lab.shell("cp $ROOT/tests/fixtures/exercise-1/* .").succeeded();
    // `mirror` is right and `winner` is missing: 30 marks of 50.
    assert_eq!(json(&lab, "grade course.toml ann.py --save grades.run")[0]["mark"], 60.0);
    assert!(lab.read("grades.run").starts_with(include_str!("../fixtures/exercise-1/grades.run")));
}
