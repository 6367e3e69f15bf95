//! Lets `assert_cmd`, which only a problem's tests can import, run a case.

use super::execution::{Stdin, Workdir};
use super::Judge;
use crate::build::Program;
use crate::project::cases::Case;
use crate::system::files::{self, cannot};
use crate::system::os;
use crate::system::process::{Ending, Run};
use crate::Result;
use std::fs::File;
use std::io;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

/// Runs a prepared command on an input, within a time limit.
pub type Runner = fn(Command, Vec<u8>, Duration) -> io::Result<Output>;

pub fn run(judge: &Judge, runner: Runner, program: &Program, case: &Case) -> Result<Run> {
    let (file, limit) = (case.input()?, judge.limits.time);
    let (workdir, mut command) = (Workdir::new(judge.settings, file)?, program.command());
    os::set_stack(command.current_dir(workdir.path()), judge.limits.stack_mib << 20);
    let mut input = Vec::new();
    if Stdin::of(judge.settings) == Stdin::File {
        // The input is a file, as in every other run, so there is no pipe that could fill up.
        os::force_stdin(&mut command, File::open(file).map_err(cannot("read", file))?);
        input = files::read(file)?;
    }
    let start = Instant::now();
    let Output { status, stdout, stderr } =
        runner(command, input, limit).map_err(|error| error.to_string())?;
    let was_killed = start.elapsed() >= limit && !status.success();
    let ending = if was_killed { Ending::TimedOut(limit) } else { Ending::Exited(status) };
    Ok(workdir.collect(Run::unmeasured(ending, stdout, stderr))?.run)
}
