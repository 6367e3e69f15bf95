//! The scripts find the failing test in an input of many, and claim only what their runs show.

use crate::workspace::{Outcome, Workspace};

/// Prints the sum of each test's values. The tests below plant their mistakes in it.
const SUMS: &str = "fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = text.trim_start_matches('\\u{feff}').split_whitespace();
    let mut next = || words.next().unwrap().parse::<usize>().unwrap();
    let mut sum = 0;
    for test in 1..=next() {
        sum = 0;
        for _ in 0..next() { sum += next(); }
        println!(\"{sum}\");
    }
}";
const WRONG_FOR_217: (&str, &str) = ("sum += next();", "sum += next().min(216);");
const CRASHES_ON_217: (&str, &str) = ("println!", "assert!(sum != 217, \"oops\"); println!");
/// Follows the count, and reads a list of values instead of tests.
const READS_A_LIST: &str = "let mut values = Vec::from_iter((0..next()).map(|_| next()));";

const DEPENDS: &str = "so it depends on what came before";
const RIGHT_ALONE: &str = "the marked line is then the expected one";
const WRONG_ALONE: &str = "the marked line is then not the expected one";

/// Test `k` has from 1 to 4 lines that each hold `k`. `answer` is given `k` and its sum.
fn with_300_tests(name: &'static str, answer: fn(usize, usize) -> String) -> Workspace {
    let workspace = Workspace::new(name);
    let size = |k: usize| 1 + k * k % 7 % 4;
    let tests = (1..=300).map(|k| format!("{}\n{}", size(k), format!("{k}\n").repeat(size(k))));
    let answers = String::from_iter((1..=300).map(|k| answer(k, k * size(k))));
    workspace.case("many", &format!("300\n{}", String::from_iter(tests)), &answers);
    workspace
}

fn plain(_: usize, sum: usize) -> String {
    format!("{sum}\n")
}

fn edited(edits: &[(&str, &str)]) -> String {
    edits.iter().fold(SUMS.to_string(), |text, (old, new)| text.replace(old, new))
}

fn report_of(verdict: &str, workspace: &Workspace, edits: &[(&str, &str)]) -> String {
    workspace.source("main.rs", &edited(edits));
    let report = workspace.on_problem("test", &[]).fails(&[]).stdout;
    assert!(report.starts_with(verdict), "{report}");
    report
}

fn report_with(workspace: &Workspace, edits: &[(&str, &str)]) -> String {
    report_of("WA", workspace, edits)
}

/// The report on a solution that reads a list, and then runs `body`.
fn report_on_list(verdict: &str, workspace: &Workspace, body: &str) -> String {
    let start = SUMS.split_once("let mut sum").unwrap().0;
    report_of(verdict, workspace, &[(SUMS, &format!("{start}{READS_A_LIST}{body} }}"))])
}

#[track_caller]
fn assert_says(report: &str, said: &[&str], unsaid: &[&str]) {
    let is_said = |phrase: &&str| report.contains(phrase);
    assert!(said.iter().all(is_said) && !unsaid.iter().any(is_said), "{report}");
}

/// The input that the report names, and its answer if it has one.
fn kept(workspace: &Workspace, report: &str) -> (String, Option<String>) {
    let path = report.split_once("answer as ").expect(report).1.lines().next().unwrap();
    let answer = workspace.root.join(path).with_extension("out");
    (workspace.read(path), std::fs::read_to_string(answer).ok())
}

