//! The groups of noisy copies, against the truth and against pairwise runs.

use std::ops::ControlFlow;

use graphmate_belief::Belief;
use graphmate_graph::{
    Attributes, Edge, Features, Graph, Groups, Kinds, Matrix, Member, Noise, NoisyCopy, Progress, Text,
    Verdict, generate,
};
use graphmate_many::{Many, ManyAlignment, ManyError, ManyProblem, merged_graph};
use graphmate_metrics::GroupTruth;
use graphmate_problem::{Aligner, Naming, Problem};

fn copies(original: &Graph, count: u64, remove_edges: f64, remove_nodes: f64) -> Vec<NoisyCopy> {
    let copy = |seed| Noise { remove_edges, remove_nodes, seed, ..Noise::default() }.apply(original).unwrap();
    (1..=count).map(copy).collect()
}

fn problem(copies: &[NoisyCopy]) -> ManyProblem<'_> {
    ManyProblem::new(copies.iter().map(|copy| &copy.graph)).unwrap()
}

fn groups(copies: &[NoisyCopy], members: impl IntoIterator<Item = Vec<Member>>) -> Groups {
    Groups::new(&problem(copies).sizes(), members).unwrap()
}

/// For each node of the original, its nodes in the copies.
fn true_members(copies: &[NoisyCopy]) -> Vec<Vec<Member>> {
    let mut members = Vec::new();
    for (graph, copy) in (0..).zip(copies) {
        for &(original, node) in &copy.truth {
            members.resize(members.len().max(original as usize + 1), Vec::new());
            members[original as usize].push(Member::known(graph, node));
        }
    }
    members
}

fn truth(copies: &[NoisyCopy]) -> GroupTruth {
    GroupTruth::new(groups(copies, true_members(copies))).complete()
}

fn align(problem: &ManyProblem<'_>) -> ManyAlignment {
    let found = Many::default().align(problem).unwrap();
    assert_eq!(found.groups.iter().flatten().count(), problem.sizes().iter().sum::<usize>());
    found
}

#[track_caller]
fn assert_confident_pairs_hold(truth: &GroupTruth, found: &Groups, at_least: usize) {
    let confident = truth.reliability(found).at_least(0.9);
    assert!(confident.right >= at_least && confident.share_right >= 0.97, "{confident:?}");
}

#[test]
fn more_groups_are_right_than_from_pairwise_runs() {
    let copies = copies(&generate::chung_lu(500, 7.0, 2.5, 1).unwrap(), 4, 0.2, 0.0);
    let mut star = Vec::from_iter(copies[0].graph.nodes().map(|node| vec![Member::known(0, node)]));
    for (graph, copy) in (0..).zip(&copies).skip(1) {
        let pairwise = Belief::default().align(&Problem::new(&copies[0].graph, &copy.graph)).unwrap();
        pairwise
            .matches()
            .for_each(|found| star[found.source as usize].push(Member::known(graph, found.target)));
    }
    let [together, apart] =
        [align(&problem(&copies)).groups, groups(&copies, star)].map(|found| truth(&copies).scores(&found));
    assert!(together.right_groups > apart.right_groups, "{together:?} {apart:?}");
}

#[test]
fn samples_of_the_nodes_are_joined_also_where_the_first_lacks_them() {
    let copies = copies(&generate::power_law(500, 2).unwrap(), 4, 0.0, 0.2);
    let found = align(&problem(&copies)).groups;
    assert_confident_pairs_hold(&truth(&copies), &found, 1500);
    let found = found.with_min_score(0.5);
    let true_members = true_members(&copies);
    // A node without edges can only be guessed.
    let has_edges = |member: &Member| copies[member.graph as usize].graph.degree(member.node) > 0;
    let without_first = true_members
        .iter()
        .filter(|members| members.len() == 3 && members[0].graph == 1 && members.iter().all(has_edges));
    let is_found = |members: &&Vec<Member>| {
        let group = found.members(found.group_of(1, members[0].node).unwrap());
        group.iter().map(|member| Member::known(member.graph, member.node)).eq(members.iter().copied())
    };
    let (right, all) = (without_first.clone().filter(is_found).count(), without_first.count());
    assert!(right * 100 > all * 85, "{right} of {all}");
}

