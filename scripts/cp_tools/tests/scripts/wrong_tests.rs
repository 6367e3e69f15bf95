//! `test.sh` finds the wrong test in an input of many, and claims nothing of other inputs.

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

fn report_with(workspace: &Workspace, edits: &[(&str, &str)]) -> String {
    let source = edits.iter().fold(SUMS.to_string(), |text, (old, new)| text.replace(old, new));
    workspace.source("main.rs", &source);
    workspace.on_problem("test", &[]).fails(&["WA"]).stdout
}

/// The input that the report names, and its answer if it has one.
fn kept(workspace: &Workspace, report: &str) -> (String, Option<String>) {
    let path = report.split_once("its answer as ").expect(report).1.lines().next().unwrap();
    let answer = workspace.root.join(path).with_extension("out");
    (workspace.read(path), std::fs::read_to_string(answer).ok())
}

#[test]
fn the_wrong_test_of_the_first_failure_is_shown_and_kept() {
    let workspace = with_300_tests("many_tests", plain);
    workspace.case("more", "2\n1\n1\n1\n500\n", "1\n500\n");
    let report = report_with(&workspace, &[WRONG_FOR_217]);
    let shown = "  the first difference is in test 217 of 300
  input:\n    1\n    1\n    217
  expected:\n>    1 | 217
  actual:\n>    1 | 216\n";
    assert!(report.contains(shown) && !report.contains("test 2 of 2"), "{report}");
    assert_eq!(kept(&workspace, &report), ("1\n1\n217\n".into(), Some("217\n".into())));

    // The path is one that works where the script was called.
    let run = |words: &[&str]| {
        let mut script = workspace.script("test", words);
        script.env("CARGO_TARGET_DIR", workspace.root.join("target"));
        Outcome::of(script.current_dir(workspace.root.join("many_tests")))
    };
    let path = "../target/cp_tools/tests/many_tests/test-2.in";
    run(&["more"]).fails(&["test 2 of 2", &format!("as {path}\n")]);
    run(&[path]).fails(&["expected \"500\", got \"216\""]);
}

#[test]
fn an_input_as_windows_saves_it_is_searched_too() {
    let workspace = Workspace::new("many_crlf");
    workspace.case("a", "\u{feff}3 \r\n1\r\n1\r\n1\r\n500\r\n1\r\n2\r\n\r\n", "1\r\n500\r\n2");
    let report = report_with(&workspace, &[WRONG_FOR_217]);
    assert_eq!(kept(&workspace, &report), ("1\n1\r\n500\r\n".into(), Some("500\r\n".into())));
}

#[test]
fn a_solution_that_ignores_its_threads_panic_is_searched_too() {
    let workspace = with_300_tests("threaded", plain);
    let main = "fn main() { let _ = std::thread::spawn(run).join(); } fn run()";
    assert!(report_with(&workspace, &[WRONG_FOR_217, ("fn main()", main)]).contains("test 217"));
}

#[test]
fn a_test_that_is_wrong_only_among_others_blames_state() {
    let workspace = with_300_tests("stateful", plain);
    for number in [2, 40] {
        let reset = format!("if test != {number} {{ sum = 0 }}");
        let report = report_with(&workspace, &[("        sum = 0;", &reset)]);
        let phrases = [&format!("test {number} of 300"), "alone it gives another", "state that"];
        assert!(
            phrases.iter().all(|it| report.contains(it)) && !report.contains("kept"),
            "{report}"
        );
    }
}

#[test]
fn the_number_in_a_heading_is_no_state() {
    let workspace = with_300_tests("headed", |k, sum| format!("Case #{k}: {sum}\n"));
    let report = report_with(&workspace, &[WRONG_FOR_217, ("{sum}", "Case #{test}: {sum}")]);
    assert_eq!(kept(&workspace, &report).1.unwrap(), "Case #1: 217\n");
}

#[test]
fn an_answer_is_kept_only_where_its_lines_are_certain() {
    let workspace = with_300_tests("uneven", |_, sum| format!("{sum}\n").repeat(1 + sum % 2));
    let print = |times: &str, value: &str| {
        let new = format!("for _ in 0..{times} {{ println!(\"{{}}\", {value}) }}");
        report_with(&workspace, &[("println!(\"{sum}\");", &new)])
    };
    let report = print("1 + sum % 2", "if sum == 217 { 0 } else { sum }");
    assert_eq!(kept(&workspace, &report).1.unwrap(), "217\n217\n");
    let report = print("1 + sum % 2", "if sum == 217 || sum == 259 { 0 } else { sum }");
    assert_eq!(kept(&workspace, &report), ("1\n1\n217\n".into(), None));
    assert_eq!(kept(&workspace, &print("1", "0")).1, None);
    let report = print("1 + sum % 2 - (sum == 217) as usize", "sum");
    assert!(report.contains("test 217 may also lack a line"), "{report}");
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
    let start = SUMS.split_once("let mut sum").unwrap().0;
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
        ("4\n1\n2\n3\n4\n", "1\n0\n6\n10\n", running_sums),
        ("4\n1\n2\n3\n4\n", "1\n3\n6\n0\n", running_sums),
    ] {
        workspace.case("a", input, answer);
        let read = "let mut values = Vec::from_iter((0..next()).map(|_| next()));";
        let report = report_with(&workspace, &[(SUMS, &format!("{start}{read}{body} }}"))]);
        assert!(!report.contains("in test"), "{report}");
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
fn a_checkers_rejection_is_not_searched() {
    let workspace = with_300_tests("many_checked", plain);
    workspace.shell_script("many_checked/check.sh", "cmp -s \"$2\" \"$3\"");
    workspace.settings("checker = 'check.sh'");
    assert!(!report_with(&workspace, &[WRONG_FOR_217]).contains("in test"));
}
