//! USACO 2015 December Gold, "Bessie's Dream": the fewest moves through a maze.
//!
//! Call a move left or up a detour. A walk to the goal with k detours has
//! (rows - 1) + (columns - 1) + 2k moves, so it is enough to minimise k. The search
//! goes in rounds. Each takes the walks as far right and down as they can get, and
//! then allows them one more detour:
//!
//! ```text
//! 0 0 0 0
//! X X X 0    the round that first reaches each tile
//! 3 2 1 0
//! ```
//!
//! All that matters of a walk is its tile and its powers there: the ways in which
//! Bessie may go on, and whether she smells. Each tile is one byte, which holds the
//! powers that no walk has had on it yet. A move is made only if it brings one of them.

use cp_io::Scanner;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::process::ExitCode;

const MAX_SIDE: usize = 1000;
/// The distance from a row to the next. The spare column is red, and walls in both sides.
const ROW: usize = MAX_SIDE + 1;

/// As the input numbers them. Red is 0.
enum Colour {
    Pink = 1,
    Orange = 2,
    Blue = 3,
    Purple = 4,
}

/// A bit for each `Way`, and `SMELL`.
type Powers = u8;
const ALL_WAYS: Powers = 0b0_1111;
const SMELL: Powers = 0b1_0000;

/// The powers that are still new on it, and three bits for its colour.
type Tile = u8;
const RED: Tile = 0;
/// Neither red nor blue, so a slide, which has no smell, can enter.
const SLIDABLE: Tile = 1 << 5;
const ORANGE: Tile = 1 << 6;
const PURPLE: Tile = 1 << 7;

#[derive(Clone, Copy)]
enum Way {
    Right,
    Down,
    Left,
    Up,
}

impl Way {
    fn power(self) -> Powers {
        1 << self as u8
    }

    fn opposite(self) -> Way {
        match self {
            Way::Right => Way::Left,
            Way::Down => Way::Up,
            Way::Left => Way::Right,
            Way::Up => Way::Down,
        }
    }

    fn neighbour_of(self, place: usize) -> usize {
        match self {
            Way::Right => place + 1,
            Way::Down => place + ROW,
            Way::Left => place - 1,
            Way::Up => place - ROW,
        }
    }
}

/// Where a walk ends, and with which powers.
#[derive(Clone, Copy)]
struct Walk {
    place: usize,
    powers: Powers,
}

impl Walk {
    fn is_sliding(self, way: Way) -> bool {
        self.powers == way.power()
    }

    /// Whether a move is allowed and brings something new. One test does for all colours: a
    /// blue tile holds only the smell bit, so only a smell gets in, and a red one holds none.
    fn gains(self, way: Way, tiles: &[Tile]) -> bool {
        let brought = self.powers & (way.power() | SMELL);
        tiles[way.neighbour_of(self.place)] & brought != 0
    }

    fn gains_by_detour(self, tiles: &[Tile]) -> bool {
        self.gains(Way::Left, tiles) | self.gains(Way::Up, tiles)
    }

    /// Makes one move if that gains anything, and crosses off what it gains.
    #[inline(always)]
    fn step(self, way: Way, tiles: &mut [Tile]) -> Option<Walk> {
        if !self.gains(way, tiles) {
            return None;
        }
        let place = way.neighbour_of(self.place);
        let powers = if tiles[place] & PURPLE == 0 {
            let smell = if tiles[place] & ORANGE != 0 { SMELL } else { self.powers & SMELL };
            ALL_WAYS | smell
        } else if tiles[way.neighbour_of(place)] & SLIDABLE == 0 {
            // Red or blue ends the slide, and she may turn.
            ALL_WAYS
        } else {
            // A slide back from here is of no use if the last tile has had that power.
            let back = way.opposite().power();
            if tiles[self.place] & (SLIDABLE | back) == SLIDABLE {
                tiles[place] &= !back;
            }
            way.power()
        };
        tiles[place] &= !powers;
        Some(Walk { place, powers })
    }

    /// Makes one move, and the whole of a slide that it starts.
    #[inline(always)]
    fn step_and_slide(self, way: Way, tiles: &mut [Tile]) -> Option<Walk> {
        let mut walk = self.step(way, tiles)?;
        while walk.is_sliding(way) {
            walk = walk.step(way, tiles)?;
        }
        Some(walk)
    }
}

/// Walks whose next move is a detour. There can be many, so each is packed into a `u32`.
#[derive(Default)]
struct WaitingList(Vec<u32>);

impl WaitingList {
    const MIN_ROOM: usize = 4096;

    fn push(&mut self, walk: Walk, tiles: &[Tile]) {
        if self.0.len() == self.0.capacity() {
            self.make_room(tiles);
        }
        self.0.push(((walk.place as u32) << 8) | u32::from(walk.powers));
    }

