//! A failure in a later run is put down to CRLF or to the cap only if further runs agree.

use crate::second_runs::counting;
use crate::workspace::{Outcome, Workspace};

const HINT: &str = "an earlier run on the same input did not fail; one possible cause is the \
    order of a HashMap or a HashSet";
const CAP: &str = "one possible cause is that limit, which some judges set\n";
const CRLF: &str = "Codeforces sends CRLF";
const WRONG: &str = "print!(\"wrong\")";
const CRASH: &str = "panic!()";

/// Run 1 is the first. Run 2 is under the changed condition, and so are 3 to 7. Runs 8 to 12 are
/// without it. `runs` is a pattern of those that do the `failure`.
fn failing_in(name: &'static str, settings: &str, runs: &str, failure: &str) -> Workspace {
    let body = format!("if matches!(run, {runs}) {{ {failure} }}");
    let workspace = counting(name, settings, &body, &[]);
    workspace.case("only", "1\n", "");
    workspace
}

/// For the cap and for CRLF, and for a wrong answer and a crash: what `bundle.sh` does, the verdict
/// of a failure, and the words that blame the condition.
fn bundled(name: &'static str, runs: &str) -> Vec<(Outcome, &'static str, &'static str)> {
    let mut results = Vec::new();
    for (settings, blame) in [("", CAP), ("site = 'codeforces'", CRLF)] {
        for (failure, verdict) in [(WRONG, "WA"), (CRASH, "RE")] {
            let outcome = failing_in(name, settings, runs, failure).on_problem("bundle", &[]);
            results.push((outcome, verdict, blame));
        }
    }
    results
}

fn is_refused_as_lucky(name: &'static str, runs: &str) {
    for (outcome, verdict, blame) in bundled(name, runs) {
        assert!(!outcome.stderr.contains(blame), "{outcome:?}");
        outcome.refuses(&[&format!("the bundle fails only ({verdict})"), HINT]);
    }
}

#[test]
fn a_failure_that_never_recurs_is_the_verdict() {
    is_refused_as_lucky("lucky_once", "2");
}

#[test]
fn a_pass_in_the_fifth_run_with_the_condition_clears_that_condition() {
    is_refused_as_lucky("lucky_with", "2..=6");
}

#[test]
fn a_failure_in_the_fifth_run_without_the_condition_clears_that_condition() {
    is_refused_as_lucky("lucky_without", "2..=7 | 12");
}

#[test]
fn five_failures_with_the_condition_and_five_passes_without_it_blame_that_condition() {
    for (outcome, _, blame) in bundled("conditional", "2..=7 | 13") {
        assert!(outcome.stderr.contains(blame) && !outcome.stderr.contains(HINT), "{outcome:?}");
        assert_eq!(outcome.success, blame == CAP);
    }
}

#[test]
fn a_failure_that_the_cap_explains_leaves_a_warning_that_claims_no_cause() {
    for (failure, end) in [
        (WRONG, "WA: wrong answer on line 1: expected the end of the output, got \"wrong\""),
        (
            CRASH,
            "RE: crashed (exit status: 101); panic at capped_only/src/main.rs:4: explicit panic",
        ),
    ] {
        let workspace = failing_in("capped_only", "", "2..=7", failure);
        let warning = format!("only ends in {end}; {CAP}");
        workspace.on_problem("bundle", &[]).passes(&[&warning, "1 of 1"]);
        assert_eq!(workspace.read("runs").len(), 12);
    }
}

#[test]
fn a_failure_without_the_cap_is_shown_rather_than_the_one_under_it() {
    let failure = "print!(\"run {run}\")";
    let workspace = failing_in("lucky", "", "2..=7 | 9", failure);
    let outcome = workspace.on_problem("test", &[]).fails(&["got \"run 9\"", HINT]);
    assert_eq!(outcome.verdicts(), "only=AC only=WA");
    assert_eq!(outcome.stderr, "error: 1 of 1 cases failed\n");
}

#[test]
fn a_lack_of_time_or_room_under_the_cap_is_a_warning_after_one_run() {
    for (failure, said) in [
        ("loop {}", "ends in TLE"),
        ("black_box(vec![0_u8; 200 << 20]);", "ends in MLE"),
        (
            "thread::Builder::new().stack_size(200 << 20).spawn(|| ()).unwrap();",
            "; a thread cannot start unless there is room for all its stack_size;",
        ),
    ] {
        let workspace = failing_in("cramped", "memory-limit = 100", "2", failure);
        let outcome = workspace.on_problem("bundle", &[]).passes(&[said, CAP, "1 of 1"]);
        assert_eq!(outcome.stderr.contains("stack_size"), failure.contains("stack_size"));
    }
}

/// Real runs give these words only once in some hundred, so the solution says them itself.
#[test]
fn a_thread_that_gets_its_stack_and_nothing_more_is_a_warning_too() {
    for message in [
        "failed to allocate an alternative stack: Cannot allocate memory (os error 12)",
        "Fatal glibc error: failed to register TLS destructor: out of memory",
    ] {
        let failure = format!("eprintln!({message:?}); std::process::abort()");
        failing_in("half_started", "", "2", &failure).on_problem("bundle", &[]).passes(&[CAP]);
    }
}

