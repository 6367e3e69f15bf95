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
  this test:\n    1\n    1\n    217
  it prints:\n>    1 | 216
  alone it does the same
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
fn a_test_that_is_wrong_only_among_others_is_shown_alone_and_not_kept() {
    let workspace = with_300_tests("stateful", plain);
    for (number, alone) in [(2, "2"), (40, "40")] {
        let reset = format!("if test != {number} {{ sum = 0 }}");
        let report = report_with(&workspace, &[("        sum = 0;", &reset)]);
        let alone = format!("alone it prints:\n>    1 | {alone}\n  that is normal for queries;");
        assert_says(
            &report,
            &[&format!("test {number} of 300"), &alone, "state that"],
            &["kept", "likely"],
        );
    }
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
        assert_says(&report, &["test 217 of 300", "alone it does the same"], &[]);
    }
    let packed = with_300_tests("headed_closely", |k, sum| format!("Case #{k}: {sum}\n"));
    let report = report_with(&packed, &[WRONG_FOR_217, ("{sum}", "Case #{test}: {sum}")]);
    assert_eq!(kept(&packed, &report).0, "1\n1\n217\n");
    workspace.case("many", "3\n1\n1\n1\n5\n1\n7\n", "YES 1\nYES 5\nYES 7\n");
    let edits = [("        sum = 0;", "if test < 3 { sum = 0 }"), ("{sum}", "YES {sum}")];
    assert_says(&report_with(&workspace, &edits), &["alone it prints:\n>    1 | YES 7"], &[]);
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
fn another_number_of_lines_is_told_and_keeps_the_windows_of_output() {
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
    // A short input is shown too, as the earlier tests are in it.
    workspace.case("many", "3\n1\n7\n1\n8\n1\n9\n", "NO\nNO\nNO\n");
    assert_says(&printing("1 + (test == 2) as u8"), &[longer, "input:\n    3\n"], &[]);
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
        assert_says(&report, &said, &["the start of the input", "expected:", "RUST_BACKTRACE"]);
        assert!(report.matches("oops").count() == 1 && report.lines().count() <= 24, "{report}");
        let (input, answer) = kept(&workspace, &report);
        assert!(input.starts_with("1\n1\n217\n") && input.ends_with("300\n") && answer.is_none());
    }
    let said = workspace.cargo_test().fails(&["oops"]).stderr;
    assert_says(&said, &[], &["with checks on"]);
}

#[test]
fn a_crash_that_needs_earlier_tests_is_shown_alone_and_not_kept() {
    let workspace = with_300_tests("late_crash", plain);
    let report = report_of("RE", &workspace, &[("println!", "assert!(test < 217); println!")]);
    assert_says(&report, &["test 217 of 300", "alone it prints:\n    217\n"], &["kept"]);
    let panics = "assert!(test < 217); assert!(test > 1 || sum != 217); println!";
    assert_says(&report_of("RE", &workspace, &[("println!", panics)]), &["is 217"], &["in test"]);
}

#[test]
fn a_crash_that_may_have_lost_its_place_gets_only_its_count() {
    let workspace = with_300_tests("lost_place", plain);
    let report = report_of("RE", &workspace, &[CRASHES_ON_217, ("{sum}", "{sum}0")]);
    assert_says(&report, &["if the first number is 217, but not if it is 216"], &["in test"]);
    // The third test leaves its value behind, which the fourth takes for a size.
    workspace.case("many", "5\n1\n1\n1\n2\n7\n6\n1\n4\n1\n5\n", "1\n2\n0\n4\n5\n");
    let report = report_of("RE", &workspace, &[("0..next() { sum", "0..next() % 7 { sum")]);
    assert_says(&report, &["if the first number is"], &["in test"]);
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
            assert_says(&report, &["RE", "if the first number is"], &["in test", "kept"]);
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
        &["first number", "no single"],
    );
}
