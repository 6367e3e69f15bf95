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

pub fn bundle(problem: &Problem) -> Result<Bundle> {
    let mut loader = Loader::new(&problem.root);
    let mut solution = loader.load_crate(&problem.dir().join("src/main.rs"))?;
    refusals::check(&solution, problem)?;
    let home = paths::point_at_library(&mut solution);
    let mut text = token::render(&solution).trim_end().to_string() + "\n";
    if let Some(home) = home {
        let tokens = loader.load_crate(&problem.root.join(LIBRARY).join("src/lib.rs"))?;
        refusals::check(&tokens, problem)?;
        text += &library::as_module(tokens, &home, &solution);
    }
    Ok(Bundle { text, sources: loader.sources })
}
