//! Compiles one file as a judge does.

use super::cache::Entry;
use super::compiler::{self, Compiler};
use super::diagnostics::FILE;
use super::failure::Failure;
use super::{editions, messages, newer_std, provided, Recipe};
use crate::bundler::Bundle;
use crate::system::{console, files, process};
use std::ffi::OsString;
use std::path::Path;

/// What a bundle is compiled with.
pub struct Toolchain {
    pub compiler: Compiler,
    /// The arguments that lead to the crates which the judge provides.
    pub externs: Vec<String>,
}

impl Toolchain {
    /// The bundle is made while the compiler is chosen.
    pub fn with_bundle(
        recipe: &Recipe,
        make: impl FnOnce() -> Result<Bundle, Failure>,
    ) -> Result<(Self, Bundle), Failure> {
        let (compiler, bundle) = Compiler::choose_while(recipe, make)?;
        let bundle = bundle?;
        let externs = provided::externs(recipe, &bundle, &compiler)?;
        Ok((Toolchain { compiler, externs }, bundle))
    }

    /// The arguments that decide what a source means. A check needs the same ones as the build.
    pub fn arguments(&self, recipe: &Recipe, edition: &str) -> Vec<String> {
        let mut arguments = vec!["--edition".into(), edition.into()];
        arguments.extend(recipe.judges_flags());
        arguments.extend(self.externs.iter().cloned());
        arguments
    }
}

/// The libraries' editions and the use of std are checked while the compiler runs, so that the
/// checks delay little. Their findings are cached with the program.
pub fn compile(recipe: &Recipe, toolchain: &Toolchain, bundle: &Bundle) -> Result<Entry, Failure> {
    let (source, compiler) = (&bundle.text, &toolchain.compiler);
    let mut rustc = compiler::command(&compiler.rustc, recipe);
    rustc.args(toolchain.arguments(recipe, recipe.edition));
    rustc.args(recipe.stack_argument()).args(recipe.profile.flags());
    // The source may read these variables with `option_env!`, so a new value needs a new build.
    let is_named = |(name, _): &(OsString, OsString)| source.contains(&format!("{name:?}"));
    let variables = Vec::from_iter(std::env::vars_os().filter(is_named));
    let words = Vec::from_iter(
        [rustc.get_program()].into_iter().chain(rustc.get_args()).map(OsString::from),
    );
    // The findings name each library's edition, file and line, which can change while the
    // bundle's text stays the same.
    let libraries = (bundle.editions(), bundle.origins.of_libraries());
    let key = (source, libraries, &compiler.description, words, variables, &recipe.signs.variables);
    Entry::find_or_make(&recipe.problem.root, key, |draft| {
        let file = draft.dir.join(FILE);
        files::create(&file, source.as_bytes())?;
        rustc.arg(messages::AS_JSON).arg(hide_folder(&draft.dir));
        rustc.arg(file).arg("-o").arg(draft.program());
        let check = || {
            if recipe.is_submission() {
                // This only stores the result, for `objections` to read.
                let _ = newer_std::uses(recipe, toolchain, &draft.dir);
            }
            editions::check(recipe, toolchain, bundle)
        };
        let (output, doubts) =
            console::with_progress("Compiling", || process::output_while(&mut rustc, check))?;
        draft.store_doubts(&doubts?)?;
        let messages = messages::read(&output.stderr);
        if output.status.success() {
            Ok(messages::rendered(&messages))
        } else {
            Err(Failure::of_bundle(recipe, compiler, bundle, &messages))
        }
    })
}

/// What rustc says of unbalanced brackets, strings and comments in a file. To find the
/// crate's name it splits the file into tokens, and does no more.
pub fn token_errors(recipe: &Recipe, file: &Path) -> Option<String> {
    let mut rustc = compiler::command(process::tool("RUSTC", "rustc"), recipe);
    rustc.args(["--edition", recipe.edition, "--crate-name=tokens", "--print=crate-name"]);
    let output = rustc.arg(hide_folder(&recipe.problem.root)).arg(file).output().ok()?;
    (!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

/// The flag that leaves a folder out of the paths in messages.
pub fn hide_folder(dir: &Path) -> OsString {
    OsString::from_iter(["--remap-path-prefix=".as_ref(), dir.as_os_str(), "=".as_ref()])
}
