//! Drops the library items that the program cannot reach.
//!
//! ```text
//! use algo::sets::Dsu;                    pub mod sets {
//! fn main() { Dsu::new().union(); }           pub struct Dsu;         // a path leads here
//!                                             impl Dsu {
//!                                                 pub fn new() ..     // `::new` is said
//!                                                 pub fn union() ..   // `.union` is said
//!                                                 pub fn size() ..    // goes
//!                                             }
//!                                             impl Drop for Dsu ..    // its type stays
//!                                             impl From<Tree> for Dsu // goes, as `Tree` does
//!                                         }
//!                                         pub mod trees { pub fn new() .. }   // goes
//! ```
//!
//! `index` lists every item, with those that macros give. `resolve` follows a path as rustc
//! does, through modules and imports. `search` starts from the program, and keeps what the
//! paths of kept code lead to. Only methods go by their bare names, as types are unknown.
//!
//! Three words have a meaning of their own here.
//!
//! - A member is *said* when kept code has its name after `.` or `::`, as in `.union()`, or
//!   hands that name to a macro. Every method of that name then stays, if its type does.
//! - An entry is *fixed* when it cannot be cut out by itself, and so stays whenever the entry
//!   around it does. The program's own items are fixed. So are the items inside a function,
//!   and those that a call of a macro gives.
//! - A *route* is the list of modules and imports that a path passes on its way to an item.
//!   They stay with the item, or the path would no longer lead there.

pub mod index;
mod mentions;
pub mod resolve;
mod search;
#[cfg(test)]
mod tests;

use super::read::Crate;
use super::syntax::token::{remove_with_comments, Token};
use super::syntax::{imports, lexer};
use index::{EntryId, Index, Role};
use search::Reached;
use std::collections::BTreeSet;

/// What went, as `Bundle` describes it.
#[derive(Default)]
pub struct Pruned {
    pub dropped: BTreeSet<String>,
    pub withheld: BTreeSet<String>,
}

/// The first crate is the program, which stays as it is.
pub fn prune(crates: &mut [Crate]) -> Pruned {
    let index = Index::of(crates);
    let Reached { is_kept, withheld } = search::reached(&index, crates);
    for (library, root) in crates.iter_mut().zip(&index.scopes).skip(1) {
        sweep(&mut library.tokens, root.entry, &index, &is_kept);
    }
    let mut dropped = BTreeSet::new();
    for (entry, is_kept) in index.entries.iter().zip(is_kept) {
        if !is_kept && !matches!(entry.role, Role::Import(_) | Role::Use) {
            dropped.extend(entry.name.clone());
        }
    }
    Pruned { dropped, withheld }
}

/// Removes from the tokens of a module, a trait or an `impl` the children that are not kept.
fn sweep(tokens: &mut Vec<Token>, parent: EntryId, index: &Index, is_kept: &[bool]) {
    for &child in index.entries[parent].children.iter().rev() {
        let entry = &index.entries[child];
        let Some(item) = &entry.removable else { continue };
        if !is_kept[child] {
            remove_with_comments(tokens, item.range.clone());
        } else if !matches!(entry.role, Role::Use) {
            let body = item.body(tokens);
            sweep(&mut tokens[body].inner, child, index, is_kept);
        } else if entry.children.iter().any(|&import| !is_kept[import]) {
            // The declaration is written anew, with only the imports that stay.
            let kept = entry.children.iter().filter(|&&import| is_kept[import]);
            let kept = Vec::from_iter(kept.filter_map(|&import| index.entries[import].import()));
            let tree = imports::write(&kept, &|name| may_name_a_value(name, index));
            let tree = lexer::invent(&format!(" {tree}"), &tokens[item.keyword]);
            tokens.splice(item.keyword + 1..item.range.end - 1, tree);
        }
    }
}

/// Whether a function, a constant or a macro may go by this name anywhere.
fn may_name_a_value(name: &str, index: &Index) -> bool {
    index.entries.iter().filter(|entry| entry.is_named(name)).any(|entry| match &entry.role {
        Role::Import(import) => import.target() != name,
        role => matches!(role, Role::Value | Role::Macro),
    })
}
