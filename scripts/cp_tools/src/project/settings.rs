//! A problem's `[package.metadata.judge]`. The settings start from the row of its site, and its
//! own values win.

use super::sites::{self, numbers, Crates, Site, SourceLimit, Stack};
use crate::system::files;
use crate::system::json::Json;
use crate::system::process::Limits;
use crate::Result;
use std::collections::BTreeMap;
use std::process::Command;
use std::time::Duration;

const NAMES: &str = "time-limit, memory-limit, stack-size, float-tolerance, checker, interactive, \
    interactor, protocol, input-file, output-file, generator, reference, site, edition, \
    rustc-version, source-limit, cfgs, variables or crates";
/// The memory is the most that a known judge allows, and the stack is that of Codeforces.
const DEFAULT_LIMITS: Limits = Limits {
    time: Duration::from_secs(2),
    memory_mib: 2048,
    stack_mib: 256,
    address_space_mib: None,
};
pub const MAX_SECONDS: f64 = 3600.0;
pub const MAX_MIB: f64 = 1_048_576.0;
const MAX_SOURCE_BYTES: f64 = 1e9;

/// The comparisons that need no program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Lines,
    Tokens,
    AnyCase,
}

pub enum Checker {
    Builtin(Comparison),
    Program(String),
}

/// How a checker or an interactor is called, and how it answers.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

/// The `cfg`s and the variables by which a program can tell that it is being judged.
#[derive(Clone, Default)]
pub struct Defines {
    pub cfgs: Vec<String>,
    /// Each name with its value.
    pub variables: BTreeMap<String, &'static str>,
}

impl Defines {
    fn of(site: &Site) -> Self {
        let cfgs = site.cfgs.iter().map(|&name| name.into()).collect();
        let variables = site.variables.iter().map(|&(name, value)| (name.into(), value)).collect();
        Defines { cfgs, variables }
    }

    /// For a program that may have been written for any judge, this one included.
    pub fn for_any_judge(&self) -> Self {
        let mut defines = Defines::of(&sites::UNKNOWN);
        defines.variables.extend(self.variables.clone());
        defines
    }

    pub fn set_variables(&self, command: &mut Command) {
        // The user's own shell may have set them.
        for name in sites::KNOWN_VARIABLES {
            command.env_remove(name);
        }
        command.envs(&self.variables);
    }
}

/// Programs are named by their path from the problem's folder.
#[derive(Default)]
pub struct Settings {
    pub limits: Limits,
    pub float_tolerance: Option<f64>,
    pub checker: Option<Checker>,
    /// Known from the statement, whether or not there is an interactor.
    is_interactive: bool,
    pub interactor: Option<String>,
    pub protocol: Protocol,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub generator: Option<String>,
    pub reference: Option<String>,
    pub site: Site,
    edition: Option<String>,
    pub rustc_version: Option<String>,
    pub source_limit: Option<SourceLimit>,
    pub defines: Defines,
    pub crates: Crates,
}

impl Settings {
    pub fn read(table: &Json) -> Result<Self> {
        if !matches!(table, Json::Null | Json::Object(_)) {
            return Err("package.metadata.judge must be a table".into());
        }
        let site = site_named(&table["site"])?;
        let mut settings = Settings {
            limits: DEFAULT_LIMITS,
            site,
            rustc_version: site.rustc_version.map(String::from),
            source_limit: site.source_limit,
            defines: Defines::of(&site),
            crates: site.crates().collect(),
            ..Settings::default()
        };
        for (name, value) in table.fields() {
            settings.set(name, value).map_err(|advice| format!("{name} {advice}"))?;
        }
        let limits = &mut settings.limits;
        match (&table["stack-size"], site.stack) {
            (Json::Null, Some(Stack::Mebibytes(size))) => limits.stack_mib = size,
            (Json::Null, Some(Stack::Unlimited)) => limits.stack_mib = limits.memory_mib,
            _ => {}
        }
        settings.contradiction().map_or(Ok(settings), |cause| Err(cause.into()))
    }

    /// The edition in which a crate is submitted: its own, unless the judge does not offer that.
    pub fn edition<'a>(&'a self, own: &'a str) -> &'a str {
        let offered = self.site.editions;
        let usual = offered.first().copied().filter(|_| !offered.contains(&own));
        self.edition.as_deref().or(usual).unwrap_or(own)
    }

    /// For checkers, interactors, generators and references, which may be slow.
    pub fn helper_limits(&self) -> Limits {
        Limits {
            time: (self.limits.time * 5).max(Duration::from_secs(10)),
            memory_mib: self.limits.memory_mib.max(2 * DEFAULT_LIMITS.memory_mib),
            stack_mib: self.limits.stack_mib.max(DEFAULT_LIMITS.stack_mib),
            address_space_mib: None,
        }
    }

    pub fn checker_program(&self) -> Option<&String> {
        let Some(Checker::Program(file)) = &self.checker else { return None };
        Some(file)
    }

