//! Binary formats that we know by sight and do not read.

use crate::Cause;

pub(crate) const NUMPY_MAGIC: &[u8] = b"\x93NUMPY";
pub(crate) const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// Whether it starts as Parquet, an Arrow file or an Arrow stream does.
pub(super) fn is_columnar(start: &[u8]) -> bool {
    let is_binary = start.iter().any(|&byte| byte < b'\t');
    is_binary && [&b"PAR1"[..], b"ARROW1", b"\xff\xff\xff\xff"].iter().any(|magic| start.starts_with(magic))
}

pub(super) fn binary_format(start: &[u8], extension: &str) -> Option<Cause> {
    let has = |magic: &[u8]| start.starts_with(magic);
    let is_binary = start.contains(&0);
    let (found, advice) = if has(b"FEA1") && is_binary {
        ("a Feather file of version 1", "load it with pandas, and save the table as Parquet")
    } else if is_binary && (has(b"MATLAB ") || extension == "mat") {
        ("a MATLAB file", "save the matrix with writematrix, or with scipy.io.loadmat and scipy.io.mmwrite")
    } else if matches!(start, [0x80, 2..=5, ..]) || matches!(extension, "pkl" | "pickle" | "gpickle") {
        ("a Python pickle", "load it in Python, and save it as GraphML or CSV")
    } else if has(b"\x89HDF") {
        ("an HDF5 file", "save the matrix as .npy or .npz, or the table as CSV")
    } else if has(b"X\n\0\0\0") || has(b"RDX") && is_binary {
        ("an R data file", "load it in R, and save it with write.csv or igraph's write_graph")
    } else if has(b"SQLite format 3\0") {
        ("an SQLite database", "export the table as CSV")
    } else if has(b"\xd0\xcf\x11\xe0") {
        ("an old or encrypted Excel workbook", "save it as .xlsx without a password, or as CSV")
    } else if is_binary && start.get(257..262) == Some(b"ustar") {
        ("a tar archive", "unpack it, and name the file inside")
    } else if has(b"7z\xbc\xaf") || has(b"Rar!\x1a") || has(b"\x04\x22\x4d\x18") {
        ("packed with 7-Zip, RAR or LZ4", "unpack it first")
    } else if has(NUMPY_MAGIC) || has(ZIP_MAGIC) {
        ("NumPy data", "a graph may be .npy or .npz and features may be .npy, but the rest must be tables")
    } else {
        return None;
    };
    Some(Cause::WrongFormat { found, advice })
}
