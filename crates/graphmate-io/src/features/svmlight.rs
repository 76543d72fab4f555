//! svmlight with the node's name in place of the label: `name index:value ...`.

use super::{Columns, FeatureFile, FeatureRows, Value};
use crate::error::Result;
use crate::limits::{MAX_FEATURE_COLUMNS, within};
use crate::source::Text;
use crate::table::{Table, parse_number};
use crate::{FileReport, ReadOptions, Separator};

pub(super) fn is_svmlight(text: &Text) -> bool {
    let is_entry = |word: &str| {
        word.split_once(':').is_some_and(|(index, _)| index == "qid" || index.parse::<u64>().is_ok())
    };
    let lines = text.rest().split(['\n', '\r']).filter(|line| !line.starts_with(['#', '%', '`'])).take(20);
    let mut second_words = lines.filter_map(|line| line.split_whitespace().nth(1)).peekable();
    let has_entries = second_words.peek().is_some() && second_words.all(is_entry);
    match text.origin.extension().as_str() {
        "svm" | "svmlight" | "libsvm" => true,
        "csv" | "xlsx" => false,
        _ => has_entries,
    }
}

pub(super) fn read(text: Text, options: &ReadOptions) -> Result<FeatureFile> {
    let options = ReadOptions { separator: Some(Separator::Space), ..options.clone() };
    let mut table = Table::new(text, &options, None)?;
    let (mut rows, mut cells) = (FeatureRows::default(), Vec::new());
    let (mut first, mut end) = (1, 1);
    while table.advance()? {
        cells.clear();
        let words = (1..table.len()).map(|at| table.cell(at)).take_while(|word| !word.starts_with('#'));
        for word in words.filter(|word| !word.starts_with("qid:")) {
            let (index, value) = entry(word)
                .ok_or_else(|| table.bad_value("entry", word, "index:value with a finite value"))?;
            let index = within("feature columns", index, MAX_FEATURE_COLUMNS).map_err(|c| table.fault(c))?;
            cells.push((index as u32, Value::Number(value)));
        }
        cells.sort_unstable_by_key(|cell| cell.0);
        if let Some(pair) = cells.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(table.bad_value("index", &pair[0].0.to_string(), "given only once"));
        }
        if let (Some(lowest), Some(highest)) = (cells.first(), cells.last()) {
            (first, end) = (first.min(lowest.0), end.max(highest.0 + 1));
        }
        rows.add(&table, table.required(0, "node")?, &cells)?;
    }
    let report = FileReport { format: "svmlight".into(), ..table.report("") };
    Ok(FeatureFile { path: table.path().into(), rows, columns: Columns::Indexed { first, end }, report })
}

#[inline]
fn entry(word: &str) -> Option<(u64, f32)> {
    let (index, value) = word.split_at(word.bytes().position(|byte| byte == b':')?);
    let value = parse_number::<f32>(&value[1..], Separator::Space).filter(|value| value.is_finite())?;
    Some((index.parse().ok()?, value))
}
