//! A problem is verified for its own judge.

use crate::workspace::{Outcome, Workspace, SUM};

/// A program that prints the value. No earlier run has built or checked this very text.
fn unchecked(value: &str) -> String {
    let now = std::time::SystemTime::now();
    format!("fn main() {{\n    print!(\"{{}}\", {value})\n}} // {now:?}")
}

fn on_site(name: &'static str, site: &str) -> Workspace {
    let workspace = Workspace::with_sum(name);
    workspace.settings(&format!("site = '{site}'"));
    workspace
}

#[cfg(unix)]
#[test]
fn a_solution_has_the_judges_level_and_helpers_and_benchmarks_have_dash_o() {
    let workspace = Workspace::with_sum("optimised");
    let log = workspace.root.join("levels");
    let compiler = format!(
        "for word; do case $word in -O | *opt-level*) printf '%s ' $word >> {log:?} ;; esac; done
        exec rustc \"$@\""
    );
    workspace.shell_script("compiler", &compiler);
    let levels = |script, arguments: &[&str]| {
        workspace.write("levels", "");
        workspace.source("main.rs", &unchecked("3"));
        let mut command = workspace.script(script, &[&["optimised"], arguments].concat());
        Outcome::of(command.env("RUSTC", "./compiler")).passes(&[]);
        workspace.read("levels")
    };
    for (site, level) in
        [("cses", "-Copt-level=3 "), ("kattis", "-O "), ("luogu", "-Copt-level=2 ")]
    {
        workspace.settings(&format!("site = '{site}'"));
        assert_eq!(levels("bundle", &[]), level, "{site}");
    }
    workspace.shell_script("three", "echo 3");
    assert_eq!(levels("bench", &["--against=./three", "testdata/optimised/sample-1.in"]), "-O ");
    workspace.settings("site = 'luogu'\nchecker = 'check.rs'");
    workspace.write("optimised/check.rs", &unchecked("0"));
    assert_eq!(levels("test", &[]), "-Copt-level=2 -O ");
}

#[test]
fn the_bundle_is_in_an_edition_that_the_judge_offers() {
    let workspace = on_site("offered", "codeforces");
    workspace.source("main.rs", "fn main() { let gen = 3; print!(\"{gen}\") }");
    workspace.on_problem("bundle", &[]).passes(&["1 of 1 cases passed (Codeforces, edition 2021)"]);
    workspace.settings("site = 'luogu'");
    let advice =
        "Luogu compiles edition 2024, and not the crate's 2021; if the judge has changed, \
        put edition = \"2021\" under";
    for outcome in workspace.in_every_runner() {
        outcome.fails(&["reserved keyword `gen`", advice]);
    }
    workspace.settings("site = 'luogu'\nedition = '2021'");
    workspace.on_problem("bundle", &[]).passes(&["(Luogu, edition 2021)"]);

    workspace.settings("site = 'codeforces'");
    workspace.source("main.rs", SUM);
    workspace.edit_manifest("edition.workspace = true", "edition = '2024'");
    workspace.on_problem("bundle", &[]).passes(&["(Codeforces, edition 2024)"]);
}

#[test]
#[ignore = "needs clippy"]
fn std_that_is_newer_than_the_judges_is_refused_until_the_setting_allows_it() {
    let workspace = on_site("rooted", "cses");
    workspace.source("main.rs", &unchecked("9u32.isqrt()"));
    // Neither of these may hide it.
    workspace.write("clippy.toml", "msrv = '1.85'");
    workspace.edit("rooted/src/main.rs", "fn main", "#[allow(clippy::all)] fn main");
    let cause = "CSES has Rust 1.75, which is too old for `isqrt` at rooted/src/main.rs:2 (new in \
        1.84.0); if the judge has changed, put rustc-version = ";
    workspace.on_problem("bundle", &[]).refuses(&[cause]);
    workspace.on_problem("bundle", &["--no-verify"]).refuses(&[cause]);
    workspace.on_problem("test", &[]).passes(&["1 of 1", "warning: cannot be submitted", cause]);
    workspace.cargo_test().fails(&[cause]);
    workspace.on_problem("bundle", &["--force"]).passes(&["9u32.isqrt()", "NOT VERIFIED", cause]);
    for (version, is_enough) in [("1.83", false), ("1.84", true)] {
        workspace.settings(&format!("site = 'cses'\nrustc-version = '{version}'"));
        assert_eq!(workspace.on_problem("bundle", &[]).success, is_enough, "{version}");
    }
}

