//! Tries the reference on stored cases, so that no wrong answer of its own is saved.

use super::trial::Stress;
use crate::judge::execution::{execute, Stdin};
use crate::judge::{report, Fault};
use crate::project::cases;
use crate::system::console::warn;
use crate::system::process::{Ending, Limits};
use crate::Result;

/// Fails if the reference contradicts a stored answer. A crash may only mean that the case is
/// beyond it, so the search goes on, and this returns the reason not to save its answers.
pub fn check(stress: &Stress) -> Result<Option<String>> {
    let Stress { settings, session, .. } = stress;
    // What an interactor wants as its answer is not an output.
    let (Some(reference), None) = (&stress.reference, &settings.interactor) else {
        return Ok(None);
    };
    let limits = Limits { time: settings.limits.time, ..settings.helper_limits() };
    let (mut doubt, title) = (None, &reference.title);
    for (index, case) in cases::small_ones(&session.stored).enumerate() {
        let run = execute(settings, reference.command(), case.input()?, limits, Stdin::File);
        let (run, name) = (run.map_err(|cause| format!("{title}: {cause}"))?.run, &case.name);
        if !run.ending.is_success() {
            warn(&format!("{title} could not be checked on {name}, where it {}", run.ending));
            match run.ending {
                Ending::TimedOut(_) => break,
                Ending::Exited(_) if index == 0 || case.is_sample() => {
                    doubt = Some(format!("{title} crashes on {name}, so nothing is saved"))
                }
                _ => {}
            }
            continue;
        }
        // A checker may want only the first line, such as the best cost, as its answer.
        let answer = session.judge.answer(case).ok().flatten().unwrap_or_default();
        let first_line = answer.split(|&byte| byte == b'\n').next().unwrap_or_default();
        if !settings.compares() && first_line.trim_ascii() == run.stdout.trim_ascii() {
            continue;
        }
        let explanation = match session.judge.assess(case, run) {
            Ok(outcome) if !outcome.verdict().is_failure() => continue,
            Ok(outcome) => report::explanation(&outcome),
            Err(fault @ Fault::Helper { .. }) => fault.to_string(),
            Err(Fault::Setup(cause)) => return Err(format!("{name}: {cause}")),
        };
        return Err(format!("{title} fails {name}, so nothing is saved: {explanation}"));
    }
    Ok(doubt)
}
