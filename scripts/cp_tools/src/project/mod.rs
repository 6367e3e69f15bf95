//! A problem: its settings, its cases and its builds.

pub mod build;
pub mod cases;
pub mod manifest;
pub mod problem;
