//! Linking two tables by their columns alone.

use graphmate_graph::Side::{self, Source, Target};
use graphmate_graph::{Alignment, Cardinality, Fields, Observer, Progress};
use graphmate_problem::{AlignError, Problem};

use crate::column::Roles;
use crate::index::Reach;
use crate::known::Known;
use crate::learn::{self, Learned};
use crate::matching::Matcher;
use crate::model::ColumnModel;
use crate::plan::{self, Planned};
use crate::revision::revised;
use crate::scoring::{self, Scorer};
use crate::target::Seekers;

/// A target of at most so many rows is always searched by the parts of its values.
const SMALL: usize = 100_000;
/// A shift that the first pairs only hint at takes more than one.
const MOST_REVISIONS: usize = 3;
/// A source with more than so many times the target's rows is worth preparing twice, to learn from the target's side.
const LOPSIDED: usize = 2;

/// Links the rows of two tables. The default aligner does so when a problem has columns and no edges.
///
/// Time and memory grow in step with the rows.
///
/// ```
/// use graphmate_graph::{Field, Fields, Silent};
/// use graphmate_link::Linker;
/// use graphmate_problem::Problem;
///
/// let table = |name, towns: [&str; 3]| Fields::new(3, vec![Field::text(name, 3, (0..).zip(towns))?]);
/// let source = table("town", ["Łódź", "Gießen", "Bodø"])?;
/// let target = table("city", ["BODO", "LODZ", "GIESSEN"])?;
/// let problem = Problem::of_tables(&source, &target)?;
/// let (links, _) = Linker { top_k: 10, seed: 0 }.link(&problem, [&source, &target], None, &Silent)?;
/// assert!(links.matches().map(|link| link.target).eq([1, 2, 0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Linker {
    /// The most candidates to rank for each source row.
    pub top_k: usize,
    /// Picks the rows that are learned from, and decides between equal ones.
    pub seed: u64,
}

impl Linker {
    /// Links `tables`, which have a row for each of the problem's nodes. Of the problem itself, the anchors, the
    /// forbidden pairs, the kinds, the rules for columns and the cardinality count. Without a `model` it learns one.
    ///
    /// It is an error if no columns can be compared.
    pub fn link(
        &self,
        problem: &Problem<'_>,
        tables: [&Fields; 2],
        model: Option<&ColumnModel>,
        observer: &dyn Observer,
    ) -> Result<(Alignment, ColumnModel), AlignError> {
        let plan = planned(problem, tables, model)?;
        if plan.is_empty() {
            let names = tables.map(plan::column_names);
            return Err(AlignError::Columns(format!(
                "no column of the source ({}) holds the same as one of the target ({}): pair two with --field",
                names[Source], names[Target]
            )));
        }
        let known = Known::new(problem);
        let preparation = Preparation { problem, tables, is_alone: true, seed: self.seed, observer };
        let Prepared { seekers, model, learned } = preparation.run(plan, model)?;
        Progress::new("linking", 0, 1).report(observer)?;
        let matcher = Matcher {
            scorer: Scorer { seekers: &seekers, known: &known, model: &model },
            top_k: self.top_k,
            seed: self.seed,
        };
        Ok((matcher.alignment(learned.map(|learned| learned.candidates).as_ref())?, model))
    }
}

/// The comparisons of a model, or else those that the tables and the problem's rules suggest.
pub(crate) fn planned(
    problem: &Problem<'_>,
    tables: [&Fields; 2],
    model: Option<&ColumnModel>,
) -> Result<Vec<Planned>, AlignError> {
    if let Some(side) =
        Side::BOTH.into_iter().find(|&side| tables[side].node_count() != problem.sizes()[side])
    {
        return Err(AlignError::Columns(format!("the {side}'s table needs one row for each node")));
    }
    match model {
        Some(_) if !problem.field_rules().is_empty() => {
            Err(AlignError::Columns("a model holds its own rules for the columns, so give no others".into()))
        }
        Some(model) => Ok(model.plan.clone()),
        None => plan::plan(tables, problem.field_rules(), &|_| false),
    }
}

