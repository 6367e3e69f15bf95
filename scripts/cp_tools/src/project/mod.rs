//! What cargo says of a problem; its judge, its settings and its cases.

pub mod cases;
pub mod catalog;
mod isolation;
pub mod metadata;
pub mod problem;
pub mod scaffold;
pub mod settings;
pub mod sites;
mod suggestions;
