//! `new.sh --listen`, over real loopback connections.

use crate::workspace::{Outcome, Workspace, SUM};
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, ChildStderr, Command, Stdio};

const EXTENSION: &str = "Origin: chrome-extension://abc\r\n";

struct Listener {
    script: Child,
    stderr: BufReader<ChildStderr>,
    port: u16,
}

impl Listener {
    fn start(workspace: &Workspace) -> Self {
        Listener::spawn(&mut workspace.script("new", &["--listen", "--port", "0"]))
    }

    fn spawn(command: &mut Command) -> Self {
        let mut script = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stderr, mut line) = (BufReader::new(script.stderr.take().unwrap()), String::new());
        stderr.read_line(&mut line).unwrap();
        let port = line.strip_prefix("Listening on port ").unwrap().split(';').next().unwrap();
        Listener { script, stderr, port: port.parse().unwrap() }
    }

    /// Keeps the connection open, as a browser does.
    fn send(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn post(&self, headers: &str, body: &str) -> String {
        status(self.send(&format!(
            "POST / HTTP/1.1\r\n{headers}content-length: {}\r\n\r\n{body}",
            body.len()
        )))
    }

    fn finish(self) -> (bool, String) {
        let output = self.script.wait_with_output().unwrap();
        (
            output.status.success(),
            String::from_utf8(output.stdout).unwrap() + &io::read_to_string(self.stderr).unwrap(),
        )
    }
}

fn status(stream: TcpStream) -> String {
    BufReader::new(stream).lines().next().unwrap().unwrap()[9..12].into()
}

fn problem(batch_size: usize, fields: &str) -> String {
    format!(
        r#"{{{fields},"timeLimit":1500,"memoryLimit":64,"batch":{{"id":"x","size":{batch_size}}},
        "tests":[{{"input":"1 2\n","output":"3\n"}},{{"input":"é\n","output":""}}]}}"#
    )
}

#[test]
fn a_contest_arrives_whole() {
    let workspace = Workspace::new("contest");
    let listener = Listener::start(&workspace);
    for fields in [
        r#""name":"A. Sum","url":"https://codeforces.com/contest/1900/problem/A""#,
        r#""name":"Cows","input":{"type":"file","fileName":"c\"ow.in"},"output":{"type":"file","fileName":"../cow.out"}"#,
        r#""name":"Guess","interactive":true"#,
        r#""name":"../x\"]\n*/ {{url}} \u202e 😀","timeLimit":null"#,
        r#""name":"Contest","url":"https://example.org/a""#,
        r#""name":"Contest","url":"https://example.org/b""#,
    ] {
        assert_eq!(listener.post(EXTENSION, &problem(6, fields)), "200");
    }
    let (success, said) = listener.finish();
    for phrase in [
        "Created cf1900a with 2 samples",
        "cows: the page gave no usable output-file",
        "Created guess, which is interactive",
        "x_url: the page gave no usable time-limit",
        "Created contest_2",
        "Not created: contest already exists",
    ] {
        assert!(!success && said.contains(phrase), "no {phrase:?} in {said}");
    }
    let settings = "site = \"codeforces\"\ntime-limit = 1.5\nmemory-limit = 64\n";
    assert!(workspace.read("cf1900a/Cargo.toml").contains(settings));
    assert!(workspace.read("cf1900a/README.md").starts_with("# A. Sum\n\nhttps://codeforces.com/"));
    assert_eq!(workspace.read("testdata/cf1900a/sample-2.in"), "é\n");
    assert!(workspace.read("cows/Cargo.toml").contains("input-file = \"c\\\"ow.in\"\n"));
    assert!(workspace.read("guess/README.md").contains("\n    1 2\n"));
    workspace.run("test", &["contest"]).refuses(&["no cases"]);
    workspace.run("test", &["x_url"]).fails(&["2 of 2 cases failed"]);
}

/// What the script says of a contest.
fn import(workspace: &Workspace, problems: &[&str]) -> String {
    let listener = Listener::start(workspace);
    for fields in problems {
        assert_eq!(listener.post(EXTENSION, &problem(problems.len(), fields)), "200");
    }
    listener.finish().1
}

#[test]
fn an_input_that_is_named_by_a_pattern_is_read_from_standard_input() {
    let workspace = Workspace::empty("patterned");
    let fields = r#""name":"Cup","input":{"type":"regex","pattern":"cup_.*input[.]txt"},
        "output":{"type":"file","fileName":"cup_output.txt"}"#;
    let said = import(&workspace, &[fields]);
    assert!(
        said.contains("\"cup_.*input[.]txt\", so input-file and output-file are left out"),
        "{said}"
    );
    workspace.write("cup/src/main.rs", SUM);
    workspace.run("test", &["cup", "1"]).passes(&["1 of 1"]);

    workspace.write("cup/INPUT", "20 22");
    let mut shell = workspace.command("bash");
    shell.args(["-c", said.split('`').nth(1).unwrap()]).current_dir(workspace.root.join("cup"));
    Outcome::of(&mut shell).passes(&[]);
    assert_eq!(workspace.read("cup/OUTPUT"), "42\n");
}

