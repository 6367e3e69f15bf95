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
//!     # # # 0    the sweep that first reaches each tile
//!     3 2 1 0
//!
//! A visit handles a strip of 64 tiles. Only strips that gain something are visited.

use cp_io::Scanner;
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::process::ExitCode;

const MAX_SIDE: usize = 1000;
const MAX_TILE: u8 = 4;
/// Strips per row. Odd, so that a column does not crowd into a few cache sets.
const STRIDE: usize = 17;

const RIGHT: usize = 0;
const DOWN: usize = 1;
const LEFT: usize = 2;
const UP: usize = 3;

/// Tiles of one strip. Bit 0 is the leftmost, so `<< 1` moves right.
type Tiles = u64;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Strip {
    /// Pink, orange, purple: Bessie can walk or slide in without a smell.
    dry: Tiles,
    /// Pink, orange, blue: she can enter with a smell and keep it.
    keeps_smell: Tiles,
    orange: Tiles,
    /// Reached in a way that lets her go on in each direction.
    heading: [Tiles; 4],
    /// Reached with a smell.
    smelly: Tiles,
}

/// The tiles of `open` reached by going right from `seeds`: the carry of an
/// addition runs through a block of set bits.
fn run_right(seeds: Tiles, open: Tiles) -> Tiles {
    ((open.wrapping_add(seeds & open) ^ open) | seeds) & open
}

impl Strip {
    fn paint(&mut self, tiles: &[u8]) {
        // The product gathers one bit of each of eight bytes in its top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let mut planes: [Tiles; 3] = [0; 3];
        for eight in tiles.chunks_exact(8).rev() {
            let word = u64::from_le_bytes(std::array::from_fn(|i| eight[i]));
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

    /// Takes in one move from each neighbour, then any number of moves right.
    fn take_in(&mut self, [right, below, left, above]: [&Strip; 4]) {
        let Strip { dry, keeps_smell, heading, .. } = *self;
        let purple = dry & !keeps_smell;
        let mut arrived = [
            (heading[RIGHT] << 1) | (left.heading[RIGHT] >> 63),
            above.heading[DOWN],
            (heading[LEFT] >> 1) | (right.heading[LEFT] << 63),
            below.heading[UP],
        ];
        let dry_ahead =
            [(dry >> 1) | (right.dry << 63), below.dry, (dry << 1) | (left.dry >> 63), above.dry];
        let stopped = |walks: Tiles, way: usize| walks & dry & !(purple & dry_ahead[way]);
        let mut free = (DOWN..=UP).fold(0, |all, way| all | stopped(arrived[way], way));
        let beside = (self.smelly >> 1) | (right.smelly << 63) | (left.smelly >> 63);
        self.smelly |= (beside | above.smelly | below.smelly) & keeps_smell;
        loop {
            arrived[RIGHT] = run_right(arrived[RIGHT] | ((free | self.smelly) << 1), dry);
            let scented = (free | arrived[RIGHT]) & self.orange;
            self.smelly = run_right(self.smelly | scented, keeps_smell);
            // A smell that has crossed blue tiles starts another run.
            if (self.smelly << 1) & dry & !arrived[RIGHT] == 0 {
                break;
            }
        }
        free |= self.smelly | stopped(arrived[RIGHT], RIGHT);
        self.heading = std::array::from_fn(|way| heading[way] | free | (arrived[way] & dry));

        // A slide into a dry tile that has its heading already gains nothing.
        // Marking it as done spares most slides back to where she has been.
        let done = |strip: &Strip, way: usize| strip.heading[way] & strip.dry;
        self.heading[LEFT] |= run_right((done(self, LEFT) << 1) | (done(left, LEFT) >> 63), purple);
        self.heading[UP] |= done(above, UP) & purple;
        self.heading[DOWN] |= done(below, DOWN) & purple;
    }
}

/// The strips in reading order, with red all around.
pub struct Maze {
    rows: usize,
    columns: usize,
    strips: Vec<Strip>,
}

pub fn parse(input: impl Read) -> Result<Maze, cp_io::Error> {
    let mut scanner = Scanner::new(input);
    let mut side = |name| scanner.read_in(1..=MAX_SIDE).map_err(|e| e.within(name));
    let (rows, columns) = (side("number of rows")?, side("number of columns")?);
    let mut strips = vec![Strip::default(); (rows + 2) * STRIDE];
    let mut tiles = vec![0; (columns / 64 + 1) * 64];
    for row in 1..=rows {
        let place = |e: cp_io::Error| e.within(format!("a tile of row {row}"));
        scanner.read_digits(&mut tiles[..columns], MAX_TILE).map_err(place)?;
        for (column, tiles) in tiles.chunks_exact(64).enumerate() {
            strips[row * STRIDE + column].paint(tiles);
        }
    }
    scanner.expect_end().map_err(|e| e.within("after the maze"))?;
    Ok(Maze { rows, columns, strips })
}

/// Takes a lone walk from `tile` (strip * 64 + bit) straight on while it has no
/// choice, sparing a visit per move in corridors. Returns its end and its moves.
fn coast(strips: &mut [Strip], mut tile: usize, way: usize) -> (usize, usize) {
    const ROW: isize = 64 * STRIDE as isize;
    let [ahead, side, behind, other] = [0, 1, 2, 3].map(|i| [1, ROW, -1, -ROW][(way + i) % 4]);
    let (back, mut moves) = (way ^ 2, 0);
    loop {
        let has = |step, plane: &dyn Fn(&Strip) -> Tiles| {
            let tile = tile.wrapping_add_signed(step);
            (plane(&strips[tile / 64]) >> (tile % 64)) & 1 == 1
        };
        let is_open = |step| has(step, &|s| s.dry | s.keeps_smell);
        let pink = has(0, &|s| s.keeps_smell);
        let no_choice = has(0, &|s| s.dry & !s.orange & !s.heading[way])
            && has(ahead, &|s| s.dry)
            && has(behind, &|s| s.dry & s.heading[back])
            && !(pink && (is_open(side) || is_open(other)));
        if !no_choice {
            return (tile, moves);
        }
        let smelly = pink && has(behind, &|s| s.smelly);
        let (strip, bit) = (&mut strips[tile / 64], 1 << (tile % 64));
        strip.heading[way] |= bit;
        strip.heading[back] |= bit;
        strip.smelly |= bit * Tiles::from(smelly);
        (tile, moves) = (tile.wrapping_add_signed(ahead), moves + 1);
    }
}

/// The fewest moves to the goal, if it can be reached.
pub fn solve(Maze { rows, columns, mut strips }: Maze) -> Option<usize> {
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
        let near = strips[at - STRIDE..][..=2 * STRIDE].split_at_mut(STRIDE);
        let ([above, .., left], [strip, right, .., below]) = near else { unreachable!() };
        strip.take_in([right, below, left, above]);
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
            let first = (row * STRIDE + column as usize) * 64 + tile.trailing_zeros() as usize;
            let (end, moves) = coast(&mut strips, first, way);
            sweep += if way == DOWN { 0 } else { moves };
            (row, pending) = (end / 64 / STRIDE, 1 << (end / 64 % STRIDE));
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
