//! What has become of one case, and the count of those.

use super::follow_up::wrong_test::{Alone, Discovery, WrongTest};
use super::follow_up::FollowUp;
use super::{Evidence, Retrial};
use crate::system::process::Ending;
use crate::Result;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    PartlyCorrect,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    /// It ran well, but the answer that it needs is missing, or is for the user to compare.
    NotJudged,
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
        !matches!(self, Verdict::Accepted | Verdict::NotJudged)
    }
}

/// A verdict, and all that a report needs to explain it.
pub struct Outcome {
    pub verdict: Verdict,
    pub evidence: Evidence,
    /// What further runs have shown, if this one has taken the place of the first.
    pub retrial: Option<Retrial>,
    /// What the search among the tests of its input has found, if there was one.
    pub discovery: Option<Discovery>,
}

impl Outcome {
    pub fn new(verdict: Verdict, evidence: Evidence) -> Self {
        Outcome { verdict, evidence, retrial: None, discovery: None }
    }

    /// Whether the user is to compare the output with the answer.
    pub fn is_for_the_eye(&self) -> bool {
        self.verdict == Verdict::NotJudged && self.evidence.answer.is_some()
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

#[derive(Default)]
pub struct Tally {
    /// How many cases have each verdict, or none.
    pub(super) counts: BTreeMap<Option<Verdict>, usize>,
    /// Whether some output was accepted, or was set beside its answer for the user to judge.
    pub is_tested: bool,
}

impl Tally {
    pub fn of(&self, verdict: Verdict) -> usize {
        *self.counts.get(&Some(verdict)).unwrap_or(&0)
    }

    pub fn total(&self) -> usize {
        self.counts.values().sum()
    }

    pub fn failed(&self) -> usize {
        self.total() - self.of(Verdict::Accepted) - self.of(Verdict::NotJudged)
    }

    pub fn count(&mut self, judged: &Result<Outcome>) {
        let Ok(outcome) = judged else { return self.add(None) };
        self.is_tested |= outcome.verdict == Verdict::Accepted || outcome.is_for_the_eye();
        self.add(Some(outcome.verdict));
    }

    /// Counts a case anew, if the follow-up overturns the verdict that it has had.
    pub fn revise(&mut self, verdict: Verdict, follow_up: &FollowUp) {
        match follow_up {
            FollowUp::FailsAfterAll { judged, .. } => self.count(judged),
            FollowUp::PanicsAfterAll { .. } => self.add(Some(Verdict::RuntimeError)),
            _ => return,
        }
        *self.counts.entry(Some(verdict)).or_default() -= 1;
    }

    fn add(&mut self, verdict: Option<Verdict>) {
        *self.counts.entry(verdict).or_default() += 1;
    }
}
