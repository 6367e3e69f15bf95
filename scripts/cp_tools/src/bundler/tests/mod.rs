//! The passes on crates held in memory. rustc has the last word on what a bundle means.

mod libraries;
mod pruning;
mod solution;

use super::crates::Crate;
use super::link::{link, Linked};
use super::{cfg, lexer, Libraries};
use crate::system::files::Scratch;
use std::process::Command;

const CP_IO: (&str, &str) = ("cp_io", include_str!("../../../../../cp_io/src/lib.rs"));

/// The program can name every library, and a library those after it.
fn crates(main: &str, libraries: &[(&str, &str)]) -> Vec<Crate> {
    let all = [&[("main", main)], libraries].concat();
    let as_crate = |(index, (name, source)): (usize, &(&str, &str))| {
        let mut tokens = lexer::lex(source, name).unwrap();
        cfg::strip_tests(&mut tokens);
        let externs = (index + 1..all.len()).map(|later| (all[later].0.into(), later)).collect();
        Crate { name: name.to_string(), edition: "2021".into(), tokens, externs }
    };
    all.iter().enumerate().map(as_crate).collect()
}

fn linked(crates: Vec<Crate>) -> Linked {
    link(crates, Libraries::Pruned).unwrap()
}

/// Bundles a program that must print `answer`, and returns the file.
#[track_caller]
fn bundle(main: &str, libraries: &[(&str, &str)], answer: &str) -> String {
    checked(linked(crates(main, libraries)).text(), answer)
}

/// Whatever must not reach a bundle has `doomed` in its name.
#[track_caller]
fn checked(text: String, answer: &str) -> String {
    assert!(!text.to_lowercase().contains("doomed"), "{text}");
    let dir = Scratch::new().unwrap();
    std::fs::write(dir.path().join("a.rs"), &text).unwrap();
    let mut rustc = Command::new("rustc");
    let compiled = rustc.args(["--edition=2021", "a.rs"]).current_dir(dir.path()).output().unwrap();
    let messages = String::from_utf8_lossy(&compiled.stderr);
    assert!(compiled.status.success(), "{messages}\n{text}");
    let output = Command::new(dir.path().join("a")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), answer, "{text}");
    text
}
