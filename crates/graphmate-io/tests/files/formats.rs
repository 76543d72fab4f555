use graphmate_io::limits::{MAX_DEPTH, MAX_LINE_BYTES};

use crate::{assert_fails, assert_reads, gzip, npz, read};

fn matrix(kind: &str, body: &str) -> String {
    format!("%%MatrixMarket matrix {kind}\n% a note\n\n{body}")
}

#[test]
fn matrix_market_layouts() {
    assert_reads("g", matrix("coordinate pattern symmetric", "3 3 1\n2 1\n"), "1-2 3");
    assert_reads(
        "g",
        gzip(matrix("Coordinate Real General", "3 3 2\n1 2 .5\n 2  1 4e0\n")),
        "1>2:0.5 2>1:4 3",
    );
    assert_reads("g", matrix("array integer general", "3 3\n0\n0\n5\n0\n0\n0\n0\n7\n0\n"), "2>3:7 3>1:5");
    assert_reads("g", matrix("array real symmetric", "3 3\n0\n0\n5\n0\n7\n0\n"), "1-3:5 2-3:7");
    assert_reads("g", matrix("array real skew-symmetric", "3 3\n0\n5\n7\n"), "1>3:-5 2>3:-7 3>1:5 3>2:7");
}

#[test]
fn matrix_market_faults() {
    for (body, words) in [
        ("3 3 2\n1 2 1\n", ["line 4", "cut off"]),
        ("3 3 1\n1 2 1\n2 3 1\n", ["line 6", "more than"]),
        ("3 3 1\n1 4 1\n", ["line 5", "no node 4"]),
        ("3 3 1\n0 1 1\n", ["line 5", "no node 0"]),
        ("3 3 1\n1 2 inf\n", ["line 5", "`unweighted`"]),
        ("3 4 1\n1 2 1\n", ["line 4", "square"]),
        ("99999999999999999999999 3 1\n1 2 1\n", ["line 4", "limit"]),
        ("150000000 150000000 1\n1 2 1\n", ["line 4", "limit"]),
        ("3 3 9000000000\n1 2 1\n", ["line 4", "limit"]),
    ] {
        assert_fails(read("g", matrix("coordinate real general", body)), &words);
    }
    assert_fails(read("g", matrix("coordinate complex general", "1 1 0\n")), &["complex"]);
    assert_fails(read("g.mtx", "3 3 1\n1 2\n"), &["%%MatrixMarket"]);
}

#[test]
fn scipy_matrices() {
    let compressed = [("indptr", &[0, 1, 3, 3, 3][..]), ("indices", &[1, 2, 3])];
    assert_reads("g", npz("csr", compressed), "0-1:2 1-2:3 3");
    assert_reads("g", npz("csc", compressed), "0-1:2 1-2:3 3");
    assert_reads("g", npz("coo", [("row", &[0, 2, 1]), ("col", &[1, 1, 3])]), "0>1:2 2>1:3 3");
    assert_fails(read("g", npz("dia", compressed)), &["tocsr"]);
    assert_fails(read("g", npz("coo", compressed)), &["no array", "row"]);
    assert_fails(read("g", npz("coo", [("row", &[0, -2, 1]), ("col", &[1, 1, 3])])), &["-2"]);
    assert_fails(read("g", npz("csr", [("indptr", &[0, i32::MAX]), ("indices", &[1])])), &["cut off"]);
}

