//! What cargo says of a problem; its settings, its cases and its builds.

pub mod build;
pub mod cases;
pub mod metadata;
pub mod problem;
pub mod scaffold;
pub mod settings;
