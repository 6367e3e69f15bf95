//! Bessie's Dream played literally: a breadth-first search over place, last move and
//! smell. Shares nothing with the submission.

use std::collections::VecDeque;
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

#[derive(Clone, Copy, PartialEq)]
struct Bessie {
    row: usize,
    column: usize,
    /// An index into `MOVES`.
    last_move: usize,
    smells: bool,
}

/// As if she had come up against the top edge, so that she is not sliding.
const START: Bessie = Bessie { row: 0, column: 0, last_move: 0, smells: false };

/// Her last move and her smell as one number, from 0 to 7.
fn condition(bessie: Bessie) -> usize {
    2 * bessie.last_move + usize::from(bessie.smells)
}

/// For each row, column and condition: the condition in which she was one move earlier.
type Trail = Vec<Vec<[u8; 8]>>;
const UNSEEN: u8 = u8::MAX;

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

/// The moves of a shortest walk from the start to the goal, as indexes into `MOVES`.
fn best_walk(maze: &Maze) -> Option<Vec<usize>> {
    let (rows, columns) = (maze.len(), maze[0].len());
    let mut trail: Trail = vec![vec![[UNSEEN; 8]; columns]; rows];
    let mut queue = VecDeque::from([START]);
    while let Some(bessie) = queue.pop_front() {
        if (bessie.row, bessie.column) == (rows - 1, columns - 1) {
            return Some(trace_back(&trail, bessie));
        }
        let on_purple = maze[bessie.row][bessie.column] == Purple;
        let slides = on_purple && step(maze, bessie, bessie.last_move).is_some();
        let choices = (0..4).filter(|&choice| !slides || choice == bessie.last_move);
        for next in choices.filter_map(|choice| step(maze, bessie, choice)) {
            let earlier = &mut trail[next.row][next.column][condition(next)];
            if *earlier == UNSEEN {
                *earlier = condition(bessie) as u8;
                queue.push_back(next);
            }
        }
    }
    None
}

/// The moves that brought her here from the start, in order.
fn trace_back(trail: &Trail, mut bessie: Bessie) -> Vec<usize> {
    let mut moves = Vec::new();
    while bessie != START {
        moves.push(bessie.last_move);
        let (down, right, _) = MOVES[bessie.last_move];
        let earlier = usize::from(trail[bessie.row][bessie.column][condition(bessie)]);
        bessie = Bessie {
            row: bessie.row.wrapping_add_signed(-down),
            column: bessie.column.wrapping_add_signed(-right),
            last_move: earlier / 2,
            smells: earlier % 2 == 1,
        };
    }
    moves.reverse();
    moves
}

pub fn answer(input: &str) -> Result<String, String> {
    Ok(best_walk(&parse(input)?).map_or("-1\n".into(), |walk| format!("{}\n", walk.len())))
}

/// The maze, each tile followed by the moves that leave it, in order.
pub fn explain(input: &str) -> Result<String, String> {
    let maze = parse(input)?;
    let walk = best_walk(&maze);
    let label = |tile: &Tile| (*tile as u8).to_string();
    let mut cells: Vec<Vec<String>> =
        maze.iter().map(|row| row.iter().map(label).collect()).collect();
    let mut bessie = START;
    for &choice in walk.iter().flatten() {
        cells[bessie.row][bessie.column].push(MOVES[choice].2);
        bessie = step(&maze, bessie, choice).expect("the search made this move");
    }
    let mut text = match walk {
        Some(moves) => format!("moves: {}\n", moves.len()),
        None => "moves: -1 (no route)\n".into(),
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