/// What two tables go through before their pairs can be scored.
pub(crate) struct Preparation<'a> {
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) tables: [&'a Fields; 2],
    /// Whether the columns are the only evidence.
    pub(crate) is_alone: bool,
    pub(crate) seed: u64,
    pub(crate) observer: &'a dyn Observer,
}

pub(crate) struct Prepared {
    pub(crate) seekers: Seekers,
    pub(crate) model: ColumnModel,
    pub(crate) learned: Option<Learned>,
}

impl Preparation<'_> {
    /// Prepares both tables. Unless a model is given, it learns one.
    pub(crate) fn run(
        &self,
        plan: Vec<Planned>,
        model: Option<&ColumnModel>,
    ) -> Result<Prepared, AlignError> {
        let [sources, targets] = self.problem.sizes();
        let is_symmetric = self.is_alone && self.problem.cardinality() == Cardinality::OneToOne;
        if model.is_none() && is_symmetric && sources > LOPSIDED * targets {
            // The larger table shows more of how alike strangers can be, unless it is large because it repeats itself.
            // And a sample of it would lack most partners, so that their lookalikes pass for true pairs.
            let Prepared { model, learned, seekers } = self.with_revisions(plan.clone(), None, Source)?;
            drop(seekers);
            if learned.is_some_and(|learned| !learned.shows_duplicates()) {
                return self.once(model.plan.clone(), Some(&model), Target);
            }
        }
        self.with_revisions(plan, model, Target)
    }

    /// Starts again if learning shows a better plan.
    fn with_revisions(
        &self,
        plan: Vec<Planned>,
        model: Option<&ColumnModel>,
        searched: Side,
    ) -> Result<Prepared, AlignError> {
        let mut prepared = self.once(plan, model, searched)?;
        for _ in 0..MOST_REVISIONS {
            let Prepared { seekers, learned: Some(learned), .. } = &prepared else { break };
            // A far shift may leave no pair likely.
            let pairs: [&[_]; 2] = [&learned.likeliest(0.5), &learned.likeliest(0.0)];
            let Some(plan) = revised(self.problem, self.tables, (seekers, &learned.measures), &pairs)? else {
                break;
            };
            drop(prepared);
            prepared = self.once(plan, None, searched)?;
        }
        Ok(prepared)
    }

    fn once(
        &self,
        plan: Vec<Planned>,
        model: Option<&ColumnModel>,
        searched: Side,
    ) -> Result<Prepared, AlignError> {
        Progress::new("preparing the columns", 0, 1).report(self.observer)?;
        let known = Known::new(self.problem);
        let open = Side::BOTH.map(|side| known.open_rows(side));
        let known = if searched == Target { known } else { known.swapped() };
        // Source rows that do not compete must score alike, however many are linked at once.
        let pools_words = known.cardinality == Cardinality::OneToOne;
        let roles = Roles { searched, pools_words, pools_values: pools_words && self.is_alone };
        let seekers = Seekers::new(plan, self.tables, roles, self.is_alone)?;
        let target = &seekers.target;
        if let Some(model) = model {
            model.weights.check(&target.columns)?;
            return Ok(Prepared { seekers, model: model.clone(), learned: None });
        }
        let learn = |reach| learn::learn(&seekers, &known, reach, self.seed, self.observer);
        let by_values = (target.rows > SMALL).then(|| learn(Reach::Values)).transpose()?;
        let by_values = by_values.filter(|learned| !scoring::are_parts_worthwhile(&seekers, &known, learned));
        let needs_parts = by_values.is_none();
        let learned = by_values.map_or_else(|| learn(Reach::Parts), Ok)?;
        let model = ColumnModel {
            plan: target.plan.clone(),
            weights: learned.weights.clone(),
            matched_share: (learned.matched_share
                * (open[searched.other()] as f32 / open[Source].max(1) as f32))
                .min(1.0),
            source_rows: open[Source] as u32,
            needs_parts,
            unsure: learned.unsure(),
        };
        Ok(Prepared { seekers, model, learned: Some(learned) })
    }
}
