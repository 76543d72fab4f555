//! Parquet, column by column. A list gives a row several values, and each part of a struct is a column.

use std::cell::Cell;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};

use graphmate_graph::{Field, Fields, Storage, Value};
use parquet::basic::{Compression, ConvertedType, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{ColumnDescriptor, Type};

use super::cells::{Cells, Unit, VALUE_BYTES, from_bytes};
use crate::Cause;
use crate::limits::{MAX_NODES, within};
use crate::numpy::from_half;
use crate::source::unpack::Allowance;

const ROWS_AT_A_TIME: usize = 1 << 12;

fn malformed(problem: impl ToString) -> Cause {
    Cause::malformed("Parquet", problem)
}

/// The library panics on some damaged pages. That becomes an error, and the program's panic hook does not hear of it.
pub(super) fn read(bytes: Vec<u8>, allowance: &mut Allowance) -> Result<Vec<Field>, Cause> {
    thread_local!(static IS_READING: Cell<bool> = const { Cell::new(false) });
    static HOOKED: Once = Once::new();
    HOOKED.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| _ = (!IS_READING.get()).then(|| usual(panic))));
    });
    IS_READING.set(true);
    let read = panic::catch_unwind(AssertUnwindSafe(|| columns(bytes, allowance)));
    IS_READING.set(false);
    read.unwrap_or_else(|_| Err(malformed("it is damaged")))
}

fn columns(bytes: Vec<u8>, allowance: &mut Allowance) -> Result<Vec<Field>, Cause> {
    let file = SerializedFileReader::new(bytes::Bytes::from(bytes)).map_err(malformed)?;
    let schema = file.metadata().file_metadata().schema_descr();
    let column = |(at, column): (usize, &Arc<ColumnDescriptor>)| {
        let (mut cells, mut walk) = (Cells::default(), Walk { column, rows: 0, allowance });
        for group in 0..file.num_row_groups() {
            let reader = file.get_row_group(group).and_then(|group| group.get_column_reader(at));
            take_group(reader.map_err(malformed)?, &mut walk, &mut cells)?;
        }
        let parts = column.path().parts();
        let name =
            if column.max_rep_level() > 0 && parts.len() <= 3 { parts[0].clone() } else { parts.join(".") };
        cells.into_field(&name, walk.rows, unit(column))
    };
    schema.columns().iter().enumerate().map(column).collect()
}

fn unit(column: &ColumnDescriptor) -> Unit {
    match (column.logical_type_ref(), column.converted_type(), column.physical_type()) {
        (Some(LogicalType::Timestamp(time)), ..) if time.unit == TimeUnit::NANOS => Unit::Tick(1_000_000_000),
        (Some(LogicalType::Timestamp(time)), ..) if time.unit == TimeUnit::MICROS => Unit::Tick(1_000_000),
        (_, ConvertedType::TIMESTAMP_MICROS, _) => Unit::Tick(1_000_000),
        (Some(LogicalType::Timestamp(_)), ..) | (_, ConvertedType::TIMESTAMP_MILLIS, _) => Unit::Tick(1_000),
        (_, _, Physical::INT96) => Unit::Tick(1),
        (_, ConvertedType::DATE, _) => Unit::Day,
        (_, ConvertedType::DECIMAL, _) => Unit::Decimal(column.type_scale()),
        (_, _, Physical::BOOLEAN) => Unit::Truth,
        _ => Unit::One,
    }
}

fn take_group(reader: ColumnReader, walk: &mut Walk<'_>, cells: &mut Cells) -> Result<(), Cause> {
    use ColumnReader::*;
    let (column, is_decimal) = (walk.column, matches!(unit(walk.column), Unit::Decimal(_)));
    let is_unsigned = matches!(column.converted_type(), ConvertedType::UINT_32 | ConvertedType::UINT_64);
    let mut take_bytes = |row, bytes: &[u8]| {
        match (column.logical_type_ref(), bytes) {
            _ if is_decimal => cells.whole(row, from_bytes(bytes.iter().rev().copied(), true)),
            (Some(LogicalType::Float16), &[low, high]) => {
                cells.number(row, from_half(u16::from_le_bytes([low, high]).into()))
            }
            (logical, _) => cells.bytes(row, bytes, logical != Some(&LogicalType::Uuid)),
        }
        bytes.len()
    };
    match reader {
        ByteArrayColumnReader(reader) => walk.each(reader, &mut |row, value| take_bytes(row, value.data())),
        FixedLenByteArrayColumnReader(reader) => {
            walk.each(reader, &mut |row, value| take_bytes(row, value.data()))
        }
        BoolColumnReader(reader) => walk.plain(reader, |row, &bit| cells.whole(row, bit.into())),
        Int32ColumnReader(reader) if is_unsigned => {
            walk.plain(reader, |row, whole| cells.whole(row, whole.cast_unsigned().into()))
        }
        Int64ColumnReader(reader) if is_unsigned => {
            walk.plain(reader, |row, whole| cells.whole(row, whole.cast_unsigned().into()))
        }
        Int32ColumnReader(reader) => walk.plain(reader, |row, &whole| cells.whole(row, whole.into())),
        Int64ColumnReader(reader) => walk.plain(reader, |row, &whole| cells.whole(row, whole.into())),
        Int96ColumnReader(reader) => {
            walk.plain(reader, |row, time| cells.whole(row, time.to_seconds().into()))
        }
        FloatColumnReader(reader) => walk.plain(reader, |row, &number| cells.single(row, number)),
        DoubleColumnReader(reader) => walk.plain(reader, |row, &number| cells.number(row, number)),
    }
}

