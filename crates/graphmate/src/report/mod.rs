//! Web pages about results. Each is one string of HTML that loads nothing else.
//!
//! ```
//! use graphmate::prelude::*;
//!
//! let graph = generate::power_law(100, 1)?;
//! let assessment = Assessment::run(&Belief::default(), Problem::new(&graph, &graph), &Silent)?;
//! assert!(graphmate::report::alignment(&assessment, &[])?.starts_with("<!DOCTYPE html>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alignment;
#[cfg(feature = "classify-report")]
mod classification;
mod page;

pub use alignment::alignment;
#[cfg(feature = "classify-report")]
pub use classification::{Outcome, Scores, classification};
pub use page::ReportError;
