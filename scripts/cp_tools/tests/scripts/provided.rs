//! Crates that the judge provides. Only the last test uses the real ones.

use crate::workspace::{Outcome, Workspace};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

/// Each gives the middle part of its version through a method, a function and a macro.
const STAND_IN: &str = "pub trait Minor { fn minor(&self) -> u8 { MINOR } } impl<T> Minor for T {}
    #[inline(never)] pub fn minor() -> u8 { MINOR }
    pub fn is_checked() -> bool { cfg!(debug_assertions) }
    #[macro_export] macro_rules! minor { () => { $crate::minor() } }";

/// The registry is a folder of constructed crates. The judge has `tools` 1.3 and `base` 1.3, though
/// there are newer ones, and the case's answer is 3.
fn with_registry(name: &'static str, more_crates: &str) -> Workspace {
    let workspace = Workspace::with_sum(name);
    // Tests share their builds, also with earlier runs, so each has versions of its own.
    let patch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().subsec_nanos();
    for minor in [3, 4] {
        for (package, needs, more) in
            [("base", "", ""), ("tools", "[dependencies]\nbase = '1'", "pub use base;")]
        {
            let dir = format!("registry/{minor}/{package}");
            let rest = format!("version = '1.{minor}.{patch}'\n{needs}");
            workspace.library(
                &dir,
                &rest,
                &format!("pub const MINOR: u8 = {minor}; {STAND_IN}{more}"),
            );
            workspace.write(&format!("{dir}/.cargo-checksum.json"), r#"{"files": {}}"#);
            workspace.rename(&dir, &format!("registry/{package}-{minor}"));
        }
    }
    let config = "source.crates-io.replace-with = 'ours'\nsource.ours.directory = 'registry'";
    workspace.write(".cargo/config.toml", config);
    let crates = format!("tools = '1.3.{patch}', base = '1.3.{patch}'{more_crates}");
    workspace.settings(&format!("site = 'dmoj'\ncrates = {{ {crates} }}"));
    workspace.edit_manifest("cp_io.workspace = true", "tools = '1'");
    workspace.edit_manifest("assert_cmd.workspace = true\ncp_tools.workspace = true", "");
    workspace
}

fn printing(value: &str) -> String {
    format!("fn main() {{ print!(\"{{}}\", {value}) }}")
}

#[test]
fn a_crate_is_built_once_at_the_judges_versions_and_stays_out_of_the_file() {
    let workspace = with_registry("pinned", "");
    workspace.source("main.rs", &printing("tools::minor()"));
    let first =
        workspace.on_problem("bundle", &[]).passes(&["Building tools 1.3.", " for DMOJ", "1 of 1"]);
    assert!(!first.stdout.contains("MINOR") && !first.stderr.contains("warning"), "{first:?}");

    // Without the registry, cargo could not build or even resolve them again.
    workspace.rename("registry", "gone");
    workspace.source("main.rs", &printing("tools::base::minor() + tools::is_checked() as u8"));
    for flags in [&[][..], &["--debug"]] {
        assert_eq!(workspace.on_problem("test", flags).passes(&["1 of 1"]).stderr, "");
    }
    workspace.write("pinned/gen.rs", &printing("tools::minor()"));
    workspace.write("pinned/brute.rs", &printing("tools::minor!()"));
    workspace.on_problem("stress", &["--runs=1"]).passes(&["agree with the reference"]);
}

#[test]
fn a_crate_of_the_judge_that_cannot_be_had_stops_only_its_own_users() {
    let workspace = with_registry("withdrawn", ", lost = '1.0.0'");
    workspace.source("main.rs", &printing("tools::minor()"));
    workspace.on_problem("bundle", &[]).passes(&[
        "may be newer than on the judge",
        "`lost`",
        "1 of 1",
    ]);
    workspace.edit_manifest("tools = '1'\n", "tools = '1'\nlost = '1'\n");
    workspace.on_problem("bundle", &[]).passes(&["built only the crates in use", "1 of 1"]);
    assert_eq!(workspace.on_problem("test", &[]).passes(&["1 of 1"]).stderr, "");
    workspace.source("main.rs", &printing("lost::minor()"));
    workspace.on_problem("bundle", &[]).refuses(&["cannot build the judge's crates", "`lost`"]);
}

#[test]
fn the_version_in_the_manifest_does_not_matter() {
    let workspace = with_registry("mismatched", "");
    workspace.edit_manifest("tools = '1'\n", "tools = '=0.4.5'\n");
    workspace.on_problem("bundle", &[]).passes(&["1 of 1"]);
    workspace.source("main.rs", &printing("tools::minor()"));
    workspace.on_problem("bundle", &[]).passes(&["Building tools 1.3.", "1 of 1"]);
    workspace.source("main.rs", &printing("tools::newer()"));
    for script in ["test", "bundle"] {
        workspace.on_problem(script, &[]).refuses(&["cannot find function `newer`"]);
    }
}

/// Runs `test.sh` on a source that no earlier run has built, and tells whether cargo was needed.
fn needs_cargo(workspace: &Workspace, value: &str) -> bool {
    workspace.source("main.rs", &format!("{} // {:?}", printing(value), SystemTime::now()));
    workspace.on_problem("test", &[]).passes(&["1 of 1"]).stderr.contains("Building")
}

#[test]
fn a_build_that_replaces_the_files_of_another_leaves_both_working() {
    let workspace = with_registry("replaced", "");
    assert!(needs_cargo(&workspace, "tools::minor()"));
    let config = workspace.read(".cargo/config.toml");
    workspace.write(".cargo/config.toml", &format!("{config}\nprofile.release.debug = true"));
    let (one, both) = ("tools = '1'\n", "tools = '1'\nbase = '1'\n");
    for is_built in [true, false] {
        workspace.edit_manifest(one, both);
        assert_eq!(needs_cargo(&workspace, "base::minor()"), is_built);
        workspace.edit_manifest(both, one);
        assert_eq!(needs_cargo(&workspace, "tools::minor()"), is_built);
    }
}

/// The files under a folder whose paths contain a text.
fn files_with(dir: &Path, part: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in std::fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(files_with(&path, part));
        } else if path.to_str().unwrap().contains(part) {
            found.push(path);
        }
    }
    found
}

