//! Other people's libraries, as the scripts bundle and judge them.

use crate::workspace::Workspace;
#[cfg(unix)]
use {crate::workspace::Outcome, std::process::Command};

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

#[cfg(unix)]
#[test]
fn editions_are_checked_in_one_run_while_the_bundle_compiles() {
    let workspace = Workspace::with_sum("meanwhile_checked");
    let main = format!("{}// {:?}", crate::workspace::SUM_WITH_CP_IO, std::time::SystemTime::now());
    workspace.source("main.rs", &main.replace("fn main() {", "fn main() { cp_io::input! {}"));
    // Each of the two waits for the other to start, and gives up after a minute.
    let real = std::path::Path::new(env!("CARGO")).with_file_name("rustc");
    let body = format!(
        "case \"$*\" in *bundle.rs*)
            echo >> ../runs; tries=0
            until [ $(wc -l < ../runs) -ge 2 ]; do sleep 0.1; [ $((tries += 1)) = 600 ] && exit 1; done
        esac; exec {real:?} \"$@\""
    );
    workspace.shell_script("bin/rustc", &body);
    let path = format!("{}/bin:{}", workspace.root.display(), std::env::var("PATH").unwrap());
    let mut script = workspace.script("bundle", &[workspace.name, "--edition=2024"]);
    Outcome::of(script.env("PATH", path).env_remove("RUSTC")).passes(&["1 of 1"]);
    assert_eq!(workspace.read("runs").len(), 2);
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
        impl std::ops::Index<Option<Unnamed>> for Three { type Output = u8; fn index(&self, _: Option<Unnamed>) -> &u8 { &3 } }
        pub trait Get<T> {} impl Get<Unnamed> for Three {} pub fn get<T>(_: impl Get<T>) -> u8 { 3 }
        pub fn three() -> u8 { Three + None }";
    let workspace = with_algo("reworded", "2021", library);
    reworded(&workspace, "bundle").passes(&["carries its libraries whole"]);
    for three in ["Three + None", "Three[None]", "get(Three)"] {
        workspace
            .source("main.rs", &format!("use algo::*; fn main() {{ print!(\"{{}}\", {three}) }}"));
        reworded(&workspace, "bundle").passes(&["carries its libraries whole"]);
    }
}

#[cfg(unix)]
#[test]
fn cargo_is_tried_for_a_missing_crate_whatever_the_compilers_wording() {
    let workspace = Workspace::with_sum("renamed");
    workspace.write(".cargo/config.toml", "net.offline = true");
    // Only its source, which is not here, could tell the name of its library.
    workspace.edit_manifest("cp_io.workspace = true", "no-such-crate-rs = '1'");
    for (path, tries_cargo) in [("no_such::run", true), ("Typo::new", false)] {
        workspace.source("main.rs", &format!("fn main() {{ {path}() }}"));
        let said = reworded(&workspace, "test").fails(&["E0433"]).stderr;
        assert_eq!(said.contains("does not compile in the bundle"), tries_cargo, "{said}");
    }
}

/// The registry is a folder with constructed stand-ins, so that no outside code is built.
#[cfg(unix)]
#[test]
fn the_manuals_recipe_for_itertools_works() {
    let workspace = Workspace::with_sum("recipe");
    let manual = workspace.read("scripts/bundling.md");
    let recipe = Vec::from_iter(manual.split_once("### itertools").unwrap().1.split("```"));
    for table in recipe[1].strip_prefix("toml\n").unwrap().split("\n\n") {
        let heading = table.lines().next().unwrap();
        workspace.edit("Cargo.toml", heading, table.trim_end());
    }
    let needs_either = "[dependencies.either]\nversion = '1'\ndefault-features = false";
    for (name, rest, source) in [
        ("itertools", needs_either, "pub use either::THREE;"),
        ("either", "", "pub const THREE: u8 = 3;"),
    ] {
        let dir = format!("registry/crates/{name}");
        workspace.library(&dir, &format!("edition = '2018'\nversion = '1.0.0'\n{rest}"), source);
        workspace.write(&format!("{dir}/.cargo-checksum.json"), r#"{"files": {}}"#);
    }
    let sources =
        "source.crates-io.replace-with = 'ours'\nsource.ours.directory = 'recipe/registry/crates'";
    workspace.write("config.toml", sources);
    // Cargo looks for no workspace above its home, and so does not find the real one.
    let run = |command: &mut Command| Outcome::of(command.env("CARGO_HOME", &workspace.root));
    workspace.write("vendor/mine/notes", "These must survive.");
    let commands = format!("{}rm -r \"${{list%/list}}\"", recipe[3].strip_prefix("sh").unwrap());
    // The tests' own TMPDIR lies in the workspace, where a new package would become a member.
    run(workspace.command("sh").args(["-ec", &commands]).env("TMPDIR", std::env::temp_dir()))
        .passes(&[]);
    assert_eq!(workspace.read("vendor/mine/notes"), "These must survive.");

    workspace.edit_manifest("cp_io.workspace = true", recipe[4].split('`').nth(1).unwrap());
    workspace.source("main.rs", "fn main() { print!(\"{}\", itertools::THREE) }");
    run(&mut workspace.script("bundle", &["recipe"])).passes(&["pub mod either", "1 of 1"]);
    let members = run(workspace.command("cargo").args(["metadata", "--no-deps"])).passes(&[]);
    assert!(!members.stdout.contains("itertools/Cargo.toml"));
}
