//! Points a crate's paths at its libraries, which are now modules and not crates.

use super::imports::{bindings, Binding};
use super::syntax::{
    enclosing_macro, find_attribute, has_next_segment, is_first_segment, item_start,
};
use super::token::{remove, Token, Tokens};
use std::collections::{BTreeMap, BTreeSet};

const ROOT: &str = "crate::";

/// Where a library has gone.
#[derive(Clone)]
pub struct Home {
    /// The path of the module that holds it, from `crate` to the last `::`.
    pub parent: String,
    pub module: String,
}

#[derive(Clone, Default)]
struct Scope {
    /// The bindings visible here, and those that `use super::*` would add.
    bindings: Vec<Binding>,
    parent: Vec<Binding>,
    is_bundles_root: bool,
    /// A macro's body can be expanded in any module.
    in_macro_body: bool,
    in_import: bool,
}

struct Rewriter {
    homes: BTreeMap<String, Home>,
    /// A library's macros may call it by the name that its users have for it.
    own_name: Option<(String, Home)>,
    used: BTreeSet<String>,
}

/// `homes` has each name by which the crate knows a library, and `own` the name and
/// the home of the crate if it is one itself. Returns the names that it uses.
pub fn point_at_libraries(
    root: &mut Vec<Token>,
    homes: BTreeMap<String, Home>,
    own: Option<(String, Home)>,
) -> BTreeSet<String> {
    let own_prefix =
        own.as_ref().map_or(ROOT.into(), |(_, home)| format!("{}{}::", home.parent, home.module));
    let scope = Scope { is_bundles_root: own.is_none(), ..Scope::default() };
    let mut rewriter = Rewriter { homes, own_name: own, used: BTreeSet::new() };
    for index in (0..root.len()).rev() {
        let ["extern", "crate", name, next, alias] =
            [0, 1, 2, 3, 4].map(|offset| root.text(index + offset))
        else {
            continue;
        };
        let home = rewriter.homes.get(name);
        if next == "as" && alias != name && (home.is_some() || name == "self") {
            // At the root this makes the alias a crate's name everywhere.
            let home = Home { parent: own_prefix.clone(), module: alias.into() };
            rewriter.homes.insert(alias.into(), home);
        } else if next == ";" && home.is_some_and(|home| scope.sees(name, home)) {
            // The module itself takes this item's place.
            rewriter.used.insert(name.into());
            let start = item_start(root, index);
            remove(root, start..index + 4);
        }
    }
    rewriter.rewrite(root, scope);
    rewriter.used
}

impl Scope {
    /// Whether the library's module stands right here, under this name.
    fn sees(&self, name: &str, home: &Home) -> bool {
        self.is_bundles_root && home.parent == ROOT && home.module == name
    }

    /// The scope within the group at `index`; `None` if no path starts in there.
    fn inside(&self, tokens: &[Token], index: usize) -> Option<Scope> {
        let mut scope = self.clone();
        if enclosing_macro(tokens, index) == Some("macro_rules") {
            scope.in_macro_body = true;
        } else if tokens.text_before(index, 1) == "::" {
            return None;
        } else if tokens.text_before(index, 2) == "mod" {
            scope.parent = std::mem::take(&mut scope.bindings);
            scope.is_bundles_root = false;
        }
        Some(scope)
    }
}

impl Rewriter {
    fn rewrite(&mut self, tokens: &mut [Token], mut scope: Scope) {
        self.replace_extern_crates(tokens);
        let local = bindings(tokens);
        if local.iter().any(|binding| binding.name == "*" && binding.origin == "super") {
            scope.bindings.extend(scope.parent.clone());
        }
        scope.bindings.extend(local);
        for index in 0..tokens.len() {
            match tokens.text(index) {
                "use" => scope.in_import = true,
                ";" | "<" => scope.in_import = false,
                "(" | "[" | "{" => {
                    if let Some(inside) = scope.inside(tokens, index) {
                        self.rewrite(&mut tokens[index].inner, inside);
                    }
                }
                name => {
                    let own =
                        self.own_name.as_ref().filter(|own| scope.in_macro_body && own.0 == name);
                    if let Some(home) = self.homes.get(name).or(own.map(|own| &own.1)).cloned() {
                        self.rewrite_path(tokens, index, &scope, &home);
                    }
                }
            }
        }
    }

    fn rewrite_path(&mut self, tokens: &mut [Token], index: usize, scope: &Scope, home: &Home) {
        let (previous, name) = (tokens.text_before(index, 1), tokens[index].text.clone());
        let imported = scope.in_import && previous != "as";
        if !is_first_segment(tokens, index) || !(imported || has_next_segment(tokens, index)) {
            return;
        }
        let mut same_name = scope.bindings.iter().filter(|binding| binding.name == name);
        if previous != "::" && same_name.clone().any(|binding| binding.origin != name) {
            return;
        }
        self.used.insert(name.clone());
        let in_scope = scope.sees(&name, home) || !imported && same_name.next().is_some();
        if previous == "::" {
            let colons = &mut tokens[index - 1];
            // `in::library` is legal, and must not become one word.
            let space = if colons.before.is_empty() && index > 1 { " " } else { "" };
            colons.text = format!("{space}{}", home.parent);
            tokens[index].text = home.module.clone();
        } else if scope.in_macro_body || !in_scope {
            tokens[index].text = format!("{}{}", home.parent, home.module);
        }
        if imported && home.module != name {
            keep_imported_name(&mut tokens[index..], &name);
        }
    }

    /// Turns `extern crate library` into `use ::library`, which is then rewritten like any import.
    fn replace_extern_crates(&self, tokens: &mut [Token]) {
        for index in 0..tokens.len() {
            let ["extern", "crate", name] = [0, 1, 2].map(|offset| tokens.text(index + offset))
            else {
                continue;
            };
            let [colons, name] = match &self.own_name {
                Some((_, home)) if name == "self" => [home.parent.clone(), home.module.clone()],
                _ if self.homes.contains_key(name) => ["::".into(), name.into()],
                _ => continue,
            };
            if let Some(hash) = find_attribute(tokens, index, "macro_use") {
                let attribute = &mut tokens[hash + 1].inner;
                attribute.drain(1..attribute.len() - 1);
                attribute[0].text = "allow(unused_imports)".into();
            }
            (tokens[index].text, tokens[index + 1].text, tokens[index + 2].text) =
                ("use".into(), colons, name);
            tokens[index + 2].before.clear();
        }
    }
}

/// Lets `use library` and `use library::{self}` bind `name`, though the module has another.
fn keep_imported_name(path: &mut [Token], name: &str) {
    let last = match [path.text(1), path.text(2)] {
        ["::", "{"] => {
            let list = &mut path[2].inner;
            let position =
                (0..list.len()).find(|&at| list.text(at) == "self" && list.text(at + 1) != "as");
            position.map(|at| &mut list[at])
        }
        ["::" | "as", _] => None,
        _ => Some(&mut path[0]),
    };
    if let Some(last) = last {
        last.text += &format!(" as {name}");
    }
}
