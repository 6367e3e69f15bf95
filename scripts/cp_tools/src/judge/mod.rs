//! The one judge behind every script and `cargo test`. A program and a case give an outcome,
//! a `session` gathers those, and only `report` puts them into words.

mod clock;
mod compare;
pub mod excerpt;
pub mod execution;
mod interaction;
mod missing_answer;
mod outcome;
pub mod overflow;
mod panic;
mod parts;
mod protocol;
mod replay;
pub mod report;
mod second_run;
pub mod session;
#[cfg(all(test, unix))]
mod tests;
pub mod wrong_test;

use crate::build::{helper, Program};
use crate::project::cases::Case;
use crate::project::problem::Problem;
use crate::project::settings::{Checker, Comparison, Settings};
use crate::system::os::{self, Linker};
use crate::system::process::{Ending, Input, Limits, Process, Run};
use crate::system::{console, files};
use crate::Result;
use execution::{Execution, Stdin};
use outcome::{Decision, Role, Ruling};
pub use outcome::{Fault, Finding, Judged, Outcome, Tally, Verdict};
use panic::Panic;
use protocol::HelperFiles;
pub use replay::Runner;
use second_run::AddressSpace;
use std::cell::OnceCell;
use std::path::Path;
use std::process::Command;

const BOM: &[u8] = "\u{feff}".as_bytes();

pub struct Judge<'a> {
    pub limits: Limits,
    root: &'a Path,
    pub settings: &'a Settings,
    checker: Option<Program>,
    interactor: Option<Program>,
    /// Whether those two cannot do without an answer, once that has been tried.
    needs_answers: OnceCell<bool>,
}

impl<'a> Judge<'a> {
    /// Builds the checker and the interactor.
    pub fn new(problem: &'a Problem) -> Result<Self> {
        let settings = &problem.settings;
        caveats(problem, Linker::OF_RUSTC)?.iter().for_each(|caveat| console::warn(caveat));
        let checker = match &settings.checker {
            Some(Checker::Program(file)) => Some(helper::build(problem, "checker", file)?),
            _ => None,
        };
        let interactor =
            settings.interactor.as_ref().map(|file| helper::build(problem, "interactor", file));
        Ok(Judge {
            limits: settings.limits,
            root: &problem.root,
            settings,
            checker,
            interactor: interactor.transpose()?,
            needs_answers: OnceCell::new(),
        })
    }

    fn judge_once(&self, solution: &Program, case: &Case, space: AddressSpace) -> Judged {
        let mut command = solution.command();
        if space == AddressSpace::Capped {
            os::cap_address_space(&mut command, self.limits.memory_mib << 20);
        }
        let mut outcome = match &self.interactor {
            Some(interactor) => self.converse(command, self.limits, interactor, case)?,
            None => {
                let (input, stdin) = (case.input()?, Stdin::of(self.settings));
                let Execution { mut run, missing_file } =
                    execution::execute(self.settings, command, input, self.limits, stdin)?;
                // If the script itself was suspended, the solution may have ended by itself after
                // the limit.
                if matches!(run.ending, Ending::Exited(_)) && run.time > self.limits.time {
                    run.ending = Ending::TimedOut(self.limits.time);
                }
                match missing_file {
                    Some(file) if run.ending.is_success() => {
                        self.outcome(case, run, Finding::NoOutputFile(file))?
                    }
                    _ => self.assess(case, run)?,
                }
            }
        };
        outcome.run.stderr = solution.readable_errors(&outcome.run.stderr);
        Ok(outcome)
    }

    /// Runs a case only to see how the program ends, so an output is not checked.
    fn probe(&self, command: Command, limits: Limits, case: &Case) -> Judged<Run> {
        if let Some(interactor) = &self.interactor {
            return Ok(self.converse(command, limits, interactor, case)?.run);
        }
        let stdin = Stdin::of(self.settings);
        Ok(execution::execute(self.settings, command, case.input()?, limits, stdin)?.run)
    }

    /// Judges a run that is over.
    pub fn assess(&self, case: &Case, run: Run) -> Judged {
        let outcome = self.outcome(case, run, Finding::Failed)?;
        if !outcome.run.ending.is_success() {
            return Ok(outcome);
        }
        let examined = self.examine(case, outcome.answer.as_deref(), &outcome.run.stdout);
        conclude(outcome, examined)
    }

