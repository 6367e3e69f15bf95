//! Finds where items begin and end.

use super::token::{Kind, Token, Tokens};
use super::{attribute, enclosing_macro, inner_attribute, is_name, with_angles};
use std::ops::Range;

pub struct Item {
    /// With its attributes and docs.
    pub range: Range<usize>,
    /// The index of `fn`, `impl`, `macro_rules` and so on, or of a called macro's name.
    pub keyword: usize,
    pub is_public: bool,
    pub is_macro_call: bool,
}

impl Item {
    pub fn name<'a>(&self, tokens: &'a [Token]) -> &'a str {
        let offset = match tokens.texts::<2>(self.keyword) {
            ["macro_rules", _] | ["static", "mut"] => 2,
            _ => 1,
        };
        tokens.get(self.keyword + offset).map_or("", Token::name)
    }

    /// The index of the group that ends it, before any semicolon. For an item without one, that is
    /// some token without contents.
    pub fn body(&self, tokens: &[Token]) -> usize {
        let last = self.range.end - 1;
        if tokens.text(last) == ";" {
            last - 1
        } else {
            last
        }
    }

    pub fn attributes<'a>(&self, tokens: &'a [Token]) -> impl Iterator<Item = &'a [Token]> {
        (self.range.start..self.keyword).filter_map(|index| attribute(tokens, index))
    }
}

/// The items of a module or an `impl`, up to anything that is not understood.
pub fn list(tokens: &[Token]) -> Vec<Item> {
    let mut items = Vec::new();
    let mut index = after_preamble(tokens);
    while let Some(item) = item_at(tokens, index) {
        index = item.range.end;
        items.push(item);
    }
    items
}

/// Those items, and the tokens after them that are not understood.
pub fn split(tokens: &[Token]) -> (Vec<Item>, &[Token]) {
    let items = list(tokens);
    let start = items.last().map_or(after_preamble(tokens), |last| last.range.end);
    let closing_bracket = tokens.len().saturating_sub(1);
    (items, tokens.get(start..closing_bracket).unwrap_or_default())
}

/// Past the inner attributes and docs at the top of a module.
pub fn after_preamble(tokens: &[Token]) -> usize {
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        if matches!(token.kind, Kind::InnerDoc | Kind::Notice) {
            index += 1;
        } else if inner_attribute(tokens, index).is_some() {
            index += 3;
        } else {
            break;
        }
    }
    index
}

/// The contents of each `#![...]` at the top of a module.
pub fn inner_attributes(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    (0..after_preamble(tokens)).filter_map(|index| inner_attribute(tokens, index))
}

pub fn item_at(tokens: &[Token], start: usize) -> Option<Item> {
    let mut index = start;
    while attribute(tokens, index).is_some() || tokens.get(index)?.kind == Kind::OuterDoc {
        index += if tokens.text(index) == "#" { 2 } else { 1 };
    }
    let is_public = tokens.text(index) == "pub";
    index += visibility_length(&tokens[index..]);
    while is_qualifier(tokens, index) {
        index += 1;
    }
    let is_named = tokens.get(index + 1).is_some_and(is_name);
    let semicolon = || (index..tokens.len()).find(|&at| tokens.text(at) == ";");
    let mut keyword = index;
    let mut is_macro_call = false;
    let last = match tokens.text(index) {
        "fn" | "mod" | "trait" | "struct" | "enum" | "union" if is_named => {
            end_of_header(tokens, index)?
        }
        "impl" | "extern" => end_of_header(tokens, index)?,
        "const" | "type" if is_named => semicolon()?,
        "use" | "static" => semicolon()?,
        "macro_rules" => end_of_macro(tokens, index + 3)?,
        _ => {
            let in_path = |token: &&Token| token.is_word() || token.text == "::";
            let path_length = tokens.get(index..)?.iter().take_while(in_path).count();
            keyword += path_length.checked_sub(1)?;
            is_macro_call = true;
            end_of_macro(tokens, keyword + 2)?
        }
    };
    Some(Item { range: start..last + 1, keyword, is_public, is_macro_call })
}

/// How many tokens a `pub` or a `pub(crate)` takes at the start.
pub fn visibility_length(tokens: &[Token]) -> usize {
    match tokens.texts::<2>(0) {
        ["pub", "("] => 2,
        ["pub", _] => 1,
        _ => 0,
    }
}

/// Whether the token only qualifies a later keyword, as in `const unsafe extern "C" fn`.
fn is_qualifier(tokens: &[Token], index: usize) -> bool {
    match tokens.texts::<3>(index) {
        ["const", next, _] => matches!(next, "fn" | "async" | "unsafe" | "extern"),
        ["extern", "fn", _] | ["async" | "unsafe", _, _] => true,
        ["extern", abi, "fn"] | [abi, "fn", _] => abi.starts_with('"'),
        _ => false,
    }
}

/// The index of a macro's input or rules, or of the semicolon after them. `None` if `group` is
/// no such thing.
fn end_of_macro(tokens: &[Token], group: usize) -> Option<usize> {
    enclosing_macro(tokens, group)?;
    Some(if tokens.text(group + 1) == ";" { group + 1 } else { group })
}

/// The index of the body or the semicolon.
fn end_of_header(tokens: &[Token], start: usize) -> Option<usize> {
    // Braces inside angle brackets are const arguments, not the body.
    let is_end = |(token, open): (&Token, i32)| open == 0 && matches!(&*token.text, ";" | "{");
    Some(start + with_angles(&tokens[start..]).position(is_end)?)
}
