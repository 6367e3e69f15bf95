//! Runs a program on an input, within limits on time and output.

use crate::system::files::{self, cannot, Scratch};
use crate::Result;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

const MAX_OUTPUT_MIB: u64 = 64;
const POLL_INTERVAL: Duration = Duration::from_micros(200);

pub enum Ending {
    Exited(ExitStatus),
    TimedOut(Duration),
    Flooded,
}

pub struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub time: Duration,
}

impl Run {
    /// What went wrong, unless the program ended by itself with success.
    pub fn failure(&self) -> Option<String> {
        match self.ending {
            Ending::Exited(status) if status.success() => None,
            Ending::Exited(status) => Some(format!("crashed ({status})")),
            Ending::TimedOut(limit) => Some(format!("timed out and was killed after {limit:?}")),
            Ending::Flooded => Some(format!("was killed after {MAX_OUTPUT_MIB} MiB of output")),
        }
    }
}

/// Anchors a relative path to a program, which is about to run in another folder.
pub fn anchored(program: &Path) -> PathBuf {
    let absolute = std::path::absolute(program).ok().filter(|_| program.components().count() > 1);
    absolute.unwrap_or(program.into())
}

/// Runs in an empty folder, unless the command names its own.
pub fn run(mut command: Command, input: &[u8], limit: Duration) -> Result<Run> {
    // Files rather than pipes: nothing can block, and a judge gives a file too.
    let (streams, workdir) = (Scratch::new()?, Scratch::new()?);
    let [stdin, stdout, stderr] = ["in", "out", "err"].map(|name| streams.path().join(name));
    files::create(&stdin, input)?;
    command.stdin(File::open(&stdin).map_err(cannot("read", &stdin))?);
    command.stdout(File::create(&stdout).map_err(cannot("create", &stdout))?);
    command.stderr(File::create(&stderr).map_err(cannot("create", &stderr))?);
    if command.get_current_dir().is_none() {
        command.current_dir(workdir.path());
    }
    let program = PathBuf::from(command.get_program());
    let flooded = |path: &Path| path.metadata().is_ok_and(|m| m.len() > MAX_OUTPUT_MIB << 20);
    let start = Instant::now();
    let mut child = command.spawn().map_err(cannot("run", &program))?;
    let ending = loop {
        match child.try_wait().map_err(cannot("wait for", &program))? {
            _ if flooded(&stdout) || flooded(&stderr) => break Ending::Flooded,
            Some(status) => break Ending::Exited(status),
            None if start.elapsed() > limit => break Ending::TimedOut(limit),
            None => std::thread::sleep(POLL_INTERVAL),
        }
    };
    let time = start.elapsed();
    child.kill().and_then(|()| child.wait()).map_err(cannot("stop", &program))?;
    Ok(Run { ending, stdout: read_capped(&stdout)?, stderr: read_capped(&stderr)?, time })
}

fn read_capped(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = |file: File| file.take(MAX_OUTPUT_MIB << 20).read_to_end(&mut bytes);
    File::open(path).and_then(read).map_err(cannot("read", path))?;
    Ok(bytes)
}
