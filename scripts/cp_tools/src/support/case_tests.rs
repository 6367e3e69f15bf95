//! Runs a problem's cases under `cargo test`.

use crate::build::{Profile, Program, Recipe};
use crate::judge::execution::{Stdin, Workdir};
use crate::judge::overflow::{Catch, Hunt};
use crate::judge::panic::Panic;
use crate::judge::report::{self, Detail, Tally};
use crate::judge::{Judge, Judged, Verdict};
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::system::files::{self, cannot};
use crate::system::process::{Ending, Run};
use crate::system::{console, os};
use crate::{Result, Scratch};
use std::fmt::Display;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

/// Tests are not timed: their limit only ends a hang, even in a slow build.
const LIMIT_FACTOR: u32 = 10;

/// Runs a prepared command on an input, within a time limit.
type Runner = fn(Command, Vec<u8>, Duration) -> io::Result<Output>;

/// Defines the tests that have `assert_cmd` run the crate's binary on every case, and
/// that run every case on its bundle.
#[macro_export]
macro_rules! case_tests {
    () => {
        #[test]
        fn binary_passes_every_case() {
            $crate::testing::check_program_with(
                env!("CARGO_MANIFEST_DIR"),
                |name| assert_cmd::cargo::cargo_bin(name),
                Some(|command, input, limit| {
                    assert_cmd::Command::from_std(command)
                        .write_stdin(input)
                        .timeout(limit)
                        .output()
                }),
            );
        }

        #[test]
        fn bundle_passes_every_case() {
            $crate::testing::check_bundle(env!("CARGO_MANIFEST_DIR"));
        }
    };
}

/// `locate` takes the name of a binary, and gives the path of cargo's test build of it.
pub fn check_program(crate_dir: &str, locate: fn(&str) -> PathBuf) {
    check_program_with(crate_dir, locate, None);
}

/// The runner gets each case that the judge's own run has not failed: `assert_cmd` could
/// not stop a program that floods it, hoards memory or leaves children behind.
#[doc(hidden)]
pub fn check_program_with(crate_dir: &str, locate: fn(&str) -> PathBuf, runner: Option<Runner>) {
    let problem = load(crate_dir);
    let (judge, recipe) = (patient_judge(&problem), Recipe::of(&problem));
    let checked = if recipe.is_unlike_test_build() {
        must(Recipe { profile: Profile::Checked, ..recipe }.build())
    } else {
        Program::at(locate(&problem.binary.name))
    };
    let runner = runner.filter(|_| problem.settings.interactor.is_none());
    let hunt = Hunt::new(recipe);
    let judge_with = |program: &Program, case: &Case| {
        let outcome = judge.judge(program, case)?;
        match runner {
            Some(runner) if !outcome.verdict().is_failure() => {
                judge.assess(case, run_through(runner, program, case, &problem)?)
            }
            _ => Ok(outcome),
        }
    };
    let passed = check_every_case(&problem, |case| {
        let outcome = judge_with(&checked, case)?;
        if !matches!(outcome.verdict(), Verdict::RuntimeError | Verdict::MemoryLimit) {
            return Ok(outcome);
        }
        // A judge's build has no overflow checks, and smaller stack frames.
        let optimised = judge_with(&recipe.build().map_err(String::from)?, case)?;
        let cause = match Panic::of(&outcome.run.stderr) {
            Some(panic) => report::catch(&Catch::Panic(hunt.place(panic, &judge, case))),
            None => format!("with checks on: {}", outcome.run.ending),
        };
        let fate =
            if optimised.verdict().is_failure() { "fails" } else { "passes only when optimised" };
        console::warn(&format!("{} {fate}; {}", case.name, cause.trim()));
        Ok(optimised)
    });
    let how = if runner.is_some() { "through assert_cmd" } else { "on the binary" };
    announce(&problem, passed, how);
}

pub fn check_bundle(crate_dir: &str) {
    let problem = load(crate_dir);
    let (_, program) = must(Recipe::of(&problem).compile());
    program.print_notes();
    let judge = patient_judge(&problem);
    let passed = check_every_case(&problem, |case| judge.judge(&program, case));
    announce(&problem, passed, "on the bundle");
}

