//! Decides on a finished output, by comparing it with the answer or by asking the checker.

use super::compare::first_difference;
use super::helper::Helper;
use super::protocol::{Decision, Hearing};
use super::report::{self, excerpt, Part};
use super::{Judgement, Verdict};
use crate::project::cases::Case;
use crate::project::problem::Problem;
use crate::project::settings::{Checker, Comparison, Settings};
use crate::system::files;
use crate::Result;
use std::path::Path;

pub const BOM: &[u8] = "\u{feff}".as_bytes();

pub struct Examiner<'a> {
    settings: &'a Settings,
    checker: Option<Helper>,
}

impl<'a> Examiner<'a> {
    pub fn new(problem: &'a Problem) -> Result<Self> {
        let checker = match &problem.settings.checker {
            Some(Checker::Program(file)) => Some(Helper::build(problem, "checker", file.as_ref())?),
            _ => None,
        };
        Ok(Examiner { settings: &problem.settings, checker })
    }

    /// Returns the parts of the answer and of the output that are worth showing.
    pub fn judge_output(
        &self,
        case: &Case,
        answer: Option<&[u8]>,
        output: &[u8],
        judgement: &mut Judgement,
    ) -> Result<[Part; 2]> {
        let differ = |answer, comparison| {
            first_difference(answer, output, comparison, self.settings.float_tolerance)
        };
        let comparison = match self.settings.checker {
            Some(Checker::Builtin(comparison)) => comparison,
            _ => Comparison::Lines,
        };
        match (&self.checker, answer) {
            (Some(checker), _) => {
                record(
                    "the checker",
                    self.hearing(case, answer)?.check(checker, output)?,
                    judgement,
                );
            }
            (None, None) => {
                judgement.verdict = Verdict::NotJudged;
                judgement.reasons = vec!["not judged, as it has no answer".into()];
                judgement.evidence = excerpt("output", output, Part::Whole);
            }
            (None, Some(answer)) => {
                let Some(difference) = differ(answer, comparison) else {
                    return Ok([Part::Start; 2]);
                };
                judgement.verdict = Verdict::WrongAnswer;
                judgement.reasons = vec![report::describe(&difference)];
                let lenient = [("tokens", Comparison::Tokens), ("any-case", Comparison::AnyCase)];
                if let Some((name, _)) = lenient.iter().find(|it| differ(answer, it.1).is_none()) {
                    judgement.reasons.push(format!("checker = \"{name}\" would accept it"));
                }
                return Ok([difference.expected, difference.actual].map(|it| Part::Around(it.line)));
            }
        }
        Ok([Part::Start; 2])
    }

    pub fn answer(&self, case: &Case) -> Result<Option<Vec<u8>>> {
        let compares = self.settings.compares();
        match case.answer(!compares)? {
            Some(file) => read_for_judging(file).map(Some),
            None if case.is_loose || !compares => Ok(None),
            None => Err(format!("{} has no answer (.out or .ans)", case.name)),
        }
    }

    pub fn hearing(&self, case: &Case, answer: Option<&[u8]>) -> Result<Hearing> {
        let (settings, input) = (self.settings, read_for_judging(case.input()?)?);
        Hearing::new(
            settings.protocol,
            settings.helper_limits(),
            &input,
            answer.unwrap_or_default(),
        )
    }
}

pub fn record(helper: &str, Decision { accepted, message }: Decision, judgement: &mut Judgement) {
    if !accepted {
        judgement.verdict = Verdict::WrongAnswer;
        judgement.reasons = vec![format!("{helper} rejects it")];
    }
    if !message.is_empty() {
        judgement.reasons.push(format!("{helper} says: {message}"));
    }
}

/// Without the BOM that an editor may have added.
fn read_for_judging(file: &Path) -> Result<Vec<u8>> {
    let mut bytes = files::read(file)?;
    if bytes.starts_with(BOM) {
        bytes.drain(..BOM.len());
    } else if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
        return Err(format!("{} is UTF-16; save it as UTF-8", file.display()));
    }
    Ok(bytes)
}
