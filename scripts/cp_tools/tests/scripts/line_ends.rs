//! For Codeforces, a small case must also pass with the CRLF that it sends.

use crate::workspace::Workspace;

const CAUSE: &str = "it passes with LF line ends, but Codeforces sends CRLF";
/// Prints the length of the first line, which is wrong if that ends in CRLF.
const POPS: &str = "fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    line.pop();
    println!(\"{}\", line.len());
}";

fn on_codeforces(name: &'static str, more_settings: &str, main: &str) -> Workspace {
    let workspace = Workspace::new(name);
    workspace.settings(&format!("site = 'codeforces'\n{more_settings}"));
    workspace.source("main.rs", main);
    workspace.case("sample-1", "abc\n", "3\n");
    workspace
}

fn trimming() -> String {
    POPS.replace("line.pop();", "let line = line.trim_end();")
}

#[test]
fn a_solution_that_needs_lf_fails_only_for_codeforces() {
    let workspace = on_codeforces("popping", "", POPS);
    let [test, bundle, cargo] = workspace.in_every_runner();
    assert_eq!(test.fails(&["got \"4\"", CAUSE, "1 of 1 cases failed"]).verdicts(), "sample-1=WA");
    assert!(!bundle.stderr.contains("checker"), "{bundle:?}");
    bundle.refuses(&["the bundle fails sample-1 (WA)", CAUSE]);
    cargo.fails(&["WA sample-1", CAUSE]);
    for settings in ["", "site = 'atcoder'"] {
        workspace.settings(settings);
        workspace.on_problem("bundle", &[]).passes(&["1 of 1"]);
    }
}

#[test]
fn a_right_solution_hears_nothing_and_its_case_counts_once() {
    let workspace = on_codeforces("trimming", "", &trimming());
    let outcome = workspace.on_problem("test", &[]).passes(&["1 of 1 cases passed"]);
    assert_eq!((outcome.stdout.lines().count(), &*outcome.stderr), (2, ""));
}

#[test]
fn every_small_case_is_tried_and_no_large_one() {
    let workspace = on_codeforces("small_only", "", POPS);
    workspace.case("sample-1", "ab\r\n", "3\n");
    for (case, bytes) in [("small", 4096), ("too-large", 4097)] {
        workspace.case(case, &format!("abc\n{}", "x".repeat(bytes - 4)), "3\n");
    }
    let verdicts = workspace.on_problem("test", &[]).verdicts();
    assert_eq!(verdicts, "sample-1=AC small=WA too-large=AC");
}

