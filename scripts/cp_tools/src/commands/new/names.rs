//! Turns a link, a title or a typed word into the name of a crate.

use crate::bundler::is_keyword;
use crate::project::sites::{self, Site};
use crate::system::files;
use std::path::Path;

const MAX_LENGTH: usize = 64;
/// Names that cargo, Windows or the workspace keep for themselves.
const RESERVED: &str = "alloc aux build con core cp_io cp_tools crate deps examples incremental \
    nul prn proc_macro self src std submit super target test";

/// The parts of a host's name, before its country, that name no site.
const GENERIC_LABELS: &[&str] = &["ac", "co", "com", "edu", "net", "org"];

/// A valid name stays as it is. `None` if nothing of the text is left.
pub fn from_text(text: &str) -> Option<String> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let mut name = text.to_ascii_lowercase();
    if !name.chars().all(is_allowed) {
        let name_without_apostrophes = name.replace(['\'', '\u{2019}'], "");
        let words = name_without_apostrophes.split(|c: char| !c.is_ascii_alphanumeric());
        name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_");
        name.truncate(MAX_LENGTH);
    }
    let first = name.chars().next()?;
    Some(if first.is_ascii_lowercase() { name } else { format!("p{name}") })
}

/// The name of an imported problem. If the title has no letters, or has some outside ASCII, a name
/// from the link is better.
pub fn from_page(title: &str, url: &str) -> String {
    let letters = Vec::from_iter(title.chars().filter(|c| c.is_alphabetic()));
    let is_poor_title = letters.is_empty() || !letters.iter().all(char::is_ascii);
    let mut name = from_link(url).or_else(|| from_contest_page(title, url));
    if name.is_none() && is_poor_title {
        name = from_any_link(url);
    }
    match name.or_else(|| from_text(title)) {
        Some(name) => name.chars().take(MAX_LENGTH).collect(),
        None => "problem".into(),
    }
}

/// On the page with all of a contest's problems, only the title has the problem's letter.
fn from_contest_page(title: &str, url: &str) -> Option<String> {
    let (letter, _) = title.split_once(". ").unwrap_or_default();
    let page = url.split(['?', '#']).next()?;
    let contest = page.trim_end_matches('/').strip_suffix("/problems")?;
    from_link(&format!("{contest}/problem/{letter}"))
}

/// The site's name, and the last two parts of the address that tell problems apart.
fn from_any_link(url: &str) -> Option<String> {
    let (_scheme, rest) = url.split_once("://")?;
    let (host, address) = rest.split_once('/')?;
    let without_port = host.split(':').next()?;
    let site = without_port.rsplit('.').skip(1).find(|label| !GENERIC_LABELS.contains(label))?;
    let parts = address.split(['/', '?', '&', '#']).filter_map(|part| part.rsplit('=').next());
    let parts = Vec::from_iter(parts.filter(|part| !part.is_empty() && !part.contains(['%', '.'])));
    // Such a part is the number of a contest, or the letter of a problem.
    let is_number = |part: &&str| part.len() == 1 || part.contains(|c: char| c.is_ascii_digit());
    let numbers = Vec::from_iter(parts.iter().copied().filter(is_number));
    let telling = match numbers[..] {
        [] => parts.last().map(|last| last.to_string()).unwrap_or_default(),
        [only] => only.into(),
        [.., first, second] => format!("{first} {second}"),
    };
    from_text(format!("{site} {telling}").trim_end())
}

