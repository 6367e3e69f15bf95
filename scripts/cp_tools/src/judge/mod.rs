//! Judges a run of a case, and words the failure.

mod compare;
mod verdict;

use crate::judge::compare::{first_difference, Difference};
use crate::project::cases::Case;
use crate::project::problem::Problem;
use crate::system::process::{self, Ending, Run};
use crate::Result;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
pub use verdict::Verdict;

const SHOWN_LINES: usize = 12;
const SHOWN_WIDTH: usize = 120;

pub struct Judgement {
    pub time: Duration,
    pub failure: Option<Failure>,
}

pub struct Failure {
    pub verdict: Verdict,
    /// The reason, and indented under it the input and the outputs.
    pub report: String,
}

pub fn run_case(problem: &Problem, program: &Path, case: &Case) -> Result<Judgement> {
    let run = process::run(Command::new(program), &case.input, problem.time_limit)?;
    Ok(judge(problem, case, &run))
}

pub fn judge(problem: &Problem, case: &Case, run: &Run) -> Judgement {
    let verdict = match run.ending {
        Ending::TimedOut(_) => Verdict::TimeLimit,
        Ending::Exited(status) if !status.success() => Verdict::RuntimeError,
        _ => Verdict::WrongAnswer,
    };
    let difference = || first_difference(&case.answer, &run.stdout, problem.float_tolerance);
    let failure = run.failure().or_else(|| difference().map(describe)).map(|reason| {
        let mut report = format!("{reason}\n");
        report += &excerpt("input", &case.input);
        report += &excerpt("expected", &case.answer);
        report += &excerpt("actual", &run.stdout);
        if !run.stderr.is_empty() {
            report += &excerpt("standard error", &run.stderr);
        }
        Failure { verdict, report }
    });
    Judgement { time: run.time, failure }
}

fn describe(Difference { line, expected, actual }: Difference) -> String {
    // Starts near the difference, which may be far along a long line.
    let pairs = expected.unwrap_or_default().iter().zip(actual.unwrap_or_default());
    let skipped = pairs.take_while(|(a, b)| a == b).count().saturating_sub(SHOWN_WIDTH / 2);
    let dots = if skipped > 0 { "..." } else { "" };
    let [expected, actual] = [expected, actual].map(|text| match text {
        Some(text) => format!("{dots}{:?}", shorten(&text[skipped..])),
        None => "the end of the output".into(),
    });
    format!("wrong answer on line {line}: expected {expected}, got {actual}")
}

fn shorten(line: &[u8]) -> String {
    let dots = if line.len() > SHOWN_WIDTH { "..." } else { "" };
    format!("{}{dots}", String::from_utf8_lossy(&line[..line.len().min(SHOWN_WIDTH)]))
}

/// The start of a text under a title, safe to show on a terminal.
pub fn excerpt(title: &str, text: &[u8]) -> String {
    let mut shown = format!("  {title}:{}\n", if text.is_empty() { " (empty)" } else { "" });
    let mut lines = text.split_inclusive(|&byte| byte == b'\n');
    for line in lines.by_ref().take(SHOWN_LINES) {
        let line =
            shorten(line.trim_ascii_end()).replace(|c: char| c.is_control() && c != '\t', "?");
        shown += &format!("    {line}\n");
    }
    match lines.count() {
        0 => shown,
        more => format!("{shown}    ... and {more} more lines\n"),
    }
}
