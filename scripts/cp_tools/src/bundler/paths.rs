//! Points the solution's paths at the library, which is now a module and not a crate.

use super::syntax::{
    attribute, bindings, enclosing_macro, has_next_segment, is_first_segment, item_start, Binding,
};
use super::token::{remove, walk, Token, Tokens};
use super::LIBRARY;

/// Where the library's module goes.
pub struct Home {
    /// A module to hold it, if the solution's root has taken the library's name.
    pub wrapper: Option<String>,
}

impl Home {
    /// What to put before the library's name to reach it from anywhere.
    pub fn prefix(&self) -> String {
        self.wrapper.as_ref().map_or("crate::".into(), |wrapper| format!("crate::{wrapper}::"))
    }
}

#[derive(Clone, Default)]
struct Scope {
    /// The bindings visible here, and those that `use super::*` would add.
    bindings: Vec<Binding>,
    parent: Vec<Binding>,
    in_submodule: bool,
    /// A macro's body can be expanded in any module.
    in_macro_body: bool,
    in_import: bool,
}

struct Rewriter {
    home: Home,
    /// `extern crate cp_io as x` at the root makes `x` a crate name everywhere.
    aliases: Vec<String>,
    used: bool,
}

/// Returns `None` if the solution does not use the library.
pub fn point_at_library(root: &mut Vec<Token>) -> Option<Home> {
    let (mut aliases, mut used) = (Vec::new(), false);
    for index in (0..root.len()).rev() {
        match [0, 1, 2, 3, 4].map(|offset| root.text(index + offset)) {
            ["extern", "crate", LIBRARY, "as", alias] if alias != LIBRARY => {
                aliases.push(alias.into())
            }
            ["extern", "crate", LIBRARY, ";", _] => {
                // The module itself takes this item's place.
                let start = item_start(root, index);
                remove(root, start..index + 4);
                used = true;
            }
            _ => {}
        }
    }
    let taken = bindings(root).iter().any(|binding| binding.name == LIBRARY);
    let home = Home { wrapper: taken.then(|| unused_name(root)) };
    let mut rewriter = Rewriter { home, aliases, used };
    rewriter.rewrite(root, Scope::default());
    rewriter.used.then_some(rewriter.home)
}

fn unused_name(tokens: &[Token]) -> String {
    let mut words = Vec::new();
    walk(tokens, &mut |list, index| words.push(list.text(index)));
    let mut name = String::from("bundled");
    while words.contains(&&*name) {
        name.push('_');
    }
    name
}

impl Rewriter {
    fn rewrite(&mut self, tokens: &mut Vec<Token>, mut scope: Scope) {
        replace_extern_crates(tokens);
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
                    if let Some(inside) = scope_inside(tokens, index, &scope) {
                        self.rewrite(&mut tokens[index].inner, inside);
                    }
                }
                name if name == LIBRARY || self.aliases.iter().any(|alias| alias == name) => {
                    self.rewrite_path(tokens, index, &scope);
                }
                _ => {}
            }
        }
    }

    fn rewrite_path(&mut self, tokens: &mut [Token], index: usize, scope: &Scope) {
        let (previous, name) = (tokens.text_before(index, 1), tokens.text(index));
        let imported = scope.in_import && previous != "as";
        if !is_first_segment(tokens, index) || !(imported || has_next_segment(tokens, index)) {
            return;
        }
        let prefix = if name == LIBRARY { self.home.prefix() } else { "crate::".into() };
        if previous == "::" {
            let colons = &mut tokens[index - 1];
            // `in::cp_io` is legal, and must not become one word.
            let space = if colons.before.is_empty() && index > 1 { " " } else { "" };
            colons.text = format!("{space}{prefix}");
            self.used = true;
            return;
        }
        let mut same_name = scope.bindings.iter().filter(|binding| binding.name == name);
        if same_name.clone().any(|binding| binding.origin != name) {
            return;
        }
        self.used = true;
        let beside_module = !scope.in_submodule && self.home.wrapper.is_none();
        let in_scope = beside_module || !imported && same_name.next().is_some();
        if scope.in_macro_body || !in_scope {
            tokens[index].text.insert_str(0, &prefix);
        }
    }
}

/// The scope within the group at `index`; `None` if no path starts in there.
fn scope_inside(tokens: &[Token], index: usize, outside: &Scope) -> Option<Scope> {
    let mut scope = outside.clone();
    match enclosing_macro(tokens, index) {
        Some("stringify") => return None,
        Some("macro_rules") => scope.in_macro_body = true,
        _ if tokens.text_before(index, 1) == "::" => return None,
        _ if tokens.text_before(index, 2) == "mod" => {
            scope.parent = std::mem::take(&mut scope.bindings);
            scope.in_submodule = true;
        }
        _ => {}
    }
    Some(scope)
}

/// Turns `extern crate cp_io` into `use ::cp_io`, which is then rewritten like any import.
fn replace_extern_crates(tokens: &mut Vec<Token>) {
    while let Some(index) = (0..tokens.len())
        .find(|&index| [0, 1, 2].map(|i| tokens.text(index + i)) == ["extern", "crate", LIBRARY])
    {
        tokens[index].text = "use".into();
        tokens[index + 1].text = "::".into();
        tokens[index + 2].before.clear();
        let is_macro_use =
            |&i: &usize| attribute(tokens, i).is_some_and(|a| a.text(0) == "macro_use");
        if let Some(hash) = (item_start(tokens, index)..index).find(is_macro_use) {
            remove(tokens, hash..hash + 2);
        }
    }
}
