use std::{fs, io};

use graphmate_graph::{Graph, Matrix};
use graphmate_io::{Batch, Content, Output, Reader, read_graph};

use crate::{Folder, assert_fails};

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    let output = Output::new(folder.file("out.tsv", "old"), &[]).unwrap();
    let half =
        |sink: &mut dyn io::Write| sink.write_all(&[b'x'; 1 << 20]).and(Err(io::Error::other("disk full")));
    assert_fails(output.write(half), &["out.tsv", "disk full"]);
    assert_eq!(fs::read_to_string(output.path()).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn paths_are_checked_before_anything_is_written() {
    let folder = Folder::new();
    let input = folder.file("graph.csv", "p,q\n");
    assert_fails(Output::new(folder.path("./graph.csv"), &[&input]), &["input"]);
    assert_fails(Output::new(folder.path("absent/out.tsv"), &[]), &["folder does not exist"]);
    assert_fails(Output::new(folder.path(""), &[]), &["directory"]);
    let [new, same] = ["new.tsv", "./new.tsv"].map(|name| Output::new(folder.path(name), &[&input]).unwrap());
    assert!(new.collides_with(&same) && !new.path().exists());
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_permissions_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let (file, link) = (folder.file("private.tsv", "old"), folder.path("link.tsv"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    assert_fails(Output::new(&link, &[&file]), &["input"]);
    Output::new(&link, &[]).unwrap().write(|sink| sink.write_all(b"new")).unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), "new");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);

    symlink("later.tsv", folder.path("dangling.tsv")).unwrap();
    Output::new(folder.path("dangling.tsv"), &[]).unwrap().write(|sink| sink.write_all(b"new")).unwrap();
    assert_eq!(fs::read_to_string(folder.path("later.tsv")).unwrap(), "new");
    symlink("circle", folder.path("circle")).unwrap();
    assert_fails(Output::new(folder.path("circle"), &[]), &["circle"]);
}

#[test]
fn formulas_stay_text_in_csv() {
    let path = Folder::new();
    let output = Output::new(path.path("out.csv"), &[]).unwrap();
    let graph = Graph::from_named_edges([("=1+1", "@home"), ("'=x", "-7")]).unwrap();
    output.write_graph(&graph).unwrap();
    assert_eq!(
        fs::read_to_string(output.path()).unwrap(),
        "source,target\n\"''=x\",-7\n\"'=1+1\",\"'@home\"\n"
    );
    assert_eq!(read_graph(output.path()).unwrap(), graph);
}

#[test]
fn what_would_not_read_back_is_refused() {
    let folder = Folder::new();
    let write = |file, name| {
        Output::new(folder.path(file), &[])
            .unwrap()
            .write_graph(&Graph::from_named_edges([("p", name)]).unwrap())
    };
    assert_fails(write("g.graphml", "bell\u{7}"), &["GraphML"]);
    assert_fails(write("g.tsv", ""), &["edge list"]);
    assert_fails(write("g.sif", "q"), &[".graphml"]);
}

#[test]
fn written_features_read_back() {
    let folder = Folder::new();
    let (edges, values) = (folder.file("g", "0 1\n"), Matrix::new(2, 2, vec![0.1, -2.0, 3e-9, 4.0]).unwrap());
    for (name, columns) in [("f.csv", ["x", "y"]), ("f.npy", ["1", "2"])] {
        let (output, reader) = (Output::new(folder.path(name), &[]).unwrap(), Reader::default());
        output.write_features(&read_graph(&edges).unwrap(), &columns, &values).unwrap();
        let features = reader.graph_with_features(&edges, output.path()).unwrap().1;
        assert_eq!(*features.to_dense(), values);
        assert!(features.columns().unwrap().iter().map(|column| &column.name).eq(columns));
    }
}

#[test]
fn a_batch_replaces_all_its_files_or_none() {
    let folder = Folder::new();
    let state = || ["a", "b"].map(|name| fs::read_to_string(folder.path(name)).unwrap_or_default());
    let staged = || {
        let batch = Batch::default();
        for name in ["a", "b", "c"] {
            Output::new(folder.path(name), &[])
                .unwrap()
                .in_batch(&batch)
                .write(|sink| sink.write_all(b"new"))
                .unwrap();
        }
        batch
    };
    let count = || fs::read_dir(folder.path("")).unwrap().count();
    folder.file("a", "old");
    drop(staged());
    assert_eq!((state(), count()), (["old".into(), String::new()], 1));

    let batch = staged();
    fs::create_dir(folder.path("c")).unwrap();
    assert_fails(batch.commit(), &["c: cannot write"]);
    assert_eq!((state(), count()), (["old".into(), String::new()], 2));

    fs::remove_dir(folder.path("c")).unwrap();
    staged().commit().unwrap();
    assert_eq!((state(), count()), (["new".into(), "new".into()], 3));
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let folder = Folder::new();
    let output = |name| Output::new(folder.path(name), &[]).unwrap();
    for name in ["t.xlsx", "t.json", "t.parquet", "t.graphml", "t.npy", "t.tsv.xz", "t.zip", "t.json.gz"] {
        assert_fails(output(name).write_table(&["node"], |_| Ok(())), &[name, ".tsv or .csv"]);
    }
    assert_fails(output("r.pdf").check(Content::Page), &[".html"]);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 0);
}

#[test]
fn an_edge_list_has_a_first_line_only_where_it_needs_one() {
    let folder = Folder::new();
    let written = |content: &str| {
        let output = Output::new(folder.path("out.edges"), &[]).unwrap();
        output.write_graph(&read_graph(folder.file("in.csv", content)).unwrap()).unwrap();
        fs::read_to_string(output.path()).unwrap()
    };
    assert_eq!(written("source,target,weight\na,b,-2\nz,z,1\n"), "a\tb\t-2\nz\tz\t1\n");
    assert_eq!(
        written("Source,Target\nsource,target\n"),
        "# graphmate edges: source, target\nsource\ttarget\n"
    );
    assert_eq!(
        written("head,relation,tail\nb,r,a\n"),
        "# graphmate directed edges: source, target, relation\nb\ta\tr\n"
    );
}

#[test]
fn self_loops_are_written_with_their_weights() {
    let folder = Folder::new();
    let lists = [
        "source,target\na,b\nb,c\nb,b\nz,z\n",
        "source,target,weight\na,b,2\nb,c,3\nb,b,5\n",
        "source,target,type\na,b,Directed\nb,c,Directed\nb,b,Directed\n",
    ];
    for (list, weight) in lists.into_iter().zip([1.0, 5.0, 1.0]) {
        let graph = read_graph(folder.file("in.csv", list)).unwrap();
        assert_eq!(graph.loops(), [(1, weight)], "{list}");
        for name in ["out.csv", "out.edges", "out.graphml", "out.mtx"] {
            Output::new(folder.path(name), &[]).unwrap().write_graph(&graph).unwrap();
            assert_eq!(read_graph(folder.path(name)).unwrap(), graph, "{name} of {list}");
        }
    }
}
