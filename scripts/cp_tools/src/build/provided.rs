//! Has cargo build the crates that the judge provides, once and at the judge's versions.

use super::cargo::Cargo;
use super::compiler::{self, Compiler};
use super::{messages, Recipe};
use crate::bundler::Bundle;
use crate::project::metadata::one_line;
use crate::project::settings::Settings;
use crate::project::sites::{library_name, Crates, Release};
use crate::system::files::{self, cannot};
use crate::system::json::Json;
use crate::system::{console, os, process};
use crate::Result;
use std::collections::BTreeSet;
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};

/// The files that `--extern` takes. Newer cargo may keep the metadata only in the `rmeta`.
const LIBRARY_EXTENSIONS: [&str; 3] = ["rlib", "rmeta", DLL_EXTENSION];
/// Its edition is one that an old judge's cargo can read.
const MANIFEST_START: &str = "package = { name = 'provided', version = '0.0.0', edition = '2021' }
    lib.path = 'lib.rs'\n[workspace]\n[dependencies]\n";

/// The arguments with which the compiler finds the judge's crates.
pub fn externs(recipe: &Recipe, bundle: &Bundle, compiler: &Compiler) -> Result<Vec<String>> {
    let Settings { defines, crates, .. } = &recipe.problem.settings;
    let named = named_in(bundle, crates);
    if named.is_empty() {
        return Ok(Vec::new());
    }
    // It lies beside the cache of programs, so that a run of edits cannot evict it.
    let key = files::digest((crates, &compiler.description, &defines.cfgs));
    let dir = &files::cache_dir(&recipe.problem.root).join("crates").join(key);
    files::create_dir(dir)?;
    let _lock = os::lock_folder(dir).map_err(cannot("lock", dir))?;
    // Helpers get the crates with the solution's cfgs.
    let cargo = &Cargo { recipe: Recipe { defines, ..*recipe }, compiler, target: dir };

    let is_declared = |(package, _): &(String, Release)| bundle.provided.contains(package);
    let (used, undeclared): (Crates, Crates) = named.into_iter().partition(is_declared);
    let mut arguments = Vec::new();
    if !used.is_empty() {
        let declared = Crates::from_iter(crates.clone().into_iter().filter(is_declared));
        arguments.push(argument_file(cargo, &declared, &used)?);
    }
    // The judge passes all its crates to rustc, so the name of one can clash with the bundle's own.
    for name in undeclared.keys().map(|package| library_name(package)) {
        if recipe.is_solution() && bundle.binds(&name) {
            arguments.push(format!("--extern={name}={}", empty_library(cargo)?.display()));
        }
    }
    Ok(arguments)
}

/// The crates whose names are words of the bundle.
fn named_in(bundle: &Bundle, crates: &Crates) -> Crates {
    let mut named = crates.clone();
    // Most judges have none, and every edit would pay for collecting the words.
    if !named.is_empty() {
        let words = BTreeSet::from_iter(messages::words(&bundle.text));
        named.retain(|package, _| words.contains(&*library_name(package)));
    }
    named
}

/// The line of a manifest that asks for a crate. `operator` is `=` for exactly that version.
pub fn manifest_line(package: &str, release: &Release, operator: &str) -> String {
    let version = format!("\"{operator}{}\"", release.version);
    match &release.features[..] {
        [] => format!("{package} = {version}\n"),
        features => format!("{package} = {{ version = {version}, features = {features:?} }}\n"),
    }
}

