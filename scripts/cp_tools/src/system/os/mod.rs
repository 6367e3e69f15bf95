//! The system calls that std lacks. This is the only module with `unsafe`. `unix` and `windows`
//! offer the same functions, and what they share is here.

#![allow(unsafe_code)]

mod linker;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use linker::Linker;
use std::process::ExitStatus;
use std::time::Duration;
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Whether a program that outgrows its memory can be stopped at the limit.
pub const WATCHES_MEMORY: bool = cfg!(any(target_os = "linux", windows));

/// Whether `cap_address_space` works, and so may be called.
pub const CAPS_ADDRESS_SPACE: bool = cfg!(target_os = "linux");

/// How long a virus scanner may keep a new file from being renamed. That happens only on Windows.
pub const SCANNER_PATIENCE: Duration = Duration::from_secs(if cfg!(windows) { 10 } else { 0 });

/// How a process ended, and what it used.
#[derive(Clone, Copy)]
pub struct Exit {
    pub status: ExitStatus,
    pub cpu_time: Duration,
    /// `None` if the system's figure is not the process's own.
    pub peak_bytes: Option<u64>,
}

/// The most that a running process has had so far. A figure that the system lacks is 0.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    pub resident_bytes: u64,
    /// The stack of its main thread.
    pub stack_bytes: u64,
    /// Whether it has other threads. Their stacks cannot be told from its heap.
    pub has_threads: bool,
}

/// Whether a process is blocked on its standard input. Only Linux tells.
pub fn is_awaiting_input(process_id: u32) -> Option<bool> {
    let number_of_read = match std::env::consts::ARCH {
        "x86_64" => "0",
        "aarch64" => "63",
        _ => return None,
    };
    // Each file has the number of the call that the thread is in, and then the arguments.
    let calls = of_each_thread(process_id, "syscall")?;
    let read_of_stdin = format!("{number_of_read} 0x0 ");
    Some(calls.iter().any(|call| call.starts_with(&read_of_stdin)))
}

/// The longest that one of a process's threads has waited for a core. Only Linux tells.
pub fn time_without_core(process_id: u32) -> Option<Duration> {
    // The nanoseconds on a core, and then those in the queue for one.
    let waited = |times: &String| times.split(' ').nth(1)?.parse().ok();
    let threads = of_each_thread(process_id, "schedstat")?;
    threads.iter().filter_map(waited).max().map(Duration::from_nanos)
}

/// The text of one of the files that Linux keeps for each thread.
fn of_each_thread(process_id: u32, file: &str) -> Option<Vec<String>> {
    let threads = std::fs::read_dir(format!("/proc/{process_id}/task")).ok()?;
    let paths = threads.flatten().map(|thread| thread.path().join(file));
    paths.map(|path| std::fs::read_to_string(path).ok()).collect()
}
