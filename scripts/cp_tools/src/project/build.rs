//! Builds programs: a bundle as a judge does, or a crate's targets with cargo.

use crate::project::problem::Problem;
use crate::system::files::{self, cannot, Scratch};
use crate::system::process;
use crate::Result;
use std::env::{self, consts::EXE_SUFFIX};
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// A compiled file, which lasts as long as this value.
pub struct Program(Scratch);

impl Program {
    /// Compiles with plain `rustc -O`, away from the workspace. `RUSTC` names the compiler.
    pub fn compile(source: &str, edition: &str) -> Result<Self> {
        let dir = Scratch::new()?;
        files::create(&dir.path().join("bundle.rs"), source.as_bytes())?;
        let rustc = env::var_os("RUSTC").filter(|name| !name.is_empty());
        let rustc = process::anchored(rustc.unwrap_or("rustc".into()).as_ref());
        let mut command = Command::new(&rustc);
        command.args(["-O", "--edition", edition, "bundle.rs"]).current_dir(dir.path());
        let output = command.output().map_err(cannot("run", &rustc))?;
        if !output.status.success() {
            let messages = String::from_utf8_lossy(&output.stderr);
            return Err(format!("the bundle does not compile:\n{messages}"));
        }
        Ok(Program(dir))
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join(format!("bundle{EXE_SUFFIX}"))
    }
}

/// Builds with cargo, so that errors and panics point into the real source files.
pub fn build_solution(problem: &Problem) -> Result<PathBuf> {
    cargo_build(problem, &["--bins"], "the solution")
}

pub fn build_generator(problem: &Problem) -> Result<PathBuf> {
    build_example(problem, "generator", "takes the arguments SEED SIZE and prints one input")
}

pub fn build_reference(problem: &Problem) -> Result<PathBuf> {
    build_example(problem, "reference", "reads an input and prints the right answer")
}

fn build_example(problem: &Problem, role: &str, job: &str) -> Result<PathBuf> {
    let target = format!("{}_{role}", problem.name);
    let examples = problem.dir().join("examples");
    if !examples.join(format!("{target}.rs")).exists() && !examples.join(&target).exists() {
        return Err(format!(
            "no {role}: add {}/examples/{target}.rs, a program that {job} (see scripts/README.md)",
            problem.name
        ));
    }
    cargo_build(problem, &["--example", &target], &format!("the {role}"))
}

fn cargo_build(problem: &Problem, target: &[&str], what: &str) -> Result<PathBuf> {
    let output = Command::new("cargo")
        .args(["build", "--quiet", "--release", "--message-format=json-render-diagnostics"])
        .arg("--manifest-path")
        .arg(problem.dir().join("Cargo.toml"))
        .args(target)
        .stderr(Stdio::inherit())
        .output()
        .map_err(cannot("run", "cargo".as_ref()))?;
    // The requested target is reported last, after those it depends on.
    let messages = String::from_utf8_lossy(&output.stdout);
    let path = messages.rsplit_once(r#""executable":""#).filter(|_| output.status.success());
    let path = path.and_then(|(_, rest)| rest.split_once(r#"",""#));
    let (path, _) = path.ok_or(format!("{what} does not build"))?;
    Ok(path.replace(r#"\""#, "\"").replace(r"\\", r"\").into())
}
