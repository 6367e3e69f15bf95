//! `stress.sh`: compares the solution with the reference on generated inputs.

use super::{Arguments, Spec};
use crate::judge::{excerpt, Failure};
use crate::project::cases::Case;
use crate::project::problem::Problem;
use crate::system::console::{print, progress};
use crate::system::process;
use crate::Result;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

const MAX_SIZE: u64 = 30;
/// The generator and the naive reference get this many times the time limit.
const HELPER_LIMIT_FACTOR: u32 = 5;
const SHRINK_TRIES_PER_SIZE: u64 = 100;
const SHRINK_BUDGET: Duration = Duration::from_secs(10);

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/stress.sh <problem> [--seed N] [--runs N]

Compares the solution with examples/<problem>_reference.rs on inputs from
examples/<problem>_generator.rs, with sizes growing from 1 to 30. On a failure it
looks for a smaller input, prints it, and saves it as a case.

  --seed N  the first seed (default 1); each run takes the next
  --runs N  the number of inputs (default 1000)
",
    switches: &[],
    options: &["--seed", "--runs"],
    max_operands: 1,
    run,
};

struct Stress {
    problem: Problem,
    generator: PathBuf,
    reference: PathBuf,
    solution: PathBuf,
}

struct Finding {
    seed: u64,
    size: u64,
    case: Case,
    failure: Failure,
}

fn run(arguments: &Arguments) -> Result<()> {
    let problem = arguments.problem()?;
    let (first_seed, runs) = (arguments.number("--seed", 1)?, arguments.number("--runs", 1000)?);
    if runs == 0 {
        return Err("--runs must be at least 1".into());
    }
    let (generator, reference) = match (
        crate::project::build::build_generator(&problem),
        crate::project::build::build_reference(&problem),
    ) {
        (Err(first), Err(second)) => return Err(format!("{first}\nerror: {second}")),
        (generator, reference) => (generator?, reference?),
    };
    let stress = Stress {
        generator,
        reference,
        solution: crate::project::build::build_solution(&problem)?,
        problem,
    };
    let outcome = stress.search(first_seed, runs);
    progress("");
    let Some(Finding { seed, size, case, failure }) = outcome? else {
        return print(&format!("{runs} runs from seed {first_seed} agree with the reference\n"));
    };
    print(&format!("{} with seed {seed}, size {size}: {}", failure.verdict, failure.report))?;
    let name = crate::project::cases::save_case(&stress.problem, &case)?;
    Err(format!("the solution fails; saved as testdata/{}/{name}.in", stress.problem.name))
}

impl Stress {
    fn search(&self, first_seed: u64, runs: u64) -> Result<Option<Finding>> {
        for run in 0..runs {
            let size = 1 + run.saturating_mul(MAX_SIZE) / runs;
            progress(&format!("run {} of {runs}, size {size}", run + 1));
            if let Some(finding) = self.attempt(first_seed.wrapping_add(run), size, usize::MAX)? {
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
                if let Ok(Some(smaller)) = self.attempt(seed, size, best.case.input.len()) {
                    best = smaller;
                }
            }
        }
        best
    }

    fn attempt(&self, seed: u64, size: u64, shorter_than: usize) -> Result<Option<Finding>> {
        let run_helper = |role: &str, program: &Path, arguments: &[u64], input: &[u8]| {
            let mut command = Command::new(program);
            command.args(arguments.iter().map(u64::to_string));
            let run = process::run(command, input, self.problem.time_limit * HELPER_LIMIT_FACTOR)?;
            let silent = role == "generator" && run.stdout.is_empty();
            let Some(cause) = run.failure().or(silent.then(|| "printed nothing".into())) else {
                return Ok(run.stdout);
            };
            let input = if input.is_empty() { String::new() } else { excerpt("input", input) };
            Err(format!(
                "the {role} {cause} with seed {seed}, size {size}; fix {0}/examples/{0}_{role}.rs\n{input}{1}",
                self.problem.name,
                excerpt("standard error", &run.stderr)
            ))
        };
        let input = run_helper("generator", &self.generator, &[seed, size], &[])?;
        if input.len() >= shorter_than {
            return Ok(None);
        }
        let answer = run_helper("reference", &self.reference, &[], &input)?;
        let case = Case { name: format!("stress-{seed}"), input, answer };
        let failure = crate::judge::run_case(&self.problem, &self.solution, &case)?.failure;
        Ok(failure.map(|failure| Finding { seed, size, case, failure }))
    }
}
