//! The judgement of one solution. A command calls `judge` for each case. Right after a failure, it
//! may call `narrow_down` to find the wrong test in that case. It ends with `follow_up`, which goes
//! over the cases again, so that no verdict waits for a second build.

use super::follow_up::overflow::OverflowSearch;
use super::follow_up::{self, wrong_test, FollowUp, Summary};
use super::{retrial, Judge, Outcome, Tally};
use crate::build::{Program, Recipe};
use crate::project::cases::Case;
use crate::project::problem::Problem;
use crate::system::console::with_progress;
use crate::Result;

pub struct Session<'a> {
    pub problem: &'a Problem,
    pub judge: Judge<'a>,
    pub solution: Program,
    pub overflows: OverflowSearch<'a>,
    pub tally: Tally,
    /// The cases that have a verdict, and have not been followed up yet.
    pending: Vec<Summary>,
}

impl<'a> Session<'a> {
    /// `solution` is what the recipe builds.
    pub fn new(recipe: Recipe<'a>, solution: Program, judge: Judge<'a>) -> Self {
        Session {
            problem: recipe.problem,
            judge,
            solution,
            overflows: OverflowSearch::new(recipe),
            tally: Tally::default(),
            pending: Vec::new(),
        }
    }

    pub fn judge(&mut self, case: &Case) -> Result<Outcome> {
        let judged = match self.judge.judge(&self.solution, case) {
            Ok(first) => retrial::with_crlf(&self.judge, &self.solution, case, first),
            error => error,
        };
        self.tally.count(&judged);
        let outcome = judged?;
        self.pending.push(Summary::of(case, &outcome));
        Ok(outcome)
    }

    /// Hands each result to `show` as it comes. Once `is_outdated` holds, it starts no more runs.
    pub fn follow_up<E>(
        &mut self,
        is_outdated: &dyn Fn() -> bool,
        mut show: impl FnMut(FollowUp) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut passing = Vec::new();
        for summary in std::mem::take(&mut self.pending) {
            if is_outdated() {
                return Ok(());
            }
            let search = || self.look_for_overflow(&summary);
            let found = with_progress("Looking for overflows", search);
            let is_overturned = found.as_ref().is_some_and(FollowUp::overturns);
            if let Some(found) = found {
                self.tally.revise(summary.verdict, &found);
                show(found)?;
            }
            if !is_overturned && !summary.verdict.is_failure() {
                passing.push(summary);
            }
        }
        let Some(longest) = passing.iter().max_by_key(|it| it.input_bytes) else { return Ok(()) };
        if is_outdated() {
            return Ok(());
        }
        let Some(found) = self.try_capped(&longest.case) else { return Ok(()) };
        self.tally.revise(longest.verdict, &found);
        show(found)
    }

    pub fn look_for_overflow(&mut self, summary: &Summary) -> Option<FollowUp> {
        let check = self.overflows.run(&self.judge, &self.solution, summary)?;
        summary.with_overflow_check(check)
    }

    pub fn try_capped(&self, case: &Case) -> Option<FollowUp> {
        let run = || follow_up::try_capped(&self.judge, &self.solution, case);
        with_progress("Limiting the address space", run)
    }

    /// Looks for the one test that fails, if the input of the latest case holds many.
    pub fn narrow_down(&mut self, outcome: &mut Outcome) {
        let search = || wrong_test::find(&self.judge, &self.solution, outcome);
        outcome.discovery = with_progress("Looking for the wrong test", search);
        if let Some(latest) = self.pending.last_mut() {
            *latest = Summary::of(&latest.case, outcome);
        }
    }
}
