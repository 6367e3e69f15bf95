//! Runs every case in testdata on the binary and on the bundle.

cp_tools::case_tests!();

/// Here assert_cmd starts the binary itself, which is safe as these inputs are small.
#[test]
fn assert_cmd_runs_every_case() {
    cp_tools::testing::check_binary(env!("CARGO_MANIFEST_DIR"), |input, dir, limit| {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_cf105010g"));
        command.current_dir(dir).timeout(limit).write_stdin(input).output()
    });
}
