use rps_lab_core::engine::{Backend, Cause, Fault, RunContext, Seat};

use super::*;
use crate::interactive::Opponent;

fn players(forms: &str) -> Vec<Player> {
    Player::parse_all(forms.split(' ')).unwrap()
}

/// What each lane saw, step by step, with moves that depend on the lane's seed alone.
fn episodes(population: Vec<Player>, seed: u64, lanes: usize, jobs: usize) -> Vec<Vec<String>> {
    let mut games =
        Environment::new(population, lanes, 2, &Settings::new().rounds(7).seed(seed).jobs(jobs)).unwrap();
    let mut rng = Vec::from_iter((0..lanes).map(|lane| Stream::new(seed + lane as u64)));
    let mut seen = vec![Vec::new(); lanes];
    for _ in 0..40 {
        let forfeits = games.step(&Vec::from_iter(rng.iter_mut().map(Stream::uniform_move))).unwrap();
        for (lane, opponent) in games.opponents().enumerate() {
            let observation = &games.observations().as_slice()[4 * lane..][..4];
            let round = forfeits.iter().find(|forfeit| forfeit.0 == lane).map(|forfeit| forfeit.1.round);
            let (status, reward) = (games.statuses()[lane], games.rewards()[lane]);
            seen[lane].push(format!("{opponent} {observation:?} {status:?} {reward} {round:?}"));
        }
    }
    seen
}

/// Copies, in up to eight matches at once, and fails after losing twice running in any of them.
struct Fragile;
struct FragileSeat(Vec<(Move, u32)>);

impl Backend for Fragile {
    fn start(&self, matches: &[MatchSeed], _: &RunContext) -> Result<Box<dyn Seat>> {
        Ok(Box::new(FragileSeat(matches.iter().map(|seed| (seed.stream().uniform_move(), 0)).collect())))
    }

    fn fingerprint(&self) -> Result<String> {
        Ok(String::new())
    }

    fn width(&self) -> usize {
        8
    }

    fn can_forfeit(&self) -> bool {
        true
    }
}

impl Seat for FragileSeat {
    fn choose(&mut self, moves: &mut [Move]) -> Result<Option<Fault>> {
        moves.iter_mut().zip(&self.0).for_each(|(thrown, lane)| *thrown = lane.0);
        Ok(self.0.iter().any(|lane| lane.1 == 2).then(|| Fault::new(Cause::Crash, "lost twice")))
    }

    fn observe(&mut self, rounds: &[Round]) {
        for (lane, round) in self.0.iter_mut().zip(rounds) {
            *lane = (round.theirs, if round.outcome().score() < 0 { lane.1 + 1 } else { 0 });
        }
    }
}

#[test]
fn a_lane_plays_the_same_alone_and_among_others_on_any_threads() {
    let population = || {
        [players("biased markov stick-or-win"), vec![Player::from_backend("fragile", Fragile); 3]].concat()
    };
    let together = episodes(population(), 5, 24, 3);
    assert_eq!(together, episodes(population(), 5, 24, 1));
    for (lane, seen) in together.iter().enumerate() {
        assert_eq!(seen, &episodes(population(), 5 + lane as u64, 1, 1)[0]);
    }
    assert!(together.concat().iter().any(|step| step.contains("Forfeited 0 Some(")));
}

#[test]
fn an_opponent_plays_as_it_does_by_hand() {
    for form in ["never-repeat", "iocaine"] {
        let settings = Settings::new().rounds(50).seed(3);
        let mut games = Environment::new(players(form), 1, 1, &settings).unwrap();
        let mut opponent = Opponent::start(players(form).remove(0), &settings).unwrap();
        let mut rng = Stream::new(1);
        for _ in 0..50 {
            let (own, theirs) = (rng.uniform_move(), opponent.commit().unwrap().unwrap());
            opponent.reveal(own);
            games.step(&[own]).unwrap();
            assert_eq!(games.observations().as_slice(), [own.index() as u8, theirs.index() as u8]);
            assert_eq!(i64::from(games.rewards()[0]), own.against(theirs).score());
        }
    }
}

#[test]
fn observations_run_newest_first_and_start_again_a_step_after_the_end() {
    let mut games = Environment::new(players("scissors"), 1, 2, &Settings::new().rounds(2)).unwrap();
    for (thrown, seen, status) in [
        (Move::Rock, [0, 2, 3, 3], Status::Playing),
        (Move::Paper, [1, 2, 0, 2], Status::Finished),
        (Move::Rock, [3, 3, 3, 3], Status::Started),
    ] {
        games.step(&[thrown]).unwrap();
        assert_eq!((games.observations().as_slice(), games.statuses()[0]), (&seen[..], status));
    }
    assert!(games.step(&[]).is_err());
}

#[test]
fn a_copy_goes_on_as_the_original_does_wherever_it_was_made() {
    let settings = |seed| Settings::new().rounds(6).noise(0.2).seed(seed);
    let new =
        |seed| Environment::new(players("never-repeat iocaine markov cycle"), 5, 2, &settings(seed)).unwrap();
    let (mut games, mut copy, mut rng) = (new(1), new(100), Stream::new(1));
    for step in 0..40 {
        // So that the lanes are in different rounds.
        if step % 3 == 0 {
            games.reset(step % 5, None);
        }
        copy.restore(&games.snapshot().unwrap()).unwrap();
        for _ in 0..2 {
            let moves = [(); 5].map(|()| rng.uniform_move());
            games.step(&moves).and(copy.step(&moves)).unwrap();
            assert_eq!(games.snapshot().unwrap(), copy.snapshot().unwrap());
        }
    }
    let mut other = Environment::new(players("rock"), 5, 2, &settings(1)).unwrap();
    assert!(other.restore(&games.snapshot().unwrap()).unwrap_err().to_string().contains("have changed"));
}

#[test]
fn a_snapshot_that_is_refused_changes_nothing() {
    let settings = Settings::new().rounds(6).seed(1);
    let earlier = Player::of_builtin("champion", &rps_lab_core::strategies::CHAMPION_OF_1_2, "").unwrap();
    let new = |champion| Environment::new(vec![champion, Player::parse("cycle").unwrap()], 8, 1, &settings);
    let saved = new(earlier).unwrap().snapshot().unwrap();
    let mut games = new(Player::parse("champion").unwrap()).unwrap();
    games.step(&[Move::Paper; 8]).unwrap();
    let before = games.snapshot().unwrap();
    for (right, wrong) in [("\"version\":1", "\"version\":9"), ("\"state\":0", "\"state\":99")] {
        assert!(games.restore(&saved.replace(right, wrong)).is_err(), "{wrong}");
        assert_eq!(games.snapshot().unwrap(), before, "{wrong}");
    }
    games.restore(&saved).unwrap();
    assert_eq!(games.snapshot().unwrap(), saved);
}
