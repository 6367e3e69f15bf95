//! Makes one file of a program and its libraries. The passes work on tokens, and text
//! that needs no change is carried over byte for byte.

mod cfg;
mod crates;
mod editions;
mod imports;
mod items;
mod lexer;
mod library;
mod link;
mod macros;
mod modules;
mod paths;
mod prune;
mod refusals;
mod syntax;
#[cfg(test)]
mod tests;
mod token;

use crate::project::problem::Problem;
use crate::Result;
use link::Linked;
use modules::Loader;
use std::path::{Path, PathBuf};
pub use syntax::is_keyword;

#[derive(Clone, Copy, PartialEq)]
pub enum Libraries {
    /// Without the items that the program cannot reach.
    Pruned,
    Whole,
}

pub struct Bundle {
    pub text: String,
    /// The files it was made from.
    pub sources: Vec<PathBuf>,
    pub warnings: Vec<String>,
    parts: Linked,
}

impl Bundle {
    /// `main` is the problem's solution, or another program that may use its libraries.
    pub fn of(problem: &Problem, main: &Path, libraries: Libraries) -> Result<Self> {
        let crates::Loaded { crates, sources, warnings } = crates::load(problem, main)?;
        let parts = link::link(crates, libraries)?;
        Ok(Bundle { text: parts.text(), sources, warnings, parts })
    }

    /// Fails if a library would mean something else in this edition than in its own.
    pub fn check_edition(&self, edition: &str) -> Result<()> {
        editions::check(&self.parts, edition)
    }
}

/// The root of a crate and its module files, as far as they can be found.
pub fn files_of(workspace: &Path, root_file: &Path) -> Vec<PathBuf> {
    let mut loader = Loader::new(workspace);
    let _ = loader.load_crate(root_file);
    loader.sources.push(root_file.into());
    loader.sources
}

/// Whether a text is a bundle with a library in it.
pub fn carries_a_library(text: &str) -> bool {
    text.contains(link::MARK)
}
