//! The walkthrough at the start of the scripts' manual shows what the scripts really print.

use crate::workspace::Workspace;

/// Times, memory and the size of the file vary, and so are left out.
fn steady(line: &str) -> String {
    match (line.split_once(" MiB "), line.split_once(" bytes, ")) {
        (Some((_, case)), _) => format!("{} {case}", &line[..3]),
        (_, Some((_, summary))) => summary.into(),
        _ => line.into(),
    }
}

#[test]
#[ignore = "needs python3; .ci/run includes it"]
fn the_walkthrough_shows_real_output() {
    let workspace = Workspace::new("best_run");
    let manual = workspace.read("scripts/README.md");
    let block = |language: &str, number: usize| {
        let start = manual.split(&format!("```{language}\n")).nth(number + 1).unwrap();
        start.split("```").next().unwrap()
    };
    let replay = |session: &str| {
        for step in session.split("$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap();
            let mut shell = workspace.command("sh");
            shell.args(["-c", &format!("cd best_run; {command} 2>&1")]);
            let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
            let lines = |text: &str| Vec::from_iter(text.lines().map(steady));
            assert_eq!(lines(&printed), lines(shown));
        }
    };
    workspace.case("sample-1", "5\n2 -3 4 -1 2\n", "5\n");
    workspace.case("sample-2", "3\n1000000000 1000000000 1000000000\n", "3000000000\n");
    workspace.source("main.rs", block("rust", 0));
    replay(block("console", 1));
    workspace.edit("best_run/src/main.rs", "i32", "i64");
    workspace.write("best_run/gen.py", block("python", 0));
    workspace.write("best_run/brute.py", block("python", 1));
    replay(block("console", 2));
    workspace.edit("best_run/src/main.rs", "(0, 0)", "(i64::MIN, 0)");
    replay(block("console", 3));
}
