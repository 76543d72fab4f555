//! What a result means, in words for people and in figures for programs.
//!
//! ```
//! use graphmate::prelude::*;
//!
//! let source = generate::power_law(300, 1)?;
//! let copy = Noise { remove_edges: 0.05, ..Noise::default() }.apply(&source)?;
//! let problem = Problem::new(&source, &copy.graph);
//! let assessment = Assessment::run(&Belief::default(), problem, &Silent)?.with_truth(Truth::new(copy.truth));
//! let summary = assessment.summary();
//! print!("{}", summary.to_words(&[]));
//! assert!(summary.figures()["recall"].as_f64() > Some(0.8));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assessment;
mod columns;
mod combined;
mod comparison;
mod evidence;
mod explanation;
mod findings;
mod groups;
mod lines;
mod scores;
mod statements;
mod table;
mod tables;

pub use assessment::{Assessment, Counts};
pub use comparison::{Comparison, ComparisonError, ComparisonRow};
pub use explanation::Explanation;
pub use groups::{evaluate_groups, summarize_many};
pub use scores::{CONFIDENT, LIKELY, evaluate};
pub use statements::Summary;
#[cfg(feature = "report")]
pub(crate) use statements::{percent, without_namespace};
pub use table::{Cell, Table};
