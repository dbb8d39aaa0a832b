//! Why a player scores as it does: where its points go, and what can be read in its moves.

use std::ops::Range;

use serde::Serialize;

use crate::engine::{ForfeitSummary, Forfeits, Pairing, Played, Walkover};
use crate::error::Result;
use crate::game::Round;
use crate::left_out::LeftOut;
use crate::limits;
use crate::players::{Player, seat_names};
use crate::records::{Account, Examiner, Forecasts, Throw};
use crate::schedule::{preflight, reproduce};
use crate::settings::Settings;
use crate::stats::{Average, Estimate, Sample, Sums};

const PHASES: u64 = 10;
/// Matches are examined in order, so only about this many rounds are held at once.
const ROUNDS_HELD: u64 = 1 << 20;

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
    /// The seed, given or drawn.
    pub seed: u64,
    /// Rounds in a match.
    pub rounds: u64,
    /// The chance that a move slips. JSON leaves out 0.
    #[serde(skip_serializing_if = "crate::noise::is_none")]
    pub noise: f64,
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

/// The matches against one opponent.
struct Series<'a> {
    pairing: Pairing<'a>,
    /// The whole score comes last.
    phases: Vec<Sums>,
    forfeits: Forfeits,
    walkover: Option<Walkover>,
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
        let mut all = Vec::new();
        for opponent in &pool {
            let [own, theirs] = seat_names(player, opponent);
            let pairing = Pairing::new([player.backend()?, opponent.backend()?], [&own, &theirs], seed, &run);
            let phases = vec![Sums::default(); Phase::bounds(rounds).count() + 1];
            all.push(Series { pairing, phases, forfeits: Forfeits::default(), walkover: None });
        }
        let account = examine(&mut all, matches, settings)?;

        let sample = |series: &Series, phase: usize, length| {
            Sample::new(series.phases[phase], series.walkover.is_some(), length)
        };
        let average = |phase: usize, length: u64| {
            let samples = Vec::from_iter(all.iter().map(|series| sample(series, phase, length)));
            Average::of(&samples).map_or(Estimate::around(0.0, None), Average::estimate)
        };
        let phase = |(number, part): (usize, Range<u64>)| {
            let Estimate { mean, ci95 } = average(number, part.end - part.start);
            Phase { from: part.start + 1, to: part.end, mean, ci95 }
        };
        let phases: Vec<Phase> = Phase::bounds(rounds).enumerate().map(phase).collect();
        let against = |(opponent, series): (&Player, &Series)| OpponentScore {
            name: opponent.name().into(),
            score: sample(series, phases.len(), rounds).estimate(),
        };
        let mut opponents: Vec<OpponentScore> = pool.iter().zip(&all).map(against).collect();
        opponents.sort_by(|a, b| a.score.mean.total_cmp(&b.score.mean).then(a.name.cmp(&b.name)));
        let words = ["explain", player.form(), "--against"].into_iter().chain(pool.iter().map(Player::form));
        let command = reproduce::Conditions::new(pool.iter().chain([player]), settings).command(words, seed);
        Ok(Explanation {
            player: player.name().into(),
            seed,
            rounds,
            noise: settings.noise,
            matches,
            score: average(phases.len(), rounds),
            phases,
            opponents,
            account,
            forfeits: pool
                .iter()
                .zip(&all)
                .flat_map(|(opponent, series)| series.forfeits.summaries([player.name(), opponent.name()]))
                .collect(),
            left_out,
            command: command.map(|command| format!("{command} --matches {matches}")),
        })
    }
}

/// Plays every match. First matches go first, since they decide any walkover.
fn examine(all: &mut [Series], matches: u64, settings: &Settings) -> Result<Account> {
    let (opponents, mut examiner) = (all.len(), Examiner::default());
    let progress = settings.progress(matches * opponents as u64);
    let at_once = (ROUNDS_HELD / settings.rounds).clamp(1, 4_096).max(settings.jobs as u64) as usize;
    for indices in [0..1, 1..matches] {
        let mut waiting =
            indices.flat_map(|index| (0..opponents).map(move |opponent| (opponent, index))).peekable();
        while waiting.peek().is_some() {
            let group = Vec::from_iter(waiting.by_ref().take(at_once));
            let games = settings.in_parallel(&group, |&(opponent, index)| {
                all[opponent].play(index, settings).inspect(|_| progress.advance(1))
            })?;
            for ((opponent, index), game) in group.into_iter().zip(games) {
                game.iter().for_each(|game| examiner.add_game(&game.throws, &game.forecasts));
                all[opponent].record(index, game);
            }
        }
    }
    Ok(examiner.account())
}

struct Game {
    played: Played,
    throws: Vec<Throw>,
    forecasts: Forecasts,
}

impl Series<'_> {
    /// Nothing if it is forfeited unplayed.
    fn play(&self, index: u64, settings: &Settings) -> Result<Option<Game>> {
        if self.walkover.is_some() {
            return Ok(None);
        }
        let mut rounds: Vec<Round> = Vec::new();
        let played = self.pairing.confirmed(|| {
            rounds.clear();
            self.pairing.play(index, |round| rounds.push(round))
        })?;
        let throws = Throw::all(&rounds);
        Ok(Some(Game { played, forecasts: Forecasts::of(&throws, &settings.cancel)?, throws }))
    }

    /// Rounds that a forfeit left unplayed count as the forfeit rule has them, and the last phase takes any remainder.
    fn record(&mut self, index: u64, game: Option<Game>) {
        let rounds = self.pairing.rounds();
        let (score, throws) = match (game, &self.walkover) {
            (Some(Game { played, throws, .. }), _) => {
                let score = played.score(rounds);
                played.log_faults(index, &mut self.forfeits);
                (score, throws)
            }
            (None, walkover) => {
                self.forfeits
                    .merge(walkover.as_ref().map(|walkover| walkover.forfeits(1)).unwrap_or_default());
                (walkover.as_ref().map_or(0, |walkover| walkover.score(rounds)), Vec::new())
            }
        };
        let points = |round: u64| Some(throws.get(round as usize)?.both()?.outcome().score());
        let unplayed = (score - (0..rounds).map_while(points).sum::<i64>()).signum();
        let mut scores = Vec::from_iter(
            Phase::bounds(rounds)
                .map(|part| part.map(|round| points(round).unwrap_or(unplayed)).sum::<i64>()),
        );
        let remainder = score - scores.iter().sum::<i64>();
        *scores.last_mut().expect("a match has a round") += remainder;
        for (sums, score) in self.phases.iter_mut().zip(scores.into_iter().chain([score])) {
            sums.record(score, 1);
        }
        if index == 0 {
            self.walkover = Walkover::after(&self.forfeits);
        }
    }
}
