//! Has cargo describe one package of a workspace that it cannot load as a whole.

use super::metadata::{self, Package};
use crate::system::files::{self, Scratch};
use crate::Result;
use std::path::{Path, PathBuf};

/// Describes a copy of the package, in a scratch workspace that has no other member.
pub fn without_neighbours(dir: &Path) -> Result<Vec<Package>> {
    let root = dir.ancestors().find(|above| is_workspace_root(above)).unwrap_or(dir);
    let member = dir.strip_prefix(root).unwrap_or(dir);

    // The copy lies as deep as the original, so that a path such as `../../algo` can be mapped
    // back.
    let scratch = Scratch::new()?;
    let mut copy_root = scratch.path().to_path_buf();
    for _ in root {
        copy_root.push("_");
    }
    let copy = copy_root.join(member);
    files::create_dir(&copy)?;
    files::replace(&copy.join("Cargo.toml"), manifest_in(dir)?.as_bytes())?;
    let manifest = with_one_member(&manifest_in(root)?, &files::shown(member, "".as_ref()));
    files::replace(&copy_root.join("Cargo.toml"), manifest.as_bytes())?;
    // Cargo finds targets by the names of their files, so empty ones will do.
    for source in possible_targets(dir, root)? {
        let stand_in = copy_root.join(source.strip_prefix(root).unwrap_or(&source));
        files::create_dir(&stand_in.with_file_name(""))?;
        files::create(&stand_in, b"")?;
    }

    let described = with_stand_ins(&copy, &copy_root, scratch.path());
    let mut packages = described.map_err(|error| about_original(&error, &copy_root, root, dir))?;
    packages.retain(|package| files::is_same(&package.dir, &copy));
    for path in packages.iter_mut().flat_map(Package::paths) {
        *path = original_of(path, &copy_root, root).components().collect();
    }
    Ok(packages)
}

/// Cargo gives the place of a typo from the root, which names no folder if the package in `dir` is
/// its own root.
fn about_original(error: &str, copy_root: &Path, root: &Path, dir: &Path) -> String {
    let error = error.replace(&*copy_root.to_string_lossy(), &root.to_string_lossy());
    if root != dir {
        return error;
    }
    error.replace("--> Cargo.toml", &format!("--> {}", dir.join("Cargo.toml").display()))
}

fn manifest_in(dir: &Path) -> Result<String> {
    files::read_text(&dir.join("Cargo.toml"))
}

fn is_workspace_root(dir: &Path) -> bool {
    let manifest = manifest_in(dir).unwrap_or_default();
    manifest.lines().any(|line| key_of(line).starts_with("[workspace"))
}

/// The Rust files that cargo may look for when it loads the package in `dir`.
fn possible_targets(dir: &Path, root: &Path) -> Result<Vec<PathBuf>> {
    let mut found = files::list(dir)?;
    if root != dir {
        // The root may be a package too.
        let of_root = [root.join("src/lib.rs"), root.join("src/main.rs")];
        found.extend(of_root.into_iter().filter(|file| file.exists()));
    }
    for folder in ["src", "examples", "tests", "benches"] {
        found.extend(files::list_deeply(&dir.join(folder))?);
    }
    found.retain(|file| files::extension(file) == "rs");
    Ok(found)
}

/// The path that one in the copy stands for. It may lie above the root.
fn original_of(path: &Path, copy_root: &Path, root: &Path) -> PathBuf {
    for (copy, original) in copy_root.ancestors().zip(root.ancestors()) {
        if let Ok(rest) = path.strip_prefix(copy) {
            return original.join(rest);
        }
    }
    path.into()
}

/// Cargo insists on reading each path dependency, and names the one that it misses. Those
/// in the scratch folder get an empty package.
fn with_stand_ins(dir: &Path, root: &Path, scratch: &Path) -> Result<Vec<Package>> {
    let mut count = 0;
    loop {
        let error = match metadata::packages(dir, root) {
            Ok(packages) => return Ok(packages),
            Err(error) => error,
        };
        let manifest = Path::new(error.rsplit('`').nth(1).unwrap_or_default());
        let is_ours = manifest.starts_with(scratch) && manifest.ends_with("Cargo.toml");
        if !is_ours || manifest.exists() {
            return Err(error);
        }
        count += 1;
        files::create_dir(&manifest.with_file_name(""))?;
        let stand_in = format!("package.name = 'stand-in-{count}'\nlib.path = 'none.rs'");
        files::create(manifest, stand_in.as_bytes())?;
    }
}

/// The root manifest with its own lists of members renamed, which makes cargo ignore them.
fn with_one_member(manifest: &str, member: &str) -> String {
    // The root's own package is a member anyway, and cargo's line numbers then stay true.
    let members =
        if member.is_empty() { String::new() } else { format!("members = [{member:?}]\n") };
    let table = format!("[workspace]\n{members}");
    let edit = |line: &str| match &*key_of(line) {
        "[workspace]" => table.clone(),
        "members" | "default-members" | "exclude" => format!("unused-{}\n", line.trim()),
        _ => format!("{line}\n"),
    };
    let edited: String = manifest.trim_start_matches('\u{feff}').lines().map(edit).collect();
    if manifest.lines().any(|line| key_of(line) == "[workspace]") {
        edited
    } else {
        edited + &table
    }
}

/// The key or the heading of a manifest's line, without blanks, a BOM or a comment.
fn key_of(line: &str) -> String {
    line.split(['=', '#']).next().unwrap_or_default().replace([' ', '\t', '\u{feff}'], "")
}
