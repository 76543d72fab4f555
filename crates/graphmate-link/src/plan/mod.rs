//! Which columns are compared with which, and how.

mod moments;
mod pairing;
mod points;

use foldhash::HashSet;
use graphmate_graph::Side::Source;
use graphmate_graph::{ComparedColumns, Field, Fields, LevelWorth, Side, Storage};
use graphmate_problem::{AlignError, FieldRule, Treatment};
use serde::{Deserialize, Serialize};

use self::pairing::{Family, Profile, plain_name};
use crate::items::Items;
use crate::kinds::{
    CODE, CODES_IN_TEXT, Comparison, KINDS, Kind, Level, NAME, NUMBER, TEXT, VECTOR, is_whole, mostly,
};

/// More columns of numbers are taken for one vector.
const MOST_NUMBERS: usize = 8;
/// Of more pairs of columns, the fullest are compared. A pair of rows costs time for each.
const MOST_COMPARISONS: usize = 48;

/// One comparison, as a model stores it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Planned {
    pub(crate) name: String,
    pub(crate) columns: [Vec<String>; 2],
    pub(crate) kind: String,
    pub(crate) settings: Vec<f64>,
    /// Whether rows whose values differ are never matched.
    pub(crate) must_be_equal: bool,
    /// Whether it has proved useless, or may be a mere numbering of the rows. It then finds no pair, and counts only as
    /// others bear it out.
    pub(crate) is_muted: bool,
}

impl Planned {
    fn new(columns: [Vec<&Field>; 2], kind: Option<&'static Kind>) -> Self {
        let samples =
            |kind: &Kind| columns.each_ref().map(|columns| Items::new(columns.clone(), kind).sample());
        let kind = kind.unwrap_or_else(|| {
            let [source, target] = samples(&NAME);
            // Each table on its own, or a large one would outvote the other.
            let suits = |kind: &&&Kind| {
                (kind.suits)(&target)
                    && ((kind.suits)(&source)
                        || source.len() < 100 && (kind.suits)(&[&source[..], &target].concat()))
            };
            // Plain numbers may be a part of the other table's codes.
            let is_part = |part, code| mostly(part, is_whole) && (CODE.suits)(code);
            let fallback =
                || if is_part(&source, &target) || is_part(&target, &source) { &CODE } else { &NAME };
            match columns.iter().all(|columns| matches!(columns[..], [column] if holds_vectors(column))) {
                true => &VECTOR,
                false if columns.iter().any(|columns| columns.len() > 1) => &NAME,
                false if (TEXT.suits)(&source) || (TEXT.suits)(&target) => &TEXT,
                false => KINDS
                    .iter()
                    .find(suits)
                    .copied()
                    .filter(|kind| kind.name != NAME.name)
                    .unwrap_or_else(fallback),
            }
        });
        let settings = (kind.settle)(samples(kind).each_ref().map(Vec::as_slice));
        let columns =
            columns.map(|columns| columns.iter().map(|column| column.name().to_owned()).collect::<Vec<_>>());
        let name = match &columns[Source][..] {
            [first, _, _, .., last] => format!("{first} to {last}"),
            few => few.join(", "),
        };
        Self { name, columns, kind: kind.name.into(), settings, must_be_equal: false, is_muted: false }
    }

    pub(crate) fn shares_a_column(&self, other: &Self) -> bool {
        self.columns[Source].iter().any(|name| other.columns[Source].contains(name))
    }

    fn kind(&self) -> Result<&'static Kind, AlignError> {
        kind_named(&self.kind)
    }

    pub(crate) fn comparison(&self) -> Result<Box<dyn Comparison>, AlignError> {
        let built =
            (self.kind()?.build)(&self.settings).filter(|_| self.settings.iter().all(|one| one.is_finite()));
        built.ok_or_else(|| {
            AlignError::Columns(format!("the model's settings for {:?} are damaged", self.name))
        })
    }

    /// The comparison for people to read: its first and last level, and those that some matches are at.
    pub(crate) fn described(&self, levels: &[Level], matches: &[f32], worth: &[f32]) -> ComparedColumns {
        let total = matches.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let shown =
            (0..levels.len()).filter(|&at| matches[at] / total >= 0.005 || at == 0 || at + 1 == levels.len());
        let level = |at: usize| LevelWorth {
            name: levels[at].name.clone(),
            share: matches[at] / total,
            worth: worth[at],
        };
        let Self { name, columns, kind, .. } = self.clone();
        ComparedColumns { name, columns, kind, levels: shown.map(level).collect() }
    }

    /// What it reads of one table.
    pub(crate) fn items<'a>(&self, side: Side, table: &'a Fields) -> Result<Items<'a>, AlignError> {
        Ok(Items::new(find(&self.columns[side], side, table)?, self.kind()?))
    }
}

