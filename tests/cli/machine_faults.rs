//! A failure of the machine stops the run, and is never a student's mark.

use serde_json::json;

use crate::lab::{Lab, text};

fn with_solution() -> Lab {
    let lab = Lab::new();
    // It has one small header, since `<iostream>` would take most of each test's time.
    lab.write(
        "right.cpp",
        "#include <cstddef>
        int strategy1(int p, int r, int own, int their) { return own % 3 + 1; }
        int strategy2(int p, int r, int own, int their) { return r == 3 - p ? their : own; }
        int strategy3(int p, int r, int own, int their) { return r == 3 - p ? their % 3 + 1 : own; }
        int score_round(int first, int second) { return (first - second + 3) % 3; }",
    );
    lab
}

#[test]
fn a_full_disk_is_named() {
    // A limit on the size of a file fails a write as a full disk does, and needs no rights to set up.
    let run = with_solution().shell("trap '' XFSZ; ulimit -f 8; rps grade assignment right.cpp");
    run.refused_for("make room on its disk");
}

#[test]
fn a_compiler_that_is_killed_is_tried_again_and_then_stops_the_run() {
    let lab = with_solution();
    let marker = lab.path("killed");
    lab.script(
        "once",
        &format!("[ $1 = -E -o -e {marker:?} ] && exec c++ \"$@\"; touch {marker:?}; kill -9 $$"),
    );
    assert_eq!(lab.shell("CXX=./once rps grade assignment right.cpp --format json").json()[0]["mark"], 100.0);
    lab.script("helper", "echo 'c++: fatal error: Killed signal terminated program cc1plus' >&2; exit 1");
    lab.shell("CXX=./helper rps grade assignment right.cpp").refused();
}

#[test]
fn a_broken_compiler_is_told_from_a_broken_program() {
    let lab = with_solution();
    lab.shell("CXX='c++ -nostdinc++' rps grade assignment right.cpp")
        .refused_for("even on a correct program");
    lab.write("liar.cpp", "#error c++: fatal error: Killed, No space left on device, out of memory");
    assert_eq!(lab.rps("grade assignment liar.cpp --format json").json()[0]["mark"], 0.0);
}

#[test]
fn a_compiler_with_an_old_default_standard_builds_modern_code() {
    let lab = Lab::new();
    lab.write("p.cpp", "#include <optional>\nint f(int, int, int, int) { return *std::optional<int>(2); }");
    lab.script("apple", "exec c++ -std=gnu++14 \"$@\"");
    for compiler in ["./apple", "c++ -std=gnu++98"] {
        lab.shell(&format!("CXX='{compiler}' rps match p.cpp:f rock")).succeeded();
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn a_compiler_without_the_quick_linker_gives_the_same_grade() {
    let lab = Lab::new();
    lab.write("e.toml", "[[parts]]\nfunction = 'f'\nmarks = 1\ncases = [{ returns = 1 }]");
    lab.write("right.cpp", "int f() { return 1; }").write("unlinked.cpp", "int g(); int f() { return g(); }");
    lab.script("plain", "case \"$*\" in *-fuse-ld=*) exit 1;; esac; exec c++ \"$@\"");
    let [quick, plain] = ["c++", "./plain"]
        .map(|compiler| lab.shell(&format!("CXX={compiler} rps grade e.toml *.cpp --format json")).json());
    assert_eq!([&plain[0]["mark"], &plain[1]["mark"]], [100.0, 0.0]);
    assert_eq!(quick, plain);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn a_student_is_told_of_a_missing_return() {
    let lab = with_solution();
    lab.write("p.cpp", format!("int up(int move) {{ move++; }}\n{}", lab.read("right.cpp")));
    let grades = lab.json("grade assignment p.cpp right.cpp --feedback notes");
    assert!(
        text(&grades[0]["warnings"][0])
            .starts_with("p.cpp:1: this function can reach its end without a `return`")
    );
    assert_eq!((&grades[0]["mark"], &grades[1]["warnings"]), (&json!(100.0), &json!([])));
    assert!(lab.read("notes/p.txt").contains("without a `return`"));
}
