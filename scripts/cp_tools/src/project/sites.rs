//! What is known of each judge. A problem starts from its judge's row, and its own settings win.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

/// A fact that is unknown is `None` or empty, and the problem then keeps the default.
#[derive(Clone, Copy, Default)]
pub struct Site {
    /// The value of the setting `site`.
    pub name: &'static str,
    pub title: &'static str,
    domains: &'static [&'static str],
    /// The editions that it offers, with the usual one first.
    pub editions: &'static [&'static str],
    pub rustc_version: Option<&'static str>,
    /// The level that it gives rustc, if it names one. `-O` means 2 in Rust 1.75, and 3 in 1.89.
    pub opt_level: Option<u8>,
    pub source_limit: Option<SourceLimit>,
    /// Only the cfgs and the variables that it is known to set. Each variable has its value.
    pub cfgs: &'static [&'static str],
    pub variables: &'static [(&'static str, &'static str)],
    pub builds_on_windows: bool,
    /// Whether the lines of its inputs end in CRLF.
    pub sends_crlf: bool,
    pub stack: Option<Stack>,
    /// Each word is `name@version`, followed by `+feature` for each feature that is turned on.
    /// It is empty if the judge has crates, but we do not know their exact versions.
    pub crates: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub enum SourceLimit {
    Bytes(usize),
    Characters(usize),
}

#[derive(Clone, Copy)]
pub enum Stack {
    Mebibytes(u64),
    /// Only the memory limit bounds it.
    Unlimited,
}

/// A crate that a judge provides.
#[derive(Clone, Default, Hash)]
pub struct Release {
    pub version: String,
    pub features: Vec<String>,
}

/// By the names of their packages.
pub type Crates = BTreeMap<String, Release>;

/// The names by which a program can tell that it is being judged.
const ONLINE_JUDGE: &str = "ONLINE_JUDGE";
const ATCODER: &str = "ATCODER";
/// All the variables that any judge is known to set.
pub const KNOWN_VARIABLES: &[&str] = &[ONLINE_JUDGE, ATCODER];
/// It takes no Rust, and so has no row.
pub const USACO: &str = "usaco.org";

/// The row of a problem that has no `site`. It guesses, and has every cfg that some judge sets.
pub const UNKNOWN: Site =
    Site { cfgs: &[ONLINE_JUDGE, "atcoder"], variables: &[(ONLINE_JUDGE, "true")], ..BLANK };

const BLANK: Site = Site {
    name: "",
    title: "the judge",
    domains: &[],
    editions: &[],
    rustc_version: None,
    opt_level: None,
    source_limit: None,
    cfgs: &[],
    variables: &[],
    builds_on_windows: false,
    sends_crlf: false,
    stack: None,
    crates: None,
};

pub const SITES: &[Site] = &[
    Site {
        name: "atcoder",
        title: "AtCoder",
        domains: &["atcoder.jp"],
        editions: &["2024"],
        rustc_version: Some("1.89"),
        source_limit: Some(SourceLimit::Bytes(512 * 1024)),
        cfgs: &["atcoder"],
        variables: &[(ATCODER, "1")],
        crates: Some(ATCODER_CRATES),
        ..BLANK
    },
    Site {
        name: "codeforces",
        title: "Codeforces",
        domains: &["codeforces.com", "codeforces.net", "codeforces.ml", "codeforc.es"],
        editions: &["2021", "2024"],
        rustc_version: Some("1.89"),
        source_limit: Some(SourceLimit::Bytes(65_535)),
        cfgs: &[ONLINE_JUDGE],
        builds_on_windows: true,
        sends_crlf: true,
        stack: Some(Stack::Mebibytes(256)),
        ..BLANK
    },
    Site {
        name: "cses",
        title: "CSES",
        domains: &["cses.fi"],
        editions: &["2021", "2018"],
        rustc_version: Some("1.75"),
        opt_level: Some(3),
        source_limit: Some(SourceLimit::Bytes(128_000)),
        ..BLANK
    },
    Site {
        name: "dmoj",
        title: "DMOJ",
        domains: &["dmoj.ca"],
        editions: &["2021"],
        source_limit: Some(SourceLimit::Characters(65_536)),
        crates: Some(""),
        stack: Some(Stack::Unlimited),
        ..BLANK
    },
    Site {
        name: "kattis",
        title: "Kattis",
        domains: &["kattis.com"],
        editions: &["2021"],
        source_limit: Some(SourceLimit::Bytes(128 * 1024)),
        stack: Some(Stack::Unlimited),
        ..BLANK
    },
    Site {
        name: "library-checker",
        title: "Library Checker",
        domains: &["judge.yosupo.jp"],
        editions: &["2024"],
        rustc_version: Some("1.94"),
        opt_level: Some(3),
        source_limit: Some(SourceLimit::Bytes(1024 * 1024)),
        stack: Some(Stack::Unlimited),
        ..BLANK
    },
    Site {
        name: "luogu",
        title: "Luogu",
        domains: &["luogu.com.cn"],
        editions: &["2024"],
        rustc_version: Some("1.88"),
        opt_level: Some(2),
        source_limit: Some(SourceLimit::Bytes(50 * 1024)),
        variables: &[(ONLINE_JUDGE, "luogu")],
        ..BLANK
    },
    Site {
        name: "qoj",
        title: "QOJ",
        domains: &["qoj.ac"],
        editions: &["2021"],
        rustc_version: Some("1.92"),
        opt_level: Some(3),
        ..BLANK
    },
    Site {
        name: "yukicoder",
        title: "yukicoder",
        domains: &["yukicoder.me"],
        editions: &["2024"],
        rustc_version: Some("1.97"),
        source_limit: Some(SourceLimit::Bytes(128 * 1024)),
        crates: Some(""),
        ..BLANK
    },
];

