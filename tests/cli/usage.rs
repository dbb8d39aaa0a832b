use crate::lab::{Lab, items};

#[test]
fn the_guide_the_man_page_and_the_completions_cover_every_command() {
    let lab = Lab::new();
    let help = lab.rps("--help").stdout;
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&command| command != "help")
        .collect();
    assert!(commands.len() >= 15, "{commands:?}");
    let [guide, man, completions] =
        ["", "man", "completions bash"].map(|call| lab.rps(call).succeeded().stdout);
    for command in commands {
        assert!(
            guide.contains(&format!("\n  {command} "))
                && man.contains(&format!("RPS {}", command.to_uppercase()))
                && completions.contains(command)
        );
        let help = lab.rps(&format!("{command} --help")).succeeded().stdout;
        assert!(
            help.split("Example").nth(1).is_some_and(|examples| examples.contains(&format!("rps {command}"))),
            "{help}"
        );
    }
}

#[test]
fn every_listed_strategy_has_a_summary() {
    let list = Lab::new().json("list");
    assert!(
        items(&list).len() >= 19
            && items(&list).iter().all(|entry| entry["name"].is_string() && entry["summary"] != "")
    );
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let run = Lab::new()
        .shell("set -o pipefail; rps match rock paper --rounds 1e6 --moves | head -c 4")
        .succeeded();
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("rock", ""));
}
