//! What the judge has found out about one case.

use super::compare::{Difference, Rule};
use super::panic::Panic;
use super::wrong_test::{Discovery, WrongTest};
use crate::system::process::{Ending, Run};

pub type Judged<T = Outcome> = Result<T, Fault>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    PartlyCorrect,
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

pub struct Outcome {
    pub finding: Finding,
    pub run: Run,
    pub input: Vec<u8>,
    /// Where the user can find the input, if it is stored.
    pub input_path: Option<String>,
    pub answer: Option<Vec<u8>>,
    /// The interactor's decision comes before the checker's.
    pub decisions: Vec<Decision>,
    /// The last lines that the solution and the interactor said.
    pub dialogue: Option<Vec<String>>,
    /// Whether a first run was set aside, as it seemed to have been held up.
    pub is_second_run: bool,
    /// What the search among the tests of its input has found, if there was one.
    pub discovery: Option<Discovery>,
}

/// What settles the verdict.
pub enum Finding {
    Matches,
    Differs {
        difference: Difference,
        /// The number of the wrong token, in a long line.
        token: Option<usize>,
        /// A more lenient rule that would accept the output.
        remedy: Option<Rule>,
    },
    NoAnswer,
    NoOutputFile(String),
    /// The last of the decisions gives the verdict.
    Decided,
    /// The run crashed or broke a limit.
    Failed,
    /// The time ran out while the solution and the interactor waited for each other.
    Deadlocked,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Checker,
    Interactor,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ruling {
    Accepted,
    Partial,
    Rejected,
}

pub struct Decision {
    pub by: Role,
    pub ruling: Ruling,
    pub message: Vec<u8>,
}

/// Why there is no verdict.
pub enum Fault {
    /// A file of the case is faulty, or the system has refused something.
    Setup(String),
    Helper {
        title: String,
        failure: HelperFailure,
        message: Vec<u8>,
        /// What the helper was asked to judge.
        subject: Option<Box<Outcome>>,
    },
}

#[derive(Debug, PartialEq)]
pub enum HelperFailure {
    Ended(Ending),
    RaisedException,
    BlamesItself,
    SpeaksKattis,
    UnknownStatus(i32),
    WantsAnotherPass,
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

    pub fn counting(mut self, judged: &Judged) -> Self {
        match judged.as_ref().map(Outcome::verdict) {
            Ok(Verdict::Accepted) => self.passed += 1,
            Ok(Verdict::NotJudged) => self.unjudged += 1,
            _ => self.failed += 1,
        }
        self
    }
}

impl Fault {
    pub fn about(mut self, outcome: Outcome) -> Self {
        if let Fault::Helper { subject, .. } = &mut self {
            *subject = Some(Box::new(outcome));
        }
        self
    }
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Fault::Setup(cause)
    }
}

impl Outcome {
    pub fn panic(&self) -> Option<Panic> {
        Panic::of(&self.run.stderr)
    }

    pub fn wrong_test(&self) -> Option<&WrongTest> {
        let Some(Discovery::Test(test)) = &self.discovery else { return None };
        Some(test)
    }

    /// A test that does something else alone would not show the mistake.
    pub fn test_to_keep(&self) -> Option<&WrongTest> {
        self.wrong_test().filter(|test| test.other_output.is_none())
    }

    pub fn verdict(&self) -> Verdict {
        match (&self.finding, &self.run.ending) {
            (Finding::Matches, _) => Verdict::Accepted,
            (Finding::NoAnswer, _) => Verdict::NotJudged,
            (Finding::Differs { .. } | Finding::NoOutputFile(_), _) => Verdict::WrongAnswer,
            (Finding::Decided, _) => match self.decisions.last().map(|it| it.ruling) {
                Some(Ruling::Accepted) => Verdict::Accepted,
                Some(Ruling::Partial) => Verdict::PartlyCorrect,
                Some(Ruling::Rejected) | None => Verdict::WrongAnswer,
            },
            (_, Ending::Exited(_)) => Verdict::RuntimeError,
            (_, Ending::TimedOut(_)) => Verdict::TimeLimit,
            (_, Ending::OutOfMemory { .. } | Ending::AllocationFailed) => Verdict::MemoryLimit,
            (_, Ending::Flooded { .. }) => Verdict::WrongAnswer,
        }
    }
}
