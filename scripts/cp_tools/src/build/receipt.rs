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
        files::read(program).is_ok_and(|bytes| self.lines.get(1) == Some(&files::digest(bytes)))
    }

    pub fn write(&self, program: &Path) -> Result<()> {
        let rule = files::read_text(&program.with_extension("d")).unwrap_or_default();
        let list = rule.split_once(": ").map_or("", |(_, list)| list.trim_end());
        // If a source cannot be read, the receipt matches nothing.
        let sources = digest_of_sources(list).unwrap_or_default();
        let text = format!("{sources}\n{}\n{list}\n", files::digest(files::read(program)?));
        files::replace(&self.file, text.as_bytes())
    }
}

/// Spaces separate the paths, and one inside a path has a backslash before it.
fn digest_of_sources(list: &str) -> Result<String> {
    let list = list.replace("\\ ", "\0");
    let contents = list.split(' ').map(|path| files::read(path.replace('\0', " ").as_ref()));
    Ok(files::digest(contents.collect::<Result<Vec<_>>>()?))
}
