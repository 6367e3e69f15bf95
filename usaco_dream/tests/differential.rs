//! The submission against the naive reference, on seeded inputs.

#[allow(dead_code)]
#[path = "../examples/usaco_dream_generator.rs"]
mod generator;
#[allow(dead_code)]
#[path = "../examples/usaco_dream_reference.rs"]
mod reference;
#[allow(dead_code)]
#[path = "../src/main.rs"]
mod solution;

use cp_tools::Rng;

#[test]
fn the_reference_confirms_every_stored_answer() {
    cp_tools::testing::check_stored_answers(env!("CARGO_MANIFEST_DIR"), reference::answer);
}

fn agrees(input: &str) -> bool {
    solution::answer(input.as_bytes()).unwrap() == reference::answer(input).unwrap()
}

#[test]
fn random_mazes() {
    for seed in 0..20_000 {
        let input = generator::random(&mut Rng::new(seed), 1 + seed as usize % 24);
        assert!(agrees(&input), "they differ on\n{input}");
    }
}

#[test]
fn corners_of_any_colour() {
    let mut rng = Rng::new(1);
    for _ in 0..50_000 {
        let (rows, columns) = (rng.range(1..=5), rng.range(1..=5));
        let tiles = Vec::from_iter((0..rows * columns).map(|_| rng.range(0..=4).to_string()));
        let input = format!("{rows} {columns}\n{}", tiles.join(" "));
        assert!(agrees(&input), "they differ on\n{input}");
    }
}

/// Random mazes seldom leave one walk alone for long.
#[test]
fn corridors_and_staircases_across_every_64th_column() {
    let mut rng = Rng::new(1);
    for columns in (64..=1000).step_by(64).flat_map(|edge| edge - 1..=edge + 2).chain([1000]) {
        let rows = rng.range(5..=9);
        let down = generator::transposed(&generator::serpentine(columns, rows));
        for plan in
            [generator::serpentine(rows, columns), generator::staircase(rows, columns), down]
        {
            for weights in [[0, 1, 0, 0, 0], [0, 20, 1, 0, 20], [0, 50, 50, 5, 1]] {
                let input = generator::to_input(generator::recoloured(&plan, &mut rng, &weights));
                assert!(agrees(&input), "they differ on\n{input}");
            }
        }
    }
}

#[test]
fn largest_mazes() {
    for (name, input) in generator::worst() {
        assert!(agrees(&input), "they differ on the generator's worst case {name}");
    }
}

#[test]
fn explain_draws_the_route() {
    let drawing = "moves: 5\n1>v 2<\n3v  0\n1>  1\n";
    assert_eq!(reference::explain("3 2  1 2  3 0  1 1").unwrap(), drawing);
}
