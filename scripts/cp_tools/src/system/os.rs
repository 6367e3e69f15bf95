//! The system calls that std lacks. This is the only file with `unsafe`.

#![allow(unsafe_code)]

pub use platform::*;
use std::process::ExitStatus;
use std::time::Duration;

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Whether a program that outgrows its memory can be stopped at the limit.
pub const WATCHES_MEMORY: bool = cfg!(any(target_os = "linux", windows));

/// Whether `cap_address_space` works, and so may be called.
pub const CAPS_ADDRESS_SPACE: bool = cfg!(target_os = "linux");

/// How long a virus scanner may keep a new file from being renamed. That happens only on Windows.
pub const SCANNER_PATIENCE: Duration = Duration::from_secs(if cfg!(windows) { 10 } else { 0 });

/// Apple's linker refuses more on its own processors.
const APPLE_STACK_BYTES: u64 = 512 << 20;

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

/// The ways in which a program gets its stack.
#[derive(Clone, Copy, PartialEq)]
pub enum Linker {
    /// It leaves the stack to `set_stack`.
    Unix,
    Apple,
    Msvc,
    MinGw,
}

impl Linker {
    pub const OF_RUSTC: Linker =
        if cfg!(target_env = "msvc") { Linker::Msvc } else { Linker::OF_GCC };
    pub const OF_GCC: Linker = if cfg!(windows) {
        Linker::MinGw
    } else if cfg!(target_os = "macos") {
        Linker::Apple
    } else {
        Linker::Unix
    };

    pub fn largest_stack(self) -> u64 {
        match self {
            Linker::Apple => APPLE_STACK_BYTES,
            _ => stack_ceiling(),
        }
    }

    /// MinGW links statically, because Git Bash puts its own, different C++ libraries first in PATH.
    pub fn cpp_arguments(self, stack_bytes: u64) -> Vec<String> {
        let mut arguments = Vec::from_iter(self.stack_argument(stack_bytes));
        if self == Linker::MinGw {
            arguments.push("-static".into());
        }
        arguments
    }

    pub fn stack_argument(self, bytes: u64) -> Option<String> {
        let bytes = bytes.min(self.largest_stack());
        match self {
            Linker::Unix => None,
            Linker::Apple => Some(format!("-Wl,-stack_size,{bytes:#x}")),
            Linker::Msvc => Some(format!("/STACK:{bytes}")),
            Linker::MinGw => Some(format!("-Wl,--stack,{bytes}")),
        }
    }
}

/// Whether a process is blocked on its standard input. Only Linux tells.
pub fn is_awaiting_input(process_id: u32) -> Option<bool> {
    let read = match std::env::consts::ARCH {
        "x86_64" => "0",
        "aarch64" => "63",
        _ => return None,
    };
    // The number of the call that it is in, and then the arguments.
    let calls = of_each_thread(process_id, "syscall")?;
    Some(calls.iter().any(|call| call.starts_with(&format!("{read} 0x0 "))))
}

/// The longest that one of a process's threads has waited for a core. Only Linux tells.
pub fn time_without_core(process_id: u32) -> Option<Duration> {
    // The nanoseconds on a core, and then those in the queue for one.
    let waited = |times: &String| times.split(' ').nth(1)?.parse().ok();
    let threads = of_each_thread(process_id, "schedstat")?;
    threads.iter().filter_map(waited).max().map(Duration::from_nanos)
}

fn of_each_thread(process_id: u32, file: &str) -> Option<Vec<String>> {
    let threads = std::fs::read_dir(format!("/proc/{process_id}/task")).ok()?;
    threads.flatten().map(|it| std::fs::read_to_string(it.path().join(file)).ok()).collect()
}

