//! The one judge behind the scripts and `cargo test`. To follow a case from its file to its
//! verdict, start at `project::cases::find`, which pairs the files of `testdata` into a `Case`.
//! Then read `Judge::judge` in `steps`.
//!
//! ```text
//! files --> project/cases --> a Case, which `steps` runs on a Program from build/
//!                               |
//!                            Evidence: the run, and what has checked its output
//!                               |
//!                            an Outcome, with its Verdict --> report
//!                               |
//!                               +--> retrial, which can take a pass back --> report
//!                               +--> follow_up, which explains or warns --> report
//! ```
//!
//! | module | job |
//! |---|---|
//! | `steps` | `Judge`, which runs one case and checks its output |
//! | `execution` | one run on an input file |
//! | `interaction`, `clock` | one run with an interactor, and whose time passes in it |
//! | `compare`, `mismatch` | whether an output is its answer, and where it is not |
//! | `by_eye` | which differences are wrong even where several answers are right |
//! | `protocol` | how a checker or an interactor is called, and what it has ruled |
//! | `evidence`, `panic` | what has been seen of a run, before any verdict |
//! | `outcome` | a verdict with its evidence |
//! | `session` | the verdicts of one solution on many cases, and then their follow-ups |
//! | `retrial` | the runs that can still fail a case which has passed |
//! | `follow_up` | the runs that explain a verdict, or warn of what it may hide |
//! | `test_build` | the runs that `cargo test` adds for its own build of the solution |
//! | `report`, `excerpt`, `advice` | outcomes and follow-ups in words |
//!
//! A case that gets no verdict, such as one whose checker hangs, gives an error. Like every
//! error in this crate, that is a message for the user. So `steps` and `retrial` call `report` to
//! word it, and `test_build` does so for its warnings. A command asks for every other report.

pub mod advice;
mod by_eye;
mod clock;
mod compare;
mod evidence;
pub mod excerpt;
pub mod execution;
pub mod follow_up;
mod interaction;
mod mismatch;
mod outcome;
mod panic;
mod protocol;
pub mod report;
mod retrial;
pub mod session;
mod steps;
pub mod test_build;
#[cfg(all(test, unix))]
mod tests;
#[cfg(all(test, unix))]
mod window_tests;

pub use evidence::Evidence;
pub use outcome::{Outcome, Tally, Verdict};
pub use retrial::Retrial;
pub use steps::Judge;