/// The arguments go into a file, as those of all the crates are too long for Windows.
fn argument_file(cargo: &Cargo, declared: &Crates, used: &Crates) -> Result<String> {
    // Cargo's reports are kept, as even a run with nothing to do would delay every edit.
    let all = cargo.target.join(files::digest(declared));
    let alone = cargo.target.join(files::digest((declared, used)));
    let find = || [&all, &alone].into_iter().find_map(|it| Some((it, read_report(it)?)));
    let (report, arguments) = match find() {
        Some(found) => found,
        None => {
            let Settings { site, crates, .. } = &cargo.recipe.problem.settings;
            let names = declared.iter().map(|(name, it)| format!("{name} {}", it.version));
            let names = Vec::from_iter(names).join(", ");
            console::note(&format!("Building {names} for {}, which is needed once", site.title));
            // Listed among all the others, as on the judge, a crate gets the judge's features and
            // the judge's versions of what it needs. But one that is withdrawn, or is too new for
            // this compiler, must not stop the rest.
            if let Err(cause) = build(cargo, crates, declared, &all) {
                build(cargo, used, used, &alone)?;
                console::warn(&format!("built only the crates in use, and what they need may be newer than on the judge: {cause}"));
            }
            find().ok_or("cargo's report on the judge's crates names missing files")?
        }
    };
    let file = report.with_extension("arguments");
    files::replace(&file, Vec::from_iter(arguments).join("\n").as_bytes())?;
    Ok(format!("@{}", file.display()))
}

/// Builds some dependencies of a package that has all those that are `listed`.
fn build(cargo: &Cargo, listed: &Crates, wanted: &Crates, report: &Path) -> Result<()> {
    let mut manifest = MANIFEST_START.to_string();
    manifest.extend(listed.iter().map(|(package, release)| manifest_line(package, release, "=")));
    let dir = &cargo.target.join(files::digest(&manifest));
    files::create_dir(dir)?;
    files::replace(&dir.join("lib.rs"), b"")?;
    files::replace(&dir.join("Cargo.toml"), manifest.as_bytes())?;

    let mut build = Cargo { target: &dir.join("target"), ..*cargo }.command("build", dir, &[]);
    // This has it pick versions that the compiler can build.
    build.env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback");
    build.args(["--release", "--message-format=json-render-diagnostics"]);
    let profile = ["opt-level=3", "panic='unwind'", "lto=false"];
    build.args(profile.map(|it| format!("--config=profile.release.{it}")));
    build.args(wanted.iter().map(|(name, it)| format!("--package={name}@{}", it.version)));
    let output = process::checked_output(&mut build, |errors| {
        format!("cargo cannot build the judge's crates: {}", one_line(errors))
    })?;
    files::replace(report, &output.stdout)
}

/// It stands in for a crate of which only the name matters.
fn empty_library(Cargo { recipe, compiler, target }: &Cargo) -> Result<PathBuf> {
    let library = target.join("libempty.rlib");
    if !library.exists() {
        let mut rustc = compiler::command(&compiler.rustc, recipe);
        rustc.args(["--crate-type=lib", "--crate-name=empty", "-", "-o"]).arg(&library);
        process::checked_output(&mut rustc, one_line)?;
    }
    Ok(library)
}

/// The arguments for rustc. There are none if the report, or a file that it names, is gone.
/// Every path is cargo's own, as the layout of its folders changes between versions.
fn read_report(report: &Path) -> Option<BTreeSet<String>> {
    let mut arguments = BTreeSet::new();
    for message in files::read_text(report).ok()?.lines().filter_map(|it| Json::parse(it).ok()) {
        let paths = message["filenames"].items().iter().filter_map(Json::text).map(Path::new);
        let libraries =
            Vec::from_iter(paths.filter(|it| LIBRARY_EXTENSIONS.contains(&&*files::extension(it))));
        // Only the crates that were asked for have a file without a hash in its name.
        let is_wanted = libraries.iter().any(|file| !files::name(file).contains('-'));
        for file in libraries {
            file.metadata().ok()?;
            arguments.insert(format!("-Ldependency={}", file.parent()?.display()));
            if is_wanted {
                let name = message["target"]["name"].text()?.replace('-', "_");
                arguments.insert(format!("--extern={name}={}", file.display()));
            }
        }
    }
    Some(arguments)
}
