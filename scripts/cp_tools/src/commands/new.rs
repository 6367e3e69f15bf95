//! `new.sh`: adds a problem from `scripts/template`.

use super::{Arguments, Spec};
use crate::project::manifest::Manifest;
use crate::system::console;
use crate::system::files::{self, cannot};
use crate::Result;
use std::fs;
use std::path::Path;

/// Names that cargo, Windows or the workspace keep for themselves.
const RESERVED: &str = "alloc aux build con core crate deps examples incremental nul prn \
    proc_macro self std submit super target test";

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/new.sh <name> [URL]

Creates the problem's crate, its testdata folder and its workspace entry. A name
is a lower-case letter followed by lower-case letters, digits, _ or -.
",
    switches: &[],
    options: &[],
    max_operands: 2,
    run,
};

fn run(arguments: &Arguments) -> Result<()> {
    let (root, name) = (arguments.root, arguments.operands[0].trim_end_matches('/'));
    let url = arguments.operands.get(1).unwrap_or(&"Link: not given.");
    check_name(root, name)?;
    let manifest_path = root.join("Cargo.toml");
    let manifest = with_member(Manifest::load(&manifest_path)?, name)?;
    let (dir, case_dir) = (root.join(name), root.join("testdata").join(name));
    fs::create_dir(&dir).map_err(cannot("create", &dir))?;
    let fill = |text: String| text.replace("{{name}}", name).replace("{{url}}", url);
    // The workspace entry comes last, so that undoing is only removing folders.
    let made = copy_template(&root.join("scripts/template"), &dir, &fill)
        .and_then(|()| fs::create_dir_all(&case_dir).map_err(cannot("create", &case_dir)))
        .and_then(|()| files::replace(&manifest_path, manifest.as_bytes()));
    made.inspect_err(|_| {
        let _ = (fs::remove_dir_all(&dir), fs::remove_dir(&case_dir));
    })?;
    console::print(&format!(
        "Created {name}. Next:
  1. Write {name}/src/main.rs
  2. Save a sample as testdata/{name}/sample-1.in and sample-1.out
  3. scripts/test.sh {name}
  4. scripts/bundle.sh {name} --copy
"
    ))
}

fn check_name(root: &Path, name: &str) -> Result<()> {
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_' || c == '-';
    if !name.starts_with(|c: char| c.is_ascii_lowercase()) || !name.chars().all(allowed) {
        return Err(format!("invalid name {name:?}: start with a-z, then use a-z, 0-9, _ or -"));
    }
    for path in [name.to_string(), format!("testdata/{name}")] {
        if root.join(&path).symlink_metadata().is_ok() {
            return Err(format!("{path} already exists"));
        }
    }
    let lock =
        Manifest::load(&root.join("Cargo.lock")).map(|lock| lock.entries).unwrap_or_default();
    // Only outside packages have a source; a deleted problem's name is free again.
    let outside = lock.windows(3).filter(|entries| entries[2].key == "package.source");
    let packages = outside.map(|entries| entries[0].value.as_str());
    let mut taken = RESERVED.split(' ').chain(["cp_io", "cp_tools"]).chain(packages);
    if crate::bundler::is_keyword(name)
        || taken.any(|word| word.replace('-', "_") == name.replace('-', "_"))
    {
        return Err(format!("invalid name {name:?}: Rust, cargo or the workspace uses it"));
    }
    Ok(())
}

/// The workspace's manifest with one more member and no other change.
fn with_member(manifest: Manifest, name: &str) -> Result<String> {
    let members = manifest.get("workspace.members").ok_or("Cargo.toml lists no members")?;
    let mut text = manifest.text.clone();
    if !manifest.entries.iter().any(|entry| entry.key == members.key && entry.value == name) {
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        text.insert_str(members.offset + 1, &format!("{newline}    \"{name}\","));
    }
    Ok(text)
}

/// Template files end in `.tpl`, so that cargo does not take them for a package.
fn copy_template(from: &Path, to: &Path, fill: &dyn Fn(String) -> String) -> Result<()> {
    let entries = files::list(from)?;
    if entries.is_empty() {
        return Err(format!("the template {} is missing or empty", from.display()));
    }
    for source in entries {
        let target = to.join(source.file_name().unwrap_or_default());
        if source.is_dir() {
            fs::create_dir(&target).map_err(cannot("create", &target))?;
            copy_template(&source, &target, fill)?;
        } else if source.extension() == Some("tpl".as_ref()) {
            files::create(&target.with_extension(""), fill(files::read_text(&source)?).as_bytes())?;
        }
    }
    Ok(())
}
