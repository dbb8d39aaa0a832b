//! What the failures of one function have in common.

use rps_lab_core::text::excerpt;

use super::attempt::Miss;
use super::cases::{Case, Exercise};
use super::prompts::answer_within;

pub const ONLY_PROMPTS: &str = "has the right answer, but with other text around it";

/// A sentence such as "every failure follows a tie". `results` has every case of the function.
pub fn describe(results: &[(&Case, Option<Miss>)]) -> Option<String> {
    let misses: Vec<&Miss> = results.iter().filter_map(|result| result.1.as_ref()).collect();
    if misses.len() < 2 {
        return None;
    }
    if let Some(answer) = constant_answer(results) {
        let verb = if results[0].0.call.is_some() { "returns" } else { "prints" };
        return Some(format!("it {verb} `{}` whatever the input", excerpt(answer)));
    }
    let mut clauses = shared_features(results);
    let is_verdict = |miss: &&Miss| answer_within(&miss.printed, Exercise::Judge).is_some();
    let skips_checks = results[0].0.may_exit_with_error && misses.iter().all(is_verdict);
    clauses
        .extend(shared_symptom(&misses).or(skips_checks.then(|| "takes a wrong letter for a move".into())));
    (!clauses.is_empty()).then(|| format!("every failure {}", clauses.join(" and ")))
}

fn constant_answer<'a>(results: &'a [(&Case, Option<Miss>)]) -> Option<&'a str> {
    let answer = |(case, miss): &'a (&Case, Option<Miss>)| match miss {
        None => Some(case.expected.as_str()),
        Some(miss) => Some(miss.printed.as_str()).filter(|_| miss.problem.is_none() && !miss.is_only_prompts),
    };
    let first = answer(results.first()?).filter(|first| !first.is_empty())?;
    results.iter().all(|result| answer(result) == Some(first)).then_some(first)
}

fn shared_symptom(misses: &[&Miss]) -> Option<String> {
    let symptom = |miss: &Miss| match &miss.problem {
        Some(problem) => Some(problem.clone()),
        None if miss.is_only_prompts => Some(ONLY_PROMPTS.into()),
        None => miss.printed.is_empty().then(|| "prints nothing".into()),
    };
    let first = symptom(misses.first()?)?;
    misses.iter().all(|miss| symptom(miss).as_ref() == Some(&first)).then_some(first)
}

/// At most two features that every failure has, and that best set the failures apart from the passes.
fn shared_features(results: &[(&Case, Option<Miss>)]) -> Vec<String> {
    let failed: Vec<&Case> =
        results.iter().filter(|result| result.1.is_some()).map(|result| result.0).collect();
    let mut shared = failed[0].features.clone();
    shared.retain(|feature| failed.iter().all(|case| case.features.contains(feature)));
    let mut suspects: Vec<&Case> = results.iter().map(|result| result.0).collect();
    let mut chosen = Vec::new();
    while chosen.len() < 2 {
        let count = |feature: &String| suspects.iter().filter(|case| case.features.contains(feature)).count();
        let narrowest = shared.iter().min_by_key(|feature| count(feature));
        let Some(feature) = narrowest.filter(|feature| count(feature) < suspects.len()) else { break };
        suspects.retain(|case| case.features.contains(feature));
        chosen.push(feature.clone());
    }
    // A few scattered failures always share something by chance.
    if 4 * failed.len() >= suspects.len() { chosen } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::super::cases;
    use super::*;

    /// Of `strategy3`, failed where `fails(player, result, own, their)`.
    fn pattern(fails: impl Fn(u8, u8, u8, u8) -> bool) -> Option<String> {
        let cases = cases::of_parts(&crate::file::ExerciseFile::assignment().parts, false);
        let mut results = Vec::new();
        for case in cases.iter().filter(|case| case.function == "strategy3") {
            let n: Vec<u8> = case.input.split_whitespace().map(|word| word.parse().unwrap()).collect();
            let miss = Miss { printed: case.input.clone(), ..Miss::default() };
            results.push((case, fails(n[1], n[2], n[3], n[4]).then_some(miss)));
        }
        describe(&results)
    }

    #[test]
    fn a_bug_is_named_by_when_it_strikes() {
        assert_eq!(pattern(|_, result, _, _| result == 0).unwrap(), "every failure follows a tie");
        assert_eq!(
            pattern(|player, result, _, _| player == 2 && result != 0).unwrap(),
            "every failure comes as player 2 and follows a win or a loss"
        );
        assert_eq!(
            pattern(|player, result, _, their| result == 3 - player && their == 3).unwrap(),
            "every failure follows a loss and follows their scissors"
        );
    }

    #[test]
    fn scattered_failures_have_no_pattern() {
        assert_eq!(pattern(|_, _, _, _| true), None);
        assert_eq!(
            pattern(|p, r, own, their| [[1, 0, 1, 1], [1, 2, 2, 3]].contains(&[p, r, own, their])),
            None
        );
    }
}
