//! Has clippy find the parts of std that the judge's Rust is too old for.

use super::diagnostics::FILE;
use super::messages::Message;
use super::rustc::{self, Linted, Toolchain};
use super::{compiler, Recipe};
use crate::project::sites::{minor, numbers};
use crate::system::files::{self, Scratch};
use crate::Result;
use std::path::Path;

const LINT: &str = "clippy::incompatible_msrv";

/// Each use with its place in the bundle. That result is kept in `dir`.
pub fn uses(recipe: &Recipe, toolchain: &Toolchain, bundle: &str, dir: &Path) -> Result<String> {
    let Some(judges) = recipe.judges_version() else { return Ok(String::new()) };
    // A compiler that is no newer than the judge's has said all that there is to say.
    let ours = minor(toolchain.compiler.version());
    if ours.is_some() && ours <= minor(judges) {
        return Ok(String::new());
    }
    let kept = dir.join(format!("newer-than-{judges}"));
    files::read_or_make(&kept, || ask_clippy(recipe, toolchain, bundle, judges))
}

fn ask_clippy(
    recipe: &Recipe,
    toolchain: &Toolchain,
    bundle: &str,
    version: &str,
) -> Result<String> {
    // Clippy would go on to look in the folders above, where a file could name another version.
    let scratch = Scratch::new()?;
    files::create(&scratch.path().join("clippy.toml"), b"")?;
    let mut clippy = compiler::command("clippy-driver", recipe);
    clippy.env("CARGO_PKG_RUST_VERSION", version).env("CLIPPY_CONF_DIR", scratch.path());
    clippy.args(toolchain.arguments(recipe, recipe.edition)).args(recipe.profile_flags());
    let Linted { messages, failure } = rustc::lint(clippy.args(["--force-warn", LINT]), bundle)?;
    if let Some(cause) = failure {
        return Err(cause);
    }
    let lints = messages.iter().filter(|message| message.has_code_in(&[LINT]));
    let mut uses = Vec::from_iter(lints.filter_map(describe));
    // A macro's text is reported for each of its calls.
    uses.dedup();
    Ok(uses.join(", "))
}

fn describe(message: &Message) -> Option<String> {
    let span = message.spans.first()?;
    let item = span.marked.split('(').next()?;
    let since = message.headline.rsplit('`').find(|word| !numbers(word).is_empty());
    let since = since.map_or(String::new(), |version| format!(" (new in {version})"));
    Some(format!("`{item}` at {FILE}:{}{since}", span.line))
}
