//! From stored values to a typed column.

use std::fmt::Write;

use graphmate_graph::{Date, Field};

use crate::Cause;
use crate::error::excerpt;

/// What a stored whole number stands for.
#[derive(Clone, Copy)]
pub(super) enum Unit {
    One,
    Truth,
    /// A decimal with so many digits after its point.
    Decimal(i32),
    /// The days since 1970.
    Day,
    /// The time since 1970, with so many ticks in a second.
    Tick(i64),
}

/// A column's values so far, each with its row. Only one of the lists is in use.
#[derive(Default)]
pub(super) struct Cells {
    wholes: Vec<(u32, i128)>,
    numbers: Vec<(u32, f64)>,
    /// Each text's row, and where it ends.
    ends: Vec<(u32, usize)>,
    text: String,
}

/// About what a value costs beside its text.
pub(super) const VALUE_BYTES: usize = 16;

impl Cells {
    pub(super) fn whole(&mut self, row: u32, whole: i128) {
        self.wholes.push((row, whole));
    }

    pub(super) fn number(&mut self, row: u32, number: f64) {
        self.numbers.push((row, number));
    }

    /// A float of 32 bits becomes the number that it prints as, so that 0.1 stays 0.1.
    pub(super) fn single(&mut self, row: u32, number: f32) {
        self.number(row, zmij::Buffer::new().format(number).parse().unwrap_or(number.into()));
    }

    /// Bytes that are not text, such as a UUID's, are written in hexadecimal.
    pub(super) fn bytes(&mut self, row: u32, bytes: &[u8], may_be_text: bool) {
        match str::from_utf8(bytes) {
            Ok(text) if may_be_text => self.text.push_str(text),
            _ => (0..).zip(bytes).for_each(|(at, byte)| {
                let dash = if bytes.len() == 16 && [4, 6, 8, 10].contains(&at) { "-" } else { "" };
                write!(self.text, "{dash}{byte:02x}").expect("a string takes any text");
            }),
        }
        self.ends.push((row, self.text.len()));
    }

    pub(super) fn into_field(self, name: &str, rows: usize, unit: Unit) -> Result<Field, Cause> {
        let wholes = || self.wholes.iter().copied();
        let dates = |seconds: &dyn Fn(i128) -> i128| {
            // About 30,000 years, which is past any date that was meant.
            let date = |time| Date::from_unix_seconds(seconds(time).clamp(-1 << 40, 1 << 40) as i64);
            Field::dates(name, rows, wholes().map(|(row, time)| (row, date(time))))
        };
        if let Some(&(_, infinite)) = self.numbers.iter().find(|cell| cell.1.is_infinite()) {
            return Err(Cause::BadFeature { value: infinite.to_string(), column: excerpt(name) });
        }
        Ok(match unit {
            _ if !self.numbers.is_empty() => Field::numbers(name, rows, self.numbers),
            _ if self.wholes.is_empty() => {
                let cut = |start: &mut usize, &(row, end)| {
                    Some((row, &self.text[std::mem::replace(start, end)..end]))
                };
                Field::text(name, rows, self.ends.iter().scan(0, cut))
            }
            Unit::Truth => Field::text(
                name,
                rows,
                wholes().map(|(row, bit)| (row, if bit == 0 { "False" } else { "True" })),
            ),
            Unit::Day => dates(&|days| days.saturating_mul(86_400)),
            Unit::Tick(in_second) => dates(&|ticks| ticks.div_euclid(in_second.into())),
            Unit::Decimal(scale) if scale != 0 => Field::numbers(
                name,
                rows,
                wholes().map(|(row, digits)| (row, digits as f64 / 10f64.powi(scale))),
            ),
            _ if wholes().all(|cell| i64::try_from(cell.1).is_ok()) => {
                Field::wholes(name, rows, wholes().map(|(row, whole)| (row, whole as i64)))
            }
            _ => Field::text(name, rows, wholes().map(|(row, whole)| (row, whole.to_string()))),
        }?)
    }
}

/// A whole number of up to 16 bytes, the lowest first.
pub(super) fn from_bytes(bytes: impl DoubleEndedIterator<Item = u8>, is_signed: bool) -> i128 {
    let mut bytes = bytes.rev().peekable();
    let sign = -i128::from(is_signed && bytes.peek().is_some_and(|&top| top >= 0x80));
    bytes.fold(sign, |whole, byte| whole << 8 | i128::from(byte))
}