#[test]
fn leda_graphs() {
    let named =
        "# made by hand\nLEDA.GRAPH\nstring\nint\n-1\n3\n|{p 1}|\n|{q}|\n|{r}|\n# edges\n1\n2 1 0 |{4}|\n";
    assert_reads("g", named, "q>p 1:4 r");
    assert_reads("g", "LEDA.GRAPH\nvoid\nvoid\n2\n|{}|\n|{}|\n1\n1 2 0 |{}|\n", "1-2");
    let zeros = "LEDA.GRAPH\nvoid\nint\n-2\n3\n|{}|\n|{}|\n|{}|\n2\n1 2 0 |{0}|\n2 3 0 |{0}|\n";
    assert_reads("g", zeros, "1-2 2-3");
    assert_reads("g", zeros.replacen("|{0}|", "|{3}|", 1), "1-2:3 2-3:0");
    assert_fails(read("g", named.replace("2 1 0", "2 9 0")), &["line 12", "no node 9"]);
    assert_fails(read("g", named.replace("\n1\n", "\n2\n")), &["cut off"]);
    assert_fails(read("g", named.replace("\n1\n", "\n0\n")), &["line 12", "more than"]);
    assert_fails(read("g", named.replace("\n3\n", "\n100000000\n")), &["line 11", "a node"]);
    assert_fails(read("g", named.replace("\n3\n", "\n90000000000\n")), &["limit"]);
}

#[test]
fn sif_graphs() {
    assert_reads("g.SIF", "p binds q r\nz\n", "p>q/binds p>r/binds z");
    assert_reads("g.sif.gz", gzip("p 1\tacts on\tq 2\nz 3\n"), "p 1>q 2/acts on z 3");
    assert_reads("g.sif", "\"a\tpp\tb\n#c\tpd\tb\"\n", "\"a-b/pp #c>b\"/pd");
    assert_fails(read("g.sif", "p binds q\nq binds\n"), &["line 2", "target"]);
}

fn graphml(body: &str) -> String {
    format!(
        "<?xml version='1.0'?>\n<graphml xmlns='http://graphml.graphdrawing.org/xmlns'>\n{body}\n</graphml>"
    )
}

#[test]
fn graphml_graphs() {
    let weighted = graphml(
        "<key id='d0' for='edge' attr.name='Weight'><default>3</default></key><key id='d1' for='edge'/>
        <graph><edge source='p&amp;' target='q'><data key='d1'>9</data><data key='d0'> 0.5 </data></edge>
        <!-- <node id='no'/> --><node id='p&amp;'/><node id='q'/><edge source='q' target='r'/>
        <node id='z'><graph><node id='r'/></graph></node></graph>",
    );
    assert_reads("g", &weighted, "p&-q:0.5 q-r:3 z");
    let wide: Vec<u8> = format!("\u{feff}{weighted}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_reads("g", wide, "p&-q:0.5 q-r:3 z");
    let latin =
        b"<?xml version='1.0' encoding='ISO-8859-1'?><graphml><graph><node id='\xe9'/></graph></graphml>";
    assert_reads("g", latin, "é");
    let from_igraph =
        "<key id='v' for='node' attr.name='name'/><graph><node id='n0'><data key='v'>A&amp;B</data>
        </node><node id='n1'><data key='v'>C</data></node><edge source='n0' target='n1'/></graph>";
    assert_reads("g", graphml(from_igraph), "A&B-C");
    assert_fails(read("g", weighted.replace("0.5", "NaN")), &["line 4", "`unweighted`"]);
    assert_fails(read("g", weighted.replace("</graphml>", "")), &["GraphML"]);
}

#[test]
fn graphml_faults() {
    assert_fails(read("g", graphml("<graph><edge source='p'/></graph>")), &["line 3", "no target"]);
    assert_fails(read("g", graphml("<graph/><graph/>")), &["several graphs"]);
    assert_fails(read("g", graphml("<graph><hyperedge/></graph>")), &["hypergraph"]);
    assert_fails(read("g", graphml("<graph><node id='&secret;'/></graph>")), &["secret"]);
    assert_fails(read("g", graphml(&"<graph>".repeat(MAX_DEPTH))), &["limit"]);
    assert_fails(read("g", graphml(&" ".repeat(MAX_LINE_BYTES + (1 << 20)))), &["limit"]);
    assert_fails(read("g", "<!DOCTYPE html><html>Not found</html>"), &["not GraphML"]);
    assert_fails(read("g", b"<graphml><graph><node id='\xe9'/></graph></graphml>"), &["`encoding`"]);
}
