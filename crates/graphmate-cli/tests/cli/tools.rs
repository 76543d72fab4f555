use crate::{Sandbox, cells};

#[test]
fn info_describes_a_graph() {
    let sandbox = Sandbox::new();
    sandbox.write("g.csv", "source,target\na,b\nb,c\nb,a\nz,z\n");
    let info = sandbox.summary("info g.csv");
    for (figure, value) in
        [("nodes", 4), ("edges", 2), ("components", 2), ("isolated_nodes", 1), ("max_degree", 2)]
    {
        assert_eq!(info[figure], value, "{figure}");
    }
    let words = sandbox.run("info g.csv").0;
    assert!(words.contains("4 nodes, 2 edges") && words.contains("1 self-loop kept apart"), "{words}");
}

#[test]
fn perturb_writes_a_copy_and_its_truth_in_each_format() {
    let sandbox = Sandbox::new();
    sandbox.write("path", (0..100).map(|node| format!("{node} {}\n", node + 1)).collect::<String>());
    for copy in ["copy.edges", "copy.csv.gz", "copy.mtx", "copy.graphml"] {
        sandbox.run(&format!("perturb path --remove-edges 0.4 --truth truth.tsv -o {copy}"));
        assert_eq!(cells(&sandbox.read("truth.tsv")).len(), 102);
        assert_eq!(sandbox.summary(&format!("info {copy}"))["nodes"], 101);
        let scores = sandbox.summary(&format!("evaluate truth.tsv --source path --target {copy}"));
        assert_eq!([&scores["edge_correctness"], &scores["induced_conserved_structure"]], [0.6, 1.0]);
    }
}

#[test]
fn evaluate_scores_ranks_without_the_graphs() {
    let sandbox = Sandbox::new();
    sandbox.write("ranked", "source target score rank\na x 0.9 1\na y 0.1 2\nb x 0.6 1\nb y 0.4 2\n");
    sandbox.write("truth", "a x\nb y\nc z\nd w\n");
    let scores = sandbox.summary("evaluate ranked --truth truth");
    for (figure, value) in
        [("hits_at_1", 0.25), ("hits_at_10", 0.5), ("mrr", 0.375), ("recall", 0.5), ("precision", 1.0)]
    {
        assert_eq!(scores[figure], value, "{figure}");
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let sandbox = Sandbox::new();
    let (help, script) = (sandbox.run("--help").0, sandbox.run("completions bash").0);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<&str> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"align"));
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = sandbox.run(&format!("{command} --help")).0;
        assert!(help.contains(&format!("\n  graphmate {command} ")), "{command} has no example");
        assert!(script.contains(command));
    }
}

#[test]
fn hints_name_options_that_work() {
    let sandbox = Sandbox::new();
    sandbox.write("synapses.csv", "pre,post,far away\na,b,7\na,b,8\nb,a,9\n");
    let words = sandbox.run("info synapses.csv").0;
    for advice in ["pass --directed", "pass --repeats sum", "pass --columns 'weight=far away'"] {
        assert!(words.contains(advice), "{words}");
    }
    let info = sandbox.summary("info synapses.csv --directed --repeats sum --columns weight=3");
    assert_eq!([&info["edges"], &info["typed_edges"]], [1, 2]);
    assert_eq!(info["max_weight"], 15.0);
    sandbox.write("numbers", "0 7 1\n1 7 2\n2 7 0\n");
    sandbox.assert_fails("info numbers", 1, &["pass --columns source=1,target=3,type=2"]);
    assert_eq!(sandbox.summary("info numbers --columns source=1,target=3,type=2")["edge_types"], 1);
}

#[test]
fn a_method_of_plain_edges_says_that_it_ignores_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.write("g", "a in b\nb in c\nc near a\n");
    for command in ["coarsen", "similarity", "embed"] {
        assert!(
            sandbox.run(&format!("{command} g")).1.contains("directions, types and signs were ignored"),
            "{command}"
        );
    }
}

#[test]
fn text_is_refused_only_if_it_was_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("g.nt", "<e:a> <e:r> <e:b> .\n<e:a> <e:name> \"Ada\" .\n");
    sandbox.write("words", "e:a\tAda\n");
    sandbox.write("pair", "e:a e:b\n");
    assert!(sandbox.run("align g.nt g.nt --method regal").1.contains("text left out"));
    for (options, input) in [
        ("--source-text words --target-text words", "text"),
        ("--source-kinds words --target-kinds words", "kinds"),
        ("--forbid pair", "forbidden"),
        ("--compare-names", "names"),
    ] {
        sandbox.assert_fails(&format!("align g.nt g.nt --method regal {options}"), 1, &["cannot use", input]);
    }
}
