//! A library of another edition passes, gets a warning or is refused.

use super::{with_algo, Project};

fn in_editions(theirs: &str, ours: &str, algo: &str) -> Project {
    with_algo(algo, "use algo::used; fn main() {}").edition("algo", theirs).edition("app", ours)
}

#[track_caller]
fn warnings(project: &Project) -> String {
    project.try_bundle().unwrap().warnings.join("\n")
}

#[test]
fn an_ordinary_warning_is_no_change() {
    let algo = "#[macro_export] macro_rules! read { () => { let idle = 1; }; }";
    let project = with_algo(algo, "fn main() { algo::read!(); }").edition("algo", "2018");
    assert_eq!(warnings(&project), "");
}

#[test]
fn an_unsafe_function_needs_no_unsafe_block() {
    let algo = "pub unsafe fn used(p: *const u8) -> u8 { *p }";
    assert_eq!(warnings(&in_editions("2021", "2024", algo)), "");
}

#[test]
fn an_order_of_drops_that_may_change_gets_a_warning() {
    let algo = "pub fn used<I: Iterator>(items: I) -> bool {\nlet mut iter = items;
        if let Some(x) = iter.next() { true } else { false } }";
    let locked = "pub fn used(cell: &std::cell::RefCell<Option<u8>>) {\n
        if let Some(_) = *cell.borrow() {} else { cell.take(); }; }";
    for (algo, theirs, ours) in
        [(algo, "2021", "2024"), (algo, "2024", "2021"), (locked, "2024", "2021")]
    {
        let warnings = warnings(&in_editions(theirs, ours, algo));
        let start = format!(
            "`algo` is in edition {theirs} and the bundle in {ours}, which may matter at algo/src/lib.rs:3: "
        );
        assert!(warnings.starts_with(&start), "{warnings}");
    }
}

#[test]
fn a_refusal_gives_the_librarys_file_and_line() {
    for (theirs, ours, code) in [
        ("2018", "2021", "[1].into_iter();"),
        ("2018", "2021", "let _: &Send = &1;"),
        ("2018", "2021", "let 0...255 = 1_u8;"),
        ("2021", "2024", "Box::<[u8]>::from([1]).into_iter();"),
        ("2021", "2024", "let gen = 1;"),
        ("2021", "2024", "extern \"C\" {}"),
        ("2021", "2024", "#[no_mangle] fn f() {}"),
        ("2021", "2024", "let (mut a,) = &(1,);"),
        ("2021", "2024", "std::env::remove_var(\"A\");"),
        ("2021", "2018", "u8::try_from(1);"),
    ] {
        let part = format!("/// Doc.\nfn doomed() {{}}\npub fn used() {{\n    {code}\n}}");
        let project = in_editions(theirs, ours, "mod part; pub use part::used;");
        project.file("algo/src/part.rs", &part).is_refused(&format!(
            "`algo` is in edition {theirs} and the bundle in {ours}, which matters at algo/src/part.rs:4, `{code}`: "
        ));
    }
}

fn with_newer_dependency(own_code: &str, its_code: &str) -> Project {
    let newer = format!(
        "pub mod inner {{ pub fn get() {{ {its_code} super::root() }} }} fn root() {{ {its_code} }}"
    );
    in_editions("2018", "2021", &format!("pub fn used() {{ newer::inner::get(); {own_code} }}"))
        .manifest("algo", "newer.path = '../newer'")
        .library("newer", "", &newer)
}

#[test]
fn a_newer_dependency_is_no_change_and_hides_none() {
    let try_from = "u8::try_from(1_u16);";
    assert_eq!(warnings(&with_newer_dependency("", try_from)), "");
    with_newer_dependency("[1].into_iter();", try_from).is_refused("`algo` is in edition 2018");
}

#[test]
fn a_check_that_cannot_finish_says_so() {
    let by_value = with_newer_dependency("", "let _: Option<u8> = [1].into_iter().next();");
    let typo = in_editions("2024", "2021", "pub fn used() { typo }");
    for (project, file) in [(by_value, "newer"), (typo, "algo")] {
        let warnings = warnings(&project);
        assert!(warnings.contains("could not be checked"), "{warnings}");
        assert!(warnings.contains(&format!("because of {file}/src/lib.rs:1: ")), "{warnings}");
    }
}

#[test]
fn a_static_mut_is_refused_only_where_the_bundle_cannot_allow_it() {
    let algo = "pub static mut ALL: Vec<u8> = Vec::new(); pub fn used() { unsafe { ALL.push(1) } }
        #[macro_export] macro_rules! push { () => { unsafe { $crate::ALL.push(1) } }; }";
    assert_eq!(warnings(&in_editions("2021", "2024", algo)), "");
    assert!(!in_editions("2024", "2024", algo)
        .bundles_without_doomed()
        .contains("static_mut_refs"));
    let calls_it = with_algo(algo, "fn main() { algo::push!() }").edition("app", "2024");
    calls_it.is_refused("`algo` is in edition 2021");
}

#[test]
fn a_borrow_that_only_2024_ends_before_else_is_refused_in_an_older_bundle() {
    let algo = "pub fn used(m: &std::cell::RefCell<Vec<u8>>) -> u8 {
        if let Some(&v) = m.borrow().first() { v } else { m.borrow_mut().push(6); 6 } }";
    in_editions("2024", "2021", algo).is_refused("`algo` is in edition 2024 and the bundle in 2021, which matters at algo/src/lib.rs:2: the borrow");
    for (theirs, ours) in [("2024", "2024"), ("2021", "2021"), ("2021", "2024")] {
        in_editions(theirs, ours, algo).bundles_without_doomed();
    }
    let pruned = algo.replace("used", "doomed") + " pub fn used() {}";
    in_editions("2024", "2021", &pruned).bundles_without_doomed();
}
