//! Every combination of the values to try.

use std::collections::{BTreeMap, HashSet};

use crate::error::{Error, Result};
use crate::players::{Values, Variants};
use crate::text::{excerpt, grouped};

const MOST_CANDIDATES: u64 = 1_000;
/// Of a candidate and an opponent.
const MOST_PAIRS: u64 = 100_000;

/// A name, and its values.
pub type Axis = (String, Vec<String>);

/// Refuses a grid that is empty, too large or repeats a value. It runs nothing.
pub fn check(axes: &[Axis], opponents: usize) -> Result<()> {
    let refuse = |message: String| Err(Error::input(message).about("set"));
    if axes.is_empty() {
        return refuse("there is nothing to try; give a name and its values with `set`".into());
    }
    let size = axes.iter().fold(1u64, |size, (_, values)| size.saturating_mul(values.len() as u64));
    if size > MOST_CANDIDATES || size * opponents as u64 > MOST_PAIRS {
        let most = MOST_CANDIDATES.min(MOST_PAIRS / opponents.max(1) as u64);
        let pool = if most < MOST_CANDIDATES { " against so many opponents" } else { "" };
        let sizes: Vec<String> = axes.iter().map(|(_, values)| grouped(values.len() as u64)).collect();
        return refuse(format!(
            "`set` makes a grid of {} candidates, and the most{pool} is {}; try fewer values, or fewer names at once",
            sizes.join(" × "),
            grouped(most)
        ));
    }
    for (name, values) in axes {
        let (name, mut seen) = (excerpt(name), HashSet::new());
        if values.is_empty() || values.iter().any(String::is_empty) {
            return refuse(format!("`set` lacks a value for {name}; write them as in {name}=1,2,3"));
        }
        if let Some(value) = values.iter().find(|value| !seen.insert(*value)) {
            return refuse(format!("`set` gives {name} the value {} twice; remove one", excerpt(value)));
        }
    }
    Ok(())
}

/// The first combination has the first value of each name. The order of the names does not matter.
pub fn combinations(axes: &[Axis], variants: &Variants) -> Result<Vec<Values>> {
    let mut sorted = BTreeMap::new();
    for axis @ (name, _) in axes {
        if sorted.insert(variants.resolve(name)?, axis).is_some() {
            let name = excerpt(name);
            let message =
                format!("`set` names {name} twice; give all its values at once, as in {name}=1,2,3");
            return Err(Error::input(message).about("set"));
        }
    }
    let mut grid = vec![Values::new()];
    for (name, values) in sorted.into_values() {
        let mut wider = Vec::new();
        for partial in &grid {
            for value in values {
                let mut combination = partial.clone();
                combination.insert(name.clone(), value.clone());
                wider.push(combination);
            }
        }
        grid = wider;
    }
    Ok(grid)
}

/// `NAME=A,B`. A comma within brackets or quotes belongs to its value, as in `[1,2],[3,4]`.
#[cfg(feature = "cli")]
pub fn axis(text: &str) -> std::result::Result<Axis, String> {
    let parts = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
    let (name, list) = parts.ok_or("expected a name and its values, such as order=1,2,3")?;
    let (mut values, mut start, mut closers) = (Vec::new(), 0, Vec::new());
    for (at, c) in list.char_indices() {
        match (c, closers.last()) {
            (_, Some(&closer)) if c == closer => drop(closers.pop()),
            (_, Some('"' | '\'')) => {}
            ('(', _) => closers.push(')'),
            ('[', _) => closers.push(']'),
            ('{', _) => closers.push('}'),
            // An apostrophe within a word opens nothing.
            ('"' | '\'', _) if !list[..at].ends_with(char::is_alphanumeric) => closers.push(c),
            (',', None) => {
                values.push(list[start..at].trim().to_owned());
                start = at + 1;
            }
            _ => {}
        }
    }
    if let Some(closer) = closers.last().filter(|_| list[start..].contains(',')) {
        return Err(format!("a closing {closer} is missing, so it is unclear which commas part the values"));
    }
    values.push(list[start..].trim().to_owned());
    Ok((name.trim().into(), values))
}
