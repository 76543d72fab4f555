//! Arrow's file and stream formats, which are also Feather 2. A library reads the messages that describe
//! the buffers. One that read the buffers too would take several times as long to build as this whole crate.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Read;

use graphmate_graph::Field;
use polars_arrow_format::ipc::planus::{self, ReadAsRoot};
use polars_arrow_format::ipc::{
    self, CompressionType, DateUnit, Endianness, MessageHeaderRef, MessageRef, Precision, RecordBatch,
    TimeUnit, Type,
};

use super::cells::{Cells, Unit, VALUE_BYTES, from_bytes};
use crate::Cause;
use crate::error::excerpt;
use crate::limits::{MAX_NODES, MAX_ROW_CELLS, within};
use crate::numpy::from_half;
use crate::source::unpack::Allowance;

fn malformed(problem: impl ToString) -> Cause {
    Cause::malformed("Arrow", problem)
}

fn damaged() -> Cause {
    malformed("it is damaged or cut off")
}

impl From<planus::Error> for Cause {
    fn from(_: planus::Error) -> Self {
        damaged()
    }
}

pub(super) fn read(bytes: &[u8], allowance: &mut Allowance) -> Result<Vec<Field>, Cause> {
    let (schema, messages) =
        if bytes.starts_with(b"ARROW1") { parts_of_file(bytes)? } else { parts_of_stream(bytes)? };
    if schema.endianness()? == Endianness::Big {
        return Err(malformed("its numbers have the highest byte first"));
    }
    let (mut columns, mut rows) = (Vec::<(Column, Cells)>::new(), 0);
    for field in schema.fields()?.into_iter().flatten() {
        within("columns", columns.len() as u64, MAX_ROW_CELLS)?;
        let column = Column::of(field?, true)?;
        allowance.spend(column.name.len())?;
        columns.push((column, Cells::default()));
    }
    let mut dictionaries: HashMap<i64, Vec<Array<'_>>> = HashMap::new();
    for (message, body) in messages {
        allowance.spend(VALUE_BYTES * columns.len())?;
        match message.header()? {
            Some(MessageHeaderRef::DictionaryBatch(batch)) => {
                let id = batch.id()?;
                let mut described =
                    columns.iter().flat_map(|(column, _)| [Some(column), column.items.as_deref()]).flatten();
                let column =
                    described.find(|column| column.dictionary.as_ref().is_some_and(|known| known.0 == id));
                let values = Column { dictionary: None, ..column.ok_or_else(damaged)?.clone() };
                let array = Batch::new(batch.data()?.ok_or_else(damaged)?.try_into()?, body)
                    .array(&values, allowance)?;
                let parts = dictionaries.entry(id).or_default();
                parts.truncate(if batch.is_delta()? { parts.len() } else { 0 });
                parts.push(array);
            }
            Some(MessageHeaderRef::RecordBatch(batch)) => {
                let length = within("rows", batch.length()? as u64, MAX_NODES - rows)?;
                let mut batch = Batch::new(batch.try_into()?, body);
                for (column, cells) in &mut columns {
                    let array = batch.array(column, allowance)?;
                    for at in 0..length {
                        array.take(at, (rows + at) as u32, &dictionaries, cells, allowance)?;
                    }
                }
                rows += length;
            }
            _ => return Err(damaged()),
        }
    }
    columns.into_iter().map(|(column, cells)| cells.into_field(&column.name, rows, column.unit())).collect()
}

/// The description of a batch, and its buffers.
type Message<'a> = (MessageRef<'a>, &'a [u8]);

