//! What people call their columns.

use std::collections::HashMap;

const SOURCE_NAMES: &[&str] =
    &["source", "src", "from", "start", "head", "origin", "query", "qseqid", "qacc", "qaccver", "row"];
#[rustfmt::skip]
const TARGET_NAMES: &[&str] = &[
    "target", "dst", "dest", "destination", "tgt", "trg", "to", "end", "tail", "subject", "sseqid", "sacc",
    "saccver", "col",
];
/// What tells two ends of one name apart.
const END_MARKS: &[[&str; 2]] = &[["0", "1"], ["1", "2"], ["a", "b"]];
/// Words that name both ends when they come with those marks.
#[rustfmt::skip]
const END_STEMS: &[&str] = &[
    "node", "nodeid", "id", "vertex", "v", "x", "protein", "gene", "interactor", "user", "userid", "name",
    "item", "entity", "author", "person", "graph", "network", "column", "col", "var", "neuron", "participant",
];
/// Words that tell two ends apart, whatever else their names hold.
#[rustfmt::skip]
const OPPOSITES: &[[&str; 2]] = &[
    ["source", "target"], ["src", "dst"], ["src", "dest"], ["src", "tgt"], ["from", "to"], ["start", "end"],
    ["origin", "destination"], ["origin", "dest"], ["head", "tail"], ["subject", "object"],
    ["query", "subject"], ["query", "target"], ["query", "hit"], ["ego", "alter"], ["bait", "prey"],
];
/// The same, where the words say that the edges have a direction.
#[rustfmt::skip]
const DIRECTED_OPPOSITES: &[[&str; 2]] = &[
    ["pre", "post"], ["presynaptic", "postsynaptic"], ["caller", "callee"], ["sender", "recipient"],
    ["sender", "receiver"], ["citing", "cited"], ["follower", "followee"], ["follower", "followed"],
    ["parent", "child"], ["regulator", "target"], ["tf", "target"], ["ligand", "receptor"],
    ["exporter", "importer"], ["winner", "loser"],
];
/// Letters that name the ends only when they stand alone, among the first columns.
const LETTERS: &[[&str; 2]] = &[["u", "v"], ["i", "j"], ["h", "t"], ["s", "o"]];
/// Of several pairs of columns, that with such a word holds the names that people use.
const TELLING_WORDS: &[&str] = &["official", "root"];
/// Words that make a column something other than a node.
#[rustfmt::skip]
const MEASURE_WORDS: &[&str] = &[
    "time", "timestamp", "date", "datetime", "year", "ts", "lat", "latitude", "lon", "lng", "longitude",
    "position", "pos", "type", "port", "organism", "degree",
];
/// Sorts of things. Two columns of different sorts are two sides, whose numbers may clash.
const SORTS: &[&[&str]] = &[
    &[
        "user", "customer", "person", "author", "member", "actor", "reviewer", "student", "employee",
        "manager", "friend",
    ],
    &[
        "movie", "film", "item", "product", "book", "isbn", "song", "track", "artist", "paper", "article",
        "game",
    ],
    &["business", "venue", "company", "group", "course", "event", "tag"],
    &["gene", "protein"],
    &["disease", "phenotype"],
    &["drug", "compound", "chemical"],
];

/// Names of a weight or a score, the most telling first.
#[rustfmt::skip]
pub(crate) const VALUE_NAMES: &[&str] = &[
    "weight", "weights", "edgeweight", "combinedscore", "score", "similarity", "bitscore", "sim",
    "confidence", "probability", "strength", "value", "syncount", "synapsecount", "synapses", "count", "sign",
    "w",
];
/// Names of an edge's type, the most telling first.
#[rustfmt::skip]
pub(crate) const TYPE_NAMES: &[&str] = &[
    "relation", "predicate", "relationship", "relationtype", "relationshiptype", "rel", "edgetype",
    "linktype", "type", "layer", "interaction", "interactiontype", "synapsetype", "kind",
];
pub(crate) const TIME_NAMES: &[&str] =
    &["time", "timestamp", "unixtime", "date", "datetime", "year", "ts", "t"];
pub(crate) const ROW_ID_NAMES: &[&str] = &["id", "edgeid", "rowid", "suid", "index", "no", "key"];
/// Names that make a column the ids of records, wherever it stands.
pub(crate) const ID_NAMES: &[&str] = &["id", "nodeid", "node", "recordid", "recid", "rowid", "uniqueid"];
/// Words in the names of columns that describe people or goods.
#[rustfmt::skip]
pub(crate) const RECORD_WORDS: &[&str] = &[
    "name", "surname", "address", "street", "email", "phone", "dob", "born", "birth", "title", "description",
];
/// The columns of a table with a row for each member of a group.
pub(crate) const MEMBER_NAMES: [&str; 3] = ["group", "graph", "node"];
const NODE_NAMES: &[&str] =
    &["id", "nodeid", "node", "nodename", "name", "vertex", "userid", "user", "gene", "protein"];
/// Names of what a table says about each node.
pub(super) const DESCRIPTION_NAMES: &[&str] =
    &["text", "title", "description", "kind", "type", "label", "class"];

/// Headers wider than this are of matrices or features, and name no ends.
const WIDEST_EDGE_LIST: usize = 1000;

/// A column name in lower case, without spaces and punctuation.
pub(crate) fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The words of a name such as `bodyId_pre` or `node1`, in lower case.
pub(crate) fn words(name: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for next in name.chars() {
        let goes_on = last.is_alphanumeric()
            && last.is_numeric() == next.is_numeric()
            && !(last.is_lowercase() && next.is_uppercase());
        match words.last_mut() {
            _ if !next.is_alphanumeric() => {}
            Some(word) if goes_on => word.extend(next.to_lowercase()),
            _ => words.push(next.to_lowercase().collect()),
        }
        last = next;
    }
    words
}

