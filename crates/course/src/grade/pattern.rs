//! What the failures of one function have in common.

use rps_lab_core::text::excerpt;

use super::miss::Miss;
use super::prompts::Prompts;
use crate::file::{Case, Expected};

/// A sentence such as "every failure follows a tie". `results` has every open case of one part.
pub fn describe(results: &[(&Case, Option<Miss>)], prompts: &Prompts) -> Option<String> {
    let misses: Vec<&Miss> = results.iter().filter_map(|result| result.1.as_ref()).collect();
    if misses.len() < 2 {
        return None;
    }
    if let Some(answer) = constant_answer(results) {
        let verb =
            if matches!(results[0].0.expected, Some(Expected::Returns(_))) { "returns" } else { "prints" };
        return Some(format!("it always {verb} `{}`", excerpt(&answer)));
    }
    if misses.iter().all(|miss| miss.is_only_printed) {
        return Some("it prints the right answer, but it has to `return` it".into());
    }
    let features = shared_features(results).join(" and ");
    let Some(symptom) = shared_symptom(results, &misses, prompts) else {
        return (!features.is_empty()).then(|| format!("every failure {features}"));
    };
    Some(if !features.is_empty() {
        format!("in a case that {features}, it {symptom}")
    } else if misses.len() < results.len() {
        format!("where it fails, it {symptom}")
    } else {
        format!("it {symptom}")
    })
}

fn constant_answer(results: &[(&Case, Option<Miss>)]) -> Option<String> {
    let answer = |(case, miss): &(&Case, Option<Miss>)| match miss {
        None => case.expected.as_ref().map(Expected::plain),
        Some(miss) => Some(miss.printed.clone()).filter(|_| miss.problem.is_none() && !miss.is_only_prompts),
    };
    let first = answer(results.first()?).filter(|first| !first.is_empty())?;
    results.iter().all(|result| answer(result).as_ref() == Some(&first)).then_some(first)
}

/// What the code does in every case that it fails, as a phrase that can follow "it".
fn shared_symptom(results: &[(&Case, Option<Miss>)], misses: &[&Miss], prompts: &Prompts) -> Option<String> {
    let symptom = |case: &Case, miss: &Miss| match (&miss.problem, &case.expected) {
        _ if miss.has_timed_out => Some("never ends. Look for a loop whose condition stays true".to_owned()),
        (Some(problem), _) => Some(problem.clone()),
        _ if miss.is_only_prompts => Some("prints the right answer, but with other text around it".into()),
        _ if !miss.printed.is_empty() || miss.returned.is_some() => None,
        (_, Some(Expected::Returns(_))) => Some("returns nothing".into()),
        _ => Some("prints nothing".into()),
    };
    let mut symptoms = results.iter().filter_map(|(case, miss)| Some(symptom(case, miss.as_ref()?)));
    let shared = symptoms.next()?.filter(|first| symptoms.all(|other| other.as_ref() == Some(first)));
    let skips_checks =
        results[0].0.may_exit_with_error && misses.iter().all(|miss| prompts.is_verdict(&miss.printed));
    shared.or(skips_checks.then(|| "accepts a letter that is not a move".into()))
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
    use super::*;
    use crate::file::ExerciseFile;

    /// Of `strategy3`, failed where `fails(player, result, own, their)`.
    fn pattern(fails: impl Fn(u8, u8, u8, u8) -> bool) -> Option<String> {
        let exercise = ExerciseFile::assignment();
        let mut results = Vec::new();
        for case in &exercise.parts[2].cases {
            let n: Vec<u8> = case.input(3).split_whitespace().map(|word| word.parse().unwrap()).collect();
            let miss = Miss { printed: case.input(3), ..Miss::default() };
            results.push((case, fails(n[1], n[2], n[3], n[4]).then_some(miss)));
        }
        describe(&results, &Prompts::new(&exercise, false))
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
