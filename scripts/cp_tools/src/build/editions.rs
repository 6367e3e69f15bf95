//! A bundle has one edition. If a library has another, rustc's migration lints tell whether its
//! code would change meaning. A certain change is refused. A possible one only gets a warning,
//! because every script judges the bundle itself.

use super::messages::Message;
use super::rustc::{self, Linted, Toolchain};
use super::{compiler, Failure, Recipe};
use crate::bundler::{Bundle, Excerpts, Place, Text};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The same code calls another method.
const CHANGES_MEANING: [&str; 2] = ["array_into_iter", "boxed_slice_into_iter"];
/// The newer edition has no such code.
const STOPS_COMPILING: [&str; 7] = [
    "bare_trait_objects",
    "deprecated_safe_2024",
    "ellipsis_inclusive_range_patterns",
    "keyword_idents_2024",
    "missing_unsafe_on_extern",
    "rust_2024_incompatible_pat",
    "unsafe_attr_outside_unsafe",
];
/// These fire on everyday code, for changes that at worst stop it from compiling. The lint
/// `unsafe_op_in_unsafe_fn` is reported as E0133.
const HARMLESS: [&str; 3] =
    ["E0133", "edition_2024_expr_fragment_specifier", "impl_trait_overcaptures"];

/// What a lint means for the bundle.
enum Effect {
    Harmless,
    Doubt,
    Change,
}

/// Returns the doubts, a line each.
pub fn check(
    recipe: &Recipe,
    toolchain: &Toolchain,
    bundle: &Bundle,
) -> Result<Vec<String>, Failure> {
    // The lint `if_let_rescope` misses a guard that is only dereferenced.
    let held_guard = if recipe.edition < "2024" { bundle.guard_held_in_else() } else { None };
    if let Some((library, place)) = held_guard {
        let comparison = Comparison { recipe, toolchain, theirs: "2024" };
        let cause =
            "the borrow or lock in this `if let` would still be held when its `else` takes another";
        return Err(comparison.refusal_at(library, &place, cause));
    }
    let mut doubts = Vec::new();
    let others = bundle.editions().into_iter().filter(|&it| it != recipe.edition);
    for theirs in BTreeSet::from_iter(others) {
        if let Some(excerpts) = bundle.excerpts(theirs) {
            doubts.extend(Comparison { recipe, toolchain, theirs }.run(&excerpts)?);
        }
    }
    Ok(doubts)
}

/// Compares the bundle's edition with `theirs`, which is that of some libraries.
struct Comparison<'a> {
    recipe: &'a Recipe<'a>,
    toolchain: &'a Toolchain,
    theirs: &'a str,
}

