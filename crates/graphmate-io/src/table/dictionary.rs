//! The Python dictionaries in which NetworkX writes an edge's attributes.

/// Each `(key, value)` of a dictionary such as `{'weight': 2.5, 'type': 'a, b'}`, without quotes.
pub(crate) fn entries(dictionary: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = dictionary.strip_prefix('{').unwrap_or("");
    std::iter::from_fn(move || {
        let (key, after) = rest.trim_start_matches([',', ' ']).strip_prefix('\'')?.split_once("':")?;
        let (value, after) = after.split_at(value_length(after));
        rest = after;
        // NumPy 2 prints its values as np.float64(2.5).
        let value = value.trim();
        let call = value.strip_prefix("np.").and_then(|call| call.strip_suffix(')')?.split_once('('));
        Some((key, unquoted(call.map_or(value, |call| call.1))))
    })
}

/// Where the comma or the brace that ends a value stands.
fn value_length(text: &str) -> usize {
    let (mut quote, mut depth, mut is_escaped) = (None, 0usize, false);
    let ends = |byte: &u8| {
        match (quote, *byte) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), b'\\') => is_escaped = true,
            (Some(open), byte) => quote = quote.filter(|_| byte != open),
            (None, b'\'' | b'"') => quote = Some(*byte),
            (None, b',' | b'}') if depth == 0 => return true,
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') => depth = depth.saturating_sub(1),
            (None, _) => {}
        }
        false
    };
    text.as_bytes().iter().position(ends).unwrap_or(text.len())
}

fn unquoted(value: &str) -> &str {
    ['\'', '"'].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(value)
}
