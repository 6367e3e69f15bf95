//! Everything behind `scripts/*.sh`, and the test support that problems share.
//! No submission contains any of it. A folder uses only those below it:
//!
//! | folder | job |
//! |---|---|
//! | `commands` | one for each script: arguments in, words out |
//! | `support` | what problem crates import |
//! | `judge` | a program and a case give an outcome, and the report words it |
//! | `build` | a bundle or a helper becomes a program, found by its content |
//! | `bundler` | crates become one text |
//! | `project` | what cargo says of a problem; its settings and cases |
//! | `system` | files, the console, JSON, processes and platforms |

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
use system::console;
pub use system::files::Scratch;

/// Test support for problem crates. Every check panics with a readable report.
pub mod testing {
    pub use crate::support::{case_tests::*, inputs::*, refusals::*};
}

/// An error is the message for the user.
pub type Result<T> = std::result::Result<T, String>;

/// `launch.sh` builds this file as a program, and passes the workspace's root,
/// the command's name and the user's arguments.
pub fn main() -> ExitCode {
    console::exit_code(console::arguments().and_then(|arguments| commands::dispatch(&arguments)))
}
