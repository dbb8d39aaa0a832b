//! A bot answers only for itself.

use std::process::Command;
use std::time::Duration;

use rps_lab::Stream;
use serde_json::json;

use crate::lab::{Lab, finish, items, signal, text, wait_until};

/// The processes that were started from this lab.
fn processes(lab: &Lab) -> Vec<String> {
    let mark = format!("TMPDIR={}\0", lab.path(".tmp").display());
    let is_ours = |pid: &String| {
        std::fs::read(format!("/proc/{pid}/environ"))
            .is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(&mark))
    };
    let all = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    all.filter(is_ours).collect()
}

/// Some may have ended by now.
fn send(name: &str, pids: &[String]) {
    Command::new("bash").args(["-c", &format!("kill -{name} {}", pids.join(" "))]).output().unwrap();
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn a_rival_on_the_same_core_is_not_on_a_bots_clock() {
    let lab = Lab::new();
    lab.agent(
        "burst.py",
        "began = time.process_time()\nwhile obs.step == 50 and time.process_time() - began < 0.6: pass",
    );
    for call in ["match a=burst.py b=burst.py", "tournament a=burst.py b=burst.py --matches 4 --jobs 3"] {
        let core = "$(grep Cpus_allowed_list /proc/self/status | grep -o '[0-9]*$')";
        let run = lab.shell(&format!("taskset -c {core} rps {call} --rounds 60 --move-time 1 --format json"));
        assert_eq!(run.succeeded().json()["forfeits"], json!([]), "{call}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn time_while_stopped_is_nobodys() {
    for stops_bots_too in [false, true] {
        let lab = Lab::new();
        lab.script(
            "steady",
            "cd $TMPDIR/..; echo P; while read move; do touch playing; sleep 0.02; echo P; done",
        );
        let child = lab.start("match ./steady rock --rounds 20 --move-time 2 --match-time 2 --format json");
        wait_until("it plays", || lab.path("playing").exists());
        let stopped = if stops_bots_too { processes(&lab) } else { vec![child.id().to_string()] };
        send("STOP", &stopped);
        std::thread::sleep(Duration::from_millis(2_500));
        send("CONT", &stopped);
        assert_eq!(finish(child).succeeded().json()["score"], 20);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn no_storm_of_signals_leaves_a_false_result_in_a_saved_run() {
    let lab = Lab::new();
    lab.agent("agent.py", "time.sleep(0.003)\nreturn random.randrange(3)");
    lab.script(
        "polite",
        "trap 'exit 0' TERM INT HUP; echo P; while read move; do sleep 0.003; echo $move; done",
    );
    let call = "tournament agent.py ./polite biased --rounds 15 --matches 6 --seed 1 -j 2 --format json";
    let unbroken = lab.rps(call).succeeded().stdout;
    for seed in 0..4 {
        let mut dice = Stream::new(seed);
        let mut below = |count: usize| dice.next_u32() as usize % count;
        let child = lab.start(&format!("{call} --save {seed}.run"));
        // Half of the storms begin before the first match.
        wait_until("the run has begun", || seed % 2 == 0 || lab.path(&format!("{seed}.run")).exists());
        for wave in 0..4 {
            std::thread::sleep(Duration::from_millis(20 + below(80) as u64));
            let mut victims = processes(&lab);
            victims.sort_by_cached_key(|_| below(1_000));
            // The last wave hits every process, in any order. The others spare rps itself.
            victims.retain(|pid| wave == 3 || *pid != child.id().to_string() && below(2) == 0);
            let name = ["TERM", "KILL", "INT", "HUP", "STOP"][below(5)];
            send(name, &victims);
            send("CONT", &victims);
        }
        let stormy = finish(child);
        assert!(stormy.status != 0 || stormy.stdout == unbroken, "storm {seed}: {stormy:?}");
        assert_eq!(
            lab.rps(&format!("{call} --save {seed}.run")).succeeded().stdout,
            unbroken,
            "storm {seed}"
        );
    }
}

#[test]
fn a_bot_that_is_always_killed_from_outside_stops_the_run_and_one_that_kills_itself_forfeits() {
    let lab = Lab::new();
    lab.script("suicide", "echo P; read move; kill -9 $$")
        .script("victim", "cd $TMPDIR/..; echo P; read move; touch pid-$$; exec sleep 600");
    let forfeits = &lab.json("tournament ./suicide rock --matches 2")["forfeits"];
    assert!(items(forfeits).len() == 1 && text(&forfeits[0]["detail"]).contains("SIGKILL"), "{forfeits}");
    let killer = "while kill -0 $!; do for f in pid-*; do [ -e $f ] && kill ${f#pid-} && rm $f; done; sleep 0.02; done";
    lab.shell(&format!("rps tournament ./victim rock --save a.run & {killer}; wait $!"))
        .refused_for("not by its own doing");
    assert!(!lab.read("a.run").contains("forfeits"));
}

#[test]
fn a_program_that_is_gone_for_a_moment_forfeits_nothing() {
    for (form, away, back) in [
        ("./bot", "mv bot gone", "mv gone bot"),
        ("'cmd:sh bot'", "mv bot gone", "mv gone bot"),
        ("./bot", "chmod -x bot", "chmod +x bot"),
    ] {
        let lab = Lab::new();
        lab.script("bot", "cd $TMPDIR/..; echo x >> starts; sleep 0.02; exec yes P");
        let call = format!("tournament {form} rock --rounds 3 --matches 30 -j 1 --seed 1 --save a.run");
        let child = lab.start(&call);
        wait_until("some matches are played", || lab.read("starts").lines().count() > 3);
        lab.shell(&format!("{away}; sleep 0.5; {back}")).succeeded();
        let first = finish(child);
        assert!(first.status == 0 || first.stderr.contains("bot has changed or gone"), "{first:?}");
        assert_eq!(lab.json(&call)["pairs"][0]["won"], 30);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn an_ignored_hang_up_stays_ignored() {
    for (start, status) in [("exec nohup rps", 0), ("exec env --default-signal=HUP rps", 130)] {
        let lab = Lab::new();
        lab.script("bot", "cd $TMPDIR/..; touch playing; while [ ! -e go ]; do sleep 0.01; done; exec yes P");
        let child = lab.command(&format!("{start} match ./bot rock")).spawn().unwrap();
        wait_until("it plays", || lab.path("playing").exists());
        signal(&child, "HUP");
        wait_until("a hang-up that counts has ended the bot", || status == 0 || processes(&lab).is_empty());
        lab.write("go", "");
        assert_eq!(finish(child).status, status);
    }
}

#[test]
fn a_bot_that_answers_a_signal_by_exiting_forfeits_nothing_however_often_it_comes() {
    let lab = Lab::new();
    // In the same round of every match, each names itself and waits to be signalled.
    lab.script("polite", "cd $TMPDIR/..; trap 'exit 0' TERM; echo P; read move; touch pid-$$; while [ -e pid-$$ ]; do sleep 0.01; done; exec yes P");
    let wait = format!(
        "name = '{}%d' % os.getpid()\nopen(name, 'w').close()\nwhile os.path.exists(name): time.sleep(0.01)",
        lab.path("pid-").display()
    );
    lab.agent("polite.py", &format!("import signal\nsignal.signal(15, lambda *_: sys.exit())\nif obs.step == 0: return 1\n{wait}\nreturn 1"));
    let killer = "while kill -0 $!; do for f in pid-*; do [ -e $f ] && kill ${f#pid-} && sleep 0.1 && rm -f $f; done; sleep 0.02; done";
    for bot in ["./polite", "polite.py"] {
        let run = lab.shell(&format!(
            "rps tournament {bot} rock --rounds 2 --matches 2 --format json & {killer}; wait $!"
        ));
        assert_eq!(run.succeeded().json()["forfeits"], json!([]), "{bot}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn an_interrupt_from_outside_is_no_crash_of_python() {
    let lab = Lab::new();
    // The first process to get here names itself, and waits to be interrupted.
    let wait = format!(
        "import os, time\n\
         if not os.path.exists('{0}once'):\n    \
             open('{0}once', 'w').close()\n    \
             open('{0}pid-%d' % os.getpid(), 'w').close()\n    \
             while os.path.exists('{0}pid-%d' % os.getpid()): time.sleep(0.01)\n",
        lab.path("").display()
    );
    lab.write("site/waiting.py", &wait)
        .write("site/sitecustomize.py", "if 'rps_host' in open('/proc/self/cmdline').read(): import waiting")
        .agent("agent.py", "return 1")
        .write("program.py", format!("print('P', flush=True)\ninput()\n{wait}print('P')"));
    let killer = "while kill -0 $!; do for f in pid-*; do [ -e $f ] && kill -INT ${f#pid-} && sleep 0.1 && rm $f; done; sleep 0.02; done";
    for (site, bot) in [("$PWD/site", "agent.py"), ("", "'cmd:python3 program.py'")] {
        let call = format!("rps tournament {bot} rock --rounds 2 --matches 2 -j 1 --format json");
        let run = lab.shell(&format!("PYTHONPATH={site} {call} & {killer}; wait $! && rm once"));
        let result = run.succeeded().json();
        assert_eq!([&result["forfeits"], &result["left_out"]], [&json!([]), &json!([])], "{bot}");
        assert_eq!(result["pairs"][0]["won"], 2, "{bot}");
    }
}
