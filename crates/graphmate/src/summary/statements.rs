use graphmate_io::{FileReport, Hint, grouped, printable};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// How many of a list a sentence names.
pub(super) const NAMED: usize = 3;

/// Sentences for people, and the same figures by name for programs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    sentences: Vec<String>,
    figures: Map<String, Value>,
    warnings: Vec<Warning>,
    /// The sentences that suggest an option, by their place.
    #[serde(skip)]
    hints: Vec<(usize, Hint)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Warning {
    /// Its place among the sentences.
    sentence: usize,
    is_alarm: bool,
}

impl Summary {
    /// Adds a line in words.
    pub fn say(&mut self, sentence: impl Into<String>) {
        self.sentences.push(sentence.into());
    }

    /// Adds a line on why the result should not be used as it is.
    pub fn warn(&mut self, sentence: impl Into<String>) {
        self.add_warning(sentence.into(), false);
    }

    /// Adds a warning that is to be shown even to those who asked for no summary.
    pub fn alarm(&mut self, sentence: impl Into<String>) {
        self.add_warning(sentence.into(), true);
    }

    /// Adds a line that suggests an option.
    pub fn suggest(&mut self, hint: Hint) {
        self.say(format!("{hint}."));
        self.hints.push((self.sentences.len() - 1, hint));
    }

    /// The same summary, with the options that it suggests spelled as a front end takes them.
    pub fn advised(mut self, advice: impl Fn(&Hint) -> String) -> Self {
        for (at, hint) in self.hints.drain(..) {
            self.sentences[at] = format!("{}.", advice(&hint));
        }
        self
    }

    fn add_warning(&mut self, sentence: String, is_alarm: bool) {
        self.warnings.push(Warning { sentence: self.sentences.len(), is_alarm });
        self.say(sentence);
    }

    /// Adds a field to the JSON object.
    pub fn set(&mut self, name: &str, value: impl Serialize) {
        self.figures.insert(name.into(), serde_json::to_value(value).unwrap_or_default());
    }

    /// Adds each field of a struct or a `json!` object.
    pub fn set_all(&mut self, fields: impl Serialize) {
        if let Ok(Value::Object(fields)) = serde_json::to_value(fields) {
            self.figures.extend(fields);
        }
    }

    /// Every line, the warnings included.
    pub fn sentences(&self) -> &[String] {
        &self.sentences
    }

    /// The lines that are warnings or alarms.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(|warning| &*self.sentences[warning.sentence])
    }

    /// The lines that are alarms.
    pub fn alarms(&self) -> impl Iterator<Item = &str> {
        self.warnings()
            .zip(&self.warnings)
            .filter_map(|(sentence, warning)| warning.is_alarm.then_some(sentence))
    }

    /// The figures by name.
    pub fn figures(&self) -> &Map<String, Value> {
        &self.figures
    }

    /// What the `files` held, and then the sentences, a line each.
    pub fn to_words(&self, files: &[FileReport]) -> String {
        let mut lines = Vec::new();
        for file in files {
            lines.push(format!("Read {}: {} ({}).\n", file.file, file.content, file.format));
            lines.extend(file.notes.iter().map(|note| format!("  {note}\n")));
        }
        lines.extend(self.sentences.iter().map(|sentence| format!("{sentence}\n")));
        lines.concat()
    }

    /// The figures as a JSON object, with the `files` under `files` and the sentences under `summary`.
    pub fn to_json(&self, files: &[FileReport]) -> String {
        let mut whole = Self { figures: self.figures.clone(), ..Self::default() };
        whole.set("files", files);
        whole.set("summary", &self.sentences);
        format!("{:#}\n", Value::Object(whole.figures))
    }
}

/// A share from 0 to 1 as `97.3%`. Only all is `100%`, and only nothing is `0%`.
pub(crate) fn percent(share: f64) -> String {
    match share {
        0.0 => "0%".into(),
        1.0 => "100%".into(),
        0.0..0.0005 => "under 0.1%".into(),
        0.999..1.0 => "99.9%".into(),
        _ => format!("{:.1}%", 100.0 * share),
    }
}

/// `a`, `a and b`, or `a, b and c`.
pub(super) fn series<S: std::borrow::Borrow<str>>(items: &[S]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {}", most.join(", "), last.borrow()),
        _ => items.concat(),
    }
}

/// The last part of a URI, whose start is the same for many names. Any other name is kept whole.
pub(crate) fn without_namespace(name: &str) -> &str {
    let last = name.rsplit(['/', '#']).find(|part| !part.is_empty());
    last.filter(|_| name.contains("://")).unwrap_or(name)
}

pub(super) fn quoted(name: &str) -> String {
    format!("\"{}\"", printable(name))
}

/// The first [`NAMED`] items, and how many more there are.
pub(super) fn first_few(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = (items.len() > NAMED).then(|| format!("{} more", grouped((items.len() - NAMED) as u64)));
    series(&items.take(NAMED).chain(more).collect::<Vec<_>>())
}
