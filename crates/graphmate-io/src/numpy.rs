//! NumPy's `.npy` format, for arrays of plain numbers.
//!
//! Nothing is allocated from the sizes in the header: values are handed on as they arrive.

use std::io::{self, BufReader, Read, Write};

use graphmate_graph::Matrix;

use crate::Cause;
use crate::source::{EXACT_FLOATS, NUMPY_MAGIC as MAGIC};

/// NumPy itself refuses longer headers.
const MAX_HEADER_BYTES: usize = 10_000;

/// An array whose header has been read.
pub(crate) struct Array<R> {
    pub(crate) shape: Vec<u64>,
    /// Whether the first index varies fastest.
    pub(crate) is_column_major: bool,
    /// NumPy's name for the type, such as `<f4`.
    dtype: String,
    bytes: BufReader<R>,
}

/// A value with all its digits.
#[derive(Clone, Copy)]
pub(crate) enum Number {
    Whole(i128),
    Float(f64),
}

impl Number {
    pub(crate) fn float(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Float(number) => number,
        }
    }

    /// The value as the number of a node. A float must hold it exactly.
    pub(crate) fn whole(self) -> Result<i128, Cause> {
        match self {
            Self::Whole(whole) => Ok(whole),
            Self::Float(number) if number.fract() != 0.0 => {
                Err(malformed(format!("{number} is not the number of a node")))
            }
            Self::Float(number) if number.abs() >= EXACT_FLOATS => {
                Err(Cause::RoundedName(format!("{number:e}")))
            }
            Self::Float(number) => Ok(number as i128),
        }
    }
}

/// The value of a float of 16 bits.
pub(crate) fn from_half(bits: u64) -> f64 {
    let (sign, fraction) = (if bits >> 15 == 0 { 1.0 } else { -1.0 }, (bits & 0x3ff) as f64 / 1024.0);
    sign * match (bits >> 10 & 0x1f) as i32 {
        0 => fraction * 2f64.powi(-14),
        0x1f if fraction == 0.0 => f64::INFINITY,
        0x1f => f64::NAN,
        exponent => (1.0 + fraction) * 2f64.powi(exponent - 15),
    }
}

fn malformed(problem: impl ToString) -> Cause {
    Cause::malformed("NumPy data", problem)
}

fn fill(bytes: &mut impl Read, buffer: &mut [u8]) -> Result<(), Cause> {
    bytes.read_exact(buffer).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => malformed("it is cut off, and holds less than its header declares"),
        _ => error.into(),
    })
}

impl<R: Read> Array<R> {
    pub(crate) fn open(bytes: R) -> Result<Self, Cause> {
        let (mut bytes, mut start, mut length) = (BufReader::new(bytes), [0; 8], [0; 4]);
        fill(&mut bytes, &mut start)?;
        match start.strip_prefix(MAGIC) {
            Some([1, _]) => fill(&mut bytes, &mut length[..2])?,
            Some([2 | 3, _]) => fill(&mut bytes, &mut length)?,
            _ => return Err(malformed("its version is not 1, 2 or 3")),
        }
        let length =
            crate::limits::within("header bytes", u32::from_le_bytes(length).into(), MAX_HEADER_BYTES)?;
        let mut header = vec![0; length];
        fill(&mut bytes, &mut header)?;
        let (dtype, is_column_major, shape) = str::from_utf8(&header)
            .ok()
            .and_then(parse_header)
            .ok_or_else(|| malformed("its header does not describe a plain array"))?;
        Ok(Self { shape, is_column_major, dtype, bytes })
    }

    /// How many values the header declares.
    pub(crate) fn len(&self) -> u64 {
        self.shape.iter().fold(1, |product, &size| product.saturating_mul(size))
    }

    /// The next value.
    pub(crate) fn next(&mut self) -> Result<f64, Cause> {
        self.next_number().map(Number::float)
    }

    #[inline]
    pub(crate) fn next_number(&mut self) -> Result<Number, Cause> {
        let &[order, kind @ (b'b' | b'i' | b'u' | b'f'), size @ (b'1' | b'2' | b'4' | b'8')] =
            self.dtype.as_bytes()
        else {
            return Err(self.unusable_type());
        };
        let (size, mut word) = (usize::from(size - b'0'), [0; 8]);
        fill(&mut self.bytes, &mut word[..size])?;
        if order == b'>' {
            word[..size].reverse();
        }
        let (bits, unused) = (u64::from_le_bytes(word), 64 - 8 * size);
        match (kind, size) {
            (b'b' | b'u', _) => Ok(Number::Whole(bits.into())),
            (b'i', _) => Ok(Number::Whole(((bits << unused).cast_signed() >> unused).into())),
            (_, 2) => Ok(Number::Float(from_half(bits))),
            (_, 4) => Ok(Number::Float(f32::from_bits(bits as u32).into())),
            (_, 8) => Ok(Number::Float(f64::from_bits(bits))),
            _ => Err(self.unusable_type()),
        }
    }

    /// The next value, which must be a whole number from 0.
    #[inline]
    pub(crate) fn next_index(&mut self) -> Result<u64, Cause> {
        let whole = self.next_number()?.whole()?;
        whole.try_into().map_err(|_| malformed(format!("{whole} is not the number of a node")))
    }

    /// A short string of bytes or of ASCII characters, such as the name of a sparse format.
    pub(crate) fn word(self) -> Result<String, Cause> {
        let mut bytes = Vec::new();
        self.bytes.take(64).read_to_end(&mut bytes)?;
        Ok(bytes.into_iter().filter(u8::is_ascii_graphic).map(char::from).collect())
    }

    fn unusable_type(&self) -> Cause {
        let expected = "a boolean, integer or float type: convert it with astype";
        Cause::bad_value("dtype", &self.dtype, expected)
    }
}

/// Writes a matrix of `float32`, row after row.
pub(crate) fn write(sink: &mut dyn Write, matrix: &Matrix) -> io::Result<()> {
    // With the ten bytes before it, the header ends on a multiple of 64, as the format asks.
    const HEADER_BYTES: u16 = 118;
    let shape = (matrix.rows(), matrix.cols());
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {shape:?}, }}");
    sink.write_all(&[MAGIC, &[1, 0], &HEADER_BYTES.to_le_bytes()].concat())?;
    writeln!(sink, "{header:0$}", usize::from(HEADER_BYTES) - 1)?;
    matrix.values().chunks(1 << 14).try_for_each(|values| {
        sink.write_all(&values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>())
    })
}

/// The fields of `{'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }`.
fn parse_header(header: &str) -> Option<(String, bool, Vec<u64>)> {
    let header = header.replace('"', "'");
    let value = |key: &str| Some(header.split_once(key)?.1.trim_start().strip_prefix(':')?.trim_start());
    let dtype = value("'descr'")?.strip_prefix('\'')?.split_once('\'')?.0;
    let sizes = value("'shape'")?.strip_prefix('(')?.split_once(')')?.0.split(',').map(str::trim);
    // Python 2 wrote long integers with an L.
    let shape = sizes.filter(|size| !size.is_empty()).map(|size| size.trim_end_matches('L').parse().ok());
    Some((dtype.into(), value("'fortran_order'")?.starts_with("True"), shape.collect::<Option<_>>()?))
}
