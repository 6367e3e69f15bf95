//! The scripts as people run them, each test in its own copy of the workspace.

mod bad_input;
mod bench;
mod builds;
mod bundle_flow;
#[cfg(unix)]
mod by_eye;
mod cases;
#[cfg(unix)]
mod checkers;
mod import;
#[cfg(unix)]
mod launching;
mod libraries;
#[cfg(unix)]
mod line_ends;
#[cfg(target_os = "linux")]
mod luck;
mod neighbours;
mod overflows;
mod provided;
#[cfg(target_os = "linux")]
mod second_runs;
mod sites;
#[cfg(unix)]
mod skeletons;
mod starting;
mod stress;
mod test_options;
#[cfg(unix)]
mod toolchains;
mod verdicts;
#[cfg(unix)]
mod walkthrough;
mod workspace;
mod wrong_tests;
