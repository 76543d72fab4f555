//! Decides what each column of an edge list is for.

use super::dictionary;
use super::guess::{self, Guess};
use crate::error::{Result, excerpt, listed};
use crate::table::vocabulary::{
    ROW_ID_NAMES, TIME_NAMES, TYPE_NAMES, VALUE_NAMES, has_word, plain, suggests_direction,
};
use crate::table::{Table, is_dictionary, is_index, is_missing, is_whole, looks_numeric, says_directed};
use crate::{Cause, Format, Hint, ReadOptions, Role, Separator};

/// Where NetworkX puts an edge's dictionary.
const DICTIONARY_COLUMN: usize = 2;
/// What stands between two ends that have no direction, as in `a -- b`.
const LINES: [&str; 2] = ["--", "<->"];

#[derive(Default)]
pub(super) struct Plan {
    pub(super) ends: [usize; 2],
    pub(super) weight: Option<usize>,
    pub(super) relation: Option<usize>,
    /// The keys of the weight and of the type, where a column holds dictionaries.
    pub(super) keys: [String; 2],
    /// The column that says of each edge whether it has a direction.
    pub(super) direction: Option<usize>,
    pub(super) is_triples: bool,
    pub(super) is_bipartite: bool,
    /// Why the edges may have directions.
    pub(super) suggestion: Option<&'static str>,
    /// The ends in a first row that might be a header.
    pub(super) first_row: Option<[String; 2]>,
    pub(super) hints: Vec<Hint>,
}

impl Plan {
    /// If the file `is_told` to be an edge list, its values raise no doubts.
    pub(super) fn of(table: &mut Table, options: &ReadOptions, is_told: bool) -> Result<Self> {
        let Guess { ends, relation } = ends(table, options, is_told)?;
        if ends[0] == ends[1] {
            return Err(
                Cause::Unclear("the source and the target are the same column".into()).in_file(table.path())
            );
        }
        if !is_told && !options.bipartite {
            guess::check(table, ends)?;
        }
        let mut plan = Self { ends, relation, is_bipartite: options.bipartite, ..Self::default() };
        if table.header.is_none()
            && table.sampled(DICTIONARY_COLUMN).any(|cell| is_dictionary(cell.as_bytes()))
        {
            plan.use_dictionaries(table, options)?;
        } else {
            plan.use_columns(table, options)?;
        }
        let names = ends.map(|at| table.name_of(at));
        let is_between = plan.relation.is_some_and(|at| ends == [at.wrapping_sub(1), at + 1]);
        let names_triples = plan.relation.is_some() && has_word(names[0], &["head", "subject", "h", "s"]);
        let is_line = |at: usize| table.sampled(at).all(|cell| LINES.contains(&cell));
        plan.is_triples =
            (relation.is_some() || is_between || names_triples) && !plan.relation.is_some_and(is_line);
        plan.suggestion = suggests_direction(names).then_some("the columns' names suggest directions");
        if table.header.is_none() && options.header.is_none() {
            plan.doubt_first_row(table);
        }
        if ends != [0, 1] && !plan.is_triples && table.column_count() > 3 || ends[0] > ends[1] {
            table.note(format!("ends: {}", listed(ends.map(|at| table.label_of(at)))));
        }
        let columns = [plan.direction, plan.relation, plan.weight, Some(ends[0]), Some(ends[1])];
        table.assign(columns.into_iter().zip([
            Role::Direction,
            Role::Type,
            Role::Weight,
            Role::Source,
            Role::Target,
        ]));
        if options.columns == Default::default() {
            table.limit_width();
        }
        Ok(plan)
    }

