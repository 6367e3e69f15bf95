//! A bundle is laid out as a person would have written it.

use super::{with_algo, Project};

#[test]
fn the_contents_of_libraries_and_module_files_are_indented() {
    let main = "mod outer {\n    pub mod own;\n}\nfn main() { outer::own::run() }\n";
    let text = with_algo("pub mod a;\npub mod b;\n", main)
        .file("app/src/outer/own.rs", "pub fn run() {\n    print!(\"{}\", algo::a::inner::N)\n}\n")
        .file("algo/src/a.rs", "//! Licence: A,\n//! or B.\npub mod inner;\n")
        .file("algo/src/a/inner.rs", "use crate::b;\n\n// Why.\npub const N: u8 = b::N;\n")
        .file("algo/src/b.rs", "pub const N: u8 = 1;\n// The end.\n")
        .runs_as_under_cargo();
    let expected = r#"mod outer {
    pub mod own {
        pub fn run() {
            print!("{}", crate::algo::a::inner::N)
        }
    }
}
fn main() { outer::own::run() }

// The library algo is inlined here.
#[allow(warnings)]
pub mod algo {
    pub mod a {
        // Licence: A,
        // or B.

        pub mod inner {
            use crate::algo::b;

            // Why.
            pub const N: u8 = b::N;
        }
    }

    pub mod b {
        pub const N: u8 = 1;
        // The end.
    }
}
"#;
    assert!(text.starts_with(expected), "{text}");
}

#[test]
fn a_module_around_the_libraries_indents_them_once_more() {
    let main = "mod algo {}\nfn main() { ::algo::run() }";
    let text = with_algo("pub fn run() {}", main).bundles_without_doomed();
    let expected = "mod bundled {
    // The library algo is inlined here.
    #[allow(warnings)]
    pub mod algo {
        pub fn run() {}
    }
}
";
    assert!(text.contains(expected), "{text}");
}

#[test]
fn text_of_several_lines_keeps_its_value() {
    let algo = r##"macro_rules! text_of { (#[doc = $text:literal]) => { $text }; }
pub const TEXTS: [&str; 3] = ["a
b", r#"c
  d
"#, text_of!(/** e
f */)];
pub const BYTES: &[u8] = b"g
h";"##;
    with_algo(algo, "fn main() { print!(\"{:?}\", (algo::TEXTS, algo::BYTES)) }")
        .runs_as_under_cargo();
}

#[test]
fn each_line_knows_how_far_it_was_moved() {
    let own = "const A: &str = \"\nin text\"; const B: u8 = 1;\n  const C: u8 = 2;";
    let project = Project::new("mod own;\nfn main() {}", "").file("app/src/own.rs", own);
    let bundle = project.try_bundle().unwrap();
    for (text, original) in [("const A", 1), ("const B", 11), ("const C", 3), ("fn main", 1)] {
        let mut lines = bundle.text.lines().zip(1..);
        let place = lines.find_map(|(line, number)| Some((number, line.find(text)? + 1)));
        let (line, column) = place.unwrap();
        assert_eq!(bundle.origins.column(line, column), original, "{text}");
    }
}

#[test]
fn a_program_that_denies_a_lint_does_not_deny_it_to_a_library() {
    let main =
        "//! Doc.\n#![deny(missing_docs, unused)]\nfn main() { print!(\"{}\", algo::get()) }";
    with_algo("pub fn get() -> u8 { let idle = 0; 1 }", main).runs_as_under_cargo();
}
