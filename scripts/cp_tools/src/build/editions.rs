//! A bundle has one edition. If a library has another, rustc's migration lints tell whether its
//! code would change meaning. A certain change is refused. A possible one only gets a warning,
//! because the cases are run on the bundle itself.

use super::messages::Message;
use super::rustc::{self, Linted, Toolchain};
use super::{compiler, Failure, Recipe};
use crate::bundler::{Bundle, Excerpts, Place, Text};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The same code calls another method.
const CHANGES_MEANING: &[&str] = &["array_into_iter", "boxed_slice_into_iter"];
/// The newer edition has no such code.
const STOPS_COMPILING: &[&str] = &[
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
const HARMLESS: &[&str] =
    &["E0133", "edition_2024_expr_fragment_specifier", "impl_trait_overcaptures"];

/// The places of the doubts, for each library and each message of rustc.
type Doubts<'a> = BTreeMap<(&'a str, String), BTreeSet<String>>;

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
    let mut others = BTreeSet::from_iter(bundle.editions());
    others.remove(recipe.edition);
    for theirs in others {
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
        let mut doubts = Doubts::new();
        let mut warnings = Vec::new();
        let is_done = match with_callers {
            Some(text) => self.weigh_lints(text, &mut doubts)?.is_none(),
            None => false,
        };
        // An error keeps most lints from running. It may be the program's, which is left to the
        // build, so the libraries then get a run of their own.
        if !is_done {
            if let Some(error) = self.weigh_lints(alone, &mut doubts)? {
                warnings.push(self.weigh_error(&error, alone)?);
            }
        }
        for ((library, headline), places) in doubts {
            let difference = self.difference(library);
            let places = Vec::from_iter(places).join(", ");
            warnings.push(format!("{difference}, which may matter at {places}: {headline}"));
        }
        Ok(warnings)
    }

    /// Refuses a certain change, and adds each possible one to the doubts. Returns the first error
    /// that rustc has found in the text.
    fn weigh_lints<'a>(
        &self,
        text: &'a Text,
        doubts: &mut Doubts<'a>,
    ) -> Result<Option<Message>, Failure> {
        let older = self.theirs.min(self.recipe.edition);
        let messages = self.lint(text, older)?;
        for lint in messages.iter().filter(|message| message.code.is_some() && !message.is_error) {
            let Some(library) = library_of(lint, text) else { continue };
            if library.edition != self.theirs {
                continue;
            }
            match weigh(lint, text) {
                Effect::Harmless => {}
                Effect::Doubt => {
                    let key = (&*library.name, lint.headline.clone());
                    doubts.entry(key).or_default().insert(place(lint, text));
                }
                Effect::Change => return Err(self.refusal(&library.name, lint, text)),
            }
        }
        Ok(messages.into_iter().find(|it| it.is_error))
    }

    /// Refuses libraries that compile in their own edition and not in the bundle's. Any other
    /// error gives a warning, as it may be this check's alone.
    fn weigh_error(&self, error: &Message, text: &Text) -> Result<String, Failure> {
        let is_newer = self.theirs > self.recipe.edition;
        if let Some(library) = library_of(error, text) {
            if is_newer && !self.lint(text, self.theirs)?.iter().any(|it| it.is_error) {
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
        for step in ["2021", "2024"] {
            if edition < step && step <= newer {
                rustc.arg(format!("--force-warn=rust-{step}-compatibility"));
            }
        }
        let Linted { messages, failure } = rustc::lint(&mut rustc, &text.text)?;
        let is_code_at_fault =
            messages.iter().any(|error| error.is_error && !error.spans.is_empty());
        match failure {
            Some(cause) if !is_code_at_fault => {
                Err(format!("rustc cannot check the libraries in edition {}: {cause}", self.theirs))
            }
            _ => Ok(messages),
        }
    }

    fn difference(&self, library: &str) -> String {
        let theirs = self.theirs;
        let ours = self.recipe.edition;
        format!("`{library}` is in edition {theirs} and the bundle in {ours}")
    }

    fn refusal(&self, library: &str, message: &Message, text: &Text) -> Failure {
        let code = message.spans.first().map(|span| span.text_of_line.trim()).unwrap_or_default();
        let place = format!("{}, `{code}`", place(message, text));
        self.refusal_at(library, &place, &message.headline)
    }

    fn refusal_at(&self, library: &str, place: &str, cause: &str) -> Failure {
        Failure::NotOneFile(format!(
            "{}, which matters at {place}: {cause}; rewrite that, or give both one edition",
            self.difference(library)
        ))
    }
}

fn weigh(lint: &Message, text: &Text) -> Effect {
    if lint.has_code_in(HARMLESS) {
        return Effect::Harmless;
    }
    if lint.has_code_in(CHANGES_MEANING) || lint.has_code_in(STOPS_COMPILING) {
        return Effect::Change;
    }
    let is_in_program = lint.outer_line().is_some_and(|line| text.library_at(line).is_none());
    match lint.code.as_deref() {
        // The note shows a library's destructor, which would run on the other side of `else`.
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
    match origin {
        Some((file, line)) => format!("{file}:{line}"),
        None => "an unknown place".into(),
    }
}
