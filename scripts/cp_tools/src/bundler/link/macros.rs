//! Keeps macros working once their crates are modules.
//!
//! `#[macro_export]` puts a macro at the root of the bundle, where the solution may import
//! that very name. So the macro `m` of the library `lib` is defined as `lib_m`, and the
//! library's module offers it as `m`.

use super::paths::Home;
use crate::bundler::read::Crate;
use crate::bundler::syntax::imports::{declared_in, Name};
use crate::bundler::syntax::items;
use crate::bundler::syntax::token::{render, walk, words, Token, Tokens};
use crate::bundler::syntax::{
    calls_bare_macro, calls_macro, find_attribute, lexer, macro_definitions, passed_words,
    reachable,
};
use std::collections::{BTreeMap, BTreeSet};

pub struct Export {
    pub author: usize,
    pub name: Token,
    new_name: String,
    /// The `cfg` attributes that it depends on.
    conditions: String,
    pub rules: Vec<Token>,
}

impl Export {
    /// The path that leads to it from anywhere in the bundle.
    fn path(&self) -> String {
        format!("crate::{}", self.new_name)
    }
}

/// Renames the exported macros of a library, and takes their rules out.
pub fn take_exports(
    root: &mut [Token],
    author: usize,
    mut rename: impl FnMut(&str) -> String,
) -> Vec<Export> {
    let mut exports: Vec<Export> = Vec::new();
    for_each_export(root, "", &mut |name, rules, conditions| {
        let namesake = exports.iter().find(|export| export.name.text == name.text);
        // Definitions of one macro under different `cfg`s must keep one name.
        let new_name = match namesake {
            Some(namesake) => namesake.new_name.clone(),
            None => rename(name.name()),
        };
        exports.push(Export {
            author,
            name: name.clone(),
            new_name: new_name.clone(),
            conditions: conditions.into(),
            rules: std::mem::take(rules),
        });
        name.text = new_name;
    });
    exports
}

/// Puts the rules back, and offers each macro under its old name.
pub fn restore_exports<'a>(root: &mut Vec<Token>, mut exports: impl Iterator<Item = &'a Export>) {
    let mut offers = Vec::new();
    for_each_export(root, "", &mut |_, rules, _| {
        let Some(export) = exports.next() else { return };
        *rules = export.rules.clone();
        let Export { name, conditions, .. } = export;
        let offer = format!("\n{conditions}pub use {} as {};", export.path(), name.text);
        offers.extend(lexer::invent(&offer, name));
    });
    lexer::append(root, offers);
}

/// `visit` gets each exported macro's name, its rules, and the `cfg`s on it and on its modules.
fn for_each_export(
    tokens: &mut [Token],
    outer_conditions: &str,
    visit: &mut impl FnMut(&mut Token, &mut Vec<Token>, &str),
) {
    for item in items::list(tokens) {
        let mut conditions = outer_conditions.to_string();
        for inside in item.attributes(tokens).filter(|inside| inside.text(0) == "cfg") {
            conditions += &format!("#[{}\n", render(inside));
        }
        let is_exported = find_attribute(tokens, item.keyword, "macro_export").is_some();
        if tokens.text(item.keyword) == "mod" {
            for_each_export(&mut tokens[item.body(tokens)].inner, &conditions, visit);
        } else if tokens.text(item.keyword) == "macro_rules" && is_exported {
            if let [_, _, name, rules, ..] = &mut tokens[item.keyword..] {
                visit(name, &mut rules.inner, &conditions);
            }
        }
    }
}

/// For each export, the crates that may call it: directly, by another name, or through
/// another export.
pub fn callers(crates: &[Crate], exports: &[Export]) -> Vec<Vec<usize>> {
    let private = Vec::from_iter(crates.iter().map(private_macros));
    let mut ours = BTreeSet::from_iter(private.iter().flatten().cloned());
    ours.extend(exports.iter().map(|export| export.name.text.clone()));

    // For each name, the macros that a call of it may call in turn.
    let mut leads_to = BTreeMap::<String, Vec<String>>::new();
    for Export { name, rules, .. } in exports {
        let called = called_in(rules, &ours, &BTreeSet::new());
        leads_to.entry(name.text.clone()).or_default().extend(called);
    }
    for (list, index) in crates.iter().flat_map(|each| walk(&each.tokens)) {
        if list.text(index) == "as" {
            let old_name = list.text_before(index, 1);
            let new_name = list.text(index + 1);
            leads_to.entry(new_name.into()).or_default().push(old_name.into());
        }
    }

    let mut callers = vec![Vec::new(); exports.len()];
    for (index, each) in crates.iter().enumerate() {
        let mut direct = Vec::from_iter(called_in(&each.tokens, &ours, &private[index]));
        direct.retain(|name| leads_to.contains_key(name));
        let called = reachable(&direct, |name| leads_to.get(name).cloned().unwrap_or_default());
        for (export, its_callers) in exports.iter().zip(&mut callers) {
            if called.contains(&export.name.text) {
                its_callers.push(index);
            }
        }
    }
    callers
}