#[test]
fn the_wrong_test_of_the_first_failure_is_shown_and_kept() {
    let workspace = with_300_tests("many_tests", plain);
    workspace.case("more", "2\n1\n1\n1\n500\n", "1\n500\n");
    let report = report_with(&workspace, &[WRONG_FOR_217]);
    let shown = "many
  wrong answer on line 217: expected \"217\", got \"216\"
  the first difference is in test 217 of 300
  84 of 300 lines differ
  what the solution reads as this test:\n    1\n    1\n    217
  expected:
   214 | 642\n   215 | 215\n   216 | 432\n>  217 | 217\n>  218 | 436\n>  219 | 219\n>  220 | 660
    ... and 80 more lines
  actual:
   214 | 642\n   215 | 215\n   216 | 432\n>  217 | 216\n>  218 | 432\n>  219 | 216\n>  220 | 648
    ... and 80 more lines
  kept without an answer as ";
    assert_says(&report, &[shown], &["test 2 of 2"]);
    assert_eq!(kept(&workspace, &report), ("1\n1\n217\n".into(), None));

    // The path is one that works where the script was called.
    let run = |words: &[&str]| {
        let mut script = workspace.script("test", words);
        script.env("CARGO_TARGET_DIR", workspace.root.join("target"));
        Outcome::of(script.current_dir(workspace.root.join("many_tests")))
    };
    let path = "../target/cp_tools/tests/many_tests/test-2.in";
    run(&["more"]).fails(&["test 2 of 2", &format!("as {path}\n")]);
    run(&[path]).passes(&["output:\n    216\n"]);
}

#[cfg(unix)]
#[test]
fn a_found_test_and_its_references_answer_are_shown_whole_by_the_limit_of_inputs() {
    let workspace = Workspace::new("found_whole");
    workspace.shell_script("found_whole/brute.sh", "[ $(head -n 1) = 1 ] && seq 60 || exit 1");
    // A large case, on which the reference is not tried.
    let first = format!("3000\n{}\n", "0 ".repeat(3000));
    for (lines, is_whole) in [(57, true), (58, false)] {
        let values = format!("{}{}500\n", "0\n".repeat(lines), "0 ".repeat(100));
        workspace.case("a", &format!("3\n{first}{}\n{values}1\n1\n", lines + 101), "0\n500\n1\n");
        let report = report_with(&workspace, &[WRONG_FOR_217]);
        assert_says(&report, &["test 2 of 3", "    59\n    60\n"], &[]);
        assert_eq!(report.contains(" 0 500\n"), is_whole, "{report}");
    }
}

#[test]
fn an_input_as_windows_saves_it_is_searched_too() {
    let workspace = Workspace::new("many_crlf");
    workspace.case("a", "\u{feff}3 \r\n1\r\n1\r\n1\r\n500\r\n1\r\n2\r\n\r\n", "1\r\n500\r\n2");
    let report = report_with(&workspace, &[WRONG_FOR_217]);
    assert_eq!(kept(&workspace, &report), ("1\n1\r\n500\r\n".into(), None));
}

#[test]
fn a_solution_that_ignores_its_threads_panic_is_searched_too() {
    let workspace = with_300_tests("threaded", plain);
    let main = "fn main() { let _ = std::thread::spawn(run).join(); } fn run()";
    assert!(report_with(&workspace, &[WRONG_FOR_217, ("fn main()", main)]).contains("test 217"));
}

#[test]
fn a_test_that_is_wrong_only_among_others_says_so_and_is_not_kept() {
    let workspace = with_300_tests("stateful", plain);
    for number in [2, 40, 300] {
        let reset = format!("if test != {number} {{ sum = 0 }}");
        let report = report_with(&workspace, &[("        sum = 0;", &reset)]);
        let said = [&format!("test {number} of 300"), DEPENDS, RIGHT_ALONE, "expected:"];
        assert_says(&report, &said, &["kept", "likely", "queries", "state"]);
    }
}

#[test]
fn the_marked_line_may_be_wrong_alone_too() {
    let workspace = with_300_tests("doubly_wrong", plain);
    let report =
        report_with(&workspace, &[WRONG_FOR_217, ("    sum = 0;", "if test != 217 { sum = 0 }")]);
    assert_says(&report, &["test 217 of 300", DEPENDS, WRONG_ALONE], &["kept"]);
}

