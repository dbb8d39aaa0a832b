//! Joins several saved runs into one.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use rps_lab_core::error::{Error, Result};
use rps_lab_core::sort::Sort;
use rps_lab_files::{inputs, log};

use super::dependencies::Dependencies;
use super::format::{self, FileEnd, SavedLines};
use crate::schedule::plan::{Plan, Shard};
use crate::schedule::played::{PlayedMatches, Segment};

/// What a saved run holds.
pub struct Source<'a> {
    /// The prefix of its error messages.
    pub label: String,
    pub bytes: &'a [u8],
}

impl<'a> Source<'a> {
    pub fn new(label: impl Display, bytes: &'a [u8]) -> Self {
        Self { label: label.to_string(), bytes }
    }

    pub fn each_plan(&self, take: impl FnMut(Plan, &mut SavedLines) -> Result<()>) -> Result<FileEnd> {
        format::each_plan(&rps_lab_files::decode_own(self.bytes), take).map_err(|error| error.at(&self.label))
    }
}

pub fn join(files: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(Plan, PlayedMatches)> {
    let files = Vec::from_iter(files.into_iter().map(|file| file.as_ref().to_owned()));
    let read = |file: &PathBuf| {
        let opened = inputs::open(file).map_err(|cause| Error::file("read", file, cause))?;
        log::read(&opened, format::check_start).map_err(|error| error.at(file.display()))
    };
    let contents = files.iter().map(read).collect::<Result<Vec<_>>>()?;
    let sources = files.iter().zip(&contents).map(|(file, bytes)| Source::new(file.display(), bytes));
    join_sources(&sources.collect::<Vec<_>>())
}

pub fn join_sources(sources: &[Source]) -> Result<(Plan, PlayedMatches)> {
    let Some(Largest { plan, source: owner, has_grown }) = largest_plan(sources)? else {
        let subject = match sources {
            [source] => format!("{} holds", source.label),
            _ => "these files hold".into(),
        };
        return Err(Error::input(format!("{subject} no results yet; resume the run first")));
    };
    // Unless a run has gained players or matches, the plans must be the same. A difference is then a mistake
    // in one of the commands.
    let check = if has_grown { Plan::check_within } else { Plan::check_same };
    for source in sources {
        source.each_plan(|saved, _| {
            check(&saved, &plan).map_err(|error| {
                error.at(format_args!("it is not the same tournament as {}", sources[owner].label))
            })
        })?;
    }
    let (ledger, _) = add_up(sources, &plan, &mut Dependencies::default())?;
    Ok((plan, ledger))
}

struct Largest {
    plan: Plan,
    source: usize,
    has_grown: bool,
}

/// The largest plan in `sources`. In a tie, the latest plan of the first file wins, unless only another
/// file's run has grown.
fn largest_plan(sources: &[Source]) -> Result<Option<Largest>> {
    let size = |plan: &Plan| (plan.players.len(), plan.matches);
    let mut largest: Option<Largest> = None;
    for (source, contents) in sources.iter().enumerate() {
        let mut is_first = true;
        contents.each_plan(|plan, _| {
            let has_grown = !std::mem::take(&mut is_first) && plan.shard == Shard::WHOLE;
            let replaces = |known: &Largest| {
                let is_update = known.source == source && (has_grown || plan.shard == known.plan.shard);
                let wins_a_tie = is_update || has_grown && !known.has_grown;
                size(&plan) > size(&known.plan) || size(&plan) == size(&known.plan) && wins_a_tie
            };
            if largest.as_ref().is_none_or(replaces) {
                largest = Some(Largest { plan, source, has_grown });
            }
            Ok(())
        })?;
    }
    Ok(largest)
}

/// All the matches in `sources`, whose plans must be within `plan`, and how the last source ends.
pub fn add_up(
    sources: &[Source],
    plan: &Plan,
    dependencies: &mut Dependencies,
) -> Result<(PlayedMatches, FileEnd)> {
    let mut ledger = PlayedMatches::new(plan);
    let mut ending = FileEnd { is_torn: false, has_plan: false };
    let mut overlapping: HashMap<usize, Vec<Segment>> = HashMap::new();
    for source in sources {
        ending = source.each_plan(|saved, lines| {
            lines.records(&saved, plan, dependencies, |pair, segment| {
                if (1..segment.sums.count).contains(&ledger.pairs[pair].overlap(&segment)) {
                    overlapping.entry(pair).or_default();
                }
                ledger.add(pair, segment);
            })
        })?;
    }
    if overlapping.is_empty() {
        return Ok((ledger, ending));
    }
    // A sum cannot be split. So if some records of a pair partly overlap, choose again among all of that
    // pair's records.
    for source in sources {
        source.each_plan(|saved, lines| {
            lines.records(&saved, plan, dependencies, |pair, segment| {
                overlapping.get_mut(&pair).into_iter().for_each(|all| all.push(segment.clone()))
            })
        })?;
    }
    for (pair, records) in overlapping {
        let settling = records.iter().find(|record| record.walkover().is_some()).cloned();
        ledger.clear(pair);
        settling.into_iter().chain(widest_disjoint(records)).for_each(|segment| ledger.add(pair, segment));
    }
    Ok((ledger, ending))
}

/// Weighted interval scheduling: the records that cover the most matches with no overlap.
fn widest_disjoint(mut records: Vec<Segment>) -> Vec<Segment> {
    records.order_by_key(Segment::end);
    let ending_before = |index: usize| records.partition_point(|record| record.end() <= records[index].start);
    // `best[n]` is the most that the first n records can cover.
    let mut best = vec![0];
    for (index, record) in records.iter().enumerate() {
        best.push(best[index].max(best[ending_before(index)] + record.sums.count));
    }
    let (mut chosen, mut left) = (Vec::new(), records.len());
    while left > 0 {
        if best[left] == best[left - 1] {
            left -= 1;
        } else {
            chosen.push(records[left - 1].clone());
            left = ending_before(left - 1);
        }
    }
    chosen
}
