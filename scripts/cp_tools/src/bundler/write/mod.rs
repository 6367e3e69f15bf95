//! Joins linked crates into one text: the program, and after it each library as a module.

pub mod compact;
pub mod excerpts;
pub mod origins;

use super::link::Linked;
use super::read::Crate;
use super::syntax::imports::{declared_at, Name};
use super::syntax::items::inner_attributes;
use super::syntax::token::{words, Kind, Token, Tokens};
use origins::{Origin, Origins};
use std::ops::Range;

/// What rustfmt puts before the contents of a module.
pub const INDENT: usize = 4;

#[derive(Default)]
pub struct Text {
    pub text: String,
    pub origins: Origins,
    places: Vec<Place>,
    /// How far the contents of each inlined library and module file are indented.
    indent: usize,
    /// The spaces that have been put in front of the current line.
    margin_of_line: usize,
}

/// Where a library stands in a text.
pub struct Place {
    pub name: String,
    pub edition: String,
    lines: Range<usize>,
}

/// Writes the crates that have these indices.
pub fn text(linked: &Linked, crates: &[usize], indent: usize) -> Text {
    let mut text = Text { indent, ..Text::default() };
    let has_program = crates.contains(&0);
    if has_program {
        text.push_crate(&linked.crates[0].tokens, 0);
    }
    text.origins.first_of_libraries = text.origins.lines.len().saturating_sub(1);
    let libraries = Vec::from_iter(crates.iter().copied().filter(|&index| index > 0));
    match &linked.wrapper {
        Some(wrapper) if !libraries.is_empty() => {
            text.push(&format!("\nmod {wrapper} {{"));
            text.push_libraries(linked, &libraries, indent);
            text.push("}\n");
        }
        _ => text.push_libraries(linked, &libraries, 0),
    }
    for index in &libraries {
        text.push(&linked.root_items[index]);
    }
    // Only at the root does this make `alloc` known in every module.
    let is_alloc_needed = libraries.iter().any(|&index| declares_alloc(&linked.crates[index]));
    let is_alloc_known = has_program && declares_alloc(&linked.crates[0]);
    if is_alloc_needed && !is_alloc_known {
        text.push("\nextern crate alloc;\n");
    }
    text
}

fn declares_alloc(each: &Crate) -> bool {
    let root = &each.tokens;
    let keywords = (0..root.len()).filter(|&at| root.text(at) == "extern");
    let mut imports = keywords.flat_map(|at| declared_at(root, at));
    imports.any(|import| import.name() == Name::Word("alloc"))
}

/// The comment above a library. Quoting keeps any description on its one line.
fn introduction(Crate { name, description, .. }: &Crate) -> String {
    match description {
        Some(text) => format!("// The library {name}, {:?}, is inlined here.", text.trim()),
        None => format!("// The library {name} is inlined here."),
    }
}

/// No library is written to be linted as a module of the program.
fn allowed_lints(program: &Crate, library: &Crate, has_static_mut: bool) -> String {
    let mut lints = Vec::new();
    // A lint that is denied by name is no longer among the `warnings`.
    if inner_attributes(&program.tokens).any(|inside| words(inside).contains(&"deny")) {
        lints.extend(["missing_docs", "unused"]);
    }
    // This one is a warning up to edition 2021, but an error in a bundle of 2024.
    if has_static_mut && library.edition.as_str() < "2024" {
        lints.push("static_mut_refs");
    }
    lints.push("warnings");
    lints.join(", ")
}

impl Text {
    pub fn library_at(&self, line: usize) -> Option<&Place> {
        self.places.iter().find(|place| place.lines.contains(&line))
    }

    fn push(&mut self, piece: &str) {
        let lines = &mut self.origins.lines;
        let line_breaks = piece.matches('\n').count();
        lines.resize(lines.len().max(1) + line_breaks, None);
        self.text += piece;
    }

    /// Puts the margin in front of each line that is not empty.
    fn push_indented(&mut self, piece: &str, margin: usize) {
        for line in piece.split_inclusive('\n') {
            if self.text.ends_with('\n') && line != "\n" {
                self.text += &" ".repeat(margin);
                self.margin_of_line = margin;
            }
            self.push(line);
        }
    }

    /// Writes each as a module.
    fn push_libraries(&mut self, linked: &Linked, libraries: &[usize], margin: usize) {
        let has_static_mut = libraries.iter().any(|&index| {
            words(&linked.crates[index].tokens).windows(2).any(|pair| pair == ["static", "mut"])
        });
        for &index in libraries {
            let library = &linked.crates[index];
            let module = &linked.modules[index];
            let lints = allowed_lints(&linked.crates[0], library, has_static_mut);
            let heading =
                format!("\n{}\n#[allow({lints})]\npub mod {module} {{\n", introduction(library));
            self.push_indented(&heading, margin);
            let start = self.origins.lines.len();
            self.push_crate(&library.tokens, margin + self.indent);
            let Crate { name, edition, .. } = library;
            let lines = start..self.origins.lines.len();
            self.places.push(Place { name: name.clone(), edition: edition.clone(), lines });
            self.push_indented("}\n", margin);
        }
    }

    /// Ends with one line break.
    fn push_crate(&mut self, root: &[Token], margin: usize) {
        self.push_list(root, margin, margin);
        self.push("\n");
    }

    /// The closing bracket has a margin of its own, where the list is that of a module file.
    fn push_list(&mut self, list: &[Token], margin: usize, closing_margin: usize) {
        for (index, token) in list.iter().enumerate() {
            let mut before = &*token.before;
            if token.text.is_empty() && token.kind == Kind::End {
                before = before.trim_end();
            } else if index == 0 && self.text.ends_with("{\n") {
                before = before.trim_start();
            }
            self.push_indented(before, margin);
            self.push_token(token, if token.kind == Kind::End { closing_margin } else { margin });
            if is_module_file(token) && self.indent > 0 {
                let line = self.text.rsplit('\n').next().unwrap_or_default();
                let outer = line.len() - line.trim_start().len();
                self.push_list(&token.inner, outer + self.indent, outer);
                // An empty line sets the module apart from the next item.
                let next = &list[index + 1];
                if next.kind != Kind::End && next.before.trim_end_matches(' ') == "\n" {
                    self.push("\n");
                }
            } else {
                self.push_list(&token.inner, margin, margin);
            }
        }
    }

    fn push_token(&mut self, token: &Token, margin: usize) {
        // The later lines of a literal or of a doc comment are part of its value.
        let is_verbatim = matches!(token.kind, Kind::Literal | Kind::OuterDoc | Kind::InnerDoc);
        let length = token.text.find('\n').unwrap_or(token.text.len());
        let (first_line, rest) = token.text.split_at(length);
        self.push_indented(first_line, margin);
        if let Some(origin @ None) = self.origins.lines.last_mut() {
            let file = token.file.clone();
            let line = token.line;
            *origin = Some(Origin { file, line, margin: self.margin_of_line });
        }
        self.push_indented(rest, if is_verbatim { 0 } else { margin });
    }
}

/// Whether the token opens a module that was a file of its own.
fn is_module_file(token: &Token) -> bool {
    token.inner.last().is_some_and(|end| end.file != token.file)
}
