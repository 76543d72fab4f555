//! Looking for another solution that fits as well, such as a mirror image or a second copy.

use graphmate_graph::Side::Source;
use graphmate_graph::{Cancelled, Rows, Side};

use crate::search::attempt::Outcome;
use crate::search::clock::Clock;
use crate::search::fit::Fit;
use crate::search::model::{Learning, Model};
use crate::search::pass::{Pass, Style, slack};
use crate::search::propose::Breadth;
use crate::search::round::Round;
use crate::search::state::State;
use crate::search::weighing::Weighing;
use crate::support::table::{Table, strongest, without};

/// A search with what the solution has learned, and without the barred pairs.
pub(super) struct Scout<'a> {
    model: Model<'a>,
    weighing: Weighing,
    /// The share of edges to matched nodes that a region must conserve to be followed.
    bar: f32,
    guesses: Table,
}

impl<'a> Scout<'a> {
    pub(super) fn new(outcome: &Outcome<'a>, barred: &Table, guesses: &Table) -> Self {
        let (given, tuning) = (outcome.model.given, outcome.model.given.tuning);
        let mut model = outcome.model.barring(barred, Learning::Nothing);
        model.edges.forget_nodes();
        // A large rival has hubs in it, and a dense graph cannot afford to try more than a few.
        let graph = given.graphs[Source];
        let budget =
            tuning.least_scouted_edges.max((tuning.scouted_share * 2.0 * graph.edge_count() as f32) as usize);
        let hubs =
            graph.neighbor_rows().offsets().partition_point(|&start| start < budget).min(tuning.compared);
        let guesses = Rows::build(guesses.len(), |source, row| {
            row.extend(guesses.row(source).iter().filter(|_| source < hubs))
        });
        let weighing =
            Weighing { weight: tuning.top_weight, doubt: 0.0, hub_trust: 0.0, ..outcome.last.weighing };
        Self {
            model,
            weighing,
            bar: tuning.rival_share * outcome.last.fit.kept_share(),
            guesses: strongest(&without(&guesses, barred), tuning.tried_guesses),
        }
    }

    /// The regions that grow from the guesses, while they fit and keep growing.
    pub(super) fn explore(&mut self, clock: &Clock<'_>) -> Result<Table, Cancelled> {
        let (given, tuning) = (self.model.given, self.model.given.tuning);
        let (mut regions, mut edges) = (self.guesses.clone(), 0);
        let no_seeds = Rows::empty(given.sizes[Source]);
        for turn in 0..tuning.most_rounds {
            let mut state = State::new(&self.model, &given.anchors, &regions);
            for played in 0..if turn == 0 { tuning.first_scout_rounds } else { 2 } {
                let weighing =
                    Weighing { slack: slack(given, state.mass()).min(self.weighing.slack), ..self.weighing };
                let round = Round {
                    weighing,
                    searching: Side::BOTH[played % 2],
                    breadth: Breadth::Lean,
                    learns_edges: false,
                };
                let fresh = round.play(&mut self.model, &mut state, &no_seeds);
                clock.tick(given.graphs[Source], &fresh, state.mass())?;
                state.absorb(fresh, &self.model);
            }
            state.settle(&self.model);
            let before = edges;
            (regions, edges) =
                Fit::new(&self.model, &state.beliefs).regions_above(given, &state.beliefs, self.bar);
            if edges as f32 <= (1.0 + tuning.promising) * before as f32 || clock.has_run_out() {
                break;
            }
        }
        Ok(regions)
    }

    /// All that grows from some regions.
    pub(super) fn complete(&mut self, regions: &Table, clock: &Clock<'_>) -> Result<Table, Cancelled> {
        let given = self.model.given;
        let pass = Pass {
            style: Style::Trusting,
            continues: true,
            caught: true,
            guesses: &self.guesses,
            clock,
            least_surplus: None,
            least_slack: self.weighing.slack,
        };
        Ok(pass.run(&mut self.model, &given.anchors, regions)?.state.beliefs)
    }
}
