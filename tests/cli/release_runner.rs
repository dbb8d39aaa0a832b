//! Runs the commands that were recorded with a release, and compares what they print now.
//!
//! A later release may add JSON keys, CSV columns at the end, and entries to `rps list`.

use serde_json::{Value, json};

use crate::lab::{Lab, Run, items, text};

/// Values that a release got wrong, as the name of a case and JSON pointers into its output. Say why beside each.
/// In a CSV, the pointer is `/ROW/COLUMN`, both from 0.
const CORRECTED_SINCE: &[(&str, &[&str])] = &[
    // None of four people follows this candidate. The interval ended at 38%, but a share of 38% gives such a
    // sample one time in seven.
    ("built-ins/fit-defaults", &["/shares/stick-or-switch/ci95/1"]),
    ("built-ins/fit-defaults-csv", &["/3/6", "/7/6", "/11/6", "/15/6"]),
    // The search left out the rules that throw at random, and a known strategy scored more than its best.
    ("improve", &["/best/expected", "/best/strategy"]),
    ("built-ins/improve", &["/best/best_response", "/best/ci95", "/best/expected", "/best/strategy"]),
    // The changes now include throwing a fixed move.
    ("improve-file", &["/edits"]),
    // These programs have no functions, and a note now says that they were tested through `main`.
    ("exercises/class-csv", &["/2/11", "/3/11"]),
    ("exercises/prompts-csv", &["/1/11"]),
    // Every match of this pair had one score, and the interval missed the exact mean.
    (
        "bots/functions",
        &["/pairs/1/ci95", "/pairs/1/may_miss_rare_outcome", "/standings/2/ci95", "/standings/3/ci95"],
    ),
];

/// Stands for prose or a figure of the champion's. It must still be there, but it may change.
const ANY: &str = "(any)";

pub fn cases(lab: &Lab, file: &str) -> Vec<Value> {
    let cases: Vec<Value> = lab.read(file).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(!cases.is_empty(), "no cases in {file}");
    cases
}

/// A line for each value in `old` that `new` lacks or has changed.
fn differences(old: &Value, new: Option<&Value>, pointer: &str, corrected: &[&str]) -> Vec<String> {
    let within = |key: &str, old: &Value, new: Option<&Value>| {
        differences(old, new, &format!("{pointer}/{key}"), corrected)
    };
    match (old, new) {
        (_, None) => vec![format!("{pointer} is gone")],
        _ if corrected.contains(&pointer) => vec![],
        (_, Some(new)) if old == ANY && !new.is_null() => vec![],
        // The recordings kept these two kinds of prose.
        (_, Some(Value::String(_))) if pointer.ends_with("/summary") || pointer.ends_with("/advice") => {
            vec![]
        }
        (Value::Object(old), Some(Value::Object(new))) => {
            old.iter().flat_map(|(key, old)| within(key, old, new.get(key))).collect()
        }
        (Value::Array(old), Some(Value::Array(new))) if old.len() == new.len() => {
            (0..old.len()).flat_map(|i| within(&i.to_string(), &old[i], new.get(i))).collect()
        }
        // As text, so that 0.0 differs from -0.0.
        (_, Some(new)) if format!("{old}") == format!("{new}") => vec![],
        (_, Some(new)) => vec![format!("{pointer} was {old}, and is {new}")],
    }
}

/// Matches `separator` outside quotes. Unlike a CSV reader, this leaves the quotes to be compared.
fn unquoted(separator: char) -> impl FnMut(char) -> bool {
    let mut quoted = false;
    move |c| {
        quoted ^= c == '"';
        c == separator && !quoted
    }
}

/// Each row as an object keyed by column number, so that only columns at the end may be added.
fn csv_rows(csv: &str) -> Value {
    let cells = |row: &str| {
        row.split(unquoted(',')).enumerate().map(|(i, cell)| (i.to_string(), cell)).collect::<Value>()
    };
    csv.split(unquoted('\n')).map(cells).collect()
}

