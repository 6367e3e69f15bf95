//! Chooses the compiler: the one in `RUSTC`, or else the judge's own if rustup has it, or else the
//! one that the problem's folder gets.

use super::Recipe;
use crate::project::sites::minor;
use crate::system::{console, process};
use crate::Result;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Compiler {
    pub rustc: PathBuf,
    /// What `rustc -vV` says.
    pub description: String,
    /// Rustup's name for its toolchain, if it was chosen for having the judge's version.
    pub judges_toolchain: Option<String>,
}

impl Compiler {
    /// A compiler is slow enough to describe itself that other work is done meanwhile.
    pub fn choose_while<T>(recipe: &Recipe, work: impl FnOnce() -> T) -> Result<(Self, T)> {
        let work = || (work(), Compiler::of_judge(recipe));
        let (usual, (result, judges)) = Compiler::usual_while(recipe, work)?;
        Ok((judges.unwrap_or(usual), result))
    }

    /// The compiler that is used where the judge's is not.
    pub fn usual_while<T>(recipe: &Recipe, work: impl FnOnce() -> T) -> Result<(Self, T)> {
        let rustc = process::tool("RUSTC", "rustc");
        let (output, result) = process::output_while(command(&rustc, recipe).arg("-vV"), work)?;
        let description = String::from_utf8_lossy(&output.stdout).into_owned();
        Ok((Compiler { rustc, description, judges_toolchain: None }, result))
    }

    /// Helpers are never submitted, and may need a newer Rust than the judge's, as `cp_tools` does.
    fn of_judge(recipe: &Recipe) -> Option<Self> {
        let is_chosen = std::env::var_os("RUSTC").is_some_and(|it| !it.is_empty());
        let version = recipe.judges_version().filter(|_| recipe.is_solution() && !is_chosen)?;
        let list = rustup(&["toolchain", "list"])?;
        // A line is such as `1.75.0-x86_64-unknown-linux-gnu (default)`.
        let names = list.lines().filter_map(|line| line.split(' ').next());
        names.filter(|name| minor(name) == minor(version)).find_map(|name| {
            let compiler = Compiler::of_toolchain(recipe, name);
            if compiler.is_none() {
                console::warn(&format!("rustup lists {name}, but its rustc does not run"));
            }
            compiler
        })
    }

    fn of_toolchain(recipe: &Recipe, name: &str) -> Option<Self> {
        let rustc = program_of(name, "rustc")?;
        let description = answer(command(&rustc, recipe).arg("-vV"))?;
        Some(Compiler { rustc, description, judges_toolchain: Some(name.into()) })
    }

    /// The cargo that belongs to it.
    pub fn cargo(&self) -> PathBuf {
        let own = self.judges_toolchain.as_ref().and_then(|name| program_of(name, "cargo"));
        own.unwrap_or("cargo".into())
    }

    /// Such as `1.95.0`.
    pub fn version(&self) -> &str {
        self.field("release: ")
    }

    /// The target that it builds for, such as `x86_64-unknown-linux-gnu`.
    pub fn host(&self) -> &str {
        self.field("host: ")
    }

    fn field(&self, label: &str) -> &str {
        self.description.lines().find_map(|line| line.strip_prefix(label)).unwrap_or_default()
    }
}

/// A command for a program of the toolchain, with the judge's variables.
pub fn command(program: impl AsRef<Path>, recipe: &Recipe) -> Command {
    let mut command = Command::new(program.as_ref());
    // In the problem's folder, for rustup to see the workspace's rust-toolchain.toml.
    command.current_dir(&recipe.problem.package.dir);
    recipe.defines.set_variables(&mut command);
    command
}

fn program_of(toolchain: &str, program: &str) -> Option<PathBuf> {
    rustup(&["which", "--toolchain", toolchain, program]).map(PathBuf::from)
}

/// Some versions of rustup would otherwise download a toolchain that they miss.
fn rustup(arguments: &[&str]) -> Option<String> {
    let mut rustup = Command::new("rustup");
    answer(rustup.args(arguments).env("RUSTUP_AUTO_INSTALL", "0").env("RUSTUP_TERM_COLOR", "never"))
}

/// What the command prints. There is no answer if it fails, or if its program is not installed.
fn answer(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim_end().into())
}
