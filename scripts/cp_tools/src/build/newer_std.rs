//! Has clippy find the parts of std that the judge's Rust is too old for.

use super::diagnostics::FILE;
use super::messages::{self, Message};
use super::rustc::{self, Toolchain};
use super::{compiler, Recipe};
use crate::project::platform::{minor, numbers};
use crate::system::files::{self, Scratch};
use crate::system::process;
use crate::Result;
use std::path::Path;

const LINT: &str = "clippy::incompatible_msrv";

/// Checks the bundle that lies in `dir`, and returns each use with its place in the bundle. That
/// result is kept in `dir`. An error, which says why there is none, is not kept.
pub fn uses(recipe: &Recipe, toolchain: &Toolchain, dir: &Path) -> Result<String> {
    // A compiler that is no newer than the judge's has said all that there is to say.
    let ours = minor(toolchain.compiler.version());
    let may_be_older = |judges: &&str| ours.is_none() || minor(judges) < ours;
    let Some(judges) = recipe.judges_version().filter(may_be_older) else {
        return Ok(String::new());
    };
    let result = dir.join(format!("newer-than-{judges}"));
    if let Ok(uses) = files::read_text(&result) {
        return Ok(uses);
    }
    // Clippy would go on to look in the folders above, and a file there could name another version.
    let scratch = Scratch::new()?;
    files::create(&scratch.path().join("clippy.toml"), b"")?;
    let mut clippy = compiler::command("clippy-driver", recipe);
    clippy.env("CARGO_PKG_RUST_VERSION", judges).env("CLIPPY_CONF_DIR", scratch.path());
    clippy.args(["--emit=metadata", "--cap-lints=allow", "--force-warn", LINT, messages::AS_JSON]);
    clippy.args(toolchain.arguments(recipe, recipe.edition)).args(recipe.profile.flags());
    clippy.arg(rustc::hide_folder(dir)).arg(dir.join(FILE)).arg("--out-dir").arg(scratch.path());
    let output = process::output_of(&mut clippy)?;
    let messages = messages::read(&output.stderr);
    if !output.status.success() {
        let cause = messages.iter().find(|it| it.is_error).or(messages.first());
        return Err(cause.map_or(output.status.to_string(), |it| it.headline.clone()));
    }
    let mut uses = Vec::from_iter(messages.iter().filter_map(describe));
    // A macro's text is reported for each of its calls.
    uses.dedup();
    let uses = uses.join(", ");
    files::replace(&result, uses.as_bytes())?;
    Ok(uses)
}

fn describe(message: &Message) -> Option<String> {
    let span = message.spans.first().filter(|_| message.has_code_in(&[LINT]))?;
    let item = span.marked.split('(').next()?;
    let since = message.headline.rsplit('`').find(|word| !numbers(word).is_empty());
    let since = since.map_or(String::new(), |version| format!(" (new in {version})"));
    Some(format!("`{item}` at {FILE}:{}{since}", span.line))
}
