//! A consistent matching: among choices that score alike, those that conserve edges.
//!
//! Scores are about single pairs, and cannot say that two neighbours must choose the same mirror image. An
//! exact copy is matched without the search, by `isomorphism`. Other matchings are settled in `ties`.

mod copy;
mod isomorphism;
mod partition;
mod ties;

use graphmate_graph::Side::Source;
use graphmate_graph::{Alignment, Observer, RelationMatch};
use graphmate_linalg::random::hash;
use graphmate_problem::AlignError;

use self::isomorphism::{Isomorphism, Outcome, Search};
use self::ties::{ALIKE, Ties};
use crate::given::Given;
use crate::guesses::symmetry::Symmetry;
use crate::patterns;
use crate::support::table::Table;
use crate::terms::Terms;

/// A match is decided if it has this belief, rivals counted, and no other candidate has one like it.
const DECIDED: f32 = 0.5;

/// What comes before and after the search.
pub(crate) struct Consistency<'a> {
    given: &'a Given<'a>,
    terms: Terms<'a>,
    observer: &'a dyn Observer,
    /// Whether a search for an isomorphism has given up.
    pub(crate) ran_out: bool,
}

impl<'a> Consistency<'a> {
    pub(crate) fn new(given: &'a Given<'a>, terms: &Terms<'a>, observer: &'a dyn Observer) -> Self {
        Self { given, terms: terms.clone(), observer, ran_out: false }
    }

    /// The alignment, if one graph is a copy of the other or a pattern in it.
    pub(crate) fn exact_fit(&mut self, top_k: usize) -> Result<Option<Alignment>, AlignError> {
        match self.exact_copy(top_k)? {
            None if !self.ran_out => patterns::alignment(self.given, &self.terms, top_k, self.observer),
            copy => Ok(copy),
        }
    }

    /// The alignment, if the two graphs and all that is known of their nodes are the same.
    fn exact_copy(&mut self, top_k: usize) -> Result<Option<Alignment>, AlignError> {
        let weighs_pairs = self.terms.named().any(|evidence| evidence.is_pairwise());
        if weighs_pairs || !copy::is_possible(self.given) {
            return Ok(None);
        }
        let of_nodes = || self.terms.identities().filter(|term| !term.is_pairwise());
        let identity = |side, node| of_nodes().map(|term| term.identity(side, node)).fold(0, hash);
        let colors = copy::colors(self.given, self.given.anchors.pairs(), &identity);
        let Some((found, relations)) = self.isomorphism(colors, true, &[])? else { return Ok(None) };
        Ok(Some(copy::alignment(self.given, &self.terms, &found, relations, top_k)?))
    }

    /// A consistent matching that is as likely as the one `before`. Rival solutions leave each source node's
    /// `ranked` beliefs their `shares`.
    pub(crate) fn settled(
        &mut self,
        before: &[u32],
        ranked: &Table,
        shares: &[f32],
        symmetry: &Symmetry,
    ) -> Result<Vec<u32>, AlignError> {
        let is_decided = |&(source, target): &(u32, u32)| {
            let row = ranked.row(source as usize);
            let is_clear = |first: &(u32, f32)| row.get(1).is_none_or(|next| next.1 < ALIKE * first.1);
            let is_likely = |first: &(u32, f32)| first.1 * shares[source as usize] > DECIDED;
            row.first().is_some_and(|first| first.0 == target && is_likely(first) && is_clear(first))
        };
        let decided = (0..).zip(before.iter().copied()).filter(is_decided);
        let suits = |source: u32, target| {
            self.given.is_bare || ranked.row(source as usize).iter().any(|entry| entry.0 == target)
        };
        let whole = if copy::is_possible(self.given) {
            self.copy_in_structure(decided, before)?
        } else {
            patterns::completed(self.given, &self.terms, decided, before, &suits, self.observer)?
        };
        Ok(match whole {
            Some(partners) => partners,
            None => Ties::new(self.given, &self.terms, symmetry, ranked, before).settled(before),
        })
    }

    /// If the edges are a copy although weights or what is known of the nodes are not: an isomorphism that
    /// keeps the matches that have been decided. Complete graphs are left alone, since any matching is one.
    fn copy_in_structure(
        &mut self,
        decided: impl Iterator<Item = (u32, u32)>,
        before: &[u32],
    ) -> Result<Option<Vec<u32>>, AlignError> {
        let nodes = before.len();
        let is_complete = 2 * self.given.graphs[Source].edge_count() == nodes * (nodes - 1);
        if is_complete || self.ran_out {
            return Ok(None);
        }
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
}
