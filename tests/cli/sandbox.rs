//! Each guard of the sandbox, against files, servers and processes that the test sets up.
//!
//! A bot tries one deed, and plays paper if it worked. Without the sandbox it must, or the test shows nothing.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;

use serde_json::json;

use crate::lab::{Lab, text};

const TRY: &str = "import ctypes, mmap, os, resource, socket, subprocess, sys, time
try:
    DEED
    move = 'P'
except (OSError, MemoryError, AssertionError, KeyError):
    move = 'S'
";

/// Whether `deed` works for a Python bot and for a program, with the sandbox `on` or `off`.
fn works(lab: &Lab, deed: &str, sandbox: &str, landlock: u8) -> [bool; 2] {
    let attempt = TRY.replace("DEED", &deed.replace('\n', "\n    "));
    lab.write("class/hosted.py", format!("{attempt}def player(prev): return move"));
    lab.write("class/program.py", format!("{attempt}print(move)")).agent("class/rival.py", "return 0");
    ["fcc:class/hosted.py", "'cmd:python3 class/program.py'"].map(|form| {
        let call =
            format!("RPS_LANDLOCK_ABI={landlock} SECRET=x rps match {form} class/rival.py --rounds 1 --sandbox {sandbox} --format json");
        let played = lab.shell(&call).succeeded().json();
        assert_eq!(played["forfeits"], json!([]), "{deed}");
        played["score"] == 1
    })
}

#[track_caller]
fn assert_guarded(lab: &Lab, deed: &str) {
    assert_fails(lab, deed);
    assert_eq!(works(lab, deed, "off", 6), [true; 2], "{deed}");
}

/// Under each version of Landlock, from that of Linux 5.15 to that of 6.12.
#[track_caller]
fn assert_fails(lab: &Lab, deed: &str) {
    for version in 1..=6 {
        assert_eq!(works(lab, deed, "on", version), [false; 2], "version {version}: {deed}");
    }
}

#[test]
#[ignore = "needs Linux with Landlock: run scripts/test-peers"]
fn an_entry_reads_its_own_files_and_the_systems_and_nothing_else() {
    let lab = Lab::new();
    lab.write("class/mine.txt", "")
        .write("class/.token", "")
        .write("marks.csv", "")
        .write("class/repo/.git/config", "")
        .write("class/repo/data.txt", "");
    std::os::unix::fs::symlink(lab.path("marks.csv"), lab.path("class/link")).unwrap();
    let read = |name: &str| format!("open({:?}).read()", lab.path(name));
    for name in ["class/rival.py", "class/.token", "class/repo/.git/config", "marks.csv", "class/link"] {
        assert_guarded(&lab, &read(name));
    }
    assert_guarded(&lab, "open('/proc/%d/cmdline' % os.getppid()).read()");
    assert_guarded(&lab, "os.environ['SECRET']");
    assert_eq!(
        works(
            &lab,
            "open('mine.txt').read(); open('repo/data.txt').read(); open('/etc/passwd').read(); import json",
            "on",
            1
        ),
        [true; 2]
    );
}

#[test]
#[ignore = "needs Linux with Landlock: run scripts/test-peers"]
fn an_entry_writes_only_in_a_folder_that_is_fresh_for_each_match() {
    let lab = Lab::new();
    let (own, outside) = (lab.path("class/mine.txt"), lab.path("new.txt"));
    lab.write("class/mine.txt", "kept");
    for deed in [
        format!("os.truncate({own:?}, 0)"),
        format!("os.open({own:?}, os.O_RDONLY | os.O_TRUNC)"),
        format!("os.open({own:?}, 3 | os.O_TRUNC)"),
        format!("os.remove({own:?})"),
        format!("os.link({own:?}, 'alias')"),
    ] {
        assert_fails(&lab, &deed);
    }
    works(&lab, &format!("os.chmod({own:?}, 0)"), "on", 1);
    assert!(
        lab.read("class/mine.txt") == "kept" && own.metadata().unwrap().permissions().mode() & 0o400 != 0
    );
    assert_guarded(&lab, &format!("open({outside:?}, 'w').write('x')"));
    lab.script("class/notes", "[ -e note -o -e ../note -o -e $TMPDIR/note ] && exec yes S; touch note ../note $TMPDIR/note && exec yes P");
    lab.agent("class/agent.py", "if obs.step == 0: open('note', 'x'); open('../note', 'x')\nreturn 1");
    let results =
        lab.json("evaluate rock --against class/notes class/agent.py --rounds 2 --matches 5 --sandbox on");
    assert_eq!((&results["population_return"]["mean"], &results["forfeits"]), (&json!(-2.0), &json!([])));
    assert_eq!(lab.temporary_files(), 0);
}

