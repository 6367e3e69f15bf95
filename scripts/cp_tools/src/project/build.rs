//! Builds programs: one file as a judge does, or a crate's targets with cargo.

use super::metadata::{cargo, Target};
use super::problem::Problem;
use crate::system::files::{self, Scratch};
use crate::system::json::Json;
use crate::system::{os, process};
use crate::Result;
use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// The `cfg` and the variable by which a program can tell that it is being judged.
pub const ONLINE_JUDGE: &str = "ONLINE_JUDGE";

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// What `rustc -O` gives.
    Optimised,
    /// The same with overflow checks and debug assertions.
    Checked,
}

/// A compiled file, which lasts as long as this value.
pub struct Program(Scratch);

impl Program {
    pub fn path(&self) -> PathBuf {
        self.0.path().join(format!("bundle{EXE_SUFFIX}"))
    }
}

pub struct Builder<'a> {
    pub problem: &'a Problem,
    pub online_judge: bool,
}

impl Builder<'_> {
    /// Compiles with plain `rustc -O`. `RUSTC` names the compiler.
    pub fn compile(&self, source: &str, edition: &str) -> Result<Program> {
        let program = Program(Scratch::new()?);
        let file = program.0.path().join("bundle.rs");
        files::create(&file, source.as_bytes())?;
        let mut command = process::tool("RUSTC", "rustc");
        // In the problem's folder, for rustup to see the workspace's rust-toolchain.toml.
        command.current_dir(&self.problem.package.dir);
        command.args(["-O", "--edition", edition]).arg(file).arg("-o").arg(program.path());
        let mut hide_folder = OsString::from("--remap-path-prefix=");
        hide_folder.extend([program.0.path().as_os_str(), "=".as_ref()]);
        command.arg(hide_folder).args(self.stack_argument());
        if self.online_judge {
            command.args(["--cfg", ONLINE_JUDGE]).env(ONLINE_JUDGE, "true");
        }
        let output = process::output_of(&mut command)?;
        if !output.status.success() {
            return Err(format!("does not compile:\n{}", String::from_utf8_lossy(&output.stderr)));
        }
        Ok(program)
    }

    /// Builds with cargo, so that errors and panics point into the real source files.
    pub fn solution(&self, profile: Profile, messages: Stdio) -> Result<PathBuf> {
        let mut command = self.cargo(profile);
        configure(&mut command, "release.package.'*'.opt-level=3");
        if self.online_judge {
            // Through the environment, to reach the libraries as well.
            let flags = format!("--cfg={ONLINE_JUDGE}\x1f--check-cfg=cfg({ONLINE_JUDGE})");
            command.env("CARGO_ENCODED_RUSTFLAGS", flags).env(ONLINE_JUDGE, "true");
        }
        command.args(["--bin", &self.problem.binary.name, "--"]).args(self.stack_argument());
        executable(command.stderr(messages))?.ok_or("the solution does not build".into())
    }

    pub fn example(&self, example: &Target) -> Result<PathBuf> {
        let mut command = self.cargo(Profile::Optimised);
        // Cargo builds assert_cmd for every example, and optimising it would take long.
        configure(&mut command, "release.package.'*'.opt-level=0");
        for library in self.problem.package.dependencies.iter().filter(|it| !it.optional) {
            configure(&mut command, &format!("release.package.'{}'.opt-level=3", library.package));
        }
        command.args(["--example", &example.name, "--"]).args(self.stack_argument());
        executable(command.stderr(Stdio::inherit()))?.ok_or("does not build".into())
    }

    pub fn stack_argument(&self) -> Option<String> {
        os::stack_link_argument(self.problem.settings.limits.stack_mib << 20)
    }

    /// Overrules the workspace's profile, which no judge sees.
    fn cargo(&self, profile: Profile) -> Command {
        let mut command = cargo("rustc", &self.problem.package.dir);
        command.arg("--message-format=json-render-diagnostics");
        if let Some(rustc) = std::env::var_os("RUSTC") {
            command.env("RUSTC", process::anchored(rustc.as_ref()));
        }
        let name = match profile {
            Profile::Optimised => "release",
            Profile::Checked => "checked",
        };
        configure(&mut command, "checked.inherits='release'");
        configure(&mut command, "release.opt-level=3");
        for check in ["overflow-checks", "debug-assertions"] {
            configure(&mut command, &format!("{name}.{check}={}", profile == Profile::Checked));
        }
        command.args(["--profile", name]);
        command
    }
}

fn configure(cargo: &mut Command, profile_setting: &str) {
    cargo.args(["--config", &format!("profile.{profile_setting}")]);
}

/// Runs a build of one target, and returns what it made.
fn executable(cargo: &mut Command) -> Result<Option<PathBuf>> {
    let output = process::output_of(cargo)?;
    if !output.status.success() {
        return Ok(None);
    }
    let messages = String::from_utf8_lossy(&output.stdout);
    // The target is reported last, after any binary that it needed.
    let path_in = |line: &str| Some(Json::parse(line).ok()?["executable"].text()?.into());
    Ok(messages.lines().rev().find_map(path_in))
}
