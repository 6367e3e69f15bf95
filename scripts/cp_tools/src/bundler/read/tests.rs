//! What reading does to a crate's tokens, in memory.

use crate::bundler::syntax::token::render;
use crate::bundler::tests::crates_of;

fn tidied(library: &str) -> String {
    let mut tokens = crates_of(library, &[]).remove(0).tokens;
    super::tidy::tidy(&mut tokens);
    Vec::from_iter(render(&tokens).split_whitespace()).join(" ")
}

#[test]
fn docs_lint_levels_and_a_crates_attributes_go() {
    for (library, left) in [
        ("#![allow(a)] #![no_std] #![cfg(b)] #![feature(c)] x", "#![allow(a)] #![cfg(b)] x"),
        ("x; /// Doc.\n#[doc(hidden)] #[inline] #[deny(a)] y", "x; #[inline] y"),
        ("x; #[allow(clippy::a, clippy::b)] y", "x; y"),
        ("x; #[allow(clippy::a, b)] y", "x; #[allow(clippy::a, b)] y"),
        ("x; mod m { #![other] #![forbid(a)] //! Doc.\ny }", "x; mod m { #![other] y }"),
    ] {
        assert_eq!(tidied(library), left);
    }
}

#[test]
fn a_macro_keeps_the_docs_that_it_is_given() {
    let library = "m! { #[doc = \"a\"] x } macro_rules! n { #[doc = $a] }";
    assert_eq!(tidied(library), library);
}

#[test]
fn a_macros_own_docs_and_test_modules_go() {
    for output in [
        "«/// Doc.\n»fn $f() { «/** Doc. */»x } mod m { «//! Doc.\n»y }",
        "x; «#[cfg(test)] #[allow(a)] pub mod $m { $t } »y",
        "$(impl $t {} «#[cfg(test)] mod tests { $crate::f($t) }»)* «#[cfg(test)] mod m {} »y",
        "$(x; #[cfg(test)] mod tests { $t })*",
        "$(#[$attribute])* #[cfg(test)] mod tests {} y",
        "#[cfg(test)] fn f() {} #[cfg(not(test))] mod m {} #[cfg(test)] mod n $body y",
        "other! { /// Doc.\n#[cfg(test)] mod tests {} }",
    ] {
        let library = format!("macro_rules! m {{ (#[cfg(test)] mod a {{}}) => {{ {output} }} }}");
        let left = String::from_iter(library.split(['«', '»']).step_by(2));
        let tidied = tidied(&library.replace(['«', '»'], "")).replace(' ', "");
        assert_eq!(tidied, left.replace([' ', '\n'], ""));
    }
}

#[test]
fn only_a_licence_at_the_top_of_a_module_is_set_apart() {
    for (library, left) in [
        ("#![allow(a)]\n// (C) A\nx", "// (C) A #![allow(a)] x"),
        ("#![allow(a)]\n/// Doc.\n// Author: A\nx", "// Author: A #![allow(a)] x"),
        ("//! License:\n//!  MIT\n/// Doc.\nx", "// License: // MIT x"),
        ("/*! Doc. */ /** Licence */ x", "/* Licence */ x"),
        ("x; mod m { /// Copyright\ny }", "x; mod m { // Copyright y }"),
        ("x { /// Copyright\ny } /// Copyright\nz", "x { y } z"),
        ("#![allow(a)]\n// Plain.\nx\n// Copyright\ny", "#![allow(a)] // Plain. x // Copyright y"),
    ] {
        assert_eq!(tidied(library), left);
    }
}

#[test]
fn local_inner_macros_is_spelled_out() {
    let rules = "macro_rules! m { () => { f(n!(), x::o!()) } }";
    assert_eq!(
        tidied(&format!("#[macro_export(local_inner_macros)] {rules}")),
        format!("#[macro_export] {}", rules.replace("n!", "$crate::n!"))
    );
    let plain = format!("#[macro_export] {rules} #[macro_export(local_inner_macros)] m!(n!());");
    assert_eq!(tidied(&plain), plain);
}

#[test]
fn a_call_is_spelled_out_only_if_it_just_imports_from_a_crate() {
    for (output, call, is_spelled_out) in [
        ("use $x::*;", "m!(a);", true),
        ("use $x::*;", "mod inner { m!(a); }", true),
        ("use $x::*;", "m!(module);", false),
        ("use $x::*;", "#[cfg(unix)] m!(a);", false),
        ("use $x::*;", "fn m() { a }", false),
        ("use $x::*;", "macro_rules! m {} m!(a);", false),
        ("use $x::*; struct S;", "m!(a);", false),
        ("use $x::*; ?", "m!(a);", false),
        ("use $crate::$x;", "m!(a);", false),
    ] {
        let main = format!("macro_rules! m {{ ($x:ident) => {{ {output} }} }} {call}");
        let crates = crates_of(&main, &[""]);
        let mut tokens = crates[0].tokens.clone();
        super::spell_out_imports(&mut tokens, &crates[0], &crates);
        let expected = if is_spelled_out { main.replace("m!(a);", "use a::*;") } else { main };
        assert_eq!(render(&tokens), expected);
    }
}
