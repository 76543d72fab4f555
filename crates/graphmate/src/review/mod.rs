//! Asking people about the doubtful matches.
//!
//! [`questions`] picks the nodes whose answers would settle the most. [`Problem::with_answers`] keeps the answers,
//! and the next run learns from them.
//!
//! ```
//! use graphmate::align::Answer;
//! use graphmate::prelude::*;
//!
//! let source = generate::power_law(200, 1)?;
//! let copy = Noise { remove_edges: 0.3, ..Noise::default() }.apply(&source)?;
//! let problem = Problem::new(&source, &copy.graph);
//! let first = Belief::default().align(&problem)?;
//!
//! let partner = |node| copy.truth.iter().find(|pair| pair.0 == node).map(|pair| Answer::Yes(node, pair.1));
//! let asked = graphmate::review::questions(&problem, &first, 10);
//! let answers: Vec<Answer> = asked.iter().filter_map(|question| partner(question.source)).collect();
//! let second = Belief::default().align(&problem.with_answers(&answers)?)?;
//! assert!(asked.iter().all(|question| second.match_of(question.source).is_some_and(|found| found.score == 1.0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Problem::with_answers`]: graphmate_align::Problem::with_answers

mod choice;
#[cfg(feature = "summary")]
mod records;
#[cfg(feature = "summary")]
mod table;

pub use choice::{Question, questions};
#[cfg(feature = "report")]
pub(crate) use records::Records;

/// How many questions are asked, unless a number is given.
pub const USUAL_QUESTIONS: usize = 100;
