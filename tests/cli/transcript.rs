//! The prose that a lab's commands printed, which is compared with a snapshot when the lab is dropped.
//!
//! `INSTA_UPDATE=always cargo test` renews the snapshots.

use std::cell::Cell;
use std::fmt;
use std::sync::LazyLock;

use parking_lot::Mutex;
use regex_lite::Regex;

thread_local! {
    /// A test may have several labs, one after another.
    static SNAPSHOTS_TAKEN: Cell<u32> = const { Cell::new(0) };
}

pub struct Transcript {
    test: String,
    text: Mutex<String>,
}

impl Transcript {
    pub fn of_this_test() -> Self {
        Self {
            test: std::thread::current().name().unwrap_or_default().replace("::", "__"),
            text: Mutex::default(),
        }
    }

    pub fn add(&self, command: &str, printed: &str) {
        static LAB_FOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"/\S*?/\.tmp\w{6}").unwrap());
        *self.text.lock() += &LAB_FOLDER.replace_all(&format!("$ {command}\n{printed}\n"), "$$LAB");
    }
}

impl Drop for Transcript {
    fn drop(&mut self) {
        let text = self.text.get_mut();
        if text.is_empty() || std::thread::panicking() {
            return;
        }
        let name = match SNAPSHOTS_TAKEN.replace(SNAPSHOTS_TAKEN.get() + 1) {
            0 => self.test.clone(),
            earlier => format!("{}-{}", self.test, earlier + 1),
        };
        insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(name, text);
        });
    }
}

impl fmt::Debug for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.test)
    }
}
