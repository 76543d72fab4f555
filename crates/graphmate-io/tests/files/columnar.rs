//! Parquet and Arrow. pyarrow wrote the three files of one table, in two batches and with every usual codec.
#![cfg(feature = "parquet")]

use graphmate_graph::Fields;
use graphmate_io::{FileError, GraphFiles, Output, Reader};
use proptest::prelude::*;

use crate::{Folder, assert_fails, gzip};

const FILES: [&[u8]; 3] = [
    include_bytes!("data/types.parquet"),
    include_bytes!("data/types.arrow"),
    include_bytes!("data/types.arrows"),
];

fn fields(bytes: &[u8]) -> Result<Fields, FileError> {
    let read = Reader::default().graphs(&[GraphFiles::of_table(Folder::new().file("table", bytes))])?;
    Ok(Fields::clone(read[0].1.fields.as_ref().unwrap()))
}

fn described(fields: &Fields) -> Vec<String> {
    let columns = fields.columns().iter();
    columns
        .map(|it| {
            format!("{} {:?} {}", it.name(), it.storage(), [0, 1, 2].map(|row| it.joined(row)).join("|"))
        })
        .collect()
}

#[test]
fn columns_keep_their_types() {
    for bytes in FILES.into_iter().chain([&gzip(FILES[0])[..]]) {
        assert_eq!(
            described(&fields(bytes).unwrap()),
            [
                "name Text Ada||a name longer than twelve bytes",
                "town Text Oslo|Oslo|",
                "code Text 18446744073709551615|1|",
                "count Whole -3||7",
                "share Number 0.1||2",
                "price Number -1.25|3|",
                "born Date 1815-12-10||1980-03-07",
                "seen Date 2020-01-02 03:04:05||",
                "alive Text False|True|",
                "place Number 1.5; 2||3; 4",
            ]
        );
    }
}

/// polars puts a dictionary after the rows that use it, so the file is not a stream.
#[test]
fn a_file_is_read_by_its_footer() {
    let table = fields(include_bytes!("data/polars.arrow")).unwrap();
    assert_eq!(table.joined(1), "Ada King; 1815-12-10; London; 35.25; 56789; 35.25; 35.25");
}

#[test]
fn a_written_table_reads_back() {
    let (table, folder) = (fields(FILES[1]).unwrap(), Folder::new());
    Output::new(folder.path("t.parquet"), &[]).unwrap().write_fields(&table).unwrap();
    let read = fields(&std::fs::read(folder.path("t.parquet")).unwrap()).unwrap();
    assert_eq!(read.columns()[..9], table.columns()[..9]);
    assert_eq!(described(&read)[9], "place Text 1.5; 2||3; 4");
}

#[test]
fn a_file_that_is_cut_off_is_refused() {
    for bytes in FILES {
        (40..bytes.len() - 1)
            .step_by(13)
            .for_each(|length| assert_fails(fields(&bytes[..length]), &["not valid"]));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damage_gives_a_table_or_a_short_error(file in 0..3usize, damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4)) {
        let mut bytes = FILES[file].to_vec();
        damage.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        prop_assert!(fields(&bytes).err().is_none_or(|error| error.to_string().len() < 1000));
    }
}
