//! Tables that are more, or other, than two columns of ends.

use graphmate_graph::{Field, Fields, GraphBuilder, Repeats};
use graphmate_io::{Columns, Format, Held, HeldInput, HeldTable, PriorColumns, ReadOptions, Reader};

use crate::{assert_fails, assert_reads, outcome, read, remarks};

fn with_columns(content: &str, columns: &str) -> String {
    outcome("g", content, |options| options.columns = columns.parse().unwrap())
}

#[test]
fn triples_keep_their_directions_and_types() {
    for content in [
        "q\tin\tp\np\tin\tr\n",
        "head\trelation\ttail\nq\tin\tp\np\tin\tr\n",
        "Subject,Predicate,Object\nq,in,p\np,in,r\n",
        "head,tail,relation\nq,p,in\np,r,in\n",
        "entity1,verb,entity2\nq,in,p\np,in,r\n",
        "id,subject,predicate,object,source\n1,q,in,p,db\n2,p,in,r,db\n",
        "who,relation,whom\nq,in,p\np,in,r\n",
        "q in p 2014-01-02\np in r 2014-03-04\n",
        "Source,Target,Type,Kind\nq,p,Directed,in\np,r,Directed,in\n",
    ] {
        assert_reads("g", content, "p>r/in q>p/in");
    }
    assert_reads("g.sif", "source\tmetaedge\ttarget\nq\tin\tp\np\tin\tr\n", "p>r/in q>p/in");
    let numbers = "0\t7\t1\n1\t7\t2\n2\t7\t0\n";
    assert_fails(read("g", numbers), &["source=1,target=3,type=2"]);
    assert_reads("g.triples", numbers, "0>1/7 1>2/7 2>0/7");
    let ratings = "1 7 3\n2 7 1\n3 8 2\n1 8 2\n2 9 3\n";
    assert_eq!(outcome("triplet_ratings", ratings, |_| {}), outcome("ratings", ratings, |_| {}));
    assert_eq!(outcome("g", numbers, |options| options.format = Some(Format::Triples)), "0>1/7 1>2/7 2>0/7");
    assert_eq!(outcome("g", numbers, |options| options.format = Some(Format::EdgeList)), "0-7:1 1-7:2 2-7:0");
}

#[test]
fn a_line_between_two_ends_is_no_direction() {
    assert_reads("g", "q -- p\np -- r\n", "p-q/-- p-r/--");
    assert_reads("g", "q -> p\np -> r\n", "p>r/-> q>p/->");
}

#[test]
fn types_signs_and_directions_are_kept_or_dropped_as_asked() {
    let layers = "source,target,layer,weight\nq,p,chem,-2\np,q,elec,3\np,q,chem,1\n";
    assert_reads("g", layers, "p-q/chem:-2 p-q/elec:3");
    assert_eq!(
        outcome("g", layers, |options| options.directed = Some(true)),
        "p>q/chem:1 p>q/elec:3 q>p/chem:-2"
    );
    assert_eq!(outcome("g", layers, |options| options.untyped = true), "p-q:3");
    assert_eq!(outcome("g", "q in p\np in r\n", |options| options.directed = Some(false)), "p-q/in p-r/in");
    assert_reads(
        "g",
        "p q {'type': 'a, b', 'weight': -1}\nq r {'type': \"it's\"}\n",
        "p-q/a, b:-1 q-r/it's:1",
    );
    assert_reads("g", "source,target,directed\nq,p,TRUE\nr,q,FALSE\n", "q>p q-r");
}

#[test]
fn the_ends_are_found_among_other_columns() {
    for content in [
        "id,pre_pt_supervoxel_id,pre_pt_root_id,post_pt_supervoxel_id,post_pt_root_id\n1,7,p,8,q\n2,9,q,6,r\n",
        "start_time,end_time,startStation,endStation\n1,2,p,q\n3,4,q,r\n",
        "#BioGRID Interaction ID\tEntrez Gene Interactor A\tEntrez Gene Interactor B\tOfficial Symbol Interactor A\t\
         Official Symbol Interactor B\tScore\n7\t1\t2\tp\tq\t-\n8\t2\t3\tq\tr\t0.9\n",
        "id,left,right\n1,p,q\n2,q,r\n",
        "from,to,source\np,q,db\nq,r,db\n",
        "0,p,q\n1,q,r\n",
        "0,1\np,q\nq,r\n",
        "u,v\np,q\nq,r\n",
        "employee,manager\np,q\nq,r\n",
        "from\tto\n1\tp\tq\n2\tq\tr\n3\tp\tq\n",
        "p q 1500000000\nq r 1500000900\n",
        "source,target,weight\np,q,NA\nq,r,1\n",
    ] {
        assert_reads("g", content, "p-q q-r");
    }
    assert_reads("g", "#a\t#b\nc\t#b\n", "#a-#b #b-c");
    assert_reads("g", "0 1 2 3 4\n1 2 3 4 0\n", "0-1 0-4 1-2 2-3 3-4");
}

