//! Functions, source files and classes as players.

use serde_json::{Value, json};

use crate::lab::{Lab, assert_near, items, named, names, text};

/// `stick-or-win`, in C and in C++.
const STICK_OR_WIN: &str = "return result == 0 || result == player ? own : their % 3 + 1;";
const PAPER_BOT: &str = "#include <stdio.h>\n\
    int main(void) { char line[9]; do { puts(\"P\"); fflush(stdout); } while (fgets(line, 9, stdin)); }";

fn in_c(body: &str) -> String {
    format!(
        "#include <stdlib.h>\n#include <time.h>\nint f(int player, int result, int own, int their) {{ {body} }}"
    )
}

fn in_python(body: &str) -> String {
    format!(
        "import random\ncalls = []\ndef f(player, result, own, their):\n    {}\n",
        body.replace('\n', "\n    ")
    )
}

fn moves(lab: &Lab, player: &str, seed: u32) -> Value {
    lab.json(&format!("match me={player} markov --moves --seed {seed}"))["moves"].take()
}

#[test]
fn a_fixed_table_is_the_equal_machine_however_its_file_is_written() {
    let lab = Lab::new();
    let cpp = "\u{feff}#include <iostream>\r\n#include \"rules.h\"\r\n#define int long long\r\nusing namespace std;\r\n\
         int read, serve; bool loud = bool(cout << \"hello\" << endl);\r\nint move(const int, unsigned, int &, int);\r\n\
         signed main() { int n; cin >> n; cout << n; }\r\n\
         int move(const int player, unsigned result, int &own, int their) {\r\n\
         cout << \"R\" << endl; return result == 0 || result == player ? own : above(their); }";
    lab.write("my work/a.cpp", cpp).write("my work/rules.h", "int above(int);");
    lab.write("my work/rules.cpp", "int above(int move) { return move % 3 + 1; }");
    lab.write(
        "b.c",
        format!(
            "int time, write;\nlong f(long player, long result, long own, long their) {{ {STICK_OR_WIN} }}"
        ),
    );
    lab.write(
        "c.py",
        "case = int(input())\nUP = {1: 2, 2: 3, 3: 1}\ndef f(player, result, own, their):\n    print('R')\n    \
         return own if result in (0, player) else UP[their]\nprint(f(case, 0, 1, 1))",
    );
    let forms = ["'my work/a.cpp:move'", "b.c:f", "c.py:f"];
    let results = |form: &str| lab.json(&format!("analyze me={form} cycle"));
    for form in forms {
        assert_eq!(results(form), results("stick-or-win"), "{form}");
    }
    assert_eq!(moves(&lab, "b.c:f", 3), moves(&lab, "stick-or-win", 3));
    assert_eq!(lab.json("improve me=b.c:f"), lab.json("improve me=stick-or-win"));
    assert_eq!(lab.temporary_files(), 0);
}

#[test]
fn chance_is_seeded_and_named_as_the_reason_for_no_exact_answer() {
    let lab = Lab::new();
    lab.write("rare.c", in_c("return rand() % 100 == 0 ? own % 3 + 1 : own;"));
    lab.write("clock.c", in_c("srand(time(0)); return rand() % 3 + 1;"));
    lab.write(
        "device.cpp",
        format!("#include <random>\n{}", in_c("static std::random_device d; return d() % 3 + 1;")),
    );
    lab.write("dice.py", in_python("return random.randint(1, 3)"));
    let forms = "a=rare.c:f b=clock.c:f c=device.cpp:f d=dice.py:f";
    let play = || lab.json(&format!("tournament {forms} --seed 1 --matches 3 --rounds 100"));
    assert_eq!(play(), play());
    assert_ne!(moves(&lab, "clock.c:f", 1)[0], moves(&lab, "clock.c:f", 2)[0]);
    for form in ["rare.c:f", "clock.c:f", "dice.py:f"] {
        lab.rps(&format!("analyze {form}")).refused();
    }
}

#[test]
fn state_is_found_however_late_and_is_fresh_in_each_match() {
    let lab = Lab::new();
    lab.write("late.c", in_c("static int calls; return ++calls < 900 ? 2 : 1;"));
    lab.write("late.py", in_python("calls.append(1)\nreturn 2 if len(calls) < 900 else 1"));
    lab.write(
        "sulky.c",
        in_c("static int lost; lost = result == 2 ? lost + 1 : 0; return lost > 50 ? 1 : 2;"),
    );
    lab.write("later.c", in_c("static int calls; return ++calls < 15000 ? 2 : 1;"));
    for form in ["late.c:f", "late.py:f"] {
        lab.rps(&format!("analyze {form}")).refused();
        // 899 wins, and whatever the opening brings.
        let mean =
            lab.json(&format!("tournament {form} rock --matches 5"))["pairs"][0]["mean"].as_f64().unwrap();
        assert!((898.0..=900.0).contains(&mean), "{mean}");
    }
    lab.rps("analyze sulky.c:f").refused();
    lab.rps("analyze later.c:f --rounds 20000").refused();
}

