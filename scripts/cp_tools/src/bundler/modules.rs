//! Loads a crate as one token tree: module files inlined, test code removed.

use super::lexer::lex;
use super::syntax::{attribute, enclosing_macro, item_start};
use super::test_code;
use super::token::{remove, Kind, Token, Tokens};
use crate::system::files;
use crate::Result;
use std::path::{Path, PathBuf};

pub struct Loader<'a> {
    root: &'a Path,
    pub sources: Vec<PathBuf>,
    /// The files being loaded, to notice one that includes itself.
    open: Vec<PathBuf>,
}

/// Where rustc looks for the files of the modules declared at some place.
struct Folders {
    by_name: PathBuf,
    by_path_attribute: PathBuf,
}

impl<'a> Loader<'a> {
    pub fn new(root: &'a Path) -> Self {
        Loader { root, sources: Vec::new(), open: Vec::new() }
    }

    pub fn load_crate(&mut self, file: &Path) -> Result<Vec<Token>> {
        let mut tokens = self.load_file(file, None)?;
        // Only now can a module file with `#![cfg(test)]` be seen together with its `mod`.
        test_code::strip(&mut tokens);
        Ok(tokens)
    }

    fn shown(&self, file: &Path) -> String {
        file.strip_prefix(self.root).unwrap_or(file).display().to_string()
    }

    /// The file's own modules are in `children`, or else beside it.
    fn load_file(&mut self, file: &Path, children: Option<PathBuf>) -> Result<Vec<Token>> {
        let mut tokens = lex(&files::read_text(file)?, &self.shown(file))?;
        test_code::strip(&mut tokens);
        let real = file.canonicalize().map_err(files::cannot("find", file))?;
        self.sources.push(real.clone());
        self.open.push(real);
        let beside = file.with_file_name("");
        let folders =
            Folders { by_name: children.unwrap_or(beside.clone()), by_path_attribute: beside };
        self.inline_modules(&mut tokens, &folders)?;
        self.open.pop();
        Ok(tokens)
    }

    fn inline_modules(&mut self, tokens: &mut Vec<Token>, folders: &Folders) -> Result<()> {
        let mut index = 0;
        while index < tokens.len() {
            match [0, 1, 2, 3].map(|offset| tokens.text(index + offset)) {
                ["mod", "$", _, ";"] => {
                    return Err(tokens[index].error("cannot find a module file that a macro names"));
                }
                ["mod", _, ";" | "{", _] => {
                    let path = take_path_attribute(tokens, &mut index)?;
                    self.inline_module(&mut tokens[index + 1..], path, folders)?;
                    index += 2;
                }
                _ if enclosing_macro(tokens, index) == Some("stringify") => {}
                _ => self.inline_modules(&mut tokens[index].inner, folders)?,
            }
            index += 1;
        }
        Ok(())
    }

    /// `tokens` start with the module's name, and then its body or `;`.
    fn inline_module(
        &mut self,
        tokens: &mut [Token],
        path: Option<String>,
        folders: &Folders,
    ) -> Result<()> {
        let name = tokens.text(0).trim_start_matches("r#").to_string();
        let body = &mut tokens[1];
        let dir = folders.by_name.join(&name);
        let path = path.map(|path| folders.by_path_attribute.join(path));
        if body.kind == Kind::Group {
            let dir = path.unwrap_or(dir);
            let folders = Folders { by_name: dir.clone(), by_path_attribute: dir };
            return self.inline_modules(&mut body.inner, &folders);
        }
        let (candidates, children) = match path {
            Some(path) => (vec![path], None),
            None => (vec![dir.with_extension("rs"), dir.join("mod.rs")], Some(dir)),
        };
        let refuse = |cause: &str| {
            let names = Vec::from_iter(candidates.iter().map(|file| self.shown(file)));
            Err(body.error(&format!("module `{name}` {cause}: {}", names.join(" or "))))
        };
        let file = match Vec::from_iter(candidates.iter().filter(|file| file.is_file()))[..] {
            [] => return refuse("has a missing file"),
            [file] if file.canonicalize().is_ok_and(|real| self.open.contains(&real)) => {
                return refuse("includes itself");
            }
            [file] => file,
            _ => return refuse("has two files; keep one"),
        };
        body.inner = self.load_file(file, children)?;
        (body.kind, body.text) = (Kind::Group, "{".into());
        body.before.push(' ');
        // Not indented, so that every line stays as it was written.
        body.inner[0].before.insert(0, '\n');
        if let Some(end) = body.inner.last_mut() {
            (end.before, end.text) = (end.before.trim_end().to_string() + "\n", "}".into());
        }
        Ok(())
    }
}

/// Removes the `#[path]` of the `mod` at `keyword`, which moves with it.
fn take_path_attribute(tokens: &mut Vec<Token>, keyword: &mut usize) -> Result<Option<String>> {
    for index in item_start(tokens, *keyword)..*keyword {
        let Some(inside) = attribute(tokens, index) else { continue };
        if inside.text(0) == "cfg_attr" && inside[1].inner.iter().any(|token| token.text == "path")
        {
            return Err(tokens[index].error("cannot choose a module file by `cfg_attr`"));
        }
        if inside.text(0) == "path" {
            let quoted = inside.text(2).trim_start_matches('r').trim_matches('#');
            let path = quoted.trim_matches('"').replace(r"\\", r"\");
            remove(tokens, index..index + 2);
            *keyword -= 2;
            return Ok(Some(path));
        }
    }
    Ok(None)
}
