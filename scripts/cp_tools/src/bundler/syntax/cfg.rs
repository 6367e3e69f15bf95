//! Conditional compilation: test code, code that is switched off, and cargo features.

use super::items::{after_preamble, inner_attributes, item_at, Item};
use super::token::{remove, walk_skipping, words, Kind, Token, Tokens};
use super::{attribute, enclosing_macro, inner_attribute, is_exported_macro_body};
use crate::Result;
use std::collections::BTreeSet;

/// Which items to remove.
#[derive(Clone, Copy, PartialEq)]
pub enum Unwanted {
    Tests,
    AllThatIsOff,
}

/// Removes whole items. Fields, arms and statements stay, as the judge's compiler drops
/// them anyway.
pub fn strip(tokens: &mut Vec<Token>, unwanted: Unwanted) {
    strip_from(tokens, true, unwanted);
}

fn strip_from(tokens: &mut Vec<Token>, is_module: bool, unwanted: Unwanted) {
    let first = after_preamble(tokens);
    let mut index = 0;
    while index < tokens.len() {
        let may_start_item = index == first || matches!(tokens.text_before(index, 1), ";" | "{");
        let item = if may_start_item { item_at(tokens, index) } else { None };
        if let Some(item) = item {
            // Within a function, a macro call may be an expression.
            let is_surely_item = is_module || !item.is_macro_call;
            if is_surely_item && is_unwanted(tokens, &item, unwanted) {
                remove(tokens, item.range);
                continue;
            }
        }
        // A macro may give its input any meaning.
        if tokens[index].kind == Kind::Group && enclosing_macro(tokens, index).is_none() {
            let is_module = tokens.text_before(index, 2) == "mod";
            strip_from(&mut tokens[index].inner, is_module, unwanted);
        }
        index += 1;
    }
}

fn is_unwanted(tokens: &[Token], item: &Item, unwanted: Unwanted) -> bool {
    let says_so = |attribute: &[Token]| {
        let words = words(attribute);
        let is_in_question = unwanted == Unwanted::AllThatIsOff || words.contains(&"test");
        words == ["test"] || (is_in_question && is_off(attribute, "cfg"))
    };
    if item.attributes(tokens).any(says_so) {
        return true;
    }
    let body = &tokens[item.body(tokens)].inner;
    tokens.text(item.keyword) == "mod" && inner_attributes(body).any(says_so)
}

/// Whether an attribute is a `cfg` or `cfg_attr`, as `name` says, that never holds on a judge.
pub fn is_off(attribute: &[Token], name: &str) -> bool {
    attribute.text(0) == name
        && attribute.text(1) == "("
        && evaluate(&attribute[1].inner) == Some(false)
}

/// Like `walk`, but skips code that a `cfg` switches off.
pub fn walk_live(tokens: &[Token]) -> impl Iterator<Item = (&[Token], usize)> {
    walk_unless(tokens, |attribute| is_off(attribute, "cfg"))
}

/// Like `walk`, but skips the code under each attribute that `hides` it. If it cannot tell where
/// that code ends, it skips too much. At worst the compiler then reports a problem instead of us.
pub fn walk_unless(
    tokens: &[Token],
    hides: fn(&[Token]) -> bool,
) -> impl Iterator<Item = (&[Token], usize)> {
    walk_skipping(tokens, move |list, index| {
        if inner_attribute(list, index).is_some_and(hides) {
            return Some(list.len());
        }
        if !attribute(list, index).is_some_and(hides) {
            return None;
        }
        if let Some(item) = item_at(list, index) {
            return Some(item.range.end);
        }
        // It is a statement, a field or an arm.
        let last = (index..list.len()).find(|&at| matches!(list.text(at), ";" | "," | "{"));
        Some(last.map_or(list.len(), |last| last + 1))
    })
}

/// The value that a `cfg` predicate has on a judge, or `None` if that depends on the judge.
fn evaluate(predicate: &[Token]) -> Option<bool> {
    // One false part decides an `all`, and one true part an `any`.
    let decisive = match predicate.text(0) {
        "test" if predicate.text(1) != "=" => return Some(false),
        // `fix_features` has replaced those that are on.
        "false" | "feature" => return Some(false),
        "all()" => return Some(true),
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
/// always holds. Returns the first such test. An exported macro tests its caller's features.
pub fn fix_features(tokens: &mut Vec<Token>, enabled: &BTreeSet<String>) -> Result<Option<Token>> {
    let mut first = None;
    let mut index = 0;
    while index < tokens.len() && !enabled.is_empty() {
        // Not only within `cfg`: a macro may be given the test, and put it there.
        let is_test = matches!(tokens.text_before(index, 1), "" | ",")
            && tokens.texts(index) == ["feature", "="];
        let [feature, next] = tokens.texts(index + 2);
        if is_test && feature == "$" {
            let cause = "cannot tell which feature a macro's variable names; write it out";
            return Err(tokens[index].error(cause));
        }
        // With a semicolon, it is an assignment to a variable of that name.
        if is_test && next != ";" && enabled.contains(feature.trim_matches('"')) {
            first.get_or_insert(tokens[index].clone());
            tokens.drain(index + 1..index + 3);
            tokens[index].text = "all()".into();
        } else if !is_exported_macro_body(tokens, index) {
            let inside = fix_features(&mut tokens[index].inner, enabled)?;
            first = first.or(inside);
        }
        index += 1;
    }
    Ok(first)
}