/// A file ends in its schema and the places of its batches, which may stand in any order.
fn parts_of_file(bytes: &[u8]) -> Result<(ipc::SchemaRef<'_>, Vec<Message<'_>>), Cause> {
    let (rest, length) =
        bytes.strip_suffix(b"ARROW1").and_then(|rest| rest.split_last_chunk::<4>()).ok_or_else(damaged)?;
    let start = rest.len().checked_sub(u32::from_le_bytes(*length) as usize).ok_or_else(damaged)?;
    let (footer, mut messages) = (ipc::FooterRef::read_as_root(&rest[start..])?, Vec::new());
    for block in [footer.dictionaries()?, footer.record_batches()?].into_iter().flatten().flatten() {
        let mut rest = rest.get(block.offset() as usize..).ok_or_else(damaged)?;
        messages.push(next_message(&mut rest)?.ok_or_else(damaged)?);
    }
    Ok((footer.schema()?.ok_or_else(damaged)?, messages))
}

fn parts_of_stream(mut rest: &[u8]) -> Result<(ipc::SchemaRef<'_>, Vec<Message<'_>>), Cause> {
    let Some(MessageHeaderRef::Schema(schema)) = next_message(&mut rest)?.ok_or_else(damaged)?.0.header()?
    else {
        return Err(damaged());
    };
    let mut messages = Vec::new();
    while let Some(message) = next_message(&mut rest)? {
        messages.push(message);
    }
    Ok((schema, messages))
}

/// The next message, unless the stream ends.
fn next_message<'a>(rest: &mut &'a [u8]) -> Result<Option<Message<'a>>, Cause> {
    let mut take =
        |length: i64| rest.split_off(..usize::try_from(length).map_err(|_| damaged())?).ok_or_else(damaged);
    let mut length = -1;
    while length == -1 {
        length = whole(take(4)?, 0, 4, true)? as i64;
    }
    if length == 0 {
        return Ok(None);
    }
    let message = MessageRef::read_as_root(take(length)?)?;
    Ok(Some((message, take(message.body_length()?)?)))
}

/// The bytes of a buffer's value, where each has `size` of them.
fn item(buffer: &[u8], at: usize, size: usize) -> Result<&[u8], Cause> {
    buffer.chunks_exact(size.max(1)).nth(at).ok_or_else(damaged)
}

fn whole(buffer: &[u8], at: usize, size: usize, is_signed: bool) -> Result<i128, Cause> {
    item(buffer, at, size).map(|bytes| from_bytes(bytes.iter().copied(), is_signed))
}

/// A column of the schema.
#[derive(Clone)]
struct Column {
    name: String,
    kind: Type,
    /// Its dictionary's id, and the type of the places in that.
    dictionary: Option<(i64, ipc::Int)>,
    /// What it is a list of.
    items: Option<Box<Column>>,
}

impl Column {
    fn of(field: ipc::FieldRef<'_>, may_be_list: bool) -> Result<Self, Cause> {
        let (name, kind): (String, Type) =
            (field.name()?.unwrap_or("").into(), field.type_()?.ok_or_else(damaged)?.try_into()?);
        let dictionary = field.dictionary()?.map(ipc::DictionaryEncoding::try_from).transpose()?;
        let usual = ipc::Int { bit_width: 32, is_signed: true };
        let dictionary =
            dictionary.map(|encoding| (encoding.id, encoding.index_type.map_or(usual, |index| *index)));
        let items = match kind {
            Type::List(_) | Type::LargeList(_) | Type::FixedSizeList(_)
                if may_be_list && dictionary.is_none() =>
            {
                let first = field.children()?.and_then(|children| children.get(0)).ok_or_else(damaged)?;
                Some(Box::new(Self::of(first?, false)?))
            }
            Type::Null(_)
            | Type::Bool(_)
            | Type::Int(_)
            | Type::FloatingPoint(_)
            | Type::Decimal(_)
            | Type::Date(_)
            | Type::Time(_)
            | Type::Timestamp(_)
            | Type::Duration(_)
            | Type::FixedSizeBinary(_)
            | Type::Utf8(_)
            | Type::Binary(_)
            | Type::LargeUtf8(_)
            | Type::LargeBinary(_)
            | Type::Utf8View(_)
            | Type::BinaryView(_) => None,
            _ => {
                let problem = format!(
                    "the column {:?} is nested: drop it, or save the table as Parquet",
                    excerpt(&name)
                );
                return Err(Cause::Unclear(problem));
            }
        };
        Ok(Self { name, kind, dictionary, items })
    }

