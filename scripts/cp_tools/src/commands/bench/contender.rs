//! Runs one of the two programs that a benchmark compares.

use super::table::Measurement;
use crate::build::Program;
use crate::judge::excerpt;
use crate::judge::execution::{execute, Workdir};
use crate::project::problem::Problem;
use crate::system::files::{self, cannot, Scratch};
use crate::system::os;
use crate::system::process::{self, Input, Limits, Run};
use crate::Result;
use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const HANG_LIMIT: Duration = Duration::from_secs(60);

pub struct Contender<'a> {
    pub name: &'static str,
    pub launch: Launch,
    pub problem: &'a Problem,
}

pub enum Launch {
    Built(Program),
    /// A command of the user's, which may name files from the working directory.
    Words(Vec<String>),
}

pub fn generous_limits(problem: &Problem) -> Limits {
    Limits { time: HANG_LIMIT, ..problem.settings.helper_limits }
}

/// Splits a command into words. A shell is not used, as its start-up would count as the baseline's
/// time.
pub fn split(command: &str) -> Result<Vec<String>> {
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
    pub fn try_out(&self, input: &Path) -> Result<Run> {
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
            let stderr = excerpt::of_errors(&stderr);
            let input = files::name(input);
            return Err(format!("{} {} on {input}\n{stderr}", self.name, run.ending));
        }
        Ok(run)
    }

    /// A folder with its output as the file `answer`, and a measurement that has its peak memory.
    pub fn answer(&self, input: &Path) -> Result<(Scratch, Measurement)> {
        let run = self.try_out(input)?;
        let dir = Scratch::new()?;
        files::create(&dir.path().join("answer"), &run.stdout)?;
        Ok((dir, Measurement::after(&run)))
    }

    pub fn time(&self, input: &Path) -> Result<Duration> {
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
