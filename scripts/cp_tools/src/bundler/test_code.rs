//! Removes code that only tests compile.
//!
//! Where the end of such code is in doubt it stays, attribute and all. That is
//! always safe, because the judge's compiler drops it in the same way.

use super::syntax::{attribute, enclosing_macro, is_name};
use super::token::{remove, Kind, Token, Tokens};

pub fn strip(tokens: &mut Vec<Token>) {
    let mut index = 0;
    while index < tokens.len() {
        if let Some(end) = test_code_end(tokens, index) {
            remove(tokens, index..end);
            continue;
        }
        // A macro may give its input any meaning.
        if enclosing_macro(tokens, index).is_none() {
            strip(&mut tokens[index].inner);
        }
        index += 1;
    }
}

/// The end of the test-only code that starts at `start`, if there is any.
fn test_code_end(tokens: &[Token], start: usize) -> Option<usize> {
    if attribute(tokens, start).is_some_and(|inside| is_off(inside, "cfg_attr")) {
        return Some(start + 2);
    }
    let (mut index, mut test_only) = (start, false);
    loop {
        if let Some(inside) = attribute(tokens, index) {
            test_only |= is_off(inside, "cfg") || inside.len() == 2 && inside.text(0) == "test";
            index += 2;
        } else if tokens[index].kind == Kind::OuterDoc {
            index += 1;
        } else {
            break;
        }
    }
    if tokens.text(index) == "pub" {
        index += if tokens.text(index + 1) == "(" { 2 } else { 1 };
    }
    if tokens.text(index) == "mod" && tokens.text(index + 2) == "{" {
        test_only |= turns_itself_off(&tokens[index + 2].inner);
    }
    (test_only && !in_parameter_list(&tokens[..start])).then(|| element_end(tokens, index))?
}

/// Looks for `#![cfg(test)]` at the top of a module.
fn turns_itself_off(mut body: &[Token]) -> bool {
    loop {
        match body {
            [doc, rest @ ..] if doc.kind == Kind::InnerDoc => body = rest,
            [hash, bang, inside, rest @ ..] if hash.text == "#" && bang.text == "!" => {
                if is_off(&inside.inner, "cfg") {
                    return true;
                }
                body = rest;
            }
            _ => return false,
        }
    }
}

fn is_off(attribute: &[Token], name: &str) -> bool {
    let is_named = attribute.text(0) == name && attribute.text(1) == "(";
    is_named && evaluate(&attribute[1].inner) == Some(false)
}

/// The value of a `cfg` predicate outside tests, unless it depends on anything else.
fn evaluate(predicate: &[Token]) -> Option<bool> {
    let decisive = match predicate.text(0) {
        "test" if predicate.text(1) != "=" => return Some(false),
        "not" => return evaluate(&predicate.get(1)?.inner).map(|value| !value),
        "all" => false,
        "any" => true,
        _ => return None,
    };
    let parts = predicate.get(1)?.inner.split(|token| token.text == "," || token.kind == Kind::End);
    let values: Vec<_> = parts.filter(|part| !part.is_empty()).map(evaluate).collect();
    if values.contains(&Some(decisive)) {
        return Some(decisive);
    }
    (!values.contains(&None)).then_some(!decisive)
}

/// Generic and closure parameters are lists whose brackets are not groups.
fn in_parameter_list(earlier: &[Token]) -> bool {
    let recent = earlier.iter().rev().take_while(|t| !matches!(&*t.text, ";" | "{" | "=>"));
    let count = |mark: &str| recent.clone().filter(|token| token.text == mark).count();
    count("<") > count(">") || count("|") % 2 == 1
}

/// The end of the item, statement, field, variant or match arm at `start`.
fn element_end(tokens: &[Token], start: usize) -> Option<usize> {
    let is_qualifier = |token: &&Token| {
        matches!(&*token.text, "const" | "async" | "unsafe" | "extern")
            || token.text.starts_with('"')
    };
    let keyword = start + tokens[start..].iter().take_while(is_qualifier).count();
    let to_semicolon = || (start..tokens.len()).find(|&i| tokens.text(i) == ";").map(|i| i + 1);
    match tokens.text(keyword) {
        "fn" if tokens.text(keyword + 1) == "(" => None,
        "fn" | "mod" | "impl" | "trait" | "struct" | "enum" => item_end(tokens, keyword),
        "union" if is_name(&tokens[keyword + 1]) => item_end(tokens, keyword),
        "use" | "static" | "type" | "let" => to_semicolon(),
        _ if tokens.text(start) == "const" && tokens.text(keyword) != "{" => to_semicolon(),
        _ => expression_end(tokens, keyword),
    }
}

