//! Everything behind `scripts/*.sh`, and the test support that problems share.
//! No submission contains any of it.

mod bundler;
mod cases;
mod commands;
mod compare;
mod compile;
mod console;
pub mod examples;
mod files;
mod judge;
mod manifest;
mod problem;
mod process;
mod rng;
pub mod testing;

pub use files::Scratch;
pub use rng::Rng;
use std::process::ExitCode;

/// An error is the message for the user.
pub type Result<T> = std::result::Result<T, String>;

/// `launch.sh` builds this file as a program, and passes the workspace's root,
/// the command's name and the user's arguments.
pub fn main() -> ExitCode {
    console::exit_code(console::arguments().and_then(|arguments| commands::dispatch(&arguments)))
}
