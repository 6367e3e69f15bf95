//! `bundle.sh` hands out a file only when it has passed.

use crate::workspace::{Outcome, Workspace, SUM, SUM_WITH_CP_IO};

#[test]
fn works_from_anywhere_and_gives_the_same_file() {
    let workspace = Workspace::with_sum("anywhere");
    workspace.source("main.rs", SUM_WITH_CP_IO);
    let first = workspace.run("bundle", &["anywhere/"]).passes(&[]);
    assert_eq!(
        first.stderr,
        format!("anywhere: {} bytes, 1 of 1 cases passed\n", first.stdout.len())
    );
    assert!(first.stdout.starts_with(SUM_WITH_CP_IO) && !first.stdout.contains("///"));
    let mut inside = workspace.script("bundle", &["..", "--no-verify"]);
    let second = Outcome::of(inside.current_dir(workspace.root.join("anywhere/src")));
    assert_eq!(second.passes(&["not verified"]).stdout, first.stdout);
}

#[test]
fn explains_its_use() {
    let workspace = Workspace::new("usage");
    workspace.run("bundle", &["--help"]).passes(&["--no-verify", "--copy", "RUSTC"]);
    workspace.run("bundle", &[]).refuses(&["usage:"]);
    workspace.run("bundle", &["spare"]).refuses(&["the problems are: usage\n"]);
    workspace.on_problem("bundle", &["--fast"]).refuses(&["\"--fast\""]);
    workspace.on_problem("bundle", &["-o"]).refuses(&["-o needs a value"]);
    workspace.source("main.rs", "fn main() {}");
    workspace.on_problem("bundle", &[]).passes(&["warning: untested", "fn main"]);
}

#[test]
fn a_failure_gives_the_reason_and_keeps_the_old_file() {
    let workspace = Workspace::with_sum("failing");
    workspace.settings("time-limit = 1");
    workspace.write("old file.rs", "old");
    for (body, reason) in [
        ("missing()", "does not compile"),
        ("println!(\"4\")", "sample-1 (WA): wrong answer on line 1: expected \"3\", got \"4\""),
        ("loop { std::thread::park() }", "(TLE): timed out"),
    ] {
        workspace.source("main.rs", &format!("fn main() {{ {body} }}"));
        workspace.on_problem("bundle", &["-o", "old file.rs"]).refuses(&[reason]);
        assert_eq!(workspace.read("old file.rs"), "old");
    }
    workspace.on_problem("bundle", &["-o", "old file.rs", "--no-verify"]).passes(&[]);
    assert_eq!(workspace.read("old file.rs"), "fn main() { loop { std::thread::park() } }\n");
}

#[test]
fn never_writes_over_anything_but_a_bundle() {
    let workspace = Workspace::with_sum("careful");
    workspace.run("new", &["other"]).passes(&[]);
    workspace.write("other/src/main.rs", "#[path = \"../../common.rs\"] mod common;");
    let write_to = |file| workspace.on_problem("bundle", &["--no-verify", "-o", file]);
    let written =
        ["common.rs", "README.md", "gen.py", "careful/brute.rs", "testdata/other/1.in.txt"];
    written.iter().for_each(|file| workspace.write(file, "// mine"));
    let created = "careful/src/main.rs other/src/main.rs spare/src/lib.rs other/tests/cases.rs \
        other/README.md other/Cargo.toml Cargo.toml Cargo.lock scripts/test.sh \
        scripts/cp_tools/src/lib.rs other/../testdata/careful/sample-1.in";
    for file in created.split(' ').chain(written) {
        let before = workspace.read(file);
        write_to(file).refuses(&["would overwrite"]);
        assert_eq!(workspace.read(file), before);
    }
    for file in ["submit.rs", "careful/submit.rs", "careful/out.rs"] {
        for answer in ["a - b", "a * b"] {
            workspace.source("main.rs", &SUM_WITH_CP_IO.replace("a + b", answer));
            write_to(file).passes(&[]);
            assert!(workspace.read(file).contains(answer));
        }
    }
}