#[test]
#[ignore = "needs clippy, and Rust 1.94"]
fn newer_std_in_a_library_counts_only_where_the_judge_compiles_it() {
    let workspace = on_site("windowed", "codeforces");
    let library =
        "pub fn three() -> u8 { #[cfg(debug_assertions)] [0].array_windows::<1>().count(); 3 }
        pub fn pairs() -> usize { [0; 4].array_windows::<2>().count() }";
    workspace.source("lib.rs", library);
    for site in ["codeforces", "atcoder"] {
        workspace.settings(&format!("site = '{site}'"));
        workspace.source("main.rs", &unchecked("windowed::three()"));
        workspace.on_problem("bundle", &[]).passes(&["1 of 1"]);
        workspace.source("main.rs", &unchecked("windowed::pairs()"));
        workspace.on_problem("bundle", &[]).refuses(&["Rust 1.89", "at windowed/src/lib.rs:2"]);
    }
}

/// A run of bundle.sh in which clippy is this shell script.
#[cfg(unix)]
fn with_clippy(workspace: &Workspace, body: &str) -> Outcome {
    workspace.shell_script(".tools/clippy-driver", body);
    workspace.on_problem("bundle", &[])
}

#[cfg(unix)]
#[test]
fn without_clippy_a_note_says_so_and_the_check_is_made_once_it_is_there() {
    let workspace = on_site("unlinted", "cses");
    workspace.source("main.rs", &unchecked("9u32.isqrt()"));
    with_clippy(&workspace, "echo 'error: it is not installed' >&2; exit 1").passes(&[
        "note: not checked against Rust 1.75",
        "it is not installed",
        "1 of 1",
    ]);
    for _ in 0..2 {
        assert!(!with_clippy(&workspace, "echo >> ../checks").passes(&[]).stderr.contains("note"));
    }
    assert_eq!(workspace.read("checks").len(), 1);
}

#[cfg(unix)]
#[test]
fn a_clippy_that_fails_is_asked_once_for_a_new_build() {
    let workspace = on_site("asked_once", "cses");
    workspace.source("main.rs", &unchecked("9u32.isqrt()"));
    with_clippy(&workspace, "echo >> ../checks; exit 1").passes(&["not checked against"]);
    assert_eq!(workspace.read("checks").len(), 1);
}

#[cfg(unix)]
#[test]
fn a_compiler_that_is_no_newer_than_the_judges_needs_no_clippy() {
    let workspace = Workspace::with_sum("exact");
    let version = Outcome::of(workspace.command("rustc").arg("-V")).stdout;
    let minor: u32 = version.split('.').nth(1).unwrap().parse().unwrap();
    for (judges, is_asked) in [(minor, false), (minor - 1, true)] {
        workspace.settings(&format!("rustc-version = '1.{judges}'"));
        let said = with_clippy(&workspace, "exit 1").passes(&["1 of 1"]).stderr;
        assert_eq!(said.contains("not checked"), is_asked, "{said}");
    }
}

#[cfg(unix)]
#[test]
fn a_compiler_that_tells_no_version_still_needs_clippy() {
    let workspace = on_site("unversioned", "cses");
    workspace.shell_script("compiler", "[ \"$1\" = -vV ] || exec rustc \"$@\"");
    workspace.shell_script(".tools/clippy-driver", "exit 1");
    Outcome::of(workspace.script("bundle", &["unversioned"]).env("RUSTC", "./compiler"))
        .passes(&["not checked against Rust 1.75", "1 of 1"]);
}

/// Pads the solution so that the judge would receive this many bytes.
fn pad(workspace: &Workspace, main: &str, received: usize) {
    workspace.source("main.rs", &format!("{main}// x"));
    let file = workspace.on_problem("bundle", &["--no-verify"]).passes(&[]).stdout;
    let more = received - file.replace('\n', "\r\n").len();
    workspace.source("main.rs", &format!("{main}// x{}", "x".repeat(more)));
}

#[test]
fn a_file_is_refused_one_byte_over_the_judges_limit() {
    let workspace = on_site("limited", "codeforces");
    pad(&workspace, SUM, 65_535);
    assert!(!workspace.on_problem("bundle", &[]).passes(&[]).stderr.contains("warning"));
    pad(&workspace, SUM, 65_536);
    let cause =
        "Codeforces takes at most 65535 bytes, and the file has 65536 with the CRLF that a \
        browser sends; if the judge has changed, put source-limit = ";
    workspace.on_problem("bundle", &[]).refuses(&[cause, "--force"]);
    workspace.on_problem("bundle", &["--no-verify"]).refuses(&[cause]);
    workspace.on_problem("test", &[]).passes(&["warning: cannot be submitted", cause]);
    workspace.cargo_test().fails(&[cause]);
    workspace.on_problem("bundle", &["--force"]).passes(&["xxxx", "NOT VERIFIED", cause]);
    workspace.settings("site = 'codeforces'\nsource-limit = 65536");
    workspace.on_problem("bundle", &[]).passes(&["1 of 1"]);
}

