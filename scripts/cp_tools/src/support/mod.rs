//! What problem crates import.

pub mod case_tests;
pub mod examples;
pub mod inputs;
pub mod refusals;
pub mod rng;
