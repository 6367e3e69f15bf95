//! Why the judge would refuse a bundle that compiles here.

use super::rustc::Toolchain;
use super::{diagnostics, newer_std, Recipe};
use crate::bundler::Bundle;
use crate::system::console;
use crate::Result;
use std::path::Path;

/// Each is a line that names the setting which would overrule it. The bundle lies in `dir`.
pub fn find(recipe: &Recipe, bundle: &Bundle, toolchain: &Toolchain, dir: &Path) -> Vec<String> {
    let (problem, platform) = (recipe.problem, &recipe.problem.settings.platform);
    let (judge, mut objections) = (platform.site.title, Vec::new());
    let version = recipe.judges_version().unwrap_or_default();
    match newer_std::uses(recipe, toolchain, dir) {
        Ok(uses) if uses.is_empty() => {}
        Ok(uses) => objections.push(format!(
            "{judge} has Rust {version}, which is too old for {}; {}",
            diagnostics::relocate_places(&uses, &bundle.origins),
            problem.how_to_update("rustc-version = \"VERSION\"")
        )),
        Err(cause) => console::note(&format!(
            "note: not checked against Rust {version}, which {judge} has, as that needs clippy to run: {cause}"
        )),
    }
    if let Some(limit) = platform.source_limit {
        objections.extend(limit.excess(&bundle.text).map(|size| {
            format!(
                "{judge} takes at most {limit}, and the file has {size} with the CRLF that a browser sends; {}",
                problem.how_to_update("source-limit = BYTES")
            )
        }));
    }
    objections
}

/// Fails with all of them, if there are any.
pub fn refuse(objections: &[String]) -> Result<()> {
    if objections.is_empty() {
        Ok(())
    } else {
        Err(objections.join("\nerror: "))
    }
}
