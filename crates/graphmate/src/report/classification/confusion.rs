use std::cmp::Reverse;

use graphmate_classify::Evaluation;
use graphmate_metrics::share;
use maud::{Markup, html};

use super::Scores;
use crate::summary::percent;

const MOST_CLASSES: usize = 30;
const CENTERED: &str = "text-align: center; padding: 5px 8px";

/// True against predicted classes, for the largest classes.
pub(super) fn table(scores: &Scores) -> Markup {
    let Evaluation { classes, confusion } = &scores.evaluation;
    let mut shown: Vec<u32> = (0..classes.len() as u32).collect();
    shown.sort_by_key(|&class| Reverse(confusion.support(class)));
    shown.truncate(MOST_CLASSES);
    shown.sort_unstable();
    let shade = |actual: u32, predicted: u32| {
        let color = if actual == predicted { "42 111 176" } else { "217 98 15" };
        let strength = 0.6 * share(confusion.count(actual, predicted) as f64, confusion.support(actual));
        format!("background: rgb({color} / {strength:.2}); {CENTERED}")
    };
    html! {
        p.muted {
            "The " (scores.part) " nodes. Each row is a true class, and each column the predicted one."
            @if shown.len() < classes.len() { " The " (MOST_CLASSES) " largest of " (classes.len()) " classes are shown." }
        }
        div.scroll {
            table {
                thead { tr { th { "True class" } @for &class in &shown { th style=(CENTERED) { bdi { (classes.get(class)) } } } th style=(CENTERED) { "F1" } } }
                tbody {
                    @for &actual in &shown {
                        tr {
                            td { bdi { (classes.get(actual)) } }
                            @for &predicted in &shown { td style=(shade(actual, predicted)) { (confusion.count(actual, predicted)) } }
                            td style=(CENTERED) { (confusion.f1(actual).map_or(String::new(), percent)) }
                        }
                    }
                }
            }
        }
    }
}
