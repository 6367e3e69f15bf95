//! `bundle.sh` hands out a file only when it has passed.

use crate::workspace::{unsealed, wrong_sum, Outcome, Workspace, SUM, SUM_WITH_CP_IO};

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
}

#[test]
fn a_problem_without_cases_is_handed_out_as_untested() {
    let workspace = Workspace::new("caseless");
    workspace.source("main.rs", "fn main() {}");
    workspace.on_problem("bundle", &[]).passes(&["compiled but untested", "fn main"]);
}

#[test]
fn a_failure_keeps_the_old_file_and_names_the_ways_out() {
    let workspace = Workspace::with_sum("failing");
    workspace.source("main.rs", &wrong_sum());
    workspace.write("submit.rs", "old");
    let refusal = workspace
        .on_problem("bundle", &["-o", "submit.rs"])
        .fails(&["sample-1 (WA): wrong answer on line 1"]);
    let last_line = refusal.stderr.lines().last().unwrap();
    assert!(last_line.contains("checker") && last_line.contains("--force"), "{last_line}");
    assert_eq!(workspace.read("submit.rs"), "old");
}

#[test]
fn a_checker_is_advised_only_where_an_output_differs() {
    let workspace = Workspace::with_sum("advised");
    for (settings, main, cause) in [
        ("", "fn main() { panic!() }", "(RE)"),
        ("time-limit = 0.1", "fn main() { loop {} }", "(TLE)"),
        ("checker = 'gone.py'", SUM, "gone.py is missing"),
        ("output-file = 'a.out'", SUM, "it did not write a.out"),
    ] {
        workspace.settings(settings);
        workspace.source("main.rs", main);
        let said = workspace.on_problem("bundle", &[]).fails(&[cause, "--force"]).stderr;
        assert!(!said.contains("set a checker"), "{said}");
    }
}

#[test]
fn a_failure_says_that_nothing_was_copied() {
    let workspace = Workspace::with_sum("uncopied");
    for main in [&wrong_sum(), "fn main() { typo }", "mod gone;"] {
        workspace.source("main.rs", main);
        workspace.on_problem("bundle", &["--copy"]).refuses(&["nothing was copied"]);
    }
}

#[test]
fn only_the_first_failing_case_is_reported() {
    let workspace = Workspace::with_sum("stopping");
    workspace.source("main.rs", &wrong_sum());
    workspace.case("second", "2 2", "4");
    let said = workspace.on_problem("bundle", &[]).fails(&["fails sample-1"]).stderr;
    assert!(!said.contains("fails second"), "{said}");
}

#[test]
fn force_runs_no_case_without_verifying_and_still_overrules_the_judge() {
    let workspace = Workspace::with_sum("forced_blind");
    workspace.source("main.rs", &wrong_sum());
    let run = || workspace.on_problem("bundle", &["--force", "--no-verify"]).passes(&["a - b"]);
    let outcome = run();
    let summary = format!("forced_blind: {} bytes, not verified\n", outcome.stdout.len());
    assert_eq!(outcome.stderr, summary);
    workspace.settings("source-limit = 10");
    run().passes(&["takes at most 10 bytes", "NOT VERIFIED: the judge would refuse it\n"]);
}

#[test]
fn force_counts_the_verdicts_by_kind() {
    let workspace = Workspace::with_sum("kinds");
    for (case, input, answer) in [("a", "1 1", "3"), ("b", "2 2", "3"), ("crash", "x", "3")] {
        workspace.case(case, input, answer);
    }
    workspace.write("testdata/kinds/max.in", "9 9");
    workspace.write("testdata/kinds/lone.out", "9");
    let summary = "NOT VERIFIED: 4 of 6 cases failed (1 ???, 1 AC, 2 WA, 1 RE, 1 --)";
    workspace.on_problem("bundle", &["--force"]).passes(&[summary]);
}

