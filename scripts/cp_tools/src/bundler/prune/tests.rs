//! Pruning in memory. What stands between « and » must go, and all else must stay.

use crate::bundler::syntax::token::render;
use crate::bundler::tests::crates_of;

#[track_caller]
fn prunes(main: &str, libraries: &[&str]) {
    let whole = Vec::from_iter(libraries.iter().map(|it| it.replace(['«', '»'], "")));
    let mut crates = crates_of(main, &Vec::from_iter(whole.iter().map(String::as_str)));
    super::prune(&mut crates);
    let squeezed = |text: String| String::from_iter(text.split_whitespace());
    assert_eq!(render(&crates[0].tokens), main);
    for (library, marked) in crates[1..].iter().zip(libraries) {
        let kept = marked.split(['«', '»']).step_by(2).collect();
        assert_eq!(squeezed(render(&library.tokens)), squeezed(kept));
    }
}

#[test]
fn the_names_that_went_are_those_of_items() {
    let mut crates = crates_of("use a::kept;", &["pub fn kept() {} fn gone() {} use x::import;"]);
    assert_eq!(Vec::from_iter(super::prune(&mut crates).dropped), ["gone"]);
}

#[test]
fn a_method_a_field_or_a_definition_is_no_path() {
    prunes(
        "use a::*; fn own(s: S) { s.method(); s.field; }",
        &["pub struct S; «pub fn own() {} pub fn method() {} pub fn field() {}»"],
    );
}

#[test]
fn a_later_segment_is_no_path_of_its_own() {
    prunes(
        "use a::*; fn f() { x::first(); m::second::<u8>(); }",
        &["«pub fn first() {} pub fn second() {}» pub mod m { pub fn second() {} }"],
    );
}

#[test]
fn a_function_is_not_the_start_of_a_path() {
    prunes("use a::*; fn f() { m::g() }", &["«pub fn m() {}» pub mod m { pub fn g() {} }"]);
}

#[test]
fn only_a_placeholder_of_a_string_counts() {
    prunes(
        "use a::*; const S: &str = \"A {B_1:3C$} D {E\";",
        &["«pub const A: u8 = 0;» pub const B_1: u8 = 0; pub const C: u8 = 0; «pub const D: u8 = 0; pub const E: u8 = 0;»"],
    );
}

#[test]
fn a_macro_and_a_function_of_one_name_are_apart() {
    let (function, rules) = ("pub fn m() {}", "#[macro_export] macro_rules! m { () => {} }");
    prunes("fn f() { a::m() }", &[&format!("{function} «{rules}»")]);
    prunes("fn f() { a::m!() }", &[&format!("«pub fn n() {{}}» {rules}")]);
}

#[test]
fn a_word_in_a_macro_of_std_is_no_method() {
    prunes("fn f() { print!(a::S, get) }", &["pub struct S; «impl S { fn get() {} }»"]);
}

#[test]
fn an_inherent_impl_is_not_taken_for_a_traits() {
    for header in ["<F: for<'x> Fn()> S<F>", "<F> S<F> where for<'x> F: A", " dyn for<'x> S"] {
        prunes("use a::S;", &[&format!("pub struct S; «impl{header} {{ const C: u8 = 0; }}»")]);
    }
}

#[test]
fn a_generic_traits_impl_loses_the_methods_that_the_trait_does() {
    prunes(
        "use a::T;",
        &["pub trait T<A> { const C: u8; «fn f();» } impl<A: Into<u8>> T<Vec<A>> for u8 { const C: u8 = 0; «fn f() {}» }"],
    );
}

