//! `bench.sh`: times the bundle against a baseline, in alternating runs.

use super::{Arguments, Spec};
use crate::bundler::bundle;
use crate::judge::excerpt;
use crate::project::build::Program;
use crate::project::cases::Case;
use crate::project::problem::Problem;
use crate::system::console::{note, print};
use crate::system::files::{self, cannot, Scratch};
use crate::system::process::{self, Run};
use crate::Result;
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const MIN_PAIRS: usize = 21;
const MIN_TIME_PER_INPUT: Duration = Duration::from_secs(1);
const HANG_LIMIT: Duration = Duration::from_secs(60);

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/bench.sh <problem> [--against COMMAND] [FILE...]

Builds the bundle with plain `rustc -O` and prints, for each input, its median
whole-process time, its peak memory, the same for a baseline, and the ratio.
Without files it uses the generator's worst cases.

  --against COMMAND  the baseline, which must give the same answers (default: an
                     empty Rust program). It is a program and its arguments, run
                     without a shell; quote a word that has spaces.
",
    switches: &[],
    options: &["--against"],
    max_operands: usize::MAX,
    run,
};

/// One side of the comparison.
struct Contender {
    name: &'static str,
    words: Vec<OsString>,
    dir: PathBuf,
}

fn run(arguments: &Arguments) -> Result<()> {
    let problem = arguments.problem()?;
    let (generated, workdir) = (Scratch::new()?, Scratch::new()?);
    let inputs = match &arguments.operands[1..] {
        [] => worst_cases(&problem, generated.path())?,
        files => files.iter().map(PathBuf::from).collect(),
    };
    let program = Program::compile(&bundle(&problem)?.text, &problem.edition)?;
    let compiled = |name, program: &Program| Contender {
        name,
        words: vec![program.path().into()],
        dir: workdir.path().into(),
    };
    let ours = compiled("the bundle", &program);
    let against = arguments.flag("--against");
    let empty;
    let baseline = match against {
        Some(command) => {
            Contender { name: "the baseline", words: split(command)?, dir: ".".into() }
        }
        None => {
            empty = Program::compile("fn main() {}", &problem.edition)?;
            compiled("the empty program", &empty)
        }
    };
    print(&format!("{:24}{:>22}{:>22}  ratio\n", "input", "bundle", "baseline"))?;
    let (mut log_sum, mut memory_unknown) = (0.0, false);
    for path in &inputs {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let input = files::read(path)?;
        let (run, expected) = (ours.try_out(&name, &input)?, baseline.try_out(&name, &input)?);
        let case = Case { name, input, answer: expected.stdout };
        if let Some(failure) =
            against.and_then(|_| crate::judge::judge(&problem, &case, &run).failure)
        {
            return Err(format!(
                "the bundle and the baseline differ on {}: {}",
                case.name, failure.report
            ));
        }
        let times = median_times([&ours, &baseline], path)?;
        let memory = [&ours, &baseline].map(|side| side.peak_memory(&case.input));
        memory_unknown |= memory[0].is_none();
        let column = |side: usize| {
            let memory = memory[side].map_or("?".into(), |mb| format!("{mb:.1}"));
            format!("{:10.3} ms{memory:>6} MB", times[side] * 1e3)
        };
        let columns = column(0) + &column(1);
        print(&format!("{:24}{columns}  {}\n", case.name, ratio(times[1] / times[0])))?;
        log_sum += (times[1] / times[0]).ln();
    }
    if memory_unknown {
        note("peak memory needs GNU or BSD `time` on PATH");
    }
    print(&format!("{:68}  {}\n", "geometric mean", ratio((log_sum / inputs.len() as f64).exp())))
}

fn ratio(speed_up: f64) -> String {
    if speed_up >= 1.0 {
        format!("{speed_up:.1}x faster")
    } else {
        format!("{:.2}x its time", 1.0 / speed_up)
    }
}

fn worst_cases(problem: &Problem, dir: &Path) -> Result<Vec<PathBuf>> {
    let mut command = Command::new(
        crate::project::build::build_generator(problem)
            .map_err(|e| format!("name input files; {e}"))?,
    );
    command.arg("--worst").arg(dir);
    let run = process::run(command, &[], HANG_LIMIT)?;
    let inputs = files::list(dir)?;
    if run.failure().is_some() || inputs.is_empty() {
        return Err("name input files; the generator saved no worst cases for `--worst DIR`".into());
    }
    Ok(inputs)
}

/// No shell, because its start-up would count as the baseline's time.
fn split(command: &str) -> Result<Vec<OsString>> {
    let (mut words, mut quote) = (vec![String::new()], None);
    let is_one_path = Path::new(command).is_file();
    for c in command.chars() {
        match (c, quote) {
            ('"' | '\'', None) if !is_one_path => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            (' ', None) if !is_one_path => words.push(String::new()),
            _ => words.last_mut().into_iter().for_each(|word| word.push(c)),
        }
    }
    words.retain(|word| !word.is_empty());
    if words.is_empty() || quote.is_some() {
        return Err(format!("--against {command:?} is empty or has an unclosed quote"));
    }
    Ok(words.into_iter().map(OsString::from).collect())
}

fn median_times(sides: [&Contender; 2], input: &Path) -> Result<[f64; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    let start = Instant::now();
    while times[0].len() < MIN_PAIRS || start.elapsed() < MIN_TIME_PER_INPUT {
        for (side, times) in sides.iter().zip(&mut times) {
            times.push(side.time(input)?);
        }
    }
    Ok(times.map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64()
    }))
}

impl Contender {
    fn command(&self, wrapper: &[&str]) -> Command {
        let words: Vec<OsString> =
            wrapper.iter().map(OsString::from).chain(self.words.clone()).collect();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(&self.dir);
        command
    }

    /// One guarded run, since the timed ones wait without a limit to stay exact.
    fn try_out(&self, input_name: &str, input: &[u8]) -> Result<Run> {
        let run = process::run(self.command(&[]), input, HANG_LIMIT)?;
        let Some(cause) = run.failure() else { return Ok(run) };
        Err(format!(
            "{} {cause} on {input_name}\n{}",
            self.name,
            excerpt("standard error", &run.stderr)
        ))
    }

    fn time(&self, input: &Path) -> Result<Duration> {
        let mut command = self.command(&[]);
        command.stdin(File::open(input).map_err(cannot("read", input))?);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        let succeeded = command.status().is_ok_and(|status| status.success());
        succeeded.then(|| start.elapsed()).ok_or(format!("{} failed in a timed run", self.name))
    }

    /// In millions of bytes. std has no way to ask, so this goes through `time`.
    fn peak_memory(&self, input: &[u8]) -> Option<f64> {
        let (flag, unit) = if cfg!(target_os = "macos") { ("-l", 1.0) } else { ("-v", 1024.0) };
        let run = process::run(self.command(&["time", flag]), input, HANG_LIMIT).ok()?;
        let report = String::from_utf8_lossy(&run.stderr).to_lowercase();
        let line = report.lines().rfind(|line| line.contains("maximum resident set size"))?;
        line.split_whitespace().find_map(|word| word.parse::<f64>().ok()).map(|n| n * unit / 1e6)
    }
}
