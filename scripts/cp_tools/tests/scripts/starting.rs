//! `new.sh` by name, and a workspace that changes over time.

use crate::workspace::{Outcome, Workspace, SUM};
use std::fs;

const DEFAULT_MEMBERS: &str = "default-members = [\"*/src/..\"]";

#[test]
fn an_untouched_problem_passes_nothing() {
    let workspace = Workspace::new("untouched");
    assert!(workspace.read("untouched/README.md").contains("https://example.org/a"));
    workspace.cargo_test().fails(&["no cases"]);
    workspace.on_problem("test", &[]).refuses(&["no cases"]);
    workspace.case("sample-1", "1 2\n", "3\n");
    workspace.on_problem("test", &[]).fails(&["1 of 1 cases failed"]);
}

#[test]
fn a_mistake_in_the_manifest_is_named_in_one_line() {
    let workspace = Workspace::new("mistyped");
    workspace.settings("timelimit = 1");
    workspace.on_problem("test", &[]).refuses(&["mistyped/Cargo.toml: timelimit is unknown"]);
    workspace.settings("time-limit = ");
    let message = workspace.on_problem("test", &[]).fails(&["cargo says", "Cargo.toml:"]).stderr;
    assert_eq!(message.lines().count(), 1, "{message}");
}

#[test]
fn several_names_make_several_problems() {
    let workspace = Workspace::empty("several");
    let words = [
        "a",
        "1352A",
        "example.org/x",
        "C",
        "https://atcoder.jp/contests/abc1/tasks/abc1_a",
        "https://cses.fi/problemset/task/7",
    ];
    workspace.run("new", &words).passes(&["Created a\nCreated p1352a\nCreated c\nCreated cses7\n"]);
    assert!(workspace.read("p1352a/README.md").contains("example.org/x"));
    assert!(workspace.read("c/README.md").contains("abc1_a"));
}

#[test]
fn a_link_gives_the_crate_its_site_and_its_judges_edition() {
    let workspace = Workspace::empty("dated");
    let links =
        ["new", "atcoder.jp/contests/a/tasks/a", "old", "https://cses.fi/problemset/task/7"];
    workspace.run("new", &[&links[..], &["usual"]].concat()).passes(&[]);
    assert!(workspace.read("old/Cargo.toml").contains("judge]\nsite = \"cses\"\n"));
    assert!(!workspace.read("usual/Cargo.toml").contains("\nsite"));
    // Cargo and editors know nothing of the site, and go by these lines.
    assert!(workspace.read("new/Cargo.toml").contains("\nedition = \"2024\""));
    assert!(workspace.read("old/Cargo.toml").contains("\nedition.workspace = true"));
    for (main, refusing) in [("let gen = 6;", Some("new")), ("u8::try_from(6u32).unwrap();", None)]
    {
        for name in ["new", "old", "usual"] {
            workspace.write(&format!("{name}/src/main.rs"), &format!("fn main() {{ {main} }}"));
            let is_handed_out = workspace.run("bundle", &[name]).success;
            assert_eq!(is_handed_out, Some(name) != refusing, "{name} {main}");
        }
    }
    workspace.run("new", &["https://usaco.org/index.php?cpid=575"]).passes(&["takes no Rust"]);
}

#[test]
fn both_templates_build_without_warnings_in_every_edition() {
    let workspace = Workspace::new("templated");
    for (template, answer) in
        [("template", "unsolved: [5]"), ("template.interactive", "? 1\n! unsolved: 5")]
    {
        let main = workspace.read(&format!("scripts/{template}/src/main.rs.tpl"));
        workspace.source("main.rs", &main.replace("{{count_of_tests}}", "let tests = 1;"));
        workspace.case("sample-1", "1 5", answer);
        for edition in ["2018", "2021", "2024"] {
            workspace.write("templated/Cargo.toml", &format!(
                "[package]\nname = 'templated'\nedition = '{edition}'\n[dependencies]\ncp_io.workspace = true"
            ));
            assert_eq!(workspace.on_problem("test", &[]).passes(&["1 of 1"]).stderr, "");
        }
    }
}

