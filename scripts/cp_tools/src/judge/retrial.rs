//! Judges a case again after it has passed, as it may owe that to this machine or to luck. A
//! failure here becomes the case's verdict.

use super::{Judge, Outcome, Verdict};
use crate::build::Program;
use crate::project::cases::Case;
use crate::Result;

/// An output that is wrong every other time gets through these once in 32 tries.
const REPEATS: usize = 5;

/// How a case was run again.
#[derive(Clone, Copy, PartialEq)]
pub enum Retrial {
    /// With the line ends that this site sends.
    WithCrlf { site: &'static str },
    /// Just as when it passed.
    Unchanged,
}

/// The first outcome stands, unless it is a pass that the judge's CRLF would turn into a failure.
pub fn with_crlf(
    judge: &Judge,
    solution: &Program,
    case: &Case,
    first: Outcome,
) -> Result<Outcome> {
    let site = judge.settings.site;
    if first.verdict != Verdict::Accepted || !site.sends_crlf {
        return Ok(first);
    }
    // We do not know which line ends the judge's interactors send.
    if judge.interactor.is_some() {
        return Ok(first);
    }
    let input = &first.evidence.input;
    if !case.is_small() || to_crlf(input) == *input {
        return Ok(first);
    }
    let judged = judge.judge(solution, &case.sent_with_crlf());
    let site = site.title;
    let outcome = judged.map_err(|cause| format!("with the CRLF that {site} sends, {cause}"))?;
    if !outcome.verdict.is_failure() {
        return Ok(first);
    }
    if let Some(failure) = repeat_if_wrong(judge, solution, case, outcome.verdict)? {
        return Ok(failure);
    }
    Ok(Outcome { retrial: Some(Retrial::WithCrlf { site }), ..outcome })
}

/// A case has passed, and then got this verdict in a run that was different. A wrong output may
/// have nothing to do with the difference, so this looks for a failure without it.
pub fn repeat_if_wrong(
    judge: &Judge,
    solution: &Program,
    case: &Case,
    verdict: Verdict,
) -> Result<Option<Outcome>> {
    if !matches!(verdict, Verdict::WrongAnswer | Verdict::PartlyCorrect) {
        return Ok(None);
    }
    for _ in 0..REPEATS {
        let outcome = judge.judge(solution, case)?;
        if outcome.verdict.is_failure() {
            return Ok(Some(Outcome { retrial: Some(Retrial::Unchanged), ..outcome }));
        }
    }
    Ok(None)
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
