//! The system calls of Windows.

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
const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;
const EXTENDED_LIMIT_INFORMATION: u32 = 9;
const DIE_ON_UNHANDLED_EXCEPTION: u32 = 0x400;
const KILL_ON_JOB_CLOSE: u32 = 0x2000;
/// How long a lock file may take to be deleted, after its holder has closed it.
const DELETION_PATIENCE: Duration = Duration::from_secs(2);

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
    fn SetInformationJobObject(job: RawHandle, class: u32, limits: &JobLimits, size: u32) -> i32;
    fn AssignProcessToJobObject(job: RawHandle, process: RawHandle) -> i32;
    fn TerminateJobObject(job: RawHandle, status: u32) -> i32;
    fn GetProcessTimes(
        process: RawHandle,
        start: &mut u64,
        end: &mut u64,
        kernel: &mut u64,
        user: &mut u64,
    ) -> i32;
    fn K32GetProcessMemoryInfo(process: RawHandle, counters: &mut MemoryCounters, size: u32)
        -> i32;
}

#[link(name = "ntdll")]
extern "system" {
    fn NtResumeProcess(process: RawHandle) -> i32;
}

/// Waits until no other process holds the lock. It lasts as long as the file is open.
pub fn lock_folder(dir: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(DELETE_ON_CLOSE);
    let mut last_seen_held = Instant::now();
    loop {
        let error = match options.open(dir.join(".new-problem.lock")) {
            Ok(lock) => return Ok(lock),
            Err(error) => error,
        };
        match error.raw_os_error() {
            Some(SHARING_VIOLATION) => last_seen_held = Instant::now(),
            // A file that is being deleted gives this, but so does a folder that is read-only.
            Some(ACCESS_DENIED) if last_seen_held.elapsed() < DELETION_PATIENCE => {}
            _ => return Err(error),
        }
        std::thread::sleep(Duration::from_millis(10));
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
        let limits = JobLimits { flags, ..JobLimits::default() };
        let size = size_of::<JobLimits>();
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
        let (mut start, mut end) = (0, 0);
        let mut kernel = 0;
        let mut user = 0;
        // SAFETY: the references outlive the call. std does not tell what a child used.
        unsafe {
            GetProcessTimes(child.as_raw_handle(), &mut start, &mut end, &mut kernel, &mut user)
        };
        // Windows counts in steps of 100 ns.
        let cpu_time = Duration::from_nanos(100 * (kernel + user));
        let peak_bytes = self.memory(child).map(|it| it.resident_bytes);
        Ok(Some(Exit { status, cpu_time, peak_bytes }))
    }

    /// Resident memory, as on the other platforms. A job's own figure is committed
    /// memory, which counts pages that were never touched.
    pub fn memory(&self, child: &Child) -> Option<Memory> {
        let mut counters = MemoryCounters::default();
        let size = size_of::<MemoryCounters>();
        // SAFETY: the reference outlives the call. std does not tell what a child used.
        let status =
            unsafe { K32GetProcessMemoryInfo(child.as_raw_handle(), &mut counters, size as u32) };
        if status == 0 {
            return None;
        }
        Some(Memory { resident_bytes: counters.peak_working_set as u64, ..Memory::default() })
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open. std can end one process only.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}
