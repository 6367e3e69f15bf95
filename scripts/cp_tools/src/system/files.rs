//! File operations whose errors name the file, and that lose no data.

use super::os;
use crate::Result;
use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// Words an I/O error: `fs::read(path).map_err(cannot("read", path))`.
pub fn cannot<'a>(verb: &'a str, path: &'a Path) -> impl Fn(io::Error) -> String + 'a {
    move |error| format!("cannot {verb} {}: {error}", path.display())
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(cannot("read", path))
}

pub fn read_start(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(cannot("read", path))?;
    let mut bytes = Vec::new();
    file.take(max_bytes).read_to_end(&mut bytes).map_err(cannot("read", path))?;
    Ok(bytes)
}

pub fn read_text(path: &Path) -> Result<String> {
    String::from_utf8(read(path)?).map_err(|_| format!("{} is not UTF-8 text", path.display()))
}

pub fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(cannot("find", path))
}

/// The last part of a path.
pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A path as messages show it: from `base` if it lies there, and with `/` everywhere.
pub fn shown(path: &Path, base: &Path) -> String {
    let path = path.strip_prefix(base).unwrap_or(path);
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// An absolute path as it can be typed in the folder `here`. It climbs no higher than `root`, and
/// stays absolute if that is not enough.
pub fn as_typed(path: &Path, here: &Path, root: &Path) -> String {
    let depth = here.strip_prefix(root).map_or(0, |inside| inside.iter().count());
    for (climbed, dir) in here.ancestors().take(depth + 1).enumerate() {
        if path.starts_with(dir) {
            return "../".repeat(climbed) + &shown(path, dir);
        }
    }
    path.display().to_string()
}

/// Whether both paths exist and lead to one place.
pub fn is_same(first: &Path, second: &Path) -> bool {
    match (first.canonicalize(), second.canonicalize()) {
        (Ok(first), Ok(second)) => first == second,
        _ => false,
    }
}

/// Whether a name stays inside the folder that it is joined to, on every platform.
pub fn is_plain_name(name: &str) -> bool {
    let is_forbidden = |c: char| c.is_control() || "/\\:".contains(c);
    !name.contains(is_forbidden) && !name.trim_matches(['.', ' ']).is_empty()
}

/// Whether its name starts with a dot.
pub fn is_hidden(path: &Path) -> bool {
    name(path).starts_with('.')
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

/// Whether the path is a link to a folder that holds it.
pub fn is_loop(path: &Path) -> bool {
    path.ancestors().skip(1).any(|ancestor| is_same(ancestor, path))
}

/// The files at any depth of a folder, without hidden ones.
pub fn list_deeply(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in list(dir)? {
        if is_hidden(&path) {
            continue;
        }
        if !path.is_dir() {
            found.push(path);
        } else if is_loop(&path) {
            return Err(format!("{} is a link to a folder that holds it", path.display()));
        } else {
            found.extend(list_deeply(&path)?);
        }
    }
    Ok(found)
}

/// Creates the parents too. The folder may exist.
pub fn create_dir(dir: &Path) -> Result<()> {
    fs::create_dir_all(dir).map_err(cannot("create", dir))
}

/// Fails rather than overwrite, and leaves no partial file.
pub fn create(path: &Path, contents: &[u8]) -> Result<()> {
    let mut file = File::create_new(path).map_err(cannot("create", path))?;
    let written = file.write_all(contents);
    if written.is_err() {
        let _ = fs::remove_file(path);
    }
    written.map_err(cannot("write", path))
}

/// Writes the whole file or leaves it as it was, keeping its links and permissions.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let old = path.metadata().ok();
    let real = path.canonicalize();
    if old.as_ref().is_some_and(|old| !old.is_file() || real.is_err()) {
        // A device such as /dev/stdout must not be renamed over.
        return fs::write(path, contents).map_err(cannot("write", path));
    }
    let target = real.unwrap_or(path.into());
    let draft = target.with_file_name(format!(".cp_tools-{}.tmp", std::process::id()));
    let written = write_through(&draft, &target, contents, old);
    if written.is_err() {
        let _ = fs::remove_file(&draft);
    }
    written.map_err(cannot("write", path))
}

/// Writes the draft, which then takes the target's place in one step.
fn write_through(
    draft: &Path,
    target: &Path,
    contents: &[u8],
    old: Option<Metadata>,
) -> io::Result<()> {
    fs::write(draft, contents)?;
    if let Some(old) = old {
        fs::set_permissions(draft, old.permissions())?;
    }
    rename(draft, target)
}

/// Waits a little where a virus scanner may still hold a new file open.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry(os::SCANNER_PATIENCE, || fs::rename(from, to))
}

fn retry(patience: Duration, mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let start = Instant::now();
    loop {
        let result = attempt();
        if result.is_ok() || start.elapsed() >= patience {
            return result;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A text that changes when the file does, and is quicker to get than a hash of all its bytes.
pub fn stamp(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok()?;
    Some(digest((metadata.len(), metadata.modified().ok()?)))
}

/// The text of a file in the cache. If it is not there yet, it is made. An error is not kept.
pub fn read_or_make<E: From<String>>(
    path: &Path,
    make: impl FnOnce() -> Result<String, E>,
) -> Result<String, E> {
    if let Ok(text) = read_text(path) {
        return Ok(text);
    }
    let text = make()?;
    replace(path, text.as_bytes())?;
    Ok(text)
}

/// Where the scripts keep what they can do without. `launch.sh` has made a relative
/// `CARGO_TARGET_DIR` absolute. Cargo does not tell a test where it was called, so under
/// `cargo test` such a path starts at the root.
pub fn cache_dir(root: &Path) -> PathBuf {
    let target = std::env::var_os("CARGO_TARGET_DIR").filter(|dir| !dir.is_empty());
    root.join(target.unwrap_or("target".into())).join("cp_tools")
}

/// A hash that can be a file's name. It may change with the version of Rust.
pub fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// An empty temporary folder, removed when dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> Result<Self> {
        Self::inside(&std::env::temp_dir())
    }

    pub(crate) fn inside(parent: &Path) -> Result<Self> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let parent = absolute(parent)?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attempt_is_repeated_until_it_works_or_patience_ends() {
        for (patience, attempts_left, has_worked) in [(120, 0, true), (0, 2, false)] {
            let mut results = vec![Ok(()), Err(ErrorKind::Other), Err(ErrorKind::Other)];
            let result = retry(Duration::from_secs(patience), || Ok(results.pop().unwrap()?));
            assert_eq!((results.len(), result.is_ok()), (attempts_left, has_worked));
        }
    }

    #[cfg(windows)]
    #[test]
    fn a_rename_waits_for_a_scanner_to_close_the_file() {
        use std::os::windows::fs::OpenOptionsExt;
        let dir = Scratch::new().unwrap();
        let [from, to] = ["from", "to"].map(|name| dir.path().join(name));
        let held = File::options().write(true).create_new(true).share_mode(0).open(&from).unwrap();
        assert!(fs::rename(&from, &to).is_err());
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(200));
            drop(held);
        });
        rename(&from, &to).unwrap();
        assert!(to.exists());
    }
}
