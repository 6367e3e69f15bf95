//! Mazes for stress tests and for the benchmark.

use cp_tools::examples::NamedInputs;
use cp_tools::Rng;
use std::process::ExitCode;

const MAX_SIDE: usize = 1000;
const RED: usize = 0;
const PINK: usize = 1;
const ORANGE: usize = 2;

type Maze = Vec<Vec<usize>>;
/// How common red, pink, orange, blue and purple are.
type Weights = [usize; 5];

const FAMILIES: [(&str, Weights); 7] = [
    ("open", [0, 1, 0, 0, 0]),
    ("mixed", [1, 1, 1, 1, 1]),
    ("blue", [40, 40, 2, 918, 0]),
    ("purple-70", [5, 15, 5, 5, 70]),
    ("purple-90", [2, 4, 2, 2, 90]),
    ("purple-98", [1, 17, 1, 1, 980]),
    ("purple-99.8", [1, 1, 0, 0, 998]),
];

fn scatter(rng: &mut Rng, rows: usize, columns: usize, weights: &Weights) -> Maze {
    (0..rows).map(|_| (0..columns).map(|_| rng.weighted(weights)).collect()).collect()
}

/// Walls off every other row, but for a gap at alternate ends.
fn wind(maze: &mut Maze) {
    for (number, row) in maze.iter_mut().enumerate().skip(1).step_by(2) {
        let gap = if number % 4 == 1 { row.len() - 1 } else { 0 };
        row.fill(RED);
        row[gap] = PINK;
    }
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

fn transposed(maze: &Maze) -> Maze {
    (0..maze[0].len()).map(|column| maze.iter().map(|row| row[column]).collect()).collect()
}

fn to_input(mut maze: Maze) -> String {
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

/// Sides are up to `size`, but some mazes are longer, to span several 64-tile strips.
/// From size 1000 every maze is 1000 x 1000.
pub fn random(rng: &mut Rng, size: usize) -> String {
    let longest = if rng.range(1..=4) == 1 { size.saturating_mul(size) } else { size };
    let shortest = if size >= MAX_SIDE { MAX_SIDE } else { 1 };
    let [rows, columns] = [size, longest].map(|side| rng.range(shortest..=side.min(MAX_SIDE)));
    let mut weights =
        [[0, 1, 3], [1, 8, 40], [0, 1, 4], [0, 1, 4], [0, 4, 40]].map(|w| rng.pick(&w));
    let mut maze = scatter(rng, rows, columns, &weights);
    if rng.range(1..=2) == 1 {
        // Corridors, where the submission follows a lone walk.
        (weights[RED], weights[PINK]) = (0, 4 * weights[PINK]);
        maze = scatter(rng, rows, columns, &weights);
        if rng.range(1..=2) == 1 {
            wind(&mut maze);
        } else {
            let plan = labyrinth(rng, rows, columns).concat();
            maze.iter_mut()
                .flatten()
                .zip(plan)
                .filter(|pair| pair.1 == RED)
                .for_each(|pair| *pair.0 = RED);
        }
    }
    to_input(if rng.range(1..=3) == 1 { transposed(&maze) } else { maze })
}

/// Each 1000 x 1000 family, and the same with a wall around the last 100 x 100 tiles.
pub fn worst() -> NamedInputs {
    let mut rng = Rng::new(1);
    let mut mazes = Vec::new();
    for (name, weights) in FAMILIES {
        let mut maze = scatter(&mut rng, MAX_SIDE, MAX_SIDE, &weights);
        // Clearings at both corners, so that the search does not end at once.
        for offset in 0..10 {
            maze[offset][..10].fill(ORANGE);
            maze[MAX_SIDE - 1 - offset][MAX_SIDE - 10..].fill(PINK);
        }
        mazes.push((name, maze));
    }
    let mut serpentine = vec![vec![PINK; MAX_SIDE]; MAX_SIDE];
    wind(&mut serpentine);
    serpentine[MAX_SIDE - 1].fill(PINK);
    mazes.extend([("serpentine-down", transposed(&serpentine)), ("serpentine", serpentine)]);
    mazes.push(("labyrinth", labyrinth(&mut rng, MAX_SIDE, MAX_SIDE)));
    let mut inputs = NamedInputs::new();
    for (name, mut maze) in mazes {
        inputs.push((name.into(), to_input(maze.clone())));
        maze[900][900..].fill(RED);
        maze[900..].iter_mut().for_each(|row| row[900] = RED);
        inputs.push((format!("{name}-cut"), to_input(maze)));
    }
    inputs
}

fn main() -> ExitCode {
    cp_tools::examples::generator(random, worst)
}
