//! Arguments and output. Unlike `println!`, nothing here panics on a closed pipe.

use crate::Result;
use std::cell::Cell;
use std::io::{self, IsTerminal, Read, Write};
use std::process::ExitCode;

pub fn arguments() -> Result<Vec<String>> {
    let to_text = |word: std::ffi::OsString| word.into_string();
    let words = std::env::args_os().skip(1).map(to_text);
    words.map(|word| word.map_err(|word| format!("the argument {word:?} is not UTF-8"))).collect()
}

pub fn read_input() -> Result<Vec<u8>> {
    read("input", "pipe it instead, as in `COMMAND < FILE` or `xclip -o | COMMAND`")
}

/// `subject` is what a terminal asks for, and `advice` is the way around its limit on a line.
pub fn read(subject: &str, advice: &str) -> Result<Vec<u8>> {
    const MAX_MIB: u64 = 256;
    const LINE_BYTES: usize = 4095;
    if io::stdin().is_terminal() {
        note(&format!("Type the {subject}, and end it with Ctrl-D (Ctrl-Z and Enter on Windows)"));
    }
    let (mut stdin, mut bytes) = (io::stdin().take(MAX_MIB << 20), Vec::new());
    stdin.read_to_end(&mut bytes).map_err(|error| format!("cannot read the input: {error}"))?;
    if stdin.limit() == 0 {
        return Err(format!("the input does not end within {MAX_MIB} MiB"));
    }
    if io::stdin().is_terminal() && bytes.split(|&it| it == b'\n').any(|it| it.len() >= LINE_BYTES)
    {
        return Err(format!(
            "a line has {LINE_BYTES} bytes, where a terminal cuts it off; {advice}"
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
    print(if io::stdout().is_terminal() { "\x1b[H\x1b[2J" } else { "" })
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
