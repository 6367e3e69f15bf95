//! The options of `test.sh` for everyday work.

#[cfg(target_os = "linux")]
use crate::workspace::eventually;
use crate::workspace::{Outcome, Workspace, SUM};
use std::fs;

fn save(workspace: &Workspace, name: &str, input: &str) -> Outcome {
    workspace.write("typed", input);
    let typed = fs::File::open(workspace.root.join("typed")).unwrap();
    Outcome::of(workspace.script("test", &[workspace.name, "--save", name]).stdin(typed))
}

fn stored(workspace: &Workspace) -> String {
    let files = fs::read_dir(workspace.root.join("testdata").join(workspace.name)).unwrap();
    let mut names = Vec::from_iter(files.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names.join(" ")
}

#[test]
fn a_saved_case_gets_no_answer_from_the_solution_and_replaces_nothing() {
    let workspace = Workspace::with_sum("saver");
    assert_eq!(save(&workspace, "mine.in", "20 22\n").passes(&["    42\n"]).verdicts(), "mine=--");
    workspace.write("testdata/saver/lone.ans", "1");
    for name in ["mine", "Sample-1", "lone"] {
        save(&workspace, name, "5 5").refuses(&["already has a case"]);
    }
    for name in ["../up", "/root", "a\\b", "..", "", ".hidden", "--watch"] {
        save(&workspace, name, "5 5").refuses(&["--save takes a plain name"]);
    }
    save(&workspace, "blank", "\n").refuses(&["the input is empty"]);
    workspace.source("main.rs", "typo");
    save(&workspace, "early", "5 5").fails(&["does not compile"]);
    assert_eq!(stored(&workspace), "early.in lone.ans mine.in sample-1.in sample-1.out");
    assert_eq!(workspace.read("testdata/saver/mine.in"), "20 22\n");
}

#[cfg(unix)]
#[test]
fn a_saved_case_takes_its_answer_only_from_a_sound_reference() {
    let workspace = Workspace::with_sum("consulted");
    workspace.source("main.rs", &crate::workspace::wrong_sum());
    workspace.shell_script("consulted/brute.sh", "read a b; echo $((a + b))");
    assert_eq!(save(&workspace, "good", "20 22\n").verdicts(), "good=WA");
    assert_eq!(workspace.read("testdata/consulted/good.out"), "42\n");
    let right_so_far = "read a b; [ $a != 7 ] && exec echo $((a + b))";
    for (name, reference, cause) in [
        ("wrong", "echo 0".into(), "fails sample-1"),
        ("unsound", "read a b; [ $a != 1 ] && echo $((a + b))".into(), "crashes on sample-1"),
        ("crashing", format!("{right_so_far}; echo 14; exit 1"), "crashed"),
        ("mute", format!("{right_so_far}; true"), "printed nothing"),
    ] {
        workspace.shell_script("consulted/brute.sh", &reference);
        assert_eq!(
            save(&workspace, name, "7 7\n").passes(&[cause]).verdicts(),
            format!("{name}=--")
        );
    }
}

/// Runs `test.sh` on a terminal, types `keys`, and returns the screen once it shows `last`.
#[cfg(unix)]
fn on_a_terminal(workspace: &Workspace, arguments: &[&str], keys: &str, last: &str) -> String {
    let driver = r#"
import os, pty, signal, subprocess, sys, termios
keyboard, terminal = pty.openpty()
modes = termios.tcgetattr(terminal)
modes[3] &= ~termios.ECHO
termios.tcsetattr(terminal, termios.TCSANOW, modes)
script = subprocess.Popen(sys.argv[3:], stdin=terminal, stdout=terminal, stderr=terminal)
os.close(terminal)
signal.alarm(120)
os.write(keyboard, sys.argv[1].encode())
said = b""
while sys.argv[2].encode() not in said:
    said += os.read(keyboard, 4096)
script.terminate()
print(said.decode())"#;
    let mut python = workspace.command("python3");
    python.args(["-c", driver, keys, last, "bash", "scripts/test.sh", workspace.name]);
    Outcome::of(python.args(arguments)).passes(&[]).stdout
}

#[cfg(unix)]
#[test]
#[ignore = "needs python3; .ci/run includes it"]
fn a_terminal_is_asked_for_the_answer_and_is_told_what_goes_on() {
    let workspace = Workspace::with_sum("asked");
    workspace.source("main.rs", &format!("{SUM}// {:?}", std::time::SystemTime::now()));
    let screen = on_a_terminal(&workspace, &["--save", "typed"], "20 22\n\x0441\n\x04", "failed");
    for phrase in
        ["Type the answer", "\rCompiling", "expected \"41\", got \"42\"", "\rLooking for overflows"]
    {
        assert!(screen.contains(phrase), "{screen}");
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs python3; .ci/run includes it"]
fn a_typed_line_that_a_terminal_may_have_cut_is_refused() {
    let workspace = Workspace::with_sum("pasted");
    let line = |bytes: usize| format!("{:bytes$}\n\x04", "1 2");
    on_a_terminal(&workspace, &["--save", "cut"], &line(5000), "pipe it instead");
    on_a_terminal(&workspace, &["-"], &line(4095), "pipe it instead");
    on_a_terminal(
        &workspace,
        &["--save", "whole"],
        &(line(4094) + &line(5000)),
        "whole.out instead",
    );
    save(&workspace, "piped", &format!("{:5000}", "1 2")).passes(&[]);
    assert_eq!(stored(&workspace), "piped.in sample-1.in sample-1.out whole.in");
}

#[cfg(unix)]
#[test]
#[ignore = "needs python3; .ci/run includes it"]
fn watch_clears_the_screen_and_not_the_scrollback() {
    let screen = on_a_terminal(&Workspace::with_sum("cleared"), &["--watch"], "", "Watching for");
    assert!(screen.contains("\x1b[H\x1b[2J") && !screen.contains("\x1b[3J"), "{screen:?}");
}

#[test]
fn a_saved_case_that_is_also_named_runs_once() {
    let workspace = Workspace::with_sum("renamed_case");
    workspace.write("typed", "1 1");
    let typed = fs::File::open(workspace.root.join("typed")).unwrap();
    let mut script = workspace.script("test", &[workspace.name, "--save", "mine", "mine"]);
    assert_eq!(Outcome::of(script.stdin(typed)).verdicts(), "mine=--");
}

#[test]
fn saving_a_case_gives_each_warning_once() {
    let workspace = Workspace::with_sum("warned_once");
    workspace.write("warned_once/brute.rs", SUM);
    workspace.write("warned_once/check.py", "");
    workspace.write("testdata/warned_once/stray.txt", "");
    let saved = save(&workspace, "mine", "20 22").passes(&[]);
    assert_eq!(saved.verdicts(), "mine=AC");
    for warning in ["check.py is not used", "stray.txt"] {
        assert_eq!(saved.stderr.matches(warning).count(), 1, "{}", saved.stderr);
    }
}

#[test]
fn saving_a_case_asks_once_for_a_missing_interactor() {
    let workspace = Workspace::new("talker");
    workspace.source("main.rs", SUM);
    workspace.settings("interactive = true");
    for name in ["first", "second"] {
        let said = save(&workspace, name, "1 2").passes(&[]).stderr;
        assert_eq!(said.matches("talker is interactive").count(), 1, "{said}");
    }
}

#[test]
fn a_faulty_checker_does_not_lose_the_case_that_is_saved() {
    let workspace = Workspace::with_sum("unchecked_save");
    workspace.settings("checker = 'gone.py'");
    let said = save(&workspace, "mine", "20 22").fails(&[]).stderr;
    assert_eq!(said.matches("gone.py is missing").count(), 1, "{said}");
    assert_eq!(workspace.read("testdata/unchecked_save/mine.in"), "20 22");
}

#[test]
fn fail_fast_stops_at_the_first_failure() {
    let workspace = Workspace::with_sum("impatient");
    for name in ["a", "b"] {
        workspace.case(name, "1 1", "3");
    }
    let outcome = workspace.on_problem("test", &["--fail-fast"]).fails(&["1 more not run"]);
    assert_eq!(outcome.verdicts(), "sample-1=AC a=WA");
}

#[test]
fn the_manuals_debug_print_shows_only_under_debug_and_is_never_cut_short() {
    let workspace = Workspace::with_sum("talkative");
    let manual = include_str!("../../../README.md");
    let print = manual.split('`').find(|it| it.starts_with("if cfg!(debug_assertions)")).unwrap();
    let prints = format!("for best in 0..5000 {{ {print} }} let text");
    workspace.source("main.rs", &SUM.replace("let text", &prints));
    assert!(!workspace.on_problem("bundle", &[]).passes(&[]).stderr.contains("standard error"));
    let report = workspace.on_problem("test", &["--debug"]).passes(&["    4999\n"]).stdout;
    let path = report.split_once("all of standard error is in ").unwrap().1.lines().next().unwrap();
    assert_eq!(workspace.read(path).lines().count(), 5000);
}

/// `test.sh --watch`, until this is dropped.
#[cfg(target_os = "linux")]
struct Watcher(std::process::Child);

#[cfg(target_os = "linux")]
impl Watcher {
    /// The log lies in a watched folder, and must set nothing off.
    fn start(workspace: &Workspace) -> Self {
        let log = fs::File::create(workspace.root.join(workspace.name).join("log")).unwrap();
        let mut script = workspace.script("test", &[workspace.name, "--watch"]);
        Watcher(script.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    }
}

#[cfg(target_os = "linux")]
impl Drop for Watcher {
    fn drop(&mut self) {
        let kill = format!("kill {}", self.0.id());
        let _ = std::process::Command::new("sh").args(["-c", &kill]).status();
        let _ = self.0.wait();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn watch_starts_again_after_the_case_during_which_a_file_has_changed() {
    let workspace = Workspace::new("restarted");
    workspace.settings("time-limit = 60");
    let [main, runs] = ["restarted/src/main.rs", "runs"].map(|it| workspace.root.join(it));
    // One run mends the source, and then lasts until the watcher may look again.
    let mends_itself_in_run = |number: usize| {
        format!(
            "fn main() {{ use std::fs::{{read_to_string, write}};
            let runs = read_to_string({runs:?}).unwrap() + \"x\"; write({runs:?}, &runs).unwrap();
            if runs.len() == {number} {{ write({main:?}, \"fn main() {{ print!(\\\"1\\\") }}\").unwrap(); }}
            if runs.len() == {number} {{ std::thread::sleep(std::time::Duration::from_secs(3)) }} }}"
        )
    };
    for case in ["a", "b", "c"] {
        workspace.case(case, "", "1");
    }
    // The fourth run is the first with overflow checks.
    for (number, failures) in [(1, 1), (4, 3)] {
        workspace.write("runs", "");
        workspace.source("main.rs", &mends_itself_in_run(number));
        let _watcher = Watcher::start(&workspace);
        let log = || workspace.read("restarted/log");
        assert!(eventually(|| log().contains("3 of 3 cases passed")), "{}", log());
        assert_eq!(
            (workspace.read("runs").len(), log().matches("WA ").count()),
            (number, failures)
        );
        assert!(log().contains("start again") && !log().contains(['\x1b']), "{}", log());
        assert!(!log().contains("cases failed"), "{}", log());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn watch_judges_once_for_each_change_whatever_breaks() {
    let workspace = Workspace::with_sum("watched");
    workspace.library("deep", "", "pub const N: u8 = 3;");
    workspace.library("algo", "[dependencies]\ndeep.path = '../deep'", "pub use deep::N;");
    workspace.edit_manifest("cp_io.workspace = true", "algo.path = '../algo'");
    workspace.source("main.rs", "typo");
    workspace.write("outside/part.rs", "pub use algo::N;");
    workspace.shell_script("outside/check.sh", "exit 0");
    let _watcher = Watcher::start(&workspace);
    let rounds = std::cell::Cell::new(0);
    let says = |phrase: &str| {
        let round = rounds.replace(rounds.get() + 1);
        let log = || workspace.read("watched/log");
        assert!(eventually(|| log().matches("Watching for").count() > round), "{}", log());
        assert!(log().split("Watching for").nth(round).unwrap().contains(phrase), "{}", log());
    };
    // Each file is saved by renaming, which also keeps the watcher from seeing half of it.
    let save = |path: &str, text: &str, phrase: &str| {
        workspace.write("draft", text);
        workspace.rename("draft", path);
        says(phrase);
    };
    says("does not compile");
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert_eq!(workspace.read("watched/log").matches("Watching for").count(), 1);
    save("deep/Cargo.toml", &workspace.read("deep/Cargo.toml"), "does not compile");
    save("watched/src/main.rs", "fn main() { print!(\"{}\", algo::N) typo }", "does not compile");
    save("deep/src/lib.rs", "pub const N: u8 = 4;", "does not compile");
    let main =
        "#[path = \"../../outside/part.rs\"] mod part; fn main() { print!(\"{}\", part::N) }";
    save("watched/src/main.rs", main, "got \"4\"");
    save("outside/part.rs", "pub const N: u8 = 5;", "got \"5\"");
    save("testdata/watched/sample-1.out", "5", "1 of 1 cases passed");
    save("testdata/watched/new.in", "", "1 not judged");
    let manifest = workspace.read("watched/Cargo.toml");
    save("watched/Cargo.toml", "oops = ", "cargo says");
    let checked = manifest.replace("# checker = \"tokens\"", "checker = '../outside/check.sh'");
    save("watched/Cargo.toml", &checked, "2 of 2 cases passed");
    workspace.shell_script("draft", "exit 1");
    workspace.rename("draft", "outside/check.sh");
    says("the checker rejects it");
}
