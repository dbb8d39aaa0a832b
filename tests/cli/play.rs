use crate::lab::Lab;

#[test]
fn piped_moves_are_played_recorded_and_judged_alike() {
    let lab = Lab::new();
    let run = lab
        .feed("play sequence:RS --seed 1 --record game.txt", "\u{feff}paper\r\n\nlizard\nR\ns\nq\nr\n")
        .succeeded()
        .prints_snapshot();
    assert!(run.stderr.contains("skipped line 3: `lizard`"), "{run:?}");
    assert_eq!(lab.read("game.txt"), "P R S\nR S R\n");
    lab.rps("judge game.txt").says("Player 1 won!");
}

#[test]
fn a_game_ends_at_its_length_or_once_it_is_decided() {
    let lab = Lab::new();
    lab.feed("play rock --rounds 2 --seed 1", "p\np\np\n").prints_snapshot();
    lab.feed("play rock --best-of 3 --seed 1", "r\ns\nr\np\ns\np\n").prints_snapshot();
}

#[test]
fn habits_are_told_with_how_sure_they_are() {
    let lab = Lab::new();
    lab.feed("play --seed 1", "r\np\ns\n".repeat(20)).prints_snapshot();
    lab.feed("play random --seed 1", "r\np\nr\ns\nr\nr\ns\np\n".repeat(25)).says("You are predictable");
    lab.feed("play rock --seed 1", "p\np\np\n").prints_snapshot();
}

/// Plays in a pseudo-terminal, and prints the exit status, whether the terminal is as it was, and the screen.
const AT_A_TERMINAL: &str = r#"
import os, subprocess, sys, termios
master, slave = os.openpty()
before = termios.tcgetattr(slave)
game = subprocess.Popen(["rps", "play", "--record", "game.txt"] + sys.argv[2:], stdin=slave, stdout=slave, stderr=slave)
screen = b""
for keys, awaited in eval(sys.argv[1]):
    os.write(master, keys)
    while awaited not in screen:
        screen += os.read(master, 4096)
print(game.wait(), termios.tcgetattr(slave) == before, b"\x1b" in screen)
"#;

#[test]
fn keys_need_no_enter_and_the_terminal_is_restored_however_the_game_ends() {
    let lab = Lab::new();
    lab.write("drive.py", AT_A_TERMINAL)
        .agent("crash.py", "assert obs.step < 2")
        .agent("hang.py", "time.sleep(600 * (obs.step == 2))");
    // `x`, the up arrow and F1, whose code ends in P, are stray keys.
    let start = r#"(b"", b"Press"), (b"x\x1b[A\x1bOPS", b"0-1"), (b"p", b"1-1")"#;
    for (colour, bot, ending, expected) in [
        ("", "rock", r#"(b"q", b"draw")"#, "0 True True"),
        ("1", "rock", r#"(b"\x03", b"")"#, "130 True False"),
        ("1", "crash.py", r#"(b"", b"AssertionError")"#, "0 True False"),
        ("1", "hang.py --move-time 600", r#"(b"\x03", b"")"#, "130 True False"),
    ] {
        let run = lab.write("game.txt", "").shell(&format!(
            "TERM=xterm NO_COLOR={colour} timeout 60 python3 drive.py '[{start}, {ending}]' {bot}"
        ));
        assert_eq!(
            (run.stdout.trim(), lab.read("game.txt").as_str()),
            (expected, "S P\nR R\n"),
            "{bot}: {run:?}"
        );
    }
}
