//! A copy of the workspace without its problems, under a path with a space in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

/// Prints the sum of two numbers. It compiles faster without cp_io.
pub const SUM: &str = "fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let (a, b) = text.trim().split_once(' ').unwrap();
    let (a, b): (i64, i64) = (a.parse().unwrap(), b.parse().unwrap());
    println!(\"{}\", a + b);
}
";
pub const SUM_WITH_CP_IO: &str = "fn main() {
    let mut scanner = cp_io::Scanner::new(std::io::stdin());
    let (a, b): (i64, i64) = (scanner.read().unwrap(), scanner.read().unwrap());
    println!(\"{}\", a + b);
}
";
#[cfg(unix)]
pub const ECHO: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";

pub fn wrong_sum() -> String {
    SUM.replace("a + b", "a - b")
}

/// A bundle without its last line, which is the checksum.
pub fn unsealed(bundle: &str) -> &str {
    bundle.rsplit_once("// Made by bundle.sh, checksum ").unwrap().0
}

/// Waits for up to two minutes.
#[cfg(target_os = "linux")]
pub fn eventually(holds: impl Fn() -> bool) -> bool {
    (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        holds()
    })
}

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

    /// What `test.sh` said, as `case=VERDICT` for each case.
    pub fn verdicts(&self) -> String {
        let lines = self.stdout.lines().filter_map(|line| {
            Some(format!("{}={}", line.split_once(" MiB  ")?.1, line[..3].trim()))
        });
        Vec::from_iter(lines).join(" ")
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
        let workspace = Workspace::empty(name);
        workspace.run("new", &[name, "https://example.org/a"]).passes(&["Next:"]);
        workspace
    }

    pub fn empty(name: &'static str) -> Self {
        let real = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("work spaces").join(name);
        let _ = fs::remove_dir_all(&root);
        fs::create_dir_all(root.join("tmp")).unwrap();
        for part in ["Cargo.lock", "scripts"] {
            copy(&real.join(part), &root.join(part));
        }
        // The libraries stay where they are, so that all workspaces share one build of them.
        let mut manifest = fs::read_to_string(real.join("Cargo.toml")).unwrap();
        for library in ["cp_io", "scripts/cp_tools"] {
            let path = format!("path = {:?}", real.join(library));
            manifest = manifest.replace(&format!("path = \"{library}\""), &path);
        }
        let (before, rest) = manifest.split_once("members = [").unwrap();
        let after = rest.split_once(']').unwrap().1.replace("opt-level = 2", "opt-level = 0");
        let workspace = Workspace { root, name };
        workspace.write("Cargo.toml", &format!("{before}members = [\"*/src/..\"]{after}"));
        workspace.edit("scripts/cp_tools/launch.sh", "opt-level=1", "opt-level=0");
        // Cargo refuses a pattern that matches nothing.
        workspace.library("spare", "", "");
        // A judge's toolchain on this machine must not change what the tests see.
        #[cfg(unix)]
        workspace.shell_script(".tools/rustup", "");
        static BUILD_THE_HELPER: Once = Once::new();
        BUILD_THE_HELPER.call_once(|| drop(workspace.run("new", &["--help"])));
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

    /// Like `mv` of an old backup: the file is older than any build.
    pub fn write_as_old(&self, path: &str, text: &str) {
        self.write(path, text);
        let file = fs::File::options().write(true).open(self.root.join(path)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30)).unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::create_dir_all(self.root.join(to).parent().unwrap()).unwrap();
        fs::rename(self.root.join(from), self.root.join(to)).unwrap();
    }

    pub fn copy(&self, from: &str, to: &str) {
        copy(&self.root.join(from), &self.root.join(to));
    }

    pub fn example(&self, role: &str, text: &str) {
        self.write(&format!("{0}/examples/{0}_{role}.rs", self.name), text);
    }

    pub fn case(&self, case: &str, input: &str, answer: &str) {
        self.write(&format!("testdata/{}/{case}.in", self.name), input);
        self.write(&format!("testdata/{}/{case}.out", self.name), answer);
    }

    /// `rest` continues its manifest after the name.
    pub fn library(&self, dir: &str, rest: &str, source: &str) {
        let name = dir.rsplit('/').next().unwrap();
        let edition = if rest.contains("edition") { "" } else { "edition = '2021'\n" };
        self.write(
            &format!("{dir}/Cargo.toml"),
            &format!("[package]\nname = '{name}'\n{edition}{rest}"),
        );
        self.write(&format!("{dir}/src/lib.rs"), source);
    }

    #[cfg(unix)]
    pub fn shell_script(&self, path: &str, body: &str) {
        use std::os::unix::fs::PermissionsExt;
        self.write(path, &format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.root.join(path), PermissionsExt::from_mode(0o755)).unwrap();
    }

    pub fn edit(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "no {old:?} in {path}");
        self.write(path, &self.read(path).replacen(old, new, 1));
    }

    /// Puts a function in the place of its namesake, in the problem's copy of a skeleton.
    #[cfg(unix)]
    pub fn fill_in(&self, file: &str, function: &str) {
        let path = format!("{}/{file}", self.name);
        let text = self.read(&path);
        let start = text.find(function.split_once('(').unwrap().0).unwrap();
        let (old, _) = text[start..].split_once("\n}\n").unwrap();
        self.edit(&path, &format!("{old}\n}}"), function);
    }

    pub fn edit_manifest(&self, old: &str, new: &str) {
        self.edit(&format!("{}/Cargo.toml", self.name), old, new);
    }

    /// Replaces all of the problem's settings.
    pub fn settings(&self, settings: &str) {
        let manifest = self.read(&format!("{}/Cargo.toml", self.name));
        let table = manifest.split_once("[package.metadata.judge]").unwrap().1;
        let old = table.split_once("\n[").unwrap().0;
        self.edit_manifest(&format!("judge]{old}"), &format!("judge]\n{settings}\n"));
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env("TMPDIR", self.root.join("tmp"));
        command.env("CARGO_TARGET_DIR", self.root.with_file_name("target"));
        // Straight to the toolchain, as rustup's proxies would take a good part of the time.
        let toolchain = Path::new(env!("CARGO")).with_file_name("");
        let path = std::env::var_os("PATH").unwrap();
        let first = [self.root.join(".tools"), toolchain].into_iter();
        command
            .env("PATH", std::env::join_paths(first.chain(std::env::split_paths(&path))).unwrap());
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

    pub fn run_in(&self, dir: &str, script: &str, arguments: &[&str]) -> Outcome {
        Outcome::of(self.script(script, arguments).current_dir(self.root.join(dir)))
    }

    /// Runs a script on the workspace's problem.
    pub fn on_problem(&self, script: &str, arguments: &[&str]) -> Outcome {
        self.run(script, &[&[self.name], arguments].concat())
    }

    pub fn cargo_test(&self) -> Outcome {
        Outcome::of(self.command("cargo").args(["test", "-p", self.name, "--test", "cases"]))
    }

    /// The outcomes of `test.sh`, `bundle.sh` and `cargo test`.
    pub fn in_every_runner(&self) -> [Outcome; 3] {
        [self.on_problem("test", &[]), self.on_problem("bundle", &[]), self.cargo_test()]
    }
}