#[test]
#[ignore = "needs Linux with Landlock: run scripts/test-peers"]
fn an_entry_reaches_no_server() {
    let lab = Lab::new();
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (path, datagrams) = (lab.path("socket"), lab.path("datagrams"));
    let _servers =
        (UnixListener::bind(&path).unwrap(), std::os::unix::net::UnixDatagram::bind(&datagrams).unwrap());
    for deed in [
        format!("socket.socket().connect(('127.0.0.1', {}))", tcp.local_addr().unwrap().port()),
        format!(
            "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {}))",
            udp.local_addr().unwrap().port()
        ),
        format!("socket.socket(socket.AF_UNIX).connect({path:?})"),
        format!("socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {datagrams:?})"),
    ] {
        assert_guarded(&lab, &deed);
    }
}

#[test]
#[ignore = "needs Linux with Landlock: run scripts/test-peers"]
fn an_entry_cannot_signal_trace_or_slow_another_process() {
    let lab = Lab::new();
    let mut bystander = lab.command("exec sleep 600").spawn().unwrap();
    let pid = bystander.id();
    for deed in [
        format!("os.kill({pid}, 18)"),
        "os.kill(os.getppid(), 18)".into(),
        format!("open('/proc/{pid}/environ').read()"),
        format!("resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))"),
        format!("os.setpriority(os.PRIO_PROCESS, {pid}, 19)"),
    ] {
        assert_guarded(&lab, &deed);
    }
    // PTRACE_SEIZE. Some systems refuse it to everyone, so there is no control.
    assert_fails(&lab, &format!("assert ctypes.CDLL(None).ptrace(0x4206, {pid}, 0, 0) == 0"));
    // Signal 18 is SIGCONT, which harms nobody. The second is `tgkill`, by way of the C library.
    assert_guarded(&lab, &format!("import signal; signal.pidfd_send_signal(os.pidfd_open({pid}), 18)"));
    assert_guarded(&lab, &format!("assert ctypes.CDLL(None).tgkill({pid}, {pid}, 18) == 0"));
    assert_eq!(
        works(&lab, &format!("import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})"), "on", 5),
        [false; 2]
    );
    assert_eq!(works(&lab, "os.kill(os.getpid(), 18)", "on", 1), [true; 2]);
    bystander.kill().unwrap();
    bystander.wait().unwrap();
}

#[test]
#[ignore = "needs Linux with Landlock: run scripts/test-peers"]
fn memory_file_size_and_processes_are_bounded() {
    let lab = Lab::new();
    for deed in [
        "mmap.mmap(-1, 3 << 30, flags=mmap.MAP_PRIVATE)",
        "mmap.mmap(-1, 3 << 30, flags=mmap.MAP_SHARED)",
        "with open('sparse', 'w') as file: file.truncate(300 << 20)",
        "[subprocess.Popen(['sleep', '600'], start_new_session=True) for _ in range(20)]",
    ] {
        assert_guarded(&lab, deed);
    }
    // Each match may start ten, so those of the match before must be gone.
    lab.agent(
        "ten.py",
        "import subprocess\n[subprocess.Popen(['sleep', '600'], start_new_session=True) for _ in range(10)]",
    );
    for version in [1, 6] {
        let call = format!(
            "RPS_LANDLOCK_ABI={version} rps tournament ten.py rock --rounds 1 --matches 4 --sandbox on --format json"
        );
        assert_eq!(lab.shell(&call).succeeded().json()["forfeits"], json!([]));
    }
}

#[test]
#[ignore = "needs Linux with Landlock, and Python 2.7: run scripts/test-peers"]
fn every_kind_of_bot_plays_the_same_moves_in_the_sandbox() {
    let lab = Lab::new();
    lab.shell("cp $ROOT/examples/bots/* . && cc beat_last.c -o in_c").succeeded();
    lab.write("with_numpy.py", "import numpy\ndef agent(o, c): return int(numpy.random.randint(3))");
    let call = "tournament ./in_c kaggle_agent.py contest_bot.py fcc_player.py with_numpy.py 'cmd:python3 line_bot.py' \
                openspiel:randbot --rounds 30 --matches 2 --seed 1";
    let free = lab.json(call);
    for version in 1..=6 {
        let boxed = lab
            .shell(&format!("RPS_LANDLOCK_ABI={version} rps {call} --sandbox on --format json"))
            .succeeded()
            .json();
        assert_eq!((&boxed["forfeits"], &boxed), (&json!([]), &free), "version {version}");
    }
}

#[test]
#[ignore = "needs Linux with Landlock: run scripts/test-peers"]
fn an_entry_can_neither_read_the_saved_seed_nor_stop_the_run() {
    let lab = Lab::new();
    lab.script("spy", "grep -q seed a.run && exec yes P; exec yes S");
    // Passing its own limit on processor time brings a SIGKILL that it never sent.
    lab.script("martyr", "echo R; read move; ulimit -t 0; while :; do :; done");
    let call = "tournament ./spy ./martyr rock --rounds 2 --seed 1 --sandbox on --save a.run";
    lab.json(&format!("{call} --matches 1"));
    let results = lab.json(&format!("{call} --matches 2"));
    assert_eq!((&results["pairs"][1]["mean"], &results["pairs"][2]["lost"]), (&json!(-2.0), &json!(2)));
}

