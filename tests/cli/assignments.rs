//! What a teacher can set: other codings, listed cases, whole programs, and a solution that gives the answers.

use serde_json::{Value, json};

use crate::lab::{Lab, assert_near, items, text};

const WINNER: &str = "[[parts]]\nfunction = 'winner'\nlike = 'score_round'\nmarks = 10\n";
const WORDS: &str = "moves = ['rock', 'paper', 'scissors']\nresults = ['tie', 'first', 'second']\n";

pub fn grades(lab: &Lab, arguments: &str) -> Value {
    lab.rps(&format!("grade {arguments} --format json")).json()
}

pub fn marks(lab: &Lab, arguments: &str) -> Value {
    items(&grades(lab, arguments)).iter().map(|grade| grade["mark"].clone()).collect()
}

fn with_example(name: &str) -> Lab {
    let lab = Lab::new();
    lab.shell(&format!("cp $ROOT/examples/assignments/{name}/* .")).succeeded();
    lab
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn moves_can_be_words_or_letters_and_results_any_three_values() {
    let lab = Lab::new();
    lab.write("words.toml", format!("{WORDS}{WINNER}"));
    let python =
        "def winner(a, b):\n    return ['tie', 'first', 'second'][('rps'.find(a[0]) - 'rps'.find(b[0])) % 3]";
    let in_c = "const char *names[] = {\"tie\", \"first\", \"second\"};\n\
                int at(char m) { return m == 'r' ? 0 : m == 'p' ? 1 : 2; }\n";
    lab.write("a.py", python).write("swapped.py", python.replace("(a, b)", "(b, a)"));
    lab.write(
        "b.c",
        format!("{in_c}const char *winner(char a[], char *b) {{ return names[(at(*a) - at(*b) + 3) % 3]; }}"),
    );
    let in_cpp =
        "std::string winner(std::string &a, std::string b) { return names[(at(a[0]) - at(b[0]) + 3) % 3]; }";
    lab.write("c.cpp", format!("#include <string>\n{in_c}{in_cpp}"));
    assert_eq!(marks(&lab, "words.toml a.py swapped.py b.c c.cpp"), json!([100.0, 33.33, 100.0, 100.0]));

    lab.write("letters.toml", format!("moves = ['r', 'p', 's']\nresults = [0, 1, -1]\n{WINNER}"));
    let letters = format!("{in_c}int winner(char a, char b) {{ return (at(a) - at(b) + 4) % 3 - 1; }}");
    lab.write("d.c", &letters).write("e.cpp", &letters);
    assert_eq!(marks(&lab, "letters.toml d.c e.cpp"), json!([100.0, 100.0]));
    // The starter's placeholder is no right answer, though -1 is one here.
    lab.rps("starter letters.toml -o s.c").succeeded();
    assert_eq!(marks(&lab, "letters.toml s.c"), json!([0.0]));
}

#[test]
fn a_solution_in_one_language_marks_another_on_every_combination() {
    let lab = with_example("gestures");
    // It knows only the nearer of the two gestures that each beats, so it fails 5 of 25 cases: 15 × 20 / 25 + 5 of 20.
    lab.write(
        "p.py",
        "CIRCLE = 'rock spock paper lizard scissors'.split()\n\
         def place_of(gesture):\n    return CIRCLE.index(gesture) if gesture in CIRCLE else -1\n\
         def beats(mine, theirs):\n    return (place_of(mine) - place_of(theirs)) % 5 == 1\n",
    );
    assert_eq!(marks(&lab, "gestures.toml p.py --feedback notes"), json!([85.0]));
    lab.shell("cat notes/p.txt").prints_snapshot();
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn a_game_against_the_computer_gets_the_solutions_random_numbers() {
    let lab = with_example("computer");
    let key = lab.read("key.py");
    lab.write("same.py", key.replace("mine", "theirs")).write("typo.py", key.replace("A tie!", "A tie"));
    lab.write("other.c", "#include <stdio.h>\nint main() { puts(\"You 0, me 0\"); }");
    let found = grades(&lab, "computer.toml same.py other.c");
    assert_eq!((&found[0]["mark"], &found[1]["mark"]), (&json!(100.0), &Value::Null));
    assert!(text(&found[1]["unjudged"]).contains("random numbers of Python"));
    // The students' copy draws the same numbers too.
    lab.rps("starter computer.toml --for-students -o task.toml").succeeded();
    lab.rps("check same.py --exercise task.toml").succeeded();
    lab.rps("check typo.py --exercise task.toml").prints_snapshot();

    let dice = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint main() { SEED printf(\"%d\", rand()); }";
    lab.write("key.c", dice.replace("SEED", "srand(time(0));")).write("p.c", dice.replace("SEED", ""));
    lab.write(
        "dice.toml",
        "solution = 'key.c'\n[[parts]]\nname = 'a'\nmarks = 1\ncases = [{ input = '1' }, { input = '2' }]",
    );
    assert_eq!(marks(&lab, "dice.toml p.c"), json!([100.0]));
}

#[test]
fn a_method_can_be_asked_for_and_a_function_may_print_its_answer() {
    let lab = Lab::new();
    lab.write(
        "e.toml",
        "[[parts]]\nfunction = 'Game.twice'\nmarks = 1\ncases = [{ arguments = [2, true], returns = 4 }]\n\
         [[parts]]\nfunction = 'greet'\nmarks = 1\ncases = [{ arguments = ['Zoë'], prints = 'Hi, Zoë' }]",
    );
    for (file, unwritten, twice, greet) in [
        ("p.py", "pass", "return 2 * first", "print('Hi,', value)"),
        ("p.cpp", "// Replace", "return 2 * first", "std::cout << \"Hi, \" << value; //"),
    ] {
        lab.rps(&format!("starter e.toml -o {file}")).succeeded();
        let written = lab
            .read(file)
            .replace("return -1", twice)
            .replace(&format!("    {unwritten}"), &format!("    {greet}"));
        assert_eq!(marks(lab.write(file, written), &format!("e.toml {file}")), json!([100.0]), "{file}");
    }
    lab.rps("starter e.toml -o p.c").refused();
}

#[test]
fn a_solution_that_fails_its_own_exercise_grades_nothing() {
    let lab = Lab::new();
    lab.write("p.py", "");
    for (key, parts) in [
        ("def winner(a, b):\n    return 0", WINNER),
        ("def half(a):\n    return 6 // a", "[[parts]]\nfunction = 'half'\narguments = [[1, 0]]\nmarks = 1"),
        ("", "[[parts]]\nfunction = 'half'\narguments = [[1, 0]]\nmarks = 1"),
    ] {
        lab.write("key.py", key).write("e.toml", format!("solution = 'key.py'\n{parts}"));
        lab.rps("grade e.toml p.py").refused();
    }
}

#[test]
fn the_students_copy_needs_no_other_file_and_holds_no_secret() {
    let lab = Lab::new();
    let key = "def side(p, r, own, their):\n    return own if p == 1 else their\n\
               def secret(p, r, own, their):\n    return their\ndef twice(n):\n    return 2 * n\n\
               def mine(p, r, own, their):\n    return 2\n";
    lab.write("key.py", key)
        .write("away/p.py", key)
        .write("rival.toml", "open = 'rock'\n[after]\nelse = 'stick'");
    lab.write(
        "e.toml",
        "title = 'Spring project'\nsolution = 'key.py'\nhints = false\n\
               [[parts]]\nfunction = 'side'\nlike = 'key.py:side'\nmarks = 1\n\
               [[parts]]\nfunction = 'secret'\nlike = 'copy'\nmarks = 2\nhidden = true\ndescription = 'Copy.'\n\
               [[parts]]\nfunction = 'twice'\nmarks = 3\ncases = [{ arguments = [2] }, { arguments = [4321], hidden = true }]\n\
               [[parts]]\nfunction = 'mine'\nagainst = 'rival.toml'\nat_least = 900\nmarks = 4\n",
    );
    lab.rps("starter e.toml --for-students -o away/task.toml").succeeded();
    lab.shell("cat away/task.toml").prints_snapshot();
    lab.shell("cd away && rps check p.py --exercise task.toml").succeeded().prints_snapshot();
    // That copy cannot give a mark, since it lacks a part.
    assert_eq!(marks(&lab, "away/task.toml away/p.py"), json!([null]));
}

#[test]
fn a_starter_file_is_checked_against_its_own_exercise() {
    let lab = Lab::new();
    lab.write("spring.toml", "title = 'Spring'\n[[parts]]\nfunction = 'strategy1'\nlike = 'copy'\nmarks = 1");
    lab.rps("starter spring.toml -o p.py").succeeded();
    lab.write("p.py", lab.read("p.py").replace("return -1", "return opponent_previous_play"));
    lab.rps("check p.py").succeeded().prints_snapshot();
    lab.write("elsewhere/p.py", lab.read("p.py")).rps("check elsewhere/p.py").refused();
}

#[test]
fn a_score_is_the_mean_of_both_sides_and_can_earn_a_share() {
    let lab = Lab::new();
    lab.write("e.toml", format!("{WORDS}[[parts]]\nfunction = 'mine'\nagainst = 'rock'\nat_least = 999\npartial_from = -1\nmarks = 1"));
    // After a random opening, it wins 999 rounds as player 1 and ties them as player 2: (499.5 + 1) / 1000 of the marks.
    lab.write("p.py", "def mine(player, result, own, their):\n    return 'paper' if player == 1 else their");
    let grade = &grades(&lab, "e.toml p.py")[0];
    assert_near(&grade["functions"][0]["score"]["mean"], 499.5, 1e-9);
    assert_eq!(grade["mark"], 50.05);
}

#[test]
fn an_exercise_past_a_limit_or_at_odds_with_itself_is_refused() {
    let lab = Lab::new();
    let ten = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9], ";
    lab.write("key.py", "");
    for part in [
        format!("function = 'f'\narguments = [{}[1, 2]]", ten.repeat(5)),
        "function = 'f'\narguments = [[1, 'a']]".into(),
        "function = 'f'\ncases = [{ arguments = [1], returns = 1.5 }]".into(),
        "function = 'f'\ncases = [{ arguments = [1] }, { arguments = [1, 2] }]".into(),
        "function = 'f'\ncases = [{ input = 'R' }]".into(),
        "name = 'a game'\nlike = 'copy'".into(),
        "function = 'f'\nlike = 'copy'\nmoves = [1, 1, 2]".into(),
        "function = 'f'\nagainst = 'rock'\nat_least = 5\npartial_from = 5".into(),
    ] {
        lab.write("e.toml", format!("solution = 'key.py'\n[[parts]]\nmarks = 1\n{part}\n"));
        lab.rps("starter e.toml --handout").refused();
    }
}

#[test]
#[ignore = "needs Java and Node.js: run scripts/test-peers"]
fn javascript_and_java_are_graded_and_play() {
    let lab = with_example("words");
    // ann.js: 10 for `winner`, 5 × 4 / 6 for `isMove`, and 5 × (1000 / 6) / 400 for its score, out of 20.
    assert_eq!(marks(&lab, "words.toml ann.js ben.py"), json!([77.08, 25.0]));
    lab.write("p.js", "let calls = 0;\nfunction table(p, r, own, their) { console.log(own); return own % 3 + 1; }\n\
         const late = (p, r, own, their) => (++calls > 500 ? 2 : 1);\nconst dice = () => 1 + Math.floor(3 * Math.random());");
    assert_eq!(lab.json("improve me=p.js:table"), lab.json("improve me=cycle"));
    assert_eq!(lab.json("check p.js:table")[0]["format"], "finite-state");
    // After its random first move, `late` ties 500 rounds with rock and wins the other 499.
    assert_near(&lab.json("match p.js:late rock")["score"], 499.0, 1.0);
    assert_eq!(lab.json("check p.js:dice")[0]["replays"], true);

    for (key, program) in [
        (
            "key.js",
            "const ask = require('prompt-sync')();\nconsole.log(ask('Move? '), Math.random()); process.exit(0);",
        ),
        (
            "Key.java",
            "import java.util.*;\npublic class Game { public static void main(String[] a) {\n\
             System.out.println(new Scanner(System.in).next() + new Random().nextInt() + Math.random()); System.exit(0); } }",
        ),
    ] {
        let student = key.replace("ey.", "im.");
        lab.write(key, program).write(&student, program);
        lab.write("e.toml", format!("solution = '{key}'\n[[parts]]\nname = 'a'\nmarks = 1\ncases = [{{ input = 'R' }}, {{ input = 'S' }}]"));
        assert_eq!(marks(&lab, &format!("e.toml {student}")), json!([100.0]), "{key}");
        assert!(lab.rps("starter e.toml --for-students").succeeded().stdout.contains("random_in"));
    }
}
