//! Every constant that shapes a result. `belief_tables --set` tries other values.

macro_rules! tuning {
    ($($(#[doc = $doc:literal])+ $name:ident: $type:ty = $value:expr,)*) => {
        /// The method's constants. They are the same for all graphs, and may change in any release.
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub struct Tuning {
            $($(#[doc = $doc])+ pub(crate) $name: $type,)*
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($name: $value,)* }
            }
        }

        impl Tuning {
            /// Each constant's name and value.
            pub fn values(&self) -> Vec<(&'static str, f64)> {
                vec![$((stringify!($name), self.$name as f64),)*]
            }

            /// The constants with one changed, if there is one of that name.
            pub fn with(mut self, name: &str, value: f64) -> Option<Self> {
                match name {
                    $(stringify!($name) => self.$name = value as $type,)*
                    _ => return None,
                }
                Some(self)
            }
        }
    };
}

tuning! {
    // Guesses.
    /// How many nodes of highest degree have their signatures compared.
    compared: usize = 3_000,
    /// The same, if a term gives vectors.
    compared_with_vectors: usize = 10_000,
    /// How many of the nearest signatures a node guesses at, and how many candidates the matching chooses among.
    candidates: usize = 10,
    /// The score of equal signatures.
    top_score: f32 = 4.0,
    /// How far that score falls out to the last of the nearest.
    score_fall: f32 = 6.0,
    /// The length of a block of a term's vectors, against 1 for the spread of a structural column.
    block_length: f32 = 20.0,
    /// The belief that a node is one of those with its colour.
    same_color: f32 = 0.5,
    /// The log odds of having a counterpart, when the terms' seeds are weighed alone.
    seed_slack: f32 = 3.0,
    /// How many of a node's seeds are always candidates. The others count when proposed.
    seeds_per_node: usize = 8,

    // Terms.
    /// The power of the degrees' ratio. The evidence from neighbours holds the rest of what they say.
    degree_share: f32 = 0.33,
    /// Added to each count of two levels of degree.
    degree_pseudo_count: f32 = 0.1,
    /// Far features, or not being listed, count against a pair by no more than this ratio.
    least_ratio: f32 = 0.005,
    /// A node's nearest features stand out if those of a rival are this many times as far.
    clear_margin: f32 = 1.6,
    /// The features give seeds if that holds for this share of the nodes.
    clear_share: f32 = 0.25,
    /// The power of the roles' ratio.
    role_share: f32 = 0.5,
    /// The length in a signature of how far a node's edges point away from it.
    direction_mark: f32 = 2.0,
    /// How many pairs it takes to move a list's ratios halfway from the first ones.
    listed_patience: f32 = 20.0,
    /// A list that is right only in part loses this power of that share, or its wrong pairs would settle before the edges speak.
    limit_power: f32 = 4.0,
    /// But no more than this factor.
    least_discount: f32 = 0.04,

    // Learning.
    /// Added to each count that something is learned from, so that a few cases teach next to nothing.
    pseudo_count: f32 = 2.0,
    /// A pair that is expected to conserve this many edges is fully backed by them.
    full_backing: f32 = 4.0,
    /// The terms learn from this many hubs.
    hub_sample: usize = 2_000,
    /// And from about this many other source nodes.
    pair_sample: usize = 8_000,
    /// The edge model learns from about this many source nodes.
    edge_sample: usize = 600,
    /// And from this many edges of each.
    edges_seen: usize = 128,
    /// A belief under this teaches too little to be worth the time.
    least_lesson: f32 = 0.02,

    // Edges.
    /// The least share of conserved edges.
    least_conserved: f32 = 0.1,
    /// The most. At 1, a single missing edge would rule a pair out.
    most_conserved: f32 = 0.998,
    /// Under this share, the edges say nothing.
    silent_share: f32 = 0.15,
    /// A pair has conserved shares of its own if one of its nodes has this degree.
    rates_from_degree: usize = 8,
    /// Sets how many edges it takes to move a node's share halfway from its graph's: 6 at a share of one half.
    rate_inertia: f32 = 1.5,
    /// The power of the triangles' ratio. The conserved edges at both ends tell of the triangles again.
    triangle_power: f32 = 0.4,
    /// The share of the higher of the two sides' ratios in the evidence. The lower one counts for the rest,
    /// since many neighbours of one side can lean on a single neighbour of the other.
    higher_share: f32 = 0.2,
    /// How much of a node's own support is taken out of its neighbours' beliefs before it hears them. All of
    /// it would be too much: those beliefs hold only a damped part, and the node's hold their echo too.
    echo: f32 = 0.05,

    // Directions, types and signs.
    /// Several edges between two nodes are a class of their own if they occur together this often.
    common_bundle: usize = 20,
    /// One of them is a minor one if another is this many times as strong.
    dominance: f32 = 1.5,
    /// Taken from each count of two classes.
    class_discount: f32 = 0.7,

    // Proposals.
    /// A node with a stronger belief stops looking.
    settled_belief: f32 = 0.7,
    /// At most this many nodes look, for each one that is matched.
    frontier: f32 = 8.0,
    /// Or this many.
    least_frontier: usize = 4_000,
    /// A node proposes this many partners.
    proposals: usize = 8,
    /// If they are within this many nats of its best.
    proposal_margin: f32 = 6.0,
    /// A lead that lifts its neighbours by less is not followed.
    least_lift: f32 = 0.3,
    /// A thorough round visits this many candidates for each edge, shared among the nodes that are looking.
    thorough_visits: usize = 17,
    /// It proposes no pair with a lower rough score.
    thorough_score: f32 = -6.0,
    /// The visits of a lean round.
    lean_visits: usize = 8,
    /// Its least score.
    lean_score: f32 = -2.0,
    /// The most candidates that one node visits.
    most_visits: usize = 2_000,
    /// The fewest that a node visits, and that a lead may offer.
    least_visits: usize = 24,
    /// How far an edge that the search did not reach counts as one that is missing.
    least_strictness: f32 = 0.3,

    // Rounds.
    /// How often a round's scores are balanced.
    sweeps: usize = 6,
    /// How close that balancing is to belief propagation.
    sharpness: f32 = 0.97,
    /// How far the beliefs move towards a round's fresh ones.
    pace: f32 = 0.5,
    /// A weaker belief is forgotten. A higher floor would feign certainty among many weak rivals.
    least_belief: f32 = 0.007,
    /// A pair that was likely and is now this sure is not scored again until the pass ends.
    lock: f32 = 0.99,
    /// The candidates that each node takes into the next round.
    runners_up: usize = 5,
    /// If they reach this share of its best.
    runner_up_share: f32 = 0.01,

    // Passes.
    /// The fewest rounds in a pass.
    least_rounds: usize = 5,
    /// The most.
    most_rounds: usize = 30,
    /// The weight of the evidence from neighbours at the start of a pass.
    first_weight: f32 = 0.5,
    /// Its weight at most.
    top_weight: f32 = 0.92,
    /// The weight rises slowly while the mass grows by this share a round.
    brisk_growth: f32 = 0.05,
    /// Its rise in a round then.
    slow_rise: f32 = 0.025,
    /// Its rise otherwise.
    fast_rise: f32 = 0.06,
    /// The growth that ends a pass below the top weight.
    settled_growth: f32 = 0.015,
    /// The growth that ends it at the top weight. What still comes then is guesswork.
    settled_growth_at_top: f32 = 0.04,
    /// A round is lean if the mass grows that briskly, and this share of the edges is conserved.
    easy_conserved: f32 = 0.85,
    /// The log odds of having a counterpart run this far ahead of the mass matched so far.
    optimism: f32 = 1.7,
    /// Up to this limit.
    most_slack: f32 = 8.0,
    /// How far a search that has not caught on puts edges within close-knit groups down to chance.
    doubt: f32 = 0.3,
    /// A cautious search starts at this weight.
    cautious_weight: f32 = 0.7,
    /// How far a bold search takes hubs to match hubs.
    hub_trust: f32 = 0.6,

    // Attempts.
    /// A search has caught on once it gains this many nats a pair.
    clear_surplus: f32 = 4.0,
    /// Or gains any, and conserves this share of the smaller graph's edges.
    clear_conserved: f32 = 0.3,
    /// A surplus counts as spread over at least this many pairs, so that one small clique proves nothing.
    least_pairs: usize = 100,
    /// The share of the likely pairs that the next pass starts from.
    kept_share: f32 = 0.42,
    /// How often a pair's fit is averaged with its neighbours' before the best are kept.
    smoothing: usize = 3,
    /// Pairs are futile if each costs this much more to name than it explains.
    futile_surplus: f32 = -1.0,
    /// And they conserve less than this share of the edges among them.
    futile_share: f32 = 0.55,
    /// A pass ends once it has this many such pairs.
    futile_in_pass: usize = 700,
    /// An attempt ends if a later pass ends with this many.
    futile_in_attempt: usize = 300,
    /// The most passes in an attempt.
    most_passes: usize = 8,
    /// An attempt that has not caught on goes on only while a pass gains this share of edges. So does a scout.
    promising: f32 = 0.08,
    /// A first pass with a clear surplus that resolves this share of the smaller graph needs no second.
    resolved: f32 = 0.95,
    /// Nor does one that is expected to match this share of a graph's nodes and edges.
    explained: f32 = 0.975,
    /// A pass that changes less than this share of the pairs, or improves the surplus by less, is the last.
    negligible: f32 = 0.01,
    /// How fast the earlier passes' weight in the blend falls with a pass's progress.
    forgetting: f32 = 3.0,
    /// How much of that weight is left after a pass, at least.
    least_memory: f32 = 0.2,
    /// The share of the last round in the beliefs, unless one pass left little in doubt or the edges say nothing.
    last_share: f32 = 0.2,

    // The schedule.
    /// Anchors and seeds lead the first attempt if they are worth this many pairs, or a quarter of a graph.
    leading_pairs: f32 = 150.0,
    /// A challenge may do this share of the work that the seeds took.
    challenge_effort: f32 = 0.4,
    /// It goes on if this share of its pairs is new.
    challenge_novelty: f32 = 0.25,
    /// It wins if it conserves this many times as many edges.
    challenge_margin: f32 = 1.2,
    /// Two failed attempts are grown together if they agree on this share of the pairs. Chance gives them less.
    least_agreement: f32 = 0.04,
    /// That is repeated while it multiplies the surplus by this much.
    worth_regrowing: f32 = 1.2,
    /// And at most this often.
    most_regrowths: usize = 4,

    // Rivals.
    /// A rival may not take a pair that an earlier solution believes in this much.
    barred_belief: f32 = 0.2,
    /// The most rivals that are looked for.
    most_rivals: usize = 3,
    /// A scout starts from the guesses of the hubs that hold this share of the edges.
    scouted_share: f32 = 0.2,
    /// Or this many ends of edges.
    least_scouted_edges: usize = 8_000,
    /// It tries this many guesses of each, as does the decoy.
    tried_guesses: usize = 3,
    /// It plays this many rounds before it first drops the regions that do not fit.
    first_scout_rounds: usize = 3,
    /// It follows a region that conserves this much of the share of edges that the solution does.
    rival_share: f32 = 0.7,
    /// And until it has done this share of the work that the solution took.
    scout_effort: f32 = 0.12,
    /// A rival's region has at least this many nodes, or a quarter of the graph.
    least_region: usize = 12,
    /// How often two solutions' fits are averaged over neighbours before they are compared.
    contest_smoothing: usize = 6,
    /// Each conserved edge counts as this much of a missed one, so that two near-perfect fits tie.
    least_missed: f32 = 0.02,
    /// A rival ties if it misses up to this many times the edges that the solution does.
    tied_ratio: f32 = 2.5,
    /// It has lost at this many times.
    lost_ratio: f32 = 4.0,
    /// Anchors decide for the solution that conserves this many times as many of their edges.
    deciding_ratio: f32 = 1.4,
    /// The terms decide if their lead exceeds this times the root of the size. Chance gives them less.
    deciding_lead: f32 = 6.0,
    /// A region moves to a rival that fits this many times as well.
    better_fit: f32 = 1.05,
    /// If this share of the pairs does.
    worth_moving: f32 = 0.03,
    /// A rival ties from this strength.
    tied_strength: f32 = 0.74,
    /// It has lost at this one.
    lost_strength: f32 = 0.7,

    // Chance.
    /// The decoy may do this share of the work that the solution took.
    decoy_effort: f32 = 0.25,
    /// Or this much. On a small lattice it takes as many passes as the solution did to fit as well.
    least_decoy_work: usize = 1 << 20,
    /// It stops if it gains this much less for each pair than the solution. On a lattice it starts slowly, and then catches up.
    decoy_lag: f32 = 11.0,
    /// That is first checked after this many rounds.
    trial_rounds: usize = 3,
    /// It expects to conserve at least this much of the share of edges that the solution does.
    decoy_conserved: f32 = 0.85,
    /// Holds back the slopes of the regressions that tell matches from the decoy's pairs and from stand-ins.
    audit_ridge: f32 = 3.0,
    /// A pair fits clearly better than the decoy if fewer decoys than this fit like it.
    clear_doubt: f32 = 0.37,
    /// The edges bear the terms' seeds out if those conserve this share of the edges among them.
    corroborating_share: f32 = 0.45,

    // Probes.
    /// About this many nodes are robbed of their partners.
    probes: usize = 3_000,
    /// Or this many, if the first pass left little in doubt.
    clear_probes: usize = 300,
    /// In at least this many groups, one at a time.
    probe_groups: usize = 8,
    /// How often the share of nodes without a counterpart is estimated.
    orphan_turns: usize = 2,

    // Findings.
    /// There is no correspondence if less than this share of the matches is likely, and a weak one if less is confident.
    few: f32 = 0.05,
    /// One without likely matches is ambiguous if it conserves this share of the edges.
    regular_conserved: f32 = 0.75,
    /// A poor but true anchor conserves this much of the usual share of edges.
    poor_share: f32 = 0.6,
    /// A wrong one conserves this share of its edges.
    chance_conserved: f32 = 0.05,
    /// An anchor is contradicted at these log odds against it.
    contradiction: f32 = 4.0,
    /// A pair with a lower belief, apart from symmetry, is ranked but not matched.
    least_match: f32 = 1e-3,
}
