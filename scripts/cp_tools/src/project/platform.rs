//! How a problem's judge builds a submission: its site's row, with the problem's own settings.

use super::signs::Signs;
use super::sites::{self, Release, Site, SourceLimit};
use crate::system::json::Json;
use crate::Result;
use std::collections::BTreeMap;

/// By the names of their packages.
pub type Crates = BTreeMap<String, Release>;

pub struct Platform {
    pub site: &'static Site,
    /// Those that it offers, with the usual one first. There are none if we do not know.
    editions: Vec<String>,
    pub rustc_version: Option<String>,
    pub source_limit: Option<SourceLimit>,
    pub signs: Signs,
    pub crates: Crates,
}

impl Platform {
    /// `setting` is the value of `site`.
    pub fn of(setting: &Json) -> Result<Self> {
        let site = match setting {
            Json::Null => &sites::UNKNOWN,
            _ => setting.text().and_then(Site::named).ok_or_else(|| {
                let names = sites::SITES.map(|site| format!("{:?}", site.name));
                format!("site must be one of {}; leave it out for any other", names.join(", "))
            })?,
        };
        Ok(Platform {
            site,
            editions: owned(site.editions),
            rustc_version: site.rustc_version.map(String::from),
            source_limit: site.source_limit,
            signs: Signs::of(site),
            crates: site.crates().collect(),
        })
    }

    /// The edition in which a crate is submitted: its own, unless the judge does not offer that.
    pub fn edition<'a>(&'a self, own: &'a str) -> &'a str {
        match self.editions.first() {
            Some(usual) if !self.editions.iter().any(|offered| offered == own) => usual,
            _ => own,
        }
    }

    pub fn set_edition(&mut self, value: &Json) -> Result<()> {
        let year = value.text().filter(|year| is_edition(year));
        self.editions = owned(&[year.ok_or("must be a year in quotes, such as \"2021\"")?]);
        Ok(())
    }

    pub fn set_rustc_version(&mut self, value: &Json) -> Result<()> {
        let version = value.text().filter(|it| matches!(numbers(it)[..], [1, _] | [1, _, _]));
        let version = version.ok_or("must be a version in quotes, such as \"1.90\"")?;
        self.rustc_version = Some(version.into());
        Ok(())
    }

    /// The site's other crates stay, and so do its features for these.
    pub fn set_crates(&mut self, table: &Json) -> Result<()> {
        const ADVICE: &str = "must be a table of whole versions, such as { proconio = \"0.5.0\" }";
        let Json::Object(crates) = table else { return Err(ADVICE.into()) };
        for (package, version) in crates {
            let is_valid =
                |it: &&str| numbers(it).len() == 3 && is_word(&package.replace('-', "_"));
            let version = version.text().filter(is_valid).ok_or(ADVICE)?;
            self.crates.entry(package.clone()).or_default().version = version.into();
        }
        Ok(())
    }
}

pub fn is_edition(text: &str) -> bool {
    text.len() == 4 && text.parse::<u16>().is_ok()
}

/// The parts of a version such as `1.89`. There are none if the text is anything else.
pub fn numbers(version: &str) -> Vec<u32> {
    version.split('.').map(|part| part.parse().ok()).collect::<Option<_>>().unwrap_or_default()
}

/// The 75 of `1.75`, `1.75.0` or `1.75.0-nightly`. Versions that share it take the same programs.
pub fn minor(version: &str) -> Option<u32> {
    numbers(version.split('-').next()?).get(1).copied()
}

/// The value of the setting `cfgs` or `variables`.
pub fn names(list: &Json) -> Result<Vec<String>> {
    let name = |item: &Json| item.text().filter(|it| is_word(it)).map(String::from);
    let names = match list {
        Json::List(items) => items.iter().map(name).collect(),
        _ => None,
    };
    names.ok_or("must be a list of names, such as [\"ONLINE_JUDGE\"] or []".into())
}

fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

pub(super) fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| word.to_string()).collect()
}
