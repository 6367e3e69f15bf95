//! `bundle.sh` hands out a file only when it has passed.

use crate::workspace::{Outcome, Workspace, SUM};

#[test]
fn works_from_anywhere_and_gives_the_same_file() {
    let workspace = Workspace::with_sum("anywhere");
    let first = workspace.run("bundle", &["anywhere/"]).passes(&[]);
    assert_eq!(
        first.stderr,
        format!("anywhere: {} bytes, 1 of 1 cases passed\n", first.stdout.len())
    );
    assert!(first.stdout.starts_with(SUM) && !first.stdout.contains("///"));
    let mut inside = workspace.script("bundle", &["..", "--no-verify"]);
    let second = Outcome::of(inside.current_dir(workspace.root.join("anywhere/src")));
    assert_eq!(second.passes(&["not verified"]).stdout, first.stdout);
}

#[test]
fn explains_its_use() {
    let workspace = Workspace::new("usage");
    workspace.run("bundle", &["--help"]).passes(&["--no-verify", "--copy", "RUSTC"]);
    workspace.run("bundle", &[]).refuses(&["usage:"]);
    workspace.run("bundle", &["cp_io"]).refuses(&["the problems are: usage\n"]);
    workspace.on_problem("bundle", &["--fast"]).refuses(&["\"--fast\""]);
    workspace.on_problem("bundle", &["-o"]).refuses(&["-o needs a value"]);
    workspace.on_problem("bundle", &[]).passes(&["warning: untested", "fn main"]);
}

#[test]
fn a_failure_gives_the_reason_and_keeps_the_old_file() {
    let workspace = Workspace::with_sum("failing");
    workspace.write("old file.rs", "old");
    for (body, reason) in [
        ("missing()", "does not compile"),
        ("println!(\"4\")", "sample-1 (WA): wrong answer on line 1: expected \"3\", got \"4\""),
        ("println!(\"3\"); std::process::exit(3)", "(RE): crashed"),
        ("loop {}", "(TLE): timed out"),
    ] {
        workspace.source("main.rs", &format!("fn main() {{ {body} }}"));
        workspace.on_problem("bundle", &["-o", "old file.rs"]).refuses(&[reason]);
        assert_eq!(workspace.read("old file.rs"), "old");
    }
    workspace.on_problem("bundle", &["-o", "old file.rs", "--no-verify"]).passes(&[]);
    assert_eq!(workspace.read("old file.rs"), "fn main() { loop {} }\n");
}

#[test]
fn never_writes_over_its_own_input() {
    let workspace = Workspace::with_sum("careful");
    for file in ["careful/src/main.rs", "cp_io/src/lib.rs", "testdata/careful/sample-1.in"] {
        let before = workspace.read(file);
        workspace.on_problem("bundle", &["-o", file]).refuses(&["would overwrite"]);
        assert_eq!(workspace.read(file), before);
    }
}

#[test]
fn the_compiler_and_the_edition_can_be_chosen() {
    let workspace = Workspace::with_sum("chosen");
    let mut command = workspace.script("bundle", &["chosen"]);
    Outcome::of(command.env("RUSTC", "no-such-rustc")).refuses(&["cannot run no-such-rustc"]);
    workspace.source("main.rs", "fn main() { let gen = 3; println!(\"{gen}\"); }");
    workspace.on_problem("bundle", &[]).passes(&[]);
    workspace.on_problem("bundle", &["--edition", "2024"]).refuses(&["does not compile"]);
}

#[test]
fn warns_above_64_kb() {
    let workspace = Workspace::new("large");
    workspace.source("main.rs", &format!("{SUM}// {}", "x".repeat(65_536)));
    workspace.on_problem("bundle", &["--no-verify"]).passes(&["warning: the file is over 64 KB"]);
}

#[cfg(unix)]
#[test]
fn copies_with_the_clipboard_tool_on_the_path() {
    use std::os::unix::fs::PermissionsExt;
    let workspace = Workspace::with_sum("copied");
    workspace.write("bin/pbcopy", "#!/bin/sh\ncat > clipboard\n");
    std::fs::set_permissions(workspace.root.join("bin/pbcopy"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let path = format!("{}/bin:{}", workspace.root.display(), std::env::var("PATH").unwrap());
    let outcome = Outcome::of(workspace.script("bundle", &["copied", "--copy"]).env("PATH", path));
    assert_eq!(outcome.passes(&["copied to the clipboard"]).stdout, "");
    assert!(workspace.read("clipboard").starts_with(SUM));
}
