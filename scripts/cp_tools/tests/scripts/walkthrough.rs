//! The walkthroughs in the manuals show what the scripts really print.

use crate::workspace::Workspace;

/// Times, memory and the size of the file vary, and so are left out.
fn steady(line: &str) -> String {
    match (line.split_once(" MiB "), line.split_once(" bytes, ")) {
        (Some((_, case)), _) => format!("{} {case}", &line[..3]),
        (_, Some((_, summary))) => summary.into(),
        _ => line.into(),
    }
}

/// The text of a manual's block in this language, counted from 0.
fn block<'a>(manual: &'a str, language: &str, number: usize) -> &'a str {
    let start = manual.split(&format!("```{language}\n")).nth(number + 1).unwrap();
    start.split("```").next().unwrap()
}

fn in_problems_folder(workspace: &Workspace, command: &str) -> String {
    let mut shell = workspace.command("sh");
    shell.args(["-c", &format!("cd {}; {command} 2>&1", workspace.name)]);
    String::from_utf8(shell.output().unwrap().stdout).unwrap()
}

fn replay(workspace: &Workspace, session: &str) {
    for step in session.split("$ ").skip(1) {
        let (command, shown) = step.split_once('\n').unwrap();
        let lines = |text: &str| Vec::from_iter(text.lines().map(steady));
        assert_eq!(lines(&in_problems_folder(workspace, command)), lines(shown));
    }
}

#[test]
#[ignore = "needs python3; .ci/run includes it"]
fn the_walkthrough_shows_real_output() {
    let workspace = Workspace::new("best_run");
    let manual = workspace.read("scripts/README.md");
    workspace.case("sample-1", "5\n2 -3 4 -1 2\n", "5\n");
    workspace.case("sample-2", "3\n1000000000 1000000000 1000000000\n", "3000000000\n");
    workspace.source("main.rs", block(&manual, "rust", 0));
    replay(&workspace, block(&manual, "console", 1));
    workspace.edit("best_run/src/main.rs", "i32", "i64");
    workspace.write("best_run/gen.py", block(&manual, "python", 0));
    workspace.write("best_run/brute.py", block(&manual, "python", 1));
    replay(&workspace, block(&manual, "console", 2));
    workspace.edit("best_run/src/main.rs", "(0, 0)", "(i64::MIN, 0)");
    replay(&workspace, block(&manual, "console", 3));
}

#[test]
fn the_walkthrough_of_several_answers_shows_real_output() {
    let workspace = Workspace::new("two_parts");
    let manual = workspace.read("scripts/judging.md");
    workspace.case("sample-1", "2\n2\n6\n", "NO\nYES\n2 4\n");
    workspace.source("main.rs", block(&manual, "rust", 0));
    workspace.edit_manifest("# checker = \"by-eye\"", "checker = \"by-eye\"");
    replay(&workspace, block(&manual, "console", 0));

    let copy = manual.split('`').find(|code| code.starts_with("cp ")).unwrap();
    assert_eq!(in_problems_folder(&workspace, copy), "");
    workspace.edit_manifest("by-eye", "check.rs");
    workspace.fill_in("check.rs", block(&manual, "rust", 1));
    replay(&workspace, block(&manual, "console", 1));
    workspace.edit("two_parts/src/main.rs", "n - 1", "n");
    workspace.on_problem("bundle", &[]).refuses(&["(WA)", "1 and 6 do not split 6; in test 2"]);
}
