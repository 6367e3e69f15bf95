//! Points a crate's paths at its libraries, which are now modules and not crates.

use crate::bundler::syntax::imports::{bindings, declared_in, Binding, Source};
use crate::bundler::syntax::token::{remove, render, Token, Tokens};
use crate::bundler::syntax::{
    enclosing_macro, find_attribute, has_next_segment, is_first_segment, item_start, items, lexer,
    passed_words,
};
use std::collections::{BTreeMap, BTreeSet};

pub const ROOT: &str = "crate::";

/// The place in the bundle where a library has become a module.
#[derive(Clone)]
pub struct Home {
    /// The index of its crate.
    pub index: usize,
    /// The path of the module that holds it, from `crate` to the last `::`.
    pub parent: String,
    pub module: String,
}

impl Home {
    /// `modules` has each crate's name as a module, and `wrapper` is the module around them.
    pub fn of_each(modules: &[String], wrapper: Option<&str>) -> Vec<Home> {
        let parent = match wrapper {
            Some(wrapper) => format!("{ROOT}{wrapper}::"),
            None => ROOT.into(),
        };
        let mut homes = Vec::new();
        for (index, module) in modules.iter().enumerate() {
            homes.push(Home { index, parent: parent.clone(), module: module.clone() });
        }
        homes
    }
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

struct Rewriter<'a> {
    homes: &'a BTreeMap<String, Home>,
    unhidden: &'a BTreeSet<String>,
    own_module: Option<&'a str>,
    used: BTreeSet<usize>,
}

/// Which ways to name one's own crate are meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Any,
    DollarCrate,
}

/// Points `crate`, `$crate` and `pub(crate)` at `module`, if the crate has become one.
pub fn point_at_own_module(tokens: &mut [Token], module: Option<&str>, spelling: Spelling) {
    let Some(path) = module else { return };
    for index in 0..tokens.len() {
        let previous = tokens.text_before(index, 1);
        let is_meant = previous == "$" || (spelling == Spelling::Any && previous != "extern");
        if previous == "pub" && tokens[index].inner.texts(0) == ["crate", ")"] {
            // Left as `pub(crate)`, the item would become visible to the solution, and could be
            // picked instead of another with its name.
            tokens[index].inner[0].text = match spelling {
                Spelling::Any => format!("in crate::{path}"),
                // An exported macro must have the same text for all its callers.
                Spelling::DollarCrate => "in crate".into(),
            };
        } else if tokens.text(index) == "crate" && is_meant {
            tokens[index].text = format!("crate::{path}");
        } else {
            point_at_own_module(&mut tokens[index].inner, module, spelling);
        }
    }
}

/// Adds an import to each module that hands a library's name to one of our macros.
pub fn import_passed(
    module: &mut Vec<Token>,
    is_macro: &impl Fn(&str) -> bool,
    is_library: &impl Fn(&str) -> bool,
) {
    let mut passed = BTreeSet::new();
    for item in items::list(module) {
        if module.text(item.keyword) == "mod" {
            let body = item.body(module);
            if !module[body].inner.is_empty() {
                import_passed(&mut module[body].inner, is_macro, is_library);
            }
        } else {
            let names = passed_words(&module[item.range], is_macro).into_iter();
            passed.extend(names.filter(|name| is_library(name)).map(String::from));
        }
    }
    for name in passed {
        if !bindings(module).iter().any(|binding| binding.name == name) {
            let import = format!("\n#[allow(unused_imports)]\nuse ::{name};");
            let import = lexer::invent(&import, &module[module.len() - 1]);
            lexer::append(module, import);
        }
    }
}