    fn converse(
        &self,
        solution: Command,
        limits: Limits,
        interactor: &Program,
        case: &Case,
    ) -> Judged {
        // The case is not held in memory meanwhile, as Linux would count that towards the solution.
        let files = self.helper_files(case, self.answer(case)?.as_deref())?;
        let counterpart = files.start(interactor, Input::Dialogue)?;
        let solution = Process::start(solution, Input::Dialogue, limits)?;
        let talk =
            interaction::interact(solution, counterpart, |ending| files.is_acceptance(ending))?;
        let decision = talk
            .interactor
            .map(|run| files.decision(Role::Interactor, interactor, run))
            .transpose();
        let finding = match &decision {
            Ok(Some(it)) if it.ruling != Ruling::Accepted || talk.solution.ending.is_success() => {
                Finding::Decided
            }
            _ if talk.was_deadlocked => Finding::Deadlocked,
            _ => Finding::Failed,
        };
        let mut outcome = self.outcome(case, talk.solution, Finding::Failed)?;
        outcome.dialogue = Some(talk.dialogue);
        let outcome = conclude(outcome, decision.map(|decision| (finding, decision)))?;
        if outcome.verdict() == Verdict::Accepted && self.settings.checker.is_some() {
            let examined = self.examine(case, outcome.answer.as_deref(), &files.log()?);
            return conclude(outcome, examined);
        }
        Ok(outcome)
    }

    /// Asks the checker about an output, or compares it with the answer.
    fn examine(
        &self,
        case: &Case,
        answer: Option<&[u8]>,
        output: &[u8],
    ) -> Judged<(Finding, Option<Decision>)> {
        let answer = answer.map(|answer| compare::with_plain_spaces(answer, output));
        let answer = answer.as_deref();
        if let Some(checker) = &self.checker {
            let decision = self.helper_files(case, answer)?.check(checker, output)?;
            return Ok((Finding::Decided, Some(decision)));
        }
        let Some(answer) = answer else { return Ok((Finding::NoAnswer, None)) };
        let rule = self.rule();
        let differs = |difference| Finding::Differs {
            token: rule.wrong_token(answer, output, &difference),
            difference,
            remedy: rule.remedy(answer, output),
        };
        Ok((rule.first_difference(answer, output).map_or(Finding::Matches, differs), None))
    }

    /// How an output is compared when no program judges it.
    fn rule(&self) -> compare::Rule {
        let comparison = match self.settings.checker {
            Some(Checker::Builtin(comparison)) => comparison,
            _ => Comparison::Lines,
        };
        compare::Rule { comparison, tolerance: self.settings.float_tolerance }
    }

    fn outcome(&self, case: &Case, run: Run, finding: Finding) -> Judged {
        let file = case.input()?;
        let (input, answer) = (files::read(file)?, self.answer(case)?);
        Ok(Outcome {
            finding,
            run,
            input,
            input_path: (!case.is_temporary).then(|| files::shown(file, self.root)),
            answer,
            decisions: Vec::new(),
            dialogue: None,
            is_second_run: false,
            discovery: None,
        })
    }

    pub fn answer(&self, case: &Case) -> Result<Option<Vec<u8>>> {
        case.answer(!self.settings.compares())?.map(read_text).transpose()
    }

    fn helper_files(&self, case: &Case, answer: Option<&[u8]>) -> Result<HelperFiles> {
        let (settings, input) = (self.settings, read_text(case.input()?)?);
        HelperFiles::new(
            settings.protocol,
            settings.helper_limits(),
            &input,
            answer.unwrap_or_default(),
        )
    }
}

/// Adds what was found to the outcome. If a helper failed instead, its fault takes the outcome.
fn conclude(mut outcome: Outcome, examined: Judged<(Finding, Option<Decision>)>) -> Judged {
    match examined {
        Ok((finding, decision)) => {
            outcome.decisions.extend(decision);
            Ok(Outcome { finding, ..outcome })
        }
        Err(fault) => Err(fault.about(outcome)),
    }
}

/// Warnings of the ways in which the judging differs from what the user may expect.
fn caveats(problem: &Problem, linker: Linker) -> Result<Vec<String>> {
    let (settings, mut caveats) = (&problem.settings, Vec::new());
    for (setting, is_set, stem) in [
        ("checker", settings.checker.is_some(), "check"),
        ("checker", settings.checker.is_some(), "checker"),
        ("interactor", settings.interactor.is_some(), "interactor"),
    ] {
        if let Some(file) = helper::named(problem, stem)?.first().filter(|_| !is_set) {
            let (name, place) = (files::name(file), problem.settings_place());
            caveats
                .push(format!("{name} is not used until you put {setting} = \"{name}\" {place}"));
        }
    }
    let largest_mib = linker.largest_stack() >> 20;
    if largest_mib < settings.limits.stack_mib {
        caveats.push(format!(
            "the stack is lowered to {largest_mib} MiB, the most that this system allows"
        ));
    }
    if !os::WATCHES_MEMORY {
        caveats
            .push("on this system a program's memory is checked only when its run is over".into());
    }
    Ok(caveats)
}

/// Without the BOM that an editor may have added.
fn read_text(file: &Path) -> Result<Vec<u8>> {
    let mut bytes = files::read(file)?;
    if bytes.starts_with(BOM) {
        bytes.drain(..BOM.len());
    } else if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
        return Err(format!("{} is UTF-16; save it as UTF-8", file.display()));
    }
    Ok(bytes)
}
