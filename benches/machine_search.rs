//! `improve --states` beside plain simulated annealing that gets ten times the time, on random pools.
//!
//! The annealer here shares no code with the library. It changes one throw or transition at a time, scores every
//! opponent afresh, and cools geometrically.

use std::time::{Duration, Instant};

use rps_lab::{Improve, Machine, Player, Settings, Stream};

const ROUNDS: usize = 1_000;
const POOLS: u64 = 2;
const SCORES: [[f64; 3]; 3] = [[0.0, -1.0, 1.0], [1.0, 0.0, -1.0], [-1.0, 1.0, 0.0]];

/// For each state: its chance of each move, and its next state by its own move and the other's.
type Opponent = Vec<([f64; 3], [[usize; 3]; 3])>;
/// For each state: its move, and its next state by the opponent's move.
type Candidate = Vec<(usize, [usize; 3])>;

fn below(count: usize, rng: &mut Stream) -> usize {
    (rng.unit() * count as f64) as usize
}

fn opponent(states: usize, is_mixed: bool, rng: &mut Stream) -> Opponent {
    let state = |_| {
        let only = below(3, rng);
        let weights = [0, 1, 2]
            .map(|thrown| if is_mixed { -(1.0 - rng.unit()).ln() } else { f64::from(thrown == only) });
        let total: f64 = weights.iter().sum();
        (weights.map(|weight| weight / total), [[(); 3]; 3].map(|row| row.map(|()| below(states, rng))))
    };
    (0..states).map(state).collect()
}

fn as_player(opponent: &Opponent) -> Player {
    let mut text = String::from("start = \"s0\"\n");
    for (number, ([rock, paper, scissors], next)) in opponent.iter().enumerate() {
        text += &format!(
            "[states.s{number}]\nplay = {{ rock = {rock:?}, paper = {paper:?}, scissors = {scissors:?} }}\n"
        );
        for (own, theirs) in (0..9).map(|round| (round / 3, round % 3)) {
            text += &format!(
                "next.{}{} = \"s{}\"\n",
                &"RPS"[own..=own],
                &"RPS"[theirs..=theirs],
                next[own][theirs]
            );
        }
    }
    Player::from_machine("random-machine", Machine::from_toml(&text).expect("the file is valid"))
}

/// Plays until a pair of states comes again.
fn against_pure(candidate: &Candidate, opponent: &Opponent) -> f64 {
    let (mut met, mut sums, mut own, mut state) = ([0; 64], [0.0; 65], 0, 0);
    let mut played = 0;
    while met[8 * own + state] == 0 {
        played += 1;
        met[8 * own + state] = played;
        let (thrown, theirs) =
            (candidate[own].0, opponent[state].0.iter().position(|&chance| chance > 0.0).unwrap_or(0));
        sums[played] = sums[played - 1] + SCORES[thrown][theirs];
        (own, state) = (candidate[own].1[theirs], opponent[state].1[theirs][thrown]);
    }
    let start = met[8 * own + state] - 1;
    let (cycles, rest) = ((ROUNDS - start) / (played - start), (ROUNDS - start) % (played - start));
    cycles as f64 * (sums[played] - sums[start]) + sums[start + rest]
}

/// Follows the chances of the pairs of states until they settle.
fn against_mixed(candidate: &Candidate, opponent: &Opponent) -> f64 {
    let (mut chances, mut total) = ([0.0; 64], 0.0);
    chances[0] = 1.0;
    for played in 1..=ROUNDS {
        let (mut later, mut score) = ([0.0; 64], 0.0);
        for (own, (thrown, next)) in candidate.iter().enumerate() {
            for (state, (play, their_next)) in opponent.iter().enumerate() {
                for theirs in 0..3 {
                    let chance = chances[8 * own + state] * play[theirs];
                    score += chance * SCORES[*thrown][theirs];
                    later[8 * next[theirs] + their_next[theirs][*thrown]] += chance;
                }
            }
        }
        total += score;
        if chances.iter().zip(later).map(|(now, later)| f64::abs(now - later)).sum::<f64>() < 1e-8 {
            return total + score * (ROUNDS - played) as f64;
        }
        chances = later;
    }
    total
}

fn anneal(states: usize, score: impl Fn(&Candidate) -> f64, time: Duration, rng: &mut Stream) -> f64 {
    let mut candidate =
        Candidate::from_iter((0..states).map(|_| (below(3, rng), [(); 3].map(|()| below(states, rng)))));
    let (started, mut current) = (Instant::now(), score(&candidate));
    let mut best = current;
    while started.elapsed() < time {
        let temperature = 30.0 * 0.01f64.powf(started.elapsed().div_duration_f64(time));
        for _ in 0..100 {
            let state = below(states, rng);
            let before = candidate[state];
            match below(4, rng) {
                3 => candidate[state].0 = (before.0 + 1 + below(2, rng)) % 3,
                theirs => candidate[state].1[theirs] = below(states, rng),
            }
            match score(&candidate) {
                changed if changed - current > temperature * rng.unit().ln() => {
                    (current, best) = (changed, best.max(changed))
                }
                _ => candidate[state] = before,
            }
        }
    }
    best
}

fn main() {
    println!("opponents  their states  mixed  K  seconds      rps  annealing");
    for (count, their_states, is_mixed, states) in [
        (8, 4, false, 4),
        (8, 4, false, 8),
        (20, 5, false, 6),
        (20, 5, false, 8),
        (5, 3, true, 4),
        (5, 3, true, 8),
    ] {
        let compare = |seed: u64| {
            let rng = &mut Stream::new(seed);
            let pool = Vec::from_iter((0..count).map(|_| opponent(their_states, is_mixed, rng)));
            let search = Improve::new(
                Player::parse("rock").expect("it is built in"),
                pool.iter().map(as_player).collect(),
            );
            let started = Instant::now();
            let found = search
                .states(states as u64)
                .play(&Settings::new().seed(seed).jobs(1))
                .expect("the pool is valid");
            let (time, against) = (started.elapsed(), if is_mixed { against_mixed } else { against_pure });
            let score = |candidate: &Candidate| {
                pool.iter().map(|one| against(candidate, one)).sum::<f64>() / count as f64
            };
            let [ours, theirs] =
                [found.machine.expect("it was asked for").expected, anneal(states, score, 10 * time, rng)];
            println!(
                "{count:9}  {their_states:12}  {is_mixed:5}  {states}  {:7.1}  {ours:7.2}  {theirs:9.2}",
                time.as_secs_f64()
            );
        };
        std::thread::scope(|scope| (1..=POOLS).for_each(|seed| drop(scope.spawn(move || compare(seed)))));
    }
}
