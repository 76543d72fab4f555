use graphmate_graph::{Graph, SparseMatrix, Split};
use graphmate_io::{FileError, Reader, TruePairs};

use crate::{Folder, assert_fails};

fn graphs() -> [Graph; 2] {
    [[("a", "b"), ("b", "c")], [("x", "y"), ("y", "z")]].map(|edges| Graph::from_named_edges(edges).unwrap())
}

fn anchors(content: &str) -> Result<Vec<(u32, u32)>, FileError> {
    let [source, target] = graphs();
    Reader::default().anchors(Folder::new().file("f", content), &source, &target)
}

fn prior(content: &str) -> Result<SparseMatrix, FileError> {
    let [source, target] = graphs();
    Reader::default().prior(Folder::new().file("f", content), &source, &target)
}

#[test]
fn anchors_are_checked() {
    for content in [
        "b x\na z\nb x\n",
        "Target;Source\nz;a\nx;b\n",
        "source,target,score,rank\na,z,.95,1\na,x,.1,2\nb,x,1,1\n",
    ] {
        assert_eq!(anchors(content).unwrap(), [(0, 2), (1, 0)]);
    }
    assert_fails(anchors("a x\nb w\n"), &["line 2", "\"w\"", "target graph"]);
    assert_fails(anchors("A x\n"), &["line 1", "it has \"a\""]);
    assert_fails(anchors("x a\ny b\n"), &["line 1", "swapped"]);
    assert_fails(anchors("yeast human\na x\n"), &["line 1", "`header`"]);
    assert_fails(anchors("a x\nb y\nc x\n"), &["line 3", "line 1", "\"x\""]);
    assert_fails(anchors("a x\na y\n"), &["line 2", "line 1", "\"a\""]);
    assert_fails(anchors("\n"), &["empty"]);
}

#[test]
fn truth_counts_unknown_names_and_need_not_be_one_to_one() {
    let [source, target] = graphs();
    let truth = |content| Reader::default().truth(Folder::new().file("f", content), &source, &target);
    let expected = TruePairs { pairs: vec![(0, 0), (0, 1)], unknown: 2 };
    assert_eq!(truth("a y\na x\nd x\nd x\nb w\na y\n").unwrap(), expected);
    assert_fails(truth("x a\n"), &["swapped"]);
}

#[test]
fn priors_keep_the_largest_similarity() {
    for content in [
        "a y 80\nc x 0.5\na y 7\nd x 3\n",
        "query,subject,evalue,bitscore\na,y,1e-9,80\nc,x,2,0.5\n",
        "a y 99 1 1 1 1 1 1 1 1e-9 80\nc x 45 1 1 1 1 1 1 1 2 0.5\n",
    ] {
        assert_eq!(prior(content).unwrap().triplets().collect::<Vec<_>>(), [(0, 1, 80.0), (2, 0, 0.5)]);
    }
    assert_fails(prior("a x 1\nb y -1\n"), &["line 2", "-1"]);
    assert_fails(prior("a x inf\n"), &["line 1", "inf"]);
    assert_fails(prior("a x\n"), &["line 1", "similarity"]);
    assert_fails(prior("x a 1\n"), &["swapped"]);
}

#[test]
fn labels_splits_and_node_pairs() {
    let ([graph, _], folder, reader) = (graphs(), Folder::new(), Reader::default());
    for content in ["c\tfish\na\tmammal\n", "note,label,id\n,mammal,a\nsure,,b\n,fish,c\n"] {
        let labels = reader.labels(folder.file("f", content), &graph).unwrap();
        assert_eq!(labels.classes.iter().collect::<Vec<_>>(), ["fish", "mammal"]);
        assert_eq!(labels.of_node, [Some(1), None, Some(0)]);
    }
    assert_fails(reader.labels(folder.file("f", "a 1\na 2\n"), &graph), &["line 2", "line 1"]);
    assert_fails(reader.labels(folder.file("f", "a 1\nx 1\n"), &graph), &["line 2", "\"x\""]);
    let split = reader.split(folder.file("f", "c Train\na test\nb val\n"), &graph).unwrap();
    assert_eq!(split, Split { train: vec![2], validation: vec![1], test: vec![0] });
    assert_fails(reader.split(folder.file("f", "a train\nb later\n"), &graph), &["line 2", "later"]);
    assert_eq!(
        reader.node_pairs(folder.file("f", "c a\na b\nc a\n"), &graph).unwrap(),
        [(2, 0), (0, 1), (2, 0)]
    );
    assert_fails(reader.node_pairs(folder.file("f", "a x\n"), &graph), &["line 1", "\"x\""]);
}

