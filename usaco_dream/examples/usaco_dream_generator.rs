//! Mazes for stress tests and for the benchmark.

use cp_tools::examples::NamedInputs;
use cp_tools::Rng;
use std::process::ExitCode;

const MAX_SIDE: usize = 1000;
pub const RED: usize = 0;
pub const PINK: usize = 1;
const ORANGE: usize = 2;
const PURPLE: usize = 4;

type Maze = Vec<Vec<usize>>;
/// How common red, pink, orange, blue and purple are.
type Weights = [usize; 5];

const SCATTERED: [(&str, Weights); 8] = [
    ("open", [0, 1, 0, 0, 0]),
    ("mixed", [1, 1, 1, 1, 1]),
    ("blue", [40, 40, 2, 918, 0]),
    ("purple-25", [25, 50, 0, 0, 25]),
    ("purple-45", [15, 50, 10, 10, 70]),
    ("purple-65", [13, 3, 19, 0, 65]),
    ("purple-90", [2, 4, 2, 2, 90]),
    ("purple-99.8", [1, 1, 0, 0, 998]),
];

fn paint(rows: usize, columns: usize, mut colour: impl FnMut(usize, usize) -> usize) -> Maze {
    (0..rows).map(|row| (0..columns).map(|column| colour(row, column)).collect()).collect()
}

pub fn scatter(rng: &mut Rng, rows: usize, columns: usize, weights: &Weights) -> Maze {
    paint(rows, columns, |_, _| rng.weighted(weights))
}

/// Gives the open tiles of a plan random colours.
pub fn recoloured(plan: &Maze, rng: &mut Rng, weights: &Weights) -> Maze {
    let colour = |row: usize, column: usize| match plan[row][column] {
        RED => RED,
        _ => rng.weighted(weights),
    };
    paint(plan.len(), plan[0].len(), colour)
}

/// Every other row is a wall, but for a gap at alternate ends.
pub fn serpentine(rows: usize, columns: usize) -> Maze {
    paint(rows, columns, |row, column| {
        let gap = if row % 4 == 1 { columns - 1 } else { 0 };
        let is_wall = row % 2 == 1 && row != rows - 1 && column != gap;
        if is_wall {
            RED
        } else {
            PINK
        }
    })
}

/// One corridor that turns at every tile: every third diagonal is a wall, but for a gap
/// at alternate ends.
pub fn staircase(rows: usize, columns: usize) -> Maze {
    paint(rows, columns, |row, column| {
        let at_upper_end = row == 0 || column == columns - 1;
        let at_lower_end = column == 0 || row == rows - 1;
        match (row + column) % 6 {
            2 if !at_upper_end => RED,
            5 if !at_lower_end => RED,
            _ => PINK,
        }
    })
}

/// Twisting corridors one tile wide, dug by a random depth-first search.
fn labyrinth(rng: &mut Rng, rows: usize, columns: usize) -> Maze {
    let mut maze = vec![vec![RED; columns]; rows];
    let mut path: Vec<(usize, usize)> = vec![(0, 0)];
    while let Some(&(row, column)) = path.last() {
        maze[row][column] = PINK;
        let (up, left) = (row.wrapping_sub(2), column.wrapping_sub(2));
        let mut rooms = vec![(up, column), (row + 2, column), (row, left), (row, column + 2)];
        rooms.retain(|&(r, c)| r < rows && c < columns && maze[r][c] == RED);
        if rooms.is_empty() {
            path.pop();
        } else {
            let room = rng.pick(&rooms);
            maze[(row + room.0) / 2][(column + room.1) / 2] = PINK;
            path.push(room);
        }
    }
    maze[rows - 1][columns.saturating_sub(2)] = PINK;
    maze
}

/// All purple, with two pink tiles a row. Each leads to just one more row or column, so
/// these are slid one after another, from the outside in.
fn chain(side: usize) -> Maze {
    let mut maze = paint(side, side, |_, _| PURPLE);
    let mut row = 0;
    for turn in 0..side - 3 {
        let next_row = if turn % 2 == 0 { 1 + turn / 2 } else { side - 3 - turn / 2 };
        let column = side - 2 - next_row;
        (maze[row][column], maze[next_row][column]) = (PINK, PINK);
        row = next_row;
    }
    maze
}

