//! What the binary accepts and refuses, and where it reads and writes.

use cp_tools::testing::{assert_refused, assert_reports_closed_output, bad_inputs, respellings};
use cp_tools::Scratch;
use std::fs;
use std::process::Output;

const PROGRAM: &str = env!("CARGO_BIN_EXE_usaco_dream");
/// The statement's sample, which takes 10 moves.
const MAZE: &str = "4 4\n1 0 2 1\n1 1 4 1\n1 0 4 0\n1 3 1 1\n";

fn run_in(dir: &Scratch, input: impl Into<Vec<u8>>) -> Output {
    assert_cmd::Command::new(PROGRAM).current_dir(dir.path()).write_stdin(input).output().unwrap()
}

#[test]
fn other_spellings_give_the_same_answer() {
    let dir = Scratch::new().unwrap();
    for input in respellings(MAZE) {
        assert_eq!(run_in(&dir, &*input).stdout, b"10\n", "{input:?}");
    }
}

#[test]
fn bad_input_is_refused() {
    let dir = Scratch::new().unwrap();
    for (input, cause) in bad_inputs(MAZE) {
        assert_refused(&run_in(&dir, input), cause);
    }
    for (input, cause) in [
        ("", "line 1 (number of rows): expected a value from 1 to"),
        ("1 -1\n", "(number of columns)"),
        ("1 1001\n", "expected a value from 1 to 1000, found \"1001\""),
        ("2 2\n1 1\n1", "line 3 (a tile of row 2): expected a value from 0 to 4, found the end"),
        ("1 3\n1 5 1\n", "line 2 (a tile of row 1): expected a value from 0 to 4, found \"5\""),
        ("1 4\n1 11 1\n", "found \"11\""),
    ] {
        assert_refused(&run_in(&dir, input), cause);
    }
}

#[test]
fn dream_in_wins_over_the_pipe_and_says_so() {
    let dir = Scratch::new().unwrap();
    fs::write(dir.path().join("dream.in"), MAZE).unwrap();
    let output = run_in(&dir, "1 1 1");
    assert!(output.status.success() && output.stdout.is_empty());
    assert_eq!(output.stderr, b"read dream.in, wrote dream.out\n");
    assert_eq!(fs::read(dir.path().join("dream.out")).unwrap(), b"10\n");
}

#[test]
fn a_bad_dream_in_leaves_dream_out_alone() {
    let dir = Scratch::new().unwrap();
    fs::write(dir.path().join("dream.in"), format!("{MAZE}1")).unwrap();
    fs::write(dir.path().join("dream.out"), "old").unwrap();
    assert_refused(&run_in(&dir, MAZE), "dream.in: line 6");
    assert_eq!(fs::read(dir.path().join("dream.out")).unwrap(), b"old");
}

#[test]
fn a_closed_output_is_no_panic() {
    assert_reports_closed_output(PROGRAM, MAZE);
}
