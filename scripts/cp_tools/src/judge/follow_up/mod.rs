//! The runs that follow a verdict. Only the last can change it, through `retrial`.
//!
//! | run | follows | may tell |
//! |---|---|---|
//! | `overflow` | a WA, an RE, or a case without an answer | the line that overflows |
//! | `wrong_test`, through `parts` | the first WA or RE | which of the input's tests fails |
//! | `try_capped` | the longest case that has not failed | that it may reserve too much memory, or has passed by luck |

pub mod overflow;
pub mod parts;
pub mod wrong_test;

use super::panic::Panic;
use super::retrial::{self, Retrial};
use super::{Judge, Outcome, Verdict};
use crate::build::Program;
use crate::project::cases::Case;
use crate::system::os;
use crate::system::process::Limits;
use crate::Result;
use overflow::OverflowCheck;

/// What a later run has to say about a case.
pub enum FollowUp {
    /// It has passed, but this became of it once its address space was capped.
    FailsCapped { case: String, limit_mib: u64, judged: Box<Result<Outcome>> },
    /// It has passed, but this became of the same run when it was repeated.
    FailsAfterAll { case: String, judged: Box<Result<Outcome>> },
    /// It has this verdict, and was run again with overflow checks.
    Overflow { case: String, verdict: Verdict, check: OverflowCheck },
}

impl FollowUp {
    /// Whether it tells of a panic that is not on purpose.
    pub fn is_panic(&self) -> bool {
        matches!(self, FollowUp::Overflow { check: OverflowCheck::Panicked(_), .. })
    }
}

/// What the later runs need of an outcome. The outcome itself holds a whole input and output, and
/// Linux would count those towards the memory of the next case.
pub struct Summary {
    pub case: Case,
    pub verdict: Verdict,
    pub input_bytes: usize,
    has_ended_well: bool,
    panic: Option<Panic>,
}

impl Summary {
    pub fn of(case: &Case, outcome: &Outcome) -> Self {
        Summary {
            case: case_to_follow(case, outcome),
            verdict: outcome.verdict,
            input_bytes: outcome.evidence.input.len(),
            has_ended_well: outcome.evidence.has_ended_well(),
            panic: outcome.evidence.panic(),
        }
    }

    /// `None` if the check has only found the panic that the failure's report shows already.
    pub fn with_check(&self, check: OverflowCheck) -> Option<FollowUp> {
        if let OverflowCheck::Panicked(panic) = &check {
            if self.verdict.is_failure() && self.panic.as_ref() == Some(panic) {
                return None;
            }
        }
        Some(FollowUp::Overflow { case: self.case.name.clone(), verdict: self.verdict, check })
    }
}

/// Later runs need the very input on which it has failed. If one test fails alone too, they get
/// only that, as an overflow in another test would not explain the report.
fn case_to_follow(case: &Case, outcome: &Outcome) -> Case {
    if let Some(Retrial::WithCrlf { .. }) = outcome.retrial {
        return case.sent_with_crlf();
    }
    let Some(test) = outcome.test_to_keep() else { return case.clone() };
    let name = format!("{}, test {}", case.name, test.number);
    Case::of_text(&name, &test.input).unwrap_or_else(|_| case.clone())
}

/// A verdict counts only the memory that a program has touched. Some judges limit its address
/// space instead, and so abort a program that merely reserves too much. This runs a case as those
/// judges do.
pub fn try_capped(judge: &Judge, solution: &Program, case: &Case) -> Option<FollowUp> {
    if !os::CAPS_ADDRESS_SPACE {
        return None;
    }
    let limit_mib = judge.settings.limits.memory_mib;
    let limits = Limits { address_space_mib: Some(limit_mib), ..judge.settings.limits };
    let ran = judge.run_fairly(solution, case, limits);
    let capped = ran.and_then(|evidence| judge.give_verdict(solution, case, evidence));
    let name = case.name.clone();
    if let Ok(Outcome { verdict, .. }) = capped {
        if !verdict.is_failure() {
            return None;
        }
        let repeated = retrial::repeat_if_wrong(judge, solution, case, verdict);
        if let Some(judged) = repeated.transpose() {
            return Some(FollowUp::FailsAfterAll { case: name, judged: Box::new(judged) });
        }
    }
    Some(FollowUp::FailsCapped { case: name, limit_mib, judged: Box::new(capped) })
}
