//! Makes one file of a problem's crate and `cp_io`. Text that needs no change is
//! carried over byte for byte.

mod lexer;
mod library;
mod modules;
mod paths;
mod refusals;
mod syntax;
mod test_code;
mod token;

use crate::project::problem::Problem;
use crate::Result;
use modules::Loader;
use std::path::PathBuf;
pub use syntax::is_keyword;

const LIBRARY: &str = "cp_io";

pub struct Bundle {
    pub text: String,
    /// The files it was made from.
    pub sources: Vec<PathBuf>,
}

pub fn bundle_file(problem: &Problem, main: &std::path::Path) -> Result<Bundle> {
    let mut loader = Loader::new(&problem.root);
    let mut solution = loader.load_crate(main)?;
    refusals::check(&solution, problem)?;
    let home = paths::point_at_library(&mut solution);
    let mut text = token::render(&solution).trim_end().to_string() + "\n";
    if let Some(home) = home {
        let library = problem.package.dependencies.iter().find(|it| it.package == LIBRARY);
        let dir = library.and_then(|it| it.dir.clone()).unwrap_or(problem.root.join(LIBRARY));
        let tokens = loader.load_crate(&dir.join("src/lib.rs"))?;
        refusals::check(&tokens, problem)?;
        text += &library::as_module(tokens, &home, &solution);
    }
    Ok(Bundle { text, sources: loader.sources })
}

/// The root of a crate and its module files, as far as they can be found.
pub fn files_of(workspace: &std::path::Path, root_file: &std::path::Path) -> Vec<PathBuf> {
    let mut loader = Loader::new(workspace);
    let _ = loader.load_crate(root_file);
    loader.sources.push(root_file.into());
    loader.sources
}

/// Whether a text is a bundle with a library in it.
pub fn carries_a_library(text: &str) -> bool {
    text.contains("\n#[allow(dead_code, missing_docs)]\n")
}
