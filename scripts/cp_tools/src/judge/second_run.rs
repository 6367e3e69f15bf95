//! Sets a run aside only for a known cause that a judge would not share.

use super::{Judge, Judged, Outcome, Verdict};
use crate::build::Program;
use crate::project::cases::Case;
use crate::system::os;
use crate::system::process::{Ending, Run};
use std::time::Duration;

/// What std and the loader say when a thread, a vector or a library finds no room.
const REFUSALS: [&str; 4] = [
    "Resource temporarily unavailable",
    "Cannot allocate memory",
    "AllocError",
    "while loading shared libraries",
];

/// A verdict counts only the memory that a program has touched. Some judges limit its address
/// space instead, and so abort a program that merely reserves too much.
#[derive(Clone, Copy, PartialEq)]
pub enum AddressSpace {
    /// At the memory limit.
    Capped,
    Free,
}

impl Judge<'_> {
    pub fn judge(&self, solution: &Program, case: &Case, space: AddressSpace) -> Judged {
        let first = self.judge_in_time(solution, case, space)?;
        if space == AddressSpace::Free || !os::CAPS_ADDRESS_SPACE {
            return Ok(first);
        }
        // Such a failure may be a bug's as well, but the cap would cause it every time.
        let may_lack_room = |outcome: &Outcome| has_failed_without_a_word(outcome, solution);
        let recurs = || self.judge_once(solution, case, space).is_ok_and(|it| may_lack_room(&it));
        if !(was_refused_memory(&first.run) || may_lack_room(&first) && recurs()) {
            return Ok(first);
        }
        drop(first);
        let free = self.judge_in_time(solution, case, AddressSpace::Free)?;
        Ok(Outcome { overreserves: !free.verdict().is_failure(), ..free })
    }

    fn judge_in_time(&self, solution: &Program, case: &Case, space: AddressSpace) -> Judged {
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

fn was_refused_memory(run: &Run) -> bool {
    let stderr = String::from_utf8_lossy(&run.stderr);
    run.ending == Ending::AllocationFailed || REFUSALS.iter().any(|words| stderr.contains(words))
}

/// A stack that cannot grow ends in a bare fault. And a solution prints nothing if it runs in a
/// thread with a large stack, and ignores that the thread could not start.
fn has_failed_without_a_word(outcome: &Outcome, solution: &Program) -> bool {
    let Outcome { run, dialogue, .. } = outcome;
    let Ending::Exited(status) = run.ending else { return false };
    let is_mute = run.stdout.is_empty() && dialogue.is_none() && outcome.verdict().is_failure();
    os::is_segmentation_fault(status) || is_mute && solution.sizes_a_stack
}
