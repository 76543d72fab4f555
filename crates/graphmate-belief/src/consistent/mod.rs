//! A consistent matching: among choices that score alike, those that conserve edges.
//!
//! Scores are about single pairs, and cannot say that two neighbours must choose the same mirror image. An
//! exact copy is matched without the search, by `isomorphism`. Other results are mended in `ties`.

mod copy;
mod isomorphism;
mod partition;
mod ties;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{
    Alignment, EdgeReason, GraphError, Match, Observer, Reasons, RelationMatch, Rows, Side,
};
use graphmate_linalg::random::hash;
use graphmate_problem::AlignError;

use self::isomorphism::{Isomorphism, Outcome, Search};
use self::ties::{ALIKE, Ties};
use crate::given::{Given, Partners};
use crate::guesses::symmetry::Symmetry;
use crate::support::table::{NOBODY, per_node};
use crate::terms::Terms;

/// A match is decided if it scores above this, and no other candidate scores like it.
const DECIDED: f32 = 0.5;

/// What comes before and after the search.
pub(crate) struct Consistency<'a> {
    given: &'a Given<'a>,
    terms: Terms<'a>,
    observer: &'a dyn Observer,
    top_k: usize,
    /// Whether a search for an isomorphism has given up.
    ran_out: bool,
}

impl<'a> Consistency<'a> {
    pub(crate) fn new(
        given: &'a Given<'a>,
        terms: &Terms<'a>,
        observer: &'a dyn Observer,
        top_k: usize,
    ) -> Self {
        Self { given, terms: terms.clone(), observer, top_k, ran_out: false }
    }

    /// The alignment, if the two graphs and all that is known of their nodes are the same.
    pub(crate) fn exact_copy(&mut self) -> Result<Option<Alignment>, AlignError> {
        let weighs_pairs = self.terms.named().any(|evidence| evidence.is_pairwise());
        if weighs_pairs || !copy::is_possible(self.given) {
            return Ok(None);
        }
        let of_nodes = || self.terms.identities().filter(|term| !term.is_pairwise());
        let identity = |side, node| of_nodes().map(|term| term.identity(side, node)).fold(0, hash);
        let colors = copy::colors(self.given, self.given.anchors.pairs(), &identity);
        let Some((found, relations)) = self.isomorphism(colors, true, &[])? else { return Ok(None) };
        Ok(Some(copy::alignment(self.given, &self.terms, &found, relations, self.top_k)?))
    }

    /// How many candidates a node needs for [`mend`](Self::mend).
    pub(crate) fn candidates(&self) -> usize {
        self.top_k.max(self.given.tuning.least_candidates)
    }

    /// The search's alignment with a consistent matching. No candidate's score changes.
    pub(crate) fn mend(mut self, alignment: Alignment, symmetry: &Symmetry) -> Result<Alignment, AlignError> {
        let before = per_node(alignment.source_count(), |source| {
            alignment.match_of(source as u32).map_or(NOBODY, |found| found.target)
        });
        let partners = match self.copy_in_structure(&alignment, &before)? {
            Some(partners) => partners,
            None => Ties::new(self.given, &self.terms, symmetry, &alignment).settled(&before),
        };
        let scored = |(source, &target): (u32, &u32)| {
            let (listed, former) = (alignment.candidates(source), alignment.match_of(source));
            // A target that is not listed scores like one of its colour, and no more than any other.
            let color = |target: u32| symmetry.target_colors[target as usize];
            let own = listed.iter().find(|other| other.0 == target);
            let equal = || listed.iter().find(|other| color(other.0) == color(target));
            let score = own.or_else(equal).or(listed.last()).map_or(0.0, |other| other.1);
            former.filter(|former| former.target == target).unwrap_or(Match { source, target, score })
        };
        let matches: Vec<Match> = (0..).zip(&partners).filter(|pair| *pair.1 != NOBODY).map(scored).collect();
        let mut findings = alignment.findings().clone();
        findings.copy_search_ran_out = self.ran_out;
        if partners != before {
            findings.reasons = self.reasons(&findings.reasons, &partners)?;
        }
        let mended = if self.top_k < self.candidates() {
            let candidates = Rows::build(partners.len(), |source, row| {
                row.extend(alignment.candidates(source as u32).iter().take(self.top_k))
            });
            Alignment::from_matching(candidates, alignment.target_count(), matches)?
                .with_confidences()
                .with_stop_reason(alignment.stop_reason())
        } else {
            alignment.with_matches(matches)?
        };
        Ok(mended.with_findings(findings)?)
    }

