//! A large table that is prepared once, and looked up many times.

use std::fmt;
use std::sync::Arc;

use graphmate_graph::{Alignment, Cardinality, Fields, ParameterError};
use graphmate_problem::AlignError;

use crate::index::Reach;
use crate::known::Known;
use crate::matching::Matcher;
use crate::model::ColumnModel;
use crate::scoring::Scorer;
use crate::target::Target;

/// A target table with its index and a [`ColumnModel`]. A clone shares them, and any number of threads may look up at once.
///
/// Preparing takes time in step with its rows. A look-up's does not grow with them.
///
/// ```
/// use graphmate_graph::{Field, Fields, Silent};
/// use graphmate_link::{Linker, Register};
/// use graphmate_problem::Problem;
///
/// let table = |names: &[&str]| Fields::new(names.len(), vec![Field::text("name", names.len(), (0..).zip(names))?]);
/// let (orders, firms) = (table(&["Kofero Ltd", "ZAMEZU WORKS"])?, table(&["Zamezu Works", "Dakile Group", "Kofero Ltd."])?);
/// let problem = Problem::of_tables(&orders, &firms)?;
/// let (_, model) = Linker { top_k: 1, seed: 0 }.link(&problem, [&orders, &firms], None, &Silent)?;
///
/// let register = Register::new(&firms, &model)?;
/// assert_eq!(register.look_up(&table(&["dakile group"])?, 1)?.match_of(0).map(|link| link.target), Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Register {
    target: Arc<Target>,
    model: Arc<ColumnModel>,
}

impl Register {
    /// Prepares a table that has the model's target columns.
    pub fn new(table: &Fields, model: &ColumnModel) -> Result<Self, AlignError> {
        let target = Target::new(model.plan.clone(), table)?;
        model.weights.check(&target.columns)?;
        if model.needs_parts {
            // Or the first look-up would wait for this index.
            drop(target.searches(Reach::Parts, 0));
        }
        Ok(Self { target, model: Arc::new(model.clone()) })
    }

    /// Links rows that have the model's source columns, and ranks `top_k` candidates for each. Each row is linked on
    /// its own, as in a many-to-one problem, so its scores do not depend on the others.
    pub fn look_up(&self, rows: &Fields, top_k: usize) -> Result<Alignment, AlignError> {
        ParameterError::check_count("top_k", top_k)?;
        let known = Known::nothing([rows.node_count(), self.target.rows], Cardinality::ManyToOne);
        let matcher = Matcher {
            scorer: Scorer { seekers: &self.target.seekers(rows)?, known: &known, model: &self.model },
            top_k,
            seed: 0,
        };
        Ok(matcher.alignment(None)?)
    }

    /// The number of its rows.
    pub fn row_count(&self) -> usize {
        self.target.rows
    }
}

impl fmt::Debug for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Register").field("rows", &self.target.rows).field("model", &self.model).finish()
    }
}
