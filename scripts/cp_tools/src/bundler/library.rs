//! Makes a library's crate fit to be a module.

use super::items::after_preamble;
use super::syntax::{
    attribute, calls_macro, enclosing_macro, inner_attribute, is_exported_macro_body,
};
use super::token::{remove, Kind, Token, Tokens};

const LICENCE_WORDS: [&str; 8] =
    ["copyright", "licence", "license", "(c) ", "©", "public domain", "author", "permission"];

/// Removes docs, lint levels and what only a crate can say, and sets licences apart.
pub fn tidy(root: &mut Vec<Token>) {
    tidy_list(root, true);
    let mut index = 0;
    while index < after_preamble(root) {
        match inner_attribute(root, index) {
            Some(inside) if !matches!(inside.text(0), "allow" | "cfg") => {
                remove(root, index..index + 3)
            }
            _ => index += 1,
        }
    }
}

fn tidy_list(tokens: &mut Vec<Token>, is_module: bool) {
    if is_module {
        set_licence_apart(tokens);
    }
    let is_needless =
        |inside: &[Token]| matches!(inside.text(0), "doc" | "deny" | "forbid" | "warn");
    let mut index = 0;
    while index < tokens.len() {
        if matches!(tokens[index].kind, Kind::OuterDoc | Kind::InnerDoc) {
            remove(tokens, index..index + 1);
        } else if attribute(tokens, index).is_some_and(is_needless) {
            remove(tokens, index..index + 2);
        } else if inner_attribute(tokens, index).is_some_and(is_needless) {
            remove(tokens, index..index + 3);
        } else {
            // A macro may insist on the docs that it is given.
            if tokens[index].kind == Kind::Group && enclosing_macro(tokens, index).is_none() {
                let is_module = tokens.text_before(index, 2) == "mod";
                tidy_list(&mut tokens[index].inner, is_module);
            }
            index += 1;
        }
    }
}

/// Turns the comments at the top of a module into a notice, if they speak of a licence.
fn set_licence_apart(tokens: &mut Vec<Token>) {
    let is_licence =
        |text: &str| LICENCE_WORDS.iter().any(|word| text.to_lowercase().contains(word));
    let preamble = after_preamble(tokens);
    let top = preamble
        + tokens[preamble..].iter().take_while(|token| token.kind == Kind::OuterDoc).count();
    let mut notice = String::new();
    for token in tokens[..=top].iter_mut().filter(|token| is_licence(&token.before)) {
        notice += &format!("{}\n", token.before.trim());
        token.before = "\n".into();
    }
    for kind in [Kind::InnerDoc, Kind::OuterDoc] {
        // As plain comments, which may stand anywhere.
        let as_plain =
            |doc: &Token| format!("{} {}\n", &doc.text[..2], doc.text[3..].trim_start_matches(' '));
        let docs: String =
            tokens[..top].iter().filter(|token| token.kind == kind).map(as_plain).collect();
        if is_licence(&docs) {
            notice += &docs;
        }
    }
    if !notice.is_empty() {
        let (kind, before, inner) = (Kind::Notice, "\n".into(), Vec::new());
        tokens.insert(0, Token { kind, before, text: notice, inner, ..tokens[0].clone() });
    }
}

/// Points `crate`, `$crate` and `pub(crate)` at the module `crate::{path}`.
pub fn point_at_own_module(root: &mut [Token], path: &str) {
    let mut called = Vec::new();
    macros_called(root, &mut called);
    repoint(root, path, &called, false);
}

fn macros_called(tokens: &[Token], called: &mut Vec<String>) {
    for (index, token) in tokens.iter().enumerate() {
        if calls_macro(tokens, index) {
            called.push(token.text.clone());
        } else if enclosing_macro(tokens, index) != Some("macro_rules") {
            macros_called(&token.inner, called);
        }
    }
}

/// In a macro that is written `for_callers`, a plain `crate` means the caller's.
fn repoint(tokens: &mut [Token], path: &str, called: &[String], for_callers: bool) {
    for index in 0..tokens.len() {
        let previous = tokens.text_before(index, 1);
        let is_exported = is_exported_macro_body(tokens, index);
        let for_callers = for_callers || is_exported && !called.iter().any(|name| name == previous);
        let inner = &tokens[index].inner;
        if previous == "pub" && [inner.text(0), inner.text(1)] == ["crate", ")"] && !for_callers {
            // Or the solution would see it, and could pick it over what it meant.
            tokens[index].inner[0].text = format!("in crate::{path}");
        } else if tokens.text(index) == "crate"
            && previous != "extern"
            && (previous == "$" || !for_callers)
        {
            tokens[index].text = format!("crate::{path}");
        } else {
            repoint(&mut tokens[index].inner, path, called, for_callers);
        }
    }
}
