//! The `cfg`s and the variables by which a program can tell that it is being judged.

use super::platform::owned;
use super::sites::{self, Site, ONLINE_JUDGE};
use std::collections::BTreeSet;
use std::process::Command;

#[derive(Clone, Default)]
pub struct Signs {
    pub cfgs: Vec<String>,
    pub variables: Vec<String>,
}

impl Signs {
    /// Where the site's row has a gap, all that any judge is known to set is set.
    pub fn of(site: &Site) -> Self {
        Signs {
            cfgs: owned(site.cfgs.unwrap_or(&[ONLINE_JUDGE, "atcoder"])),
            variables: owned(site.variables.unwrap_or(&[ONLINE_JUDGE])),
        }
    }

    pub fn all() -> Self {
        Signs::of(&sites::UNKNOWN)
    }

    pub fn set_variables(&self, command: &mut Command) {
        // The user's own shell may have set it.
        command.env_remove(ONLINE_JUDGE);
        command.envs(self.variables.iter().map(|name| (name, "true")));
    }

    /// Says what is set, if the source looks for one of these or of another judge's.
    pub fn note(&self, source: &str) -> Option<String> {
        let (Signs { cfgs, variables }, all) = (self, Signs::all());
        let mut found = BTreeSet::from_iter(variables.iter().cloned().chain(all.variables));
        found.retain(|name| source.contains(name));
        for name in cfgs.iter().chain(&all.cfgs) {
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
