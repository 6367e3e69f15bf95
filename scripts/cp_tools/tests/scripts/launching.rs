//! How the scripts find and build their tool.

use crate::workspace::{Outcome, Workspace};
use std::os::unix::fs::symlink;

#[test]
fn a_link_to_a_script_or_to_their_folder_works() {
    let workspace = Workspace::with_sum("shortcut");
    std::fs::create_dir(workspace.root.join("bin")).unwrap();
    let run = |path: &str, word| Outcome::of(workspace.command("bash").args([path, word]));
    for script in ["bench", "bundle", "new", "stress", "test"] {
        let link = format!("bin/my-{script}");
        symlink(format!("../scripts/{script}.sh"), workspace.root.join(&link)).unwrap();
        run(&link, "--help").passes(&[&format!("usage: scripts/{script}.sh")]);
    }
    symlink("../scripts", workspace.root.join("bin/all")).unwrap();
    for path in ["bin/my-test", "bin/all/test.sh"] {
        run(path, "shortcut").passes(&["1 of 1"]);
    }
}

#[test]
fn a_rust_that_is_too_old_is_told_which_one_is_needed() {
    let workspace = Workspace::empty("outdated");
    let path = format!("{}/bin:{}", workspace.root.display(), std::env::var("PATH").unwrap());
    for (version, last_line) in [
        (
            "1.84.1",
            "error: the scripts need Rust 1.85 or later, and rustc is 1.84.1; run rustup update",
        ),
        ("1.85.0", "its own errors"),
    ] {
        let rustc =
            format!("[ $1 = -V ] && exec echo rustc {version} x; echo its own errors >&2; exit 1");
        workspace.shell_script("bin/rustc", &rustc);
        let mut script = workspace.script("test", &[]);
        let said = Outcome::of(script.env("PATH", &path).env_remove("CARGO_TARGET_DIR")).fails(&[]);
        assert_eq!(Vec::from_iter(said.stderr.lines().skip(1)), [last_line]);
    }
}

#[test]
fn an_emptied_tool_is_built_again() {
    let workspace = Workspace::empty("emptied");
    workspace.write("scripts/cp_tools/src/lib.rs", "fn main() { print!(\"the tool\") }");
    let run = || Outcome::of(workspace.script("test", &[]).env_remove("CARGO_TARGET_DIR"));
    run().passes(&[]);
    for tool in std::fs::read_dir(workspace.root.join("target/cp_tools")).unwrap() {
        std::fs::write(tool.unwrap().path(), "").unwrap();
    }
    assert_eq!(run().stdout, "the tool");
}
