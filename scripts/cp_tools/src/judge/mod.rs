//! The one judge behind every script and `cargo test`: a program and a case give a verdict.

mod compare;
mod examiner;
pub mod helper;
mod interaction;
mod protocol;
pub mod report;
mod verdict;
pub mod verification;

use crate::bundler::{Bundle, Libraries};
use crate::project::build::{Builder, Profile, ONLINE_JUDGE};
use crate::project::cases::Case;
use crate::project::problem::Problem;
use crate::project::settings::Settings;
use crate::system::files::{self, Scratch};
use crate::system::process::{self, Ending, Input, Limits, Process, Run};
use crate::system::{console, os};
use crate::Result;
use examiner::{record, Examiner, BOM};
use helper::Helper;
use report::{excerpt, Part};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
pub use verdict::{Judgement, Verdict};

const FLUSH_HINT: &str = "it was waiting, not working: flush the output after every question";

pub struct Judge<'a> {
    pub builder: Builder<'a>,
    pub limits: Limits,
    /// Whether to show standard error in full, and for accepted runs too.
    pub is_debugging: bool,
    settings: &'a Settings,
    examiner: Examiner<'a>,
    interactor: Option<Helper>,
    /// Built at the first failure that it might explain.
    checked_build: OnceCell<Option<PathBuf>>,
}

/// A builder for the solution, which sets `ONLINE_JUDGE` if the source mentions it.
pub fn builder_for(problem: &Problem) -> Builder<'_> {
    let bundle = Bundle::of(problem, &problem.binary.source, Libraries::Whole).map(|it| it.text);
    let source = bundle.or_else(|_| files::read_text(&problem.binary.source)).unwrap_or_default();
    builder_for_source(problem, &source)
}

fn builder_for_source<'a>(problem: &'a Problem, source: &str) -> Builder<'a> {
    let online_judge = source.contains(ONLINE_JUDGE);
    if online_judge {
        console::note("the source mentions ONLINE_JUDGE, so that cfg and that variable are set");
    }
    Builder { problem, online_judge }
}

impl<'a> Judge<'a> {
    /// Builds the checker and the interactor.
    pub fn new(builder: Builder<'a>) -> Result<Self> {
        let (problem, settings) = (builder.problem, &builder.problem.settings);
        let examiner = Examiner::new(problem)?;
        let interactor = settings
            .interactor
            .as_ref()
            .map(|file| Helper::build(problem, "interactor", file.as_ref()))
            .transpose()?;
        let limits = settings.limits;
        if let Some(caveat) = os::MEMORY_CAVEAT {
            console::note(caveat);
        }
        let ceiling_mib = os::stack_ceiling() >> 20;
        if builder.stack_argument().is_none() && ceiling_mib < limits.stack_mib {
            console::warn(&format!("`ulimit -Hs` allows a stack of only {ceiling_mib} MiB"));
        }
        let checked_build = OnceCell::new();
        Ok(Judge {
            builder,
            limits,
            is_debugging: false,
            settings,
            examiner,
            interactor,
            checked_build,
        })
    }

    /// Fails if the case or a helper is at fault, so that there is no verdict.
    pub fn run(&self, program: &Path, case: &Case) -> Result<Judgement> {
        let mut command = Command::new(program);
        if self.builder.online_judge {
            command.env(ONLINE_JUDGE, "true");
        }
        if let Some(interactor) = &self.interactor {
            return self.converse(command, interactor, case);
        }
        let (run, wrote_output) = self.execute(command, case.input()?, self.limits, false)?;
        let mut judgement = self.assess(case, &run)?;
        if let Some(file) = self.settings.output_file.as_ref().filter(|_| !wrote_output) {
            if run.ending.is_success() {
                judgement.verdict = Verdict::WrongAnswer;
                judgement.reasons = vec![format!("it did not write {file}")];
            }
        }
        Ok(judgement)
    }

