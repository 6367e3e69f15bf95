//! {{name}}: the idea, and why it is right.

use cp_io::Scanner;
use std::error::Error;
use std::io::{self, Read, Write};
use std::process::ExitCode;

fn parse(input: impl Read) -> Result<Vec<i64>, cp_io::Error> {
    let mut scanner = Scanner::new(input);
    let count = scanner.read()?;
    let values = scanner.read_vec(count)?;
    scanner.expect_end()?;
    Ok(values)
}

fn solve(values: &[i64]) -> i64 {
    todo!("solve for {} values", values.len())
}

fn run() -> Result<(), Box<dyn Error>> {
    let answer = solve(&parse(io::stdin())?);
    let mut output = io::BufWriter::new(io::stdout().lock());
    writeln!(output, "{answer}")?;
    Ok(output.flush()?)
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    let _ = writeln!(io::stderr(), "error: {error}");
    ExitCode::FAILURE
}