/// A way through one column.
struct Walk<'a> {
    column: &'a ColumnDescriptor,
    /// The rows so far.
    rows: usize,
    allowance: &'a mut Allowance,
}

impl Walk<'_> {
    fn plain<T: DataType>(
        &mut self,
        reader: ColumnReaderImpl<T>,
        mut take: impl FnMut(u32, &T::T),
    ) -> Result<(), Cause> {
        self.each(reader, &mut |row, value| {
            take(row, value);
            0
        })
    }

    /// Gives each value and its row to `take`, which returns the bytes of its text.
    fn each<T: DataType>(
        &mut self,
        mut reader: ColumnReaderImpl<T>,
        take: &mut dyn FnMut(u32, &T::T) -> usize,
    ) -> Result<(), Cause> {
        loop {
            let (mut depths, mut repeats, mut values) = (Vec::new(), Vec::new(), Vec::new());
            let read =
                reader.read_records(ROWS_AT_A_TIME, Some(&mut depths), Some(&mut repeats), &mut values);
            let (_, _, places @ 1..) = read.map_err(malformed)? else { return Ok(()) };
            let mut values = values.iter();
            for place in 0..places {
                self.rows += usize::from(repeats.get(place).is_none_or(|&level| level == 0));
                let row = within("rows", self.rows as u64, MAX_NODES)?.saturating_sub(1) as u32;
                let is_there = depths.get(place).is_none_or(|&depth| depth == self.column.max_def_level());
                let bytes = is_there.then(|| values.next()).flatten().map_or(0, |value| take(row, value));
                self.allowance.spend(VALUE_BYTES + bytes)?;
            }
        }
    }
}

/// How a column is written. One with several values in a row is text, with `; ` between them.
#[derive(Clone, Copy, PartialEq)]
enum Written {
    As(Storage),
    Days,
}

impl Written {
    fn of(field: &Field) -> Self {
        let has_time = |value| matches!(value, Value::Date(date) if date.second > 0);
        match field.storage() {
            _ if (0..field.node_count() as u32).any(|row| field.values(row).len() > 1) => {
                Self::As(Storage::Text)
            }
            Storage::Date if !field.entries().any(|entry| has_time(entry.1)) => Self::Days,
            storage => Self::As(storage),
        }
    }
}

pub(crate) fn write(sink: &mut dyn Write, table: &Fields) -> std::io::Result<()> {
    sink.write_all(&encode(table).map_err(std::io::Error::other)?)
}

fn encode(table: &Fields) -> Result<Vec<u8>, ParquetError> {
    let describe = |field: &Field| {
        let (physical, logical) = match Written::of(field) {
            Written::As(Storage::Text) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
            Written::As(Storage::Whole) => (Physical::INT64, None),
            Written::As(Storage::Number) => (Physical::DOUBLE, None),
            Written::As(Storage::Date) => {
                (Physical::INT64, Some(LogicalType::timestamp(false, TimeUnit::MILLIS)))
            }
            Written::Days => (Physical::INT32, Some(LogicalType::Date)),
        };
        let column =
            Type::primitive_type_builder(field.name(), physical).with_repetition(Repetition::OPTIONAL);
        column.with_logical_type(logical).build().map(Arc::new)
    };
    let columns = table.columns().iter().map(describe).collect::<Result<_, _>>()?;
    let schema = Type::group_type_builder("table").with_fields(columns).build()?;
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let mut file = SerializedFileWriter::new(Vec::new(), schema.into(), properties.into())?;
    let (mut group, rows) = (file.next_row_group()?, 0..table.node_count() as u32);
    for field in table.columns() {
        let mut column = group.next_column()?.expect("the schema has each column");
        let depths = Vec::from_iter(rows.clone().map(|row| i16::from(field.first(row).is_some())));
        let (depths, values) = (Some(&depths[..]), field.entries().map(|entry| entry.1));
        let wholes = values.clone().filter_map(|value| match value {
            Value::Whole(whole) => Some(whole),
            Value::Date(date) => Some(date.unix_seconds().saturating_mul(1000)),
            _ => None,
        });
        match column.untyped() {
            ColumnWriter::Int64ColumnWriter(writer) => {
                writer.write_batch(&Vec::from_iter(wholes), depths, None)
            }
            ColumnWriter::Int32ColumnWriter(writer) => writer.write_batch(
                &Vec::from_iter(wholes.map(|time| (time / 86_400_000) as i32)),
                depths,
                None,
            ),
            ColumnWriter::DoubleColumnWriter(writer) => {
                writer.write_batch(&Vec::from_iter(values.filter_map(Value::as_number)), depths, None)
            }
            ColumnWriter::ByteArrayColumnWriter(writer) => {
                let texts =
                    rows.clone().map(|row| field.joined(row).into_bytes()).filter(|text| !text.is_empty());
                writer.write_batch(&Vec::from_iter(texts.map(ByteArray::from)), depths, None)
            }
            _ => unreachable!("the schema has no other types"),
        }?;
        column.close()?;
    }
    group.close()?;
    file.into_inner()
}
