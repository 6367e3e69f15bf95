//! Runs a program within limits on time, memory and output.

use super::files::{self, cannot, Scratch};
use super::os::{self, Exit, Group, Memory};
use crate::Result;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};

const MAX_OUTPUT_MIB: u64 = 64;
/// At least one block of a disk.
const BLOCK_BYTES: usize = 16 << 10;
/// How much of the end of standard error is searched for the message of a failed allocation.
const LAST_WORDS_BYTES: usize = 8192;
const STDOUT: &str = "standard output";
const STDERR: &str = "standard error";

#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub time: Duration,
    pub memory_mib: u64,
    pub stack_mib: u64,
    /// A limit on the memory that it reserves. A case's first run never has one.
    pub address_space_mib: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut(Duration),
    OutOfMemory {
        limit_mib: u64,
    },
    /// The system refused one large allocation, which never shows in the peak.
    AllocationFailed,
    Flooded {
        stream: String,
    },
}

/// Like the default `ExitStatus`, it is a success.
impl Default for Ending {
    fn default() -> Self {
        Ending::Exited(ExitStatus::default())
    }
}

impl Ending {
    pub fn is_success(&self) -> bool {
        self.code() == Some(0)
    }

    /// Whether it has failed by itself, and not for breaking a limit.
    pub fn is_crash(&self) -> bool {
        matches!(self, Ending::Exited(status) if !status.success())
    }

    pub fn is_timeout(&self) -> bool {
        matches!(self, Ending::TimedOut(_))
    }

    /// `None` unless it exited by itself.
    pub fn code(&self) -> Option<i32> {
        let Ending::Exited(status) = self else { return None };
        status.code()
    }
}

/// Words a failure, to follow the program's name.
impl Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ending::Exited(status) => write!(formatter, "crashed ({status})"),
            Ending::TimedOut(limit) => {
                write!(formatter, "timed out and was killed after {limit:?}")
            }
            Ending::OutOfMemory { limit_mib } => {
                write!(formatter, "needed more than {limit_mib} MiB of memory")
            }
            Ending::AllocationFailed => write!(formatter, "asked for more memory than there is"),
            Ending::Flooded { stream } => {
                write!(formatter, "was killed after {MAX_OUTPUT_MIB} MiB of output to {stream}")
            }
        }
    }
}

#[derive(Default)]
pub struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub time: Duration,
    pub cpu_time: Duration,
    /// How long it waited for a core, or went unwatched because we were suspended.
    pub delay: Duration,
    /// The highest of all readings, as those during a run and the one after it can differ.
    pub peak_bytes: u64,
    /// Whether there was no reading after the run, so that the true peak may be higher.
    pub may_miss_peak: bool,
    /// The last reading that was taken while it ran.
    pub last_reading: Memory,
}

impl Run {
    /// If the script itself was suspended, the program may have ended by itself after its limit.
    pub fn hold_to(&mut self, limit: Duration) {
        if matches!(self.ending, Ending::Exited(_)) && self.time > limit {
            self.ending = Ending::TimedOut(limit);
        }
    }
}

/// Where standard input comes from.
pub enum Input<'a> {
    Nothing,
    /// A file rather than a pipe: nothing can block, and a judge gives a file too.
    File(&'a Path),
    /// Standard input and output are both pipes, for the caller to take.
    Dialogue,
}

/// A running program. Dropping it kills the program and all that it started.
pub struct Process {
    group: Group,
    child: Child,
    pub limits: Limits,
    pub started: Instant,
    last_polled: Instant,
    exit: Option<Exit>,
    /// What has been measured so far.
    run: Run,
    /// The files that it writes, each named for its stream.
    outputs: Vec<PathBuf>,
    scratch: Scratch,
}