#[test]
fn the_marked_line_is_found_alone_among_headings_and_blank_lines() {
    let workspace = Workspace::new("marked_alone");
    let answer = "Case 1:\r\n1\r\n\r\nCase 2:\r\n5\r\n\r\nCase 3:\r\n7\r\n\r\n";
    workspace.case("a", "3\n1\n1\n1\n5\n1\n7\n", answer);
    let edits = [("    sum = 0;", "if test < 3 { sum = 0 }"), ("{sum}", "Case {test}:\\n{sum}\\n")];
    assert_says(
        &report_with(&workspace, &edits),
        &["test 3 of 3", RIGHT_ALONE, ">    8 | 12"],
        &[],
    );
}

#[test]
fn nothing_is_said_of_a_marked_line_that_the_test_alone_does_not_reach() {
    let workspace = with_300_tests("extra_line", plain);
    let report =
        report_with(&workspace, &[("{sum}\");", "{sum}\"); if test == 40 { println!(\"0\") }")]);
    assert_says(&report, &["test 40 of 300", DEPENDS], &["the marked line"]);
}

#[test]
fn an_output_that_a_setting_would_accept_is_not_searched() {
    let workspace = with_300_tests("lowercase", |_, _| "YES\n".into());
    let report = report_with(&workspace, &[("{sum}", "Yes")]);
    assert_says(&report, &["would accept it", "the start of the input"], &["in test", "kept"]);
}

#[cfg(unix)]
#[test]
fn the_overflow_is_looked_for_in_the_test_that_fails_alone() {
    let workspace = with_300_tests("two_overflows", plain);
    workspace.shell_script("two_overflows/gen.sh", "printf '3\\n1\\n1\\n1\\n5\\n1\\n217\\n'");
    let overflows = "let _ = 255 + (sum == 5 || test == 5) as u8;
        if sum == 217 { sum = (sum as u8 + 100) as usize } println!";
    let report = report_with(&workspace, &[("println!", overflows)]);
    let found = "with checks on: overflow at two_overflows/src/main.rs:10:";
    assert_says(&report, &[&format!("many, test 217: {found}")], &["main.rs:9:"]);
    workspace.source("../brute.rs", SUMS);
    workspace.on_problem("stress", &[]).fails(&[&format!("stress-1, test 3: {found}")]);
}

#[test]
fn an_input_too_large_for_the_search_is_left_alone_and_the_limit_is_stated() {
    let workspace = Workspace::new("too_large");
    workspace.settings("time-limit = 60");
    workspace.source("main.rs", "fn main() { panic!() }");
    let refusal =
        "no single test was looked for, as the input or the output is over 2000000 lines or 32 MiB";
    for (tests, is_too_large) in [
        ("1\n".repeat(2_000_000), false),
        ("1\n".repeat(2_000_001), true),
        ("1\n1".to_string() + &" ".repeat((32 << 20) - 3), false),
        ("1\n1".to_string() + &" ".repeat((32 << 20) - 2), true),
    ] {
        workspace.write("testdata/too_large/a.in", &format!("2\n{tests}"));
        let report = workspace.on_problem("test", &[]).fails(&["RE"]).stdout;
        assert_eq!(report.contains(refusal), is_too_large, "{report}");
    }
    std::fs::remove_dir_all(&workspace.root).unwrap();
}

#[test]
fn an_early_return_in_the_template_shows_the_wrong_line_before_the_bad_input() {
    let workspace = Workspace::new("early_return");
    workspace.edit("early_return/src/main.rs", "let tests = 1;", "input! { tests: usize }");
    let hasty = "n: usize } if n == 1 { return writeln!(out, \"one\"); } input! {";
    workspace.edit("early_return/src/main.rs", "n: usize,", hasty);
    workspace.case("a", "3\n1\n2\n2\n9 9\n2\n7 8\n", "one\nunsolved: [9, 9]\nunsolved: [7, 8]\n");
    let wrong = "before that, wrong answer on line 2: expected \"unsolved: [9, 9]\"";
    let [test, bundle, cargo] = workspace.in_every_runner();
    for outcome in [test, cargo] {
        outcome.fails(&["exit status: 1)", wrong, ">    2 | unsolved: [2, 9]", "end of input"]);
    }
    assert_says(&bundle.fails(&[wrong]).stderr, &[], &["set a checker"]);
}

