//! Codeforces Gym 105010 G, "Grid Crash": the fewest moves that empty a board,
//! where a move removes a region of one colour, the cells above fall, and the
//! columns close up to the left.
//!
//! The search deepens one move at a time. Its last two moves need no search: a
//! settled board of one colour is always one region, since its bottom row is
//! unbroken. So two moves suffice exactly when some colour is a single region.
//!
//! A set of cells is 30 bits, column by column from the bottom. The spare bit on
//! top of each column keeps shifts and carries from leaking into the next:
//!
//! ```text
//! 4 10 16 22 28
//! 3  9 15 21 27
//! 2  8 14 20 26
//! 1  7 13 19 25
//! 0  6 12 18 24
//! ```

use cp_io::{Error, Scanner};
use std::io::{self, Read, Write};
use std::process::ExitCode;

type Cells = u32;

const MAX_SIDE: usize = 5;
const COLUMN_BITS: usize = MAX_SIDE + 1;
const BOTTOM_ROW: Cells = 0b000001_000001_000001_000001_000001;

/// Always settled: no cell floats, and no empty column is left of a cell.
#[derive(Clone, Copy, Default)]
pub struct Board {
    black: Cells,
    white: Cells,
}

impl Board {
    fn filled(self) -> Cells {
        self.black | self.white
    }

    fn shift(self, moving: Cells, bits: usize) -> Board {
        let shifted = |cells: Cells| (cells & !moving) | ((cells & moving) >> bits);
        Board { black: shifted(self.black), white: shifted(self.white) }
    }

    fn settled(mut self) -> Board {
        loop {
            // Adding the bottom row carries through the cells that rest on it.
            let floating = self.filled() & (self.filled() + BOTTOM_ROW);
            if floating == 0 {
                break;
            }
            self = self.shift(floating, 1);
        }
        loop {
            let gaps = !self.filled() & BOTTOM_ROW;
            // Negating sets the bits above the lowest one that were clear, so together they
            // cover everything from the first empty column on.
            let beyond_gap = self.filled() & (gaps | gaps.wrapping_neg());
            if beyond_gap == 0 {
                return self;
            }
            self = self.shift(beyond_gap, COLUMN_BITS);
        }
    }

    fn without(self, region: Cells) -> Board {
        let (black, white) = (self.black & !region, self.white & !region);
        Board { black, white }.settled()
    }
}

fn neighbours(cells: Cells) -> Cells {
    (cells << 1) | (cells >> 1) | (cells << COLUMN_BITS) | (cells >> COLUMN_BITS)
}

/// The connected part of `cells` that holds the lowest bit.
fn first_region(cells: Cells) -> Cells {
    let mut region = cells & cells.wrapping_neg();
    loop {
        let grown = (region | neighbours(region)) & cells;
        if grown == region {
            return region;
        }
        region = grown;
    }
}

fn is_one_region(cells: Cells) -> bool {
    // Most boards have a lone cell, which settles the question without a flood.
    if cells & !neighbours(cells) != 0 {
        return cells & (cells - 1) == 0;
    }
    first_region(cells) == cells
}

/// Whether at most `moves` moves, two or more, can empty the board.
fn clears_within(board: Board, moves: u32) -> bool {
    if moves == 2 {
        return is_one_region(board.black) || is_one_region(board.white);
    }
    for mut cells in [board.black, board.white] {
        while cells != 0 {
            let region = first_region(cells);
            if clears_within(board.without(region), moves - 1) {
                return true;
            }
            cells ^= region;
        }
    }
    false
}

pub fn solve(board: Board) -> u32 {
    if board.black == 0 || board.white == 0 {
        return u32::from(board.filled() != 0);
    }
    let mut moves = 2;
    while !clears_within(board, moves) {
        moves += 1;
    }
    moves
}

/// Reads one word of cells in upper case.
fn read_word(scanner: &mut Scanner<impl Read>) -> Result<Vec<u8>, Error> {
    let word = scanner.read_bytes()?.to_ascii_uppercase();
    if !word.iter().all(|letter| b"BW.".contains(letter)) {
        return Err(scanner.reject("only the letters B and W"));
    }
    Ok(word)
}

/// Reads a row written as one word, or as separate letters on one line.
fn read_row(
    scanner: &mut Scanner<impl Read>,
    number: usize,
    width: usize,
) -> Result<Vec<u8>, Error> {
    let in_row = |error: Error| error.within(format!("row {number}"));
    let mut row = read_word(scanner).map_err(in_row)?;
    let line = scanner.line_number();
    let spaced = row.len() == 1;
    while spaced && row.len() < width && !scanner.at_end()? && scanner.line_number() == line {
        match read_word(scanner).map_err(in_row)?[..] {
            [letter] => row.push(letter),
            _ => return Err(in_row(scanner.reject("a single letter, as before"))),
        }
    }
    if row.len() != width {
        let cause = format!("expected a row of length {width}, found length {}", row.len());
        return Err(in_row(Error::new(line, cause)));
    }
    Ok(row)
}

pub fn parse(input: impl Read) -> Result<Board, Error> {
    let mut scanner = Scanner::new(input);
    let mut side = |name| scanner.read_in(1..=MAX_SIDE).map_err(|e| e.within(name));
    let (rows, columns) = (side("number of rows")?, side("number of columns")?);
    let mut board = Board::default();
    for row in 1..=rows {
        for (column, letter) in read_row(&mut scanner, row, columns)?.into_iter().enumerate() {
            let cell = 1 << (column * COLUMN_BITS + rows - row);
            match letter {
                b'B' => board.black |= cell,
                b'W' => board.white |= cell,
                _ => {}
            }
        }
    }
    scanner.expect_end().map_err(|e| e.within("after the board"))?;
    Ok(board.settled())
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let moves = solve(parse(io::stdin())?);
    writeln!(io::stdout(), "{moves}").map_err(|e| format!("cannot write the answer: {e}"))?;
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    let _ = writeln!(io::stderr(), "error: {error}");
    ExitCode::FAILURE
}
