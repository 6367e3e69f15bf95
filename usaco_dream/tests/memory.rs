//! The reference's peak memory. The test has this process to itself, as it reads the peak of that.
#![cfg(target_os = "linux")]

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
