//! A library means as a module what it meant as a crate.

use super::{bundle, checked, crates, linked};
use crate::bundler::editions;

const MACROS: &str = r#"
    #![no_std]
    #![deny(missing_docs)]
    #![doc = include_str!("doomed.md")]
    extern crate alloc;
    extern crate self as me;
    mod hidden { mod deeper {
        #[macro_export] macro_rules! double { ($n:expr) => { $crate::times($n, 2) }; }
        #[macro_export(local_inner_macros)] macro_rules! quadruple { ($n:expr) => { double!(double!($n)) }; }
        #[macro_export] macro_rules! by_name { () => { algo::times(1, $crate::double!(3)) }; }
        #[macro_export] macro_rules! callers { () => { crate::SEVEN }; }
        #[cfg(any())] #[macro_export] macro_rules! either { () => { 0 }; }
        #[cfg(all())] #[macro_export] macro_rules! either { () => { 9 }; }
        pub use double as twice;
    } pub use deeper::twice; pub fn list() -> alloc::vec::Vec<u8> { alloc::vec![me::double(4)] } }
    pub mod prelude { pub use crate::{double, hidden::*}; }
    pub fn times(a: u8, b: u8) -> u8 { base::product!(a, b) }
    pub fn double(n: u8) -> u8 { double!(n) }"#;
const BASE: &str = "#[macro_export] macro_rules! product { ($a:expr, $b:expr) => { $a * $b }; }";

#[test]
fn every_way_to_call_an_exported_macro() {
    let libraries = [("algo", MACROS), ("base", BASE)];
    let main = r#"#![deny(warnings)]
        use algo::{double, by_name};
        pub use algo::either;
        const SEVEN: u8 = 7;
        macro_rules! product { () => { 5 }; }
        mod inner { use algo::prelude::*; pub fn get() -> (u8, Vec<u8>) { (twice!(double!(1)), list()) } }
        fn main() {
            print!("{} {} {} {:?} {} {} {} {}", double!(1), double(2), algo::quadruple!(3), inner::get(),
                product!(), by_name!(), algo::callers!(), either!());
        }"#;
    bundle(main, &libraries, "2 4 12 (4, [8]) 5 6 7 9");
    let main = r#"#![deny(warnings)]
        #[macro_use] extern crate algo;
        mod inner { pub fn get() -> u8 { quadruple!(2) } }
        fn main() { print!("{} {}", double!(1), inner::get()) }"#;
    bundle(main, &libraries, "2 8");
}

#[test]
fn what_is_private_to_a_library_stays_so() {
    let algo = "pub struct S; impl S { pub(crate) fn id(&self) -> u8 { 1 } }
        pub(crate) fn drop(_: u8) { print!(\"library\") }
        pub fn get() -> u8 { crate::S.id() }";
    let main = "use algo::*; trait Id { fn id(&self) -> u8 { 2 } } impl Id for S {}
        fn main() { drop(0_u8); print!(\"{}{}\", get(), S.id()) }";
    bundle(main, &[("algo", algo)], "12");
}

#[test]
fn a_shared_library_is_there_once_under_any_name() {
    let counter = "use std::sync::atomic::*; static COUNT: AtomicU8 = AtomicU8::new(0);
        pub fn next() -> u8 { COUNT.fetch_add(1, Ordering::Relaxed) }";
    let left = "use tally; pub fn get() -> u8 { tally::next() }
        pub mod more { use tally::{self}; pub fn get() -> u8 { tally::next() + ::tally::next() } }";
    let right = "extern crate counter as c; pub mod m { pub fn get() -> u8 { c::next() } }";
    let main = "mod counter { pub const OWN: u8 = 9; }
        fn main() { print!(\"{}{}{}{}\", left::get(), left::more::get(), right::m::get(), counter::OWN) }";
    let mut crates = crates(main, &[("left", left), ("right", right), ("counter", counter)]);
    crates[0].externs.remove("counter");
    crates[1].externs = [("tally".into(), 3)].into();
    assert_eq!(checked(linked(crates).text(), "0339").matches("static COUNT").count(), 1);
}

#[test]
fn another_edition_is_refused_only_where_it_matters() {
    let check = |body: &str, theirs: &str, ours: &str| {
        let library = format!("pub fn used() {{ {body} }} pub fn unused() {{ [1].into_iter(); }}");
        let mut crates = crates("fn main() { old::used() }", &[("old", &library)]);
        crates[1].edition = theirs.into();
        editions::check(&linked(crates), ours)
    };
    assert_eq!(check("vec![1].into_iter();", "2018", "2024"), Ok(()));
    let noisy = "struct D; impl Drop for D { fn drop(&mut self) {} } impl D { fn get(&self) -> Option<u8> { None } }";
    for (body, theirs, ours) in [
        ("[1].into_iter();", "2018", "2021"),
        ("[1].into_iter();", "2021", "2018"),
        ("let n = 1; panic!(\"{n}\");", "2018", "2021"),
        ("let _ = u8::try_from(1_u16);", "2021", "2018"),
        (
            &format!("{noisy} if let Some(_) = D.get() {{}} else {{ print!(\"x\") }};"),
            "2024",
            "2021",
        ),
    ] {
        let message = check(body, theirs, ours).unwrap_err();
        assert!(
            message.starts_with(&format!("`old` is in edition {theirs} and the bundle in {ours}"))
        );
    }
}
