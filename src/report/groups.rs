//! The sentences about groups of people.

use rps_lab_core::machine::Word;
use rps_lab_core::sort::Sort;
use rps_lab_core::stats::Estimate;
use rps_lab_core::text::{counted, grouped};
use rps_lab_records::{Contrast, GroupAccount, Pattern};

use super::explanation::percent;
use super::words::signed;
use crate::commands::GroupExplanation;

pub const MEANS: &str =
    "Each figure is a mean over people of each person's own figure, with a 95% confidence interval.";
pub const METHOD: &str = "Information is what the pattern tells about the next move: 0 bits for nothing, and 1.585 bits for all of it. \
    Worth scores the pattern's forecasts of the recorded moves, in points for each 100 moves. It does not say what \
    an opponent would win, because people can react.";

/// A table's cell may be empty, and a group's name should not be.
pub fn name(group: &str) -> &str {
    if group.is_empty() { "(empty)" } else { group }
}

pub fn people(count: u64) -> String {
    format!("{} {}", grouped(count), if count == 1 { "person" } else { "people" })
}

/// Whether the groups are anything other than everyone together.
pub fn has_groups(found: &GroupExplanation) -> bool {
    found.groups.iter().any(|group| group.group != found.pooled.group)
}

pub fn headline(GroupAccount { pattern, information, people: count, .. }: &GroupAccount) -> String {
    match pattern.name() {
        "none" => format!("No simple pattern shows in the moves of {}.", people(*count)),
        name => format!(
            "For {}, the pattern “{name}” tells {information:.3} bits about the next move. In this pattern, {}.",
            people(*count),
            pattern.summary()
        ),
    }
}

/// What a keyword such as `stick` stands for. The name of a move needs no explaining.
pub fn meaning(choice: &str) -> Option<String> {
    let word = Word::ALL[Word::ABSOLUTE.len()..].iter().find(|word| word.name() == choice)?;
    Some(word.meaning().replace("your", "the player's"))
}

/// The keywords in the tables of these patterns, each with its meaning.
pub fn key(patterns: impl IntoIterator<Item = Pattern>) -> Option<String> {
    let mut frames = Vec::from_iter(patterns.into_iter().map(|pattern| pattern.choices()));
    frames.order_by(Ord::cmp);
    frames.dedup();
    let lines =
        frames.iter().flatten().filter_map(|choice| Some(format!("“{choice}” is {}", meaning(choice)?)));
    Some(Vec::from_iter(lines).join("; ")).filter(|key| !key.is_empty()).map(|key| format!("Here, {key}."))
}

pub fn share(Estimate { mean, ci95 }: Estimate) -> String {
    let range = ci95.map(|[low, high]| format!(" ({:.0}-{:.0})", 100.0 * low, 100.0 * high));
    percent(mean) + &range.unwrap_or_default()
}

pub fn bits(mean: f64, ci95: Option<[f64; 2]>) -> String {
    let range = ci95.map(|[low, high]| format!(" ({low:.3} to {high:.3})"));
    format!("{mean:.3}") + &range.unwrap_or_default()
}

pub fn points(mean: f64, ci95: Option<[f64; 2]>) -> String {
    let range = ci95.map(|[low, high]| format!(" ({} to {})", signed(low, 1), signed(high, 1)));
    signed(mean, 1) + &range.unwrap_or_default()
}

/// Which groups differ beyond chance, clearest first: a sentence for all, and one for each of up to `most` pairs.
pub fn contrasts(all: &[Contrast], most: usize) -> Option<(String, Vec<String>)> {
    let mut clear = Vec::from_iter(all.iter().filter(|one| one.is_significant()));
    clear.order_by(|a, b| a.p_value.partial_cmp(&b.p_value).unwrap_or(std::cmp::Ordering::Equal));
    let pairs = counted(all.len() as u64, "pair");
    let who_differs = match (clear.len(), all.len()) {
        (0, 1) => "The two groups do not differ".into(),
        (_, 1) => "The two groups differ".into(),
        (0, _) => format!("Of {pairs} of groups, none differs"),
        (1, _) => format!("Of {pairs} of groups, 1 differs"),
        (several, _) => format!("Of {pairs} of groups, {several} differ"),
    };
    let mut summary = format!(
        "{who_differs} in the pattern “{}” by more than chance explains. This is a permutation test, which allows \
         for the number of shares and pairs that were compared. Add --format json to see every difference.",
        all.first()?.pattern.name()
    );
    let untestable = all.iter().filter(|one| !one.could_be_significant()).count() as u64;
    if untestable > 0 {
        let pairs = counted(untestable, "pair");
        summary +=
            &format!(" In {pairs}, the people are too few or too alike for the test to find any difference.");
    }
    let sentence = |one: &&Contrast| {
        let ([first, second], [row, choice]) = (one.groups.each_ref().map(|group| name(group)), one.clearest);
        let (row, Estimate { mean, ci95 }) = (&one.table[row], one.table[row].shares[choice]);
        let [low, high] = ci95.unwrap_or([mean; 2]).map(|end| signed(100.0 * end, 1));
        format!(
            "{first} compared with {second}: {}, the share of “{}” is {} percentage points ({low} to {high}).",
            row.when,
            row.choices[choice],
            signed(100.0 * mean, 1)
        )
    };
    Some((summary, clear.iter().take(most).map(sentence).collect()))
}
