//! Arguments and output. Unlike `println!`, nothing here panics on a closed pipe.

use crate::Result;
use std::io::{self, IsTerminal, Read, Write};
use std::process::ExitCode;

pub fn arguments() -> Result<Vec<String>> {
    let to_text = |word: std::ffi::OsString| word.into_string();
    let words = std::env::args_os().skip(1).map(to_text);
    words.map(|word| word.map_err(|word| format!("the argument {word:?} is not UTF-8"))).collect()
}

pub fn read_input() -> Result<Vec<u8>> {
    const MAX_MIB: u64 = 256;
    if io::stdin().is_terminal() {
        note("Type the input, and end it with Ctrl-D (Ctrl-Z and Enter on Windows)");
    }
    let (mut stdin, mut bytes) = (io::stdin().take(MAX_MIB << 20), Vec::new());
    stdin.read_to_end(&mut bytes).map_err(|error| format!("cannot read the input: {error}"))?;
    if stdin.limit() == 0 {
        return Err(format!("the input does not end within {MAX_MIB} MiB"));
    }
    Ok(bytes)
}

pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
    written.map_err(|error| format!("cannot write to standard output: {error}"))
}

/// Writes to standard error, and ends the last line.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", text.trim_end());
}

pub fn warn(line: &str) {
    note(&format!("warning: {line}"));
}

/// Replaces the terminal's current line; an empty text clears it.
pub fn progress(text: &str) {
    if io::stderr().is_terminal() {
        let _ = write!(io::stderr(), "\r{text:60}\r");
    }
}

/// Green or red, where standard output wants colour.
pub fn paint(text: &str, good: bool) -> String {
    let declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    if declined || !io::stdout().is_terminal() {
        return text.into();
    }
    format!("\x1b[{}m{text}\x1b[0m", if good { 32 } else { 31 })
}

pub fn exit_code(outcome: Result<()>) -> ExitCode {
    let Err(message) = outcome else { return ExitCode::SUCCESS };
    note(&format!("error: {message}"));
    ExitCode::FAILURE
}