    /// Whether outputs are compared with answers, rather than judged by a program.
    pub fn compares(&self) -> bool {
        match self.checker {
            Some(Checker::Builtin(_)) => true,
            Some(Checker::Program(_)) => false,
            None => self.interactor.is_none(),
        }
    }

    pub fn lacks_interactor(&self) -> bool {
        self.is_interactive && self.interactor.is_none()
    }

    fn set(&mut self, name: &str, value: &Json) -> Result<()> {
        let text =
            || value.text().filter(|text| !text.is_empty()).ok_or("must be a name in quotes");
        let mebibytes = || number(value, MAX_MIB).map(|mib| mib.ceil() as u64);
        let file_name = || match text()? {
            name if files::is_plain_name(name) => Ok(Some(name.to_string())),
            _ => Err("must be a file's name, without a folder"),
        };
        match name {
            "time-limit" => self.limits.time = Duration::from_secs_f64(number(value, MAX_SECONDS)?),
            "memory-limit" => self.limits.memory_mib = mebibytes()?,
            "stack-size" => self.limits.stack_mib = mebibytes()?,
            "float-tolerance" => {
                // A relative error of 1 would accept nearly anything.
                let valid = number(value, 1.0).ok().filter(|&tolerance| tolerance < 1.0);
                self.float_tolerance =
                    Some(valid.ok_or("must be above 0 and below 1, such as 1e-6")?);
            }
            "interactive" => match value {
                Json::Bool(is_interactive) => self.is_interactive = *is_interactive,
                _ => return Err("must be true or false".into()),
            },
            "checker" => {
                self.checker = Some(match text()? {
                    "tokens" => Checker::Builtin(Comparison::Tokens),
                    "any-case" => Checker::Builtin(Comparison::AnyCase),
                    file => Checker::Program(file.into()),
                });
            }
            "protocol" => {
                self.protocol = match text()? {
                    "testlib" => Protocol::Testlib,
                    "kattis" => Protocol::Kattis,
                    _ => return Err("must be \"testlib\" or \"kattis\"".into()),
                };
            }
            "interactor" => self.interactor = Some(text()?.into()),
            "input-file" => self.input_file = file_name()?,
            "output-file" => self.output_file = file_name()?,
            "generator" => self.generator = Some(text()?.into()),
            "reference" => self.reference = Some(text()?.into()),
            // It is read first, as the other settings win over its row.
            "site" => {}
            "edition" => match value.text() {
                Some(year) if is_edition(year) => self.edition = Some(year.into()),
                _ => return Err("must be a year in quotes, such as \"2021\"".into()),
            },
            "rustc-version" => match value.text().map(numbers).as_deref() {
                Some([1, _] | [1, _, _]) => self.rustc_version = value.text().map(String::from),
                _ => return Err("must be a version in quotes, such as \"1.90\"".into()),
            },
            "source-limit" => {
                let bytes = number(value, MAX_SOURCE_BYTES)? as usize;
                self.source_limit = Some(SourceLimit::Bytes(bytes));
            }
            "cfgs" => self.defines.cfgs = names(value)?,
            "variables" => {
                // One that the site sets too keeps its value.
                let sites = std::mem::take(&mut self.defines.variables);
                let with_value =
                    |name: String| (name.clone(), *sites.get(&name).unwrap_or(&"true"));
                self.defines.variables = names(value)?.into_iter().map(with_value).collect();
            }
            "crates" => self.add_crates(value)?,
            _ => return Err(format!("is unknown; use {NAMES}")),
        }
        Ok(())
    }

    /// The site's other crates stay, and so do its features for these.
    fn add_crates(&mut self, table: &Json) -> Result<()> {
        const ADVICE: &str = "must be a table of whole versions, such as { proconio = \"0.5.0\" }";
        let Json::Object(crates) = table else { return Err(ADVICE.into()) };
        for (package, version) in crates {
            let is_name = is_word(&package.replace('-', "_"));
            let version = version.text().filter(|it| is_name && numbers(it).len() == 3);
            self.crates.entry(package.clone()).or_default().version = version.ok_or(ADVICE)?.into();
        }
        Ok(())
    }

    /// Finds a setting that could have no effect, and so would mislead.
    fn contradiction(&self) -> Option<&'static str> {
        let is_interactive = self.interactor.is_some();
        if is_interactive && (self.input_file.is_some() || self.output_file.is_some()) {
            Some("an interactor cannot be combined with input-file or output-file")
        } else if is_interactive && self.checker.is_some() && self.protocol == Protocol::Kattis {
            Some("a Kattis interactor gives the verdict itself; remove the checker")
        } else if self.float_tolerance.is_some() && !self.compares() {
            Some("float-tolerance has no effect where a program gives the verdict; remove it")
        } else if self.protocol == Protocol::Kattis && self.compares() {
            Some("protocol needs a checker program or an interactor; Kattis's default is checker = \"any-case\"")
        } else if self.input_file.is_some() && self.input_file == self.output_file {
            Some("input-file and output-file must differ")
        } else {
            None
        }
    }
}

