//! The words that stand for a problem and for its cases.

use crate::workspace::{Outcome, Workspace};

#[test]
fn a_path_means_that_file_with_its_own_answer() {
    let workspace = Workspace::with_sum("paths");
    let test = |case| workspace.on_problem("test", &[case]);
    workspace.write("other/sample-1.in", "20 22");
    test("other/sample-1.in").passes(&["not judged", "    42\n"]);
    workspace.write("other/sample-1.out", "41");
    test("other/sample-1.in").fails(&["expected \"41\", got \"42\""]);
    workspace.write("other/in/a.txt", "1 1");
    workspace.write("other/out/a.txt", "2");
    test("other/in/a.txt").passes(&["1 of 1"]);
    test("gone/sample-1.in").refuses(&["no case \"gone/sample-1.in\", and no such file"]);
}

#[test]
fn a_stored_case_goes_by_its_name_its_file_or_its_number() {
    let workspace = Workspace::with_sum("numbered");
    let words = ["sample-1", "sample-1.in", "1"];
    assert_eq!(
        workspace.on_problem("test", &words).verdicts(),
        "sample-1=AC sample-1=AC sample-1=AC"
    );
    workspace.case("1", "2 2", "4");
    assert_eq!(workspace.on_problem("test", &["1"]).verdicts(), "1=AC");
}

#[test]
fn a_dash_reads_standard_input() {
    let workspace = Workspace::new("piped");
    workspace.source("main.rs", crate::workspace::SUM);
    workspace.write("typed", "20 22\n");
    let typed = std::fs::File::open(workspace.root.join("typed")).unwrap();
    Outcome::of(workspace.script("test", &["piped", "-"]).stdin(typed))
        .passes(&["standard input", "    42\n"]);
}

#[test]
fn any_file_in_its_folder_names_a_problem() {
    let workspace = Workspace::with_sum("edited");
    workspace.write("edited/mine.txt", "20 22");
    workspace.run("test", &["edited/src/main.rs"]).passes(&["1 of 1"]);
    workspace.run("bundle", &["edited/mine.txt"]).passes(&["1 of 1"]);
    workspace.run_in("edited", "test", &["README.md"]).passes(&["1 of 1"]);
    workspace.run_in("edited", "test", &["mine.txt"]).passes(&["    42\n"]);
}

#[test]
fn an_input_without_an_answer_is_run_but_never_passes() {
    let workspace = Workspace::with_sum("maximal");
    workspace.write("testdata/maximal/max.in", "9 9");
    workspace.on_problem("bundle", &[]).passes(&["1 passed, 1 not judged"]);
    std::fs::remove_file(workspace.root.join("testdata/maximal/sample-1.out")).unwrap();
    workspace.on_problem("bundle", &[]).passes(&["0 passed, 2 not judged; warning: untested"]);
    workspace.write("testdata/maximal/max.in", "crash");
    workspace.on_problem("bundle", &[]).refuses(&["fails max (RE)"]);
}

#[test]
fn a_number_may_be_padded_with_zeros() {
    let workspace = Workspace::with_sum("padded");
    for name in ["02", "12", "20", "max"] {
        workspace.case(name, "2 2", "4");
    }
    assert_eq!(workspace.on_problem("test", &["2", "01"]).verdicts(), "02=AC sample-1=AC");
    workspace.on_problem("test", &["0"]).refuses(&["no case \"0\""]);
}

#[test]
fn an_answer_in_a_folder_of_its_own_is_compared() {
    let workspace = Workspace::with_sum("foldered");
    workspace.write("testdata/foldered/test_input/1", "2 2");
    workspace.write("testdata/foldered/test_output/1", "5");
    workspace.on_problem("bundle", &[]).refuses(&["fails test_input/1 (WA)"]);
    workspace.on_problem("test", &["testdata/foldered/test_input/1"]).fails(&["expected \"5\""]);
}

#[test]
fn the_solution_is_named_when_another_file_stood_for_it() {
    let workspace = Workspace::with_sum("aside");
    workspace.source("bin/slow.rs", "fn main() {}");
    for script in ["test", "bundle"] {
        workspace
            .run(script, &["aside/src/bin/slow.rs"])
            .passes(&["using the solution aside/src/main.rs;"]);
    }
    for word in ["../aside", "src/main.rs", "../testdata/aside/sample-1.in"] {
        assert_eq!(workspace.run_in("aside", "test", &[word]).passes(&["1 of 1"]).stderr, "");
    }
}