impl Process {
    /// Runs in an empty folder, unless the command names its own.
    pub fn start(mut command: Command, input: Input, limits: Limits) -> Result<Self> {
        let scratch = Scratch::new()?;
        let stdout = scratch.path().join(STDOUT);
        let stderr = scratch.path().join(STDERR);
        command.stdout(File::create(&stdout).map_err(cannot("create", &stdout))?);
        command.stderr(File::create(&stderr).map_err(cannot("create", &stderr))?);
        match input {
            Input::Nothing => command.stdin(Stdio::null()),
            Input::File(path) => command.stdin(File::open(path).map_err(cannot("read", path))?),
            Input::Dialogue => command.stdin(Stdio::piped()).stdout(Stdio::piped()),
        };
        if command.get_current_dir().is_none() {
            let workdir = scratch.path().join("work");
            files::create_dir(&workdir)?;
            command.current_dir(workdir);
        }
        os::set_stack(&mut command, limits.stack_mib << 20);
        if let Some(mebibytes) = limits.address_space_mib {
            os::cap_address_space(&mut command, mebibytes << 20);
        }
        let program = PathBuf::from(command.get_program());
        let (group, child, started) =
            Group::spawn(&mut command).map_err(cannot("run", &program))?;
        Ok(Process {
            group,
            child,
            limits,
            started,
            last_polled: started,
            exit: None,
            run: Run::default(),
            outputs: vec![stdout, stderr],
            scratch,
        })
    }

    /// Holds one more file to the limit on output.
    pub fn watch(&mut self, file: PathBuf) {
        self.outputs.push(file);
    }

    /// Panics unless it was started for a dialogue.
    pub fn take_pipes(&mut self) -> (ChildStdin, ChildStdout) {
        self.child.stdin.take().zip(self.child.stdout.take()).expect("started with pipes")
    }

    /// How it has ended, or which limit other than time it has broken.
    pub fn poll(&mut self) -> Result<Option<Ending>> {
        let exit = self.reap()?;
        self.note_pause();
        match exit {
            Some(exit) => self.note_memory(exit.peak_bytes.unwrap_or(0)),
            None => self.take_readings(),
        }
        let limit_mib = self.limits.memory_mib;
        if self.run.peak_bytes > limit_mib << 20 {
            return Ok(Some(Ending::OutOfMemory { limit_mib }));
        }
        for file in &self.outputs {
            let bytes = file.metadata().map_or(0, |it| it.len());
            if bytes > MAX_OUTPUT_MIB << 20 {
                return Ok(Some(Ending::Flooded { stream: files::name(file) }));
            }
        }
        Ok(exit.map(|exit| Ending::Exited(exit.status)))
    }

    /// `None` where the platform does not tell.
    pub fn is_awaiting_input(&self) -> Option<bool> {
        os::is_awaiting_input(self.child.id())
    }

    /// Sleeps between polls: briefly at first, so that short runs are timed well.
    pub fn pause(&self) {
        const SHORTEST: Duration = Duration::from_micros(100);
        const LONGEST: Duration = Duration::from_millis(2);
        let length = self.started.elapsed() / 50;
        std::thread::sleep(length.clamp(SHORTEST, LONGEST));
    }

    /// Polls until it ends, for `patience` at most.
    pub fn wait_for(&mut self, patience: Duration) -> Result<Ending> {
        let start = Instant::now();
        loop {
            match self.poll()? {
                Some(ending) => return Ok(ending),
                None if start.elapsed() > patience => return Ok(Ending::TimedOut(patience)),
                None => self.pause(),
            }
        }
    }

    pub fn run_to_end(mut self) -> Result<Run> {
        let ending = self.wait_for(self.limits.time)?;
        self.stop(ending)
    }

    /// Kills whatever still runs, and collects the output.
    pub fn stop(mut self, mut ending: Ending) -> Result<Run> {
        let time = self.started.elapsed();
        self.note_pause();
        let exit = self.kill()?;
        self.note_memory(exit.peak_bytes.unwrap_or(0));
        let stdout = read_output(&self.scratch.path().join(STDOUT))?;
        let stderr = read_output(&self.scratch.path().join(STDERR))?;
        self.check_disk_space().map_err(|error| {
            format!("cannot keep a program's output in the temporary folder (TMPDIR): {error}")
        })?;
        if !ending.is_success() && tells_of_failed_allocation(&stderr) {
            ending = Ending::AllocationFailed;
        }
        let may_miss_peak = exit.peak_bytes.is_none();
        Ok(Run { ending, stdout, stderr, time, cpu_time: exit.cpu_time, may_miss_peak, ..self.run })
    }

