//! Removes doc comments and test modules from what a library's macro gives.
//!
//! The code finds its way by counting tokens. A bracket with all that it encloses is one token,
//! which reads as the opening bracket. In this output of a rule, each token has its index below it:
//!
//! ```text
//! $  (impl Zero for $t {})  *  #  [cfg(test)]  mod  $  name  { .. }
//! 0  1                      2  3  4            5    6  7     8
//! ```
//!
//! The test module is 3 to 8. Its name takes two tokens, as it is a variable. The three tokens in
//! front of it are a repetition, whose inside ends with an item and then with its closing bracket.

use crate::bundler::syntax::token::{remove, walk, words, Kind, Token, Tokens};
use crate::bundler::syntax::{attribute, item_start, outer_attributes};
use std::collections::BTreeSet;
use std::ops::Range;

pub fn tidy(rules: &mut [Token]) {
    for index in 0..rules.len() {
        if rules.text_before(index, 1) == "=>" {
            tidy_output(&mut rules[index].inner, false);
        }
    }
}

fn tidy_output(tokens: &mut Vec<Token>, is_repeated: bool) {
    let mut index = 0;
    while index < tokens.len() {
        // rustc refuses a repetition that has lost the variable by which it repeats.
        let may_go = |module: &Range<usize>| {
            let rest = [&tokens[..module.start], &tokens[module.end..]].concat();
            !is_repeated || variables(&rest) == variables(tokens)
        };
        if let Some(module) = test_module_at(tokens, index).filter(may_go) {
            remove(tokens, module);
        } else if matches!(tokens[index].kind, Kind::OuterDoc | Kind::InnerDoc) {
            remove(tokens, index..index + 1);
        } else {
            let previous = tokens.text_before(index, 1);
            // What follows `!` is the input of another macro, which may insist on its docs.
            if previous != "!" {
                let is_repeated = is_repeated || previous == "$";
                tidy_output(&mut tokens[index].inner, is_repeated);
            }
            index += 1;
        }
    }
}

/// The module under `#[cfg(test)]` whose attributes start at `index`.
fn test_module_at(tokens: &[Token], index: usize) -> Option<Range<usize>> {
    if attribute(tokens, index).is_none() || !ends_with_an_item(&tokens[..index]) {
        return None;
    }
    let keyword = (index..tokens.len()).find(|&at| tokens.text(at) == "mod")?;
    let name_length = if tokens.text(keyword + 1) == "$" { 2 } else { 1 };
    let body = keyword + 1 + name_length;
    let is_test = outer_attributes(tokens, keyword).any(|inside| words(inside) == ["cfg", "test"]);
    if !is_test || item_start(tokens, keyword) != index || tokens.text(body) != "{" {
        return None;
    }
    Some(index..body + 1)
}

/// Tokens that do not end with a whole item may end with attributes of the test module. Those would
/// pass to the next item if the module were removed.
fn ends_with_an_item(tokens: &[Token]) -> bool {
    match tokens {
        [.., dollar, repeated, _] if dollar.text == "$" && repeated.text == "(" => {
            ends_with_an_item(&repeated.inner[..repeated.inner.len() - 1])
        }
        _ => matches!(tokens.text_before(tokens.len(), 1), "" | ";" | "{"),
    }
}

fn variables(tokens: &[Token]) -> BTreeSet<&str> {
    let marked = walk(tokens).filter(|&(list, index)| list.text_before(index, 1) == "$");
    let names = marked.map(|(list, index)| list.text(index));
    names.filter(|name| !matches!(*name, "(" | "crate")).collect()
}
