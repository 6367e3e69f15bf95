//! Writes the bundle, and keeps `-o` from destroying anything that somebody else wrote.

use super::Submission;
use crate::bundler;
use crate::project::problem::Problem;
use crate::system::{console, files};
use crate::Result;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub fn write(file: &Path, problem: &Problem, bundle: &Submission) -> Result<()> {
    let would_be_lost = |real: PathBuf| {
        bundle.sources.contains(&real)
            || !is_replaceable(&real, problem, bundle) && is_protected(&real, problem)
    };
    if file.is_file() && file.canonicalize().is_ok_and(would_be_lost) {
        return Err(format!(
            "-o would overwrite {}, which bundle.sh does not know as its own output; choose a \
             new file, or submit.rs in the workspace's root",
            file.display()
        ));
    }
    files::replace(file, bundle.text.as_bytes())?;
    remember(problem, file, &bundle.text);
    Ok(())
}

pub fn print(problem: &Problem, bundle: &Submission) -> Result<()> {
    console::print(&bundle.text)?;
    // The shell may have redirected the bundle into a file in this folder, which `-o` may then
    // replace. That is safe only if it has a library, as it could otherwise be the user's own copy
    // of the solution.
    if bundler::carries_a_library(&bundle.text) {
        remember(problem, ".".as_ref(), &bundle.text);
    }
    Ok(())
}

/// An empty file whose existence says that this text was written to this file or folder.
fn marker(problem: &Problem, place: &Path, text: &[u8]) -> PathBuf {
    let name = files::digest((place.canonicalize().ok(), text));
    files::cache_dir(&problem.root).join("written").join(name)
}

/// A failure here loses nothing: a later `-o` is refused, and says why.
fn remember(problem: &Problem, place: &Path, text: &str) {
    let marker = marker(problem, place, text.as_bytes());
    let _ = files::create_dir(&marker.with_file_name(""));
    let _ = files::create(&marker, b"");
}

/// Whether it is named as a submission, or holds nothing but a bundle that we put there.
fn is_replaceable(real: &Path, problem: &Problem, bundle: &Submission) -> bool {
    let dir = real.with_file_name("");
    // A module or a case can have such a name too.
    let is_named_so = files::name(real).starts_with("submit")
        && matches!(&*files::extension(real), "rs" | "txt")
        && !is_module(real)
        && !leads_to(&problem.root.join("testdata"), real, &mut BTreeSet::new());
    let is_ours = |text: Vec<u8>| {
        text == bundle.text.as_bytes()
            || [real, &dir].iter().any(|place| marker(problem, place, &text).exists())
    };
    is_named_so || files::read(real).is_ok_and(is_ours)
}

/// Whether it lies in the `src` folder of a crate.
fn is_module(real: &Path) -> bool {
    real.ancestors().any(|dir| dir.ends_with("src") && dir.with_file_name("Cargo.toml").exists())
}

/// Whether it lies in the workspace, among its cases or in one of its libraries.
fn is_protected(real: &Path, problem: &Problem) -> bool {
    let mut seen = BTreeSet::new();
    let mut dirs = [problem.root.clone()].into_iter().chain(problem.catalog.folders());
    dirs.any(|dir| leads_to(&dir, real, &mut seen))
}

/// Whether the file lies under `path`, or under a place that a link there points to.
fn leads_to(path: &Path, real: &Path, seen: &mut BTreeSet<PathBuf>) -> bool {
    let Ok(place) = path.canonicalize() else { return false };
    if real.starts_with(&place) {
        return true;
    } else if place.ends_with("target") || place.ends_with(".git") || !seen.insert(place.clone()) {
        return false;
    }
    let entries = files::list(&place).unwrap_or_default();
    entries.iter().any(|it| (it.is_dir() || it.is_symlink()) && leads_to(it, real, seen))
}
