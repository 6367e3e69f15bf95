//! What cannot be one file is refused with its place, unless the build never uses it.

use super::{with_algo, Bundle, Libraries, Problem, Project};

#[test]
fn source_that_cannot_be_one_file() {
    for (code, reason) in [
        ("const S: &str = include_str!(\"x\");", "`include_str!` needs a file"),
        ("const S: &str = env!(\"CARGO_PKG_NAME\");", "`env!` needs a variable"),
        ("const S: Option<&str> = option_env!(\"CARGO\");", "`option_env!` needs a variable"),
        ("fn f() { ) }", "unexpected `)`"),
        (&"(".repeat(501), "brackets are nested too deeply"),
        ("mod gone;", "module `gone` has a missing file"),
        ("mod twice;", "module `twice` has two files"),
        ("#[path = \"a.rs\"] mod again;", "module `again` includes itself"),
        ("macro_rules! m { () => { mod once; } }", "cannot tell which file"),
        ("macro_rules! m { ($name:ident) => { mod $name; } }", "cannot tell which file"),
        ("wrap! { pub mod once; }", "cannot tell which file"),
        (
            "#[cfg_attr(unix, cfg_attr(all(), path = \"b.rs\"))] mod once;",
            "cannot choose a module file",
        ),
        ("mod inline { #![path = \"b\"] mod once; }", "cannot choose a module file"),
        ("const S: &str = \"open;", "unclosed string"),
        ("fn f() {", "unclosed bracket"),
    ] {
        Project::new("mod a;", "")
            .file("app/src/a.rs", &format!("// The second line is at fault.\n{code}\n"))
            .file("app/src/a/once.rs", "")
            .file("app/src/a/twice.rs", "")
            .file("app/src/a/twice/mod.rs", "")
            .is_refused(&format!("app/src/a.rs:2: {reason}"));
    }
}

fn with_obstacles(code: &str) -> Project {
    Project::new(&format!("// The second line is at fault.\n{code}"), "derive built ancient relay")
        .manifest("app", "big-int = '1'\n[features]\ndefault = ['x']\nx = []")
        .library("derive", "", "")
        .manifest("derive", "[lib]\nproc-macro = true")
        .library("built", "", "")
        .file("built/build.rs", "fn main() {}")
        .library("ancient", "", "")
        .edition("ancient", "2015")
        .library("relay", "", "\npub use rand::random;")
        .manifest("relay", "rand = '0.8'")
}

#[test]
fn a_crate_that_no_judge_can_build() {
    for (code, reason) in [
        (
            "fn f(big_int: u8) { big_int::of(big_int); }",
            "`big_int` is an outside crate (big-int); use std",
        ),
        ("use derive::Magic;", "`derive` is a procedural macro"),
        ("extern crate built;", "`built` has a build script"),
        ("use ancient::*;", "`ancient` is in edition 2015"),
        ("#[cfg(feature = \"x\")] fn f() {}", "a default cargo feature"),
        ("macro_rules! m { ($f:literal) => { cfg!(feature = $f) }; }", "cannot tell which feature"),
    ] {
        with_obstacles(code).is_refused(&format!("app/src/main.rs:2: {reason}"));
    }
    with_obstacles("use {std::io, relay::random};")
        .is_refused("relay/src/lib.rs:2: `rand` is an outside crate; use");
}

#[test]
fn what_only_looks_like_an_obstacle_is_none() {
    let harmless = "mod derive { pub fn f() {} } macro_rules! env { () => {}; }
        fn main() { derive::f(); env!(); option_env!(\"HOME\"); #[cfg(any())] big_int::of(); let feature = \"x\"; }";
    let bundle = with_obstacles(harmless).try_bundle().unwrap();
    assert!(bundle.text.contains(harmless) && bundle.may_lack_a_crate);
    assert!(bundle
        .warnings
        .concat()
        .contains("left out of the bundle: `big_int` is an outside crate"));
}

#[test]
fn an_outside_crate_that_the_source_never_names_gets_no_warning() {
    let bundle = with_obstacles("fn main() { let big_int = 1; }").try_bundle().unwrap();
    assert_eq!(bundle.warnings, [""; 0]);
}

#[test]
fn an_outside_crate_is_refused_under_the_name_of_its_library() {
    let project = Project::new("use ac_library::Dsu;", "").manifest("app", "ac-library-rs = '0.2'");
    project.is_refused("app/src/main.rs:1: `ac_library` is an outside crate (ac-library-rs)");
}

#[test]
fn a_pruned_module_may_name_an_outside_crate() {
    let algo = "use rayon::prelude::*; use rayon::Doomed; pub fn used() {}
        pub mod doomed { use std::io::{Read as Doomed, *}; pub fn sum() { rayon::join(); include!(\"x\"); } }";
    with_algo(algo, "fn main() { algo::used() }")
        .manifest("algo", "rayon = '1'")
        .bundles_without_doomed();
}

#[test]
fn a_librarys_dev_dependency_may_be_missing() {
    with_algo("pub const ONE: u8 = 1;", "fn main() { algo::ONE; }")
        .manifest("algo", "[dev-dependencies]\ntester.path = '../tester'")
        .bundles_without_doomed();
}

#[test]
fn a_crate_stays_out_only_for_a_judge_that_has_it_under_that_name() {
    let on = |site: &str, dependency: &str, main: &str| {
        let project = Project::new(main, "")
            .manifest("app", &format!("{dependency}\n[package.metadata.judge]\nsite = '{site}'"));
        let problem = Problem::load(project.dir.path(), &project.dir.path().join("app")).unwrap();
        let bundle = Bundle::of(&problem, &problem.binary.source, Libraries::Pruned);
        bundle.map(|it| String::from_iter(it.provided)).unwrap_or_else(|error| error.cause)
    };
    for (site, dependency, main, outcome) in [
        ("atcoder", "ac-library-rs = '0.2'", "use ac_library::Dsu;", "ac-library-rs"),
        ("atcoder", "im-rc = '15'", "use im_rc::Vector;", "im-rc"),
        ("codeforces", "num = '0.4'", "use num::Zero;", "app/src/main.rs:1: `num` is an outside crate; use std, or save its source in a folder and depend on it by path"),
        ("atcoder", "it = { package = 'num', version = '0.4' }", "use it::Zero;", "app/src/main.rs:1: `it` is renamed in Cargo.toml, but AtCoder calls it `num`"),
    ] {
        assert_eq!(on(site, dependency, main), outcome);
    }
    for site in ["atcoder", "dmoj", "yukicoder"] {
        assert!(on(site, "rayon = '1'", "use rayon::join;").contains("put crates.rayon = "));
    }
}
