//! `checker = "by-eye"`, for a problem with several right answers and no checker.

use crate::workspace::{Workspace, ECHO};

const ANSWER: &str = "YES\n2 4\nNO\nYES\n4 5 6\n";
const OTHER_ANSWER: &str = "Yes\n5 1\nNo\nYes\n7 8\n";
const WRONG_NO: &str = "YES\n5 1\nNO\nNO\n";
const SETTING: &str = "checker = \"by-eye\"";

/// The solution repeats its input, so this is its output on the sample.
fn printing(name: &'static str, output: &str) -> Workspace {
    let workspace = Workspace::new(name);
    workspace.settings(SETTING);
    workspace.source("main.rs", ECHO);
    workspace.case("sample-1", output, ANSWER);
    workspace
}

#[test]
fn another_answer_is_shown_and_handed_out_but_never_called_passed() {
    let workspace = printing("eyed", OTHER_ANSWER);
    let [test, bundle, cargo] = workspace.in_every_runner();
    let shown = ["compare the two yourself", "input:", ">    2 | 2 4", ">    2 | 5 1"];
    assert_eq!(test.passes(&shown).passes(&["0 passed, 1 not judged"]).verdicts(), "sample-1=--");
    let bundle = bundle.passes(&shown).passes(&["bytes, 0 passed, 1 not judged\n"]);
    assert!(bundle.stdout.starts_with(ECHO) && !bundle.stderr.contains("wrong"), "{bundle:?}");
    cargo.passes(&["sample-1 is not judged, as it differs", "0 cases passed on the bundle"]);
}

#[test]
fn the_answer_itself_is_accepted() {
    let workspace = printing("eyed_same", ANSWER);
    let said = workspace.on_problem("bundle", &[]).passes(&["1 of 1 cases passed"]).stderr;
    assert_eq!(said.lines().count(), 1, "{said}");
}

#[test]
fn a_wrong_no_fails_in_every_runner() {
    for outcome in printing("eyed_no", WRONG_NO).in_every_runner() {
        outcome.fails(&["WA", "the answer has YES on line 4, and the output has NO on line 4"]);
    }
}

#[test]
fn no_single_test_is_looked_for_after_a_wrong_no_but_after_a_crash() {
    let workspace = Workspace::new("eyed_tests");
    workspace.settings(SETTING);
    let main = r#"fn main() { cp_io::input! { tests: usize } for _ in 0..tests {
        cp_io::input! { word: String } assert!(word != "crash"); println!("{word}") } }"#;
    workspace.source("main.rs", main);
    workspace.case("a", "3\nNO\nNO\nNO\n", "NO\nNO\nYES\n");
    let said = workspace.on_problem("test", &[]).fails(&["must agree"]).stdout;
    assert!(!said.contains("in test"), "{said}");
    workspace.case("a", "3\n7\n8\ncrash\n", "1\n2\n3\n");
    let said = workspace.on_problem("test", &[]).fails(&["the crash is in test 3"]).stdout;
    assert!(!said.contains("wrong answer"), "{said}");
}

#[test]
fn a_broken_limit_fails_the_case() {
    let workspace = printing("eyed_slow", OTHER_ANSWER);
    workspace.settings(&format!("{SETTING}\ntime-limit = 0.1"));
    workspace.source("main.rs", "fn main() { println!(\"YES\"); loop {} }");
    workspace.on_problem("bundle", &[]).refuses(&["(TLE)"]);
}

#[test]
fn an_overflow_is_told() {
    let workspace = printing("eyed_wrap", OTHER_ANSWER);
    workspace.edit("eyed_wrap/src/main.rs", "{", "{ let _ = std::hint::black_box(255_u8) + 1;");
    let warning = "warning: sample-1: with checks on: overflow at eyed_wrap/src/main.rs:1";
    workspace.on_problem("bundle", &[]).passes(&[warning]);
}

#[test]
fn what_codeforces_crlf_changes_is_judged_or_shown() {
    let workspace = printing("eyed_crlf", "YES\n");
    workspace.settings(&format!("{SETTING}\nsite = 'codeforces'"));
    let main = r#"fn main() { let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap();
        line.pop(); println!("{}", if line == "a" { "YES\n1" } else { "OTHER" }) }"#;
    for answer in ["YES\n1\n", "YES\n2\n"] {
        workspace.case("sample-1", "a\n", answer);
        workspace.source("main.rs", &main.replace("OTHER", "NO"));
        workspace.on_problem("bundle", &[]).refuses(&["(WA)", "Codeforces sends CRLF"]);
        workspace.source("main.rs", &main.replace("OTHER", "YES\\n9"));
        let shown = ["a run with LF printed something else", "2 | 9", "0 passed"];
        workspace.on_problem("bundle", &[]).passes(&shown);
    }
    workspace.source("main.rs", &main.replace("OTHER", "YES\\n1"));
    let said = workspace.on_problem("bundle", &[]).passes(&["0 passed"]).stderr;
    assert!(!said.contains("CRLF"), "{said}");
}