#[test]
fn alignments_are_matchings_or_candidates() {
    let (folder, reader) = (Folder::new(), Reader::default());
    let truth = folder.file("truth", "a y\nc z\n");
    let read = reader.alignment(&folder.file("f", "a x .6\na y .5\nb x .4\n"), None, Some(&truth)).unwrap();
    assert!(read.is_ranked);
    assert_eq!(read.alignment.candidates(0), [(0, 0.6), (1, 0.5)]);
    assert_eq!(read.alignment.matches().map(|found| found.target).collect::<Vec<_>>(), [1, 0]);
    assert_eq!(read.truth.unwrap().pairs, [(0, 1), (2, 2)]);

    let files = [folder.file("source", "a b\n"), folder.file("target", "x y\n")];
    let graphs = Some(files.each_ref().map(|file| file.as_path()));
    let read = reader.alignment(&folder.file("f", "a y\nlone x\n"), graphs, None).unwrap();
    assert_eq!(
        (read.is_ranked, read.graphs[0].node_count(), read.alignment.matches().count()),
        (false, 3, 2)
    );
    assert_fails(reader.alignment(&folder.file("f", "y a\n"), graphs, None), &["line 1", "swapped"]);
}

#[test]
fn a_folder_is_read_by_its_file_names() {
    let folder = Folder::new();
    for (name, content) in [("source.csv", "a,b\n"), ("target.edges", "x y\n"), ("truth.tsv", "a y\nb x\n")] {
        folder.file(name, content);
    }
    let pair = Reader::default().folder(folder.path("")).unwrap();
    assert_eq!(pair.truth.unwrap().pairs, [(0, 1), (1, 0)]);
    assert!(pair.features.is_none() && pair.anchors.is_empty());
}

#[test]
fn a_class_that_differs_only_in_case_is_pointed_out() {
    let (folder, reader) = (Folder::new(), Reader::default());
    let graph = crate::read("g", "p q\nq r\n").unwrap();
    let labels = reader.labels(folder.file("labels", "p,paper\nq,PAPER\nr,book\n"), &graph).unwrap();
    assert_eq!(labels.classes.len(), 3);
    assert!(reader.reports()[0].notes.concat().contains("1 class kept apart from a near twin"));
}

#[test]
fn groups_are_not_taken_for_an_alignment() {
    let folder = Folder::new();
    let groups = folder.file("groups", "group\tgraph\tnode\tscore\n1\t1\ta\t0.9\n1\t2\tx\t0.9\n");
    assert_fails(Reader::default().alignment(&groups, None, None), &["members of groups", "`groups`"]);
}

#[test]
fn groups_are_read_as_people_save_them() {
    let graph = |a, b| Graph::from_named_edges([(a, b)]).unwrap();
    let (folder, graphs) = (Folder::new(), [graph("a", "b"), graph("p", "q"), graph("x", "y")]);
    let read = |text: &str| Reader::default().known_groups(folder.file("g.csv", text), &graphs.each_ref());
    let expected = read("a,q,x\nb,,y\n").unwrap();
    assert_eq!(expected.iter().map(<[_]>::len).collect::<Vec<_>>(), [3, 2]);
    for text in [
        "Known groups\n\nfirst,second,third\na,q,x\nb,,y\n",
        ",0,1,2\n0,a,q,x\n1,b,,y\n",
        "Exported,today\n\nNode,Graph,Group\na,1,1\nq,2,1\nx,3,1\nb,1.0,2\ny,3.0,2\n",
    ] {
        assert_eq!(read(text).unwrap(), expected, "{text}");
    }
    assert_fails(read("group,graph,node\nNaN,1,a\nNaN,2,p\n"), &["line 2", "group \"NaN\""]);
}
