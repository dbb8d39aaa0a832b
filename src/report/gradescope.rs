//! Gradescope's `results.json`.

use rps_lab_course::grade::Grade;
use serde::Serialize;

use super::feedback::{on_function, public_overview};

#[derive(Serialize)]
struct Results {
    /// Work that could not be judged has none, and no tests either, so that Gradescope records no mark.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    output: String,
    /// So that what a program printed is never taken for HTML.
    output_format: &'static str,
    test_output_format: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tests: Vec<Test>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    leaderboard: Vec<LeaderboardEntry>,
}

#[derive(Serialize)]
struct LeaderboardEntry {
    name: String,
    value: f64,
}

#[derive(Serialize)]
struct Test {
    name: String,
    score: f64,
    max_score: f64,
    output: String,
    visibility: &'static str,
}

/// One submission's results, for [`write_json`](super::write_json): 100 points, and a test for each function.
pub fn gradescope(grade: &Grade) -> impl Serialize + use<> {
    let (mut tests, mut exact_total, mut hundredths_given) = (Vec::new(), 0.0, 0.0);
    // A teacher marks parts by hand in Gradescope itself, which adds those points to ours.
    let is_judged = grade.unjudged.is_none() || grade.waits_for_teacher();
    for function in grade.functions.iter().filter(|function| is_judged && !function.earned.is_nan()) {
        // Rounding the running total makes the parts add up to the mark.
        exact_total += function.earned;
        let hundredths = (exact_total * 100.0).round() - hundredths_given;
        hundredths_given += hundredths;
        let output = if grade.problem.is_some() { "not run.".into() } else { on_function(grade, function) };
        let visibility = if function.hidden { "after_published" } else { "visible" };
        tests.push(Test {
            name: function.name.clone(),
            score: hundredths / 100.0,
            max_score: function.marks,
            output,
            visibility,
        });
    }
    let leaderboard = grade.functions.iter().filter(|function| !function.hidden).filter_map(|function| {
        Some(LeaderboardEntry {
            name: function.name.clone(),
            value: (function.score?.mean * 10.0).round() / 10.0,
        })
    });
    Results {
        score: is_judged.then_some(if grade.waits_for_teacher() {
            hundredths_given / 100.0
        } else {
            grade.mark
        }),
        output: public_overview(grade),
        output_format: "text",
        test_output_format: "text",
        tests,
        leaderboard: leaderboard.collect(),
    }
}
