//! Why a build gave no program.

use super::compiler::Compiler;
use super::messages::{self, Message};
use super::{diagnostics, provided, Recipe};
use crate::bundler::Bundle;
use crate::project::sites::library_name;
use std::fmt::{self, Display};

/// The errors for a path that leads nowhere.
const UNRESOLVED_PATH: &[&str] = &["E0432", "E0433", "E0463"];
/// The errors for a missing `impl` or method. The code that they underline need not name it.
const MISSING_IMPL: &[&str] = &["E0277", "E0368", "E0369", "E0599", "E0600", "E0614"];
/// The other errors for a name that an import could have brought. A missing macro has no code.
const UNKNOWN_NAME: &[&str] = &["E0405", "E0412", "E0422", "E0425", "E0531", "E0532", "E0599"];
/// The error for a type without any `Index`. It shows neither that trait nor the index's type.
const MISSING_INDEX: &[&str] = &["E0608"];
/// The error for `#![feature]` in stable Rust.
const UNSTABLE_FEATURE: &[&str] = &["E0554"];

pub enum Failure {
    /// `errors` are the compiler's own words, and the first of them lies in `file`.
    Compiler { file: String, errors: String, suspect: Suspect, may_be_overpruned: bool },
    /// The program cannot be one file, though cargo might build it.
    NotOneFile(String),
    /// A compiler could not be run, or the like.
    Other(String),
}

/// What the compiler's errors point to.
#[derive(Clone, Copy, PartialEq)]
pub enum Suspect {
    /// The user's source, which cargo would refuse too.
    Source,
    /// A library, or the way in which it was inlined.
    Library,
    /// A crate that was left out of the bundle.
    MissingCrate,
}

impl Failure {
    /// Reads from the compiler's messages why a bundle does not compile.
    pub(super) fn of_bundle(
        recipe: &Recipe,
        compiler: &Compiler,
        bundle: &Bundle,
        messages: &[Message],
    ) -> Self {
        let errors = Vec::from_iter(messages.iter().filter(|it| it.is_error));
        if let Some(refusal) = errors.first().and_then(|error| missed_import(bundle, error)) {
            return Failure::NotOneFile(refusal);
        }
        let may_be_overpruned = errors.iter().any(|error| may_come_from_pruning(bundle, error));
        let (suspect, notes) = match undeclared_crates(recipe, bundle, messages) {
            Some(note) => (Suspect::Source, vec![note]),
            None => (suspect(recipe, bundle, &errors), differences(recipe, compiler, messages)),
        };
        let file = match errors.iter().find_map(|error| bundle.origins.of(error.outer_line()?)) {
            Some((file, _)) => file.into(),
            None => recipe.problem.shown(&recipe.target.source),
        };
        let mut errors = diagnostics::relocate(&messages::rendered(messages), &bundle.origins);
        for note in notes {
            errors += &format!("note: {note}\n");
        }
        Failure::Compiler { file, errors, suspect, may_be_overpruned }
    }

    /// The cause in one line, if cargo might succeed where the bundle has failed.
    pub fn reason_to_try_cargo(&self) -> Option<String> {
        match self {
            Failure::Compiler { suspect: Suspect::Source, .. } | Failure::Other(_) => None,
            Failure::Compiler { file, errors, .. } => {
                let headline = Vec::from_iter(errors.lines().take(2).map(str::trim)).join(" ");
                Some(format!("{file} does not compile in the bundle: {headline}"))
            }
            Failure::NotOneFile(cause) => Some(cause.clone()),
        }
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Compiler { file, errors, .. } => {
                write!(formatter, "{file} does not compile:\n{}", errors.trim_end())
            }
            Failure::NotOneFile(cause) | Failure::Other(cause) => formatter.write_str(cause),
        }
    }
}

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Failure::Other(cause)
    }
}

impl From<Failure> for String {
    fn from(failure: Failure) -> Self {
        failure.to_string()
    }
}

fn suspect(recipe: &Recipe, bundle: &Bundle, errors: &[&Message]) -> Suspect {
    // A helper is never submitted, so cargo may give it other versions than the judge's.
    let may_need_others = !recipe.is_solution() && !bundle.provided.is_empty();
    let lacks_a_crate = bundle.may_lack_a_crate && errors.iter().copied().any(misses_a_crate);
    let mut lines = errors.iter().filter_map(|error| error.outer_line());
    if may_need_others || lacks_a_crate {
        Suspect::MissingCrate
    } else if lines.any(|line| bundle.origins.is_in_library(line)) {
        Suspect::Library
    } else {
        Suspect::Source
    }
}

