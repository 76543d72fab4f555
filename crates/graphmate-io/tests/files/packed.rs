//! Compressed files, archives and workbooks.

use crate::{assert_fails, assert_reads, gzip, read, zip_of};

#[test]
fn an_archive_of_one_file_is_that_file() {
    let sif = ("data/g.sif", &b"p pd q\n"[..]);
    assert_reads("g.zip", zip_of(&[("README.txt", b"x"), sif, ("__MACOSX/data/._g.sif", b"x")]), "p>q/pd");
    assert_reads("g", gzip(zip_of(&[("g.gz", &gzip("p q\n"))])), "p-q");
    assert_fails(read("g", zip_of(&[sif, ("other.csv", b"x")])), &["several files", "other.csv"]);
    assert_fails(read("g", gzip(gzip(gzip(gzip("p q\n"))))), &["limit"]);
    assert_fails(read("g", &zip_of(&[sif])[..40]), &["zip"]);
}

#[test]
fn a_file_may_not_unpack_without_bound() {
    let blank = gzip(vec![b' '; 1 << 20].into_iter().chain(*b"\n").collect::<Vec<u8>>());
    assert_fails(read("g", gzip(blank.repeat(400))), &["unpacks to more than"]);
}

#[cfg(feature = "compression")]
#[test]
fn bzip2_xz_and_zstd_may_be_joined_and_must_be_whole() {
    // Each holds the line `p q`, as Python's bz2, lzma and zstandard pack it.
    for hex in [
        "425a683931415926535943279f1000000150800010400060002000219a68334d173c5dc914e142410c9e7c40",
        "fd377a585a0000016922de360200210116000000742fe5a30100037020710a00c998c7a4000118046be9f0a59042990d010000000001595a",
        "28b52ffd24042100007020710a16a0fee4",
    ] {
        let packed: Vec<u8> =
            (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect();
        let twice = crate::outcome("g", packed.repeat(2), |options| {
            options.repeats = Some(graphmate_graph::Repeats::Sum)
        });
        assert_eq!(twice, "p-q:2");
        for length in 8..packed.len() {
            assert_fails(read("g", &packed[..length]), &["not valid"]);
        }
        let mut damaged = packed.clone();
        damaged[packed.len() - 5] ^= 1;
        assert_fails(read("g", damaged), &["not valid"]);
    }
}

#[cfg(feature = "excel")]
#[test]
fn a_workbook_is_a_table() {
    use graphmate_io::Reader;

    const MERGED: &str = "<mergeCells><mergeCell ref='B8:B9'/></mergeCells>";
    let workbook = |sheets: &[(&str, &[(&str, &str)])]| {
        let listed = sheets
            .iter()
            .map(|(name, _)| format!("<sheet name='{name}' r:id='{name}'/>"))
            .collect::<String>();
        let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        let related = sheets.iter().map(|(name, _)| {
            format!("<Relationship Id='{name}' Type='{kind}/worksheet' Target='worksheets/{name}.xml'/>")
        });
        let mut members = vec![
            (
                "_rels/.rels".into(),
                format!(
                    "<Relationships><Relationship Id='w' Type='{kind}/officeDocument' Target='xl/workbook.xml'/></Relationships>"
                ),
            ),
            (
                "xl/workbook.xml".to_owned(),
                format!("<workbook xmlns:r='{kind}'><sheets>{listed}</sheets></workbook>"),
            ),
            (
                "xl/_rels/workbook.xml.rels".into(),
                format!("<Relationships>{}</Relationships>", related.collect::<String>()),
            ),
        ];
        let cell = |&(place, value): &(&str, &str)| match value.parse::<f64>() {
            Ok(_) => format!("<c r='{place}'><v>{value}</v></c>"),
            Err(_) if value == "#N/A" => format!("<c r='{place}' t='e'><v>{value}</v></c>"),
            Err(_) if value.starts_with('=') => format!("<c r='{place}'><f>{}</f></c>", &value[1..]),
            Err(_) => format!("<c r='{place}' t='inlineStr'><is><t>{value}</t></is></c>"),
        };
        for (name, cells) in sheets {
            let cells: String = cells.iter().map(cell).collect();
            members.push((
                format!("xl/worksheets/{name}.xml"),
                format!("<worksheet><sheetData><row>{cells}</row></sheetData>{MERGED}</worksheet>"),
            ));
        }
        zip_of(&members.iter().map(|(name, text)| (&**name, text.as_bytes())).collect::<Vec<_>>())
    };
    let edges = &[
        ("B2", "from"),
        ("C2", "to"),
        ("D2", "weight"),
        ("B3", "New York, NY"),
        ("C3", "7.0"),
        ("D3", "0.5"),
    ][..];
    let nodes = &[("A1", "id"), ("B1", "size"), ("A2", "7"), ("B2", "3")][..];
    assert_reads("g", workbook(&[("Empty", &[]), ("Sheet2", edges)]), "7-New York, NY:0.5");
    assert_fails(
        read("g", workbook(&[("One", &[edges, &[("B5", "short")]].concat())])),
        &["line 5", "target"],
    );

    let more = [("B8", "# a"), ("C8", "b"), ("D8", "#N/A"), ("C9", "\"c"), ("D9", "=1+1")];
    let untidy = workbook(&[("One", &[edges, &more].concat())]);
    assert_reads("g", &untidy, "7-New York, NY:0.5 \"c-# a:1 # a-b:1");
    let remarks = crate::remarks("g", &untidy);
    assert!(remarks.contains("1 error cell") && remarks.contains("1 formula"), "{remarks}");
    assert!(crate::outcome("g", untidy, |options| options.sheet = Some("Two".into())).contains("no sheet"));

    let unclear = workbook(&[("One", nodes), ("Two", edges)]);
    assert_fails(read("g", &unclear), &["One, Two", "`sheet`"]);
    assert_eq!(
        crate::outcome("g", unclear, |options| options.sheet = Some("two".into())),
        "7-New York, NY:0.5"
    );
    let folder = crate::Folder::new();
    let both = folder.file("g.xlsx", workbook(&[("Nodes", nodes), ("Edges", edges)]));
    assert_eq!(Reader::default().graph_with_features(&both, &both).unwrap().1.to_dense().row(0), [3.0]);
}
