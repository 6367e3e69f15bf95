//! Where each line of a bundle came from.

use std::hash::Hash;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Origins {
    /// `None` for a line on which no token starts.
    pub(super) lines: Vec<Option<Origin>>,
    /// The lines before this index are the program's own.
    pub(super) first_of_libraries: usize,
}

#[derive(Clone, Hash)]
pub(super) struct Origin {
    pub file: Rc<str>,
    pub line: usize,
    /// How many spaces the bundle has put in front of the line.
    pub margin: usize,
}

impl Origins {
    /// The file and the line, which count from 1. A line on which no token starts is placed by its
    /// distance from the last line on which one does.
    pub fn of(&self, line: usize) -> Option<(&str, usize)> {
        let index = self.lines.iter().take(line).rposition(Option::is_some)?;
        let origin = self.lines[index].as_ref()?;
        let distance = line - 1 - index;
        Some((&origin.file, origin.line + distance))
    }

    /// The column that a place had before its line was indented.
    pub fn column(&self, line: usize, column: usize) -> usize {
        let origin = self.lines.get(line.wrapping_sub(1)).and_then(Option::as_ref);
        column.saturating_sub(origin.map_or(0, |origin| origin.margin))
    }

    /// The origins of the libraries' lines, for the key of the cache.
    pub fn of_libraries(&self) -> impl Hash + '_ {
        &self.lines[self.first_of_libraries..]
    }

    pub fn is_in_library(&self, line: usize) -> bool {
        line > self.first_of_libraries
    }
}
