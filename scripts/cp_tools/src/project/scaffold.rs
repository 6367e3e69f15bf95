//! Creates a problem from `scripts/template`: all of it, or nothing.

use super::cases;
use super::metadata::{Package, Workspace};
use crate::system::files::{self, cannot};
use crate::Result;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const LOCK_PATIENCE: Duration = Duration::from_secs(30);

/// What is known of a problem before it has a folder.
#[derive(Default)]
pub struct Draft {
    pub name: String,
    pub title: Option<String>,
    pub url: Option<String>,
    /// Settings with their values in TOML, which replace the template's.
    pub settings: Vec<(&'static str, String)>,
    /// Each input with its answer.
    pub samples: Vec<(String, String)>,
    /// Markdown for the end of the write-up.
    pub appendix: String,
}

/// The right to add problems, which one process has at a time. It is a folder, and a
/// crate is put together in there so that cargo never sees half of one.
pub struct Workshop {
    root: PathBuf,
    dir: PathBuf,
    packages: Vec<Package>,
}

impl Workshop {
    pub fn open(root: &Path) -> Result<Self> {
        let (dir, start) = (root.join(".new-problem"), Instant::now());
        loop {
            match fs::create_dir(&dir) {
                Ok(()) => {
                    let mut workshop = Workshop { root: root.into(), dir, packages: Vec::new() };
                    workshop.packages = Workspace::load(root)?.packages;
                    return Ok(workshop);
                }
                Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                    return Err(cannot("create", &dir)(error))
                }
                Err(_) if start.elapsed() > LOCK_PATIENCE => {
                    return Err(format!("if no other new.sh is running, remove {}", dir.display()));
                }
                Err(_) => std::thread::sleep(Duration::from_millis(10)),
            }
        }
    }

    /// Fails if a folder or a package has the name.
    pub fn check_free(&self, name: &str) -> Result<()> {
        for path in [name.to_string(), format!("testdata/{name}")] {
            if self.root.join(&path).symlink_metadata().is_ok() {
                return Err(format!("{path} already exists"));
            }
        }
        // A renamed folder keeps its package's name.
        match self.packages.iter().find(|package| package.name == name) {
            Some(package) => {
                Err(format!("{name} already exists, in {}", files::shown(&package.dir, &self.root)))
            }
            None => Ok(()),
        }
    }

    pub fn create(&self, draft: &Draft) -> Result<()> {
        self.check_free(&draft.name)?;
        let [new_crate, new_cases] =
            ["crate", "cases"].map(|part| self.dir.join(&draft.name).join(part));
        copy_template(&self.root.join("scripts/template"), &new_crate, draft)?;
        files::create_dir(&new_cases)?;
        for ((input, answer), number) in draft.samples.iter().zip(1..) {
            cases::write(
                &new_cases,
                &format!("sample-{number}"),
                input.as_bytes(),
                Some(answer.as_bytes()),
            )?;
        }
        let (dir, testdata) = (self.root.join(&draft.name), self.root.join("testdata"));
        let case_dir = testdata.join(&draft.name);
        files::create_dir(&testdata)?;
        fs::rename(&new_cases, &case_dir).map_err(cannot("create", &case_dir))?;
        let made = fs::rename(&new_crate, &dir).map_err(cannot("create", &dir)).and_then(|()| {
            self.enrol(&draft.name).inspect_err(|_| drop(fs::rename(&dir, &new_crate)))
        });
        made.inspect_err(|_| drop(fs::rename(&case_dir, &new_cases)))
    }

    /// Adds the problem to the workspace's members, if they are a plain list that lacks it.
    fn enrol(&self, name: &str) -> Result<()> {
        let is_member = || {
            Ok::<_, String>(
                Workspace::load(&self.root)?.package_in(&self.root.join(name)).is_some(),
            )
        };
        if is_member()? {
            return Ok(());
        }
        let manifest = self.root.join("Cargo.toml");
        let old = files::read_text(&manifest)?;
        let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
        if let Some(start) = start_of_members(&old) {
            let new = format!("{}{newline}    \"{name}\",{}", &old[..start], &old[start..]);
            files::replace(&manifest, new.as_bytes())?;
            if is_member() == Ok(true) {
                return Ok(());
            }
            files::replace(&manifest, old.as_bytes())?;
        }
        Err("cannot add to the members in Cargo.toml; put \"*/src/..\" among them".into())
    }
}

impl Drop for Workshop {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.dir);
    }
}

/// The place after the bracket that opens the list.
fn start_of_members(manifest: &str) -> Option<usize> {
    let mut offset = 0;
    for line in manifest.split_inclusive('\n') {
        let key = line.split('=').next()?.trim().trim_start_matches("workspace.");
        if key.trim_matches(['"', '\'']) == "members" {
            return Some(offset + line.find('[')? + 1);
        }
        offset += line.len();
    }
    None
}

/// Template files end in `.tpl`, so that cargo does not take them for a package.
fn copy_template(from: &Path, to: &Path, draft: &Draft) -> Result<()> {
    let entries = files::list(from)?;
    if entries.is_empty() {
        return Err(format!("the template {} is missing or empty", from.display()));
    }
    files::create_dir(to)?;
    for source in entries {
        let target = to.join(source.file_name().unwrap_or_default());
        if source.is_dir() {
            copy_template(&source, &target, draft)?;
        } else if files::extension(&source) == "tpl" {
            let target = target.with_extension("");
            let text = fill(&files::read_text(&source)?, &files::name(&target), draft);
            files::create(&target, text.as_bytes())?;
        }
    }
    Ok(())
}

fn fill(template: &str, file_name: &str, draft: &Draft) -> String {
    // On one line and without braces in pairs, so that it stays text in a comment too.
    let as_text = |text: &str| text.replace(char::is_control, " ").replace("{{", "{ {");
    let text = template
        .replace("{{name}}", &draft.name)
        .replace("{{title}}", &as_text(draft.title.as_ref().unwrap_or(&draft.name)))
        .replace("{{url}}", &as_text(draft.url.as_deref().unwrap_or("Link: not given.")));
    match file_name {
        "Cargo.toml" => with_settings(&text, &draft.settings),
        "README.md" => text + &draft.appendix,
        _ => text,
    }
}

fn with_settings(manifest: &str, settings: &[(&str, String)]) -> String {
    const TABLE: &str = "[package.metadata.judge]";
    let is_replaced = |line: &&str| {
        let key = line.trim_start_matches(['#', ' ']).split([' ', '=']).next();
        settings.iter().any(|(name, _)| key == Some(name))
    };
    let mut lines: Vec<String> =
        manifest.lines().filter(|line| !is_replaced(line)).map(String::from).collect();
    let table = lines.iter().position(|line| line.trim() == TABLE).unwrap_or_else(|| {
        lines.push(TABLE.into());
        lines.len() - 1
    });
    lines.splice(
        table + 1..table + 1,
        settings.iter().map(|(name, value)| format!("{name} = {value}")),
    );
    lines.join("\n") + "\n"
}
