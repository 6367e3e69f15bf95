//! The commands behind the scripts, and the parsing of their arguments.

mod bench;
mod bundle;
mod new;
mod reference;
mod small_test;
mod stress;
mod test;

use crate::build::helper::SOURCE_EXTENSIONS;
use crate::project::problem::{self, Problem};
use crate::system::{console, errors::Errors, files};
use crate::Result;
use std::path::{Component, Path};

struct Spec {
    /// Its first line is the usage.
    help: &'static str,
    switches: &'static [&'static str],
    /// The options that take a value.
    options: &'static [&'static str],
    run: fn(&Arguments) -> Result<(), Errors>,
}

struct Arguments<'a> {
    spec: Spec,
    root: &'a Path,
    operands: Vec<&'a str>,
    /// Each switch or option with its value, which is empty for a switch.
    flags: Vec<(&'a str, &'a str)>,
}

impl<'a> Arguments<'a> {
    /// The problem that the first operand names, or else the one whose folder we are in, and the
    /// operands that are left. In such a folder, `may_name` tells if a path is meant as a problem.
    fn problem_and_rest(&self, may_name: fn(&Path) -> bool) -> Result<(Problem, &[&'a str])> {
        let here = problem::surrounding(self.root);
        if let [word, rest @ ..] = &self.operands[..] {
            match problem::folder(self.root, word) {
                Some(dir) if here.is_none() || may_name(word.as_ref()) => {
                    let problem = Problem::load(self.root, &dir)?;
                    note_if_other_file(&problem, word.as_ref());
                    return Ok((problem, rest));
                }
                None if here.is_none() => return Err(problem::unknown(self.root, word)),
                _ => {}
            }
        }
        let dir = here.ok_or(self.misuse("name a problem, or run this inside its folder"))?;
        Ok((Problem::load(self.root, &dir)?, &self.operands))
    }

    /// Like `problem_and_rest`, but inside a problem's folder the first operand may be an input
    /// file, or a folder of cases such as `tests`. So a subfolder names no problem there, and
    /// of the files only a source, a manifest or a manual does.
    fn problem_and_inputs(&self) -> Result<(Problem, &[&'a str])> {
        self.problem_and_rest(|path| {
            let extension = &*files::extension(path);
            let leads_down = |step| matches!(step, Component::Normal(_) | Component::CurDir);
            let is_subfolder =
                path.is_dir() && path.file_name().is_some() && path.components().all(leads_down);
            let is_of_a_crate =
                SOURCE_EXTENSIONS.contains(&extension) || matches!(extension, "h" | "md" | "toml");
            let may_hold_inputs = path.is_file() || is_subfolder;
            is_of_a_crate || !may_hold_inputs
        })
    }

    fn problem(&self) -> Result<Problem> {
        match self.problem_and_rest(|_| true)? {
            (problem, []) => Ok(problem),
            (_, [word, ..]) => Err(self.misuse(&format!("unexpected argument {word:?}"))),
        }
    }

    fn has(&self, switch: &str) -> bool {
        self.value(switch).is_some()
    }

    /// If an option is given twice, the last counts.
    fn value(&self, option: &str) -> Option<&str> {
        let (_, value) = self.flags.iter().rfind(|(name, _)| *name == option)?;
        Some(value)
    }

    fn number(&self, option: &str) -> Result<Option<u64>> {
        let Some(text) = self.value(option) else { return Ok(None) };
        match text.parse() {
            Ok(number) => Ok(Some(number)),
            Err(_) => Err(format!("{option} takes a whole number, not {text:?}")),
        }
    }

    fn misuse(&self, cause: &str) -> String {
        let usage = self.spec.help.lines().next().unwrap_or_default();
        format!("{cause}; {usage}")
    }
}

/// An editor passes its current file, which may be another solution.
fn note_if_other_file(problem: &Problem, named: &Path) {
    if named.is_file() && !files::is_same(named, &problem.binary.source) {
        console::note(&format!(
            "note: using the solution {}; {} only names its problem",
            problem.shown(&problem.binary.source),
            named.display()
        ));
    }
}

pub fn dispatch() -> Result<(), Errors> {
    let [root, command, words @ ..] = &console::arguments()?[..] else {
        return Err("run me through a script".into());
    };
    let spec = match command.as_str() {
        "bench" => bench::SPEC,
        "bundle" => bundle::SPEC,
        "new" => new::SPEC,
        "stress" => stress::SPEC,
        "test" => test::SPEC,
        _ => return Err(format!("no command {command:?}").into()),
    };
    let Spec { help, switches, options, run } = spec;
    let mut arguments =
        Arguments { spec, root: Path::new(root), operands: Vec::new(), flags: Vec::new() };
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        let (name, attached_value) = word.split_once('=').unwrap_or_default();
        if word == "--help" || word == "-h" {
            return Ok(console::print(help)?);
        } else if switches.contains(&word) {
            arguments.flags.push((word, ""));
        } else if options.contains(&word) {
            let value = words.next().ok_or(arguments.misuse(&format!("{word} needs a value")))?;
            arguments.flags.push((word, value));
        } else if options.contains(&name) {
            arguments.flags.push((name, attached_value));
        } else if word.starts_with('-') && word != "-" {
            return Err(arguments.misuse(&format!("unexpected argument {word:?}")).into());
        } else {
            arguments.operands.push(word);
        }
    }
    run(&arguments)
}