type Change = fn(&mut Vec<u8>);

/// Rewrites the files of the judge's crates whose paths contain a text.
fn damage(workspace: &Workspace, part: &str, change: Change) {
    let files = files_with(&workspace.root.join("target/cp_tools/crates"), part);
    assert!(!files.is_empty(), "{part}");
    for file in files {
        let mut bytes = std::fs::read(&file).unwrap();
        change(&mut bytes);
        std::fs::write(file, bytes).unwrap();
    }
}

/// Runs `test.sh` on a new source, with a cache that no other test shares.
fn test_apart(workspace: &Workspace, main: &str) -> Outcome {
    workspace.source("main.rs", &format!("{main} // {:?}", SystemTime::now()));
    Outcome::of(workspace.script("test", &[workspace.name]).env_remove("CARGO_TARGET_DIR"))
}

#[test]
fn damaged_crates_and_reports_are_built_again() {
    let workspace = with_registry("damaged", "");
    let main = printing("tools::base::minor()");
    test_apart(&workspace, &main).passes(&["Building tools"]);
    let damages: [(&str, Change); 4] = [
        (".rlib", |bytes| bytes.truncate(100)),
        ("libbase", |bytes| bytes.fill(0)),
        ("reports", Vec::clear),
        ("reports", |bytes| bytes.truncate(bytes.len() / 2)),
    ];
    for (part, change) in damages {
        damage(&workspace, part, change);
        test_apart(&workspace, &main).passes(&["Building tools", "1 of 1"]);
    }

    // Another set of crates must not be built on damaged files either.
    damage(&workspace, ".rlib", |bytes| bytes.truncate(100));
    workspace.edit_manifest("tools = '1'\n", "base = '1'\n");
    test_apart(&workspace, &printing("base::minor()")).passes(&["Building base", "1 of 1"]);

    let clash =
        "mod mine { pub mod tools { pub fn f() {} } } use mine::*; use tools::f; fn main() {}";
    test_apart(&workspace, clash).refuses(&["E0659"]);
    damage(&workspace, "libempty.rlib", Vec::clear);
    test_apart(&workspace, clash).refuses(&["E0659"]);
}