#[test]
fn an_output_that_changes_from_run_to_run_ends_the_search() {
    let workspace = with_300_tests("unsteady", plain);
    let random =
        "let set = std::collections::HashSet::<u32>::from_iter(0..30); println!(\"{set:?}\");";
    let report = report_with(&workspace, &[("println!(\"{sum}\");", random)]);
    assert_says(&report, &["a second run on the same input gave another result"], &["in test"]);
    let report = report_of(
        "RE",
        &workspace,
        &[("println!(\"{sum}\");", "panic!(\"{}\", std::process::id());")],
    );
    assert_says(&report, &["gave another result"], &["in test"]);
}

#[test]
fn the_number_in_a_heading_is_no_state_and_other_numbers_are() {
    let workspace = with_300_tests("headed", |k, sum| format!("Case #{k}: {sum}\n\n"));
    for (verdict, mistake) in [("WA", WRONG_FOR_217), ("RE", CRASHES_ON_217)] {
        let report =
            report_of(verdict, &workspace, &[mistake, ("{sum}", "Case #{test}: {sum}\\n")]);
        assert_says(&report, &["test 217 of 300", "kept"], &["alone"]);
    }
    let packed = with_300_tests("headed_closely", |k, sum| format!("Case #{k}: {sum}\n"));
    let report = report_with(&packed, &[WRONG_FOR_217, ("{sum}", "Case #{test}: {sum}")]);
    assert_eq!(kept(&packed, &report).0, "1\n1\n217\n");
    workspace.case("many", "3\n1\n1\n1\n5\n1\n7\n", "YES 1\nYES 5\nYES 7\n");
    let edits = [("        sum = 0;", "if test < 3 { sum = 0 }"), ("{sum}", "YES {sum}")];
    assert_says(&report_with(&workspace, &edits), &[DEPENDS, RIGHT_ALONE], &[]);
}

#[test]
fn a_blank_line_counts_towards_the_test_above_it() {
    let workspace = Workspace::new("blank_line");
    workspace.case("a", "3\n1\n4\n1\n5\n1\n6\n", "4\n\n5\nmore\n6\n");
    let report = report_with(&workspace, &[("{sum}", "{sum}\\n")]);
    assert_says(&report, &["on line 4", "in test 2 of 3"], &[]);
}

