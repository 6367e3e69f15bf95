//! Finds the imports that share a name with a crate and yet do not hide it, as in `use gcd::gcd`.
//! That takes following each to its end, for which this borrows the pruner's resolver.

use crate::bundler::prune::{index::Index, resolve::Resolver};
use crate::bundler::read::Crate;
use crate::bundler::syntax::imports::{declared_at, Import, Name};
use crate::bundler::syntax::token::walk;
use std::collections::BTreeMap;

/// Fills in `Crate::unhidden`.
pub fn find_unhidden_crates(crates: &mut [Crate]) {
    if !crates.iter().any(has_one) {
        return;
    }
    let index = Index::of(crates);
    let resolver = Resolver::new(&index, crates);
    // One import of a module or a type hides the crate, whatever the others are.
    let mut are_values = BTreeMap::new();
    for (id, entry) in index.entries.iter().enumerate() {
        let root = index.scopes[entry.scope].root;
        let Some(import) = entry.import() else { continue };
        if let Some(name) = crate_named_like(import, &crates[root]) {
            let are_all_values = are_values.entry((root, name)).or_insert(true);
            *are_all_values &= resolver.imports_only_values(id);
        }
    }
    for ((root, name), are_all_values) in are_values {
        if are_all_values {
            crates[root].unhidden.insert(name.into());
        }
    }
}

fn has_one(user: &Crate) -> bool {
    let mut imports = walk(&user.tokens).flat_map(|(list, index)| declared_at(list, index));
    imports.any(|import| crate_named_like(&import, user).is_some())
}

/// The dependency that has the import's name, unless it is that very crate which is imported.
fn crate_named_like<'a>(import: &'a Import, user: &Crate) -> Option<&'a str> {
    let Name::Word(name) = import.name() else { return None };
    let is_the_crate = import.path().count() == 1 && import.origin() == name;
    if is_the_crate || !user.externs.contains_key(name) {
        return None;
    }
    Some(name)
}
