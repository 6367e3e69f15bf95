//! `bench.sh`: times the bundle against a baseline, in alternating runs.

mod table;

use super::{Arguments, Spec};
use crate::build::{helper, Program, Recipe};
use crate::judge::excerpt::{excerpt, Part};
use crate::judge::execution::{execute, Workdir};
use crate::judge::{report, Judge};
use crate::project::cases::Case;
use crate::project::problem::Problem;
use crate::system::console::{print, with_progress};
use crate::system::files::{self, cannot, Scratch};
use crate::system::process::{self, Input, Limits, Run};
use crate::system::{errors::Errors, os};
use crate::Result;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use table::{Measurement, Table};

const MIN_PAIRS: usize = 21;
const MIN_TIME_PER_INPUT: Duration = Duration::from_secs(1);
const HANG_LIMIT: Duration = Duration::from_secs(60);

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

/// One side of the race.
struct Contender<'a> {
    name: &'static str,
    launch: Launch,
    problem: &'a Problem,
}

enum Launch {
    Built(Program),
    /// A command of the user's, which may name files from the working directory.
    Words(Vec<String>),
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
    let recipe = Recipe::of(&problem);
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

fn generous_limits(problem: &Problem) -> Limits {
    Limits { time: HANG_LIMIT, ..problem.settings.helper_limits }
}

/// Splits a command into words. A shell is not used, as its start-up would count as the baseline's
/// time.
fn split(command: &str) -> Result<Vec<String>> {
    // The path of a program may have spaces and quotes of its own.
    if Path::new(command).is_file() {
        return Ok(vec![command.into()]);
    }
    let mut words = Vec::new();
    let mut word = String::new();
    let mut quote = None;
    for c in command.chars() {
        match (c, quote) {
            ('"' | '\'', None) => quote = Some(c),
            ('"', Some('"')) | ('\'', Some('\'')) => quote = None,
            (' ', None) => words.push(std::mem::take(&mut word)),
            _ => word.push(c),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    if words.is_empty() || quote.is_some() {
        return Err(format!("--against {command:?} is empty or has an unclosed quote"));
    }
    Ok(words)
}

impl Contender<'_> {
    fn command(&self) -> Command {
        let words = match &self.launch {
            Launch::Built(program) => return program.command(),
            Launch::Words(words) => words,
        };
        let mut command = Command::new(process::anchored(words[0].as_ref()));
        command.args(&words[1..]).current_dir(".");
        command
    }

    /// Whether it runs in the working directory, and not in a folder of its own.
    fn stays_here(&self) -> bool {
        let settings = &self.problem.settings;
        matches!(self.launch, Launch::Words(_))
            && settings.input_file.is_none()
            && settings.output_file.is_none()
    }

    /// Runs once within limits. The timed runs have none, as watching them would disturb the times.
    fn try_out(&self, input: &Path) -> Result<Run> {
        let limits = generous_limits(self.problem);
        let run = if self.stays_here() {
            process::run(self.command(), Input::File(input), limits)?
        } else {
            execute(&self.problem.settings, self.command(), input, Input::File(input), limits)?.run
        };
        if !run.ending.is_success() {
            let stderr = match &self.launch {
                Launch::Built(program) => program.readable_errors(&run.stderr),
                Launch::Words(_) => run.stderr,
            };
            let stderr = excerpt("standard error", &stderr, Part::BothEnds);
            let input = files::name(input);
            return Err(format!("{} {} on {input}\n{stderr}", self.name, run.ending));
        }
        Ok(run)
    }

    /// A folder with its output as the file `answer`, and a measurement that has its peak memory.
    fn answer(&self, input: &Path) -> Result<(Scratch, Measurement)> {
        let run = self.try_out(input)?;
        let dir = Scratch::new()?;
        files::create(&dir.path().join("answer"), &run.stdout)?;
        Ok((dir, Measurement::after(&run)))
    }

    fn time(&self, input: &Path) -> Result<Duration> {
        let mut command = self.command();
        let workdir = Workdir::new(&self.problem.settings, input)?;
        if !self.stays_here() {
            command.current_dir(workdir.path());
        }
        command.stdin(File::open(input).map_err(cannot("read", input))?);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        os::set_stack(&mut command, generous_limits(self.problem).stack_mib << 20);
        let start = Instant::now();
        if !command.status().is_ok_and(|status| status.success()) {
            return Err(format!("{} failed in a timed run", self.name));
        }
        Ok(start.elapsed())
    }
}