/// The names of the macros that some code may call, apart from its `own`. A word that is passed to
/// one of `ours` may be called there, and so counts too.
fn called_in(
    tokens: &[Token],
    ours: &BTreeSet<String>,
    own: &BTreeSet<String>,
) -> BTreeSet<String> {
    let mut names = passed_words(tokens, &|name| ours.contains(name));
    for (list, index) in walk(tokens) {
        let is_own = calls_bare_macro(list, index) && own.contains(list.text(index));
        if calls_macro(list, index) && !is_own {
            names.push(list.text(index));
        }
    }
    names.into_iter().map(String::from).collect()
}

/// The names of the macros that a crate defines. Exported ones have been renamed by now, so only a
/// private one can match a call.
fn private_macros(each: &Crate) -> BTreeSet<String> {
    macro_definitions(&each.tokens).iter().map(|definition| definition.name.text.clone()).collect()
}

pub fn is_renamed_to(tokens: &[Token], name: &str) -> bool {
    words(tokens).windows(2).any(|pair| pair == ["as", name])
}

/// In one file, a macro's bare name may find the wrong macro or none. This has the full path to
/// write for each such name.
#[derive(Clone)]
pub struct MacroPaths {
    paths: BTreeMap<String, String>,
    /// The names that the crate defines for itself, or that several libraries export.
    ambiguous: BTreeSet<String>,
}

impl MacroPaths {
    pub fn of(index: usize, crates: &[Crate], exports: &[Export]) -> Self {
        let user = &crates[index];
        let is_in_reach = |export: &Export| user.externs.values().any(|&it| it == export.author);
        let mut paths = BTreeMap::new();
        // The solution comes first in the file, so its macros would hide others from the libraries.
        for name in private_macros(&crates[0]) {
            let path =
                match exports.iter().find(|export| export.name.text == name && is_in_reach(export))
                {
                    Some(export) => export.path(),
                    None => format!("::std::{name}"),
                };
            paths.insert(name, path);
        }
        let own = exports.iter().filter(|export| export.author == index);
        for export in macro_use(user, crates, exports).into_iter().chain(own) {
            paths.insert(export.name.text.clone(), export.path());
        }
        let mut ambiguous = private_macros(user);
        paths.retain(|name, _| !ambiguous.contains(name));
        for Export { name, author, .. } in exports {
            if exports.iter().any(|other| other.name.text == name.text && other.author != *author) {
                ambiguous.insert(name.text.clone());
            }
        }
        MacroPaths { paths, ambiguous }
    }

    pub fn fall_back_on(&mut self, author: &MacroPaths, shadowed: &BTreeSet<String>) {
        for (name, path) in &author.paths {
            if !self.ambiguous.contains(name) && !shadowed.contains(name) {
                self.paths.entry(name.clone()).or_insert(path.clone());
            }
        }
    }

    pub fn apply(&self, tokens: &mut [Token], libraries: &BTreeMap<String, Home>) {
        for index in 0..tokens.len() {
            let previous = tokens.text_before(index, 1);
            let [name, next] = tokens.texts(index);
            let is_imported = previous == "use" && next != "::" && !libraries.contains_key(name);
            match self.paths.get(name) {
                Some(path) if calls_bare_macro(tokens, index) => tokens[index].text = path.clone(),
                Some(path) if is_imported && path.starts_with("crate") => {
                    let rename = if next == "as" { String::new() } else { format!(" as {name}") };
                    tokens[index].text = format!("{path}{rename}");
                }
                _ => self.apply(&mut tokens[index].inner, libraries),
            }
        }
    }
}

/// The macros that `#[macro_use] extern crate` brings in.
fn macro_use<'a>(user: &Crate, crates: &[Crate], exports: &'a [Export]) -> Vec<&'a Export> {
    let root = &user.tokens;
    let mut found = Vec::new();
    for index in (0..root.len()).filter(|&index| root.text(index) == "extern") {
        let Some(hash) = find_attribute(root, index, "macro_use") else { continue };
        let Some(&library) = user.externs.get(root.text(index + 2)) else { continue };
        let listed = &words(&root[hash + 1].inner)[1..];
        let passed_on = passed_on_by(&crates[library], exports);
        let own = exports.iter().filter(|export| export.author == library);
        for export in passed_on.into_iter().chain(own) {
            if listed.is_empty() || listed.contains(&&*export.name.text) {
                found.push(export);
            }
        }
    }
    found
}

/// A library passes on the macros that its root imports, even privately.
fn passed_on_by<'a>(library: &Crate, exports: &'a [Export]) -> Vec<&'a Export> {
    let imports = Vec::from_iter(declared_in(&library.tokens));
    let is_imported = |export: &&Export| {
        imports.iter().any(|import| {
            let is_from_author = library.externs.get(import.origin()) == Some(&export.author);
            is_from_author && (import.is_glob() || import.name() == Name::Word(&export.name.text))
        })
    };
    exports.iter().filter(is_imported).collect()
}
