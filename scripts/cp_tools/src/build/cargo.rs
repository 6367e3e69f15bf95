//! Builds with cargo what cannot be one file, as much like a judge as cargo allows.

use super::cache::Entry;
use super::{Profile, Program, Recipe, ONLINE_JUDGE};
use crate::project::metadata::cargo;
use crate::system::files::{self, cannot};
use crate::system::json::Json;
use crate::system::{os, process};
use crate::Result;
use std::path::{Path, PathBuf, MAIN_SEPARATOR};
use std::process::Command;

pub fn build(recipe: &Recipe) -> Result<Program> {
    let root = &recipe.problem.root;
    // They overrule RUSTFLAGS and every profile, which no judge sees.
    let mut flags = recipe.judges_flags();
    let has_checks = if recipe.profile == Profile::Optimised { "no" } else { "yes" };
    flags.push(format!(
        "-Copt-level={}",
        if recipe.profile == Profile::Unoptimised { 0 } else { 3 }
    ));
    flags.extend(
        ["debug-assertions", "overflow-checks"].map(|check| format!("-C{check}={has_checks}")),
    );

    // Only crates from registries are reused from here.
    let target = Entry::find_or_make(root, (root, &flags), |_| Result::Ok(String::new()))?.dir;
    let _lock = os::lock_folder(&target).map_err(cannot("lock", &target))?;
    let command = |subcommand: &str| {
        let mut command = cargo(subcommand, &recipe.problem.package.dir);
        command.env("CARGO_TARGET_DIR", &target).env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        command.envs(std::env::var_os("RUSTC").map(|it| ("RUSTC", process::anchored(it.as_ref()))));
        command.envs(recipe.is_solution().then_some((ONLINE_JUDGE, "true")));
        command
    };

    // Cargo goes by the times of files, and would miss one that was moved into place.
    let (tree, _) = run(command("tree").args(["--prefix=none", "--no-dedupe"]))?;
    let is_local = |line: &&str| line.contains(MAIN_SEPARATOR) && !line.contains("://");
    let local = tree.lines().filter(is_local).filter_map(|line| line.split(' ').next());
    run(command("clean").arg("--release").args(local.map(|name| format!("--package={name}"))))?;

    let mut build = command("rustc");
    build.args(["--release", "--message-format=json-render-diagnostics"]);
    build.args([if recipe.is_solution() { "--bin" } else { "--example" }, &recipe.target.name]);
    let (artifacts, warnings) = run(build.arg("--").args(recipe.stack_argument()))?;
    // The target is reported last, after any binary that it needed.
    let path_in = |line: &str| Some(PathBuf::from(Json::parse(line).ok()?["executable"].text()?));
    let built = artifacts.lines().rev().find_map(path_in).ok_or("cargo has built no program")?;
    Ok(Program::cached(keep(root, &built, warnings)?, recipe))
}

/// Returns its standard output and its standard error.
fn run(cargo: &mut Command) -> Result<(String, String)> {
    let output =
        process::checked_output(cargo, |errors| format!("and cargo does not build it:\n{errors}"))?;
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
    Ok((stdout, stderr))
}

fn keep(root: &Path, built: &Path, warnings: String) -> Result<Entry> {
    Entry::find_or_make(root, (files::read(built)?, &warnings), |draft| {
        std::fs::copy(built, draft.program()).map_err(cannot("copy", built))?;
        Ok(warnings.clone())
    })
}
