//! `stress.sh`: judges the solution on generated inputs.

use super::{Arguments, Spec};
use crate::judge::helper::Helper;
use crate::judge::report::{excerpt, Part};
use crate::judge::{self, Judge, Judgement};
use crate::project::build::Profile;
use crate::project::cases::{self, Case};
use crate::system::console::{print, progress};
use crate::system::files::{self, Scratch};
use crate::system::process::{self, Input, Run};
use crate::Result;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::{Duration, Instant};

const MAX_SIZE: u64 = 30;
const SHRINK_TRIES_PER_SIZE: u64 = 100;
const SHRINK_BUDGET: Duration = Duration::from_secs(10);

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/stress.sh [problem] [--seed N] [--runs N]

Judges the solution on inputs from the problem's generator, with sizes growing from
1 to 30, and answers from its reference. On a failure it looks for a smaller input,
prints it, and saves it as a case.

  --seed N  the first seed (default 1); each run takes the next
  --runs N  the number of inputs (default 1000)
",
    switches: &[],
    options: &["--seed", "--runs"],
    run,
};

struct Stress<'a> {
    judge: Judge<'a>,
    generator: Helper,
    reference: Option<Helper>,
    solution: PathBuf,
}

struct Finding {
    seed: u64,
    size: u64,
    input_length: usize,
    case: Case,
    judgement: Judgement,
    _case_files: Scratch,
}

fn run(arguments: &Arguments) -> Result<()> {
    let problem = arguments.problem()?;
    let first_seed = arguments.number("--seed")?.unwrap_or(1);
    let runs = arguments.number("--runs")?.unwrap_or(1000);
    if runs == 0 {
        return Err("--runs must be at least 1".into());
    }
    let (generator, reference) = match (Helper::generator(&problem), Helper::reference(&problem)) {
        (Err(first), Err(second)) => return Err(format!("{first}\nerror: {second}")),
        (generator, reference) => (generator?, reference?),
    };
    let judge = Judge::new(judge::builder_for(&problem))?;
    let solution = judge.builder.solution(Profile::Optimised, Stdio::inherit())?;
    let stress = Stress { judge, generator, reference, solution };
    let outcome = stress.search(first_seed, runs);
    progress("");
    let Some(mut finding) = outcome? else {
        let result =
            if problem.settings.compares() { "agree with the reference" } else { "are accepted" };
        return print(&format!("{runs} runs from seed {first_seed} {result}\n"));
    };
    stress.judge.explain(&finding.case, &mut finding.judgement);
    let Finding { seed, size, case, judgement, .. } = &finding;
    print(&format!("{} with seed {seed}, size {size}: {}", judgement.verdict, judgement.report()))?;
    Err(format!("the solution fails; saved as {}", problem.shown(&cases::save(&problem, case)?)))
}

impl Stress<'_> {
    fn search(&self, first_seed: u64, runs: u64) -> Result<Option<Finding>> {
        for run in 0..runs {
            let (seed, size) =
                (first_seed.wrapping_add(run), 1 + run.saturating_mul(MAX_SIZE) / runs);
            progress(&format!("run {} of {runs}, size {size}", run + 1));
            let finding = self.attempt(seed, size, usize::MAX);
            if let Some(finding) =
                finding.map_err(|cause| format!("with seed {seed}, size {size}, {cause}"))?
            {
                return Ok(Some(self.shrink(finding)));
            }
        }
        Ok(None)
    }

    /// Only the generator knows what a valid input is, so this asks it for shorter ones.
    fn shrink(&self, mut best: Finding) -> Finding {
        let (start, mut seed) = (Instant::now(), best.seed);
        for size in 1..=best.size {
            progress(&format!("looking for a smaller input, size {size}"));
            for _ in 0..SHRINK_TRIES_PER_SIZE {
                if start.elapsed() > SHRINK_BUDGET {
                    return best;
                }
                seed = seed.wrapping_add(1);
                // A helper that fails now must not cost the finding already made.
                if let Ok(Some(smaller)) = self.attempt(seed, size, best.input_length) {
                    best = smaller;
                }
            }
        }
        best
    }

    fn attempt(&self, seed: u64, size: u64, shorter_than: usize) -> Result<Option<Finding>> {
        let limits = self.judge.builder.problem.settings.helper_limits();
        let mut command = self.generator.command();
        command.args([seed, size].map(|number| number.to_string()));
        let input = output_of(&self.generator, process::run(command, Input::Nothing, limits))?;
        let input_length = input.len();
        if input.is_empty() {
            return Err(format!("{} printed nothing", self.generator.title));
        } else if input_length >= shorter_than {
            return Ok(None);
        }
        let scratch = Scratch::new()?;
        let [input_file, answer_file] = ["input", "answer"].map(|name| scratch.path().join(name));
        files::create(&input_file, &input)?;
        if let Some(reference) = &self.reference {
            let run = self.judge.execute(reference.command(), &input_file, limits, true);
            let answer = output_of(reference, run.map(|(run, _)| run));
            let with_input = |cause: String| cause + &excerpt("input", &input, Part::Start);
            files::create(&answer_file, &answer.map_err(with_input)?)?;
        }
        drop(input);
        let answer_file = self.reference.is_some().then_some(answer_file);
        let case = Case::new(format!("stress-{seed}"), input_file, answer_file);
        let judgement = self.judge.run(&self.solution, &case)?;
        let has_failed = judgement.verdict.is_failure();
        Ok(has_failed.then_some(Finding {
            seed,
            size,
            input_length,
            case,
            judgement,
            _case_files: scratch,
        }))
    }
}

fn output_of(helper: &Helper, run: Result<Run>) -> Result<Vec<u8>> {
    let run = run.map_err(|cause| format!("{}: {cause}\n", helper.title))?;
    if !run.ending.is_success() {
        let stderr = excerpt("standard error", &run.stderr, Part::BothEnds);
        return Err(format!("{} {}\n{stderr}", helper.title, run.ending));
    }
    Ok(run.stdout)
}
