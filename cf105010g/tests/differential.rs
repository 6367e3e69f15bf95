//! The submission against the naive reference, on seeded inputs.

#[allow(dead_code)]
#[path = "../examples/cf105010g_generator.rs"]
mod generator;
#[allow(dead_code)]
#[path = "../examples/cf105010g_reference.rs"]
mod reference;
#[allow(dead_code)]
#[path = "../src/main.rs"]
mod solution;

use cp_tools::Rng;

#[test]
fn the_reference_confirms_every_stored_answer() {
    cp_tools::testing::check_stored_answers(env!("CARGO_MANIFEST_DIR"), reference::answer);
}

fn assert_agree(input: &str) {
    let moves = solution::solve(solution::parse(input.as_bytes()).unwrap());
    assert_eq!(format!("{moves}\n"), reference::answer(input).unwrap(), "on\n{input}");
}

#[test]
fn random_boards() {
    for seed in 0..500 {
        assert_agree(&generator::random(&mut Rng::new(seed), 1 + seed as usize % 22));
    }
}

#[test]
fn the_slowest_board() {
    assert_agree(&generator::worst()[0].1);
}

#[test]
fn explain_marks_each_move() {
    let drawing = "moves: 2\n B  B  |  .  .\n[W][W] | [B][B]\n B  B  | [B][B]\n";
    assert_eq!(reference::explain("3 2 BB WW BB").unwrap(), drawing);
}
