//! Reads `use` declarations, and tells which names a list of tokens binds.

use super::token::{walk, Kind, Token, Tokens};
use std::collections::BTreeSet;

/// One step of a path.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Segment {
    /// As written, so it may start with `r#`.
    Word(String),
    /// `$crate` in a macro of the crate with this index.
    DollarCrate(usize),
    /// What stands before a leading `::`.
    Root,
    Glob,
}

impl Segment {
    pub fn of(token: &Token) -> Self {
        if let Kind::DollarCrate(index) = token.kind {
            Segment::DollarCrate(index)
        } else if token.text == "*" {
            Segment::Glob
        } else {
            Segment::Word(token.text.clone())
        }
    }

    /// Its text without `r#`.
    pub fn name(&self) -> &str {
        self.text().trim_start_matches("r#")
    }

    fn text(&self) -> &str {
        match self {
            Segment::Word(word) => word,
            Segment::DollarCrate(_) => "$crate",
            Segment::Root => "",
            Segment::Glob => "*",
        }
    }
}

/// What an import binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Name<'a> {
    Word(&'a str),
    /// A glob binds names that it does not spell out.
    Glob,
}

/// One thing that a declaration imports. `use a::{b, c::*}` has two.
#[derive(Clone)]
pub struct Import {
    /// As written, so it may end in `self`.
    segments: Vec<Segment>,
    rename: Option<String>,
}

impl Import {
    pub fn is_glob(&self) -> bool {
        self.segments.last() == Some(&Segment::Glob)
    }

    pub fn is_from_std(&self) -> bool {
        matches!(self.origin(), "std" | "core" | "alloc")
    }

    /// The modules on the way and the item. A `self` is left out unless it comes first.
    pub fn path(&self) -> impl DoubleEndedIterator<Item = &Segment> {
        let is_step = |&(index, segment): &(usize, &Segment)| match segment {
            Segment::Root | Segment::Glob => false,
            _ => index == 0 || segment.name() != "self",
        };
        self.segments.iter().enumerate().filter(is_step).map(|(_, segment)| segment)
    }

    pub fn origin(&self) -> &str {
        self.path().next().map(Segment::name).unwrap_or_default()
    }

    /// What is imported, or what a glob imports from.
    pub fn target(&self) -> &str {
        self.path().next_back().map(Segment::name).unwrap_or_default()
    }

    pub fn name(&self) -> Name<'_> {
        if let Some(name) = &self.rename {
            Name::Word(name.trim_start_matches("r#"))
        } else if self.is_glob() {
            Name::Glob
        } else {
            Name::Word(self.target())
        }
    }
}

/// `tokens` may go on past the declaration.
fn read_tree(tokens: &[Token], prefix: &[Segment], found: &mut Vec<Import>) {
    let start = || Import { segments: prefix.to_vec(), rename: None };
    let mut import = start();
    for (index, token) in tokens.iter().enumerate() {
        match &*token.text {
            "::" if import.segments.is_empty() => import.segments.push(Segment::Root),
            "::" | "as" | "$" => {}
            "{" => {
                read_tree(&token.inner, &import.segments, found);
                import = start();
            }
            name if tokens.text_before(index, 1) == "as" => import.rename = Some(name.into()),
            name if token.is_word() || name == "*" => import.segments.push(Segment::of(token)),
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

/// The text between `use` and `;` that imports all of these. There must be at least one.
/// A lone `a::{self}` becomes `a`, unless a function or a macro of that name would come with it.
pub fn write(imports: &[&Import], has_namesake: &impl Fn(&str) -> bool) -> String {
    write_from(0, imports, has_namesake)
}

/// Leaves off the segments before `start`, which all the imports share.
fn write_from(start: usize, imports: &[&Import], has_namesake: &impl Fn(&str) -> bool) -> String {
    let first = imports[0];
    let path = Vec::from_iter(first.segments[start..].iter().map(Segment::text));
    if imports.len() == 1 {
        let rename = first.rename.as_ref().map_or(String::new(), |name| format!(" as {name}"));
        return match &path[..] {
            ["self"] => format!("self{rename}"),
            [path @ .., "self"] if has_namesake(first.target()) => {
                format!("{}::{{self{rename}}}", path.join("::"))
            }
            [path @ .., "self"] | path => path.join("::") + &rename,
        };
    }
    let goes_on_alike = |one: &&Import, other: &&Import| {
        one.segments.len().min(other.segments.len()) > start + 1
            && one.segments[start] == other.segments[start]
    };
    let groups = Vec::from_iter(imports.chunk_by(goes_on_alike));
    if groups.len() == 1 {
        return format!("{}::{}", path[0], write_from(start + 1, imports, has_namesake));
    }
    let list = Vec::from_iter(groups.iter().map(|group| write_from(start, group, has_namesake)));
    format!("{{{}}}", list.join(", "))
}

/// The imports of the `use` or `extern crate` whose keyword is at `index`, if there is one.
pub fn declared_at(tokens: &[Token], index: usize) -> Vec<Import> {
    let mut found = Vec::new();
    match tokens.texts::<2>(index) {
        ["use", _] => read_tree(&tokens[index + 1..], &[], &mut found),
        ["extern", "crate"] => read_tree(&tokens[index + 2..], &[], &mut found),
        _ => {}
    }
    found
}

/// The imports of the declarations directly in this list.
pub fn declared_in(tokens: &[Token]) -> impl Iterator<Item = Import> + '_ {
    (0..tokens.len()).flat_map(|index| declared_at(tokens, index))
}

/// A name that could start a path.
#[derive(Clone)]
pub struct Binding {
    pub name: String,
    pub source: Source,
}

/// What gives a name its meaning.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Item,
    /// An import whose path starts with that same name, as in `use gcd::gcd`.
    Namesake,
    OtherImport,
}

/// What the items and imports directly in this list bind, except through globs.
pub fn bindings(tokens: &[Token]) -> Vec<Binding> {
    let mut found = Vec::new();
    for index in 0..tokens.len() {
        if matches!(tokens.text(index), "mod" | "struct" | "enum" | "type" | "trait") {
            found.push(Binding { name: tokens.text(index + 1).into(), source: Source::Item });
        }
        for import in declared_at(tokens, index) {
            let Name::Word(name) = import.name() else { continue };
            let source =
                if import.origin() == name { Source::Namesake } else { Source::OtherImport };
            found.push(Binding { name: name.into(), source });
        }
    }
    found
}

/// The names that an item, or an import from elsewhere, has in any module or block.
pub fn all_bindings(tokens: &[Token]) -> BTreeSet<String> {
    let lists = walk(tokens).filter(|&(_, index)| index == 0).map(|(list, _)| list);
    let found = lists.flat_map(bindings).filter(|binding| binding.source != Source::Namesake);
    found.map(|binding| binding.name).collect()
}
