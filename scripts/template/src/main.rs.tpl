use cp_io::input;
use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    // Write everything to `out`: what is printed directly would overtake it.
    let mut out = BufWriter::new(io::stdout().lock());
    input! { n: usize, values: [i64; n] }

    writeln!(out, "unsolved: {values:?}")?;

    out.flush()
}
