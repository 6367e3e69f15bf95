//! Loads a program and the libraries that it names, as cargo describes them.

use super::modules::Loader;
use super::token::Token;
use super::{cfg, refusals};
use crate::project::metadata::{Dependency, Package, Target, TargetKind, Workspace};
use crate::project::problem::Problem;
use crate::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub struct Crate {
    pub name: String,
    pub edition: String,
    pub tokens: Vec<Token>,
    /// The crates that it can name, by their index in the list of all.
    pub externs: BTreeMap<String, usize>,
}

pub struct Loaded {
    /// The program comes first.
    pub crates: Vec<Crate>,
    pub sources: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

struct Graph<'a> {
    problem: &'a Problem,
    loader: Loader<'a>,
    /// Libraries outside the problem's workspace.
    outside_packages: Vec<Package>,
    crates: Vec<Crate>,
    /// For each crate, its root file and the features that are on.
    origins: Vec<(PathBuf, BTreeSet<String>)>,
    warnings: Vec<String>,
}

pub fn load(problem: &Problem, main: &Path) -> Result<Loaded> {
    if let Some(cause) = obstacle(&problem.package) {
        return Err(format!("{} {cause}", problem.name));
    }
    let mut graph = Graph {
        problem,
        loader: Loader::new(&problem.root),
        outside_packages: Vec::new(),
        crates: Vec::new(),
        origins: Vec::new(),
        warnings: Vec::new(),
    };
    let program = Target { source: main.into(), ..problem.binary.clone() };
    graph.add(&problem.package, &program, &["default".into()])?;
    let Graph { loader, mut crates, origins, mut warnings, .. } = graph;
    for (index, (each, (root_file, features))) in crates.iter_mut().zip(&origins).enumerate() {
        if let (0, Some(test)) = (index, cfg::fix_features(&mut each.tokens, features)) {
            return Err(test.error("a default cargo feature will be off on the judge"));
        }
        if root_file.starts_with(&problem.package.dir) {
            warnings.extend(refusals::leftover_debugging(&each.tokens));
        }
    }
    Ok(Loaded { crates, sources: loader.sources, warnings })
}