/// The answer of the first test has one line more than its output, and the second one fewer.
fn with_uneven_answers(name: &'static str) -> Workspace {
    let workspace = Workspace::new(name);
    workspace.case("a", "3\n1\n26\n1\n9\n1\n5\n", "2\n2\n13\n1\n3\n1\n5\n");
    let print = "for line in match sum { 26 => &[1, 2][..], 9 => &[2, 3, 3], _ => &[1, 5] }
        { println!(\"{line}\") }";
    workspace.source("main.rs", &edited(&[("println!(\"{sum}\");", print)]));
    workspace
}

#[test]
fn no_answer_is_cut_out_of_the_large_one() {
    let workspace = with_uneven_answers("uneven");
    let report = workspace.on_problem("test", &[]).fails(&["test 1 of 3"]).stdout;
    assert_eq!(kept(&workspace, &report), ("1\n1\n26\n".into(), None));
}

#[cfg(unix)]
#[test]
fn only_a_sound_reference_gives_the_kept_test_its_answer() {
    let workspace = with_uneven_answers("referred");
    let with_reference = |alone: &str, phrase: &str| {
        let whole = "read count; [ $count = 3 ] && exec printf '2\\n2\\n13\\n1\\n3\\n1\\n5\\n'";
        workspace.shell_script("referred/brute.sh", &format!("{whole}; {alone}"));
        workspace.on_problem("test", &[]).fails(&[phrase]).stdout
    };
    let report = with_reference("printf '2\\n2\\n13\\n'", "kept with the reference's answer");
    assert_says(&report, &["the reference referred/brute.sh prints:\n    2\n    2\n    13\n"], &[]);
    assert_eq!(kept(&workspace, &report).1.unwrap(), "2\n2\n13\n");
    let path = report.trim_end().rsplit_once("answer as ").unwrap().1;
    workspace.on_problem("test", &[path]).fails(&["expected \"2\", got \"1\""]);
    assert_eq!(kept(&workspace, &with_reference("true", "printed nothing")).1, None);
    assert_says(&with_reference("exit 1", "may be an invalid input"), &[], &["answer as"]);
    workspace.shell_script("referred/brute.sh", "echo 0");
    let report = workspace.on_problem("test", &[]).fails(&["brute.sh fails a"]).stdout;
    assert_eq!(kept(&workspace, &report).1, None);
}

#[test]
fn another_number_of_lines_is_told() {
    let workspace = with_300_tests("longer", |_, _| "NO\n".into());
    let printing = |lines: &str| {
        let print = format!("for _ in 0..{lines} {{ println!(\"NO\") }}");
        report_with(&workspace, &[("println!(\"{sum}\");", &print)])
    };
    let longer =
        "the output has 1 line more than the answer, so the mistake may be in an earlier test";
    let said = ["test 300 of 300", longer, "expected:", "actual:"];
    assert_says(&printing("1 + (test == 2) as u8"), &said, &["the start of the input"]);
    assert_says(&printing("(test > 2) as u8"), &["has 2 lines fewer than the answer\n"], &[]);
    workspace.case("many", "3\n1\n7\n1\n8\n1\n9\n", "NO\nNO\nNO\n");
    assert_says(&printing("1 + (test == 2) as u8"), &[longer, "this test:"], &["input:"]);
}

#[test]
fn a_missing_line_may_be_an_earlier_tests() {
    let workspace = with_300_tests("shorter", |_, sum| format!("{sum}\n").repeat(1 + sum % 2));
    let print = "for _ in 0..1 + sum % 2 - (sum == 217) as usize { println!(\"{sum}\") }";
    let report = report_with(&workspace, &[("println!(\"{sum}\");", print)]);
    let doubt = "1 line fewer than the answer, so the mistake may be in an earlier test";
    assert_says(&report, &["test 218 of 300", doubt], &[]);
    assert_eq!(kept(&workspace, &report).1, None);
}

#[test]
fn a_crash_is_shown_in_its_test_with_one_panic_and_kept() {
    let workspace = with_300_tests("crashing_test", plain);
    let buffered = [
        ("let mut sum", "let mut out = String::new(); let mut sum"),
        ("println!(\"{sum}\");\n    }", "out += &format!(\"{sum}\\n\"); } print!(\"{out}\")"),
    ];
    for output in [&[][..], &buffered] {
        let report = report_of("RE", &workspace, &[&[CRASHES_ON_217], output].concat());
        let said = ["the crash is in test 217 of 300", "count of 1:\n    1\n    1\n    217\n"];
        assert_says(&report, &said, &["the start of the input", "RUST_BACKTRACE"]);
        assert_says(&report, &["expected:", "actual:"], &[]);
        assert!(report.matches("oops").count() == 1 && report.lines().count() <= 36, "{report}");
        let (input, answer) = kept(&workspace, &report);
        assert!(input.starts_with("1\n1\n217\n") && input.ends_with("300\n") && answer.is_none());
    }
    let said = workspace.cargo_test().fails(&["oops"]).stderr;
    assert_says(&said, &[], &["with checks on"]);
}

#[test]
fn a_crash_that_needs_earlier_tests_says_so_and_is_not_kept() {
    let workspace = with_300_tests("late_crash", plain);
    let report = report_of("RE", &workspace, &[("println!", "assert!(test < 217); println!")]);
    assert_says(
        &report,
        &["test 217 of 300", "alone that test does not crash", DEPENDS],
        &["kept", "marked"],
    );
    let panics = "assert!(test < 217); assert!(test > 1 || sum != 217); println!";
    assert_says(
        &report_of("RE", &workspace, &[("println!", panics)]),
        &["   217 | 217"],
        &["in test"],
    );
}

#[test]
fn a_crash_that_may_have_lost_its_place_gets_no_test() {
    let workspace = with_300_tests("lost_place", plain);
    let report = report_of("RE", &workspace, &[CRASHES_ON_217, ("{sum}", "{sum}0")]);
    assert_says(&report, &["wrong answer on line 1:"], &["in test", "first number"]);
    // The third test leaves its value behind, which the fourth takes for a size.
    workspace.case("many", "5\n1\n1\n1\n2\n7\n6\n1\n4\n1\n5\n", "1\n2\n0\n4\n5\n");
    let report = report_of("RE", &workspace, &[("0..next() { sum", "0..next() % 7 { sum")]);
    assert_says(&report, &["  4 | 4"], &["wrong", "in test", "first number"]);
}

#[test]
fn a_list_that_crashes_is_not_taken_for_tests() {
    let workspace = Workspace::new("crashing_list");
    for body in [
        "values.sort(); for value in values { println!(\"{value}\") }",
        "let mut sum = 0; for value in values { sum += value; println!(\"{sum}\") }",
        "println!(\"{}\", values.len())",
    ] {
        for values in ["0 1 2 3 4 5", "1 0 2 3 4 5", "1 2 0 3 4 5", "1 2 3 4 0 5"] {
            let input = format!("6\n{}\n", values.replace(' ', "\n"));
            workspace.write("testdata/crashing_list/a.in", &input);
            let report =
                report_on_list("RE", &workspace, &format!("assert!(!values.contains(&0)); {body}"));
            assert_says(&report, &["RE"], &["in test", "kept"]);
        }
    }
}

#[test]
fn a_broken_limit_is_not_searched() {
    let workspace = with_300_tests("unsearched", plain);
    workspace.settings("time-limit = 1\nmemory-limit = 50");
    for (verdict, excess) in
        [("TLE", "loop {}"), ("MLE", "std::hint::black_box(vec![1_u8; 1 << 27]);")]
    {
        let print = format!("if sum == 217 {{ {excess} }} println!");
        let report = report_of(verdict, &workspace, &[("println!", &print)]);
        assert_says(&report, &[verdict], &["in test", "first number", "no single"]);
        // Nor does a wrong line before it start a search.
        let print = format!("{{sum}}\"); if test == 300 {{ {excess} }}");
        let report = report_of(verdict, &workspace, &[WRONG_FOR_217, ("{sum}\");", &print)]);
        assert_says(&report, &["wrong answer on line 217"], &["in test", "no single"]);
    }
}

#[cfg(unix)]
#[test]
fn stress_searches_its_final_failure_and_saves_the_whole_input() {
    let workspace = Workspace::new("stressed_tests");
    let generator = "echo 4; for value in 1 2 217 $((1000 - $1)); do echo 1; echo $value; done";
    workspace.shell_script("stressed_tests/gen.sh", generator);
    let reference =
        "read count; for _ in $(seq $count); do read size; read value; echo $value; done";
    workspace.shell_script("stressed_tests/brute.sh", reference);
    for (mistake, answer) in [(WRONG_FOR_217, Some("217\n".into())), (CRASHES_ON_217, None)] {
        workspace.source("main.rs", &edited(&[mistake]));
        let report = workspace.on_problem("stress", &["--seed=0", "--size=1"]).fails(&[]).stdout;
        assert_eq!(report.matches("in test 3 of 4").count(), 1, "{report}");
        assert_eq!(kept(&workspace, &report).1, answer);
        let saved = workspace.read("testdata/stressed_tests/stress-1.in");
        assert_eq!(saved, "4\n1\n1\n1\n2\n1\n217\n1\n999\n");
    }
    workspace.source("main.rs", &edited(&[WRONG_FOR_217]));
    workspace.case("sample", "0\n", "");
    workspace.edit(
        "stressed_tests/brute.sh",
        "read count;",
        "read count; [ $count = 0 ] && exit 1;",
    );
    let report = workspace.on_problem("stress", &[]).fails(&["crashes on sample"]).stdout;
    assert_eq!(kept(&workspace, &report).1, None);
}

#[test]
fn a_line_is_not_cut_off_because_read_line_does_without_it() {
    let workspace = Workspace::new("lenient");
    workspace.case("a", "3\n1\n7\n1\n0\n1\n5\n", "7\n1\n5\n");
    let main = "fn next() -> usize {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        line.trim().parse().unwrap_or(0)
    }
    fn main() { for _ in 0..next() { next(); println!(\"{}\", next()) } }";
    let report = report_with(&workspace, &[(SUMS, main)]);
    assert_eq!(kept(&workspace, &report).0, "1\n1\n0\n");
}

#[test]
fn a_test_that_leaves_its_lines_to_the_next_gets_a_hint_and_no_number() {
    let workspace = Workspace::new("hasty");
    workspace.case("a", "3\n2\n5\n1\n1\n7\n1\n8\n", "6\n7\n8\n");
    let report = report_with(&workspace, &[("0..next() { sum", "0..next().min(1) { sum")]);
    assert!(report.contains("without the last line") && !report.contains("in test"), "{report}");
}

#[test]
fn a_list_of_values_is_not_taken_for_tests() {
    let workspace = Workspace::new("listed");
    let running_sums = "let mut sum = 0; for value in values { sum += value; println!(\"{sum}\") }";
    let each = "for value in values { println!(\"{value}\") }";
    let repeated = "for value in values { print!(\"{}\", format!(\"{value}\\n\").repeat(value)) }";
    let sorted = format!("values.sort(); {each}");
    for (input, answer, body) in [
        ("4\n9\n3\n1\n5\n", "1\n3\n6\n9\n", &*sorted),
        ("4\n1\n2\n9\n5\n", "1\n3\n5\n9\n", &*sorted),
        ("4\n2\n0\n2\n1\n", "2\n2\n7\n2\n1\n", repeated),
        ("3\n\n1 2\n3\n", "0\n2\n3\n", each),
        ("4\n1 2 3 4\n", "1\n2\n0\n4\n", each),
        ("4\n1\n2\n3\n4\n", "0\n3\n6\n10\n", running_sums),
        ("4\n1\n2\n3\n4\n", "1\n0\n6\n10\n", running_sums),
        ("4\n1\n2\n3\n4\n", "1\n3\n6\n0\n", running_sums),
    ] {
        workspace.case("a", input, answer);
        assert_says(&report_on_list("WA", &workspace, body), &["WA"], &["in test"]);
    }
}

#[test]
fn a_slow_search_gives_up_and_says_so() {
    let workspace = with_300_tests("sluggish", plain);
    workspace.settings("time-limit = 60");
    let sleep = "std::thread::sleep(std::time::Duration::from_millis(700)); let text";
    let report = report_with(&workspace, &[WRONG_FOR_217, ("let text", sleep)]);
    assert!(report.contains("no single wrong test was found within 2s"), "{report}");
}

#[cfg(unix)]
#[test]
fn under_a_checker_only_a_crash_is_searched_and_under_an_interactor_nothing() {
    let workspace = with_300_tests("many_checked", plain);
    workspace.shell_script("many_checked/check.sh", "cmp -s \"$2\" \"$3\"");
    workspace.settings("checker = 'check.sh'");
    assert_says(&report_with(&workspace, &[WRONG_FOR_217]), &["WA"], &["in test"]);
    let other_output = ("{sum}", "{sum}.0");
    assert_says(&report_of("RE", &workspace, &[CRASHES_ON_217, other_output]), &["test 217"], &[]);
    workspace.shell_script("many_checked/talk.sh", "cat \"$1\"; exec >&-; cat > log");
    workspace.settings("interactor = 'talk.sh'");
    assert_says(
        &report_of("RE", &workspace, &[CRASHES_ON_217]),
        &["RE"],
        &["in test", "no single"],
    );
}
