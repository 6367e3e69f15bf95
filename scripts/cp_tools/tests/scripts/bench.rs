//! `bench.sh` reports on a fair comparison only. No test here judges a time.

use crate::workspace::Workspace;

#[test]
fn the_baseline_must_run_and_agree() {
    let workspace = Workspace::with_sum("timed");
    let against = |command| {
        workspace.on_problem("bench", &["--against", command, "testdata/timed/sample-1.in"])
    };
    against("sh -c 'echo 3'").passes(&["sample-1.in", " ms", " MB", "geometric mean"]);
    against("echo 4").fails(&["differ on sample-1.in"]);
    against("false").fails(&["the baseline crashed"]);
    workspace.on_problem("bench", &[]).refuses(&["name input files"]);
}
