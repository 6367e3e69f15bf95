//! What `cargo metadata` says of a workspace.

use crate::system::json::Json;
use crate::system::process;
use crate::Result;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone)]
pub struct Package {
    pub name: String,
    pub description: Option<String>,
    pub dir: PathBuf,
    pub default_run: Option<String>,
    pub targets: Vec<Target>,
    /// The dependencies of build scripts are left out.
    pub dependencies: Vec<Dependency>,
    /// Each feature, and what it turns on.
    pub features: BTreeMap<String, Vec<String>>,
    /// The table `[package.metadata.judge]`.
    pub judge: Json,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TargetKind {
    Binary,
    Library,
    ProcMacro,
    BuildScript,
    Example,
    Test,
}

#[derive(Clone, PartialEq)]
pub struct Target {
    pub name: String,
    pub kind: TargetKind,
    pub source: PathBuf,
    pub edition: String,
}

#[derive(Clone)]
pub struct Dependency {
    pub package: String,
    pub rename: Option<String>,
    /// `None` for a crate from a registry or from git.
    pub dir: Option<PathBuf>,
    pub optional: bool,
    /// Only tests and examples can use it.
    pub is_dev: bool,
    /// Includes `default`, unless that is declined.
    pub features: Vec<String>,
}

/// The members of the workspace that the manifest in `dir` belongs to. rustup picks the
/// toolchain by `workdir`.
pub fn packages(dir: &Path, workdir: &Path) -> Result<Vec<Package>> {
    let mut command = Command::new("cargo");
    command.args(["metadata", "--quiet", "--manifest-path"]).arg(dir.join("Cargo.toml"));
    command.current_dir(workdir).env_remove("RUST_BACKTRACE");
    command.args(["--no-deps", "--format-version=1", "--color=never"]).env_remove("RUSTC");
    let output = process::checked_output(&mut command, |errors| {
        format!("cargo says: {}", one_line(errors))
    })?;
    let json = Json::parse(&String::from_utf8_lossy(&output.stdout))?;
    Ok(json["packages"].items().iter().map(Package::read).collect())
}

impl Package {
    pub fn targets_of(&self, kind: TargetKind) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(move |target| target.kind == kind)
    }

    pub fn has_binary(&self) -> bool {
        self.targets_of(TargetKind::Binary).next().is_some()
    }

    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let sources = self.targets.iter_mut().map(|target| &mut target.source);
        let libraries = self.dependencies.iter_mut().filter_map(|it| it.dir.as_mut());
        sources.chain(libraries).chain([&mut self.dir])
    }

    fn read(json: &Json) -> Self {
        let manifest = PathBuf::from(text(&json["manifest_path"]));
        let is_linked = |dependency: &&Json| dependency["kind"].text() != Some("build");
        let linked = json["dependencies"].items().iter().filter(is_linked);
        let features = json["features"].fields().iter();
        Package {
            name: text(&json["name"]),
            description: json["description"].text().map(String::from),
            dir: manifest.parent().map(PathBuf::from).unwrap_or_default(),
            default_run: json["default_run"].text().map(String::from),
            targets: json["targets"].items().iter().map(Target::read).collect(),
            dependencies: linked.map(Dependency::read).collect(),
            features: features.map(|(name, list)| (name.clone(), texts(list))).collect(),
            judge: json["metadata"]["judge"].clone(),
        }
    }
}

impl Target {
    fn read(json: &Json) -> Self {
        let kind = match json["kind"].items().first().and_then(Json::text) {
            Some("bin") => TargetKind::Binary,
            Some("proc-macro") => TargetKind::ProcMacro,
            Some("custom-build") => TargetKind::BuildScript,
            Some("example") => TargetKind::Example,
            Some("test" | "bench") => TargetKind::Test,
            _ => TargetKind::Library,
        };
        Target {
            name: text(&json["name"]),
            kind,
            source: text(&json["src_path"]).into(),
            edition: text(&json["edition"]),
        }
    }
}

impl Dependency {
    /// Its key in the manifest.
    pub fn key(&self) -> &str {
        self.rename.as_ref().unwrap_or(&self.package)
    }

    fn read(json: &Json) -> Self {
        let mut features = texts(&json["features"]);
        if json["uses_default_features"].is_true() {
            features.push("default".into());
        }
        Dependency {
            package: text(&json["name"]),
            rename: json["rename"].text().map(String::from),
            dir: json["path"].text().map(PathBuf::from),
            optional: json["optional"].is_true(),
            is_dev: json["kind"].text() == Some("dev"),
            features,
        }
    }
}

fn text(json: &Json) -> String {
    json.text().unwrap_or_default().into()
}

fn texts(json: &Json) -> Vec<String> {
    json.items().iter().map(text).collect()
}

/// Cargo's error without its headings and its drawing of the source.
pub fn one_line(error: &str) -> String {
    let mut kept = Vec::new();
    for line in error.lines() {
        let line = line.trim().trim_start_matches("error: ");
        let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
        let is_drawing = after_number.starts_with('|');
        if !line.is_empty() && line != "Caused by:" && !is_drawing {
            kept.push(line);
        }
    }
    kept.join("; ")
}
