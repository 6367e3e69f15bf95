//! A bundle has one edition. For a library of another, rustc's migration lints tell
//! whether any of the code that the bundle carries would change its meaning.

use super::link::{reachable, Library, Linked};
use crate::system::files::{self, Scratch};
use crate::system::json::Json;
use crate::system::process;
use crate::Result;
use std::collections::BTreeSet;
use std::ops::Range;
use std::process::Command;

/// These fire on everyday code, for changes that at worst stop it from compiling.
const HARMLESS_LINTS: [&str; 3] =
    ["edition_2024_expr_fragment_specifier", "impl_trait_overcaptures", "unsafe_op_in_unsafe_fn"];

pub fn check(linked: &Linked, edition: &str) -> Result<()> {
    let editions = BTreeSet::from_iter(linked.libraries.iter().map(|library| &*library.edition));
    editions
        .into_iter()
        .filter(|&other| other != edition)
        .try_for_each(|other| compare(linked, other, edition))
}

fn compare(linked: &Linked, theirs: &str, ours: &str) -> Result<()> {
    let (source, places) = libraries_of(linked, theirs);
    let (older, newer) = (theirs.min(ours), theirs.max(ours));
    let dir = Scratch::new()?;
    files::create(&dir.path().join("libraries.rs"), source.as_bytes())?;
    // Not RUSTC, which may be too old to know the lints.
    let mut rustc = Command::new("rustc");
    rustc.args([
        "libraries.rs",
        "--crate-type=lib",
        "--emit=metadata",
        "--error-format=json",
        "--edition",
        older,
    ]);
    for step in ["2021", "2024"].into_iter().filter(|&step| older < step && step <= newer) {
        rustc.arg(format!("--force-warn=rust-{step}-compatibility"));
    }
    let output = process::output_of(rustc.current_dir(dir.path()))?;
    for line in String::from_utf8_lossy(&output.stderr).lines() {
        let message = Json::parse(line).unwrap_or(Json::Null);
        let is_error = message["level"].text() == Some("error");
        let is_change =
            message["code"]["code"].text().is_some_and(|lint| !HARMLESS_LINTS.contains(&lint));
        let Some(span) = message["spans"].items().iter().find(|span| span["is_primary"].is_true())
        else {
            continue;
        };
        let offset = span["byte_start"].number().unwrap_or_default() as usize;
        let culprit = places.iter().find(|(_, place)| place.contains(&offset) && is_change);
        if let Some((library, _)) = culprit.or(places.first().filter(|_| is_error)) {
            let code =
                span["text"].items().first().and_then(|it| it["text"].text()).unwrap_or_default();
            return Err(format!(
                "`{}` is in edition {theirs} and the bundle in {ours}, which matters at `{}`: {}; give both one edition",
                library.name,
                code.trim(),
                message["message"].text().unwrap_or_default()
            ));
        }
    }
    Ok(())
}

/// A crate of the libraries in one edition and all that they need, and where in it the former lie.
fn libraries_of<'a>(
    linked: &'a Linked,
    edition: &str,
) -> (String, Vec<(&'a Library, Range<usize>)>) {
    let all = &linked.libraries;
    let needs = |module: &String| {
        Vec::from_iter(all.iter().filter(|it| it.module == *module).flat_map(|it| it.needs.clone()))
    };
    let wanted = all.iter().filter(|library| library.edition == edition);
    let needed =
        BTreeSet::from_iter(wanted.flat_map(|library| reachable(library.module.clone(), needs)));
    let (mut source, mut places) = (linked.frame[0].clone(), Vec::new());
    for library in all.iter().filter(|library| needed.contains(&library.module)) {
        if library.edition == edition {
            places.push((library, source.len()..source.len() + library.text.len()));
        }
        source += &library.text;
    }
    (source + &linked.frame[1], places)
}
