//! Every script judges the bundle, built from the files as they are now.

use crate::workspace::{wrong_sum, Outcome, Workspace, SUM};

#[test]
fn an_older_file_is_not_taken_for_the_last_build() {
    let workspace = Workspace::with_sum("backup");
    workspace.on_problem("test", &[]).passes(&[]);
    workspace.write_as_old("backup/src/main.rs", &wrong_sum());
    assert_eq!(workspace.on_problem("test", &[]).verdicts(), "sample-1=WA");
}

#[test]
fn an_older_example_is_not_taken_for_the_last_build() {
    let workspace = Workspace::with_sum("exemplary");
    workspace.settings("checker = 'examples/check.rs'");
    workspace.write("exemplary/examples/check.rs", "fn main() {}");
    workspace.on_problem("bundle", &[]).passes(&[]);
    workspace.write_as_old("exemplary/examples/check.rs", "fn main() { std::process::exit(1) }");
    workspace.on_problem("bundle", &[]).refuses(&["the checker rejects it"]);
}

#[test]
fn clones_that_share_a_build_folder_judge_their_own_solutions() {
    let (right, wrong) = (Workspace::with_sum("cloned"), Workspace::empty("clone"));
    for part in ["cloned", "testdata"] {
        wrong.copy(&format!("../cloned/{part}"), part);
    }
    wrong.write_as_old("cloned/src/main.rs", &wrong_sum());
    right.on_problem("test", &[]).passes(&[]);
    wrong.run("test", &["cloned"]).fails(&["WA"]);
}

#[cfg(unix)]
#[test]
fn a_stress_test_keeps_its_solution_while_another_script_builds() {
    let workspace = Workspace::with_sum("meanwhile");
    workspace.write("wrong.rs", &wrong_sum());
    let rebuild = "cp wrong.rs meanwhile/src/main.rs; bash scripts/test.sh meanwhile >&2";
    let generator =
        format!("cd {:?}; [ \"$1\" = 2 ] && {{ {rebuild}; }}; echo 1 2", workspace.root);
    workspace.shell_script("meanwhile/gen.sh", &generator);
    workspace.shell_script("meanwhile/brute.sh", "echo 3");
    workspace.settings("time-limit = 60");
    workspace.on_problem("stress", &["--runs=3"]).passes(&["3 runs"]);
    assert_eq!(workspace.read("meanwhile/src/main.rs"), wrong_sum());
}

const WRAPS: &str = "fn main() { print!(\"{}\", std::hint::black_box(255_u8) + 4) }";

fn with_checks_configured(workspace: &Workspace) -> Outcome {
    workspace.edit(
        "Cargo.toml",
        "[workspace]",
        "[profile.release]\noverflow-checks = true\n[workspace]",
    );
    workspace.write(".cargo/config.toml", "build.rustflags = ['-Cdebug-assertions']");
    Outcome::of(workspace.script("test", &[workspace.name]).env("RUSTFLAGS", "-Coverflow-checks"))
}

#[test]
fn cargos_settings_do_not_change_a_verdict() {
    let workspace = Workspace::with_sum("flagged");
    workspace.source("main.rs", WRAPS);
    with_checks_configured(&workspace).passes(&["1 of 1"]);
}

#[cfg(unix)]
#[test]
fn cargo_test_finds_the_binary_wherever_the_test_itself_lies() {
    let workspace = Workspace::with_sum("displaced");
    // This is how cargo 1.91 to 1.93 run a test when they have a build folder apart.
    let runner = "cp \"$1\" ../moved; shift; unset CARGO_BIN_EXE_displaced; exec ../moved \"$@\"";
    workspace.shell_script("runner", runner);
    workspace.write(".cargo/config.toml", "target.'cfg(all())'.runner = './runner'");
    workspace.cargo_test().passes(&["1 case passed through assert_cmd"]);
    assert!(workspace.root.join("moved").exists());
}

#[test]
fn no_registry_is_needed() {
    let workspace = Workspace::with_sum("offline");
    let mut command = workspace.script("test", &["offline"]);
    command.env("CARGO_HOME", workspace.root.join("empty")).env("CARGO_NET_OFFLINE", "true");
    Outcome::of(&mut command).passes(&["1 of 1"]);
}

/// Its library has a build script.
fn unbundlable(name: &'static str, library: &str) -> Workspace {
    let workspace = Workspace::with_sum(name);
    workspace.library("built", "", library);
    workspace.write("built/build.rs", "fn main() {}");
    workspace.edit_manifest("cp_io.workspace = true", "built.path = '../built'");
    workspace.source("main.rs", "fn main() { built::main() }");
    workspace
}

