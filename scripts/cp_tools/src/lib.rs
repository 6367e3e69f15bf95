//! Everything behind `scripts/*.sh`, and the test support that problems share.
//! No submission contains any of it. The crate's README.md has a map of the code.

#![deny(unsafe_code)]

mod build;
mod bundler;
mod commands;
mod judge;
mod project;
mod support;
mod system;

use std::process::ExitCode;
pub use support::{examples, rng::Rng};
pub use system::files::Scratch;
use system::{console, os};

/// Test support for problem crates. Every check panics with a readable report.
pub mod testing {
    pub use crate::support::{case_tests::*, inputs::*, refusals::*};
}

/// An error is the message for the user.
pub type Result<T, E = String> = std::result::Result<T, E>;

/// `launch.sh` builds this file as a program, and passes the workspace's root,
/// the command's name and the user's arguments.
pub fn main() -> ExitCode {
    os::restore_interrupts();
    console::exit_code(commands::dispatch())
}