#[test]
fn the_setting_is_named_only_where_it_would_let_the_output_through() {
    let workspace = printing("eyed_advice", "");
    workspace.settings("");
    workspace.shell_script("eyed_advice/gen", "echo $1");
    workspace.shell_script("eyed_advice/brute", "cat");
    for (output, is_named) in [(OTHER_ANSWER, true), (WRONG_NO, false), ("\n", false)] {
        workspace.case("sample-1", output, ANSWER);
        for script in ["bundle", "stress"] {
            let said = workspace.on_problem(script, &[]).fails(&["fails sample-1"]).stderr;
            assert_eq!(said.contains(SETTING), is_named, "{said}");
        }
    }
}

#[test]
fn stress_finds_a_wrong_no_with_a_reference_that_only_decides() {
    let workspace = Workspace::new("eyed_stress");
    workspace.settings(SETTING);
    let main = r#"fn main() { cp_io::input! { n: u8 }
        if n < 3 || n == 7 { println!("NO") } else { println!("YES\n1 {}", n - 1) } }"#;
    workspace.source("main.rs", main);
    workspace.case("sample-1", "6", "YES\n2 4");
    workspace.shell_script("eyed_stress/gen", "echo $1");
    workspace.shell_script("eyed_stress/brute", "read n; [ $n -lt 3 ] && echo NO || echo YES");
    let summary = "no conflict with the reference in the lines that say only YES, NO or -1; \
        other lines differ in 4 of them, and were not judged";
    workspace.on_problem("stress", &["--runs=6"]).passes(&[summary]);
    workspace.on_problem("stress", &["--runs=2"]).passes(&["agree with the reference"]);
    workspace.on_problem("stress", &[]).fails(&["WA with seed 7", "must agree"]);
    assert_eq!(workspace.read("testdata/eyed_stress/stress-7.out"), "YES\n");
    std::fs::remove_file(workspace.root.join("eyed_stress/brute")).unwrap();
    workspace.on_problem("stress", &["--runs=2"]).passes(&["but no answer was checked"]);
}

#[test]
fn stress_looks_for_no_test_where_it_only_finds_an_overflow() {
    let workspace = Workspace::new("eyed_stress_wrap");
    workspace.settings(SETTING);
    let main = r#"fn main() { cp_io::input! { tests: usize } for _ in 0..tests {
        cp_io::input! { n: u8 } println!("{}", n + 100) } }"#;
    workspace.source("main.rs", main);
    workspace.shell_script("eyed_stress_wrap/gen", "printf '3\\n1\\n2\\n200\\n'");
    workspace.shell_script("eyed_stress_wrap/brute", "printf '7\\n7\\n7\\n'");
    let said = workspace.on_problem("stress", &[]).fails(&["overflow at"]).stdout;
    assert!(!said.contains("kept"), "{said}");
}

#[test]
fn only_a_sample_excuses_a_wrap_and_only_on_generated_inputs() {
    let workspace = Workspace::new("eyed_on_purpose");
    workspace.settings(SETTING);
    workspace.source("main.rs", r#"fn main() { cp_io::input! { n: u8 } println!("{}", n + !0) }"#);
    workspace.shell_script("eyed_on_purpose/gen", "echo $1");
    workspace.case("mine", "5", "9");
    workspace.on_problem("stress", &["--runs=3"]).fails(&["overflow at"]);
    workspace.case("sample-1", "5", "-1");
    workspace.on_problem("stress", &["--runs=3"]).fails(&["overflow at"]);
    workspace.case("sample-1", "5", "9");
    workspace.on_problem("stress", &["--runs=3"]).passes(&["also wraps on sample-1"]);
    workspace.case("sample-2", "6", "9");
    workspace.on_problem("test", &[]).passes(&["sample-1: with checks on: overflow at"]);
}

#[test]
fn a_checker_that_it_hides_is_pointed_out() {
    let workspace = printing("eyed_unused", ANSWER);
    workspace.write("eyed_unused/check.rs", "");
    workspace.on_problem("test", &[]).passes(&["check.rs is not used until"]);
}

#[test]
fn bench_says_that_the_outputs_differ() {
    let workspace = printing("eyed_bench", OTHER_ANSWER);
    let arguments = ["testdata/eyed_bench/sample-1.in", "--against", "echo YES NO YES"];
    workspace.on_problem("bench", &arguments).passes(&["differ on sample-1.in, and both may be"]);
}
