//! Turns each library into a module of the program, and points what named it at that.
//!
//! ```text
//! // the crate algo                        pub mod algo {
//! pub const MOD: u32 = 7;                      pub const MOD: u32 = 7;
//! pub fn get() -> u32 { crate::MOD }           pub fn get() -> u32 { crate::algo::MOD }
//! #[macro_export]                              #[macro_export]
//! macro_rules! m { .. $crate::MOD .. }         macro_rules! algo_m { .. $crate::algo::MOD .. }
//!                                              pub use crate::algo_m as m;
//!                                          }
//! // the program
//! mod a { use algo::get; }                 mod a { use crate::algo::get; }
//! ```
//!
//! Apart from `$crate`, the text of an exported macro means what it would mean if its caller
//! had written it. So it is linked as each crate that calls it, and they must all agree.

mod macros;
mod namesakes;
mod paths;
mod provided;
mod refusals;
#[cfg(test)]
mod tests;

use super::read::Crate;
use super::syntax::imports::{all_bindings, bindings};
use super::syntax::token::{render, words, Token, Tokens};
use super::syntax::{cfg, has_global_attribute, items, lexer, macro_definitions, reachable};
use crate::Result;
use macros::{Export, MacroPaths};
use paths::{point_at_own_module, Home, Spelling, ROOT};
pub use refusals::{crates_left_out, leftover_debugging};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default)]
pub struct Linked {
    pub crates: Vec<Crate>,
    /// Each library's name as a module.
    pub modules: Vec<String>,
    /// The module around them, where the program has another use for one of those names.
    pub wrapper: Option<String>,
    /// The program, and the libraries that have an effect even if nothing names them.
    pub roots: Vec<usize>,
    /// For each library, the items that must stand at the root of the file.
    pub root_items: BTreeMap<usize, String>,
    /// For each crate, those that it names.
    needs: Vec<Vec<usize>>,
}

impl Linked {
    pub fn with_needs(&self, crates: &[usize]) -> Vec<usize> {
        reachable(crates, |&index| self.needs[index].clone())
    }
}

/// What the names in a crate's text stand for, now that it is part of one file.
#[derive(Clone)]
struct Context {
    name: String,
    /// The path of its module from the root; `None` for the program.
    module: Option<String>,
    features: BTreeSet<String>,
    homes: BTreeMap<String, Home>,
    macros: MacroPaths,
    /// The names that it gives a meaning of its own, in any module.
    shadowed: BTreeSet<String>,
    unhidden: BTreeSet<String>,
}

/// The program is the first of `crates`.
pub fn link(mut crates: Vec<Crate>) -> Result<Linked> {
    for each in &crates {
        refusals::check(each)?;
    }
    namesakes::find_unhidden_crates(&mut crates);
    import_passed_crates(&mut crates);
    let mut taken = BTreeSet::from_iter(words(&crates[0].tokens).into_iter().map(String::from));
    let modules = module_names(&crates);
    let wrapper = is_root_crowded(&crates[0], &modules).then(|| fresh_name("bundled", &mut taken));
    let is_root = |&index: &usize| index == 0 || has_global_attribute(&crates[index].tokens);
    let roots = (0..crates.len()).filter(is_root).collect();

    let mut exports = Vec::new();
    for (author, module) in modules.iter().enumerate().skip(1) {
        let new_name = |name: &str| fresh_name(&format!("{module}_{name}"), &mut taken);
        exports.extend(macros::take_exports(&mut crates[author].tokens, author, new_name));
    }
    let homes = Home::of_each(&modules, wrapper.as_deref());
    let needs = rewrite_paths(&mut crates, &mut exports, &homes)?;
    let mut root_items = BTreeMap::new();
    for (author, library) in crates.iter_mut().enumerate().skip(1) {
        root_items.insert(author, provided::take_macro_uses(library));
        let own = exports.iter().filter(|export| export.author == author);
        macros::restore_exports(&mut library.tokens, own);
    }
    Ok(Linked { crates, modules, wrapper, roots, root_items, needs })
}

/// Returns for each crate those that it names, in its own text or in the macros that it exports.
fn rewrite_paths(
    crates: &mut [Crate],
    exports: &mut [Export],
    homes: &[Home],
) -> Result<Vec<Vec<usize>>> {
    let all_callers = macros::callers(crates, exports);
    let contexts = Vec::from_iter(homes.iter().map(|own| Context::of(own, crates, exports, homes)));
    let mut needs = Vec::new();
    for (each, context) in crates.iter_mut().zip(&contexts) {
        needs.push(context.apply(&mut each.tokens));
    }
    for (export, callers) in exports.iter_mut().zip(all_callers) {
        // A macro may name its own crate as its callers do.
        let mut author = contexts[export.author].clone();
        let own_name = crates[export.author].name.clone();
        author.homes.entry(own_name).or_insert(homes[export.author].clone());
        let callers = Vec::from_iter(callers.into_iter().map(|index| &contexts[index]));
        needs[export.author].extend(link_export(export, &author, &callers)?);
    }
    Ok(needs)
}