    /// Adds to a wrong answer or a crash where a build with overflow checks panics.
    pub fn explain(&self, case: &Case, judgement: &mut Judgement) {
        if self.is_debugging
            || !matches!(judgement.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
        {
            return;
        }
        let build = || self.builder.solution(Profile::Checked, Stdio::null()).ok();
        let Some(program) = self.checked_build.get_or_init(build) else {
            return judgement.reasons.push("cargo could not build it with overflow checks".into());
        };
        if let Ok(Judgement { panic: Some(panic), .. }) = self.run(program, case) {
            judgement.reasons.push(format!("with checks on: {panic}"));
        }
    }

    /// Runs a program with the problem's files, and tells whether it wrote the output
    /// file, which then stands as its output. A `lenient` run may use the streams instead.
    pub fn execute(
        &self,
        mut command: Command,
        input: &Path,
        limits: Limits,
        lenient: bool,
    ) -> Result<(Run, bool)> {
        let Settings { input_file, output_file, .. } = self.settings;
        let workdir = self.workdir(input)?;
        let stdin =
            if input_file.is_none() || lenient { Input::File(input) } else { Input::Nothing };
        command.current_dir(workdir.path());
        let mut process = Process::start(command, stdin, limits)?;
        let output_file = output_file.as_ref().map(|name| workdir.path().join(name));
        output_file.iter().for_each(|file| process.watch(file.clone()));
        let mut run = process.run_to_end()?;
        let Some(file) = output_file.filter(|file| file.is_file()) else { return Ok((run, false)) };
        run.stdout = process::read_output(&file)?;
        Ok((run, true))
    }

    /// A folder to run in, which holds nothing but the problem's input file, if it has one.
    pub fn workdir(&self, input: &Path) -> Result<Scratch> {
        let workdir = Scratch::new()?;
        if let Some(name) = &self.settings.input_file {
            files::create(&workdir.path().join(name), &files::read(input)?)?;
        }
        Ok(workdir)
    }

    /// Judges a run that is over.
    pub fn assess(&self, case: &Case, run: &Run) -> Result<Judgement> {
        let answer = self.examiner.answer(case)?;
        let mut judgement = judge_ending(run);
        let mut parts = [Part::Start; 2];
        if judgement.verdict == Verdict::Accepted {
            parts =
                self.examiner.judge_output(case, answer.as_deref(), &run.stdout, &mut judgement)?;
        }
        if judgement.verdict.is_failure() {
            let input = files::read(case.input()?)?;
            if input.starts_with(BOM) {
                judgement.reasons.push("the input starts with a BOM, which no judge sends".into());
            }
            judgement.evidence += &excerpt("input", &input, Part::Start);
            if let Some(answer) = &answer {
                judgement.evidence += &excerpt("expected", answer, parts[0]);
            }
            judgement.evidence += &excerpt("actual", &run.stdout, parts[1]);
        }
        Ok(self.with_stderr(judgement, run))
    }

    fn converse(&self, solution: Command, interactor: &Helper, case: &Case) -> Result<Judgement> {
        // The answer is not kept meanwhile: it would count towards the solution's memory.
        let hearing = self.examiner.hearing(case, self.examiner.answer(case)?.as_deref())?;
        let counterpart = hearing.start(interactor, Input::Dialogue)?;
        let solution = Process::start(solution, Input::Dialogue, self.limits)?;
        let outcome = interaction::interact(solution, counterpart, (&hearing, interactor))?;
        let run = &outcome.solution;
        let mut judgement = judge_ending(run);
        let was_idle = run.cpu_time.is_none_or(|working| working < run.time / 4);
        match outcome.decision {
            Some(decision) if !decision.accepted || run.ending.is_success() => {
                record("the interactor", decision, &mut judgement);
            }
            None if judgement.verdict == Verdict::TimeLimit && was_idle => {
                judgement.reasons.push(FLUSH_HINT.into());
            }
            _ => {}
        }
        if judgement.verdict == Verdict::Accepted && self.settings.checker.is_some() {
            self.examiner.judge_output(
                case,
                self.examiner.answer(case)?.as_deref(),
                &hearing.log()?,
                &mut judgement,
            )?;
        }
        if judgement.verdict.is_failure() {
            judgement.evidence += &excerpt("input", &files::read(case.input()?)?, Part::Start);
            judgement.evidence += &excerpt("end of the dialogue", &outcome.dialogue, Part::Start);
        }
        Ok(self.with_stderr(judgement, run))
    }

    fn with_stderr(&self, mut judgement: Judgement, run: &Run) -> Judgement {
        if !run.stderr.is_empty() && (self.is_debugging || judgement.verdict != Verdict::Accepted) {
            let part = if self.is_debugging { Part::Whole } else { Part::BothEnds };
            judgement.evidence += &excerpt("standard error", &run.stderr, part);
        }
        judgement
    }
}

/// The verdict so far, before anyone has looked at the output.
fn judge_ending(run: &Run) -> Judgement {
    let verdict = match run.ending {
        Ending::Exited(status) if status.success() => Verdict::Accepted,
        Ending::Exited(_) => Verdict::RuntimeError,
        Ending::TimedOut(_) => Verdict::TimeLimit,
        Ending::OutOfMemory { .. } => Verdict::MemoryLimit,
        Ending::Flooded { .. } => Verdict::WrongAnswer,
    };
    Judgement {
        verdict,
        time: run.time,
        peak_bytes: run.peak_bytes,
        reasons: Vec::from_iter(verdict.is_failure().then(|| run.ending.to_string())),
        evidence: String::new(),
        panic: report::panic_in(&run.stderr),
    }
}
