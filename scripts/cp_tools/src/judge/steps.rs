//! Takes one case from its file to its verdict. The steps stand in the order in which they happen.

use super::compare::{self, Rule};
use super::evidence::{Evidence, Role};
use super::execution::{self, Execution};
use super::mismatch::{Mismatch, Texts};
use super::outcome::{Outcome, Verdict};
use super::protocol::HelperFiles;
use super::{by_eye, interaction, report, retrial};
use crate::build::{helper, Program};
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::project::settings::Settings;
use crate::system::os::{self, Linker};
use crate::system::process::{Input, Limits, Process, Run};
use crate::system::{console, files, text::BOM};
use crate::Result;
use std::cell::OnceCell;
use std::path::Path;
use std::time::Duration;

pub struct Judge<'a> {
    pub settings: &'a Settings,
    /// The problem's cases, which show how its helpers and its overflows are meant.
    pub stored: Vec<Case>,
    pub(super) root: &'a Path,
    pub(super) working_dir: &'a Path,
    pub(super) checker: Option<Program>,
    pub(super) interactor: Option<Program>,
    /// Whether those two cannot do without an answer, once that has been tried.
    pub(super) needs_answers: OnceCell<bool>,
}

impl<'a> Judge<'a> {
    /// Builds the checker and the interactor.
    pub fn new(problem: &'a Problem, stored: Vec<Case>) -> Result<Self> {
        for caveat in caveats(problem, Linker::OF_RUSTC)? {
            console::warn(&caveat);
        }
        let settings = &problem.settings;
        let checker =
            settings.checker_program().map(|file| helper::build(problem, "checker", file));
        let checker = checker.transpose()?;
        let interactor =
            settings.interactor.as_ref().map(|file| helper::build(problem, "interactor", file));
        Ok(Judge {
            settings,
            stored,
            root: &problem.root,
            working_dir: &problem.working_dir,
            checker,
            interactor: interactor.transpose()?,
            needs_answers: OnceCell::new(),
        })
    }

    /// Runs the solution on the case, and checks what it has printed.
    pub fn judge(&self, solution: &Program, case: &Case) -> Result<Outcome> {
        let checked = self.examine(solution, case, self.settings.limits)?;
        self.give_verdict(solution, case, checked)
    }

    /// Gathers all the evidence that a verdict needs. It sets a run aside only if that was too slow
    /// for a known cause that a judge would not share.
    pub fn examine(&self, solution: &Program, case: &Case, limits: Limits) -> Result<Evidence> {
        let is_first_launch = solution.is_new();
        let mut ran = self.run_once(solution, case, limits)?;
        let is_too_slow = ran.run.ending.is_timeout() && ran.objection().is_none();
        if is_too_slow && was_held_up(&ran.run, limits.time, is_first_launch) {
            // Linux would count it towards the memory of the second run.
            drop(ran);
            ran = self.run_once(solution, case, limits)?;
            ran.is_second_run = true;
        }
        self.check_output(case, ran)
    }

    /// The evidence tells how the solution has ended, and what an interactor has ruled.
    pub fn run_once(&self, solution: &Program, case: &Case, limits: Limits) -> Result<Evidence> {
        let mut evidence = match &self.interactor {
            Some(interactor) => self.run_with_interactor(solution, interactor, case, limits)?,
            None => self.run_on_file(solution, case, limits)?,
        };
        evidence.run.stderr = solution.readable_errors(&evidence.run.stderr);
        Ok(evidence)
    }

    fn run_on_file(&self, solution: &Program, case: &Case, limits: Limits) -> Result<Evidence> {
        let sent = if case.is_sent_with_crlf {
            let stored = files::read(case.input()?)?;
            &Case::of_text(&case.name, &retrial::to_crlf(&stored))?
        } else {
            case
        };
        let input = sent.input()?;
        let stdin = execution::solutions_stdin(self.settings, input);
        let Execution { mut run, missing_file } =
            execution::execute(self.settings, solution.command(), input, stdin, limits)?;
        run.hold_to(limits.time);
        Ok(Evidence { missing_file, ..self.evidence_of(case, run)? })
    }

