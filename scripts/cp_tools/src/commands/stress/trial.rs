//! Generates one input, gets its answer from the reference, and judges the solution on it.

use crate::build::Program;
use crate::commands::reference::{output_of, Reference};
use crate::judge::follow_up::{overflow::OverflowCheck, FollowUp, Summary};
use crate::judge::{excerpt, report, session::Session, Outcome};
use crate::project::cases::Case;
use crate::system::console::note;
use crate::system::process::{self, Ending, Input};
use crate::Result;

pub const MAX_SIZE: u64 = 30;

pub struct Stress<'a> {
    pub session: Session<'a>,
    pub generator: Program,
    pub reference: Option<Reference<'a>>,
    pub fixed_size: Option<u64>,
}

pub struct Counterexample {
    pub seed: u64,
    pub case: Case,
    pub outcome: Outcome,
    /// The panic under overflow checks, if the outcome itself is no failure.
    pub panic: Option<FollowUp>,
}

pub enum Trial {
    Passed(Summary),
    Failed(Box<Counterexample>),
    /// A helper has crashed, and no second run could tell whose fault that is. It holds the report.
    Undecided(Case, String),
    /// How the reference has ended, and its standard error.
    TooLargeForReference(Ending, Vec<u8>),
}

impl Stress<'_> {
    /// The size follows from the seed, so that `--seed N --runs 1` gives the same input again.
    pub fn size_of(&self, seed: u64) -> u64 {
        self.fixed_size.unwrap_or(1 + seed.wrapping_sub(1) % MAX_SIZE)
    }

    pub fn generate(&self, seed: u64) -> Result<Vec<u8>> {
        let mut command = self.generator.command();
        command.arg(seed.to_string()).arg(self.size_of(seed).to_string());
        let title = &self.generator.title;
        let run = process::run(command, Input::Nothing, self.session.judge.settings.helper_limits);
        let run = run.map_err(|cause| format!("{title}: {cause}"))?;
        let input = output_of(&self.generator, run)?;
        if input.is_empty() {
            return Err(format!("{title} printed nothing"));
        }
        Ok(input)
    }

    pub fn attempt(&mut self, seed: u64, input: Vec<u8>) -> Result<Trial> {
        let mut case = Case::of_text(&format!("stress-{seed}"), &input)?;
        if let Some(reference) = &self.reference {
            let run = reference.ask(&case)?;
            // Under `--size`, it may also recurse too deep or run out of memory.
            let is_beyond_it = match self.fixed_size {
                Some(_) => !run.ending.is_success(),
                None => run.ending.is_timeout(),
            };
            if is_beyond_it && self.size_of(seed) > 1 {
                let stderr = reference.program.readable_errors(&run.stderr);
                return Ok(Trial::TooLargeForReference(run.ending, stderr));
            }
            let with_input = |cause: String| cause + &excerpt::of_input(&input, None);
            let answer = output_of(&reference.program, run).map_err(with_input)?;
            case = case.with_answer(&answer)?;
        }
        // Linux would count it towards the solution's memory.
        drop(input);
        let Session { judge, solution, .. } = &self.session;
        let checked = judge.examine(solution, &case, judge.settings.limits)?;
        let may_be_a_rejection =
            checked.objection().is_some_and(|it| it.has_crashed && it.on_answer.is_none());
        let outcome = match judge.give_verdict(solution, &case, checked) {
            Err(report) if may_be_a_rejection => return Ok(Trial::Undecided(case, report)),
            judged => judged?,
        };
        let mut panic = None;
        // A failure is followed up only once it is known to be the smallest.
        if !outcome.verdict.is_failure() {
            let summary = Summary::of(&case, &outcome);
            panic = self.look_for_panic(&summary)?;
            if panic.is_none() {
                return Ok(Trial::Passed(summary));
            }
        }
        Ok(Trial::Failed(Box::new(Counterexample { seed, case, outcome, panic })))
    }

    /// A line that wraps on purpose is no failure, and only gets its warning.
    fn look_for_panic(&mut self, summary: &Summary) -> Result<Option<FollowUp>> {
        let found = self.session.look_for_overflow(summary);
        let Some(follow_up @ FollowUp::Overflow { check, .. }) = &found else { return Ok(found) };
        match check {
            OverflowCheck::Panicked(_) => Ok(found),
            OverflowCheck::Wrapped { .. } => {
                note(&report::follow_up(follow_up));
                Ok(None)
            }
            // Going on would end in a summary that says there was no overflow.
            OverflowCheck::NotRun | OverflowCheck::Unfinished(_) => Err(check.to_string()),
        }
    }
}
