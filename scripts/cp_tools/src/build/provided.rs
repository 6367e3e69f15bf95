//! Has cargo build the crates that the judge provides, once and at the judge's versions.

use super::{cargo, Recipe};
use crate::bundler::{Bundle, Provided};
use crate::project::metadata::{self, one_line};
use crate::project::platform::{Crates, Platform};
use crate::project::sites::Release;
use crate::system::files::{self, cannot};
use crate::system::json::Json;
use crate::system::{console, os, process};
use crate::Result;
use std::collections::BTreeSet;
use std::fs::File;
use std::hash::Hash;
use std::path::{Path, PathBuf};

/// The arguments with which the compiler of this version finds the bundle's crates.
pub fn externs(recipe: &Recipe, bundle: &Bundle, version: &str) -> Result<BTreeSet<String>> {
    let Platform { site, signs, crates, .. } = &recipe.problem.settings.platform;
    let mut wanted = crates.clone();
    wanted.retain(|name, _| bundle.provided.iter().any(|it| it.dependency.package == *name));
    if wanted.is_empty() {
        return Ok(BTreeSet::new());
    }
    // Helpers share the solution's crates.
    let recipe = Recipe { signs, ..*recipe };
    let (dir, _lock) = locked_folder(&recipe, (crates, version, &signs.cfgs))?;
    // Cargo's report is kept, as even a run with nothing to do would delay every edit.
    let report = dir.join(files::digest(&wanted));
    if let Some(externs) = files::read_text(&report).ok().and_then(|it| read_report(&it)) {
        return Ok(externs);
    }
    let names = Vec::from_iter(wanted.keys().cloned()).join(", ");
    console::note(&format!("Building {names} for {}, which is needed once", site.title));
    // Listed among all the others, as on the judge, a crate gets the judge's features and the
    // judge's versions of what it needs. But one that is withdrawn must not stop the rest.
    let text = build(&recipe, &dir, crates, &wanted).or_else(|cause| {
        let text = build(&recipe, &report.with_extension("alone"), &wanted, &wanted)?;
        console::warn(&format!("what these crates need may be newer than on the judge: {cause}"));
        Result::Ok(text)
    })?;
    files::replace(&report, text.as_bytes())?;
    read_report(&text).ok_or("cargo's report on the judge's crates names missing files".into())
}

/// Builds some dependencies of a package that has all those that are `listed`. Returns the report.
fn build(recipe: &Recipe, dir: &Path, listed: &Crates, wanted: &Crates) -> Result<String> {
    let line = |(name, Release { version, features }): (&String, &Release)| {
        format!("dependencies.{name} = {{ version = '={version}', features = {features:?} }}\n")
    };
    let dependencies = String::from_iter(listed.iter().map(line));
    write_package(dir, "provided", "0.0.0", &format!("{dependencies}[workspace]\n"))?;
    // A flag to optimise would reach procedural macros too, and they would take four times as long.
    let mut build = cargo::set_up(metadata::cargo("build", dir), recipe, &dir.join("target"), &[]);
    build.args(["--release", "--message-format=json-render-diagnostics"]);
    build
        .args(["opt-level=3", "panic='unwind'"].map(|it| format!("--config=profile.release.{it}")));
    build.args(wanted.iter().map(|(name, it)| format!("--package={name}@{}", it.version)));
    let output = process::checked_output(&mut build, |errors| {
        format!("cargo cannot build the judge's crates: {}", one_line(errors))
    })?;
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// A line for each crate that is used, and of which the judge has a version that does not fit.
pub fn conflicts(recipe: &Recipe, bundle: &Bundle) -> Result<Vec<String>> {
    let (platform, mut conflicts) = (&recipe.problem.settings.platform, Vec::new());
    for Provided { dependency, place } in &bundle.provided {
        let (Some(place), package) = (place, &dependency.package) else { continue };
        let (requirement, version) = (&dependency.requirement, &platform.crates[package].version);
        if !is_met(recipe, requirement, version)? {
            conflicts.push(format!(
                "{place}: its Cargo.toml asks for {package} {requirement}, but {} has {version}, so \
                 ask for that; {}",
                platform.site.title,
                recipe.problem.how_to_update(&format!("crates.{package} = \"VERSION\""))
            ));
        }
    }
    Ok(conflicts)
}

/// Asks cargo, about an empty package of that version. It writes a lock file only if the answer is
/// yes, so it need not be asked that again.
fn is_met(recipe: &Recipe, requirement: &str, version: &str) -> Result<bool> {
    let (dir, _lock) = locked_folder(recipe, (requirement, version))?;
    let lock_file = dir.join("Cargo.lock");
    if !lock_file.exists() {
        let need = format!("dependencies.offer = {{ path = 'offer', version = {requirement:?} }}");
        write_package(&dir, "need", "0.0.0", &format!("{need}\n[workspace]\n"))?;
        write_package(&dir.join("offer"), "offer", version, "")?;
        let mut cargo = metadata::cargo("generate-lockfile", &dir);
        process::output_of(cargo.arg("--offline").current_dir(&recipe.problem.package.dir))?;
    }
    Ok(lock_file.exists())
}

/// It lies beside the cache of programs, so that a run of edits cannot evict it.
fn locked_folder(recipe: &Recipe, key: impl Hash) -> Result<(PathBuf, File)> {
    let dir = files::cache_dir(&recipe.problem.root).join("crates").join(files::digest(key));
    files::create_dir(&dir)?;
    let lock = os::lock_folder(&dir).map_err(cannot("lock", &dir))?;
    Ok((dir, lock))
}

/// `rest` continues its manifest. From edition 2024, cargo picks versions that the compiler can build.
fn write_package(dir: &Path, name: &str, version: &str, rest: &str) -> Result<()> {
    let package =
        format!("package = {{ name = '{name}', version = '{version}', edition = '2024' }}");
    files::create_dir(dir)?;
    files::replace(&dir.join("lib.rs"), b"")?;
    files::replace(
        &dir.join("Cargo.toml"),
        format!("{package}\nlib.path = 'lib.rs'\n{rest}").as_bytes(),
    )
}

/// `None` if a file that cargo has built is gone.
fn read_report(report: &str) -> Option<BTreeSet<String>> {
    let mut arguments = BTreeSet::new();
    let is_library = |it: &Json| {
        it["target"]["crate_types"]
            .items()
            .first()
            .and_then(Json::text)
            .is_some_and(|it| it != "bin")
    };
    for artifact in report.lines().filter_map(|line| Json::parse(line).ok()).filter(is_library) {
        let name = artifact["target"]["name"].text()?;
        let file = Path::new(artifact["filenames"].items().first()?.text()?);
        file.metadata().ok()?;
        // Only the crates that were asked for have no hash in the names of their files.
        if !files::name(file).contains('-') {
            arguments.insert(format!("--extern={name}={}", file.display()));
            arguments.insert(format!("-Ldependency={}", file.with_file_name("deps").display()));
        }
    }
    Some(arguments)
}
