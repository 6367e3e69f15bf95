//! The few shapes of Rust that more than one pass has to recognise.

use super::token::{walk, Kind, Token, Tokens};

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for if impl in let loop macro match mod move mut override priv pub ref \
    return static struct trait true try type typeof unsafe unsized use virtual where while yield";

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

/// A word that can be a segment of a path, which includes `self`, `super` and `crate`.
pub fn is_name(token: &Token) -> bool {
    token.kind == Kind::Word && !is_keyword(&token.text)
}

fn name_before(tokens: &[Token], index: usize, distance: usize) -> bool {
    tokens.get(index.wrapping_sub(distance)).is_some_and(is_name)
}

/// The contents of the outer attribute whose `#` is at `index`.
pub fn attribute(tokens: &[Token], index: usize) -> Option<&[Token]> {
    (tokens.text(index) == "#" && tokens.text(index + 1) == "[").then(|| &*tokens[index + 1].inner)
}

/// Where the attributes and docs begin that belong to the item keyword at `index`.
pub fn item_start(tokens: &[Token], mut index: usize) -> usize {
    loop {
        index -= match [tokens.text_before(index, 2), tokens.text_before(index, 1)] {
            ["#", "["] | ["pub", "("] => 2,
            [_, "pub"] => 1,
            _ if index > 0 && tokens[index - 1].kind == Kind::OuterDoc => 1,
            _ => return index,
        };
    }
}

/// The macro whose input is the group at `index`; a definition gives `macro_rules`.
pub fn enclosing_macro(tokens: &[Token], index: usize) -> Option<&str> {
    match [3, 2, 1].map(|distance| tokens.text_before(index, distance)) {
        _ if tokens.get(index)?.kind != Kind::Group => None,
        [name @ "macro_rules", "!", _] => Some(name),
        [_, name, "!"] if name_before(tokens, index, 2) => Some(name),
        _ => None,
    }
}

pub fn defined_macros(tokens: &[Token]) -> Vec<String> {
    let mut names = Vec::new();
    walk(tokens, &mut |list, index| {
        if list.text(index) == "macro_rules" {
            names.push(list.text(index + 2).into());
        }
    });
    names
}

/// Whether a name is the first segment of a path, after a leading `::` or not.
/// The braces in `use a::{b::c}` hide their prefix, so callers check for those.
pub fn is_first_segment(tokens: &[Token], index: usize) -> bool {
    let continues = tokens.text_before(index, 1) == "::" && name_before(tokens, index, 2);
    is_name(&tokens[index]) && !continues && tokens.text_before(index, 1) != "$"
}

/// Whether `::` and another segment follow, as they do after the name of a crate.
pub fn has_next_segment(tokens: &[Token], index: usize) -> bool {
    tokens.text(index + 1) == "::" && tokens.text(index + 2) != "<"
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
    for (index, token) in tokens.iter().enumerate() {
        match &*token.text {
            "mod" | "struct" | "enum" | "type" | "trait" => {
                found.push(Binding { name: tokens.text(index + 1).into(), origin: String::new() });
            }
            "use" => import(&tokens[index + 1..], "", "", &mut found),
            "extern" if tokens.text(index + 1) == "crate" => {
                import(&tokens[index + 2..], "", "", &mut found);
            }
            _ => {}
        }
    }
    found
}

fn import(tokens: &[Token], outer_origin: &str, outer_name: &str, found: &mut Vec<Binding>) {
    let (mut origin, mut name) = (outer_origin, outer_name);
    let mut named = false;
    for token in tokens {
        match &*token.text {
            "::" | "as" => {}
            "self" if !origin.is_empty() => named = true,
            "{" => {
                import(&token.inner, origin, name, found);
                named = false;
            }
            text if token.kind == Kind::Word || text == "*" => {
                origin = if origin.is_empty() { text } else { origin };
                (name, named) = (text, true);
            }
            text => {
                if named {
                    found.push(Binding { name: name.into(), origin: origin.into() });
                }
                if text != "," {
                    return;
                }
                (origin, name, named) = (outer_origin, outer_name, false);
            }
        }
    }
}
