//! The scripts as people run them, each test in its own copy of the workspace.

mod bench;
mod bundle_flow;
mod bundle_meaning;
mod contest_loop;
mod workspace;
