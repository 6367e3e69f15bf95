//! Has cargo build a program that cannot be bundled, as much like a judge as cargo allows.

use super::cache::Entry;
use super::compiler::{self, Compiler};
use super::receipt::Receipt;
use super::{Program, Recipe};
use crate::system::files::{self, cannot};
use crate::system::json::Json;
use crate::system::{console, os, process};
use crate::Result;
use std::path::{Path, PathBuf, MAIN_SEPARATOR};
use std::process::Command;

pub fn build(recipe: &Recipe) -> Result<Program> {
    let root = &recipe.problem.root;
    // The first flag undoes what cargo has set, and a later one overrules it in turn.
    let flags = [&["-Copt-level=0"], recipe.profile.flags()].concat();
    let level = if flags.contains(&"-O") { 3 } else { 0 };

    // Each set of flags has its own folder, so that one build does not undo another.
    let key = files::digest((root, &flags, &recipe.defines.cfgs));
    let target = files::cache_dir(root).join("cargo").join(key);
    files::create_dir(&target)?;
    let _lock = os::lock_folder(&target).map_err(cannot("lock", &target))?;
    // This program cannot be submitted, and the judge's cargo may be too old for the workspace.
    let (compiler, ()) = &Compiler::usual_while(recipe, || ())?;
    let cargo = Cargo { recipe: *recipe, compiler, target: &target };
    let command = |subcommand: &str| cargo.command(subcommand, &recipe.problem.package.dir, &flags);

    let build = || -> Result<Built> {
        let mut build = command("rustc");
        build.args(["--release", "--message-format=json-render-diagnostics"]);
        // Build scripts, such as those that compile C, take the level from the profile.
        let tables = ["release", "release.package.'*'"];
        build.args(tables.map(|table| format!("--config=profile.{table}.opt-level={level}")));
        build.args([if recipe.is_solution() { "--bin" } else { "--example" }, &recipe.target.name]);
        let (artifacts, warnings) = run(build.arg("--").args(recipe.stack_argument()))?;
        // The target is reported last, after any binary that it needed.
        let path_in =
            |line: &str| Some(PathBuf::from(Json::parse(line).ok()?["executable"].text()?));
        let path = artifacts.lines().rev().find_map(path_in).ok_or("cargo has built no program")?;
        Ok(Built { path, warnings })
    };

    // Cargo tells changes by the times of files, and would miss an older file that was moved into
    // place. So the user's packages are cleaned first, unless this is a helper whose sources and
    // program are the same as last time.
    let receipt = (!recipe.is_solution()).then(|| Receipt::of(&recipe.target.source, &target));
    if let Some(receipt) = receipt.as_ref().filter(|it| it.has_same_sources()) {
        if let Some(built) = build().ok().filter(|built| receipt.has_same_program(&built.path)) {
            return built.keep(recipe);
        }
    }
    console::note(&format!("Building {} with cargo", recipe.problem.shown(&recipe.target.source)));
    let (tree, _) = run(command("tree").args(["--prefix=none", "--no-dedupe"]))?;
    let is_local = |line: &&str| line.contains(MAIN_SEPARATOR) && !line.contains("://");
    let local = tree.lines().filter(is_local).filter_map(|line| line.split(' ').next());
    // Users do not edit cp_tools, and optimising it takes half a minute.
    let packages = local.filter(|&name| name != "cp_tools").map(|name| format!("--package={name}"));
    run(command("clean").arg("--release").args(packages))?;
    let built = build()?;
    if let Some(receipt) = receipt {
        receipt.write(&built.path)?;
    }
    built.keep(recipe)
}

/// How cargo builds, and in which folder.
pub struct Cargo<'a> {
    pub recipe: Recipe<'a>,
    pub compiler: &'a Compiler,
    pub target: &'a Path,
}

impl Cargo<'_> {
    /// `flags` are for rustc. The user's own choice of compiler, folders and target is overruled.
    pub fn command(&self, subcommand: &str, package: &Path, flags: &[&str]) -> Command {
        let mut cargo = compiler::command(self.compiler.cargo(), &self.recipe);
        cargo.args([subcommand, "--quiet", "--manifest-path"]).arg(package.join("Cargo.toml"));
        cargo.env("RUSTC", &self.compiler.rustc);
        cargo.env("CARGO_TARGET_DIR", self.target).env("CARGO_BUILD_BUILD_DIR", self.target);
        // Naming the target also keeps the flags away from procedural macros. Those take long to
        // optimise, and macOS can fail to load one that is stripped.
        cargo.args(["--target", self.compiler.host()]);
        let tables = ["build-override", "package.'*'"];
        cargo.args(tables.map(|table| format!("--config=profile.release.{table}.strip=false")));
        // These overrule RUSTFLAGS and every profile, because no judge sees those.
        let neutral = ["-Cdebug-assertions=no", "-Coverflow-checks=no"];
        let mut all = self.recipe.judges_flags();
        all.extend(neutral.iter().chain(flags).map(|flag| flag.to_string()));
        cargo.env("CARGO_ENCODED_RUSTFLAGS", all.join("\x1f"));
        cargo
    }
}

/// Returns its standard output and its standard error.
fn run(cargo: &mut Command) -> Result<(String, String)> {
    let output =
        process::checked_output(cargo, |errors| format!("and cargo does not build it:\n{errors}"))?;
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
    Ok((stdout, stderr))
}

struct Built {
    path: PathBuf,
    warnings: String,
}

impl Built {
    /// Copies it into the cache, as cargo's next build may replace it.
    fn keep(&self, recipe: &Recipe) -> Result<Program> {
        let Built { path, warnings } = self;
        let entry =
            Entry::find_or_make(&recipe.problem.root, (files::read(path)?, warnings), |draft| {
                std::fs::copy(path, draft.program()).map_err(cannot("copy", path))?;
                Ok::<_, String>(warnings.clone())
            })?;
        entry.keep_as_latest(&recipe.problem.root, &recipe.target.source, recipe.profile);
        Ok(Program::cached(entry, recipe))
    }
}
