//! `new.sh`: adds problems, by name or from the browser.

mod companion;
mod names;

use super::{Arguments, Spec};
use crate::project::scaffold::{Draft, Scaffold};
use crate::system::console::print;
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

fn run(arguments: &Arguments) -> Result<()> {
    let port = arguments.number("--port")?.map(u16::try_from).transpose();
    let port = port.map_err(|_| "--port takes a number up to 65535")?;
    match (arguments.has("--listen"), &arguments.operands[..]) {
        (true, []) => companion::import(arguments.root, port, arguments.has("--stay")),
        (true, _) => Err(arguments.misuse("--listen takes the names from the browser")),
        (false, _) if port.is_some() => Err(arguments.misuse("--port goes with --listen")),
        (false, _) if arguments.has("--stay") => Err(arguments.misuse("--stay goes with --listen")),
        (false, []) => Err(arguments.misuse("name a problem")),
        (false, words) => create_by_name(arguments.root, words),
    }
}

fn create_by_name(root: &Path, words: &[&str]) -> Result<()> {
    let scaffold = Scaffold::open(root)?;
    // Every name is checked first, so that a typing error creates nothing.
    let mut drafts: Vec<Draft> = Vec::new();
    for &word in words {
        let word_or_folder = word.trim_end_matches('/');
        let is_link = word_or_folder.contains('/') || word.contains('.') && !word.contains(' ');
        let name = match drafts.last_mut() {
            Some(draft) if is_link && draft.url.is_none() => {
                draft.url = Some(word.into());
                continue;
            }
            _ if is_link => names::from_link(word),
            _ => names::from_text(word_or_folder),
        };
        let name = name.ok_or(format!("invalid name {word:?}: use letters, digits, _ or -"))?;
        scaffold.check_free(&name)?;
        if names::is_reserved(&name, root) {
            return Err(format!(
                "invalid name {word:?}: Rust, cargo, Windows or the workspace uses it"
            ));
        } else if drafts.iter().any(|draft| draft.name == name) {
            return Err(format!("the name {name} is given twice"));
        }
        drafts.push(Draft { name, url: is_link.then(|| word.into()), ..Draft::default() });
    }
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
