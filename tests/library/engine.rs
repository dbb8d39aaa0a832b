//! The engine gives the same results however it batches matches, and stops when it is asked to.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;
use rps_lab::{
    Backend, Cancel, Cause, Error, ErrorKind, Fault, MatchSeed, Move, Player, Result, Round, RunContext,
    Seat, Settings, Stream, Tournament, TournamentResult,
};

/// Plays at random, and fails on a draw below `risk`.
#[derive(Clone)]
struct FaultyPlayer {
    width: usize,
    risk: f64,
    failure: Result<Cause>,
    widest: Arc<AtomicUsize>,
}

fn faulty(width: usize, risk: f64, failure: Result<Cause>) -> FaultyPlayer {
    FaultyPlayer { width, risk, failure, widest: Arc::default() }
}

impl Backend for FaultyPlayer {
    fn start(&self, matches: &[MatchSeed], _: &RunContext) -> Result<Box<dyn Seat>> {
        self.widest.fetch_max(matches.len(), Ordering::Relaxed);
        Ok(Box::new(FaultySeat {
            player: self.clone(),
            streams: matches.iter().map(MatchSeed::stream).collect(),
        }))
    }

    fn fingerprint(&self) -> Result<String> {
        Ok(String::new())
    }

    fn width(&self) -> usize {
        self.width
    }

    fn can_forfeit(&self) -> bool {
        true
    }
}

struct FaultySeat {
    player: FaultyPlayer,
    streams: Vec<Stream>,
}

impl Seat for FaultySeat {
    fn choose(&mut self, moves: &mut [Move]) -> Result<Option<Fault>> {
        for (rng, thrown) in self.streams.iter_mut().zip(moves) {
            if rng.unit() < self.player.risk {
                return self.player.failure.clone().map(|cause| Some(Fault::new(cause, "failed at random")));
            }
            *thrown = rng.uniform_move();
        }
        Ok(None)
    }

    fn observe(&mut self, _: &[Round]) {}
}

fn against_markov(player: FaultyPlayer, settings: Settings) -> Result<TournamentResult> {
    let players = vec![Player::from_backend("faulty", player), Player::parse("markov")?];
    Tournament::new(players).matches(40).play(&settings.rounds(20))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(60))]

    #[test]
    fn width_and_threads_change_no_result_even_with_faults(
        width in 2..50usize,
        jobs in 1..4usize,
        seed: u64,
        risk in prop::sample::select(vec![0.0, 0.002, 0.02]),
        cause in prop::sample::select(vec![Cause::Crash, Cause::Timeout]),
    ) {
        let play = |width, jobs| {
            let results = against_markov(faulty(width, risk, Ok(cause)), Settings::new().seed(seed).jobs(jobs));
            serde_json::to_string(&results.unwrap()).unwrap()
        };
        prop_assert_eq!(play(width, jobs), play(1, 1));
    }
}

#[test]
fn a_player_gets_the_width_that_it_likes() {
    let player = faulty(16, 0.0, Ok(Cause::Crash));
    against_markov(player.clone(), Settings::new().jobs(1)).unwrap();
    assert_eq!(player.widest.load(Ordering::Relaxed), 16);
}

#[test]
fn matches_that_fit_in_one_batch_need_no_trial() {
    let player = faulty(40, 0.0, Ok(Cause::Crash));
    against_markov(player.clone(), Settings::new().jobs(1)).unwrap();
    assert_eq!(player.widest.load(Ordering::Relaxed), 40);
}

#[test]
fn a_players_error_ends_the_run_and_is_no_forfeit() {
    let player = faulty(8, 0.02, Err(Error::new(ErrorKind::System, "the model is gone")));
    assert_eq!(against_markov(player, Settings::new().seed(1)).unwrap_err().to_string(), "the model is gone");
}

/// Settings that cancel their own run at its first report of progress.
fn cancelling() -> Settings {
    let cancel = Cancel::new();
    Settings::new().cancel(cancel.clone()).on_progress(move |_, _| cancel.cancel())
}

#[test]
fn each_kind_of_run_can_be_cancelled_and_the_next_one_works() {
    let field = || Player::parse_all(["biased", "never-repeat", "react"]).unwrap();
    let one = |form| Player::parse(form).unwrap();
    type PlayRun<'a> = &'a dyn Fn(&Settings) -> Result<()>;
    let runs: [PlayRun; 7] = [
        &|settings| Tournament::new(field()).play(settings).map(drop),
        &|settings| rps_lab::Match::new(one("markov"), one("rock")).play(settings).map(drop),
        &|settings| {
            rps_lab::Match::new(one("biased"), one("random"))
                .play(&settings.clone().rounds(1 << 18))
                .map(drop)
        },
        &|settings| rps_lab::Evaluate::new(one("markov"), field()).play(settings).map(drop),
        &|settings| rps_lab::Compare::new(one("rock"), one("markov"), field()).play(settings).map(drop),
        &|settings| rps_lab::analyze(field(), settings).map(drop),
        &|settings| rps_lab::improve(one("rock"), vec![one("cycle")], settings).map(drop),
    ];
    for run in runs {
        assert_eq!(run(&cancelling().jobs(1)).unwrap_err().kind(), ErrorKind::Interrupted);
        run(&Settings::new()).unwrap();
    }
}

#[test]
#[cfg(unix)]
fn cancelling_does_not_wait_for_a_bot_that_hangs() {
    let (cancel, hour) = (Cancel::new(), std::time::Duration::from_secs(3_600));
    let settings = Settings::new().cancel(cancel.clone()).start_time(hour);
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(200));
        cancel.cancel();
    });
    let play =
        |form, settings| rps_lab::Match::new(Player::parse(form)?, Player::parse("rock")?).play(settings);
    assert_eq!(play("cmd:sleep 3600", &settings).unwrap_err().kind(), ErrorKind::Interrupted);
    assert_eq!(play("cmd:yes P", &Settings::new()).unwrap().score, 1_000);
}
