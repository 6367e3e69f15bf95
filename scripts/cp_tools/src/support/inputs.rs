//! Inputs as people really save them, and inputs that are no input at all.

/// A clean input, spelled in the other ways that people save and paste it.
pub fn respellings(clean: &str) -> Vec<String> {
    vec![
        clean.into(),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.replace(' ', "\t"),
        clean.replace(' ', "\u{a0}").replace('\n', "\u{a0}\n"),
        format!("\n{}", clean.replace('\n', "\n\n")),
        format!("  {}", clean.replace('\n', "  \n  ")),
        clean.replace('\n', " "),
        clean.trim_end().into(),
        format!("{clean}\x1a"),
        format!("{}\x1a", clean.trim_end()),
    ]
}

/// Inputs that any problem must refuse if it starts with two small positive sizes,
/// each with a part of cp_io's message.
pub fn bad_inputs(clean: &str) -> Vec<(Vec<u8>, &'static str)> {
    let utf16: Vec<u8> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let huge = "7".repeat(10_000_000);
    vec![
        (Vec::new(), "expected a value from 1 to"),
        ("3\n".into(), "found the end of input"),
        (format!("Sample input\n{clean}").into(), "found \"Sample\""),
        (format!("{clean}\n1\n").into(), "expected the end of input, found \"1\""),
        (format!("{clean}\x1a\n1\n").into(), "expected the end of input"),
        ("0 1\n".into(), "found \"0\""),
        ("1 -1\n".into(), "found \"-1\""),
        ("1000000000 1000000000\n".into(), "found \"1000000000\""),
        ("18446744073709551617 1\n".into(), "found \"18446744073709551617\""),
        ([&[0xff, 0xfe], &utf16[..]].concat(), "UTF-16"),
        (utf16, "UTF-16"),
        (b"\x89PNG\r\n".to_vec(), "binary data"),
        (format!("1 1\n{huge}").into(), "line 2"),
        (huge.into(), "777\"..."),
    ]
}
