//! `bench.sh`: times the bundle against a baseline, in alternating runs.

mod contender;
mod table;

use super::{Arguments, Spec};
use crate::build::{helper, Recipe};
use crate::judge::{report, Judge};
use crate::project::cases::Case;
use crate::project::problem::Problem;
use crate::system::console::{print, warn, with_progress};
use crate::system::errors::Errors;
use crate::system::files::{self, Scratch};
use crate::system::process::{self, Input, Run};
use crate::Result;
use contender::{generous_limits, split, Contender, Launch};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use table::{Measurement, Table};

const MIN_PAIRS: usize = 21;
const MIN_TIME_PER_INPUT: Duration = Duration::from_secs(1);

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/bench.sh [problem] [--against COMMAND] [FILE...]

Builds the bundle with plain `rustc -O` and prints, for each input, its median
whole-process time, its peak memory, the same for a baseline, and the ratio.
Without files it uses the generator's worst cases.

  --against COMMAND  the baseline, which must give the same answers (default: an
                     empty Rust program). It is a program and its arguments, run
                     without a shell; quote a word that has spaces.
",
    switches: &[],
    options: &["--against"],
    run,
};

struct Race<'a> {
    ours: Contender<'a>,
    baseline: Contender<'a>,
    judge: Judge<'a>,
    has_generated_inputs: bool,
}

fn run(arguments: &Arguments) -> Result<(), Errors> {
    let (problem, named) = arguments.problem_and_inputs()?;
    if problem.settings.interactor.is_some() {
        return Err(
            "an interactive problem cannot be timed on files; test.sh shows its times".into()
        );
    }
    let generated = Scratch::new()?;
    let inputs = match named {
        [] => worst_cases(&problem, generated.path())?,
        named => named.iter().map(PathBuf::from).collect(),
    };
    // Every problem is timed with `-O`, so that figures can be compared between judges.
    let recipe = Recipe { opt_level: None, ..Recipe::of(&problem) };
    let judge = Judge::new(&problem, Vec::new())?;
    let (_, program) = recipe.compile_bundle()?;
    program.review.print();
    let contender = |name, launch| Contender { name, launch, problem: &problem };
    let ours = contender("the bundle", Launch::Built(program));
    let baseline = match arguments.value("--against") {
        Some(command) => contender("the baseline", Launch::Words(split(command)?)),
        None => contender("the empty program", Launch::Built(recipe.empty_program()?)),
    };
    let race = Race { ours, baseline, judge, has_generated_inputs: named.is_empty() };
    print(&Table::heading())?;
    let mut table = Table::default();
    for input in &inputs {
        let (of_ours, of_baseline) = race.measure(input)?;
        print(&table.row(&files::name(input), &of_ours, &of_baseline))?;
    }
    Ok(print(&table.summary())?)
}

impl Race<'_> {
    /// The measurements of the bundle and of the baseline.
    fn measure(&self, input: &Path) -> Result<(Measurement, Measurement)> {
        let (answer_dir, mut of_baseline) = self.baseline.answer(input)?;
        let run = self.ours.try_out(input)?;
        let mut of_ours = Measurement::after(&run);
        // This also frees the output, as a child is slower to start from a large parent.
        self.check_agreement(input, answer_dir.path().join("answer"), run)?;
        let start = Instant::now();
        while of_ours.times.len() < MIN_PAIRS || start.elapsed() < MIN_TIME_PER_INPUT {
            of_ours.times.push(self.ours.time(input)?);
            of_baseline.times.push(self.baseline.time(input)?);
        }
        Ok((of_ours, of_baseline))
    }

    fn check_agreement(&self, input: &Path, baselines_answer: PathBuf, run: Run) -> Result<()> {
        let is_empty_program = matches!(self.baseline.launch, Launch::Built(_));
        if is_empty_program {
            return Ok(());
        }
        let name = files::name(input);
        let mut case = Case::new(name.clone(), input.into(), Some(baselines_answer));
        case.is_temporary = self.has_generated_inputs;
        let outcome = self.judge.judge_run(&case, run)?;
        if outcome.verdict.is_failure() {
            let difference = report::explanation(&outcome);
            return Err(format!("the bundle and the baseline differ on {name}: {difference}"));
        }
        if outcome.is_for_the_eye() {
            warn(&format!("the bundle and the baseline differ on {name}, and both may be right"));
        }
        Ok(())
    }
}

fn worst_cases(problem: &Problem, dir: &Path) -> Result<Vec<PathBuf>> {
    let generator =
        helper::generator(problem).map_err(|cause| format!("name input files; {cause}"))?;
    let mut command = generator.command();
    command.arg("--worst").arg(dir);
    let generate = || process::run(command, Input::Nothing, generous_limits(problem));
    let run = with_progress("Generating the worst cases", generate)?;
    let inputs = files::list(dir)?;
    if !run.ending.is_success() || inputs.is_empty() {
        return Err("name input files; the generator saved no worst cases for `--worst DIR`".into());
    }
    Ok(inputs)
}
