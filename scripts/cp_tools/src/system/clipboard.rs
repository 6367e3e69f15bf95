//! Puts text on the clipboard with the platform's own tool.

use crate::Result;
use std::io::{self, ErrorKind, Write};
use std::process::{Command, Stdio};

/// Each tool's name and arguments. `clip.exe` serves Git Bash and WSL.
const TOOLS: &[(&str, &[&str])] = &[
    ("pbcopy", &[]),
    ("wl-copy", &[]),
    ("xclip", &["-selection", "clipboard"]),
    ("xsel", &["--clipboard", "--input"]),
    ("clip.exe", &[]),
];

pub fn copy(text: &str) -> Result<()> {
    let mut failed = Vec::new();
    for &(tool, arguments) in TOOLS {
        match feed(tool, arguments, text) {
            Ok(true) => return Ok(()),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            _ => failed.push(tool),
        }
    }
    Err(if failed.is_empty() {
        "no clipboard tool: install wl-clipboard (Wayland) or xclip (X11), or use -o FILE".into()
    } else {
        format!("{} could not reach a clipboard; use -o FILE", failed.join(" and "))
    })
}

/// Returns whether the tool has taken the text.
fn feed(tool: &str, arguments: &[&str], text: &str) -> io::Result<bool> {
    // clip.exe reads UTF-8 in the local code page. It knows UTF-16, but would keep a BOM as text.
    let bytes = if tool == "clip.exe" && !text.is_ascii() {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else {
        text.as_bytes().to_vec()
    };
    let mut command = Command::new(tool);
    if tool == "pbcopy" {
        // It takes the encoding from the locale.
        command.env("LC_ALL", "en_US.UTF-8");
    }
    // xclip stays running, and would hold our own pipes open.
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn()?;
    let mut stdin = child.stdin.take().expect("started with a pipe");
    let written = stdin.write_all(&bytes);
    // The tool waits for the end of its input.
    drop(stdin);
    Ok(child.wait()?.success() && written.is_ok())
}