#[test]
fn a_failing_call_is_named_by_its_arguments() {
    let lab = Lab::new();
    lab.write("four.c", in_c("return own + 1;")).write("none.py", in_python("if own != 2: return 1"));
    lab.write("crash.c", in_c("if (own == 1 && their == 3) abort(); return 1;"));
    lab.write("hang.c", in_c("while (own == 3 && their == 3) {} return 1;"));
    lab.write("tired.c", in_c("static int calls; return ++calls < 10 ? 1 : 0;"));
    lab.rps("match four.c:f rock").refused();
    lab.rps("match none.py:f rock").refused();
    lab.rps("match crash.c:f rock").refused_for("crash: f(1, 1, 1, 3)");
    lab.rps("match hang.c:f rock --move-time 0.3").refused_for("f(1, 0, 3, 3): no move within");
    let forfeit = lab.json("match tired.c:f paper")["forfeits"][0].take();
    assert_eq!(forfeit["round"], 11);
    assert!(text(&forfeit["detail"]).starts_with("f(1, 2, 1, 2): returned 0"), "{forfeit}");
}

#[test]
fn playing_otherwise_as_player_2_earns_a_warning() {
    let lab = Lab::new();
    lab.write("bug.c", in_c("return result == 2 ? their : own;")).write("fine.c", in_c(STICK_OR_WIN));
    let run = lab.rps("match bug.c:f fine.c:f").succeeded();
    assert!(
        run.stderr.contains("bug.c:f would play otherwise as player 2: f(1, 2, 1, 2) returns 2"),
        "{run:?}"
    );
    assert!(!run.stderr.contains("fine"), "{run:?}");
    lab.rps("check bug.c:f").succeeded().says("f(2, 1, 1, 2) returns 1");
}

#[test]
fn a_files_functions_are_listed_without_a_compiler() {
    let lab = Lab::new();
    let strategies = ["strategy1", "strategy4"];
    let c =
        strategies.map(|name| format!("int {name}(int a, int b, int c, int d) {{ return 1; }}\n")).concat();
    lab.write("p.cpp", c + "int score_round(int a, int b) { return 0; }\nint main() {}");
    let python = strategies.map(|name| format!("def {name}(a, b, c, d): return 1\n")).concat();
    lab.write("p.py", python + "def score_round(a, b): return 0\n");
    for file in ["p.cpp", "p.py"] {
        let refused = |form: &str, words: &str| {
            lab.shell(&format!("CXX=false rps match {form} rock")).refused_for(words)
        };
        refused(
            file,
            &format!("with strategy1 and strategy4; say which function plays, as in {file}:strategy4"),
        );
        refused(&format!("{file}:strategy5"), "Those that can play: strategy1, strategy4");
        refused(&format!("{file}:score_round"), "does not take four integers");
    }
    lab.rps("match p.cpp:strategy4 rock -o p.cpp").refused();
}