/// The comparisons of two tables: those of the rules, and then those that the other columns suggest.
pub(crate) fn plan(
    tables: [&Fields; 2],
    rules: &[FieldRule],
    is_useless: &dyn Fn(&Planned) -> bool,
) -> Result<Vec<Planned>, AlignError> {
    let mut free = tables.map(|table| table.columns().iter().collect::<Vec<_>>());
    let mut planned = Vec::new();
    for rule in rules {
        planned.extend(follow(rule, tables, &mut free)?);
    }
    let of_rules = planned.len();
    planned.extend(points::take_all(&mut free));
    let mut free = numbers_as_vector(free, &mut planned);
    planned.extend(moments::take_all(&mut free));
    let (mut groups, left) = pairing::pair(free);
    if groups.len() > MOST_COMPARISONS {
        let filled =
            |group: &[Vec<Profile<'_>>; 2]| group.iter().map(|side| side[0].field.entries().count()).min();
        groups.sort_by_cached_key(|group| std::cmp::Reverse(filled(group)));
        groups.truncate(MOST_COMPARISONS);
    }
    let mut wordy = [Vec::new(), Vec::new()];
    for group in &groups {
        let columns =
            group.each_ref().map(|profiles| profiles.iter().map(|one| one.field).collect::<Vec<_>>());
        let is_serial = columns.iter().all(|columns| matches!(columns[..], [column] if is_serial(column)));
        let new = Planned::new(columns, None);
        let is_muted = is_serial || is_useless(&new);
        planned.push(Planned { is_muted, ..new });
        for side in Side::BOTH.into_iter().filter(|_| !is_muted) {
            wordy[side]
                .extend(group[side].iter().filter(|one| one.family == Family::Words).map(|one| one.field));
        }
    }
    let left =
        left.map(|left| left.into_iter().filter(|one| one.family == Family::Words && !is_serial(one.field)));
    let left = left.map(|left| left.map(|one| one.field).collect::<Vec<_>>());
    let has_text = planned.iter().any(|planned| planned.kind == TEXT.name && !planned.is_muted);
    let all_words = Side::BOTH.map(|side| [&wordy[side][..], &left[side]].concat());
    let named =
        |name: &str, columns, kind| Planned { name: name.into(), ..Planned::new(columns, Some(kind)) };
    if has_text && all_words.iter().all(|columns| !columns.is_empty()) {
        // One table's title often holds what the other has in a column of its own.
        if all_words.iter().any(|columns| columns.len() > 1) {
            planned.push(named("all words", all_words.clone(), &TEXT));
        }
        planned.push(named("all codes", all_words, &CODES_IN_TEXT));
    } else if left.iter().all(|columns| !columns.is_empty()) {
        planned.push(named("other words", left, &TEXT));
    }
    planned[of_rules..].iter_mut().for_each(|planned| planned.is_muted |= is_useless(planned));
    Ok(planned)
}

fn follow<'a>(
    rule: &FieldRule,
    tables: [&'a Fields; 2],
    free: &mut [Vec<&'a Field>; 2],
) -> Result<Option<Planned>, AlignError> {
    let in_rule =
        |error: AlignError| AlignError::Columns(format!("in the rule {:?}, {error}", rule.to_string()));
    let [source, target] =
        Side::BOTH.map(|side| find(&rule.columns[side], side, tables[side]).map_err(in_rule));
    let columns = match (&rule.treatment, source, target) {
        // A column to leave out need only be in one table.
        (Treatment::Ignore, Ok(source), target) => [source, target.unwrap_or_default()],
        (Treatment::Ignore, Err(_), Ok(target)) => [Vec::new(), target],
        (_, source, target) => [source?, target?],
    };
    remove(&columns, free);
    let kind = match &rule.treatment {
        Treatment::Ignore => return Ok(None),
        Treatment::CompareAs(name) => Some(kind_named(name).map_err(in_rule)?),
        _ => None,
    };
    let widths = columns.each_ref().map(Vec::len);
    let fits = match kind.map(|kind| kind.name) {
        Some("point") => (widths[0] == widths[1] || widths[0] * widths[1] == 2) && widths[0] <= 3,
        Some("date") => columns.iter().all(|parts| parts.len() == 1 || moments::are_parts(parts)),
        Some("vector") => widths[0] == widths[1],
        Some("number" | "category") => widths == [1, 1],
        _ => true,
    };
    if !fits {
        let cause = format!("{} and {} columns cannot be compared as that kind", widths[0], widths[1]);
        return Err(in_rule(AlignError::Columns(cause)));
    }
    Ok(Some(Planned { must_be_equal: rule.treatment == Treatment::Equal, ..Planned::new(columns, kind) }))
}

fn kind_named(name: &str) -> Result<&'static Kind, AlignError> {
    Kind::named(name).ok_or_else(|| {
        let known: Vec<&str> = KINDS.iter().map(|kind| kind.name).collect();
        AlignError::Columns(format!(
            "{name:?} is no kind of column: use {}, ignore or equal",
            known.join(", ")
        ))
    })
}

/// The columns with some names, which may differ in case and punctuation.
fn find<'a>(names: &[String], side: Side, table: &'a Fields) -> Result<Vec<&'a Field>, AlignError> {
    let find = |name: &String| {
        let alike = || table.columns().iter().find(|column| plain_name(column.name()) == plain_name(name));
        table.get(name).or_else(alike).ok_or_else(|| {
            AlignError::Columns(format!("the {side} has no column {name:?}: it has {}", column_names(table)))
        })
    };
    match names {
        [] => Err(AlignError::Columns(format!("no column of the {side} is named"))),
        _ => names.iter().map(find).collect(),
    }
}