#[test]
fn force_hands_out_whatever_compiles() {
    let workspace = Workspace::with_sum("forced");
    workspace.source("main.rs", &wrong_sum());
    workspace.case("zero", "1 0", "1");
    let forced = workspace.on_problem("bundle", &["--force"]).passes(&[
        "WA ",
        "AC ",
        "NOT VERIFIED: 1 of 2",
    ]);
    assert_eq!(unsealed(&forced.stdout), wrong_sum());
    workspace.settings("checker = 'gone.py'");
    workspace.on_problem("bundle", &["--force"]).passes(&["NOT VERIFIED: the checker", "a - b"]);
    workspace.source("main.rs", "fn main() { typo }");
    workspace.on_problem("bundle", &["--force", "--no-verify"]).refuses(&["does not compile"]);
}

#[test]
fn never_writes_over_what_somebody_wrote() {
    let workspace = Workspace::with_sum("careful");
    workspace.library("../careful library", "", "");
    workspace.write(
        "../careful library/Cargo.toml",
        "package = { name = 'far', edition = '2021' }\n[workspace]",
    );
    workspace.edit_manifest("cp_io.workspace = true", "far.path = '../../careful library'");
    workspace.source("main.rs", "use far::*; mod submit; fn main() {}");
    for file in [
        "brute.rs",
        "notes.txt",
        "careful/src/submit.rs",
        "testdata/../careful/a.rs",
        "../careful library/a.txt",
    ] {
        workspace.source("submit.rs", "// mine");
        workspace.write(file, "// mine");
        workspace.on_problem("bundle", &["--no-verify", "-o", file]).refuses(&["would overwrite"]);
        assert_eq!(workspace.read(file), "// mine");
    }
}

#[test]
fn replaces_a_submission_an_empty_file_or_a_bundle_from_anywhere() {
    let workspace = Workspace::with_sum("replaced");
    let earlier = {
        workspace.source("main.rs", SUM_WITH_CP_IO);
        workspace.on_problem("bundle", &["--no-verify"]).stdout
    };
    workspace.source("main.rs", SUM);
    for (file, old) in
        [("submit.txt", "old"), ("submit.rs", "old"), ("b.rs", ""), ("../replaced.rs", &earlier)]
    {
        workspace.write(file, old);
        workspace.on_problem("bundle", &["--no-verify", "-o", file]).passes(&[]);
        assert_eq!(unsealed(&workspace.read(file)), SUM);
    }
}

#[test]
fn a_file_that_only_holds_a_bundle_or_has_a_like_name_is_not_replaced() {
    let workspace = Workspace::with_sum("quoted");
    workspace.run("new", &["pasted"]).passes(&[]);
    workspace.source("main.rs", SUM_WITH_CP_IO);
    let earlier = workspace.on_problem("bundle", &["--no-verify"]).stdout;
    workspace.source("main.rs", SUM);
    workspace.on_problem("bundle", &["--no-verify"]).passes(&[]);
    workspace.source("main.rs", &wrong_sum());
    for (file, text) in [
        ("pasted/src/main.rs", &*earlier),
        ("README.md", &format!("# Mine\n{earlier}")),
        ("backup.rs", SUM),
        ("submit.sh", "mine"),
        ("submitted_v1.rs", "mine"),
        ("submit_notes.txt", "mine"),
        ("../quoted elsewhere.rs", "mine"),
        ("appended.rs", &format!("{earlier}// mine\n")),
        ("testdata/pasted/empty.in", ""),
        ("pasted/src/submit.rs", "mine"),
        ("testdata/pasted/in/submit.txt", "mine"),
    ] {
        workspace.write(file, text);
        workspace.on_problem("bundle", &["--no-verify", "-o", file]).refuses(&["would overwrite"]);
        assert_eq!(workspace.read(file), text);
    }
}