fn misses_a_crate(error: &Message) -> bool {
    let Some(first_word) = error.marked_words().next() else { return false };
    // A path that starts with a capital letter is meant to be a type's.
    error.has_code_in(UNRESOLVED_PATH) && !first_word.starts_with(char::is_uppercase)
}

/// The refusal of the imports that pruning withheld, if the error can come from their absence.
fn missed_import(bundle: &Bundle, error: &Message) -> Option<String> {
    let span = error.spans.first()?;
    let is_macro = error.code.is_none() && span.text_of_line.contains(&format!("{}!", span.marked));
    let misses_a_name =
        is_macro || error.has_code_in(UNRESOLVED_PATH) || error.has_code_in(UNKNOWN_NAME);
    if bundle.withheld.is_empty() || !misses_a_name {
        return None;
    }
    let refusals = Vec::from_iter(bundle.withheld.iter().cloned()).join("; ");
    let (file, line) = bundle.origins.of(span.line)?;
    Some(format!("{refusals}; without that, {file}:{line} fails: {}", error.headline))
}

/// Gives the lines for Cargo.toml, if the errors are about crates that the judge has.
fn undeclared_crates(recipe: &Recipe, bundle: &Bundle, messages: &[Message]) -> Option<String> {
    let unresolved = messages.iter().filter(|it| it.has_code_in(UNRESOLVED_PATH));
    // What is underlined is a path, or a whole `extern crate`.
    let is_name = |word: &&str| !["extern", "crate"].contains(word);
    let missed = Vec::from_iter(unresolved.filter_map(|error| error.marked_words().find(is_name)));
    let settings = &recipe.problem.settings;
    let mut lines = String::new();
    for (package, release) in &settings.crates {
        let name = library_name(package);
        let is_missed = missed.contains(&&*name);
        if is_missed && !bundle.provided.contains(package) && !bundle.binds(&name) {
            lines += &provided::manifest_line(package, release, "");
        }
    }
    if lines.is_empty() {
        return None;
    }
    let advice = "has such a crate; to use it, add this under [dependencies] in Cargo.toml";
    Some(format!("{} {advice}:\n{lines}", settings.site.title))
}

/// The ways in which the judge's build differs from cargo's, and which may explain an error.
fn differences(recipe: &Recipe, compiler: &Compiler, messages: &[Message]) -> Vec<String> {
    let mut differences = compiler.passed_over.clone();
    let settings = &recipe.problem.settings;
    let own = &recipe.target.edition;
    // A nightly rustc then says that the nightly channel takes no features, which would puzzle.
    if recipe.needs_stable_rust() && messages.iter().any(|it| it.has_code_in(UNSTABLE_FEATURE)) {
        differences.push(format!(
            "{} has stable Rust, so the solution is compiled as stable Rust, whatever your toolchain or RUSTC_BOOTSTRAP allows",
            settings.site.title
        ));
    }
    if compiler.judges_toolchain.is_some() {
        differences.push(format!(
            "this is rustc {}, as on {}; {}",
            compiler.version(),
            settings.site.title,
            recipe.problem.how_to_update("rustc-version = \"VERSION\"")
        ));
    }
    if recipe.edition != own && recipe.edition == settings.edition(own) {
        differences.push(format!(
            "{} compiles edition {}, and not the crate's {own}; {}",
            settings.site.title,
            recipe.edition,
            recipe.problem.how_to_update(&format!("edition = \"{own}\""))
        ));
    }
    differences
}

/// Most errors are the user's own, and trying a large library whole would delay them by seconds.
/// So an error must lie in a library, be about a name that was dropped, or show a sign of a
/// dropped `impl`.
fn may_come_from_pruning(bundle: &Bundle, error: &Message) -> bool {
    if error.spans.iter().any(|span| bundle.origins.is_in_library(span.line)) {
        return true;
    }
    if bundle.dropped.is_empty() {
        return false;
    }
    for word in messages::words(&error.headline) {
        let is_dropped = bundle.dropped.contains(word);
        if is_dropped && error.marked_words().any(|marked| marked == word) {
            return true;
        }
        // `_` stands for a type that only an `impl` could have told. A trait starts with a capital.
        let points_to_an_impl = word == "_" || (is_dropped && word.starts_with(char::is_uppercase));
        if points_to_an_impl && error.has_code_in(MISSING_IMPL) {
            return true;
        }
    }
    error.has_code_in(MISSING_INDEX)
}
