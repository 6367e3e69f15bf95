//! Bundles a problem and compiles the file as a judge does.

use super::builder_for_source;
use crate::bundler::{self, Bundle};
use crate::project::build::{Builder, Program};
use crate::project::problem::Problem;
use crate::Result;

pub struct Compiled<'a> {
    pub bundle: Bundle,
    pub program: Program,
    pub builder: Builder<'a>,
}

pub fn compile<'a>(problem: &'a Problem, edition: &str) -> Result<Compiled<'a>> {
    let bundle = bundler::bundle_file(problem, &problem.binary.source)?;
    let builder = builder_for_source(problem, &bundle.text);
    let program =
        builder.compile(&bundle.text, edition).map_err(|cause| format!("the bundle {cause}"))?;
    Ok(Compiled { bundle, program, builder })
}
