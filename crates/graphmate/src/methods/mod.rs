//! The aligners by name, and their parameters from a file or from keywords.
//!
//! ```
//! use graphmate::methods::{AlignMethod, Parameters};
//! use graphmate::prelude::*;
//!
//! let changes = Parameters::from_toml("embedding.discount = 0.05").with_seed(7);
//! let method = "regal".parse::<AlignMethod>()?.with_parameters(&changes)?.ranking_at_least(20);
//! let graph = generate::power_law(100, 1)?;
//! assert_eq!(method.align(&Problem::new(&graph, &graph))?.candidates(0).len(), 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod align_method;
mod error;
pub(crate) mod learner;
mod parameters;

pub use align_method::AlignMethod;
pub use error::MethodError;
pub use parameters::Parameters;