#[test]
fn an_interactive_problem_stays_known_as_one() {
    let workspace = Workspace::empty("remembered");
    import(&workspace, &[r#""name":"Guess","interactive":true"#]);
    workspace.write("guess/src/main.rs", "fn main() {}");
    workspace.run("test", &["guess"]).refuses(&["guess is interactive, so flush"]);
    workspace.run("bundle", &["guess"]).passes(&["guess is interactive, so flush", "untested"]);
}

#[cfg(unix)]
#[test]
fn an_interactive_import_can_talk_to_a_judge_at_once_and_has_its_edition() {
    let workspace = Workspace::empty("asking");
    let link = "https://atcoder.jp/contests/a/tasks/asking";
    import(&workspace, &[&format!(r#""name":"A","url":"{link}","interactive":true"#)]);
    assert!(workspace.read("asking/Cargo.toml").contains("\nedition = \"2024\""));
    workspace.settings("interactor = 'judge.sh'");
    workspace.shell_script("asking/judge.sh", "echo 7; read question; echo 3; read answer");
    workspace.case("1", "", "");
    workspace.on_problem("test", &["--debug"]).passes(&["solution:   ? 7\n    interactor: 3\n"]);
}

#[cfg(unix)]
#[test]
fn with_stay_it_goes_on_after_a_problem_and_after_a_refusal() {
    use std::os::unix::process::CommandExt;
    let workspace = Workspace::empty("staying");
    workspace.run("new", &["a", "--stay"]).refuses(&["--stay goes with --listen"]);
    let mut script = workspace.script("new", &["--listen", "--stay", "--port", "0"]);
    let mut listener = Listener::spawn(script.process_group(0));
    for name in ["First", "First", "Second"] {
        assert_eq!(listener.post(EXTENSION, &problem(1, &format!(r#""name":"{name}""#))), "200");
        let mut lines = (&mut listener.stderr).lines();
        assert!(lines.any(|line| line.unwrap().starts_with("Still listening")));
    }
    let stop = format!("kill -s TERM -- -{}", listener.script.id());
    workspace.command("sh").args(["-c", &stop]).status().unwrap();
    assert_eq!(listener.finish().1.matches("Created ").count(), 2);
}

#[test]
fn a_local_template_gets_the_title_and_the_link() {
    let workspace = Workspace::empty("titled");
    workspace.write("scripts/template.local/src/main.rs", "// {{title}}, {{url}}");
    import(&workspace, &[r#""name":"A.\nSum","url":"https://example.org/a""#]);
    assert_eq!(workspace.read("a_sum/src/main.rs"), "// A. Sum, https://example.org/a");
    workspace.run("new", &["typed"]).passes(&[]);
    assert_eq!(workspace.read("typed/src/main.rs"), "// typed, Link: not given.");
}

#[test]
fn the_samples_or_the_extension_tell_of_a_count_of_tests() {
    let workspace = Workspace::empty("counting_tests");
    workspace.write("scripts/template.local/mine.txt", "{{count_of_tests}}");
    let sample =
        r#""tests":[{"input":"2\n1\n5\n1\n6\n","output":"unsolved: [5]\nunsolved: [6]\n"}]"#;
    let problems = [
        format!(r#""name":"Sampled",{sample}"#),
        r#""name":"Told","testType":"multiNumber","interactive":true"#.into(),
        r#""name":"Single","testType":"single""#.into(),
        r#""name":"Bare","tests":[]"#.into(),
        format!(r#""name":"Talk","interactive":true,{sample}"#),
    ];
    import(&workspace, &problems.each_ref().map(String::as_str));
    let many = "input! { tests: usize } // For one test, replace this line with: let tests = 1;";
    let one = "let tests = 1; // For many tests, replace this line with: input! { tests: usize }";
    for (name, line) in
        [("sampled", many), ("told", many), ("single", one), ("bare", one), ("talk", one)]
    {
        assert_eq!(workspace.read(&format!("{name}/mine.txt")), line, "{name}");
        assert!(workspace.read(&format!("{name}/src/main.rs")).contains(line), "{name}");
    }
    assert_eq!(workspace.run("test", &["sampled"]).passes(&["1 of 1"]).stderr, "");
}

#[test]
fn local_templates_follow_for_the_site_and_then_for_an_interactive_problem() {
    let workspace = Workspace::empty("layered");
    for ending in ["", ".atcoder", ".interactive"] {
        workspace.write(&format!("scripts/template.local{ending}/src/main.rs"), ending);
    }
    let problems = [
        r#""name":"A","url":"https://codeforces.com/contest/1/problem/A""#,
        r#""name":"A","url":"https://atcoder.jp/contests/abc1/tasks/abc1_a""#,
        r#""name":"B","url":"https://atcoder.jp/contests/abc1/tasks/abc1_b","interactive":true"#,
    ];
    import(&workspace, &problems);
    let mains = ["cf1a", "abc1_a", "abc1_b"].map(|it| workspace.read(&format!("{it}/src/main.rs")));
    assert_eq!(mains, ["", ".atcoder", ".interactive"]);
}

#[test]
fn only_the_same_problem_is_refused_as_there_already() {
    let said = import(
        &Workspace::empty("colliding"),
        &[
            r#""name":"A. Sum","url":"https://codeforces.com/contest/1/problems""#,
            r#""name":"A. Sum","url":"https://codeforces.com/problemset/problem/1/A""#,
            r#""name":"Other","url":"https://open.kattis.com/problems/cf1a""#,
            r#""name":"A+B","url":"https://example.org/all""#,
            r#""name":"A/B","url":"https://example.org/all""#,
        ],
    );
    let created = said.lines().filter_map(|line| line.strip_prefix("Created ")?.split(' ').next());
    assert_eq!(Vec::from_iter(created), ["cf1a", "cf1a_2", "a_b", "a_b_2"]);
    assert!(said.contains("Not created: cf1a already exists"), "{said}");
    assert!(said.contains("a_b_2: it has a number because a_b already exists"), "{said}");
}

#[test]
fn the_samples_join_the_cases_that_a_deleted_problem_has_left() {
    let workspace = Workspace::empty("again_sent");
    workspace.case("sample-1", "1 2\n", "3\n");
    workspace.case("sample-2", "mine", "mine");
    let said = import(&workspace, &[r#""name":"Again sent""#]);
    assert!(said.contains("again_sent takes over the cases"), "{said}");
    let input = |case| workspace.read(&format!("testdata/again_sent/{case}.in"));
    assert_eq!(["sample-2", "sample-2-2"].map(input), ["mine", "é\n"]);
    assert!(!workspace.root.join("testdata/again_sent/sample-1-2.in").exists());
}

#[test]
fn a_memory_limit_that_no_program_meets_is_not_stored() {
    let workspace = Workspace::empty("tiny");
    let said =
        import(&workspace, &[r#""name":"A","memoryLimit":3"#, r#""name":"B","memoryLimit":4"#]);
    assert!(said.contains("a: the page gave no usable memory-limit"), "{said}");
    assert!(!workspace.read("a/Cargo.toml").contains("\nmemory-limit"));
    assert!(workspace.read("b/Cargo.toml").contains("\nmemory-limit = 4\n"));
}

#[test]
fn a_bad_request_creates_nothing_and_the_wait_goes_on() {
    let workspace = Workspace::empty("guarded");
    let listener = Listener::start(&workspace);
    let stalled = listener.send("POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n{");
    for origin in ["https://example.org", "http://localhost:8000", "null"] {
        assert_eq!(
            listener.post(&format!("Origin: {origin}\r\n"), &problem(1, r#""name":"page""#)),
            "403"
        );
    }
    for body in ["", "{", "[]", r#"{"name":"a","tests":[{}]}"#, &"[".repeat(100_000)] {
        assert_eq!(listener.post(EXTENSION, body), "400");
    }
    assert_eq!(listener.post(&format!("Cookie: {}\r\n", "x".repeat(100_000)), "{}"), "400");
    assert_eq!(status(listener.send("GET / HTTP/1.1\r\n\r\n")), "400");
    assert_eq!(
        status(listener.send("POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n")),
        "413"
    );
    assert_eq!(status(stalled), "408");
    assert!(!workspace.root.join("testdata").exists());
    assert_eq!(listener.post("", &problem(1, r#""name":"Test""#)), "200");
    let (success, said) = listener.finish();
    assert!(
        success
            && said.contains("Created test_problem")
            && said.contains("its Origin is a web page"),
        "{said}"
    );
}

#[test]
fn a_port_in_use_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let workspace = Workspace::empty("crowded");
    workspace
        .run("new", &["--listen", "--port", &port])
        .refuses(&[&format!("cannot listen on port {port}")]);
}
