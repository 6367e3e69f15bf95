//! The few shapes of Rust that more than one pass has to recognise.

use super::token::{walk, Kind, Token, Tokens};

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for if impl in let loop macro match mod move mut override priv pub ref \
    return static struct trait true try type typeof unsafe unsized use virtual where while yield";

pub const STD_CRATES: [&str; 3] = ["std", "core", "alloc"];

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

/// The contents of the inner attribute whose `#` is at `index`.
pub fn inner_attribute(tokens: &[Token], index: usize) -> Option<&[Token]> {
    let is_one = [0, 1, 2].map(|offset| tokens.text(index + offset)) == ["#", "!", "["];
    is_one.then(|| &*tokens[index + 2].inner)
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

/// Whether the word at `index` is the name in a call of a macro.
pub fn calls_macro(tokens: &[Token], index: usize) -> bool {
    tokens.text(index + 1) == "!" && enclosing_macro(tokens, index + 2).is_some()
}

/// Whether that call is by a bare name, rather than by a path or a macro's variable.
pub fn calls_bare_macro(tokens: &[Token], index: usize) -> bool {
    calls_macro(tokens, index) && !matches!(tokens.text_before(index, 1), "::" | "$")
}

/// The attribute with this name on the item whose keyword is at `keyword`: the index of its `#`.
pub fn find_attribute(tokens: &[Token], keyword: usize, name: &str) -> Option<usize> {
    let is_named = |&index: &usize| attribute(tokens, index).is_some_and(|it| it.text(0) == name);
    (item_start(tokens, keyword)..keyword).find(is_named)
}

/// Whether the group at `index` is the body of a `#[macro_export]` macro.
pub fn is_exported_macro_body(tokens: &[Token], index: usize) -> bool {
    enclosing_macro(tokens, index) == Some("macro_rules")
        && find_attribute(tokens, index - 3, "macro_export").is_some()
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
