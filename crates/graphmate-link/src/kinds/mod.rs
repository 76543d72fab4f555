//! The ways to compare a column. Each is one file, and one line of `kinds!`.

mod grid;
pub(crate) mod periods;

use graphmate_graph::Value;

use crate::spelling::number;

/// Declares each file, and lists its kinds.
macro_rules! kinds {
    ($($file:ident: $($kind:ident),+;)*) => {
        $(mod $file;)*

        /// A column is of the first kind that its values suit.
        pub(crate) const KINDS: &[&Kind] = &[$($(&$file::$kind),+),*];
    };
}

kinds! {
    point: POINT;
    vector: VECTOR;
    date: DATE;
    category: CATEGORY;
    code: CODE;
    number: NUMBER;
    words: TEXT, NAME, CODES_IN_TEXT;
}

pub(crate) use self::category::{CATEGORY, recoding};
pub(crate) use self::code::{CODE, is_whole};
pub(crate) use self::date::DATE;
pub(crate) use self::number::NUMBER;
pub(crate) use self::point::POINT;
pub(crate) use self::vector::VECTOR;
pub(crate) use self::words::{CODES_IN_TEXT, NAME, TEXT};

/// The level of two equal values.
pub(crate) const EQUAL: u8 = 0;

/// One thing to compare: a value, or a row's values in the columns of a point, with `None` for the blanks.
pub(crate) type Item<'a> = [Option<Value<'a>>];

/// Some items of one table, spread over its rows.
pub(crate) type Sample<'a> = [Vec<Option<Value<'a>>>];

/// A way to compare a column.
pub(crate) struct Kind {
    /// What `--field`, the summary and a saved model call it.
    pub(crate) name: &'static str,
    /// Whether a row's several values are one item, as a vector's are, rather than compared one by one.
    pub(crate) is_joint: bool,
    /// Whether a column with these values is of this kind, unless the user says otherwise.
    pub(crate) suits: fn(&Sample<'_>) -> bool,
    /// The numbers that fit it to the source's and the target's values, such as a scale. A model keeps them.
    pub(crate) settle: fn([&Sample<'_>; 2]) -> Vec<f64>,
    /// The comparison with those settings, or `None` if they are not this kind's.
    pub(crate) build: fn(&[f64]) -> Option<Box<dyn Comparison>>,
}

impl Kind {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        KINDS.iter().copied().find(|kind| kind.name == name)
    }
}

/// Sorts pairs of values into a few levels of agreement. It works on *forms*: values that are prepared once.
pub(crate) trait Comparison: Send + Sync {
    /// The levels, starting with [`EQUAL`].
    fn levels(&self) -> Vec<Level>;

    /// Appends an item's form, and gives a hash that equal items share. `None` if the item says nothing.
    fn encode(&self, side: graphmate_graph::Side, item: &Item<'_>, form: &mut Vec<u32>) -> Option<u64>;

    /// Looks at each distinct form with its number of rows, before any is [finished](Self::finish).
    fn study(&mut self, _forms: &mut dyn Iterator<Item = (&[u32], u32)>, _rows: usize) {}

    /// Writes what was studied into a form.
    fn finish(&self, _form: &mut [u32]) {}

    /// The level of a source's and a target's form whose hashes differ.
    fn level(&self, source: &[u32], target: &[u32]) -> u8;

    /// Other settings, if the source's forms in these true pairs are all off by about the same amount.
    fn shifted(&self, _pairs: &[[&[u32]; 2]]) -> Option<Vec<f64>> {
        None
    }

    /// If [`level`](Self::level) is slow, the level to assume for a pair that no search has found.
    fn rough_level(&self) -> Option<u8> {
        None
    }

    /// Appends hashes of which near forms tend to share some. They find the candidates.
    fn keys(&self, _form: &[u32], _keys: &mut Vec<u32>) {}

    /// A hash of the region that a form lies in, if nearness says less where values are dense. Otherwise it
    /// says less of a common value.
    fn region(&self, _form: &[u32]) -> Option<u32> {
        None
    }

    /// A hash that most near forms share, and many others. Those of two columns together find candidates.
    fn rough(&self, form: &[u32]) -> Option<u32> {
        self.region(form)
    }
}

/// One level of agreement.
#[derive(Clone)]
pub(crate) struct Level {
    pub(crate) name: String,
    /// Of several values, the two at the level of the lowest rank count. Among equal ranks, the first level does.
    pub(crate) rank: u8,
    /// Whether it says more of rare values than of common ones.
    pub(crate) is_near: bool,
    /// Whether the values contradict each other, as those of two relatives would.
    pub(crate) is_clash: bool,
    /// Whether it is never worth more than the level before it.
    pub(crate) follows: bool,
}

impl Level {
    pub(crate) fn near(name: impl Into<String>) -> Self {
        Self { name: name.into(), rank: 0, is_near: true, is_clash: false, follows: false }
    }

    pub(crate) fn far(name: impl Into<String>) -> Self {
        Self { is_near: false, is_clash: true, ..Self::near(name) }
    }

    pub(crate) fn clashing(self, is_clash: bool) -> Self {
        Self { is_clash, ..self }
    }

    pub(crate) fn following(self, follows: bool) -> Self {
        Self { follows, ..self }
    }
}

/// The values of a sample.
fn values<'s, 'a>(sample: &'s Sample<'a>) -> impl Iterator<Item = Value<'a>> + Clone + 's {
    sample.iter().flatten().flatten().copied()
}

/// Whether nine in ten of a sample's values pass a test, which leaves room for typing errors.
pub(crate) fn mostly<'a>(sample: &Sample<'a>, test: impl Fn(Value<'a>) -> bool) -> bool {
    let count = values(sample).count();
    count > 0 && values(sample).filter(|&value| !test(value)).nth(count / 10).is_none()
}

/// Whether nine in ten of a sample's values have the same part, such as a unit.
fn agree_in<'a, T: PartialEq>(sample: &Sample<'a>, part: impl Fn(Value<'a>) -> Option<T>) -> Option<T> {
    // One of a few is almost surely of the majority.
    let is_shared = |first: &T| mostly(sample, |value| part(value).as_ref() == Some(first));
    values(sample).step_by(sample.len() / 5 + 1).filter_map(&part).find(is_shared)
}

/// The value that a share of some numbers lies under.
fn quantile(mut numbers: Vec<f64>, share: f64) -> Option<f64> {
    let at = (numbers.len().checked_sub(1)? as f64 * share) as usize;
    Some(*numbers.select_nth_unstable_by(at, f64::total_cmp).1)
}

fn push_number(form: &mut Vec<u32>, number: f64) {
    // Adding 0 turns -0 into 0.
    let bits = (number + 0.0).to_bits();
    form.extend([bits as u32, (bits >> 32) as u32]);
}

#[inline]
fn number_at(form: &[u32], at: usize) -> f64 {
    f64::from_bits(u64::from(form[2 * at]) | u64::from(form[2 * at + 1]) << 32)
}
