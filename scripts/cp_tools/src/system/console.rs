//! Arguments and output. Unlike `println!`, nothing here panics on a closed pipe.

use super::errors;
use crate::Result;
use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, IsTerminal, Read, Write};
use std::process::ExitCode;

const MAX_INPUT_MIB: u64 = 256;
/// A terminal drops the rest of a line that is this long.
const TERMINAL_LINE_BYTES: usize = 4095;

pub fn arguments() -> Result<Vec<String>> {
    let not_text = |word| format!("the argument {word:?} is not UTF-8");
    std::env::args_os().skip(1).map(|word| word.into_string().map_err(not_text)).collect()
}

pub fn read_input() -> Result<Vec<u8>> {
    read("input", "pipe it instead, as in `COMMAND < FILE` or `xclip -o | COMMAND`")
}

/// `subject` is what a terminal asks for, and `advice` is the way around its limit on a line.
pub fn read(subject: &str, advice: &str) -> Result<Vec<u8>> {
    let is_typed = io::stdin().is_terminal();
    if is_typed {
        note(&format!("Type the {subject}, and end it with Ctrl-D (Ctrl-Z and Enter on Windows)"));
    }
    let mut stdin = io::stdin().take(MAX_INPUT_MIB << 20);
    let mut bytes = Vec::new();
    stdin.read_to_end(&mut bytes).map_err(|error| format!("cannot read the input: {error}"))?;
    if stdin.limit() == 0 {
        return Err(format!("the input does not end within {MAX_INPUT_MIB} MiB"));
    }
    let mut lines = bytes.split(|&byte| byte == b'\n');
    if is_typed && lines.any(|line| line.len() >= TERMINAL_LINE_BYTES) {
        return Err(format!(
            "a line has {TERMINAL_LINE_BYTES} bytes, where a terminal cuts it off; {advice}"
        ));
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

pub fn error(cause: impl Display) {
    note(&format!("{}{cause}", errors::LABEL));
}

/// Replaces the terminal's current line; an empty text clears it.
pub fn progress(text: &str) {
    if io::stderr().is_terminal() {
        let _ = write!(io::stderr(), "\r{text:60}\r");
    }
}

/// Shows on a terminal what is going on, for as long as the work takes.
pub fn with_progress<T>(text: &'static str, work: impl FnOnce() -> T) -> T {
    thread_local!(static SHOWN: Cell<&'static str> = const { Cell::new("") });
    let outer = SHOWN.replace(text);
    progress(text);
    let result = work();
    SHOWN.set(outer);
    progress(outer);
    result
}

/// Leaves the scrollback as it is.
pub fn clear_screen() -> Result<()> {
    if io::stdout().is_terminal() {
        print("\x1b[H\x1b[2J")?;
    }
    Ok(())
}

/// Green or red, where standard output wants colour.
pub fn paint(text: &str, is_good: bool) -> String {
    let is_declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    if is_declined || !io::stdout().is_terminal() {
        return text.into();
    }
    let colour = if is_good { 32 } else { 31 };
    format!("\x1b[{colour}m{text}\x1b[0m")
}

pub fn exit_code(outcome: Result<(), impl Display>) -> ExitCode {
    let Err(cause) = outcome else { return ExitCode::SUCCESS };
    error(cause);
    ExitCode::FAILURE
}
