//! The judge's own compiler is used if rustup has it.

use crate::workspace::{Outcome, Workspace};
use std::path::Path;

/// Prints the sample's answer only if `install`'s compiler has built it. Clippy would refuse it.
const NEEDS_THE_JUDGES: &str = "fn main() { print!(\"{}\", 9u32.isqrt() * cfg!(old) as u32) }";

/// Adds a toolchain that calls itself 1.75. It is the tests' own, but sets `cfg(old)`.
pub fn install(workspace: &Workspace, name: &str) {
    let [cargo, rustc] = ["cargo", "rustc"].map(|it| Path::new(env!("CARGO")).with_file_name(it));
    let old_rustc = format!(
        "[ \"$1\" = -vV ] || exec {rustc:?} --cfg old \"$@\"
        {rustc:?} -vV | sed 's/^release:.*/release: 1.75.0/'"
    );
    let log = workspace.root.join("old-cargo");
    let bin = format!(".rustup/toolchains/{name}/bin");
    workspace.shell_script(&format!("{bin}/rustc"), &old_rustc);
    workspace.shell_script(
        &format!("{bin}/cargo"),
        &format!("echo $1 >> {log:?}; exec {cargo:?} \"$@\""),
    );
    // It notes each call that could install a toolchain.
    let rustup = format!(
        "cd {:?}; [ \"$RUSTUP_AUTO_INSTALL\" = 0 ] || touch installs
        case \"$1 $2\" in
            'toolchain list') ls .rustup/toolchains | sed '1s/$/ (default)/' ;;
            'which --toolchain') ls \"$PWD/.rustup/toolchains/$3/bin/$4\" ;;
            *) touch installs; exit 1 ;;
        esac",
        workspace.root
    );
    workspace.shell_script(".tools/rustup", &rustup);
}

fn on_cses(name: &'static str, toolchain: &str) -> Workspace {
    let workspace = Workspace::with_sum(name);
    workspace.settings("site = 'cses'");
    workspace.source("main.rs", NEEDS_THE_JUDGES);
    workspace.shell_script(".tools/clippy-driver", "echo clippy was asked >&2; exit 1");
    install(&workspace, toolchain);
    workspace
}

#[test]
fn every_script_uses_the_judges_compiler_and_asks_no_clippy() {
    let workspace = on_cses("judges_own", "1.75.0-host");
    workspace.write("judges_own/gen.rs", "fn main() { print!(\"1 2\") }");
    workspace.shell_script("judges_own/brute.sh", "echo 3");
    workspace.shell_script("three", "echo 3");
    for outcome in [
        workspace.on_problem("test", &[]),
        workspace.on_problem("test", &["--debug"]),
        workspace.on_problem("stress", &["--runs=1"]),
        workspace.on_problem("bench", &["--against=./three", "testdata/judges_own/sample-1.in"]),
        workspace.on_problem("bundle", &[]).passes(&["; built with rustc 1.75, as on the judge\n"]),
        Outcome::of(workspace.command("cargo").args(["test", "-p", "judges_own", "bundle_passes"]))
            .passes(&["1 case passed on the bundle"]),
    ] {
        assert!(outcome.success && !outcome.stderr.contains("clippy"), "{outcome:?}");
    }
    assert!(!workspace.root.join("installs").exists());
}

#[test]
fn only_a_toolchain_of_the_judges_version_is_taken() {
    for (toolchain, is_taken) in
        [("1.75-host", true), ("1.75.1-host", true), ("1.7.5-host", false), ("stable-host", false)]
    {
        let verdicts = on_cses("versioned_rust", toolchain).on_problem("test", &[]).verdicts();
        assert_eq!(verdicts == "sample-1=AC", is_taken, "{toolchain}: {verdicts}");
    }
}

#[test]
fn only_an_official_toolchain_is_taken() {
    for (toolchain, release) in [
        ("1.75.0-sbpf-solana-v1.41", "1.75.0"),
        ("1.75.0-fork", "1.75.0-dev"),
        ("1.75.0-misnamed", "1.76.0"),
    ] {
        let workspace = on_cses("forked_rust", toolchain);
        let rustc = format!(".rustup/toolchains/{toolchain}/bin/rustc");
        workspace.edit(&rustc, "release: 1.75.0", &format!("release: {release}"));
        workspace.on_problem("test", &[]).fails(&["got \"0\""]);
        install(&workspace, "1.75.0-x");
        workspace.on_problem("test", &[]).passes(&["1 of 1"]);
    }
}

/// Adds a toolchain that calls itself 1.75 for another host, and that cannot link.
fn install_foreign(workspace: &Workspace, name: &str) {
    let rustc = "[ \"$1\" = -vV ] || exit 1; echo 'host: other-host'; echo 'release: 1.75.0'";
    workspace.shell_script(&format!(".rustup/toolchains/{name}/bin/rustc"), rustc);
}

