//! What nothing reaches goes, and nothing else does.

use super::{bundle, crates, linked, CP_IO};

#[test]
fn unreached_items_go_with_their_comments_and_re_exports() {
    let algo = "// Copyright 2020 The Authors

pub use self::{sets::{Dsu, Doomed}, doomed_glob::*};
mod doomed_glob { pub fn doomed_too() {} }
pub mod doomed {
    use crate::sets::Dsu;
    pub trait DoomedTrait { fn new() -> Self; }
    macro_rules! doomed_impls { ($($kind:ty)*) => { $(impl DoomedTrait for $kind { fn new() -> Self { let shape = 0; shape } })* }; }
    doomed_impls!(u8 u16);
    macro_rules! shape { ($name:ident) => { struct $name; }; }
    thread_local! { static DOOMED: u8 = 0; }
}
mod sets {
    //! Under the MIT license.
    /// A doomed doc.
    pub struct Dsu(u8); // stays
    // About the doomed.
    pub struct Doomed; // doomed too
    impl Drop for Doomed { fn drop(&mut self) {} }
    impl From<Doomed> for u8 { fn from(_: Doomed) -> u8 { 0 } }
    impl Doomed { pub fn new() {} }
    impl Dsu {
        pub fn doomed_method(&self) { doomed_helper() }
        // Makes one.
        pub fn new() -> Self { Dsu(1) }
    }
    fn doomed_helper() {}
}";
    let text = bundle("fn unused() {}\nfn main() { algo::Dsu::new(); }", &[("algo", algo)], "");
    for kept in [
        "fn unused",
        "Copyright 2020",
        "MIT license",
        "; // stays\n",
        "// Makes one.",
        "use self::sets::Dsu;",
    ] {
        assert!(text.contains(kept), "no {kept:?} in {text}");
    }
}

#[test]
fn what_acts_without_being_named_stays() {
    let algo = r#"
        pub use kinds::*;
        pub mod prelude { pub use crate::extension::Halve as _; pub use std::fmt::Write; }
        pub const WIDTH: usize = 3;
        mod kinds { pub struct A; pub struct B; pub struct C; pub struct D; pub struct E; pub struct Add; }
        mod elsewhere {
            use crate::kinds::{A, B as Renamed, C, D, E};
            use std::ops::Add;
            type Alias = C;
            impl Drop for A { fn drop(&mut self) { print!("a") } }
            impl Drop for Renamed { fn drop(&mut self) { print!("b") } }
            macro_rules! noisy { ($kind:ty, $text:expr) => { impl Drop for $kind { fn drop(&mut self) { print!($text) } } }; }
            noisy!(Alias, "c");
            noisy!(D, "d");
            fn never_called() { impl Drop for E { fn drop(&mut self) { print!("e") } } }
            impl Add<u8> for A { type Output = u8; fn add(self, n: u8) -> u8 { n } }
        }
        mod extension { pub trait Halve { fn halve(self) -> u8; } impl Halve for u8 { fn halve(self) -> u8 { self / 2 } } }
        pub mod made {
            macro_rules! constant { ($name:ident) => { pub const $name: u8 = 5; }; }
            constant!(FIVE);
            macro_rules! doomed { () => {}; }
        }
        pub mod empty {}
        mod namesake { mod second_name {} }
        use made as second_name;
        pub use second_name::*;
        mod memory {
            use std::alloc::{GlobalAlloc, Layout, System};
            struct Marking;
            #[global_allocator] static ALLOCATOR: Marking = Marking;
            unsafe impl GlobalAlloc for Marking {
                unsafe fn alloc(&self, layout: Layout) -> *mut u8 { System.alloc(layout) }
                unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 { let start = self.alloc(layout); *start = 6; start }
                unsafe fn dealloc(&self, start: *mut u8, layout: Layout) { System.dealloc(start, layout) }
            }
        }"#;
    let main = r#"use algo::{empty, prelude::*, *};
        fn main() {
            drop((B, C, D, E));
            let mut text = String::new();
            write!(text, "{:WIDTH$}{}{FIVE}{}", A + 1, 8.halve(), vec![0_u8; 1][0]).unwrap();
            print!("{text}");
        }"#;
    bundle(main, &[("algo", algo)], "bcdea  1456");
}

#[test]
fn main_may_be_a_librarys() {
    bundle("use algo::*;", &[("algo", "pub fn main() { print!(\"1\") }")], "1");
}

#[test]
fn a_program_that_only_reads_carries_little_of_cp_io() {
    let main =
        "fn main() { let input = std::io::stdin(); cp_io::Scanner::new(input).read::<u8>(); }";
    let text = linked(crates(main, &[CP_IO])).text();
    assert!(text.contains("fn read<"));
    for unused in ["read_digits", "read_line", "macro_rules", "Usize1"] {
        assert!(!text.contains(unused), "{unused} in {text}");
    }
}
