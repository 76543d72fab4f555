//! What the aligner found out about the graphs as a whole, in words. They claim only what it found.

use graphmate_graph::Verdict;

use super::assessment::Assessment;
use super::statements::Summary;

pub(super) fn verdict(assessment: &Assessment<'_>, summary: &mut Summary) {
    summary.set("correspondence", assessment.verdict());
    warn_of(assessment.verdict(), summary);
}

/// Says why the matches should not be used as they are, if that is so.
pub(super) fn warn_of(verdict: Verdict, summary: &mut Summary) {
    match verdict {
        Verdict::None => summary.alarm(
            "The graphs show no correspondence: nothing was found that chance would not explain, so take the \
             matches as guesses. Anchors, features or a prior may help.",
        ),
        Verdict::Weak => summary.warn(
            "The graphs show only a weak correspondence, so check matches before you use them. More anchors, \
             features or a prior may help.",
        ),
        Verdict::Ambiguous => summary.warn(
            "The graphs fit together in several ways that are about as good, so some nodes cannot be told \
             apart. Anchors, features or a prior can settle it.",
        ),
        _ => {}
    }
}