#[test]
fn plain_lists_raise_no_doubt() {
    assert_reads("g", "0 1 2\n1 2 3\n2 3 1\n", "0-1:2 1-2:3 2-3:1");
    assert_reads("g", "0 1 5\n0 2 3\n0 3 1\n0 4 2\n", "0-1:5 0-2:3 0-3:1 0-4:2");
    assert_reads("g", "ann,x,2020-01-01\nbo,x,2020-01-02\ncy,x,2020-01-03\n", "ann-x bo-x cy-x");
    assert_reads("g", "user,movie\n1,101\n2,101\n", "1-101 2-101");
    assert_reads("g", "V1 V2 V3\np q 4\nq r 5\n", "p-q:4 q-r:5");
    assert_reads("g", "p;q;0.5\nq;r;1.200\n", "p-q:0.5 q-r:1.2");
    assert_reads("g", "RPL7A RPL7B\nx y\n", "RPL7A-RPL7B x-y");
    assert_reads("g", "# one\n1 2\n# two\n2 3\n", "1-2 2-3");
    assert_reads("g", "3 2\n1 2\n1 3\n", "1-2 1-3 2-3");
}

#[test]
fn columns_are_chosen_by_name_or_by_number() {
    let table = "n,Who,Whom,How much,how\n1,q,p,4,x\n2,q,r,5,y\n";
    assert_eq!(with_columns(table, "source=who,target=3,weight=how much,type=how"), "p-q/x:4 q-r/y:5");
    assert_eq!(with_columns("alpha,beta,gamma\nx,p,q\n", "source=beta,target=gamma"), "p-q");
    assert_eq!(with_columns("p q 1 7\nq r 1 8\n", "weight=4"), "p-q:7 q-r:8");
    assert_eq!(with_columns("p q {'km': 7}\n", "weight=km"), "p-q:7");
    assert!(with_columns(table, "source=nobody").contains("columns are n, Who"));
    assert!(with_columns(table, "source=9").contains("no column \"9\""));
    assert!(with_columns(table, "source=2,target=who").contains("same column"));
    for bad in ["", "source", "colour=1", "source=1,source=2"] {
        assert!(bad.parse::<Columns>().is_err(), "{bad}");
    }
    assert!("distance=3,rank=4".parse::<PriorColumns>().is_err());
}

#[test]
fn repeats_follow_the_format_or_the_option() {
    assert_eq!(
        outcome("g", "p q\nq p\np q\nq r\n", |options| options.repeats = Some(Repeats::Sum)),
        "p-q:3 q-r:1"
    );
    assert_reads("g", "% asym positive\n1 2\n1 2\n2 1\n", "1>2:2 2>1:1");
    assert_reads("g", "% sym dynamic\n1 2 +1 5\n2 3 +1 6\n1 2 -1 7\n", "2-3 1");
    assert_reads("g", "%\tbip\tunweighted\n1\t1\n", "L1-R1");
}

