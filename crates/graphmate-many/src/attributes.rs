//! What an entity's members, taken together, say about it.

use graphmate_graph::{
    Attributes, FeatureValues, Features, Field, Fields, GraphError, Kinds, Member, Names, Rows, SparseMatrix,
    Storage, Text,
};

use crate::ManyProblem;

/// An entity keeps the text and values of this many members, so that it does not grow with the number of graphs.
const MOST_TEXTS: usize = 3;

/// The attributes of entities that have these `members` in some `graphs`.
pub(crate) fn joint(
    problem: &ManyProblem<'_>,
    graphs: &[u32],
    members: &Rows<Member>,
) -> Result<Attributes<'static>, GraphError> {
    let mut joint = Attributes::default();
    joint.fields = distinct_fields(problem, graphs, members)?.map(Into::into);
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

/// Columns of one name are one column, which keeps each value that the members have. Fractional numbers are those of
/// the first member that has any, since several would be taken for a vector.
fn distinct_fields(
    problem: &ManyProblem<'_>,
    graphs: &[u32],
    entities: &Rows<Member>,
) -> Result<Option<Fields>, GraphError> {
    let tables: Vec<Option<&Fields>> =
        problem.attributes().iter().map(|known| known.fields.as_deref()).collect();
    let inside = graphs.iter().filter_map(|&graph| tables[graph as usize]);
    let mut names = Names::default();
    inside.flat_map(Fields::columns).for_each(|column| _ = names.intern(column.name()));
    let joint = |name: &str| {
        let columns: Vec<Option<&Field>> = tables.iter().map(|table| (*table)?.get(name)).collect();
        let has_fractions = columns.iter().flatten().any(|column| column.storage() == Storage::Number);
        let mut cells = Vec::new();
        for (entity, members) in (0..).zip(entities.iter()) {
            let (start, values) =
                (cells.len(), |member: &Member| Some(columns[member.graph as usize]?.values(member.node)));
            let having = members.iter().filter_map(values).filter(|own| own.len() > 0);
            for own in having.take(if has_fractions { 1 } else { MOST_TEXTS }) {
                let earlier = start..cells.len();
                for value in own {
                    if !cells[earlier.clone()].contains(&(entity, value)) {
                        cells.push((entity, value));
                    }
                }
            }
        }
        Field::from_values(name, entities.len(), cells)
    };
    let columns = names.iter().map(joint).collect::<Result<Vec<_>, _>>()?;
    (!columns.is_empty()).then(|| Fields::new(entities.len(), columns)).transpose()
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

#[cfg(test)]
mod tests {
    use graphmate_graph::generate;

    use super::*;

    #[test]
    fn an_entity_keeps_its_members_values_and_averages_none() {
        let table = |name: &str, year: i64, height: f64| {
            let columns = [
                Field::text("name", 1, [(0, name)]),
                Field::wholes("year", 1, [(0, year)]),
                Field::numbers("height", 1, [(0, height)]),
            ];
            Attributes::default().with_fields(Fields::new(1, columns.map(Result::unwrap).into()).unwrap())
        };
        let problem = ManyProblem::new([(); 3].map(|()| generate::empty(1).unwrap())).unwrap();
        let tables = vec![table("Ada", 1815, 1.5), table("Ada L.", 1815, 1.75), table("Ada", 1851, 1.25)];
        let members = Rows::group(1, (0..3).map(|graph| (0, Member::known(graph, 0))));
        let fields =
            joint(&problem.with_attributes(tables).unwrap(), &[0, 1, 2], &members).unwrap().fields.unwrap();
        let values =
            |name| Vec::from_iter(fields.get(name).unwrap().values(0).map(|value| value.to_string()));
        assert_eq!(
            ["name", "year", "height"].map(values),
            [&["Ada", "Ada L."][..], &["1815", "1851"], &["1.5"]]
        );
    }
}
