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
    let outcome = judge_and_replay(judge, runner, &overflows.recipe.build_program()?, case)?;
    let check = match first.panic() {
        Some(panic) => overflows.place(panic, judge, case),
        None => OverflowCheck::Unfinished(first.run.ending),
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
    if outcome.verdict.is_failure() || outcome.dialogue.is_some() {
        return Ok(outcome);
    }
    let replayed = judge.outcome_of(case, replay(judge, runner, program, case)?)?;
    judge.give_verdict(program, case, replayed)
}

fn replay(judge: &Judge, runner: Runner, program: &Program, case: &Case) -> Result<Run> {
    let (file, limit) = (case.input()?, judge.limits.time);
    let (workdir, mut command) = (Workdir::new(judge.settings, file)?, program.command());
    os::set_stack(command.current_dir(workdir.path()), judge.limits.stack_mib << 20);
    let mut input = Vec::new();
    if let Input::File(file) = execution::solutions_stdin(judge.settings, file) {
        // The input is a file, as in every other run, so there is no pipe that could fill up.
        os::force_stdin(&mut command, File::open(file).map_err(cannot("read", file))?);
        input = files::read(file)?;
    }
    let start = Instant::now();
    let Output { status, stdout, stderr } =
        runner(command, input, limit).map_err(|error| error.to_string())?;
    let was_killed = start.elapsed() >= limit && !status.success();
    let ending = if was_killed { Ending::TimedOut(limit) } else { Ending::Exited(status) };
    Ok(workdir.collect(Run { ending, stdout, stderr, ..Run::default() })?.run)
}