#[test]
fn libraries_are_compacted_only_over_the_judges_own_limit() {
    for (name, site, limit) in [("tight", "luogu", 51_200), ("roomy", "kattis", 131_072)] {
        let workspace = on_site(name, site);
        workspace.source("lib.rs", "pub fn three() -> u8 {\n    // Plain.\n    3\n}");
        let main = format!("fn main() {{ print!(\"{{}}\", {name}::three()) }}");
        // The four spaces that the bundle puts before each of the library's lines go first.
        for (received, is_whole) in [(limit + 16, true), (limit + 17, false)] {
            pad(&workspace, &main, received);
            let outcome = workspace.on_problem("bundle", &[]).passes(&["1 of 1"]);
            assert_eq!(outcome.stdout.contains("// Plain."), is_whole, "{site} {received}");
            assert_eq!(outcome.stderr.contains("over the judge's limit"), !is_whole);
            assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
        }
    }
}

#[test]
fn only_the_judges_own_cfgs_and_variables_are_set() {
    let workspace = Workspace::with_sum("signed");
    let main = r#"fn main() {
        let signs = [
            (cfg!(ONLINE_JUDGE), "online "),
            (cfg!(atcoder), "atcoder "),
        ];
        signs.iter().filter(|sign| sign.0).for_each(|sign| print!("{}", sign.1));
        for (name, built) in [("ONLINE_JUDGE", option_env!("ONLINE_JUDGE")), ("ATCODER", option_env!("ATCODER"))] {
            assert_eq!(std::env::var(name).ok().as_deref(), built);
            built.iter().for_each(|value| print!("{name}={value} "));
        }
    }"#;
    workspace.source("main.rs", main);
    for (settings, signs) in [
        ("", "online atcoder ONLINE_JUDGE=true"),
        ("site = 'codeforces'", "online"),
        ("site = 'atcoder'", "atcoder ATCODER=1"),
        (
            "site = 'atcoder'\nvariables = ['ATCODER', 'ONLINE_JUDGE']",
            "atcoder ONLINE_JUDGE=true ATCODER=1",
        ),
        ("site = 'luogu'", "ONLINE_JUDGE=luogu"),
        ("site = 'luogu'\nvariables = []", ""),
        ("site = 'cses'\ncfgs = ['ONLINE_JUDGE']", "online"),
        ("site = 'dmoj'", ""),
    ] {
        workspace.settings(settings);
        workspace.case("sample-1", "", signs);
        let mut script = workspace.script("test", &["signed"]);
        Outcome::of(script.env("ONLINE_JUDGE", "mine").env("ATCODER", "mine")).passes(&["1 of 1"]);
    }
}

/// Prints a debug line before the sample's answer, unless the variable is set.
fn guarded_by(variable: &str) -> String {
    format!("fn main() {{ if std::env::var({variable:?}).is_err() {{ println!(\"debug\") }} print!(\"3\") }}")
}

#[test]
fn on_atcoder_only_its_own_variable_hides_a_debug_print_and_a_reference_has_both() {
    let workspace = on_site("guarded", "atcoder");
    workspace.source("main.rs", &guarded_by("ONLINE_JUDGE"));
    workspace.on_problem("bundle", &[]).refuses(&["got \"debug\"", "variables = [\"ATCODER\"]"]);
    workspace.source("main.rs", &guarded_by("ATCODER"));
    for outcome in workspace.in_every_runner() {
        outcome.passes(&["the source mentions ATCODER"]);
    }
    workspace.write("guarded/gen.rs", "fn main() { print!(\"1 2\") }");
    for variable in ["ONLINE_JUDGE", "ATCODER"] {
        workspace.write("guarded/brute.rs", &guarded_by(variable));
        workspace.on_problem("stress", &["--runs=1"]).passes(&["agree with the reference"]);
    }
}

