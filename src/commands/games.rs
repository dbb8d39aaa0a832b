//! What recorded games show: each player's pattern, and which strategies they follow.

use std::path::PathBuf;

use rps_lab_core::conditions::VERSION;
use rps_lab_core::error::Result;
use rps_lab_core::limits;
use rps_lab_core::settings::Settings;
use rps_lab_records::{
    ALL, Account, Contrast, Examiner, Fit, Forecasts, GroupAccount, Pattern, Per, Person, Record,
};
use rps_lab_runs::players::{Player, name_apart};
use rps_lab_runs::schedule::preflight;
use serde::{Deserialize, Serialize};

use super::phase::Phase;
use super::{Command, Entrant, GameTables, Output, analyze};

/// Beyond this many groups, the pairs of them are too many to read.
const MOST_CONTRASTED: usize = 30;

/// The options of [`fit`].
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct FitStrategies {
    /// Recorded games: tables, two lines of moves or Kaggle replays, or folders or zips of them
    #[cfg_attr(feature = "cli", arg(value_name = "FILE", required = true))]
    pub files: Vec<PathBuf>,
    /// The finite-state strategies that the players may follow
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PLAYER", num_args = 1.., default_values = ["@classic", "random"]))]
    pub candidates: Vec<Entrant>,
    /// How to read the games
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub tables: GameTables,
}

impl Command for FitStrategies {
    type Result = GroupedFit;

    fn run(self, output: &Output, settings: &Settings) -> Result<GroupedFit> {
        let candidates = Entrant::players(&self.candidates, settings)?;
        let records = self.tables.read(&self.files, settings)?;
        output.check([])?;
        fit_groups(&records, candidates, self.tables.per, settings)
    }
}

/// What [`explain_games`] finds for one player in one game.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct GameExplanation {
    /// The game's name, or `(all)` for a person with several games.
    pub game: String,
    /// The player's name.
    pub player: String,
    /// The rounds in which the player made a move.
    pub rounds: u64,
    /// The rounds that are recorded with no move by the player.
    pub missed: u64,
    /// The rounds that are not recorded at all. Those that a filter left out do not count.
    pub absent: u64,
    /// The score in each tenth of the game, in the rounds where both moves are known.
    pub phases: Vec<Phase>,
    /// The patterns in the moves. The figures score forecasts of the recorded moves, and do not say what an
    /// opponent would win.
    #[serde(flatten)]
    pub account: Account,
    /// The release of rps-lab that made the result.
    pub version: &'static str,
}

/// The pattern in each record's moves, and how well it forecasts them.
///
/// ```
/// use rps_lab::{Move, Record, Round, Settings};
///
/// let rounds: Vec<Round> = (0..40).map(|i| Round::new(Move::ALL[i % 3], Move::ALL[i / 2 % 3])).collect();
/// let found = rps_lab::explain_games(&[Record::new("final", "Ana", &rounds)], &Settings::new())?;
/// assert_eq!((found[0].account.pattern.name(), found[0].account.worth), ("step", 95.0));
/// # Ok::<(), rps_lab::Error>(())
/// ```
pub fn explain_games(records: &[Record], settings: &Settings) -> Result<Vec<GameExplanation>> {
    explain_people(&Person::all(records, Per::Game), settings)
}

pub(super) fn explain_people(people: &[Person], settings: &Settings) -> Result<Vec<GameExplanation>> {
    settings.validate(u64::MAX)?;
    let progress = settings.progress(people.iter().map(|person| person.records.len() as u64).sum());
    settings.in_parallel(people, |person| {
        let mut examiner = Examiner::default();
        for record in &person.records {
            examiner.add_game(&record.throws, &Forecasts::of(&record.throws, &settings.cancel)?);
            progress.advance(1);
        }
        let total = |count: fn(&Record) -> u64| person.records.iter().copied().map(count).sum();
        Ok(GameExplanation {
            game: person.game().into(),
            player: person.name().into(),
            rounds: total(Record::rounds),
            missed: total(Record::missed),
            absent: total(Record::absent),
            phases: if let [only] = person.records[..] { phases_of(only) } else { Vec::new() },
            account: examiner.account(),
            version: VERSION,
        })
    })
}

/// What [`explain_groups`] finds.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct GroupExplanation {
    /// The result for each person.
    pub players: Vec<GameExplanation>,
    /// Everyone together.
    pub pooled: GroupAccount,
    /// The result for each value of the grouping column. Without that column, everyone is in one group.
    pub groups: Vec<GroupAccount>,
    /// Each pair of groups, if there are at most 30 groups.
    pub contrasts: Vec<Contrast>,
    /// The release of rps-lab that made the result.
    pub version: &'static str,
}

