//! Loads a program and the libraries that it names, each as one tree of tokens.

mod graph;
mod macro_rules;
mod modules;
#[cfg(test)]
mod tests;
mod tidy;

use crate::bundler::syntax::expand::expand;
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
    /// The folder of its package.
    pub dir: PathBuf,
    /// What its package's manifest says of it.
    pub description: Option<String>,
    pub edition: String,
    pub features: BTreeSet<String>,
    pub tokens: Vec<Token>,
    /// The crates that it may name, by their index in the list of all.
    pub externs: BTreeMap<String, usize>,
    /// The dependencies that cannot be part of one file, each with the reason.
    pub unavailable: BTreeMap<String, String>,
    /// The packages that stay out of the file because the judge has them, by their names in code.
    pub provided: BTreeMap<String, String>,
    /// The names that a dependency shares with an imported function, constant or macro. Such an
    /// import does not hide the crate, though the import of a module or a type would.
    pub unhidden: BTreeSet<String>,
}

impl Crate {
    /// The names that `extern crate .. as alias` at its root gives to itself or to a library,
    /// each with that crate's index. They hold in every module.
    pub fn aliases(&self, own_index: usize) -> Vec<(String, usize)> {
        let alias_in = |list: &[Token]| match list.texts::<5>(0) {
            ["extern", "crate", "self", "as", alias] => Some((alias.into(), own_index)),
            ["extern", "crate", name, "as", alias] if alias != name => {
                Some((alias.into(), *self.externs.get(name)?))
            }
            _ => None,
        };
        self.tokens.windows(5).filter_map(alias_in).collect()
    }
}

/// The crates, with the program first, and the files that they were read from.
pub fn load(problem: &Problem, main: &Path) -> Result<(Vec<Crate>, Vec<PathBuf>), Error> {
    let nodes = &graph::resolve(problem, main)?;
    let mut reader = Reader { nodes, ..Reader::default() };
    reader.load(&problem.root, 0)?;
    let Reader { mut crates, sources, .. } = reader;
    for index in 0..crates.len() {
        let mut tokens = crates[index].tokens.clone();
        spell_out_imports(&mut tokens, &crates[index], &crates);
        if index > 0 {
            tidy::tidy(&mut tokens);
        }
        crates[index].tokens = tokens;
    }
    Ok((crates, sources))
}

#[derive(Default)]
struct Reader<'a> {
    nodes: &'a [Node],
    crates: Vec<Crate>,
    sources: Vec<PathBuf>,
    crate_of_node: BTreeMap<usize, usize>,
    /// A path in an exported macro may start with a crate that only the caller depends on.
    named_by_macros: BTreeSet<String>,
}

impl Reader<'_> {
    fn load(&mut self, root: &Path, node: usize) -> Result<usize, Error> {
        if let Some(&index) = self.crate_of_node.get(&node) {
            return Ok(index);
        }
        let index = self.crates.len();
        self.crate_of_node.insert(node, index);
        let Node { unread, source, dependencies } = &self.nodes[node];
        let loader = Loader {
            root,
            features: &unread.features,
            is_library: index > 0,
            sources: &mut self.sources,
            open: Vec::new(),
        };
        let tokens = loader.load_crate(source)?;
        let named = self.possible_crates_in(&tokens);
        let mut unavailable = BTreeMap::new();
        let mut unloaded = Vec::new();
        for (name, dependency) in dependencies.clone() {
            match dependency {
                Ok(node) => unloaded.push((name, node)),
                Err(cause) => {
                    unavailable.insert(name, cause);
                }
            }
        }
        self.crates.push(Crate { tokens, unavailable, ..unread.clone() });
        // Loading one library can make another one needed.
        loop {
            let is_named = |name| named.contains(name) || self.named_by_macros.contains(name);
            let Some(position) = unloaded.iter().position(|(name, _)| is_named(name)) else {
                break;
            };
            let (name, dependency) = unloaded.remove(position);
            let library = self.load(root, dependency)?;
            self.crates[index].externs.insert(name, library);
        }
        Ok(index)
    }

    /// The words that may name a crate. Those in exported macros are also noted for all callers.
    fn possible_crates_in(&mut self, tokens: &[Token]) -> BTreeSet<String> {
        for (list, at) in walk(tokens) {
            if is_exported_macro_body(list, at) {
                self.named_by_macros.extend(path_starts(&list[at].inner).into_keys());
            }
        }
        let mut named = BTreeSet::from_iter(path_starts(tokens).into_keys());
        named.extend(passed_words(tokens, &|_| true).into_iter().map(String::from));
        named
    }
}

/// Replaces a call such as `reexport!(gcd, lcm)` with the imports that it stands for, so
/// that each can be pruned and linked like any other.
fn spell_out_imports(module: &mut Vec<Token>, user: &Crate, crates: &[Crate]) {
    // Going backwards keeps the places of the other items true.
    for item in items::list(module).into_iter().rev() {
        let keyword = module.text(item.keyword);
        let body = item.body(module);
        let is_plain_call = item.is_macro_call && item.attributes(module).next().is_none();
        let is_crate = |word: &&str| user.externs.contains_key(*word);
        if keyword == "mod" {
            spell_out_imports(&mut module[body].inner, user, crates);
        } else if is_plain_call && words(&module[body].inner).iter().any(is_crate) {
            if let Some(imports) = imports_given_by(keyword, &module[body].inner, crates) {
                module.splice(item.range, imports);
            }
        }
    }
}

/// `None` unless just one macro has the name, and this call of it gives nothing but imports.
fn imports_given_by(name: &str, input: &[Token], crates: &[Crate]) -> Option<Vec<Token>> {
    let all = crates.iter().flat_map(|each| macro_definitions(&each.tokens));
    let namesakes = Vec::from_iter(all.filter(|definition| definition.name.text == name));
    let [definition] = &namesakes[..] else { return None };
    // `$crate` would mean nothing outside the macro.
    if words(definition.rules).contains(&"crate") {
        return None;
    }
    let mut imports = expand(definition.rules, input)?;
    let (items, unknown) = items::split(&imports);
    if !unknown.is_empty() || items.iter().any(|item| imports.text(item.keyword) != "use") {
        return None;
    }
    // The closing bracket is no part of them.
    imports.pop();
    Some(imports)
}
