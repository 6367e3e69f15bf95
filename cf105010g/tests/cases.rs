//! Runs every case in testdata on the binary, through assert_cmd, and on the bundle.

cp_tools::case_tests!();
