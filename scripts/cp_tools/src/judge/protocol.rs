//! Calls a checker or an interactor as testlib or Kattis does, and reads its decision.

use super::helper::Helper;
use super::report::{self, excerpt, Part};
use crate::project::settings::Protocol;
use crate::system::files::{self, Scratch};
use crate::system::process::{self, Ending, Input, Limits, Process, Run};
use crate::Result;
use std::path::{PathBuf, MAIN_SEPARATOR_STR};

pub struct Decision {
    pub accepted: bool,
    pub message: String,
}

/// Copies of one case's files, so that a helper cannot change the originals.
pub struct Hearing {
    protocol: Protocol,
    limits: Limits,
    scratch: Scratch,
}

impl Hearing {
    pub fn new(protocol: Protocol, limits: Limits, input: &[u8], answer: &[u8]) -> Result<Self> {
        let hearing = Hearing { protocol, limits, scratch: Scratch::new()? };
        files::create(&hearing.file("input"), input)?;
        files::create(&hearing.file("answer"), answer)?;
        files::create(&hearing.file("output"), b"")?;
        files::create_dir(&hearing.file("feedback"))?;
        Ok(hearing)
    }

    pub fn check(&self, checker: &Helper, output: &[u8]) -> Result<Decision> {
        let file = self.file("output");
        files::replace(&file, output)?;
        let input = match self.protocol {
            Protocol::Testlib => Input::Nothing,
            Protocol::Kattis => Input::File(&file),
        };
        self.decision(checker, &self.start(checker, input)?.run_to_end()?)
    }

    pub fn start(&self, helper: &Helper, input: Input) -> Result<Process> {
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

    /// Whether an ending means accepted or rejected; `None` if it means neither.
    pub fn meaning(&self, ending: &Ending) -> Option<bool> {
        let Ending::Exited(status) = ending else { return None };
        match (self.protocol, status.code()?) {
            (Protocol::Testlib, 0) | (Protocol::Kattis, 42) => Some(true),
            // Wrong answer, presentation error, and an unexpected end of the output.
            (Protocol::Testlib, 1 | 2 | 8) | (Protocol::Kattis, 43) => Some(false),
            _ => None,
        }
    }

    /// Fails if the helper itself did.
    pub fn decision(&self, helper: &Helper, run: &Run) -> Result<Decision> {
        let feedback =
            process::read_output(&self.file("feedback/judgemessage.txt")).unwrap_or_default();
        let said = [&feedback[..], &run.stderr, &run.stdout].join(&b'\n');
        let cause = match (self.meaning(&run.ending), &run.ending) {
            (Some(false), _) if helper.is_python && raised(&run.stderr) => {
                "raised an exception".into()
            }
            (Some(accepted), _) => {
                return Ok(Decision { accepted, message: report::message(&said) })
            }
            (None, Ending::Exited(status)) => match (self.protocol, status.code()) {
                (Protocol::Testlib, Some(3)) => "reports its own failure".into(),
                (Protocol::Testlib, Some(42 | 43)) => {
                    "answers as Kattis's do; set protocol = \"kattis\"".into()
                }
                (_, Some(code)) => format!("exited with status {code}, which is no verdict"),
                (_, None) => run.ending.to_string(),
            },
            (None, ending) => ending.to_string(),
        };
        let evidence = excerpt("it said", said.trim_ascii(), Part::BothEnds);
        Err(format!("{} {cause}\n{}", helper.title, evidence.trim_end()))
    }

    fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }
}

/// Python's status for an exception is testlib's for a wrong answer. Only a solution
/// that stopped talking or listening is to blame for one.
fn raised(stderr: &[u8]) -> bool {
    let text = String::from_utf8_lossy(stderr);
    let is_cut_off =
        |line: &str| line.starts_with("EOFError") || line.starts_with("BrokenPipeError");
    text.lines().any(|line| line.starts_with("  File \"") || line.starts_with("SyntaxError"))
        && !text.lines().any(is_cut_off)
}
