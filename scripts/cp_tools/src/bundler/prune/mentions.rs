//! The ways in which some code may refer to items.

use crate::bundler::syntax::imports::Segment;
use crate::bundler::syntax::token::{walk, Kind, Token, Tokens};
use crate::bundler::syntax::{angles_length, calls_macro, is_first_segment, is_name, with_angles};
use std::collections::BTreeSet;

pub type Path = Vec<Segment>;

#[derive(Default)]
pub struct Mentions {
    /// A local variable counts too, and mostly leads nowhere.
    pub paths: BTreeSet<Path>,
    /// The names of methods and associated constants.
    pub members: BTreeSet<String>,
    /// The functions that it defines, which may stand in for a trait's own.
    pub defined: BTreeSet<String>,
    pub calls: Vec<Call>,
}

pub struct Call {
    pub path: Path,
    pub passed: BTreeSet<Path>,
}

impl Mentions {
    pub fn of(tokens: &[Token]) -> Self {
        let mut found = Mentions::default();
        for (list, index) in walk(tokens) {
            let token = &list[index];
            if token.kind == Kind::Literal {
                let names = format_arguments(&token.text);
                found.paths.extend(names.map(|name| vec![Segment::Word(name.into())]));
            } else if token.kind == Kind::Word {
                let previous = list.text_before(index, 1);
                // Without one of these, a name after a dot is a field's.
                let may_be_called = matches!(list.text(index + 1), "(" | "::" | "$");
                if previous == "::" || (previous == "." && may_be_called) {
                    found.members.insert(token.name().into());
                } else if previous == "fn" {
                    found.defined.insert(token.name().into());
                }
            }
            let Some(path) = path_at(list, index) else { continue };
            let last = index + 2 * (path.len() - 1);
            if calls_macro(list, last) {
                found.calls.push(Call { path, passed: paths_in(&list[last + 2].inner) });
            } else {
                found.paths.insert(path);
            }
        }
        found
    }
}

pub fn paths_in(tokens: &[Token]) -> BTreeSet<Path> {
    walk(tokens).filter_map(|(list, index)| path_at(list, index)).collect()
}

/// The path that starts at `index`. In a macro's `$module::name`, one starts at the name.
fn path_at(tokens: &[Token], mut index: usize) -> Option<Path> {
    let is_first = match tokens.text_before(index, 1) {
        "." | "fn" => false,
        "::" if tokens.text_before(index, 3) == "$" => is_name(&tokens[index]),
        _ => is_first_segment(tokens, index),
    };
    if !is_first {
        return None;
    }
    let mut path = vec![Segment::of(&tokens[index])];
    while tokens.text(index + 1) == "::" && tokens.get(index + 2).is_some_and(is_name) {
        index += 2;
        path.push(Segment::of(&tokens[index]));
    }
    Some(path)
}

/// The words between braces, as in `"{MODULUS:WIDTH$}"`.
fn format_arguments(literal: &str) -> impl Iterator<Item = &str> {
    let placeholders = literal.split('{').skip(1).filter_map(|rest| rest.split_once('}'));
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let words = placeholders.flat_map(move |(inside, _)| inside.split(is_gap));
    words.map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()))
}

/// The paths of the types and traits that an `impl` or a `type` is about. `tokens` start after the
/// keyword `impl`, or after the name of the `type`. Generic parameters and their bounds are left
/// out. So are a type's arguments, except in a trait's `impl`, because a call such as
/// `Graph::new()` can use them without naming them.
pub fn subjects(tokens: &[Token]) -> Vec<Path> {
    let is_generic = tokens.text(0) == "<";
    let length = if is_generic { angles_length(tokens).unwrap_or(tokens.len()) } else { 0 };
    let mut parameters = Vec::new();
    for (index, (token, open)) in with_angles(&tokens[..length]).enumerate() {
        if open == 1 && matches!(&*token.text, "<" | ",") {
            parameters.push(tokens.text(index + 1));
        }
    }
    let header = tokens[length..].split(|token| token.text == "where").next().unwrap_or_default();
    let is_of_trait = header.iter().any(|token| token.text == "for");
    let mut paths = Vec::new();
    for side in header.split(|token| matches!(&*token.text, "for" | "=" | ";")) {
        // A projection such as `<A as Trait>::Output`, or a macro, may stand for any type.
        let may_be_any = walk(side).any(|(list, index)| matches!(list.text(index), "as" | "!"));
        let head = side.split(|token| token.text == "<").next().unwrap_or_default();
        if is_of_trait && !may_be_any {
            paths.extend(paths_in(side));
        } else if head.iter().all(|token| is_name(token) || token.text == "::") {
            paths.extend(paths_in(head));
        }
    }
    paths.retain(|path| !parameters.contains(&path[0].name()));
    paths
}
