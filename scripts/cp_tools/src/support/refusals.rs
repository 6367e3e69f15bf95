//! Checks that a solution refuses what it cannot handle in one line.

use crate::judge::excerpt::{excerpt, Part};
use crate::Scratch;
use std::io::Write;
use std::process::{Command, Output, Stdio};

/// Status 1, no output, and one short line on standard error that holds `cause`.
pub fn assert_refused(output: &Output, cause: &str) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    let is_one_line = stderr.lines().count() == 1 && stderr.len() < 200;
    let is_refusal = output.status.code() == Some(1) && output.stdout.is_empty();
    let shown = excerpt("output", &output.stdout, Part::Start)
        + &excerpt("standard error", &output.stderr, Part::Start);
    assert!(
        is_refusal && is_one_line && stderr.contains(cause),
        "{cause:?}: {}\n{shown}",
        output.status
    );
}

/// Runs a program whose output pipe is closed before it has its input.
pub fn assert_reports_closed_output(program: &str, input: &str) {
    let dir = Scratch::new().unwrap();
    let mut command = Command::new(program);
    command.current_dir(dir.path()).stdin(Stdio::piped());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    // A process that another test is just starting can hold the pipe open for a moment.
    for _ in 0..10 {
        let mut child = command.spawn().unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        if !output.status.success() {
            return assert_refused(&output, "cannot write");
        }
    }
    panic!("the failed write went unnoticed");
}