impl Graph<'_> {
    /// Loads each crate once, but looks at its dependencies again if it gains a feature.
    fn add(&mut self, package: &Package, target: &Target, requested: &[String]) -> Result<usize> {
        let mut features = with_implied(package, requested);
        let known = self.origins.iter().position(|(file, _)| *file == target.source);
        let index = known.unwrap_or(self.crates.len());
        if known.is_none() {
            let (name, edition) = (target.name.replace('-', "_"), target.edition.clone());
            let tokens = self.loader.load_crate(&target.source)?;
            self.crates.push(Crate { name, edition, tokens, externs: BTreeMap::new() });
            self.origins.push((target.source.clone(), BTreeSet::new()));
        } else if features.is_subset(&self.origins[index].1) {
            return Ok(index);
        }
        features.extend(self.origins[index].1.clone());
        self.origins[index].1 = features.clone();

        if target.kind == TargetKind::Binary {
            self.link(index, package, None, requested)?;
        }
        for dependency in &package.dependencies {
            let Some(wanted) = features_for(dependency, &features) else { continue };
            match &dependency.dir {
                Some(dir) => {
                    let library = self.package_in(dir)?;
                    self.link(index, &library, dependency.rename.as_deref(), &wanted)?;
                }
                None => self.refuse_outside_crate(index, package, dependency)?,
            }
        }
        Ok(index)
    }

    /// Makes a package's library known to the crate at `user`, if that names it.
    fn link(
        &mut self,
        user: usize,
        package: &Package,
        rename: Option<&str>,
        features: &[String],
    ) -> Result<()> {
        let is_library =
            |it: &&Target| matches!(it.kind, TargetKind::Library | TargetKind::ProcMacro);
        let Some(target) = package.targets.iter().find(is_library) else { return Ok(()) };
        let name = rename.unwrap_or(&target.name).replace('-', "_");
        let tokens = &self.crates[user].tokens;
        let Some(place) = refusals::first_path_from(tokens, &name) else { return Ok(()) };
        match obstacle(package) {
            Some(_) if refusals::is_shadowed(tokens, &name) => {}
            Some(cause) => return Err(place.error(&format!("`{}` {cause}", package.name))),
            None => {
                let index = self.add(package, target, features)?;
                self.crates[user].externs.insert(name, index);
            }
        }
        Ok(())
    }

    fn refuse_outside_crate(
        &mut self,
        user: usize,
        package: &Package,
        dependency: &Dependency,
    ) -> Result<()> {
        const ADVICE: &str = "use std, or save its source in a folder and depend on it by path";
        let (name, tokens) = (dependency.key().replace('-', "_"), &self.crates[user].tokens);
        if let Some(place) = refusals::first_path_from(tokens, &name)
            .filter(|_| !refusals::is_shadowed(tokens, &name))
        {
            let known_as = if dependency.package == name {
                String::new()
            } else {
                format!(" ({})", dependency.package)
            };
            return Err(place.error(&format!("`{name}` is an outside crate{known_as}; {ADVICE}")));
        }
        // Code may know it by another name, which only its own manifest tells.
        let warning = format!(
            "the bundle lacks the outside crate `{}`; if {} needs it, {ADVICE}",
            dependency.package, package.name
        );
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
        Ok(())
    }

    fn package_in(&mut self, dir: &Path) -> Result<Package> {
        let known = self.outside_packages.iter().find(|package| package.dir == dir);
        if let Some(package) = known.or(self.problem.workspace.package_in(dir)) {
            return Ok(package.clone());
        }
        let workspace = Workspace::load_from(dir, &self.problem.root)?;
        let package = workspace.package_in(dir).cloned();
        self.outside_packages.extend(workspace.packages);
        package.ok_or(format!("{} holds no package", dir.display()))
    }
}

/// Why a package cannot be part of one file.
fn obstacle(package: &Package) -> Option<&'static str> {
    package.targets.iter().find_map(|target| match target.kind {
        TargetKind::ProcMacro => Some("is a procedural macro, which no judge can run; use macro_rules! instead"),
        TargetKind::BuildScript => Some("has a build script, which no judge will run; put what it generates into the source"),
        TargetKind::Library if target.edition == "2015" => {
            Some("is in edition 2015, whose paths mean something else; set edition = \"2021\" in its Cargo.toml")
        }
        _ => None,
    })
}

fn with_implied(package: &Package, requested: &[String]) -> BTreeSet<String> {
    let (mut enabled, mut pending) = (BTreeSet::new(), requested.to_vec());
    while let Some(feature) = pending.pop() {
        // `library/feature` also turns on the feature that stands for an optional library.
        let library = feature.split_once('/').map(|(library, _)| library.to_string());
        let implied = package.features.get(&feature);
        if (implied.is_some() || feature != "default") && enabled.insert(feature) {
            pending.extend(implied.into_iter().flatten().cloned());
            pending.extend(library.filter(|name| {
                package.dependencies.iter().any(|it| it.optional && it.key() == name)
            }));
        }
    }
    enabled
}

/// The features that a dependency gets from a package with these; `None` if it is left out.
fn features_for(dependency: &Dependency, enabled: &BTreeSet<String>) -> Option<Vec<String>> {
    let key = dependency.key();
    let is_included = !dependency.optional
        || enabled.iter().any(|feature| {
            *feature == format!("dep:{key}") || feature.starts_with(&format!("{key}/"))
        });
    let passed_on = enabled.iter().filter_map(|feature| {
        let (library, feature) = feature.split_once('/')?;
        (library.trim_end_matches('?') == key).then(|| feature.to_string())
    });
    is_included.then(|| passed_on.chain(dependency.features.clone()).collect())
}
