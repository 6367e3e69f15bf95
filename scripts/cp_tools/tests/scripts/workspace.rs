//! A copy of the workspace without its problems, under a path with a space in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

/// Prints the sum of two numbers.
pub const SUM: &str = "fn main() {
    let mut scanner = cp_io::Scanner::new(std::io::stdin());
    let (a, b): (i64, i64) = (scanner.read().unwrap(), scanner.read().unwrap());
    println!(\"{}\", a + b);
}
";

pub struct Workspace {
    pub root: PathBuf,
    /// The name of its one problem.
    pub name: &'static str,
}

#[derive(Debug)]
pub struct Outcome {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|s| String::from_utf8(s).unwrap());
        Outcome { success: output.status.success(), stdout, stderr }
    }

    #[track_caller]
    fn check(self, success: bool, phrases: &[&str]) -> Self {
        let text = format!("{}{}", self.stdout, self.stderr);
        let missing = phrases.iter().find(|phrase| !text.contains(*phrase));
        assert!(self.success == success && missing.is_none(), "missing {missing:?} in\n{text}");
        self
    }

    #[track_caller]
    pub fn passes(self, phrases: &[&str]) -> Self {
        self.check(true, phrases)
    }

    #[track_caller]
    pub fn fails(self, phrases: &[&str]) -> Self {
        self.check(false, phrases)
    }

    /// Fails with nothing on standard output.
    #[track_caller]
    pub fn refuses(self, phrases: &[&str]) {
        assert_eq!(self.fails(phrases).stdout, "");
    }
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

impl Workspace {
    /// Tests share one build folder, so each needs its own problem name.
    pub fn new(name: &'static str) -> Self {
        let real = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("work spaces").join(name);
        let _ = fs::remove_dir_all(&root);
        fs::create_dir_all(root.join("tmp")).unwrap();
        for part in ["Cargo.lock", "cp_io", "scripts"] {
            copy(&real.join(part), &root.join(part));
        }
        let manifest = fs::read_to_string(real.join("Cargo.toml")).unwrap();
        let (before, rest) = manifest.split_once("members = [").unwrap();
        let (_, after) = rest.split_once(']').unwrap();
        let workspace = Workspace { root, name };
        workspace.write("Cargo.toml", &format!("{before}members = [\"cp_io\"]{after}"));
        static BUILD_THE_HELPER: Once = Once::new();
        BUILD_THE_HELPER.call_once(|| drop(workspace.run("new", &["--help"])));
        workspace.run("new", &[name, "https://example.org/a"]).passes(&["Next:"]);
        workspace
    }

    /// With a working solution and one sample.
    pub fn with_sum(name: &'static str) -> Self {
        let workspace = Workspace::new(name);
        workspace.source("main.rs", SUM);
        workspace.case("sample-1", "1 2\n", "3\n");
        workspace
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn source(&self, file: &str, text: &str) {
        self.write(&format!("{}/src/{file}", self.name), text);
    }

    pub fn example(&self, role: &str, text: &str) {
        self.write(&format!("{0}/examples/{0}_{role}.rs", self.name), text);
    }

    pub fn case(&self, case: &str, input: &str, answer: &str) {
        self.write(&format!("testdata/{}/{case}.in", self.name), input);
        self.write(&format!("testdata/{}/{case}.out", self.name), answer);
    }

    pub fn edit_manifest(&self, old: &str, new: &str) {
        let path = format!("{}/Cargo.toml", self.name);
        assert!(self.read(&path).contains(old));
        self.write(&path, &self.read(&path).replace(old, new));
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env("TMPDIR", self.root.join("tmp"));
        command.env("CARGO_TARGET_DIR", self.root.with_file_name("target"));
        command
    }

    pub fn script(&self, script: &str, arguments: &[&str]) -> Command {
        let mut command = self.command("bash");
        command.arg(self.root.join(format!("scripts/{script}.sh"))).args(arguments);
        command
    }

    /// Also checks that the script leaves no temporary file.
    pub fn run(&self, script: &str, arguments: &[&str]) -> Outcome {
        let outcome = Outcome::of(&mut self.script(script, arguments));
        assert_eq!(fs::read_dir(self.root.join("tmp")).unwrap().count(), 0);
        outcome
    }

    /// Runs a script on the workspace's problem.
    pub fn on_problem(&self, script: &str, arguments: &[&str]) -> Outcome {
        self.run(script, &[&[self.name], arguments].concat())
    }

    pub fn cargo_test(&self) -> Outcome {
        Outcome::of(self.command("cargo").args(["test", "-p", self.name]))
    }
}
