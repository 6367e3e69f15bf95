//! A problem's `[package.metadata.judge]`. The settings start from the row of its site, and its
//! own values win.

mod table;

use super::sites::{self, Crates, Site, SourceLimit, Stack};
use crate::system::json::Json;
use crate::system::process::Limits;
use crate::Result;
use std::collections::BTreeMap;
use std::process::Command;
use std::time::Duration;

/// The memory is the most that a known judge allows, and the stack is that of Codeforces.
const DEFAULT_LIMITS: Limits = Limits {
    time: Duration::from_secs(2),
    memory_mib: 2048,
    stack_mib: 256,
    address_space_mib: None,
};
pub const MAX_SECONDS: f64 = 3600.0;
pub const MAX_MIB: f64 = 1_048_576.0;

/// The comparisons that need no program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Lines,
    Tokens,
    AnyCase,
}

pub enum Checker {
    Builtin(Comparison),
    /// Several answers are right, so the user judges an output that differs.
    ByEye,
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
    /// The one set of limits from which every run of the solution starts.
    pub limits: Limits,
    /// For checkers, interactors, generators and references, which may be slow.
    pub helper_limits: Limits,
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
            table::set(&mut settings, name, value)?;
        }
        if table["stack-size"] == Json::Null {
            let limits = &mut settings.limits;
            match site.stack {
                Some(Stack::Mebibytes(size)) => limits.stack_mib = size,
                Some(Stack::Unlimited) => limits.stack_mib = limits.memory_mib,
                None => {}
            }
        }
        settings.helper_limits = generous(settings.limits);
        match settings.contradiction() {
            Some(cause) => Err(cause.into()),
            None => Ok(settings),
        }
    }

    /// The edition in which a crate is submitted: its own, unless the judge does not offer that.
    pub fn edition<'a>(&'a self, own: &'a str) -> &'a str {
        if let Some(chosen) = &self.edition {
            return chosen;
        }
        match self.site.editions {
            offered @ [usual, ..] if !offered.contains(&own) => usual,
            _ => own,
        }
    }

    pub fn checker_program(&self) -> Option<&String> {
        let Some(Checker::Program(file)) = &self.checker else { return None };
        Some(file)
    }

    /// Whether outputs are compared with answers, rather than judged by a program.
    pub fn compares(&self) -> bool {
        match self.checker {
            Some(Checker::Builtin(_) | Checker::ByEye) => true,
            Some(Checker::Program(_)) => false,
            None => self.interactor.is_none(),
        }
    }

    pub fn is_by_eye(&self) -> bool {
        matches!(self.checker, Some(Checker::ByEye))
    }

    /// Whether an output that differs from the answer may still be right.
    pub fn allows_other_answers(&self) -> bool {
        matches!(self.checker, Some(Checker::ByEye | Checker::Program(_)))
    }

    pub fn lacks_interactor(&self) -> bool {
        self.is_interactive && self.interactor.is_none()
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

/// The limits for a program that may be much slower or larger than the solution.
pub fn generous(limits: Limits) -> Limits {
    Limits {
        time: (limits.time * 5).max(Duration::from_secs(10)),
        memory_mib: limits.memory_mib.max(2 * DEFAULT_LIMITS.memory_mib),
        stack_mib: limits.stack_mib.max(DEFAULT_LIMITS.stack_mib),
        address_space_mib: None,
    }
}

fn site_named(setting: &Json) -> Result<Site> {
    if *setting == Json::Null {
        return Ok(sites::UNKNOWN);
    }
    let name = setting.text().unwrap_or_default();
    if let Some(site) = sites::SITES.iter().find(|site| name.eq_ignore_ascii_case(site.name)) {
        return Ok(*site);
    }
    let names = Vec::from_iter(sites::SITES.iter().map(|site| format!("{:?}", site.name)));
    Err(format!("site must be one of {}; leave it out for any other", names.join(", ")))
}

pub fn is_edition(text: &str) -> bool {
    text.len() == 4 && text.parse::<u16>().is_ok()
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
