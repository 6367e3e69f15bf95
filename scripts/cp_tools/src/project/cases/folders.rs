//! Decides which folders of `testdata` are a problem's, also after it was moved or copied.

use crate::project::catalog::Catalog;
use crate::project::metadata::Package;
use crate::system::{console, files};
use crate::Result;
use std::path::{Path, PathBuf};

/// Why a problem may take `testdata/NAME` for its own, the best reason first.
#[derive(Eq, Ord, PartialEq, PartialOrd)]
enum Claim {
    Path,
    /// Of two archived problems with one name, the one without cases elsewhere comes first.
    FolderName {
        has_other_cases: bool,
    },
    PackageName,
}

/// The folders that exist under any of a problem's names, unless another problem has a better
/// claim. A copy has its original's package name, and is refused until it has its own cases.
pub fn owned_by(
    root: &Path,
    catalog: &Catalog,
    package: &Package,
    names: [&str; 3],
) -> Result<Vec<PathBuf>> {
    let path = names[0];
    let own_dir = root.join(path);
    let mut owned = Vec::new();
    for (index, name) in names.into_iter().enumerate() {
        let cases = root.join("testdata").join(name);
        let is_repeated = names[..index].contains(&name);
        if is_repeated || !cases.is_dir() {
            continue;
        }
        if name == path {
            owned.push(cases);
            continue;
        }
        let rivals = claimants(root, catalog, name).into_iter().filter(|dir| *dir != own_dir);
        let Some(rival) = rivals.min_by_key(|dir| claim(root, dir, name)) else {
            // A folder of that name at the root has the best claim, even if it is no problem now.
            if !root.join(name).exists() {
                owned.push(cases);
            }
            continue;
        };
        let order = claim(root, &own_dir, name).cmp(&claim(root, &rival, name));
        let is_twin = catalog.package(&rival).is_ok_and(|other| other.name == package.name);
        let clash = format!("{path} and {} both go by the name {name}", files::shown(&rival, root));
        if order.is_lt() {
            owned.push(cases);
        } else if is_twin && owned.is_empty() {
            return Err(format!(
                "{clash}: change `name` in {path}/Cargo.toml, and save its cases in testdata/{path}"
            ));
        } else if order.is_eq() {
            console::warn(&format!("testdata/{name} is not run, as {clash}"));
        }
    }
    Ok(owned)
}

/// The folders of the problems, at any depth, whose folder or package has this name.
pub fn claimants(root: &Path, catalog: &Catalog, name: &str) -> Vec<PathBuf> {
    crates_under(root).into_iter().filter(|dir| goes_by(catalog, dir, name)).collect()
}

fn goes_by(catalog: &Catalog, dir: &Path, name: &str) -> bool {
    let is_folder_name = dir.ends_with(name);
    // Asking cargo about every problem of an archive would take long.
    let manifest = files::read_text(&dir.join("Cargo.toml")).unwrap_or_default();
    let is_in_manifest = manifest.split(['"', '\'']).any(|quoted| quoted == name);
    if !is_folder_name && !is_in_manifest {
        return false;
    }
    // A problem does not lose its cases while its manifest is broken.
    let Ok(package) = catalog.package(dir) else { return true };
    package.has_binary() && (is_folder_name || package.name == name)
}

fn claim(root: &Path, dir: &Path, name: &str) -> Claim {
    let path = files::shown(dir, root);
    if path == name {
        Claim::Path
    } else if dir.ends_with(name) {
        Claim::FolderName { has_other_cases: root.join("testdata").join(&path).is_dir() }
    } else {
        Claim::PackageName
    }
}

fn crates_under(dir: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in files::list(dir).unwrap_or_default() {
        if files::is_hidden(&entry) || !entry.is_dir() {
            continue;
        }
        let is_without_problems = entry.ends_with("target") || entry.ends_with("testdata");
        if entry.join("Cargo.toml").is_file() {
            found.push(entry);
        } else if !is_without_problems && !files::is_loop(&entry) {
            found.extend(crates_under(&entry));
        }
    }
    found
}
