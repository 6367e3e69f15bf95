//! What the libraries define, by name.

use super::expansion::Expansion;
use super::mentions::Names;
use crate::bundler::crates::Crate;
use crate::bundler::imports::{declared_at, Import};
use crate::bundler::items;
use crate::bundler::token::{Token, Tokens};
use std::collections::HashMap;

/// The types and traits that are in scope everywhere.
const PRELUDE: &str = "AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq \
    ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future Into IntoFuture \
    IntoIterator Iterator Option Ord PartialEq PartialOrd Result Send Sized String Sync ToOwned \
    ToString TryFrom TryInto Unpin Vec";

#[derive(Default)]
pub struct Census<'a> {
    /// Crates count too.
    pub modules: Names,
    /// Structs, enums and unions.
    pub types: Names,
    pub traits: Names,
    /// Second names, given by `type` or by `use ... as`.
    pub aliases: Names,
    /// Whatever a call of a macro may define.
    pub generated: Names,
    /// The bodies of all macros of each name.
    pub macros: HashMap<&'a str, Vec<&'a [Token]>>,
    values: Names,
    imports: Vec<Import>,
    /// Each call's macro and input.
    calls: Vec<(&'a str, &'a [Token])>,
}

/// The names that a crate goes by.
pub fn names_of(crates: &[Crate], index: usize) -> Vec<String> {
    let externs = crates.iter().flat_map(|user| &user.externs);
    externs.filter(|entry| *entry.1 == index).map(|entry| entry.0.clone()).collect()
}

impl<'a> Census<'a> {
    pub fn of(crates: &'a [Crate]) -> Self {
        let mut census = Census::default();
        for (index, library) in crates.iter().enumerate().skip(1) {
            census.modules.extend(names_of(crates, index));
            census.count(&library.tokens);
        }
        for (name, input) in std::mem::take(&mut census.calls) {
            let defined = Expansion::of(name, input, &census).defined;
            census.generated.extend(defined);
        }
        census
    }

    fn count(&mut self, module: &'a [Token]) {
        for item in items::split(module).0 {
            let (name, body) = (item.name(module), &*module[item.body(module)].inner);
            let names = match module.text(item.keyword) {
                called if item.is_macro_call => {
                    self.calls.push((called, body));
                    continue;
                }
                "mod" => {
                    self.count(body);
                    &mut self.modules
                }
                "macro_rules" => {
                    self.macros.entry(name).or_default().push(body);
                    continue;
                }
                "struct" | "enum" | "union" => &mut self.types,
                "trait" => &mut self.traits,
                "type" => &mut self.aliases,
                "fn" | "const" | "static" => &mut self.values,
                _ => {
                    let imports = declared_at(module, item.keyword);
                    let renamed =
                        imports.iter().filter(|import| import.is_renamed() && import.name() != "_");
                    self.aliases.extend(renamed.map(|import| import.name().into()));
                    self.imports.extend(imports);
                    continue;
                }
            };
            names.insert(name.into());
        }
    }

    pub fn defines(&self, name: &str) -> bool {
        self.macros.contains_key(name) || self.defines_other_than_macro(name)
    }

    pub fn is_only_a_module(&self, name: &str) -> bool {
        let others = [&self.types, &self.aliases, &self.generated];
        self.modules.contains(name)
            && !others.iter().any(|names| names.contains(name))
            && !self.imports.iter().any(|it| it.is_from_std() && it.name() == name)
    }

    pub fn is_only_a_macro(&self, name: &str) -> bool {
        self.macros.contains_key(name) && !self.defines_other_than_macro(name)
    }

    fn defines_other_than_macro(&self, name: &str) -> bool {
        let all = [
            &self.modules,
            &self.types,
            &self.traits,
            &self.aliases,
            &self.generated,
            &self.values,
        ];
        all.iter().any(|names| names.contains(name))
    }

    pub fn may_be_trait(&self, name: &str) -> bool {
        [&self.traits, &self.aliases, &self.generated].iter().any(|names| names.contains(name))
    }

    /// Whether a name could, in some module, stand for something of std's.
    pub fn may_be_foreign(&self, name: &str) -> bool {
        let brings_it = |import: &Import| {
            let origin = import.origin();
            let is_ours =
                matches!(origin, "crate" | "self" | "super") || self.modules.contains(origin);
            !is_ours && import.name() == name || import.is_from_std() && import.is_glob()
        };
        PRELUDE.split(' ').any(|word| word == name) || self.imports.iter().any(brings_it)
    }
}