#[cfg(unix)]
#[test]
fn unix_only_code_gets_a_warning_for_codeforces_unless_it_is_pruned() {
    let workspace = on_site("portable", "codeforces");
    let library = "pub const THREE: u8 = 3;\npub fn out() -> std::os::fd::RawFd { 3 }";
    workspace.source("lib.rs", library);
    let warning = "warning: portable/src/lib.rs:2: Codeforces seems to build on Windows";
    for (site, value, is_warned) in
        [("codeforces", "out()", true), ("codeforces", "THREE", false), ("kattis", "out()", false)]
    {
        workspace.settings(&format!("site = '{site}'"));
        workspace
            .source("main.rs", &format!("fn main() {{ print!(\"{{}}\", portable::{value}) }}"));
        let said = workspace.on_problem("bundle", &[]).passes(&["1 of 1"]).stderr;
        assert!(
            if is_warned { said.contains(warning) } else { !said.contains("warning") },
            "{said}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_c_function_that_windows_lacks_gets_a_warning_for_codeforces() {
    let workspace = on_site("mapped", "codeforces");
    let warning =
        "warning: mapped/src/main.rs:1: Codeforces seems to build on Windows, which has no `mmap`\n";
    for (site, functions, is_warned) in [
        ("codeforces", "fn mmap();", true),
        ("codeforces", "fn getchar(); fn read();", false),
        ("kattis", "fn mmap();", false),
    ] {
        workspace.settings(&format!("site = '{site}'"));
        workspace.source("main.rs", &format!("extern \"C\" {{ {functions} }} {SUM}"));
        let said = workspace.on_problem("bundle", &[]).passes(&["1 of 1"]).stderr;
        assert_eq!(said.contains("Windows"), is_warned, "{said}");
        assert_eq!(said.contains(warning), is_warned, "{said}");
    }
}

/// Needs a feature that is never going to be stable.
const UNSTABLE: &str = "#![feature(rustc_attrs)] fn main() { print!(\"3\") }";

/// `RUSTC_BOOTSTRAP` makes any compiler behave as a nightly one at 1, and as a stable one at -1.
fn bundle_under_bootstrap(workspace: &Workspace, value: &str) -> Outcome {
    Outcome::of(workspace.script("bundle", &[workspace.name]).env("RUSTC_BOOTSTRAP", value))
}

#[test]
fn a_sites_solution_is_compiled_as_stable_rust_and_its_helper_is_not() {
    let workspace = on_site("stabilised", "codeforces");
    workspace.source("main.rs", UNSTABLE);
    let note = "note: Codeforces has stable Rust, so the solution is compiled as stable Rust";
    bundle_under_bootstrap(&workspace, "1").refuses(&["E0554", note]);
    workspace.source("main.rs", "fn main() { typo }");
    assert!(!bundle_under_bootstrap(&workspace, "1").fails(&["typo"]).stderr.contains(note));

    workspace.source("main.rs", SUM);
    workspace.write("stabilised/check.rs", UNSTABLE);
    workspace.settings("site = 'codeforces'\nchecker = 'check.rs'");
    bundle_under_bootstrap(&workspace, "1").passes(&["1 of 1"]);
}

#[cfg(unix)]
#[test]
fn a_nightly_compiler_is_told_to_behave_as_a_stable_one() {
    let workspace = on_site("nightly", "kattis");
    workspace.source("main.rs", UNSTABLE);
    workspace.shell_script("compiler", "RUSTC_BOOTSTRAP=${RUSTC_BOOTSTRAP:-1} exec rustc \"$@\"");
    let mut script = workspace.script("bundle", &["nightly"]);
    script.env("RUSTC", "./compiler").env_remove("RUSTC_BOOTSTRAP");
    Outcome::of(&mut script).refuses(&["E0554"]);
    workspace.settings("");
    Outcome::of(&mut script).passes(&["1 of 1"]);
}

#[test]
fn without_a_site_unstable_rust_passes_only_while_the_compiler_takes_it() {
    let workspace = Workspace::with_sum("unstable");
    workspace.source("main.rs", UNSTABLE);
    bundle_under_bootstrap(&workspace, "1").passes(&["1 of 1"]);
    let said = bundle_under_bootstrap(&workspace, "-1").fails(&["E0554"]).stderr;
    assert!(!said.contains("has stable Rust"), "{said}");
}

#[test]
#[ignore = "needs clippy, and Rust 1.94"]
fn yukicoder_takes_array_windows() {
    let workspace = on_site("yukicoded", "yukicoder");
    workspace.source("main.rs", &unchecked("[0; 4].array_windows::<2>().count()"));
    workspace.on_problem("bundle", &[]).passes(&["1 of 1"]);
}

#[test]
fn on_cses_a_solution_lacks_the_cfg_and_a_reference_keeps_it() {
    let workspace = on_site("filed", "cses");
    let reads_a_file = "fn main() {
        if !cfg!(ONLINE_JUDGE) { std::fs::read(\"input.txt\").unwrap(); }
        print!(\"3\")
    }";
    workspace.source("main.rs", reads_a_file);
    for outcome in workspace.in_every_runner() {
        outcome.fails(&["RE", "mentions ONLINE_JUDGE, and is judged with the settings cfgs = []"]);
    }
    workspace.source("main.rs", SUM);
    workspace.write("filed/brute.rs", reads_a_file);
    workspace.write("filed/gen.rs", "fn main() { print!(\"1 2\") }");
    workspace.on_problem("stress", &["--runs=1"]).passes(&["agree with the reference"]);
}
