//! Calls a checker or an interactor as testlib or Kattis does, and reads its ruling.

use super::evidence::{HelperRuling, Role};
use super::Verdict;
use crate::build::Program;
use crate::project::settings::{Protocol, Settings};
use crate::system::files::{self, Scratch};
use crate::system::process::{self, Ending, Input, Limits, Process, Run};
use crate::Result;
use std::path::{PathBuf, MAIN_SEPARATOR_STR};

/// Copies of one case's files, so that a helper cannot change the originals.
pub struct HelperFiles {
    protocol: Protocol,
    limits: Limits,
    scratch: Scratch,
}

impl HelperFiles {
    pub fn new(settings: &Settings, input: &[u8], answer: &[u8]) -> Result<Self> {
        let copies = HelperFiles {
            protocol: settings.protocol,
            limits: settings.helper_limits,
            scratch: Scratch::new()?,
        };
        files::create(&copies.file("input"), input)?;
        files::create(&copies.file("answer"), answer)?;
        files::create(&copies.file("output"), b"")?;
        files::create_dir(&copies.file("feedback"))?;
        Ok(copies)
    }

    pub fn check(&self, checker: &Program, output: &[u8]) -> Result<HelperRuling> {
        let file = self.file("output");
        files::replace(&file, output)?;
        let input = match self.protocol {
            Protocol::Testlib => Input::Nothing,
            Protocol::Kattis => Input::File(&file),
        };
        let run = self.start(checker, input)?.run_to_end()?;
        Ok(self.ruling(Role::Checker, checker, run))
    }

    pub fn start(&self, helper: &Program, input: Input) -> Result<Process> {
        let mut command = helper.command();
        let feedback = format!("feedback{MAIN_SEPARATOR_STR}");
        let arguments = match self.protocol {
            Protocol::Testlib => ["input", "output", "answer"],
            Protocol::Kattis => ["input", "answer", &feedback],
        };
        command.args(arguments.map(|name| self.file(name)));
        Process::start(command, input, self.limits)
            .map_err(|cause| format!("{}: {cause}", helper.title))
    }

    /// What a testlib interactor wrote for the checker.
    pub fn log(&self) -> Result<Vec<u8>> {
        process::read_output(&self.file("output"))
    }

    pub fn is_acceptance(&self, ending: &Ending) -> bool {
        verdict_of(self.protocol, ending, "") == Ok(Verdict::Accepted)
    }

    pub fn ruling(&self, by: Role, helper: &Program, run: Run) -> HelperRuling {
        let stderr = helper.readable_errors(&run.stderr);
        let text = String::from_utf8_lossy(&stderr);
        let crash = self.crash_of(helper, &run.ending, &text);
        let has_crashed = crash.is_some();
        let mut verdict = match crash {
            Some(crash) => Err(crash),
            None => verdict_of(self.protocol, &run.ending, &text),
        };
        if verdict == Ok(Verdict::Accepted) && self.file("feedback/nextpass.in").exists() {
            verdict = Err("wrote nextpass.in, but multi-pass problems are not supported".into());
        }
        let verdict = verdict.map_err(|failure| format!("{} {failure}", helper.title));
        let feedback = process::read_output(&self.file("feedback/judgemessage.txt"));
        let message = [feedback.unwrap_or_default(), stderr, run.stdout].join(&b'\n');
        HelperRuling { by, verdict, message, has_crashed, on_answer: None }
    }

    /// How a helper has crashed, if it has, in words that follow its name.
    fn crash_of(&self, helper: &Program, ending: &Ending, stderr: &str) -> Option<String> {
        match ending.code() {
            Some(1) if helper.is_python() && has_raised(self.protocol, stderr) => {
                Some("raised an exception".into())
            }
            Some(101) if stderr.contains("panicked at ") => Some("panicked".into()),
            // On Windows, a crash has a negative status instead of a signal.
            Some(..=-1) | None if ending.is_crash() || *ending == Ending::AllocationFailed => {
                Some(ending.to_string())
            }
            _ => None,
        }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }
}

/// An error tells how the helper itself has failed, in words that follow its name.
fn verdict_of(protocol: Protocol, ending: &Ending, stderr: &str) -> Result<Verdict> {
    let Some(status) = ending.code() else { return Err(ending.to_string()) };
    // testlib's `_pc(n)` exits with n, even with 0, and only its message tells.
    let is_partial = stderr.lines().any(|line| line.starts_with("partially correct"));
    if protocol == Protocol::Testlib && is_partial {
        return Ok(Verdict::PartlyCorrect);
    }
    match (protocol, status) {
        (Protocol::Testlib, 7) => Ok(Verdict::PartlyCorrect),
        (Protocol::Testlib, 0) | (Protocol::Kattis, 42) => Ok(Verdict::Accepted),
        // Wrong answer, presentation error, and an unexpected end of the output.
        (Protocol::Testlib, 1 | 2 | 8) | (Protocol::Kattis, 43) => Ok(Verdict::WrongAnswer),
        (Protocol::Testlib, 3) => Err("reports its own failure".into()),
        (_, 42 | 43) => Err("answers as Kattis's do; set protocol = \"kattis\"".into()),
        _ => Err(format!("exited with status {status}, which is no verdict")),
    }
}

/// After an exception Python exits with 1, which is testlib's status for a wrong answer. That
/// verdict stands only if the exception comes from a pipe that the solution has closed.
fn has_raised(protocol: Protocol, stderr: &str) -> bool {
    let says = |start: &str| stderr.lines().any(|line| line.starts_with(start));
    let has_traceback = says("  File \"") || says("SyntaxError");
    let is_closed_pipe = says("EOFError") || says("BrokenPipeError");
    has_traceback && (!is_closed_pipe || protocol == Protocol::Kattis)
}

#[cfg(test)]
mod tests {
    use super::Protocol;

    #[test]
    fn a_closed_pipe_is_not_pythons_own_failure() {
        for (stderr, has_raised) in [
            ("Traceback:\n  File \"a.py\"\nValueError", true),
            ("SyntaxError: invalid", true),
            ("5 is odd", false),
            ("  File \"a.py\"\nEOFError", false),
            ("  File \"a.py\"\nBrokenPipeError", false),
        ] {
            assert_eq!(super::has_raised(Protocol::Testlib, stderr), has_raised, "{stderr}");
        }
    }

    #[test]
    fn a_kattis_validator_that_reads_past_the_output_has_crashed() {
        assert!(super::has_raised(Protocol::Kattis, "  File \"a.py\"\nEOFError"));
    }
}