#[test]
fn only_a_case_that_has_passed_with_some_lf_runs_again() {
    let workspace = on_codeforces("logged_ends", "", "");
    let main = format!(
        "fn main() {{ let input = std::io::read_to_string(std::io::stdin()).unwrap();
        std::fs::write({log:?}, std::fs::read_to_string({log:?}).unwrap() + &input + \"|\").unwrap() }}",
        log = workspace.root.join("inputs")
    );
    workspace.source("main.rs", &main);
    for (input, inputs) in [("a\r\nb\n", "a\r\nb\r\n|"), ("a\r\n", ""), ("a", "")] {
        workspace.write("inputs", "");
        workspace.case("sample-1", input, "");
        workspace.on_problem("test", &[]).passes(&["1 of 1"]);
        // On Linux the capped run follows.
        let capped = if cfg!(target_os = "linux") { format!("{input}|") } else { String::new() };
        assert_eq!(workspace.read("inputs"), format!("{input}|{inputs}{capped}"));
    }
    workspace.write("inputs", "");
    workspace.case("sample-1", "a\n", "other");
    workspace.on_problem("test", &[]).fails(&["WA"]);
    assert!(!workspace.read("inputs").contains('\r'));
}

#[test]
fn a_small_case_without_an_answer_gets_crlf_too_unless_the_problem_is_interactive() {
    let workspace = Workspace::new("unanswered_ends");
    workspace.settings("site = 'codeforces'");
    workspace.write("testdata/unanswered_ends/own.in", "7\n");
    let parsed = "line.parse::<u8>().unwrap()";
    workspace.source("main.rs", &POPS.replace("line.len()", parsed));
    assert_eq!(workspace.on_problem("test", &[]).fails(&[CAUSE]).verdicts(), "own=RE");
    workspace.settings("site = 'codeforces'\ninteractive = true");
    assert_eq!(workspace.on_problem("test", &[]).verdicts(), "own=--");
    workspace.settings("site = 'codeforces'");
    workspace.source("main.rs", &trimming().replace("line.len()", parsed));
    assert_eq!(workspace.on_problem("test", &[]).verdicts(), "own=--");
}

#[test]
fn a_checker_gets_the_input_as_it_is_stored() {
    let workspace = on_codeforces("checked_ends", "checker = 'check.sh'", &trimming());
    let checker = "[ $(wc -c < \"$1\") = 4 ] || exit 3; cmp -s \"$2\" \"$3\"";
    workspace.shell_script("checked_ends/check.sh", checker);
    workspace.on_problem("test", &[]).passes(&["1 of 1"]);
    workspace.source("main.rs", POPS);
    workspace.on_problem("test", &[]).fails(&["the checker rejects it", CAUSE]);
    workspace.shell_script("checked_ends/check.sh", "cmp -s \"$2\" \"$3\" || exit 3");
    let failure = "??? sample-1: with the CRLF that Codeforces sends, the checker";
    workspace.on_problem("test", &[]).fails(&[failure]);
}

#[test]
fn an_input_file_gets_crlf_too() {
    let files = "input-file = 'in.txt'\noutput-file = 'out.txt'";
    let main = r#"fn main() { let text = std::fs::read_to_string("in.txt").unwrap();
        std::fs::write("out.txt", text.trim_end_matches('\n').len().to_string()).unwrap() }"#;
    let workspace = on_codeforces("filed_ends", files, main);
    workspace.on_problem("test", &[]).fails(&["got \"4\"", CAUSE]);
    workspace.edit("filed_ends/src/main.rs", r"trim_end_matches('\n')", "trim_end()");
    workspace.on_problem("test", &[]).passes(&["1 of 1"]);
}

#[test]
fn a_thread_with_a_large_stack_passes_with_crlf() {
    let spawn = "std::thread::Builder::new().stack_size(1 << 30).spawn(solve).unwrap().join()";
    let main = trimming().replace("main", "solve") + &format!("fn main() {{ {spawn}.unwrap() }}");
    let workspace = on_codeforces("threaded_ends", "memory-limit = 256", &main);
    for outcome in workspace.in_every_runner() {
        assert!(outcome.success && !outcome.stderr.contains("CRLF"), "{outcome:?}");
    }
}

#[test]
fn a_dialogue_is_held_once() {
    let workspace = on_codeforces("talked_ends", "interactor = 'talk.sh'", POPS);
    let log = workspace.root.join("talks");
    let talk = format!("echo >> {log:?}; cat \"$1\"; read length; [ $length = 3 ]");
    workspace.shell_script("talked_ends/talk.sh", &talk);
    workspace.on_problem("test", &[]).passes(&["1 of 1"]);
    let capped_runs = usize::from(cfg!(target_os = "linux"));
    assert_eq!(workspace.read("talks").len(), 1 + capped_runs);
}

#[test]
fn the_inputs_of_stress_keep_their_lf() {
    let workspace = on_codeforces("stressed_ends", "", POPS);
    workspace.shell_script("stressed_ends/gen.sh", "echo abc");
    workspace.shell_script("stressed_ends/brute.sh", "echo 3");
    workspace.on_problem("stress", &["--runs=2"]).passes(&["agree with the reference"]);
}

#[test]
fn the_failure_is_not_searched_and_its_overflow_is_found_with_crlf() {
    let main = r#"fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
        for line in text.split_terminator('\n').skip(1) {
            println!("{}", line.bytes().map(|it| u32::from(it - b'0')).sum::<u32>()) } }"#;
    let workspace = on_codeforces("summed_ends", "", main);
    workspace.case("sample-1", "2\n12\n34\n", "3\n7\n");
    let overflow = "sample-1: with checks on: overflow at summed_ends/src/main.rs:3";
    let said = workspace.on_problem("test", &[]).fails(&[CAUSE, overflow]).stdout;
    assert!(!said.contains("HashMap"), "{said}");
}
