use cp_io::input;
#[allow(unused_imports)]
use cp_io::marker::*; // Bytes, Chars, Isize1 and Usize1
use std::io::{self, BufWriter, Write};

/// Write everything to `out`: text from `println!` would come out ahead of it.
fn solve(out: &mut impl Write) -> io::Result<()> {
    input! { n: usize, values: [i64; n] }

    writeln!(out, "unsolved: {values:?}")?;
    Ok(())
}

fn main() -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    {{count_of_tests}}
    for _ in 0..tests {
        solve(&mut out)?;
    }
    out.flush()
}
