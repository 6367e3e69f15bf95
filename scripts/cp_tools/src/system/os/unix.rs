//! The system calls of Linux and macOS.

use super::{Exit, Memory};
use std::ffi::{c_int, c_long, c_ulong};
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

const WNOHANG: c_int = 1;
const RUSAGE_SELF: c_int = 0;
const RLIMIT_STACK: c_int = 3;
/// Linux's number. macOS has no such limit that works.
const RLIMIT_AS: c_int = 9;
const LOCK_EX: c_int = 2;
const SIGINT: c_int = 2;
const SIGQUIT: c_int = 3;
const SIGKILL: c_int = 9;
const SIG_DFL: usize = 0;
const MAX_RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };
/// A child that inherits no more memory than this is still within any limit that a judge sets.
const HARMLESS_BYTES: u64 = 3 << 20;
/// Allows for what a child touches between our reading and its exec, which can be code in
/// pages of 2 MiB, and for the lag of the kernel's counters.
const EXEC_BYTES: u64 = 8 << 20;

/// C's `timeval`. Its second field is narrower on macOS, where the rest is padding.
#[repr(C)]
#[derive(Default)]
struct Time {
    seconds: c_long,
    microseconds: c_long,
}

/// C's `rusage`.
#[repr(C)]
#[derive(Default)]
struct Usage {
    user_and_system: [Time; 2],
    max_rss: c_long,
    other_counters: [c_long; 13],
}

impl Usage {
    fn peak_bytes(&self) -> u64 {
        self.max_rss as u64 * MAX_RSS_UNIT
    }
}

/// C's `rlimit`.
#[repr(C)]
#[derive(Default)]
struct Limit {
    soft: c_ulong,
    hard: c_ulong,
}

extern "C" {
    fn wait4(process: c_int, status: &mut c_int, options: c_int, usage: &mut Usage) -> c_int;
    fn getrusage(who: c_int, usage: &mut Usage) -> c_int;
    fn flock(file: c_int, operation: c_int) -> c_int;
    fn dup2(from: c_int, to: c_int) -> c_int;
    fn kill(process: c_int, signal: c_int) -> c_int;
    fn signal(signal: c_int, handler: usize) -> usize;
    fn getrlimit(resource: c_int, limit: &mut Limit) -> c_int;
    fn setrlimit(resource: c_int, limit: &Limit) -> c_int;
    #[cfg(target_env = "gnu")]
    fn malloc_trim(padding: usize) -> c_int;
}

/// `launch.sh` starts us as a background job, which ignores Ctrl-C and Ctrl-\ and hands that on
/// to its children. Apple's bash 3.2 has no way to undo it.
pub fn restore_interrupts() {
    for number in [SIGINT, SIGQUIT] {
        // SAFETY: the default action runs no code of ours. std cannot set a signal's action.
        unsafe { signal(number, SIG_DFL) };
    }
}

/// Waits until no other process holds the lock. It lasts as long as the file is open.
pub fn lock_folder(dir: &Path) -> io::Result<File> {
    let file = File::open(dir)?;
    // SAFETY: it takes no pointer. std has file locks only from Rust 1.89.
    match unsafe { flock(file.as_raw_fd(), LOCK_EX) } {
        0 => Ok(file),
        _ => Err(io::Error::last_os_error()),
    }
}

/// The largest stack that `set_stack` may give.
pub fn stack_ceiling() -> u64 {
    let mut limit = Limit::default();
    // SAFETY: the reference outlives the call. std has no resource limits.
    unsafe { getrlimit(RLIMIT_STACK, &mut limit) };
    limit.hard as _
}

pub fn set_stack(command: &mut Command, bytes: u64) {
    let ceiling = stack_ceiling();
    let limit = Limit { soft: bytes.min(ceiling) as _, hard: ceiling as _ };
    set_limit(command, RLIMIT_STACK, limit);
}

pub fn cap_address_space(command: &mut Command, bytes: u64) {
    set_limit(command, RLIMIT_AS, Limit { soft: bytes as _, hard: bytes as _ });
}

