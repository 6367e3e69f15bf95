//! The last line of a bundle, by which `-o` knows that nobody has edited it.

const START: &str = "// Made by bundle.sh, checksum ";

/// The text with its seal. A bundle that is bundled again has one already.
pub fn apply(mut text: String) -> String {
    if is_intact(text.as_bytes()) {
        return text;
    } else if !text.ends_with('\n') {
        text.push('\n');
    }
    let seal = line_for(text.as_bytes());
    text + &seal
}

pub fn is_intact(file: &[u8]) -> bool {
    let (text, seal) = file.split_at(file.len().saturating_sub(line_for(b"").len()));
    seal == line_for(text).as_bytes()
}

/// The checksum is FNV-1a, because std's hash may change with the version of Rust.
fn line_for(text: &[u8]) -> String {
    let mix = |hash: u32, &byte: &u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    format!("{START}{:08x}\n", text.iter().fold(0x811c_9dc5, mix))
}

#[cfg(test)]
mod tests {
    /// Bundles that users have kept must stay intact, so this is a test vector of FNV-1a.
    #[test]
    fn the_checksum_never_changes() {
        assert!(super::is_intact(b"foobar// Made by bundle.sh, checksum bf9cf968\n"));
    }
}