    fn kill(&mut self) -> Result<Exit> {
        self.group.kill();
        loop {
            if let Some(exit) = self.reap()? {
                return Ok(exit);
            }
            // The child is also killed directly, in case it has left its group.
            let _ = self.child.kill();
            self.pause();
        }
    }

    /// If we cannot write more, then the program may have lost some of its output.
    fn check_disk_space(&self) -> std::io::Result<()> {
        let mut file = File::options().append(true).open(self.scratch.path().join(STDOUT))?;
        file.write_all(&[0; BLOCK_BYTES])
    }

    fn take_readings(&mut self) {
        // The delay matters only for a run that may time out.
        if self.started.elapsed() > self.limits.time / 2 {
            let waited = os::time_without_core(self.child.id()).unwrap_or_default();
            self.run.delay = self.run.delay.max(waited);
        }
        if let Some(reading) = self.group.memory(&self.child) {
            self.run.last_reading = reading;
            self.note_memory(reading.resident_bytes);
        }
    }

    fn note_memory(&mut self, bytes: u64) {
        self.run.peak_bytes = self.run.peak_bytes.max(bytes);
    }

    /// A long gap between two polls shows that this script was suspended.
    fn note_pause(&mut self) {
        let previous = std::mem::replace(&mut self.last_polled, Instant::now());
        self.run.delay = self.run.delay.max(self.last_polled - previous);
    }

    fn reap(&mut self) -> Result<Option<Exit>> {
        if self.exit.is_none() {
            let exit = self.group.reap(&mut self.child);
            self.exit = exit.map_err(|error| format!("cannot wait for a program: {error}"))?;
        }
        Ok(self.exit)
    }
}

fn tells_of_failed_allocation(stderr: &[u8]) -> bool {
    let start = stderr.len().saturating_sub(LAST_WORDS_BYTES);
    String::from_utf8_lossy(&stderr[start..]).contains("memory allocation of ")
}

pub fn run(command: Command, input: Input, limits: Limits) -> Result<Run> {
    Process::start(command, input, limits)?.run_to_end()
}

/// Reads what a program wrote, up to the limit on output.
pub fn read_output(file: &Path) -> Result<Vec<u8>> {
    files::read_start(file, MAX_OUTPUT_MIB << 20)
}

/// Anchors a relative path to a program, which is about to run in another folder. A bare name stays
/// as it is, to be looked up in `PATH`.
pub fn anchored(program: &Path) -> PathBuf {
    if program.components().count() <= 1 {
        return program.into();
    }
    std::path::absolute(program).unwrap_or(program.into())
}

/// The program that an environment variable names, or else the usual one.
pub fn tool(variable: &str, usual: &str) -> PathBuf {
    let chosen = std::env::var_os(variable).filter(|name| !name.is_empty());
    anchored(chosen.unwrap_or(usual.into()).as_ref())
}

/// Runs a trusted tool, such as a compiler, without limits.
pub fn output_of(command: &mut Command) -> Result<Output> {
    let program = PathBuf::from(command.get_program());
    command.output().map_err(cannot("run", &program))
}

/// Like `output_of`, but does other work while the tool runs.
pub fn output_while<T>(command: &mut Command, work: impl FnOnce() -> T) -> Result<(Output, T)> {
    std::thread::scope(|scope| {
        let tool = scope.spawn(|| output_of(command));
        let result = work();
        let output = tool.join().expect("waiting for a tool does not panic")?;
        Ok((output, result))
    })
}

/// Like `output_of`, but a failure is an error, which `complaint` makes of standard error.
pub fn checked_output(command: &mut Command, complaint: fn(&str) -> String) -> Result<Output> {
    let output = output_of(command)?;
    if !output.status.success() {
        return Err(complaint(&String::from_utf8_lossy(&output.stderr)));
    }
    Ok(output)
}
