//! A wrong answer in a later run shows that a case may have passed by luck.

use crate::second_runs::counting;
use crate::workspace::{Outcome, Workspace};

const HINT: &str = "an earlier run on the same input did not fail; one possible cause is the \
    order of a HashMap or a HashSet";

/// The first run passes, the second is the capped one and is wrong, and so is one later run.
fn wrong_again_in(name: &'static str, settings: &str, run: usize) -> Workspace {
    let body = format!("if run == 2 || run == {run} {{ print!(\"wrong\") }}");
    counting(name, settings, &body, &["only"])
}

#[test]
fn a_failure_in_five_runs_without_the_cap_fails_the_case() {
    let workspace = wrong_again_in("lucky", "", 7);
    let outcome = workspace.on_problem("test", &[]).fails(&["got \"wrong\"", HINT]);
    assert_eq!(outcome.verdicts(), "only=AC only=WA");
    assert_eq!(outcome.stderr, "error: 1 of 1 cases failed\n");
}

#[test]
fn five_passes_without_the_cap_leave_a_warning_that_claims_no_cause() {
    let workspace = wrong_again_in("capped_only", "", 8);
    let warning =
        "only ends in WA: wrong answer on line 1: expected the end of the output, got \"wrong\"; \
        one possible cause is that limit, which some judges set\n";
    workspace.on_problem("bundle", &[]).passes(&[warning, "1 of 1"]);
    assert_eq!(workspace.read("runs").len(), 7);
}

#[test]
fn a_crash_under_the_cap_is_not_repeated_and_claims_no_cause() {
    let workspace = counting("capped_crash", "", "assert!(run == 1);", &["only"]);
    workspace.on_problem("bundle", &[]).passes(&["ends in RE", "one possible cause is that limit"]);
    assert_eq!(workspace.read("runs").len(), 2);
}

#[test]
fn a_lucky_file_is_handed_out_only_by_force() {
    let workspace = wrong_again_in("lucky_file", "", 3);
    let phrases = ["error: the bundle fails only (WA)", HINT, "set a checker", "--force"];
    workspace.on_problem("bundle", &[]).refuses(&phrases);
    workspace.write("runs", "");
    workspace
        .on_problem("bundle", &["--force"])
        .passes(&[HINT, "NOT VERIFIED: 1 of 1 cases failed"]);
}

#[test]
fn cargo_test_fails_a_lucky_case() {
    let workspace = wrong_again_in("lucky_test", "", 3);
    let mut cargo = workspace.command("cargo");
    Outcome::of(cargo.args(["test", "-p", "lucky_test", "bundle_passes"]))
        .fails(&["1 of 1 cases failed\nWA only: wrong answer", HINT]);
}

#[test]
fn stress_saves_an_input_that_has_passed_by_luck() {
    let workspace = wrong_again_in("lucky_stress", "", 3);
    workspace.shell_script("lucky_stress/gen.sh", "echo 7");
    workspace.shell_script("lucky_stress/brute.sh", "echo");
    workspace.on_problem("stress", &["--runs=1"]).fails(&["WA with seed 1, size 1", HINT]);
    assert_eq!(workspace.read("testdata/lucky_stress/stress-1.in"), "7\n");
}

#[test]
fn a_checker_judges_the_repeated_runs() {
    let workspace = wrong_again_in("lucky_checked", "checker = 'check.sh'", 3);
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
    let workspace = wrong_again_in("lucky_lines", "site = 'codeforces'", 4);
    workspace.case("only", "1\n", "");
    let outcome = workspace.on_problem("test", &[]).fails(&[HINT]);
    assert!(outcome.verdicts() == "only=WA" && !outcome.stdout.contains("CRLF"), "{outcome:?}");
}
