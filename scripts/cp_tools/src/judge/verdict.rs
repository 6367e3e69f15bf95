//! What a judge can say of a run.

use std::fmt::{self, Display};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    /// It ran well, on an input that has no answer.
    NotJudged,
}

impl Verdict {
    pub fn is_failure(self) -> bool {
        !matches!(self, Verdict::Accepted | Verdict::NotJudged)
    }
}

impl Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Verdict::Accepted => "AC",
            Verdict::WrongAnswer => "WA",
            Verdict::RuntimeError => "RE",
            Verdict::TimeLimit => "TLE",
            Verdict::MemoryLimit => "MLE",
            Verdict::NotJudged => "--",
        })
    }
}

pub struct Judgement {
    pub verdict: Verdict,
    pub time: Duration,
    pub peak_bytes: Option<u64>,
    /// Why, a line each. For an accepted run, what the checker said.
    pub reasons: Vec<String>,
    /// Indented excerpts of the input and the outputs.
    pub evidence: String,
    /// Where the program says that it panicked.
    pub panic: Option<String>,
}

impl Judgement {
    pub fn report(&self) -> String {
        format!("{}\n{}", self.reasons.join("\n  "), self.evidence)
    }
}
