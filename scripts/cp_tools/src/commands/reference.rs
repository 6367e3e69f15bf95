//! Takes answers from the reference. It is tried on stored cases, so that no wrong one is saved.

use crate::build::{helper, Program};
use crate::judge::execution::execute;
use crate::judge::{excerpt, report, Judge};
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::project::settings::Settings;
use crate::system::console::{warn, with_progress};
use crate::system::process::{Ending, Input, Limits, Run};
use crate::Result;
use std::time::Duration;

pub struct Reference<'a> {
    pub program: Program,
    /// Why its answers must not be saved.
    pub doubt: Option<String>,
    settings: &'a Settings,
}

impl<'a> Reference<'a> {
    /// The problem's reference, if it has one. This fails unless its answers may be saved.
    pub fn trusted(problem: &Problem, judge: &Judge<'a>) -> Result<Option<Self>> {
        let Some(program) = helper::reference(problem)? else { return Ok(None) };
        let reference = Reference::tried(program, judge)?;
        reference.doubt.clone().map_or(Ok(Some(reference)), Err)
    }

    /// Fails if the program contradicts a stored answer. A crash may only mean that the case is
    /// beyond it, and so at most gives a doubt.
    pub fn tried(program: Program, judge: &Judge<'a>) -> Result<Self> {
        let (title, settings) = (program.title.clone(), judge.settings);
        let mut reference = Reference { program, doubt: None, settings };
        // What an interactor wants as its answer is not an output.
        let trials = cases::small_ones(&judge.stored).filter(|_| settings.interactor.is_none());
        for (index, case) in trials.enumerate() {
            let run = || reference.run(case, settings.limits.time);
            let (run, name) = (with_progress("Trying the reference", run)?, &case.name);
            if !run.ending.is_success() {
                warn(&format!("{title} could not be checked on {name}, where it {}", run.ending));
                match run.ending {
                    Ending::TimedOut(_) => break,
                    Ending::Exited(_) if index == 0 || case.is_sample() => {
                        let doubt = format!("{title} crashes on {name}, so no answer is saved");
                        reference.doubt = Some(doubt);
                    }
                    _ => {}
                }
            } else if let Some(mistake) = mistake_in(run, judge, case)? {
                return Err(format!("{title} fails {name}, so no answer is saved: {mistake}"));
            }
        }
        Ok(reference)
    }

    pub fn ask(&self, case: &Case) -> Result<Run> {
        self.run(case, self.settings.helper_limits.time)
    }

    /// Like `output_of`, but an empty answer is taken for a fault.
    pub fn answer_in(&self, run: Run) -> Result<Vec<u8>> {
        let answer = output_of(&self.program, run)?;
        if answer.trim_ascii().is_empty() {
            return Err(format!("{} printed nothing", self.program.title));
        }
        Ok(answer)
    }

    /// Unlike a solution, it gets the input on standard input even if the problem names a file.
    fn run(&self, case: &Case, time: Duration) -> Result<Run> {
        let (command, input) = (self.program.command(), case.input()?);
        let limits = Limits { time, ..self.settings.helper_limits };
        let execution = execute(self.settings, command, input, Input::File(input), limits);
        Ok(execution.map_err(|cause| format!("{}: {cause}", self.program.title))?.run)
    }
}

/// The report, if the output of a run contradicts the stored answer.
fn mistake_in(run: Run, judge: &Judge, case: &Case) -> Result<Option<String>> {
    let answer = judge.answer(case).map_err(|cause| format!("{}: {cause}", case.name))?;
    // A checker may want only the first line, such as the best cost, as its answer.
    let first_line = answer.as_ref().and_then(|it| it.split(|&byte| byte == b'\n').next());
    let is_first_line = first_line.is_some_and(|it| it.trim_ascii() == run.stdout.trim_ascii());
    if is_first_line && !judge.settings.compares() {
        return Ok(None);
    }
    Ok(match judge.judge_run(case, run) {
        Ok(outcome) => outcome.verdict.is_failure().then(|| report::explanation(&outcome)),
        Err(cause) => Some(cause),
    })
}

/// What a reference or a generator has printed, if it ran well.
pub fn output_of(helper: &Program, run: Run) -> Result<Vec<u8>> {
    if !run.ending.is_success() {
        let stderr = excerpt::of_errors(&helper.readable_errors(&run.stderr));
        return Err(format!("{} {}\n{stderr}", helper.title, run.ending));
    }
    // C++ and Python write CRLF on Windows, which no judge sends.
    let is_kept = |&index: &usize| !run.stdout[index..].starts_with(b"\r\n");
    Ok((0..run.stdout.len()).filter(is_kept).map(|index| run.stdout[index]).collect())
}
