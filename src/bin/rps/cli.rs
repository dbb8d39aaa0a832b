//! The commands, and what `--help` says of each.

use clap::{Parser, Subcommand};

use super::{
    analyze, check, compare, duel, evaluate, evolve, explain, fit, grade, improve, judge, list, play, report,
    tournament, tune,
};

pub const GUIDE: &str = "\
rps: which rock-paper-scissors strategy is best, and why?

For everyone
  play         Play by hand, and learn your own habits
  match        One match between two players
  tournament   Everyone against everyone, with error bars
  explain      Why a player scores as it does, or what recorded games show
  report       Show or join saved runs
  list         The built-in strategies, and how to name other players

For students and teachers
  grade        Test solutions to the two exercises, or to freeCodeCamp's project
  analyze      Exact scores, openings and exploitability
  improve      The change of rule that helps a strategy most
  assignment   The first exercise: three strategies and a round scorer
  judge        The second: judge a game from two lines of moves

For bot authors
  check        Try a bot out and explain its problems
  compare      Did my change help?
  tune         Which values make it play best?

For researchers
  evaluate     Score one player against a pool, such as the RRPS benchmark's
  evolve       Which player survives in a population?
  fit          Which strategies do the people in these games follow?

Set up
  completions  Print completions for a shell
  man          Print the man page

Try `rps play` or `rps tournament`. `rps COMMAND --help` has options and examples.
";

/// Which rock-paper-scissors strategy is best, and why?
#[derive(Parser)]
#[command(
    name = "rps",
    version,
    max_term_width = 100,
    after_help = "Example:\n  rps tournament @classic markov"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play by hand, and learn your own habits
    #[command(after_help = "Examples:\n  rps play\n  rps play iocaine --best-of 7 --record game.txt")]
    Play(play::Args),
    /// One match between two players
    #[command(
        after_help = "Examples:\n  rps match cycle stick-or-win --open R,P\n  rps match bot.py champion --seed 1 --moves"
    )]
    Match(duel::Args),
    /// Everyone against everyone, with error bars
    #[command(
        after_help = "Examples:\n  rps tournament\n  rps tournament proj03.cpp:strategy4 @classic\n  rps tournament class.zip --function strategy4 --format html --output class.html"
    )]
    Tournament(tournament::Args),
    /// Show or join saved runs
    #[command(after_help = "Example:\n  rps report part-1.run part-2.run --format csv")]
    Report(report::Args),
    /// The built-in strategies, and how to name other players
    #[command(after_help = "Example:\n  rps list --format json")]
    List(list::Args),
    /// Exact scores, openings and exploitability of finite-state players
    #[command(
        alias = "analyse",
        after_help = "Examples:\n  rps analyze\n  rps analyze wary.toml --counter counter.toml"
    )]
    Analyze(analyze::Args),
    /// The change of rule that helps a strategy most
    #[command(after_help = "Example:\n  rps improve stick-or-win --against @classic --best best.toml")]
    Improve(improve::Args),
    /// Which player survives in a population?
    #[command(
        after_help = "Examples:\n  rps evolve rock paper scissors --shares 6,3,1 --payoff 2,0,-1\n  rps evolve @classic --process moran --population 50 --noise 0.01"
    )]
    Evolve(evolve::Args),
    /// Why a player scores as it does, or what recorded games show
    #[command(
        after_help = "Examples:\n  rps explain bot.py --against @classic --export pattern.toml\n  rps explain --games lab.csv --columns move=choice --codes 1,2,3"
    )]
    Explain(explain::Args),
    /// Which strategies do the people in these games follow?
    #[command(after_help = "Example:\n  rps fit lab.csv --candidates @classic copy random")]
    Fit(fit::Args),
    /// Try a bot out and explain its problems
    #[command(after_help = "Example:\n  rps check agent.py \"cmd:./my-bot --fast\"")]
    Check(check::Args),
    /// Score one player against a pool: return, exploitability and aggregate
    #[command(after_help = "Example:\n  rps evaluate agent.py --against @rrps --matches 100")]
    Evaluate(evaluate::Args),
    /// Did my change help?
    #[command(after_help = "Example:\n  rps compare old.py new.py --against @builtin")]
    Compare(compare::Args),
    /// Which values make a player play best?
    #[command(
        after_help = "Examples:\n  rps tune markov --set order=1,2,3 --set context=theirs,both\n  rps tune agent.py --set DECAY=0.8,0.9,0.99 --against @classic\n  rps tune \"cmd:./bot --depth {D}\" --set D=2,4,8    (the first value is the one to beat)"
    )]
    Tune(tune::Args),
    /// Three strategies and a round scorer, on integers from stdin
    #[command(after_help = "\
Input:
  1|2|3 PLAYER RESULT OWN THEIR   the next move of cycle, stick-or-switch or stick-or-win
  4 MOVE1 MOVE2                   the result of a round
Moves are 1 rock, 2 paper, 3 scissors. A result is 0 for a tie, else the winner's number.

Example:
  echo 4 1 2 | rps assignment

To test your own solution: rps grade assignment proj03.cpp")]
    Assignment,
    /// Judge a game from two lines of moves
    #[command(
        after_help = "Examples:\n  printf 'S P R\\nR R S\\n' | rps judge\n  rps judge game.txt --explain"
    )]
    Judge(judge::Args),
    /// Test solutions to either exercise, or to freeCodeCamp's project
    #[command(
        after_help = "Examples:\n  rps grade assignment proj03.cpp\n  rps grade judge ./my-judge\n  rps grade fcc RPS.py\n  rps grade assignment solutions/ --format csv --output marks.csv\n\n--move-time is the time for one case."
    )]
    Grade(grade::Args),
    /// Print completions for a shell
    #[command(
        after_help = "Example:\n  rps completions bash > ~/.local/share/bash-completion/completions/rps"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    #[command(after_help = "Example:\n  rps man | man -l -")]
    Man,
}
