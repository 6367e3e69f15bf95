//! Makes one file of a program and its libraries. The stages work on tokens, and text
//! that needs no change is carried over byte for byte.
//!
//! | stage | job |
//! |---|---|
//! | `read` | packages become crates, each one tree of tokens |
//! | `prune` | the libraries lose what the program cannot reach |
//! | `link` | crates become modules, and paths and macros keep their meaning |
//! | `write` | the modules become one text, with the origin of each line |
//!
//! `syntax` has what they all need to know of Rust, and `hazards` looks through their result.

mod hazards;
mod link;
mod prune;
mod read;
pub mod seal;
mod syntax;
#[cfg(test)]
mod tests;
mod write;

use crate::project::{problem::Problem, sites::SourceLimit};
use link::Linked;
use prune::Pruned;
use read::Crate;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use syntax::imports::all_bindings;
pub use syntax::is_keyword;
use syntax::token::Token;
pub use write::excerpts::Excerpts;
pub use write::{origins::Origins, Place, Text};

/// Where the judge's own limit is unknown, we aim for about that of Codeforces.
pub const USUAL_LIMIT_BYTES: usize = 64 * 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum Libraries {
    /// Without the items that the program cannot reach.
    Pruned,
    Whole,
}

/// Why there is no bundle.
#[derive(Debug)]
pub struct Error {
    pub cause: String,
    /// The file that could not be split into tokens, if that is the cause.
    pub malformed_file: Option<PathBuf>,
}

impl From<String> for Error {
    fn from(cause: String) -> Self {
        Error { cause, malformed_file: None }
    }
}

#[derive(Default)]
pub struct Bundle {
    pub text: String,
    pub origins: Origins,
    /// The files it was made from.
    pub sources: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// Whether a dependency was left out that the program may use under a name which we cannot
    /// know.
    pub may_lack_a_crate: bool,
    /// The names of the items that pruning took, and of the traits whose `impl` it took.
    pub dropped: BTreeSet<String>,
    /// Why each import was left out that comes from an outside crate and may yet be needed.
    pub withheld: BTreeSet<String>,
    /// The packages that its crates depend on, and that the judge provides.
    pub provided: BTreeSet<String>,
    /// How many bytes of the libraries' comments and indentation went, to meet the limit.
    pub bytes_saved: usize,
    linked: Linked,
}

/// The files that a bundle of this program is made from, without making it.
pub fn sources(problem: &Problem, main: &Path) -> Result<Vec<PathBuf>, Error> {
    let (_, sources) = read::load(problem, main)?;
    Ok(sources)
}

/// The warnings for one crate, if its judge builds on Windows.
fn missing_on_windows(tokens: &[Token], judge: &str) -> Vec<String> {
    let start = format!("{judge} seems to build on Windows, which has no");
    let mut warnings = Vec::new();
    if let Some(path) = hazards::unix_path(tokens) {
        warnings.push(path.error(&format!("{start} `std::os::unix` or `std::os::fd`")));
    }
    if let Some(function) = hazards::unix_function(tokens) {
        warnings.push(function.error(&format!("{start} `{}`", function.name())));
    }
    warnings
}

/// Writes the crates that are needed, as readably as the limit allows. Also returns how many bytes
/// of the libraries' comments and indentation had to go.
fn write_within(
    limit: Option<SourceLimit>,
    linked: &mut Linked,
    needed: &[usize],
) -> (Text, usize) {
    let fits = |written: &Text| match limit {
        Some(limit) => limit.excess(&written.text).is_none(),
        None => written.text.len() <= USUAL_LIMIT_BYTES,
    };
    let write = |linked: &Linked, indent| {
        let mut written = write::text(linked, needed, indent);
        written.text = seal::apply(written.text);
        written
    };
    let indented = write(linked, write::INDENT);
    if fits(&indented) {
        return (indented, 0);
    }
    // The indentation that we add goes before anything that the libraries' authors wrote.
    let flat = write(linked, 0);
    if fits(&flat) {
        return (flat, 0);
    }
    for library in &mut linked.crates[1..] {
        write::compact::compact(&mut library.tokens);
    }
    let compacted = write(linked, 0);
    let bytes_saved = flat.text.len() - compacted.text.len();
    (compacted, bytes_saved)
}

impl Bundle {
    /// `main` is the problem's solution, or another program that may use its libraries.
    pub fn of(problem: &Problem, main: &Path, libraries: Libraries) -> Result<Self, Error> {
        let (mut crates, sources) = read::load(problem, main)?;
        let own_crates = crates.iter().filter(|each| each.dir == problem.package.dir);
        let mut warnings = Vec::from_iter(own_crates.flat_map(link::leftover_debugging));
        warnings.extend(link::crates_left_out(&crates[0]));
        let may_lack_a_crate = !crates[0].unavailable.is_empty();
        let Pruned { dropped, withheld } = match libraries {
            Libraries::Pruned => prune::prune(&mut crates),
            Libraries::Whole => Pruned::default(),
        };
        let mut linked = link::link(crates)?;
        let needed = linked.with_needs(&linked.roots);
        let (Text { text, origins, .. }, bytes_saved) =
            write_within(problem.settings.source_limit, &mut linked, &needed);
        let site = problem.settings.site;
        let mut provided = BTreeSet::new();
        for &index in &needed {
            let carried = &linked.crates[index];
            provided.extend(carried.provided.values().cloned());
            if site.builds_on_windows {
                warnings.extend(missing_on_windows(&carried.tokens, site.title));
            }
        }
        Ok(Bundle {
            text,
            origins,
            sources,
            warnings,
            may_lack_a_crate,
            dropped,
            withheld,
            provided,
            bytes_saved,
            linked,
        })
    }

    /// Linux would count the tokens towards the memory of a solution that we start.
    pub fn without_tokens(self) -> Self {
        Bundle { linked: Linked::default(), ..self }
    }

    pub fn without_libraries(text: &str) -> Self {
        Bundle { text: text.into(), ..Bundle::default() }
    }

    /// Whether one of its modules may have a meaning of its own for a crate's name.
    pub fn binds(&self, name: &str) -> bool {
        let comes_with_std = matches!(name, "ascii" | "num") && self.text.contains("std::*");
        let is_library = self.linked.modules.iter().skip(1).any(|library| library == name);
        let is_bound_in = |each: &Crate| all_bindings(&each.tokens).contains(name);
        comes_with_std || is_library || self.linked.crates.iter().any(is_bound_in)
    }

    /// The edition of each of its libraries.
    pub fn editions(&self) -> Vec<&str> {
        self.linked.crates.iter().skip(1).map(|library| &*library.edition).collect()
    }

    /// The first library that needs edition 2024 to drop a guard before an `else`, and the place.
    pub fn guard_held_in_else(&self) -> Option<(&str, String)> {
        let libraries = self.linked.crates.iter().skip(1);
        libraries.filter(|it| it.edition == "2024").find_map(|library| {
            let token = hazards::guard_held_in_else(&library.tokens)?;
            Some((&*library.name, format!("{}:{}", token.file, token.line)))
        })
    }

    /// The texts in which rustc can check the libraries of this edition, if it carries any.
    pub fn excerpts(&self, edition: &str) -> Option<Excerpts> {
        Excerpts::of(&self.linked, edition)
    }
}
