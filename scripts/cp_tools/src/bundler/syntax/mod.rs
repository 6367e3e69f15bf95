//! Tokens, and the few shapes of Rust that more than one stage has to recognise.

pub mod cfg;
pub mod expand;
pub mod imports;
pub mod items;
pub mod lexer;
#[cfg(test)]
mod tests;
pub mod token;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;
use token::{walk, words, Kind, Token, Tokens};

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for if impl in let loop macro match mod move mut override priv pub ref \
    return static struct trait true try type typeof unsafe unsized use virtual where while yield";

/// Attributes by which an item acts without being named.
const GLOBAL_ATTRIBUTES: &[&str] =
    &["global_allocator", "no_mangle", "export_name", "used", "link_section", "panic_handler"];

pub fn is_keyword(word: &str) -> bool {
    static ALL: LazyLock<BTreeSet<&str>> = LazyLock::new(|| KEYWORDS.split(' ').collect());
    ALL.contains(word)
}

/// A word that can be a segment of a path, which includes `self`, `super` and `crate`.
pub fn is_name(token: &Token) -> bool {
    token.is_word() && !is_keyword(&token.text)
}

fn name_before(tokens: &[Token], index: usize, distance: usize) -> bool {
    tokens.get(index.wrapping_sub(distance)).is_some_and(is_name)
}

/// The contents of the outer attribute whose `#` is at `index`.
pub fn attribute(tokens: &[Token], index: usize) -> Option<&[Token]> {
    if tokens.text(index) != "#" || tokens.text(index + 1) != "[" {
        return None;
    }
    Some(&tokens[index + 1].inner)
}

/// The contents of the inner attribute whose `#` is at `index`.
pub fn inner_attribute(tokens: &[Token], index: usize) -> Option<&[Token]> {
    if tokens.texts(index) != ["#", "!", "["] {
        return None;
    }
    Some(&tokens[index + 2].inner)
}

/// Where the attributes and docs begin that belong to the item keyword at `index`.
pub fn item_start(tokens: &[Token], mut index: usize) -> usize {
    loop {
        let follows_doc = index > 0 && tokens[index - 1].kind == Kind::OuterDoc;
        if matches!(tokens.texts_before::<2>(index), ["#", "["] | ["pub", "("]) {
            index -= 2;
        } else if follows_doc || tokens.text_before(index, 1) == "pub" {
            index -= 1;
        } else {
            return index;
        }
    }
}

/// The contents of each attribute on the item whose keyword is at `keyword`.
pub fn outer_attributes(tokens: &[Token], keyword: usize) -> impl Iterator<Item = &[Token]> {
    (item_start(tokens, keyword)..keyword).filter_map(|index| attribute(tokens, index))
}

/// The macro whose input is the group at `index`; a definition gives `macro_rules`.
pub fn enclosing_macro(tokens: &[Token], index: usize) -> Option<&str> {
    if tokens.get(index)?.kind != Kind::Group {
        return None;
    }
    match tokens.texts_before::<3>(index) {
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
    let is_named = |inside: &[Token]| inside.text(0) == name;
    (item_start(tokens, keyword)..keyword).find(|&at| attribute(tokens, at).is_some_and(is_named))
}

/// Whether the group at `index` is the body of a `#[macro_export]` macro.
pub fn is_exported_macro_body(tokens: &[Token], index: usize) -> bool {
    enclosing_macro(tokens, index) == Some("macro_rules")
        && index >= 3
        && find_attribute(tokens, index - 3, "macro_export").is_some()
}

pub struct MacroDefinition<'a> {
    pub name: &'a Token,
    pub rules: &'a [Token],
}

pub fn macro_definitions(tokens: &[Token]) -> Vec<MacroDefinition<'_>> {
    let mut found = Vec::new();
    for (list, index) in walk(tokens) {
        if list.text_before(index, 3) == "macro_rules" && list[index].kind == Kind::Group {
            found.push(MacroDefinition { name: &list[index - 1], rules: &list[index].inner });
        }
    }
    found
}

/// The words that stand alone in the input of the macros that `is_wanted`.
pub fn passed_words<'a>(tokens: &'a [Token], is_wanted: &impl Fn(&str) -> bool) -> Vec<&'a str> {
    let mut found = Vec::new();
    for (list, name) in walk(tokens) {
        if !calls_macro(list, name) || !is_wanted(list.text(name)) {
            continue;
        }
        for (input, index) in walk(&list[name + 2].inner) {
            if is_first_segment(input, index) && input.text(index + 1) != "::" {
                found.push(input[index].name());
            }
        }
    }
    found
}

/// The names that paths and imports start with, each with the first place where one does.
pub fn path_starts(tokens: &[Token]) -> BTreeMap<String, &Token> {
    let mut found = BTreeMap::new();
    for (list, index) in cfg::walk_live(tokens) {
        for import in imports::declared_at(list, index) {
            found.entry(import.origin().into()).or_insert(&list[index]);
        }
        if has_next_segment(list, index) && is_first_segment(list, index) {
            found.entry(list[index].name().into()).or_insert(&list[index]);
        }
    }
    found
}

pub fn has_global_attribute(tokens: &[Token]) -> bool {
    let attributes = walk(tokens).filter_map(|(list, index)| attribute(list, index));
    attributes.flat_map(words).any(|word| GLOBAL_ATTRIBUTES.contains(&word))
}

/// Each token with the number of angle brackets that are open after it.
pub fn with_angles(tokens: &[Token]) -> impl Iterator<Item = (&Token, i32)> {
    tokens.iter().scan(0, |open, token| {
        match &*token.text {
            "<" => *open += 1,
            ">" => *open -= 1,
            _ => {}
        }
        Some((token, *open))
    })
}

/// From a `<` to the `>` that closes it.
pub fn angles_length(tokens: &[Token]) -> Option<usize> {
    Some(with_angles(tokens).position(|(_, open)| open == 0)? + 1)
}

/// `starts` and all that can be reached from them, each once.
pub fn reachable<T: PartialEq + Clone>(starts: &[T], neighbours: impl Fn(&T) -> Vec<T>) -> Vec<T> {
    let mut found = starts.to_vec();
    let mut next = 0;
    while let Some(each) = found.get(next) {
        for neighbour in neighbours(each) {
            if !found.contains(&neighbour) {
                found.push(neighbour);
            }
        }
        next += 1;
    }
    found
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
