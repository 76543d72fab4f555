use graphmate_graph::Features;
use graphmate_io::{FileError, ReadOptions, Reader};

use crate::{Folder, assert_fails, describe, npy};

fn rows(features: &Features) -> Vec<Vec<f32>> {
    let dense = features.to_dense();
    (0..dense.rows()).map(|row| dense.row(row).to_vec()).collect()
}

fn read_on(graph: &str, features: impl AsRef<[u8]>) -> Result<Features, FileError> {
    let folder = Folder::new();
    Ok(Reader::default().graph_with_features(folder.file("g", graph), folder.file("f", features))?.1)
}

fn read(features: &str) -> Result<Features, FileError> {
    read_on("p q\n", features)
}

fn read_pair(source: &str, target: &str, options: ReadOptions) -> Result<[Vec<Vec<f32>>; 2], FileError> {
    let folder = Folder::new();
    let (graph, files) = (folder.file("g", "p q\n"), [folder.file("s", source), folder.file("t", target)]);
    let pair = Reader::new(options).pair([graph.clone(), graph], Some(files))?;
    Ok(pair.features.unwrap().each_ref().map(rows))
}

#[test]
fn every_way_of_saving_gives_the_same_features() {
    for content in [
        "id,x,y\np,1.5,0\nq,0,2\n",
        "q 0 2\np 1.5 0\n",
        "Survey\n\nwho;x;y\np;1,5;0\nq;0;2\nTotal;1,5;2\n",
        "x,y,Name\n1.5,0,p\n0,2,q\n",
        ",0,1\np,1.5,0\nq,0,2\n",
        ",id,x,y\n0,p,1.5,0\n1,q,0,2\n",
        "\"x\" \"y\"\n\"p\" 1.5 0\n\"q\" 0 2\n",
        "id,x,y,\np,1.5,0,\nq,0,2,\np,1.50,0,\n",
        "p 1:1.5 # first\nq qid:3 2:2\n",
        "# from 0\np 0:1.5\nq 1:2\n",
    ] {
        assert_eq!(rows(&read(content).expect(content)), [[1.5, 0.0], [0.0, 2.0]], "in {content:?}");
    }
}

#[test]
fn gaps_are_unknown_and_new_names_are_isolated_nodes() {
    let (folder, reader) = (Folder::new(), Reader::default());
    let files = (folder.file("g", "p q\nq r\n"), folder.file("f", "id,x,y\np,1,\nq,NA,4\nz,3,8\n"));
    let (graph, features) = reader.graph_with_features(files.0, files.1).unwrap();
    assert_eq!(describe(&graph), "p-q q-r z");
    let unknown = |node| features.unknown(node).flatten().collect::<Vec<u32>>();
    assert_eq!([0, 1, 2, 3].map(unknown), [vec![1], vec![0], vec![0, 1], vec![]]);
    assert_eq!(rows(&features)[0], [1.0, 6.0]);
    let notes = reader.reports()[1].notes.join("; ");
    assert!(
        ["1 isolated node", "2 empty cells", "1 node without"].iter().all(|note| notes.contains(note)),
        "{notes}"
    );
}

#[test]
fn columns_match_by_name_and_categories_by_value() {
    let [source, target] = read_pair(
        "id,age,town\np,30,Oslo\nq,40,Rome\n",
        "Town,id,Age\nRome,p,41\nBern,q,50\n",
        Default::default(),
    )
    .unwrap();
    assert_eq!(source, [[30.0, 0.0, 1.0, 0.0], [40.0, 0.0, 0.0, 1.0]]);
    assert_eq!(target, [[41.0, 0.0, 0.0, 1.0], [50.0, 1.0, 0.0, 0.0]]);
    let [source, target] = read_pair("p 1:1\nq\n", "p 3:2\nq 1:1\n", Default::default()).unwrap();
    assert_eq!([&source[0], &target[0]], [&[1.0, 0.0, 0.0], &[0.0, 0.0, 2.0]]);
    assert_eq!(rows(&read("who,town\np,Oslo\nq,Rome\n").unwrap()), [[1.0, 0.0], [0.0, 1.0]]);

    let (numbers, text) = ("id,zone\np,1\nq,01\n", "id,zone\np,X\nq,X\n");
    assert_fails(read_pair(numbers, text, Default::default()), &["zone", "`categorical`"]);
    let options = ReadOptions { categorical: vec!["zone".into()], ..Default::default() };
    assert_eq!(read_pair(numbers, text, options).unwrap()[0], [[0.0, 1.0, 0.0], [1.0, 0.0, 0.0]]);
}

