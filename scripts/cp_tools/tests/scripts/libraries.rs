//! `bundle.sh` finds libraries as cargo does. The passes are tested in `src/bundler`.

use crate::workspace::{Outcome, Workspace};

#[test]
fn every_kind_of_path_dependency_is_inlined() {
    let workspace = Workspace::new("gathers");
    workspace.edit(
        "Cargo.toml",
        "[workspace.dependencies]",
        "[workspace.dependencies]\nalgo.path = 'algo'",
    );
    let features = "[features]\ndefault = ['fast']\nfast = ['dep:deep']\nslow = []\n";
    let optional = "[dependencies]\ndeep = { path = '../libraries/deep', optional = true }";
    let algo = "#[cfg(all(feature = \"fast\", not(feature = \"slow\")))] pub fn get() -> u8 { inner_name::ONE }\npub fn spare() {}";
    workspace.library("algo", &format!("{features}{optional}"), algo);
    workspace.library(
        "libraries/deep",
        "edition = '2018'\n[lib]\nname = 'inner_name'\n[workspace]",
        "pub const ONE: u8 = 1;",
    );
    workspace.write("libraries/deep/rust-toolchain.toml", "[toolchain]\npath = '/not/installed'");
    workspace.edit("Cargo.toml", "[workspace]", "[workspace]\nexclude = ['libraries']");
    workspace.library("two-words", "", "pub const TWO: u8 = 2;");
    workspace.library("long_name", "", "pub const THREE: u8 = 3;");
    let dependencies = "algo.workspace = true\ntwo-words.path = '../two-words'\nshort = { package = 'long_name', path = '../long_name' }";
    workspace.edit_manifest("cp_io.workspace = true", dependencies);
    workspace.source("lib.rs", "pub fn four() -> u8 { two_words::TWO * 2 }");
    let main = "fn main() {\nprint!(\"{}{}{}{}\", algo::get(), two_words::TWO, dbg!(short::THREE), gathers::four()) }";
    workspace.source("main.rs", main);
    workspace.case("sample-1", "", "1234");
    let bundle = |flags: &[&str]| {
        let mut command = workspace.script("bundle", &["gathers"]);
        Outcome::of(
            command
                .args(flags)
                .env_remove("RUSTUP_TOOLCHAIN")
                .env("PATH", std::env::var_os("PATH").unwrap()),
        )
    };
    let pruned = bundle(&[]).passes(&["1 of 1", "warning: gathers/src/main.rs:2: `dbg!`"]).stdout;
    assert!(pruned.starts_with(main) && !pruned.contains("spare"));
    assert_eq!(bundle(&["--no-verify"]).stdout, pruned);
    bundle(&["--no-prune", "--no-verify"]).passes(&["fn spare"]);
}

#[test]
fn a_bundle_that_needs_what_was_pruned_is_handed_out_whole() {
    let workspace = Workspace::new("rescued");
    // Only type inference leads from the solution to `Unnamed`.
    let library = "mod unused {} pub struct Unnamed; pub const THREE: u8 = 3;
        impl Extend<Unnamed> for u8 { fn extend<I>(&mut self, _: I) {} }";
    workspace.source("lib.rs", library);
    workspace.source("main.rs", "fn main() { 0_u8.extend(None); print!(\"{}\", rescued::THREE) }");
    workspace.case("sample-1", "", "3");
    workspace.on_problem("bundle", &[]).passes(&[
        "carries its libraries whole",
        "1 of 1",
        "mod unused",
    ]);
}

#[test]
fn what_no_judge_can_build_is_refused_by_name() {
    let workspace = Workspace::new("refused");
    workspace.library("derive", "[lib]\nproc-macro = true", "");
    workspace.library("built", "", "");
    workspace.write("built/build.rs", "fn main() {}");
    workspace.library("ancient", "edition = '2015'", "");
    workspace.library("relay", "[dependencies]\nrand = '0.8'", "\npub use rand::random;");
    let paths =
        ["derive", "built", "ancient", "relay"].map(|name| format!("{name}.path = '../{name}'\n"));
    let features = "[features]\ndefault = ['x']\nx = []";
    workspace.edit_manifest(
        "cp_io.workspace = true",
        &format!("big-int = '1'\n{}{features}", paths.concat()),
    );
    let bundle = |code: &str| {
        workspace.source("main.rs", &format!("// The second line is at fault.\n{code}\n"));
        workspace.on_problem("bundle", &["--no-verify"])
    };
    for (code, reason) in [
        (
            "fn f(big_int: u8) { big_int::of(big_int); }",
            "main.rs:2: `big_int` is an outside crate (big-int); use std",
        ),
        ("use {std::io, relay::random};", "relay/src/lib.rs:2: `rand` is an outside crate"),
        ("use derive::Magic;", "main.rs:2: `derive` is a procedural macro"),
        ("extern crate built;", "main.rs:2: `built` has a build script"),
        ("use ancient::*;", "main.rs:2: `ancient` is in edition 2015"),
        ("#[cfg(feature = \"x\")] fn f() {}", "main.rs:2: a default cargo feature"),
    ] {
        bundle(code).refuses(&[reason]);
    }
    let harmless = "fn main() { println!(\"{feature}\", feature = undeclared::F) }";
    bundle(harmless).passes(&[harmless, "the bundle lacks the outside crate `big-int`"]);
}
