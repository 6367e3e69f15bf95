//! The names by which some code may refer to an item.

use crate::bundler::imports::{declared_at, Import};
use crate::bundler::syntax::calls_macro;
use crate::bundler::token::{walk, Kind, Token, Tokens};
use std::collections::HashSet;

pub type Names = HashSet<String>;

#[derive(Default)]
pub struct Mentions {
    pub words: Names,
    /// The segments of imports from anywhere but std.
    pub imported: Names,
    /// The words that stand where a macro's name can, unlike a variable called `input`.
    macros: Names,
    /// Some macro calls a macro that it is given, so any word may be one.
    has_indirect_call: bool,
}

impl Mentions {
    pub fn of(tokens: &[Token]) -> Self {
        let mut found = Mentions::default();
        walk(tokens, &mut |list, index| {
            let (token, previous) = (&list[index], list.text_before(index, 1));
            if token.kind == Kind::Literal {
                found.words.extend(format_arguments(&token.text).map(String::from));
            } else if token.kind == Kind::Word {
                found.words.insert(token.name().into());
                if previous == "::" || calls_macro(list, index) {
                    found.macros.insert(token.name().into());
                    found.has_indirect_call |= previous == "$";
                }
                declared_at(list, index)
                    .iter()
                    .for_each(|import| found.add(Mentions::of_import(import)));
            }
        });
        found
    }

    pub fn of_import(import: &Import) -> Self {
        let path = Names::from_iter(import.path().map(String::from));
        let mut words = path.clone();
        words.insert(import.name().into());
        if import.is_from_std() {
            return Mentions { words, ..Mentions::default() };
        }
        Mentions { words, imported: path.clone(), macros: path, has_indirect_call: false }
    }

    pub fn add(&mut self, other: Mentions) {
        self.words.extend(other.words);
        self.imported.extend(other.imported);
        self.macros.extend(other.macros);
        self.has_indirect_call |= other.has_indirect_call;
    }

    pub fn may_call(&self, name: &str) -> bool {
        self.macros.contains(name) || self.has_indirect_call && self.words.contains(name)
    }
}

/// The words between braces, as in `"{MODULUS:WIDTH$}"`.
fn format_arguments(literal: &str) -> impl Iterator<Item = &str> {
    let placeholders = literal.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let words =
        placeholders.flat_map(|inside| inside.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()))
}
