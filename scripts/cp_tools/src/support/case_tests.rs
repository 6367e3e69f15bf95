//! Runs a problem's cases under `cargo test`.

use crate::bundler::bundle;
use crate::judge::Judgement;
use crate::project::build::Program;
use crate::project::cases::Case;
use crate::project::problem::Problem;
use crate::system::process::{Ending, Run};
use crate::{Result, Scratch};
use std::path::Path;
use std::process::Output;
use std::time::{Duration, Instant};

/// Tests are not timed: their limit only ends a hang, even in a slow build.
const LIMIT_FACTOR: u32 = 10;

/// Defines the tests that run every case on the crate's binary, through `assert_cmd`,
/// and on its bundle.
#[macro_export]
macro_rules! case_tests {
    () => {
        #[test]
        fn binary_passes_every_case() {
            $crate::testing::check_binary(env!("CARGO_MANIFEST_DIR"), |input, dir, limit| {
                assert_cmd::Command::new(env!(concat!("CARGO_BIN_EXE_", env!("CARGO_PKG_NAME"))))
                    .current_dir(dir)
                    .timeout(limit)
                    .write_stdin(input)
                    .output()
            });
        }

        #[test]
        fn bundle_passes_every_case() {
            $crate::testing::check_bundle(env!("CARGO_MANIFEST_DIR"));
        }
    };
}

fn must<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|message| panic!("{message}"))
}

fn load(crate_dir: &str) -> Problem {
    let mut problem = must(Problem::find(&Path::new(crate_dir).join(".."), crate_dir));
    problem.time_limit *= LIMIT_FACTOR;
    problem
}

fn check_every_case(problem: &Problem, judge: impl Fn(&Case) -> Result<Judgement>) {
    let names = must(crate::project::cases::case_names(problem));
    assert!(!names.is_empty(), "{}", crate::project::cases::no_cases(problem,));
    let report = |name: &String| match crate::project::cases::case(problem, name)
        .and_then(|case| judge(&case))
    {
        Ok(judgement) => Some(format!("{name}: {}", judgement.failure?.report)),
        Err(message) => Some(message),
    };
    let reports: Vec<String> = names.iter().filter_map(report).collect();
    let (failed, all) = (reports.len(), names.len());
    assert!(reports.is_empty(), "{failed} of {all} cases failed\n{}", reports.join("\n"));
}

/// `run` takes the input, an empty folder to run in, and the time limit.
pub fn check_binary(crate_dir: &str, run: fn(&[u8], &Path, Duration) -> std::io::Result<Output>) {
    let problem = load(crate_dir);
    check_every_case(&problem, |case| {
        let (dir, limit, start) = (Scratch::new()?, problem.time_limit, Instant::now());
        let output = run(&case.input, dir.path(), limit).map_err(|error| error.to_string())?;
        let Output { status, stdout, stderr } = output;
        let time = start.elapsed();
        let killed = time >= limit && !status.success();
        let ending = if killed { Ending::TimedOut(limit) } else { Ending::Exited(status) };
        Ok(crate::judge::judge(&problem, case, &Run { ending, stdout, stderr, time }))
    });
}

pub fn check_bundle(crate_dir: &str) {
    let problem = load(crate_dir);
    let program = must(Program::compile(&must(bundle(&problem)).text, &problem.edition));
    check_every_case(&problem, |case| crate::judge::run_case(&problem, &program.path(), case));
}

/// Confirms every stored answer with a solver that is called in memory.
pub fn check_stored_answers(crate_dir: &str, answer: fn(&str) -> Result<String>) {
    let problem = load(crate_dir);
    check_every_case(&problem, |case| {
        let stdout = answer(&String::from_utf8_lossy(&case.input))?.into();
        let ending = Ending::Exited(Default::default());
        Ok(crate::judge::judge(
            &problem,
            case,
            &Run { ending, stdout, stderr: Vec::new(), time: Duration::ZERO },
        ))
    });
}
