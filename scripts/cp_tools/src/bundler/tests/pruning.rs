//! What nothing reaches goes, and nothing else does.

use super::{with_algo, Libraries, Project};

#[test]
fn an_item_goes_with_its_comments_and_its_re_export() {
    let algo = "pub use self::{sets::{Dsu, Doomed}, doomed_glob::*};
mod doomed_glob { pub fn doomed_too() {} }
mod sets {
    // About the doomed.
    pub struct Doomed; // doomed too

    /// A doomed doc.
    pub struct Dsu; // stays
    // Doomed as well.
    fn doomed() {}
    // Stays too.
    impl Drop for Dsu { fn drop(&mut self) {} }
}";
    let text = with_algo(algo, "fn unused() {}\nfn main() { algo::Dsu; }").bundles_without_doomed();
    let library = "pub mod algo {
    pub use self::sets::Dsu;
    mod sets {
        pub struct Dsu; // stays
        // Stays too.
        impl Drop for Dsu { fn drop(&mut self) {} }
    }
}
";
    assert!(
        text.starts_with("fn unused") && text.contains(&format!("{library}// Made by")),
        "{text}"
    );
}

#[test]
fn a_licence_stays_in_any_kind_of_comment() {
    for top in [
        "// Copyright A\n",
        "//! Copyright A\n",
        "/// Copyright A\n",
        "#![allow(unused)]\n//! Doc.\n/* Copyright A */",
    ] {
        let algo = format!("{top}fn doomed() {{}}\npub fn used() {{}}");
        assert!(
            with_algo(&algo, "fn main() { algo::used() }")
                .bundles_without_doomed()
                .contains(" Copyright A"),
            "{top}"
        );
    }
}

#[test]
fn a_namesake_in_a_module_that_no_path_reaches_goes() {
    let algo = "pub mod a { pub fn get() -> u8 { 1 } } pub mod doomed { pub fn get() -> u8 { 2 } }";
    with_algo(algo, "use algo::a::get; fn main() { print!(\"{}\", get()) }").runs_as_under_cargo();
}

#[test]
fn a_method_stays_only_if_it_is_called_and_its_type_stays() {
    let algo = "pub struct Set { pub size: u8 } pub struct Doomed;
        impl Doomed { pub fn new() {} }
        impl Set {
            pub const FIRST: u8 = 1;
            pub const DOOMED: u8 = 2;
            pub fn new() -> Self { Set { size: Self::FIRST } }
            pub fn cast<T: From<u8>>(&self) -> T { self.size.into() }
            pub fn size(&self) { doomed() }
        }
        fn doomed() {}";
    with_algo(algo, "fn main() { print!(\"{}\", algo::Set::new().cast::<u32>()) }")
        .runs_as_under_cargo();
}

#[test]
fn a_traits_method_that_nobody_calls_leaves_its_impls_too() {
    let algo = "pub trait Shape { type Unit; fn area(&self) -> u8; fn doomed(&self); fn doomed_too(&self) {} }
        impl Shape for u8 { type Unit = (); fn area(&self) -> u8 { *self } fn doomed(&self) {} }";
    with_algo(algo, "use algo::Shape; fn main() { print!(\"{}\", 3.area()) }")
        .runs_as_under_cargo();
}

#[test]
fn a_traits_method_stays_if_the_program_or_a_macro_defines_it() {
    let algo = "pub trait Shape { fn a(&self) {} fn b(&self) {} fn c(&self); }
        macro_rules! b { () => { fn b(&self) {} }; }
        impl Shape for u8 { b!(); fn c(&self) {} }
        impl Shape for u16 { fn c(&self) {} }";
    let main = "struct S; impl algo::Shape for S { fn a(&self) {} fn c(&self) {} } fn main() { print!(\"ok\") }";
    with_algo(algo, main).runs_as_under_cargo();
}

