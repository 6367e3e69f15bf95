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
    let mut are_values = BTreeMap::new();
    for (id, entry) in index.entries.iter().enumerate() {
        let root = index.scopes[entry.scope].root;
        if let Some(name) = entry.import().and_then(|it| crate_named_like(it, &crates[root])) {
            *are_values.entry((root, name)).or_insert(true) &= resolver.imports_only_values(id);
        }
    }
    for ((root, name), _) in are_values.into_iter().filter(|&(_, are_values)| are_values) {
        crates[root].unhidden.insert(name.into());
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
    (user.externs.contains_key(name) && !is_the_crate).then_some(name)
}
