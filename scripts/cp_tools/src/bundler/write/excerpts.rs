//! The texts in which rustc checks the libraries of one edition. They are never handed out.

use super::{text, Text};
use crate::bundler::link::Linked;
use crate::bundler::syntax::token::{edit_lists, Token, Tokens};
use crate::bundler::syntax::{lexer, macro_definitions};

pub struct Excerpts {
    /// Those libraries and what they need. An error in the program cannot hide anything here.
    pub alone: Text,
    /// The whole bundle, if those libraries have macros. A lint sees into a macro only where it is
    /// called.
    pub with_callers: Option<Text>,
}

impl Excerpts {
    pub fn of(linked: &Linked, edition: &str) -> Option<Self> {
        let all = linked.with_needs(&linked.roots);
        let is_suspect = |&index: &usize| index > 0 && linked.crates[index].edition == edition;
        let suspects = Vec::from_iter(all.iter().copied().filter(is_suspect));
        if suspects.is_empty() {
            return None;
        }
        let mut linked = linked.clone();
        if edition == "2018" {
            // The crates around a library of 2018 are compiled in 2018 with it.
            for newer in linked.crates.iter_mut().filter(|each| each.edition != edition) {
                import_newer_prelude(&mut newer.tokens);
            }
        }
        let has_macros =
            |&index: &usize| !macro_definitions(&linked.crates[index].tokens).is_empty();
        Some(Excerpts {
            alone: text(&linked, &linked.with_needs(&suspects), 0),
            with_callers: suspects.iter().any(has_macros).then(|| text(&linked, &all, 0)),
        })
    }
}

/// Gives every module what the prelude gained in 2021.
fn import_newer_prelude(root: &mut Vec<Token>) {
    let import = lexer::invent(" use ::std::prelude::rust_2021::*;", &root[0]);
    edit_lists(root, &mut |list| {
        for body in 0..list.len() {
            if list.text_before(body, 2) == "mod" && list.text(body) == "{" {
                lexer::append(&mut list[body].inner, import.clone());
            }
        }
    });
    lexer::append(root, import);
}