#[test]
fn an_impl_of_stds_trait_stays_whole_beside_a_namesake_of_ours() {
    let algo = "pub mod ours { pub trait Drop { fn drop(&mut self); } }
        pub struct Noisy; impl Drop for Noisy { fn drop(&mut self) { print!(\"dropped\") } }";
    with_algo(algo, "use algo::{ours::Drop as _, Noisy}; fn main() { let _a = Noisy; }")
        .runs_as_under_cargo();
}

#[test]
fn an_impl_goes_if_any_type_in_its_header_does() {
    let algo = "pub struct Kept<T>(pub T); pub struct Doomed; type DoomedAlias = Doomed;
        pub struct DoomedBox<T>(T);
        impl From<Doomed> for Kept<u8> { fn from(_: Doomed) -> Self { Kept(0) } }
        impl<T> std::ops::Index<Doomed> for [T] { type Output = T; fn index(&self, _: Doomed) -> &T { &self[0] } }
        impl Drop for DoomedAlias { fn drop(&mut self) {} }
        impl<T: Iterator> From<(<T as Iterator>::Item, u8)> for DoomedBox<T> { fn from(_: (T::Item, u8)) -> Self { todo!() } }";
    with_algo(algo, "fn main() { algo::Kept(1); }").bundles_without_doomed();
}

#[test]
fn a_parameter_or_a_bound_is_no_type_that_an_impl_waits_for() {
    let algo = "pub struct T; pub trait Bound<A, B> {} impl<A, B> Bound<A, B> for u8 {} pub struct U; pub struct Kept<X>(pub X);
        impl<V: Bound<U, u8>, T> std::ops::Add<T> for Kept<V> where U: Sized { type Output = u8; fn add(self, _: T) -> u8 { 7 } }";
    with_algo(algo, "fn main() { print!(\"{}\", algo::Kept(1_u8) + 1) }").runs_as_under_cargo();
}

const NOISY: &str = "pub struct Noisy; pub fn make() -> Noisy { Noisy }";
const MAKES_ONE: &str = "fn main() { let _noisy = algo::make(); }";
const DROP: &str = "fn drop(&mut self) { print!(\"dropped\") }";

#[test]
fn an_impl_stays_in_a_module_that_nothing_imports() {
    let algo = format!("{NOISY} mod far {{ use crate::Noisy as N; type Alias = N; impl Drop for Alias {{ {DROP} }} }}");
    with_algo(&algo, MAKES_ONE).runs_as_under_cargo();
}

#[test]
fn an_impl_stays_inside_an_unused_method() {
    let algo = format!("{NOISY} struct Other; impl Other {{ fn unused() {{ let _ = 1; impl Drop for Noisy {{ {DROP} }} }} }}");
    with_algo(&algo, MAKES_ONE).runs_as_under_cargo();
}

#[test]
fn an_impl_stays_that_a_macro_gives_inside_an_unused_function() {
    let algo = format!(
        "{NOISY} macro_rules! inner {{ ($kind:ty) => {{ impl Drop for $kind {{ {DROP} }} }}; }}
        macro_rules! outer {{ () => {{ inner!(Noisy); }}; }} fn unused() {{ outer!(); }}"
    );
    with_algo(&algo, MAKES_ONE).runs_as_under_cargo();
}

#[test]
fn an_impl_for_a_projection_stays() {
    let algo = "pub struct Noisy; pub fn make() -> Noisy { Noisy } pub trait Has { type Part; } pub struct Whole;
        impl Has for Whole { type Part = Noisy; }
        pub trait Say { fn say(&self) { print!(\"said\") } } impl Say for <Whole as Has>::Part {}";
    with_algo(algo, "use algo::Say; fn main() { algo::make().say() }").runs_as_under_cargo();
}

#[test]
fn a_call_of_a_macro_that_is_not_understood_stays() {
    let algo = format!("{NOISY} mod far {{ macro_rules! m {{ ($l:literal + 1) => {{ impl Drop for crate::Noisy {{ {DROP} }} }}; }} m!(2 + 1); }}");
    with_algo(&algo, MAKES_ONE).runs_as_under_cargo();
}

#[test]
fn a_call_of_a_macro_stays_only_for_what_it_defines() {
    let algo = "macro_rules! c { ($name:ident: $kind:ty) => { pub const $name: $kind = 1; }; }
        c!(A: u32); c!(DOOMED: u32);
        pub type Alias = u32; pub struct Doomed;
        macro_rules! doomed { ($kind:ty) => { impl From<Alias> for $kind { fn from(_: Alias) -> Self { todo!() } } }; }
        doomed!(Doomed);
        thread_local!(pub static KEPT: u8 = 2);
        thread_local! { static DOOMED_LOCAL: u8 = 0; }";
    let main = "fn main() { let a: algo::Alias = algo::A as u32; algo::KEPT.with(|b| print!(\"{a}{b}\")) }";
    with_algo(algo, main).runs_as_under_cargo();
}

#[test]
fn a_call_that_is_given_a_closure_goes_like_any_other() {
    let algo = "macro_rules! op { ($name:ident, $f:expr) => { pub struct $name; impl $name { pub const F: fn(u8, u8) -> u8 = $f; } }; }
        op!(Sum, |a, b| a + b); op!(Doomed, |a, b| a * b);";
    with_algo(algo, "fn main() { print!(\"{}\", (algo::Sum::F)(2, 3)) }").runs_as_under_cargo();
}

#[test]
fn of_two_macros_with_one_name_the_nearer_is_meant() {
    let algo = "pub mod a { macro_rules! m { () => { pub const A: u8 = 1; }; } m!(); }
        pub mod doomed { macro_rules! m { () => { pub const B: u8 = 2; }; } m!(); }";
    with_algo(algo, "fn main() { print!(\"{}\", algo::a::A) }").runs_as_under_cargo();
}

#[test]
fn a_macro_that_never_ends_is_left_to_the_compiler() {
    let algo = "macro_rules! again { () => { again!(); }; } again!(); pub fn used() {}";
    assert!(with_algo(algo, "fn main() { algo::used() }")
        .bundles_without_doomed()
        .contains("again!();"));
}

#[test]
fn an_allocator_stays_though_only_an_import_names_its_crate() {
    let allocator = "mod memory { use std::alloc::{GlobalAlloc, Layout, System}; struct Marking;
        #[global_allocator] static ALLOCATOR: Marking = Marking;
        unsafe impl GlobalAlloc for Marking {
            unsafe fn alloc(&self, layout: Layout) -> *mut u8 { System.alloc(layout) }
            unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 { let start = self.alloc(layout); *start = 6; start }
            unsafe fn dealloc(&self, start: *mut u8, layout: Layout) { System.dealloc(start, layout) }
        } }";
    with_algo(
        "mod unused { use al as _; } pub const ONE: usize = 1;",
        "fn main() { print!(\"{:?}\", vec![0_u8; algo::ONE]) }",
    )
    .manifest("algo", "al.path = '../al'")
    .library("al", "", allocator)
    .runs_as_under_cargo();
}

#[test]
fn a_trait_stays_in_scope_for_its_methods() {
    let algo = "pub mod prelude { pub use crate::halve::Halve as _; pub use std::fmt::Write; }
        mod halve { pub trait Halve { fn halve(self) -> u8; } impl Halve for u8 { fn halve(self) -> u8 { self / 2 } } }
        pub mod doomed { pub trait Other { fn halve(self); } }";
    let main = "use algo::prelude::*;
        fn main() { let mut text = String::new(); write!(text, \"{}\", 8.halve()).unwrap(); print!(\"{text}\") }";
    with_algo(algo, main).runs_as_under_cargo();
}

#[test]
fn write_fmt_stays_though_only_stds_macros_call_it() {
    let algo = r#"use std::fmt::{Arguments, Result, Write};
        pub struct Own; impl Own { pub fn write_fmt(&mut self, text: Arguments) { print!("own {text}") } }
        impl Write for Own { fn write_str(&mut self, _: &str) -> Result { Ok(()) } }
        pub trait Sink { fn write_fmt(&self, text: Arguments) { print!("sink {text}") } } impl Sink for u8 {}"#;
    for main in [
        r#"use std::fmt::Write; fn main() { let _ = write!(algo::Own, "a"); }"#,
        r#"use {algo::*, std::writeln as say}; fn main() { say!(1_u8, "b") }"#,
    ] {
        with_algo(algo, main).runs_as_under_cargo();
    }
}

#[test]
fn what_the_language_calls_without_a_name_stays() {
    let algo = r#"use std::{fmt, ops};
        pub struct Row(pub [u8; 2]); pub struct Fault; pub struct Wide(u8);
        impl Clone for Row { fn clone(&self) -> Row { Row([7, 8]) } }
        impl ops::Deref for Row { type Target = [u8]; fn deref(&self) -> &[u8] { &self.0 } }
        impl ops::Not for Row { type Output = bool; fn not(self) -> bool { false } }
        impl ops::AddAssign<u8> for Row { fn add_assign(&mut self, n: u8) { self.0[0] += n } }
        impl PartialEq for Row { fn eq(&self, _: &Row) -> bool { false } fn ne(&self, _: &Row) -> bool { false } }
        impl fmt::LowerHex for Row { fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result { to.pad("hex") } }
        impl IntoIterator for Row { type Item = u8; type IntoIter = ops::Range<u8>; fn into_iter(self) -> ops::Range<u8> { 0..self[1] } }
        impl From<Fault> for Wide { fn from(_: Fault) -> Wide { print!("from"); Wide(0) } }
        impl std::process::Termination for Wide { fn report(self) -> std::process::ExitCode { self.0.into() } }"#;
    let main = r#"use algo::*;
        fn fail() -> Result<(), Wide> { Err(Fault)? }
        fn main() -> Wide {
            let mut rows = vec![Row([1, 2]); 2];
            rows[0] += 1;
            print!("{:x} {} {} {}", rows[0], rows[0][0], rows[0] != rows[1], !Row([0, 0]));
            for n in Row([0, 3]) { print!("{n}") }
            fail().unwrap_err()
        }"#;
    with_algo(algo, main).runs_as_under_cargo();
}

#[test]
fn a_glob_of_variants_or_from_std_stays() {
    let algo = "pub enum Way { Up } pub mod inner { use crate::Way::*; use std::cmp::*; use std::mem::swap as doomed;
        pub fn get() -> u8 { max(Up as u8, 1) } }";
    with_algo(algo, "fn main() { print!(\"{}\", algo::inner::get()) }").runs_as_under_cargo();
}

#[test]
fn a_name_in_a_format_string_counts() {
    let algo = "pub const WIDTH: usize = 3; pub const A_B: u8 = 5; pub const DOOMED: u8 = 0;";
    with_algo(algo, "use algo::*; fn main() { print!(\"{A_B:0WIDTH$}\") }").runs_as_under_cargo();
}

#[test]
fn globs_lead_through_circles_renames_and_private_items() {
    let algo = "pub use second_name::*; use made as second_name; fn private() -> u8 { 4 }
        pub mod made { pub use crate::other::*; pub mod deeper { use super::super::*; pub fn get() -> u8 { private() } } }
        pub mod other { pub use crate::made::*; pub use self::hidden::*; mod hidden { pub const FIVE: u8 = 5; } }
        pub mod empty {}";
    with_algo(
        algo,
        "use algo::{empty, *}; use deeper::*; fn main() { print!(\"{}{FIVE}\", get()) }",
    )
    .runs_as_under_cargo();
}

#[test]
fn what_a_glob_cannot_see_goes() {
    let algo = "pub mod a { fn get() { doomed() } fn doomed() {} use crate::doomed::*; }
        pub mod doomed { pub fn get() {} } pub mod b { pub fn get() {} }";
    with_algo(algo, "use algo::{a::*, b::*}; fn main() { get() }").bundles_without_doomed();
}

#[test]
fn an_import_inside_a_function_leads_its_paths() {
    let algo = "mod a { pub const ONE: u8 = 1; } const TWO: u8 = 2;
        pub fn get() -> u8 { use self::a::*; mod local { pub const SAME: u8 = super::TWO; } ONE + local::SAME }";
    with_algo(algo, "fn main() { print!(\"{}\", algo::get()) }").runs_as_under_cargo();
}

#[test]
fn a_macro_may_be_given_a_method_a_module_or_a_macro() {
    let algo = "pub struct S; impl S { pub fn one(&self) -> u8 { 1 } } pub mod part { pub const TWO: u8 = 2; }
        macro_rules! three { () => { 3 }; }
        macro_rules! sum { ($method:ident, $module:ident, $inner:ident) => { S.$method() + $module::TWO + $inner!() }; }
        pub fn get() -> u8 { sum!(one, part, three) }";
    with_algo(algo, "fn main() { print!(\"{}\", algo::get()) }").runs_as_under_cargo();
}

#[test]
fn a_foreign_function_stays_if_it_is_named() {
    let algo =
        "extern \"C\" { fn abs(n: i32) -> i32; } pub const unsafe extern \"C\" fn doomed() {}
        pub static mut COUNT: i32 = -3; pub fn get() -> i32 { unsafe { abs(COUNT) } }";
    with_algo(algo, "fn main() { print!(\"{}\", algo::get()) }").runs_as_under_cargo();
}

#[test]
fn main_may_come_from_a_library() {
    with_algo("pub fn main() { print!(\"ok\") }", "use algo::*;").runs_as_under_cargo();
}

#[test]
fn a_program_that_only_reads_carries_little_of_cp_io() {
    let cp_io = format!("cp_io.path = '{}/../../cp_io'", env!("CARGO_MANIFEST_DIR"));
    let project =
        Project::new("fn main() { cp_io::input! { n: usize } }", "").manifest("app", &cp_io);
    let whole = project.bundle_with(Libraries::Whole).unwrap().text;
    let pruned = project.bundles_without_doomed();
    assert!(pruned.contains("fn read<"));
    for unused in ["read_digits", "fn read_line", "is_stdin_empty", "Usize1"] {
        assert!(whole.contains(unused), "cp_io has no {unused}");
        assert!(!pruned.contains(unused), "{unused} in {pruned}");
    }
}

#[test]
fn a_path_may_lead_through_a_glob_of_std() {
    let main = "fn main() { print!(\"{}\", algo::BTreeSet::from([1]).len()) }";
    with_algo("pub use std::collections::*; pub fn doomed() {}", main).runs_as_under_cargo();
}

#[test]
fn a_module_that_is_named_like_an_outside_crate_is_no_part_of_it() {
    let algo = "mod rayon { pub const ONE: u8 = 1; } pub use rayon::*;";
    let project = with_algo(algo, "fn main() { algo::ONE; }").manifest("algo", "rayon = '1'");
    assert!(project.bundles_without_doomed().contains("pub use rayon::*;"));
}

#[test]
fn a_lone_self_keeps_its_braces_only_where_they_keep_out_a_namesake() {
    let algo = "mod plain { pub const N: u8 = 1; pub fn doomed() {} }
        mod twin { pub const N: u8 = 2; pub fn doomed() {} }
        mod alias { pub const N: u8 = 3; pub fn doomed() {} }
        pub fn twin() -> u8 { 4 }
        pub use self::other as alias;
        pub fn other() -> u8 { 5 }
        pub mod user {
            use super::plain::{self, doomed};
            use super::twin::{self, doomed as doomed_too};
            use super::alias::{self, doomed as doomed_as_well};
            fn twin() -> u8 { twin::N }
            fn own() -> u8 { alias::N }
            use self::own as alias;
            pub fn get() -> [u8; 3] { [plain::N, twin(), alias()] }
        }";
    let main = "fn main() { print!(\"{:?}\", (algo::user::get(), algo::twin(), algo::alias())) }";
    let text = with_algo(algo, main).runs_as_under_cargo();
    assert!(text.contains("use super::plain;"), "{text}");
}
