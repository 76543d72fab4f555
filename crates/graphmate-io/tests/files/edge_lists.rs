use std::collections::BTreeMap;

use graphmate_io::limits::{MAX_LINE_BYTES, MAX_ROW_CELLS};
use graphmate_io::{ReadOptions, Reader, Separator};

use crate::{Folder, assert_fails, assert_reads, describe, gzip, read, read_with};

#[test]
fn every_way_of_saving_gives_the_same_graph() {
    for content in [
        "p q\nq r\n",
        "r\tq\nq\tp",
        "p,q\r\nq,r\r\n",
        "p;q\rq;r\r",
        "  p   q \n\n \nq\tr\n",
        "\u{feff}p , q\n,\nq, r,\n,,\n",
        "# a \"note\np q # why\n% more\nq r\n",
        "```text\np q\nq r\n```\n",
        "FROM,To\np,q\nq,r\n",
        "\"source\", \"target\"\n\"p\" , \"q\"\n\"q\", \"r\"\n",
        "Friends\nsource,target\np,q\nq,r\n",
        "Made by,Ada\nOn,Monday\n\nnode1,node2\np,q\nq,r\n",
        "My small network\nsource target\np q\nq r\n",
        "Friends\n\np\tq\nq\tr\n",
        "sep=;\nsource;target\np;q\nq;r\n",
        "source,target\n# a note, with a comma\np,q\n#note\nq,r\n",
        ",source,target\n0,p,q\n1,q,r\n",
        ",0,1\n0,p,q\n1,q,r\n",
        "\"\",\"V1\",\"V2\"\n\"1\",\"p\",\"q\"\n\"2\",\"q\",\"r\"\n",
        "\"from\" \"to\"\n\"1\" \"p\" \"q\"\n\"2\" \"q\" \"r\"\n",
        "Id,Target,Source,Type,Label,Weight\n0,q,p,Undirected,,1.0\n1,r,q,Undirected,,1\n",
        "source,target,year\np,q,1999\nq,r,2001\n",
        "gene1\tgene2\tstart\tend\np\tq\t5\t9\nq\tr\t2\t7\n",
        "p q {}\nq r {'color': 'red', 'size': 2}\n",
        "p q likes\nq r knows\n",
        "source,target\np,q\n\u{feff}source,target\nq,r\n",
    ] {
        assert_reads("graph.txt", content, "p-q q-r");
    }
}

#[test]
fn weights_are_found_in_every_flavor() {
    for content in [
        "p q 0.5\nq r 2\n",
        "p q 0.25\nq p 5e-1\nr q 2.0\nq r 1\n",
        "p;q;0,5\nq;r;2\n",
        "p q 0,5\nq r 2,0\n",
        "p,q,\"0,5\"\nq,r,2\n",
        "left right amount\np q 0.5\nq r 2\n",
        "weight,target,source\n0.5,q,p\n2,r,q\n",
        "protein1 protein2 fusion combined_score\np q 7 0.5\nq r 7 2\n",
        "#node1\tnode2\tnode1_id\tcombined_score\np\tq\tx.1\t0.5\nq\tr\tx.2\t2\n",
        "% sym weighted\np q 0.5 1200000000\nq r 2 1300000000\n",
        "p q {'note': 'a, b', 'weight': 0.5}\nq r {'weight': np.float64(2.0), 'x': 1}\n",
        "p,q,{'x': 1, 'weight': 0.5}\nq,r,{'weight': 2}\n",
    ] {
        assert_reads("graph.txt", content, "p-q:0.5 q-r:2");
    }
    assert_reads("graph.txt", "p q\nq r 2\n", "p-q:1 q-r:2");
}

#[test]
fn names_are_kept_exactly() {
    assert_reads("g", "01 1\n1 12345678901234567890123\n", "1-01 1-12345678901234567890123");
    assert_reads("g", "x1 x01\nx1 x+1\n", "x+1-x1 x01-x1");
    assert_reads("g", "NA,null\n", "NA-null");
    assert_reads("g", "Le Mans\tSt. Paul, MN\n", "Le Mans-St. Paul, MN");
    assert_reads("g", "from,to\n\"a,\"\"b\"\"\nc\",\" d\"\n", " d-a,\"b\"\nc");
    assert_reads("g", "\"Big\" Al\t5\" disk\n", "\"Big\" Al-5\" disk");
    assert_reads("g", "source,target\n#one,%two\n%two,#three\n", "#one-%two #three-%two");
    assert_reads("g", "% bip unweighted\n1 1\n2 1\n", "L1-R1 L2-R1");
}

