//! Which columns were compared, how, and what each level of agreement is worth.

use graphmate_graph::ComparedColumns;
use maud::{Markup, html};

use crate::report::page::table;
use crate::summary::{Assessment, percent};

pub(super) fn compared(assessment: &Assessment<'_>) -> Option<Markup> {
    let all = &assessment.alignment().findings().columns;
    let widest = all.iter().flat_map(|it| &it.levels).map(|level| level.worth.abs()).fold(1.0, f32::max);
    let rows = html! {
        @for ComparedColumns { columns, kind, levels, .. } in all {
            @for at in 0..levels.len().max(1) {
                tr.within[at + 1 < levels.len()] {
                    @if at == 0 {
                        @let span = levels.len().max(1);
                        @for names in columns { td.spans rowspan=(span) { bdi { (names.join(", ")) } } }
                        td.spans rowspan=(span) { (kind) }
                    }
                    @if let Some(level) = levels.get(at) {
                        td { (level.name) }
                        td.figure { (percent(level.share.into())) }
                        td.figure {
                            span.worth { (format!("{:+.1}", level.worth)) }
                            span.bar.against[level.worth < 0.0]
                                style=(format!("width: {:.0}px", 140.0 * level.worth.abs() / widest)) {}
                        }
                    } @else {
                        td.muted colspan="3" { "never on both sides of a match" }
                    }
                }
            }
        }
    };
    let content = html! {
        p.muted {
            "A level's worth is what it adds to the natural logarithm of a pair's odds: above 0 it speaks for a \
             match, and each 2.3 is a factor of 10. A rare value adds more, a common one less, and a blank nothing."
        }
        (table(&["Source column", "Target column", "Compared as", "Level", "Share of matches", "Worth"], rows))
    };
    (!all.is_empty()).then_some(content)
}
