//! Judges a case again after it has passed, as it may owe that to this machine or to luck. A
//! failure here becomes the case's verdict.

use super::{Judge, Outcome, Verdict};
use crate::build::Program;
use crate::project::cases::Case;
use crate::system::files;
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

/// The failure of a case that has passed, if the judge sends CRLF and the solution trips over that.
pub fn with_crlf(judge: &Judge, solution: &Program, case: &Case) -> Result<Option<Outcome>> {
    // We do not know which line ends the judge's interactors send.
    let site = judge.settings.site;
    if !site.sends_crlf || judge.interactor.is_some() || !case.is_small() {
        return Ok(None);
    }
    let input = files::read(case.input()?)?;
    if to_crlf(&input) == input {
        return Ok(None);
    }
    let judged = judge.judge(solution, &case.sent_with_crlf());
    let site = site.title;
    let outcome = judged.map_err(|cause| format!("with the CRLF that {site} sends, {cause}"))?;
    if !outcome.verdict.is_failure() {
        return Ok(None);
    }
    if let Some(failure) = repeat_if_wrong(judge, solution, case, outcome.verdict)? {
        return Ok(Some(failure));
    }
    Ok(Some(Outcome { retrial: Some(Retrial::WithCrlf { site }), ..outcome }))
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
