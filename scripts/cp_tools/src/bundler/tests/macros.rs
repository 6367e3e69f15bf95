//! A macro's text and its arguments keep their meaning as they cross from crate to crate.

use super::{with_algo, Project};

const DOUBLE: &str = "pub fn times(a: u8, b: u8) -> u8 { a * b }
    mod hidden { #[macro_export] macro_rules! double { ($n:expr) => { $crate::times($n, 2) }; } }";

#[test]
fn an_exported_macro_is_called_by_path_by_import_and_by_another_name() {
    let main = "#![deny(warnings)] use algo::double;
        mod a { use algo::double as twice; pub fn get() -> u8 { twice!(3) } }
        mod b { use algo::*; pub fn get() -> u8 { double!(4) } }
        fn main() { print!(\"{:?}\", [algo::double!(1), double!(2), a::get(), b::get()]) }";
    with_algo(DOUBLE, main).runs_as_under_cargo();
}

#[test]
fn macro_use_brings_a_macro_to_every_module() {
    let main = "#![deny(warnings)] #[macro_use] extern crate algo;
        mod inner { pub fn get() -> u8 { double!(2) } }
        fn main() { print!(\"{:?}\", [double!(1), inner::get()]) }";
    with_algo(DOUBLE, main).runs_as_under_cargo();
}

#[test]
fn macro_use_with_a_list_brings_no_other() {
    let algo = format!("{DOUBLE} #[macro_export] macro_rules! line {{ () => {{ 99 }}; }} pub fn get() -> u8 {{ line!() }}");
    let main = "#[macro_use(double)] extern crate algo; fn main() { print!(\"{} {}\", double!(algo::get()), line!()) }";
    with_algo(&algo, main).runs_as_under_cargo();
}

#[test]
fn macro_use_brings_what_a_library_passes_on() {
    let main = "#[macro_use] extern crate algo; fn main() { print!(\"{}\", double!(1)) }";
    Project::new(main, "algo")
        .library("algo", "base", "pub use base::double;")
        .library("base", "", DOUBLE)
        .runs_as_under_cargo();
}

#[test]
fn macro_use_does_not_bring_what_a_library_only_uses() {
    let main =
        "#[macro_use] extern crate algo; fn main() { print!(\"{} {}\", algo::ZERO + algo::OTHER, line!()) }";
    Project::new(main, "algo")
        .library("algo", "base", "pub use base::OTHER; pub const ZERO: u8 = base::line!();")
        .library(
            "base",
            "",
            "#[macro_export] macro_rules! line { () => { 0 }; } pub const OTHER: u8 = 1;",
        )
        .runs_as_under_cargo();
}

#[test]
fn a_library_calls_and_re_exports_its_own_macro() {
    let algo = "mod a { #[macro_export] macro_rules! one { () => { 1 }; } pub use one as uno; pub use one; }
        pub mod prelude { pub use crate::a::{one, uno}; } pub fn one() -> u8 { one!() }";
    with_algo(
        algo,
        "use algo::prelude::*; fn main() { print!(\"{}\", uno!() + one!() + algo::one()) }",
    )
    .runs_as_under_cargo();
}

#[test]
fn local_inner_macros_are_the_librarys() {
    let algo = format!("{DOUBLE} #[macro_export(local_inner_macros)] macro_rules! quadruple {{ ($n:expr) => {{ double!(double!($n)) }}; }}");
    let main = "macro_rules! double { ($n:expr) => { 0 }; } fn main() { print!(\"{} {}\", algo::quadruple!(3), double!(1)) }";
    with_algo(&algo, main).runs_as_under_cargo();
}

#[test]
fn of_two_definitions_under_cfg_one_is_offered() {
    let algo = "#[cfg(debug_assertions)] #[macro_export] macro_rules! either { () => { 0 }; }
        #[cfg(not(debug_assertions))] mod other { #[macro_export] macro_rules! either { () => { 9 }; } }";
    with_algo(algo, "fn main() { print!(\"{}\", algo::either!()) }").runs_as_under_cargo();
}

#[test]
fn the_programs_macro_hides_none_from_a_library() {
    let main =
        "macro_rules! vec { ($n:expr) => { 0 }; } macro_rules! double { ($n:expr) => { 0 }; }
        fn main() { print!(\"{:?}\", (algo::get(), vec!(1), double!(1))) }";
    let algo = "use base::double; pub fn get() -> Vec<u8> { vec![double!(1)] }";
    Project::new(main, "algo")
        .library("algo", "base", algo)
        .library("base", "", DOUBLE)
        .runs_as_under_cargo();
}

const CALLERS_MOD: &str = "pub const MOD: u8 = 7; pub fn get() -> u8 { crate::modulus!() }
    #[macro_export] macro_rules! modulus { () => { crate::MOD }; }";

#[test]
fn crate_in_a_macro_is_the_program_that_calls_it() {
    with_algo(CALLERS_MOD, "const MOD: u8 = 5; fn main() { print!(\"{}\", algo::modulus!()) }")
        .runs_as_under_cargo();
}

#[test]
fn crate_in_a_macro_is_the_library_that_calls_it() {
    with_algo(CALLERS_MOD, "const MOD: u8 = 5; fn main() { print!(\"{}\", algo::get() + MOD) }")
        .runs_as_under_cargo();
}

#[test]
fn crate_in_a_macro_that_two_crates_call_is_refused() {
    let main = "const MOD: u8 = 5; fn main() { print!(\"{}{}\", algo::get(), algo::modulus!()) }";
    with_algo(CALLERS_MOD, main)
        .is_refused("algo/src/lib.rs:2: `modulus!` means one thing in `app` and another in `algo`");
}

#[test]
fn a_caller_counts_through_another_macro_and_another_name() {
    let algo = format!(
        "{CALLERS_MOD} #[macro_export] macro_rules! outer {{ () => {{ $crate::modulus!() }}; }}"
    );
    let main = "use algo::outer as other; const MOD: u8 = 5; fn main() { print!(\"{}{}\", algo::get(), other!()) }";
    with_algo(&algo, main).is_refused("algo/src/lib.rs:2: `modulus!` means one thing");
}

const BARE_CALL: &str = "#[macro_export] macro_rules! modulus { () => { 7 }; }
    #[macro_export] macro_rules! reduce { ($n:expr) => { $n % modulus!() }; }
    pub fn get() -> u8 { reduce!(20) }";

#[test]
fn a_bare_call_in_a_macro_finds_the_callers_macro() {
    let main =
        "macro_rules! modulus { () => { 5 }; } fn main() { print!(\"{}\", algo::reduce!(13)) }";
    with_algo(BARE_CALL, main).runs_as_under_cargo();
}

#[test]
fn a_bare_call_that_two_crates_read_differently_is_refused() {
    let main = "macro_rules! modulus { () => { 5 }; } fn main() { print!(\"{}\", algo::reduce!(13) + algo::get()) }";
    with_algo(BARE_CALL, main).is_refused("algo/src/lib.rs:2: `reduce!` means one thing");
}

#[test]
fn a_bare_call_that_two_crates_read_alike_is_kept() {
    let main =
        "use algo::{modulus, reduce}; fn main() { print!(\"{}\", reduce!(13) + algo::get()) }";
    with_algo(BARE_CALL, main).runs_as_under_cargo();
}

#[test]
fn a_bare_call_of_a_macro_that_the_caller_has_renamed_is_refused() {
    let algo = format!("{BARE_CALL} #[macro_export] macro_rules! five {{ () => {{ 5 }}; }}");
    let main =
        "use algo::five as modulus; fn main() { print!(\"{}\", algo::reduce!(13) + algo::get()) }";
    with_algo(&algo, main).is_refused("algo/src/lib.rs:2: `reduce!` means one thing");
}

fn with_feature(main: &str) -> Project {
    let algo = "#[macro_export] macro_rules! is_big { () => { cfg!(feature = \"big\") }; }
        pub fn get() -> bool { is_big!() }";
    with_algo(algo, main).manifest("algo", "[features]\ndefault = ['big']\nbig = []")
}

#[test]
fn a_feature_in_a_macro_is_the_callers() {
    with_feature("fn main() { print!(\"{}\", algo::is_big!()) }").runs_as_under_cargo();
    with_feature("fn main() { print!(\"{}\", algo::get()) }").runs_as_under_cargo();
}

#[test]
fn a_feature_that_two_callers_differ_in_is_refused() {
    with_feature("fn main() { algo::is_big!(); algo::get(); }")
        .is_refused("algo/src/lib.rs:1: `is_big!` means one thing");
}

#[test]
fn a_crates_name_in_a_macro_is_the_callers_to_resolve() {
    let algo = "pub const ONE: u8 = 1; #[macro_export] macro_rules! sum { () => { algo::ONE + base::TWO }; }";
    let main = "mod inner { pub fn get() -> u8 { algo::sum!() } } fn main() { print!(\"{}\", inner::get()) }";
    Project::new(main, "algo base")
        .library("algo", "", algo)
        .library("base", "", "pub const TWO: u8 = 2;")
        .runs_as_under_cargo();
}

#[test]
fn a_callers_module_hides_the_crate_that_a_macro_names() {
    let algo =
        "#[macro_export] macro_rules! two { () => { base::TWO }; } pub const OWN: u8 = base::TWO;";
    let main = "mod base { pub const TWO: u8 = 9; } fn main() { print!(\"{}\", algo::two!() + algo::OWN) }";
    Project::new(main, "algo")
        .library("algo", "base", algo)
        .library("base", "", "pub const TWO: u8 = 2;")
        .runs_as_under_cargo();
}

#[test]
fn an_argument_keeps_the_meaning_of_its_own_crate() {
    let algo = "pub const MOD: u8 = 7; pub fn get() -> u8 { base::double!(crate::MOD) }";
    let main = "const MOD: u8 = 5; fn main() { print!(\"{} {}\", base::double!(crate::MOD), algo::get()) }";
    Project::new(main, "algo base")
        .library("algo", "base", algo)
        .library("base", "", DOUBLE)
        .runs_as_under_cargo();
}

#[test]
fn pub_crate_in_a_macro_serves_every_caller() {
    let algo = "#[macro_export] macro_rules! one { () => { pub(crate) const ONE: u8 = 1; }; }
        mod a { one!(); } pub const TWO: u8 = a::ONE * 2;";
    with_algo(algo, "mod a { algo::one!(); } fn main() { print!(\"{}\", a::ONE + algo::TWO) }")
        .runs_as_under_cargo();
}

#[test]
fn crates_that_a_macro_re_exports_are_linked_and_pruned() {
    let algo = "macro_rules! re { ($($l:ident),*) => { $(pub use $l::*;)* }; } pub mod all { re!(gcd, doomed); }";
    Project::new("fn main() { print!(\"{}\", algo::all::ONE) }", "algo")
        .library("algo", "gcd doomed", algo)
        .library("gcd", "", "pub const ONE: u8 = 1;")
        .library("doomed", "", "pub const TWO: u8 = 2;")
        .runs_as_under_cargo();
}

#[test]
fn a_crates_name_may_be_passed_to_any_macro() {
    let algo = "pub mod a { macro_rules! of { ($l:ident) => { $l::ONE }; } pub fn get() -> u8 { of!(gcd) } }";
    Project::new("fn main() { print!(\"{}\", algo::a::get()) }", "algo")
        .library("algo", "gcd", algo)
        .library("gcd", "", "pub const ONE: u8 = 1;")
        .runs_as_under_cargo();
}

#[test]
fn macro_export_on_a_call_changes_nothing() {
    let algo = "macro_rules! constant { ($name:ident) => { pub const $name: u8 = 1; }; }
        #[macro_export] constant!(ONE); #[macro_export] constant! { UNO }";
    with_algo(algo, "fn main() { print!(\"{}\", algo::ONE + algo::UNO) }").runs_as_under_cargo();
}
