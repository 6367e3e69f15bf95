//! Compiles one file as a judge does.

use super::cache::Entry;
use super::compiler::{self, Compiler};
use super::diagnostics::FILE;
use super::messages::{self, Message};
use super::{provided, Failure, Program, Recipe, Review, Suspect};
use crate::bundler::Bundle;
use crate::project::sites::minor;
use crate::system::files::{self, Scratch};
use crate::system::{console, process};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// At 1, a stable rustc takes unstable features. At -1, a nightly one refuses them.
const BOOTSTRAP: &str = "RUSTC_BOOTSTRAP";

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
        let edition = vec!["--edition".into(), edition.into()];
        [edition, recipe.judges_flags(), self.externs.clone()].concat()
    }
}

/// A new bundle is reviewed while the compiler runs, so that the review delays little.
pub fn compile(
    recipe: &Recipe,
    toolchain: &Toolchain,
    bundle: &Bundle,
) -> Result<Program, Failure> {
    let compiler = &toolchain.compiler;
    let mut rustc = compiler::command(&compiler.rustc, recipe);
    rustc.args(toolchain.arguments(recipe, recipe.edition));
    rustc.args(recipe.stack_argument()).args(recipe.profile_flags());
    if let Some(value) = bootstrap(recipe) {
        rustc.env(BOOTSTRAP, value);
    }
    let key = cache_key(&rustc, compiler, bundle);
    let review_in = |entry: &Entry| Review::of(recipe, toolchain, bundle, &entry.dir);
    let mut new_review = None;
    let entry = Entry::find_or_make(&recipe.problem.root, key, |draft| {
        let file = draft.dir.join(FILE);
        files::create(&file, bundle.text.as_bytes())?;
        rustc.arg(messages::AS_JSON).arg(hide_folder(&draft.dir));
        rustc.arg(file).arg("-o").arg(draft.program());
        let compile = || process::output_while(&mut rustc, || review_in(draft));
        let (output, review) = console::with_progress("Compiling", compile)?;
        new_review = Some(review?);
        let messages = messages::read(&output.stderr);
        if output.status.success() {
            Ok(messages::rendered(&messages))
        } else {
            Err(Failure::of_bundle(recipe, compiler, bundle, &messages))
        }
    })?;
    let review = match new_review {
        Some(review) => review,
        None => review_in(&entry)?,
    };
    let origins = bundle.origins.clone();
    let rustc_minor = minor(compiler.version());
    Ok(Program { review, origins, rustc_minor, ..Program::cached(entry, recipe) })
}

/// A hash of all that can change the program, or the review that is kept with it.
fn cache_key(rustc: &Command, compiler: &Compiler, bundle: &Bundle) -> String {
    let command = (rustc.get_program(), Vec::from_iter(rustc.get_args()));
    // The source may read these variables with `option_env!`, so a new value needs a new build.
    let is_named = |(name, _): &(OsString, OsString)| bundle.text.contains(&format!("{name:?}"));
    let inherited = Vec::from_iter(std::env::vars_os().filter(is_named));
    let environment = (inherited, Vec::from_iter(rustc.get_envs()));
    // The review names each library's edition, file and line, which can change while the
    // bundle's text stays the same.
    let libraries = (bundle.editions(), bundle.origins.of_libraries());
    files::digest((&bundle.text, libraries, &compiler.description, command, environment))
}

/// The value of `RUSTC_BOOTSTRAP` under which the program is compiled.
fn bootstrap(recipe: &Recipe) -> Option<OsString> {
    if recipe.needs_stable_rust() {
        Some("-1".into())
    } else {
        std::env::var_os(BOOTSTRAP)
    }
}

pub struct Linted {
    pub messages: Vec<Message>,
    /// The cause, if the linter has not ended well.
    pub failure: Option<String>,
}

/// Has rustc or clippy look at a text without building it.
pub fn lint(linter: &mut Command, text: &str) -> crate::Result<Linted> {
    let dir = Scratch::new()?;
    let file = dir.path().join(FILE);
    files::create(&file, text.as_bytes())?;
    linter.args(["--emit=metadata", "--cap-lints=allow", messages::AS_JSON]);
    linter.arg(hide_folder(dir.path())).arg(file).arg("--out-dir").arg(dir.path());
    let output = process::output_of(linter)?;
    let messages = messages::read(&output.stderr);
    if output.status.success() {
        return Ok(Linted { messages, failure: None });
    }
    let cause = match messages.iter().find(|it| it.is_error).or(messages.first()) {
        Some(message) => message.headline.clone(),
        None => output.status.to_string(),
    };
    Ok(Linted { messages, failure: Some(cause) })
}

/// What rustc says of unbalanced brackets, strings and comments in a file. To find the
/// crate's name it splits the file into tokens, and does no more.
pub fn refuse_tokens(recipe: &Recipe, file: &Path) -> Option<Failure> {
    let mut rustc = compiler::command(process::tool("RUSTC", "rustc"), recipe);
    rustc.args(["--edition", recipe.edition, "--crate-name=tokens", "--print=crate-name"]);
    let output = rustc.arg(hide_folder(&recipe.problem.root)).arg(file).output().ok()?;
    if output.status.success() {
        return None;
    }
    Some(Failure::Compiler {
        file: recipe.problem.shown(file),
        errors: String::from_utf8_lossy(&output.stderr).into(),
        suspect: Suspect::Source,
        may_be_overpruned: false,
    })
}

/// The flag that leaves a folder out of the paths in messages.
pub fn hide_folder(dir: &Path) -> OsString {
    OsString::from_iter(["--remap-path-prefix=".as_ref(), dir.as_os_str(), "=".as_ref()])
}
