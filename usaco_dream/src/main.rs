//! USACO 2015 December Gold, "Bessie's Dream": the fewest moves through a maze.
//!
//! Call a move left or up a detour. A walk to the goal with k detours has
//! (rows - 1) + (columns - 1) + 2k moves, so it is enough to minimise k.
//!
//! Sweep the maze in reading order, letting each tile take in its neighbours'
//! walks. Moves right and down chain within a sweep, but a detour has to wait for
//! the next one. So sweep k, counted from 0, finds the walks with k detours:
//!
//!     0 0 0 0
//!     X X X 0    the sweep that first reaches each tile
//!     3 2 1 0
//!
//! A visit handles a strip of 64 tiles. Only strips that gain something are visited.

use cp_io::Scanner;
use std::array::from_fn;
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::process::ExitCode;

const MAX_SIDE: usize = 1000;
const MAX_TILE: u8 = 4;
/// Strips per row. Odd, so that a column does not crowd into a few cache sets.
const STRIDE: usize = 17;

// `way ^ 2` is the opposite way.
const RIGHT: usize = 0;
const DOWN: usize = 1;
const LEFT: usize = 2;
const UP: usize = 3;

/// Tiles of one strip. Bit 0 is the leftmost, so `<< 1` moves right.
type Tiles = u64;
type ByWay = [Tiles; 4];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Strip {
    /// Pink, orange, purple: Bessie can walk or slide in without a smell.
    dry: Tiles,
    /// Pink, orange, blue: she can enter with a smell and keep it.
    keeps_smell: Tiles,
    orange: Tiles,
    /// Reached in a way that lets her go on in each direction.
    heading: ByWay,
    /// Reached with a smell.
    smelly: Tiles,
}

/// The tiles of `open` reached rightwards from `seeds`, as by the carry of a sum.
fn run_right(seeds: Tiles, open: Tiles) -> Tiles {
    ((open.wrapping_add(seeds & open) ^ open) | seeds) & open
}

impl Strip {
    fn paint(&mut self, tiles: &[u8]) {
        // Multiplying gathers one bit of each byte in the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let mut planes: [Tiles; 3] = [0; 3];
        for eight in tiles.chunks_exact(8).rev() {
            let word = u64::from_le_bytes(from_fn(|i| eight[i]));
            for (bit, plane) in planes.iter_mut().enumerate() {
                let bits = word & (0x0101_0101_0101_0101 << bit);
                *plane = (*plane << 8) | (bits.wrapping_mul(GATHER >> bit) >> 56);
            }
        }
        // In binary, pink is 001, orange 010, blue 011 and purple 100.
        let [ones, twos, purple] = planes;
        self.dry = (ones ^ twos) | purple;
        self.keeps_smell = ones | twos;
        self.orange = twos & !ones;
    }

    /// The tiles where these arrivals are new.
    fn gains(&self, way: usize, walks: Tiles, smelly: Tiles) -> Tiles {
        (walks & self.dry & !self.heading[way]) | (smelly & self.keeps_smell & !self.smelly)
    }

    /// The tiles whose neighbour in one direction is in `plane`.
    fn beside(&self, near: [&Strip; 4], way: usize, plane: impl Fn(&Strip) -> Tiles) -> Tiles {
        match way {
            RIGHT => (plane(self) >> 1) | (plane(near[RIGHT]) << 63),
            LEFT => (plane(self) << 1) | (plane(near[LEFT]) >> 63),
            _ => plane(near[way]),
        }
    }

