//! What a bundle does when `input!` meets bad input.

use crate::workspace::{Outcome, Workspace};
use std::process::Stdio;

const MESSAGE: &str = "error: line 1 (n): expected a value that fits u8, found the end of input\n";

/// Runs the bundle on an empty input, and gives its output. It must end with status 1 and one line.
fn output_of(workspace: &Workspace, main: &str, flags: &[&str]) -> String {
    let read = "fn read() { cp_io::input! { n: u8 } print!(\"{n}\") }";
    workspace.source("main.rs", &format!("use std::{{io::*, *}}; {read} fn main() {{ {main} }}"));
    workspace.on_problem("bundle", &["--no-verify", "-o", "submit.rs"]).passes(&[]);
    let mut rustc = workspace.command("rustc");
    Outcome::of(rustc.args(["-O", "--edition=2021", "submit.rs"]).args(flags)).passes(&[]);
    let mut program = std::process::Command::new(workspace.root.join("submit"));
    let output = program.stdin(Stdio::null()).output().unwrap();
    assert_eq!(String::from_utf8(output.stderr).unwrap(), MESSAGE);
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_main_thread_keeps_its_buffered_output() {
    let main = "let mut out = BufWriter::new(stdout().lock()); out.write(b\"7\").unwrap(); read();";
    assert_eq!(output_of(&Workspace::new("unwinding"), main, &[]), "7");
}

#[test]
fn another_thread_ends_the_program_at_once() {
    let main = "let ended = thread::spawn(read).join(); println!(\"went on\"); drop(ended);";
    assert_eq!(output_of(&Workspace::new("reading_thread"), main, &[]), "");
}

#[test]
fn a_program_that_cannot_unwind_does_not_abort() {
    let workspace = Workspace::new("not_unwinding");
    assert_eq!(output_of(&workspace, "read();", &["-Cpanic=abort"]), "");
    let main = "struct Reader; impl Drop for Reader { fn drop(&mut self) { read() } }
        let _reader = Reader; panic::resume_unwind(Box::new(()));";
    assert_eq!(output_of(&workspace, main, &[]), "");
}