#[test]
fn data_is_not_mistaken_for_a_header() {
    assert_reads("g", "node1 node2\nnode2 node3\n", "node1-node2 node2-node3");
    assert_reads("g", "v1 v2\nv3 v4\n", "v1-v2 v3-v4");
    assert_reads("g", "from to\nto be\n", "be-to from-to");
    assert_reads("g", "go on\nfrom to\nby car\n", "by-car from-to go-on");
    assert_reads("g", "a 1\nb 2\n", "1-a 2-b");
}

#[test]
fn options_settle_what_the_rows_cannot() {
    let with = |content, options| describe(&read_with("g", content, options).unwrap());
    assert_eq!(with("cat,dog\np,q\n", ReadOptions { header: Some(true), ..Default::default() }), "p-q");
    assert_eq!(with("x y\n1 2\n", ReadOptions { header: Some(false), ..Default::default() }), "1-2 x-y");
    assert_eq!(with("p q -1\n", ReadOptions { unweighted: true, ..Default::default() }), "p-q");
    let by_spaces = ReadOptions { separator: Some(Separator::Space), ..Default::default() };
    assert_eq!(with("0,0 0,1\n", by_spaces), "0,0-0,1");
}

#[test]
fn text_is_decoded_or_refused() {
    let units = || "\u{feff}é\t中\r\n".encode_utf16();
    assert_reads("g", units().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), "é-中");
    assert_reads("g", units().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), "é-中");
    let latin = b"a b\n\xe9 c\n";
    assert_fails(read("g", latin), &["line 2", "`encoding`"]);
    let named = |label: &str| ReadOptions { encoding: Some(label.into()), ..Default::default() };
    assert_eq!(describe(&read_with("g", latin, named("latin1")).unwrap()), "a-b c-é");
    assert_fails(read_with("g", latin, named("shift_jis")), &["line 2", "Shift_JIS"]);
    assert_fails(read_with("g", latin, named("klingon")), &["klingon"]);
    assert_fails(read("g", "a\0 \0b\0\n\0"), &["line 1", "`encoding`"]);
}

#[test]
fn gzip_members_are_joined_and_must_be_whole() {
    assert_reads("g", [gzip("from,to\np,q\n"), gzip("from,to\nq,r\n")].concat(), "p-q q-r");
    let whole = gzip("p q\nq r\n");
    for length in 3..whole.len() {
        assert_fails(read("cut.gz", &whole[..length]), &["cut.gz", "cut off"]);
    }
}

#[test]
fn faults_name_their_line() {
    for (content, words) in [
        ("p q\r\n\r\n# note\r\nr\r\n", ["line 4", "too few"]),
        ("r\np q\n", ["line 1", "too few"]),
        ("source,target\n\"p\nq\",r\n,s\n", ["line 4", "source is missing"]),
        ("p q 1\nq r two\n", ["line 2", "`unweighted`"]),
        ("p,q,#DIV/0!\nr,s,2\n", ["line 1", "`unweighted`"]),
        ("0 1 2 3 4\n1 2\n2 3 4\n", ["graph.txt", "adjacency list"]),
        ("p q inf\n", ["line 1", "`unweighted`"]),
        ("p\tq\t1,234\n", ["line 1", "1,234"]),
        ("p,q,1\nq,r,2\nr,s,1,234.5\n", ["line 3", "4 fields"]),
        ("source,target\np,q\nAcme, Inc.,q\n", ["line 3", "quotes"]),
        ("Rome Oslo\nOslo Bern\nNew York Oslo\n", ["line 3", "Oslo"]),
        ("p,q\n\"r,s\nt,u\n", ["line 2", "quote"]),
        ("target,weight\np,1\n", ["graph.txt", "source"]),
        ("source,target\n", ["graph.txt", "empty"]),
        ("", ["graph.txt", "empty"]),
        ("*Vertices 2\n1 a\n2 b\n", ["graph.txt", "Pajek"]),
    ] {
        assert_fails(read("graph.txt", content), &words);
    }
    assert_fails(read("g", "1,".repeat(MAX_ROW_CELLS + 9)), &["line 1", "limit"]);
    assert_fails(Reader::default().graph(Folder::new().path("absent.csv")), &["absent.csv"]);
    assert_fails(read("g", format!("p q\n{}", "x".repeat(MAX_LINE_BYTES + 9))), &["line 2", "limit"]);
}