    /// Takes in one move from each neighbour, then any number of moves right.
    fn take_in(&mut self, near: [&Strip; 4]) {
        let Strip { dry, keeps_smell, heading, .. } = *self;
        let purple = dry & !keeps_smell;
        let mut arrived: ByWay = from_fn(|way| self.beside(near, way ^ 2, |s| s.heading[way]));
        let stops: ByWay = from_fn(|way| dry & !(purple & self.beside(near, way, |s| s.dry)));
        let mut free = (DOWN..=UP).fold(0, |all, way| all | (arrived[way] & stops[way]));
        let smells = (RIGHT..=UP).fold(0, |all, way| all | self.beside(near, way, |s| s.smelly));
        self.smelly |= smells & keeps_smell;
        loop {
            arrived[RIGHT] = run_right(arrived[RIGHT] | ((free | self.smelly) << 1), dry);
            let scented = (free | arrived[RIGHT]) & self.orange;
            self.smelly = run_right(self.smelly | scented, keeps_smell);
            // A smell that has crossed blue tiles starts another run.
            if (self.smelly << 1) & dry & !arrived[RIGHT] == 0 {
                break;
            }
        }
        free |= self.smelly | (arrived[RIGHT] & stops[RIGHT]);
        self.heading = from_fn(|way| heading[way] | free | (arrived[way] & dry));

        // A slide into a dry tile that has its heading already gains nothing.
        // Marking it as done spares most slides back to where she has been.
        let done: ByWay =
            from_fn(|way| purple & self.beside(near, way, |s| s.dry & s.heading[way]));
        self.heading[DOWN] |= done[DOWN];
        self.heading[LEFT] |= run_right(done[LEFT], purple);
        self.heading[UP] |= done[UP];
    }
}

/// The strips in reading order, with red all around.
struct Maze {
    rows: usize,
    columns: usize,
    strips: Vec<Strip>,
}

fn parse(input: impl Read) -> Result<Maze, cp_io::Error> {
    let mut scanner = Scanner::new(input);
    let mut side = |name| scanner.read_in(1..=MAX_SIDE).map_err(|e| e.within(name));
    let (rows, columns) = (side("number of rows")?, side("number of columns")?);
    let mut strips = vec![Strip::default(); (rows + 2) * STRIDE];
    let mut tiles = vec![0; (columns / 64 + 1) * 64];
    for row in 1..=rows {
        let read = scanner.read_digits(&mut tiles[..columns], MAX_TILE);
        read.map_err(|e| e.within(format!("a tile of row {row}")))?;
        for (column, tiles) in tiles.chunks_exact(64).enumerate() {
            strips[row * STRIDE + column].paint(tiles);
        }
    }
    scanner.expect_end().map_err(|e| e.within("after the maze"))?;
    Ok(Maze { rows, columns, strips })
}

/// Takes a lone walk straight on while it has no choice, which is much cheaper
/// than visits. Returns the strip where it ends and the moves made.
fn coast(strips: &mut [Strip], mut at: usize, mut tile: Tiles, way: usize) -> (usize, usize) {
    let mut moves = 0;
    loop {
        let (strip, near) = strip_and_near(strips, at);
        let side = |way| strip.beside(near, way, |s| s.dry | s.keeps_smell);
        let junctions = strip.keeps_smell & (side(way ^ 1) | side(way ^ 3));
        let smelly = tile & strip.beside(near, way ^ 2, |s| s.smelly) != 0;
        let plain = strip.dry & !strip.orange & if smelly { strip.keeps_smell } else { !0 };
        let open = plain & !junctions & !strip.heading[way] & strip.beside(near, way, |s| s.dry);
        if tile & open & strip.beside(near, way ^ 2, |s| s.dry & s.heading[way ^ 2]) == 0 {
            return (at, moves);
        }
        let mut run = tile;
        if way == LEFT {
            run = run_right(tile.reverse_bits(), open.reverse_bits()).reverse_bits();
            tile = (run & run.wrapping_neg()).rotate_right(1);
        }
        strip.heading[way] |= run;
        strip.heading[way ^ 2] |= run;
        strip.smelly |= run * Tiles::from(smelly);
        moves += run.count_ones() as usize;
        at = [at + STRIDE, at - (run & 1) as usize, at - STRIDE][way - DOWN];
    }
}

fn strip_and_near(strips: &mut [Strip], at: usize) -> (&mut Strip, [&Strip; 4]) {
    let halves = strips[at - STRIDE..][..=2 * STRIDE].split_at_mut(STRIDE);
    let ([above, .., left], [strip, right, .., below]) = halves else { unreachable!() };
    (strip, [right, below, left, above])
}