/// Judges runs that the caller makes. `run` takes the input, an empty folder to run in,
/// and the time limit.
pub fn check_binary(crate_dir: &str, run: fn(&[u8], &Path, Duration) -> io::Result<Output>) {
    let problem = load(crate_dir);
    let passed = check_runs(&problem, |input, limit| {
        let dir = Scratch::new()?;
        observe(limit, || run(input, dir.path(), limit))
    });
    announce(&problem, passed, "on the binary");
}

/// Confirms every stored answer with a solver that is called in memory.
pub fn check_stored_answers(crate_dir: &str, answer: fn(&str) -> Result<String>) {
    check_runs(&load(crate_dir), |input, _| {
        let output = answer(&String::from_utf8_lossy(input))?;
        Ok(Run::unmeasured(Ending::Exited(Default::default()), output.into(), Vec::new()))
    });
}

fn run_through(runner: Runner, program: &Program, case: &Case, problem: &Problem) -> Result<Run> {
    let (settings, file) = (&problem.settings, case.input()?);
    let (workdir, mut command) = (Workdir::new(settings, file)?, program.command());
    os::set_stack(command.current_dir(workdir.path()), settings.limits.stack_mib << 20);
    let mut input = Vec::new();
    if Stdin::of(settings) == Stdin::File {
        // The input is a file, as in every other run, so there is no pipe that could fill up.
        os::force_stdin(&mut command, File::open(file).map_err(cannot("read", file))?);
        input = files::read(file)?;
    }
    let limit = settings.limits.time * LIMIT_FACTOR;
    Ok(workdir.collect(observe(limit, || runner(command, input, limit))?)?.run)
}

fn observe(limit: Duration, run: impl FnOnce() -> io::Result<Output>) -> Result<Run> {
    let start = Instant::now();
    let Output { status, stdout, stderr } = run().map_err(|error| error.to_string())?;
    let was_killed = start.elapsed() >= limit && !status.success();
    let ending = if was_killed { Ending::TimedOut(limit) } else { Ending::Exited(status) };
    Ok(Run::unmeasured(ending, stdout, stderr))
}

fn check_runs(problem: &Problem, run: impl Fn(&[u8], Duration) -> Result<Run>) -> usize {
    assert!(problem.settings.interactor.is_none(), "an interactive problem needs case_tests!()");
    let judge = patient_judge(problem);
    check_every_case(problem, |case| {
        judge.assess(case, run(&files::read(case.input()?)?, judge.limits.time)?)
    })
}

/// Returns how many cases passed, and panics if any failed.
fn check_every_case(problem: &Problem, judge: impl Fn(&Case) -> Judged) -> usize {
    let cases = must(cases::find(problem));
    assert!(!cases.is_empty(), "{}", cases::none_yet(problem));
    let (mut tally, mut reports) = (Tally::default(), String::new());
    for case in &cases {
        let judged = judge(case);
        tally.count(&judged);
        match &judged {
            Ok(outcome) if outcome.verdict() == Verdict::Accepted => {}
            Ok(outcome) if outcome.verdict() == Verdict::NotJudged => {
                console::warn(&format!("{} is not judged, as it has no answer", case.name));
            }
            Ok(outcome) => {
                reports += &format!(
                    "{} {}: {}\n",
                    outcome.verdict(),
                    case.name,
                    report::explanation(outcome)
                )
            }
            Err(_) => reports += &report::entry(&case.name, &judged, Detail::Brief),
        }
    }
    assert!(tally.failed == 0 && tally.passed > 0, "{tally}\n{reports}");
    tally.passed
}

/// This avoids `println!`, whose text the test harness hides when a test passes.
fn announce(problem: &Problem, passed: usize, how: &str) {
    let cases = if passed == 1 { "case" } else { "cases" };
    console::note(&format!("{}: {passed} {cases} passed {how}", problem.name));
}

fn must<T>(result: std::result::Result<T, impl Display>) -> T {
    result.unwrap_or_else(|message| panic!("{message}"))
}

fn load(crate_dir: &str) -> Problem {
    let dir =
        must(std::path::absolute(crate_dir).map_err(files::cannot("find", crate_dir.as_ref())));
    let parent = dir.parent().unwrap_or(&dir);
    // It may have been moved into a folder such as archive/.
    let root = parent.ancestors().find(|above| above.join("Cargo.toml").is_file());
    must(Problem::load(root.unwrap_or(parent), &dir))
}

fn patient_judge(problem: &Problem) -> Judge<'_> {
    let mut judge = must(Judge::new(problem));
    judge.limits.time *= LIMIT_FACTOR;
    judge
}
