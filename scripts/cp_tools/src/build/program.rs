//! A program that is ready to run.

use super::cache::Entry;
use super::{diagnostics, Profile, Recipe, Review};
use crate::bundler::Origins;
use crate::project::settings::Defines;
use crate::system::{console, files, os};
use std::cell::Cell;
use std::path::PathBuf;
use std::process::Command;

/// What std says after a panic. It would mislead, as programs run without that variable.
const BACKTRACE_NOTE: &str =
    "note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace\n";

/// The variables that change how std behaves. No judge is known to set one. The first would give
/// every thread a larger stack, and a backtrace can take more memory than the limit.
const VARIABLES_OF_STD: &[&str] = &["RUST_MIN_STACK", "RUST_BACKTRACE", "RUST_LIB_BACKTRACE"];

#[derive(Default)]
pub struct Program {
    /// How messages name a helper, such as "the checker p/check.py".
    pub title: String,
    pub review: Review,
    /// The 95 of rustc 1.95, if that has compiled it from a bundle.
    pub rustc_minor: Option<u32>,
    pub(super) path: PathBuf,
    pub(super) entry: Option<Entry>,
    /// They are empty unless it was built from a bundle.
    pub(super) origins: Origins,
    pub(super) has_run: Cell<bool>,
    /// Whether it was built for the sake of its backtrace.
    pub(super) is_traced: bool,
    /// It runs with their variables.
    pub(super) defines: Defines,
}

impl Program {
    /// An executable or a Python script that somebody else has made.
    pub fn at(path: PathBuf) -> Self {
        Program { path, ..Program::default() }
    }

    pub(super) fn in_cache(entry: Entry) -> Self {
        Program { path: entry.program(), entry: Some(entry), ..Program::default() }
    }

    pub(super) fn cached(entry: Entry, recipe: &Recipe) -> Self {
        let is_traced = recipe.profile == Profile::Traced;
        Program { defines: recipe.defines.clone(), is_traced, ..Program::in_cache(entry) }
    }

    pub fn is_python(&self) -> bool {
        files::extension(&self.path) == "py"
    }

    /// Whether it has never been launched, as far as we know.
    pub fn is_new(&self) -> bool {
        !self.has_run.get() && self.entry.as_ref().is_none_or(|entry| entry.is_new)
    }

    pub fn command(&self) -> Command {
        self.has_run.set(true);
        // This marks the program as used, so that the cache keeps it through a long stress test.
        if let Some(entry) = &self.entry {
            entry.touch();
        }
        let mut command = Command::new(&self.path);
        if self.is_python() {
            command = Command::new(os::PYTHON);
            // No __pycache__ in the problem's folder, and one encoding on every platform.
            command.args(["-B", "-X", "utf8"]).arg(&self.path);
        }
        for name in VARIABLES_OF_STD {
            command.env_remove(name);
        }
        if self.is_traced {
            command.env("RUST_BACKTRACE", "1");
        }
        self.defines.set_variables(&mut command);
        command
    }

    /// What it wrote to standard error, with the user's own files and lines for the bundle's.
    pub fn readable_errors(&self, stderr: &[u8]) -> Vec<u8> {
        let text = String::from_utf8_lossy(stderr).replace(BACKTRACE_NOTE, "");
        diagnostics::relocate_places(&text, &self.origins).into()
    }

    /// The compiler's warnings come first.
    pub fn print_warnings_and_notes(&self) {
        let warnings = self.entry.as_ref().map(Entry::messages).unwrap_or_default();
        if !warnings.is_empty() {
            console::note(&diagnostics::relocate(&warnings, &self.origins));
        }
        self.review.print();
    }
}
