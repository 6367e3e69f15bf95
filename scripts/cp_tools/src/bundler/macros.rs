//! Keeps macros working once their crates are modules.
//!
//! `#[macro_export]` puts a macro at the root of the bundle, where the solution may import
//! that very name. So the macro `m` of the library `lib` is defined as `lib_m`, and the
//! library's module offers it as `m`.

use super::crates::Crate;
use super::items::{self, Item};
use super::syntax::{calls_bare_macro, defined_macros, find_attribute, is_exported_macro_body};
use super::token::{render, words, Token, Tokens};
use std::collections::BTreeMap;

/// Each exported macro's name, and the one that it has in the bundle.
pub type Exports = BTreeMap<String, String>;

/// Renames the exported macros of a library, and returns them with the declarations
/// that offer them under their old names.
pub fn export(root: &mut [Token], mut new_name: impl FnMut(&str) -> String) -> (Exports, String) {
    let (mut exports, mut declarations) = (Exports::new(), String::new());
    for_each_export(root, "", &mut |name, conditions| {
        let renamed = exports.entry(name.text.clone()).or_insert_with(|| new_name(name.name()));
        declarations += &format!("{conditions}pub use crate::{renamed} as {};\n", name.text);
        name.text = renamed.clone();
    });
    (exports, declarations)
}

/// Calls `visit` with the name of each, and the `cfg` attributes that it depends on.
fn for_each_export(
    tokens: &mut [Token],
    outer_conditions: &str,
    visit: &mut impl FnMut(&mut Token, &str),
) {
    for item in items::split(tokens).0 {
        let conditions = outer_conditions.to_string() + &conditions_of(tokens, &item);
        if tokens.text(item.keyword) == "mod" {
            for_each_export(&mut tokens[item.body(tokens)].inner, &conditions, visit);
        } else if let Some(hash) = find_attribute(tokens, item.keyword, "macro_export") {
            // `local_inner_macros` would look for the old names at the root.
            let attribute = &mut tokens[hash + 1].inner;
            attribute.drain(1..attribute.len() - 1);
            visit(&mut tokens[item.keyword + 2], &conditions);
        }
    }
}

fn conditions_of(tokens: &[Token], item: &Item) -> String {
    let conditions = item.attributes(tokens).filter(|inside| inside.text(0) == "cfg");
    conditions.map(|inside| format!("#[{}\n", render(inside))).collect()
}

/// Gives a path to each call by a bare name that would now find another macro, or none.
/// `exports` has an entry for each crate.
pub fn resolve_calls(crates: &mut [Crate], exports: &[Exports]) {
    let solutions_macros = defined_macros(&crates[0].tokens);
    for index in 0..crates.len() {
        let user = &crates[index];
        let mut paths = BTreeMap::new();
        // The solution comes first in the file, so its macros would hide others from the libraries.
        for name in solutions_macros.iter().filter(|_| index > 0) {
            let imported = user.externs.values().find_map(|&library| exports[library].get(name));
            let path =
                imported.map_or(format!("::std::{name}"), |renamed| format!("crate::{renamed}"));
            paths.insert(name.clone(), Route { path, holds_for_callers: false });
        }
        for (name, renamed) in macro_use(user, crates, exports).into_iter().chain(&exports[index]) {
            paths.insert(
                name.clone(),
                Route { path: format!("crate::{renamed}"), holds_for_callers: true },
            );
        }
        for own in defined_macros(&user.tokens) {
            paths.remove(&own);
        }
        let externs = Vec::from_iter(user.externs.keys().cloned());
        reroute(&mut crates[index].tokens, &paths, &externs, false);
    }
}

struct Route {
    path: String,
    /// Within an exported macro, other bare names mean what they mean to its caller.
    holds_for_callers: bool,
}

/// The macros that `#[macro_use] extern crate` brings in.
fn macro_use<'a>(
    user: &Crate,
    crates: &[Crate],
    exports: &'a [Exports],
) -> Vec<(&'a String, &'a String)> {
    let (root, mut found) = (&user.tokens, Vec::new());
    for index in (0..root.len()).filter(|&index| root.text(index) == "extern") {
        let attribute = find_attribute(root, index, "macro_use");
        let (Some(hash), Some(&library)) = (attribute, user.externs.get(root.text(index + 2)))
        else {
            continue;
        };
        let listed = &words(&root[hash + 1].inner)[1..];
        // It may pass on the macros of its own libraries.
        let mentioned = words(&crates[library].tokens);
        let inner = crates[library].externs.values().flat_map(|&inner| &exports[inner]);
        let passed_on = inner.filter(|(name, _)| mentioned.contains(&name.as_str()));
        let offered = passed_on.chain(&exports[library]);
        found.extend(
            offered.filter(|(name, _)| listed.is_empty() || listed.contains(&name.as_str())),
        );
    }
    found
}

fn reroute(
    tokens: &mut [Token],
    routes: &BTreeMap<String, Route>,
    externs: &[String],
    in_export: bool,
) {
    for index in 0..tokens.len() {
        let [previous, name, next] =
            [tokens.text_before(index, 1), tokens.text(index), tokens.text(index + 1)];
        let is_imported = previous == "use" && next != "::" && !externs.iter().any(|it| it == name);
        match routes.get(name).filter(|route| route.holds_for_callers || !in_export) {
            Some(route) if calls_bare_macro(tokens, index) => {
                tokens[index].text = route.path.clone()
            }
            Some(route) if is_imported && route.holds_for_callers => {
                let rename = if next == "as" { String::new() } else { format!(" as {name}") };
                tokens[index].text = format!("{}{rename}", route.path);
            }
            _ => {}
        }
        let in_export = in_export || is_exported_macro_body(tokens, index);
        reroute(&mut tokens[index].inner, routes, externs, in_export);
    }
}