/// As of its language update of October 2025.
const ATCODER_CRATES: &str = "\
    ac-library-rs@0.2.0 alga@0.9.3 amplify@4.9.0+c_raw+rand+stringly_conversions \
    amplify_derive@4.0.1 amplify_num@0.5.3+std argio@0.2.0 ascii@1.1.0 az@1.2.1 bitset-fixed@0.1.0 \
    bitvec@1.0.1 bstr@1.12.0 btreemultimap@0.1.1 counter@0.7.0 easy-ext@1.0.2 either@1.15.0 \
    fixedbitset@0.5.7 getrandom@0.3.3 glidesort@0.1.2 hashbag@0.1.12 im-rc@15.1.0 \
    indexing@0.4.1+experimental_pointer_ranges indexmap@2.11.0 itertools@0.14.0 \
    itertools-num@0.1.3 lazy_static@1.5.0 libm@0.2.15 maplit@1.0.2 memoise@0.3.2 multimap@0.10.1 \
    multiversion@0.8.0 nalgebra@0.34.0 ndarray@0.16.1 num@0.4.3 num-bigint@0.4.6 num-complex@0.4.6 \
    num-derive@0.4.2 num-integer@0.1.46 num-iter@0.1.45 num-rational@0.4.2 num-traits@0.2.19 \
    omniswap@0.1.0 once_cell@1.21.3 ordered-float@5.0.0 pathfinding@4.14.0 permutohedron@0.2.4 \
    petgraph@0.8.2 primal@0.3.3 proconio@0.5.0+derive rand@0.9.2 rand_chacha@0.9.0 rand_core@0.9.3 \
    rand_distr@0.5.1 rand_hc@0.4.0 rand_pcg@0.9.0 rand_xorshift@0.4.0 rand_xoshiro@0.7.0 \
    recur-fn@2.2.0 regex@1.11.2 rpds@1.1.1 rustc-hash@2.1.1 \
    smallvec@1.15.1+const_generics+const_new+write+union+serde+arbitrary static_assertions@1.1.0 \
    statrs@0.18.0 superslice@1.0.0 tap@1.0.1 text_io@0.1.13 thiserror@2.0.16 varisat@0.2.2";

impl Site {
    pub fn of_link(url: &str) -> Option<&'static Site> {
        SITES.iter().find(|site| site.domains.iter().any(|domain| is_on(url, domain)))
    }

    /// Whether it is a judge's row, and not the guess for a problem without a `site`.
    pub fn is_named(&self) -> bool {
        !self.name.is_empty()
    }

    /// The crates that it provides, by the names of their packages.
    pub fn crates(&self) -> impl Iterator<Item = (String, Release)> {
        self.crates.unwrap_or_default().split_whitespace().map(|word| {
            let mut parts = word.split(['@', '+']).map(String::from);
            let name = parts.next().unwrap_or_default();
            let version = parts.next().unwrap_or_default();
            (name, Release { version, features: parts.collect() })
        })
    }
}

