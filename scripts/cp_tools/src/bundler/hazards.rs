//! Finds code that may fail on the judge, and of which rustc says nothing here.

use super::syntax::cfg::{walk_live, walk_unless};
use super::syntax::token::{words, Token, Tokens};

/// Each method that takes a guard, with the one whose guard cannot be held beside any other.
const GUARDS: &[(&str, &str)] = &[("borrow", "borrow_mut"), ("lock", "lock"), ("read", "write")];

/// The C functions that contestants declare for fast input or a larger stack, and Windows lacks.
const UNIX_FUNCTIONS: &str = "mmap mmap64 munmap mremap mprotect madvise sbrk getrlimit setrlimit \
    getchar_unlocked putchar_unlocked getc_unlocked putc_unlocked fread_unlocked fwrite_unlocked";

/// The first path through `std::os::unix` or `std::os::fd` that no `cfg` guards.
pub fn unix_path(tokens: &[Token]) -> Option<&Token> {
    for (list, index) in walk_unguarded(tokens) {
        if list.texts(index) == ["os", "::"] {
            // What follows is one segment, or a list of imports.
            let names = words(&list[index + 2..=index + 2]);
            if names.contains(&"unix") || names.contains(&"fd") {
                return Some(&list[index]);
            }
        }
    }
    None
}

/// The name of the first function that Windows lacks, in an `extern` block that no `cfg` guards.
pub fn unix_function(tokens: &[Token]) -> Option<&Token> {
    for (outer, block) in walk_unguarded(tokens) {
        if !is_extern_block(outer, block) {
            continue;
        }
        for (list, index) in walk_unguarded(&outer[block].inner) {
            let is_missing = UNIX_FUNCTIONS.split(' ').any(|name| name == list[index].name());
            if is_missing && list.text_before(index, 1) == "fn" {
                return Some(&list[index]);
            }
        }
    }
    None
}

fn is_extern_block(list: &[Token], index: usize) -> bool {
    // The `"C"` after the keyword may be left out.
    list.text(index) == "{" && list.texts_before::<2>(index).contains(&"extern")
}

/// Skips all that lies under a `cfg`, as its author has thought of other platforms.
fn walk_unguarded(tokens: &[Token]) -> impl Iterator<Item = (&[Token], usize)> {
    walk_unless(tokens, |attribute| attribute.text(0) == "cfg")
}

/// The first `if let` whose condition and `else` take guards that exclude each other. Edition 2024
/// drops the first guard before `else`. Older ones hold it, and so panic or hang.
pub fn guard_held_in_else(tokens: &[Token]) -> Option<&Token> {
    for (list, index) in walk_live(tokens) {
        let Some((condition, otherwise)) = parts_of_if_let(&list[index..]) else { continue };
        let held = calls(condition, Closures::Skipped);
        let taken = calls(otherwise, Closures::Searched);
        let are = |first: &str, second: &str| held.contains(&first) && taken.contains(&second);
        for &(shared, sole) in GUARDS {
            if are(shared, sole) || are(sole, shared) || are(sole, sole) {
                return Some(&list[index]);
            }
        }
    }
    None
}

/// The condition of the `if let` that the tokens start with, and all that follows its `else`.
fn parts_of_if_let(tokens: &[Token]) -> Option<(&[Token], &[Token])> {
    if tokens.texts(0) != ["if", "let"] {
        return None;
    }
    // Braces after `unsafe` are part of the condition, and those before `=` of its pattern.
    let is_block = |&at: &usize| {
        tokens.text(at) == "{"
            && tokens.text_before(at, 1) != "unsafe"
            && tokens.text(at + 1) != "="
    };
    let body = (0..tokens.len()).find(is_block)?;
    if tokens.text(body + 1) != "else" {
        return None;
    }
    let end = (body..tokens.len()).filter(is_block).find(|at| tokens.text(at + 1) != "else")?;
    Some((&tokens[..body], &tokens[body + 1..=end]))
}

/// A closure's guards end with its call, as in `MEMO.with(|memo| memo.borrow().len())`. So they
/// can clash with one that is held, but are never held themselves.
#[derive(Clone, Copy, PartialEq)]
enum Closures {
    Searched,
    Skipped,
}