    fn use_dictionaries(&mut self, table: &mut Table, options: &ReadOptions) -> Result<()> {
        let entries: Vec<(&str, &str)> =
            table.sampled(DICTIONARY_COLUMN).flat_map(dictionary::entries).collect();
        let keys: graphmate_graph::Names = entries.iter().map(|entry| entry.0).collect();
        let key = |chosen: &Option<String>, usual: &[&str]| match chosen {
            Some(key) if keys.find(key).is_none() => {
                let cause = Cause::NoSuchAttribute {
                    owner: "edge",
                    wanted: excerpt(key),
                    known: listed(keys.iter()),
                };
                Err(cause.in_file(table.path()))
            }
            Some(key) => Ok(Some(key.clone())),
            None => Ok(usual
                .iter()
                .find_map(|usual| keys.iter().find(|key| plain(key) == *usual))
                .map(String::from)),
        };
        let (weight, relation) =
            (key(&options.columns.weight, VALUE_NAMES)?, key(&options.columns.relation, TYPE_NAMES)?);
        let numeric = entries
            .iter()
            .find(|entry| looks_numeric(entry.1))
            .filter(|_| weight.is_none() && !options.unweighted);
        self.hints.extend(
            numeric.map(|entry| Hint::value("to weigh the edges", "columns", format!("weight={}", entry.0))),
        );
        self.weight = (!options.unweighted).then_some(DICTIONARY_COLUMN);
        self.relation = relation.as_ref().map(|_| DICTIONARY_COLUMN);
        self.keys = [weight.unwrap_or("weight".into()), relation.unwrap_or_default()];
        let unused = listed(keys.iter().filter(|key| !self.keys.iter().any(|used| used == key)));
        if !unused.is_empty() {
            table.note(format!("edge attributes not used: {unused}"));
        }
        Ok(())
    }

    fn use_columns(&mut self, table: &mut Table, options: &ReadOptions) -> Result<()> {
        let chosen = |choice: &Option<String>| choice.as_ref().map(|choice| table.chosen(choice)).transpose();
        let (weight, relation) = (chosen(&options.columns.weight)?, chosen(&options.columns.relation)?);
        let mut free: Vec<usize> = (0..table.column_count()).filter(|at| !self.ends.contains(at)).collect();
        free.retain(|&at| ![weight, relation, self.relation].contains(&Some(at)));
        let names: Vec<String> = (0..table.column_count()).map(|at| plain(table.name_of(at))).collect();
        let named = |free: &[usize], usual: &[&str]| {
            usual.iter().find_map(|usual| free.iter().copied().find(|&at| names[at] == *usual))
        };

        let says = |at: usize| {
            table.sampled(at).any(|cell| says_directed(cell).is_some()) || names[at] == "directed"
        };
        self.direction = free
            .iter()
            .copied()
            .find(|&at| ["type", "direction", "directed"].contains(&&*names[at]) && says(at));
        free.retain(|&at| Some(at) != self.direction);
        // A lone column of words between the ends is what joins them.
        let between = || {
            Some(self.ends[0] + 1)
                .filter(|at| at + 1 == self.ends[1] && free.contains(at) && !table.has_numbers(*at))
        };
        let is_three_wide = table.header.as_ref().is_some_and(|header| header.len() == 3);
        self.relation = relation
            .or(self.relation)
            .or_else(|| named(&free, TYPE_NAMES))
            .or_else(|| between().filter(|_| is_three_wide));
        free.retain(|&at| Some(at) != self.relation);

        // BioGRID's scores come from many studies, each on its own scale, and most rows have none.
        let usual = named(&free, VALUE_NAMES)
            .filter(|_| !names.first().is_some_and(|name| name.starts_with("biogrid")))
            // A confidence may be `high`.
            .filter(|&at| {
                names[at] == "weight" || table.has_numbers(at) || table.sampled(at).all(is_missing)
            });
        let by_word = || {
            free.iter().copied().find(|&at| has_word(table.name_of(at), &["weight"]) && table.has_numbers(at))
        };
        self.weight = weight.or(usual).or_else(by_word).or_else(|| self.unnamed_weight(table, &names));
        self.weight =
            self.weight.filter(|at| !options.unweighted && (weight.is_some() || !self.ends.contains(at)));
        self.keys[0] = "weight".into();

        let is_serial = |at: usize| {
            [TIME_NAMES, ROW_ID_NAMES].iter().any(|usual| usual.contains(&&*names[at]))
                || has_word(table.name_of(at), &["id", "interactor"])
        };
        let is_index = |at: usize| at == 0 && is_index(table.name_of(0));
        let numeric = free.iter().find(|&&at| table.has_numbers(at) && !is_serial(at) && !is_index(at));
        if let Some(&at) = numeric.filter(|_| self.weight.is_none() && !options.unweighted) {
            self.hints.push(Hint::value(
                "to weigh the edges",
                "columns",
                format!("weight={}", table.spell(at)),
            ));
        }
        let words = free.iter().find(|&&at| {
            at > 0
                && !table.has_numbers(at)
                && table.sampled(at).all(|cell| cell.starts_with(char::is_alphabetic))
        });
        if let Some(&at) =
            words.filter(|_| self.relation.is_none() && table.header.is_none() && !options.untyped)
        {
            self.hints.push(Hint::value(
                "to give the edges types",
                "columns",
                format!("type={}", table.spell(at)),
            ));
        }
        Ok(())
    }

