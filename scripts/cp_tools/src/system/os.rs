//! The system calls that std lacks, and their stand-ins on Windows. This is the only
//! file with `unsafe`.

#![allow(unsafe_code)]

pub use platform::{reap, set_stack, stack_ceiling, Group};
use std::process::ExitStatus;
use std::time::Duration;

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// What this platform cannot tell about memory, if anything.
pub const MEMORY_CAVEAT: Option<&str> = if cfg!(target_os = "linux") {
    None
} else if cfg!(unix) {
    Some("on this platform memory is known only after a run, so a runaway is not stopped")
} else {
    Some("memory cannot be measured on this platform, so no memory limit applies")
};

/// How a process ended, and what it used.
#[derive(Clone, Copy)]
pub struct Exit {
    pub status: ExitStatus,
    pub cpu_time: Option<Duration>,
    pub peak_bytes: Option<u64>,
}

/// The argument for rustc on platforms that fix the stack's size when they link.
pub fn stack_link_argument(bytes: u64) -> Option<String> {
    if cfg!(target_os = "macos") {
        Some(format!("-Clink-arg=-Wl,-stack_size,{bytes:#x}"))
    } else if cfg!(target_env = "msvc") {
        Some(format!("-Clink-arg=/STACK:{bytes}"))
    } else if cfg!(windows) {
        Some(format!("-Clink-arg=-Wl,--stack,{bytes}"))
    } else {
        None
    }
}

/// The most memory that a running process has held so far. Only Linux tells.
pub fn peak_bytes_so_far(process_id: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process_id}/status")).ok()?;
    let kibibytes: u64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes << 10)
}

#[cfg(unix)]
mod platform {
    use super::Exit;
    use std::ffi::{c_int, c_long, c_ulong};
    use std::io;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, ExitStatus, Stdio};
    use std::time::Duration;

    const WNOHANG: c_int = 1;
    const RLIMIT_STACK: c_int = 3;
    const SIGKILL: c_int = 9;
    const MAX_RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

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

    /// C's `rlimit`.
    #[repr(C)]
    #[derive(Default)]
    struct Limit {
        soft: c_ulong,
        hard: c_ulong,
    }

    extern "C" {
        fn wait4(process: c_int, status: &mut c_int, options: c_int, usage: &mut Usage) -> c_int;
        fn kill(process: c_int, signal: c_int) -> c_int;
        fn getrlimit(resource: c_int, limit: &mut Limit) -> c_int;
        fn setrlimit(resource: c_int, limit: &Limit) -> c_int;
        #[cfg(target_env = "gnu")]
        fn malloc_trim(padding: usize) -> c_int;
    }

    /// Like `Child::try_wait`, which must not be called as well.
    pub fn reap(child: &mut Child) -> io::Result<Option<Exit>> {
        let (mut status, mut usage) = (0, Usage::default());
        // SAFETY: both references outlive the call. std does not tell what a child used.
        match unsafe { wait4(child.id() as c_int, &mut status, WNOHANG, &mut usage) } {
            -1 => return Err(io::Error::last_os_error()),
            0 => return Ok(None),
            _ => {}
        }
        let duration =
            |time: &Time| Duration::new(time.seconds as u64, time.microseconds as u32 * 1000);
        Ok(Some(Exit {
            status: ExitStatus::from_raw(status),
            cpu_time: Some(usage.user_and_system.iter().map(duration).sum()),
            peak_bytes: Some(usage.max_rss as u64 * MAX_RSS_UNIT),
        }))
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
        // SAFETY: `setrlimit` takes no lock, so it may run between fork and exec, and it
        // cannot fail below the ceiling. std cannot size another program's stack.
        unsafe {
            command.pre_exec(move || {
                setrlimit(RLIMIT_STACK, &limit);
                Ok(())
            });
        }
    }

    /// A process with all that it starts. Ctrl-C does not reach another group, so its
    /// leader is a shell that kills it when our end of a pipe closes, however we die.
    pub struct Group(Child);

    impl Group {
        pub fn spawn(command: &mut Command) -> io::Result<(Group, Child)> {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            let group = Group(shell.spawn()?);
            // SAFETY: it takes no pointer. Linux counts the pages that a child inherits
            // towards its peak, and std cannot give freed pages back to the system.
            #[cfg(target_env = "gnu")]
            unsafe {
                malloc_trim(0);
            }
            let child = command.process_group(group.0.id() as c_int).spawn()?;
            Ok((group, child))
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            // SAFETY: it takes no pointer, and the number is ours until we have waited
            // for the leader. std cannot signal a group.
            unsafe { kill(-(self.0.id() as c_int), SIGKILL) };
            let _ = self.0.wait();
        }
    }
}

#[cfg(windows)]
mod platform {
    use super::Exit;
    use std::io;
    use std::process::{Child, Command};

    pub fn reap(child: &mut Child) -> io::Result<Option<Exit>> {
        Ok(child.try_wait()?.map(|status| Exit { status, cpu_time: None, peak_bytes: None }))
    }

    pub fn stack_ceiling() -> u64 {
        u64::MAX
    }

    /// The linker has done it.
    pub fn set_stack(_: &mut Command, _bytes: u64) {}

    /// A process with all that it starts.
    pub struct Group(u32);

    impl Group {
        pub fn spawn(command: &mut Command) -> io::Result<(Group, Child)> {
            let child = command.spawn()?;
            Ok((Group(child.id()), child))
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            let _ =
                Command::new("taskkill").args(["/F", "/T", "/PID", &self.0.to_string()]).output();
        }
    }
}
