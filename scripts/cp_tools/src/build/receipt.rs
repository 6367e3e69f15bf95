//! Records which sources went into cargo's last clean build of a program, and what came out.

use crate::system::files;
use crate::Result;
use std::path::{Path, PathBuf};

/// A file with three lines: the hash of the sources, that of the program, and the list of the
/// sources as cargo writes it for make.
pub struct Receipt {
    file: PathBuf,
    lines: Vec<String>,
}

impl Receipt {
    pub fn of(main: &Path, dir: &Path) -> Self {
        let file = dir.join(files::digest(main));
        let text = files::read_text(&file).unwrap_or_default();
        Receipt { file, lines: text.lines().map(String::from).collect() }
    }

    pub fn has_same_sources(&self) -> bool {
        let [sources, _, list] = &self.lines[..] else { return false };
        digest_of_sources(list).is_ok_and(|now| now == *sources)
    }

    pub fn has_same_program(&self, program: &Path) -> bool {
        let [_, kept, _] = &self.lines[..] else { return false };
        files::read(program).is_ok_and(|bytes| files::digest(bytes) == *kept)
    }

    pub fn write(&self, program: &Path) -> Result<()> {
        let rule = files::read_text(&program.with_extension("d")).unwrap_or_default();
        let list = rule.split_once(": ").map_or("", |(_, list)| list.trim_end());
        // If a source cannot be read, the receipt matches nothing.
        let sources = digest_of_sources(list).unwrap_or_default();
        let built = files::digest(files::read(program)?);
        let text = format!("{sources}\n{built}\n{list}\n");
        files::replace(&self.file, text.as_bytes())
    }
}

/// Spaces separate the paths, and one inside a path has a backslash before it.
fn digest_of_sources(list: &str) -> Result<String> {
    let mut contents = Vec::new();
    for word in list.replace("\\ ", "\0").split(' ') {
        let path = word.replace('\0', " ");
        contents.push(files::read(path.as_ref())?);
    }
    Ok(files::digest(contents))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn a_receipt_matches_only_its_own_sources_and_program() {
        let dir = files::Scratch::new().unwrap();
        let [source, program] = ["a source.rs", "program"].map(|name| dir.path().join(name));
        let rule = format!("program: {}\n", source.to_str().unwrap().replace(' ', "\\ "));
        fs::write(program.with_extension("d"), rule).unwrap();
        let matches_with = |source_text, program_text| {
            fs::write(&source, source_text).unwrap();
            fs::write(&program, program_text).unwrap();
            let receipt = Receipt::of(&source, dir.path());
            [receipt.has_same_sources(), receipt.has_same_program(&program)]
        };
        assert_eq!(matches_with("a", "a"), [false, false]);
        Receipt::of(&source, dir.path()).write(&program).unwrap();
        assert_eq!(matches_with("a", "b"), [true, false]);
        assert_eq!(matches_with("b", "a"), [false, true]);
    }
}
