//! The Python files that a Jupyter notebook stands for.

use std::path::Path;

use serde_json::Value;

use crate::archive::{Files, inner_path};
use crate::error::{Error, Result};

/// Those that its `%%writefile` cells write. If none is Python, its other code cells make `main.py`.
pub fn files(json: &str) -> Result<Files> {
    let damaged = |cause: String| Error::input(format!("it is no Jupyter notebook ({cause}); save it again"));
    let notebook: Value = serde_json::from_str(json).map_err(|cause| damaged(cause.to_string()))?;
    let cells = notebook["cells"].as_array().ok_or_else(|| damaged("it has no `cells`".into()))?;
    let (mut files, mut script) = (Files::new(), String::new());
    for cell in cells.iter().filter(|cell| cell["cell_type"] == "code") {
        let code: String = match &cell["source"] {
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            whole => whole.as_str().unwrap_or("").into(),
        };
        match WriteFile::parse(&code) {
            Some(write) => write.apply(&mut files),
            None => script += &without_magics(&code),
        }
    }
    if !files.keys().any(|name| name.extension().is_some_and(|extension| extension == "py")) {
        files.insert("main.py".into(), script.into());
    }
    Ok(files)
}

/// A cell that starts with `%%writefile`.
pub struct WriteFile<'a> {
    arguments: Vec<String>,
    pub body: &'a str,
}

impl<'a> WriteFile<'a> {
    pub fn parse(cell: &'a str) -> Option<Self> {
        let cell = cell.trim_start();
        let (first, body) = cell.split_once('\n').unwrap_or((cell, ""));
        let arguments = first.strip_prefix("%%writefile").or_else(|| first.strip_prefix("%%file"))?;
        Some(Self { arguments: shlex::split(arguments).unwrap_or_default(), body })
    }

    fn apply(&self, files: &mut Files) {
        let target = Path::new(
            self.arguments.iter().rfind(|word| !word.starts_with('-')).map_or("main.py", String::as_str),
        );
        // Such as /kaggle/working/submission.py.
        let name =
            inner_path(target).unwrap_or_else(|| target.file_name().unwrap_or("main.py".as_ref()).into());
        let contents = files.entry(name).or_default();
        if !self.arguments.iter().any(|word| word == "-a" || word == "--append") {
            contents.clear();
        }
        contents.extend(self.body.bytes());
        if !self.body.ends_with('\n') {
            contents.push(b'\n');
        }
    }
}

/// Without the lines that only IPython understands, such as `!pip install` and `%matplotlib`.
fn without_magics(cell: &str) -> String {
    let first_word = cell.split_whitespace().next().unwrap_or("");
    if first_word.starts_with("%%") && !["%%time", "%%capture"].contains(&first_word) {
        return String::new();
    }
    let plain = |line: &str| {
        let code = line.trim_start();
        let command = code.trim_start_matches(['%', '!']);
        let is_magic = command.len() < code.len()
            && (code.starts_with('!') && !command.starts_with('=')
                || command.starts_with(char::is_alphabetic));
        if is_magic { format!("{}pass\n", &line[..line.len() - code.len()]) } else { format!("{line}\n") }
    };
    cell.lines().map(plain).collect()
}
