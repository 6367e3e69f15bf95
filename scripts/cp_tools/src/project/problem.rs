//! Finds a problem: a top-level folder of the workspace with a binary crate.

use super::metadata::{Package, Target, TargetKind, Workspace};
use super::settings::Settings;
use crate::system::{console, files};
use crate::Result;
use std::path::{Path, PathBuf};

pub struct Problem {
    /// The name of its folder.
    pub name: String,
    pub root: PathBuf,
    pub workspace: Workspace,
    pub package: Package,
    /// The submission.
    pub binary: Target,
    pub settings: Settings,
}

impl Problem {
    /// `wanted` is a problem's name, or any path to its folder.
    pub fn find(root: &Path, wanted: &str) -> Result<Self> {
        let mut workspace = Workspace::load(root)?;
        let dir = folder(root, wanted);
        if let Some(dir) = dir.as_ref().filter(|dir| workspace.package_in(dir).is_none()) {
            // Either it is a workspace of its own, or cargo will say what is missing.
            workspace = Workspace::load(dir)?;
        }
        let problems = || workspace.packages.iter().filter(|package| is_problem(package, root));
        let package = dir.and_then(|dir| workspace.package_in(&dir));
        let Some(package) = package.filter(|package| is_problem(package, root)) else {
            let mut known = Vec::from_iter(problems().map(|package| files::name(&package.dir)));
            known.sort();
            return Err(format!("no problem {wanted:?}; the problems are: {}", known.join(", ")));
        };
        let package = package.clone();
        let name = files::name(&package.dir);
        let in_manifest = |cause: String| format!("{name}/Cargo.toml: {cause}");
        let binary = submission(&package).map_err(in_manifest)?.clone();
        let settings = Settings::read(&package.judge).map_err(in_manifest)?;
        Ok(Problem { name, root: root.into(), workspace, package, binary, settings })
    }

    /// The names that its cases and examples may go by. They differ once its folder is renamed.
    pub fn names(&self) -> [&str; 2] {
        [&self.name, &self.package.name]
    }

    pub fn case_dir(&self) -> PathBuf {
        let [by_folder, by_package] =
            self.names().map(|name| self.root.join("testdata").join(name));
        let is_orphaned = by_package.is_dir() && !self.root.join(&self.package.name).exists();
        if is_orphaned && !by_folder.exists() {
            by_package
        } else {
            by_folder
        }
    }

    /// A path as messages show it.
    pub fn shown(&self, path: &Path) -> String {
        files::shown(path, &self.root)
    }
}

/// The top-level crate that a name or a path stands for.
pub fn folder(root: &Path, wanted: &str) -> Option<PathBuf> {
    let name = wanted.trim_end_matches(['/', '\\']);
    let named = Some(root.join(name)).filter(|_| files::is_plain_name(name));
    let is_crate = |dir: &PathBuf| dir.join("Cargo.toml").is_file();
    let located =
        || files::list(root).ok()?.into_iter().find(|dir| files::is_same(dir, wanted.as_ref()));
    named.filter(is_crate).or_else(|| located().filter(is_crate))
}

/// The name of the crate whose folder, or folder of cases, is the working directory or holds it.
pub fn surrounding(root: &Path) -> Option<String> {
    let here = std::env::current_dir().ok()?;
    let holders = [root.to_path_buf(), root.join("testdata")];
    let is_held =
        |dir: &&Path| holders.iter().any(|holder| files::is_same(holder, &dir.with_file_name("")));
    let name = files::name(here.ancestors().find(is_held)?);
    root.join(&name).join("Cargo.toml").is_file().then_some(name)
}

fn is_problem(package: &Package, root: &Path) -> bool {
    package.targets_of(TargetKind::Binary).next().is_some()
        && package.dir.parent().is_some_and(|parent| files::is_same(parent, root))
}

/// The binary that is submitted, among others such as `src/bin/slow.rs`.
fn submission(package: &Package) -> Result<&Target> {
    let mut binaries = Vec::from_iter(package.targets_of(TargetKind::Binary));
    let extras = package.dir.join("src/bin");
    if let Some(name) = &package.default_run {
        binaries.retain(|binary| &binary.name == name);
    } else if binaries.iter().any(|binary| !binary.source.starts_with(&extras)) {
        binaries
            .retain(|binary| binary.name == package.name || !binary.source.starts_with(&extras));
    }
    let [main, named] = [
        binaries.iter().position(|binary| binary.source == package.dir.join("src/main.rs")),
        binaries.iter().position(|binary| binary.name == package.name),
    ];
    match (&binaries[..], named.or(main)) {
        ([only], _) => Ok(only),
        (_, Some(index)) => {
            let chosen = files::shown(&binaries[index].source, &package.dir);
            let name = &package.name;
            console::warn(&format!(
                "{name} has several binaries; using {chosen} (default-run chooses another)"
            ));
            Ok(binaries[index])
        }
        _ => Err("there are several binaries; name the submission with default-run".into()),
    }
}
