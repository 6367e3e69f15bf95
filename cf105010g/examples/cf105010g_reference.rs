//! Grid Crash played literally: a grid of letters, and a breadth-first search over
//! every position. Shares nothing with the submission.

use std::collections::{HashMap, VecDeque};
use std::process::ExitCode;

const EMPTY: char = '.';

/// Rows from the top.
type Grid = Vec<Vec<char>>;
/// The rows and columns of its cells.
type Region = Vec<(usize, usize)>;

fn parse(input: &str) -> Result<Grid, String> {
    let mut words = input.split_whitespace();
    let mut side = || words.next()?.parse().ok().filter(|side: &usize| (1..=5).contains(side));
    let (rows, columns) = side().zip(side()).ok_or("expected two sizes from 1 to 5")?;
    let cells: Vec<char> = words.flat_map(str::chars).map(|c| c.to_ascii_uppercase()).collect();
    if cells.len() != rows * columns || !cells.iter().all(|&cell| "BW.".contains(cell)) {
        return Err(format!("expected {rows} rows of {columns} letters B or W"));
    }
    Ok(cells.chunks(columns).map(<[char]>::to_vec).collect())
}

fn settle(grid: &Grid) -> Grid {
    let mut settled = vec![vec![EMPTY; grid[0].len()]; grid.len()];
    let stack =
        |column: usize| grid.iter().rev().map(move |row| row[column]).filter(|&c| c != EMPTY);
    let used_columns = (0..grid[0].len()).filter(|&column| stack(column).count() > 0);
    for (new_column, column) in used_columns.enumerate() {
        for (row, cell) in settled.iter_mut().rev().zip(stack(column)) {
            row[new_column] = cell;
        }
    }
    settled
}

/// Empties the region at a cell, and lists what it emptied.
fn lift(grid: &mut Grid, (row, column): (usize, usize), colour: char, region: &mut Region) {
    if grid.get(row).and_then(|cells| cells.get(column)) == Some(&colour) {
        grid[row][column] = EMPTY;
        region.push((row, column));
        let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
        for next in [(up, column), (row + 1, column), (row, left), (row, column + 1)] {
            lift(grid, next, colour, region);
        }
    }
}

/// Each move: the region it removes and the position it leaves.
fn moves(grid: &Grid) -> Vec<(Region, Grid)> {
    let mut moves: Vec<(Region, Grid)> = Vec::new();
    for (row, cells) in grid.iter().enumerate() {
        for (column, &colour) in cells.iter().enumerate() {
            let cell = (row, column);
            if colour != EMPTY && !moves.iter().any(|(region, _)| region.contains(&cell)) {
                let (mut rest, mut region) = (grid.clone(), Region::new());
                lift(&mut rest, cell, colour, &mut region);
                moves.push((region, settle(&rest)));
            }
        }
    }
    moves
}

/// Each position of a shortest play, with the region removed from it.
fn best_play(input: &str) -> Result<Vec<(Grid, Region)>, String> {
    let start = settle(&parse(input)?);
    let empty = vec![vec![EMPTY; start[0].len()]; start.len()];
    let mut came_from = HashMap::from([(start.clone(), None)]);
    let mut queue = VecDeque::from([start]);
    while !came_from.contains_key(&empty) {
        let grid = queue.pop_front().ok_or("the board cannot be emptied")?;
        for (region, next) in moves(&grid) {
            came_from.entry(next.clone()).or_insert_with(|| {
                queue.push_back(next);
                Some((grid.clone(), region))
            });
        }
    }
    let previous = |(grid, _): &(Grid, Region)| came_from[grid].clone();
    let mut play: Vec<_> = std::iter::successors(came_from[&empty].clone(), previous).collect();
    play.reverse();
    Ok(play)
}

pub fn answer(input: &str) -> Result<String, String> {
    Ok(format!("{}\n", best_play(input)?.len()))
}

/// The boards side by side, each with the region about to go in brackets.
pub fn explain(input: &str) -> Result<String, String> {
    let play = best_play(input)?;
    let mut text = format!("moves: {}\n", play.len());
    for row in 0..play.first().map_or(0, |(grid, _)| grid.len()) {
        let draw = |(grid, region): &(Grid, Region)| -> String {
            let chosen = |column| region.contains(&(row, column));
            let cell =
                |(column, c)| if chosen(column) { format!("[{c}]") } else { format!(" {c} ") };
            grid[row].iter().enumerate().map(cell).collect()
        };
        text += play.iter().map(draw).collect::<Vec<_>>().join(" | ").trim_end();
        text += "\n";
    }
    Ok(text)
}

fn main() -> ExitCode {
    cp_tools::examples::reference(answer, explain)
}
