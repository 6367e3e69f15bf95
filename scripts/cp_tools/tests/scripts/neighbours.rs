//! One problem does not depend on the others, or on where its folder lies.

use crate::workspace::{wrong_sum, Workspace};

fn goes_on_with_one_line(workspace: &Workspace) {
    let notes = workspace.on_problem("test", &[]).passes(&["1 of 1"]).stderr;
    assert!(notes.starts_with("note: ") && notes.lines().count() == 1, "{notes}");
}

#[test]
fn a_typo_in_another_manifest_stops_only_that_problem() {
    let workspace = Workspace::with_sum("unharmed");
    workspace.library("algo", "", "pub const THREE: u8 = 3;");
    workspace.edit_manifest("cp_io.workspace = true", "algo.path = '../algo'");
    workspace.source("main.rs", "fn main() { print!(\"{}\", algo::THREE) }");
    workspace.library("faulty", "oops = ", "");
    goes_on_with_one_line(&workspace);
    workspace.run("test", &["faulty"]).refuses(&["cargo says", "Cargo.toml:"]);
    workspace.run("new", &["next"]).passes(&["Created next"]);
}

#[test]
fn a_library_that_only_another_problem_misses_stops_nothing() {
    let workspace = Workspace::with_sum("current");
    workspace.library("old", "[dependencies]\ngone.path = '../../gone'", "");
    goes_on_with_one_line(&workspace);
}

#[test]
fn a_copy_is_told_what_to_rename_and_the_original_goes_on() {
    let workspace = Workspace::with_sum("original");
    workspace.copy("original", "copy");
    goes_on_with_one_line(&workspace);
    workspace
        .run("bundle", &["copy"])
        .refuses(&["change `name` in copy/Cargo.toml", "testdata/copy"]);
}

#[test]
fn an_archived_problem_keeps_its_cases() {
    let workspace = Workspace::with_sum("archived");
    workspace.rename("archived", "archive/archived");
    workspace.run("test", &["archive/archived"]).passes(&["1 of 1"]);
    workspace.write("archive/archived/src/main.rs", &wrong_sum());
    workspace.run_in("archive/archived", "bundle", &[]).refuses(&["(WA)"]);
}
