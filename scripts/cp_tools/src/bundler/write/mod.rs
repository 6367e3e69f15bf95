//! Joins linked crates into one text: the program, and after it each library as a module.

pub mod compact;
pub mod excerpts;

use super::link::Linked;
use super::read::Crate;
use super::syntax::imports::{declared_at, Name};
use super::syntax::token::{walk, words, Kind, Token, Tokens};
use std::hash::Hash;
use std::ops::Range;
use std::rc::Rc;

/// The start of the attribute on each library. No library is written to be linted as a module.
const MARK: &str = "\n#[allow(dead_code, missing_docs";
const END_OF_MARK: &str = ", unused, warnings)]\n";
/// This lint is a warning up to edition 2021, but an error in a bundle of 2024.
const STATIC_MUT_REFS: &str = ", static_mut_refs";

#[derive(Default)]
pub struct Text {
    pub text: String,
    pub origins: Origins,
    places: Vec<Place>,
}

/// Where a library stands in a text.
pub struct Place {
    pub name: String,
    pub edition: String,
    lines: Range<usize>,
}

/// The file and the line that each line of a bundle came from.
#[derive(Clone, Default)]
pub struct Origins {
    lines: Vec<Option<(Rc<str>, usize)>>,
    /// The lines before this index are the program's own.
    first_of_libraries: usize,
}

impl Origins {
    /// Lines count from 1. A line on which no token starts is placed by its distance from the last
    /// line on which one does.
    pub fn of(&self, line: usize) -> Option<(&str, usize)> {
        let earlier = self.lines.iter().take(line).enumerate();
        let (index, (file, start)) =
            earlier.filter_map(|(index, it)| Some((index, it.as_ref()?))).next_back()?;
        Some((file, start + (line - 1 - index)))
    }

    /// The origins of the libraries' lines, for the key of the cache.
    pub fn of_libraries(&self) -> impl Hash + '_ {
        &self.lines[self.first_of_libraries..]
    }

    pub fn is_in_library(&self, line: usize) -> bool {
        line > self.first_of_libraries
    }
}

/// Writes the crates that have these indices.
pub fn text(linked: &Linked, crates: &[usize]) -> Text {
    let mut text = Text::default();
    if crates.contains(&0) {
        text.push_tokens(&linked.crates[0].tokens);
    }
    text.origins.first_of_libraries = text.origins.lines.len().saturating_sub(1);
    let libraries = Vec::from_iter(crates.iter().copied().filter(|&index| index > 0));
    let wrapper = linked.wrapper.as_ref().filter(|_| !libraries.is_empty());
    text.push(&wrapper.map_or(String::new(), |wrapper| format!("\nmod {wrapper} {{")));
    let has_static_mut = libraries.iter().any(|&index| {
        words(&linked.crates[index].tokens).windows(2).any(|pair| pair == ["static", "mut"])
    });
    for &index in &libraries {
        text.push(&introduction(&linked.crates[index]));
        let needs_leave = has_static_mut && linked.crates[index].edition.as_str() < "2024";
        let more = if needs_leave { STATIC_MUT_REFS } else { "" };
        text.push(&format!("{MARK}{more}{END_OF_MARK}pub mod {} {{\n", linked.modules[index]));
        let start = text.origins.lines.len();
        text.push_tokens(&linked.crates[index].tokens);
        let Crate { name, edition, .. } = &linked.crates[index];
        let lines = start..text.origins.lines.len();
        text.places.push(Place { name: name.clone(), edition: edition.clone(), lines });
        text.push("}\n");
    }
    text.push(wrapper.map_or("", |_| "}\n"));
    libraries.iter().for_each(|index| text.push(&linked.root_items[index]));
    // Only at the root does this make `alloc` known in every module.
    let declares_alloc = |&index: &usize| {
        let root = &linked.crates[index].tokens;
        (0..root.len()).any(|at| {
            root.text(at) == "extern"
                && declared_at(root, at).iter().any(|it| it.name() == Name::Word("alloc"))
        })
    };
    if libraries.iter().any(declares_alloc) && !(crates.contains(&0) && declares_alloc(&0)) {
        text.push("\nextern crate alloc;\n");
    }
    text
}

/// The comment above a library. Quoting keeps any description on its one line.
fn introduction(Crate { name, description, .. }: &Crate) -> String {
    match description {
        Some(text) => format!("\n// The library {name}, {:?}, is inlined here.", text.trim()),
        None => format!("\n// The library {name} is inlined here."),
    }
}

impl Text {
    pub fn library_at(&self, line: usize) -> Option<&Place> {
        self.places.iter().find(|place| place.lines.contains(&line))
    }

    fn push(&mut self, piece: &str) {
        let lines = &mut self.origins.lines;
        lines.resize(lines.len().max(1) + piece.matches('\n').count(), None);
        self.text += piece;
    }

    /// Ends with one line break.
    fn push_tokens(&mut self, root: &[Token]) {
        walk(root, &mut |list, index| {
            let token = &list[index];
            let mut before = &*token.before;
            if token.text.is_empty() && token.kind == Kind::End {
                before = before.trim_end();
            }
            if self.text.ends_with("{\n") && std::ptr::eq(token, &root[0]) {
                before = before.trim_start();
            }
            self.push(before);
            if let Some(origin @ None) = self.origins.lines.last_mut() {
                *origin = Some((token.file.clone(), token.line));
            }
            self.push(&token.text);
        });
        self.push("\n");
    }
}
