//! The shapes of Rust that the stages rely on, each beside what only looks like it.

use super::cfg::{self, Unwanted};
use super::lexer::lex;
use super::token::{remove, remove_with_comments, render};
use super::*;

fn tokens(text: &str) -> Vec<Token> {
    lex(text, "a.rs").unwrap()
}

fn position(tokens: &[Token], text: &str) -> usize {
    tokens.iter().rposition(|token| token.text == text).unwrap()
}

#[test]
fn the_first_token_has_its_kind_and_its_length() {
    for (source, kind, text) in [
        ("#!/bin/run\na", Kind::Word, "a"),
        ("#! [a]", Kind::Mark, "#"),
        ("_a1é€\u{a0}b", Kind::Word, "_a1é€"),
        ("a-b", Kind::Word, "a"),
        ("r#fn a", Kind::Word, "r#fn"),
        ("r##a", Kind::Word, "r"),
        ("r a", Kind::Word, "r"),
        ("r#\"a\"b\"# c", Kind::Literal, "r#\"a\"b\"#"),
        ("br\"\\\" c", Kind::Literal, "br\"\\\""),
        ("\"a\\\"\\\\\" b", Kind::Literal, "\"a\\\"\\\\\""),
        ("'é' b", Kind::Literal, "'é'"),
        ("'\\'' b", Kind::Literal, "'\\''"),
        ("'abc b", Kind::Lifetime, "'abc"),
        ("1_u8.a", Kind::Literal, "1_u8"),
        ("::a", Kind::Mark, "::"),
        ("->a", Kind::Mark, "->"),
        ("...", Kind::Mark, ".."),
        ("<<", Kind::Mark, "<"),
        ("/// a\nb", Kind::OuterDoc, "/// a"),
        ("/** a */b", Kind::OuterDoc, "/** a */"),
        ("//! a\nb", Kind::InnerDoc, "//! a"),
        ("/*! a /* b */ c */d", Kind::InnerDoc, "/*! a /* b */ c */"),
        ("//// a\n/**/ /*** b */ /*/*/**/*/*/ c", Kind::Word, "c"),
    ] {
        let first = &tokens(source)[0];
        assert_eq!((first.kind, &*first.text), (kind, text), "{source}");
    }
}

#[test]
fn brackets_may_be_five_hundred_deep() {
    assert!(lex(&format!("{}{}", "(".repeat(500), ")".repeat(500)), "").is_ok());
}

#[test]
fn an_item_has_its_end_its_keyword_and_its_name() {
    for (source, expected) in [
        ("/// Doc.\n#[a] #[b] pub(crate) fn f() -> A<{ 1 }> {}", Some("fn f")),
        ("pub const unsafe extern \"C\" fn f();", Some("fn f")),
        ("extern fn f() {}", Some("fn f")),
        ("async fn r#f() {}", Some("fn f")),
        ("unsafe impl A for B {}", Some("impl A")),
        ("extern \"C\" {}", Some("extern \"C\"")),
        ("extern crate a;", Some("extern crate")),
        ("struct S(u8);", Some("struct S")),
        ("const A: B = B {};", Some("const A")),
        ("static mut A: B = B {};", Some("static A")),
        ("use a::{};", Some("use a")),
        ("macro_rules! m {}", Some("macro_rules m")),
        ("a::m!();", Some("m !")),
        ("a::b::m! {}", Some("m !")),
        ("union.a();", None),
        ("fn(u8);", None),
        ("const { 1 };", None),
        ("a fn f() {}", None),
        ("!(a);", None),
        ("a != (b);", None),
    ] {
        let list = tokens(&format!("{source} struct Next;"));
        let found = items::item_at(&list, 0).map(|item| {
            assert_eq!(render(&list[item.range.clone()]), source);
            assert_eq!(item.is_macro_call, item.name(&list) == "!", "{source}");
            format!("{} {}", list.text(item.keyword), item.name(&list))
        });
        assert_eq!(found.as_deref(), expected, "{source}");
    }
}

#[test]
fn what_follows_the_items_is_returned() {
    let list = tokens("//! Doc.\n#![a] #![b] fn f() {} m!(); ? fn g() {}");
    let (items, unknown) = items::split(&list);
    assert_eq!((items.len(), &*render(unknown)), (2, " ? fn g() {}"));
    assert_eq!(Vec::from_iter(items::inner_attributes(&list).map(render)), ["a]", "b]"]);
}

