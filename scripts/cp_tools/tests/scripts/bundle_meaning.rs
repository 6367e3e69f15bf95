//! Ordinary solutions mean the same in a bundle, and impossible ones are refused.

use crate::workspace::Workspace;

/// Bundles sources that must print `answer` for the input `7`, and returns the file.
/// Everything that only tests compile has `doomed` in its name.
fn bundle(name: &'static str, files: &[(&str, &str)], answer: &str) -> String {
    let workspace = Workspace::new(name);
    files.iter().for_each(|(file, text)| workspace.source(file, text));
    workspace.case("sample-1", "7\n", answer);
    let text = workspace.on_problem("bundle", &[]).passes(&["1 of 1 cases passed"]).stdout;
    assert!(!text.contains("doomed"), "{text}");
    text
}

#[test]
fn files_as_editors_save_them() {
    let main = "\u{feff}#!/usr/bin/env run\r\n//! Größe.\r\n#![deny(warnings)]\r\nmod a;\r\n\
        fn main() { print!(\"é\r\n{}\", a::größe()); } // ünï";
    let a = "\u{feff}//! Doc.\r\n#![allow(clippy::all)]\r\n\
        pub fn größe() -> u8 { cp_io::Scanner::new(std::io::stdin()).read().unwrap() } // end";
    assert!(!bundle("saved", &[("main.rs", main), ("a.rs", a)], "é\n7").contains('\r'));
}

#[test]
fn every_way_to_name_the_library() {
    let main = r#"#![deny(warnings)]
        #[macro_use]
        #[allow(unused_extern_crates)]
        extern crate cp_io as quick;
        use cp_io::{
            Error as Oops,
            Scanner as Reader,
        };
        struct Scanner(u8);
        struct Error;
        macro_rules! scan { ($text:expr) => { cp_io::Scanner::new($text.as_bytes()).read::<u8>().unwrap() }; }
        macro_rules! vec { ($value:expr) => { $value }; }
        mod glob { use cp_io::*; pub fn get() -> Result<u8, Error> { Scanner::new(&b"1"[..]).read() } }
        mod alias { use cp_io as io; pub fn get() -> u8 { io::Scanner::new(&b"2"[..]).read().unwrap() } }
        mod list { use {cp_io::{self, Error}, std::io}; pub fn get() -> Result<u8, Error> { cp_io::Scanner::new(io::Cursor::new("3")).read() } }
        mod outer { pub mod inner {
            pub fn get() -> Result<u8, ::cp_io::Error> { return::cp_io::Scanner::new(&b"4"[..]).read() }
            pub fn by_macro() -> u8 { scan!("5") }
            pub fn by_alias() -> u8 { quick::Scanner::new(&b"6"[..]).read().unwrap() }
        } }
        mod old { extern crate cp_io; pub fn get() -> u8 { self::cp_io::Scanner::new(&b"8"[..]).read().unwrap() } }
        mod own { mod cp_io { pub fn get() -> u8 { 9 } } pub fn get() -> u8 { cp_io::get() } }
        fn main() -> Result<(), Oops> {
            use cp_io;
            let (cp_io, _) = (Scanner(Reader::new(std::io::stdin()).read()?), Error);
            let _ = cp_io::Scanner::new(std::io::empty());
            print!("{}{}{}", glob::get()?, alias::get(), list::get()?);
            print!("{}{}{}", outer::inner::get()?, outer::inner::by_macro(), outer::inner::by_alias());
            println!("{}{}{} {}", vec!(cp_io.0), old::get(), own::get(), stringify!(::cp_io::Scanner));
            Ok(())
        }"#;
    bundle("named", &[("main.rs", main)], "123456789 ::cp_io::Scanner");
}