#[cfg(unix)]
mod platform {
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
            let (mut ours, mut theirs) = UnixStream::pair()?;
            // SAFETY: neither call takes a lock, so they may run between fork and exec, and
            // the reference outlives its call. Only the child knows what it has inherited.
            unsafe {
                command.pre_exec(move || {
                    let mut usage = Usage::default();
                    getrusage(RUSAGE_SELF, &mut usage);
                    theirs.write_all(&(usage.max_rss as u64 * MAX_RSS_UNIT).to_ne_bytes())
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
            let (mut status, mut usage) = (0, Usage::default());
            // SAFETY: both references outlive the call. std does not tell what a child used.
            match unsafe { wait4(child.id() as c_int, &mut status, WNOHANG, &mut usage) } {
                -1 => return Err(io::Error::last_os_error()),
                0 => return Ok(None),
                _ => {}
            }
            let duration =
                |time: &Time| Duration::new(time.seconds as u64, time.microseconds as u32 * 1000);
            let peak_bytes = usage.max_rss as u64 * MAX_RSS_UNIT;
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
                let kibibytes = status.split_once(field)?.1.split_whitespace().next()?;
                Some(kibibytes.parse::<u64>().ok()? << 10)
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
}

#[cfg(windows)]
mod platform {
    use super::{Exit, Memory};
    use std::ffi::c_void;
    use std::fs::File;
    use std::io;
    use std::os::windows::fs::OpenOptionsExt;
    use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
    use std::os::windows::process::CommandExt;
    use std::path::Path;
    use std::process::{Child, Command};
    use std::time::{Duration, Instant};

    const CREATE_SUSPENDED: u32 = 0x4;
    const DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const SHARING_VIOLATION: i32 = 32;
    const EXTENDED_LIMIT_INFORMATION: u32 = 9;
    const DIE_ON_UNHANDLED_EXCEPTION: u32 = 0x400;
    const KILL_ON_JOB_CLOSE: u32 = 0x2000;

    /// `JOBOBJECT_EXTENDED_LIMIT_INFORMATION`.
    #[repr(C)]
    #[derive(Default)]
    struct JobLimits {
        times: [i64; 2],
        flags: u32,
        working_set: [usize; 2],
        processes: u32,
        affinity: usize,
        classes: [u32; 2],
        io_counters: [u64; 6],
        memory: [usize; 4],
    }

    /// `PROCESS_MEMORY_COUNTERS`.
    #[repr(C)]
    #[derive(Default)]
    struct MemoryCounters {
        size_and_faults: [u32; 2],
        peak_working_set: usize,
        other_counters: [usize; 7],
    }

    #[link(name = "kernel32")]
    extern "system" {
        fn CreateJobObjectW(attributes: *const c_void, name: *const u16) -> RawHandle;
        fn SetInformationJobObject(job: RawHandle, class: u32, it: &JobLimits, size: u32) -> i32;
        fn AssignProcessToJobObject(job: RawHandle, process: RawHandle) -> i32;
        fn TerminateJobObject(job: RawHandle, status: u32) -> i32;
        fn GetProcessTimes(
            process: RawHandle,
            start: &mut u64,
            end: &mut u64,
            kernel: &mut u64,
            user: &mut u64,
        ) -> i32;
        fn K32GetProcessMemoryInfo(process: RawHandle, it: &mut MemoryCounters, size: u32) -> i32;
    }

    #[link(name = "ntdll")]
    extern "system" {
        fn NtResumeProcess(process: RawHandle) -> i32;
    }

    /// Waits until no other process holds the lock. It lasts as long as the file is open.
    pub fn lock_folder(dir: &Path) -> io::Result<File> {
        let mut options = File::options();
        options.write(true).create(true).share_mode(0).custom_flags(DELETE_ON_CLOSE);
        loop {
            match options.open(dir.join(".new-problem.lock")) {
                Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => {
                    std::thread::sleep(Duration::from_millis(10));
                }
                outcome => return outcome,
            }
        }
    }

    pub fn stack_ceiling() -> u64 {
        u64::MAX
    }

    /// Windows has no such signals.
    pub fn restore_interrupts() {}

    /// Windows keeps the pipe.
    pub fn force_stdin(_: &mut Command, _: File) {}

    /// On Windows the linker sets the stack.
    pub fn set_stack(_: &mut Command, _bytes: u64) {}

    /// Windows has no such limit.
    pub fn cap_address_space(_: &mut Command, _bytes: u64) {}

    /// A process with all that it starts: a job, which ends them when its handle closes,
    /// however we die.
    pub struct Group(OwnedHandle);

    impl Group {
        /// The instant is taken just before the child can run, as we may be stopped after that.
        pub fn spawn(command: &mut Command) -> io::Result<(Group, Child, Instant)> {
            // SAFETY: null asks for the defaults. std has no jobs.
            let job = unsafe { CreateJobObjectW(std::ptr::null(), std::ptr::null()) };
            if job.is_null() {
                return Err(io::Error::last_os_error());
            }
            // SAFETY: the handle is open, and nothing else owns it.
            let group = Group(unsafe { OwnedHandle::from_raw_handle(job) });
            let flags = KILL_ON_JOB_CLOSE | DIE_ON_UNHANDLED_EXCEPTION;
            let (limits, size) =
                (JobLimits { flags, ..JobLimits::default() }, size_of::<JobLimits>());
            // Suspended, so that it cannot start anything before it is in the job.
            let mut child = command.creation_flags(CREATE_SUSPENDED).spawn()?;
            let started = Instant::now();
            // SAFETY: both handles are open, and `limits` outlives the call.
            let is_running = unsafe {
                SetInformationJobObject(job, EXTENDED_LIMIT_INFORMATION, &limits, size as u32) != 0
                    && AssignProcessToJobObject(job, child.as_raw_handle()) != 0
                    && NtResumeProcess(child.as_raw_handle()) >= 0
            };
            if !is_running {
                let error = io::Error::last_os_error();
                let _ = child.kill();
                return Err(error);
            }
            Ok((group, child, started))
        }

        pub fn reap(&self, child: &mut Child) -> io::Result<Option<Exit>> {
            let Some(status) = child.try_wait()? else { return Ok(None) };
            let [mut start, mut end, mut kernel, mut user] = [0; 4];
            // SAFETY: the references outlive the call. std does not tell what a child used.
            unsafe {
                GetProcessTimes(child.as_raw_handle(), &mut start, &mut end, &mut kernel, &mut user)
            };
            let cpu_time = Duration::from_nanos(100 * (kernel + user));
            let peak_bytes = self.memory(child).map(|it| it.resident_bytes);
            Ok(Some(Exit { status, cpu_time, peak_bytes }))
        }

        /// Resident memory, as on the other platforms. A job's own figure is committed
        /// memory, which counts pages that were never touched.
        pub fn memory(&self, child: &Child) -> Option<Memory> {
            let (mut counters, size) = (MemoryCounters::default(), size_of::<MemoryCounters>());
            // SAFETY: the reference outlives the call. std does not tell what a child used.
            let status = unsafe {
                K32GetProcessMemoryInfo(child.as_raw_handle(), &mut counters, size as u32)
            };
            let resident_bytes = counters.peak_working_set as u64;
            (status != 0).then_some(Memory { resident_bytes, ..Memory::default() })
        }

        pub fn kill(&self) {
            // SAFETY: the handle is open. std can end one process only.
            unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Linker;

    #[test]
    fn only_mingw_links_cpp_statically() {
        let is_static = |linker: Linker| linker.cpp_arguments(1).contains(&"-static".into());
        assert_eq!(
            [Linker::MinGw, Linker::Apple, Linker::Unix].map(is_static),
            [true, false, false]
        );
    }

    #[test]
    fn a_stack_is_lowered_to_what_apple_links() {
        let argument = |mebibytes: u64| Linker::Apple.stack_argument(mebibytes << 20).unwrap();
        assert_eq!(argument(256), "-Wl,-stack_size,0x10000000");
        assert_eq!(argument(513), "-Wl,-stack_size,0x20000000");
    }
}
