//! What an entity's members, taken together, say about it.

use graphmate_graph::{
    Attributes, FeatureValues, Features, GraphError, Kinds, Member, Names, Rows, SparseMatrix, Text,
};

use crate::ManyProblem;

/// An entity keeps the text of this many members, so that it does not grow with the number of graphs.
const MOST_TEXTS: usize = 3;

/// The attributes of entities that have these `members`.
pub(crate) fn joint(
    problem: &ManyProblem<'_>,
    members: &Rows<Member>,
) -> Result<Attributes<'static>, GraphError> {
    let mut joint = Attributes::default();
    joint.features = mean_features(problem, members)?.map(Into::into);
    joint.text = distinct_text(problem, members)?.map(Into::into);
    let mut kinds = (0..)
        .zip(members.iter())
        .filter_map(|(entity, members)| {
            Some((entity, members.iter().find_map(|member| problem.kind(member))?))
        })
        .peekable();
    joint.kinds =
        kinds.peek().is_some().then(|| Kinds::new(members.len(), kinds)).transpose()?.map(Into::into);
    Ok(joint)
}

/// Each entity takes the first of its members' names that is still free.
pub(crate) fn names(problem: &ManyProblem<'_>, entities: &Rows<Member>) -> Names {
    let mut names = Names::default();
    for members in entities.iter() {
        let own = members.iter().map(|member| problem.graph(member.graph).name(member.node));
        let first = problem.graph(members[0].graph).name(members[0].node);
        let numbered = (names.len()..).map(|number| format!("{first} {number}").into());
        let free = own.chain(numbered).find(|name| names.find(name).is_none());
        names.intern(&free.expect("the numbers do not end"));
    }
    names
}

/// The mean of the members that have all their features. Failing that, the first member's own.
fn mean_features(problem: &ManyProblem<'_>, entities: &Rows<Member>) -> Result<Option<Features>, GraphError> {
    let of = |member: &Member| problem.attributes()[member.graph as usize].features.as_deref();
    let Some(model) = entities.items().iter().find_map(of) else { return Ok(None) };
    let is_whole = |member: &&Member| of(member).is_some_and(|own| own.unknown(member.node).len() == 0);
    let chosen = Rows::build(entities.len(), |entity, row: &mut Vec<Member>| {
        row.extend(entities.row(entity).iter().filter(is_whole));
        if row.is_empty() {
            row.extend(entities.row(entity).iter().find(|member| of(member).is_some()));
        }
    });
    // Repeated columns in a row are summed.
    let sums = SparseMatrix::build(chosen.len(), model.width(), |entity, row| {
        let share = 1.0 / chosen.row(entity).len() as f32;
        for (node, own) in
            chosen.row(entity).iter().filter_map(|member| Some((member.node as usize, of(member)?)))
        {
            match own.values() {
                FeatureValues::Dense(values) => {
                    row.extend((0..).zip(values.row(node)).map(|(column, value)| (column, value * share)));
                }
                FeatureValues::Sparse(values) => {
                    row.extend(values.row(node).iter().map(|&(column, value)| (column, value * share)));
                }
            }
        }
    });
    let mut unknown = Vec::new();
    for (entity, members) in (0..).zip(chosen.iter()) {
        match members.first().and_then(|first| Some(of(first)?.unknown(first.node))) {
            Some(spans) => unknown.extend(spans.map(|span| (entity, span))),
            None => unknown.push((entity, 0..model.width() as u32)),
        }
    }
    let mut features = match model.values() {
        FeatureValues::Dense(_) => Features::dense(sums.to_dense())?,
        FeatureValues::Sparse(_) => Features::sparse(sums)?,
    };
    if !unknown.is_empty() {
        features = features.with_unknown(&unknown)?;
    }
    model.columns().into_iter().try_fold(features, Features::with_columns).map(Some)
}

fn distinct_text(problem: &ManyProblem<'_>, entities: &Rows<Member>) -> Result<Option<Text>, GraphError> {
    let mut pieces = Vec::new();
    for (entity, members) in (0..).zip(entities.iter()) {
        let start = pieces.len();
        let texts = members.iter().filter_map(|member| {
            Some(problem.attributes()[member.graph as usize].text.as_ref()?.pieces(member.node))
        });
        for own in texts.filter(|own| own.len() > 0).take(MOST_TEXTS) {
            let earlier = start..pieces.len();
            for (field, text) in own {
                if !pieces[earlier.clone()].contains(&(entity, field, text)) {
                    pieces.push((entity, field, text));
                }
            }
        }
    }
    (!pieces.is_empty()).then(|| Text::new(entities.len(), pieces)).transpose()
}
