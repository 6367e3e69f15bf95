//! A verdict counts only the memory that a program has touched. Some judges limit its address
//! space instead, and so abort a program that merely reserves too much.

use super::{Judge, Outcome};
use crate::build::Program;
use crate::project::cases::Case;
use crate::system::os;
use crate::system::process::Ending;
use std::time::Duration;

/// A run as short as this can reserve its memory and end between two readings.
const SHORT_RUN: Duration = Duration::from_millis(10);

/// Runs a case that has not failed under such a limit, unless the readings rule out any trouble.
/// Readings alone would not do, as a thread reserves much that it can do without.
pub fn warning(
    judge: &Judge,
    solution: &Program,
    case: &Case,
    outcome: &Outcome,
) -> Option<String> {
    let (run, limit_mib) = (&outcome.run, judge.limits.memory_mib);
    let is_suspect = run.time < SHORT_RUN || run.last_reading.reserved_bytes > limit_mib << 20;
    if !os::CAPS_ADDRESS_SPACE || outcome.verdict().is_failure() || !is_suspect {
        return None;
    }
    let mut command = solution.command();
    os::cap_address_space(&mut command, limit_mib << 20);
    let ending = judge.probe(command, judge.limits, case).ok()?.ending;
    let has_crashed =
        matches!(ending, Ending::Exited(_) | Ending::AllocationFailed) && !ending.is_success();
    has_crashed.then(|| format!(
        "{}: the solution reserves more than {limit_mib} MiB, though it uses less; a judge that limits address space, such as Kattis, would abort it",
        case.name
    ))
}