fn site_named(setting: &Json) -> Result<Site> {
    let is_meant =
        |site: &Site| setting.text().is_some_and(|it| it.eq_ignore_ascii_case(site.name));
    let names = || sites::SITES.map(|site| format!("{:?}", site.name)).join(", ");
    match sites::SITES.into_iter().find(is_meant) {
        Some(site) => Ok(site),
        None if *setting == Json::Null => Ok(sites::UNKNOWN),
        None => Err(format!("site must be one of {}; leave it out for any other", names())),
    }
}

pub fn is_edition(text: &str) -> bool {
    text.len() == 4 && text.parse::<u16>().is_ok()
}

/// The value of the setting `cfgs` or `variables`.
fn names(list: &Json) -> Result<Vec<String>> {
    const ADVICE: &str = "must be a list of names, such as [\"ONLINE_JUDGE\"] or []";
    let Json::List(items) = list else { return Err(ADVICE.into()) };
    let name = |item: &Json| item.text().filter(|it| is_word(it)).map(String::from);
    items.iter().map(|item| name(item).ok_or(ADVICE.into())).collect()
}

fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A number in quotes counts too.
fn number(value: &Json, max: f64) -> Result<f64> {
    let number = value.number().or_else(|| value.text()?.replace('_', "").parse().ok());
    let number = number.filter(|&number| number > 0.0 && number <= max);
    number.ok_or(format!("must be a number above 0 and at most {max}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(fields: &str) -> Result<Settings> {
        Settings::read(&Json::parse(&format!("{{{fields}}}")).unwrap())
    }

    #[test]
    fn numbers_may_be_fractions_or_quoted() {
        let Limits { time, memory_mib, stack_mib, .. } =
            read(r#""time-limit": "1.5", "memory-limit": 64"#).unwrap().limits;
        assert_eq!((time.as_millis(), memory_mib, stack_mib), (1500, 64, 256));
    }

    #[test]
    fn the_stack_is_the_sites_unless_it_is_set() {
        for (fields, stack_mib) in [
            (r#""site": "kattis", "memory-limit": 1024"#, 1024),
            (r#""site": "Kattis", "memory-limit": 1024, "stack-size": 8"#, 8),
            (r#""site": "cses", "memory-limit": 1024"#, 256),
        ] {
            assert_eq!(read(fields).unwrap().limits.stack_mib, stack_mib, "{fields}");
        }
    }

    #[test]
    fn a_setting_that_cannot_work_is_named() {
        for (fields, cause) in [
            (r#""timelimit": 1"#, "timelimit is unknown; use time-limit,"),
            (r#""time-limit": 0"#, "time-limit must be a number above 0"),
            (r#""memory-limit": "256 MB""#, "memory-limit must be a number"),
            (r#""float-tolerance": 1e3"#, "float-tolerance must be above 0 and below 1,"),
            (r#""float-tolerance": 1"#, "float-tolerance must be above 0 and below 1,"),
            (r#""float-tolerance": -1"#, "float-tolerance must be above 0 and below 1,"),
            (r#""interactive": "yes""#, "interactive must be true or false"),
            (r#""checker": true"#, "checker must be a name"),
            (r#""protocol": "oj""#, "protocol must be"),
            (r#""protocol": "kattis""#, "protocol needs a checker program"),
            (r#""output-file": "../a""#, "output-file must be a file's name"),
            (r#""input-file": "a", "output-file": "a""#, "must differ"),
            (r#""interactor": "i.py", "input-file": "a""#, "cannot be combined"),
            (
                r#""interactor": "i.py", "checker": "tokens", "protocol": "kattis""#,
                "remove the checker",
            ),
            (r#""checker": "c.py", "float-tolerance": 0.1"#, "has no effect"),
            (r#""site": "cf""#, r#"site must be one of "atcoder", "codeforces", "cses","#),
            (r#""site": true"#, "site must be one of"),
            (r#""edition": "new""#, "edition must be a year"),
            // As a number, 1.90 would arrive as 1.9.
            (r#""rustc-version": 1.90"#, "rustc-version must be a version in quotes"),
            (r#""rustc-version": "stable""#, "rustc-version must be a version in quotes"),
            (r#""source-limit": "64 KB""#, "source-limit must be a number"),
            (r#""cfgs": "atcoder""#, "cfgs must be a list of names"),
            (r#""variables": ["A=1"]"#, "variables must be a list of names"),
            (r#""crates": ["num"]"#, "crates must be a table"),
            (r#""crates": {"num": "0.4"}"#, "crates must be a table of whole versions"),
            (r#""crates": {"a = 1\nb": "0.4.0"}"#, "crates must be a table"),
        ] {
            let message = read(fields).err().unwrap();
            assert!(message.contains(cause), "{message}");
        }
    }
}
