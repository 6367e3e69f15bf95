//! What has been seen of one run of a solution. It has no verdict: only `steps` draws that from it.

use super::by_eye::Conflict;
use super::mismatch::Mismatch;
use super::panic::Panic;
use super::Verdict;
use crate::system::process::Run;
use crate::Result;

/// What a program says on Linux if there is no room for a thread's stack, for the stack on which
/// that handles signals, or for its thread-local values.
const NO_ROOM_FOR_A_THREAD: &[&str] = &[
    "Resource temporarily unavailable",
    "failed to allocate an alternative stack",
    "failed to register TLS destructor",
];

#[derive(Default)]
pub struct Evidence {
    pub run: Run,
    pub input: Vec<u8>,
    /// Where the user can find the input, if it is stored.
    pub input_path: Option<String>,
    pub answer: Option<Vec<u8>>,
    /// A run that has crashed or was stopped can have one too, in what it has printed so far.
    pub mismatch: Option<Mismatch>,
    /// Under `by-eye`, this takes the place of a mismatch that needs no eye.
    pub conflict: Option<Conflict>,
    /// The output file that the solution has not written.
    pub missing_file: Option<String>,
    /// The interactor's ruling comes before the checker's.
    pub rulings: Vec<HelperRuling>,
    /// The last lines that the solution and the interactor said.
    pub dialogue: Option<Vec<String>>,
    /// Whether the time ran out while those two waited for each other.
    pub was_deadlocked: bool,
    /// Whether a first run was set aside, as it seemed to have been held up.
    pub is_second_run: bool,
}

/// What a checker or an interactor has made of the solution.
pub struct HelperRuling {
    pub by: Role,
    /// It is an error if the helper itself has failed.
    pub verdict: Result<Verdict>,
    pub message: Vec<u8>,
    /// Whether it has ended in an exception, a panic or a signal, as a failed assertion does.
    pub has_crashed: bool,
    /// A checker that rejects the output or crashes on it is given the answer as an output too.
    pub on_answer: Option<Result<Verdict>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Checker,
    Interactor,
}

impl Evidence {
    /// Whether the run has ended with status 0, and within its limits.
    pub fn has_ended_well(&self) -> bool {
        self.run.ending.is_success()
    }

    /// Whether the run has left an output that could still be accepted.
    pub fn may_pass(&self) -> bool {
        self.has_ended_well() && self.missing_file.is_none() && self.objection().is_none()
    }

    /// The ruling that keeps the solution from passing, if there is one.
    pub fn objection(&self) -> Option<&HelperRuling> {
        self.rulings.last().filter(|ruling| ruling.verdict != Ok(Verdict::Accepted))
    }

    pub fn has_failed_helper(&self) -> bool {
        self.rulings.iter().any(|ruling| ruling.verdict.is_err())
    }

    pub fn has_unstarted_thread(&self) -> bool {
        let stderr = String::from_utf8_lossy(&self.run.stderr);
        NO_ROOM_FOR_A_THREAD.iter().any(|message| stderr.contains(message))
    }

    pub fn panic(&self) -> Option<Panic> {
        Panic::of(&self.run.stderr)
    }
}