#[test]
fn a_stranger_stays_alone_and_two_families_are_both_found() {
    let of = |nodes, seed, count| copies(&generate::power_law(nodes, seed).unwrap(), count, 0.05, 0.0);
    let all = [of(300, 1, 2), of(400, 2, 1), of(350, 3, 3)].concat();
    let found = align(&problem(&all));
    assert_eq!(found.families, [vec![3, 4, 5], vec![0, 1], vec![2]]);
    assert_eq!(found.verdicts[2], Verdict::Unrelated);
    let family = |member: &Member| found.families.iter().position(|family| family.contains(&member.graph));
    assert!(
        found.groups.iter().all(|members| members.iter().all(|member| family(member) == family(&members[0])))
    );
}

#[test]
fn neither_the_order_nor_the_threads_matter_also_in_batches() {
    let mut copies = copies(&generate::power_law(150, 3).unwrap(), 9, 0.1, 0.1);
    let on = |threads, copies: &[NoisyCopy]| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| align(&problem(copies)).groups)
    };
    let forward = on(1, &copies);
    assert_confident_pairs_hold(&truth(&copies), &forward, 3500);
    copies.reverse();
    let backward = on(3, &copies);
    assert!((1..9).all(|graph| forward.alignment(0, graph) == backward.alignment(8, 8 - graph)));
}

#[test]
fn two_graphs_get_the_pairwise_matches() {
    let mut copies = copies(&generate::chung_lu(400, 6.0, 2.5, 4).unwrap(), 2, 0.05, 0.1);
    copies.sort_by_key(|copy| copy.graph.edge_count());
    let pairwise = Belief::default().align(&Problem::new(&copies[0].graph, &copies[1].graph)).unwrap();
    assert!(align(&problem(&copies)).groups.alignment(0, 1).matches().eq(pairwise.matches()));
}

#[test]
fn known_groups_are_kept_and_joined_to_the_rest() {
    let copies = copies(&generate::power_law(300, 5).unwrap(), 4, 0.05, 0.0);
    let members = true_members(&copies);
    // Each of these entities is known as two halves, and the last group is wrong.
    let mut known =
        Vec::from_iter(members[..20].iter().flat_map(|members| members.chunks(2).map(<[_]>::to_vec)));
    known.push(vec![members[100][0], members[200][3]]);
    let found = align(&problem(&copies).with_anchors(&groups(&copies, known.clone())).unwrap()).groups;
    let group = |member: &Member| found.group_of(member.graph, member.node);
    for together in known.iter().chain(&members[..20]) {
        assert!(together.iter().all(|member| group(member) == group(&together[0])), "{together:?}");
    }
}

#[test]
fn features_text_and_names_each_tell_the_nodes_of_a_clique_apart() {
    let copies = copies(&generate::clique(40).unwrap(), 3, 0.0, 0.1);
    let word = |original: u32| {
        let letter =
            |at: u64| char::from(b'a' + (graphmate_linalg::random::hash(original.into(), at) % 26) as u8);
        (0..10).map(letter).collect::<String>()
    };
    let originals = |copy: &NoisyCopy| {
        let mut by_node = copy.truth.clone();
        by_node.sort_by_key(|pair| pair.1);
        Vec::from_iter(by_node.into_iter().map(|pair| word(pair.0)))
    };
    let describe: [fn(Vec<String>) -> Attributes<'static>; 2] = [
        |words| {
            let letters = Matrix::from_fn(words.len(), 10, |node, at| words[node].as_bytes()[at].into());
            Attributes::default().with_features(Features::dense(letters).unwrap())
        },
        |words| {
            Attributes::default().with_text(
                Text::new(words.len(), (0..).zip(&words).map(|(node, word)| (node, "name", word))).unwrap(),
            )
        },
    ];
    let mut problems = describe
        .map(|describe| {
            problem(&copies).with_attributes(copies.iter().map(originals).map(describe).collect()).unwrap()
        })
        .to_vec();
    let named =
        copies.iter().map(|copy| copy.graph.clone().with_names(originals(copy).iter().collect()).unwrap());
    problems.push(ManyProblem::new(named).unwrap().with_naming(Naming::Equal));
    let recalls =
        Vec::from_iter(problems.iter().map(|problem| truth(&copies).scores(&align(problem).groups).recall));
    assert!(recalls.iter().all(|&recall| recall > 0.9), "{recalls:?}");
}

