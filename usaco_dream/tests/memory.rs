//! The memory of the reference and of the submission. These tests have a process of their own, as
//! the first reads the peak of that.
#![cfg(target_os = "linux")]

#[allow(dead_code)]
#[path = "../examples/usaco_dream_generator.rs"]
mod generator;
#[allow(dead_code)]
#[path = "../examples/usaco_dream_reference.rs"]
mod reference;

/// With one orange tile near the start, the search reaches nearly all 8 million states.
#[test]
fn the_plain_search_needs_under_half_of_the_limit() {
    let input = format!("1000 1000\n1 1 2{}", " 1".repeat(1000 * 1000 - 3));
    assert_eq!(reference::answer(&input).unwrap(), "1998\n");

    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    assert!(peak.parse::<usize>().unwrap() < 128 << 10, "{peak} KiB");
}

/// On this maze the most walks wait at once. A wall encloses the goal, so every one is followed.
#[test]
fn the_submission_needs_under_4_mib_of_data() {
    let mut maze = generator::crowd(1000);
    (maze[999][998], maze[998][999]) = (0, 0);
    assert_cmd::Command::new("sh")
        .args(["-c", "ulimit -d 4096 && exec \"$0\"", env!("CARGO_BIN_EXE_usaco_dream")])
        .env_remove("RUST_BACKTRACE")
        .write_stdin(generator::to_input(maze))
        .assert()
        .success()
        .stdout("-1\n");
}
