//! Conditional compilation: test code, code that is switched off, and cargo features.

use super::items::{after_preamble, inner_attributes, item_at, Item};
use super::syntax::{attribute, enclosing_macro};
use super::token::{edit_lists, remove, words, Kind, Token, Tokens};
use std::collections::BTreeSet;

/// Removes whole items that only tests compile. Fields, arms and statements stay, as
/// the judge's compiler drops them anyway.
pub fn strip_tests(tokens: &mut Vec<Token>) {
    strip_from(tokens, true);
}

fn strip_from(tokens: &mut Vec<Token>, is_module: bool) {
    let (first, mut index) = (after_preamble(tokens), 0);
    while index < tokens.len() {
        let may_start_item = index == first || matches!(tokens.text_before(index, 1), ";" | "{");
        let item = if may_start_item { item_at(tokens, index) } else { None };
        // Within a function, a macro call may be an expression.
        match item.filter(|item| (is_module || !item.is_macro_call) && is_for_tests(tokens, item)) {
            Some(item) => remove(tokens, item.range),
            None => {
                // A macro may give its input any meaning.
                if tokens[index].kind == Kind::Group && enclosing_macro(tokens, index).is_none() {
                    let is_module = tokens.text_before(index, 2) == "mod";
                    strip_from(&mut tokens[index].inner, is_module);
                }
                index += 1;
            }
        }
    }
}

fn is_for_tests(tokens: &[Token], item: &Item) -> bool {
    let says_so = |attribute: &[Token]| match words(attribute)[..] {
        ["test"] => true,
        ref words => words.contains(&"test") && is_off(attribute, "cfg"),
    };
    let body = &tokens[item.body(tokens)].inner;
    let mut inner = inner_attributes(body);
    item.attributes(tokens).any(says_so) || tokens.text(item.keyword) == "mod" && inner.any(says_so)
}

/// Whether an attribute is a `cfg` or `cfg_attr`, as `name` says, that never holds on a judge.
pub fn is_off(attribute: &[Token], name: &str) -> bool {
    attribute.text(0) == name
        && attribute.text(1) == "("
        && evaluate(&attribute[1].inner) == Some(false)
}

/// Like `walk`, but past code that is switched off. Where the end of that code is in
/// doubt it skips too much, which only leaves a complaint to the compiler.
pub fn walk_live<'a>(tokens: &'a [Token], visit: &mut impl FnMut(&'a [Token], usize)) {
    let mut index = 0;
    while index < tokens.len() {
        if attribute(tokens, index).is_some_and(|inside| is_off(inside, "cfg")) {
            let end = (index..tokens.len()).find(|&at| matches!(tokens.text(at), ";" | "," | "{"));
            index = item_at(tokens, index)
                .map(|item| item.range.end)
                .or(end.map(|end| end + 1))
                .unwrap_or(tokens.len());
            continue;
        }
        visit(tokens, index);
        walk_live(&tokens[index].inner, visit);
        index += 1;
    }
}

/// The value of a predicate outside tests, unless it depends on anything else.
fn evaluate(predicate: &[Token]) -> Option<bool> {
    let decisive = match predicate.text(0) {
        "test" if predicate.text(1) != "=" => return Some(false),
        "false" => return Some(false),
        "not" => return evaluate(&predicate.get(1)?.inner).map(|value| !value),
        "all" => false,
        "any" => true,
        _ => return None,
    };
    let parts = predicate.get(1)?.inner.split(|token| token.text == "," || token.kind == Kind::End);
    let values: Vec<_> = parts.filter(|part| !part.is_empty()).map(evaluate).collect();
    if values.contains(&Some(decisive)) {
        Some(decisive)
    } else if values.contains(&None) {
        None
    } else {
        Some(!decisive)
    }
}

/// A judge turns no feature on, so each test for one that is on becomes `all()`, which
/// always holds. Returns the first such test.
pub fn fix_features(tokens: &mut Vec<Token>, enabled: &BTreeSet<String>) -> Option<Token> {
    let mut first = None;
    let mut fix_predicate = |predicate: &mut Vec<Token>| {
        let is_enabled = |list: &[Token]| {
            list.text(0) == "feature" && enabled.contains(list.text(2).trim_matches('"'))
        };
        while let Some(index) = predicate.windows(3).position(is_enabled) {
            first.get_or_insert(predicate[index].clone());
            predicate.drain(index + 1..index + 3);
            predicate[index].text = "all()".into();
        }
    };
    edit_lists(tokens, &mut |list| {
        for index in 0..list.len() {
            if matches!(
                [2, 1].map(|distance| list.text_before(index, distance)),
                [_, "cfg" | "cfg_attr"] | ["cfg", "!"]
            ) {
                edit_lists(&mut list[index].inner, &mut fix_predicate);
            }
        }
    });
    first
}