fn item_end(tokens: &[Token], start: usize) -> Option<usize> {
    // Braces inside angle brackets are const arguments, not the body.
    let mut angles = 0;
    for index in start..tokens.len() {
        match tokens.text(index) {
            "<" => angles += 1,
            ">" => angles -= 1,
            ";" | "{" if angles == 0 => return Some(index + 1),
            _ => {}
        }
    }
    None
}

/// Runs to the comma or semicolon, or to the end of a block that needs neither.
fn expression_end(tokens: &[Token], start: usize) -> Option<usize> {
    let mut index = start;
    loop {
        if index == start || tokens.text_before(index, 1) == "=>" {
            if let Some(end) = block_end(tokens, index)? {
                return match tokens.text(end) {
                    "." | "?" => None,
                    "," | ";" => Some(end + 1),
                    _ => Some(end),
                };
            }
        }
        let previous = tokens[start..index].last();
        let after_operand = previous.is_some_and(|token| ends_operand(token) || token.text == ">");
        match tokens.text(index) {
            _ if tokens[index].kind == Kind::End => return Some(index),
            "," | ";" => return Some(index + 1),
            "<" => index = generics_end(tokens, index).unwrap_or(index + 1),
            "|" if after_operand => index += if tokens.text(index + 1) == "|" { 2 } else { 1 },
            "|" if index == start => return None,
            "|" => index = (index + 1..tokens.len()).find(|&i| tokens.text(i) == "|")? + 1,
            _ => index += 1,
        }
    }
}

fn ends_operand(token: &Token) -> bool {
    is_name(token)
        || matches!(token.kind, Kind::Literal | Kind::Group)
        || matches!(&*token.text, "true" | "false" | "?" | "..")
}

/// `Some(None)` if no block-like expression starts here, `None` if its end is in doubt.
fn block_end(tokens: &[Token], start: usize) -> Option<Option<usize>> {
    let opens_block =
        |text: &str| matches!(text, "if" | "for" | "while" | "match" | "loop" | "unsafe");
    let mut body = start;
    if opens_block(tokens.text(start)) {
        body = (start..tokens.len()).find(|&i| tokens.text(i) == "{")?;
        let header = &tokens[start + 1..body];
        // The first braces may belong to a pattern or an inner expression instead.
        let mut marks = tokens[start..body].iter().map(|token| token.text.as_str());
        let last_mark = marks.rfind(|&text| matches!(text, "let" | "=" | "for" | "in"));
        let in_pattern = matches!(last_mark, Some("let" | "for"));
        let needs_header = !matches!(tokens.text(start), "loop" | "unsafe");
        let unfinished = needs_header && !header.last().is_some_and(ends_operand);
        if in_pattern || unfinished || header.iter().any(|token| opens_block(&token.text)) {
            return None;
        }
    } else if tokens[start].kind == Kind::Lifetime {
        return None;
    } else if tokens.text(start) != "{" {
        let in_path = |token: &&Token| token.kind == Kind::Word || token.text == "::";
        let bang = start + tokens[start..].iter().take_while(in_path).count();
        body = bang + if tokens.text(start) == "macro_rules" { 2 } else { 1 };
        if tokens.text(bang) != "!" || bang == start || tokens.text(body) != "{" {
            return Some(None);
        }
    }
    match tokens.text(body + 1) {
        "else" => block_end(tokens, body + 2),
        _ => Some(Some(body + 1)),
    }
}

/// Past the `>` that closes the `<` at `start`, unless that `<` is a comparison.
fn generics_end(tokens: &[Token], start: usize) -> Option<usize> {
    let mut angles = 0;
    for index in start..tokens.len() {
        match tokens.text(index) {
            "<" => angles += 1,
            ">" => angles -= 1,
            ":" | ";" | "=>" | "#" => return None,
            _ => {}
        }
        if angles == 0 {
            let next = tokens.get(index + 1)?;
            let compared = ends_operand(next) || matches!(&*next.text, "-" | "*" | "!" | "&");
            return (!compared || tokens.text_before(start, 1) == "::").then_some(index + 1);
        }
    }
    None
}
