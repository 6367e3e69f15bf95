//! The runs that follow a verdict. They change it only if they show that a case has passed by luck.
//!
//! | run | follows | may tell |
//! |---|---|---|
//! | `overflow` | a WA, an RE, or a case that is not judged | the line that overflows, or that a case has passed by luck |
//! | `wrong_test`, through `parts` | the first WA or RE | which of the input's tests fails |
//! | `try_capped` | the longest case that has not failed | that it may reserve too much memory, or has passed by luck |

pub mod overflow;
pub mod parts;
pub mod wrong_test;

use super::panic::Panic;
use super::retrial::{self, Cause, Retrial};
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
    /// It has passed, but this became of a later run, and the cap does not explain it.
    FailsAfterAll { case: String, judged: Box<Result<Outcome>> },
    /// It has run well, but then had this panic with overflow checks, which do not explain it.
    PanicsAfterAll { case: String, panic: Panic },
    /// It has this verdict, and was run again with overflow checks.
    Overflow { case: String, verdict: Verdict, check: OverflowCheck },
}

impl FollowUp {
    /// Whether it tells of a panic that is not on purpose.
    pub fn is_panic(&self) -> bool {
        matches!(self, FollowUp::Overflow { check: OverflowCheck::Panicked(_), .. })
    }

    /// Whether it fails a case that had not failed.
    pub fn overturns(&self) -> bool {
        matches!(self, FollowUp::FailsAfterAll { .. } | FollowUp::PanicsAfterAll { .. })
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

    /// Like `with_check`, for a build that differs from the judge's only by its overflow checks.
    /// Those cause no other panic, so any other shows that the first run was lucky.
    pub fn with_overflow_check(&self, check: OverflowCheck) -> Option<FollowUp> {
        let has_run_well = !self.verdict.is_failure() && self.panic.is_none();
        match check {
            OverflowCheck::Panicked(panic) if has_run_well && !panic.is_overflow() => {
                Some(FollowUp::PanicsAfterAll { case: self.case.name.clone(), panic })
            }
            check => self.with_check(check),
        }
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
    let run_capped = || {
        let evidence = judge.examine(solution, case, limits)?;
        judge.give_verdict(solution, case, evidence)
    };
    let capped = run_capped();
    if !retrial::has_failed(&capped) {
        return None;
    }
    let cause = if capped.as_ref().is_ok_and(is_short_of_room) {
        Cause::Condition(capped)
    } else {
        retrial::cause_of(capped, run_capped, || judge.judge(solution, case))
    };
    let case = case.name.clone();
    Some(match cause {
        Cause::Condition(judged) => {
            FollowUp::FailsCapped { case, limit_mib, judged: Box::new(judged) }
        }
        Cause::Luck(judged) => FollowUp::FailsAfterAll { case, judged: Box::new(judged) },
    })
}

/// Whether a run has failed as the cap can make a right program fail now and then. It slows the
/// allocator down, and the room that is left depends on the order in which threads run.
fn is_short_of_room(outcome: &Outcome) -> bool {
    matches!(outcome.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
        || outcome.evidence.has_unstarted_thread()
}
