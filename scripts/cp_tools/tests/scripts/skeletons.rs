//! The checker and the interactor in `scripts/skeletons`, and the way to them.

use crate::workspace::{Outcome, Workspace};

/// Each test asks for two numbers with a given sum. The solution prints the input's comment.
const PRINTS_COMMENT: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", input.split_once('#').unwrap().1);
}"#;

const GUESSER: &str = r#"use cp_io::input;
fn main() {
    input! { tests: usize }
    for _ in 0..tests {
        let mut guess = 0;
        loop {
            println!("? {}", guess + 1);
            input! { reply: String }
            if reply == "<" { break }
            guess += 1;
        }
        println!("! {guess}");
    }
}"#;

/// Runs the command that the error for the missing file gives, in this folder.
fn copy_as_told(workspace: &Workspace, dir: &str, problem: &str) -> String {
    let said = workspace.run_in(dir, "test", &[problem]).fails(&["is missing"]).stderr;
    let (_, command) = said.split_once("start with: ").unwrap();
    let mut shell = workspace.command("sh");
    Outcome::of(shell.args(["-c", command]).current_dir(workspace.root.join(dir))).passes(&[]);
    command.trim().into()
}

/// A problem with a skeleton, whose function has the example from its comment as its body.
fn from_example(name: &'static str, role: &str, file: &str, main: &str) -> Workspace {
    let workspace = Workspace::new(name);
    workspace.settings(&format!("{role} = '{file}'\ntime-limit = 10"));
    workspace.source("main.rs", main);
    copy_as_told(&workspace, "", name);
    let text = workspace.read(&format!("{name}/{file}"));
    let example = Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("///     ")));
    let signature = text.lines().find(|line| line.starts_with("fn ")).unwrap();
    workspace.fill_in(file, &format!("{signature}\n{}\n}}", example.join("\n")));
    workspace
}

#[test]
fn the_checker_names_the_test_that_it_rejects() {
    let workspace = from_example("boned", "checker", "check.rs", PRINTS_COMMENT);
    let outputs = [
        ("extra", "1 4 3 4 0"),
        ("right", "1 4 3 4"),
        ("short", "1 4 3"),
        ("text", "1 x"),
        ("wrong", "1 4 3 3"),
    ];
    for (case, output) in outputs {
        workspace.case(case, &format!("2\n5\n\n7\n#{output}"), "0 5\n0 7\n");
    }
    let outcome = workspace.on_problem("test", &[]).fails(&[
        "the output goes on after the last test: line 1: expected the end of input, found \"0\"",
        "found the end of input; in test 2, which starts on line 4 of the input",
        "found \"x\"; in test 1, which starts on line 2 of the input",
        "wrong sum; left: 6; right: 7; in test 2, which starts on line 4",
    ]);
    assert_eq!(outcome.verdicts(), "extra=WA right=AC short=WA text=WA wrong=WA");
}

#[test]
fn the_checker_serves_one_test_and_a_long_message_hides_no_test() {
    let workspace = from_example("boned_once", "checker", "check.rs", PRINTS_COMMENT);
    workspace.edit("boned_once/check.rs", "bool = true", "bool = false");
    workspace.edit("boned_once/check.rs", "n, \"wrong sum\");\n}", "n, \"{:?}\", [0; 999]);\n}");
    workspace.write("testdata/boned_once/right.in", "5 #1 4");
    workspace.write("testdata/boned_once/wrong.in", "5 #1 5");
    let outcome = workspace.on_problem("test", &[]).fails(&["in test 1, which starts on line 1"]);
    assert_eq!(outcome.verdicts(), "right=AC wrong=WA");
}

#[test]
fn the_interactor_counts_the_questions_of_each_test() {
    let workspace = from_example("boned_talk", "interactor", "interactor.rs", GUESSER);
    workspace.edit("boned_talk/interactor.rs", "bool = false", "bool = true");
    workspace.write("testdata/boned_talk/20.in", "2\n19\n5\n");
    workspace.write("testdata/boned_talk/21.in", "2\n5\n20\n");
    let outcome = workspace.on_problem("test", &[]).fails(&[
        "the most questions in one test: 20",
        "more than 20 questions; in test 2, which starts on line 3 of the input",
    ]);
    assert_eq!(outcome.verdicts(), "20=AC 21=WA");
}

