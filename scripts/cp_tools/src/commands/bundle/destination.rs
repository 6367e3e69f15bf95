//! Writes the bundle, and keeps `-o` from destroying anything that somebody else wrote.

use crate::bundler::{seal, Bundle};
use crate::project::problem::Problem;
use crate::system::files;
use crate::Result;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const SUBMISSIONS: &[&str] = &["submit.rs", "submit.txt"];

pub fn write(file: &Path, problem: &Problem, bundle: &Bundle) -> Result<()> {
    if let Some(why) = reason_to_spare(file, problem, bundle)? {
        return Err(format!("-o would overwrite {}, which {why}", file.display()));
    }
    files::replace(file, bundle.text.as_bytes())
}

fn reason_to_spare(
    file: &Path,
    problem: &Problem,
    bundle: &Bundle,
) -> Result<Option<&'static str>> {
    let real = match file.canonicalize() {
        Ok(real) if real.is_file() => real,
        // A device, or a file that does not exist yet, has nothing to lose.
        _ => return Ok(None),
    };
    let is_case = leads_to(&problem.root.join("testdata"), &real, &mut BTreeSet::new());
    if is_case || is_module(&real) || bundle.sources.contains(&real) {
        return Ok(Some("is a source file or lies among the cases; choose another file"));
    }
    let text = files::read(&real)?;
    let is_submission = SUBMISSIONS.contains(&&*files::name(&real));
    if text.is_empty() || seal::is_intact(&text) || is_submission {
        return Ok(None);
    }
    Ok(Some("is not an unedited bundle; choose a new file, or submit.rs"))
}

/// Whether it lies in the `src` folder of a crate.
fn is_module(real: &Path) -> bool {
    real.ancestors().any(|dir| dir.ends_with("src") && dir.with_file_name("Cargo.toml").exists())
}

/// Whether the file lies under `path`, or under a place that a link there points to.
fn leads_to(path: &Path, real: &Path, seen: &mut BTreeSet<PathBuf>) -> bool {
    let Ok(place) = path.canonicalize() else { return false };
    if real.starts_with(&place) {
        return true;
    }
    if !seen.insert(place.clone()) {
        return false;
    }
    let mut entries = files::list(&place).unwrap_or_default();
    entries.retain(|entry| entry.is_dir() || entry.is_symlink());
    entries.iter().any(|entry| leads_to(entry, real, seen))
}
