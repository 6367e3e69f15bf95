//! The checks of a bundle that compiling it does not make.

use super::rustc::Toolchain;
use super::{diagnostics, editions, newer_std, Failure, Recipe};
use crate::bundler::Bundle;
use crate::project::settings::Defines;
use crate::project::sites::{KNOWN_VARIABLES, UNKNOWN};
use crate::system::{console, errors::Errors, files};
use std::collections::BTreeSet;
use std::path::Path;

/// Each entry is one line.
#[derive(Default)]
pub struct Review {
    /// What the user should know of how a program was built.
    pub notes: Vec<String>,
    /// Why the judge would refuse the bundle. Each names the setting that would overrule it.
    pub objections: Vec<String>,
}

impl Review {
    /// The results of the slow checks are kept in `dir`, for the next review of the same bundle.
    pub(super) fn of(
        recipe: &Recipe,
        toolchain: &Toolchain,
        bundle: &Bundle,
        dir: &Path,
    ) -> Result<Self, Failure> {
        let mut review = Review::default();
        if recipe.is_submission() {
            review.apply_judges_rules(recipe, toolchain, bundle, dir);
        }
        let doubts = files::read_or_make(&dir.join("doubts"), || {
            editions::check(recipe, toolchain, bundle).map(|doubts| doubts.join("\n"))
        })?;
        let warnings = toolchain.compiler.passed_over.iter().chain(&bundle.warnings);
        for warning in warnings.map(String::as_str).chain(doubts.lines()) {
            review.notes.push(format!("warning: {warning}"));
        }
        Ok(review)
    }

    fn apply_judges_rules(
        &mut self,
        recipe: &Recipe,
        toolchain: &Toolchain,
        bundle: &Bundle,
        dir: &Path,
    ) {
        let problem = recipe.problem;
        let settings = &problem.settings;
        let judge = settings.site.title;
        let version = recipe.judges_version().unwrap_or_default();
        match newer_std::uses(recipe, toolchain, &bundle.text, dir) {
            Ok(uses) if uses.is_empty() => {}
            Ok(uses) => self.objections.push(format!(
                "{judge} has Rust {version}, which is too old for {}; {}",
                diagnostics::relocate_places(&uses, &bundle.origins),
                problem.how_to_update("rustc-version = \"VERSION\"")
            )),
            Err(cause) => self.notes.push(format!(
                "note: not checked against Rust {version}, which {judge} has, as that needs clippy to run: {cause}"
            )),
        }
        let Some(limit) = settings.source_limit else { return };
        if let Some(size) = limit.excess(&bundle.text) {
            let advice = problem.how_to_update("source-limit = BYTES");
            self.objections.push(format!(
                "{judge} takes at most {limit}, and the file has {size} with the CRLF that a browser sends; {advice}"
            ));
        }
    }

    /// Fails with all the objections, if there are any.
    pub fn check_submittable(&self) -> Result<(), Errors> {
        match Errors::of_each(&self.objections) {
            Some(errors) => Err(errors),
            None => Ok(()),
        }
    }

    pub fn print(&self) {
        for note in &self.notes {
            console::note(note);
        }
        for objection in &self.objections {
            console::warn(&format!("cannot be submitted: {objection}"));
        }
    }
}

/// Says what is set, if the source looks for one of these or of another judge's.
pub fn note_on(Defines { cfgs, variables }: &Defines, source: &str) -> Option<String> {
    let variables = Vec::from_iter(variables.keys().map(String::as_str));
    let known = variables.iter().chain(KNOWN_VARIABLES).filter(|name| source.contains(*name));
    let mut found = BTreeSet::from_iter(known.map(|name| name.to_string()));
    for name in cfgs.iter().map(String::as_str).chain(UNKNOWN.cfgs.iter().copied()) {
        // A link to atcoder.jp in a comment is no test of the cfg.
        let is_tested = source.split(['(', ',', ')']).any(|piece| piece.trim() == name);
        if is_tested && !found.contains(name) {
            found.insert(format!("cfg({name})"));
        }
    }
    if found.is_empty() {
        return None;
    }
    let names = Vec::from_iter(found).join(" and ");
    let set = format!("the settings cfgs = {cfgs:?} and variables = {variables:?}");
    let advice = "change them if your judge sets others";
    Some(format!("the source mentions {names}, and is judged with {set}; {advice}"))
}
