//! Turns the library's crate into a module at the end of the bundle.

use super::paths::Home;
use super::syntax::{defined_macros, enclosing_macro};
use super::token::{remove, render, Kind, Token, Tokens};
use super::LIBRARY;

pub fn as_module(mut tokens: Vec<Token>, home: &Home, solution: &[Token]) -> String {
    // The solution's macros come first in the file, and would hide std's from the library.
    let (mut hidden, own) = (defined_macros(solution), defined_macros(&tokens));
    hidden.retain(|name| !own.contains(name));
    adapt(&mut tokens, &(home.prefix() + LIBRARY), &hidden);
    let mut module = format!("pub mod {LIBRARY} {{\n{}\n}}\n", render(&tokens).trim());
    if let Some(wrapper) = &home.wrapper {
        module = format!("mod {wrapper} {{\n{module}}}\n");
    }
    format!("\n#[allow(dead_code, missing_docs)]\n{module}")
}

fn adapt(tokens: &mut Vec<Token>, own_path: &str, hidden_macros: &[String]) {
    let mut index = 0;
    while index < tokens.len() {
        if matches!(tokens[index].kind, Kind::OuterDoc | Kind::InnerDoc) {
            remove(tokens, index..index + 1);
            continue;
        }
        let is_hidden = |name: &str| hidden_macros.iter().any(|hidden| hidden == name);
        if tokens.text(index) == "crate" && tokens.text(index + 1) == "::" {
            tokens[index].text = own_path.into();
        } else if tokens.text(index + 1) == "!"
            && tokens.text_before(index, 1) != "::"
            && enclosing_macro(tokens, index + 2).is_some_and(is_hidden)
        {
            tokens[index].text.insert_str(0, "::std::");
        }
        adapt(&mut tokens[index].inner, own_path, hidden_macros);
        index += 1;
    }
}
