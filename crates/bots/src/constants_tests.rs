//! Tests that overriding a Python bot's constants changes the moves that it plays.

use rps_lab_core::engine::{Backend, Fault, Pairing, RunContext};
use rps_lab_core::settings::Settings;
use rps_lab_files::make_executable;

use super::{BotKind, Convention, ExternalBot, PythonFormat};
use crate::os::CommandLine;

/// `make` gets the path of a file that holds `code`.
fn bot(code: &str, make: impl Fn(&std::path::Path) -> BotKind) -> (ExternalBot, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bot.py");
    std::fs::write(&path, code).unwrap();
    make_executable(&path).unwrap();
    (ExternalBot::of_kind(make(&path)), folder)
}

fn kaggle(code: &str) -> (ExternalBot, tempfile::TempDir) {
    bot(code, |path| BotKind::Python(PythonFormat::Kaggle, path.into()))
}

fn with(bot: &ExternalBot, name: &str, text: &str) -> rps_lab_core::error::Result<ExternalBot> {
    let values = [(name.into(), text.into())];
    let variant = bot.with_constants(&values)?;
    bot.constants(&values)?
        .changed
        .remove(0)
        .refusal
        .map_or(Ok(variant), |why| Err(rps_lab_core::error::Error::input(why)))
}

/// The moves of a match of two rounds, and each side's fault.
fn play(first: ExternalBot, second: ExternalBot) -> ([String; 2], [Option<Fault>; 2]) {
    let run = RunContext::new(&Settings::new().rounds(2));
    let mut moves = [String::new(), String::new()];
    let played = Pairing::new([&first, &second], ["a", "b"], 0, &run).play(0, |round| {
        moves[0].push(round.own.letter());
        moves[1].push(round.theirs.letter());
    });
    (moves, played.unwrap().faults)
}

#[test]
fn two_variants_of_each_form_play_their_own_values() {
    let top = "N: int = (\n  1 -\n  1)\nM = N + 0\n";
    let script = format!(
        "#!/usr/bin/env python3\n{top}import sys\nif __name__ == '__main__':\n  \
         print('RPS'[M], flush=True)\n  for _ in sys.stdin: print('RPS'[M], flush=True)"
    );
    let bots = [
        kaggle(&format!("{top}def agent(o, c, m=M): return m % 3")),
        bot(&format!("{top}def player(p): return 'RPS'[M]"), |path| {
            BotKind::Function(Convention::Fcc, "player".into(), path.into())
        }),
        bot("if not input:\n  N, M = 0, 0\noutput = 'RPS'[N]", |path| {
            BotKind::Python(PythonFormat::RpsContest, path.into())
        }),
        bot(&script, |path| BotKind::Command(CommandLine::of_file(path))),
        bot(&script, |path| BotKind::Command(CommandLine::parse(&format!("python3 -u {path:?}")).unwrap())),
    ];
    for (bot, _folder) in bots {
        let constants = bot.constants(&[]).unwrap().settable;
        assert_eq!(Vec::from_iter(constants[..2].iter().map(|one| &one.name)), ["N", "M"]);
        let (paper, scissors) = (with(&bot, "N", "1").unwrap(), with(&bot, "N", "-1").unwrap());
        let [a, b, c] = [&bot, &paper, &scissors].map(|one| one.fingerprint().unwrap());
        assert!(a != b && b != c && a != c);
        assert_eq!(play(paper, scissors).0, ["PP", "SS"]);
    }
}

#[test]
fn a_word_is_a_string_where_the_file_has_one_and_lines_keep_their_numbers() {
    let (bot, _folder) = kaggle("A = B = '''x\n'''\ndef agent(o, c):\n  raise ValueError([A, B])");
    let (_, faults) = play(with(&bot, "A", "it's").unwrap(), with(&bot, "B", "'12'").unwrap());
    let [first, second] = faults.map(|fault| fault.unwrap().detail);
    assert!(first.contains(r#"["it's", 'x\n']"#) && first.contains("line 4"), "{first}");
    assert!(second.contains(r"['x\n', '12']"), "{second}");
}

#[test]
fn what_cannot_be_set_is_refused_with_its_cause() {
    let (bot, _folder) = kaggle("N = 1\nTWICE = 2\nTWICE = 3\nT = open('x')\ndef agent(o, c):\n  L = 1");
    for (name, text, cause) in [
        ("N", "fast", "`fast` is no value for N"),
        ("N", "print(1)", "is no value for N"),
        ("N", "", "is no value for N"),
        ("N", "1\0", "cannot be set"),
        ("TWICE", "1", "on lines 2 and 3"),
        ("T", "1", "no constant `T`"),
        ("L", "1", "no constant `L`"),
    ] {
        let error = with(&bot, name, text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let other = ExternalBot::of_kind(BotKind::Command(CommandLine::parse("cat").unwrap()));
    assert!(other.constants(&[]).unwrap().settable.is_empty() && with(&other, "N", "1").is_err());
}
