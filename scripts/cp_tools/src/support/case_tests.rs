//! Runs a problem's cases under `cargo test`.

use crate::bundler::Libraries;
use crate::judge::{self, verification, Judge, Judgement, Verdict};
use crate::project::build::{Builder, Profile};
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::system::process::{Ending, Run};
use crate::system::{console, files};
use crate::{Result, Scratch};
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use std::time::{Duration, Instant};

/// Tests are not timed: their limit only ends a hang, even in a slow build.
const LIMIT_FACTOR: u32 = 10;

/// Defines the tests that run every case on the crate's binary, which `assert_cmd`
/// supplies, and on its bundle.
#[macro_export]
macro_rules! case_tests {
    () => {
        #[test]
        fn binary_passes_every_case() {
            $crate::testing::check_program(env!("CARGO_MANIFEST_DIR"), |name| {
                assert_cmd::cargo::cargo_bin(name)
            });
        }

        #[test]
        fn bundle_passes_every_case() {
            $crate::testing::check_bundle(env!("CARGO_MANIFEST_DIR"));
        }
    };
}

/// `locate` takes the name of a binary, and gives the path of cargo's test build of it.
pub fn check_program(crate_dir: &str, locate: fn(&str) -> PathBuf) {
    let problem = load(crate_dir);
    let judge = patient_judge(judge::builder_for(&problem));
    let optimised = || judge.builder.solution(Profile::Optimised, Stdio::inherit());
    // The test build has neither the judge's cfg nor a stack that the linker sets.
    let is_unlike_judges = judge.builder.online_judge || judge.builder.stack_argument().is_some();
    let program = if is_unlike_judges { must(optimised()) } else { locate(&problem.binary.name) };
    check_every_case(&problem, |case| {
        let checked = judge.run(&program, case)?;
        if !matches!(checked.verdict, Verdict::RuntimeError | Verdict::MemoryLimit) {
            return Ok(checked);
        }
        // A judge's build has no overflow checks, and smaller stack frames.
        let mut judgement = judge.run(&optimised()?, case)?;
        let cause = checked.panic.unwrap_or(checked.reasons.concat());
        if judgement.verdict.is_failure() {
            judgement.reasons.push(format!("with checks on: {cause}"));
        } else {
            console::warn(&format!(
                "{} passes only when optimised; with checks on: {cause}",
                case.name
            ));
        }
        Ok(judgement)
    });
}

pub fn check_bundle(crate_dir: &str) {
    let problem = load(crate_dir);
    let compiled =
        must(verification::compile(&problem, &problem.binary.edition, Libraries::Pruned));
    let judge = patient_judge(compiled.builder);
    check_every_case(&problem, |case| judge.run(&compiled.program.path(), case));
}

/// Judges runs that the caller makes. `run` takes the input, an empty folder to run in,
/// and the time limit.
pub fn check_binary(crate_dir: &str, run: fn(&[u8], &Path, Duration) -> std::io::Result<Output>) {
    check_runs(crate_dir, |input, limit| {
        let (dir, start) = (Scratch::new()?, Instant::now());
        let Output { status, stdout, stderr } =
            run(input, dir.path(), limit).map_err(|error| error.to_string())?;
        let was_killed = start.elapsed() >= limit && !status.success();
        let ending = if was_killed { Ending::TimedOut(limit) } else { Ending::Exited(status) };
        Ok(unmeasured(ending, stdout, stderr))
    });
}

/// Confirms every stored answer with a solver that is called in memory.
pub fn check_stored_answers(crate_dir: &str, answer: fn(&str) -> Result<String>) {
    check_runs(crate_dir, |input, _| {
        let output = answer(&String::from_utf8_lossy(input))?;
        Ok(unmeasured(Ending::Exited(Default::default()), output.into(), Vec::new()))
    });
}

fn check_runs(crate_dir: &str, run: impl Fn(&[u8], Duration) -> Result<Run>) {
    let problem = load(crate_dir);
    assert!(problem.settings.interactor.is_none(), "an interactive problem needs case_tests!()");
    let judge = patient_judge(Builder { problem: &problem, online_judge: false });
    check_every_case(&problem, |case| {
        judge.assess(case, &run(&files::read(case.input()?)?, judge.limits.time)?)
    });
}

fn check_every_case(problem: &Problem, judge: impl Fn(&Case) -> Result<Judgement>) {
    let cases = must(cases::find(problem));
    assert!(!cases.is_empty(), "{}", cases::none_yet(problem));
    let report = |case: &Case| match judge(case) {
        Ok(judgement) if judgement.verdict == Verdict::Accepted => None,
        Ok(judgement) => {
            Some(format!("{} {}: {}", judgement.verdict, case.name, judgement.report()))
        }
        Err(message) => Some(message),
    };
    let reports: Vec<String> = cases.iter().filter_map(report).collect();
    let (failed, all) = (reports.len(), cases.len());
    assert!(reports.is_empty(), "{failed} of {all} cases failed\n{}", reports.join("\n"));
}

fn must<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|message| panic!("{message}"))
}

fn load(crate_dir: &str) -> Problem {
    let dir =
        must(std::path::absolute(crate_dir).map_err(files::cannot("find", crate_dir.as_ref())));
    must(Problem::find(dir.parent().unwrap_or(&dir), crate_dir))
}

fn patient_judge(builder: Builder) -> Judge {
    let mut judge = must(Judge::new(builder));
    judge.limits.time *= LIMIT_FACTOR;
    judge
}

fn unmeasured(ending: Ending, stdout: Vec<u8>, stderr: Vec<u8>) -> Run {
    Run { ending, stdout, stderr, time: Duration::ZERO, cpu_time: None, peak_bytes: None }
}
