//! Reads `use` declarations, and tells which names a list of tokens binds.

use super::token::{walk, Kind, Token, Tokens};
use std::collections::BTreeSet;

/// One thing that a declaration imports. `use a::{b, c::*}` has two.
#[derive(Clone)]
pub struct Import {
    /// As written, so it may end in `self` or `*`. A leading `::` gives an empty segment.
    segments: Vec<String>,
    rename: Option<String>,
}

impl Import {
    pub fn is_glob(&self) -> bool {
        self.segments.last().is_some_and(|last| last == "*")
    }

    pub fn is_from_std(&self) -> bool {
        matches!(self.origin(), "std" | "core" | "alloc")
    }

    pub fn path(&self) -> impl DoubleEndedIterator<Item = &str> {
        let segments = self.segments.iter().enumerate();
        let is_name = |&(index, it): &(usize, &String)| {
            !it.is_empty() && it != "*" && (it != "self" || index == 0)
        };
        segments.filter(is_name).map(|(_, segment)| segment.trim_start_matches("r#"))
    }

    pub fn origin(&self) -> &str {
        self.path().next().unwrap_or_default()
    }

    /// What is imported, or what a glob imports from.
    pub fn target(&self) -> &str {
        self.path().next_back().unwrap_or_default()
    }

    /// The name that it binds; `*` for a glob.
    pub fn name(&self) -> &str {
        let unrenamed = if self.is_glob() { "*" } else { self.target() };
        self.rename.as_deref().map_or(unrenamed, |name| name.trim_start_matches("r#"))
    }
}

/// `tokens` start after `use` or `extern crate`, and may go on past the declaration.
pub fn read(tokens: &[Token]) -> Vec<Import> {
    let mut found = Vec::new();
    read_tree(tokens, &[], &mut found);
    found
}

fn read_tree(tokens: &[Token], prefix: &[String], found: &mut Vec<Import>) {
    let start = || Import { segments: prefix.to_vec(), rename: None };
    let mut import = start();
    for (index, token) in tokens.iter().enumerate() {
        match &*token.text {
            "::" if import.segments.is_empty() => import.segments.push(String::new()),
            "::" | "as" | "$" => {}
            "{" => {
                read_tree(&token.inner, &import.segments, found);
                import = start();
            }
            name if tokens.text_before(index, 1) == "as" => import.rename = Some(name.into()),
            name if token.kind == Kind::Word || name == "*" => import.segments.push(name.into()),
            end => {
                if import.segments.len() > prefix.len() {
                    found.push(std::mem::replace(&mut import, start()));
                }
                if end != "," {
                    return;
                }
            }
        }
    }
}

/// The text between `use` and `;` that imports these, which must not be none.
pub fn write(imports: &[&Import]) -> String {
    let first = &imports[0].segments;
    let is_shared = |&length: &usize| {
        imports
            .iter()
            .all(|it| it.segments.len() > length && it.segments[..length] == first[..length])
    };
    let shared = (0..first.len()).rfind(is_shared).unwrap_or(0);
    let rest = |import: &&Import| {
        let rename = import.rename.as_ref().map_or(String::new(), |name| format!(" as {name}"));
        match &import.segments[shared..] {
            [path @ .., last] if last == "self" && !path.is_empty() => {
                format!("{}::{{self{rename}}}", path.join("::"))
            }
            path => path.join("::") + &rename,
        }
    };
    let prefix: String = first[..shared].iter().map(|segment| format!("{segment}::")).collect();
    match &Vec::from_iter(imports.iter().map(rest))[..] {
        [only] if !only.starts_with("self") => prefix + only,
        list => format!("{prefix}{{{}}}", list.join(", ")),
    }
}

/// The imports of the `use` or `extern crate` whose keyword is at `index`, if there is one.
pub fn declared_at(tokens: &[Token], index: usize) -> Vec<Import> {
    match [tokens.text(index), tokens.text(index + 1)] {
        ["use", _] => read(&tokens[index + 1..]),
        ["extern", "crate"] => read(&tokens[index + 2..]),
        _ => Vec::new(),
    }
}

/// A name that could start a path. A glob import has the name `*`.
#[derive(Clone)]
pub struct Binding {
    pub name: String,
    /// The first segment of the import; empty for an item defined on the spot.
    pub origin: String,
}

/// What the items and imports directly in this list bind.
pub fn bindings(tokens: &[Token]) -> Vec<Binding> {
    let mut found = Vec::new();
    for index in 0..tokens.len() {
        if matches!(tokens.text(index), "mod" | "struct" | "enum" | "type" | "trait") {
            found.push(Binding { name: tokens.text(index + 1).into(), origin: String::new() });
        }
        for import in declared_at(tokens, index) {
            found.push(Binding { name: import.name().into(), origin: import.origin().into() });
        }
    }
    found
}

/// The names that an item, or an import from elsewhere, has in any module or block.
pub fn all_bindings(tokens: &[Token]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    walk(tokens, &mut |list, index| {
        if index == 0 {
            names.extend(
                bindings(list).into_iter().filter(|it| it.origin != it.name).map(|it| it.name),
            );
        }
    });
    names
}

/// The alias and the name of each `extern crate name as alias` at a crate's root.
pub fn crate_aliases(root: &[Token]) -> Vec<(String, String)> {
    let alias_in = |list: &[Token]| match [0, 1, 2, 3, 4].map(|index| list.text(index)) {
        ["extern", "crate", name, "as", alias] if alias != name => {
            Some((alias.into(), name.into()))
        }
        _ => None,
    };
    root.windows(5).filter_map(alias_in).collect()
}