#[test]
fn what_is_not_an_edge_list_is_refused_by_name() {
    for (content, word) in [
        ("4 4\n2 4\n1 3\n2 4\n1 3\n", "METIS"),
        ("% weights\n3 2 1\n2 7\n1 7 3 9\n2 9\n", "METIS"),
        ("c note\np edge 3 1\ne 1 2\n", "DIMACS"),
        ("# a\nb 2\n# b\nc 4\n", "LGL"),
        ("% note\n*Vertices 2\n1 a\n", "Pajek"),
        ("/* made */\ndigraph {\na -> b;\n}\n", "Graphviz"),
        ("nodedef>name VARCHAR,label VARCHAR\ns1,Site 1\n", "GDF"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n", "Git LFS"),
        ("(0, 1)\n(1, 2)\n", "brackets"),
        (",0,1,2\n0,False,True,False\n1,True,False,True\n2,False,True,False\n", "table of numbers"),
        (",p,q,r\np,FALSE,TRUE,FALSE\nq,TRUE,FALSE,TRUE\nr,FALSE,TRUE,FALSE\n", "\"FALSE\" is not a number"),
        (&format!("0,1,2,3,4\n{}", "0,1,1,0,0\n1,0,0,0,1\n".repeat(9)), "table of numbers"),
        ("PAR1\0\0", "Parquet"),
        ("ARROW1\0\0", "Arrow"),
        ("MATLAB 5.0 MAT-file\0", "MATLAB"),
        ("Ann Lee Bo Wu {}\n", "spaces"),
        ("Ann Lee Bo Wu\nBo Wu Cy Fox\n", "spaces"),
        ("(0, 0) (0, 1)\n", "spaces"),
        ("0 1 2 3\n1 2 3\n2 3\n", "adjacency list"),
        ("#script.py\n# GMT Mon\n# \n0 2\n1 {}\n2 {}\n", "adjacency list"),
        (",p,q,r\np,0,1,0\nq,#REF!,0,1\nr,0,1,0\n", "\"#REF!\" is not a number"),
        (",p,q,r\np,0,2,0\nq,2,0,1\nr,0,1,0\nTotal,2,3,1\n", "row \"Total\" has no column"),
        (&"0 7 0 2 0 3\n".repeat(7), "rows do not match"),
        ("p;q;0,5\nq;r;1.200\n", "\"1.200\""),
        ("3 4\n1 2\n2 3\n3 1\n2 1\n", "`header`"),
        ("userId,movieId,rating\n1,1,4.0\n", "two sides"),
        ("SUID,interaction,name,selected\n91,pp,a (pp) b,false\n", "`columns`"),
        ("20 1 2\n40 2 3\n60 3 1\n80 1 4\n", "source=2,target=3"),
        ("1.0,2\n2.0,3\n", "7.0"),
        ("0,1,0\n1,0,0\n0,0,1\n1,1,0\n", "table of numbers"),
        ("id,x,y\np,0.5,1.5\nq,0.7,2.5\nr,1.1,0.5\n", "table of numbers"),
    ] {
        assert_fails(read("g", content), &[word]);
    }
    assert_fails(read("g", b"\x80\x04\x95"), &["pickle"]);
    assert_eq!(outcome("g", "userId,movieId\n1,1\n", |options| options.bipartite = true), "L1-R1");
}

#[test]
fn the_report_points_out_what_went_unused() {
    for (content, hint) in [
        ("source,target,km\np,q,4\n", "`columns` to \"weight=km\""),
        ("p q likes\nq r knows\n", "`columns` to \"type=3\""),
        ("p q\nq p\nq r\n", "`directed`"),
        ("p q 1\nq p 2\n", "`directed`"),
        ("pre,post\np,q\n", "`directed`"),
        ("p q\np q\nq r\n", "`repeats` to \"sum\""),
        ("foo,bar\np,q\nq,r\n", "`header`"),
    ] {
        assert!(remarks("g", content).contains(hint), "{content}: {}", remarks("g", content));
    }
    assert_eq!(remarks("g", "p q\nq p\nq r\nr q\n"), "2 repeated edges merged");
}

#[test]
fn a_first_column_of_other_numbers_is_told_from_a_third_at_any_size() {
    for nodes in [40, 400, 20_000] {
        let graph = graphmate_graph::generate::erdos_renyi(nodes, 8.0, 1).unwrap();
        let sorted: Vec<(u32, u32)> = graph.edges().collect();
        let scatter = |row: usize| row.wrapping_mul(0x9e37_79b9) >> 7;
        let mut shuffled = sorted.clone();
        shuffled.sort_by_key(|&(a, b)| scatter(scatter(a as usize) ^ b as usize) % 10_007);
        let table = |edges: &[(u32, u32)], line: &dyn Fn(usize, u32, u32) -> String| {
            read("g", edges.iter().enumerate().map(|(row, &(a, b))| line(row, a, b)).collect::<String>())
        };
        let firsts: [&dyn Fn(usize) -> usize; 3] =
            [&|row| row + 1, &|row| 1_500_000_000 + row / 3, &|row| 1 + 2 * row / sorted.len()];
        for first in firsts {
            assert_fails(
                table(&shuffled, &|row, a, b| format!("{} {a} {b}\n", first(row))),
                &["source=2,target=3"],
            );
        }
        for (edges, heaviest) in [(&sorted, 9), (&sorted, nodes), (&shuffled, 100), (&shuffled, nodes)] {
            let read = table(edges, &|row, a, b| format!("{a} {b} {}\n", 1 + scatter(row) % heaviest));
            assert_eq!(read.unwrap().edge_count(), sorted.len());
        }
    }
}

#[test]
fn typed_columns_give_the_graph_of_their_text() {
    // Numbers of every length, some negative, beside words. Every ninth edge has no weight.
    let source = |row: u32| i64::from(row % 40).pow(row % 12) - 2;
    let weight = |row: u32| (!row.is_multiple_of(9)).then(|| f64::from(row) / 8.0);
    let numbers = |row: u32| (row % 50).to_string();
    let words = |row: u32| format!("{}{}", ["0", "n", "a+", ""][row as usize % 4], row % 50);
    for target in [&numbers as &dyn Fn(u32) -> String, &words] {
        let cell = |row| weight(row).map_or(String::new(), |weight| weight.to_string());
        let rows = (0..300).map(|row| format!("{},{},{}\n", source(row), target(row), cell(row)));
        let text = format!("source,target,weight\n{}", String::from_iter(rows));
        let columns = [
            Field::wholes("source", 300, (0..300).map(|row| (row, source(row)))),
            Field::text("target", 300, (0..300).map(|row| (row, target(row)))),
            Field::numbers("weight", 300, (0..300).filter_map(|row| Some((row, weight(row)?)))),
        ];
        let fields = Fields::new(300, columns.map(Result::unwrap).into()).unwrap();
        let table = HeldInput::Fields(HeldTable { fields, has_header: true, ..Default::default() });
        let reader = Reader::new(ReadOptions { held: Held::new([("t", table)]), ..Default::default() });

        let mut builder = GraphBuilder::default();
        for row in 0..300 {
            builder
                .add_weighted_edge(&source(row).to_string(), &target(row), weight(row).unwrap_or(1.0) as f32)
                .unwrap();
        }
        let expected = builder.build().unwrap().0;
        assert!(reader.graph("t").unwrap() == expected && read("t.csv", text).unwrap() == expected);
    }
}
