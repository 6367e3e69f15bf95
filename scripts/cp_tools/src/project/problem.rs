//! Finds a problem: a folder of the workspace with a binary crate.

use super::cases::folders;
use super::catalog::Catalog;
use super::metadata::{Package, Target, TargetKind};
use super::settings::Settings;
use super::suggestions::suggest;
use crate::system::{console, files};
use crate::Result;
use std::path::{Path, PathBuf};

pub struct Problem {
    /// The path of its folder from the root, such as `cf1a` or `archive/cf1a`.
    pub name: String,
    pub root: PathBuf,
    /// The folder in which the user would type a path.
    pub working_dir: PathBuf,
    pub catalog: Catalog,
    pub package: Package,
    /// The submission.
    pub binary: Target,
    pub settings: Settings,
    /// The folders of `testdata` that are its own. There are several only after a move.
    pub case_dirs: Vec<PathBuf>,
}

impl Problem {
    /// `dir` lies under `root`.
    pub fn load(root: &Path, dir: &Path) -> Result<Self> {
        let name = files::shown(dir, root);
        let catalog = Catalog::load(root);
        let package = catalog.package(dir)?;
        if !package.has_binary() {
            return Err(unknown(root, &name));
        }
        let in_manifest = |cause: String| format!("{name}/Cargo.toml: {cause}");
        let binary = submission(&package).map_err(in_manifest)?.clone();
        let settings = Settings::read(&package.judge).map_err(in_manifest)?;
        let case_dirs = folders::owned_by(root, &catalog, &package, names(&name, &package))?;
        if let Some(cause) = &catalog.breakage {
            console::note(&format!("note: `cargo test` cannot load the workspace; {cause}"));
        }
        let root = root.into();
        let working_dir = std::env::current_dir().unwrap_or_default();
        Ok(Problem { name, root, working_dir, catalog, package, binary, settings, case_dirs })
    }

    /// The names that its cases and examples may go by. They differ once its folder is moved.
    pub fn names(&self) -> [&str; 3] {
        names(&self.name, &self.package)
    }

    /// Where new cases go.
    pub fn case_dir(&self) -> PathBuf {
        self.case_dirs.first().cloned().unwrap_or(self.root.join("testdata").join(&self.name))
    }

    /// Where its settings go, as messages say it.
    pub fn settings_place(&self) -> String {
        format!("under [package.metadata.judge] in {}/Cargo.toml", self.name)
    }

    /// Creates a folder in the cache, for files that a report names.
    pub fn kept_files(&self, kind: &str) -> Result<PathBuf> {
        let dir = files::cache_dir(&self.root).join(kind).join(&self.name);
        files::create_dir(&dir)?;
        Ok(dir)
    }

    /// The end of a refusal that rests on a fact about the judge.
    pub fn how_to_update(&self, setting: &str) -> String {
        format!("if the judge has changed, put {setting} {}", self.settings_place())
    }

    /// A path as messages show it.
    pub fn shown(&self, path: &Path) -> String {
        files::shown(path, &self.root)
    }

    /// A path as the user can type it in the working directory.
    pub fn as_typed(&self, path: &Path) -> String {
        files::as_typed(path, &self.working_dir, &self.root)
    }
}

fn names<'a>(path: &'a str, package: &'a Package) -> [&'a str; 3] {
    [path, path.rsplit('/').next().unwrap_or_default(), &package.name]
}

/// The crate that a word stands for: its name, or the path of its folder or of a file in it.
pub fn folder(root: &Path, word: &str) -> Option<PathBuf> {
    let name = word.trim_end_matches(['/', '\\']);
    let is_name = name.split('/').all(files::is_plain_name);
    let named = root.join(name);
    if is_name && is_crate(&named) {
        return Some(named);
    }
    crate_around(root, &from_root(root, word.as_ref())?)
}

/// The crate whose folder, or folder of cases, is the working directory or holds it.
pub fn surrounding(root: &Path) -> Option<PathBuf> {
    let here = from_root(root, ".".as_ref())?;
    crate_around(root, here.strip_prefix("testdata").unwrap_or(&here))
}

pub fn unknown(root: &Path, word: &str) -> String {
    let is_problem = |dir: &&PathBuf| is_crate(dir) && dir.join("src/main.rs").is_file();
    let dirs = files::list(root).unwrap_or_default();
    let known = Vec::from_iter(dirs.iter().filter(is_problem).map(|dir| files::name(dir)));
    format!("no problem {word:?}{}", suggest(word, "problems", &known))
}

/// The way from the root to a path, if that exists and lies in the workspace.
fn from_root(root: &Path, path: &Path) -> Option<PathBuf> {
    let real = path.canonicalize().ok()?;
    if let Ok(inside) = real.strip_prefix(root.canonicalize().ok()?) {
        return Some(inside.into());
    }
    // A problem's folder may be a link to another place.
    let holds_it = |dir: &PathBuf| dir.canonicalize().is_ok_and(|place| real.starts_with(place));
    let link = files::list(root).ok()?.into_iter().find(holds_it)?;
    link.file_name().map(PathBuf::from)
}

fn crate_around(root: &Path, path: &Path) -> Option<PathBuf> {
    let below_root = path.ancestors().filter(|dir| dir.parent().is_some());
    below_root.map(|dir| root.join(dir)).find(|dir| is_crate(dir))
}

fn is_crate(dir: &Path) -> bool {
    dir.join("Cargo.toml").is_file()
}

/// The binary that is submitted, among others such as `src/bin/slow.rs`.
fn submission(package: &Package) -> Result<&Target> {
    let mut binaries = Vec::from_iter(package.targets_of(TargetKind::Binary));
    let is_extra = |binary: &Target| binary.source.starts_with(package.dir.join("src/bin"));
    if let Some(name) = &package.default_run {
        binaries.retain(|binary| &binary.name == name);
    } else if binaries.iter().any(|binary| !is_extra(binary)) {
        binaries.retain(|binary| binary.name == package.name || !is_extra(binary));
    }
    if let [only] = binaries[..] {
        return Ok(only);
    }
    let named = binaries.iter().find(|binary| binary.name == package.name);
    let main = binaries.iter().find(|binary| binary.source == package.dir.join("src/main.rs"));
    let Some(chosen) = named.or(main) else {
        return Err("there are several binaries; name the submission with default-run".into());
    };
    console::warn(&format!(
        "{} has several binaries; using {} (default-run chooses another)",
        package.name,
        files::shown(&chosen.source, &package.dir)
    ));
    Ok(chosen)
}