    fn pop(&mut self) -> Option<Walk> {
        self.0.pop().map(Self::unpack)
    }

    fn unpack(packed: u32) -> Walk {
        Walk { place: (packed >> 8) as usize, powers: packed as Powers }
    }

    /// Free moves overtake most of the walks. Dropping those first saves megabytes.
    #[cold]
    fn make_room(&mut self, tiles: &[Tile]) {
        self.0.retain(|&packed| Self::unpack(packed).gains_by_detour(tiles));
        self.0.reserve_exact(self.0.len() / 4 + Self::MIN_ROOM);
    }
}

#[derive(Default)]
struct Search {
    goal: usize,
    /// The branches that `explore` has yet to follow.
    branches: Vec<Walk>,
    this_round: WaitingList,
    next_round: WaitingList,
}

/// Each method tells whether it has reached the goal.
impl Search {
    /// Takes a walk everywhere that it can get without a detour. Those moves are free,
    /// so any order will do, and depth first finds the goal soonest.
    #[inline(always)]
    fn explore(&mut self, mut walk: Walk, tiles: &mut [Tile]) -> bool {
        while walk.place != self.goal {
            if walk.gains_by_detour(tiles) {
                self.next_round.push(walk, tiles);
            }
            if let Some(below) = walk.step_and_slide(Way::Down, tiles) {
                self.branches.push(below);
            }
            match walk.step_and_slide(Way::Right, tiles).or_else(|| self.branches.pop()) {
                Some(next) => walk = next,
                None => return false,
            }
        }
        true
    }

    /// Makes one move left or up, and explores from there.
    #[inline(always)]
    fn make_detour(&mut self, walk: Walk, way: Way, tiles: &mut [Tile]) -> bool {
        let Some(walk) = walk.step(way, tiles) else { return false };
        if walk.is_sliding(way) {
            // Each tile of this slide is another detour.
            self.next_round.push(walk, tiles);
            return false;
        }
        self.explore(walk, tiles)
    }

    /// Allows every waiting walk one more detour.
    fn play_round(&mut self, tiles: &mut [Tile]) -> bool {
        std::mem::swap(&mut self.this_round, &mut self.next_round);
        while let Some(walk) = self.this_round.pop() {
            if self.make_detour(walk, Way::Left, tiles) || self.make_detour(walk, Way::Up, tiles) {
                return true;
            }
        }
        false
    }
}

/// The tiles in reading order, between two red rows.
struct Maze {
    rows: usize,
    columns: usize,
    tiles: Vec<Tile>,
}

/// The fewest moves, if the goal can be reached.
fn solve(Maze { rows, columns, mut tiles }: Maze) -> Option<usize> {
    let mut search = Search { goal: rows * ROW + columns - 1, ..Search::default() };
    // The start is not entered, so its colour has no effect yet.
    let mut is_reached = search.explore(Walk { place: ROW, powers: ALL_WAYS }, &mut tiles);
    let mut detours = 0;
    while !is_reached {
        if search.next_round.0.is_empty() {
            return None;
        }
        is_reached = search.play_round(&mut tiles);
        detours += 1;
    }
    Some((rows - 1) + (columns - 1) + 2 * detours)
}

/// A tile that nobody has entered. Written without a `match`, to convert many at a time.
fn fresh_tile(colour: u8) -> Tile {
    let only_for = |wanted: Colour, tile: Tile| if colour == wanted as u8 { tile } else { RED };
    only_for(Colour::Pink, SLIDABLE | ALL_WAYS | SMELL)
        | only_for(Colour::Orange, SLIDABLE | ALL_WAYS | ORANGE)
        | only_for(Colour::Blue, SMELL)
        | only_for(Colour::Purple, SLIDABLE | ALL_WAYS | PURPLE)
}

fn parse(input: impl Read) -> Result<Maze, cp_io::Error> {
    let mut scanner = Scanner::new(input);
    let mut side = |name| scanner.read_in(1..=MAX_SIDE).map_err(|e| e.within(name));
    let (rows, columns) = (side("number of rows")?, side("number of columns")?);
    let mut tiles = vec![RED; (rows + 2) * ROW];
    for number in 1..=rows {
        let row = &mut tiles[number * ROW..][..columns];
        let read = scanner.read_digits(row, Colour::Purple as u8);
        read.map_err(|e| e.within(format!("a tile of row {number}")))?;
        row.iter_mut().for_each(|tile| *tile = fresh_tile(*tile));
    }
    scanner.expect_end().map_err(|e| e.within("after the maze"))?;
    Ok(Maze { rows, columns, tiles })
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