#[test]
fn what_cannot_be_bundled_runs_through_cargo_as_a_judge_would_build_it() {
    let workspace = unbundlable("fallback", &format!("pub {WRAPS}"));
    with_checks_configured(&workspace).passes(&[
        "Building fallback/src/main.rs with cargo",
        "1 of 1",
        "cannot be submitted",
        "has a build script",
    ]);
    workspace.on_problem("bundle", &["--force"]).refuses(&["has a build script"]);
}

#[test]
fn cargo_builds_for_this_machine_whatever_target_it_is_set_to() {
    let workspace = unbundlable("targeted", &format!("pub {SUM}"));
    workspace.write(".cargo/config.toml", "build.target = 'wasm32-unknown-unknown'");
    workspace.on_problem("test", &[]).passes(&["1 of 1"]);
}

#[test]
fn a_build_script_is_told_to_optimise_whatever_the_profile_says() {
    let workspace = unbundlable("levelled", "pub fn main() { print!(env!(\"LEVEL\")) }");
    let profile = "[profile.release.package.'*']\nopt-level = 0\n[workspace]";
    workspace.edit("Cargo.toml", "[workspace]", profile);
    workspace.edit(
        "Cargo.toml",
        "[profile.test]",
        "[profile.release]\nopt-level = 0\n[profile.test]",
    );
    let build =
        r#"fn main() { print!("cargo:rustc-env=LEVEL={}", std::env::var("OPT_LEVEL").unwrap()) }"#;
    workspace.write("built/build.rs", build);
    workspace.on_problem("test", &[]).passes(&["1 of 1"]);
    workspace.settings("site = 'luogu'");
    workspace.on_problem("test", &[]).fails(&["expected \"3\", got \"2\""]);
}

#[test]
fn cargo_does_not_take_an_older_library_for_its_last_build() {
    let workspace = unbundlable("stale", &format!("pub {SUM}"));
    workspace.on_problem("test", &[]).passes(&[]);
    workspace.write_as_old("built/src/lib.rs", "pub fn main() { loop { std::thread::park() } }");
    workspace.settings("time-limit = 0.2");
    assert_eq!(workspace.on_problem("test", &[]).verdicts(), "sample-1=TLE");
}