fn set_limit(command: &mut Command, resource: c_int, limit: Limit) {
    // SAFETY: `setrlimit` takes no lock, so it may run between fork and exec. It fails only
    // if a lower limit holds already. std cannot set the limits of another program.
    unsafe {
        command.pre_exec(move || {
            setrlimit(resource, &limit);
            Ok(())
        });
    }
}

/// Makes a file the standard input, even if the command is later given a pipe.
pub fn force_stdin(command: &mut Command, file: File) {
    // SAFETY: `dup2` takes no lock, so it may run between fork and exec. std lets the
    // last caller choose the streams.
    unsafe {
        command.pre_exec(move || match dup2(file.as_raw_fd(), 0) {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        });
    }
}

/// A process with all that it starts. Ctrl-C does not reach another process group. So the
/// group's leader is a shell that waits on a pipe from us, and kills the group when that
/// closes, however we die.
pub struct Group {
    leader: Child,
    /// How much of our own memory the process had between fork and exec.
    inherited_bytes: u64,
}

impl Group {
    /// The instant is taken just before the child can run, as we may be stopped after that.
    pub fn spawn(command: &mut Command) -> io::Result<(Group, Child, Instant)> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut group = Group { leader: shell.spawn()?, inherited_bytes: 0 };
        // SAFETY: it takes no pointer. Linux counts the pages that a child inherits
        // towards its peak, and std cannot give freed pages back to the system.
        #[cfg(target_env = "gnu")]
        unsafe {
            malloc_trim(0);
        }
        // The child sends its own reading over this, just before its exec.
        let (mut ours, mut theirs) = UnixStream::pair()?;
        // SAFETY: neither call takes a lock, so they may run between fork and exec, and
        // the reference outlives its call. Only the child knows what it has inherited.
        unsafe {
            command.pre_exec(move || {
                let mut usage = Usage::default();
                getrusage(RUSAGE_SELF, &mut usage);
                theirs.write_all(&usage.peak_bytes().to_ne_bytes())
            });
        }
        let started = Instant::now();
        let child = command.process_group(group.leader.id() as c_int).spawn()?;
        let mut reading = [0; 8];
        ours.read_exact(&mut reading)?;
        group.inherited_bytes = u64::from_ne_bytes(reading);
        Ok((group, child, started))
    }

    /// Like `Child::try_wait`, which must not be called as well.
    pub fn reap(&self, child: &mut Child) -> io::Result<Option<Exit>> {
        let mut status = 0;
        let mut usage = Usage::default();
        // SAFETY: both references outlive the call. std does not tell what a child used.
        match unsafe { wait4(child.id() as c_int, &mut status, WNOHANG, &mut usage) } {
            -1 => return Err(io::Error::last_os_error()),
            0 => return Ok(None),
            _ => {}
        }
        let duration =
            |time: &Time| Duration::new(time.seconds as u64, time.microseconds as u32 * 1000);
        let peak_bytes = usage.peak_bytes();
        // Linux reports the larger of what the child inherited and its own peak.
        let is_ours = cfg!(target_os = "linux")
            && self.inherited_bytes > HARMLESS_BYTES
            && peak_bytes <= self.inherited_bytes + EXEC_BYTES;
        Ok(Some(Exit {
            status: ExitStatus::from_raw(status),
            cpu_time: usage.user_and_system.iter().map(duration).sum(),
            peak_bytes: if is_ours { None } else { Some(peak_bytes) },
        }))
    }

    /// `None` on macOS, and once the child has ended.
    pub fn memory(&self, child: &Child) -> Option<Memory> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
        let bytes = |field: &str| {
            let (_, rest) = status.split_once(field)?;
            let kibibytes: u64 = rest.split_whitespace().next()?.parse().ok()?;
            Some(kibibytes << 10)
        };
        Some(Memory {
            resident_bytes: bytes("VmHWM:")?,
            stack_bytes: bytes("VmStk:").unwrap_or(0),
            has_threads: !status.contains("\nThreads:\t1\n"),
        })
    }

    pub fn kill(&self) {
        // SAFETY: it takes no pointer, and the number is ours until we have waited
        // for the leader. std cannot signal a group.
        unsafe { kill(-(self.leader.id() as c_int), SIGKILL) };
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        let _ = self.leader.wait();
    }
}