impl Comparison<'_> {
    fn run(&self, Excerpts { alone, with_callers }: &Excerpts) -> Result<Vec<String>, Failure> {
        let older = self.theirs.min(self.recipe.edition);
        // The places of the doubts, for each library and each message of rustc.
        let mut doubts = BTreeMap::<(&str, String), BTreeSet<String>>::new();
        let mut warnings = Vec::new();
        for text in with_callers.iter().chain([alone]) {
            let messages = self.lint(text, older)?;
            for lint in messages.iter().filter(|it| it.code.is_some() && !it.is_error) {
                let library = library_of(lint, text).filter(|it| it.edition == self.theirs);
                let Some(library) = library else { continue };
                match weigh(lint, text) {
                    Effect::Harmless => {}
                    Effect::Doubt => {
                        let key = (&*library.name, lint.headline.clone());
                        doubts.entry(key).or_default().insert(place(lint, text));
                    }
                    Effect::Change => return Err(self.refusal(&library.name, lint, text)),
                }
            }
            // An error keeps most lints from running. It may be the program's, which is left to
            // the build, so the libraries then get a run of their own.
            let Some(error) = messages.iter().find(|it| it.is_error) else { break };
            if std::ptr::eq(text, alone) {
                warnings.push(self.weigh_error(error, text)?);
            }
        }
        warnings.extend(doubts.into_iter().map(|((library, headline), places)| {
            let places = Vec::from_iter(places).join(", ");
            format!("{}, which may matter at {places}: {headline}", self.difference(library))
        }));
        Ok(warnings)
    }

    /// Refuses libraries that compile in their own edition and not in the bundle's. Any other
    /// error gives a warning, as it may be this check's alone.
    fn weigh_error(&self, error: &Message, text: &Text) -> Result<String, Failure> {
        if let Some(library) = library_of(error, text).filter(|_| self.recipe.edition < self.theirs)
        {
            if !self.lint(text, self.theirs)?.iter().any(|it| it.is_error) {
                return Err(self.refusal(&library.name, error, text));
            }
        }
        Ok(format!(
            "the libraries in edition {} could not be checked for a change of meaning in {}, because of {}: {}",
            self.theirs, self.recipe.edition, place(error, text), error.headline
        ))
    }

    /// The errors of a text in this edition, and the lints for each step between the two.
    fn lint(&self, text: &Text, edition: &str) -> crate::Result<Vec<Message>> {
        // The bundle's compiler may be too old to know the lints, so it is used only where no other
        // could read the judge's crates.
        let Toolchain { compiler, externs } = self.toolchain;
        let program = if externs.is_empty() { Path::new("rustc") } else { &compiler.rustc };
        let mut rustc = compiler::command(program, self.recipe);
        rustc.arg("--crate-type=lib").args(self.toolchain.arguments(self.recipe, edition));
        let newer = self.theirs.max(self.recipe.edition);
        for step in ["2021", "2024"].into_iter().filter(|&step| edition < step && step <= newer) {
            rustc.arg(format!("--force-warn=rust-{step}-compatibility"));
        }
        let Linted { messages, failure } = rustc::lint(&mut rustc, &text.text)?;
        match failure {
            Some(cause) if !messages.iter().any(|it| it.is_error && !it.spans.is_empty()) => {
                Err(format!("rustc cannot check the libraries in edition {}: {cause}", self.theirs))
            }
            _ => Ok(messages),
        }
    }

    fn difference(&self, library: &str) -> String {
        let (theirs, ours) = (self.theirs, self.recipe.edition);
        format!("`{library}` is in edition {theirs} and the bundle in {ours}")
    }

    fn refusal(&self, library: &str, message: &Message, text: &Text) -> Failure {
        let code = message.spans.first().map(|span| span.text_of_line.trim()).unwrap_or_default();
        self.refusal_at(library, &format!("{}, `{code}`", place(message, text)), &message.headline)
    }

    fn refusal_at(&self, library: &str, place: &str, cause: &str) -> Failure {
        Failure::NotOneFile(format!(
            "{}, which matters at {place}: {cause}; rewrite that, or give both one edition",
            self.difference(library)
        ))
    }
}

fn weigh(lint: &Message, text: &Text) -> Effect {
    let is_in_program = lint.outer_line().is_some_and(|line| text.library_at(line).is_none());
    match lint.code.as_deref() {
        _ if lint.has_code_in(&HARMLESS) => Effect::Harmless,
        _ if lint.has_code_in(&CHANGES_MEANING) => Effect::Change,
        _ if lint.has_code_in(&STOPS_COMPILING) => Effect::Change,
        // The note shows a destructor that a library defines, which would run on the other side of `else`.
        Some("if_let_rescope") if lint.has_note_in_bundle => Effect::Change,
        // The bundle allows it inside the libraries, but not where the program calls their macros.
        Some("static_mut_refs") if is_in_program => Effect::Change,
        Some("static_mut_refs") => Effect::Harmless,
        _ => Effect::Doubt,
    }
}

fn library_of<'a>(message: &Message, text: &'a Text) -> Option<&'a Place> {
    text.library_at(message.spans.first()?.line)
}

/// The user's file and line.
fn place(message: &Message, text: &Text) -> String {
    let origin = message.spans.first().and_then(|span| text.origins.of(span.line));
    origin.map_or("an unknown place".into(), |(file, line)| format!("{file}:{line}"))
}
