use graphmate::graph::generate;

use crate::{Sandbox, cells};

#[test]
fn the_coarse_graph_and_the_map_are_written() {
    let sandbox = Sandbox::new();
    sandbox.write("square.edges", "a b 9\nb c 1\nc d 9\nd a 2\n");
    let (table, _) = sandbox.run("coarsen square.edges --ratio 0.5 --method heavy-edge --map map.tsv");
    assert_eq!(table, "0\t1\t3\n");
    assert_eq!(sandbox.read("map.tsv"), "node\tsupernode\na\t0\nb\t0\nc\t1\nd\t1\n");
}

#[test]
fn every_method_takes_its_parameters_from_a_file() {
    let sandbox = Sandbox::new();
    sandbox.write_graph("grid.edges", &generate::grid(10, 10).unwrap());
    sandbox.write("half.toml", "ratio = 0.5\n");
    for method in graphmate::coarsen::CoarsenMethod::NAMES {
        let command = format!("coarsen grid.edges --method {method} --config half.toml");
        let summary = sandbox.summary(&format!("{command} --eigenvalues 3"));
        assert_eq!((&summary["method"], &summary["nodes"]), (&(*method).into(), &50.into()));
        assert_eq!(summary["eigenvalue_errors"].as_array().unwrap().len(), 3);
        assert_eq!(sandbox.summary(&format!("{command} --ratio 0.7"))["nodes"], 30);
    }
}

#[test]
fn a_ratio_that_is_wrong_or_out_of_reach_is_explained() {
    let sandbox = Sandbox::new();
    sandbox.write("pairs.edges", "1 2\n3 4\n5 6\n");
    let (table, summary) = sandbox.run("coarsen pairs.edges");
    assert_eq!(cells(&table).len(), 3);
    assert!(summary.contains("3 supernodes are left, not 2: the graph has 3 components"), "{summary}");
    for ratio in ["1.5", "-0.1", "NaN"] {
        sandbox.assert_fails(&format!("coarsen pairs.edges --ratio {ratio}"), 1, &[ratio, "from 0 to 1"]);
    }
    sandbox.assert_fails("coarsen pairs.edges --method metis", 2, &["heavy-edge"]);
}
