//! The commands behind the scripts, and the parsing of their arguments.

mod bench;
mod bundle;
mod new;
mod stress;
mod test;

use crate::project::problem::Problem;
use crate::system::console;
use crate::Result;
use std::path::Path;

struct Spec {
    /// Its first line is the usage.
    help: &'static str,
    switches: &'static [&'static str],
    /// The options that take a value.
    options: &'static [&'static str],
    max_operands: usize,
    run: fn(&Arguments) -> Result<()>,
}

struct Arguments<'a> {
    root: &'a Path,
    /// Never empty: the first names the problem.
    operands: Vec<&'a str>,
    flags: Vec<(&'a str, &'a str)>,
}

impl Arguments<'_> {
    fn problem(&self) -> Result<Problem> {
        Problem::find(self.root, self.operands[0])
    }

    /// A switch that was given has an empty value.
    fn flag(&self, name: &str) -> Option<&str> {
        self.flags.iter().rfind(|flag| flag.0 == name).map(|flag| flag.1)
    }

    fn number(&self, name: &str, default: u64) -> Result<u64> {
        let Some(text) = self.flag(name) else { return Ok(default) };
        text.parse().map_err(|_| format!("{name} takes a whole number, not {text:?}"))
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
    let misuse = |cause: &str| format!("{cause}; {}", spec.help.lines().next().unwrap_or_default());
    let mut arguments =
        Arguments { root: Path::new(root), operands: Vec::new(), flags: Vec::new() };
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        match word.split_once('=') {
            _ if word == "--help" || word == "-h" => return console::print(spec.help),
            _ if spec.switches.contains(&word) => arguments.flags.push((word, "")),
            _ if spec.options.contains(&word) => {
                let value = words.next().ok_or(misuse(&format!("{word} needs a value")))?;
                arguments.flags.push((word, value));
            }
            Some(flag) if spec.options.contains(&flag.0) => arguments.flags.push(flag),
            _ if word.starts_with('-') || arguments.operands.len() == spec.max_operands => {
                return Err(misuse(&format!("unexpected argument {word:?}")));
            }
            _ => arguments.operands.push(word),
        }
    }
    if arguments.operands.is_empty() {
        return Err(misuse("name a problem"));
    }
    (spec.run)(&arguments)
}
