//! Keeps built programs, each under a hash of all that went into it. An entry appears in
//! one step, and its program never changes.

use crate::system::files::{self, cannot, Scratch};
use crate::Result;
use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A Rust program takes about 4 MB.
const MAX_ENTRIES: usize = 64;
/// What the compiler said. The file's time is that of the entry's last use.
const MESSAGES: &str = "messages";

pub struct Entry {
    pub dir: PathBuf,
}

impl Entry {
    /// If there is none for the key yet, `make` fills a draft and returns the compiler's messages.
    pub fn find_or_make<E: From<String>>(
        root: &Path,
        key: impl Hash,
        make: impl FnOnce(&Entry) -> std::result::Result<String, E>,
    ) -> std::result::Result<Self, E> {
        let target = std::env::var_os("CARGO_TARGET_DIR").filter(|dir| !dir.is_empty());
        let cache = root.join(target.unwrap_or("target".into())).join("cp_tools/programs");
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        let entry = Entry { dir: cache.join(format!("{:016x}", hasher.finish())) };
        if !entry.dir.join(MESSAGES).exists() {
            files::create_dir(&cache)?;
            let scratch = Scratch::inside(&cache)?;
            let draft = Entry { dir: scratch.path().into() };
            let messages = make(&draft)?;
            files::create(&draft.dir.join(MESSAGES), messages.as_bytes())?;
            entry.take_over(&draft)?;
            evict(&cache)?;
        }
        entry.touch();
        Ok(entry)
    }

    pub fn program(&self) -> PathBuf {
        self.dir.join(format!("bundle{EXE_SUFFIX}"))
    }

    pub fn messages(&self) -> String {
        files::read_text(&self.dir.join(MESSAGES)).unwrap_or_default()
    }

    pub fn touch(&self) {
        let file = File::options().write(true).open(self.dir.join(MESSAGES));
        let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
    }

    fn take_over(&self, draft: &Entry) -> Result<()> {
        match fs::rename(&draft.dir, &self.dir) {
            // Another script has built the same meanwhile.
            Err(_) if self.dir.join(MESSAGES).exists() => Ok(()),
            moved => moved.map_err(cannot("create", &self.dir)),
        }
    }
}

/// Removes what was used longest ago, and that includes the drafts of interrupted builds.
fn evict(cache: &Path) -> Result<()> {
    let last_use = |dir: &PathBuf| dir.join(MESSAGES).metadata().or(dir.metadata())?.modified();
    let mut entries = files::list(cache)?;
    entries.sort_by_cached_key(|dir| std::cmp::Reverse(last_use(dir).ok()));
    for dir in entries.iter().skip(MAX_ENTRIES) {
        // Moved first, so that half of an entry is never left under its name.
        let bin = Scratch::inside(cache)?;
        let _ = fs::rename(dir, bin.path().join("old"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn the_entries_used_longest_ago_go() {
        let cache = Scratch::new().unwrap();
        let entry = |age: usize| Entry { dir: cache.path().join(age.to_string()) };
        for age in 0..MAX_ENTRIES + 2 {
            fs::create_dir(entry(age).dir).unwrap();
            let file = File::create(entry(age).dir.join(MESSAGES)).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(60 + age as u64)).unwrap();
        }
        entry(MAX_ENTRIES + 1).touch();
        evict(cache.path()).unwrap();
        let gone = Vec::from_iter((0..MAX_ENTRIES + 2).filter(|&age| !entry(age).dir.exists()));
        assert_eq!(gone, [MAX_ENTRIES - 1, MAX_ENTRIES]);
    }
}
