//! Bundles a problem and compiles the file as a judge does.

use super::builder_for_source;
use crate::bundler::{Bundle, Libraries};
use crate::project::build::{Builder, Program};
use crate::project::problem::Problem;
use crate::system::console;
use crate::Result;

pub struct Compiled<'a> {
    pub bundle: Bundle,
    pub program: Program,
    pub builder: Builder<'a>,
}

/// A bundle that compiles only with its libraries whole comes back whole.
pub fn compile<'a>(
    problem: &'a Problem,
    edition: &str,
    libraries: Libraries,
) -> Result<Compiled<'a>> {
    let (bundle, (program, builder)) = attempt(problem, libraries, |bundle| {
        let builder = builder_for_source(problem, &bundle.text);
        std::thread::scope(|scope| {
            let editions = scope.spawn(|| bundle.check_edition(edition));
            let program = builder.compile(&bundle.text, edition);
            editions.join().expect("the check of editions panicked")?;
            Ok((program.map_err(|cause| format!("the bundle {cause}"))?, builder))
        })
    })?;
    Ok(Compiled { bundle, program, builder })
}

/// The same file, without compiling it.
pub fn unverified(problem: &Problem, edition: &str, libraries: Libraries) -> Result<Bundle> {
    Ok(attempt(problem, libraries, |bundle| bundle.check_edition(edition))?.0)
}

fn attempt<T>(
    problem: &Problem,
    libraries: Libraries,
    check: impl Fn(&Bundle) -> Result<T>,
) -> Result<(Bundle, T)> {
    let bundle = Bundle::of(problem, &problem.binary.source, libraries)?;
    bundle.warnings.iter().for_each(|warning| console::warn(warning));
    let complaint = match check(&bundle) {
        Ok(outcome) => return Ok((bundle, outcome)),
        Err(complaint) => complaint,
    };
    let whole = Bundle::of(problem, &problem.binary.source, Libraries::Whole);
    let Some(whole) = whole.ok().filter(|whole| whole.text != bundle.text) else {
        return Err(complaint);
    };
    let outcome = check(&whole).map_err(|_| complaint)?;
    console::note(
        "note: the pruned bundle does not compile, so this one carries its libraries whole",
    );
    Ok((whole, outcome))
}
