//! Asks cargo about packages, so that a broken one stops only those who need it.

use super::isolation::without_neighbours;
use super::metadata::{self, Package};
use crate::Result;
use std::cell::RefCell;
use std::path::{Path, PathBuf};

pub struct Catalog {
    root: PathBuf,
    /// Why cargo cannot load the workspace as a whole.
    pub breakage: Option<String>,
    known: RefCell<Vec<Package>>,
}

impl Catalog {
    pub fn load(root: &Path) -> Self {
        let members = metadata::packages(root, root);
        let breakage = members.as_ref().err().map(|cause| {
            // Cargo refuses our pattern if it matches a folder that the user has left out.
            if cause.contains("in default-members") {
                format!("{cause} Delete `default-members` from that file.")
            } else {
                cause.clone()
            }
        });
        Catalog { root: root.into(), breakage, known: members.unwrap_or_default().into() }
    }

    /// The package in a folder, inside the workspace or not.
    pub fn package(&self, dir: &Path) -> Result<Package> {
        if let Some(package) = self.known_in(dir) {
            return Ok(package);
        }
        // This uses the workspace's toolchain, as a library may ask for one that is not installed.
        let found = metadata::packages(dir, &self.root).or_else(|_| without_neighbours(dir))?;
        self.known.borrow_mut().extend(found);
        self.known_in(dir).ok_or(format!("{} holds no package", dir.display()))
    }

    /// Among the packages that cargo has described so far.
    pub fn known_in(&self, dir: &Path) -> Option<Package> {
        let real = dir.canonicalize().ok()?;
        let spelled_alike = self.find(|package| package.dir == dir);
        spelled_alike.or_else(|| self.find(|it| it.dir.canonicalize().is_ok_and(|it| it == real)))
    }

    pub fn find(&self, is_wanted: impl Fn(&Package) -> bool) -> Option<Package> {
        self.known.borrow().iter().find(|package| is_wanted(package)).cloned()
    }
}
