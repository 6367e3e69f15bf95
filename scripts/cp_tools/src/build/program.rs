//! A program that is ready to run.

use super::cache::Entry;
use super::{diagnostics, objections, Recipe};
use crate::bundler::Origins;
use crate::project::signs::Signs;
use crate::system::{console, files, os};
use std::cell::Cell;
use std::path::PathBuf;
use std::process::Command;

/// What std says after a panic. It would mislead, as programs run without that variable.
const BACKTRACE_NOTE: &str =
    "note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace\n";

#[derive(Default)]
pub struct Program {
    /// How messages name a helper, such as "the checker p/check.py".
    pub title: String,
    /// What the user should know of how it was built, a line each.
    pub notes: Vec<String>,
    /// Why the judge would refuse its bundle, a line each.
    pub objections: Vec<String>,
    /// The 95 of rustc 1.95, if that has compiled it from a bundle.
    pub rustc_minor: Option<u32>,
    path: PathBuf,
    entry: Option<Entry>,
    origins: Option<Origins>,
    has_run: Cell<bool>,
    /// Whether it was built for the sake of its backtrace.
    is_traced: bool,
    /// It runs with their variables.
    pub(super) signs: Signs,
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
        let is_traced = recipe.profile == super::Profile::Traced;
        Program { signs: recipe.signs.clone(), is_traced, ..Program::in_cache(entry) }
    }

    pub(super) fn with_origins(self, origins: Origins) -> Self {
        Program { origins: Some(origins), ..self }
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
        self.entry.iter().for_each(Entry::touch);
        let mut command = Command::new(&self.path);
        if self.is_python() {
            command = Command::new(os::PYTHON);
            // No __pycache__ in the problem's folder, and one encoding on every platform.
            command.args(["-B", "-X", "utf8"]).arg(&self.path);
        }
        // No judge asks for a backtrace, and printing one can take more memory than the limit.
        command
            .env_remove("RUST_BACKTRACE")
            .envs(self.is_traced.then_some(("RUST_BACKTRACE", "1")));
        self.signs.set_variables(&mut command);
        command
    }

    /// What it wrote to standard error, with the user's own files and lines for the bundle's.
    pub fn readable_errors(&self, stderr: &[u8]) -> Vec<u8> {
        let text = String::from_utf8_lossy(stderr).replace(BACKTRACE_NOTE, "");
        match &self.origins {
            Some(origins) => diagnostics::relocate_places(&text, origins).into(),
            None => text.into(),
        }
    }

    pub fn print_notes(&self) {
        self.notes.iter().for_each(|note| console::note(note));
        self.objections.iter().for_each(|it| console::warn(&format!("cannot be submitted: {it}")));
    }

    pub fn check_submittable(&self) -> crate::Result<()> {
        objections::refuse(&self.objections)
    }

    /// The compiler's warnings come first.
    pub fn print_warnings_and_notes(&self) {
        let mut warnings = self.entry.as_ref().map(Entry::messages).unwrap_or_default();
        if let Some(origins) = &self.origins {
            warnings = diagnostics::relocate(&warnings, origins);
        }
        if !warnings.is_empty() {
            console::note(&warnings);
        }
        self.print_notes();
    }
}
