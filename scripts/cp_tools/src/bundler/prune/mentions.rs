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
                match [list.text_before(index, 1), list.text(index + 1)] {
                    ["::", _] | [".", "(" | "::" | "$"] => {
                        found.members.insert(token.name().into())
                    }
                    ["fn", _] => found.defined.insert(token.name().into()),
                    _ => false,
                };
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
fn path_at(tokens: &[Token], index: usize) -> Option<Path> {
    let is_first = match [3, 1].map(|distance| tokens.text_before(index, distance)) {
        [_, "." | "fn"] => false,
        ["$", "::"] => is_name(&tokens[index]),
        _ => is_first_segment(tokens, index),
    };
    let is_segment = |pair: &&[Token]| pair.text(0) == "::" && is_name(&pair[1]);
    let later = tokens[index + 1..].chunks_exact(2).take_while(is_segment).map(|pair| &pair[1]);
    is_first.then(|| [&tokens[index]].into_iter().chain(later).map(Segment::of).collect())
}

/// The words between braces, as in `"{MODULUS:WIDTH$}"`.
fn format_arguments(literal: &str) -> impl Iterator<Item = &str> {
    let placeholders = literal.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let words =
        placeholders.flat_map(|inside| inside.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()))
}

/// The paths of the types and traits that an `impl` or a `type` is about. `tokens` start after the
/// keyword `impl`, or after the name of the `type`. Generic parameters and their bounds are left
/// out. So are a type's arguments, except in a trait's `impl`, because a call such as
/// `Graph::new()` can use them without naming them.
pub fn subjects(tokens: &[Token]) -> Vec<Path> {
    let is_generic = tokens.text(0) == "<";
    let start = if is_generic { angles_length(tokens).unwrap_or(tokens.len()) } else { 0 };
    let generics = with_angles(&tokens[..start]).zip(tokens.iter().skip(1));
    let firsts = generics.filter(|((it, open), _)| *open == 1 && matches!(&*it.text, "<" | ","));
    let parameters = Vec::from_iter(firsts.map(|(_, parameter)| &*parameter.text));
    let tokens = tokens[start..].split(|token| token.text == "where").next().unwrap_or_default();
    let is_of_trait = tokens.iter().any(|token| token.text == "for");
    let mut paths = Vec::new();
    for side in tokens.split(|token| matches!(&*token.text, "for" | "=" | ";")) {
        // A projection such as `<A as Trait>::Output`, or a macro, may stand for any type.
        let is_plain = is_of_trait && !walk(side).any(|(it, at)| matches!(it.text(at), "as" | "!"));
        let head = side.split(|token| token.text == "<").next();
        let head = head.filter(|head| head.iter().all(|it| is_name(it) || it.text == "::"));
        paths.extend(paths_in(if is_plain { side } else { head.unwrap_or_default() }));
    }
    paths.retain(|path| !parameters.contains(&path[0].name()));
    paths
}
