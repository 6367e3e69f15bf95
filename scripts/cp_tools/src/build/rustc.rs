//! Compiles one file as a judge does.

use super::cache::Entry;
use super::diagnostics::FILE;
use super::failure::Failure;
use super::{editions, messages, Recipe, ONLINE_JUDGE};
use crate::bundler::Bundle;
use crate::system::{files, process};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// The libraries' editions are checked while the compiler runs, so that the check delays nothing.
/// Its findings are cached with the program.
pub fn compile(recipe: &Recipe, version: &[u8], bundle: &Bundle) -> Result<Entry, Failure> {
    let source = &bundle.text;
    let mut rustc = command(recipe);
    rustc
        .args(["--edition", recipe.edition])
        .args(recipe.judges_flags())
        .args(recipe.stack_argument());
    rustc.args(recipe.profile.flags());
    // The source may read these variables with `option_env!`, so a new value needs a new build.
    let is_named = |(name, _): &(OsString, OsString)| source.contains(&format!("{name:?}"));
    let variables = Vec::from_iter(std::env::vars_os().filter(is_named));
    let words = Vec::from_iter(
        [rustc.get_program()].into_iter().chain(rustc.get_args()).map(OsString::from),
    );
    // The findings name each library's edition, file and line, which can change while the
    // bundle's text stays the same.
    let libraries = (bundle.editions(), bundle.origins.of_libraries());
    let key = (source, libraries, version, words, variables);
    Entry::find_or_make(&recipe.problem.root, key, |draft| {
        let file = draft.dir.join(FILE);
        files::create(&file, source.as_bytes())?;
        rustc.arg(messages::AS_JSON).arg(hide_folder(&draft.dir));
        rustc.arg(file).arg("-o").arg(draft.program());
        let (output, doubts) =
            process::output_while(&mut rustc, || editions::check(recipe, bundle))?;
        draft.store_doubts(&doubts?)?;
        let messages = messages::read(&output.stderr);
        if output.status.success() {
            Ok(messages::rendered(&messages))
        } else {
            Err(Failure::of_bundle(recipe, bundle, &messages))
        }
    })
}

/// Asks the compiler for its version, which is slow enough to do other work meanwhile.
pub fn version_while<T>(recipe: &Recipe, work: impl FnOnce() -> T) -> crate::Result<(Vec<u8>, T)> {
    let (output, result) = process::output_while(command(recipe).arg("-vV"), work)?;
    Ok((output.stdout, result))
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
pub fn hide_folder(dir: &Path) -> OsString {
    OsString::from_iter(["--remap-path-prefix=".as_ref(), dir.as_os_str(), "=".as_ref()])
}

fn command(recipe: &Recipe) -> Command {
    set_up(process::tool("RUSTC", "rustc"), recipe)
}

pub fn set_up(mut rustc: Command, recipe: &Recipe) -> Command {
    // In the problem's folder, for rustup to see the workspace's rust-toolchain.toml.
    rustc.current_dir(&recipe.problem.package.dir);
    if recipe.is_as_on_judge {
        rustc.env(ONLINE_JUDGE, "true");
    }
    rustc
}
