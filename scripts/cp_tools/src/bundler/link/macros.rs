//! Keeps macros working once their crates are modules.
//!
//! `#[macro_export]` puts a macro at the root of the bundle, where the solution may import
//! that very name. So the macro `m` of the library `lib` is defined as `lib_m`, and the
//! library's module offers it as `m`.

use super::paths::Home;
use crate::bundler::read::Crate;
use crate::bundler::syntax::imports::{declared_in, Import, Name};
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

/// Renames the exported macros of a library, and takes their rules out.
pub fn take_exports(
    root: &mut [Token],
    author: usize,
    mut rename: impl FnMut(&str) -> String,
) -> Vec<Export> {
    let mut exports: Vec<Export> = Vec::new();
    for_each_export(root, "", &mut |name, rules, conditions| {
        let namesake = exports.iter().find(|export| export.name.text == name.text);
        let new_name = namesake.map_or_else(|| rename(name.name()), |it| it.new_name.clone());
        let old_name = name.clone();
        name.text = new_name.clone();
        let (conditions, rules) = (conditions.into(), std::mem::take(rules));
        exports.push(Export { author, name: old_name, new_name, conditions, rules });
    });
    exports
}

/// Puts the rules back, and offers each macro under its old name.
pub fn restore_exports<'a>(root: &mut Vec<Token>, mut exports: impl Iterator<Item = &'a Export>) {
    let mut offers = Vec::new();
    for_each_export(root, "", &mut |_, rules, _| {
        let Some(Export { name, new_name, conditions, rules: linked, .. }) = exports.next() else {
            return;
        };
        *rules = linked.clone();
        let offer = format!("\n{conditions}pub use crate::{new_name} as {};", name.text);
        offers.extend(lexer::invent(&offer, name));
    });
    lexer::append(root, offers);
}

fn for_each_export(
    tokens: &mut [Token],
    outer_conditions: &str,
    visit: &mut impl FnMut(&mut Token, &mut Vec<Token>, &str),
) {
    for item in items::split(tokens).0 {
        let own = item.attributes(tokens).filter(|inside| inside.text(0) == "cfg");
        let conditions =
            own.fold(outer_conditions.to_string(), |all, it| format!("{all}#[{}\n", render(it)));
        if tokens.text(item.keyword) == "mod" {
            for_each_export(&mut tokens[item.body(tokens)].inner, &conditions, visit);
        } else if tokens.text(item.keyword) == "macro_rules"
            && find_attribute(tokens, item.keyword, "macro_export").is_some()
        {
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
    let is_ours = |name: &str| {
        exports.iter().any(|it| it.name.text == name) || private.iter().any(|it| it.contains(name))
    };
    let called_in = |tokens: &[Token], own: &BTreeSet<String>| {
        let passed = passed_words(tokens, &is_ours).into_iter();
        let calls = walk(tokens).filter(|&(list, index)| {
            let is_own = calls_bare_macro(list, index) && own.contains(list.text(index));
            calls_macro(list, index) && !is_own
        });
        let named = calls.map(|(list, index)| list.text(index));
        BTreeSet::from_iter(passed.chain(named).map(String::from))
    };
    let mut leads_to = BTreeMap::<String, Vec<String>>::new();
    for Export { name, rules, .. } in exports {
        leads_to.entry(name.text.clone()).or_default().extend(called_in(rules, &BTreeSet::new()));
    }
    let all = crates.iter().flat_map(|each| walk(&each.tokens));
    for (list, index) in all.filter(|&(list, index)| list.text(index) == "as") {
        let (new_name, old_name) = (list.text(index + 1), list.text_before(index, 1));
        leads_to.entry(new_name.into()).or_default().push(old_name.into());
    }
    let called = Vec::from_iter(crates.iter().zip(&private).map(|(each, own)| {
        let mut direct = called_in(&each.tokens, own);
        direct.retain(|name| leads_to.contains_key(name));
        reachable(&Vec::from_iter(direct), |name| leads_to.get(name).cloned().unwrap_or_default())
    }));
    let callers = |export: &Export| {
        (0..crates.len()).filter(|&it| called[it].contains(&export.name.text)).collect()
    };
    exports.iter().map(callers).collect()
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
        let path_of =
            |export: &Export| (export.name.text.clone(), format!("crate::{}", export.new_name));
        let mut paths = BTreeMap::new();
        // The solution comes first in the file, so its macros would hide others from the libraries.
        for name in private_macros(&crates[0]) {
            let is_imported = |it: &&Export| {
                it.name.text == name && user.externs.values().any(|&library| library == it.author)
            };
            let imported = exports.iter().find(is_imported).map(path_of);
            paths.extend([imported.unwrap_or((name.clone(), format!("::std::{name}")))]);
        }
        let own = exports.iter().filter(|export| export.author == index);
        paths.extend(macro_use(user, crates, exports).into_iter().chain(own).map(path_of));
        let mut ambiguous = private_macros(user);
        paths.retain(|name, _| !ambiguous.contains(name));
        let has_namesake = |it: &&Export| {
            exports.iter().any(|other| other.name.text == it.name.text && other.author != it.author)
        };
        ambiguous.extend(exports.iter().filter(has_namesake).map(|it| it.name.text.clone()));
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
            let [previous, name, next] =
                [tokens.text_before(index, 1), tokens.text(index), tokens.text(index + 1)];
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
    let (root, mut found) = (&user.tokens, Vec::new());
    for index in (0..root.len()).filter(|&index| root.text(index) == "extern") {
        let Some(hash) = find_attribute(root, index, "macro_use") else { continue };
        let Some(&library) = user.externs.get(root.text(index + 2)) else { continue };
        let listed = &words(&root[hash + 1].inner)[1..];
        // A library also passes on the macros that its root imports, even privately.
        let Crate { tokens, externs, .. } = &crates[library];
        let imports = Vec::from_iter(declared_in(tokens));
        let is_passed_on = |export: &&Export| {
            let is_from_author = |it: &&Import| externs.get(it.origin()) == Some(&export.author);
            let takes_it = |it: &Import| it.is_glob() || it.name() == Name::Word(&export.name.text);
            imports.iter().filter(is_from_author).any(takes_it)
        };
        let own = exports.iter().filter(|export| export.author == library);
        let offered = exports.iter().filter(is_passed_on).chain(own);
        found.extend(offered.filter(|it| listed.is_empty() || listed.contains(&&*it.name.text)));
    }
    found
}