#[test]
fn the_submission_is_the_binary_that_cargo_names() {
    let workspace = Workspace::with_sum("which");
    let wrong = SUM.replace("a + b", "a - b");
    workspace.source("main.rs", &wrong);
    workspace.source("bin/slow.rs", SUM);
    workspace.source("bin/zz.rs", SUM);
    assert_eq!(workspace.on_problem("test", &[]).verdicts(), "sample-1=WA");
    workspace.source("main.rs", SUM);
    workspace.source("v2.rs", &wrong);
    workspace.edit_manifest(
        "[dependencies]",
        "[[bin]]\nname = 'which'\npath = 'src/v2.rs'\n[dependencies]",
    );
    workspace.on_problem("bundle", &[]).refuses(&["(WA)"]);
    workspace.edit_manifest("[package]", "[package]\ndefault-run = 'slow'");
    workspace.on_problem("bundle", &[]).passes(&["a + b"]);
}

#[test]
fn the_online_judge_branch_is_the_one_that_is_judged() {
    let workspace = Workspace::with_sum("online");
    let main = r#"fn main() {
        let signs = [cfg!(ONLINE_JUDGE), option_env!("ONLINE_JUDGE").is_some(), std::env::var("ONLINE_JUDGE").is_ok()];
        println!("{}", signs.iter().filter(|&&is_set| is_set).count());
    }"#;
    workspace.source("main.rs", main);
    for outcome in workspace.in_every_runner() {
        outcome.passes(&["the source mentions ONLINE_JUDGE"]);
    }
}

/// rustup looks for rust-toolchain.toml from the working directory upwards.
#[cfg(unix)]
#[test]
fn the_compiler_runs_where_the_toolchain_file_applies() {
    let workspace = Workspace::with_sum("pinned");
    workspace.shell_script("compiler", "echo \"started in $(pwd)\" >&2; exit 1");
    let mut command = workspace.script("bundle", &["pinned"]);
    Outcome::of(command.env("RUSTC", "./compiler")).refuses(&["work spaces/pinned/pinned\n"]);
}

#[test]
fn the_tool_is_rebuilt_after_a_change_at_any_depth() {
    let workspace = Workspace::empty("rebuilt");
    workspace
        .write("scripts/cp_tools/src/lib.rs", "fn main() { print!(include_str!(\"a/b/c/d.rs\")) }");
    for text in ["first", "second"] {
        workspace.write("scripts/cp_tools/src/a/b/c/d.rs", text);
        Outcome::of(workspace.script("test", &[]).env_remove("CARGO_TARGET_DIR")).passes(&[text]);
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
fn the_clipboard_gets_text_in_an_encoding_that_it_knows() {
    let workspace = Workspace::with_sum("copied");
    workspace.source("main.rs", &format!("// é\n{SUM}"));
    let path = format!("{}/bin:{}", workspace.root.display(), std::env::var("PATH").unwrap());
    let copy = || {
        let mut command = workspace.script("bundle", &["copied", "--copy", "--no-verify"]);
        let outcome = Outcome::of(command.env("PATH", &path).env("LC_ALL", "C"));
        assert_eq!(outcome.passes(&["copied to the clipboard"]).stdout, "");
        std::fs::read(workspace.root.join("clipboard")).unwrap()
    };
    workspace.shell_script("bin/pbcopy", "{ echo \"$LC_ALL\"; cat; } > clipboard");
    assert!(copy().starts_with(format!("en_US.UTF-8\n// é\n{SUM}").as_bytes()));
    for tool in ["pbcopy", "wl-copy", "xclip", "xsel"] {
        workspace.shell_script(&format!("bin/{tool}"), "exit 1");
    }
    workspace.shell_script("bin/clip.exe", "cat > clipboard");
    assert!(copy().starts_with(b"\xff\xfe/\0/\0 \0\xe9\0"));
}
