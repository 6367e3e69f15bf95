//! Generates one input, gets its answer from the reference, and judges the solution on it.

use crate::build::Program;
use crate::judge::excerpt::{self, excerpt, Part};
use crate::judge::execution::{execute, Stdin};
use crate::judge::overflow::{Catch, Hunt};
use crate::judge::{report, Judge, Outcome, Verdict};
use crate::project::cases::Case;
use crate::project::settings::Settings;
use crate::system::files::{self, Scratch};
use crate::system::process::{self, Ending, Input, Run};
use crate::Result;

pub const MAX_SIZE: u64 = 30;

pub struct Stress<'a> {
    pub settings: &'a Settings,
    pub judge: Judge<'a>,
    pub hunt: Hunt<'a>,
    pub generator: Program,
    pub reference: Option<Program>,
    pub solution: Program,
    pub fixed_size: Option<u64>,
}

pub struct Counterexample {
    pub seed: u64,
    pub case: Case,
    /// If it is not judged, the solution panics only with overflow checks.
    pub outcome: Outcome,
    /// What the run with overflow checks has found, if that has been made yet.
    pub catch: Option<Catch>,
    _case_files: Scratch,
}

pub enum Trial {
    Passed(Verdict),
    Failed(Box<Counterexample>),
    TooLargeForReference,
}

impl Stress<'_> {
    /// The size follows from the seed, so that `--seed N --runs 1` gives the same input again.
    pub fn size_of(&self, seed: u64) -> u64 {
        self.fixed_size.unwrap_or(1 + seed.wrapping_sub(1) % MAX_SIZE)
    }

    pub fn generate(&self, seed: u64) -> Result<Vec<u8>> {
        let mut command = self.generator.command();
        command.args([seed, self.size_of(seed)].map(|number| number.to_string()));
        let run = process::run(command, Input::Nothing, self.settings.helper_limits());
        let input = output_of(&self.generator, run)?;
        if input.is_empty() {
            return Err(format!("{} printed nothing", self.generator.title));
        }
        Ok(input)
    }

    pub fn attempt(&self, seed: u64, input: Vec<u8>) -> Result<Trial> {
        let (limits, scratch) = (self.settings.helper_limits(), Scratch::new()?);
        let [input_file, answer_file] = ["input", "answer"].map(|name| scratch.path().join(name));
        files::create(&input_file, &input)?;
        if let Some(reference) = &self.reference {
            let run = execute(self.settings, reference.command(), &input_file, limits, Stdin::File)
                .map(|it| it.run);
            if self.size_of(seed) > 1 && matches!(run, Ok(Run { ending: Ending::TimedOut(_), .. }))
            {
                return Ok(Trial::TooLargeForReference);
            }
            let with_input = |cause: String| cause + &excerpt::of_input(&input, None);
            files::create(&answer_file, &output_of(reference, run).map_err(with_input)?)?;
        }
        drop(input);
        let answer_file = self.reference.is_some().then_some(answer_file);
        let case = Case::temporary(format!("stress-{seed}"), input_file, answer_file);
        let outcome = self.judge.judge(&self.solution, &case).map_err(|fault| fault.to_string())?;
        let verdict = outcome.verdict();
        let catch = (!verdict.is_failure()).then(|| self.hunt.run(&self.judge, &case, verdict));
        match &catch {
            Some(Catch::Nothing) => return Ok(Trial::Passed(verdict)),
            Some(Catch::Panic(_)) | None => {}
            // Going on would end in a summary that says there was no overflow.
            Some(obstacle) => return Err(report::catch(obstacle).trim().into()),
        }
        Ok(Trial::Failed(Box::new(Counterexample {
            seed,
            case,
            outcome,
            catch,
            _case_files: scratch,
        })))
    }
}

fn output_of(helper: &Program, run: Result<Run>) -> Result<Vec<u8>> {
    let run = run.map_err(|cause| format!("{}: {cause}\n", helper.title))?;
    if !run.ending.is_success() {
        let stderr = excerpt("standard error", &helper.relocate(run.stderr), Part::BothEnds);
        return Err(format!("{} {}\n{stderr}", helper.title, run.ending));
    }
    // C++ and Python write CRLF on Windows, which no judge sends.
    let lines = run.stdout.split_inclusive(|&byte| byte == b'\n');
    let pieces =
        lines.flat_map(|line| line.strip_suffix(b"\r\n").map_or([line, b""], |text| [text, b"\n"]));
    Ok(pieces.flatten().copied().collect())
}