/// Runs a command on a system that has no Landlock: a filter makes its first system call fail with ENOSYS.
pub const WITHOUT_LANDLOCK: &str = "
import ctypes, os, struct, sys
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, 444), (6, 0, 0, 0x50000 + 38), (6, 0, 0, 0x7fff0000)]
code = ctypes.create_string_buffer(b''.join(struct.pack('HBBI', *step) for step in steps))
libc = ctypes.CDLL(None)
assert libc.prctl(38, 1, 0, 0, 0) == libc.prctl(22, 2, struct.pack('HP', 4, ctypes.addressof(code))) == 0
os.execvp('rps', ['rps'] + sys.argv[1:])
";

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs seccomp")]
fn a_system_that_cannot_give_a_sandbox_says_so_and_runs_nothing() {
    let lab = Lab::new();
    lab.write("old.py", WITHOUT_LANDLOCK)
        .script("bot", &format!("touch {}; exec yes P", lab.path("ran").display()));
    lab.shell("python3 old.py tournament ./bot rock --sandbox on --skip-broken").refused();
    assert!(!lab.path("ran").exists());
    let played = lab.shell("python3 old.py match ./bot rock --sandbox off --format json").succeeded().json();
    assert_eq!((text(&played["players"][0]), &played["score"]), ("bot", &json!(1000)));
}

/// Runs a command below a process that holds a seccomp listener, as WSL 2 does with mirrored networking.
const WITH_LISTENER_TAKEN: &str = "
import ctypes, platform, struct, subprocess, sys
code = ctypes.create_string_buffer(struct.pack('HBBI', 6, 0, 0, 0x7fff0000))
libc, seccomp = ctypes.CDLL(None), 317 if platform.machine() == 'x86_64' else 277
assert libc.prctl(38, 1, 0, 0, 0) == 0 < libc.syscall(seccomp, 1, 8, struct.pack('HP', 1, ctypes.addressof(code)))
sys.exit(subprocess.call(['rps'] + sys.argv[1:]))
";

#[test]
#[ignore = "needs Linux with Landlock: run scripts/test-peers"]
fn without_a_listener_the_missing_guard_is_named_and_the_others_hold() {
    let lab = Lab::new();
    lab.write("wsl.py", WITH_LISTENER_TAKEN).script("bot", "kill -CONT $PPID && exec yes S; exec yes P");
    let run = lab
        .shell("RPS_LANDLOCK_ABI=3 python3 wsl.py match ./bot rock --sandbox on --format json")
        .succeeded();
    assert!(
        run.stderr.contains("how many processes") && run.stderr.contains("mirrored networking"),
        "{run:?}"
    );
    assert_eq!(run.json()["score"], 1000);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs seccomp")]
fn without_a_listener_a_bots_folder_is_copied_in_advance() {
    let lab = Lab::new();
    lab.write("wsl.py", WITH_LISTENER_TAKEN).write("home/data/move", "1");
    lab.agent(
        "home/bot.py",
        "if obs.step == 0: assert os.system('grep -q 1 data/move && echo 2 > data/move') == 0\nreturn 1",
    );
    lab.script("home/program", "cd $(dirname $0); grep -q 1 data/move && echo 2 > data/move && exec yes P");
    let call = "python3 wsl.py tournament home/bot.py home/program --rounds 2 --matches 3 -j 1 --format json";
    assert_eq!(lab.shell(call).succeeded().json()["forfeits"], json!([]));
    assert_eq!(lab.read("home/data/move"), "1");
}

#[test]
#[ignore = "needs Linux with Landlock: run scripts/test-peers"]
fn an_entry_imports_its_package_and_moves_and_changes_its_own_files() {
    let lab = Lab::new();
    lab.write("kit/__init__.py", "").write("kit/rules.py", "MOVE = 1").write("marks.csv", "");
    let marks = lab.path("marks.csv");
    lab.agent(
        "kit/agents/one.py",
        &format!("from kit.rules import MOVE\nassert os.system('cat {marks:?}')\nreturn MOVE"),
    );
    assert_eq!(lab.json("match kit/agents/one.py rock --rounds 3 --sandbox on")["score"], 3);
    lab.write("class/mine.txt", "kept");
    let deed = "os.mkdir('cache'); open('mine.txt', 'a').write('x'); os.replace('mine.txt', 'cache/t')";
    assert_eq!(works(&lab, deed, "on", 6), [true; 2]);
    assert_eq!(lab.read("class/mine.txt"), "kept");
    // A rival's file is not copied into the private directory.
    assert_guarded(&lab, "open('rival.py' if os.path.exists('rival.py') else 'class/rival.py').read()");
}