#[test]
fn a_method_waits_for_its_own_trait() {
    prunes(
        "use a::{T, U}; fn g() { 1.f() }",
        &["pub trait T { fn f(); «fn h();» } pub trait U {} «trait V { fn f(); }»
            impl T for u8 { fn f() {} «fn h() {}» } «impl V for u8 { fn f() {} }»"],
    );
}

#[test]
fn an_impl_with_a_macro_in_it_stays_whole() {
    prunes("use a::T;", &["pub trait T { fn f(); «fn g() {}» } impl T for u8 { m!(); fn f() {} }"]);
}

#[test]
fn a_function_inside_a_function_is_no_traits_method() {
    prunes("fn f(_: &dyn a::T) { fn g() {} }", &["pub trait T { «fn f(); fn g();» }"]);
}

#[test]
fn an_impl_waits_for_its_types_and_not_for_its_parameters() {
    for (header, stays) in [
        ("<Gone> From<Gone> for Kept", true),
        ("<A: Into<Vec<Gone>>, Gone> From<Gone> for Kept", true),
        ("<A> From<A> for Kept where A: Into<Gone>", true),
        (" From<<Gone as B>::C> for Kept", true),
        (" From<m!(Gone)> for Kept", true),
        (" From<u8> for (Gone, m!())", true),
        ("<A: B<Gone, Gone>> From<Gone> for Kept", false),
        ("<A: Gone> From<Gone> for Kept", false),
        ("<A> From<A> for self::Gone<m!()>", false),
        (" From<u8> for (Gone, u8)", false),
    ] {
        let items = format!("struct Gone; impl{header} {{}}");
        let items = if stays { items } else { format!("«{items}»") };
        prunes("use a::Kept;", &[&format!("pub struct Kept; {items}")]);
    }
}

#[test]
fn an_impl_for_an_alias_waits_for_what_that_stands_for() {
    prunes(
        "use a::Kept;",
        &["pub struct Kept; «struct Gone; type A<T> = B<T>; type B<T> = Gone<T>; impl Drop for A<u8> {}»
            type C = Kept<u8>; impl Drop for C {}"],
    );
}

#[test]
fn an_impl_stays_where_its_type_is_in_doubt() {
    let two_meanings = "#[cfg(unix)] type A = Gone; #[cfg(windows)] type A = u8; struct Gone;";
    for types in [two_meanings, "type A = B; type B = A;"] {
        prunes("use a;", &[&format!("{types} impl T for A {{}}")]);
    }
}

#[test]
fn a_function_of_a_types_name_leaves_no_doubt() {
    prunes("use a;", &["«struct A {} fn A() {} impl T for A {}»"]);
}

#[test]
fn an_item_inside_a_function_is_seen_only_there() {
    prunes(
        "fn g() { a::f() }",
        &["pub fn f() { let _ = 1; use m::inner; struct S; inner(); h() } fn h() { other() }
            mod m { pub fn inner() {} pub fn other() {} } fn other() { use self::m::other as _; }
            «fn unused() { struct Local; impl Drop for Local {} }»"],
    );
    prunes(
        "fn g() { a::f() }",
        &["pub fn f() { name() } «fn unused() { use m::name; } mod m { pub fn name() {} }»"],
    );
}

#[test]
fn an_impl_in_a_type_or_in_a_macros_rules_is_no_item() {
    prunes("use a;", &["«fn f(_: u8) -> impl Copy { 1 } fn g() { macro_rules! m { () => { impl T for u8 {} } } }»"]);
}

#[test]
fn a_word_that_is_also_a_macros_name_is_no_call() {
    prunes(
        "use a;",
        &["«macro_rules! m { ($($t:tt)*) => { impl T for u8 {} } } fn f() { m; (1) }»"],
    );
}

#[test]
fn code_that_is_not_understood_stays_with_its_module() {
    prunes(
        "use a::{m, n::one};",
        &["pub mod m { foreign!(needed); fn needed() {} «fn other() {}» }
            pub mod n { extern \"C\" { fn one(); } } «mod o { foreign!(); extern \"C\" { fn two(); } }»"],
    );
}

#[test]
fn a_known_macro_that_is_not_understood_keeps_what_it_is_given() {
    prunes("use a;", &["mod far { macro_rules! m { (x) => {} } m!(given); fn given() {} }"]);
}

#[test]
fn a_bare_call_expands_the_crates_own_macro_and_a_path_any() {
    let other = "#[macro_export] macro_rules! m { () => { impl T for u8 {} } }";
    let own = "macro_rules! m { () => { struct S; } }";
    prunes("use a;", &[&format!("«{own} m!();»"), &format!("«{other}»")]);
    prunes("use a;", &[&format!("«{own}» b::m!();"), other]);
}

#[test]
fn a_call_expands_the_macro_of_its_own_file() {
    let mut crates = crates_of("use a;", &["mod far {} macro_rules! m { () => {} } m!();"]);
    let far = "macro_rules! m { () => { impl T for u8 {} } }";
    crates[1].tokens[2].inner = crate::bundler::syntax::lexer::lex(far, "far.rs").unwrap();
    super::prune(&mut crates);
    assert_eq!(render(&crates[1].tokens).trim(), "");
}

#[test]
fn each_call_has_its_own_bound_on_expansions() {
    let calls = "m!();".repeat(300);
    prunes(
        "use a;",
        &[&format!(
            "«macro_rules! m {{ () => {{ n!(); }} }} macro_rules! n {{ () => {{}} }} {calls}»"
        )],
    );
}

#[test]
fn a_macro_without_an_import_is_the_nearest_or_else_a_librarys() {
    prunes(
        "fn g() { a::near::f(); a::far::f(); exported!(); function!() }",
        &[
            "pub mod near { macro_rules! m { () => {} } pub fn f() { m!() } }
            mod macros { «macro_rules! m { () => {} }» macro_rules! n { () => {} } }
            pub mod far { pub fn f() { n!() } } #[macro_export] macro_rules! exported { () => {} }
            «pub fn function() {}»",
            "«#[macro_export] macro_rules! n { () => {} }»",
        ],
    );
}

#[test]
fn dollar_crate_is_the_macros_own_crate() {
    prunes(
        "fn g() { a::m!(x) }",
        &["#[macro_export] macro_rules! m { ($x:ident) => { $crate::f($x); crate::g(); $x::h() } }
            pub fn f() {} «pub fn g() {} pub fn h() {}»"],
    );
}

#[test]
fn a_crate_is_found_under_its_alias() {
    prunes(
        "extern crate a as alias; mod m { use alias::f; }",
        &["extern crate self as me; pub fn f() { n::g() } mod n { pub fn g() { me::h() } } fn h() {} «fn i() {}»"],
    );
}

#[test]
fn an_import_that_may_be_a_trait_stays_where_code_does() {
    prunes(
        "use a::m::f;",
        &["pub mod m { use std::io::{Read, Write «, stdin»}; «use super::Ours;» pub fn f() {} }
            «struct Ours; mod n { use std::io::Read; }»"],
    );
}

#[test]
fn an_import_from_std_may_be_a_trait_even_if_a_module_of_ours_has_the_same_path() {
    prunes(
        "use a::f;",
        &["use ::core::fmt::Write; pub fn f() {} «mod core { pub mod fmt { pub struct Write; } }»"],
    );
}

#[test]
fn an_import_stays_whose_name_nothing_of_ours_explains() {
    prunes("use a::m::f;", &["pub mod m { use std::mem; use super::n::made; pub fn f() { mem::swap(made) } } mod n {}"]);
}

#[test]
fn a_private_glob_serves_only_those_inside() {
    prunes(
        "use a::{inner::child::f, outer::*}; fn h() { g() }",
        &["pub mod inner { use crate::one::*; pub mod child { use super::*; pub fn f() { g() } } }
            mod one { pub fn g() {} } pub mod outer { «use crate::two::*;» } «mod two { pub fn g() {} }»"],
    );
}

#[test]
fn a_glob_does_not_show_what_is_private_or_what_is_around_it() {
    prunes(
        "use a::m::f;",
        &["pub mod m { use crate::n::*; pub fn f() { private(); around(); public() } }
            mod n { «fn private() {}» pub fn public() {} } «pub fn around() {}»"],
    );
}

#[test]
fn super_and_self_name_modules() {
    prunes(
        "use a::m::f;",
        &["pub mod m { pub fn f() { super::g(); self::h() } «fn g() {}» fn h() {} } fn g() {} «fn h() {}»"],
    );
}

#[test]
fn an_active_attribute_keeps_its_item_but_not_a_macro_that_holds_it() {
    prunes(
        "use a;",
        &["mod m { #[used] static A: u8 = 0; «fn f() {}» } «macro_rules! n { () => { #[used] } }»"],
    );
}

#[test]
fn extern_crate_in_a_module_leads_its_paths() {
    prunes(
        "use a::m::f;",
        &["pub mod m { extern crate b as c; pub fn f() { c::g() } }", "pub fn g() {}"],
    );
}

#[test]
fn a_librarys_import_keeps_only_the_meaning_that_is_used() {
    prunes(
        "fn g() { a::f() }",
        &[
            "use b::m; pub fn f() { m() }",
            "pub fn m() {} «#[macro_export] macro_rules! m { () => {} }»",
        ],
    );
}

#[test]
fn a_constructor_may_settle_its_types_arguments() {
    for header in ["Graph<Edge>", "Alias"] {
        let alias = if header == "Alias" { "type Alias = Graph<Edge>;" } else { "" };
        let types = format!("pub struct Graph<E>(E); struct Edge; {alias}");
        prunes(
            "use a::*; fn f() { Graph::new() }",
            &[&format!("{types} impl {header} {{ fn new() {{}} }}")],
        );
    }
}
