//! Other people's libraries, as the scripts bundle and judge them.

#[cfg(unix)]
use crate::workspace::Outcome;
use crate::workspace::Workspace;

/// The solution prints what `algo::three` gives.
fn with_algo(name: &'static str, edition: &str, source: &str) -> Workspace {
    let workspace = Workspace::with_sum(name);
    workspace.library("algo", &format!("edition = '{edition}'"), source);
    workspace.edit_manifest("cp_io.workspace = true", "algo.path = '../algo'");
    workspace.source("main.rs", "fn main() { print!(\"{}\", algo::three()) }");
    workspace
}

#[test]
fn a_doubt_about_an_edition_is_shown_on_every_run_with_todays_line() {
    let library = "pub fn three() -> u8 { first(0..1) }
        fn first(mut iter: impl Iterator) -> u8 { if let Some(_) = iter.next() { 3 } else { 0 } }";
    let workspace = with_algo("doubted", "2024", library);
    let doubt = "warning: `algo` is in edition 2024 and the bundle in 2021, which may matter at";
    for (script, flags) in [("test", &[][..]), ("bundle", &[]), ("bundle", &["--no-verify"])] {
        workspace.on_problem(script, flags).passes(&[doubt, "algo/src/lib.rs:2"]);
    }
    workspace.write("algo/src/lib.rs", &format!("//! This line is not in the bundle.\n{library}"));
    workspace.on_problem("bundle", &[]).passes(&[doubt, "algo/src/lib.rs:3"]);
}

#[test]
fn an_older_library_may_use_what_2024_only_frowns_on() {
    let library = "static mut ALL: Vec<u8> = Vec::new();
        unsafe fn get(p: *const u8) -> u8 { *p }
        pub fn three() -> u8 { unsafe { ALL.push(3); get(ALL.as_ptr()) } }";
    let workspace = with_algo("frowned", "2021", library);
    let outcome = workspace.on_problem("bundle", &["--edition", "2024"]).passes(&["1 of 1"]);
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
}

#[test]
fn editions_are_checked_in_the_code_that_a_judge_builds() {
    let library = "pub fn three() -> u8 { #[cfg(ONLINE_JUDGE)] [1].into_iter(); 3 }";
    let workspace = with_algo("online_edition", "2018", library);
    workspace.on_problem("bundle", &[]).refuses(&["which matters"]);
}

#[cfg(unix)]
#[test]
fn editions_are_checked_where_the_toolchain_file_applies_or_the_failure_is_told() {
    let workspace = with_algo("rustup", "2018", "pub fn three() -> u8 { [1].into_iter(); 3 }");
    let real = std::path::Path::new(env!("CARGO")).with_file_name("rustc");
    let path = format!("{}/bin:{}", workspace.root.display(), std::env::var("PATH").unwrap());
    let bundle_if = |has_toolchain: &str| {
        let failure = "echo 'error: no default toolchain' >&2; exit 1";
        let body = format!("{has_toolchain} && exec {real:?} \"$@\"; {failure}");
        workspace.shell_script("bin/rustc", &body);
        Outcome::of(workspace.script("bundle", &["rustup"]).env("PATH", &path).env("RUSTC", &real))
    };
    bundle_if("[ -e Cargo.toml ]").refuses(&["which matters at algo/src/lib.rs:1"]);
    bundle_if("[ \"$1\" = -vV ]")
        .refuses(&["cannot check the libraries in edition 2018: error: no default"]);
}

/// Runs a script with a compiler whose messages quote no name and speak of no crate.
#[cfg(unix)]
fn reworded(workspace: &Workspace, script: &str) -> Outcome {
    let rewording = "sed -e 's/`//g' -e 's/ crate/ Kiste/g' ../said >&2";
    let body = format!("rustc \"$@\" 2> ../said; status=$?; {rewording}; exit $status");
    workspace.shell_script("compiler", &body);
    Outcome::of(workspace.script(script, &[workspace.name]).env("RUSTC", "./compiler"))
}

#[cfg(unix)]
#[test]
fn the_whole_library_is_tried_whatever_the_compilers_wording() {
    // Only type inference leads to `Unnamed`.
    let library = "pub struct Unnamed; pub struct Three;
        impl std::ops::Add<Option<Unnamed>> for Three { type Output = u8; fn add(self, _: Option<Unnamed>) -> u8 { 3 } }
        pub fn three() -> u8 { Three + None }";
    let workspace = with_algo("reworded", "2021", library);
    reworded(&workspace, "bundle").passes(&["carries its libraries whole"]);
    workspace.source("main.rs", "fn main() { print!(\"{}\", algo::Three + None) }");
    reworded(&workspace, "bundle").passes(&["carries its libraries whole"]);
}