    fn unit(&self) -> Unit {
        match &self.kind {
            Type::Bool(_) => Unit::Truth,
            Type::Decimal(decimal) => Unit::Decimal(decimal.scale),
            Type::Date(date) if date.unit == DateUnit::Day => Unit::Day,
            Type::Date(_) => Unit::Tick(1000),
            Type::Timestamp(time) => Unit::Tick(1000i64.pow(time.unit as u32 - TimeUnit::Second as u32)),
            _ => self.items.as_ref().map_or(Unit::One, |items| items.unit()),
        }
    }
}

/// What is left of a batch's buffers, which come in the order of the columns.
struct Batch<'a> {
    body: &'a [u8],
    lengths: std::vec::IntoIter<ipc::FieldNode>,
    buffers: std::vec::IntoIter<ipc::Buffer>,
    /// How many buffers of text each column of views has.
    counts: std::vec::IntoIter<i64>,
    codec: Option<CompressionType>,
}

impl<'a> Batch<'a> {
    fn new(batch: RecordBatch, body: &'a [u8]) -> Self {
        Self {
            body,
            lengths: batch.nodes.unwrap_or_default().into_iter(),
            buffers: batch.buffers.unwrap_or_default().into_iter(),
            counts: batch.variadic_buffer_counts.unwrap_or_default().into_iter(),
            codec: batch.compression.map(|compression| compression.codec),
        }
    }

    fn array(&mut self, column: &Column, allowance: &mut Allowance) -> Result<Array<'a>, Cause> {
        let length = self.lengths.next().ok_or_else(damaged)?.length as usize;
        let count = match column.kind {
            _ if column.dictionary.is_some() => 2,
            Type::Null(_) => 0,
            Type::FixedSizeList(_) => 1,
            Type::Utf8(_) | Type::Binary(_) | Type::LargeUtf8(_) | Type::LargeBinary(_) => 3,
            Type::Utf8View(_) | Type::BinaryView(_) => {
                self.counts.next().ok_or_else(damaged)?.max(0).saturating_add(2)
            }
            _ => 2,
        };
        let buffers = (0..count).map(|_| self.buffer(allowance)).collect::<Result<_, _>>()?;
        let items =
            column.items.as_ref().map(|items| self.array(items, allowance).map(Box::new)).transpose()?;
        Ok(Array { kind: column.kind.clone(), dictionary: column.dictionary.clone(), length, buffers, items })
    }

    fn buffer(&mut self, allowance: &mut Allowance) -> Result<Cow<'a, [u8]>, Cause> {
        let ipc::Buffer { offset, length } = self.buffers.next().ok_or_else(damaged)?;
        let bytes = self
            .body
            .get(offset as usize..)
            .and_then(|rest| rest.get(..length as usize))
            .ok_or_else(damaged)?;
        // A packed buffer starts with its size, or with -1 if packing did not pay.
        let Some((codec, (&size, packed))) = self.codec.zip(bytes.split_first_chunk()) else {
            return Ok(bytes.into());
        };
        let Ok(size) = u64::try_from(i64::from_le_bytes(size)) else { return Ok(packed.into()) };
        allowance.spend(size as usize)?;
        let (mut bytes, decoder): (_, Box<dyn Read>) = match codec {
            CompressionType::Lz4Frame => (Vec::new(), Box::new(lz4_flex::frame::FrameDecoder::new(packed))),
            CompressionType::Zstd => (Vec::new(), Box::new(zstd::Decoder::with_buffer(packed)?)),
        };
        decoder.take(size).read_to_end(&mut bytes).map_err(malformed)?;
        Ok(bytes.into())
    }
}

/// One column of one batch.
struct Array<'a> {
    kind: Type,
    dictionary: Option<(i64, ipc::Int)>,
    length: usize,
    /// The first has a bit for each value that is there, or is empty if all are.
    buffers: Vec<Cow<'a, [u8]>>,
    items: Option<Box<Array<'a>>>,
}

