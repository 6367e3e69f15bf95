//! Loads a program and the libraries that it names, each as one tree of tokens.

mod graph;
mod macro_rules;
mod modules;
#[cfg(test)]
mod tests;
mod tidy;

use crate::bundler::syntax::expand::expand;
use crate::bundler::syntax::imports::crate_aliases;
use crate::bundler::syntax::token::{walk, words, Token, Tokens};
use crate::bundler::syntax::{
    is_exported_macro_body, items, macro_definitions, passed_words, path_starts,
};
use crate::bundler::Error;
use crate::project::problem::Problem;
use graph::Node;
use modules::Loader;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
pub use tidy::is_licence;

#[derive(Clone, Default)]
pub struct Crate {
    pub name: String,
    /// What its package's manifest says of it.
    pub description: Option<String>,
    pub edition: String,
    pub features: BTreeSet<String>,
    pub tokens: Vec<Token>,
    /// The crates that it may name, by their index in the list of all.
    pub externs: BTreeMap<String, usize>,
    /// The dependencies that cannot be part of one file, each with the reason.
    pub unavailable: BTreeMap<String, String>,
    /// The dependencies that stay out of the file, because the judge has them, as in `Node`.
    pub provided: BTreeMap<String, String>,
    /// The names that a dependency shares with an imported function, constant or macro. Such an
    /// import does not hide the crate, though the import of a module or a type would.
    pub unhidden: BTreeSet<String>,
}

impl Crate {
    /// The names that `extern crate .. as alias` at its root gives to itself or to a library,
    /// each with that crate's index. They hold in every module.
    pub fn aliases(&self, own_index: usize) -> Vec<(String, usize)> {
        let index_of = |name: &str| match name {
            "self" => Some(own_index),
            _ => self.externs.get(name).copied(),
        };
        let aliases = crate_aliases(&self.tokens).into_iter();
        aliases.filter_map(|(alias, name)| Some((alias, index_of(&name)?))).collect()
    }
}

#[derive(Default)]
pub struct Loaded {
    /// The program comes first.
    pub crates: Vec<Crate>,
    /// The folder of each crate's package.
    pub folders: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
}

pub fn load(problem: &Problem, main: &Path) -> Result<Loaded, Error> {
    let nodes = graph::resolve(problem, main)?;
    let mut reader = Reader {
        root: &problem.root,
        nodes: &nodes,
        loaded: Loaded::default(),
        crate_of_node: BTreeMap::new(),
        named_by_macros: BTreeSet::new(),
    };
    reader.load(0)?;
    let mut loaded = reader.loaded;
    for index in 0..loaded.crates.len() {
        let mut tokens = loaded.crates[index].tokens.clone();
        spell_out_imports(&mut tokens, &loaded.crates[index], &loaded.crates);
        if index > 0 {
            tidy::tidy(&mut tokens);
        }
        loaded.crates[index].tokens = tokens;
    }
    Ok(loaded)
}

struct Reader<'a> {
    root: &'a Path,
    nodes: &'a [Node],
    loaded: Loaded,
    crate_of_node: BTreeMap<usize, usize>,
    /// A path in an exported macro may start with a crate that only the caller depends on.
    named_by_macros: BTreeSet<String>,
}

impl Reader<'_> {
    fn load(&mut self, node: usize) -> Result<usize, Error> {
        if let Some(&index) = self.crate_of_node.get(&node) {
            return Ok(index);
        }
        let index = self.loaded.crates.len();
        self.crate_of_node.insert(node, index);
        let Node { dir, description, target, features, dependencies, provided } = &self.nodes[node];
        let loader = Loader {
            root: self.root,
            features,
            is_library: index > 0,
            sources: &mut self.loaded.sources,
            open: Vec::new(),
        };
        let tokens = loader.load_crate(&target.source)?;
        let mut named = BTreeSet::from_iter(path_starts(&tokens).into_keys());
        named.extend(passed_words(&tokens, &|_| true).into_iter().map(String::from));
        walk(&tokens, &mut |list, at| {
            if is_exported_macro_body(list, at) {
                self.named_by_macros.extend(path_starts(&list[at].inner).into_keys());
            }
        });
        let unavailable =
            dependencies.iter().filter_map(|(name, it)| Some((name.clone(), it.clone().err()?)));
        self.loaded.folders.push(dir.clone());
        self.loaded.crates.push(Crate {
            name: target.name.replace('-', "_"),
            description: description.clone(),
            edition: target.edition.clone(),
            features: features.clone(),
            tokens,
            externs: BTreeMap::new(),
            unavailable: unavailable.collect(),
            provided: provided.clone(),
            unhidden: BTreeSet::new(),
        });
        let mut unloaded = Vec::from_iter(
            dependencies.iter().filter_map(|(name, it)| Some((name, *it.as_ref().ok()?))),
        );
        while let Some(position) = unloaded
            .iter()
            .position(|(name, _)| named.contains(*name) || self.named_by_macros.contains(*name))
        {
            let (name, dependency) = unloaded.remove(position);
            let library = self.load(dependency)?;
            self.loaded.crates[index].externs.insert(name.clone(), library);
        }
        Ok(index)
    }
}

/// Replaces a call such as `reexport!(gcd, lcm)` with the imports that it stands for, so
/// that each can be pruned and linked like any other.
fn spell_out_imports(module: &mut Vec<Token>, user: &Crate, crates: &[Crate]) {
    for item in items::split(module).0.into_iter().rev() {
        let body = item.body(module);
        let names_a_crate =
            || words(&module[body].inner).iter().any(|it| user.externs.contains_key(*it));
        if module.text(item.keyword) == "mod" {
            spell_out_imports(&mut module[body].inner, user, crates);
        } else if item.is_macro_call && item.attributes(module).next().is_none() && names_a_crate()
        {
            let all = crates.iter().flat_map(|each| macro_definitions(&each.tokens));
            let [definition] =
                &Vec::from_iter(all.filter(|it| it.name.text == module.text(item.keyword)))[..]
            else {
                continue;
            };
            let Some(mut imports) = expand(definition.rules, &module[body].inner) else { continue };
            let (items, unknown) = items::split(&imports);
            // `$crate` would mean nothing outside the macro.
            if unknown.is_empty()
                && items.iter().all(|it| imports.text(it.keyword) == "use")
                && !words(definition.rules).contains(&"crate")
            {
                imports.pop();
                module.splice(item.range, imports);
            }
        }
    }
}