#[test]
fn rows_and_line_numbers_survive_block_boundaries() {
    const ROWS: usize = 40_000;
    for padding in 0..24 {
        let rows = (0..ROWS).map(|row| format!("\"é\r\n{row:05}\",n{row:05}\r\n"));
        let content = format!("#{}\n{}", "-".repeat(padding), rows.collect::<String>());
        if padding == 0 {
            let graph = read("g", &content).unwrap();
            assert_eq!((graph.node_count(), graph.edge_count()), (2 * ROWS, ROWS));
        }
        assert_fails(read("g", content + "short\r\n"), &[&format!("line {}:", 2 * ROWS + 2)]);
    }
}

#[test]
fn the_report_says_what_was_skipped() {
    let reader = Reader::default();
    reader.graph(Folder::new().file("g", "Friends\nfrom,to,since\np,q,x\n# note\nq,p,y\nz,z,y\n")).unwrap();
    let report = &reader.reports()[0];
    assert_eq!(report.content, "3 nodes, 1 edge");
    let skipped =
        ["title skipped: Friends", "header: from, to, since", "not used: since", "1 comment line skipped"];
    assert_eq!(
        report.notes,
        [&skipped[..], &["1 repeated edge merged", "1 self-loop kept apart from the edges"]].concat()
    );
}

#[test]
fn near_twins_stay_apart_and_are_pointed_out() {
    let reader = Reader::default();
    let graph = reader.graph(Folder::new().file("g", "Ada ada\nZo\u{eb} Zoe\u{308}\n")).unwrap();
    assert_eq!(graph.node_count(), 4);
    assert_eq!(
        reader.reports()[0].notes,
        ["2 names kept apart from a near twin, such as \"Ada\" from \"ada\""]
    );
}

#[test]
fn a_large_file_gives_the_same_graph_and_fault_on_any_number_of_threads() {
    // The style of the names changes along the file, so that threads start on different ones.
    let name = |row: u64, salt: u64| {
        let number = (row * salt % 5003).pow(2) >> (row % 3 * 8);
        match (row / 15_000 + salt) % 5 {
            0 => number.to_string(),
            1 => format!("n{number}"),
            2 => format!("0{number}"),
            3 => format!("{number}:"),
            _ => format!("n{number}00"),
        }
    };
    let rows: Vec<_> = (0..90_000).map(|row| (name(row, 35), name(row, 77), (row % 7 + 2) as f32)).collect();
    let mut expected = BTreeMap::new();
    for (a, b, weight) in rows.iter().filter(|row| row.0 != row.1) {
        let heaviest = expected.entry((a.min(b).as_str(), a.max(b).as_str())).or_insert(*weight);
        *heaviest = heaviest.max(*weight);
    }
    let lines: Vec<String> = rows.iter().map(|(a, b, weight)| format!("{a}\t{b}\t{weight}\n")).collect();
    let graphs = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let broken =
            [&lines[..40_000].concat(), "short\n", &lines[40_000..60_000].concat(), "short\n"].concat();
        assert_fails(pool.install(|| read("g", broken)), &["line 40001:"]);
        pool.install(|| read("g", lines.concat())).unwrap()
    });
    let (graph, names) = (&graphs[1], graphs[1].names().unwrap());
    assert!(graphs[0] == *graph && graph.edge_count() == expected.len());
    for (node, other, weight) in graph.adjacency().triplets() {
        let (a, b) = (names.get(node), names.get(other));
        assert_eq!(expected[&(a.min(b), a.max(b))], weight);
    }
    assert!(graph.neighbor_rows().iter().all(<[u32]>::is_sorted));
}
