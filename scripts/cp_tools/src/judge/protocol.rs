//! Calls a checker or an interactor as testlib or Kattis does, and reads its decision.

use super::outcome::{Decision, Fault, HelperFailure, Judged, Role, Ruling};
use crate::build::Program;
use crate::project::settings::Protocol;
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
    pub fn new(protocol: Protocol, limits: Limits, input: &[u8], answer: &[u8]) -> Result<Self> {
        let copies = HelperFiles { protocol, limits, scratch: Scratch::new()? };
        files::create(&copies.file("input"), input)?;
        files::create(&copies.file("answer"), answer)?;
        files::create(&copies.file("output"), b"")?;
        files::create_dir(&copies.file("feedback"))?;
        Ok(copies)
    }

    pub fn check(&self, checker: &Program, output: &[u8]) -> Judged<Decision> {
        let file = self.file("output");
        files::replace(&file, output)?;
        let input = match self.protocol {
            Protocol::Testlib => Input::Nothing,
            Protocol::Kattis => Input::File(&file),
        };
        self.decision(Role::Checker, checker, self.start(checker, input)?.run_to_end()?)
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
        ruling(self.protocol, ending, "") == Ok(Ruling::Accepted)
    }

    pub fn decision(&self, by: Role, helper: &Program, run: Run) -> Judged<Decision> {
        let stderr = helper.readable_errors(&run.stderr);
        let text = String::from_utf8_lossy(&stderr);
        let ruling = match ruling(self.protocol, &run.ending, &text) {
            Ok(Ruling::Rejected) if helper.is_python() && has_raised(&text) => {
                Err(HelperFailure::RaisedException)
            }
            Ok(Ruling::Accepted) if self.file("feedback/nextpass.in").exists() => {
                Err(HelperFailure::WantsAnotherPass)
            }
            ruling => ruling,
        };
        let feedback =
            process::read_output(&self.file("feedback/judgemessage.txt")).unwrap_or_default();
        let message = [feedback, stderr, run.stdout].join(&b'\n');
        match ruling {
            Ok(ruling) => Ok(Decision { by, ruling, message }),
            Err(failure) => {
                Err(Fault::Helper { title: helper.title.clone(), failure, message, subject: None })
            }
        }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }
}

fn ruling(
    protocol: Protocol,
    ending: &Ending,
    stderr: &str,
) -> std::result::Result<Ruling, HelperFailure> {
    let Some(status) = ending.code() else { return Err(HelperFailure::Ended(ending.clone())) };
    // testlib's `_pc(n)` exits with n, even with 0, and only its message tells.
    let is_partial = stderr.lines().any(|line| line.starts_with("partially correct"));
    match (protocol, status) {
        (Protocol::Testlib, _) if is_partial => Ok(Ruling::Partial),
        (Protocol::Testlib, 7) => Ok(Ruling::Partial),
        (Protocol::Testlib, 0) | (Protocol::Kattis, 42) => Ok(Ruling::Accepted),
        // Wrong answer, presentation error, and an unexpected end of the output.
        (Protocol::Testlib, 1 | 2 | 8) | (Protocol::Kattis, 43) => Ok(Ruling::Rejected),
        (Protocol::Testlib, 3) => Err(HelperFailure::BlamesItself),
        (Protocol::Testlib, 42 | 43) => Err(HelperFailure::SpeaksKattis),
        _ => Err(HelperFailure::UnknownStatus(status)),
    }
}

/// After an exception Python exits with 1, which is testlib's status for a wrong answer. An
/// exception counts as the helper's own failure, unless it comes from a pipe that the solution has
/// closed.
fn has_raised(stderr: &str) -> bool {
    let says = |start: &str| stderr.lines().any(|line| line.starts_with(start));
    (says("  File \"") || says("SyntaxError")) && !says("EOFError") && !says("BrokenPipeError")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_closed_pipe_is_not_pythons_own_failure() {
        for (stderr, has_raised) in [
            ("Traceback:\n  File \"a.py\"\nValueError", true),
            ("SyntaxError: invalid", true),
            ("5 is odd", false),
            ("  File \"a.py\"\nEOFError", false),
            ("  File \"a.py\"\nBrokenPipeError", false),
        ] {
            assert_eq!(super::has_raised(stderr), has_raised, "{stderr}");
        }
    }
}
