//! `new.sh`: adds problems, by name or from the browser.

mod companion;
mod names;

use super::{Arguments, Spec};
use crate::project::scaffold::{Draft, Scaffold};
use crate::system::{console::print, errors::Errors};
use crate::Result;
use std::path::Path;

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/new.sh NAME [URL] [NAME [URL]...] | --listen [--stay] [--port N]

Creates a crate and a testdata folder for each name. A name that cargo would not
take, such as 1352A, is turned into one that it does. With a link to a known judge,
the problem gets the setting `site`, and is then verified for that judge.

  --listen  wait for the Competitive Companion browser extension, and create the
            problem or the contest that it sends, with samples and limits
  --stay    go on listening for more problems, until Ctrl-C
  --port N  listen there, instead of on the first of its ports that is free
",
    switches: &["--listen", "--stay"],
    options: &["--port"],
    run,
};

fn run(arguments: &Arguments) -> Result<(), Errors> {
    let port = arguments.number("--port")?.map(u16::try_from).transpose();
    let port = port.map_err(|_| "--port takes a number up to 65535")?;
    if let Some(cause) = misuse_in(arguments) {
        return Err(arguments.misuse(cause).into());
    }
    if arguments.has("--listen") {
        companion::import(arguments.root, port, arguments.has("--stay"))?;
    } else {
        create_by_name(arguments.root, &arguments.operands)?;
    }
    Ok(())
}

fn misuse_in(arguments: &Arguments) -> Option<&'static str> {
    let has_names = !arguments.operands.is_empty();
    match arguments.has("--listen") {
        true if has_names => Some("--listen takes the names from the browser"),
        false if arguments.has("--port") => Some("--port goes with --listen"),
        false if arguments.has("--stay") => Some("--stay goes with --listen"),
        false if !has_names => Some("name a problem"),
        _ => None,
    }
}

/// Every name is checked before anything is created, so that a typing error creates nothing.
fn drafts_of(root: &Path, scaffold: &Scaffold, words: &[&str]) -> Result<Vec<Draft>> {
    let mut drafts: Vec<Draft> = Vec::new();
    for &word in words {
        // The shell completes a folder's name with a slash.
        let bare = word.trim_end_matches('/');
        let is_link = bare.contains('/') || (word.contains('.') && !word.contains(' '));
        let url = is_link.then(|| word.into());
        if let Some(previous) = drafts.last_mut() {
            if is_link && previous.url.is_none() {
                previous.url = url;
                continue;
            }
        }
        let name = if is_link { names::from_link(word) } else { names::from_text(bare) };
        let name = name.ok_or(format!("invalid name {word:?}: use letters, digits, _ or -"))?;
        scaffold.check_free(&name)?;
        if names::is_reserved(&name, root) {
            return Err(format!(
                "invalid name {word:?}: Rust, cargo, Windows or the workspace uses it"
            ));
        }
        if drafts.iter().any(|draft| draft.name == name) {
            return Err(format!("the name {name} is given twice"));
        }
        drafts.push(Draft { name, url, ..Draft::default() });
    }
    Ok(drafts)
}

fn create_by_name(root: &Path, words: &[&str]) -> Result<()> {
    let scaffold = Scaffold::open(root)?;
    let drafts = drafts_of(root, &scaffold, words)?;
    for draft in &drafts {
        scaffold.create(draft)?;
        print(&format!("Created {}\n", draft.name))?;
    }
    let name = &drafts[0].name;
    print(&format!(
        "Next:
  1. Write {name}/src/main.rs
  2. Save a sample as testdata/{name}/sample-1.in and sample-1.out
  3. scripts/bundle.sh {name} --copy
"
    ))
}
