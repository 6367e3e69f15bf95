//! Judges a case again after it has passed, as it may owe that to this machine or to luck. A
//! failure here becomes the case's verdict.

use super::{report, Evidence, Judge, Outcome};
use crate::build::Program;
use crate::project::cases::Case;
use crate::Result;

/// A program that fails at random gets through both rounds at most once in 1,024 tries.
const REPEATS: usize = 5;

/// Why a later run takes the place of one that has not failed.
#[derive(Clone, Copy, PartialEq)]
pub enum Retrial {
    /// It fails with the line ends that this site sends, and only with them.
    WithCrlf { site: &'static str },
    /// With those line ends, it prints another output for the user to compare.
    DiffersWithCrlf,
    /// Runs under the same conditions have ended differently.
    Unsteady,
}

/// What lies behind a failure under a changed condition. Each holds the failure to show.
pub enum Cause {
    Condition(Result<Outcome>),
    Luck(Result<Outcome>),
}

/// The first outcome stands, unless the case has not failed and then fares worse with the judge's
/// CRLF.
pub fn with_crlf(
    judge: &Judge,
    solution: &Program,
    case: &Case,
    first: Outcome,
) -> Result<Outcome> {
    let site = judge.settings.site;
    if first.verdict.is_failure() || !site.sends_crlf {
        return Ok(first);
    }
    // We do not know which line ends the judge's interactors send.
    if judge.interactor.is_some() || judge.settings.lacks_interactor() {
        return Ok(first);
    }
    let input = &first.evidence.input;
    if !case.is_small() || to_crlf(input) == *input {
        return Ok(first);
    }
    let run_with_crlf = || judge.judge(solution, &case.sent_with_crlf());
    let judged = run_with_crlf();
    if !has_failed(&judged) {
        let second = judged?;
        // Under `by-eye`, the user must get to see the output that the judge will get.
        let Evidence { run, mismatch, .. } = &second.evidence;
        if mismatch.is_some() && run.stdout != first.evidence.run.stdout {
            return Ok(Outcome { retrial: Some(Retrial::DiffersWithCrlf), ..second });
        }
        return Ok(first);
    }
    let site = site.title;
    match cause_of(judged, run_with_crlf, || judge.judge(solution, case)) {
        Cause::Luck(failure) => failure,
        Cause::Condition(Ok(outcome)) => {
            Ok(Outcome { retrial: Some(Retrial::WithCrlf { site }), ..outcome })
        }
        Cause::Condition(Err(error)) => Err(format!("with the CRLF that {site} sends, {error}")),
    }
}

/// A case has passed, and has then failed under a changed condition. That condition is the cause
/// only if the case fails in every further run with it, and in none without it.
pub fn cause_of(
    failure: Result<Outcome>,
    run_changed: impl Fn() -> Result<Outcome>,
    run_unchanged: impl Fn() -> Result<Outcome>,
) -> Cause {
    for _ in 0..REPEATS {
        if !has_failed(&run_changed()) {
            return Cause::Luck(as_unsteady(failure));
        }
    }
    for _ in 0..REPEATS {
        let judged = run_unchanged();
        if has_failed(&judged) {
            // This one is shown, as the first failure may still be the condition's.
            return Cause::Luck(as_unsteady(judged));
        }
    }
    Cause::Condition(failure)
}

/// A run without a verdict has failed too, since a wrong output often makes a checker crash.
pub fn has_failed(judged: &Result<Outcome>) -> bool {
    match judged {
        Ok(outcome) => outcome.verdict.is_failure(),
        Err(_) => true,
    }
}

fn as_unsteady(failure: Result<Outcome>) -> Result<Outcome> {
    match failure {
        Ok(outcome) => Ok(Outcome { retrial: Some(Retrial::Unsteady), ..outcome }),
        Err(error) => Err(format!("{error}\n  {}", report::earlier_pass(Retrial::Unsteady))),
    }
}

/// A line that ends in CRLF already stays as it is.
pub fn to_crlf(text: &[u8]) -> Vec<u8> {
    let mut converted = Vec::new();
    for &byte in text {
        if byte == b'\n' && converted.last() != Some(&b'\r') {
            converted.push(b'\r');
        }
        converted.push(byte);
    }
    converted
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_line_end_is_doubled() {
        assert_eq!(super::to_crlf(b"\na\r\n\n\xff\nb"), b"\r\na\r\n\r\n\xff\r\nb");
    }
}
