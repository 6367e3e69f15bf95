//! Compiles one file as a judge does.

use super::cache::Entry;
use super::diagnostics::FILE;
use super::failure::{Failure, Suspect};
use super::{Profile, Recipe, ONLINE_JUDGE};
use crate::system::{files, process};
use std::ffi::OsString;
use std::hash::Hash;
use std::path::Path;
use std::process::Command;

/// `check` runs before a build, but not again for the same `subject` of it.
pub fn compile(
    recipe: &Recipe,
    source: &str,
    subject: impl Hash,
    check: impl FnOnce() -> crate::Result<()>,
) -> Result<Entry, Failure> {
    let mut rustc = command(recipe);
    rustc
        .args(["--edition", recipe.edition])
        .args(recipe.judges_flags())
        .args(recipe.stack_argument());
    rustc.args(match recipe.profile {
        Profile::Optimised => &["-O"][..],
        Profile::Checked => &["-O", "-Cdebug-assertions"],
        Profile::Unoptimised => &[],
    });
    let version = process::output_of(command(recipe).arg("-vV"))?.stdout;
    // `option_env!` reads these while the file is compiled.
    let is_named = |(name, _): &(OsString, OsString)| source.contains(&format!("{name:?}"));
    let variables = Vec::from_iter(std::env::vars_os().filter(is_named));
    let words = Vec::from_iter(
        [rustc.get_program()].into_iter().chain(rustc.get_args()).map(OsString::from),
    );
    Entry::find_or_make(
        &recipe.problem.root,
        (source, subject, version, words, variables),
        |draft| {
            check().map_err(Failure::NotOneFile)?;
            let file = draft.dir.join(FILE);
            files::create(&file, source.as_bytes())?;
            let output = process::output_of(
                rustc.arg(hide_folder(&draft.dir)).arg(file).arg("-o").arg(draft.program()),
            )?;
            let messages = String::from_utf8_lossy(&output.stderr).into_owned();
            if output.status.success() {
                Ok(messages)
            } else {
                Err(Failure::Compiler {
                    file: FILE.into(),
                    errors: messages,
                    suspect: Suspect::Source,
                })
            }
        },
    )
}

/// What rustc says of unbalanced brackets, strings and comments in a file. To find the
/// crate's name it splits the file into tokens, and does no more.
pub fn token_errors(recipe: &Recipe, file: &Path) -> Option<String> {
    let mut rustc = command(recipe);
    rustc.args(["--edition", recipe.edition, "--crate-name=tokens", "--print=crate-name"]);
    let output = rustc.arg(hide_folder(&recipe.problem.root)).arg(file).output().ok()?;
    (!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

/// The flag that leaves a folder out of the paths in messages.
fn hide_folder(dir: &Path) -> OsString {
    OsString::from_iter(["--remap-path-prefix=".as_ref(), dir.as_os_str(), "=".as_ref()])
}

fn command(recipe: &Recipe) -> Command {
    let mut rustc = process::tool("RUSTC", "rustc");
    // In the problem's folder, for rustup to see the workspace's rust-toolchain.toml.
    rustc.current_dir(&recipe.problem.package.dir);
    if recipe.is_solution() {
        rustc.env(ONLINE_JUDGE, "true");
    }
    rustc
}
