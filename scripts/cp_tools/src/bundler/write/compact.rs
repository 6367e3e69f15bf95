//! Takes the comments and the indentation out of a library, for a bundle that is too large.
//! Names and line breaks stay, because Codeforces forbids obfuscation.

use crate::bundler::read::is_licence;
use crate::bundler::syntax::token::{edit_lists, Token};

/// Only the gaps between tokens change, so a string literal cannot.
pub fn compact(library: &mut Vec<Token>) {
    edit_lists(library, &mut |list| {
        for token in list.iter_mut().filter(|token| !is_licence(&token.before)) {
            token.before = compact_gap(&token.before);
        }
    });
}

/// A line that held only a comment goes with it, and an empty line stays.
fn compact_gap(gap: &str) -> String {
    if let [_, whole_lines @ .., _] = &Vec::from_iter(gap.split('\n'))[..] {
        let empty_lines = whole_lines.iter().filter(|line| line.trim().is_empty()).count();
        "\n".repeat(1 + empty_lines)
    } else if gap.trim().is_empty() {
        gap.into()
    } else {
        " ".into()
    }
}
