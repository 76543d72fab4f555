//! Marks what one text has and another lacks.

use maud::{Markup, html};

/// `text`, with each word marked that `other` lacks. Of a word that is only misspelt, just the letters that
/// differ are marked. Case does not count.
pub(super) fn marked(text: &str, other: &str) -> Markup {
    let others: Vec<Vec<char>> = runs(other).filter(|run| is_word(run)).map(folded).collect();
    html! {
        @for run in runs(text) {
            @let [start, middle, end] = if is_word(run) && !others.is_empty() { split(run, &others) } else { [run, "", ""] };
            (start) @if !middle.is_empty() { mark { (middle) } } (end)
        }
    }
}

fn is_word(run: &str) -> bool {
    run.starts_with(char::is_alphanumeric)
}

/// The words, and what stands between them.
fn runs(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = text.find(|letter: char| letter.is_alphanumeric() != is_word(text)).unwrap_or(text.len());
        let run;
        (run, text) = text.split_at(end);
        (!run.is_empty()).then_some(run)
    })
}

fn folded(word: &str) -> Vec<char> {
    word.chars().map(|letter| letter.to_lowercase().next().unwrap_or(letter)).collect()
}

/// The start that a word shares with the most alike of some others, the part that differs, and the shared end.
fn split<'a>(word: &'a str, others: &[Vec<char>]) -> [&'a str; 3] {
    let letters = folded(word);
    if others.contains(&letters) {
        return [word, "", ""];
    }
    let shared = |other: &Vec<char>| {
        let start = letters.iter().zip(other).take_while(|(a, b)| a == b).count();
        let ends = letters[start..].iter().rev().zip(other[start..].iter().rev());
        (start, ends.take_while(|(a, b)| a == b).count())
    };
    let alike = |other: &Vec<char>| {
        Some(shared(other)).filter(|(start, end)| 2 * (start + end) >= letters.len().max(other.len()))
    };
    let (start, end) =
        others.iter().filter_map(alike).max_by_key(|(start, end)| start + end).unwrap_or((0, 0));
    let place = |letter: usize| word.char_indices().nth(letter).map_or(word.len(), |(at, _)| at);
    let (from, to) = (place(start), place(letters.len() - end));
    [&word[..from], &word[from..to], &word[to..]]
}

#[cfg(test)]
mod tests {
    use super::marked;

    #[test]
    fn only_what_differs_is_marked() {
        let shown =
            |text, other| marked(text, other).into_string().replace("<mark>", "[").replace("</mark>", "]");
        assert_eq!(shown("Müller, ANNA", "Anna Muller"), "M[ü]ller, ANNA");
        assert_eq!(shown("1952-03-11", "1953-03-11"), "195[2]-03-11");
        assert_eq!(shown("12 Elm <St>", "Oak St 12"), "12 [Elm] &lt;St&gt;");
        assert_eq!([shown("Jon", "John"), shown("John", "Jon"), shown("Bo", "")], ["Jon", "Jo[h]n", "Bo"]);
    }
}