/// Returns the crates that the macro names.
fn link_export(export: &mut Export, author: &Context, callers: &[&Context]) -> Result<Vec<usize>> {
    // The rules are wrapped in a definition, so that they are treated as a macro's body.
    const RULES: usize = 3;
    let mut definition = lexer::invent("macro_rules! m {}", &export.name);
    definition[RULES].inner = export.rules.clone();
    point_at_own_module(&mut definition, author.module.as_deref(), Spelling::DollarCrate);
    let as_called_from = |caller: &Context| -> Result<(Vec<Token>, Vec<usize>)> {
        let mut homes = author.homes.clone();
        homes.extend(caller.homes.clone());
        homes.retain(|name, _| !caller.shadowed.contains(name) || caller.unhidden.contains(name));
        let mut context = Context { homes, ..caller.clone() };
        if callers.len() > 1 {
            // One caller's import and another's path may lead to the same macro.
            context.macros.fall_back_on(&author.macros, &caller.shadowed);
        }
        let mut linked = definition.clone();
        cfg::fix_features(&mut linked, &caller.features)?;
        let needs = context.apply(&mut linked);
        Ok((linked.remove(RULES).inner, needs))
    };
    let (first, others) = callers.split_first().unwrap_or((&author, &[]));
    let (rules, needs) = as_called_from(first)?;
    for other in others {
        let (other_rules, _) = as_called_from(other)?;
        if render(&other_rules) != render(&rules) {
            return Err(export.name.error(&format!(
                "`{}!` means one thing in `{}` and another in `{}`, and a file has one copy of it; \
                 start its paths and macro calls with `$crate::`, and test features outside it",
                export.name.text, first.name, other.name
            )));
        }
    }
    export.rules = rules;
    Ok(needs)
}

impl Context {
    fn of(own: &Home, crates: &[Crate], exports: &[Export], all_homes: &[Home]) -> Self {
        let each = &crates[own.index];
        let mut module = None;
        let mut own_path = ROOT.to_string();
        if own.index > 0 {
            module = Some(format!("{}{}", &own.parent[ROOT.len()..], own.module));
            own_path = format!("{}{}::", own.parent, own.module);
        }
        let mut homes = BTreeMap::new();
        for (name, &index) in &each.externs {
            homes.insert(name.clone(), all_homes[index].clone());
        }
        let mut shadowed = all_bindings(&each.tokens);
        for (alias, index) in each.aliases(own.index) {
            shadowed.remove(&alias);
            homes.insert(alias.clone(), Home { index, parent: own_path.clone(), module: alias });
        }
        // To import an exported macro under its own name gives that name no other meaning.
        shadowed.retain(|name| {
            let is_export = exports.iter().any(|export| export.name.text == *name);
            !is_export || macros::is_renamed_to(&each.tokens, name)
        });
        Context {
            name: each.name.clone(),
            module,
            features: each.features.clone(),
            homes,
            macros: MacroPaths::of(own.index, crates, exports),
            shadowed,
            unhidden: each.unhidden.clone(),
        }
    }

    /// Returns the crates that the tokens name.
    fn apply(&self, tokens: &mut Vec<Token>) -> Vec<usize> {
        point_at_own_module(tokens, self.module.as_deref(), Spelling::Any);
        self.macros.apply(tokens, &self.homes);
        paths::point_at_libraries(tokens, &self.homes, &self.unhidden, self.module.as_deref())
    }
}

/// A crate's name that is handed to a macro cannot become a path, so its module imports it.
fn import_passed_crates(crates: &mut [Crate]) {
    let all_macros = crates.iter().flat_map(|each| macro_definitions(&each.tokens));
    let macros = BTreeSet::from_iter(all_macros.map(|definition| definition.name.text.clone()));
    let has_items = Vec::from_iter(crates.iter().map(|each| !items::list(&each.tokens).is_empty()));
    for Crate { tokens, externs, .. } in crates {
        let is_library = |name: &str| externs.get(name).is_some_and(|&index| has_items[index]);
        paths::import_passed(tokens, &|name| macros.contains(name), &is_library);
    }
}

/// Gives each crate a different module name, which is the program's name for it if there is one.
fn module_names(crates: &[Crate]) -> Vec<String> {
    let direct = &crates[0].externs;
    let mut taken = BTreeSet::from_iter(direct.keys().cloned());
    let mut names = Vec::new();
    for (index, each) in crates.iter().enumerate() {
        match direct.iter().find(|(_, &library)| library == index) {
            Some((given, _)) => names.push(given.clone()),
            None => names.push(fresh_name(&each.name, &mut taken)),
        }
    }
    names
}

/// Whether the program may mean something else by the name of one of the modules.
fn is_root_crowded(program: &Crate, modules: &[String]) -> bool {
    let root = &program.tokens;
    let mentioned = words(root);
    let bound = bindings(root);
    modules[1..].iter().any(|module| {
        if !program.externs.contains_key(module) {
            return mentioned.contains(&module.as_str());
        }
        // An `extern crate` binds the name too, but the module will take its place.
        let is_extern_crate = |&at: &usize| root.texts(at) == ["crate", module, ";"];
        let replaced = (0..root.len()).filter(is_extern_crate).count();
        bound.iter().filter(|binding| binding.name == *module).count() > replaced
    })
}

fn fresh_name(wanted: &str, taken: &mut BTreeSet<String>) -> String {
    let mut name = wanted.to_string();
    while !taken.insert(name.clone()) {
        name.push('_');
    }
    name
}