    fn run_with_interactor(
        &self,
        solution: &Program,
        interactor: &Program,
        case: &Case,
        limits: Limits,
    ) -> Result<Evidence> {
        let files = self.helper_files(case, self.answer(case)?.as_deref())?;
        let counterpart = files.start(interactor, Input::Dialogue)?;
        let process = Process::start(solution.command(), Input::Dialogue, limits)?;
        let talk = interaction::interact(process, counterpart, |end| files.is_acceptance(end))?;
        let mut evidence = self.evidence_of(case, talk.solution)?;
        evidence.dialogue = Some(talk.dialogue);
        evidence.was_deadlocked = talk.was_deadlocked;
        if let Some(run) = talk.interactor {
            evidence.rulings.push(files.ruling(Role::Interactor, interactor, run));
        }
        if evidence.may_pass() && self.settings.checker.is_some() {
            // The interactor leaves the verdict to the checker, and its log is the output to check.
            evidence.run.stdout = files.log()?;
        }
        Ok(evidence)
    }

    /// The case is read only after the run, as Linux would count it towards the solution's memory.
    pub fn evidence_of(&self, case: &Case, run: Run) -> Result<Evidence> {
        let file = case.input()?;
        let path = files::as_typed(file, self.working_dir, self.root);
        Ok(Evidence {
            run,
            input: files::read(file)?,
            input_path: if case.is_temporary { None } else { Some(path) },
            answer: self.answer(case)?,
            ..Evidence::default()
        })
    }

    /// Asks the checker about the output, or else compares it with the answer. An interactor
    /// without a checker has had the last word already.
    pub fn check_output(&self, case: &Case, mut evidence: Evidence) -> Result<Evidence> {
        let output = &evidence.run.stdout;
        evidence.answer = evidence.answer.map(|text| compare::with_plain_spaces(text, output));
        let answer = evidence.answer.as_deref();
        if !evidence.may_pass() {
            // A wrong line that came before a crash or a broken limit is often the cause of it.
            let is_answer_printed = self.interactor.is_none() && evidence.missing_file.is_none();
            if is_answer_printed && !self.settings.allows_other_answers() {
                evidence.mismatch = self.mismatch(answer, &evidence.run);
            }
        } else if let Some(checker) = &self.checker {
            let check = |text| self.helper_files(case, answer)?.check(checker, text);
            let mut ruling = check(output)?;
            // What it makes of the answer shows whether its objection is due to the output.
            if ruling.has_crashed || ruling.verdict == Ok(Verdict::WrongAnswer) {
                if let Some(answer) = answer {
                    ruling.on_answer = Some(check(answer)?.verdict);
                }
            }
            evidence.rulings.push(ruling);
        } else if self.settings.compares() {
            if self.settings.is_by_eye() {
                evidence.conflict = answer.and_then(|answer| by_eye::conflict(answer, output));
            }
            if evidence.conflict.is_none() {
                evidence.mismatch = self.mismatch(answer, &evidence.run);
            }
        }
        Ok(evidence)
    }

    fn mismatch(&self, answer: Option<&[u8]>, run: &Run) -> Option<Mismatch> {
        let rule = Rule::of(self.settings);
        let is_cut_short = !run.ending.is_success();
        Texts { rule, expected: answer?, actual: &run.stdout, is_cut_short }.mismatch()
    }

    /// Like `conclude`, but it excuses an objection that only a missing answer has caused.
    pub fn give_verdict(
        &self,
        solution: &Program,
        case: &Case,
        mut checked: Evidence,
    ) -> Result<Outcome> {
        if self.is_missing_answer_to_blame(solution, case, &checked) {
            checked.rulings.clear();
            return Ok(Outcome::new(Verdict::NotJudged, checked));
        }
        self.conclude(checked)
    }

    /// Draws the verdict from evidence whose output has been checked. An interactor's objection
    /// overrules a crash or a broken limit, which it may have caused by breaking off the dialogue.
    fn conclude(&self, evidence: Evidence) -> Result<Outcome> {
        let verdict = if let Some(objection) = evidence.objection() {
            match &objection.verdict {
                Ok(verdict) => *verdict,
                // It works on the answer, so the output is what has made it crash.
                Err(_) if objection.on_answer == Some(Ok(Verdict::Accepted)) => {
                    Verdict::WrongAnswer
                }
                // Otherwise a helper that has failed says nothing about the solution.
                Err(failure) => {
                    return Err(report::of_failed_helper(failure, objection, &evidence))
                }
            }
        } else if !evidence.has_ended_well() {
            Verdict::of_bad_ending(&evidence.run.ending)
        } else if evidence.mismatch.is_some() && self.settings.is_by_eye() {
            Verdict::NotJudged
        } else if evidence.missing_file.is_some()
            || evidence.mismatch.is_some()
            || evidence.conflict.is_some()
        {
            Verdict::WrongAnswer
        } else if self.settings.compares() && evidence.answer.is_none() {
            Verdict::NotJudged
        } else {
            Verdict::Accepted
        };
        Ok(Outcome::new(verdict, evidence))
    }