#[cfg(unix)]
#[test]
fn cargo_builds_a_helper_again_only_when_it_has_changed() {
    let workspace = Workspace::with_sum("helped");
    // It stands in for the real one, which takes long to optimise.
    workspace.library("cp_tools", "", "");
    workspace.edit_manifest(
        "assert_cmd.workspace = true\ncp_tools.workspace = true",
        "cp_tools.path = '../cp_tools'",
    );
    workspace.write("helped/input", "1 2");
    workspace.write("helped/answer", "3");
    workspace.example("generator", r#"fn main() { print!(include_str!("../input")) }"#);
    workspace.example("reference", r#"fn main() { print!(include_str!("../answer")) }"#);
    let log = workspace.root.join("compiled");
    workspace.shell_script("compiler", &format!("echo \"$2\" >> {log:?}; exec rustc \"$@\""));
    let stress = || {
        workspace.write("compiled", "");
        let mut script = workspace.script("stress", &["helped", "--runs=1"]);
        Outcome::of(script.env("RUSTC", "./compiler"))
    };
    let has_compiled = |name| workspace.read("compiled").contains(name);
    // The first build of the reference cleans the generator away, which is built once more.
    for _ in 0..2 {
        stress().passes(&["1 runs"]);
    }
    workspace.source("main.rs", &format!("{SUM}// edited"));
    stress().passes(&["1 runs"]);
    assert!(!has_compiled("helped_") && !has_compiled("cp_tools"));
    workspace.write_as_old("helped/answer", "4");
    stress().fails(&["fails sample-1", "got \"4\""]);
    assert!(has_compiled("helped_reference") && !has_compiled("cp_tools"));
}

#[test]
fn an_unclosed_brace_gets_rustcs_own_message_and_no_build_by_cargo() {
    let workspace = Workspace::with_sum("unclosed");
    let main = "fn main() {\n    if true {\n}\n";
    let rustc_says = "might not be properly closed";
    workspace.source("main.rs", main);
    workspace.example("generator", main);
    for (script, heading) in [
        ("test", "error: unclosed/src/main.rs does not compile:\n"),
        ("bundle", "error: unclosed/src/main.rs does not compile:\n"),
        ("stress", "unclosed_generator.rs does not build:\nerror"),
    ] {
        let said =
            workspace.on_problem(script, &[]).fails(&[heading, rustc_says, "--> unclosed/"]).stderr;
        assert!(!said.contains("cargo"), "{said}");
    }
}

#[test]
fn a_typo_in_a_library_is_headed_by_its_own_file() {
    let workspace = Workspace::with_sum("misspelt");
    workspace.library("algo", "", "pub fn run() { typo }");
    workspace.edit_manifest("cp_io.workspace = true", "algo.path = '../algo'");
    workspace.source("main.rs", "fn main() { algo::run() }");
    for script in ["test", "bundle"] {
        workspace
            .on_problem(script, &[])
            .refuses(&["error: algo/src/lib.rs does not compile:\nerror[E0425]"]);
    }
}

#[test]
fn errors_warnings_and_panics_name_the_users_own_line() {
    let workspace = Workspace::with_sum("placed");
    workspace.source("main.rs", "mod part;\nfn main() { part::run() }");
    workspace.source("lib.rs", "fn unused() {}\n\npub fn fail() { panic!() }");
    workspace.source("part.rs", "\n\n\npub fn run() { let idle = 1; placed::fail() }");
    workspace.on_problem("test", &[]).fails(&[
        "--> placed/src/part.rs:4:20\n",
        "\n4 |     pub fn run",
        "panicked at placed/src/lib.rs:3:17:",
    ]);
    workspace.source("part.rs", "\n\n\npub fn run() { typo }");
    workspace
        .on_problem("bundle", &[])
        .refuses(&["does not compile", "--> placed/src/part.rs:4:16\n"]);
}

#[test]
fn a_malformed_declaration_is_told_the_form() {
    let workspace = Workspace::with_sum("declared");
    for declarations in ["n usize", "n: usize m: usize", "n: usize; m: usize", "pair: (u8 u8)"] {
        workspace.source(
            "main.rs",
            &format!("fn main() {{\n    cp_io::input! {{ {declarations} }}\n}}"),
        );
        let form = "error: expected `name: Type`, separated by commas";
        workspace.on_problem("bundle", &[]).refuses(&[form, " 2 |     cp_io::input!"]);
    }
}

/// Adds a byte to the workspace's file `builds` for each build.
#[cfg(unix)]
const COUNTING_RUSTC: &str = "[ \"$1\" = -vV ] || echo >> ../builds; exec rustc \"$@\"";

/// Counts the compiler's runs on a bundle.
#[cfg(unix)]
pub fn builds_for(workspace: &Workspace, scripts: &[&str], check: fn(Outcome) -> Outcome) -> usize {
    workspace.shell_script("compiler", COUNTING_RUSTC);
    workspace.write("builds", "");
    for script in scripts {
        check(Outcome::of(workspace.script(script, &[workspace.name]).env("RUSTC", "./compiler")));
    }
    workspace.read("builds").len()
}

#[cfg(unix)]
#[test]
fn bundle_sh_finds_what_test_sh_has_built() {
    let workspace = Workspace::with_sum("once");
    workspace.source("main.rs", &format!("{SUM}// {:?}", std::time::SystemTime::now()));
    assert_eq!(builds_for(&workspace, &["test", "bundle", "test"], |it| it.passes(&["1 of 1"])), 1);
}

#[cfg(unix)]
#[test]
fn the_latest_builds_are_small_and_outlast_any_number_of_others() {
    let workspace = Workspace::with_sum("seasoned");
    workspace.shell_script("compiler", COUNTING_RUSTC);
    // It stands in for g++: its preprocessor prints the source, and its program accepts anything.
    let cxx = "for last; do :; done; case $3 in --version) ;; -E) cat \"$last\" ;;
        *) echo '#!/bin/sh' > \"$last\"; chmod +x \"$last\" ;; esac";
    workspace.shell_script("cxx", cxx);
    workspace.write("seasoned/check.cpp", "");
    workspace.settings("checker = 'check.cpp'");
    let test = |problem| {
        workspace.write("builds", "");
        let mut script = workspace.script("test", &[problem]);
        script.env("RUSTC", "./compiler").env("CXX", "./cxx").env_remove("CARGO_TARGET_DIR");
        let said = Outcome::of(&mut script).passes(&["1 of 1"]).stderr;
        (workspace.read("builds").len(), said.contains("Building seasoned/check.cpp\n"))
    };
    assert_eq!(test("seasoned"), (1, true));
    let programs = workspace.root.join("target/cp_tools/programs");
    for entry in std::fs::read_dir(&programs).unwrap() {
        assert!(entry.unwrap().path().join("bundle").metadata().unwrap().len() < 1 << 20);
    }
    (0..70).for_each(|edit| std::fs::create_dir(programs.join(edit.to_string())).unwrap());
    workspace.run("new", &["busy"]).passes(&[]);
    workspace.write("busy/src/main.rs", "fn main() { print!(\"3\") }");
    workspace.copy("testdata/seasoned", "testdata/busy");
    assert_eq!(test("busy"), (1, false));
    assert_eq!(test("seasoned"), (0, false));
    assert!(std::fs::read_dir(&programs).unwrap().count() < 70);
}

#[cfg(unix)]
#[test]
fn a_typo_costs_one_build() {
    let workspace = Workspace::with_sum("typo");
    workspace.source("main.rs", "fn main() { cp_io::input! { n: usize } let m: u8 = n; typo }");
    assert_eq!(builds_for(&workspace, &["test"], |it| it.fails(&["cannot find value `typo`"])), 1);
}

#[cfg(unix)]
#[test]
fn an_everyday_error_does_not_wait_for_the_whole_library() {
    let workspace = Workspace::with_sum("everyday");
    // One dropped name is underlined in the errors, and the other is a word in "mismatched types".
    workspace.source("lib.rs", "pub const THREE: u8 = 3; pub fn value() {} pub fn types() {}");
    for mistake in ["value.typo()", "[1][value]", "value"] {
        let main = format!("fn main() {{ let value = everyday::THREE; {mistake} }}");
        workspace.source("main.rs", &main);
        assert_eq!(builds_for(&workspace, &["test"], |it| it.fails(&["error[E0"])), 1);
    }
}

#[test]
fn a_bundle_that_needs_what_was_pruned_is_handed_out_whole() {
    let workspace = Workspace::with_sum("rescued");
    // Only type inference leads from the solution to `Unnamed`.
    let library = "mod unused {} pub struct Unnamed; pub const THREE: u8 = 3;
        impl Extend<Unnamed> for u8 { fn extend<I>(&mut self, _: I) {} }";
    workspace.source("lib.rs", library);
    workspace.source("main.rs", "fn main() { 0_u8.extend(None); print!(\"{}\", rescued::THREE) }");
    workspace.on_problem("bundle", &[]).passes(&["carries its libraries whole", "mod unused"]);
}

#[test]
fn no_prune_carries_a_library_whole() {
    let workspace = Workspace::with_sum("whole");
    workspace.source("lib.rs", "pub fn used() {} pub fn spare() {}");
    workspace.source("main.rs", "fn main() { dbg!(whole::used()) }");
    workspace
        .on_problem("bundle", &["--no-prune", "--no-verify"])
        .passes(&["fn spare", "warning: whole/src/main.rs:1: `dbg!`"]);
}

#[test]
fn a_judges_branch_is_the_one_that_is_judged() {
    let workspace = Workspace::with_sum("online");
    let main = r#"fn main() {
        let signs = [cfg!(ONLINE_JUDGE), cfg!(atcoder), option_env!("ONLINE_JUDGE").is_some(), std::env::var("ONLINE_JUDGE").is_ok()];
        println!("{}", signs.iter().filter(|&&is_set| is_set).count() - 1);
    }"#;
    workspace.source("main.rs", main);
    for outcome in workspace.in_every_runner() {
        outcome.passes(&["the source mentions ONLINE_JUDGE", "cfg(atcoder)"]);
    }
}

