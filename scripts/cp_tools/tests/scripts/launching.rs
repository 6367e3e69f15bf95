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

#[test]
fn a_relative_target_folder_starts_at_the_working_directory() {
    let workspace = Workspace::with_sum("relative");
    // From the problem's folder, this is the folder that the tests share, which has the tool.
    let mut script = workspace.script("test", &["--debug"]);
    script.current_dir(workspace.root.join("relative")).env("CARGO_TARGET_DIR", "../../target");
    workspace.source("main.rs", r#"fn main() { eprint!("{:?}", std::env::current_exe()) }"#);
    let said = Outcome::of(&mut script).fails(&[]).stdout;
    assert!(said.contains("/work spaces/target/cp_tools/programs/"), "{said}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_to_the_script_alone_ends_all_that_it_started() {
    use crate::workspace::eventually;
    let workspace = Workspace::with_sum("stopped");
    workspace.settings("time-limit = 600");
    workspace.write("ids", "");
    let main = format!(
        "fn main() {{ let ids = [std::process::id(), std::os::unix::process::parent_id()];
        std::fs::write({:?}, ids.map(|id| id.to_string()).join(\" \")).unwrap();
        loop {{ std::thread::park() }} }}",
        workspace.root.join("ids")
    );
    workspace.source("main.rs", &main);
    let mut script = workspace.script("test", &["stopped"]).spawn().unwrap();
    assert!(eventually(|| !workspace.read("ids").is_empty()));
    let kill = format!("kill {}", script.id());
    assert!(workspace.command("sh").args(["-c", &kill]).status().unwrap().success());
    script.wait().unwrap();
    let ids = workspace.read("ids");
    let (solution, tool) = ids.split_once(' ').unwrap();
    let status = |id| std::fs::read_to_string(format!("/proc/{id}/stat"));
    // The tool holds the listener's port, so it must be gone before the script is.
    assert!(status(tool).is_err());
    assert!(eventually(|| status(solution).map_or(true, |it| it.contains(") Z "))));
    assert_eq!(std::fs::read_dir(workspace.root.join("tmp")).unwrap().count(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn the_compiler_obeys_ctrl_c_even_if_bash_cannot_restore_it() {
    let workspace = Workspace::with_sum("interrupted");
    let log = workspace.root.join("ignored");
    let compiler = format!("grep SigIgn /proc/self/status > {log:?}; exec rustc \"$@\"");
    workspace.shell_script("compiler", &compiler);
    // No bash restores a signal that it has inherited as ignored, so this one acts as Apple's does.
    let script = "trap '' INT QUIT; RUSTC=./compiler exec bash scripts/test.sh interrupted";
    Outcome::of(workspace.command("bash").args(["-c", script])).passes(&["1 of 1"]);
    let mask = workspace.read("ignored").replace("SigIgn:", "");
    let interrupt_and_quit = 0b110;
    assert_eq!(u64::from_str_radix(mask.trim(), 16).unwrap() & interrupt_and_quit, 0);
}
