//! The `cfg`s and the variables by which a program can tell that it is being judged.

use super::platform::owned;
use super::sites::{Site, ATCODER, ONLINE_JUDGE, UNKNOWN};
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

/// All that any judge is known to set.
const KNOWN_VARIABLES: [&str; 2] = [ONLINE_JUDGE, ATCODER];

#[derive(Clone, Default)]
pub struct Signs {
    pub cfgs: Vec<String>,
    /// Each name with its value.
    pub variables: BTreeMap<String, &'static str>,
}

impl Signs {
    pub fn of(site: &Site) -> Self {
        let variables = site.variables.iter().map(|&(name, value)| (name.into(), value));
        Signs { cfgs: owned(site.cfgs), variables: variables.collect() }
    }

    /// For a program that may have been written for any judge, this one included.
    pub fn for_any_judge(&self) -> Self {
        let mut signs = Signs::of(&UNKNOWN);
        signs.variables.extend(self.variables.clone());
        signs
    }

    /// Replaces the variables. One that stays keeps its value.
    pub fn choose_variables(&mut self, names: Vec<String>) {
        let value = |name: &String| self.variables.get(name).copied().unwrap_or("true");
        self.variables = names.iter().map(|name| (name.clone(), value(name))).collect();
    }

    pub fn set_variables(&self, command: &mut Command) {
        // The user's own shell may have set them.
        for name in KNOWN_VARIABLES {
            command.env_remove(name);
        }
        command.envs(&self.variables);
    }

    /// Says what is set, if the source looks for one of these or of another judge's.
    pub fn note(&self, source: &str) -> Option<String> {
        let (cfgs, variables) = (&self.cfgs, Vec::from_iter(self.variables.keys().cloned()));
        let mut found =
            BTreeSet::from_iter(variables.iter().cloned().chain(owned(&KNOWN_VARIABLES)));
        found.retain(|name| source.contains(name));
        for name in cfgs.iter().chain(&owned(UNKNOWN.cfgs)) {
            // A link to atcoder.jp in a comment is no test of the cfg.
            if !found.contains(name) && source.split(['(', ',', ')']).any(|it| it.trim() == name) {
                found.insert(format!("cfg({name})"));
            }
        }
        let names = Vec::from_iter(found).join(" and ");
        (!names.is_empty()).then(|| {
            format!(
                "the source mentions {names}, and is judged with the settings cfgs = {cfgs:?} and \
                 variables = {variables:?}; change them if your judge sets others"
            )
        })
    }
}
