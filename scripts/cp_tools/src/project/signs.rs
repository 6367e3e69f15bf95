//! The `cfg`s and the variables by which a program can tell that it is being judged.

use super::platform::owned;
use super::sites::{Site, ATCODER, ONLINE_JUDGE};
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

/// All that any judge is known to set.
const KNOWN_CFGS: [&str; 2] = [ONLINE_JUDGE, "atcoder"];
const KNOWN_VARIABLES: [&str; 2] = [ONLINE_JUDGE, ATCODER];
/// The value of a variable for which the site's row has none.
const SOME_VALUE: &str = "true";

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

    /// These and ONLINE_JUDGE, for a program whose judge we do not know.
    pub fn for_any_judge(&self) -> Self {
        let mut variables = self.variables.clone();
        variables.entry(ONLINE_JUDGE.into()).or_insert(SOME_VALUE);
        Signs { cfgs: owned(&KNOWN_CFGS), variables }
    }

    /// Replaces the variables. One that stays keeps its value.
    pub fn choose_variables(&mut self, names: Vec<String>) {
        let value = |name: &String| *self.variables.get(name).unwrap_or(&SOME_VALUE);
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
        for name in cfgs.iter().chain(&owned(&KNOWN_CFGS)) {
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
