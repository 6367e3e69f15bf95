//! Test support for problem crates. Every check panics with a readable report.

use crate::bundler::bundle;
use crate::cases::Case;
use crate::compile::Program;
use crate::judge::{excerpt, Judgement};
use crate::problem::Problem;
use crate::process::{Ending, Run};
use crate::{Result, Scratch};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};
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
    let names = must(problem.case_names());
    assert!(!names.is_empty(), "{}", problem.no_cases());
    let report = |name: &String| match problem.case(name).and_then(|case| judge(&case)) {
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
        Ok(problem.judge(case, &Run { ending, stdout, stderr, time }))
    });
}

pub fn check_bundle(crate_dir: &str) {
    let problem = load(crate_dir);
    let program = must(Program::compile(&must(bundle(&problem)).text, &problem.edition));
    check_every_case(&problem, |case| problem.run_case(&program.path(), case));
}

/// Confirms every stored answer with a solver that is called in memory.
pub fn check_stored_answers(crate_dir: &str, answer: fn(&str) -> Result<String>) {
    let problem = load(crate_dir);
    check_every_case(&problem, |case| {
        let stdout = answer(&String::from_utf8_lossy(&case.input))?.into();
        let ending = Ending::Exited(Default::default());
        Ok(problem.judge(case, &Run { ending, stdout, stderr: Vec::new(), time: Duration::ZERO }))
    });
}

/// A clean input, spelled in the other ways that people save and paste it.
pub fn respellings(clean: &str) -> Vec<String> {
    vec![
        clean.into(),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.replace(' ', "\t"),
        clean.replace(' ', "\u{a0}").replace('\n', "\u{a0}\n"),
        format!("\n{}", clean.replace('\n', "\n\n")),
        format!("  {}", clean.replace('\n', "  \n  ")),
        clean.replace('\n', " "),
        clean.trim_end().into(),
        format!("{clean}\x1a"),
        format!("{}\x1a", clean.trim_end()),
    ]
}

/// Inputs that any problem must refuse if it starts with two small positive sizes,
/// each with a part of the message.
pub fn bad_inputs(clean: &str) -> Vec<(Vec<u8>, &'static str)> {
    let utf16: Vec<u8> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let huge = "7".repeat(10_000_000);
    vec![
        (Vec::new(), "line 1 (number of rows): expected a value from 1 to"),
        ("3\n".into(), "found the end of input"),
        (format!("Sample input\n{clean}").into(), "found \"Sample\""),
        (format!("{clean}\n1\n").into(), "expected the end of input, found \"1\""),
        (format!("{clean}\x1a\n1\n").into(), "expected the end of input"),
        ("0 1\n".into(), "found \"0\""),
        ("1 -1\n".into(), "(number of columns)"),
        ("1000000000 1000000000\n".into(), "found \"1000000000\""),
        ("18446744073709551617 1\n".into(), "found \"18446744073709551617\""),
        ([&[0xff, 0xfe], &utf16[..]].concat(), "UTF-16"),
        (utf16, "UTF-16"),
        (b"\x89PNG\r\n".to_vec(), "binary data"),
        (format!("1 1\n{huge}").into(), "line 2"),
        (huge.into(), "777\"..."),
    ]
}

/// Status 1, no output, and one short line on standard error that holds `cause`.
pub fn assert_refused(output: &Output, cause: &str) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    let one_line = stderr.lines().count() == 1 && stderr.len() < 200;
    let refused = output.status.code() == Some(1) && output.stdout.is_empty();
    let shown = excerpt("output", &output.stdout) + &excerpt("standard error", &output.stderr);
    assert!(refused && one_line && stderr.contains(cause), "{cause:?}: {}\n{shown}", output.status);
}

/// Runs a program whose output pipe is closed before it has its input.
pub fn assert_reports_closed_output(program: &str, input: &str) {
    let dir = must(Scratch::new());
    let mut command = Command::new(program);
    command.current_dir(dir.path()).stdin(Stdio::piped());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let run = |_| {
        let mut child = command.spawn().unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    };
    // A process that another test is just starting can hold the pipe open for a moment.
    let output = (0..10).map(run).find(|output| !output.status.success());
    assert_refused(&output.expect("the failed write went unnoticed"), "cannot write the answer");
}
