//! Checks the submission on every valid input against a table of optimal values.
//! The table tries every move of every position, with no bound and no shortcut.

#[allow(dead_code)]
#[path = "../src/main.rs"]
mod solution;

use std::hint::black_box;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A column's colours from the bottom up in its low bits, under a leading 1.
type Column = u8;
type Position = [Column; 5];

const EMPTY: Column = 1;
/// Boards this slow are timed again, to tell them from those that were interrupted.
const SLOW: Duration = Duration::from_micros(30);

struct Table {
    /// The value of each position met so far; 0 where it is not known yet.
    values: Vec<AtomicU8>,
    /// What is left of a column when the cells in a mask are taken out.
    remainder: [[Column; 32]; 64],
}

fn height(column: Column) -> usize {
    7 - column.leading_zeros() as usize
}

/// Moves the cells of a region from `unseen` to `region`, a mask for each column.
fn collect(position: &Position, x: usize, y: usize, unseen: &mut [u8; 5], region: &mut [u8; 5]) {
    unseen[x] ^= 1 << y;
    region[x] |= 1 << y;
    for (i, j) in [(x, y + 1), (x + 1, y), (x, y.wrapping_sub(1)), (x.wrapping_sub(1), y)] {
        if i < 5
            && j < 5
            && (unseen[i] >> j) & 1 == 1
            && (position[i] >> j) & 1 == (position[x] >> y) & 1
        {
            collect(position, i, j, unseen, region);
        }
    }
}

impl Table {
    fn new() -> Self {
        let remainder = |column: usize, mask: usize| {
            let kept = (0..height(column.max(1) as u8)).rev().filter(|y| (mask >> y) & 1 == 0);
            kept.fold(EMPTY, |rest, y| (rest << 1) | ((column >> y) & 1) as u8)
        };
        Table {
            values: (0..1 << 30).map(|_| AtomicU8::new(0)).collect(),
            remainder: std::array::from_fn(|c| std::array::from_fn(|mask| remainder(c, mask))),
        }
    }

    fn value(&self, position: Position) -> u8 {
        let slot = &self.values[position.iter().fold(0, |index, &c| index * 64 + c as usize)];
        if slot.load(Relaxed) != 0 || position[0] == EMPTY {
            return slot.load(Relaxed);
        }
        let mut unseen: [u8; 5] = position.map(|column| (1 << height(column)) - 1);
        let mut best = u8::MAX;
        while let Some(x) = unseen.iter().position(|&cells| cells != 0) {
            let mut region = [0; 5];
            collect(&position, x, unseen[x].trailing_zeros() as usize, &mut unseen, &mut region);
            let left = (0..5).map(|x| self.remainder[position[x] as usize][region[x] as usize]);
            let mut next = [EMPTY; 5];
            next.iter_mut().zip(left.filter(|&c| c != EMPTY)).for_each(|(to, c)| *to = c);
            best = best.min(1 + self.value(next));
        }
        slot.store(best, Relaxed);
        best
    }
}

/// The board whose cells are the bits of `number`, as a position and as an input.
fn board(rows: usize, columns: usize, number: u64) -> (Position, String) {
    let (mut position, mut input) = ([EMPTY; 5], format!("{rows} {columns}"));
    for row in 0..rows {
        input.push('\n');
        for (x, column) in position[..columns].iter_mut().enumerate() {
            let colour = (number >> (row * columns + x)) as u8 & 1;
            *column = (*column << 1) | colour;
            input.push(['B', 'W'][usize::from(colour)]);
        }
    }
    (position, input)
}

fn solve_and_time(input: &str) -> (u32, Duration) {
    let board = solution::parse(input.as_bytes()).expect("the board is valid");
    let start = Instant::now();
    (black_box(solution::solve(black_box(board))), start.elapsed())
}

fn main() {
    let table = Table::new();
    let (mut census, mut slow) = ([0_u64; 26], Vec::new());
    for (rows, columns) in (1..=5).flat_map(|rows| (1..=5).map(move |columns| (rows, columns))) {
        let shares = cp_tools::examples::on_all_cores(1 << (rows * columns), |numbers| {
            let (mut census, mut slow) = ([0; 26], Vec::new());
            for (position, input) in numbers.map(|number| board(rows, columns, number)) {
                let (moves, time) = solve_and_time(&input);
                assert_eq!(moves, table.value(position).into(), "submission and table on\n{input}");
                census[moves as usize] += 1;
                slow.extend((time > SLOW).then_some(input));
            }
            (census, slow)
        });
        for (counts, inputs) in shares {
            census.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
            slow.extend(inputs);
        }
    }
    println!("{} inputs agree", census.iter().sum::<u64>());
    for (moves, count) in census.iter().enumerate().filter(|(_, &count)| count > 0) {
        println!("{moves} moves: {count}");
    }
    slow.sort_by_cached_key(|input| (0..9).map(|_| solve_and_time(input).1).min());
    for input in slow.iter().rev().take(5) {
        println!("slow: {}", input.replace('\n', " "));
    }
}
