//! Creates a problem from `scripts/template`: all of it, or nothing.

use super::cases;
use super::catalog::Catalog;
use super::settings::Settings;
use super::sites::{self, Site};
use crate::system::files::{self, cannot};
use crate::system::{console, os};
use crate::Result;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// A template may be a repository, but git would store nothing of a problem that is one too.
const REPOSITORIES: &[&str] = &[".git", ".hg", ".jj", ".svn"];
/// The two lines that `{{count_of_tests}}` can become.
const ONE_TEST: &str =
    "let tests = 1; // For many tests, replace this line with: input! { tests: usize }";
const MANY_TESTS: &str =
    "input! { tests: usize } // For one test, replace this line with: let tests = 1;";

/// What is known of a problem before it has a folder.
#[derive(Default)]
pub struct Draft {
    pub name: String,
    pub title: Option<String>,
    pub url: Option<String>,
    pub is_interactive: bool,
    /// Whether its input seems to start with a count of tests.
    pub has_count: bool,
    /// Settings with their values in TOML, which replace the template's.
    pub settings: Vec<(&'static str, String)>,
    /// Each input with its answer.
    pub samples: Vec<(String, String)>,
    /// Markdown for the end of the write-up.
    pub appendix: String,
}

impl Draft {
    fn site(&self) -> Option<&'static Site> {
        Site::of_link(self.url.as_ref()?)
    }
}

/// Adds problems. It holds a lock, so that only one process does so at a time.
pub struct Scaffold {
    root: PathBuf,
    catalog: Catalog,
    _lock: File,
}

impl Scaffold {
    pub fn open(root: &Path) -> Result<Self> {
        let _lock = os::lock_folder(root).map_err(cannot("lock", root))?;
        Ok(Scaffold { root: root.into(), catalog: Catalog::load(root), _lock })
    }

    /// Fails if a folder or a package has the name, or if another problem uses its cases.
    pub fn check_free(&self, name: &str) -> Result<()> {
        let case_dir = self.root.join("testdata").join(name);
        if self.root.join(name).symlink_metadata().is_ok() {
            return Err(format!("{name} already exists"));
        }
        if case_dir.symlink_metadata().is_ok() && !case_dir.is_dir() {
            return Err(format!("testdata/{name} already exists, and is no folder"));
        }
        // A renamed folder keeps its package's name, and an archived one keeps its cases.
        let mut owner = self.catalog.find(|package| package.name == name).map(|it| it.dir);
        if owner.is_none() && case_dir.is_dir() {
            owner = cases::folders::claimants(&self.root, &self.catalog, name).pop();
        }
        match owner {
            Some(dir) => {
                Err(format!("{name} already exists, in {}", files::shown(&dir, &self.root)))
            }
            None => Ok(()),
        }
    }

    /// The cases that a deleted problem of that name has left are taken over, with a note.
    pub fn create(&self, draft: &Draft) -> Result<()> {
        let name = &draft.name;
        self.check_free(name)?;
        let case_dir = self.root.join("testdata").join(name);
        let had_folder = case_dir.exists();
        let had_cases = !files::list(&case_dir)?.is_empty();
        // The crate is put together in another folder, so that cargo never sees half of it.
        // Anything there was left by an interrupted run, as we hold the lock.
        let staging = self.root.join(".new-problem");
        let _ = fs::remove_dir_all(&staging);
        if let Err(cause) = self.place(draft, &staging, &case_dir) {
            let _ = fs::remove_dir_all(&staging);
            if !had_folder {
                let _ = fs::remove_dir_all(&case_dir);
            }
            return Err(cause);
        }
        if had_cases {
            console::note(&format!(
                "note: {name} takes over the cases in testdata/{name}; delete any that are another problem's"
            ));
        }
        if draft.url.as_ref().is_some_and(|url| sites::is_on(url, sites::USACO)) {
            console::warn(&format!(
                "{} takes no Rust, so set the site that you will submit {name} to",
                sites::USACO
            ));
        }
        Ok(())
    }

    /// The problem's own folder exists afterwards only if all has gone well.
    fn place(&self, draft: &Draft, staging: &Path, case_dir: &Path) -> Result<()> {
        self.copy_templates(draft, staging)?;
        // In an old folder a sample may be there already, or its name may be taken.
        let save = if case_dir.exists() { cases::store } else { cases::write };
        files::create_dir(case_dir)?;
        for ((input, answer), number) in draft.samples.iter().zip(1..) {
            save(case_dir, &format!("sample-{number}"), input.as_bytes(), Some(answer.as_bytes()))?;
        }
        let dir = self.root.join(&draft.name);
        files::rename(staging, &dir).map_err(cannot("create", &dir))?;
        let checked = self.check_manifest(draft, &dir);
        if checked.is_err() {
            let _ = fs::remove_dir_all(&dir);
        }
        checked
    }

    fn copy_templates(&self, draft: &Draft, to: &Path) -> Result<()> {
        let template = self.root.join("scripts/template");
        if files::list(&template)?.is_empty() {
            return Err(format!("the template {} is missing or empty", template.display()));
        }
        copy_template(&template, to, draft, is_template)?;
        if draft.is_interactive {
            copy_template(&template.with_extension("interactive"), to, draft, is_template)?;
        }
        for local in self.local_templates(draft) {
            copy_template(&local, to, draft, |_| true)?;
        }
        Ok(())
    }

    /// The user's own templates, from the most general to the most particular. They need not exist.
    fn local_templates(&self, draft: &Draft) -> Vec<PathBuf> {
        let mut templates = vec![self.root.join("scripts/template.local")];
        if let Some(site) = draft.site() {
            templates.push(self.root.join(format!("scripts/template.local.{}", site.name)));
        }
        if draft.is_interactive {
            templates.push(self.root.join("scripts/template.local.interactive"));
        }
        templates
    }