#[test]
fn the_root_may_take_the_librarys_name() {
    let rest = "mod a { pub fn get() -> Option<cp_io::Error> { None::<super::cp_io::Error> } }
        mod bundled {}
        fn main() { a::get(); print!(\"{}\", cp_io::Scanner::new(std::io::stdin()).read::<u8>().unwrap()) }";
    for first in ["use cp_io;", "use cp_io::{self};", "#[macro_use] extern crate cp_io;"] {
        bundle("rooted", &[("main.rs", &format!("{first}\n{rest}"))], "7");
    }
}

#[test]
fn a_bundle_bundles_to_itself() {
    let main = "use cp_io::Scanner;\nmod a { pub type E = cp_io::Error; }\n\
        fn main() -> Result<(), a::E> { Ok(print!(\"{}\", Scanner::new(std::io::stdin()).read::<u8>()?)) }";
    let once = bundle("again", &[("main.rs", main)], "7");
    assert_eq!(bundle("again", &[("main.rs", &once)], "7"), once);
}

#[test]
fn module_files_are_found_where_rustc_looks() {
    let files = [
        (
            "main.rs",
            "mod a; pub(crate) mod c; mod e { pub mod r#fn; } #[path = \"x/y.rs\"] mod g;
            #[cfg(test)] mod doomed_and_missing; mod doomed_inside;
            fn main() { print!(\"{}{}{}{}\", a::b::N, c::d::N, e::r#fn::N, g::h::N) }",
        ),
        ("a.rs", "pub mod b;"),
        ("a/b.rs", "pub const N: &str = \"1\n 1\";"),
        ("b.rs", "doomed"),
        ("c/mod.rs", "pub mod d;"),
        ("c/d.rs", "pub const N: u8 = 2;"),
        ("e/fn.rs", "pub const N: u8 = 3;"),
        ("x/y.rs", "pub mod h;"),
        ("x/h.rs", "pub const N: u8 = 4;"),
        ("doomed_inside.rs", "//! Doc.\n#![cfg(test)]\nuse assert_cmd::Command;"),
    ];
    bundle("modular", &files, "1\n 1234");
}

#[test]
fn test_code_goes_and_the_rest_stays() {
    let main = r#"
        #[cfg(test)] use assert_cmd::{Command as doomed, assert};
        #[cfg(test)] extern crate doomed;
        mod a {
            /// doomed doc
            #[allow(unused)] #[cfg(all(test, unix))] pub(crate) mod doomed { const S: &str = include_str!("}"); }
            #[cfg(not(test))] pub fn n() -> u8 { 1 }
            #[cfg(test)] pub const unsafe fn doomed<const N: usize>() -> A<{ N }> where u8: Into<u8> { 0 }
            #[cfg(any(test, not(debug_assertions)))] pub const M: u8 = 2;
        }
        #[cfg_attr(test, derive(doomed))]
        struct S { #[cfg(test)] doomed: Map<u8, Vec<fn(u8, u8) -> u8>>, kept: u8, #[cfg(test)] pub doomed2: u8 }
        struct T(#[cfg(test)] doomed<u8, u8>, u8);
        enum E { #[cfg(test)] doomed { x: u8 }, Kept }
        #[cfg(test)] impl doomed for S {}
        #[cfg(test)] const doomed: S = S { kept: 0 };
        #[cfg(test)] thread_local! { static doomed: u8 = 0; }
        #[cfg(test)] macro_rules! doomed { () => {} }
        #[test] fn doomed() {}
        fn id<#[cfg(test)] U, V>(#[cfg(test)] doomed: u8, value: V) -> V { value }
        fn main() {
            let s = S { #[cfg(test)] doomed: 1 < 2, #[cfg(test)] doomed2: |a, b| a > b || b, kept: 3 };
            #[cfg(test)] let doomed = if true { 1 } else { 2 };
            #[cfg(test)] if doomed { print!("x") } else if doomed { } else { print!("x") }
            #[cfg(test)] { doomed() }
            #[cfg(test)] if let S { kept: 3 } = s { print!("x") }
            #[cfg(test)] for S { kept } in [s] { print!("x") }
            let five = match E::Kept { #[cfg(test)] E::doomed { x } | None::<u8> | _ => { 0 } #[cfg(test)] doomed => f::<u8, u8>(), E::Kept => 4 | 1 };
            #[cfg(test)] doomed!("x");
            print!("{}{}{}{}{five}{}", a::n(), a::M, s.kept, T(id(4)).0, cfg!(test));
        }"#;
    assert!(bundle("stripped", &[("main.rs", main)], "12345false").contains("#[cfg(not(test))]"));
}

#[test]
fn text_that_looks_like_code_is_left_alone() {
    let main = r####"// use cp_io::Scanner; mod gone;
/* outer /* #[cfg(test)] */ mod gone; " */
fn pick<'a>(text: &'a str, _: [char; 5]) -> &'a str { 'found: loop { break 'found text } }
fn main() {
    let raw = r##"cp_io::x "# #[cfg(test)] mod gone; \"##;
    let (plain, _) = ("\"} include_str!(\"x\") // \\", (br"\", b'}', b"{"));
    let _ = stringify!(mod gone; #[cfg(test)] use cp_io::x;);
    print!("{raw}{}", pick(plain, ['{', '"', '\'', '\\', '\u{7d}']));
}
"####;
    let answer = r##"cp_io::x "# #[cfg(test)] mod gone; \"} include_str!("x") // \"##;
    assert_eq!(bundle("quoted", &[("main.rs", main)], answer), main);
}

#[test]
fn what_cannot_be_one_file_is_refused_with_its_place() {
    let workspace = Workspace::new("refused");
    workspace.edit_manifest(
        "[dependencies]",
        "[features]\ndefault = ['x']\nx = []\n[dependencies]\nbig-int = { version = \"1\" }",
    );
    workspace.source("main.rs", "mod a;\nfn main() {}");
    workspace.source("a/twice.rs", "");
    workspace.source("a/twice/mod.rs", "");
    for (code, reason) in [
        ("use rand::Rng;", "`rand` is an outside crate"),
        ("extern crate libc;", "`libc` is an outside crate"),
        ("fn f(big_int: u8) { dbg!(big_int::of(big_int)); }", "`big_int` is an outside crate"),
        ("const S: &str = include_str!(\"x\");", "`include_str!` needs a file"),
        ("const S: &str = env!(\"CARGO_PKG_NAME\");", "`env!` needs a variable"),
        ("#[cfg(feature = \"x\")] fn f() {}", "a default cargo feature"),
        ("mod gone;", "module `gone` has a missing file"),
        ("mod twice;", "module `twice` has two files"),
        ("#[path = \"a.rs\"] mod again;", "module `again` includes itself"),
        ("const S: &str = \"open;", "unclosed string"),
        ("fn f() {", "unclosed bracket"),
    ] {
        workspace.source("a.rs", &format!("// The second line is at fault.\n{code}\n"));
        workspace.on_problem("bundle", &["--no-verify"]).refuses(&[&format!("a.rs:2: {reason}")]);
    }
}