#[test]
fn a_category_that_differs_only_in_case_is_pointed_out() {
    let (folder, reader) = (Folder::new(), Reader::default());
    reader
        .graph_with_features(folder.file("g", "p q\n"), folder.file("f", "id,town\np,Oslo\nq,OSLO\n"))
        .unwrap();
    assert!(reader.reports()[1].notes.concat().contains("1 category value kept apart"));
}

#[test]
fn faults_are_named() {
    assert_fails(
        read_pair("id,a,b\np,1,2\n", "id,a,c\np,1,2\n", Default::default()),
        &["columns b", "has c"],
    );
    assert_fails(read_pair("p,1,2\n", "p,1\n", Default::default()), &["1 column, not 2"]);
    assert_fails(read_pair("p,1\n", "p 1:1\n", Default::default()), &["svmlight"]);
    for (content, words) in [
        ("id,x\np,1\nq,inf\n", ["line 3", "inf"]),
        ("id,x\np,1\nq,about 2\nr,3\n", ["line 3", "about 2"]),
        ("id,x\np,\"1,200\"\nq,\"3,400\"\n", ["line 2", "1,200"]),
        ("id,x,y\np,1,2\nq,1\n", ["line 3", "\"y\""]),
        ("id,x\np,1\np,2\n", ["line 3", "line 2"]),
        ("id,x\nu,1\nv,2\n", ["none of its names", "\"u\""]),
        ("p 1:1\nq 2:inf\n", ["line 2", "2:inf"]),
        ("p 1:1 1:2\n", ["line 1", "once"]),
        ("p 4000000000:1\n", ["line 1", "limit"]),
        ("id,x\n", ["f:", "empty"]),
    ] {
        assert_fails(read(content), &words);
    }
}

#[test]
fn numpy_rows_belong_to_numbered_nodes() {
    let floats = [1f32, 2.0, 3.0, 4.0].into_iter().flat_map(f32::to_le_bytes);
    let by_rows = npy("<f4", false, "2, 2", floats);
    let by_columns = npy(">i2", true, "2, 2", [1i16, -3, 2, 4].into_iter().flat_map(i16::to_be_bytes));
    assert_eq!(rows(&read_on("0 1\n", &by_rows).unwrap()), [[1.0, 2.0], [3.0, 4.0]]);
    assert_eq!(rows(&read_on("2 1\n", &by_columns).unwrap()), [[1.0, 2.0], [-3.0, 4.0]]);
    assert_fails(read_on("p q\n", &by_rows), &["not named by the numbers"]);
    assert_fails(read_on("1 1\n", &by_rows), &["from 0 or from 1"]);
    assert_fails(read_on("0 1\n", &by_rows[..by_rows.len() - 1]), &["cut off"]);
    assert_fails(read_on("0 1\n", npy("|O", false, "2,", [])), &["dtype"]);
    assert_fails(read_on("0 1\n", npy("<f4", false, "2, 16000000", [])), &["cut off"]);
    assert_fails(read_on("0 1\n", npy("<f4", false, "150000000, 0", [])), &["limit"]);
    assert_fails(read_on("0 1\n", b"\x93NUMPY\x02\x00\xff\xff\xff\xff"), &["limit"]);
}