#[test]
fn the_template_has_the_markers_and_is_one_edit_away_from_many_tests() {
    let workspace = Workspace::new("many");
    let main = workspace.read("many/src/main.rs");
    let line = main.lines().find(|line| line.contains("replace this line with: ")).unwrap();
    let many = main.replace(line, line.split_once("with: ").unwrap().1);
    workspace.source("main.rs", &many.replace("[i64; n]", "[Usize1; n]"));
    workspace.case("sample-1", "2\n1 5\n2 6 7\n", "unsolved: [4]\nunsolved: [5, 6]\n");
    workspace.on_problem("test", &[]).passes(&["1 of 1"]);
}

#[test]
fn a_bad_name_leaves_nothing() {
    let workspace = Workspace::new("taken");
    let state = || (workspace.read("Cargo.toml"), fs::read_dir(&workspace.root).unwrap().count());
    let before = state();
    for name in ["taken", "TAKEN", "scripts", "spare"] {
        workspace.run("new", &["fine", name]).refuses(&["already exists"]);
    }
    for name in ["", "é", "../a", "fn", "test", "src", "assert_cmd", "cp-tools", "com1", "LPT9"] {
        workspace.run("new", &[name]).refuses(&["invalid name"]);
    }
    workspace.run("new", &["a", "A"]).refuses(&["given twice"]);
    fs::write(workspace.root.join("scripts/template/zz.tpl"), b"\xff").unwrap();
    workspace.run("new", &["halfway"]).refuses(&["not UTF-8"]);
    assert_eq!(state(), before);
}

#[test]
fn only_a_problems_own_folder_stands_for_its_name() {
    let workspace = Workspace::with_sum("entered");
    workspace.run_in("entered", "bundle", &["--no-verify"]).passes(&[SUM]);
    workspace.run_in("entered", "bundle", &["typo"]).refuses(&["unexpected argument \"typo\""]);
    workspace.run_in("scripts", "test", &[]).refuses(&["name a problem"]);
}

#[test]
fn folders_can_be_renamed_and_deleted() {
    let workspace = Workspace::with_sum("lasting");
    workspace.run("new", &["doomed"]).passes(&[]);
    fs::remove_dir_all(workspace.root.join("doomed")).unwrap();
    fs::rename(workspace.root.join("lasting"), workspace.root.join("renamed")).unwrap();
    workspace.run_in("renamed/src", "test", &["sample-1"]).passes(&["1 of 1"]);
    fs::remove_dir_all(workspace.root.join("testdata/lasting")).unwrap();
    workspace.run("new", &["lasting"]).refuses(&["lasting already exists, in renamed"]);
}

#[test]
fn a_local_template_is_laid_over_the_usual_one() {
    let workspace = Workspace::empty("personal");
    workspace.write("scripts/template.local/src/main.rs", "// {{name}}, my way");
    workspace.write("scripts/template.local/notes/.{{name}}.txt", "");
    workspace.run("new", &["mine"]).passes(&[]);
    assert_eq!(workspace.read("mine/src/main.rs"), "// mine, my way");
    assert!(["notes/.mine.txt", "tests/cases.rs"].iter().all(|it| workspace
        .root
        .join("mine")
        .join(it)
        .exists()));
}

#[test]
fn a_fault_in_a_local_template_is_laid_at_its_file() {
    let workspace = Workspace::empty("mistemplated");
    let manifest = workspace.read("scripts/template/Cargo.toml.tpl");
    let general = "scripts/template.local/Cargo.toml.tpl";
    let particular = "scripts/template.local.cses/Cargo.toml";
    workspace.write(general, &manifest.replace("time-limit", "timelimit"));
    workspace.write(particular, "faulty");
    let refusal = format!("cannot create cses7 from the template {particular}: cargo says");
    workspace.run("new", &["https://cses.fi/problemset/task/7"]).refuses(&[&refusal]);
    let origin = format!("/Cargo.toml was made from the template {general}");
    workspace.run("new", &["unset"]).passes(&[&origin, "timelimit is unknown"]);
    workspace.write(general, &manifest);
    assert_eq!(workspace.run("new", &["sound"]).passes(&[]).stderr, "");
    workspace.write(general, &manifest.replace("{{name}}", "sound"));
    workspace.run("new", &["twin"]).passes(&[&origin, "two packages named"]);
}

