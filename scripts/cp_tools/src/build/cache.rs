//! Caches built programs, each under a hash of its source, compiler and flags. An entry appears in
//! one step, and its program never changes. One that is found damaged is built again.

use super::Profile;
use crate::system::files::{self, cannot, Scratch};
use crate::system::os;
use crate::Result;
use std::collections::HashSet;
use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// How many entries are kept beside the latest builds of each source.
const MAX_OLDER_ENTRIES: usize = 64;
/// The folder beside the cache whose files each name a source, and below it that source's entry.
const LATEST: &str = "latest";
/// What the compiler said. The file's time is that of the entry's last use.
const MESSAGES: &str = "messages";
/// The checksum that the program had when it was built.
const CHECKSUM: &str = "checksum";

pub struct Entry {
    pub dir: PathBuf,
    /// Whether it was made just now.
    pub is_new: bool,
}

impl Entry {
    /// If there is none for the key yet, `make` fills a draft and returns the compiler's messages.
    pub fn find_or_make<E: From<String>>(
        root: &Path,
        key: impl Hash,
        make: impl FnOnce(&Entry) -> Result<String, E>,
    ) -> Result<Self, E> {
        let cache = files::cache_dir(root).join("programs");
        let mut entry = Entry { dir: cache.join(files::digest(key)), is_new: false };
        entry.is_new = !entry.is_whole();
        if entry.is_new {
            files::create_dir(&cache)?;
            let scratch = Scratch::inside(&cache)?;
            let draft = Entry { dir: scratch.path().into(), is_new: true };
            let messages = make(&draft)?;
            files::create(&draft.dir.join(MESSAGES), messages.as_bytes())?;
            files::create(&draft.dir.join(CHECKSUM), draft.checksum().as_bytes())?;
            entry.take_over(&draft, &cache)?;
            evict(&cache)?;
        }
        entry.touch();
        Ok(entry)
    }

    /// Protects the entry until another takes its place, or until the source is gone.
    pub fn keep_as_latest(&self, root: &Path, source: &Path, profile: Profile) {
        let marks = files::cache_dir(root).join(LATEST);
        let mark = format!("{}\n{}", source.display(), files::name(&self.dir));
        // A mark that is lost costs one build at worst.
        let _ = files::create_dir(&marks);
        let _ = fs::write(marks.join(files::digest((source, profile))), mark);
    }

    pub fn program(&self) -> PathBuf {
        self.dir.join(format!("bundle{EXE_SUFFIX}"))
    }

    pub fn messages(&self) -> String {
        files::read_text(&self.dir.join(MESSAGES)).unwrap_or_default()
    }

    /// Marks the entry as used just now.
    pub fn touch(&self) {
        if let Ok(file) = File::options().write(true).open(self.dir.join(MESSAGES)) {
            let _ = file.set_modified(SystemTime::now());
        }
    }

    /// The permissions count too, as a program that may not be run is no use.
    fn checksum(&self) -> String {
        let bytes = fs::read(self.program()).ok();
        let metadata = self.program().metadata().ok();
        let permissions = metadata.map(|it| format!("{:?}", it.permissions()));
        files::digest((bytes, permissions))
    }

    fn is_whole(&self) -> bool {
        let Ok(kept) = files::read_text(&self.dir.join(CHECKSUM)) else { return false };
        self.dir.join(MESSAGES).exists() && kept == self.checksum()
    }

    fn take_over(&self, draft: &Entry, cache: &Path) -> Result<()> {
        let _lock = os::lock_folder(cache).map_err(cannot("lock", cache))?;
        // Another script may have built the same meanwhile.
        if self.is_whole() {
            return Ok(());
        }
        discard(&self.dir, cache)?;
        files::rename(&draft.dir, &self.dir).map_err(cannot("create", &self.dir))
    }
}

/// Moves the folder first, so that half of an entry is never left under its name. An entry that
/// is in use may refuse to move, and is not worth waiting for.
fn discard(dir: &Path, cache: &Path) -> Result<()> {
    let bin = Scratch::inside(cache)?;
    let _ = fs::rename(dir, bin.path().join("old"));
    Ok(())
}

