//! The macro defines two tests, which judge every case in this problem's folder in testdata:
//!
//! - `binary_passes_every_case` runs the binary that cargo built, with overflow checks on.
//!   `assert_cmd` starts it on each case, unless the problem is interactive.
//! - `bundle_passes_every_case` makes the file to paste, compiles it with `rustc -O` and runs that.
//!
//! To run only these two: `cargo test -p {{name}} --test cases`

cp_tools::case_tests!();