/// The name that code uses for a package which a judge provides.
pub fn library_name(package: &str) -> String {
    match package {
        "ac-library-rs" => "ac_library".into(),
        _ => package.replace('-', "_"),
    }
}

/// The parts of a version such as `1.89`. There are none if the text is anything else.
pub fn numbers(version: &str) -> Vec<u32> {
    let parsed: Result<Vec<u32>, _> = version.split('.').map(str::parse).collect();
    parsed.unwrap_or_default()
}

/// The 75 of `1.75`, `1.75.0` or `1.75.0-nightly`. Versions that share it take the same programs.
pub fn minor(version: &str) -> Option<u32> {
    let without_channel = version.split('-').next()?;
    numbers(without_channel).get(1).copied()
}

/// Whether the link leads to this domain or to one below it. It may lack its `https://`.
pub fn is_on(url: &str, domain: &str) -> bool {
    let address = url.split_once("://").map_or(url, |(_, address)| address);
    let host = address.split(['/', '?', '#']).next().unwrap_or_default().to_ascii_lowercase();
    host == domain || host.ends_with(&format!(".{domain}"))
}

impl SourceLimit {
    /// The size of a text as the judge receives it, if that is over the limit. A browser sends
    /// each line end as CRLF.
    pub fn excess(self, text: &str) -> Option<usize> {
        let (size, limit) = match self {
            SourceLimit::Bytes(limit) => (text.len(), limit),
            SourceLimit::Characters(limit) => (text.chars().count(), limit),
        };
        let received = size + text.matches('\n').count();
        if received <= limit {
            return None;
        }
        Some(received)
    }
}

impl Display for SourceLimit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SourceLimit::Bytes(limit) => write!(formatter, "{limit} bytes"),
            SourceLimit::Characters(limit) => write!(formatter, "{limit} characters"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_host_of_a_link_decides_the_site() {
        for (url, name) in [
            ("https://atcoder.jp/contests/abc300/tasks/abc300_a", Some("atcoder")),
            ("https://www.Luogu.com.cn/problem/P4818", Some("luogu")),
            ("cses.fi/problemset/task/1068", Some("cses")),
            ("https://open.kattis.com/problems/hello", Some("kattis")),
            ("https://qoj.ac/problem/2", Some("qoj")),
            ("https://codeforces.com/contest/1/problem/A", Some("codeforces")),
            ("https://m1.codeforc.es/contest/1/problem/A", Some("codeforces")),
            ("https://notatcoder.jp/atcoder.jp", None),
        ] {
            assert_eq!(Site::of_link(url).map(|site| site.name), name, "{url}");
        }
    }

    #[test]
    fn the_manual_has_every_row() {
        let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../bundling.md");
        let manual = std::fs::read_to_string(manual).unwrap();
        let list = |names: &[&str]| if names.is_empty() { "none".into() } else { names.join(", ") };
        for site in SITES {
            let stack = site.stack.map(|stack| match stack {
                Stack::Mebibytes(size) => format!("{size} MiB"),
                Stack::Unlimited => "the memory limit".into(),
            });
            let variables = Vec::from_iter(
                site.variables.iter().map(|(name, value)| format!("{name}={value}")),
            );
            let cells = [
                site.rustc_version.map(String::from),
                Some(list(site.editions)),
                site.source_limit.map(|limit| limit.to_string()),
                Some(list(site.cfgs)),
                Some(list(&Vec::from_iter(variables.iter().map(String::as_str)))),
                stack,
            ];
            let cells = cells.map(Option::unwrap_or_default).join(" | ");
            let row = format!("| {} | `{}` | {cells} |", site.title, site.name);
            let line = manual.lines().find(|line| line.starts_with(&row)).expect(&row);
            let level = line.split_once("opt-level=").map(|(_, rest)| rest[..1].parse().unwrap());
            assert_eq!(site.opt_level, level, "{line}");
        }
        assert!(manual.contains(&format!("provides {} crates", SITES[0].crates().count())));
    }

    #[test]
    fn a_line_end_counts_twice_and_a_limit_in_characters_counts_no_bytes() {
        let text = "é\né\n";
        assert_eq!([7, 8].map(|it| SourceLimit::Bytes(it).excess(text)), [Some(8), None]);
        assert_eq!([5, 6].map(|it| SourceLimit::Characters(it).excess(text)), [Some(6), None]);
    }
}
