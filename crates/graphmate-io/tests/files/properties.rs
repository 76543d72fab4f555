use graphmate_graph::{Alignment, Graph, GraphBuilder, Rows};
use graphmate_io::{Cause, GraphFiles, Output, ReadOptions, Reader, read_graph};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{Folder, gzip, npy, npz};

/// Names made of whatever means something to a reader.
fn name() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        " ", "\t", "\n", "\r", "\"", "'", ",", ";", "#", "%", "=", "-", "{'", "{}", "}", "<", "&", "\\",
        "```", "\u{feff}", "\u{a0}", "\u{85}", "source", "target", "weight", "0", "1", "n", "é",
    ];
    let piece =
        prop_oneof![9 => select(PIECES).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    let fits_tabs = |name: &String| !(name.contains('\t') && name.contains(['\n', '\r']));
    vec(piece, 1..4).prop_map(|pieces| pieces.concat()).prop_filter("only CSV can hold it", fits_tabs)
}

/// Any graph, with or without weights, types and directions, which may be mixed.
fn graph() -> impl Strategy<Value = Graph> {
    let weight =
        prop_oneof![Just(0f32), 2f32..1e30, 1e-30f32..0.5, -9f32..-2.0, (2..5u8).prop_map(f32::from)];
    let edge =
        (any::<[Index; 2]>(), weight, select(&["", "likes", "7", "Directed", "a, \"b\""][..]), any::<bool>());
    let names = prop_oneof![vec(name(), 1..8), vec((0..5u8).prop_map(|number| number.to_string()), 1..8)];
    (names, vec(edge, 0..12), any::<[bool; 2]>(), 0..4).prop_map(
        |(names, edges, [has_weights, has_types], directions)| {
            let mut builder = GraphBuilder::default();
            names.iter().for_each(|name| builder.add_node(name));
            for (ends, weight, relation, directed) in edges {
                let [a, b] = ends.map(|end| end.get::<String>(&names));
                let directed = directions == 3 || (directions == 2 && directed);
                if a != b {
                    builder
                        .add_typed_edge(
                            a,
                            b,
                            directed,
                            has_types.then_some(relation),
                            has_weights.then_some(weight),
                        )
                        .unwrap();
                }
            }
            builder.build().unwrap().0
        },
    )
}

/// A valid file of each format, to damage.
fn samples() -> Vec<Vec<u8>> {
    let texts = [
        "Title\n\n,source,target,weight\n0,\"0\",1,\"2,5\"\n1,1,2,3\n",
        "% bip x\n0 1 {'weight': 2}\n1 2 {}\n",
        "id;x;label\n0;1,5;train\n1;;test\n",
        "0 1:2 7:1 # note\n1 3:1\n",
        "%%MatrixMarket matrix coordinate real general\n% graphmate node names, version 1\n% name \"\\0a\"\n1 1 1\n1 1 2\n",
        "%%MatrixMarket matrix array real symmetric\n2 2\n0\n1\n0\n",
        "LEDA.GRAPH\nstring\nint\n-2\n2\n|{0}|\n|{1}|\n1\n1 2 0 |{3}|\n",
        "graph [ directed 1 node [ id 0 label \"a\" x 1 g [ y 2 ] ] node [ id 1 ] edge [ source 0 target 1 value 2 ] ]",
        r#"{"directed": true, "nodes": [{"id": 0, "x": [1, 2]}, {"id": 1}], "links": [{"source": 0, "target": 1}]}"#,
        "<gexf><graph><nodes><node id='0' label='a'><attvalue for='x' value='1'/></node></nodes><edge source='0' target='1'/></graph></gexf>",
        "@prefix e: <http://e/> .\ne:a e:r [ e:s \"text\"@en ], e:b .\n",
        ",0,1,2\n0,0,1,2\n1,1,0,\n2,3,1,0\n",
        "3 2 1\n2 7\n1 7 3 9\n2 9\n",
        "0\tin\t1\n1\tin\t2\n2\tof\t0\n",
        "<gexf><graph defaultedgetype='directed'><attributes class='edge'><attribute id='0' title='w'><default>2</default></attribute></attributes></graph></gexf>",
        "# Fields: query id, subject id, evalue\n0\t1\t1e-9\n",
        "<graphml><key id='weight'/><graph><edge source='0' target='1'><data key='weight'>&#50;</data></edge></graph></graphml>",
    ];
    let matrix = npz("csr", [("indptr", &[0, 1, 3, 3, 3]), ("indices", &[1, 2, 3])]);
    texts
        .map(Vec::from)
        .into_iter()
        .chain([gzip("0 1\n"), npy("|u1", true, "3, 1", [1, 2, 3]), matrix])
        .collect()
}

