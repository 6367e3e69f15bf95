//! Takes answers from the reference. It is tried on stored cases, so that no wrong one is saved.

use crate::build::Program;
use crate::judge::execution::{execute, Stdin};
use crate::judge::{excerpt, report, Fault, Judge};
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::system::console::{warn, with_progress};
use crate::system::process::{Ending, Limits, Run};
use crate::Result;

/// Fails if the reference contradicts a stored answer. A crash may only mean that the case is
/// beyond it, so this then returns the reason not to save its answers.
pub fn check(reference: &Program, judge: &Judge, stored: &[Case]) -> Result<Option<String>> {
    let settings = judge.settings;
    // What an interactor wants as its answer is not an output.
    if settings.interactor.is_some() {
        return Ok(None);
    }
    let limits = Limits { time: settings.limits.time, ..settings.helper_limits() };
    let (mut doubt, title) = (None, &reference.title);
    for (index, case) in cases::small_ones(stored).enumerate() {
        let (command, input) = (reference.command(), case.input()?);
        let run = with_progress("Trying the reference", || {
            execute(settings, command, input, limits, Stdin::File)
        });
        let (run, name) = (run.map_err(|cause| format!("{title}: {cause}"))?.run, &case.name);
        if !run.ending.is_success() {
            warn(&format!("{title} could not be checked on {name}, where it {}", run.ending));
            match run.ending {
                Ending::TimedOut(_) => break,
                Ending::Exited(_) if index == 0 || case.is_sample() => {
                    doubt = Some(format!("{title} crashes on {name}, so no answer is saved"))
                }
                _ => {}
            }
            continue;
        }
        // A checker may want only the first line, such as the best cost, as its answer.
        let answer = judge.answer(case).ok().flatten().unwrap_or_default();
        let first_line = answer.split(|&byte| byte == b'\n').next().unwrap_or_default();
        if !settings.compares() && first_line.trim_ascii() == run.stdout.trim_ascii() {
            continue;
        }
        let explanation = match judge.assess(case, run) {
            Ok(outcome) if !outcome.verdict().is_failure() => continue,
            Ok(outcome) => report::explanation(&outcome),
            Err(fault @ Fault::Helper { .. }) => fault.to_string(),
            Err(Fault::Setup(cause)) => return Err(format!("{name}: {cause}")),
        };
        return Err(format!("{title} fails {name}, so no answer is saved: {explanation}"));
    }
    Ok(doubt)
}

/// Fails unless the reference's answers may be saved.
pub fn trusted(reference: Program, judge: &Judge, stored: &[Case]) -> Result<Program> {
    check(&reference, judge, stored)?.map_or(Ok(reference), Err)
}

pub fn run(reference: &Program, problem: &Problem, case: &Case) -> Result<Run> {
    let (settings, command) = (&problem.settings, reference.command());
    Ok(execute(settings, command, case.input()?, settings.helper_limits(), Stdin::File)?.run)
}

/// Like `output_of`, but an empty answer is taken for a fault.
pub fn answer(reference: &Program, run: Result<Run>) -> Result<Vec<u8>> {
    let answer = output_of(reference, run)?;
    if answer.trim_ascii().is_empty() {
        return Err(format!("{} printed nothing", reference.title));
    }
    Ok(answer)
}

/// What a reference or a generator has printed, if it ran well.
pub fn output_of(helper: &Program, run: Result<Run>) -> Result<Vec<u8>> {
    let run = run.map_err(|cause| format!("{}: {cause}\n", helper.title))?;
    if !run.ending.is_success() {
        let stderr = excerpt::of_errors(&helper.readable_errors(&run.stderr));
        return Err(format!("{} {}\n{stderr}", helper.title, run.ending));
    }
    // C++ and Python write CRLF on Windows, which no judge sends.
    let lines = run.stdout.split_inclusive(|&byte| byte == b'\n');
    let pieces =
        lines.flat_map(|line| line.strip_suffix(b"\r\n").map_or([line, b""], |text| [text, b"\n"]));
    Ok(pieces.flatten().copied().collect())
}
