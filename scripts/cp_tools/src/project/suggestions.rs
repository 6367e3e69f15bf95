//! What to offer for a name that does not exist.

const MAX_OFFERED: usize = 10;

/// The end of the message: the names that contain the word, or else all if there are few. `kind`
/// says what they name, as in "problems".
pub fn suggest(word: &str, kind: &str, names: &[String]) -> String {
    let word = word.to_lowercase();
    let mut alike = names.to_vec();
    alike.retain(|name| name.to_lowercase().contains(&word));
    if alike.len() > MAX_OFFERED {
        let more = alike.len() - MAX_OFFERED;
        format!("; did you mean {}, or one of {more} more?", alike[..MAX_OFFERED].join(", "))
    } else if !alike.is_empty() {
        format!("; did you mean {}?", alike.join(", "))
    } else if (1..=MAX_OFFERED).contains(&names.len()) {
        format!("; the {kind} are: {}", names.join(", "))
    } else {
        String::new()
    }
}

#[cfg(test)]
mod tests {
    fn among(count: usize, word: &str) -> String {
        super::suggest(word, "cases", &Vec::from_iter((0..count).map(|it| format!("aB{it}"))))
    }

    #[test]
    fn at_most_ten_names_that_contain_the_word_are_offered() {
        assert_eq!(among(21, "b2"), "; did you mean aB2, aB20?");
        assert!(among(10, "Ab").ends_with("aB8, aB9?"));
        assert!(among(11, "Ab").ends_with("aB8, aB9, or one of 1 more?"));
    }

    #[test]
    fn unlike_names_are_listed_only_if_they_are_few() {
        assert!(among(10, "x").starts_with("; the cases are: aB0, aB1"));
        assert_eq!([among(0, "x"), among(11, "x")], ["", ""]);
    }
}