/// The usual short name, if the link is to a problem of a known judge.
pub fn from_link(url: &str) -> Option<String> {
    let (_scheme, address) = url.split_once("://")?;
    let address = address.split('#').next()?;
    let (address, query) = address.split_once('?').unwrap_or((address, ""));
    let parts = address.split('/').filter(|part| !part.is_empty()).skip(1);
    let is = |name: &str| Site::of_link(url).is_some_and(|site| site.name == name);
    if sites::is_on(url, sites::USACO) {
        let number = query.split('&').find_map(|pair| pair.strip_prefix("cpid="))?;
        return unless_too_long(&format!("usaco{number}"));
    }
    let name = match Vec::from_iter(parts)[..] {
        [.., "contest" | "gym", contest, "problem", letter]
        | ["problemset", "problem" | "gymProblem", contest, letter]
            if is("codeforces") =>
        {
            format!("cf{contest}{letter}")
        }
        ["contests", _, "tasks", task] if is("atcoder") => task.into(),
        [.., "problems", task] if is("kattis") => task.into(),
        ["problemset", "task", number] if is("cses") => format!("cses{number}"),
        [contest, "task", letter] if is("cses") => format!("cses{contest}{letter}"),
        ["problem", task] if is("luogu") => format!("luogu_{task}"),
        [.., "problem", number] if is("qoj") => format!("qoj{number}"),
        _ => return None,
    };
    unless_too_long(&name)
}

fn unless_too_long(text: &str) -> Option<String> {
    from_text(text).filter(|name| name.len() <= MAX_LENGTH)
}

pub fn is_reserved(name: &str, root: &Path) -> bool {
    let name = name.replace('-', "_");
    let is_device = matches!(
        name.as_bytes(),
        [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    );
    // Only outside packages have a source; a deleted problem's name is free again.
    let lock = files::read_text(&root.join("Cargo.lock")).unwrap_or_default().replace('-', "_");
    let is_outside_package = lock
        .split("[[package]]")
        .any(|entry| entry.contains("source = ") && entry.contains(&format!("name = \"{name}\"")));
    is_device
        || is_outside_package
        || is_keyword(&name)
        || RESERVED.split(' ').any(|word| word == name)
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_text_becomes_a_name() {
        for (text, name) in [
            ("my-task_2", Some("my-task_2")),
            ("1352A", Some("p1352a")),
            ("C", Some("c")),
            ("G. Bessie's \"Dream\"\n", Some("g_bessies_dream")),
            ("../../etc", Some("etc")),
            ("Задача", None),
        ] {
            assert_eq!(super::from_text(text).as_deref(), name);
        }
    }

    #[test]
    fn a_poor_title_gives_way_to_the_link() {
        for (title, url, name) in [
            ("B2. Spreadsheets", "codeforces.com/contest/1/problems?locale=en", "cf1b2"),
            ("Easy Sum", "example.org/exercise/134", "easy_sum"),
            ("Soma Fácil", "www.example.org/br/exercise/134", "example_134"),
            ("Soma Fácil", "example.org/lesson/easy-sum/", "example_easy_sum"),
            ("A: 求和", "acm.example.edu.cn:8088/v2/problem.php?cid=3659&pid=0", "example_3659_0"),
            ("1006", "example.org/room.html#Spring2020/problems/C", "example_spring2020_c"),
            ("求和", "", "problem"),
        ] {
            assert_eq!(super::from_page(title, &format!("https://{url}")), name);
        }
    }

    #[test]
    fn known_judges_give_short_names() {
        for (url, name) in [
            ("codeforces.com/contest/1900/problem/A?locale=en", Some("cf1900a")),
            ("m1.codeforces.com/problemset/problem/1900/B2#x", Some("cf1900b2")),
            ("codeforces.com/group/x/contest/5/problem/C", Some("cf5c")),
            ("codeforces.com/gym/105010/problem/G", Some("cf105010g")),
            ("codeforces.net/contest/1900/problem/A", Some("cf1900a")),
            ("atcoder.jp/contests/abc300/tasks/abc300_a", Some("abc300_a")),
            ("open.kattis.com/problems/hello/", Some("hello")),
            ("cses.fi/problemset/task/1068", Some("cses1068")),
            ("cses.fi/101/task/A", Some("cses101a")),
            ("www.luogu.com.cn/problem/P4818", Some("luogu_p4818")),
            ("qoj.ac/contest/1/problem/2", Some("qoj2")),
            ("usaco.org/index.php?page=viewproblem2&cpid=575", Some("usaco575")),
            ("usaco.org?cpid=575", Some("usaco575")),
            ("example.org/https://codeforces.com/contest/1/problem/A", None),
            ("notcodeforces.com/contest/1/problem/A", None),
        ] {
            assert_eq!(super::from_link(&format!("https://{url}")).as_deref(), name);
        }
    }
}
