//! Boards for stress tests and for the benchmark.

use cp_tools::examples::NamedInputs;
use cp_tools::Rng;
use std::process::ExitCode;

/// The slowest boards in one run of `cf105010g_exhaustive`, and the one with most regions.
const WORST: [(&str, &str); 6] = [
    ("slowest-1", "BWWBB WBBWW BWBWB WBWBW BWBWB"),
    ("slowest-2", "WBBWW BWWBB WBWBW BWBWB WBWBW"),
    ("slowest-3", "BWBBW WBWWB BWBWB WBWBW BWBWB"),
    ("slowest-4", "BWWBW WBWWB BWBWB WBWBW BWBWB"),
    ("slowest-5", "BBWWB WWBBW BWBWB WBWBW BWBWB"),
    ("checkerboard", "BWBWB WBWBW BWBWB WBWBW BWBWB"),
];

/// Grows from 1 x 1 at size 1 to nothing but 5 x 5 from size 21.
pub fn random(rng: &mut Rng, size: usize) -> String {
    let mut side = || rng.range((1 + (size - 1) / 5).min(5)..=size.min(5));
    let (rows, columns) = (side(), side());
    // Near-checkerboards have the most regions, and need the most moves.
    let checkered = rng.pick(&[[1, 1], [3, 1]]);
    let gaps = rng.pick(&[0, 0, 0, 1]);
    let mut text = format!("{rows} {columns}\n");
    for row in 0..rows {
        for column in 0..columns {
            let colour = ['B', 'W'][(row + column + rng.weighted(&checkered)) % 2];
            text.push([colour, '.'][rng.weighted(&[3, gaps])]);
        }
        text.push('\n');
    }
    text
}

pub fn worst() -> NamedInputs {
    WORST.map(|(name, rows)| (name.into(), format!("5 5\n{}", rows.replace(' ', "\n")))).into()
}

fn main() -> ExitCode {
    cp_tools::examples::generator(random, worst)
}
