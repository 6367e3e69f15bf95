//! Decides which folders of `testdata` are a problem's, also after it was moved or copied.

use crate::project::catalog::Catalog;
use crate::project::metadata::Package;
use crate::system::{console, files};
use crate::Result;
use std::cmp::Ordering;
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
    let (path, mut owned) = (names[0], Vec::new());
    for (index, name) in names.into_iter().enumerate() {
        let cases = root.join("testdata").join(name);
        if names[..index].contains(&name) || !cases.is_dir() {
            continue;
        } else if name == path {
            owned.push(cases);
            continue;
        }
        let rivals = claimants(root, catalog, name).into_iter().filter(|it| *it != root.join(path));
        let Some(rival) = rivals.min_by_key(|dir| claim(root, dir, name)) else {
            owned.extend((!root.join(name).exists()).then_some(cases));
            continue;
        };
        let is_twin = catalog.package(&rival).is_ok_and(|other| other.name == package.name);
        let clash = format!("{path} and {} both go by the name {name}", files::shown(&rival, root));
        match claim(root, &root.join(path), name).cmp(&claim(root, &rival, name)) {
            Ordering::Less => owned.push(cases),
            _ if is_twin && owned.is_empty() => {
                return Err(format!(
                    "{clash}: change `name` in {path}/Cargo.toml, and save its cases in testdata/{path}"
                ));
            }
            Ordering::Equal => console::warn(&format!("testdata/{name} is not run, as {clash}")),
            Ordering::Greater => {}
        }
    }
    Ok(owned)
}

/// The folders of the problems, at any depth, whose folder or package has this name.
pub fn claimants(root: &Path, catalog: &Catalog, name: &str) -> Vec<PathBuf> {
    let is_claimant = |dir: &PathBuf| {
        // Asking cargo about every problem of an archive would take long.
        let manifest = files::read_text(&dir.join("Cargo.toml")).unwrap_or_default();
        let may_have_name = dir.ends_with(name) || manifest.split(['"', '\'']).any(|it| it == name);
        let has_name = |it: Package| (dir.ends_with(name) || it.name == name) && it.has_binary();
        may_have_name && catalog.package(dir).map_or(true, has_name)
    };
    crates_under(root).into_iter().filter(is_claimant).collect()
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
        let name = files::name(&entry);
        if name.starts_with('.') || !entry.is_dir() {
            continue;
        } else if entry.join("Cargo.toml").is_file() {
            found.push(entry);
        } else if !["target", "testdata"].contains(&&*name) && !files::is_loop(&entry) {
            found.extend(crates_under(&entry));
        }
    }
    found
}
