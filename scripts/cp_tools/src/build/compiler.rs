//! Chooses the compiler: the one in `RUSTC`, or else the judge's own if rustup has it for this
//! host, or else the usual one, which the problem's folder gets.

use super::Recipe;
use crate::project::sites::minor;
use crate::system::process;
use crate::Result;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Compiler {
    pub rustc: PathBuf,
    /// What `rustc -vV` says.
    pub description: String,
    /// Rustup's name for its toolchain, if it was chosen for having the judge's version.
    pub judges_toolchain: Option<String>,
    /// If it is not the judge's, why each toolchain of the judge's version was not taken.
    pub passed_over: Vec<String>,
}

impl Compiler {
    /// A compiler is slow enough to describe itself that other work is done meanwhile.
    pub fn choose_while<T>(recipe: &Recipe, work: impl FnOnce() -> T) -> Result<(Self, T)> {
        let work = || (work(), Compiler::all_of_judge(recipe));
        let (mut usual, (result, candidates)) = Compiler::usual_while(recipe, work)?;
        for candidate in candidates {
            match candidate.and_then(|judges| judges.for_host_of(&usual)) {
                Ok(judges) => return Ok((judges, result)),
                Err(reason) => usual.passed_over.push(reason),
            }
        }
        Ok((usual, result))
    }

    /// The compiler that is used where the judge's is not.
    pub fn usual_while<T>(recipe: &Recipe, work: impl FnOnce() -> T) -> Result<(Self, T)> {
        let rustc = process::tool("RUSTC", "rustc");
        let (output, result) = process::output_while(command(&rustc, recipe).arg("-vV"), work)?;
        let description = String::from_utf8_lossy(&output.stdout).into_owned();
        let usual =
            Compiler { rustc, description, judges_toolchain: None, passed_over: Vec::new() };
        Ok((usual, result))
    }

    /// One for each of rustup's official toolchains that has the judge's version.
    fn all_of_judge(recipe: &Recipe) -> Vec<Result<Self>> {
        let is_chosen = std::env::var_os("RUSTC").is_some_and(|it| !it.is_empty());
        let Some(version) = recipe.judges_version() else { return Vec::new() };
        // Helpers are never submitted, and may need a newer Rust than the judge has.
        if is_chosen || !recipe.is_solution() {
            return Vec::new();
        }
        let list = rustup(&["toolchain", "list"]).unwrap_or_default();
        // A line is such as `1.75.0-x86_64-unknown-linux-gnu (default)`.
        let names = list.lines().filter_map(|line| line.split(' ').next());
        let names = names.filter(|name| is_official_name(name) && minor(name) == minor(version));
        let mut found = Vec::from_iter(names.map(|name| Compiler::of_toolchain(recipe, name)));
        found.retain(|candidate| match candidate {
            Ok(compiler) => compiler.is_release_of(version),
            Err(_) => true,
        });
        found
    }

    /// Anybody can name a toolchain after a version, but a fork calls itself `1.89.0-dev`.
    fn is_release_of(&self, version: &str) -> bool {
        !self.version().contains('-') && minor(self.version()) == minor(version)
    }

    fn of_toolchain(recipe: &Recipe, name: &str) -> Result<Self> {
        let broken = || format!("rustup lists {name}, but its rustc does not run");
        let rustc = program_of(name, "rustc").ok_or_else(broken)?;
        let description = answer(command(&rustc, recipe).arg("-vV")).ok_or_else(broken)?;
        let judges_toolchain = Some(name.into());
        Ok(Compiler { rustc, description, judges_toolchain, passed_over: Vec::new() })
    }

    /// A compiler for another host may lack its linker, as MSVC's does beside a GNU toolchain.
    fn for_host_of(self, usual: &Compiler) -> Result<Self> {
        let host = usual.host();
        // The usual compiler tells no host if it does not run, and then it is no alternative.
        if self.host() == host || host.is_empty() {
            return Ok(self);
        }
        let version = self.version();
        Err(format!(
            "Rust {version} for {} is not used, as your usual compiler is for {host}; run `rustup toolchain install {version}-{host}`",
            self.host()
        ))
    }

    /// The cargo that belongs to it.
    pub fn cargo(&self) -> PathBuf {
        let Some(toolchain) = &self.judges_toolchain else { return "cargo".into() };
        program_of(toolchain, "cargo").unwrap_or("cargo".into())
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

/// Only a host may follow the version. A fork adds its own, as in `1.89.0-sbpf-solana-v1.52`.
fn is_official_name(toolchain: &str) -> bool {
    let (_, host) = toolchain.split_once('-').unwrap_or_default();
    !host.contains('.')
}

fn program_of(toolchain: &str, program: &str) -> Option<PathBuf> {
    rustup(&["which", "--toolchain", toolchain, program]).map(PathBuf::from)
}

/// Some versions of rustup would otherwise download a toolchain that they miss.
fn rustup(arguments: &[&str]) -> Option<String> {
    let mut rustup = Command::new("rustup");
    rustup.env("RUSTUP_AUTO_INSTALL", "0").env("RUSTUP_TERM_COLOR", "never");
    answer(rustup.args(arguments))
}

/// What the command prints. There is no answer if it fails, or if its program is not installed.
fn answer(command: &mut Command) -> Option<String> {
    let output = command.output().ok()?;
    if !output.status.success() {
        return None;
    }
    Some(String::from_utf8_lossy(&output.stdout).trim_end().into())
}