/// The first names of a table's columns, for a message.
pub(crate) fn column_names(table: &Fields) -> String {
    let names: Vec<String> = table.columns().iter().take(20).map(|one| format!("{:?}", one.name())).collect();
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

fn remove(columns: &[Vec<&Field>; 2], free: &mut [Vec<&Field>; 2]) {
    for side in Side::BOTH {
        let names: HashSet<&str> = columns[side].iter().map(|column| column.name()).collect();
        free[side].retain(|column| !names.contains(column.name()));
    }
}

fn take(columns: [Vec<&Field>; 2], kind: &'static Kind, free: &mut [Vec<&Field>; 2]) -> Planned {
    remove(&columns, free);
    Planned::new(columns, Some(kind))
}

fn is_numeric(column: &Field) -> bool {
    match column.storage() {
        Storage::Whole | Storage::Number => true,
        Storage::Text => (NUMBER.suits)(&Items::new(vec![column], &NUMBER).sample()),
        Storage::Date => false,
    }
}

/// Plans many columns of numbers that both tables name alike as one vector, and gives the other columns.
fn numbers_as_vector<'a>(mut free: [Vec<&'a Field>; 2], planned: &mut Vec<Planned>) -> [Vec<&'a Field>; 2] {
    let is_plain = |column: &&Field| is_numeric(column) && !holds_vectors(column) && !is_serial(column);
    let [sources, targets] = free.each_ref().map(|free| free.iter().copied().filter(is_plain));
    let targets: foldhash::HashMap<String, &Field> =
        targets.map(|column| (column.name().to_lowercase(), column)).collect();
    let (sources, targets): (Vec<_>, Vec<_>) =
        sources.filter_map(|column| Some((column, *targets.get(&column.name().to_lowercase())?))).unzip();
    if sources.len() > MOST_NUMBERS {
        planned.push(take([sources, targets], &VECTOR, &mut free));
    }
    free
}

fn holds_vectors(column: &Field) -> bool {
    let mut lengths =
        (0..column.node_count() as u32).map(|row| column.values(row).len()).filter(|&length| length > 0);
    column.storage() != Storage::Text
        && lengths.next().is_some_and(|first| first > 1 && lengths.all(|length| length == first))
}

/// Whether a column numbers its rows: its values are distinct numbers after one prefix, with few gaps. Two exports
/// often number their rows alike.
fn is_serial(column: &Field) -> bool {
    let (mut prefix, mut numbers) = (None, Vec::new());
    for (_, value) in column.entries() {
        let text = value.to_string();
        let start = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
        match text[start.len()..].parse::<u64>() {
            Ok(number) if prefix.get_or_insert_with(|| start.to_owned()) == start => numbers.push(number),
            _ => return false,
        }
        // Most other columns of numbers soon repeat one.
        if matches!(numbers[..], [.., before, last] if before == last) {
            return false;
        }
    }
    numbers.sort_unstable();
    let [first, .., last] = numbers[..] else { return false };
    2 * u128::from(last - first) < 3 * numbers.len() as u128 && numbers.windows(2).all(|two| two[0] != two[1])
}
