//! The program's own text keeps its meaning, and each line its origin.

use super::{with_algo, Project};
use crate::bundler::seal;

#[test]
fn files_as_editors_save_them() {
    let main = "\u{feff}#!/usr/bin/env run\r\n//! Größe.\r\n#![deny(warnings)]\r\nmod a;\r\n\
        fn main() { print!(\"é\r\n{}\", a::größe()); } // ünï";
    let module =
        "\u{feff}//! Doc.\r\n#![allow(clippy::all)]\r\npub fn größe() -> u8 { algo::ONE } // end";
    let project = with_algo("pub const ONE: u8 = 1;", main).file("app/src/a.rs", module);
    assert!(!project.runs_as_under_cargo().contains('\r'));
}

#[test]
fn module_files_are_found_where_rustc_looks() {
    let main = "mod a; pub(crate) mod c; mod e { pub mod r#fn; } #[path = \"x/y.rs\"] mod g;
        #[path = r\"x\"] mod i { pub mod h; }
        fn main() { print!(\"{}{}{}{}{}\", a::b::N, c::d::N, e::r#fn::N, g::h::N, i::h::N) }";
    Project::new(main, "")
        .file("app/src/a.rs", "pub mod b;")
        .file("app/src/a/b.rs", "pub const N: &str = \"1\n 1\";")
        .file("app/src/b.rs", "doomed")
        .file("app/src/c/mod.rs", "pub mod d;")
        .file("app/src/c/d.rs", "pub const N: u8 = 2;")
        .file("app/src/e/fn.rs", "pub const N: u8 = 3;")
        .file("app/src/x/y.rs", "pub mod h;")
        .file("app/src/x/h.rs", "pub const N: u8 = 4;")
        .runs_as_under_cargo();
}

#[test]
fn a_module_that_is_switched_off_needs_no_file() {
    let main = "#[cfg(test)] mod doomed; mod doomed_inside; #[cfg(any())] mod missing;
        #[cfg(feature = \"local\")] mod tester; #[cfg(not(all()))] mod absent; mod present;
        #[cfg_attr(test, path = \"other.rs\")] mod inline {}
        macro_rules! m { ($mod:expr) => { let _ = $mod; $mod; #[cfg(test)] mod gone; }; }
        fn main() { m!(1); print!(\"ok\") }";
    let module = "//! Doc.\n#![cfg(test)]\nuse assert_cmd::Command;";
    Project::new(main, "")
        .file("app/src/doomed_inside.rs", module)
        .file("app/src/present.rs", "")
        .runs_as_under_cargo();
}

#[test]
fn text_that_looks_like_code_is_left_alone() {
    let main = r####"// use algo::Scanner; mod gone;
/* outer /* #[cfg(test)] */ mod gone; " */
fn pick<'a>(text: &'a str, _: [char; 5]) -> &'a str { 'found: loop { break 'found text } }
fn main() {
    let raw = r##"algo::x "# #[cfg(test)] mod gone; \"##;
    let (plain, _) = ("\"} include_str!(\"x\") // \\", (br"\", b'}', b"{"));
    let _ = stringify!(mod gone; #[cfg(test)] use algo::x;);
    print!("{raw}{}", pick(plain, ['{', '"', '\'', '\\', '\u{7d}']));
}
"####;
    assert_eq!(with_algo("", main).runs_as_under_cargo(), seal::apply(main.into()));
}

#[test]
fn test_items_go_and_the_rest_is_left_to_the_compiler() {
    let main = r#"
        #[cfg(test)] use assert_cmd::{Command as doomed, assert};
        #[cfg(test)] extern crate doomed;
        mod a {
            #![allow(unused)]
            /// doomed doc
            #[allow(unused)] #[cfg(all(test, unix))] pub(crate) mod doomed { const S: &str = include_str!("}"); }
            #[cfg(not(test))] pub fn n() -> u8 { 1 }
            #[cfg(test)] pub const unsafe fn doomed<const N: usize>() -> A<{ N }> where u8: Into<u8> { 0 }
            #[cfg(any(test, not(debug_assertions), debug_assertions))] pub const M: u8 = 2;
        }
        #[cfg_attr(test, derive(Missing))]
        struct S { #[cfg(test)] field: Map<u8, fn(u8, u8) -> u8>, kept: u8 }
        impl S { #[cfg(test)] fn doomed() {} }
        #[cfg(test)] impl doomed for S {}
        #[cfg(test)] const doomed: S = S { kept: 0 };
        #[cfg(test)] thread_local! { static doomed: u8 = 0; }
        #[cfg(test)] macro_rules! doomed { () => {} }
        #[cfg(any())] const SWITCHED_OFF: &str = include_str!("x");
        #[test] fn doomed() {}
        fn id<#[cfg(test)] const N: usize, V>(#[cfg(test)] extra: u8, value: V) -> V { value }
        fn main() {
            #[cfg(test)] fn doomed() {}
            #[cfg(test)] let text = include_str!("x");
            let s = S { #[cfg(test)] field: |a, b| a > b, kept: 3 };
            let tuple = (#[cfg(test)] 1, 2);
            print!("{}{}{}{}{tuple:?}{}", a::n(), a::M, s.kept, id(4), cfg!(test));
        }"#;
    let text = Project::new(main, "").runs_as_under_cargo();
    assert!(text.contains("#[cfg(not(test))]") && text.contains("SWITCHED_OFF"));
}

#[test]
fn each_line_knows_where_it_came_from() {
    let main = "#[cfg(test)]\nfn gone() {}\nmod a;\nconst TEXT: &str = \"\nsecond\";\nfn main() { algo::used() }";
    let project = with_algo("fn unused() {\n}\n/// Doc.\npub fn used() {}", main)
        .file("app/src/a.rs", "\n\nfn inner() {}");
    let bundle = project.try_bundle().unwrap();
    for (text, origin, is_in_library) in [
        ("fn inner", ("app/src/a.rs", 3), false),
        ("const TEXT", ("app/src/main.rs", 4), false),
        ("second", ("app/src/main.rs", 5), false),
        ("fn main", ("app/src/main.rs", 6), false),
        ("pub fn used", ("algo/src/lib.rs", 4), true),
    ] {
        let line = 1 + bundle.text.lines().position(|line| line.contains(text)).unwrap();
        assert_eq!(bundle.origins.of(line), Some(origin), "{text}");
        assert_eq!(bundle.origins.is_in_library(line), is_in_library, "{text}");
    }
}

#[test]
fn a_leftover_dbg_is_found_in_the_problem_only() {
    let main = "#[cfg(test)] fn t() { dbg!(1); } // dbg!(2)\nfn main() { std::dbg!(algo::get()); }";
    let warnings = with_algo("pub fn get() -> u8 { dbg!(1) }", main).try_bundle().unwrap().warnings;
    assert_eq!(warnings, ["app/src/main.rs:2: `dbg!` is left in, and is slow on a judge too"]);
}

#[test]
fn the_program_keeps_its_docs_and_the_library_starts_on_a_line_of_its_own() {
    let main = "\n/// Doc.\n#[deny(unused)]\nfn main() {\n    algo::a::f()\n}";
    let bundle = with_algo("\n\npub mod a {\n  pub fn f() {}\n}\n\n", main).try_bundle().unwrap();
    let mark = "#[allow(warnings)]";
    let comment = "// The library algo is inlined here.";
    let library = "pub mod algo {\n    pub mod a {\n      pub fn f() {}\n    }\n}\n";
    let text = format!("{main}\n\n{comment}\n{mark}\n{library}");
    assert_eq!(bundle.text, seal::apply(text));
    assert_eq!(bundle.editions(), ["2021"]);
    let is_in_library = |line| bundle.origins.is_in_library(line);
    assert_eq!([6, 7].map(is_in_library), [false, true]);
}

#[test]
fn a_description_stays_text_in_the_comment_above_its_library() {
    let description = r#"description = "Graphs,\nfn main() {} \u202e\n""#;
    let text = with_algo("pub const N: u8 = 1;", "fn main() { print!(\"{}\", algo::N) }")
        .edit("algo", |manifest| manifest.replace("edition", &format!("{description}\nedition")))
        .runs_as_under_cargo();
    let comment = r#"// The library algo, "Graphs,\nfn main() {} \u{202e}", is inlined here."#;
    assert!(text.lines().any(|line| line == comment), "{text}");
}

#[test]
fn a_line_inside_a_token_is_counted_on_from_its_start() {
    let bundle = Project::new("\n\n\nconst A: &str = \"\n\n\n\";", "").try_bundle().unwrap();
    assert_eq!(bundle.origins.of(6), Some(("app/src/main.rs", 6)));
}

#[test]
fn a_function_may_declare_a_module_file() {
    Project::new("fn main() { #[path = \"a.rs\"] mod a; print!(\"{}\", a::N) }", "")
        .file("app/src/a.rs", "pub const N: u8 = 1;")
        .runs_as_under_cargo();
}