    /// The column after the ends, if it holds numbers and nothing says that they are something else.
    fn unnamed_weight(&self, table: &Table, names: &[String]) -> Option<usize> {
        let next =
            Some(self.ends[1] + 1).filter(|&next| self.ends[0] + 2 == next && Some(next) != self.relation)?;
        if let Some(header) = &table.header {
            // Under a header of the user's own words, a lone last column of numbers is still the weight.
            let is_other = |name: &String| {
                [TIME_NAMES, ROW_ID_NAMES, TYPE_NAMES].iter().any(|usual| usual.contains(&&**name))
            };
            let only_counts = table.counts_columns_from(self.ends[0]);
            let is_lone = header.len() == next + 1 && (only_counts || !table.names_ends());
            return (is_lone
                && table.has_numbers(next)
                && !is_other(&names[next])
                && !holds_times(table, next))
            .then_some(next);
        }
        let texts = table.sampled(next).filter(|cell| !is_missing(cell)).count();
        let is_optional = table.separator != Separator::Space && texts > 0;
        let may_hold_weights = table.has_numbers(next) || !(is_optional || texts == table.sample.len());
        (may_hold_weights && !holds_times(table, next)).then_some(next)
    }

    fn doubt_first_row(&mut self, table: &Table) {
        let Some((first, below)) = table.sample.split_first() else { return };
        let ends = self.ends.map(|at| first.cell(at));
        let recurs = |rows: usize| {
            below.iter().take(rows).any(|row| self.ends.iter().any(|&at| ends.contains(&row.cell(at))))
        };
        if ends == ["0", "1"] && table.separator == Separator::Comma && below.len() > 2 && !recurs(1) {
            self.hints.push(Hint::switch(
                "the first row is taken as an edge: if it only numbers the columns",
                "header",
            ));
        }
        if !recurs(below.len()) && !ends.iter().any(|name| name.contains(|c: char| c.is_ascii_digit())) {
            self.first_row = Some(ends.map(String::from));
        }
    }
}

fn ends(table: &Table, options: &ReadOptions, is_told: bool) -> Result<Guess> {
    let [source, target] = [&options.columns.source, &options.columns.target]
        .map(|choice| choice.as_ref().map(|choice| table.chosen(choice)));
    let is_triples = options.format == Some(Format::Triples) || (!is_told && table.extension() == "triples");
    match (source.transpose()?, target.transpose()?) {
        (None, None) if table.names_ends() => table.end_columns().map(Guess::ends),
        (None, None) if is_triples && table.column_count() > 2 => {
            let first = table.end_columns()?[0];
            Ok(Guess::triples([first, first + 1, first + 2]))
        }
        (None, None) if !is_told && options.columns == Default::default() => guess::ends(table),
        // Of the columns that are not chosen for something else, the first are the ends.
        (source, target) => {
            let chosen = [&options.columns.weight, &options.columns.relation]
                .map(|choice| table.chosen(choice.as_ref()?).ok());
            let usual = table.end_columns().unwrap_or([0, 1]);
            let mut others = usual
                .into_iter()
                .chain(0..)
                .filter(|&at| ![source, target, chosen[0], chosen[1]].contains(&Some(at)));
            let mut pick = |end: Option<usize>, usual: usize| {
                end.or(table.names_ends().then_some(usual)).or_else(|| others.next()).unwrap_or(0)
            };
            Ok(Guess::ends([pick(source, usual[0]), pick(target, usual[1])]))
        }
    }
}

/// Whether a column holds Unix times from 1985 to 2065, in seconds or in milliseconds.
fn holds_times(table: &Table, column: usize) -> bool {
    let within = |scale: f64| {
        let is_time = |cell: &str| {
            is_whole(cell) && cell.parse::<f64>().is_ok_and(|time| (4.7e8..3e9).contains(&(time / scale)))
        };
        table.sampled(column).all(is_time)
    };
    within(1.0) || within(1000.0)
}
