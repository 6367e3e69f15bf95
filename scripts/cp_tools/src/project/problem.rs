//! Finds a problem and reads its settings.

use crate::project::manifest::Manifest;
use crate::system::files;
use crate::Result;
use std::path::{Path, PathBuf};
use std::time::Duration;

const SETTINGS: &str = "package.metadata.judge.";
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);

/// A top-level folder of the workspace with a `Cargo.toml` and a `src/main.rs`.
pub struct Problem {
    pub name: String,
    pub root: PathBuf,
    pub manifest: Manifest,
    pub edition: String,
    pub time_limit: Duration,
    pub float_tolerance: Option<f64>,
}

impl Problem {
    /// `wanted` is a problem's name, or any path to its folder.
    pub fn find(root: &Path, wanted: &str) -> Result<Self> {
        let known: Vec<String> = files::list(root)?
            .iter()
            .filter(|dir| dir.join("Cargo.toml").is_file() && dir.join("src/main.rs").is_file())
            .filter_map(|dir| Some(dir.file_name()?.to_str()?.into()))
            .collect();
        let named = known.iter().find(|&name| name == wanted.trim_end_matches(['/', '\\']));
        let located = || {
            let folder = Path::new(wanted).canonicalize().ok()?;
            known.iter().find(|name| root.join(name).canonicalize().is_ok_and(|dir| dir == folder))
        };
        match named.or_else(located) {
            Some(name) => Self::load(root, name),
            None => Err(format!("no problem {wanted:?}; the problems are: {}", known.join(", "))),
        }
    }

    fn load(root: &Path, name: &str) -> Result<Self> {
        let manifest = Manifest::load(&root.join(name).join("Cargo.toml"))?;
        let workspace = Manifest::load(&root.join("Cargo.toml"))?;
        let edition = manifest.get("package.edition");
        let edition = edition.or(workspace.get("workspace.package.edition"));
        let edition = edition.map_or("2021", |entry| &entry.value).into();
        let (mut time_limit, mut float_tolerance) = (DEFAULT_TIME_LIMIT, None);
        for entry in &manifest.entries {
            let Some(setting) = entry.key.strip_prefix(SETTINGS) else { continue };
            let wrong = |advice: &str| format!("{name}/Cargo.toml: {setting} {advice}");
            let number = entry.value.replace('_', "").parse().ok();
            let number = number.filter(|&number: &f64| number > 0.0 && number <= 3600.0);
            let number = number.ok_or(wrong("must be a number above 0 and at most 3600"));
            match setting {
                "time-limit" => time_limit = Duration::from_secs_f64(number?),
                "float-tolerance" => float_tolerance = Some(number?),
                _ => return Err(wrong("is unknown; use time-limit or float-tolerance")),
            }
        }
        let (name, root) = (name.into(), root.into());
        Ok(Problem { name, root, manifest, edition, time_limit, float_tolerance })
    }

    pub fn dir(&self) -> PathBuf {
        self.root.join(&self.name)
    }

    pub fn case_dir(&self) -> PathBuf {
        self.root.join("testdata").join(&self.name)
    }

    /// The names by which the problem's code can refer to other crates.
    pub fn dependencies(&self) -> Vec<String> {
        let name_in = |key: &str| {
            let mut parts = key.split('.').skip_while(|&part| part != "dependencies");
            Some(parts.nth(1)?.replace('-', "_"))
        };
        self.manifest.entries.iter().filter_map(|entry| name_in(&entry.key)).collect()
    }
}
