//! Drops the library items that the program cannot reach, judging by names alone.
//!
//! Every item gets a rule for when it is needed. Starting from the words of the program,
//! each needed item adds its own words, until nothing changes. Two things that share a
//! name are kept together, so a mistake is on the side of keeping.

mod census;
mod expansion;
mod mentions;
mod rules;

use super::crates::Crate;
use super::imports::{self, Import};
use super::token::{remove_with_comments, Kind, Token};
use census::Census;
use mentions::{Mentions, Names};
use rules::{Node, Rule};

/// The first crate is the program, which stays as it is.
pub fn prune(crates: &mut [Crate]) {
    let census = Census::of(crates);
    let root_of = |index: usize| {
        Node::module(census::names_of(crates, index), &crates[index].tokens, &census)
    };
    let mut roots: Vec<Node> = (1..crates.len()).map(root_of).collect();
    let mut search = Search {
        census: &census,
        mentioned: Mentions::of(&crates[0].tokens),
        in_scope: Names::new(),
        globbed: Names::new(),
        filled_modules: Names::new(),
        kept: 0,
    };
    // The entry point may come from a library, through a glob.
    search.mentioned.words.insert("main".into());
    let mut before = None;
    while before.replace(search.progress()) != Some(search.progress()) {
        roots.iter_mut().for_each(|root| search.visit_module(root, true));
    }
    for (library, root) in crates[1..].iter_mut().zip(&roots) {
        sweep(&mut library.tokens, root);
    }
}

struct Search<'a> {
    census: &'a Census<'a>,
    /// By the program and the items kept so far.
    mentioned: Mentions,
    /// What open modules import, singly or by a glob, whether or not that import is kept.
    in_scope: Names,
    globbed: Names,
    filled_modules: Names,
    kept: usize,
}

/// The state of the module around an item.
#[derive(Clone, Copy)]
struct Around {
    /// Something in it is kept.
    is_filled: bool,
    /// Kept code may see its names without spelling them, from inside or through a glob.
    is_open: bool,
}

impl Search<'_> {
    fn progress(&self) -> usize {
        self.kept + self.in_scope.len() + self.globbed.len() + self.filled_modules.len()
    }

    fn visit_module(&mut self, module: &mut Node, is_root: bool) {
        let Rule::Module { names } = &module.rule else { return };
        let is_filled = module.children.iter().any(|child| child.is_kept);
        let is_named = names
            .iter()
            .any(|name| self.mentioned.words.contains(name) || self.globbed.contains(name));
        let around = Around { is_filled, is_open: is_root || is_filled || is_named };
        if is_filled {
            self.filled_modules.extend(names.clone());
        }
        // An import of a module must find it, even if it is empty.
        let is_needed =
            is_filled || names.iter().any(|name| self.mentioned.imported.contains(name));
        module.children.iter_mut().for_each(|child| self.visit(child, around));
        if is_needed {
            self.keep(module);
        }
    }

    fn visit(&mut self, node: &mut Node, around: Around) {
        let is_mentioned = |name: &String| self.mentioned.words.contains(name);
        let is_needed = match &node.rule {
            Rule::Module { .. } => return self.visit_module(node, false),
            Rule::Always => true,
            Rule::AnyOf(names) => names.iter().any(is_mentioned),
            Rule::AllOf(names) => names.iter().all(is_mentioned),
            Rule::Macro(name) => self.mentioned.may_call(name),
            Rule::Trait { name, members } => {
                let is_in_scope = around.is_open || self.in_scope.contains(name);
                is_mentioned(name) || is_in_scope && members.iter().any(is_mentioned)
            }
            Rule::Import { import, is_public } => self.needs_import(import, *is_public, around),
            Rule::Container { needs } => {
                if needs.iter().all(is_mentioned) {
                    node.children.iter_mut().for_each(|child| self.visit(child, around));
                }
                node.children.iter().any(|child| child.is_kept)
            }
        };
        if is_needed {
            self.keep(node);
        }
    }

    fn needs_import(&mut self, import: &Import, is_public: bool, around: Around) -> bool {
        let (name, target) = (import.name(), import.target());
        if around.is_open {
            self.in_scope.insert(target.into());
            if import.is_glob() || self.globbed.contains(name) {
                self.globbed.insert(target.into());
            }
        }
        let (census, words) = (self.census, &self.mentioned.words);
        let acts_unnamed = if is_public { around.is_open } else { around.is_filled };
        if !is_public && !around.is_filled {
            false
        } else if import.is_glob() && census.is_only_a_module(target) && !import.is_from_std() {
            self.filled_modules.contains(target)
        } else if import.is_glob() {
            acts_unnamed
        } else if import.is_from_std() || !census.defines(target) {
            // It may be a trait, which only has to be in scope.
            words.contains(name) && name != "_"
                || acts_unnamed && target.starts_with(char::is_uppercase)
        } else if census.is_only_a_macro(target) {
            self.mentioned.may_call(name)
        } else {
            words.contains(name) && name != "_"
                || census.may_be_trait(target) && words.contains(target)
        }
    }

    fn keep(&mut self, node: &mut Node) {
        if !std::mem::replace(&mut node.is_kept, true) {
            self.mentioned.add(std::mem::take(&mut node.mentions));
            self.kept += 1;
        }
    }
}

/// Removes from a module's or an `impl`'s tokens the children that are not kept.
fn sweep(tokens: &mut Vec<Token>, parent: &Node) {
    for node in parent.children.iter().rev() {
        let Some(item) = &node.item else { continue };
        let kept_imports =
            Vec::from_iter(node.children.iter().filter_map(|child| match &child.rule {
                Rule::Import { import, .. } if child.is_kept && child.item.is_none() => {
                    Some(import)
                }
                _ => None,
            }));
        if !node.is_kept {
            remove_with_comments(tokens, item.range.clone());
        } else if kept_imports.is_empty() {
            let body = item.body(tokens);
            sweep(&mut tokens[body].inner, node);
        } else if kept_imports.len() < node.children.len() {
            let text = format!(" {}", imports::write(&kept_imports));
            let mut tree = super::lexer::lex(&text, &tokens[item.keyword].file).unwrap_or_default();
            tree.retain(|token| token.kind != Kind::End);
            tokens.splice(item.keyword + 1..item.range.end - 1, tree);
        }
    }
}
