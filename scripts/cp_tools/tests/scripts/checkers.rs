//! Problems whose verdict comes from a checker or an interactor.

use crate::workspace::{Outcome, Workspace};

const ECHO: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";

/// Accepts any even number.
const EVEN_CHECKER: &str = r#"fn main() {
    let output = std::fs::File::open(std::env::args().nth(2).unwrap()).unwrap();
    let number: i32 = cp_io::Scanner::new(output).read().unwrap();
    eprintln!("{number} leaves {}", number % 2);
    std::process::exit(number % 2);
}"#;

/// Doubles numbers, and misbehaves on a word.
const DOUBLER: &str = r#"fn main() {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        match &*line {
            "end" => return,
            "mute" => print!("0"),
            "crash" => panic!("on purpose"),
            "spin" => loop {},
            "lie" => println!("1"),
            number => println!("{}", 2 * number.parse::<u32>().unwrap()),
        }
    }
    panic!("the pipe closed");
}"#;

/// Says each word of the input, and expects even replies.
const ASKER: &str = r#"for word in $(cat "$1"); do
    echo "$word"
    read -r reply || exit 2
    if [ $((reply % 2)) = 1 ]; then echo sorry; echo "$reply is odd" >&2; exit 1; fi
    echo "$reply" >> "$2"
done
echo end"#;

fn echoing(name: &'static str, settings: &str) -> Workspace {
    let workspace = Workspace::new(name);
    workspace.source("main.rs", ECHO);
    workspace.settings(settings);
    workspace.write(&format!("testdata/{name}/even.in"), "4");
    workspace
}

#[test]
fn a_checker_decides_in_every_runner() {
    let workspace = echoing("checked", "checker = 'check.rs'\ngenerator = 'gen'");
    workspace.write("checked/check.rs", EVEN_CHECKER);
    for outcome in workspace.in_every_runner() {
        outcome.passes(&[]);
    }
    workspace.shell_script("checked/gen", "echo \"$1\"");
    workspace.on_problem("stress", &["--seed=6", "--runs=1"]).passes(&["are accepted"]);
    workspace.on_problem("stress", &["--seed=7", "--runs=1"]).fails(&["7 leaves 1", "stress-7.in"]);
    for outcome in workspace.in_every_runner() {
        outcome.fails(&["WA", "the checker says: 7 leaves 1"]);
    }
}

#[test]
fn a_kattis_validator_gets_its_own_arguments() {
    let workspace = echoing("kattis", "checker = 'validate'\nprotocol = 'kattis'");
    let validator = r#"said=$(cat); echo "$said for $(cat "$1")" > "$3judgemessage.txt"
        [ "$said" = "$(cat "$2")" ] && exit 42; exit 43"#;
    workspace.shell_script("kattis/validate", validator);
    workspace.case("even", "4", "only shown");
    workspace.write("testdata/kattis/even.ans", "\u{feff}4");
    workspace.case("odd", "5", "6");
    assert_eq!(workspace.on_problem("test", &[]).fails(&["5 for 5"]).verdicts(), "even=AC odd=WA");
    workspace.shell_script("kattis/validate", "exit 0");
    assert_eq!(
        workspace.on_problem("test", &[]).fails(&["status 0, which is no verdict"]).verdicts(),
        ""
    );
}

#[test]
fn a_broken_checker_gives_no_verdict() {
    let workspace = echoing("broken", "checker = 'check.rs'");
    let blames =
        |cause| assert_eq!(workspace.on_problem("test", &[]).fails(&[cause]).verdicts(), "");
    blames("the checker broken/check.rs is missing");
    workspace.write("broken/check.rs", "fn main() { typo }");
    blames("the checker broken/check.rs does not compile");
    workspace.settings("checker = 'check'");
    workspace.write("broken/check", "not executable");
    blames("the checker broken/check: cannot run");
    for (body, cause) in [
        (
            "echo jury is wrong >&2; exit 3",
            "reports its own failure\n  it said:\n    jury is wrong",
        ),
        ("exit 42", "set protocol = \"kattis\""),
        ("kill -s KILL $$", "the checker broken/check crashed"),
        ("sleep 600", "the checker broken/check timed out"),
    ] {
        workspace.shell_script("broken/check", body);
        blames(cause);
    }
}

#[test]
fn an_interactor_decides_and_the_dialogue_is_shown() {
    let workspace = Workspace::new("talk");
    workspace.source("main.rs", DOUBLER);
    workspace.settings("interactor = 'ask'\ngenerator = 'gen'");
    workspace.shell_script("talk/ask", ASKER);
    workspace.shell_script("talk/gen", "echo \"$1\" \"$2\"");
    workspace.write("testdata/talk/fine.in", "1 2 3");
    for outcome in workspace.in_every_runner() {
        outcome.passes(&[]);
    }
    workspace.on_problem("stress", &["--runs=3"]).passes(&["are accepted"]);

    workspace.settings("interactor = 'ask'\ntime-limit = 1.5");
    for word in ["crash", "lie", "mute", "spin"] {
        workspace.write(&format!("testdata/talk/{word}.in"), &format!("21 {word}"));
    }
    let dialogue =
        "solution:   42\n    interactor: lie\n    solution:   1\n    interactor: sorry\n";
    let report = workspace.on_problem("test", &[]).fails(&["1 is odd", dialogue, "on purpose"]);
    assert_eq!(report.verdicts(), "crash=RE fine=AC lie=WA mute=TLE spin=TLE");
    assert!(report.stdout.split("  spin\n").next().unwrap().contains("flush the output"));

    workspace.settings("interactor = 'ask'\nchecker = 'tokens'");
    workspace.write("testdata/talk/fine.ans", "2 4 7");
    workspace.on_problem("test", &["fine"]).fails(&["expected \"7\", got \"6\""]);
    for (body, cause) in [("exit 3", "reports its own failure"), ("sleep 600", "timed out")] {
        workspace.shell_script("talk/ask", body);
        let cause = format!("the interactor talk/ask {cause}");
        assert_eq!(workspace.on_problem("test", &["fine"]).fails(&[&cause]).verdicts(), "");
    }
}

#[test]
#[ignore = "needs python3 and g++; .ci/run includes it"]
fn helpers_in_python_and_cpp() {
    let workspace = echoing("polyglot", "checker = 'check.py'");
    workspace.write("testdata/polyglot/odd.in", "5");
    workspace
        .write("polyglot/check.py", "import sys\r\nsys.exit(int(open(sys.argv[2]).read()) % 2)");
    assert_eq!(workspace.on_problem("test", &[]).verdicts(), "even=AC odd=WA");
    for source in ["if:", "print(typo)"] {
        workspace.write("polyglot/check.py", source);
        assert_eq!(
            workspace.on_problem("test", &[]).fails(&["raised an exception"]).verdicts(),
            ""
        );
    }

    workspace.settings("checker = 'check.cpp'");
    workspace.write("polyglot/check.cpp", "#include \"status.h\"\nint main() { return STATUS; }");
    workspace.write("polyglot/status.h", "#define STATUS 0");
    workspace.on_problem("test", &[]).passes(&[]);
    Outcome::of(workspace.script("test", &["polyglot"]).env("CXX", "false")).passes(&[]);
    workspace.write("polyglot/status.h", "#define STATUS 1");
    assert_eq!(workspace.on_problem("test", &[]).verdicts(), "even=WA odd=WA");
    workspace.write("polyglot/status.h", "");
    workspace.on_problem("test", &[]).refuses(&["the checker polyglot/check.cpp does not build"]);
}
