//! What a call of a macro may produce, read from the macro's text without expanding it.

use super::census::Census;
use super::mentions::Names;
use crate::bundler::items::end_of_header;
use crate::bundler::link::reachable;
use crate::bundler::syntax::{attribute, enclosing_macro, is_keyword};
use crate::bundler::token::{walk, words, Token, Tokens};

/// Attributes by which an item acts without being named.
const ACTIVE_ATTRIBUTES: [&str; 6] =
    ["global_allocator", "no_mangle", "export_name", "used", "link_section", "panic_handler"];

#[derive(Default)]
pub struct Expansion {
    /// The names of the items that it may define.
    pub defined: Names,
    /// Every word of its input and of the macros involved, if it holds an `impl`.
    pub implemented: Names,
    /// It may do more than define and implement.
    pub is_opaque: bool,
    /// The words given to any of the macros, and whether an item is named by one of them.
    given: Names,
    has_given_name: bool,
}

impl Expansion {
    pub fn of(name: &str, input: &[Token], census: &Census) -> Self {
        let bodies = |name: &str| census.macros.get(name).into_iter().flatten().copied();
        let inner = |caller: &Option<&str>| match caller {
            None => Vec::from_iter(called_in(input).into_iter().chain([name]).map(Some)),
            Some(caller) => bodies(caller).flat_map(called_in).map(Some).collect(),
        };
        let texts = Vec::from_iter(
            reachable(None, inner).into_iter().flatten().flat_map(bodies).chain([input]),
        );
        let mut expansion = Expansion::default();
        expansion.note_call(name, input, census);
        texts.iter().for_each(|text| expansion.read(text, census));
        if expansion.has_given_name {
            expansion.defined.extend(expansion.given.clone());
        }
        let all_words = Vec::from_iter(texts.iter().flat_map(|text| words(text)));
        if all_words.contains(&"impl") {
            expansion.implemented = all_words.into_iter().map(String::from).collect();
        }
        expansion.is_opaque |= texts.iter().any(|text| has_active_attribute(text));
        expansion
    }

    fn note_call(&mut self, name: &str, input: &[Token], census: &Census) {
        self.is_opaque |=
            name != "thread_local" && name != "macro_rules" && !census.macros.contains_key(name);
        self.given
            .extend(words(input).into_iter().filter(|word| !is_keyword(word)).map(String::from));
    }

    /// Looks at the items, and not into functions, `impl` blocks or values.
    fn read(&mut self, tokens: &[Token], census: &Census) {
        let mut index = 0;
        while index < tokens.len() {
            let keyword = tokens.text(index);
            let name = match [tokens.text(index + 1), tokens.text(index + 2)] {
                ["mut" | "!", name] | [name, _] => name.trim_start_matches("r#"),
            };
            match keyword {
                _ if tokens.text_before(index, 1) == "$" => {}
                "use" | "extern" => self.is_opaque = true,
                "const" if name == "_" => self.is_opaque = true,
                "fn" | "struct" | "enum" | "union" | "trait" | "type" | "mod" | "const"
                | "static" | "macro_rules" => {
                    self.has_given_name |= name == "$";
                    if !is_keyword(name) {
                        self.defined.insert(name.into());
                    }
                }
                _ => {}
            }
            if let Some(called) = enclosing_macro(tokens, index) {
                self.note_call(called, &tokens[index].inner, census);
            }
            self.read(&tokens[index].inner, census);
            let end = match keyword {
                _ if tokens.text_before(index, 1) == "$" => None,
                "fn" | "impl" => end_of_header(tokens, index),
                "=" => (index..tokens.len()).find(|&at| matches!(tokens.text(at), ";" | ",")),
                _ => None,
            };
            index = end.unwrap_or(index) + 1;
        }
    }
}

fn called_in(tokens: &[Token]) -> Vec<&str> {
    let mut called = Vec::new();
    walk(tokens, &mut |list, index| called.extend(enclosing_macro(list, index)));
    called
}

pub fn has_active_attribute(tokens: &[Token]) -> bool {
    let mut found = false;
    walk(tokens, &mut |list, index| {
        found |= attribute(list, index).is_some_and(|inside| {
            words(inside).iter().any(|word| ACTIVE_ATTRIBUTES.contains(word))
        });
    });
    found
}
