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
        let offset = match [tokens.text(self.keyword), tokens.text(self.keyword + 1)] {
            ["macro_rules", _] | ["static", "mut"] => 2,
            _ => 1,
        };
        tokens.get(self.keyword + offset).map_or("", Token::name)
    }

    /// The group that ends it, before any semicolon. An item without one gives a token without contents.
    pub fn body(&self, tokens: &[Token]) -> usize {
        self.range.end - if tokens.text(self.range.end - 1) == ";" { 2 } else { 1 }
    }

    pub fn attributes<'a>(&self, tokens: &'a [Token]) -> impl Iterator<Item = &'a [Token]> {
        (self.range.start..self.keyword).filter_map(|index| attribute(tokens, index))
    }
}

/// The items of a module or an `impl`, up to anything that is not understood, which is
/// returned as well.
pub fn split(tokens: &[Token]) -> (Vec<Item>, &[Token]) {
    let (mut items, mut index) = (Vec::new(), after_preamble(tokens));
    while let Some(item) = item_at(tokens, index) {
        index = item.range.end;
        items.push(item);
    }
    (items, &tokens[index..tokens.len().saturating_sub(1).max(index)])
}

/// Past the inner attributes and docs at the top of a module.
pub fn after_preamble(tokens: &[Token]) -> usize {
    let mut index = 0;
    loop {
        match tokens.get(index).map(|token| token.kind) {
            Some(Kind::InnerDoc | Kind::Notice) => index += 1,
            _ if inner_attribute(tokens, index).is_some() => index += 3,
            _ => return index,
        }
    }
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
    if is_public {
        index += if tokens.text(index + 1) == "(" { 2 } else { 1 };
    }
    let is_qualifier = |index: usize| match [tokens.text(index), tokens.text(index + 1)] {
        ["const", next] => matches!(next, "fn" | "async" | "unsafe" | "extern"),
        ["extern", next] => next == "fn" || next.starts_with('"') && tokens.text(index + 2) == "fn",
        ["async" | "unsafe", _] => true,
        [abi, "fn"] => abi.starts_with('"'),
        _ => false,
    };
    while is_qualifier(index) {
        index += 1;
    }
    let is_named = tokens.get(index + 1).is_some_and(is_name);
    let to_semicolon = || (index..tokens.len()).find(|&at| tokens.text(at) == ";");
    let (keyword, last, is_macro_call) = match tokens.text(index) {
        "fn" | "mod" | "trait" | "struct" | "enum" | "union" if is_named => {
            (index, end_of_header(tokens, index)?, false)
        }
        "impl" | "extern" => (index, end_of_header(tokens, index)?, false),
        "const" | "type" if is_named => (index, to_semicolon()?, false),
        "use" | "static" => (index, to_semicolon()?, false),
        _ => {
            let in_path = |token: &&Token| token.is_word() || token.text == "::";
            let bang = index + tokens.get(index..)?.iter().take_while(in_path).count();
            let is_definition = tokens.text(index) == "macro_rules";
            let group = bang + if is_definition { 2 } else { 1 };
            enclosing_macro(tokens, group).filter(|_| bang > index)?;
            (bang - 1, group + usize::from(tokens.text(group + 1) == ";"), !is_definition)
        }
    };
    Some(Item { range: start..last + 1, keyword, is_public, is_macro_call })
}

/// The index of the body or the semicolon.
fn end_of_header(tokens: &[Token], start: usize) -> Option<usize> {
    // Braces inside angle brackets are const arguments, not the body.
    let is_end = |(token, open): (&Token, i32)| open == 0 && matches!(&*token.text, ";" | "{");
    Some(start + with_angles(&tokens[start..]).position(is_end)?)
}
