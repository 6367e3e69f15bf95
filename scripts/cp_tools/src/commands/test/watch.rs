//! `test.sh --watch`: judges again whenever a file changes. It looks at paths and holds no file
//! open, so an editor may save by renaming.

use crate::build::helper::SOURCE_EXTENSIONS;
use crate::bundler;
use crate::project::cases::selection::Selector;
use crate::project::metadata::Package;
use crate::project::problem::Problem;
use crate::system::{console, files};
use crate::Result;
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const PAUSE: Duration = Duration::from_millis(200);
/// With very many files the pause is this many times as long as a look at them takes.
const PAUSE_FACTOR: u32 = 200;
/// The same for the looks between cases, which would otherwise slow down many short ones.
const JUDGING_FACTOR: u32 = 20;

/// The time and the size of each file.
type Snapshot = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

/// It only grows, so that a manifest or a source that is broken for now hides nothing.
#[derive(Default)]
struct Watched {
    /// Only their sources and manifests count, since a log there would set off runs without end.
    packages: BTreeSet<PathBuf>,
    /// Files, and folders in which every file counts.
    others: BTreeSet<PathBuf>,
}

/// Ends only when nobody reads the output any more. `wanted` are the words that name cases.
/// `judge` gets a function that tells whether a file has changed, so that it can stop early.
pub fn watch(
    mut problem: Problem,
    wanted: &[&str],
    judge: impl Fn(&Problem, &dyn Fn() -> bool) -> Result<()>,
) -> Result<()> {
    let mut watched = Watched::default();
    let mut seen = Snapshot::new();
    // Why the changed manifest cannot be read. The old problem then stays, to know what to watch.
    let mut load_error = None;
    loop {
        if watched.add(&problem) {
            seen = watched.snapshot(&problem, wanted);
        }
        let look = || watched.snapshot(&problem, wanted);
        let next_look = Cell::new(Instant::now());
        let has_changed = Cell::new(false);
        let is_outdated = || {
            let start = Instant::now();
            if !has_changed.get() && start >= next_look.get() {
                has_changed.set(look() != seen);
                next_look.set(start + start.elapsed() * JUDGING_FACTOR);
            }
            has_changed.get()
        };
        console::clear_screen()?;
        if let Some(cause) = load_error.take() {
            console::error(cause);
        } else if let Err(cause) = judge(&problem, &is_outdated) {
            console::error(cause);
        }
        if has_changed.get() {
            // The round is not complete, so another must follow even if the change is undone.
            seen.clear();
            console::print("A file has changed, so the cases start again\n\n")?;
        } else {
            console::print("Watching for a change; press Ctrl-C to stop\n\n")?;
        }
        seen = next_change(&seen, look);
        let dir = problem.root.join(&problem.name);
        match Problem::load(&problem.root, &dir) {
            Ok(changed) => problem = changed,
            Err(cause) => load_error = Some(cause),
        }
    }
}

/// Waits until the files differ and have come to rest, as one save can take several steps.
fn next_change(seen: &Snapshot, look: impl Fn() -> Snapshot) -> Snapshot {
    let mut last = seen.clone();
    loop {
        let start = Instant::now();
        let now = look();
        if now != *seen && now == last {
            return now;
        }
        let pause =
            if now == *seen { PAUSE.max(start.elapsed() * PAUSE_FACTOR) } else { PAUSE / 4 };
        std::thread::sleep(pause);
        last = now;
    }
}

impl Watched {
    /// Returns whether anything was new.
    fn add(&mut self, problem: &Problem) -> bool {
        let before = self.packages.len() + self.others.len();
        let mut packages = BTreeSet::from([problem.package.dir.clone()]);
        add_libraries(&mut packages, problem, &problem.package);
        self.packages.extend(packages);
        let settings = &problem.settings;
        let helpers = settings.checker_program().into_iter().chain(&settings.interactor);
        self.others.extend(helpers.map(|file| problem.package.dir.join(file)));
        self.others.extend([problem.root.join("Cargo.toml"), problem.case_dir()]);
        self.others.extend(problem.case_dirs.clone());
        // `#[path]` can lead out of every package.
        self.others.extend(bundler::sources(problem, &problem.binary.source).unwrap_or_default());
        self.packages.len() + self.others.len() > before
    }

    fn snapshot(&self, problem: &Problem, wanted: &[&str]) -> Snapshot {
        let is_source = |file: &Path| {
            let extension = &*files::extension(file);
            SOURCE_EXTENSIONS.contains(&extension) || matches!(extension, "h" | "hpp" | "toml")
        };
        let mut selector = Selector::new(problem, &[]);
        let named = Vec::from_iter(wanted.iter().flat_map(|word| selector.select(word)).flatten());
        let mut snapshot = Snapshot::new();
        for dir in &self.packages {
            record(&mut snapshot, dir, is_source);
        }
        for path in self.others.iter().chain(named.iter().flat_map(|case| case.files())) {
            record(&mut snapshot, path, |_| true);
        }
        snapshot
    }
}

fn add_libraries(dirs: &mut BTreeSet<PathBuf>, problem: &Problem, package: &Package) {
    // Users do not edit cp_tools, and it has more files than all the rest.
    let libraries = package.dependencies.iter().filter(|it| it.package != "cp_tools");
    for dir in libraries.filter_map(|it| it.dir.as_ref()) {
        if !dirs.insert(dir.clone()) {
            continue;
        }
        if let Ok(library) = problem.catalog.package(dir) {
            add_libraries(dirs, problem, &library);
        }
    }
}

/// Leaves out hidden files, such as an editor's, and what cargo builds.
fn record(snapshot: &mut Snapshot, path: &Path, counts: fn(&Path) -> bool) {
    let Ok(metadata) = path.metadata() else { return };
    let is_loop = || path.is_symlink() && files::is_loop(path);
    if metadata.is_file() && counts(path) {
        snapshot.insert(path.into(), (metadata.modified().ok(), metadata.len()));
    } else if metadata.is_dir() && !is_loop() {
        for entry in files::list(path).unwrap_or_default() {
            if !files::is_hidden(&entry) && !entry.ends_with("target") {
                record(snapshot, &entry, counts);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;
    use std::sync::mpsc;

    #[test]
    fn a_round_that_was_cut_short_starts_again_even_if_the_change_is_undone() {
        let scratch = files::Scratch::new().unwrap();
        let root = scratch.path().to_path_buf();
        fs::create_dir_all(root.join("p/src")).unwrap();
        fs::write(root.join("Cargo.toml"), "[workspace]\nmembers = ['p']").unwrap();
        fs::write(root.join("p/Cargo.toml"), "[package]\nname = 'p'").unwrap();
        fs::write(root.join("p/src/main.rs"), "").unwrap();
        let (rounds, started) = mpsc::sync_channel(0);
        std::thread::spawn(move || {
            let problem = Problem::load(&root, &root.join("p")).unwrap();
            watch(problem, &[], |_, is_outdated| {
                fs::write(root.join("p/draft.rs"), "").unwrap();
                let has_changed = is_outdated();
                fs::remove_file(root.join("p/draft.rs")).unwrap();
                // Once the test is over, this fails, and that ends the watcher.
                rounds.send(has_changed).unwrap();
                Ok(())
            })
        });
        for _ in 0..2 {
            assert_eq!(started.recv_timeout(Duration::from_secs(60)), Ok(true));
        }
    }
}
