//! One problem does not depend on the others, or on where its folder lies.

use crate::workspace::{wrong_sum, Outcome, Workspace};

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
fn a_typo_in_a_problems_manifest_is_placed_with_its_folder() {
    let workspace = Workspace::with_sum("doubled");
    workspace.settings("time-limit = 1\ntime-limit = 2");
    let said = ["duplicate key", " doubled/Cargo.toml:"];
    workspace.on_problem("test", &[]).refuses(&said);
    workspace.run_in("doubled", "bundle", &[]).refuses(&said);
    workspace.rename("doubled", "archive/doubled");
    workspace.run("test", &["archive/doubled"]).refuses(&[" archive/doubled/Cargo.toml:"]);
    workspace.edit("archive/doubled/Cargo.toml", "[package]", "[workspace]\n[package]");
    workspace.run("test", &["archive/doubled"]).refuses(&["/archive/doubled/Cargo.toml:"]);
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

#[test]
fn the_manuals_line_lets_cargo_check_an_archive_that_plain_cargo_test_leaves_out() {
    let workspace = Workspace::with_sum("retired");
    workspace.rename("retired", "archive/2026/retired");
    let manual = include_str!("../../../README.md");
    let pattern = manual.split('`').find(|it| it.starts_with("\"archive/")).unwrap();
    workspace.edit("Cargo.toml", "\nmembers = [", &format!("\nmembers = [{pattern}, "));
    let cargo = |dir: &str, command: &str| {
        Outcome::of(workspace.command("cargo").arg(command).current_dir(workspace.root.join(dir)))
    };
    cargo("archive/2026/retired", "check").passes(&["Checking retired"]);
    assert!(!cargo("", "test").passes(&["spare"]).stderr.contains("deps/retired"));
    workspace.run("test", &["archive/2026/retired"]).passes(&["1 of 1"]);
}

#[test]
fn a_copy_of_an_archived_problem_does_not_pass_on_its_cases() {
    let workspace = Workspace::with_sum("shelved");
    workspace.rename("shelved", "archive/2026/shelved");
    for copy in ["twin", "archive/twin"] {
        workspace.copy("archive/2026/shelved", copy);
        workspace.run("test", &[copy]).refuses(&["archive/2026/shelved", "change `name`"]);
    }
    workspace.run("test", &["archive/2026/shelved"]).passes(&["1 of 1"]);
    workspace.write("testdata/twin/own.in", "1 1");
    assert_eq!(workspace.run("test", &["twin"]).verdicts(), "own=--");
}

#[test]
fn a_renamed_problem_runs_its_old_cases_beside_its_new_ones() {
    let workspace = Workspace::with_sum("former");
    workspace.source("main.rs", &wrong_sum());
    workspace.rename("former", "latter");
    workspace.write("testdata/latter/zero.in", "1 0");
    workspace.write("testdata/latter/zero.out", "1");
    let outcome = workspace.run("test", &["latter"]).fails(&["testdata/former count too"]);
    assert_eq!(outcome.verdicts(), "zero=AC former/sample-1=WA");
    workspace.copy("latter", "third");
    workspace.run("test", &["latter"]).passes(&["warning: testdata/former is not run"]);
}

#[test]
fn the_manuals_library_survives_the_archive_and_the_error_names_that_form() {
    let workspace = Workspace::with_sum("moved");
    workspace.library("algo", "", "pub const THREE: u8 = 3;");
    workspace.edit_manifest("cp_io.workspace = true", "algo = { path = '../algo' }");
    workspace.source("main.rs", "fn main() { print!(\"{}\", algo::THREE) }");
    workspace.rename("moved", "archive/moved");
    for script in ["test", "bundle"] {
        workspace
            .run(script, &["archive/moved"])
            .refuses(&["no folder archive/algo", "`algo.workspace = true`"]);
    }
    let mut blocks = include_str!("../../../bundling.md").split("```toml\n").skip(1);
    let mut next_block = || blocks.next().unwrap().split("```").next().unwrap();
    workspace.edit("Cargo.toml", "[workspace.dependencies]\n", next_block());
    workspace.edit(
        "archive/moved/Cargo.toml",
        "[dependencies]\nalgo = { path = '../algo' }",
        next_block(),
    );
    workspace.run("bundle", &["archive/moved"]).passes(&["1 of 1"]);
}

#[test]
fn a_library_that_is_its_own_workspace_loads_or_has_its_typo_named() {
    let workspace = Workspace::with_sum("rooted");
    workspace.edit_manifest("cp_io.workspace = true", "root.path = '../../rooted library/root'");
    workspace.source("main.rs", "fn main() { print!(\"{}\", root::THREE) }");
    let bundle_with = |rest| {
        workspace.library("../rooted library/root", rest, "pub const THREE: u8 = 3;");
        workspace.on_problem("bundle", &[])
    };
    bundle_with("[workspace]\nmembers = ['gone']").passes(&["1 of 1"]);
    bundle_with("[workspace]\noops = ")
        .refuses(&["`root` cannot be loaded: cargo says", "Cargo.toml:5:"]);
}

#[test]
fn a_comment_does_not_make_a_manifest_the_root() {
    let workspace = Workspace::with_sum("remarked");
    workspace.edit_manifest("[dependencies]", "# See [workspace.dependencies].\n[dependencies]");
    workspace.rename("remarked", "archive/remarked");
    workspace.run("test", &["archive/remarked"]).passes(&["1 of 1"]);
}
