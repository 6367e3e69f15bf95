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
fn corridors_and_staircases_up_to_the_full_width() {
    let mut rng = Rng::new(1);
    for (rows, columns) in (5..=9).flat_map(|rows| [100, 999, 1000].map(|columns| (rows, columns)))
    {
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

/// The goal lies behind a wall with one gap, so that the first round floods the maze and
/// the waiting list has to make room, and the route still needs detours.
#[test]
fn large_mazes_with_an_answer() {
    let (mut rng, mut with_an_answer) = (Rng::new(1), 0);
    for _ in 0..20 {
        let (rows, columns) = (rng.range(200..=300), rng.range(200..=300));
        let mut maze = generator::scatter(&mut rng, rows, columns, &[20, 50, 10, 10, 30]);
        maze[..3].iter_mut().for_each(|row| row[..3].fill(generator::PINK));
        for (number, row) in maze.iter_mut().enumerate() {
            let wall = if number == rows / 4 { generator::PINK } else { generator::RED };
            row[columns - 3..].copy_from_slice(&[generator::PINK, wall, generator::PINK]);
        }
        for maze in [generator::transposed(&maze), maze] {
            let input = generator::to_input(maze);
            let answer = reference::answer(&input).unwrap();
            assert_eq!(solution::answer(input.as_bytes()).unwrap(), answer, "{rows} x {columns}");
            with_an_answer += usize::from(answer != "-1\n");
        }
    }
    assert!(with_an_answer >= 36, "{with_an_answer}");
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
