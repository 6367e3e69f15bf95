//! Keeps `-o` from overwriting anything that somebody wrote.

use crate::bundler::{self, Bundle};
use crate::project::metadata::Package;
use crate::project::problem::Problem;
use crate::system::files;
use crate::Result;
use std::path::{Path, PathBuf};

pub fn check(file: &Path, problem: &Problem, bundle: &Bundle) -> Result<()> {
    match file.canonicalize() {
        Ok(real) if real.is_file() && is_precious(&real, problem, bundle) => Err(format!(
            "-o would overwrite {}, which is part of the workspace; choose a name such as submit.rs",
            file.display()
        )),
        _ => Ok(()),
    }
}

/// `file` exists, and its path has no links.
fn is_precious(file: &Path, problem: &Problem, bundle: &Bundle) -> bool {
    let within = |dir: &Path| Some(file.strip_prefix(dir.canonicalize().ok()?).ok()?.to_path_buf());
    let packages = &problem.workspace.packages;
    let kept_dirs =
        [problem.case_dir(), problem.root.join("testdata"), problem.root.join("scripts")];
    if bundle.sources.iter().any(|source| source == file)
        || kept_dirs.iter().any(|dir| within(dir).is_some())
    {
        return true;
    }
    let crate_dir = file.ancestors().find(|dir| dir.join("Cargo.toml").is_file());
    let is_ours = |dir: &&Path| bundle.sources.iter().any(|source| source.starts_with(dir));
    let Some(from_root) = within(&problem.root).or_else(|| within(crate_dir.filter(is_ours)?))
    else {
        return false;
    };
    let is_hidden = from_root.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
    let could_be_bundle = match crate_dir.filter(|dir| !files::is_same(dir, &problem.root)) {
        // Anything else in a crate may be a brute force or a draft that cargo does not know.
        Some(dir) => file.parent() == Some(dir) && is_earlier_bundle(file, bundle),
        None => matches!(&*files::extension(file), "rs" | "txt") || is_earlier_bundle(file, bundle),
    };
    is_hidden || !could_be_bundle || packages.iter().any(|package| uses(package, file, problem))
}

fn is_earlier_bundle(file: &Path, bundle: &Bundle) -> bool {
    let text = files::read_text(file).unwrap_or_default();
    let is_named_so = files::name(file).starts_with("submit")
        && matches!(&*files::extension(file), "rs" | "txt" | "");
    is_named_so
        || text == bundle.text
        || files::extension(file) == "rs" && bundler::carries_a_library(&text)
}

/// Whether a file is one of the package's targets, modules or helper programs.
fn uses(package: &Package, file: &Path, problem: &Problem) -> bool {
    let helpers = package.judge.fields().iter().filter_map(|(_, value)| value.text());
    let mut used: Vec<PathBuf> = helpers.map(|helper| package.dir.join(helper)).collect();
    for target in &package.targets {
        used.extend(bundler::files_of(&problem.root, &target.source));
    }
    used.iter().any(|used| files::is_same(used, file))
}
