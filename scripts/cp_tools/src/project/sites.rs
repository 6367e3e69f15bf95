//! Tells from a problem's link which judge it is on, and so which edition it is compiled in.

/// Codeforces lets you choose between 2021 and 2024, so it keeps the workspace's edition.
const EDITIONS: [(&str, &str); 5] = [
    ("atcoder.jp", "2024"),
    ("cses.fi", "2018"),
    ("kattis.com", "2021"),
    ("luogu.com.cn", "2024"),
    ("qoj.ac", "2021"),
];

pub fn edition(url: &str) -> Option<&'static str> {
    EDITIONS.iter().find(|(domain, _)| is_on(url, domain)).map(|&(_, edition)| edition)
}

/// Whether the link leads to this domain or to one below it. It may lack its `https://`.
pub fn is_on(url: &str, domain: &str) -> bool {
    let address = url.split_once("://").map_or(url, |(_, address)| address);
    let host = address.split(['/', '?', '#']).next().unwrap_or_default().to_ascii_lowercase();
    host == domain || host.ends_with(&format!(".{domain}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_host_of_a_link_decides_the_edition() {
        for (url, edition) in [
            ("https://atcoder.jp/contests/abc300/tasks/abc300_a", Some("2024")),
            ("https://www.Luogu.com.cn/problem/P4818", Some("2024")),
            ("cses.fi/problemset/task/1068", Some("2018")),
            ("https://open.kattis.com/problems/hello", Some("2021")),
            ("https://qoj.ac/problem/2", Some("2021")),
            ("https://codeforces.com/contest/1/problem/A", None),
            ("https://notatcoder.jp/atcoder.jp", None),
        ] {
            assert_eq!(super::edition(url), edition, "{url}");
        }
    }
}
