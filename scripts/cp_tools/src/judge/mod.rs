//! The one judge behind every script and `cargo test`. To follow a case from its file to its
//! verdict, read `Judge::judge` in `steps`.
//!
//! ```text
//! a Program and a Case --> Judge --> an Outcome, with its Verdict --> report
//!                                        |
//!                                        +--> retrial, which can take a pass back --> report
//!                                        +--> follow_up, which explains or warns --> report
//! ```
//!
//! | module | job |
//! |---|---|
//! | `steps` | `Judge`, which runs one case and checks its output |
//! | `execution` | one run on an input file |
//! | `interaction`, `clock` | one run with an interactor, and whose time passes in it |
//! | `compare` | an output against its answer |
//! | `protocol` | how a checker or an interactor is called, and what it has ruled |
//! | `outcome`, `panic` | what has been found out about a case |
//! | `session` | the verdicts of one solution on many cases, and then their follow-ups |
//! | `retrial` | the runs that can still fail a case which has passed |
//! | `follow_up` | the runs that explain a verdict, or warn of what it may hide |
//! | `test_build` | the runs that `cargo test` adds for its own build of the solution |
//! | `report`, `excerpt` | outcomes and follow-ups in words |
//!
//! A case that gets no verdict, such as one whose checker crashes, gives an error. Like every
//! error in this crate, that is a message for the user.

mod clock;
mod compare;
pub mod excerpt;
pub mod execution;
pub mod follow_up;
mod interaction;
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

pub use outcome::{Outcome, Tally, Verdict};
pub use retrial::Retrial;
pub use steps::Judge;

const BOM: &[u8] = "\u{feff}".as_bytes();
