//! Takes one case from its file to its verdict. The steps stand in the order in which they happen.

use super::compare::{self, Mismatch, Rule};
use super::execution::{self, Execution};
use super::outcome::{Outcome, Role, Verdict};
use super::protocol::HelperFiles;
use super::{interaction, report, retrial, BOM};
use crate::build::{helper, Program};
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::project::settings::Settings;
use crate::system::os::{self, Linker};
use crate::system::process::{Input, Limits, Process, Run};
use crate::system::{console, files};
use crate::Result;
use std::cell::OnceCell;
use std::path::Path;
use std::time::Duration;

pub struct Judge<'a> {
    pub limits: Limits,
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
        let (settings, root) = (&problem.settings, &*problem.root);
        caveats(problem, Linker::OF_RUSTC)?.iter().for_each(|caveat| console::warn(caveat));
        let build = |role, file: Option<&String>| file.map(|it| helper::build(problem, role, it));
        let checker = build("checker", settings.checker_program()).transpose()?;
        let interactor = build("interactor", settings.interactor.as_ref()).transpose()?;
        let (limits, needs_answers) = (settings.limits, OnceCell::new());
        let working_dir = &problem.working_dir;
        Ok(Judge {
            limits,
            settings,
            stored,
            working_dir,
            root,
            checker,
            interactor,
            needs_answers,
        })
    }

    /// Runs the solution on the case, and checks what it has printed.
    pub fn judge(&self, solution: &Program, case: &Case) -> Result<Outcome> {
        let outcome = self.run_fairly(solution, case, self.limits)?;
        self.give_verdict(solution, case, outcome)
    }

    /// Sets a run aside only if it was too slow for a known cause that a judge would not share.
    pub fn run_fairly(&self, solution: &Program, case: &Case, limits: Limits) -> Result<Outcome> {
        let is_first_launch = solution.is_new();
        let first = self.run_once(solution, case, limits)?;
        let is_too_slow = first.verdict == Verdict::TimeLimit;
        if !is_too_slow || !was_held_up(&first.run, limits.time, is_first_launch) {
            return Ok(first);
        }
        drop(first);
        Ok(Outcome { is_second_run: true, ..self.run_once(solution, case, limits)? })
    }

    /// The outcome tells how the solution has ended, and what an interactor has ruled.
    pub fn run_once(&self, solution: &Program, case: &Case, limits: Limits) -> Result<Outcome> {
        let mut outcome = match &self.interactor {
            Some(interactor) => self.run_with_interactor(solution, interactor, case, limits)?,
            None => self.run_on_file(solution, case, limits)?,
        };
        outcome.run.stderr = solution.readable_errors(&outcome.run.stderr);
        Ok(outcome)
    }

    fn run_on_file(&self, solution: &Program, case: &Case, limits: Limits) -> Result<Outcome> {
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
        let mut outcome = Outcome { missing_file, ..self.outcome_of(case, run)? };
        if outcome.missing_file.is_some() && !outcome.verdict.is_failure() {
            outcome.verdict = Verdict::WrongAnswer;
        }
        Ok(outcome)
    }

    fn run_with_interactor(
        &self,
        solution: &Program,
        interactor: &Program,
        case: &Case,
        limits: Limits,
    ) -> Result<Outcome> {
        let files = self.helper_files(case, self.answer(case)?.as_deref())?;
        let counterpart = files.start(interactor, Input::Dialogue)?;
        let process = Process::start(solution.command(), Input::Dialogue, limits)?;
        let talk = interaction::interact(process, counterpart, |it| files.is_acceptance(it))?;
        let mut outcome = self.outcome_of(case, talk.solution)?;
        outcome.dialogue = Some(talk.dialogue);
        outcome.was_deadlocked = talk.was_deadlocked;
        if let Some(run) = talk.interactor {
            outcome.add_ruling(files.ruling(Role::Interactor, interactor, run));
        }
        if outcome.verdict == Verdict::Accepted && self.settings.checker.is_some() {
            // The interactor leaves the verdict to the checker, and its log is the output to check.
            outcome.verdict = Verdict::NotJudged;
            outcome.run.stdout = files.log()?;
        }
        Ok(outcome)
    }

    /// The case is read only after the run, as Linux would count it towards the solution's memory.
    pub fn outcome_of(&self, case: &Case, run: Run) -> Result<Outcome> {
        let file = case.input()?;
        Ok(Outcome {
            verdict: Verdict::of(&run.ending),
            run,
            input: files::read(file)?,
            input_path: (!case.is_temporary)
                .then(|| files::as_typed(file, self.working_dir, self.root)),
            answer: self.answer(case)?,
            ..Outcome::default()
        })
    }

    /// Completes the outcome of a run that is over.
    pub fn give_verdict(&self, solution: &Program, case: &Case, ran: Outcome) -> Result<Outcome> {
        let outcome = self.check_output(case, ran)?;
        if self.is_missing_answer_to_blame(solution, case, &outcome) {
            return Ok(Outcome { verdict: Verdict::NotJudged, rulings: Vec::new(), ..outcome });
        }
        unless_helper_failed(outcome)
    }

    /// Asks the checker about the output, or else compares it with the answer.
    fn check_output(&self, case: &Case, mut outcome: Outcome) -> Result<Outcome> {
        if outcome.verdict != Verdict::NotJudged {
            outcome.mismatch = self.mismatch_before_failure(&outcome);
            return Ok(outcome);
        }
        let output = &outcome.run.stdout;
        let answer = outcome.answer.as_ref().map(|it| compare::with_plain_spaces(it, output));
        if let Some(checker) = &self.checker {
            let ruling = self.helper_files(case, answer.as_deref())?.check(checker, output)?;
            outcome.add_ruling(ruling);
        } else if let Some(answer) = answer {
            outcome.mismatch = Rule::of(self.settings).mismatch(&answer, output);
            let differs = outcome.mismatch.is_some();
            outcome.verdict = if differs { Verdict::WrongAnswer } else { Verdict::Accepted };
        }
        Ok(outcome)
    }

    /// A wrong line that came before a crash or a broken limit is often the cause of it.
    fn mismatch_before_failure(&self, outcome: &Outcome) -> Option<Mismatch> {
        let is_for_a_program = self.checker.is_some() || self.interactor.is_some();
        if is_for_a_program || outcome.missing_file.is_some() {
            return None;
        }
        let output = &outcome.run.stdout;
        let answer = compare::with_plain_spaces(outcome.answer.as_ref()?, output);
        Rule::of(self.settings).mismatch_so_far(&answer, output)
    }

    /// A case without an answer gives its checker or its interactor an empty one. If that helper
    /// needs an answer, its objection must not count against the solution.
    fn is_missing_answer_to_blame(
        &self,
        solution: &Program,
        case: &Case,
        outcome: &Outcome,
    ) -> bool {
        if case.has_answer() || outcome.objection().is_none() {
            return false;
        }
        let needs_answer = |other: &Case| {
            !self.passes(solution, &other.without_answer()) && self.passes(solution, other)
        };
        // One case of any size is added, in case none is small.
        let any_size = self.stored.iter().find(|other| other.has_answer());
        let mut trials = cases::small_ones(&self.stored).chain(any_size);
        self.is_accepted_as_own_answer(case, &outcome.run.stdout)
            || *self.needs_answers.get_or_init(|| trials.any(needs_answer))
    }

    /// Whether the checker accepts the output once that is the answer too. This finds a checker
    /// that consults the answer only for some outputs, such as `NO`, and needs no stored case.
    fn is_accepted_as_own_answer(&self, case: &Case, output: &[u8]) -> bool {
        let (Some(checker), None) = (&self.checker, &self.interactor) else { return false };
        let ruling = self.helper_files(case, Some(output)).and_then(|it| it.check(checker, output));
        ruling.is_ok_and(|it| it.verdict == Ok(Verdict::Accepted))
    }

    /// Tries another case, for what that says about the one in hand.
    pub fn passes(&self, solution: &Program, case: &Case) -> bool {
        let ran = self.run_fairly(solution, case, self.limits);
        let checked = ran.and_then(|outcome| self.check_output(case, outcome));
        checked.is_ok_and(|outcome| outcome.verdict == Verdict::Accepted)
    }

    /// Judges a run that somebody else has made, such as the reference's, on a case with an answer.
    pub fn judge_run(&self, case: &Case, run: Run) -> Result<Outcome> {
        unless_helper_failed(self.check_output(case, self.outcome_of(case, run)?)?)
    }

    pub fn answer(&self, case: &Case) -> Result<Option<Vec<u8>>> {
        case.answer(!self.settings.compares())?.map(read_text).transpose()
    }

    fn helper_files(&self, case: &Case, answer: Option<&[u8]>) -> Result<HelperFiles> {
        HelperFiles::new(self.settings, &read_text(case.input()?)?, answer.unwrap_or_default())
    }
}

