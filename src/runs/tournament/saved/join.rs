//! Several saved runs as one.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use super::dependencies::Dependencies;
use super::format::{self, Lines};
use crate::error::{Error, Result};
use crate::runs::tournament::ledger::{Ledger, Segment, Segments};
use crate::runs::tournament::plan::Plan;

pub fn join(files: &[&Path]) -> Result<(Plan, Ledger)> {
    let mut joined: Option<(Plan, Ledger, &Path)> = None;
    let mut overlapping: HashMap<usize, Vec<Segment>> = HashMap::new();
    let mut dependencies = Dependencies::default();
    for &file in files {
        read(file, |plan, lines| {
            let (first, ledger, first_file) =
                joined.get_or_insert_with(|| (plan.clone(), Ledger::new(plan), file));
            plan.check_same(first).map_err(|error| {
                error.at(format_args!("it is not the same tournament as {}", first_file.display()))
            })?;
            lines.records(plan, &mut dependencies, |pair, segment| {
                if (1..segment.sums.count).contains(&ledger.pairs[pair].overlap(&segment)) {
                    overlapping.entry(pair).or_default();
                }
                ledger.add(pair, segment);
            })
        })?;
    }
    let nothing = || {
        Error::input(format!(
            "{} no results yet; resume the tournament first",
            match files {
                [file] => format!("{} holds", file.display()),
                _ => "these files hold".into(),
            }
        ))
    };
    let (plan, mut ledger, _) = joined.ok_or_else(nothing)?;
    if overlapping.is_empty() {
        return Ok((plan, ledger));
    }
    // Sums cannot be cut, so where records overlap in part, all of that pair's are weighed afresh.
    for &file in files {
        read(file, |plan, lines| {
            lines.records(plan, &mut dependencies, |pair, segment| {
                overlapping.get_mut(&pair).into_iter().for_each(|all| all.push(segment.clone()))
            })
        })?;
    }
    for (pair, records) in overlapping {
        let settling = records.iter().find(|record| record.walkover().is_some()).cloned();
        ledger.pairs[pair] = Segments::default();
        settling.into_iter().chain(widest_disjoint(records)).for_each(|segment| ledger.add(pair, segment));
    }
    Ok((plan, ledger))
}

/// A file that was cut off before its plan holds no results, and is passed over.
fn read(file: &Path, mut take: impl FnMut(&Plan, &mut Lines) -> Result<()>) -> Result<()> {
    let opened = File::open(file).map_err(|cause| Error::file("read", file, cause))?;
    let parsed = format::read(opened).and_then(|bytes| {
        let decoded = format::decode(&bytes);
        let mut lines = Lines::new(&decoded)?;
        loop {
            lines.plan()?.map_or(Ok(()), |plan| take(&plan, &mut lines))?;
            if !lines.next_run() {
                return Ok(());
            }
        }
    });
    parsed.map_err(|error| error.at(file.display()))
}

/// Weighted interval scheduling: the records that cover the most matches with no overlap.
fn widest_disjoint(mut records: Vec<Segment>) -> Vec<Segment> {
    records.sort_by_key(Segment::end);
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