/// Removes what was used longest ago, and that includes the drafts of interrupted builds.
fn evict(cache: &Path) -> Result<()> {
    let mut latest = HashSet::new();
    for mark in files::list(&cache.with_file_name(LATEST))? {
        let text = files::read_text(&mark).unwrap_or_default();
        let Some((source, entry)) = text.rsplit_once('\n') else { continue };
        if Path::new(source).exists() {
            latest.insert(cache.join(entry));
        } else {
            let _ = fs::remove_file(&mark);
        }
    }
    let mut entries = files::list(cache)?;
    entries.retain(|dir| !latest.contains(dir));
    entries.sort_by_cached_key(|dir| std::cmp::Reverse(last_use(dir)));
    for dir in entries.iter().skip(MAX_OLDER_ENTRIES) {
        discard(dir, cache)?;
    }
    Ok(())
}

/// A draft has no messages yet, and so goes by the time of its folder.
fn last_use(entry: &Path) -> Option<SystemTime> {
    let metadata = entry.join(MESSAGES).metadata().or(entry.metadata());
    metadata.ok()?.modified().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn a_damaged_entry_is_built_again() {
        let (root, builds) = (Scratch::new().unwrap(), std::cell::Cell::new(0));
        let find = || {
            let make = |draft: &Entry| {
                builds.set(builds.get() + 1);
                files::create(&draft.program(), b"program").map(|()| String::new())
            };
            Entry::find_or_make(root.path(), root.path(), make).unwrap()
        };
        let damages: [fn(&Entry) -> std::io::Result<()>; 5] = [
            |entry| fs::write(entry.program(), ""),
            |entry| fs::write(entry.program(), [0; 7]),
            |entry| fs::remove_file(entry.program()),
            |entry| fs::remove_file(entry.dir.join(MESSAGES)),
            |entry| fs::remove_file(entry.dir.join(CHECKSUM)),
        ];
        for (damage, expected) in damages.into_iter().zip(2..) {
            damage(&find()).unwrap();
            assert_eq!(fs::read(find().program()).unwrap(), b"program");
            assert_eq!(builds.get(), expected);
        }
    }

    #[test]
    fn the_entries_used_longest_ago_go() {
        let root = Scratch::new().unwrap();
        let cache = root.path().join("programs");
        let entry = |age: usize| Entry { dir: cache.join(age.to_string()), is_new: false };
        for age in 0..MAX_OLDER_ENTRIES + 2 {
            fs::create_dir_all(entry(age).dir).unwrap();
            let file = File::create(entry(age).dir.join(MESSAGES)).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(60 + age as u64)).unwrap();
        }
        entry(MAX_OLDER_ENTRIES + 1).touch();
        evict(&cache).unwrap();
        let gone =
            Vec::from_iter((0..MAX_OLDER_ENTRIES + 2).filter(|&age| !entry(age).dir.exists()));
        assert_eq!(gone, [MAX_OLDER_ENTRIES - 1, MAX_OLDER_ENTRIES]);
    }

    #[test]
    fn the_latest_build_of_each_source_and_profile_stays_while_the_source_does() {
        let root = Scratch::new().unwrap();
        let build = |name: &str, profile, version: usize| {
            let source = root.path().join(name);
            fs::write(&source, "").unwrap();
            let make = |_: &Entry| Ok::<_, String>(String::new());
            let entry =
                Entry::find_or_make(root.path(), (&source, profile, version), make).unwrap();
            entry.keep_as_latest(root.path(), &source, profile);
            let file = File::options().write(true).open(entry.dir.join(MESSAGES)).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(version as u64))
                .unwrap();
            entry.dir
        };
        let replaced = build("idle", Profile::Optimised, 0);
        let kept = [Profile::Optimised, Profile::Debug].map(|profile| build("idle", profile, 1));
        let orphan = build("deleted", Profile::Optimised, 1);
        fs::remove_file(root.path().join("deleted")).unwrap();
        (2..MAX_OLDER_ENTRIES + 9)
            .for_each(|version| drop(build("busy", Profile::Optimised, version)));
        assert!(kept.iter().all(|dir| dir.exists()) && !replaced.exists() && !orphan.exists());
    }
}