#[test]
fn the_interactor_rejects_a_wrong_or_surplus_line_and_leaves_a_crash_to_the_judge() {
    let workspace = from_example("boned_lies", "interactor", "interactor.rs", "fn main() {}");
    workspace.write("testdata/boned_lies/1.in", "7\n");
    for (body, verdict, said) in [
        (r#"println!("! 7")"#, "1=AC", "in one test: 0"),
        (r#"println!("! 8")"#, "1=WA", "wrong answer"),
        (r#"println!("! 7 7")"#, "1=WA", "goes on after the last test"),
        ("", "1=WA", "found the end of input; in test 1"),
        ("panic!()", "1=RE", "explicit panic"),
    ] {
        workspace.source("main.rs", &format!("fn main() {{ {body} }}"));
        let outcome = workspace.on_problem("test", &[]);
        assert!(outcome.verdicts() == verdict && outcome.stdout.contains(said), "{outcome:?}");
    }
}

#[test]
fn unwritten_they_build_in_every_edition_and_give_no_verdict() {
    let workspace = Workspace::new("boneless");
    workspace.source("main.rs", "fn main() { println!(\"1\") }");
    workspace.case("sample-1", "1\n", "1\n");
    for (role, file) in [("checker", "check.rs"), ("interactor", "interactor.rs")] {
        workspace.copy(&format!("scripts/skeletons/{file}"), &format!("boneless/{file}"));
        for edition in ["2018", "2021", "2024"] {
            let manifest = format!(
                "[package]\nname = 'boneless'\nedition = '{edition}'\nmetadata.judge.{role} = '{file}'
                [dependencies]\ncp_io.workspace = true"
            );
            workspace.write("boneless/Cargo.toml", &manifest);
            workspace.on_problem("test", &[]).fails(&["??? sample-1", "is not written yet"]);
        }
    }
}

#[test]
fn the_command_works_from_any_folder_and_for_any_name() {
    let workspace = Workspace::new("boned_moved");
    workspace.settings("checker = 'check.rs'");
    workspace.rename("boned_moved", "old's $HOME/a");
    let command = copy_as_told(&workspace, "scripts", "old's $HOME/a");
    assert_eq!(command, r"cp skeletons/check.rs '../old'\''s $HOME/a/check.rs'");
    assert!(workspace.read("old's $HOME/a/check.rs").contains("fn check_test"));
}

#[test]
fn a_missing_checker_lists_the_built_in_ones() {
    let workspace = Workspace::with_sum("misnamed");
    for (setting, end) in [
        (
            "checker = 'by_eye'",
            "missing; the built-in ones are \"tokens\", \"any-case\" and \"by-eye\"\n",
        ),
        ("interactor = 'talk.py'", "misnamed/talk.py is missing\n"),
    ] {
        workspace.settings(setting);
        workspace.on_problem("test", &[]).refuses(&[end]);
    }
}

#[test]
fn a_problem_without_cases_is_still_built() {
    let workspace = Workspace::new("caseless");
    workspace.settings("interactive = true");
    workspace.source("main.rs", "fn main() { typo }");
    workspace.on_problem("test", &[]).refuses(&["cannot find value `typo`"]);
    workspace.source("main.rs", "fn main() {}");
    workspace.on_problem("test", &[]).refuses(&["put interactor = \"interactor.rs\""]);
}

#[test]
fn an_interactors_case_needs_no_answer() {
    let workspace = Workspace::new("secretive");
    workspace.settings("interactor = 'talk'");
    workspace.shell_script("secretive/talk", "");
    let advice = "sample-1.in; that input is the interactor's secret";
    for outcome in workspace.in_every_runner() {
        let said = format!("{}{}", outcome.stdout, outcome.stderr);
        assert!(said.contains(advice) && !said.contains("sample-1.out"), "{said}");
    }
}
