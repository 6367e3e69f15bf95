//! The solution's own text keeps its meaning, and what cannot be one file is refused.

use super::{bundle, checked, crates, linked, CP_IO};
use crate::bundler::modules::Loader;
use crate::bundler::{link::link, refusals, Libraries};
use crate::system::files::Scratch;
use crate::Result;

/// The first file is the root.
fn from_files(files: &[(&str, &str)]) -> Result<String> {
    let dir = Scratch::new()?;
    for (name, text) in files {
        let path = dir.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let mut crates = crates("", &[CP_IO]);
    crates[0].tokens = Loader::new(dir.path()).load_crate(&dir.path().join(files[0].0))?;
    Ok(link(crates, Libraries::Pruned)?.text())
}

#[test]
fn files_as_editors_save_them() {
    let main = "\u{feff}#!/usr/bin/env run\r\n//! Größe.\r\n#![deny(warnings)]\r\nmod a;\r\n\
        fn main() { print!(\"é\r\n{}\", a::größe()); } // ünï";
    let a = "\u{feff}//! Doc.\r\n#![allow(clippy::all)]\r\n\
        pub fn größe() -> u8 { cp_io::Scanner::new(&b\"7\"[..]).read().unwrap() } // end";
    assert!(!checked(from_files(&[("main.rs", main), ("a.rs", a)]).unwrap(), "é\n7").contains('\r'));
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
            let (cp_io, _) = (Scanner(Reader::new(&b"7"[..]).read()?), Error);
            let _ = cp_io::Scanner::new(std::io::empty());
            print!("{}{}{}", glob::get()?, alias::get(), list::get()?);
            print!("{}{}{}", outer::inner::get()?, outer::inner::by_macro(), outer::inner::by_alias());
            println!("{}{}{} {}", vec!(cp_io.0), old::get(), own::get(), stringify!(::cp_io::Scanner));
            Ok(())
        }"#;
    bundle(main, &[CP_IO], "123456789 ::cp_io::Scanner\n");
}

#[test]
fn the_root_may_take_the_librarys_name() {
    let rest = "mod a { pub fn get() -> Option<cp_io::Error> { None::<super::cp_io::Error> } }
        mod bundled {}
        fn main() { a::get(); print!(\"{}\", cp_io::Scanner::new(&b\"7\"[..]).read::<u8>().unwrap()) }";
    for first in ["use cp_io;", "use cp_io::{self};", "#[macro_use] extern crate cp_io;"] {
        bundle(&format!("{first}\n{rest}"), &[CP_IO], "7");
    }
}

#[test]
fn a_bundle_bundles_to_itself() {
    let main = "use cp_io::Scanner;\nmod a { pub type E = cp_io::Error; }\n\
        fn main() -> Result<(), a::E> { Ok(print!(\"{}\", Scanner::new(&b\"7\"[..]).read::<u8>()?)) }";
    let once = bundle(main, &[CP_IO], "7");
    assert_eq!(linked(crates(&once, &[CP_IO])).text(), once);
}

#[test]
fn module_files_are_found_where_rustc_looks() {
    let files = [
        (
            "main.rs",
            "mod a; pub(crate) mod c; mod e { pub mod r#fn; } #[path = \"x/y.rs\"] mod g;
            #[cfg(test)] mod doomed_and_missing; mod doomed_inside; #[cfg(any())] mod missing;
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
    checked(from_files(&files).unwrap(), "1\n 1234");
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
    assert_eq!(bundle(main, &[CP_IO], answer), main);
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
    let text = bundle(main, &[], "1234(2,)false");
    assert!(text.contains("#[cfg(not(test))]") && text.contains("SWITCHED_OFF"));
}

#[test]
fn what_cannot_be_one_file_is_refused_with_its_place() {
    for (code, reason) in [
        ("const S: &str = include_str!(\"x\");", "`include_str!` needs a file"),
        ("const S: &str = env!(\"CARGO_PKG_NAME\");", "`env!` needs a variable"),
        ("mod gone;", "module `gone` has a missing file"),
        ("mod twice;", "module `twice` has two files"),
        ("#[path = \"a.rs\"] mod again;", "module `again` includes itself"),
        ("macro_rules! m { () => { mod once; } }", "cannot tell which file"),
        ("macro_rules! m { ($name:ident) => { mod $name; } }", "cannot tell which file"),
        ("wrap! { mod once; }", "cannot tell which file"),
        (
            "#[cfg_attr(unix, cfg_attr(all(), path = \"b.rs\"))] mod once;",
            "cannot choose a module file",
        ),
        ("mod inline { #![path = \"b\"] mod once; }", "cannot choose a module file"),
        ("const S: &str = \"open;", "unclosed string"),
        ("fn f() {", "unclosed bracket"),
    ] {
        let faulty = format!("// The second line is at fault.\n{code}\n");
        let files = [
            ("main.rs", "mod a;"),
            ("a.rs", &faulty),
            ("a/once.rs", ""),
            ("a/twice.rs", ""),
            ("a/twice/mod.rs", ""),
        ];
        let message = from_files(&files).unwrap_err();
        assert!(message.starts_with(&format!("a.rs:2: {reason}")), "{message}");
    }
}

#[test]
fn a_leftover_dbg_is_found_with_its_line() {
    let main = "#[cfg(test)] fn t() { dbg!(1); } // dbg!(2)\nfn main() { std::dbg!(3); }";
    let warnings = refusals::leftover_debugging(&crates(main, &[])[0].tokens);
    assert_eq!(warnings, ["main:2: `dbg!` is left in, and is slow on a judge too"]);
}