#[test]
fn a_number_means_the_sample_before_a_case_in_a_folder() {
    let workspace = Workspace::with_sum("secretive");
    workspace.case("secret/1", "2 2", "4");
    workspace.case("secret/2", "2 2", "4");
    assert_eq!(workspace.on_problem("test", &["1", "2"]).verdicts(), "sample-1=AC secret/2=AC");
}

#[test]
fn a_named_file_is_an_input_even_in_a_folder_called_out() {
    let workspace = Workspace::with_sum("outlying");
    workspace.write("out/big.txt", "20 22");
    workspace.on_problem("test", &["out/big.txt"]).passes(&["not judged", "    42\n"]);
    workspace.write("out/lone.out", "20 22");
    workspace.on_problem("test", &["out/lone.out"]).fails(&["has no input"]);
}

#[test]
fn inside_a_problem_a_subfolders_name_means_cases() {
    let workspace = Workspace::with_sum("subfolder");
    workspace.case("tests/1", "1 1", "2");
    let run = |dir: &str, word: &str| workspace.run_in(dir, "test", &[word]);
    for word in ["tests", "tests/"] {
        assert_eq!(run("subfolder", word).verdicts(), "tests/1=AC");
    }
    run("subfolder", "src").refuses(&["no case \"src\""]);
    for (dir, word) in
        [("subfolder/src", "."), ("subfolder", "../subfolder/src"), ("", "subfolder/src")]
    {
        run(dir, word).passes(&["2 of 2"]);
    }
}

#[test]
fn a_folder_means_the_cases_in_it() {
    let workspace = Workspace::with_sum("downloaded");
    for (file, text) in [
        ("in/a.txt", "1 1"),
        ("out/a.txt", "2"),
        ("in/b.txt", "2 2"),
        ("out/b.txt", "5"),
        ("notes.txt", ""),
    ] {
        workspace.write(&format!("dl/{file}"), text);
    }
    let whole = workspace.on_problem("test", &["dl"]).fails(&["no such name: dl/notes.txt\n"]);
    assert_eq!(whole.verdicts(), "dl/in/a.txt=AC dl/in/b.txt=WA");
    workspace.copy("dl", "downloaded/dl");
    for word in ["../dl/in/", "./dl/in"] {
        let name = word.trim_end_matches('/');
        let verdicts = workspace.run_in("downloaded", "test", &[word]).verdicts();
        assert_eq!(verdicts, format!("{name}/a.txt=AC {name}/b.txt=WA"));
    }
    workspace.on_problem("test", &["spare"]).refuses(&["that folder has none"]);
}

#[test]
fn a_path_in_a_report_can_be_opened_from_the_working_directory() {
    let workspace = Workspace::with_sum("opened");
    let long = format!("1 2{}", "\n".repeat(100));
    workspace.case("long", &long, "4");
    workspace.write("dl/b.in", &long);
    workspace.write("dl/b.out", "4");
    for (dir, word, path) in [
        ("opened/src", "../../dl/b.in", "../../dl/b.in"),
        ("opened", "long", "../testdata/opened/long.in"),
        ("testdata/opened", "long", "long.in"),
    ] {
        workspace.run_in(dir, "test", &[word]).fails(&[&format!("the start of the input {path}:")]);
    }
    let from_the_root = "the start of the input testdata/opened/long.in:";
    workspace.on_problem("test", &[]).fails(&[from_the_root]);
    workspace.cargo_test().fails(&[from_the_root]);
    let typed = std::fs::File::open(workspace.root.join("dl/b.in")).unwrap();
    let mut save = workspace.script("test", &["--save", "mine"]);
    Outcome::of(save.stdin(typed).current_dir(workspace.root.join("opened")))
        .passes(&["Saved ../testdata/opened/mine.in"]);
}

#[test]
fn a_mistyped_name_gets_the_names_that_contain_it() {
    let workspace = Workspace::with_sum("cf1900a");
    workspace.run("new", &["cf1900b", "abc300_a"]).passes(&[]);
    workspace.run("test", &["CF19"]).refuses(&["did you mean cf1900a, cf1900b?\n"]);
    workspace.case("edge", "1 1", "2");
    workspace.on_problem("test", &["Sample"]).refuses(&["did you mean sample-1?\n"]);
}
