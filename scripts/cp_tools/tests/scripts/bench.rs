//! `bench.sh` reports on a fair comparison only. No test here judges a time.

use crate::workspace::{Outcome, Workspace, SUM};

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

/// A sum that adds its letter to the workspace's file `log`, and touches this many MB. Its sleep
/// makes the fewest pairs of runs fill a second, so their number is always the same.
fn logging_sum(workspace: &Workspace, letter: char, megabytes: usize) -> String {
    let log = workspace.root.join("log");
    let start = format!(
        "fn main() {{
    let mut log = std::fs::File::options().create(true).append(true).open({log:?}).unwrap();
    std::io::Write::write_all(&mut log, b\"{letter}\").unwrap();
    std::hint::black_box(vec![1_u8; {megabytes} * 1_000_000]);
    std::thread::sleep(std::time::Duration::from_millis(50));"
    );
    SUM.replace("fn main() {", &start)
}

/// The memory of the bundle and of the baseline, in whole tens of MB. One that was not measured
/// counts as 0.
fn tens_of_megabytes(table: &str) -> Vec<u32> {
    let words = Vec::from_iter(table.split_whitespace());
    let figures = words.windows(2).filter(|pair| pair[1] == "MB");
    figures.map(|pair| pair[0].parse().unwrap_or(0.0) as u32 / 10).collect()
}

#[test]
fn each_column_comes_from_its_own_program_and_the_two_take_turns() {
    let workspace = Workspace::with_sum("raced");
    workspace.source("main.rs", &logging_sum(&workspace, 's', 40));
    workspace.write("other.rs", &logging_sum(&workspace, 'b', 70));
    Outcome::of(workspace.command("rustc").args(["other.rs", "-o", "other.exe"])).passes(&[]);
    let arguments = ["--against=./other.exe", "testdata/raced/sample-1.in"];
    let table = workspace.on_problem("bench", &arguments).passes(&[]).stdout;
    // The first two runs give the answers and the memory, and the rest are timed.
    assert_eq!(workspace.read("log"), format!("bs{}", "sb".repeat(21)));
    assert_eq!(tens_of_megabytes(&table), [4, 7], "{table}");
}

#[test]
fn the_default_baseline_is_not_the_solution() {
    let workspace = Workspace::with_sum("raced_alone");
    workspace.source("main.rs", &logging_sum(&workspace, 's', 40));
    let table = workspace.on_problem("bench", &["testdata/raced_alone/sample-1.in"]).passes(&[]);
    assert_eq!(workspace.read("log"), "s".repeat(22));
    assert_eq!(tens_of_megabytes(&table.stdout), [4, 0], "{}", table.stdout);
}
