//! Sets a run aside only for a known cause that a judge would not share.

use super::{Judge, Judged, Outcome, Verdict};
use crate::build::Program;
use crate::project::cases::Case;
use crate::system::process::Run;
use std::time::Duration;

/// A verdict counts only the memory that a program has touched. Some judges limit its address
/// space instead, and so abort a program that merely reserves too much.
#[derive(Clone, Copy, PartialEq)]
pub enum AddressSpace {
    /// At the memory limit. A run that gives a verdict is never capped.
    Capped,
    Free,
}

impl Judge<'_> {
    pub fn judge(&self, solution: &Program, case: &Case, space: AddressSpace) -> Judged {
        let is_first_launch = solution.is_new();
        let first = self.judge_once(solution, case, space)?;
        if first.verdict() != Verdict::TimeLimit
            || !was_held_up(&first.run, self.limits.time, is_first_launch)
        {
            return Ok(first);
        }
        drop(first);
        Ok(Outcome { is_second_run: true, ..self.judge_once(solution, case, space)? })
    }
}

/// A virus scanner may hold a new program back, and nothing shows that. Any other program that
/// neither worked nor was delayed was asleep, and so has hung.
pub(super) fn was_held_up(run: &Run, limit: Duration, is_first_launch: bool) -> bool {
    let has_hardly_worked = run.cpu_time <= limit && run.cpu_time < run.time * 3 / 4;
    has_hardly_worked && (is_first_launch || run.delay > run.time / 5)
}