pub(crate) fn has_word(name: &str, among: &[&str]) -> bool {
    words(name).iter().any(|word| among.contains(&word.as_str()))
}

/// The column that has the earliest of some plain names.
pub(crate) fn find_column(header: &[String], names: &[&str]) -> Option<usize> {
    let header: Vec<String> = header.iter().map(|name| plain(name)).collect();
    names.iter().find_map(|name| header.iter().position(|cell| cell == name))
}

/// The column of node names, if the header has a usual name for it.
pub(crate) fn node_column(header: &[String]) -> Option<usize> {
    find_column(header, NODE_NAMES)
}

/// Whether a header is that of the members of groups.
pub(crate) fn names_members(header: &[String]) -> bool {
    MEMBER_NAMES.iter().all(|name| find_column(header, &[name]).is_some())
}

/// Whether a name is that of ids, as `paper_id` and `bodyId` are.
pub(crate) fn names_ids(name: &str) -> bool {
    words(name).last().is_some_and(|word| word == "id")
}

/// Whether a column is the row index that pandas and R write first.
pub(crate) fn is_index(name: &str) -> bool {
    name.is_empty() || name == "Unnamed: 0"
}

/// Whether a name is that of a time, a place or a value, rather than of nodes.
pub(crate) fn names_a_measure(name: &str) -> bool {
    has_word(name, MEASURE_WORDS) || VALUE_NAMES.contains(&plain(name).as_str())
}

/// The sort of thing that a column's name speaks of.
pub(crate) fn sort_of(name: &str) -> Option<usize> {
    let name = plain(name);
    let noun = name.strip_suffix("id").or(name.strip_suffix("name")).unwrap_or(&name);
    SORTS.iter().position(|sort| sort.contains(&noun))
}

/// Whether the names of two ends say that edges lead from one to the other.
pub(crate) fn suggests_direction(ends: [&str; 2]) -> bool {
    DIRECTED_OPPOSITES.iter().any(|words| (0..2).all(|end| has_word(ends[end], &words[end..=end])))
}

/// The source and the target column, each if the header has a usual name for it.
pub(crate) fn end_columns(header: &[String]) -> [Option<usize>; 2] {
    if header.len() > WIDEST_EDGE_LIST {
        return [None; 2];
    }
    let names: Vec<String> = header.iter().map(|name| plain(name)).collect();
    let named = |usual: &[&str]| {
        let is_named = |cell: &str, name: &str| {
            let rest = cell.strip_prefix(name);
            rest.is_some_and(|rest| ["", "id", "node", "nodeid", "name"].contains(&rest))
        };
        let exact = names.iter().position(|cell| cell == usual[0]);
        exact.or_else(|| usual.iter().find_map(|name| names.iter().position(|cell| is_named(cell, name))))
    };
    let joined = |stem: &str, endings: [&str; 2]| {
        endings.map(|ending| names.iter().position(|cell| cell.strip_prefix(stem) == Some(ending)))
    };
    let by_name = [named(SOURCE_NAMES), named(TARGET_NAMES)];
    let by_stem = END_STEMS.iter().flat_map(|stem| END_MARKS.iter().map(|&marks| joined(stem, marks)));
    let by_letter = LETTERS.iter().map(|&letters| joined("", letters).map(|at| at.filter(|&at| at < 4)));
    let whole = by_stem.chain(by_letter).filter_map(|[a, b]| Some([a?, b?]));
    let mut pairs: Vec<[usize; 2]> = whole.chain(opposite_columns(header)).collect();
    let is_usual = |&[source, target]: &[usize; 2]| names[source] == "source" && names[target] == "target";
    // In `from to source`, the last says where the edge was found.
    let breaks_pair =
        |ends: &[usize; 2]| pairs.iter().any(|pair| pair != ends && pair.iter().any(|at| ends.contains(at)));
    if let [Some(source), Some(target)] = by_name
        && (is_usual(&[source, target]) || !breaks_pair(&[source, target]))
    {
        pairs.insert(0, [source, target]);
    }
    // `gene1 gene2 start end` has two pairs of usual names, and the first are the ends.
    let rank = |ends: &[usize; 2]| (!is_usual(ends), !has_word(&header[ends[0]], TELLING_WORDS), ends[0]);
    pairs.into_iter().min_by_key(rank).map_or(by_name, |ends| ends.map(Some))
}

/// The pairs of columns whose names differ in one word, as `pre_pt_root_id` and `post_pt_root_id` do.
fn opposite_columns(header: &[String]) -> Vec<[usize; 2]> {
    let names: Vec<Vec<String>> = header.iter().map(|name| words(name)).collect();
    let places: HashMap<&[String], usize> =
        names.iter().enumerate().map(|(at, name)| (&name[..], at)).collect();
    let has = |name: &[String], among: &[&str]| name.iter().any(|word| among.contains(&word.as_str()));
    let mut found = Vec::new();
    for (source, name) in
        names.iter().enumerate().filter(|(_, name)| name.len() <= 8 && !has(name, MEASURE_WORDS))
    {
        let numbered: &[_] = if has(name, END_STEMS) { END_MARKS } else { &[] };
        for [first, second] in OPPOSITES.iter().chain(DIRECTED_OPPOSITES).chain(numbered) {
            if let Some(at) = name.iter().rposition(|word| word == first) {
                let mut other = name.clone();
                other[at] = (*second).into();
                found.extend(places.get(&other[..]).map(|&target| [source, target]));
            }
        }
    }
    found
}
