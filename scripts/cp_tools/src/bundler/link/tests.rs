//! Linking in memory. `«old→new»` is what must change, and nothing else may.

use crate::bundler::syntax::token::render;
use crate::bundler::tests::crates_of;

fn version(marked: &str, side: usize) -> String {
    let pieces = marked.split(['«', '»']);
    pieces.map(|piece| piece.split('→').nth(side).unwrap_or(piece)).collect()
}

/// `a` also knows `b` as `other`.
#[track_caller]
fn links(main: &str, libraries: &[&str]) {
    let before = Vec::from_iter(libraries.iter().map(|it| version(it, 0)));
    let mut crates = crates_of(&version(main, 0), &Vec::from_iter(before.iter().map(|it| &**it)));
    if libraries.len() == 2 {
        crates[1].externs.insert("other".into(), 2);
    }
    let squeezed = |text: String| Vec::from_iter(text.split_whitespace()).join(" ");
    for (each, marked) in
        super::link(crates).unwrap().crates.iter().zip([main].iter().chain(libraries))
    {
        assert_eq!(squeezed(render(&each.tokens)), squeezed(version(marked, 1)));
    }
}

const ITEM: &str = "pub struct S;";

#[test]
fn a_path_gets_a_prefix_only_where_it_needs_one() {
    for main in [
        "use a::S; fn f() { a::S; «::→crate::»a::S }",
        "mod m { use crate::n::{a::S}; fn f(a: u8) { x::a::S; a::<u8>(); «→crate::»a::S } }",
        "mod m { use «→crate::»a; use «→crate::»a::S; fn f() { a; a::S } }",
        "mod m { use x::y as z; type T = a; fn f() -> impl use<a> {} }",
        "macro_rules! m { () => { «→crate::»a::S } }",
        "mod m { fn f() { for x in«::→ crate::»a::S {} («::→crate::»a::S, «::→crate::»a::S) } }",
    ] {
        links(main, &[ITEM]);
    }
}

#[test]
fn only_a_glob_from_the_parent_brings_its_namesake() {
    links(
        "mod m { mod a {} mod sees { use super::*; a::S } mod n { use super::S; use x::*; «→crate::»a::S } }",
        &[ITEM],
    );
    links("mod m { use x as a; fn f() { a::S; «::→crate::»a::S } }", &[ITEM]);
}

#[test]
fn extern_crate_becomes_an_import_or_goes() {
    links("x; «#[macro_use] pub extern crate a; →»extern crate alloc;", &[ITEM]);
    links(
        "mod m { x; #[«macro_use(m)→allow(unused_imports)»] «extern crate →use crate::»a; }",
        &["«extern crate self→use crate::a» as me; mod m { «me→crate::a::me»::S }"],
    );
}

#[test]
fn a_library_under_another_name_keeps_that_name() {
    for import in [
        "«other→crate::b as other»",
        "«other→crate::b» as c",
        "«other→crate::b»::S",
        "«other→crate::b»::{S, self as c, self«→ as other»}",
    ] {
        links("", &[&format!("mod m {{ use {import}; }}"), ITEM]);
    }
}

#[test]
fn a_librarys_crate_is_its_module() {
    links(
        "pub(crate) struct S(crate::T);",
        &["pub(«crate→in crate::a») struct S(pub («crate→crate::a»::T), f(«crate→crate::a»)); extern crate alloc;"],
    );
}

#[test]
fn an_exported_macro_gets_a_name_that_nothing_has() {
    links(
        "fn a_m() {}",
        &["#[cfg(unix)] #[inline] #[macro_export] macro_rules! «m→a_m_» { () => { $«crate→crate::a»::S } }«→ #[cfg(unix)] pub use crate::a_m_ as m;»"],
    );
}

#[test]
fn a_bare_name_of_a_macro_becomes_a_path_in_a_call_or_an_import() {
    links(
        "",
        &["#[macro_export] macro_rules! «m→a_m» {} use «m→crate::a_m as m»; use «m→crate::a_m» as n; use m::x;
            fn m() { m(); «m→crate::a_m»!(); x::m!() }«→ pub use crate::a_m as m;»"],
    );
}

#[test]
fn the_programs_macro_does_not_reach_a_library() {
    links(
        "macro_rules! vec {} macro_rules! own {} fn f() { vec![] }",
        &["use vec; macro_rules! own {} fn f() { «→::std::»vec![]; own!() }"],
    );
}

#[test]
fn a_library_is_imported_where_its_name_is_handed_to_our_macro() {
    links(
        "macro_rules! m {} mod x { m!(a, b);«→ #[allow(unused_imports)] use crate::a;» } mod y { print!(a); } mod z { struct a; m!(a); }",
        &[ITEM, ""],
    );
}

#[test]
fn the_libraries_are_wrapped_only_if_the_root_has_a_namesake() {
    let wrapper = |main: &str, is_direct: bool| {
        let mut crates = crates_of(main, &[ITEM]);
        crates[0].externs.retain(|_, _| is_direct);
        super::link(crates).unwrap().wrapper
    };
    for (main, is_direct, expected) in [
        ("fn f(a: u8) {} struct S;", true, None),
        ("extern crate a;", true, None),
        ("use a;", true, Some("bundled")),
        ("mod a { bundled }", true, Some("bundled_")),
        ("fn f(a: u8) {}", false, Some("bundled")),
        ("fn f() {}", false, None),
    ] {
        assert_eq!(wrapper(main, is_direct).as_deref(), expected, "{main}");
    }
}

#[test]
fn callers_must_agree_on_a_bare_call() {
    let library =
        "#[macro_export] macro_rules! m { () => { n!() } } #[macro_export] macro_rules! n {} m!();";
    let namesake = "#[macro_export] macro_rules! n {}";
    for (main, other, agree) in [
        ("use a::n; a::m!();", "", true),
        ("use a::n; a::m!();", namesake, false),
        ("use a::n; a::m!();", "#[macro_export] macro_rules! other {}", true),
        ("macro_rules! n {} macro_rules! own {} own!(m);", "", false),
        ("macro_rules! n {} f(m, print); print!();", "", true),
        ("macro_rules! n {} a::m!();", "", false),
        ("macro_rules! n {} macro_rules! m {} m!();", "", true),
        ("macro_rules! n {} macro_rules! m {} a::m!();", "", false),
        ("macro_rules! n {} print!(m);", "", true),
        ("macro_rules! n {} n!(m);", "", false),
        ("macro_rules! n {} a::n!(m);", "", false),
    ] {
        assert_eq!(super::link(crates_of(main, &[library, other])).is_ok(), agree, "{main}");
    }
}

#[test]
fn a_bare_call_is_left_to_a_single_caller() {
    links(
        "a::m!();",
        &["#[macro_export] macro_rules! «m→a_m» { line!() } #[macro_export] macro_rules! «line→a_line» {}
            «→pub use crate::a_m as m; pub use crate::a_line as line;»"],
    );
}
