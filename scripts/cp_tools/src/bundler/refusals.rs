//! Finds what cannot work, or should not be, in a single file that is built without cargo.

use super::cfg::walk_live;
use super::imports::{bindings, declared_at};
use super::syntax::{calls_macro, defined_macros, has_next_segment, is_first_segment};
use super::token::{walk, Token, Tokens};
use crate::Result;

/// Refuses the macros that look at the machine where they are compiled.
pub fn check_macros(tokens: &[Token]) -> Result<()> {
    let objection = |(call, input): (&Token, &[Token])| {
        let name = &*call.text;
        Some(call.error(&match name {
            "include" | "include_str" | "include_bytes" => {
                format!("`{name}!` needs a file that the judge will not have")
            }
            "env" | "option_env" if name == "env" || input.text(0).starts_with("\"CARGO") => {
                format!("`{name}!` needs a variable that the judge will not set")
            }
            _ => return None,
        }))
    };
    foreign_macro_calls(tokens).into_iter().find_map(objection).map_or(Ok(()), Err)
}

pub fn leftover_debugging(tokens: &[Token]) -> Vec<String> {
    let calls = foreign_macro_calls(tokens).into_iter().filter(|(call, _)| call.text == "dbg");
    calls.map(|(call, _)| call.error("`dbg!` is left in, and is slow on a judge too")).collect()
}

/// The name and the input of each call of a macro that the crate does not define.
fn foreign_macro_calls(tokens: &[Token]) -> Vec<(&Token, &[Token])> {
    let (own, mut calls) = (defined_macros(tokens), Vec::new());
    walk_live(tokens, &mut |list, index| {
        if calls_macro(list, index) && !own.contains(&list[index].text) {
            calls.push((&list[index], &*list[index + 2].inner));
        }
    });
    calls
}

/// The first place where a path or an import starts with `name`.
pub fn first_path_from<'a>(tokens: &'a [Token], name: &str) -> Option<&'a Token> {
    let mut found = None;
    walk_live(tokens, &mut |list, index| {
        let starts_path = list[index].name() == name
            && is_first_segment(list, index)
            && has_next_segment(list, index);
        if starts_path || declared_at(list, index).iter().any(|import| import.origin() == name) {
            found.get_or_insert(&list[index]);
        }
    });
    found
}

/// Whether an item, or an import from elsewhere, has that name somewhere.
pub fn is_shadowed(tokens: &[Token], name: &str) -> bool {
    let mut is_bound = false;
    walk(tokens, &mut |list, index| {
        is_bound |=
            index == 0 && bindings(list).iter().any(|it| it.name == name && it.origin != name);
    });
    is_bound
}
