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
use std::process::{Command, Output};

pub fn build(recipe: &Recipe) -> Result<Program> {
    let root = &recipe.problem.root;
    // The first flag undoes what cargo has set, and a later one overrules it in turn.
    let flags = &[vec!["-Copt-level=0".into()], recipe.profile_flags()].concat();

    // Each set of flags has its own folder, so that one build does not undo another.
    let key = files::digest((root, flags, &recipe.defines.cfgs));
    let target = &files::cache_dir(root).join("cargo").join(key);
    files::create_dir(target)?;
    let _lock = os::lock_folder(target).map_err(cannot("lock", target))?;
    // This program cannot be submitted, and the judge's cargo may be too old for the workspace.
    let (compiler, ()) = &Compiler::usual_while(recipe, || ())?;
    let cargo = Cargo { recipe: *recipe, compiler, target };

    // Cargo tells changes by the times of files, and would miss an older file that was moved into
    // place. So the user's packages are cleaned first, unless this is a helper whose sources and
    // program are the same as last time.
    let is_helper = !recipe.is_solution();
    let receipt = Receipt::of(&recipe.target.source, target);
    if is_helper && receipt.has_same_sources() {
        match cargo.build_target(flags) {
            Ok(built) if receipt.has_same_program(&built.path) => return built.keep(recipe),
            _ => {}
        }
    }
    console::note(&format!("Building {} with cargo", recipe.problem.shown(&recipe.target.source)));
    cargo.clean_local_packages(flags)?;
    let built = cargo.build_target(flags)?;
    if is_helper {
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
    pub fn command(&self, subcommand: &str, package: &Path, flags: &[String]) -> Command {
        let mut cargo = compiler::command(self.compiler.cargo(), &self.recipe);
        cargo.args([subcommand, "--quiet", "--manifest-path"]).arg(package.join("Cargo.toml"));
        cargo.env("RUSTC", &self.compiler.rustc);
        cargo.env("CARGO_TARGET_DIR", self.target).env("CARGO_BUILD_BUILD_DIR", self.target);
        // Naming the target also keeps the flags away from procedural macros. Those take long to
        // optimise, and macOS can fail to load one that is stripped.
        cargo.args(["--target", self.compiler.host()]);
        for table in ["build-override", "package.'*'"] {
            cargo.arg(format!("--config=profile.release.{table}.strip=false"));
        }
        // These overrule RUSTFLAGS and every profile, because no judge sees those.
        let neutral = ["-Cdebug-assertions=no", "-Coverflow-checks=no"];
        let mut all = self.recipe.judges_flags();
        all.extend(neutral.map(String::from));
        all.extend_from_slice(flags);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", all.join("\x1f"));
        cargo
    }

    fn build_target(&self, flags: &[String]) -> Result<Built> {
        let recipe = self.recipe;
        let mut build = self.command("rustc", &recipe.problem.package.dir, flags);
        build.args(["--release", "--message-format=json-render-diagnostics"]);
        // Build scripts, such as those that compile C, take the level from the profile.
        let level = if recipe.profile.is_optimised() { recipe.opt_level.unwrap_or(3) } else { 0 };
        for table in ["release", "release.package.'*'"] {
            build.arg(format!("--config=profile.{table}.opt-level={level}"));
        }
        let kind = if recipe.is_solution() { "--bin" } else { "--example" };
        build.args([kind, &recipe.target.name, "--"]).args(recipe.stack_argument());
        let output = run(&mut build)?;
        // The target is reported last, after any binary that it needed.
        let path = String::from_utf8_lossy(&output.stdout).lines().rev().find_map(executable_in);
        let path = path.ok_or("cargo has built no program")?;
        Ok(Built { path, warnings: String::from_utf8_lossy(&output.stderr).into() })
    }

    fn clean_local_packages(&self, flags: &[String]) -> Result<()> {
        let package = &self.recipe.problem.package.dir;
        let tree =
            run(self.command("tree", package, flags).args(["--prefix=none", "--no-dedupe"]))?;
        let mut clean = self.command("clean", package, flags);
        for line in String::from_utf8_lossy(&tree.stdout).lines() {
            let name = line.split(' ').next().unwrap_or_default();
            let is_local = line.contains(MAIN_SEPARATOR) && !line.contains("://");
            // Users do not edit cp_tools, and optimising it takes half a minute.
            if is_local && name != "cp_tools" {
                clean.arg(format!("--package={name}"));
            }
        }
        run(clean.arg("--release"))?;
        Ok(())
    }
}

fn run(cargo: &mut Command) -> Result<Output> {
    process::checked_output(cargo, |errors| format!("and cargo does not build it:\n{errors}"))
}

/// The program that a line of cargo's report names, if it names one.
fn executable_in(line: &str) -> Option<PathBuf> {
    let message = Json::parse(line).ok()?;
    message["executable"].text().map(PathBuf::from)
}

struct Built {
    path: PathBuf,
    warnings: String,
}

impl Built {
    /// Copies it into the cache, as cargo's next build may replace it.
    fn keep(&self, recipe: &Recipe) -> Result<Program> {
        let Built { path, warnings } = self;
        let key = (files::read(path)?, warnings);
        let entry = Entry::find_or_make(&recipe.problem.root, key, |draft| {
            std::fs::copy(path, draft.program()).map_err(cannot("copy", path))?;
            Ok::<_, String>(warnings.clone())
        })?;
        entry.keep_as_latest(&recipe.problem.root, &recipe.target.source, recipe.profile);
        Ok(Program::cached(entry, recipe))
    }
}
