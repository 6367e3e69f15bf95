//! Keeps cargo's reports on the crates that it has built, as even a run of cargo with nothing to do
//! would delay every edit. A report is trusted only while its files are unchanged.

use crate::system::files::{self, cannot};
use crate::system::json::Json;
use crate::Result;
use std::collections::BTreeSet;
use std::env::consts::DLL_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};

/// The files that `--extern` takes. Newer cargo may keep the metadata only in the `rmeta`.
const LIBRARY_EXTENSIONS: &[&str] = &["rlib", "rmeta", DLL_EXTENSION];
/// The subfolder of the reports. The first line of each is its seal, and the rest is cargo's JSON.
const REPORTS: &str = "reports";

/// A target folder of cargo, in which builds of different crates share their dependencies.
pub struct Artifacts {
    pub dir: PathBuf,
}

/// One crate of a report. Every path is cargo's own, as its layout changes between versions.
struct Library {
    name: String,
    files: Vec<PathBuf>,
}

impl Artifacts {
    /// The arguments for rustc, if the report of this name can be trusted.
    pub fn arguments(&self, name: &str) -> Option<BTreeSet<String>> {
        let mut arguments = BTreeSet::new();
        for Library { name, files } in trusted(&self.dir.join(REPORTS).join(name))? {
            // Only the crates that were asked for have a file without a hash in its name.
            let is_wanted = files.iter().any(|file| !files::name(file).contains('-'));
            for file in files {
                arguments.insert(format!("-Ldependency={}", file.parent()?.display()));
                if is_wanted {
                    arguments.insert(format!("--extern={name}={}", file.display()));
                }
            }
        }
        Some(arguments)
    }

    /// Cargo would take a damaged file for a fresh one. So the next build starts from nothing,
    /// unless the reports vouch for what is there.
    pub fn clear_if_in_doubt(&self) -> Result<()> {
        let reports = files::list(&self.dir.join(REPORTS))?;
        let is_sound = !reports.is_empty() && reports.iter().all(|file| trusted(file).is_some());
        if is_sound || !self.dir.exists() {
            return Ok(());
        }
        fs::remove_dir_all(&self.dir).map_err(cannot("remove", &self.dir))
    }

    /// Keeps what cargo has just printed.
    pub fn keep(&self, name: &str, report: &str) -> Result<()> {
        let reports = self.dir.join(REPORTS);
        files::create_dir(&reports)?;
        // This build may have replaced files of earlier ones, which must not pass for damage.
        for earlier in files::list(&reports)? {
            if trusted(&earlier).is_none() {
                fs::remove_file(&earlier).map_err(cannot("remove", &earlier))?;
            }
        }
        let seal = seal(report, &libraries_in(report)).unwrap_or_default();
        files::replace(&reports.join(name), format!("{seal}\n{report}").as_bytes())
    }
}

/// The crates of a kept report, unless it or one of their files has changed.
fn trusted(file: &Path) -> Option<Vec<Library>> {
    let text = files::read_text(file).ok()?;
    let (kept_seal, report) = text.split_once('\n')?;
    let libraries = libraries_in(report);
    if seal(report, &libraries)? != kept_seal {
        return None;
    }
    Some(libraries)
}

/// A hash of a report and of the state of its files. There is none if a file is missing.
fn seal(report: &str, libraries: &[Library]) -> Option<String> {
    let paths = libraries.iter().flat_map(|library| &library.files);
    let stamps: Option<Vec<String>> = paths.map(|path| files::stamp(path)).collect();
    Some(files::digest((report, stamps?)))
}

fn libraries_in(report: &str) -> Vec<Library> {
    let mut libraries = Vec::new();
    for message in report.lines().filter_map(|line| Json::parse(line).ok()) {
        let Some(name) = message["target"]["name"].text() else { continue };
        let paths = message["filenames"].items().iter().filter_map(Json::text).map(PathBuf::from);
        let is_library = |path: &PathBuf| LIBRARY_EXTENSIONS.contains(&&*files::extension(path));
        let files = paths.filter(is_library).collect();
        libraries.push(Library { name: name.replace('-', "_"), files });
    }
    libraries
}