#[test]
fn a_variable_that_is_read_while_compiling_gets_its_own_build() {
    let workspace = Workspace::with_sum("variable");
    workspace.source(
        "main.rs",
        "fn main() { print!(\"{}\", option_env!(\"ANSWER\").unwrap_or(\"3\")) }",
    );
    workspace.on_problem("test", &[]).passes(&[]);
    Outcome::of(workspace.script("test", &["variable"]).env("ANSWER", "4")).fails(&["got \"4\""]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_during_the_first_build_ends_the_script() {
    use std::os::unix::process::CommandExt;
    let workspace = Workspace::empty("interrupted");
    // Like rustc, it handles the signal itself, and then the second try would succeed.
    let compiler =
        "trap 'exit 1' INT; [ -e \"$0.ran\" ] && exit 9; touch \"$0.ran\"; kill -s INT 0; sleep 5";
    workspace.shell_script("bin/rustc", compiler);
    let path = format!("{}/bin:{}", workspace.root.display(), std::env::var("PATH").unwrap());
    // A shell cannot trap a signal that was ignored when it started, as in a background job.
    let mut script = workspace.command("perl");
    script.args(["-e", "$SIG{INT} = 'DEFAULT'; exec @ARGV", "bash", "scripts/new.sh", "a"]);
    let output =
        script.env("PATH", path).env_remove("CARGO_TARGET_DIR").process_group(0).output().unwrap();
    assert!(output.stderr.starts_with(b"Building the scripts' tool, which is needed once\n"));
    assert_eq!(output.status.code(), Some(130));
}
