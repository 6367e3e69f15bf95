//! The run with overflow checks, which finds the line of a mistake that a judge would hide.

use crate::workspace::Workspace;

const OVERFLOWS: &str = "9223372036854775807 1";

#[test]
fn an_overflow_on_a_case_without_an_answer_gets_a_warning() {
    let workspace = Workspace::with_sum("maximal");
    workspace.write("testdata/maximal/harmless.in", "1 1");
    workspace.write("testdata/maximal/largest.in", OVERFLOWS);
    for script in ["test", "bundle"] {
        let warning = "warning: largest: with checks on: overflow at maximal/src/main.rs:5:";
        let said = workspace.on_problem(script, &[]).passes(&[warning, "2 not judged"]).stderr;
        assert_eq!(said.matches("warning").count(), 1, "{said}");
    }
}

#[cfg(unix)]
#[test]
fn only_a_case_without_an_answer_costs_a_second_build() {
    let workspace = Workspace::with_sum("thrifty");
    let builds = || {
        workspace.source(
            "main.rs",
            &format!("{}// {:?}", crate::workspace::SUM, std::time::SystemTime::now()),
        );
        crate::builds::builds_for(&workspace, &["test", "bundle"], |it| it.passes(&[]))
    };
    assert_eq!(builds(), 1);
    workspace.write("testdata/thrifty/largest.in", "1 1");
    assert_eq!(builds(), 2);
}

#[test]
fn a_run_with_checks_gets_more_time_and_says_if_it_does_not_finish() {
    let workspace = Workspace::new("unfinished");
    workspace.settings("time-limit = 1");
    workspace.write("testdata/unfinished/largest.in", "");
    let main = "fn main() { std::panic::set_hook(Box::new(|_| {
        std::thread::sleep(std::time::Duration::from_millis(1100)); std::process::exit(3) }));
        std::hint::black_box(std::hint::black_box(u8::MAX) + 1); }";
    workspace.source("main.rs", main);
    workspace.on_problem("test", &[]).passes(&["largest: with checks on it crashed"]);
}

#[test]
fn an_overflow_inside_std_is_placed_at_the_users_line() {
    let workspace = Workspace::new("summed");
    // An optimised build would merge the panics of the two sums, and lose their lines.
    let main = "fn main() { cp_io::input! { a: i64, b: i64 }
        let small: i64 = [b, b].iter().sum();
        let large: i64 = [a, small].iter().sum();
        print!(\"{}\", large.pow(2)) }";
    workspace.source("main.rs", main);
    workspace.case("sum", OVERFLOWS, "0");
    workspace.case("pow", "4294967296 0", "0");
    let [sum, pow] = [3, 4].map(|line| format!("overflow at summed/src/main.rs:{line}:"));
    workspace.on_problem("test", &[]).fails(&[&sum]);
    workspace.on_problem("test", &["--debug"]).fails(&[&sum, &pow]);
    workspace.cargo_test().fails(&[&sum, &pow]);
}

#[test]
fn the_overflow_checks_come_without_debug_assertions() {
    let workspace = Workspace::with_sum("asserting");
    workspace.edit("asserting/src/main.rs", "println!", "debug_assert!(a < 0); println!");
    workspace.write("testdata/asserting/largest.in", OVERFLOWS);
    workspace.case("wrong", OVERFLOWS, "0");
    let lines = ["largest", "wrong"].map(|case| format!("{case}: with checks on: overflow at"));
    workspace.on_problem("test", &[]).fails(&[&lines[0], &lines[1]]);
    workspace.on_problem("test", &["--debug"]).fails(&["assertion failed: a < 0"]);
}

#[cfg(unix)]
#[test]
fn a_line_that_also_wraps_on_a_passing_case_is_named_once_and_saves_nothing() {
    let workspace = Workspace::with_sum("wrapping");
    workspace.edit("wrapping/src/main.rs", "a + b", "(a as usize + !0) as i64 + 1 + b");
    workspace.shell_script("wrapping/gen.sh", "echo $1 1");
    let advice = "stop at wrapping/src/main.rs:5, which also wraps on sample-1";
    let stress = || workspace.on_problem("stress", &["--runs=5"]);
    let said = stress().passes(&[advice, "show no crash or broken limit,"]).stderr;
    assert_eq!(said.matches("wrapping_add").count(), 1, "{said}");
    // A case that fails is no witness.
    workspace.case("sample-1", "1 2", "4");
    stress().fails(&["overflow at wrapping/src/main.rs:5", "saved as"]);
}