#[test]
fn kaggle_and_freecodecamp_functions_play_by_name() {
    let lab = Lab::new();
    lab.write("many.py", "def first(obs, conf): return obs.step\ndef mimic(prev): return prev or 'S'\ndef last(o, c): return 0");
    assert_eq!(
        lab.json("match many.py:first many.py:mimic --rounds 3 --moves")["moves"],
        json!(["RPS", "SRP"])
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "a class runs in the sandbox, which needs Linux")]
fn every_student_plays_or_is_left_out_with_the_reason() {
    let lab = Lab::new();
    for (student, file, contents) in [
        ("Zoë Ünal", "p.c", in_c(STICK_OR_WIN)),
        ("Py", "work/p.py", in_python("return random.randint(1, 3)")),
        ("Tired", "p.py", in_python("calls.append(1)\nreturn 1 + 0 // (5 - len(calls))")),
        ("Bot", "bot.c", PAPER_BOT.into()),
        ("Typo", "p.c", in_c("return own")),
        ("Misnamed", "p.c", in_c("return 1;").replace("f(", "g(")),
        ("Twice", "a.c", in_c("return 1;")),
        ("Twice", "b.c", in_c("return 2;")),
        ("Essay", "essay.pdf", String::new()),
    ] {
        lab.write(&format!("class/{student}_1_assignsubmission_file/{file}"), contents);
    }
    lab.shell("cd class && python3 -m zipfile -c ../class.zip *").succeeded();
    let command = "tournament class.zip --function f --seed 1 --matches 2 --rounds 20";
    let results = lab.json(&format!("{command} --save one.run"));
    let mut playing = names(&results["standings"]);
    playing.sort_unstable();
    assert_eq!(playing, ["Bot", "Py", "Tired", "Zoë Ünal"]);
    assert_eq!(items(&results["left_out"]).len(), 4);
    for (student, words) in [
        ("Typo", "p.c does not build"),
        ("Misnamed", "Those that can play: g"),
        ("Twice", "a.c and b.c each define `f`"),
        ("Essay", "essay.pdf"),
    ] {
        assert!(text(&named(&results["left_out"], student)["reason"]).contains(words), "{results}");
    }
    assert_eq!(lab.json(&format!("{command} --save one.run")), results);
    assert!(!results.to_string().contains(".tmp") && !lab.read("one.run").contains(".tmp"));
    lab.rps("report one.run --format html").says("rps tournament class.zip:f --matches 2 --rounds 20");
    lab.rps("match 'Zoë Ünal=class.zip:f' rock").succeeded();
    assert_eq!(names(&lab.json("analyze class.zip:f cycle")["standings"]).len(), 2);
    assert_eq!(lab.temporary_files(), 0);
}

