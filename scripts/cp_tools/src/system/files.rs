//! File operations whose errors name the file, and that lose no data.

use crate::Result;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Words an I/O error: `fs::read(path).map_err(cannot("read", path))`.
pub fn cannot<'a>(verb: &'a str, path: &'a Path) -> impl Fn(io::Error) -> String + 'a {
    move |error| format!("cannot {verb} {}: {error}", path.display())
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(cannot("read", path))
}

pub fn read_text(path: &Path) -> Result<String> {
    String::from_utf8(read(path)?).map_err(|_| format!("{} is not UTF-8 text", path.display()))
}

/// The entries of a folder in name order; none if it does not exist.
pub fn list(dir: &Path) -> Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(dir) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(cannot("list", dir))?,
    };
    let paths: io::Result<Vec<_>> = entries.map(|entry| Ok(entry?.path())).collect();
    let mut paths = paths.map_err(cannot("list", dir))?;
    paths.sort();
    Ok(paths)
}

/// Fails rather than overwrite, and leaves no partial file.
pub fn create(path: &Path, contents: &[u8]) -> Result<()> {
    let mut file = File::create_new(path).map_err(cannot("create", path))?;
    file.write_all(contents).map_err(|error| {
        let _ = fs::remove_file(path);
        cannot("write", path)(error)
    })
}

/// Writes the whole file or leaves it as it was, keeping its links and permissions.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device such as /dev/null must not be renamed over.
        return fs::write(path, contents).map_err(cannot("write", path));
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let draft = target.with_file_name(format!(".cp_tools-{}.tmp", std::process::id()));
    let written = fs::write(&draft, contents)
        .and_then(|()| old.map_or(Ok(()), |old| fs::set_permissions(&draft, old.permissions())))
        .and_then(|()| fs::rename(&draft, &target));
    written.map_err(|error| {
        let _ = fs::remove_file(&draft);
        cannot("write", path)(error)
    })
}

/// An empty temporary folder, removed when dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> Result<Self> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let parent = std::env::temp_dir();
        let parent = std::path::absolute(&parent).map_err(cannot("find", &parent))?;
        loop {
            let count = COUNT.fetch_add(1, Ordering::Relaxed);
            let dir = parent.join(format!("cp_tools-{}-{count}", std::process::id()));
            match fs::create_dir(&dir) {
                Ok(()) => return Ok(Scratch(dir)),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(cannot("create", &dir)(error)),
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}