#[test]
fn a_checker_that_fails_only_once_is_not_forgiven() {
    for settings in ["checker = 'check.sh'", "checker = 'check.sh'\nsite = 'codeforces'"] {
        let workspace = failing_in("lucky_faulty", settings, "2", WRONG);
        workspace.shell_script("lucky_faulty/check.sh", "[ ! -s \"$2\" ] || exit 3");
        workspace.on_problem("bundle", &[]).refuses(&[
            "only: the checker",
            "its own failure",
            HINT,
        ]);
    }
}

#[test]
fn a_panic_with_checks_on_that_is_no_overflow_fails_a_case_without_an_answer() {
    let workspace = counting("lucky_checks", "", "assert!(run != 2);", &[]);
    workspace.write("testdata/lucky_checks/max.in", "");
    let said = ["max fails with checks on: panic at lucky_checks/src/main.rs:4", HINT];
    workspace.on_problem("bundle", &[]).refuses(&said);
    workspace.write("runs", "");
    let outcome = workspace.on_problem("test", &[]).fails(&["1 of 1 cases failed"]);
    assert!(outcome.stdout.contains(said[0]), "{outcome:?}");
    workspace.write("runs", "");
    let mut cargo = workspace.command("cargo");
    Outcome::of(cargo.args(["test", "-p", "lucky_checks", "bundle_passes"])).fails(&said);
    workspace.write("runs", "");
    workspace.shell_script("lucky_checks/gen.sh", "echo 7");
    workspace
        .on_problem("stress", &["--runs=1"])
        .fails(&["stress-1 fails with checks", "saved as"]);
}

#[test]
fn a_panic_that_every_run_survives_fails_no_case() {
    let workspace = counting("survivor", "", "std::panic::catch_unwind(|| panic!());", &[]);
    workspace.write("testdata/survivor/max.in", "");
    workspace.on_problem("bundle", &[]).passes(&["warning: max: with checks on: panic"]);
}

#[test]
fn a_lucky_file_is_handed_out_only_by_force() {
    let workspace = failing_in("lucky_file", "", "2 | 3", WRONG);
    let phrases = ["error: the bundle fails only (WA)", HINT, "set a checker", "--force"];
    workspace.on_problem("bundle", &[]).refuses(&phrases);
    workspace.write("runs", "");
    workspace
        .on_problem("bundle", &["--force"])
        .passes(&[HINT, "NOT VERIFIED: 1 of 1 cases failed (1 WA)"]);
}

#[test]
fn cargo_test_fails_a_lucky_case() {
    let workspace = failing_in("lucky_test", "", "2 | 3", WRONG);
    let mut cargo = workspace.command("cargo");
    Outcome::of(cargo.args(["test", "-p", "lucky_test", "bundle_passes"]))
        .fails(&["1 of 1 cases failed\nWA only: wrong answer", HINT]);
}

#[test]
fn stress_saves_an_input_that_has_passed_by_luck() {
    let workspace = failing_in("lucky_stress", "", "2 | 3", WRONG);
    workspace.shell_script("lucky_stress/gen.sh", "echo 7");
    workspace.shell_script("lucky_stress/brute.sh", "echo");
    workspace.on_problem("stress", &["--runs=1"]).fails(&["WA with seed 1, size 1", HINT]);
    assert_eq!(workspace.read("testdata/lucky_stress/stress-1.in"), "7\n");
}

#[test]
fn a_checker_judges_the_repeated_runs() {
    let workspace = failing_in("lucky_checked", "checker = 'check.sh'", "2 | 3", WRONG);
    for (objection, said) in [("exit 1", "WA "), ("exit 7", "PC ")] {
        workspace.write("runs", "");
        workspace
            .shell_script("lucky_checked/check.sh", &format!("[ ! -s \"$2\" ] || {objection}"));
        workspace.on_problem("test", &[]).fails(&[said, HINT]);
    }
    workspace.write("runs", "");
    workspace.shell_script("lucky_checked/check.sh", "");
    assert_eq!(workspace.on_problem("test", &[]).passes(&["1 of 1"]).stderr, "");
}

#[test]
fn a_case_without_an_answer_can_fail_after_all() {
    // The second run is the one with overflow checks, and the third is the capped one.
    let body = "if run < 3 { fs::write(\"out\", \"\"); }";
    let workspace = counting("lucky_unjudged", "output-file = 'out'", body, &[]);
    workspace.write("testdata/lucky_unjudged/max.in", "");
    workspace.on_problem("test", &[]).fails(&["did not write out", HINT, "1 of 1 cases failed"]);
}

#[test]
fn line_ends_are_not_blamed_for_an_output_that_is_wrong_with_lf_too() {
    let workspace = failing_in("lucky_lines", "site = 'codeforces'", "2..=8", WRONG);
    let outcome = workspace.on_problem("test", &[]).fails(&[HINT]);
    assert!(outcome.verdicts() == "only=WA" && !outcome.stdout.contains("CRLF"), "{outcome:?}");
}