    /// The file that the problem's manifest was made from, which is the last to be copied.
    fn manifest_template(&self, draft: &Draft) -> String {
        let mut last = self.root.join("scripts/template/Cargo.toml.tpl");
        for dir in self.local_templates(draft) {
            for manifest in [dir.join("Cargo.toml"), dir.join("Cargo.toml.tpl")] {
                if manifest.is_file() {
                    last = manifest;
                }
            }
        }
        files::shown(&last, &self.root)
    }

    /// Fails if cargo cannot read the manifest, and warns of a lesser fault. Every later problem
    /// would get the same one, so the messages name the template.
    fn check_manifest(&self, draft: &Draft, dir: &Path) -> Result<()> {
        let name = &draft.name;
        let template = self.manifest_template(draft);
        let catalog = Catalog::load(&self.root);
        let is_member = catalog.known_in(dir).is_some();
        let refusal = |cause| format!("cannot create {name} from the template {template}: {cause}");
        let package = catalog.package(dir).map_err(refusal)?;
        let origin = format!("{name}/Cargo.toml was made from the template {template}");
        if let Err(cause) = Settings::read(&package.judge) {
            console::warn(&format!("{origin}, and has a faulty setting: {cause}"));
        }
        if !is_member {
            let advice = "put \"*/src/..\" among the members in Cargo.toml";
            let cause = catalog.breakage.as_deref().unwrap_or(advice);
            console::warn(&format!("`cargo test` will not run {name}: {cause}"));
        }
        if catalog.breakage.is_some() && self.catalog.breakage.is_none() {
            console::note(&format!("note: {origin}"));
        }
        Ok(())
    }
}

/// A name loses its `.tpl`, which keeps cargo from taking the template for a package.
fn copy_template(
    from: &Path,
    to: &Path,
    draft: &Draft,
    is_wanted: fn(&Path) -> bool,
) -> Result<()> {
    files::create_dir(to)?;
    for source in files::list(from)? {
        let name = files::name(&source).replace("{{name}}", &draft.name);
        let name = name.strip_suffix(".tpl").unwrap_or(&name);
        if REPOSITORIES.contains(&name) {
            continue;
        }
        if source.is_dir() {
            copy_template(&source, &to.join(name), draft, is_wanted)?;
        } else if is_wanted(&source) {
            copy_file(&source, &to.join(name), draft)?;
        }
    }
    Ok(())
}

fn copy_file(from: &Path, to: &Path, draft: &Draft) -> Result<()> {
    // It is copied first for its permissions, as it may be an executable.
    fs::copy(from, to).map_err(cannot("copy", from))?;
    match files::read_text(from) {
        Ok(text) => files::replace(to, fill(&text, &files::name(to), draft).as_bytes()),
        Err(cause) if is_template(from) => Err(cause),
        // A file that is not text has no placeholders.
        Err(_) => Ok(()),
    }
}

fn is_template(file: &Path) -> bool {
    files::extension(file) == "tpl"
}

/// Puts a user's text on one line and breaks up each `{{`, so that it can neither leave a `//`
/// comment nor pass for a placeholder.
pub fn as_text(text: &str) -> String {
    text.replace(char::is_control, " ").replace("{{", "{ {")
}

fn fill(template: &str, file_name: &str, draft: &Draft) -> String {
    let title = draft.title.as_ref().unwrap_or(&draft.name);
    let url = draft.url.as_deref().unwrap_or("Link: not given.");
    let text = template
        .replace("{{name}}", &draft.name)
        .replace("{{count_of_tests}}", if draft.has_count { MANY_TESTS } else { ONE_TEST })
        .replace("{{title}}", &as_text(title))
        .replace("{{url}}", &as_text(url));
    match file_name {
        "Cargo.toml" => with_site(with_settings(&text, &draft.settings), draft),
        "README.md" => text + &draft.appendix,
        _ => text,
    }
}

/// Where the judge has only one edition, the crate gets that too, so that cargo and editors agree
/// with the scripts.
fn with_site(mut manifest: String, draft: &Draft) -> String {
    let Some(site) = draft.site() else { return manifest };
    if let [edition] = site.editions {
        let mut lines = Vec::from_iter(manifest.lines().map(String::from));
        let sets_edition =
            |line: &str| line.trim_start().split([' ', '=', '.']).next() == Some("edition");
        // Only the first is the crate's. A later one would be the setting of that name.
        if let Some(line) = lines.iter_mut().find(|line| sets_edition(line)) {
            *line = format!("edition = \"{edition}\" # The judge compiles this edition.");
        }
        manifest = lines.join("\n");
    }
    with_settings(&manifest, &[("site", format!("{:?}", site.name))])
}

/// Each setting takes the place of any line with its name, even one that is commented out.
fn with_settings(manifest: &str, settings: &[(&str, String)]) -> String {
    const TABLE: &str = "[package.metadata.judge]";
    let is_replaced = |line: &str| {
        let key = line.trim_start_matches(['#', ' ']).split([' ', '=']).next();
        settings.iter().any(|(name, _)| key == Some(name))
    };
    let mut lines = Vec::from_iter(manifest.lines().map(String::from));
    lines.retain(|line| !is_replaced(line));
    let added = settings.iter().map(|(name, value)| format!("{name} = {value}"));
    if let Some(heading) = lines.iter().position(|line| line.trim() == TABLE) {
        lines.splice(heading + 1..heading + 1, added);
    } else {
        lines.push(TABLE.into());
        lines.extend(added);
    }
    lines.join("\n") + "\n"
}