fn hostile_bytes() -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), select(&b"\n\r\t ,;\"#%:019-"[..])];
    let damaged =
        (select(samples()), vec((any::<Index>(), byte, 0..4), 0..5)).prop_map(|(mut bytes, edits)| {
            for (place, byte, kind) in edits {
                let at = place.index(bytes.len() + 1);
                match kind {
                    0 => bytes.truncate(at),
                    1 => bytes.insert(at, byte),
                    _ => drop(bytes.splice(at..bytes.len().min(at + 1), (kind == 2).then_some(byte))),
                }
            }
            bytes
        });
    prop_oneof![6 => damaged, 1 => vec(any::<u8>(), 0..60), 2 => vec(name(), 0..12).prop_map(|names| names.concat().into())]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_written_graph_reads_back(graph in graph()) {
        let folder = Folder::new();
        for file in ["g.edges", "g.csv", "g.tsv.gz", "g.mtx", "g.graphml", "g.triples"] {
            match Output::new(folder.path(file), &[]).unwrap().write_graph(&graph) {
                Ok(()) => prop_assert_eq!(&read_graph(folder.path(file)).unwrap(), &graph, "in {}", file),
                Err(error) => assert!(matches!(
                    (file, *error.cause),
                    ("g.graphml", Cause::UnwritableName { .. }) | ("g.mtx" | "g.triples", Cause::UnwritableEdges { .. })
                )),
            }
        }
    }

    #[test]
    fn a_written_alignment_reads_back(source in graph(), target in graph(), score in 1e-9f32..1.0) {
        let size = source.node_count().min(target.node_count()) as u32;
        let candidates = Rows::group(source.node_count(), (0..size).map(|node| (node, (size - 1 - node, score))));
        let alignment = Alignment::from_candidates(candidates, target.node_count()).unwrap();
        let (folder, reader) = (Folder::new(), Reader::default());
        let graphs = [("source", &source), ("target", &target)].map(|(file, graph)| {
            Output::new(folder.path(file), &[]).unwrap().write_graph(graph).unwrap();
            folder.path(file)
        });
        for (file, is_ranked) in [("a.tsv", false), ("a.csv", false), ("a.tsv", true), ("a.csv", true)] {
            let output = Output::new(folder.path(file), &[]).unwrap();
            match is_ranked {
                true => output.write_candidates(&alignment, &source, &target, 5).unwrap(),
                false => output.write_matches(&alignment, &source, &target).unwrap(),
            }
            let read = reader.alignment(output.path(), Some([&graphs[0], &graphs[1]]), None).unwrap();
            prop_assert_eq!(&read.alignment, &alignment);
            let confident = alignment.matches().filter(|found| found.score > 0.9).count();
            prop_assert_eq!(reader.anchors(output.path(), &source, &target).unwrap().len(), confident);
        }
    }

    #[test]
    fn tables_agree_with_the_csv_crate(rows in vec((name(), name()), 1..6)) {
        let folder = Folder::new();
        let output = Output::new(folder.path("ours.tsv"), &[]).unwrap();
        let fill = |table: &mut graphmate_io::TableWriter<'_>| rows.iter().try_for_each(|(a, b)| table.text(a).text(b).end_row());
        output.write_table(&["source", "target"], fill).unwrap();
        let ours = csv::ReaderBuilder::new().delimiter(b'\t').from_path(output.path()).unwrap();
        prop_assert_eq!(&ours.into_deserialize().collect::<Result<Vec<(String, String)>, _>>().unwrap(), &rows);

        let mut style = csv::WriterBuilder::new();
        let mut theirs = style.delimiter(b';').quote_style(csv::QuoteStyle::Always).from_writer(b"source;target\n".to_vec());
        rows.iter().for_each(|(a, b)| theirs.write_record([a, b]).unwrap());
        let path = folder.file("theirs.csv", theirs.into_inner().unwrap());
        prop_assert_eq!(read_graph(path).unwrap(), Graph::from_named_edges(rows).unwrap());
    }

    #[test]
    fn the_order_of_lines_and_ends_changes_nothing(
        edges in vec((0..30u8, 0..30u8, 2..9u8, any::<bool>()), 1..40).prop_shuffle(),
    ) {
        let mut sorted = edges.clone();
        sorted.sort_unstable();
        let line = |a, b, weight| format!("n{a} n{b} {weight}\n");
        let plain: String = sorted.iter().map(|&(a, b, weight, _)| line(a, b, weight)).collect();
        let mixed: String = edges.iter().map(|&(a, b, w, flip)| if flip { line(b, a, w) } else { line(a, b, w) }).collect();
        prop_assert_eq!(crate::read("g", plain).unwrap(), crate::read("g", mixed).unwrap());
    }

    #[test]
    fn rows_of_numbers_give_the_graph_of_their_names(
        rows in vec((
            "[0-9]{1,10}|é1",
            "[0-9]{1,10}|7:",
            "|[2-9]|-?0\\.[0-9]{1,30}(e-2)?",
            select(&["\n", "\n", "\r\n", "\r", " \n", "\n\n"][..]),
        ), 1..30),
        between in select(&["\t", ",", ";", " "][..]),
    ) {
        let (mut content, mut expected) = (["source", "target", "weight\n"].join(between), GraphBuilder::default());
        for (a, b, weight, end) in [("p", "q", "2", "\n")].into_iter().chain(rows.iter().map(|row| (&*row.0, &*row.1, &*row.2, row.3))) {
            content += &([a, b, weight].join(between).trim_end_matches(between).to_owned() + end);
            expected.add_typed_edge(a, b, false, None, weight.parse().ok()).unwrap();
        }
        prop_assert_eq!(crate::read("g", &content).unwrap(), expected.build().unwrap().0);
        let last_line = 1 + content.replace("\r\n", "\n").matches(['\n', '\r']).count() as u64;
        prop_assert_eq!(crate::read("g", content + "5\n").unwrap_err().line, Some(last_line));
    }

    #[test]
    fn no_bytes_make_a_reader_panic(files in vec(hostile_bytes(), 4), header in select(&[None, None, Some(true), Some(false)][..])) {
        let (folder, reader) = (Folder::new(), Reader::new(ReadOptions { header, ..Default::default() }));
        let plain = folder.file("plain", "0 1\n1 2\n");
        let graph = read_graph(&plain).unwrap();
        for bytes in files {
            let path = folder.file("hostile", &bytes);
            let errors = [
                reader.graph(&path).err(),
                reader.graph(folder.file("hostile.sif", &bytes)).err(),
                Reader::new(ReadOptions { header: header.filter(|&has| !has), ..Default::default() })
                    .graph_with_features(&plain, &path).err(),
                reader.graph_with_features(&path, &path).err(),
                reader.anchors(&path, &graph, &graph).err(),
                reader.truth(&path, &graph, &graph).err(),
                reader.prior(&path, &graph, &graph).err(),
                reader.graphs(&[GraphFiles { text: Some(path.clone()), ..GraphFiles::new(&plain) }]).err(),
                reader.graphs(&[GraphFiles { kinds: Some(path.clone()), ..GraphFiles::new(&plain) }]).err(),
                reader.labels(&path, &graph).err(),
                reader.split(&path, &graph).err(),
                reader.alignment(&path, None, Some(&path)).err(),
            ];
            prop_assert!(errors.iter().flatten().all(|error| error.to_string().contains("hostile")));
        }
    }
}
