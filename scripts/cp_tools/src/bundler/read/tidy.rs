//! Makes a library's crate fit to be a module.

use super::macro_rules;
use crate::bundler::syntax::items::after_preamble;
use crate::bundler::syntax::token::{edit_lists, remove, words, Kind, Token, Tokens};
use crate::bundler::syntax::{
    attribute, calls_bare_macro, enclosing_macro, find_attribute, inner_attribute,
    is_exported_macro_body, lexer,
};

const LICENCE_WORDS: &[&str] =
    &["copyright", "licence", "license", "(c) ", "©", "public domain", "author", "permission"];

/// Removes docs, lint levels and the attributes that only a crate may have, and keeps licences.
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
            } else if enclosing_macro(tokens, index) == Some("macro_rules") {
                macro_rules::tidy(&mut tokens[index].inner);
                if is_exported_macro_body(tokens, index) {
                    qualify_inner_macros(tokens, index);
                }
            }
            index += 1;
        }
    }
}

/// Whether an attribute with these contents is of no use to the judge's compiler.
fn is_needless(inside: &[Token]) -> bool {
    match words(inside)[..] {
        ["doc" | "deny" | "forbid" | "warn", ..] => true,
        ["allow", ref lints @ ..] => lints.chunks(2).all(|path| path[0] == "clippy"),
        _ => false,
    }
}

pub fn is_licence(comments: &str) -> bool {
    let comments = comments.to_lowercase();
    LICENCE_WORDS.iter().any(|word| comments.contains(word))
}

/// Turns the comments at the top of a module into a notice, if they speak of a licence.
fn set_licence_apart(tokens: &mut Vec<Token>) {
    let preamble = after_preamble(tokens);
    let docs = tokens[preamble..].iter().take_while(|token| token.kind == Kind::OuterDoc);
    let top = preamble + docs.count();
    let mut notice = String::new();
    for token in tokens[..=top].iter_mut().filter(|token| is_licence(&token.before)) {
        notice += &format!("{}\n", token.before.trim());
        token.before = "\n".into();
    }
    for kind in [Kind::InnerDoc, Kind::OuterDoc] {
        let docs = tokens[..top].iter().filter(|token| token.kind == kind);
        let docs: String = docs.map(as_plain_comment).collect();
        if is_licence(&docs) {
            notice += &docs;
        }
    }
    if !notice.is_empty() {
        let file = tokens[0].file.clone();
        let line = tokens[0].line;
        let before = "\n".into();
        tokens.insert(
            0,
            Token { kind: Kind::Notice, before, text: notice, inner: Vec::new(), file, line },
        );
    }
}

/// A plain comment may stand anywhere. It lacks the third character, as `//` does of `//!`.
fn as_plain_comment(doc: &Token) -> String {
    format!("{} {}\n", &doc.text[..2], doc.text[3..].trim_start_matches(' '))
}

/// Spells out what `local_inner_macros` stands for, as the macros will get other names.
fn qualify_inner_macros(tokens: &mut [Token], body: usize) {
    let Some(hash) = find_attribute(tokens, body - 3, "macro_export") else { return };
    let attribute = &mut tokens[hash + 1].inner;
    if attribute.text(1) != "(" {
        return;
    }
    attribute.remove(1);
    edit_lists(&mut tokens[body].inner, &mut |list| {
        for index in (0..list.len()).rev() {
            if calls_bare_macro(list, index) {
                let mut path = lexer::invent("$crate::", &list[index]);
                path[0].before = std::mem::take(&mut list[index].before);
                list.splice(index..index, path);
            }
        }
    });
}