#[test]
fn sources_join_a_folder_without_changing_its_other_players() {
    let lab = Lab::new();
    lab.write("f/ana.toml", "[after]\nelse = 'stick'")
        .script("f/bob", "exec yes R")
        .write("f/bob.c", PAPER_BOT);
    lab.write("f/ana.c", PAPER_BOT).write("f/cy.c", PAPER_BOT).write("f/broken.c", format!("{PAPER_BOT} }}"));
    lab.write("f/notes.c", "int main(void) { for (;;) {} }");
    let results = lab.json("tournament f --rounds 5 --matches 1");
    let mut playing = names(&results["standings"]);
    playing.sort_unstable();
    assert_eq!(playing, ["ana", "bob", "cy", "f/ana.c"]);
    assert_eq!(names(&results["left_out"]), ["f/broken.c", "f/notes.c"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn each_file_in_a_folder_enters_the_function_under_its_own_name() {
    let lab = Lab::new();
    lab.write("f/ana.c", in_c("return 2;"))
        .script("f/ana", "exit 1")
        .write("f/bob.py", in_python("return 1"));
    lab.write("f/cy.c", "int main(void) {}");
    let results = lab.json("tournament f --function f");
    assert_eq!((names(&results["standings"]), names(&results["left_out"])), (vec!["ana", "bob"], vec!["cy"]));
    lab.rps("tournament rock paper --function f").refused();
}

#[test]
fn a_function_is_a_table_only_if_it_has_no_side_effects() {
    let lab = Lab::new();
    let in_cpp = |before: &str, body: &str| format!("{before}\n{}", in_c(body));
    let python = |before: &str, body: &str| {
        format!("import enum, itertools, math, sys, time\n{before}\n{}", in_python(body))
    };
    let (state, outside) = ("changes a variable that outlives the call", "uses random numbers, the clock");
    // Each always throws paper. An empty reason means that it is a table.
    let cases = [
        (
            "cpp",
            in_cpp(
                "#include <iostream>\n#include <map>\nstd::map<int, int> up = {{1, 2}};",
                "if (own == 2) std::cout << 7 << std::string(99, 'x'); return up[1];",
            ),
            "",
        ),
        (
            "cpp",
            in_cpp("#include <vector>", "static const std::vector<int> moves(3, 2); return moves[own - 1];"),
            "",
        ),
        ("cpp", in_cpp("#include <vector>\nstd::vector<int> seen(4);", "seen[their]++; return 2;"), state),
        ("cpp", in_cpp("thread_local int calls;", "calls++; return 2;"), state),
        ("cpp", in_cpp("#include <cstdlib>\nint unlucky = rand() == 7;", "return 2 + unlucky;"), outside),
        ("cpp", in_cpp("#include <unistd.h>", "return 2 + (getpid() == 0);"), "could not be shown"),
        ("c", in_c("static int *calls; if (!calls) calls = calloc(1, 4); ++*calls; return 2;"), state),
        ("c", in_c("if (own == 3 && their == 1) drand48(); return 2;"), outside),
        ("c", in_c("return own > 3 ? rand() : 2;"), ""),
        (
            "py",
            python("Move = enum.IntEnum('Move', 'R P S')", "print(own, file=sys.stderr)\nreturn int(Move.P)"),
            "",
        ),
        (
            "py",
            python(
                "UP = {1: [2]}",
                "if own > 3:\n    return random.randint(1, 3)\nreturn UP[math.floor(1.5)][0]",
            ),
            "",
        ),
        ("py", python("", "calls.append(own)\nprint(len(calls))\nreturn 2"), state),
        ("py", python("", "f.count = getattr(f, 'count', 0) + 1\nreturn 2"), state),
        ("py", python("class Seen: count = 0", "Seen.count += 1\nreturn 2"), state),
        ("py", python("def note(seen={}): seen[len(seen)] = 1", "note()\nreturn 2"), state),
        ("py", python("ticks = itertools.count()", "next(ticks)\nreturn 2"), outside),
        ("py", python("from random import random as draw\nodd = draw() == 2", "return 2 + odd"), outside),
        ("py", python("", "import os\nreturn 2 + (os.getpid() == 0)"), outside),
    ];
    // Only the GNU C library lets C and C++ be audited.
    for (extension, code, reason) in
        cases.into_iter().filter(|case| case.0 == "py" || cfg!(target_env = "gnu"))
    {
        let run = lab
            .write(&format!("p.{extension}"), &code)
            .rps(&format!("analyze p.{extension}:f rock --rounds 100 --format json"))
            .succeeded();
        assert!(run.stderr.contains(reason) && run.stderr.is_empty() == reason.is_empty(), "{code}\n{run:?}");
        assert_near(&run.json()["pairs"][0]["expected"], 99.0, 1e-9);
    }
}

#[test]
fn a_function_that_only_looks_like_a_table_is_called_in_every_round() {
    let lab = Lab::new();
    // From its twelfth call it knows the period of four, and wins every round.
    let detector = "calls.append(their)\nif len(calls) >= 12 and calls[-12:] == calls[-4:] * 3:\n    \
                    return calls[-4] % 3 + 1\nreturn their % 3 + 1";
    lab.write("detector.py", in_python(detector));
    assert!(lab.json("match detector.py:f sequence:RRPS")["score"].as_i64().unwrap() >= 976);
    // One match in twenty is all ties after the opening, so the mean is 0.95 × 19, with a standard error of 0.21.
    lab.write(
        "bluff.c",
        in_c("static int bluff = -1; if (bluff < 0) bluff = rand() % 20 == 0; return bluff ? 1 : 2;"),
    );
    let mean = &lab.json("tournament bluff.c:f rock --matches 400 --rounds 20 --seed 1")["pairs"][0]["mean"];
    assert_near(mean, 0.95 * 19.0, 0.7);
    lab.rps("analyze bluff.c:f").refused();
}

#[test]
fn a_missing_return_is_named_and_never_played() {
    let lab = Lab::new();
    for file in ["p.c", "p.cpp"] {
        lab.write(
            file,
            format!(
                "int up(int move) {{ return move % 3 + 1; }}\n{}",
                in_c("if (own != 2) return 1; up(own);")
            ),
        );
        lab.rps(&format!("match {file}:f rock")).refused();
        lab.write(
            file,
            in_c("if (own == 1) return 2; else if (own == 2) return 2; else if (own == 3) return 2;"),
        );
        assert_near(&lab.json(&format!("analyze {file}:f rock"))["pairs"][0]["expected"], 999.0, 1e-9);
    }
}

#[test]
#[cfg_attr(not(target_env = "gnu"), ignore = "an audit of C needs the GNU C library")]
fn seeding_from_the_time_in_every_call_earns_a_warning() {
    let lab = Lab::new();
    lab.write("always.c", in_c("srand(time(0)); return rand() % 3 + 1;"));
    lab.write("once.c", in_c("static int seeded; if (!seeded++) srand(time(0)); return rand() % 3 + 1;"));
    lab.rps("check always.c:f").says("Call `srand` once, in `main`");
    assert_eq!(lab.json("check once.c:f")[0]["warnings"], json!([]));
}

#[test]
fn a_file_plays_whatever_its_name_holds() {
    let lab = Lab::new();
    lab.write("a \"b\" \\c.c", in_c("return 2;"));
    assert_near(&lab.json("analyze 'a \"b\" \\c.c:f' rock")["pairs"][0]["expected"], 999.0, 1e-9);
}