/// `homes` has each name by which the crate knows a library. Returns the crates that it uses.
pub fn point_at_libraries(
    root: &mut Vec<Token>,
    homes: &BTreeMap<String, Home>,
    unhidden: &BTreeSet<String>,
    own_module: Option<&str>,
) -> Vec<usize> {
    let scope = Scope { is_bundles_root: own_module.is_none(), ..Scope::default() };
    let mut rewriter = Rewriter { homes, unhidden, own_module, used: BTreeSet::new() };
    for index in (0..root.len()).rev() {
        let ["extern", "crate", name, ";"] = root.texts::<4>(index) else { continue };
        if let Some(home) = homes.get(name).filter(|home| scope.sees(name, home)) {
            // The module itself takes this item's place.
            rewriter.used.insert(home.index);
            let start = item_start(root, index);
            remove(root, start..index + 4);
        }
    }
    rewriter.rewrite(root, scope);
    rewriter.used.into_iter().collect()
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

impl Rewriter<'_> {
    fn rewrite(&mut self, tokens: &mut [Token], mut scope: Scope) {
        self.replace_extern_crates(tokens);
        let local = bindings(tokens);
        if declared_in(tokens).any(|import| import.is_glob() && import.origin() == "super") {
            scope.bindings.extend(scope.parent.clone());
        }
        for binding in local {
            let is_value = binding.source != Source::Item && self.unhidden.contains(&binding.name);
            if self.homes.contains_key(&binding.name) && !is_value {
                scope.bindings.push(binding);
            }
        }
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
                    if let Some(home) = self.homes.get(name) {
                        self.rewrite_path(tokens, index, &scope, home);
                    }
                }
            }
        }
    }

    /// The word at `index` is the name of the library at `home`, but may mean something else there.
    fn rewrite_path(&mut self, tokens: &mut [Token], index: usize, scope: &Scope, home: &Home) {
        let previous = tokens.text_before(index, 1);
        let name = tokens[index].text.clone();
        let is_imported = scope.in_import && previous != "as";
        let may_be_crate = is_imported || has_next_segment(tokens, index);
        if !is_first_segment(tokens, index) || !may_be_crate {
            return;
        }
        let is_absolute = previous == "::";
        let same_name =
            Vec::from_iter(scope.bindings.iter().filter(|binding| binding.name == name));
        let is_hidden = same_name.iter().any(|binding| binding.source != Source::Namesake);
        if is_hidden && !is_absolute {
            return;
        }
        self.used.insert(home.index);
        let is_in_scope = scope.sees(&name, home) || (!is_imported && !same_name.is_empty());
        if is_absolute {
            let colons = &mut tokens[index - 1];
            // `in::library` is legal, and must not become one word.
            let space = if colons.before.is_empty() && index > 1 { " " } else { "" };
            colons.text = format!("{space}{}", home.parent);
            tokens[index].text = home.module.clone();
        } else if scope.in_macro_body || !is_in_scope {
            tokens[index].text = format!("{}{}", home.parent, home.module);
        }
        if is_imported && home.module != name {
            keep_imported_name(&mut tokens[index..], &name);
        }
    }

    /// Turns `extern crate library` into `use ::library`, which is then rewritten like any import.
    fn replace_extern_crates(&self, tokens: &mut [Token]) {
        for index in 0..tokens.len() {
            let ["extern", "crate", name] = tokens.texts::<3>(index) else { continue };
            if self.homes.contains_key(name) {
                tokens[index + 1].text = "::".into();
            } else if name == "self" {
                // The program is still the crate, and so can go on naming itself.
                let Some(module) = self.own_module else { continue };
                tokens[index + 1].text = ROOT.into();
                tokens[index + 2].text = module.into();
            } else {
                continue;
            }
            take_macro_use(tokens, index);
            tokens[index].text = "use".into();
            tokens[index + 2].before.clear();
        }
    }
}

/// Puts a harmless attribute in place of the `macro_use` on the item whose keyword is at `keyword`.
/// Returns what followed its `#[`.
pub fn take_macro_use(tokens: &mut [Token], keyword: usize) -> Option<String> {
    let hash = find_attribute(tokens, keyword, "macro_use")?;
    let attribute = &mut tokens[hash + 1].inner;
    let text = render(attribute);
    attribute.drain(1..attribute.len() - 1);
    attribute[0].text = "allow(unused_imports)".into();
    Some(text)
}

/// Lets `use library` and `use library::{self}` bind `name`, though the module has another.
fn keep_imported_name(path: &mut [Token], name: &str) {
    let last = match path.texts::<2>(1) {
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
