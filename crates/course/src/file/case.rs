//! One input, with its right answer.

use rps_lab_bots::calls::{CaseRequest, Question, Value};
use rps_lab_core::text::{excerpt, short_hash};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expected {
    Returns(Value),
    Prints(String),
}

#[derive(Debug, Clone)]
pub struct Case {
    pub question: Question,
    /// `None` until the teacher's solution has given it.
    pub expected: Option<Expected>,
    pub is_hidden: bool,
    /// A sentence on why a function should return that, with no full stop.
    pub reason: Option<String>,
    /// The input in words.
    pub situation: String,
    /// Facts about the case, each a phrase that can follow "every failure". The most informative come first.
    pub features: Vec<String>,
    /// Whether the `result` argument contradicts the two moves.
    pub is_impossible: bool,
    /// Whether a non-zero exit status is allowed. After "Moves invalid!", that is good practice and not a
    /// crash.
    pub may_exit_with_error: bool,
}

impl Case {
    pub fn new(question: Question, expected: Option<Expected>) -> Self {
        Self {
            question,
            expected,
            is_hidden: false,
            reason: None,
            situation: String::new(),
            features: Vec::new(),
            is_impossible: false,
            may_exit_with_error: false,
        }
    }

    pub fn call(function: &str, arguments: Vec<Value>, expected: Option<Expected>) -> Self {
        Self::new(Question::Call { function: function.into(), arguments }, expected)
    }

    /// Empty for a run of the whole program.
    pub fn arguments(&self) -> &[Value] {
        if let Question::Call { arguments, .. } = &self.question { arguments } else { &[] }
    }

    /// The whole program's input. For a call, that is the part's `number` and then the arguments, as the starter file's
    /// `main` reads them.
    pub fn input(&self, number: usize) -> String {
        match &self.question {
            Question::Run(input) => input.clone(),
            Question::Call { arguments, .. } => {
                format!(
                    "{number}{}\n",
                    String::from_iter(arguments.iter().map(|one| format!(" {}", one.plain())))
                )
            }
        }
    }

    /// The same call as a run of the whole program.
    pub fn through_main(&self, number: usize) -> Self {
        let expected = self.expected.as_ref().map(|expected| Expected::Prints(expected.plain()));
        Self { question: Question::Run(self.input(number)), expected, ..self.clone() }
    }

    /// The seed follows from the input alone, so it is the same in the students' copy of the exercise.
    pub fn request(&self) -> CaseRequest<'_> {
        let seed = u32::from_str_radix(&short_hash(self.input(0))[..7], 16).expect("a hash is hexadecimal");
        CaseRequest { question: &self.question, seed: seed + 1 }
    }

    /// The facts that a case has if nothing is known of what it means.
    pub fn with_plain_features(mut self, parameters: &[String]) -> Self {
        if !self.features.is_empty() {
            return self;
        }
        let named = parameters.iter().zip(self.arguments());
        let mut features =
            Vec::from_iter(named.map(|(name, value)| format!("has `{name}` equal to {value}")));
        if let [first, second] = self.arguments()
            && first == second
        {
            features.insert(0, "has two equal arguments".into());
        }
        features.extend(self.expected.iter().map(|expected| match expected {
            Expected::Returns(value) => format!("should have returned {value}"),
            Expected::Prints(text) => format!("should have printed `{}`", excerpt(text)),
        }));
        self.features = features;
        self
    }
}

impl Expected {
    /// White space around the text, and at the end of each line, makes no difference.
    pub fn printing(text: &str) -> Self {
        Self::Prints(Self::tidied(text))
    }

    pub fn tidied(text: &str) -> String {
        Vec::from_iter(text.trim().lines().map(str::trim_end)).join("\n")
    }

    pub fn plain(&self) -> String {
        match self {
            Self::Returns(value) => value.plain(),
            Self::Prints(text) => text.clone(),
        }
    }
}