/// The table of a pattern for everyone, and for each group that [`RecordLayout::by`](crate::RecordLayout::by) made.
///
/// Without a `pattern`, each group gets the pattern that predicts its moves best. `per` may be `None`, unless a
/// name is in several games.
///
/// ```
/// use rps_lab::{Move, Pattern, Per, Record, Round, Settings};
///
/// let always = |name, own: Move| Record::new("final", name, &[Round::new(own, Move::Rock); 30]);
/// let records = [always("Ana", Move::Rock), always("Bo", Move::Paper)];
/// let found = rps_lab::explain_groups(&records, Some(Pattern::named("bias")?), Per::Game, &Settings::new())?;
/// assert_eq!(found.pooled.table[0].shares.map(|share| share.mean), [0.5, 0.5, 0.0]);
/// # Ok::<(), rps_lab::Error>(())
/// ```
pub fn explain_groups(
    records: &[Record],
    pattern: Option<Pattern>,
    per: impl Into<Option<Per>>,
    settings: &Settings,
) -> Result<GroupExplanation> {
    let everyone = Person::counted(records, per.into(), settings)?;
    let members = Person::by_group(&everyone)?;
    let players = explain_people(&everyone, settings)?;
    let pooled = GroupAccount::of(ALL, &everyone, pattern, settings)?;
    let accounts = members.iter().map(|(name, people)| GroupAccount::of(name, people, pattern, settings));
    let groups = if members.is_empty() { vec![pooled.clone()] } else { accounts.collect::<Result<_>>()? };
    let contrasts = if members.len() > MOST_CONTRASTED {
        settings.warn(&format!(
            "pairs of groups are not compared when there are more than {MOST_CONTRASTED} groups; \
             choose fewer groups with --where"
        ));
        Vec::new()
    } else {
        Contrast::all(&members, pooled.pattern, settings)?
    };
    Ok(GroupExplanation { players, pooled, groups, contrasts, version: VERSION })
}

fn phases_of(record: &Record) -> Vec<Phase> {
    let phase = |part: std::ops::Range<u64>| {
        let throws = &record.throws[part.start as usize..part.end as usize];
        let score: i64 =
            throws.iter().filter_map(|throw| throw.both()).map(|round| round.outcome().score()).sum();
        Phase {
            from: throws[0].round.into(),
            to: throws[throws.len() - 1].round.into(),
            mean: score as f64,
            ci95: None,
        }
    };
    let is_scored = record.throws.iter().any(|throw| throw.both().is_some());
    Phase::bounds(record.throws.len() as u64).filter(|_| is_scored).map(phase).collect()
}

/// The maximum-likelihood shares of finite-state `candidates` among the players of `records`.
///
/// It is an error if a name is in several games, since that may be one person or several. [`fit_groups`] takes
/// a [`Per`] that says which.
///
/// ```
/// use rps_lab::{Move, Player, Record, Round, Settings};
///
/// let always = |own: Move| Record::new("final", own.to_string().as_str(), &[Round::new(own, Move::Rock); 30]);
/// let records = [Move::Rock, Move::Rock, Move::Rock, Move::Paper].map(always);
/// let found = rps_lab::fit(&records, Player::parse_all(["rock", "paper"])?, &Settings::new())?;
/// assert!((found.shares["rock"].share - 0.75).abs() < 1e-9 && found.tremble == 0.0);
/// # Ok::<(), rps_lab::Error>(())
/// ```
pub fn fit(records: &[Record], candidates: Vec<Player>, settings: &Settings) -> Result<Fit> {
    fit_groups(records, candidates, None, settings).map(|found| found.pooled)
}

/// What [`fit_groups`] finds.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct GroupedFit {
    /// Everyone together.
    #[serde(flatten)]
    pub pooled: Fit,
    /// The fit for each value of the grouping column, if there is one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupFit>,
}

/// The fit to one group's moves alone.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct GroupFit {
    /// The group's value in the grouping column.
    pub group: String,
    /// The group's own shares of the strategies, and its rate of random mistakes (the tremble).
    #[serde(flatten)]
    pub fit: Fit,
}

/// As [`fit`], with a choice of what counts as one person, and also for each group that
/// [`RecordLayout::by`](crate::RecordLayout::by) made.
pub fn fit_groups(
    records: &[Record],
    mut candidates: Vec<Player>,
    per: impl Into<Option<Per>>,
    settings: &Settings,
) -> Result<GroupedFit> {
    settings.validate(u64::MAX)?;
    limits::check("the number of candidates", candidates.len() as u64, limits::CANDIDATES)?;
    name_apart(&mut candidates)?;
    preflight::build(&candidates, settings)?;
    let (candidates, left_out) = preflight::solvable(candidates, settings);
    let named = candidates.iter().map(analyze::named).collect::<Result<Vec<_>>>()?;
    let everyone = Person::counted(records, per.into(), settings)?;
    let of_group = |(name, people): &(&str, Vec<Person>)| {
        Ok(GroupFit { group: (*name).into(), fit: Fit::of(people, &named, settings)? })
    };
    let groups = Person::by_group(&everyone)?.iter().map(of_group).collect::<Result<_>>()?;
    let mut pooled = Fit::of(&everyone, &named, settings)?;
    pooled.left_out = left_out;
    Ok(GroupedFit { pooled, groups })
}
