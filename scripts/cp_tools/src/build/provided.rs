//! Has cargo build the crates that the judge provides, once and at the judge's versions.

use super::artifacts::Artifacts;
use super::cargo::Cargo;
use super::compiler::{self, Compiler};
use super::{messages, Recipe};
use crate::bundler::Bundle;
use crate::project::metadata::one_line;
use crate::project::settings::Settings;
use crate::project::sites::{library_name, Crates, Release};
use crate::system::files::{self, cannot};
use crate::system::{console, os, process};
use crate::Result;
use std::collections::BTreeSet;
use std::path::PathBuf;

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
    let Settings { site, crates, .. } = &cargo.recipe.problem.settings;
    // Listed among all the others, as on the judge, a crate gets the judge's features and the
    // judge's versions of what it needs. But one that is withdrawn, or is too new for this
    // compiler, must not stop the rest.
    let among_all = Build::new(cargo, crates, declared, files::digest(declared));
    let alone = Build::new(cargo, used, used, files::digest((declared, used)));
    let find = || among_all.arguments().or_else(|| alone.arguments());
    let mut arguments = find();
    if arguments.is_none() {
        let names = declared.iter().map(|(name, release)| format!("{name} {}", release.version));
        let names = Vec::from_iter(names).join(", ");
        console::note(&format!("Building {names} for {}, which is needed once", site.title));
        if let Err(cause) = among_all.run(cargo) {
            alone.run(cargo)?;
            console::warn(&format!("built only the crates in use, and what they need may be newer than on the judge: {cause}"));
        }
        arguments = find();
    }
    let arguments = arguments.ok_or("cargo's report on the judge's crates names missing files")?;
    let text = Vec::from_iter(arguments).join("\n");
    // A program is cached by its arguments, so the file's name must tell its text.
    let file = cargo.target.join(files::digest(&text)).with_extension("arguments");
    files::replace(&file, text.as_bytes())?;
    Ok(format!("@{}", file.display()))
}

/// A build of some dependencies of a package that has no code of its own.
struct Build<'a> {
    manifest: String,
    package_dir: PathBuf,
    wanted: &'a Crates,
    artifacts: Artifacts,
    /// The name under which its report is kept.
    name: String,
}

impl<'a> Build<'a> {
    /// The package depends on all the crates that are `listed`.
    fn new(cargo: &Cargo, listed: &Crates, wanted: &'a Crates, name: String) -> Self {
        let mut manifest = MANIFEST_START.to_string();
        manifest.extend(listed.iter().map(|(name, release)| manifest_line(name, release, "=")));
        let package_dir = cargo.target.join(files::digest(&manifest));
        let artifacts = Artifacts { dir: package_dir.join("target") };
        Build { manifest, package_dir, wanted, artifacts, name }
    }

    /// The arguments for rustc, if this build has been made and its files are unchanged.
    fn arguments(&self) -> Option<BTreeSet<String>> {
        self.artifacts.arguments(&self.name)
    }

    fn run(&self, cargo: &Cargo) -> Result<()> {
        let dir = &self.package_dir;
        files::create_dir(dir)?;
        files::replace(&dir.join("lib.rs"), b"")?;
        files::replace(&dir.join("Cargo.toml"), self.manifest.as_bytes())?;
        self.artifacts.clear_if_in_doubt()?;

        let mut build = Cargo { target: &self.artifacts.dir, ..*cargo }.command("build", dir, &[]);
        // This has it pick versions that the compiler can build.
        build.env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback");
        build.args(["--release", "--message-format=json-render-diagnostics"]);
        for setting in ["opt-level=3", "panic='unwind'", "lto=false"] {
            build.arg(format!("--config=profile.release.{setting}"));
        }
        for (name, release) in self.wanted {
            build.arg(format!("--package={name}@{}", release.version));
        }
        let output = process::checked_output(&mut build, |errors| {
            format!("cargo cannot build the judge's crates: {}", one_line(errors))
        })?;
        self.artifacts.keep(&self.name, &String::from_utf8_lossy(&output.stdout))
    }
}

/// It stands in for a crate of which only the name matters.
fn empty_library(Cargo { recipe, compiler, target }: &Cargo) -> Result<PathBuf> {
    let library = target.join("libempty.rlib");
    let stamp_file = library.with_extension("stamp");
    let kept_stamp = files::read_text(&stamp_file).unwrap_or_default();
    if files::stamp(&library) != Some(kept_stamp) {
        let mut rustc = compiler::command(&compiler.rustc, recipe);
        rustc.args(["--crate-type=lib", "--crate-name=empty", "-", "-o"]).arg(&library);
        process::checked_output(&mut rustc, one_line)?;
        let stamp = files::stamp(&library).unwrap_or_default();
        files::replace(&stamp_file, stamp.as_bytes())?;
    }
    Ok(library)
}
