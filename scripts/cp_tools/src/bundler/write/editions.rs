//! A bundle has one edition. For a library of another, rustc's migration lints tell
//! whether any of the code that the bundle carries would change its meaning.

use super::Text;
use crate::bundler::link::Linked;
use crate::bundler::syntax::macro_definitions;
use crate::system::files::{self, Scratch};
use crate::system::json::Json;
use crate::system::process;
use crate::Result;
use std::collections::BTreeSet;
use std::process::Command;

/// These fire on everyday code, for changes that at worst stop it from compiling.
const HARMLESS_LINTS: [&str; 3] =
    ["edition_2024_expr_fragment_specifier", "impl_trait_overcaptures", "unsafe_op_in_unsafe_fn"];

pub fn check(linked: &Linked, ours: &str) -> Result<()> {
    let all = linked.with_needs(&linked.roots);
    let edition = |index: usize| &*linked.crates[index].edition;
    let libraries = all.iter().copied().filter(|&index| index > 0);
    for theirs in
        BTreeSet::from_iter(libraries.clone().map(edition)).into_iter().filter(|&it| it != ours)
    {
        let suspects = Vec::from_iter(libraries.clone().filter(|&index| edition(index) == theirs));
        compare(linked, &linked.with_needs(&suspects), theirs, ours)?;
        // The lints see into a macro only where it is called. Alone this would not do, as
        // an error in the program can hide them.
        if suspects.iter().any(|&it| !macro_definitions(&linked.crates[it].tokens).is_empty()) {
            compare(linked, &all, theirs, ours)?;
        }
    }
    Ok(())
}

fn compare(linked: &Linked, crates: &[usize], theirs: &str, ours: &str) -> Result<()> {
    let Text { text: source, mut places, .. } = super::text(linked, crates);
    places.retain(|(index, _)| linked.crates[*index].edition == theirs);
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
        if let Some((library, _)) =
            culprit.or(places.first().filter(|_| is_error && !crates.contains(&0)))
        {
            let code =
                span["text"].items().first().and_then(|it| it["text"].text()).unwrap_or_default();
            return Err(format!(
                "`{}` is in edition {theirs} and the bundle in {ours}, which matters at `{}`: {}; give both one edition",
                linked.crates[*library].name,
                code.trim(),
                message["message"].text().unwrap_or_default()
            ));
        }
    }
    Ok(())
}
