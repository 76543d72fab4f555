use graphmate_graph::Graph;
use graphmate_io::{FileError, ReadOptions, Reader};

use crate::{Folder, assert_fails};

/// The similarities of `a` to `x`, `y` and `z`.
fn similarities(content: &str, columns: Option<&str>) -> Result<Vec<f32>, FileError> {
    let [source, target] = [[("a", "b"), ("b", "c")], [("x", "y"), ("y", "z")]]
        .map(|edges| Graph::from_named_edges(edges).unwrap());
    let prior_columns = columns.map(|columns| columns.parse().unwrap()).unwrap_or_default();
    let reader = Reader::new(ReadOptions { prior_columns, ..Default::default() });
    Ok(reader
        .prior(Folder::new().file("f", content), &source, &target)?
        .row(0)
        .iter()
        .map(|entry| entry.1)
        .collect())
}

#[track_caller]
fn assert_falls(content: &str, columns: Option<&str>) {
    let found = similarities(content, columns).unwrap();
    assert!(
        found.len() == 3 && found[2] > 0.0 && found.is_sorted_by(|a, b| a > b),
        "{found:?} from {content}"
    );
}

#[test]
fn every_measure_counts_the_right_way_round() {
    for content in [
        "qseqid\tsseqid\tpident\tevalue\na\tx\t30\t0.0\na\ty\t60\t1e-120\na\tz\t90\t2.5\n",
        "a\tx\t0.0\na\ty\t3.21e-80\na\tz\t0.004\n",
        "a,310,x,290,1e-70\na,310,y,300,1e-60\na,310,z,900,7\n",
        "a\tx\t35.5\t0.0\t900\na\ty\t99.0\t0.0\t800\na\tz\t40.1\t1e-20\t90\n",
        "# BLASTP\n# Fields: subject acc.ver, query acc.ver, % identity, bit score\n# 3 hits found\nx\ta\t1\t9\ny\ta\t2\t8\nz\ta\t3\t7\n",
        "source,target,edit_distance\na,x,0\na,y,2\na,z,9\n",
        "source,target,cost\na,x,-3\na,y,0\na,z,4\n",
        "source,target,distance_score\na,x,1\na,y,2\na,z,3\n",
        "source,target,rank\na,x,0\na,y,1\na,z,2\n",
        "source,target,p-value\na,x,0.001\na,y,0.01\na,z,0.9\n",
        "source,target,score,rank\na,x,.9,1\na,y,.2,2\na,z,.1,3\nb,x,NA,1\n",
        "a x 0.9\na y 1.2e-11\na z 3e-20\n",
    ] {
        assert_falls(content, None);
    }
}

#[test]
fn an_unclear_table_needs_a_choice() {
    let unclear = "a x 1 9\na y 2 8\na z 3 7\n";
    assert_fails(similarities(unclear, None), &["column 3, column 4", "`prior_columns`"]);
    for choice in ["similarity=4", "distance=3", "cost=3", "rank=3", "evalue=3"] {
        assert_falls(unclear, Some(choice));
    }
    assert_falls("far,them,us\n1,x,a\n2,y,a\n3,z,a\n", Some("source=us,target=them,distance=far"));
}
