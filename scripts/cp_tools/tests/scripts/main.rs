//! The scripts as people run them, each test in its own copy of the workspace.

mod bench;
mod bundle_flow;
#[cfg(unix)]
mod checkers;
mod import;
mod libraries;
mod starting;
mod stress;
mod verdicts;
mod workspace;