/// `fit` searches until its figures settle, so their last digits depend on the path that the search takes.
fn round_to_eight_places(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            *value = json!(format!("{:.8}", number.as_f64().unwrap()))
        }
        Value::Array(all) => all.iter_mut().for_each(round_to_eight_places),
        Value::Object(all) => all.values_mut().for_each(round_to_eight_places),
        _ => {}
    }
}

/// Drops the built-ins, aliases and parameters that the release did not list.
fn drop_additions(old: &Value, new: &mut Value) {
    let name = |entry: &Value| entry.get("name").unwrap_or(entry).clone();
    let Some(entries) = new.as_array_mut() else { return };
    entries.retain(|entry| items(old).iter().any(|known| name(known) == name(entry)));
    for (known, entry) in items(old).iter().zip(entries).filter(|(known, _)| known.is_object()) {
        for key in ["aliases", "parameters"] {
            if let (Some(old), Some(new)) = (known.get(key), entry.get_mut(key)) {
                drop_additions(old, new);
            }
        }
    }
}

pub fn changes(case: &Value, run: &Run) -> Vec<String> {
    let name = text(&case["name"]);
    if case["status"] != run.status {
        return vec![format!("{name}: the exit status was {}, and now {run:?}", case["status"])];
    }
    let (mut old, mut new) = match (case.get("json"), case.get("csv")) {
        (Some(json), _) => (json.clone(), run.json()),
        (_, Some(csv)) => (csv_rows(text(csv)), csv_rows(&run.stdout)),
        _ => (case["text"].clone(), json!(run.stdout)),
    };
    if matches!(name, "list" | "built-ins/list") {
        drop_additions(&old, &mut new);
    }
    if name == "built-ins/fit" {
        [&mut old, &mut new].into_iter().for_each(round_to_eight_places);
    }
    let corrected = CORRECTED_SINCE.iter().find(|entry| entry.0 == name).map_or(&[][..], |entry| entry.1);
    differences(&old, Some(&new), "", corrected).iter().map(|change| format!("{name}: {change}")).collect()
}

/// Runs the file's cases in order, in one folder.
#[track_caller]
pub fn assert_unchanged(lab: &Lab, file: &str) {
    let run = |case: &Value| changes(case, &lab.shell(text(&case["command"])));
    let changes: Vec<String> = cases(lab, file).iter().flat_map(run).collect();
    assert!(changes.is_empty(), "changed since the release, in {file}:\n{}", changes.join("\n"));
}

#[test]
fn the_comparison_allows_additions_and_corrections_and_nothing_else() {
    let old = json!({"a": [1, {"b": null}], "c": 0.0});
    let count = |new: Value, corrected: &[&str]| differences(&old, Some(&new), "", corrected).len();
    assert_eq!(count(json!({"a": [1, {"b": null, "new": 1}], "c": 0.0}), &[]), 0);
    assert_eq!(count(json!({"a": [2, {}], "c": -0.0}), &[]), 3);
    assert_eq!(count(json!({"a": [1, {"b": null}, 3], "c": 0}), &[]), 2);
    assert_eq!(count(json!({"a": [2, {"b": null}]}), &["/a/0", "/c"]), 1);

    let count = |new: &str| differences(&csv_rows("a,b\n1,2\n"), Some(&csv_rows(new)), "", &[]).len();
    assert_eq!([count("a,b,c\n1,2,3\n"), count("a,c,b\n1,3,2\n"), count("a,b\n")], [0, 2, 1]);

    let count = |new: &str| differences(&csv_rows("(any),1"), Some(&csv_rows(new)), "", &[]).len();
    assert_eq!([count("\"a,\nb\",1"), count("a,2")], [0, 1]);
    let count = |new: Value| differences(&json!({"a": ANY}), Some(&new), "", &[]).len();
    assert_eq!([count(json!({"a": "new"})), count(json!({"a": null})), count(json!({}))], [0, 1, 1]);

    let mut list = json!([{"name": "new"}, {"name": "old", "aliases": ["y", "x"]}]);
    let old = json!([{"name": "old", "aliases": ["x"]}]);
    drop_additions(&old, &mut list);
    assert_eq!(list, old);
}