/// A virus scanner may hold a new program back, and nothing shows that. Any other program that
/// neither worked nor was delayed was asleep, and so has hung.
pub(super) fn was_held_up(run: &Run, limit: Duration, is_first_launch: bool) -> bool {
    let has_hardly_worked = run.cpu_time <= limit && run.cpu_time < run.time * 3 / 4;
    has_hardly_worked && (is_first_launch || run.delay > run.time / 5)
}

/// A helper that has failed says nothing about the solution, so there is no verdict.
fn unless_helper_failed(outcome: Outcome) -> Result<Outcome> {
    report::of_failed_helper(&outcome).map_or(Ok(outcome), Err)
}

/// Warnings of the ways in which the judging differs from what the user may expect.
pub(super) fn caveats(problem: &Problem, linker: Linker) -> Result<Vec<String>> {
    let (settings, mut caveats) = (&problem.settings, Vec::new());
    for (setting, is_set, stem) in [
        ("checker", settings.checker.is_some(), "check"),
        ("checker", settings.checker.is_some(), "checker"),
        ("interactor", settings.interactor.is_some(), "interactor"),
    ] {
        if let Some(file) = helper::named(problem, stem)?.first().filter(|_| !is_set) {
            let (name, place) = (files::name(file), problem.settings_place());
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
