//! What bots print, and the files that they write.

use crate::lab::{Lab, text};

const C_FUNCTION: &str = "#include <stdio.h>\nint signal, raise;\n\
    int f(int player, int result, int own, int their) { printf(\"saw %d\", their); return 2; }\n\
    int g(int player, int result, int own, int their) { static int n; printf(\"call %d\\n\", ++n); \
    return n < 3 ? 1 : *(volatile int *)0; }";

fn shown(lab: &Lab, arguments: &str) -> String {
    let call = format!("match {arguments} --seed 1 --moves --format json");
    let watched = lab.rps(&format!("{call} --bot-output")).succeeded();
    assert_eq!(watched.stdout, lab.rps(&call).succeeded().stdout, "{arguments}");
    watched.stderr
}

#[test]
fn each_line_comes_with_its_player_and_round() {
    let lab = Lab::new();
    lab.agent("a.py", "print('step', obs.step, end='')\nreturn random.randrange(3)")
        .agent("b.py", "sys.stderr.write('\\x1b[2J%d\\n' % obs.step)");
    assert_eq!(
        shown(&lab, "a.py b.py --rounds 2"),
        "[a, round 1] step 0\n[b, round 1] \\u{1b}[2J0\n[a, round 2] step 1\n[b, round 2] \\u{1b}[2J1\n"
    );
    lab.script(
        "bot",
        "n=1; while echo before $n >&2; echo R; echo after $n >&2; read x; do n=$((n+1)); done",
    );
    let lines = shown(&lab, "./bot rock --rounds 50");
    let expected = (1..=50).map(|n| format!("[bot, round {n}] before {n}\n[bot, round {n}] after {n}\n"));
    assert!(lines.starts_with(&String::from_iter(expected)), "{lines}");
}

#[test]
fn a_function_that_plays_as_a_table_is_heard_too() {
    let lab = Lab::new();
    lab.write("f.c", C_FUNCTION).write("f.py", "def f(p, r, own, their):\n  print('saw', their)\n  return 2");
    for (file, opening, first) in [("f.c", "", 1), ("f.py", "--open S,S", 3)] {
        let lines = shown(&lab, &format!("{file}:f rock --rounds 3 {opening}"));
        assert_eq!(lines, format!("[f, round 2] saw {first}\n[f, round 3] saw 1\n"));
    }
}

#[test]
fn a_match_that_is_played_again_is_shown_once_with_the_line_that_was_no_move() {
    let lab = Lab::new();
    lab.script("quits", "echo bye >&2").script("chats", "echo hello; cat");
    assert_eq!(shown(&lab, "./quits ./chats"), "[quits, round 1] bye\n[chats, round 1] hello\n");
}

#[test]
fn a_flood_is_cut_and_counted() {
    let lab = Lab::new();
    lab.agent("bot.py", "print('y' * 2005)\nprint('x\\n' * 999, end='')");
    let lines = shown(&lab, "bot.py rock --rounds 1");
    assert_eq!(lines.lines().count(), 201);
    assert!(lines.contains("y [5 bytes cut]\n") && lines.contains("[800 lines (1,600 bytes) cut"), "{lines}");
    let lines = shown(&lab, "bot.py rock --rounds 400");
    assert!(lines.lines().count() < 51_000 && lines.ends_with("at most 2 MB of a bot's output are shown]\n"));
}

#[test]
fn a_crash_report_has_the_end_of_stdout_and_replays() {
    let lab = Lab::new();
    lab.agent("bot.py", "print('x\\n' * 9999, obs.step, object(), os.getcwd())\nassert obs.step < 3");
    let report =
        |form: &str| text(&lab.json(&format!("match {form} rock"))["forfeits"][0]["detail"]).to_owned();
    let detail = report("bot.py");
    assert!(detail.contains("line 4, in agent") && detail.ends_with("x\n 3 <object object> ."), "{detail}");
    assert!(detail.lines().count() < 20 && detail == report("bot.py"));
    lab.write("f.c", C_FUNCTION);
    assert!(report("f.c:g").ends_with("call 2\ncall 3"));
}

#[test]
fn the_files_that_a_bot_wrote_are_kept_and_nothing_is_overwritten() {
    let lab = Lab::new();
    lab.write("home/data.txt", "old").write("home/unused.txt", "mine").write(
        "home/bot.py",
        "import atexit, os\nos.mkdir('logs')\nlog = open('logs/moves.txt', 'w')\nos.symlink('unused.txt', 'link')\n\
         atexit.register(lambda: open('data.txt', 'a').write(' new'))\n\
         def player(prev):\n  log.write(prev)\n  return 'R'",
    );
    let call = "match home/bot.py x=home/bot.py --rounds 3 --keep-files kept";
    assert!(lab.rps(call).succeeded().stderr.contains("kept/bot/data.txt, kept/bot/logs/moves.txt"));
    assert_eq!(lab.shell("find kept ! -type d | wc -l").stdout.trim(), "4");
    let contents =
        || ["kept/x/logs/moves.txt", "kept/bot/data.txt", "home/data.txt"].map(|name| lab.read(name));
    assert_eq!(contents(), ["RR", "old new", "old"]);
    lab.rps(call).refused();
    assert_eq!(contents(), ["RR", "old new", "old"]);
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock: run scripts/test-peers"]
fn a_sandboxed_program_is_heard_and_its_files_are_kept_after_a_crash() {
    let lab = Lab::new();
    lab.script("home/bot", "echo note > note.txt; echo up > ../up.txt; echo bye >&2");
    let run = lab.rps("match home/bot rock --sandbox on --bot-output --keep-files kept").succeeded();
    assert!(run.stderr.starts_with("[bot, round 1] bye\nnote: kept"), "{run:?}");
    assert_eq!([lab.read("kept/bot/note.txt"), lab.read("kept/bot/_outside/up.txt")], ["note\n", "up\n"]);
    assert!(lab.rps("match cmd:true rock --keep-files other").stderr.contains("runs in your own directory"));
}
