//! Generates one input, gets its answer from the reference, and judges the solution on it.

use crate::build::Program;
use crate::commands::reference::{self, output_of};
use crate::judge::overflow::Catch;
use crate::judge::session::{Remark, Remarks, Session};
use crate::judge::{excerpt, report, Outcome, Verdict};
use crate::project::cases::Case;
use crate::project::problem::Problem;
use crate::system::console::note;
use crate::system::process::{self, Ending, Input, Run};
use crate::Result;

pub const MAX_SIZE: u64 = 30;

pub struct Stress<'a> {
    pub problem: &'a Problem,
    pub session: &'a Session<'a>,
    pub generator: Program,
    pub reference: Option<Program>,
    pub fixed_size: Option<u64>,
    /// Why the reference's answers must not be saved.
    pub doubt: Option<String>,
}

pub struct Counterexample<'a> {
    pub seed: u64,
    pub case: Case,
    /// If it is not judged, the solution panics only with overflow checks.
    pub outcome: Outcome,
    pub remarks: Remarks<'a>,
}

pub enum Trial<'a> {
    Passed(Verdict, Case),
    Failed(Box<Counterexample<'a>>),
    /// How the reference has ended, and its standard error.
    TooLargeForReference(Ending, Vec<u8>),
}

impl<'a> Stress<'a> {
    /// The size follows from the seed, so that `--seed N --runs 1` gives the same input again.
    pub fn size_of(&self, seed: u64) -> u64 {
        self.fixed_size.unwrap_or(1 + seed.wrapping_sub(1) % MAX_SIZE)
    }

    pub fn generate(&self, seed: u64) -> Result<Vec<u8>> {
        let mut command = self.generator.command();
        command.args([seed, self.size_of(seed)].map(|number| number.to_string()));
        let run = process::run(command, Input::Nothing, self.problem.settings.helper_limits());
        let input = output_of(&self.generator, run)?;
        if input.is_empty() {
            return Err(format!("{} printed nothing", self.generator.title));
        }
        Ok(input)
    }

    pub fn attempt(&self, seed: u64, input: Vec<u8>) -> Result<Trial<'a>> {
        let mut case = Case::of_text(&format!("stress-{seed}"), &input)?;
        if let Some(reference) = &self.reference {
            let run = reference::run(reference, self.problem, &case);
            // Under `--size`, it may also recurse too deep or run out of memory.
            let has_given_out = |run: &Run| match run.ending {
                Ending::TimedOut(_) => true,
                _ => self.fixed_size.is_some() && !run.ending.is_success(),
            };
            if self.size_of(seed) > 1 && run.as_ref().is_ok_and(has_given_out) {
                let Run { ending, stderr, .. } = run?;
                return Ok(Trial::TooLargeForReference(ending, reference.readable_errors(&stderr)));
            }
            let with_input = |cause: String| cause + &excerpt::of_input(&input, None);
            case = case.with_answer(&output_of(reference, run).map_err(with_input)?)?;
        }
        drop(input);
        let (judged, mut remarks) = self.session.judge_case(&case);
        let outcome = judged.map_err(|fault| fault.to_string())?;
        if !outcome.verdict().is_failure() {
            match first_panic(remarks)? {
                Some(panic) => remarks = Box::new(std::iter::once(panic)),
                None => return Ok(Trial::Passed(outcome.verdict(), case)),
            }
        }
        Ok(Trial::Failed(Box::new(Counterexample { seed, case, outcome, remarks })))
    }
}

/// Prints the warnings that come before it.
fn first_panic(remarks: Remarks) -> Result<Option<Remark>> {
    for remark in remarks {
        match &remark {
            _ if remark.panic().is_some() => return Ok(Some(remark)),
            // Going on would end in a summary that says there was no overflow.
            Remark::Caught { catch: catch @ (Catch::NotRun | Catch::Unfinished(_)), .. } => {
                return Err(catch.to_string());
            }
            _ => note(&report::remark(&remark)),
        }
    }
    Ok(None)
}
