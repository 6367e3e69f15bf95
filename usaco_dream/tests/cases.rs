//! Runs every case in testdata on the binary and on the bundle.

cp_tools::case_tests!();