    /// If the edges are a copy although weights or what is known of the nodes are not: an isomorphism that
    /// keeps the matches that have been decided. Complete graphs are left alone, since any matching is one.
    fn copy_in_structure(
        &mut self,
        alignment: &Alignment,
        before: &[u32],
    ) -> Result<Option<Vec<u32>>, AlignError> {
        let nodes = before.len();
        let is_complete = 2 * self.given.graphs[Source].edge_count() == nodes * (nodes - 1);
        if is_complete || self.ran_out || !copy::is_possible(self.given) {
            return Ok(None);
        }
        let is_decided = |found: &Match| {
            let mut others =
                alignment.candidates(found.source).iter().filter(|other| other.0 != found.target);
            found.score > DECIDED && others.all(|other| other.1 < ALIKE * found.score)
        };
        let decided = alignment.matches().filter(is_decided).map(|found| (found.source, found.target));
        let strict = || self.terms.constraints.iter().filter(|constraint| !constraint.is_pairwise());
        let identity = |side, node| strict().map(|term| term.identity(side, node)).fold(0, hash);
        let colors = copy::colors(self.given, decided, &identity);
        Ok(self.isomorphism(colors, false, before)?.map(|(found, _)| found.partners))
    }

    fn isomorphism(
        &mut self,
        colors: [Vec<u64>; 2],
        with_weights: bool,
        preferred: &[u32],
    ) -> Result<Option<(Isomorphism, Vec<RelationMatch>)>, AlignError> {
        let (graphs, allows) = (self.given.graphs, &|source, target| self.terms.allow(source, target));
        let edge_colors = copy::edge_colors(graphs, with_weights);
        let outcome =
            Search { graphs, colors, edge_colors, allows, preferred, observer: self.observer }.run()?;
        self.ran_out = matches!(outcome, Outcome::RanOut);
        let Outcome::Found(found) = outcome else { return Ok(None) };
        Ok(copy::relations(graphs, &found.partners).map(|relations| (found, relations)))
    }

    /// The reasons of the pairs that are still matched, with their edges counted anew.
    fn reasons(&self, former: &Reasons, partners: &[u32]) -> Result<Reasons, GraphError> {
        let (graphs, pairs) =
            (self.given.graphs, (0..).zip(partners.iter().copied()).filter(|pair| pair.1 != NOBODY));
        let matched = Partners::new(self.given.sizes, pairs.clone());
        let (mut edges, mut terms) =
            (Vec::new(), Vec::from_iter(former.terms().map(|name| (name.to_owned(), Vec::new()))));
        for (reason, ratios) in pairs.filter_map(|(source, target)| former.of(source, target)) {
            let conserved =
                ties::conserved(graphs, partners, reason.pair[Source], reason.pair[Target]).count() as u32;
            let missing = Side::BOTH.map(|side| {
                let around = graphs[side].neighbors(reason.pair[side]).iter();
                around.filter(|&&other| matched.has(side, other as usize)).count() as u32 - conserved
            });
            edges.push(EdgeReason { conserved, missing, ..reason });
            terms.iter_mut().zip(ratios).for_each(|(term, (_, ratio))| term.1.push(ratio));
        }
        Reasons::new(edges, terms)
    }
}
