//! The packages that a program depends on, with the features that cargo would give them.

use super::Crate;
use crate::bundler::syntax::reachable;
use crate::project::metadata::{Dependency, Package, Target, TargetKind};
use crate::project::problem::Problem;
use crate::project::sites;
use crate::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub struct Node {
    /// What its manifest tells of it. Nothing has been read from its source yet.
    pub unread: Crate,
    pub source: PathBuf,
    /// For each name that its code may use: another node, or why that cannot be bundled.
    pub dependencies: BTreeMap<String, Result<usize>>,
}

/// The program comes first. A library that no code names counts too, for the features
/// that it turns on in others.
pub fn resolve(problem: &Problem, main: &Path) -> Result<Vec<Node>> {
    if let Some(cause) = obstacle(&problem.package) {
        return Err(format!("{} {cause}", problem.name));
    }
    // Like an example, a helper may use what the tests use.
    let kind = if main == problem.binary.source { TargetKind::Binary } else { TargetKind::Example };
    let program = Target { source: main.into(), kind, ..problem.binary.clone() };
    let mut graph = Graph { problem, nodes: Vec::new() };
    graph.add(&problem.package, &program, &["default".into()]);
    Ok(graph.nodes)
}

struct Graph<'a> {
    problem: &'a Problem,
    nodes: Vec<Node>,
}

impl Graph<'_> {
    /// Adds each crate once, but looks at its dependencies again if it gains a feature.
    fn add(&mut self, package: &Package, target: &Target, requested: &[String]) -> usize {
        let mut features = with_implied(package, requested);
        let known = self.nodes.iter().position(|node| node.source == target.source);
        let index = known.unwrap_or(self.nodes.len());
        if known.is_none() {
            let unread = Crate {
                name: target.name.replace('-', "_"),
                dir: package.dir.clone(),
                description: package.description.clone(),
                edition: target.edition.clone(),
                ..Crate::default()
            };
            let source = target.source.clone();
            self.nodes.push(Node { unread, source, dependencies: BTreeMap::new() });
        } else if features.is_subset(&self.nodes[index].unread.features) {
            return index;
        }
        features.extend(self.nodes[index].unread.features.clone());
        self.nodes[index].unread.features = features.clone();

        if target.kind != TargetKind::Library {
            let own_library = self.library_of(package, None, requested);
            self.nodes[index].dependencies.extend(own_library);
        }
        for dependency in &package.dependencies {
            if dependency.is_dev && target.kind != TargetKind::Example {
                continue;
            }
            if let Some(wanted) = features_for(dependency, &features) {
                self.add_dependency(index, dependency, &wanted);
            }
        }
        index
    }

    fn add_dependency(&mut self, user: usize, dependency: &Dependency, features: &[String]) {
        let rename = dependency.rename.as_deref();
        let name = match rename {
            Some(rename) => rename.replace('-', "_"),
            None => sites::library_name(&dependency.package),
        };
        let Some(dir) = &dependency.dir else {
            if let Err(cause) = self.check_provided(dependency, &name) {
                self.nodes[user].dependencies.insert(name, Err(cause));
            } else {
                self.nodes[user].unread.provided.insert(name, dependency.package.clone());
            }
            return;
        };
        let found = match self.package_in(dir, dependency.key()) {
            Ok(library) => self.library_of(&library, rename, features),
            Err(cause) => Some((name.clone(), Err(format!("`{name}` cannot be loaded: {cause}")))),
        };
        self.nodes[user].dependencies.extend(found);
    }

    /// A crate without a path can be used only if the judge has it, and only under its own name.
    fn check_provided(&self, dependency: &Dependency, name: &str) -> Result<()> {
        let settings = &self.problem.settings;
        let package = &dependency.package;
        let theirs = sites::library_name(package);
        if !settings.crates.contains_key(package) {
            let known_as = if package == name { String::new() } else { format!(" ({package})") };
            let mut cause = format!(
                "`{name}` is an outside crate{known_as}; use std, or save its source in a folder and \
                 depend on it by path"
            );
            if settings.site.crates.is_some() || !settings.crates.is_empty() {
                let place = self.problem.settings_place();
                cause +=
                    &format!("; if the judge has it, put crates.{package} = \"VERSION\" {place}");
            }
            Err(cause)
        } else if name != theirs {
            let title = settings.site.title;
            Err(format!("`{name}` is renamed in Cargo.toml, but {title} calls it `{theirs}`"))
        } else {
            Ok(())
        }
    }

    fn package_in(&self, dir: &Path, key: &str) -> Result<Package> {
        if dir.exists() {
            return self.problem.catalog.package(dir);
        }
        Err(format!(
            "there is no folder {}; to survive a move, write `{key}.workspace = true`, and put \
             its path under [workspace.dependencies] in the root's Cargo.toml",
            self.problem.shown(dir)
        ))
    }

    /// The name by which code knows the package's library, and its node. `None` if it has none.
    fn library_of(
        &mut self,
        package: &Package,
        rename: Option<&str>,
        features: &[String],
    ) -> Option<(String, Result<usize>)> {
        let is_library =
            |target: &&Target| matches!(target.kind, TargetKind::Library | TargetKind::ProcMacro);
        let target = package.targets.iter().find(is_library)?;
        let node = match obstacle(package) {
            Some(cause) => Err(format!("`{}` {cause}", package.name)),
            None => Ok(self.add(package, target, features)),
        };
        Some((rename.unwrap_or(&target.name).replace('-', "_"), node))
    }
}

/// Why a package cannot be part of one file.
fn obstacle(package: &Package) -> Option<&'static str> {
    package.targets.iter().find_map(|target| match target.kind {
        TargetKind::ProcMacro => {
            Some("is a procedural macro, which no judge can run; use macro_rules! instead")
        }
        TargetKind::BuildScript => Some(
            "has a build script, which no judge will run; put what it generates into the source",
        ),
        TargetKind::Library if target.edition == "2015" => Some(
            "is in edition 2015, whose paths mean something else; set edition = \"2021\" in its \
             Cargo.toml",
        ),
        _ => None,
    })
}

/// The features that are requested, and all that those turn on.
fn with_implied(package: &Package, requested: &[String]) -> BTreeSet<String> {
    let implied_by = |feature: &String| {
        let mut implied = package.features.get(feature).cloned().unwrap_or_default();
        // `library/feature` also turns on the feature that stands for an optional library.
        if let Some((library, _)) = feature.split_once('/') {
            let mut optional = package.dependencies.iter().filter(|it| it.optional);
            if optional.any(|dependency| dependency.key() == library) {
                implied.push(library.into());
            }
        }
        implied
    };
    let exists = |feature: &String| feature != "default" || package.features.contains_key(feature);
    reachable(requested, implied_by).into_iter().filter(exists).collect()
}

/// The features that a dependency gets from a package with these; `None` if it is left out.
fn features_for(dependency: &Dependency, enabled: &BTreeSet<String>) -> Option<Vec<String>> {
    let key = dependency.key();
    let turns_it_on = |feature: &String| {
        *feature == format!("dep:{key}") || feature.starts_with(&format!("{key}/"))
    };
    if dependency.optional && !enabled.iter().any(turns_it_on) {
        return None;
    }
    let mut features = Vec::new();
    for (library, feature) in enabled.iter().filter_map(|it| it.split_once('/')) {
        if library.trim_end_matches('?') == key {
            features.push(feature.into());
        }
    }
    features.extend(dependency.features.clone());
    Some(features)
}
