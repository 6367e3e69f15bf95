//! A library means as a module what it meant as a crate.

use super::{with_algo, Bundle, Libraries, Problem, Project, Recipe};

const ONE: &str = "pub const ONE: u8 = 1; pub struct Item;";

#[test]
fn every_form_of_import_finds_the_library() {
    let main = "#![deny(warnings)] extern crate algo as quick;
        mod glob { use algo::*; pub const A: u8 = ONE; }
        mod alias { use algo as other; pub const A: u8 = other::ONE; }
        mod list { use {algo::{self, ONE}, std::cmp}; pub fn get() -> u8 { cmp::max(algo::ONE, ONE) } }
        mod old { extern crate algo; pub const A: u8 = self::algo::ONE; }
        mod aliased { pub const A: u8 = quick::ONE; }
        fn main() { use algo; print!(\"{:?}\", [glob::A, alias::A, list::get(), old::A, aliased::A, algo::ONE]) }";
    with_algo(ONE, main).runs_as_under_cargo();
}

#[test]
fn every_form_of_path_finds_the_library() {
    let main = "#![deny(warnings)] macro_rules! one { () => { algo::ONE }; }
        mod inner { pub fn get() -> (Option<::algo::Item>, u8) { return(None, one!() + match 0 { _ => { let a = ::algo::ONE; a } }) }
            pub fn tight() -> u8 { return::algo::ONE } }
        fn main() { print!(\"{}{} {}\", inner::get().1, inner::tight(), stringify!(::algo::ONE)) }";
    with_algo(ONE, main).runs_as_under_cargo();
}

#[test]
fn a_namesake_of_the_library_is_left_alone() {
    let main =
        "mod own { mod algo { pub const ONE: u8 = 9; } pub const A: u8 = algo::ONE + ::algo::ONE;
            pub mod child { use super::*; pub const A: u8 = algo::ONE; }
            pub mod stranger { pub const A: u8 = algo::ONE; } }
        mod variable { pub fn get() -> u8 { let algo = 5; algo + algo::ONE } }
        fn main() { print!(\"{:?}\", [own::A, own::child::A, own::stranger::A, variable::get()]) }";
    with_algo(ONE, main).runs_as_under_cargo();
}

#[test]
fn the_root_may_take_the_librarys_name() {
    let rest = "mod a { pub const A: u8 = super::algo::ONE; } mod bundled {} fn main() { print!(\"{}\", a::A + algo::ONE) }";
    for first in ["use algo;", "use algo::{self};"] {
        with_algo(ONE, &format!("{first} {rest}")).runs_as_under_cargo();
    }
    let text =
        with_algo(ONE, &format!("#[macro_use] extern crate algo; {rest}")).runs_as_under_cargo();
    assert!(!text.contains("bundled_"), "{text}");
}

#[test]
fn a_bundle_bundles_to_itself() {
    let once = with_algo(ONE, "mod a { pub const A: u8 = algo::ONE; }\nfn main() {}")
        .bundles_without_doomed();
    assert_eq!(with_algo(ONE, &once).bundles_without_doomed(), once);
}

#[test]
fn what_is_private_to_a_library_stays_so() {
    let algo = "pub struct S; impl S { pub(crate) fn id(&self) -> u8 { 1 } }
        pub(crate) fn drop(_: u8) { print!(\"library\") }
        pub fn get() -> u8 { crate::S.id() }";
    let main = "use algo::*; trait Id { fn id(&self) -> u8 { 2 } } impl Id for S {}
        fn main() { drop(0_u8); print!(\"{}{}\", get(), S.id()) }";
    with_algo(algo, main).runs_as_under_cargo();
}

#[test]
fn what_only_a_crate_can_say_is_translated() {
    let algo = "#![no_std] #![deny(missing_docs)] #![doc = \"doomed\"] #![allow(overflowing_literals)]
        extern crate alloc; extern crate self as me; const ONE: u8 = 257;
        #[doc = \"doomed\"] pub mod a { #![warn(doomed)] #[doc = \"doomed\"] pub fn list() -> alloc::vec::Vec<u8> { alloc::vec![me::ONE] } }";
    with_algo(algo, "fn main() { print!(\"{:?}\", algo::a::list()) }").runs_as_under_cargo();
}

#[test]
fn the_program_may_declare_alloc_too() {
    let algo = "extern crate alloc; pub fn list() -> alloc::vec::Vec<u8> { alloc::vec![1] }";
    with_algo(algo, "extern crate alloc; fn main() { print!(\"{:?}\", algo::list()) }")
        .runs_as_under_cargo();
}

#[test]
fn a_shared_library_is_there_once_under_any_name() {
    let counter = "use std::sync::atomic::*; static COUNT: AtomicU8 = AtomicU8::new(0);
        pub fn next() -> u8 { COUNT.fetch_add(1, Ordering::Relaxed) }";
    let left = "use tally; pub fn get() -> u8 { self::tally::next() + more::get() }
        mod more { use tally::{self, self as t}; pub fn get() -> u8 { tally::next() + ::tally::next() + t::next() } }";
    let right = "extern crate counter as c; pub mod m { pub fn get() -> u8 { c::next() } }";
    let main = "mod counter { pub const OWN: u8 = 9; }
        fn main() { print!(\"{:?}\", [left::get(), right::m::get(), counter::OWN]) }";
    Project::new(main, "left right")
        .library("left", "", left)
        .manifest("left", "tally = { package = 'counter', path = '../counter' }")
        .library("right", "counter", right)
        .library("counter", "", counter)
        .runs_as_under_cargo();
}

#[test]
fn a_library_goes_by_the_name_that_cargo_gives_it() {
    Project::new(
        "fn main() { print!(\"{}\", two_words::ONE + inner_name::ONE + app::TWO) }",
        "two-words outer",
    )
    .library("two-words", "", ONE)
    .library("outer", "", ONE)
    .manifest("outer", "[lib]\nname = 'inner_name'")
    .file("app/src/lib.rs", "pub const TWO: u8 = two_words::ONE * 2;")
    .runs_as_under_cargo();
}

const FEATURES: &str = "pub const ON: [bool; 4] = [cfg!(feature = \"a\"), cfg!(feature = \"b\"), cfg!(any(feature = \"c\")), cfg!(feature = \"default\")];";

#[test]
fn features_are_those_that_cargo_turns_on() {
    Project::new("fn main() { print!(\"{:?}\", algo::ON) }", "doomed")
        .manifest("app", "algo = { path = '../algo', default-features = false, features = ['a'] }")
        .library("algo", "", FEATURES)
        .manifest("algo", "[features]\ndefault = ['c']\na = []\nb = []\nc = []")
        .library("doomed", "", "")
        .manifest(
            "doomed",
            "algo = { path = '../algo', default-features = false, features = ['b'] }",
        )
        .runs_as_under_cargo();
}

#[test]
fn a_feature_may_turn_on_an_optional_library_and_its_features() {
    let algo = "pub use {x::ON as X, y::ON as Y}; pub const OWN: [bool; 2] = [cfg!(feature = \"y\"), cfg!(feature = \"z\")];
        #[cfg(feature = \"z\")] pub use z::doomed;";
    let optional =
        ["x", "y", "z"].map(|it| format!("{it} = {{ path = '../{it}', optional = true }}\n"));
    let mut project =
        with_algo(algo, "fn main() { print!(\"{:?}\", (algo::X, algo::Y, algo::OWN)) }").manifest(
            "algo",
            &(optional.concat()
                + "[features]\ndefault = ['more']\nmore = ['dep:x', 'x?/a', 'y/b', 'z?/c']"),
        );
    for name in ["x", "y", "z"] {
        project = project
            .library(name, "", FEATURES)
            .manifest(name, "[features]\na = []\nb = []\nc = []");
    }
    project.edit("z", |text| text + "default = []").runs_as_under_cargo();
}

#[test]
fn another_edition_is_refused_only_where_it_matters() {
    let in_editions = |body: &str, theirs: &str, ours: &str| {
        let algo = format!("pub fn used() {{ {body} }} pub fn unused() {{ [1].into_iter(); }}");
        with_algo(&algo, "fn main() { algo::used() }").edition("algo", theirs).edition("app", ours)
    };
    in_editions("vec![1].into_iter();", "2018", "2024").bundles_without_doomed();
    let noisy = "struct D; impl Drop for D { fn drop(&mut self) {} } impl D { fn get(&self) -> Option<u8> { None } }";
    let if_let = format!("{noisy} if let Some(_) = D.get() {{}} else {{ print!(\"x\") }};");
    in_editions(&if_let, "2018", "2021").bundles_without_doomed();
    in_editions("[1].into_iter(); macro_rules! m { ($e:expr) => {}; } m!(1);", "2021", "2024")
        .bundles_without_doomed();
    for (body, theirs, ours) in [
        ("[1].into_iter();", "2018", "2021"),
        ("[1].into_iter();", "2021", "2018"),
        ("let _ = u8::try_from(1_u16);", "2021", "2018"),
        (&if_let, "2024", "2021"),
    ] {
        in_editions(body, theirs, ours)
            .is_refused(&format!("`algo` is in edition {theirs} and the bundle in {ours}"));
    }
}

#[test]
fn another_edition_matters_in_a_macro_that_the_program_calls() {
    let algo = "#[macro_export] macro_rules! each { () => { [1].into_iter() }; }";
    with_algo(algo, "fn main() { algo::each!(); }")
        .edition("algo", "2018")
        .is_refused("`algo` is in edition 2018");
    let algo = "#[macro_export] macro_rules! one { () => { 1 }; }";
    with_algo(algo, "fn main() { [algo::one!()].into_iter(); typo }")
        .edition("algo", "2018")
        .bundles_without_doomed();
}

#[test]
fn a_feature_of_a_required_library_turns_on_no_namesake() {
    with_algo(
        "pub const ON: bool = cfg!(feature = \"x\");",
        "fn main() { print!(\"{}\", algo::ON) }",
    )
    .manifest("algo", "x.path = '../x'\ny = { path = '../y', optional = true }")
    .manifest("algo", "[features]\ndefault = ['x/a']\nx = []")
    .library("x", "", "")
    .manifest("x", "[features]\na = []")
    .library("y", "", "")
    .runs_as_under_cargo();
}

#[test]
fn only_a_helper_may_use_what_the_tests_use() {
    let project = Project::new("use tester::ONE;", "")
        .manifest("app", "[dev-dependencies]\ntester.path = '../tester'")
        .library("tester", "", ONE)
        .file("app/gen.rs", "use tester::Item;");
    assert_eq!(
        project.bundles_without_doomed(),
        crate::bundler::seal::apply("use tester::ONE;\n".into())
    );
    let (root, dir) = (project.dir.path(), project.dir.path().join("app"));
    let problem = Problem::load(root, &dir).unwrap();
    let helper = Bundle::of(&problem, &dir.join("gen.rs"), Libraries::Pruned).unwrap();
    assert!(helper.text.contains("pub struct Item;\n}\n// Made by"), "{}", helper.text);
}

#[test]
fn the_program_itself_may_be_built_in_another_edition() {
    let project = Project::new("fn main() { [1].into_iter(); }", "");
    let problem = Problem::load(project.dir.path(), &project.dir.path().join("app")).unwrap();
    assert!(Recipe { edition: "2018", ..Recipe::of(&problem) }.review_bundle().is_ok());
}

#[test]
fn an_optional_library_is_there_only_if_a_feature_asks_for_it() {
    let project = with_algo("pub use x::ON;", "fn main() { print!(\"{:?}\", algo::ON) }")
        .manifest(
            "algo",
            "x = { path = '../x', optional = true }\ny = { path = '../y', optional = true }",
        )
        .manifest("algo", "[features]\ndefault = ['x']")
        .library("x", "", FEATURES)
        .manifest("x", "[features]\na = []")
        .library("y", "", "")
        .manifest("y", "x = { path = '../x', features = ['a'] }");
    project.runs_as_under_cargo();
}

#[test]
fn alloc_is_declared_only_for_a_library_that_does() {
    let text =
        with_algo("extern crate core; pub struct S;", "use algo::S;").bundles_without_doomed();
    assert!(!text.contains("alloc"), "{text}");
}

#[test]
fn an_imported_function_or_macro_does_not_hide_a_crate_but_a_module_does() {
    let user = "mod m { pub fn b() -> u8 { 1 } pub use self::b as again; }
        mod first { use b::two; use crate::m::b; pub fn get() -> u8 { two() + b() + b::two() } }
        mod second { use crate::m::again as b; pub fn get() -> u8 { b() + b::two() + b::call!() } }
        mod third { mod b { pub fn two() -> u8 { 20 } } pub fn get() -> u8 { b::two() } }
        mod fourth { use ::b::call as b; pub fn get() -> u8 { b!() + b::two() } }
        pub fn get() -> [u8; 4] { [first::get(), second::get(), third::get(), fourth::get()] }";
    let b = "pub fn two() -> u8 { 2 } #[macro_export] macro_rules! call { () => { b::two() }; }";
    let hidden = "mod m { pub mod b { pub fn two() -> u8 { 30 } } }
        use m::b; pub fn get() -> u8 { b::two() + ::b::two() }";
    let main = format!("{user} fn main() {{ print!(\"{{:?}}\", (get(), a::get(), c::get())) }}");
    Project::new(&main, "a b c")
        .library("a", "b", user)
        .library("b", "", b)
        .library("c", "b", hidden)
        .runs_as_under_cargo();
}

#[test]
fn a_compiled_bundle_no_longer_holds_its_tokens() {
    let project = with_algo("pub fn run() {}", "fn main() { algo::run() }");
    let problem = Problem::load(project.dir.path(), &project.dir.path().join("app")).unwrap();
    let (compiled, _) = Recipe::of(&problem).compile_bundle().map_err(String::from).unwrap();
    assert!(project.try_bundle().unwrap().binds("algo") && !compiled.binds("algo"));
}