/// Down one column in three goes a smell that the column on its left lacks, so a third
/// of all tiles wait for a detour at once.
pub fn crowd(side: usize) -> Maze {
    paint(side, side, |row, column| match (row, column % 3) {
        (0, 2) => PURPLE,
        (1, 1) => ORANGE,
        (1.., 2) => RED,
        _ => PINK,
    })
}

pub fn transposed(maze: &Maze) -> Maze {
    (0..maze[0].len()).map(|column| maze.iter().map(|row| row[column]).collect()).collect()
}

pub fn to_input(mut maze: Maze) -> String {
    let (rows, columns) = (maze.len(), maze[0].len());
    (maze[0][0], maze[rows - 1][columns - 1]) = (PINK, PINK);
    let mut text = format!("{rows} {columns}\n");
    for row in maze {
        text.extend(row.iter().flat_map(|&tile| [char::from(b'0' + tile as u8), ' ']));
        text.pop();
        text.push('\n');
    }
    text
}

/// Sides are up to `size`, but some mazes are longer. From size 1000 every maze is 1000 x 1000.
pub fn random(rng: &mut Rng, size: usize) -> String {
    let longest = if rng.range(1..=4) == 1 { size.saturating_mul(size) } else { size };
    let shortest = if size >= MAX_SIDE { MAX_SIDE } else { 1 };
    let [rows, columns] = [size, longest].map(|side| rng.range(shortest..=side.min(MAX_SIDE)));
    let weights = [[0, 1, 3], [1, 8, 40], [0, 1, 4], [0, 1, 4], [0, 4, 40]].map(|w| rng.pick(&w));
    let plan = match rng.range(1..=6) {
        1 => Some(serpentine(rows, columns)),
        2 => Some(staircase(rows, columns)),
        3 => Some(labyrinth(rng, rows, columns)),
        _ => None,
    };
    let [_, pink, orange, blue, purple] = weights;
    let maze = match plan {
        Some(plan) => recoloured(&plan, rng, &[0, 4 * pink, orange, blue, purple]),
        None => scatter(rng, rows, columns, &weights),
    };
    to_input(if rng.range(1..=3) == 1 { transposed(&maze) } else { maze })
}

/// Each 1000 x 1000 family. In those named `-cut` a wall encloses the goal, so that the
/// search has to exhaust the maze.
pub fn worst() -> NamedInputs {
    let (mut rng, side) = (Rng::new(1), MAX_SIDE);
    let mut blue_stairs = recoloured(&staircase(side, side), &mut rng, &[0, 0, 0, 1, 0]);
    blue_stairs[0][1] = ORANGE;
    // The smell is at the far end, so the corridor is walked twice.
    let mut return_stairs = staircase(side, side);
    return_stairs[side - 3][side - 1] = ORANGE;
    let whole = [
        ("serpentine", serpentine(side, side)),
        ("serpentine-down", transposed(&serpentine(side, side))),
        ("staircase", staircase(side, side)),
        ("staircase-blue", blue_stairs),
    ];
    let mut to_cut = vec![
        ("staircase-return", return_stairs),
        ("labyrinth", labyrinth(&mut rng, side, side)),
        ("chain", chain(side)),
        ("crowd", crowd(side)),
    ];
    for (name, weights) in SCATTERED {
        let mut maze = scatter(&mut rng, side, side, &weights);
        // A clearing, so that the search does not end at once.
        maze[..10].iter_mut().for_each(|row| row[..10].fill(ORANGE));
        to_cut.push((name, maze));
    }
    let mut inputs =
        NamedInputs::from_iter(whole.map(|(name, maze)| (name.into(), to_input(maze))));
    for (name, mut maze) in to_cut {
        (maze[side - 1][side - 2], maze[side - 2][side - 1]) = (RED, RED);
        inputs.push((format!("{name}-cut"), to_input(maze)));
    }
    inputs
}

fn main() -> ExitCode {
    cp_tools::examples::generator(random, worst)
}
