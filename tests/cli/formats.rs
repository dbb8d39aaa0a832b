use crate::lab::Lab;

const HOSTILE: [&str; 4] = ["<script>alert(1)<", "a,\"b\"", "=1+1", "\u{1b}[31mred\u{9b}"];

fn hostile_lab() -> Lab {
    let lab = Lab::new();
    for name in HOSTILE {
        lab.write(&format!("class/{name}.toml"), "[after]\nelse = 'up'");
    }
    lab.script("class/noisy", "echo R; printf '<script>\\033[2J' >&2");
    lab
}

#[test]
fn names_and_stderr_stay_text_in_every_format() {
    let lab = hostile_lab();
    for (call, formats) in [
        ("tournament class --matches 2", &["table", "json", "csv", "html"][..]),
        ("evaluate class/\\<* --against class --matches 2", &["table", "json", "csv", "html"]),
        ("match class/*red* class/noisy", &["table", "json", "html"]),
        ("compare class/\\<* class/*red* --against class --max-matches 10", &["table"]),
        ("analyze class/*.toml", &["table"]),
        ("improve class/*red* --against class/*.toml", &["table"]),
        ("check class", &["table"]),
    ] {
        for format in formats {
            let run = lab.rps(&format!("{call} --rounds 5 --format {format}"));
            assert!(
                run.status < 2 && !(run.stdout.clone() + &run.stderr).contains(['\u{1b}', '\u{9b}']),
                "{run:?}"
            );
            // The report of a match has one script of its own.
            let scripts = usize::from(call.starts_with("match"));
            assert!(
                *format != "html"
                    || run.stdout.matches("<script").count() == scripts
                        && run.stdout.contains("&lt;script&gt;")
            );
        }
    }
    let results = lab.json("tournament class --matches 2");
    assert!(HOSTILE.iter().all(|name| crate::lab::names(&results["standings"]).contains(name)));
}

#[test]
fn csv_reads_back_with_no_live_formula() {
    let sheet = hostile_lab().rps("tournament class --matches 2 --format csv").stdout;
    let names: Vec<String> =
        csv::Reader::from_reader(sheet.as_bytes()).records().map(|row| row.unwrap()[1].to_owned()).collect();
    assert!(names.contains(&"a,\"b\"".into()) && names.contains(&"'=1+1".into()), "{names:?}");
}

#[test]
fn a_page_for_fifty_players_is_small_and_self_contained() {
    let page = Lab::new().rps("tournament $(seq -f biased:rock=%g 50) --format html").succeeded().stdout;
    assert!(
        page.len() < 1 << 20
            && ["http", "<script", "src=", "url(", "<link"].iter().all(|outside| !page.contains(outside))
    );
    assert!(["Standings", "Head to head", "Evolution"].iter().all(|section| page.contains(section)));
}

#[test]
fn the_command_on_a_page_reproduces_that_page() {
    let lab = Lab::new();
    lab.agent("my bots/it's.py", "return random.randrange(3)");
    lab.agent("broken.py", "return 7")
        .write("helper.c", "int up(int move) { return move % 3 + 1; }")
        .write("own/uses.c", "int up(int);\nint f(int p, int r, int own, int their) { return up(their); }");
    for call in [
        "tournament 'my bots' @classic x=markov --matches 2 --move-time 9",
        "evaluate biased --against 'my bots' --matches 2",
        "match copy biased --open R,S --index 3 --moves",
        "tournament own/uses.c:f rock --with helper.c --sandbox off --noise 5%",
        "match own/uses.c:f rock --with helper.c --rules kaggle",
        "explain own/uses.c:f --against biased --with helper.c --matches 2",
        "evolve rock broken.py paper --skip-broken --shares 6,3,1 --payoff=-1,0,2 --population 10 --generations 5",
    ] {
        let page = lab.rps(&format!("{call} --rounds 9 --format html")).succeeded().stdout;
        let command = page
            .split("tabindex=\"0\">rps ")
            .nth(1)
            .unwrap()
            .split('<')
            .next()
            .unwrap()
            .replace("&quot;", "\"");
        assert_eq!(lab.rps(&format!("{command} --format html")).stdout, page, "{command}");
    }
}

#[test]
fn output_replaces_a_file_only_with_a_whole_result() {
    let lab = Lab::new();
    lab.write("out.json", "precious").rps("match rock nobody --output out.json").refused();
    lab.shell("trap '' XFSZ; ulimit -f 1; rps match rock paper --moves --output out.json")
        .refused_for("cannot write");
    assert_eq!(
        (lab.read("out.json"), lab.shell("ls -A").stdout),
        ("precious".into(), ".tmp\nout.json\n".into())
    );
    assert_eq!(lab.rps("match rock paper --format json --output out.json").succeeded().stdout, "");
    assert_eq!(lab.shell("cat out.json").json()["score"], -1000);
    lab.rps("tournament --matches 1e7 --output absent/out").refused_for("cannot write absent/out");
}

/// The rows of the section that the first link with this name leads to.
fn own_results<'a>(page: &'a str, name: &str) -> Vec<&'a str> {
    let (before, _) = page.split_once(&format!("\">{name}</a>")).unwrap();
    let (_, id) = before.rsplit_once('#').unwrap();
    let (_, section) = page.split_once(&format!("id=\"{id}\"><h3>{name}</h3>")).unwrap();
    section.split_once("</section>").unwrap().0.split("<tr>").skip(2).collect()
}

#[test]
fn each_player_finds_its_own_results_on_the_page() {
    let page = |rocks: usize| {
        let players = "rock ".repeat(rocks);
        Lab::new()
            .rps(&format!("tournament {players} paper scissors --rounds 7 --matches 2 --format html"))
            .stdout
    };
    let class = page(148);
    let last = own_results(&class, "scissors");
    assert_eq!(last.len(), 149);
    assert!(
        last[0].starts_with("<td class=\"name\">paper</td><td>1</td><td>+7.0</td><td>± 0.0</td><td>2-0-0<"),
        "{}",
        last[0]
    );
    assert!(last[1..].iter().all(|row| row.contains("<td>-7.0</td>") && row.contains("<td>0-0-2<")));
    let crowd = page(199);
    let last = own_results(&crowd, "scissors");
    assert!(last.len() == 20 && last[19].contains("leaves off 180 opponents"), "{last:?}");
}

#[test]
fn a_tournament_of_one_says_how_to_add_opponents() {
    let lab = Lab::new();
    for format in ["table", "html"] {
        lab.rps(&format!("tournament rock --format {format}"))
            .succeeded()
            .says("rps tournament PLAYER @classic");
    }
    assert!(lab.rps("tournament rock --format csv").stderr.contains("Add opponents"));
}

#[test]
fn a_saved_run_keeps_the_flags_that_reproduce_it() {
    let lab = Lab::new();
    let page = lab.rps("tournament rock paper --sandbox off --save a.run --format html").succeeded().stdout;
    assert!(page.contains("--sandbox off"));
    assert_eq!(lab.rps("report a.run --format html").stdout, page);
}
