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
use crate::system::{console, files};
use crate::Result;
use std::path::{Component, Path};

struct Spec {
    /// Its first line is the usage.
    help: &'static str,
    switches: &'static [&'static str],
    /// The options that take a value.
    options: &'static [&'static str],
    run: fn(&Arguments) -> Result<()>,
}

struct Arguments<'a> {
    spec: Spec,
    root: &'a Path,
    operands: Vec<&'a str>,
    flags: Vec<(&'a str, &'a str)>,
}

impl<'a> Arguments<'a> {
    /// The problem that the first operand names, or else the one whose folder we are in,
    /// and the operands that are left.
    fn problem_and_rest(&self, may_name: fn(&Path) -> bool) -> Result<(Problem, &[&'a str])> {
        let (root, operands) = (self.root, &self.operands[..]);
        let named = operands.first().and_then(|word| problem::folder(root, word));
        let (dir, rest) = match (named, problem::surrounding(root), operands) {
            (Some(dir), here, [word, rest @ ..]) if here.is_none() || may_name(word.as_ref()) => {
                (dir, rest)
            }
            (_, Some(here), _) => (here, operands),
            (_, None, [word, ..]) => return Err(problem::unknown(root, word)),
            (_, None, []) => {
                return Err(self.misuse("name a problem, or run this inside its folder"))
            }
        };
        let problem = Problem::load(root, &dir)?;
        // An editor passes its current file, which may be another solution.
        let named_file = operands.first().map(Path::new).filter(|it| it.is_file());
        let is_other = |file: &&Path| !files::is_same(file, &problem.binary.source);
        if let Some(file) = named_file.filter(|it| rest.len() < operands.len() && is_other(it)) {
            let (solution, file) = (problem.shown(&problem.binary.source), file.display());
            console::note(&format!(
                "note: using the solution {solution}; {file} only names its problem"
            ));
        }
        Ok((problem, rest))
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
            !(path.is_file() || is_subfolder)
                || SOURCE_EXTENSIONS.contains(&extension)
                || ["h", "md", "toml"].contains(&extension)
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

    fn value(&self, option: &str) -> Option<&str> {
        self.flags.iter().rfind(|flag| flag.0 == option).map(|flag| flag.1)
    }

    fn number(&self, option: &str) -> Result<Option<u64>> {
        let parse = |text: &str| {
            text.parse().map_err(|_| format!("{option} takes a whole number, not {text:?}"))
        };
        self.value(option).map(parse).transpose()
    }

    fn misuse(&self, cause: &str) -> String {
        format!("{cause}; {}", self.spec.help.lines().next().unwrap_or_default())
    }
}

pub fn dispatch(words: &[String]) -> Result<()> {
    let [root, command, words @ ..] = words else { return Err("run me through a script".into()) };
    let spec = match command.as_str() {
        "bench" => bench::SPEC,
        "bundle" => bundle::SPEC,
        "new" => new::SPEC,
        "stress" => stress::SPEC,
        "test" => test::SPEC,
        _ => return Err(format!("no command {command:?}")),
    };
    let Spec { help, switches, options, run } = spec;
    let mut arguments =
        Arguments { spec, root: Path::new(root), operands: Vec::new(), flags: Vec::new() };
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        match word.split_once('=') {
            _ if word == "--help" || word == "-h" => return console::print(help),
            _ if switches.contains(&word) => arguments.flags.push((word, "")),
            _ if options.contains(&word) => {
                let value =
                    words.next().ok_or(arguments.misuse(&format!("{word} needs a value")))?;
                arguments.flags.push((word, value));
            }
            Some(flag) if options.contains(&flag.0) => arguments.flags.push(flag),
            _ if word.starts_with('-') && word != "-" => {
                return Err(arguments.misuse(&format!("unexpected argument {word:?}")));
            }
            _ => arguments.operands.push(word),
        }
    }
    run(&arguments)
}