/// The fewest moves, if the goal can be reached.
fn solve(Maze { rows, columns, mut strips }: Maze) -> Option<usize> {
    let (goal, goal_bit) = (rows * STRIDE + (columns - 1) / 64, (columns - 1) % 64);
    // The start is not entered, so its colour has no effect yet.
    strips[STRIDE].heading = [1, 1, 0, 0];
    // The strips to visit, a bit each: in the current row, and later in each row.
    let (mut pending, mut due) = (1_u32, vec![0_u32; rows + 2]);
    // The rows that detours lead to, with their sweep, in order.
    let mut later = VecDeque::new();
    let (mut sweep, mut row) = (0, 1);
    loop {
        let column = pending.trailing_zeros();
        let at = row * STRIDE + column as usize;
        let (strip, near @ [right, below, left, above]) = strip_and_near(&mut strips, at);
        strip.take_in(near);
        let Strip { heading, smelly, .. } = *strip;
        // No slide passes the goal, so it has every heading or none.
        if at == goal && (heading[RIGHT] >> goal_bit) & 1 == 1 {
            return Some(rows + columns - 2 + 2 * sweep);
        }
        let gains = [
            right.gains(RIGHT, heading[RIGHT] >> 63, smelly >> 63),
            below.gains(DOWN, heading[DOWN], smelly),
            strip.gains(LEFT, heading[LEFT] >> 1, smelly >> 1),
            above.gains(UP, heading[UP], smelly),
        ];
        let flag = |gains: Tiles| u32::from(gains != 0) << column;
        let over_edge = flag(left.gains(LEFT, heading[LEFT] << 63, smelly << 63)) >> 1;
        pending = (pending & (pending - 1)) | (flag(gains[RIGHT]) << 1);
        let others = due[row - 1] | due[row] | due[row + 1] | pending | over_edge;
        let alone = others == 0 && later.is_empty();
        due[row + 1] |= flag(gains[DOWN]);
        due[row] |= flag(gains[LEFT]) | over_edge;
        due[row - 1] |= flag(gains[UP]);
        if pending != 0 {
            continue;
        }
        for back in [row - 1, row] {
            if due[back] != 0 && later.back() < Some(&(sweep + 1, back)) {
                later.push_back((sweep + 1, back));
            }
        }
        row += 1;
        if due[row] == 0 || later.front() == Some(&(sweep, row)) {
            (sweep, row) = later.pop_front()?;
        }
        pending = std::mem::take(&mut due[row]);
        let (way, tile) = match gains {
            _ if !alone => continue,
            [0, tile, 0, 0] => (DOWN, tile),
            [0, 0, tile, 0] => (LEFT, tile),
            [0, 0, 0, tile] => (UP, tile),
            _ => continue,
        };
        if tile.is_power_of_two() {
            let (end, moves) = coast(&mut strips, row * STRIDE + column as usize, tile, way);
            sweep += if way == DOWN { 0 } else { moves };
            (row, pending) = (end / STRIDE, 1 << (end % STRIDE));
        }
    }
}

pub fn answer(input: impl Read) -> Result<String, String> {
    let maze = parse(input).map_err(|e| e.to_string())?;
    Ok(solve(maze).map_or("-1\n".into(), |moves| format!("{moves}\n")))
}

fn run() -> Result<(), String> {
    match File::open("dream.in") {
        Ok(file) => {
            let text = answer(file).map_err(|e| format!("dream.in: {e}"))?;
            fs::write("dream.out", text).map_err(|e| format!("cannot write dream.out: {e}"))?;
            let _ = writeln!(io::stderr(), "read dream.in, wrote dream.out");
        }
        Err(e) if e.kind() == ErrorKind::NotFound => io::stdout()
            .write_all(answer(io::stdin())?.as_bytes())
            .map_err(|e| format!("cannot write the answer: {e}"))?,
        Err(e) => return Err(format!("cannot open dream.in: {e}")),
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    let _ = writeln!(io::stderr(), "error: {error}");
    ExitCode::FAILURE
}
