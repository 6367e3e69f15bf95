//! What the judge has found out about one case.

use super::compare::Mismatch;
use super::follow_up::wrong_test::{Alone, Discovery, WrongTest};
use super::panic::Panic;
use super::retrial::Retrial;
use crate::system::process::{Ending, Run};
use crate::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    PartlyCorrect,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    /// Nothing has checked the output. A case that has no answer stays like this.
    #[default]
    NotJudged,
    /// The checker or the interactor has failed. The judge's last step makes an error of this.
    HelperFailed,
}

impl Verdict {
    /// The verdict of a run before its output is checked.
    pub fn of(ending: &Ending) -> Self {
        match ending {
            _ if ending.is_success() => Verdict::NotJudged,
            Ending::Exited(_) => Verdict::RuntimeError,
            Ending::TimedOut(_) => Verdict::TimeLimit,
            Ending::OutOfMemory { .. } | Ending::AllocationFailed => Verdict::MemoryLimit,
            Ending::Flooded { .. } => Verdict::WrongAnswer,
        }
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Verdict::Accepted | Verdict::NotJudged)
    }
}

/// A verdict, and all that a report needs to explain it.
#[derive(Default)]
pub struct Outcome {
    pub verdict: Verdict,
    pub run: Run,
    pub input: Vec<u8>,
    /// Where the user can find the input, if it is stored.
    pub input_path: Option<String>,
    pub answer: Option<Vec<u8>>,
    /// A run that has crashed or was stopped can have one too, in a line that it has finished.
    pub mismatch: Option<Mismatch>,
    /// The output file that the solution has not written.
    pub missing_file: Option<String>,
    /// The interactor's ruling comes before the checker's.
    pub rulings: Vec<HelperRuling>,
    /// The last lines that the solution and the interactor said.
    pub dialogue: Option<Vec<String>>,
    /// Whether the time ran out while those two waited for each other.
    pub was_deadlocked: bool,
    /// Whether a first run was set aside, as it seemed to have been held up.
    pub is_second_run: bool,
    /// How it was run again, if this failure has followed a pass.
    pub retrial: Option<Retrial>,
    /// What the search among the tests of its input has found, if there was one.
    pub discovery: Option<Discovery>,
}

/// What a checker or an interactor has made of the solution.
pub struct HelperRuling {
    pub by: Role,
    /// It is an error if the helper itself has failed.
    pub verdict: Result<Verdict>,
    pub message: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Checker,
    Interactor,
}

impl Outcome {
    /// An acceptance does not excuse a crash or a broken limit. Any other ruling overrules those.
    pub fn add_ruling(&mut self, ruling: HelperRuling) {
        let verdict = ruling.verdict.clone().unwrap_or(Verdict::HelperFailed);
        if verdict != Verdict::Accepted || !self.verdict.is_failure() {
            self.verdict = verdict;
        }
        self.rulings.push(ruling);
    }

    /// The ruling that has kept the solution from passing, if one has.
    pub fn objection(&self) -> Option<&HelperRuling> {
        self.rulings.last().filter(|ruling| ruling.verdict != Ok(Verdict::Accepted))
    }

    pub fn panic(&self) -> Option<Panic> {
        Panic::of(&self.run.stderr)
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
            Ok(Verdict::NotJudged) => self.unjudged += 1,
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
