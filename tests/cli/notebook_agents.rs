//! Notebooks that write several agents, and bots that were written for older libraries.

use serde_json::json;

use crate::lab::{Lab, named, text};

fn notebook(lab: &Lab, more: &[&str]) {
    let agent = |name, throw| format!("%%writefile {name}.py\ndef agent(obs, conf): return {throw}");
    let sources = [agent("stone", 0), agent("mine", 1), agent("shears", 2)];
    let sources = sources.iter().map(String::as_str).chain(more.iter().copied());
    let cells = Vec::from_iter(sources.map(|source| json!({"cell_type": "code", "source": source})));
    lab.write("agents.ipynb", json!({"cells": cells}).to_string());
}

#[test]
fn one_agent_can_be_named_and_all_of_them_are_a_pool() {
    let lab = Lab::new();
    notebook(&lab, &[]);
    assert_eq!(lab.json("match agents.ipynb:mine.py rock --rounds 7")["score"], 7);
    let found = lab.json("evaluate paper --against agents.ipynb --rounds 7 --matches 2");
    for (name, mean) in [("stone", 7.0), ("mine", 0.0), ("shears", -7.0)] {
        assert_eq!(named(&found["opponents"], name)["mean"], mean);
    }
    lab.rps("match agents.ipynb rock").refused();
    lab.rps("match agents.ipynb:mien.py rock").refused();
}

#[test]
fn a_skipped_cell_that_would_copy_or_edit_the_agent_is_named() {
    let lab = Lab::new();
    notebook(&lab, &["!sed -i s/1/2/ mine.py", "!cp stone.py submission.py", "!ls shears.py"]);
    let warnings = lab.rps("match agents.ipynb:mine.py rock --rounds 1").succeeded().stderr;
    assert!(warnings.contains("!sed -i s/1/2/ mine.py") && warnings.contains("!cp stone.py"), "{warnings}");
    assert!(!warnings.contains("!ls"), "{warnings}");
}

#[test]
fn a_crash_on_a_name_that_numpy_has_removed_gives_its_version_and_the_remedy() {
    let lab = Lab::new();
    lab.write("numpy.py", "__version__ = '9.1'\n");
    let detail = |body: &str| {
        lab.agent("bot.py", &format!("import numpy as np\nif obs.step: {body}\nreturn 0"));
        text(&lab.json("match bot.py rock")["forfeits"][0]["detail"]).to_owned()
    };
    let removed = detail("np.int(1)");
    assert!(removed.contains("numpy 9.1") && removed.contains("RPS_PYTHON"), "{removed}");
    assert!(!detail("None.upper()").contains("RPS_PYTHON"));
}