#[test]
fn an_item_starts_at_its_first_doc_or_attribute() {
    for own in ["", "pub", "pub(crate)", "#[a] /// Doc.\n/// More.\n#[b] pub", "/// Doc.\n"] {
        for other in ["", "a; b[0];"] {
            let list = tokens(&format!("{other}{own} mod m;"));
            assert_eq!(render(&list[..item_start(&list, position(&list, "mod"))]), other, "{own}");
        }
    }
}

#[test]
fn an_attribute_needs_both_its_marks() {
    for (source, inside) in [("#[a]", Some("a]")), ("#(a)", None), ("b[a]", None)] {
        assert_eq!(attribute(&tokens(source), 0).map(render).as_deref(), inside);
    }
}

#[test]
fn a_call_of_a_macro_is_a_name_a_bang_and_a_group() {
    for (source, is_call, is_bare) in [
        ("m!()", true, true),
        ("a; b; m![]", true, true),
        ("a::m!()", true, false),
        ("$m!()", true, false),
        ("m != ()", false, false),
        ("m!a", false, false),
        ("m.a()", false, false),
    ] {
        let list = tokens(source);
        let at = position(&list, "m");
        assert_eq!((calls_macro(&list, at), calls_bare_macro(&list, at)), (is_call, is_bare));
    }
    assert!(!calls_macro(&tokens("if !(a)"), 0));
}

#[test]
fn only_a_definition_has_rules() {
    let list = tokens("macro_rules! m { a } macro_rules! $n b; #[macro_export] n! { c }");
    let definitions = macro_definitions(&list);
    let found = definitions.iter().map(|it| (&*it.name.text, render(it.rules)));
    assert_eq!(Vec::from_iter(found), [("m", " a }".into())]);
    assert!(!(0..list.len()).any(|at| is_exported_macro_body(&list, at)));
}

#[test]
fn rules_without_a_name_export_nothing() {
    assert!(!is_exported_macro_body(&tokens("macro_rules! {}"), 2));
}

#[test]
fn a_passed_word_stands_alone() {
    let list = tokens("x; m!(a, b::c, (d), $e, fn); n!(f); m(g)");
    assert_eq!(passed_words(&list, &|name| name == "m"), ["a", "d"]);
}

#[test]
fn a_path_starts_with_its_first_name() {
    let list = tokens("use a; extern crate b; x; c::d::e; ::f::g; h::<u8>; $i::j; k.l; m:: n");
    assert_eq!(Vec::from_iter(path_starts(&list).into_keys()), ["a", "b", "c", "f", "m"]);
}

#[test]
fn code_that_is_switched_off_is_not_walked() {
    let list = tokens(
        "a; #[cfg(test)] fn b<B, C>() {} c; #[cfg(test)] d, e #[cfg(test)] if f {} g #[cfg(test)] h",
    );
    let seen = String::from_iter(cfg::walk_live(&list).map(|(list, index)| list.text(index)));
    assert_eq!(seen, "a;c;eg");
}

#[test]
fn a_condition_is_off_only_if_it_can_never_hold() {
    for (attribute, is_off) in [
        ("cfg(test)", true),
        ("cfg(false)", true),
        ("cfg(feature = \"a\")", true),
        ("cfg(any())", true),
        ("cfg(any(test, false,))", true),
        ("cfg(all(unix, test))", true),
        ("cfg(not(all()))", true),
        ("cfg(not(any(unix, not(test))))", true),
        ("cfg(test = \"a\")", false),
        ("cfg(unix)", false),
        ("cfg(not(unix))", false),
        ("cfg(not(test))", false),
        ("cfg(any(unix, test))", false),
        ("cfg[test]", false),
        ("other(test)", false),
    ] {
        assert_eq!(cfg::is_off(&tokens(attribute), "cfg"), is_off, "{attribute}");
    }
}

#[test]
fn only_whole_items_are_stripped() {
    let stripped = |source: &str, unwanted| {
        let mut list = tokens(source);
        cfg::strip(&mut list, unwanted);
        render(&list)
    };
    for (source, left) in [
        ("#![a] #[test] fn f() {}", "#![a]"),
        ("#[cfg(test)] m!(); mod a { #[cfg(test)] m!(); }", "mod a { }"),
        ("mod a { #![cfg(test)] }", ""),
    ] {
        assert_eq!(stripped(source, Unwanted::Tests), left);
    }
    for source in [
        "fn f() { #[cfg(test)] m!(); }",
        "fn f() { #![cfg(test)] }",
        "m! { #[cfg(test)] fn f() {} }",
        "fn f<#[cfg(test)] const N: u8>() {} use a;",
        "#[cfg(false)] fn f() {}",
    ] {
        assert_eq!(stripped(source, Unwanted::Tests), source);
    }
    assert_eq!(stripped("#[cfg(false)] fn f() {}", Unwanted::AllThatIsOff), "");
}