#[test]
fn a_local_templates_repository_stays_behind() {
    let workspace = Workspace::empty("versioned");
    for file in [".git/HEAD", "lib/.git", ".gitignore"] {
        workspace.write(&format!("scripts/template.local/{file}"), "");
    }
    workspace.run("new", &["mine"]).passes(&[]);
    let exists = |file| workspace.root.join("mine").join(file).exists();
    assert_eq!([".git", "lib/.git", ".gitignore"].map(exists), [false, false, true]);
}

#[test]
fn the_cases_of_a_deleted_problem_are_taken_over_but_not_those_of_an_archived_one() {
    let workspace = Workspace::with_sum("reborn");
    workspace.rename("reborn", "archive/reborn");
    workspace.run("new", &["reborn"]).refuses(&["reborn already exists, in archive/reborn"]);
    fs::remove_dir_all(workspace.root.join("archive")).unwrap();
    workspace.write("scripts/template.local/Cargo.toml", "faulty");
    workspace.run("new", &["reborn"]).refuses(&["cargo says"]);
    fs::remove_dir_all(workspace.root.join("scripts/template.local")).unwrap();
    workspace.run("new", &["reborn"]).passes(&["takes over the cases in testdata/reborn"]);
    assert_eq!(workspace.read("testdata/reborn/sample-1.in"), "1 2\n");
}

#[test]
fn what_an_interrupted_run_has_left_is_cleared_away() {
    let workspace = Workspace::empty("leftover");
    workspace.write(".new-problem/crate/half.rs", "");
    workspace.run("new", &["next"]).passes(&[]);
    assert!(![".new-problem", "next/half.rs"].iter().any(|it| workspace.root.join(it).exists()));
}

#[test]
fn problems_that_are_started_at_once_are_all_whole() {
    let workspace = Workspace::empty("simultaneous");
    let names = ["k", "l", "m", "n"];
    std::thread::scope(|scope| {
        for name in names {
            let mut command = workspace.script("new", &[name]);
            scope.spawn(move || Outcome::of(&mut command).passes(&[]));
        }
    });
    for name in names {
        let manifest = workspace.read(&format!("{name}/Cargo.toml"));
        assert!(manifest.contains(&format!("name = \"{name}\"")), "{manifest}");
    }
}

/// Format 1 lists every member by name.
#[test]
fn a_plain_member_list_still_works_and_its_upgrade_is_named() {
    let workspace = Workspace::with_sum("listed");
    workspace.edit("Cargo.toml", DEFAULT_MEMBERS, "");
    workspace.edit("Cargo.toml", "\nmembers = [\"*/src/..\"]", "\nmembers = [\"listed\"]");
    let manifest = workspace.read("Cargo.toml");
    workspace.run("new", &["unlisted"]).passes(&["will not run unlisted: put \"*/src/..\" among"]);
    assert_eq!(workspace.read("Cargo.toml"), manifest);
    workspace.on_problem("test", &[]).passes(&["1 of 1"]);
    workspace.run("bundle", &["unlisted"]).passes(&["compiled but untested"]);
}

/// Such a list may have come with `default-members` through a merge.
#[test]
fn cargo_loads_a_plain_member_list_once_it_is_upgraded() {
    let workspace = Workspace::empty("upgraded");
    let (pattern, list) = ("\nmembers = [\"*/src/..\"]", "\nmembers = [\"spare\"]");
    workspace.edit("Cargo.toml", pattern, list);
    workspace.run("new", &["unlisted"]).passes(&["will not run unlisted", "default-members"]);
    workspace.edit("Cargo.toml", list, pattern);
    Outcome::of(workspace.command("cargo").args(["tree", "--depth=0"])).passes(&["unlisted"]);
}

#[test]
fn an_excluded_folder_stops_no_script_and_its_cure_is_named() {
    let workspace = Workspace::with_sum("excluding");
    workspace.write("java/src/Main.java", "");
    workspace.edit("Cargo.toml", "[workspace]\n", "[workspace]\nexclude = [\"java\"]\n");
    workspace.run("new", &["next_one"]).passes(&[]);
    workspace.on_problem("test", &[]).passes(&["1 of 1", "Delete `default-members`"]);
    workspace.edit("Cargo.toml", DEFAULT_MEMBERS, "");
    workspace.cargo_test().passes(&["1 case passed"]);
}