/// The methods that are called without arguments, each without any `try_`.
fn calls(tokens: &[Token], closures: Closures) -> Vec<&str> {
    let mut names = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let holds_closure = matches!(token.inner.text(0), "|" | "move");
        if tokens.text_before(index, 2) == "." && token.inner.text(0) == ")" {
            names.push(tokens.text(index - 1).trim_start_matches("try_"));
        } else if closures == Closures::Searched || !holds_closure {
            names.extend(calls(&token.inner, closures));
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundler::syntax::lexer::lex;

    #[track_caller]
    fn check(find: fn(&[Token]) -> Option<&Token>, found: &[&str], not_found: &[&str]) {
        for (sources, is_found) in [(found, true), (not_found, false)] {
            for source in sources {
                assert_eq!(find(&lex(source, "lib.rs").unwrap()).is_some(), is_found, "{source}");
            }
        }
    }

    #[test]
    fn a_unix_path_counts_outside_a_cfg() {
        let unguarded = [
            "use std::os::unix::io::FromRawFd;",
            "use std::{fs::File, os::{raw, fd::*}};",
            "fn f() { if cfg!(unix) { std::os::fd::FromRawFd::from_raw_fd(1) } }",
            "#[cfg(unix)] fn f() {} #[inline] fn g(_: std::os::fd::RawFd) {}",
        ];
        let others = [
            "#[cfg(unix)] use std::os::unix::io::FromRawFd;",
            "fn f() { #[cfg(not(windows))] { use std::os::fd::*; } }",
            "mod m { #![cfg(unix)] use std::os::fd::*; }",
            "use std::os::raw::c_int; fn f(fd: c_int) { \"std::os::unix\"; } // std::os::fd",
            "m!(os::)",
        ];
        check(unix_path, &unguarded, &others);
    }

    #[test]
    fn a_unix_function_counts_in_an_extern_block_outside_a_cfg() {
        let unguarded = [
            "extern \"C\" { fn mmap(size: usize) -> *mut u8; }",
            "extern { fn getchar() -> i32; pub fn getchar_unlocked() -> i32; }",
            "fn f() { #[link(name = \"c\")] unsafe extern \"C\" { pub safe fn fwrite_unlocked(); } }",
            "extern \"C\" { #[cfg(windows)] fn _getchar_nolock(); fn madvise(); }",
        ];
        let others = [
            "extern \"C\" { fn getchar() -> i32; fn read(mmap: i32); }",
            "#[cfg(unix)] extern \"C\" { fn mmap(); }",
            "#[cfg(unix)] unsafe extern \"C\" { fn mmap(); }",
            "extern \"C\" { #[cfg(unix)] fn mmap(); fn read(); }",
            "fn mmap() {} trait Input { fn mmap(); } extern \"C\" fn munmap() { fn mmap() {} }",
        ];
        check(unix_function, &unguarded, &others);
    }

    #[test]
    fn guards_count_where_they_exclude_each_other() {
        let conflicts = [
            "if let Some(v) = m.borrow().first() {} else { m.borrow_mut().push(6) }",
            "if let Some(v) = m.borrow_mut().pop() {} else { f(|| m.borrow().len()) }",
            "if let Some(v) = m.borrow_mut().pop() {} else if m.borrow_mut().is_empty() {}",
            "if let S { v } = *m.try_lock().unwrap() {} else if c {} else { m.lock() }",
            "if let Some(v) = unsafe { &M }.read().unwrap().first() {} else { M.write() }",
            "if let Some(v) = f(&m.borrow()) {} else { m.borrow_mut() }",
        ];
        let harmless = [
            "if let Some(v) = m.borrow().first() {} else { m.borrow().len() }",
            "if let Some(v) = m.borrow().first() { n.borrow_mut() } else {}",
            "if let Some(v) = m.borrow().first() {} if c {} else { m.borrow_mut() }",
            "if let Some(v) = m.borrow().first() {} else {} m.borrow_mut();",
            "if m.borrow().is_empty() {} else { m.borrow_mut() }",
            "if let Some(v) = M.with(|m| m.borrow().first().copied()) {} else { m.borrow_mut() }",
            "if let Some(v) = input.read() {} else { out.write(text); stdout().lock() }",
        ];
        check(guard_held_in_else, &conflicts, &harmless);
    }
}
