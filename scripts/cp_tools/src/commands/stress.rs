//! `stress.sh`: judges the solution on generated inputs.

use super::{Arguments, Spec};
use crate::build::{helper, Program, Recipe};
use crate::judge::excerpt::{excerpt, Part};
use crate::judge::execution::{execute, Stdin};
use crate::judge::overflow::Hunt;
use crate::judge::{report, Judge, Outcome};
use crate::project::cases::{self, Case};
use crate::project::settings::Settings;
use crate::system::console::{print, progress, warn};
use crate::system::files::{self, Scratch};
use crate::system::process::{self, Ending, Input, Run};
use crate::Result;
use std::time::{Duration, Instant};

const MAX_SIZE: u64 = 30;
const SHRINK_TRIES_PER_SIZE: usize = 100;
const SHRINK_BUDGET: Duration = Duration::from_secs(10);

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/stress.sh [problem] [--seed N] [--runs N]

Judges the bundle on inputs from the problem's generator (gen.*), with answers from its
reference (brute.*). Seeds 1 to 30 have the sizes 1 to 30, and so on round. On a failure
it looks for a smaller input, prints it, and saves it as a case.

  --seed N  the first seed (default 1); each run takes the next
  --runs N  the number of inputs (default 1000)
",
    switches: &[],
    options: &["--seed", "--runs"],
    run,
};

struct Stress<'a> {
    settings: &'a Settings,
    judge: Judge<'a>,
    generator: Program,
    reference: Option<Program>,
    solution: Program,
}

struct Counterexample {
    seed: u64,
    case: Case,
    outcome: Outcome,
    _case_files: Scratch,
}

enum Trial {
    NothingFound,
    Failed(Box<Counterexample>),
    TooLargeForReference,
}

fn run(arguments: &Arguments) -> Result<()> {
    let problem = arguments.problem()?;
    let first_seed = arguments.number("--seed")?.unwrap_or(1);
    let runs = arguments.number("--runs")?.unwrap_or(1000);
    if runs == 0 {
        return Err("--runs must be at least 1".into());
    }
    let (generator, reference) = match (helper::generator(&problem), helper::reference(&problem)) {
        (Err(first), Err(second)) => return Err(format!("{first}\nerror: {second}")),
        (generator, reference) => (generator?, reference?),
    };
    let solution = Recipe::of(&problem).build()?;
    solution.print_compilers_warnings();
    solution.print_notes();
    let (settings, judge) = (&problem.settings, Judge::new(&problem)?);
    let stress = Stress { settings, judge, generator, reference, solution };
    let found = stress.search(first_seed, runs);
    progress("");
    let Some(Counterexample { seed, case, outcome, _case_files }) = found? else {
        let result = if settings.compares() { "agree with the reference" } else { "are accepted" };
        return print(&format!("{runs} runs from seed {first_seed} {result}\n"));
    };
    let (verdict, saved) = (outcome.verdict(), cases::save(&problem, &case));
    print(&format!(
        "{verdict} with seed {seed}, size {}: {}",
        size_of(seed),
        report::explanation(&outcome)
    ))?;
    print(&report::catch(&Hunt::new(Recipe::of(&problem)).run(&stress.judge, &case, verdict)))?;
    Err(format!("the solution fails; saved as {}", problem.shown(&saved?)))
}

/// The seed alone settles an input, so `--seed N --runs 1` meets it again.
fn size_of(seed: u64) -> u64 {
    1 + seed.wrapping_sub(1) % MAX_SIZE
}

fn seeds_from(first: u64) -> impl Iterator<Item = u64> {
    (0..).map(move |step| first.wrapping_add(step))
}

impl Stress<'_> {
    fn search(&self, first_seed: u64, runs: u64) -> Result<Option<Counterexample>> {
        let (mut done, mut largest_size) = (0, MAX_SIZE);
        for (seed, size) in seeds_from(first_seed).map(|seed| (seed, size_of(seed))) {
            if size > largest_size {
                continue;
            } else if done == runs {
                break;
            }
            progress(&format!("run {} of {runs}, size {size}", done + 1));
            match self
                .attempt(seed, usize::MAX)
                .map_err(|cause| format!("with seed {seed}, size {size}, {cause}"))?
            {
                Trial::NothingFound => done += 1,
                Trial::Failed(found) => return Ok(Some(self.shrink(*found))),
                Trial::TooLargeForReference => {
                    largest_size = size - 1;
                    warn(&format!("the reference timed out at size {size}; going on with sizes up to {largest_size}"));
                }
            }
        }
        Ok(None)
    }

    /// Only the generator knows what a valid input is, so this asks it for shorter ones.
    fn shrink(&self, mut best: Counterexample) -> Counterexample {
        let (start, first_seed, mut size) = (Instant::now(), best.seed, 1);
        while size <= size_of(best.seed) {
            progress(&format!("looking for a smaller input, size {size}"));
            let seeds = seeds_from(first_seed).filter(|&seed| size_of(seed) == size);
            for seed in
                seeds.take(SHRINK_TRIES_PER_SIZE).take_while(|_| start.elapsed() < SHRINK_BUDGET)
            {
                // A helper that fails now must not cost the finding already made.
                if let Ok(Trial::Failed(smaller)) = self.attempt(seed, best.outcome.input.len()) {
                    best = *smaller;
                }
            }
            size += 1;
        }
        best
    }

    fn attempt(&self, seed: u64, shorter_than: usize) -> Result<Trial> {
        let limits = self.settings.helper_limits();
        let mut command = self.generator.command();
        command.args([seed, size_of(seed)].map(|number| number.to_string()));
        let input = output_of(&self.generator, process::run(command, Input::Nothing, limits))?;
        if input.is_empty() {
            return Err(format!("{} printed nothing", self.generator.title));
        } else if input.len() >= shorter_than {
            return Ok(Trial::NothingFound);
        }
        let scratch = Scratch::new()?;
        let [input_file, answer_file] = ["input", "answer"].map(|name| scratch.path().join(name));
        files::create(&input_file, &input)?;
        if let Some(reference) = &self.reference {
            let run = execute(self.settings, reference.command(), &input_file, limits, Stdin::File)
                .map(|it| it.run);
            if size_of(seed) > 1 && matches!(run, Ok(Run { ending: Ending::TimedOut(_), .. })) {
                return Ok(Trial::TooLargeForReference);
            }
            let with_input = |cause: String| cause + &excerpt("input", &input, Part::Start);
            files::create(&answer_file, &output_of(reference, run).map_err(with_input)?)?;
        }
        drop(input);
        let answer_file = self.reference.is_some().then_some(answer_file);
        let case = Case::new(format!("stress-{seed}"), input_file, answer_file);
        let outcome = self.judge.judge(&self.solution, &case).map_err(|fault| fault.to_string())?;
        if !outcome.verdict().is_failure() {
            return Ok(Trial::NothingFound);
        }
        Ok(Trial::Failed(Box::new(Counterexample { seed, case, outcome, _case_files: scratch })))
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
