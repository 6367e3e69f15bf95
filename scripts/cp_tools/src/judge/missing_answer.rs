//! A case without an answer gives its checker or its interactor an empty one. That must not
//! count against the solution.

use super::outcome::{Decision, Fault, Ruling};
use super::{Finding, Judge, Judged, Outcome, Verdict};
use crate::project::cases::{self, Case};

impl Judge<'_> {
    /// Takes back a helper's objection if the helper needs an answer. `run` judges the solution.
    pub(super) fn excuse_missing_answer(
        &self,
        case: &Case,
        judged: Judged,
        stored: &[Case],
        run: impl Fn(&Case) -> Judged,
    ) -> Judged {
        let objected_to = match &judged {
            Ok(outcome) if matches!(outcome.finding, Finding::Decided) => outcome,
            Err(Fault::Helper { subject: Some(outcome), .. }) => outcome,
            _ => return judged,
        };
        if case.has_answer() || objected_to.verdict() == Verdict::Accepted {
            return judged;
        }
        let passes = |case: &Case| run(case).is_ok_and(|it| it.verdict() == Verdict::Accepted);
        let needs_answer = |case: &Case| !passes(&case.without_answer()) && passes(case);
        // One case of any size is added, in case none is small.
        let mut trials = cases::small_ones(stored).chain(stored.iter().find(|it| it.has_answer()));
        if !self.would_be_own_answer(case, objected_to)
            && !*self.needs_answers.get_or_init(|| trials.any(needs_answer))
        {
            return judged;
        }
        let outcome = match judged {
            Ok(outcome) => outcome,
            Err(Fault::Helper { subject: Some(outcome), .. }) => *outcome,
            Err(fault) => return Err(fault),
        };
        Ok(Outcome { finding: Finding::NoAnswer, decisions: Vec::new(), ..outcome })
    }

    /// Whether the checker accepts the output once that is the answer too. This finds a checker
    /// that consults the answer only for some outputs, such as `NO`, and needs no stored case.
    fn would_be_own_answer(&self, case: &Case, outcome: &Outcome) -> bool {
        let output = &outcome.run.stdout;
        self.interactor.is_none()
            && matches!(
                self.examine(case, Some(output), output),
                Ok((_, Some(Decision { ruling: Ruling::Accepted, .. })))
            )
    }
}
