//! Why a player scores as it does: where its points go, and what can be read in its moves.

use std::ops::Range;

use serde::Serialize;

use crate::conditions::Conditions;
use crate::engine::ForfeitSummary;
use crate::error::Result;
use crate::game::Round;
use crate::left_out::LeftOut;
use crate::limits;
use crate::players::Player;
use crate::records::{Account, Examiner, Forecasts, Throw};
use crate::schedule::plan::{Plan, Subjects};
use crate::schedule::preflight;
use crate::schedule::runner::Runner;
use crate::settings::Settings;
use crate::stats::{Average, Estimate, Sample, Sums};

const PHASES: u64 = 10;

/// Plays one player against a pool, and examines its moves.
///
/// ```
/// use rps_lab::{Explain, Player, Settings};
///
/// let explain = Explain::new(Player::parse("stick-or-win")?, Player::parse_all(["random"])?);
/// let found = explain.play(&Settings::new().rounds(100).seed(1))?;
/// assert_eq!((found.account.pattern.name(), found.account.predictable), ("outcome", true));
/// # Ok::<(), rps_lab::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Explain {
    player: Player,
    pool: Vec<Player>,
    matches: u64,
}

/// The result of an [`Explain`] run.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The player's name.
    pub player: String,
    /// How the run was played.
    #[serde(flatten)]
    pub conditions: Conditions,
    /// Matches against each opponent.
    pub matches: u64,
    /// The score a match, averaged over the opponents.
    pub score: Estimate,
    /// That score, by part of the match.
    pub phases: Vec<Phase>,
    /// That score, by opponent, worst first.
    pub opponents: Vec<OpponentScore>,
    /// What its moves show.
    #[serde(flatten)]
    pub account: Account,
    /// Every forfeit on either side, summed by bot, opponent and cause.
    pub forfeits: Vec<ForfeitSummary>,
    /// Those who were named or found, and did not play.
    pub left_out: Vec<LeftOut>,
    #[serde(skip)]
    pub(crate) command: Option<String>,
    /// The same as in `conditions`.
    #[serde(skip)]
    pub seed: u64,
    /// The same as in `conditions`.
    #[serde(skip)]
    pub rounds: u64,
    /// The same as in `conditions`.
    #[serde(skip)]
    pub noise: f64,
}

/// The score in one part of a match.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Phase {
    /// Its first round.
    pub from: u64,
    /// Its last round.
    pub to: u64,
    /// Points in those rounds, a match. The phases add up to the score.
    pub mean: f64,
    /// The 95% interval of `mean`; `None` for a single match.
    pub ci95: Option<[f64; 2]>,
}

/// The score against one opponent.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct OpponentScore {
    /// The opponent's name.
    pub name: String,
    /// The player's score a match.
    #[serde(flatten)]
    pub score: Estimate,
}

impl Phase {
    /// The parts of so many rounds, counted from 0.
    pub(super) fn bounds(rounds: u64) -> impl Iterator<Item = Range<u64>> {
        let parts = PHASES.min(rounds);
        (0..parts).map(move |part| part * rounds / parts..(part + 1) * rounds / parts)
    }
}

impl Explain {
    /// 10 matches against each of `pool`.
    pub fn new(player: Player, pool: Vec<Player>) -> Self {
        Self { player, pool, matches: 10 }
    }

    /// Matches against each opponent.
    pub fn matches(self, matches: u64) -> Self {
        Self { matches, ..self }
    }

    /// Plays them.
    pub fn play(self, settings: &Settings) -> Result<Explanation> {
        let (mut subject, mut pool, matches) = ([self.player], self.pool, self.matches);
        limits::check_setting("matches", matches, limits::MATCHES)?;
        limits::check_setting("rounds", settings.rounds, limits::ROUNDS)?;
        let run = preflight::prepare(&mut subject, &mut pool, settings)?;
        let (pool, left_out) = preflight::working(&subject, pool, &run)?;
        let ([player], seed, rounds) = (&subject, settings.seed_or_fresh(), settings.rounds);
        let players = [&subject[..], &pool].concat();
        let subjects = Subjects { count: 1, label: None, has_walkovers: true };
        let plan = Plan::new(&players, seed, matches, settings)?.with(subjects);
        let (mut runner, mut examiner) = (Runner::new(&plan, &players, &run)?, Examiner::default());
        // By opponent and then by phase, with the whole score last.
        let mut sums = vec![vec![Sums::default(); Phase::bounds(rounds).count() + 1]; pool.len()];
        let examine = |played: &[Round]| {
            let throws = Throw::all(played);
            Ok((Forecasts::of(&throws, &settings.cancel)?, throws))
        };
        runner.play_and_examine(examine, |[_, opponent], score, examined| {
            examined.iter().for_each(|(forecasts, throws)| examiner.add_game(throws, forecasts));
            let by_phase = scores_by_phase(score, &examined.map_or(Vec::new(), |(_, throws)| throws), rounds);
            for (sums, score) in sums[opponent - 1].iter_mut().zip(by_phase.into_iter().chain([score])) {
                sums.record(score, 1);
            }
        })?;

        let sample = |opponent: usize, phase: usize, length| {
            Sample::new(sums[opponent][phase], runner.ledger.walkover(opponent).is_some(), length)
        };
        let average = |phase: usize, length: u64| {
            let samples = Vec::from_iter((0..pool.len()).map(|opponent| sample(opponent, phase, length)));
            Average::of(&samples).map_or(Estimate::around(0.0, None), Average::estimate)
        };
        let phase = |(number, part): (usize, Range<u64>)| {
            let Estimate { mean, ci95 } = average(number, part.end - part.start);
            Phase { from: part.start + 1, to: part.end, mean, ci95 }
        };
        let phases: Vec<Phase> = Phase::bounds(rounds).enumerate().map(phase).collect();
        let against = |(place, opponent): (usize, &Player)| OpponentScore {
            name: opponent.name().into(),
            score: sample(place, phases.len(), rounds).estimate(),
        };
        let mut opponents: Vec<OpponentScore> = pool.iter().enumerate().map(against).collect();
        opponents.sort_by(|a, b| a.score.mean.total_cmp(&b.score.mean).then(a.name.cmp(&b.name)));
        let words = ["explain", player.form(), "--against"].into_iter().chain(pool.iter().map(Player::form));
        let command = plan.conditions().command(words);
        Ok(Explanation {
            player: player.name().into(),
            conditions: plan.conditions(),
            seed,
            rounds,
            noise: settings.noise,
            matches,
            score: average(phases.len(), rounds),
            phases,
            opponents,
            account: examiner.account(),
            forfeits: plan.pairs().flat_map(|pair| runner.forfeits(pair)).collect(),
            left_out,
            command: command.map(|command| format!("{command} --matches {matches}")),
        })
    }
}

/// Rounds that a forfeit left unplayed count as the forfeit rule has them, and the last phase takes any remainder.
fn scores_by_phase(score: i64, throws: &[Throw], rounds: u64) -> Vec<i64> {
    let points = |round: u64| Some(throws.get(round as usize)?.both()?.outcome().score());
    let unplayed = (score - (0..rounds).map_while(points).sum::<i64>()).signum();
    let in_part = |part: Range<u64>| part.map(|round| points(round).unwrap_or(unplayed)).sum::<i64>();
    let mut scores = Vec::from_iter(Phase::bounds(rounds).map(in_part));
    let remainder = score - scores.iter().sum::<i64>();
    *scores.last_mut().expect("a match has a round") += remainder;
    scores
}
