//! Checks the submission against the reference on every maze of up to 12 tiles with
//! pink corners, and on random mazes up to 1000 x 1000.

#[allow(dead_code)]
#[path = "usaco_dream_generator.rs"]
mod generator;
#[allow(dead_code)]
#[path = "usaco_dream_reference.rs"]
mod reference;
#[allow(dead_code)]
#[path = "../src/main.rs"]
mod solution;

use cp_tools::examples::on_all_cores;
use cp_tools::Rng;

const MAX_TILES: usize = 12;
/// The generator's size, and how many mazes of it to check.
const RANDOM_ROUNDS: [(usize, u64); 4] = [(12, 2_000_000), (40, 200_000), (999, 1000), (1000, 200)];

fn agrees(input: &str) -> bool {
    solution::answer(input.as_bytes()).ok() == Some(reference::answer(input).expect("a valid maze"))
}

/// The maze whose inner tiles are the base-5 digits of `number`.
fn numbered_maze(rows: usize, columns: usize, mut number: u64) -> String {
    let mut input = format!("{rows} {columns}\n1");
    for _ in 2..rows * columns {
        input.extend([' ', char::from(b'0' + (number % 5) as u8)]);
        number /= 5;
    }
    input + if rows * columns > 1 { " 1" } else { "" }
}

fn main() {
    let mut total = 0;
    for rows in 1..=MAX_TILES {
        for columns in 1..=MAX_TILES / rows {
            let count = 5_u64.pow((rows * columns).saturating_sub(2) as u32);
            let checked = on_all_cores(count, |numbers| {
                let mazes = numbers.map(|number| numbered_maze(rows, columns, number));
                mazes.inspect(|input| assert!(agrees(input), "they differ on\n{input}")).count()
            });
            total += checked.iter().sum::<usize>();
        }
    }
    println!("{total} mazes of up to {MAX_TILES} tiles agree");
    for (size, count) in RANDOM_ROUNDS {
        on_all_cores(count, |seeds| {
            for seed in seeds {
                let input = generator::random(&mut Rng::new(seed), size);
                assert!(agrees(&input), "they differ on the generator's seed {seed}, size {size}");
            }
        });
        println!("{count} random mazes of size {size} agree");
    }
}