impl Array<'_> {
    /// Adds the value at a place to a row.
    fn take(
        &self,
        at: usize,
        row: u32,
        dictionaries: &HashMap<i64, Vec<Array<'_>>>,
        cells: &mut Cells,
        allowance: &mut Allowance,
    ) -> Result<(), Cause> {
        allowance.spend(VALUE_BYTES)?;
        let buffer = |number: usize| self.buffers.get(number).map(|buffer| &**buffer).ok_or_else(damaged);
        let bit = |number: usize| Ok::<_, Cause>(whole(buffer(number)?, at / 8, 1, false)? >> (at % 8) & 1);
        let signed = |bits: i32| whole(buffer(1)?, at, bits as usize / 8, true);
        let span = |size: usize| {
            Ok::<_, Cause>(
                whole(buffer(1)?, at, size, true)? as usize..whole(buffer(1)?, at + 1, size, true)? as usize,
            )
        };
        if at >= self.length {
            return Err(damaged());
        }
        if self.buffers.is_empty() || (!buffer(0)?.is_empty() && bit(0)? == 0) {
            return Ok(());
        }
        if let Some((id, index)) = &self.dictionary {
            let mut place = whole(buffer(1)?, at, index.bit_width as usize / 8, false)? as usize;
            for part in dictionaries.get(id).into_iter().flatten() {
                match place.checked_sub(part.length) {
                    Some(further) => place = further,
                    None => return part.take(place, row, dictionaries, cells, allowance),
                }
            }
            return Err(damaged());
        }
        if let Some(items) = &self.items {
            let mut places = match &self.kind {
                Type::FixedSizeList(list) => {
                    at.saturating_mul(list.list_size as usize)
                        ..(at + 1).saturating_mul(list.list_size as usize)
                }
                kind => span(if matches!(kind, Type::List(_)) { 4 } else { 8 })?,
            };
            return places.try_for_each(|place| items.take(place, row, dictionaries, cells, allowance));
        }
        let mut text = |bytes: Option<&[u8]>| {
            let bytes = bytes.ok_or_else(damaged)?;
            allowance.spend(bytes.len()).map(|()| cells.bytes(row, bytes, true))
        };
        match &self.kind {
            Type::Utf8(_) | Type::Binary(_) => text(buffer(2)?.get(span(4)?))?,
            Type::LargeUtf8(_) | Type::LargeBinary(_) => text(buffer(2)?.get(span(8)?))?,
            Type::FixedSizeBinary(bytes) => text(item(buffer(1)?, at, bytes.byte_width as usize).ok())?,
            // A view holds a length, and then a short text itself or its start, its buffer and its place.
            Type::Utf8View(_) | Type::BinaryView(_) => {
                let view = item(buffer(1)?, at, 16)?;
                let [length, _, number, start] =
                    [0, 1, 2, 3].map(|part| whole(view, part, 4, false).unwrap_or(0) as usize);
                text(if length <= 12 {
                    view.get(4..4 + length)
                } else {
                    buffer(2 + number)?.get(start..start + length)
                })?;
            }
            Type::FloatingPoint(float) => match float.precision {
                Precision::Half => cells.number(row, from_half(signed(16)? as u16 as u64)),
                Precision::Single => cells.single(row, f32::from_bits(signed(32)? as u32)),
                Precision::Double => cells.number(row, f64::from_bits(signed(64)? as u64)),
            },
            Type::Bool(_) => cells.whole(row, bit(1)?),
            Type::Int(int) => {
                cells.whole(row, whole(buffer(1)?, at, int.bit_width as usize / 8, int.is_signed)?)
            }
            Type::Decimal(decimal) => cells.whole(row, signed(decimal.bit_width)?),
            Type::Time(time) => cells.whole(row, signed(time.bit_width)?),
            Type::Date(date) if date.unit == DateUnit::Day => cells.whole(row, signed(32)?),
            _ => cells.whole(row, signed(64)?),
        }
        Ok(())
    }
}