#[cfg(unix)]
#[test]
fn linked_cases_and_the_libraries_of_other_problems_are_not_replaced() {
    let workspace = Workspace::with_sum("linked");
    let _ = std::fs::remove_dir_all(workspace.root.join("../linked cases"));
    workspace.rename("testdata/linked", "../linked cases");
    std::os::unix::fs::symlink("../../linked cases", workspace.root.join("testdata/linked"))
        .unwrap();
    workspace.library("../linked_library", "[workspace]", "");
    workspace.library("other", "[dependencies]\nlinked_library.path = '../../linked_library'", "");
    for file in [
        "testdata/linked/sample-1.in",
        "../linked cases/sample-1.out",
        "../linked_library/src/lib.rs",
    ] {
        workspace.on_problem("bundle", &["--no-verify", "-o", file]).refuses(&["would overwrite"]);
    }
}

#[test]
fn its_own_output_is_replaced_until_somebody_edits_it() {
    let workspace = Workspace::with_sum("rewritten");
    let write = || workspace.on_problem("bundle", &["--no-verify", "-o", "out.rs"]);
    for main in [&wrong_sum(), SUM] {
        workspace.source("main.rs", main);
        write().passes(&[]);
        assert_eq!(unsealed(&workspace.read("out.rs")), main);
    }
    workspace.edit("out.rs", "a + b", "b + a");
    write().refuses(&["would overwrite"]);
}

#[cfg(unix)]
#[test]
fn a_device_is_written_to() {
    let workspace = Workspace::with_sum("device");
    workspace.on_problem("bundle", &["--no-verify", "-o", "/dev/stdout"]).passes(&[SUM]);
}

#[test]
fn an_overflow_is_shown_under_force_and_is_no_reason_for_a_checker() {
    let workspace = Workspace::with_sum("overflowing");
    workspace.case("large", "9223372036854775807 1", "9223372036854775808");
    let line = "large: with checks on: overflow at overflowing/src/main.rs:5";
    workspace.on_problem("bundle", &["--force"]).passes(&[line, "NOT VERIFIED"]);
    let said = workspace.on_problem("bundle", &[]).fails(&[line, "--force"]).stderr;
    assert!(!said.contains("set a checker"), "{said}");
}

#[test]
fn the_submission_is_the_binary_that_cargo_names() {
    let workspace = Workspace::with_sum("which");
    let wrong = wrong_sum();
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

#[test]
fn only_above_64_kb_do_libraries_lose_their_comments_and_indentation() {
    let workspace = Workspace::with_sum("compact");
    let library = "// Copyright A
pub fn three() -> usize { // Remark.
    // Plain.
    let text = \"\n  // x\";

    /* Block
       comment. */ let/**/less = 4;
    // Licence: B
    text.len() - less
}";
    let compact = "// Copyright A

pub fn three() -> usize {
let text = \"\n  // x\";

let less = 4;
    // Licence: B
    text.len() - less
}";
    workspace.source("lib.rs", library);
    let bundle_with_padding = |bytes: usize| {
        let main = "fn main() {\n    // Mine.\n    print!(\"{}\", compact::three())\n}\n//";
        let main = format!("{main} {}", "x".repeat(bytes));
        workspace.source("main.rs", &main);
        workspace.on_problem("bundle", &[]).passes(&[&main, "1 of 1 cases passed"])
    };
    let room = 64 * 1024 - bundle_with_padding(1).stdout.len() + 1;
    bundle_with_padding(room).passes(&["\n        // Plain.\n        let text"]);
    let room = room + 1 + 64 * 1024 - bundle_with_padding(room + 1).stdout.len();
    let fitting = bundle_with_padding(room).passes(&["\n    // Plain.\n    let text"]);
    assert!(!fitting.stderr.contains("64 KB"), "{}", fitting.stderr);
    let note = "65537 bytes would be over 64 KB, so the libraries' comments and indentation are";
    let larger = bundle_with_padding(room + 1).passes(&[compact, note]);
    assert!(!larger.stderr.contains("warning"), "{}", larger.stderr);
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
    assert!(copy().starts_with(b"/\0/\0 \0\xe9\0"));
}
