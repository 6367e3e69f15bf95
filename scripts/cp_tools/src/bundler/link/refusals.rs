//! Finds what cannot work, or should not be, in a single file that is built without cargo.

use crate::bundler::read::Crate;
use crate::bundler::syntax::cfg::walk_live;
use crate::bundler::syntax::imports::all_bindings;
use crate::bundler::syntax::token::{walk, Token, Tokens};
use crate::bundler::syntax::{calls_macro, macro_definitions};
use crate::bundler::syntax::{has_next_segment, is_first_segment, path_starts};
use crate::Result;

/// Refuses a crate that the file cannot hold, and the macros that look at the machine
/// where they are compiled.
pub fn check(each: &Crate) -> Result<()> {
    let named = path_starts(&each.tokens);
    let shadowed = all_bindings(&each.tokens);
    for (name, cause) in &each.unavailable {
        match named.get(name) {
            Some(place) if !shadowed.contains(name) => return Err(place.error(cause)),
            _ => {}
        }
    }
    for (call, input) in foreign_macro_calls(&each.tokens) {
        let needed = match &*call.text {
            "include" | "include_str" | "include_bytes" => "a file that the judge will not have",
            "option_env" if !input.text(0).starts_with("\"CARGO") => continue,
            "env" | "option_env" => "a variable that the judge will not set",
            _ => continue,
        };
        return Err(call.error(&format!("`{}!` needs {needed}", call.text)));
    }
    Ok(())
}

/// A warning for each unavailable crate that the source names where `check` lets it pass, as under
/// a `cfg`. A manifest often lists many more, which do no harm.
pub fn crates_left_out(each: &Crate) -> Vec<String> {
    let mut warnings = Vec::new();
    for (name, cause) in &each.unavailable {
        let starts_a_path = |(list, index): (&[Token], usize)| {
            list[index].name() == name
                && has_next_segment(list, index)
                && is_first_segment(list, index)
        };
        if walk(&each.tokens).any(starts_a_path) {
            warnings.push(format!("left out of the bundle: {cause}"));
        }
    }
    warnings
}

pub fn leftover_debugging(each: &Crate) -> Vec<String> {
    let mut warnings = Vec::new();
    for (call, _) in foreign_macro_calls(&each.tokens) {
        if call.text == "dbg" {
            warnings.push(call.error("`dbg!` is left in, and is slow on a judge too"));
        }
    }
    warnings
}

/// The name and the input of each call of a macro that the crate does not define.
fn foreign_macro_calls(tokens: &[Token]) -> Vec<(&Token, &[Token])> {
    let own = macro_definitions(tokens);
    let is_own = |name: &str| own.iter().any(|definition| definition.name.text == name);
    let mut calls = Vec::new();
    for (list, index) in walk_live(tokens) {
        if calls_macro(list, index) && !is_own(list.text(index)) {
            calls.push((&list[index], &*list[index + 2].inner));
        }
    }
    calls
}
