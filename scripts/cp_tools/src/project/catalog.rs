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
        let breakage = match &members {
            Ok(_) => None,
            // Cargo refuses our pattern if it matches a folder that the user has left out.
            Err(cause) if cause.contains("in default-members") => {
                Some(format!("{cause} Delete `default-members` from that file."))
            }
            Err(cause) => Some(cause.clone()),
        };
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
        // Comparing the spelling is much quicker, and is usually enough.
        let spelled_alike = self.find(|package| package.dir == dir);
        let is_there =
            |package: &Package| package.dir.canonicalize().is_ok_and(|place| place == real);
        spelled_alike.or_else(|| self.find(is_there))
    }

    pub fn find(&self, is_wanted: impl Fn(&Package) -> bool) -> Option<Package> {
        self.known.borrow().iter().find(|package| is_wanted(package)).cloned()
    }
}
