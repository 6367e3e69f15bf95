//! Judges cargo's test build of a solution. That build has overflow checks, and `assert_cmd` must
//! run it too.

use super::execution::{self, Workdir};
use super::follow_up::{overflow::OverflowCheck, Summary};
use super::session::Session;
use super::{report, Judge, Outcome, Verdict};
use crate::build::Program;
use crate::project::cases::Case;
use crate::system::files::{self, cannot};
use crate::system::process::{Ending, Input, Run};
use crate::system::{console, os};
use crate::Result;
use std::fs::File;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

/// Has `assert_cmd`, which only a problem's tests can import, run a command on an input within a
/// time limit.
pub type Runner = fn(Command, Vec<u8>, Duration) -> std::io::Result<Output>;

/// A judge's build has no overflow checks, and smaller stack frames. So if the test build crashes,
/// the verdict is that of the judge's build, and the crash only gets a warning.
pub fn judge(session: &mut Session, runner: Runner, case: &Case) -> Result<Outcome> {
    let Session { judge, solution, overflows, .. } = session;
    let first = judge_and_replay(judge, runner, solution, case)?;
    if !matches!(first.verdict, Verdict::RuntimeError | Verdict::MemoryLimit) {
        return Ok(first);
    }
    let optimised = overflows.recipe.build_program()?;
    let outcome = judge_and_replay(judge, runner, &optimised, case)?;
    let check = match first.evidence.panic() {
        Some(panic) => overflows.trace(panic, judge, case),
        None => OverflowCheck::Unfinished(first.evidence.run.ending),
    };
    if let Some(follow_up) = Summary::of(case, &outcome).with_check(check) {
        console::note(&report::follow_up(&follow_up));
    }
    Ok(outcome)
}

fn judge_and_replay(
    judge: &Judge,
    runner: Runner,
    program: &Program,
    case: &Case,
) -> Result<Outcome> {
    let outcome = judge.judge(program, case)?;
    // `assert_cmd` cannot hold a dialogue, or stop a program that floods it or hoards memory.
    if outcome.verdict.is_failure() || outcome.evidence.dialogue.is_some() {
        return Ok(outcome);
    }
    let run = replay(judge, runner, program, case)?;
    let checked = judge.check_output(case, judge.evidence_of(case, run)?)?;
    judge.give_verdict(program, case, checked)
}

fn replay(judge: &Judge, runner: Runner, program: &Program, case: &Case) -> Result<Run> {
    let file = case.input()?;
    let limits = judge.settings.limits;
    let workdir = Workdir::new(judge.settings, file)?;
    let mut command = program.command();
    command.current_dir(workdir.path());
    os::set_stack(&mut command, limits.stack_mib << 20);
    let mut input = Vec::new();
    if let Input::File(file) = execution::solutions_stdin(judge.settings, file) {
        // The input is a file, as in every other run, so there is no pipe that could fill up.
        os::force_stdin(&mut command, File::open(file).map_err(cannot("read", file))?);
        input = files::read(file)?;
    }
    let start = Instant::now();
    let Output { status, stdout, stderr } =
        runner(command, input, limits.time).map_err(|error| error.to_string())?;
    let was_killed = start.elapsed() >= limits.time && !status.success();
    let ending = if was_killed { Ending::TimedOut(limits.time) } else { Ending::Exited(status) };
    let execution = workdir.collect(Run { ending, stdout, stderr, ..Run::default() })?;
    Ok(execution.run)
}