#[test]
fn no_group_mixes_kinds_even_if_the_edges_ask_for_it() {
    let copies = copies(&generate::power_law(200, 6).unwrap(), 3, 0.0, 0.0);
    // In each copy, another tenth of the nodes is of the odd kind.
    let kinds = |(at, copy): (u32, &NoisyCopy)| {
        let kinds = copy
            .truth
            .iter()
            .map(|&(original, node)| (node, if original % 10 == at { "odd" } else { "usual" }));
        Kinds::new(200, kinds).unwrap()
    };
    let kinds: Vec<Kinds> = (0..).zip(&copies).map(kinds).collect();
    let attributes = kinds.iter().map(|kinds| Attributes::default().with_kinds(kinds)).collect();
    let found = align(&problem(&copies).with_attributes(attributes).unwrap()).groups;
    let kind = |member: &Member| kinds[member.graph as usize].name(member.node);
    assert!(found.iter().all(|members| members.iter().all(|member| kind(member) == kind(&members[0]))));
    assert!(truth(&copies).scores(&found).right_groups > 120);
}

#[test]
fn directions_and_types_tell_the_ends_of_a_path_apart_and_stay_in_the_merged_graph() {
    let path = generate::path(41).unwrap();
    for original in [generate::random_directions(&path, 1), generate::random_types(&path, 3, 1).unwrap()] {
        let copies = copies(&original, 3, 0.0, 0.0);
        let problem = problem(&copies);
        let found = align(&problem).groups;
        assert_eq!(truth(&copies).scores(&found).wholly_right, 1.0);
        // Groups follow the first graph's nodes, so the merged graph is that one.
        let merged = merged_graph(&found, &problem.graphs()).unwrap();
        assert!(
            merged.typed_edges().eq(copies[0].graph.typed_edges().map(|edge| Edge { weight: 3.0, ..edge }))
        );
    }
}

#[test]
fn the_merged_graph_counts_the_graphs_that_have_each_edge() {
    let copies = copies(&generate::erdos_renyi(30, 8.0, 1).unwrap(), 5, 0.4, 0.2);
    let groups = groups(&copies, true_members(&copies));
    let merged = merged_graph(&groups, &problem(&copies).graphs()).unwrap();
    for (a, b) in merged.nodes().flat_map(|a| (0..a).map(move |b| (a, b))) {
        let has_edge = |&graph: &u32| {
            let ends = groups.node_in(a, graph).zip(groups.node_in(b, graph));
            ends.is_some_and(|(a, b)| copies[graph as usize].graph.has_edge(a, b))
        };
        assert_eq!(
            merged.links_between(a, b).map(|link| link.weight).sum::<f32>(),
            (0..5).filter(has_edge).count() as f32
        );
    }
}

#[test]
fn bad_problems_are_refused_and_a_run_can_be_cancelled() {
    let ring = generate::cycle(5).unwrap();
    assert!(matches!(ManyProblem::new([&ring]), Err(ManyError::TooFew(1))));
    let three = ManyProblem::new([&ring; 3]).unwrap();
    let with = |widths: [Option<usize>; 3]| {
        let features =
            |width| Attributes::default().with_features(Features::dense(Matrix::zeros(5, width)).unwrap());
        three.clone().with_attributes(widths.map(|width| width.map(features).unwrap_or_default()).to_vec())
    };
    assert!(matches!(with([None, Some(2), None]), Err(ManyError::OneSided { graph: 1, .. })));
    assert!(matches!(with([Some(1), None, Some(2)]), Err(ManyError::FeatureWidths { graphs: [0, 2], .. })));
    align(&with([Some(2), None, Some(2)]).unwrap());
    let too_far = Groups::new(&[9, 9], [[Member::known(0, 8), Member::known(1, 0)]]).unwrap();
    assert!(matches!(three.clone().with_anchors(&too_far), Err(ManyError::OtherGraphs(_))));
    let stop = |_: &Progress<'_>| ControlFlow::Break(());
    assert!(matches!(Many::default().align_with(&three, &stop), Err(ManyError::Cancelled(_))));
}

#[test]
fn snapshots_of_one_source_do_not_vouch_for_each_other() {
    let sources = copies(&generate::chung_lu(700, 5.0, 2.5, 1).unwrap(), 2, 0.15, 0.0);
    let snapshot = |source: &NoisyCopy, seed| {
        let again = Noise { remove_edges: 0.01, seed, ..Noise::default() }.apply(&source.graph).unwrap();
        let truth =
            source.truth.iter().map(|&(original, node)| (original, again.truth[node as usize].1)).collect();
        NoisyCopy { graph: again.graph, truth }
    };
    let snapshots =
        [(0, 11), (0, 12), (1, 13), (1, 14)].map(|(source, seed)| snapshot(&sources[source], seed));
    assert_confident_pairs_hold(&truth(&snapshots), &align(&problem(&snapshots)).groups, 1000);
}