#[test]
fn a_toolchain_for_another_host_is_passed_over_with_one_warning() {
    let workspace = on_cses("other_host", "stable-host");
    install_foreign(&workspace, "1.75.0-foreign");
    let said = Outcome::of(workspace.command("rustc").arg("-vV")).stdout;
    let host = said.lines().find_map(|line| line.strip_prefix("host: ")).unwrap();
    let warning = format!(
        "Rust 1.75.0 for other-host is not used, as your usual compiler is for {host}; \
        run `rustup toolchain install 1.75.0-{host}`"
    );
    // The wrong answer makes it choose a compiler again, for the build with overflow checks.
    let outcome = workspace.on_problem("test", &[]).fails(&["got \"0\""]);
    assert_eq!(outcome.stderr.matches(&warning).count(), 1, "{outcome:?}");
    workspace.source("main.rs", "fn main() { typo }");
    workspace.on_problem("test", &[]).fails(&["typo", &warning]);
}

#[test]
fn a_toolchain_for_our_host_is_found_behind_another_in_silence() {
    let workspace = on_cses("both_hosts", "1.75.0-host");
    install_foreign(&workspace, "1.75.0-foreign");
    assert_eq!(workspace.on_problem("test", &[]).passes(&["1 of 1"]).stderr, "");
}

#[test]
fn the_judges_toolchain_is_taken_if_the_usual_one_does_not_run() {
    let workspace = on_cses("no_usual", "1.75.0-host");
    workspace.shell_script(".tools/rustc", "exit 1");
    workspace.on_problem("test", &[]).passes(&["1 of 1"]);
}

#[test]
fn another_compiler_gives_both_versions_and_rustc_chooses_it() {
    let workspace = on_cses("overruled", "1.75.0-host");
    workspace.case("sample-1", "", "0");
    let version = Outcome::of(workspace.command("rustc").arg("-V")).stdout;
    let minor = version.split('.').nth(1).unwrap();
    let summary = format!("edition 2021); built with rustc 1.{minor}; the judge has 1.75\n");
    Outcome::of(workspace.script("bundle", &["overruled"]).env("RUSTC", "rustc"))
        .passes(&[&summary]);

    workspace.shell_script(".rustup/toolchains/1.75.0-host/bin/rustc", "exit 1");
    let warning = "warning: rustup lists 1.75.0-host, but its rustc does not run";
    workspace.on_problem("bundle", &[]).passes(&[warning, &summary]);

    workspace.settings("site = 'kattis'");
    workspace.on_problem("bundle", &[]).passes(&["(Kattis, edition 2021)\n"]);
}

#[test]
fn what_the_judges_compiler_rejects_is_refused_even_without_verifying() {
    let workspace = on_cses("too_new", "1.75.0-host");
    workspace.source("main.rs", "#[cfg(old)] compile_error!(\"too new\"); fn main() {}");
    let note =
        "note: this is rustc 1.75.0, as on CSES; if the judge has changed, put rustc-version";
    for flags in [&[][..], &["--no-verify"]] {
        workspace.on_problem("bundle", flags).refuses(&["error: too new", note]);
    }
}

#[test]
fn a_doubt_about_an_edition_is_shown_without_verifying_too() {
    let workspace = on_cses("old_doubt", "1.75.0-host");
    let library = "pub fn run(mut it: impl Iterator) { if let Some(_) = it.next() {} else {}; }";
    workspace.library("algo", "edition = '2024'", library);
    workspace.edit_manifest("cp_io.workspace = true", "algo.path = '../algo'");
    workspace.source("main.rs", "fn main() { algo::run(0..1) }");
    workspace.on_problem("bundle", &["--no-verify"]).passes(&["may matter at algo/src/lib.rs:1"]);
}

#[test]
fn a_helper_may_be_too_new_for_the_judge() {
    let workspace = on_cses("newer_helper", "1.75.0-host");
    workspace.write("newer_helper/check.rs", "#[cfg(not(old))] fn main() {}");
    workspace.settings("site = 'cses'\nchecker = 'check.rs'");
    workspace.on_problem("bundle", &[]).passes(&["1 of 1"]);
}

#[test]
#[ignore = "needs rustup"]
fn the_real_rustup_tells_where_the_judges_compiler_is() {
    let said = Outcome::of(std::process::Command::new("rustc").arg("-vV")).stdout;
    let host = said.lines().find_map(|line| line.strip_prefix("host: ")).unwrap();
    let workspace = on_cses("real_rustup", &format!("1.75.0-{host}"));
    std::fs::remove_file(workspace.root.join(".tools/rustup")).unwrap();
    let mut script = workspace.script("bundle", &["real_rustup"]);
    script.env("RUSTUP_HOME", workspace.root.join(".rustup")).env_remove("RUSTUP_TOOLCHAIN");
    Outcome::of(&mut script).passes(&["1 of 1", "rustc 1.75, as on the judge"]);
}
