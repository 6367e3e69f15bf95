//! What has become of one case, and the count of those.

use super::follow_up::wrong_test::{Alone, Discovery, WrongTest};
use super::{Evidence, Retrial};
use crate::system::process::Ending;
use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    PartlyCorrect,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    /// The case has no answer, and the output cannot be judged without one.
    NoAnswer,
}

impl Verdict {
    /// The verdict of a run that has not ended well.
    pub fn of_bad_ending(ending: &Ending) -> Self {
        match ending {
            Ending::Exited(_) => Verdict::RuntimeError,
            Ending::TimedOut(_) => Verdict::TimeLimit,
            Ending::OutOfMemory { .. } | Ending::AllocationFailed => Verdict::MemoryLimit,
            Ending::Flooded { .. } => Verdict::WrongAnswer,
        }
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Verdict::Accepted | Verdict::NoAnswer)
    }
}

/// A verdict, and all that a report needs to explain it.
pub struct Outcome {
    pub verdict: Verdict,
    pub evidence: Evidence,
    /// What further runs have shown, if this failure has followed a pass.
    pub retrial: Option<Retrial>,
    /// What the search among the tests of its input has found, if there was one.
    pub discovery: Option<Discovery>,
}

impl Outcome {
    pub fn new(verdict: Verdict, evidence: Evidence) -> Self {
        Outcome { verdict, evidence, retrial: None, discovery: None }
    }

    pub fn wrong_test(&self) -> Option<&WrongTest> {
        let Some(Discovery::Test(test)) = &self.discovery else { return None };
        Some(test)
    }

    /// A test that does something else alone would not show the mistake.
    pub fn test_to_keep(&self) -> Option<&WrongTest> {
        self.wrong_test().filter(|test| test.alone == Alone::DoesTheSame)
    }
}

/// How many cases came to each end.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub passed: usize,
    pub unjudged: usize,
    pub failed: usize,
}

impl Tally {
    pub fn total(self) -> usize {
        self.passed + self.unjudged + self.failed
    }

    pub fn count(&mut self, judged: &Result<Outcome>) {
        match judged.as_ref().map(|outcome| outcome.verdict) {
            Ok(Verdict::Accepted) => self.passed += 1,
            Ok(Verdict::NoAnswer) => self.unjudged += 1,
            _ => self.failed += 1,
        }
    }

    /// A case that was counted with this verdict has failed after all.
    pub fn overturn(&mut self, verdict: Verdict) {
        if verdict == Verdict::Accepted {
            self.passed -= 1;
        } else {
            self.unjudged -= 1;
        }
        self.failed += 1;
    }
}