/// The solution needs a procedural macro, a crate, and one that only this crate depends on.
#[cfg(unix)]
fn with_macro(name: &'static str) -> Workspace {
    let workspace = with_registry(name, ", three = '1.0.0'");
    let source = "#[proc_macro] pub fn three(_: proc_macro::TokenStream) -> proc_macro::TokenStream { \"3\".parse().unwrap() }";
    workspace.library("registry/three", "version = '1.0.0'\n[lib]\nproc-macro = true", source);
    workspace.write("registry/three/.cargo-checksum.json", r#"{"files": {}}"#);
    workspace.edit_manifest("tools = '1'\n", "tools = '1'\nthree = '1'\n");
    workspace.source("main.rs", &printing("tools::base::minor().min(three::three!())"));
    workspace
}

#[cfg(unix)]
#[test]
fn the_crates_are_found_wherever_cargo_is_told_to_put_them() {
    let elsewhere = cp_tools::Scratch::new().unwrap();
    for (variable, value) in [
        ("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true"),
        ("CARGO_UNSTABLE_NO_EMBED_METADATA", "true"),
        ("CARGO_BUILD_BUILD_DIR", elsewhere.path().to_str().unwrap()),
        ("CARGO_BUILD_TARGET", "wasm32-unknown-unknown"),
        ("CARGO_BUILD_RUSTC", "false"),
        ("CARGO_PROFILE_RELEASE_LTO", "true"),
    ] {
        let mut script = with_macro("laid_out").script("bundle", &["laid_out"]);
        Outcome::of(script.env("RUSTC_BOOTSTRAP", "1").env(variable, value)).passes(&["1 of 1"]);
    }
    // Other builds share that folder, and our lock does not cover it.
    assert_eq!(std::fs::read_dir(elsewhere.path()).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn nothing_strips_a_procedural_macro() {
    let workspace = with_macro("unstripped");
    let log = workspace.root.join("calls");
    workspace.shell_script("wrapper", &format!("echo \"$*\" >> {log:?}; exec \"$@\""));
    let check = |command: &mut std::process::Command| {
        workspace.write("calls", "");
        command.env("RUSTC_WRAPPER", workspace.root.join("wrapper"));
        Outcome::of(command.env("CARGO_TARGET_DIR", workspace.root.join("target"))).passes(&[]);
        let calls = workspace.read("calls");
        let call = calls.lines().find(|it| it.contains("--crate-name three")).unwrap();
        assert!(!call.contains("strip="), "{call}");
    };
    check(&mut workspace.script("bundle", &["unstripped"]));
    check(workspace.command("cargo").args(["build", "--profile=test", "-p", "unstripped"]));
    // Without the judge's crates, cargo builds the solution.
    workspace.settings("");
    check(&mut workspace.script("test", &["unstripped"]));
}

#[cfg(unix)]
#[test]
fn the_judges_own_cargo_and_compiler_build_its_crates() {
    let workspace = with_registry("old_cargo", "");
    crate::toolchains::install(&workspace, "1.75.0-host");
    workspace.edit_manifest("site = ", "rustc-version = '1.75'\nsite = ");
    workspace.write("registry/tools-3/src/lib.rs", "#[cfg(old)] pub const THREE: u8 = 3;");
    workspace.source("main.rs", &printing("tools::THREE"));
    workspace.on_problem("bundle", &[]).passes(&["1 of 1"]);
    assert_eq!(workspace.read("old-cargo"), "build\n");
}

#[test]
fn errors_about_an_undeclared_crate_end_with_its_line_for_the_manifest() {
    let workspace = Workspace::with_sum("undeclared");
    workspace.settings("site = 'atcoder'");
    let proconio = "proconio = { version = \"0.5.0\", features = [\"derive\"] }\n";
    for (main, lines) in [
        ("use proconio::input; fn main() { input! { n: u8 } print!(\"{n}\") }", proconio),
        ("use proconio::*; fn main() {}", proconio),
        ("#[macro_use] extern crate proconio; fn main() {}", proconio),
        (
            "fn main() { ac_library::Dsu::new(num::abs(1)); }",
            "ac-library-rs = \"0.2.0\"\nnum = \"0.4.3\"\n",
        ),
    ] {
        workspace.source("main.rs", main);
        for script in ["test", "bundle"] {
            let said = workspace.on_problem(script, &[]).fails(&[]).stderr;
            assert!(said.ends_with(&format!("[dependencies] in Cargo.toml:\n{lines}")), "{said}");
        }
    }
    workspace.library("rand", "", "");
    workspace.edit_manifest("cp_io.workspace = true", "rand.path = '../rand'");
    for import in ["mod num {} use num::typo;", "use std::num::typo;", "use rand::typo;"] {
        workspace.source("main.rs", &format!("{import} fn main() {{}}"));
        let said = workspace.on_problem("test", &[]).fails(&["E0432"]).stderr;
        assert!(!said.contains("[dependencies]"), "{said}");
    }
}

#[test]
fn a_name_that_is_ambiguous_beside_the_judges_crates_is_refused() {
    let workspace = Workspace::with_sum("ambiguous");
    workspace.library("mine", "", "pub mod num { pub fn gcd() -> u8 { 3 } }");
    workspace.edit_manifest("cp_io.workspace = true", "mine.path = '../mine'");
    let clash = format!("use mine::*; use num::gcd; {}", printing("gcd()"));
    workspace.source("main.rs", &clash);
    workspace.on_problem("bundle", &[]).passes(&["1 of 1"]);
    workspace.settings("site = 'atcoder'");
    workspace.on_problem("bundle", &[]).refuses(&["E0659"]);
    workspace.source("main.rs", "use std::*; use num::Wrapping; fn main() {}");
    workspace.on_problem("bundle", &[]).refuses(&["E0659"]);

    // Only an import can be ambiguous, and no judge sees a helper.
    workspace.source("main.rs", &format!("use mine::*; {}", printing("num::gcd()")));
    workspace.write("ambiguous/brute.rs", &clash);
    workspace.write("ambiguous/gen.rs", &printing("1"));
    workspace.on_problem("stress", &["--runs=1"]).passes(&["agree with the reference"]);
}

#[test]
fn cargo_builds_an_example_that_needs_another_version_than_the_judges() {
    let workspace = with_registry("exemplary", "");
    workspace.edit_manifest("tools = '1'\n", "tools = '1.4'\n");
    let needs_newer =
        "const _: [u8; 4] = [0; tools::MINOR as usize]; fn main() { print!(\"1 2\") }";
    workspace.example("generator", needs_newer);
    workspace.on_problem("stress", &["--runs=1"]).passes(&["1 run"]);
}

/// Ways in which a solution comes to need a crate through `algo`, without naming it.
const INDIRECT_USES: [(&str, &str, &str); 6] = [
    ("pub use tools::*;", "use algo::*;", "().minor()"),
    ("pub use tools::*;", "", "algo::minor()"),
    ("pub use tools::Minor;", "use algo::*;", "().minor()"),
    ("use tools::*; pub fn three() -> u8 { ().minor() }", "", "algo::three()"),
    ("use tools::Minor; pub fn three() -> u8 { ().minor() }", "", "algo::three()"),
    ("#[macro_use] extern crate tools; pub fn three() -> u8 { minor!() }", "", "algo::three()"),
];

fn with_library(name: &'static str) -> Workspace {
    let workspace = with_registry(name, "");
    workspace.library("algo", "edition = '2018'\n[dependencies]\ntools = '1'", "");
    workspace.edit_manifest("tools = '1'\n", "algo.path = '../algo'\n");
    workspace
}

#[test]
fn a_library_may_use_and_pass_on_the_judges_crates() {
    let workspace = with_library("passed_on");
    for (library, import, value) in INDIRECT_USES {
        workspace.write("algo/src/lib.rs", library);
        workspace.source("main.rs", &format!("{import}{}", printing(value)));
        let said = workspace.on_problem("bundle", &[]).passes(&["1 of 1"]).stderr;
        assert!(!said.contains("whole") && !said.contains("warning"), "{library}\n{said}");
    }
}

#[test]
fn elsewhere_a_librarys_import_of_a_crate_is_refused_only_if_it_is_needed() {
    let workspace = with_library("withheld");
    workspace.settings("");
    let cause = "algo/src/lib.rs:1: `tools` is an outside crate";
    for (library, import, value) in INDIRECT_USES {
        workspace.write("algo/src/lib.rs", &format!("{library} pub const THREE: u8 = 3;"));
        workspace.source("main.rs", &format!("{import}{}", printing(value)));
        let said = workspace.on_problem("bundle", &[]).fails(&[&format!("error: {cause}")]).stderr;
        assert_eq!(said.lines().count(), 1, "{said}");
        workspace.on_problem("bundle", &["--no-verify"]).passes(&[&format!("bundle: {cause}")]);
        workspace.source("main.rs", &format!("{import}{}", printing("algo::THREE")));
        workspace.on_problem("bundle", &[]).passes(&["1 of 1"]);
    }
    workspace.source("main.rs", &printing("algo::THREE + \"\""));
    workspace.on_problem("bundle", &[]).refuses(&["does not compile:\nerror[E0277]"]);
}

#[test]
#[ignore = "needs the registry"]
fn atcoders_real_crates_work_in_every_script() {
    let workspace = Workspace::empty("atcoded");
    workspace.run("new", &["atcoded", "https://atcoder.jp/contests/a/tasks/a"]).passes(&[]);
    let dependencies = "cp_io.workspace = true
        proconio = { version = '0.4.5', features = ['derive'] }
        itertools = '0.14'\nnum = '0.4'\nac-library-rs = '0.2'";
    workspace.edit_manifest("cp_io.workspace = true", dependencies);
    let main = "use itertools::Itertools;
        #[proconio::fastout]
        fn main() {
            proconio::input! { a: i32, b: i32 }
            let mut sums = ac_library::FenwickTree::new(2, 0);
            sums.add(0, num::abs(a));
            sums.add(0, b);
            println!(\"{}\", [sums.sum(..)].iter().join(\" \"));
        }";
    workspace.source("main.rs", main);
    workspace.case("sample-1", "1 2\n", "3\n");
    for Outcome { success, stderr, .. } in workspace.in_every_runner() {
        assert!(success && !stderr.contains("note:") && !stderr.contains("newer"), "{stderr}");
    }
    workspace.write("atcoded/gen.rs", "fn main() { print!(\"4 5\") }");
    workspace.write("atcoded/brute.rs", main);
    workspace.on_problem("stress", &["--runs=1"]).passes(&["agree with the reference"]);
    workspace.on_problem("bench", &["testdata/atcoded/sample-1.in"]).passes(&["sample-1.in"]);
    workspace.case("large", "2000000000 2000000000\n", "4000000000\n");
    workspace.on_problem("test", &[]).fails(&["overflow at atcoded/src/main.rs:7"]);
}
