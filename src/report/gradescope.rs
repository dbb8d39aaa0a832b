//! Gradescope's `results.json`.

use rps_lab_course::grade::Grade;
use serde::Serialize;

use super::feedback::{on_function, public_overview};

#[derive(Serialize)]
struct Results {
    score: f64,
    output: String,
    /// So that what a program printed is never taken for HTML.
    output_format: &'static str,
    test_output_format: &'static str,
    tests: Vec<Test>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    leaderboard: Vec<LeaderboardEntry>,
}

#[derive(Serialize)]
struct LeaderboardEntry {
    name: &'static str,
    value: f64,
}

#[derive(Serialize)]
struct Test {
    name: &'static str,
    score: f64,
    max_score: f64,
    output: String,
    visibility: &'static str,
}

/// One submission's results, for [`write_json`](super::write_json): 100 points, and a test for each function.
pub fn gradescope(grade: &Grade) -> impl Serialize + use<> {
    let (mut tests, mut exact_total, mut hundredths_given) = (Vec::new(), 0.0, 0.0);
    for function in &grade.functions {
        // Rounding the running total makes the parts add up to the mark.
        exact_total += function.earned;
        let hundredths = (exact_total * 100.0).round() - hundredths_given;
        hundredths_given += hundredths;
        let output = if grade.problem.is_some() { "not run.".into() } else { on_function(grade, function) };
        let visibility = if function.hidden { "after_published" } else { "visible" };
        tests.push(Test {
            name: function.name,
            score: hundredths / 100.0,
            max_score: function.marks,
            output,
            visibility,
        });
    }
    let leaderboard = grade.functions.iter().filter(|function| !function.hidden).filter_map(|function| {
        Some(LeaderboardEntry { name: function.name, value: (function.score?.mean * 10.0).round() / 10.0 })
    });
    Results {
        score: grade.mark,
        output: public_overview(grade),
        output_format: "text",
        test_output_format: "text",
        tests,
        leaderboard: leaderboard.collect(),
    }
}
