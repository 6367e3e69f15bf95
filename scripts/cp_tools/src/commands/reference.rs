//! Takes answers from the reference. It is tried on stored cases, so that no wrong one is saved.

use crate::build::{helper, Program};
use crate::judge::execution::execute;
use crate::judge::{advice, excerpt, report, Judge};
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::project::settings::Settings;
use crate::system::console::{warn, with_progress};
use crate::system::process::{Input, Limits, Run};
use crate::system::text::whole_lines;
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
        match reference.doubt {
            Some(doubt) => Err(doubt),
            None => Ok(Some(reference)),
        }
    }

    /// Fails if the program contradicts a stored answer. A crash may only mean that the case is
    /// beyond it, and so at most gives a doubt.
    pub fn tried(program: Program, judge: &Judge<'a>) -> Result<Self> {
        let title = program.title.clone();
        let settings = judge.settings;
        let mut reference = Reference { program, doubt: None, settings };
        if settings.interactor.is_some() {
            // What an interactor wants as its answer is not an output.
            return Ok(reference);
        }
        for (index, case) in cases::small_ones(&judge.stored).enumerate() {
            let name = &case.name;
            let try_it = || reference.run(case, settings.limits.time);
            let run = with_progress("Trying the reference", try_it)?;
            if run.ending.is_success() {
                if let Some(mistake) = mistake_in(run, judge, case)? {
                    return Err(format!("{title} fails {name}, so no answer is saved: {mistake}"));
                }
                continue;
            }
            warn(&format!("{title} could not be checked on {name}, where it {}", run.ending));
            if run.ending.is_timeout() {
                break;
            }
            // Even a brute force should manage a sample, or else the first small case.
            if run.ending.is_crash() && (index == 0 || case.is_sample()) {
                reference.doubt = Some(format!("{title} crashes on {name}, so no answer is saved"));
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
        let command = self.program.command();
        let input = case.input()?;
        let limits = Limits { time, ..self.settings.helper_limits };
        let execution = execute(self.settings, command, input, Input::File(input), limits);
        Ok(execution.map_err(|cause| format!("{}: {cause}", self.program.title))?.run)
    }
}

/// The report, if the output of a run contradicts the stored answer.
fn mistake_in(run: Run, judge: &Judge, case: &Case) -> Result<Option<String>> {
    let answer = judge.answer(case).map_err(|cause| format!("{}: {cause}", case.name))?;
    // A checker may want only the first line, such as the best cost, as its answer.
    if let Some(answer) = answer {
        let first_line = whole_lines(&answer).next().unwrap_or_default();
        if !judge.settings.compares() && first_line.trim_ascii() == run.stdout.trim_ascii() {
            return Ok(None);
        }
    }
    Ok(match judge.judge_run(case, run) {
        Ok(outcome) if outcome.verdict.is_failure() => {
            let advice = advice::try_a_checker(&outcome).unwrap_or_default();
            Some(report::explanation(&outcome) + &advice)
        }
        Ok(_) => None,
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
    let mut output = Vec::with_capacity(run.stdout.len());
    for line in whole_lines(&run.stdout) {
        if let Some(text) = line.strip_suffix(b"\r\n") {
            output.extend(text);
            output.push(b'\n');
        } else {
            output.extend(line);
        }
    }
    Ok(output)
}
