//! The annealer as an aligner, and as a last step after another.

use graphmate_belief::Belief;
use graphmate_graph::{Alignment, Findings, GraphError, Observer, ParameterError, Side, Silent};
use graphmate_problem::{AlignError, Aligner, InputKind, Inputs, Problem};

use crate::settings::{Anneal, Objective, check_effort};
use crate::{dense, solve};

impl Aligner for Anneal {
    fn name(&self) -> &str {
        "anneal"
    }

    fn inputs(&self) -> Inputs {
        let own = [
            InputKind::Anchors,
            InputKind::Prior,
            InputKind::Forbidden,
            InputKind::Kinds,
            InputKind::Weights,
            InputKind::EdgeLabels,
        ];
        let of_start = self.starter().map(|belief| belief.inputs()).unwrap_or_default();
        own.into_iter().fold(of_start, |inputs, input| inputs.using(input, true))
    }

    fn solve(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Alignment, AlignError> {
        self.check()?;
        let Some(belief) = self.starter().filter(|_| !dense::finds_own_start(problem)) else {
            return solve::solve(self, problem, None, false, observer);
        };
        let (start, is_found) = belief.search(&problem.limited_to(belief.inputs()), observer)?;
        // The start's other findings are about its own matching.
        let mut findings = Findings::default();
        findings.equal_names = start.findings().equal_names;
        Ok(solve::solve(self, problem, Some(&start), is_found, observer)?.with_findings(findings)?)
    }
}

impl Anneal {
    /// Completes and improves any alignment of the problem's graphs. If `start` matches the whole smaller
    /// graph and keeps the problem's rules, the result's objective is at least as good.
    ///
    /// ```
    /// use graphmate_anneal::Anneal;
    /// use graphmate_graph::{Alignment, Rows, generate};
    /// use graphmate_metrics::StructureScores;
    /// use graphmate_problem::Problem;
    ///
    /// let path = generate::path(9)?;
    /// let one_pair = Alignment::from_candidates(Rows::group(9, [(0, (8, 1.0))].into_iter()), 9)?;
    /// let refined = Anneal::default().refine(&Problem::new(&path, &path), &one_pair)?;
    /// assert_eq!(StructureScores::new(&refined, &path, &path)?.conserved_edges, 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn refine(&self, problem: &Problem<'_>, start: &Alignment) -> Result<Alignment, AlignError> {
        self.refine_with(problem, start, &Silent)
    }

    /// Refines an alignment while the observer sees the progress and can cancel.
    pub fn refine_with(
        &self,
        problem: &Problem<'_>,
        start: &Alignment,
        observer: &dyn Observer,
    ) -> Result<Alignment, AlignError> {
        self.check()?;
        for side in Side::BOTH {
            let what = ["source nodes of the alignment", "target nodes of the alignment"][side];
            let (found, nodes) = ([start.source_count(), start.target_count()][side], problem.sizes()[side]);
            if found != nodes {
                return Err(GraphError::Count { what, found, nodes }.into());
            }
        }
        solve::solve(self, problem, Some(start), false, observer)
    }

    /// The aligner that gives the start. Nodes that look alike are none for putting heavy edges on light ones.
    fn starter(&self) -> Option<Belief> {
        (self.objective != Objective::MinProduct).then(|| Belief { seed: self.seed, ..Belief::default() })
    }

    fn check(&self) -> Result<(), ParameterError> {
        check_effort(self.effort)?;
        ParameterError::check_share("prior_weight", self.prior_weight)?;
        ParameterError::check_count("top_k", self.top_k)
    }
}
