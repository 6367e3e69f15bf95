//! Which files make a case, and what it is called.

use super::naming::pair_up;

/// Each case as `name=input>answer`, and then each stray as `?file`.
fn paired(files: &str) -> String {
    let (cases, strays) = pair_up(files.split(' ').map(Into::into).collect(), "".as_ref());
    let list = |files: &[std::path::PathBuf]| {
        Vec::from_iter(files.iter().map(|file| file.to_str().unwrap())).join("+")
    };
    let cases = cases
        .iter()
        .map(|case| format!("{}={}>{}", case.name, list(&case.inputs), list(&case.answers)));
    Vec::from_iter(cases.chain(strays.iter().map(|file| format!("?{}", file.display())))).join(" ")
}

#[test]
fn every_judges_names_are_paired() {
    for (files, cases) in [
        ("a/b/1.IN a/b/1.Ans", "a/b/1=a/b/1.IN>a/b/1.Ans"),
        ("01 01.a big big.A", "01=01>01.a big=big>big.A"),
        ("I.1 O.1 1.in 1.out", "1=1.in>1.out I.1=I.1>O.1"),
        ("in/x.txt out/x.txt in/7 out/7", "in/7=in/7>out/7 in/x=in/x.txt>out/x.txt"),
        ("in/e_0.in out/e_0.out", "in/e_0=in/e_0.in>out/e_0.out"),
        ("w.in.txt w.out.TXT", "w=w.in.txt>w.out.TXT"),
        ("a.b.in a.b.out a.b.ans", "a.b=a.b.in>a.b.out+a.b.ans"),
        ("in_1.txt out_1.txt", "in_1=in_1.txt>out_1.txt"),
        ("in1.txt ans1.txt", "in1=in1.txt>ans1.txt"),
        ("A.in1 A.ans1", "A.in1=A.in1>A.ans1"),
        ("input/input0.txt output/output0.txt", "in/in0=input/input0.txt>output/output0.txt"),
    ] {
        assert_eq!(paired(files), cases);
    }
}

/// Each layout has `?` for the word: as a folder, a prefix, a suffix and an extension.
fn layouts() -> Vec<String> {
    let mut layouts = Vec::new();
    for folder in ["", "?/", "?/group/", "test_?/", "sum-in/"] {
        for stem in ["1", "max", "?1", "?_1", "1_?", "?-1-?", "no-answer"] {
            for ending in ["", ".txt", ".TXT", ".dat", ".?", ".?.txt"] {
                layouts.push(format!("{folder}{stem}{ending}"));
            }
        }
    }
    layouts.retain(|layout| layout.contains('?'));
    layouts
}

#[test]
fn every_input_word_pairs_with_every_answer_word_in_every_place() {
    let spellings =
        |words: &'static str| words.split(' ').flat_map(|it| [it.into(), it.to_uppercase()]);
    for layout in layouts() {
        for input_word in spellings("in input") {
            for answer_word in spellings("out output ans answer expected") {
                let [input, answer] = [&input_word, &answer_word].map(|it| layout.replace('?', it));
                for files in [format!("{input} {answer}"), format!("{answer} {input}")] {
                    let cases = paired(&files);
                    assert_eq!(
                        cases.split_once('=').map(|it| it.1),
                        Some(&*format!("{input}>{answer}")),
                        "{cases}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_words_of_one_path_need_not_be_alike() {
    for (files, cases) in [
        ("input/1.in output/1.out", "input/1=input/1.in>output/1.out"),
        ("input/1.in expected/1.txt", "input/1=input/1.in>expected/1.txt"),
        ("input/01 output/01.a", "input/01=input/01>output/01.a"),
        ("in/1.in out/1.in", "in/1=in/1.in>out/1.in"),
        ("in/in1.txt in/ans1.txt", "in/in1=in/in1.txt>in/ans1.txt"),
    ] {
        assert_eq!(paired(files), cases);
    }
}

#[test]
fn a_pair_keeps_the_name_that_it_was_released_with() {
    for (files, name) in [
        ("1.input 1.expected", "1.in"),
        ("input/1.txt ans/1.txt", "in/1"),
        ("input/1.in input/1.out", "input/1"),
        ("OUT/1.in OUT/1.out", "in/1"),
        ("in/1.txt out/1.ans", "in/1"),
        ("input1.TXT output1.TXT", "in1.TXT"),
    ] {
        assert_eq!(paired(files), format!("{name}={}", files.replace(' ', ">")));
    }
}

#[test]
fn a_further_answer_joins_its_case() {
    assert_eq!(paired("1.in 1.out 1.expected"), "1=1.in>1.out+1.expected");
    assert_eq!(paired("in/1 out/1 expected/1"), "in/1=in/1>out/1+expected/1");
}

#[test]
fn a_word_in_a_cases_own_name_merges_nothing() {
    for (files, cases) in [
        ("x-in.in x-in.out x-out.in x-out.out", "x-in=x-in.in>x-in.out x-out=x-out.in>x-out.out"),
        ("x.input x.expected x.txt", "x.in=x.input>x.expected ?x.txt"),
        ("x x.in x.out", "x=x.in>x.out ?x"),
        ("x-in.in x-out.in", "x-in=x-in.in> x-out=x-out.in>"),
        ("in/x-in in/x-out out/x-in", "in/x-in=in/x-in>out/x-in in/x-out=in/x-out>"),
        ("in/x-in in/x-out out/x-out", "in/x-in=in/x-in> in/x-out=in/x-out>out/x-out"),
    ] {
        assert_eq!(paired(files), cases);
    }
}

#[test]
fn nothing_that_could_be_a_case_is_dropped() {
    let files = "02 x.out input1.txt 1.interaction main.txt README.md in/a.yaml 1.desc";
    assert_eq!(paired(files), "02=02> x=>x.out ?input1.txt ?1.interaction ?main.txt");
}

#[test]
fn samples_come_first_and_numbers_count() {
    let order = paired("10.in 2.in g10/1.in g9/1.in sample-10.in sample-9.in");
    let names = Vec::from_iter(order.split(' ').map(|case| case.split('=').next().unwrap()));
    assert_eq!(names, ["sample-9", "sample-10", "2", "10", "g9/1", "g10/1"]);
}

#[test]
fn two_cases_of_one_shape_both_run() {
    assert_eq!(
        paired("input.in input.out input.txt output.txt"),
        "in=input.txt>output.txt input=input.in>input.out"
    );
    assert_eq!(paired("1.in 1.out 1.input 1.expected"), "1=1.in>1.out 1.in=1.input>1.expected");
}
