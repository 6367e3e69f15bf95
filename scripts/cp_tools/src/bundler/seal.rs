//! The last line of a bundle, by which `-o` knows that nobody has edited it.

const START: &str = "// Made by bundle.sh, checksum ";

/// The text with its seal. A bundle that is bundled again has one already.
pub fn apply(mut text: String) -> String {
    if is_intact(text.as_bytes()) {
        return text;
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    let seal = line_for(text.as_bytes());
    text + &seal
}

pub fn is_intact(file: &[u8]) -> bool {
    let seal_length = line_for(b"").len();
    let (text, seal) = file.split_at(file.len().saturating_sub(seal_length));
    seal == line_for(text).as_bytes()
}

/// The checksum is FNV-1a, because std's hash may change with the version of Rust.
fn line_for(text: &[u8]) -> String {
    let mut hash: u32 = 0x811c_9dc5;
    for &byte in text {
        hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    }
    format!("{START}{hash:08x}\n")
}

#[cfg(test)]
mod tests {
    /// Bundles that users have kept must stay intact, so this is a test vector of FNV-1a.
    #[test]
    fn the_checksum_never_changes() {
        assert!(super::is_intact(b"foobar// Made by bundle.sh, checksum bf9cf968\n"));
    }
}
