//! What the binary accepts and refuses.

use cp_tools::testing::{assert_refused, assert_reports_closed_output, bad_inputs, respellings};
use std::process::Output;

const PROGRAM: &str = env!("CARGO_BIN_EXE_cf105010g");
/// Takes 4 moves, but 3 if it is read upside down.
const BOARD: &str = "3 3\nBBB\nWBW\nBWB\n";

fn run(input: impl Into<Vec<u8>>) -> Output {
    assert_cmd::Command::new(PROGRAM).write_stdin(input).output().unwrap()
}

#[test]
fn other_spellings_give_the_same_answer() {
    let forms = [BOARD, &BOARD.to_lowercase(), "3 3\nB B B\nWBW\nb w b\n"];
    for input in forms.into_iter().flat_map(respellings) {
        assert_eq!(run(&*input).stdout, b"4\n", "{input:?}");
    }
}

#[test]
fn bad_input_is_refused() {
    for (input, cause) in bad_inputs(BOARD) {
        assert_refused(&run(input), cause);
    }
    for (input, cause) in [
        ("", "line 1 (number of rows): expected a value from 1 to"),
        ("1 -1\n", "(number of columns)"),
        ("6 1\n", "expected a value from 1 to 5, found \"6\""),
        ("2 2\nBW\n", "line 3 (row 2): expected a word, found the end of input"),
        ("2 2\nBW\nBX\n", "line 3 (row 2): expected only the letters B and W, found \"BX\""),
        ("2 2\nBWB\nW\n", "line 2 (row 1): expected a row of length 2, found length 3"),
        ("2 2\nB\nW\nBW\n", "line 2 (row 1): expected a row of length 2, found length 1"),
        ("2 3\nB W\nB W B W\n", "line 2 (row 1): expected a row of length 3, found length 2"),
        ("1 3\nB WB\n", "line 2 (row 1): expected a single letter"),
        (&format!("1 1\n{}", "B".repeat(10_000_000)), "found length 10000000"),
    ] {
        assert_refused(&run(input), cause);
    }
}

#[test]
fn a_closed_output_is_no_panic() {
    assert_reports_closed_output(PROGRAM, BOARD);
}