#[test]
fn a_test_of_a_feature_that_is_on_always_holds() {
    for (source, fixed) in [
        ("a(feature = \"on\", b, feature = \"on\")", "a(all(), b, all())"),
        ("a(feature = \"off\", other = \"on\", other = $b)", ""),
        ("{ feature = \"on\"; } let feature = \"on\"", ""),
        ("#[macro_export] macro_rules! m { (feature = \"on\") }", ""),
    ] {
        let mut list = tokens(source);
        let first = cfg::fix_features(&mut list, &["on".into()].into()).unwrap();
        assert_eq!(first.is_some(), !fixed.is_empty(), "{source}");
        assert_eq!(render(&list), if fixed.is_empty() { source } else { fixed });
    }
}

#[test]
fn the_opposite_of_a_feature_that_is_on_is_off() {
    let mut attribute = tokens("cfg(not(feature = \"on\"))");
    cfg::fix_features(&mut attribute, &["on".into()].into()).unwrap();
    assert!(cfg::is_off(&attribute, "cfg"));
}

fn imports_in(tree: &str) -> Vec<imports::Import> {
    imports::declared_at(&tokens(&format!("use {tree}")), 0)
}

#[test]
fn an_import_has_a_path_and_a_name() {
    let list =
        tokens("use {::a::{self as b, r#c::*}, self::d, $crate::e as r#f, core::g::{}}; use h;");
    let described = |it: &imports::Import| {
        let name = if let imports::Name::Word(name) = it.name() { name } else { "*" };
        format!("{name}={}", Vec::from_iter(it.path().map(imports::Segment::name)).join("/"))
    };
    let found = Vec::from_iter(imports::declared_at(&list, 0).iter().map(described));
    assert_eq!(found, ["b=a", "*=a/c", "d=self/d", "f=crate/e"]);
    let is_from_std = |source| imports_in(source)[0].is_from_std();
    assert_eq!(["::core::a;", "a::std;"].map(is_from_std), [true, false]);
}

#[test]
fn imports_are_written_with_their_shared_start_once() {
    for tree in [
        "a",
        "::a::b as c",
        "a::b::{c, d::*}",
        "a::{b, b::c}",
        "a::{b::c, b}",
        "a::{self}",
        "a::{self as b, c::{self as d}}",
        "{a::c, b::c}",
        "a::{b, c::{self, d}, e::f}",
    ] {
        assert_eq!(imports::write(&Vec::from_iter(&imports_in(tree)), &|_| true), tree);
    }
}

#[test]
fn imports_are_written_without_needless_braces() {
    for (tree, plain) in [
        ("a::{self}", "a"),
        ("a::{selfish}", "a::selfish"),
        ("a::{self, c::{self as d}}", "a::{self, c as d}"),
    ] {
        let imports = imports_in(tree);
        assert_eq!(imports::write(&Vec::from_iter(&imports), &|_| false), plain);
    }
}

#[test]
fn a_binding_is_a_name_that_could_start_a_path() {
    let list = tokens("x; mod a { struct B; use c; use d::e; } fn f() {} extern crate g as h;");
    assert_eq!(Vec::from_iter(imports::all_bindings(&list)), ["B", "a", "e", "h"]);
}

#[test]
fn an_alias_is_another_name_for_a_crate() {
    let main = "extern crate a as a; extern crate b as c; extern crate self as d;";
    let crates = crate::bundler::tests::crates_of(main, &["", ""]);
    assert_eq!(crates[0].aliases(0), [("c".into(), 2), ("d".into(), 0)]);
}

#[test]
fn a_removal_closes_its_gap() {
    for (source, plain, with_comments) in [
        ("a  x b", "a  b", "a\n b"),
        ("a\n  x\n", "a\n", "a\n"),
        ("a // 1\n// 2\nx // 3\n", "a // 1\n// 2\n// 3\n", "a // 1\n"),
        ("a /* 1\n */ x\n\nb", "a /* 1\n */ b", "a\n\nb"),
        ("// 1\nx\n\nb", "// 1\nb", "\nb"),
        ("x\nb", "b", "\nb"),
    ] {
        let after = |removal: fn(&mut Vec<Token>, std::ops::Range<usize>)| {
            let mut list = tokens(source);
            let at = position(&list, "x");
            removal(&mut list, at..at + 1);
            render(&list)
        };
        assert_eq!([after(remove), after(remove_with_comments)], [plain, with_comments]);
    }
}
