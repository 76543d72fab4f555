//! The search. An attempt is a few passes, a pass is a few rounds, and a round learns, proposes, scores
//! and balances.

pub(crate) mod attempt;
pub(crate) mod clock;
pub(crate) mod fit;
pub(crate) mod last_round;
pub(crate) mod model;
pub(crate) mod pass;
pub(crate) mod propose;
pub(crate) mod round;
pub(crate) mod state;
pub(crate) mod weighing;
