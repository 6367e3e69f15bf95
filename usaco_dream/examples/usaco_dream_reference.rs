//! Bessie's Dream played literally: a breadth-first search over place, last move and
//! smell. Shares nothing with the submission.

use std::process::ExitCode;

#[derive(Clone, Copy, PartialEq)]
enum Tile {
    Red,
    Pink,
    Orange,
    Blue,
    Purple,
}
use Tile::{Blue, Orange, Pink, Purple, Red};

/// The change of row, the change of column, and how the move is drawn.
const MOVES: [(isize, isize, char); 4] = [(-1, 0, '^'), (0, 1, '>'), (1, 0, 'v'), (0, -1, '<')];

type Maze = Vec<Vec<Tile>>;

#[derive(Clone, Copy)]
struct Bessie {
    row: usize,
    column: usize,
    /// An index into `MOVES`.
    last_move: usize,
    smells: bool,
}

fn parse(input: &str) -> Result<Maze, String> {
    let mut numbers = input.split_whitespace().map(|word| word.parse::<usize>().ok());
    let mut side = || numbers.next()?.filter(|side| (1..=1000).contains(side));
    let (rows, columns) = side().zip(side()).ok_or("expected two sizes from 1 to 1000")?;
    let tile = |number: Option<usize>| [Red, Pink, Orange, Blue, Purple].get(number?).copied();
    match numbers.map(tile).collect::<Option<Vec<Tile>>>() {
        Some(tiles) if tiles.len() == rows * columns => {
            Ok(tiles.chunks(columns).map(<[Tile]>::to_vec).collect())
        }
        _ => Err(format!("expected {rows} rows of {columns} tiles from 0 to 4")),
    }
}

/// Bessie after a move, if the tile there lets her in.
fn step(maze: &Maze, bessie: Bessie, last_move: usize) -> Option<Bessie> {
    let row = bessie.row.checked_add_signed(MOVES[last_move].0)?;
    let column = bessie.column.checked_add_signed(MOVES[last_move].1)?;
    let smells = match maze.get(row)?.get(column)? {
        Red => return None,
        Blue if !bessie.smells => return None,
        Pink | Blue => bessie.smells,
        Orange => true,
        Purple => false,
    };
    Some(Bessie { row, column, last_move, smells })
}

/// Where she is along a shortest walk, from the start to the goal.
fn best_walk(maze: &Maze) -> Option<Vec<Bessie>> {
    let (rows, columns) = (maze.len(), maze[0].len());
    let key =
        |b: Bessie| ((b.row * columns + b.column) * 4 + b.last_move) * 2 + usize::from(b.smells);
    let mut seen = vec![false; rows * columns * 8];
    // As if she had come up against the top edge, so that she is not sliding.
    let start = Bessie { row: 0, column: 0, last_move: 0, smells: false };
    // The queue, never emptied: each state with the index of the one before it.
    let mut trail: Vec<(Bessie, Option<usize>)> = vec![(start, None)];
    let mut index = 0;
    while let Some(&(bessie, _)) = trail.get(index) {
        if (bessie.row, bessie.column) == (rows - 1, columns - 1) {
            let back = std::iter::successors(Some(index), |&index| trail[index].1);
            let mut walk: Vec<Bessie> = back.map(|index| trail[index].0).collect();
            walk.reverse();
            return Some(walk);
        }
        let on_purple = maze[bessie.row][bessie.column] == Purple;
        let slides = on_purple && step(maze, bessie, bessie.last_move).is_some();
        let choices = (0..4).filter(|&choice| !slides || choice == bessie.last_move);
        for next in choices.filter_map(|choice| step(maze, bessie, choice)) {
            if !std::mem::replace(&mut seen[key(next)], true) {
                trail.push((next, Some(index)));
            }
        }
        index += 1;
    }
    None
}

pub fn answer(input: &str) -> Result<String, String> {
    Ok(best_walk(&parse(input)?).map_or("-1\n".into(), |walk| format!("{}\n", walk.len() - 1)))
}

/// The maze, each tile followed by the moves that leave it, in order.
pub fn explain(input: &str) -> Result<String, String> {
    let maze = parse(input)?;
    let walk = best_walk(&maze).unwrap_or_default();
    let label = |tile: &Tile| (*tile as u8).to_string();
    let mut cells: Vec<Vec<String>> =
        maze.iter().map(|row| row.iter().map(label).collect()).collect();
    for pair in walk.windows(2) {
        cells[pair[0].row][pair[0].column].push(MOVES[pair[1].last_move].2);
    }
    let mut text = match walk.len() {
        0 => "moves: -1 (no route)\n".into(),
        places => format!("moves: {}\n", places - 1),
    };
    let width = cells.iter().flatten().map(String::len).max().unwrap_or(0) + 1;
    for row in cells {
        text +=
            row.iter().map(|cell| format!("{cell:width$}")).collect::<Vec<_>>().concat().trim_end();
        text += "\n";
    }
    Ok(text)
}

fn main() -> ExitCode {
    cp_tools::examples::reference(answer, explain)
}