    /// A case without an answer gives its checker or its interactor an empty one. If that helper
    /// needs an answer, its objection must not count against the solution.
    fn is_missing_answer_to_blame(
        &self,
        solution: &Program,
        case: &Case,
        evidence: &Evidence,
    ) -> bool {
        if case.has_answer() || evidence.objection().is_none() {
            return false;
        }
        let needs_answer = |other: &Case| {
            !self.passes(solution, &other.without_answer()) && self.passes(solution, other)
        };
        // One case of any size is added, in case none is small.
        let any_size = self.stored.iter().find(|other| other.has_answer());
        let mut trials = cases::small_ones(&self.stored).chain(any_size);
        self.is_accepted_as_own_answer(case, &evidence.run.stdout)
            || *self.needs_answers.get_or_init(|| trials.any(needs_answer))
    }

    /// Whether the checker accepts the output once that is the answer too. This finds a checker
    /// that consults the answer only for some outputs, such as `NO`, and needs no stored case.
    fn is_accepted_as_own_answer(&self, case: &Case, output: &[u8]) -> bool {
        let Some(checker) = &self.checker else { return false };
        if self.interactor.is_some() {
            return false;
        }
        let Ok(files) = self.helper_files(case, Some(output)) else { return false };
        files.check(checker, output).is_ok_and(|ruling| ruling.verdict == Ok(Verdict::Accepted))
    }

    /// Tries another case, for what that says about the one in hand.
    fn passes(&self, solution: &Program, case: &Case) -> bool {
        let Ok(checked) = self.examine(solution, case, self.settings.limits) else { return false };
        self.conclude(checked).is_ok_and(|outcome| outcome.verdict == Verdict::Accepted)
    }

    /// Judges a run that somebody else has made, such as the reference's, on a case with an answer.
    pub fn judge_run(&self, case: &Case, run: Run) -> Result<Outcome> {
        let ran = self.evidence_of(case, run)?;
        let checked = self.check_output(case, ran)?;
        self.conclude(checked)
    }

    pub fn answer(&self, case: &Case) -> Result<Option<Vec<u8>>> {
        let is_for_a_program = !self.settings.compares();
        case.answer(is_for_a_program)?.map(read_text).transpose()
    }

    fn helper_files(&self, case: &Case, answer: Option<&[u8]>) -> Result<HelperFiles> {
        let input = read_text(case.input()?)?;
        HelperFiles::new(self.settings, &input, answer.unwrap_or_default())
    }
}

/// A virus scanner may hold a new program back, and nothing shows that. Any other program that
/// neither worked nor was delayed was asleep, and so has hung.
pub(super) fn was_held_up(run: &Run, limit: Duration, is_first_launch: bool) -> bool {
    let has_hardly_worked = run.cpu_time <= limit && run.cpu_time < run.time * 3 / 4;
    has_hardly_worked && (is_first_launch || run.delay > run.time / 5)
}

/// Warnings of the ways in which the judging differs from what the user may expect.
pub(super) fn caveats(problem: &Problem, linker: Linker) -> Result<Vec<String>> {
    let settings = &problem.settings;
    let mut caveats = Vec::new();
    // `by-eye` only stands in for a checker that has not been written yet.
    let has_checker = settings.checker.is_some() && !settings.is_by_eye();
    for (setting, is_set, stem) in [
        ("checker", has_checker, "check"),
        ("checker", has_checker, "checker"),
        ("interactor", settings.interactor.is_some(), "interactor"),
    ] {
        if is_set {
            continue;
        }
        if let Some(file) = helper::named(problem, stem)?.first() {
            let name = files::name(file);
            let place = problem.settings_place();
            let advice = format!("put {setting} = \"{name}\" {place}");
            caveats.push(format!("{name} is not used until you {advice}"));
        }
    }
    let largest_mib = linker.largest_stack() >> 20;
    if largest_mib < settings.limits.stack_mib {
        caveats.push(format!(
            "the stack is lowered to {largest_mib} MiB, the most that this system allows"
        ));
    }
    if !os::WATCHES_MEMORY {
        let caveat = "on this system a program's memory is checked only when its run is over";
        caveats.push(caveat.into());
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
