//! Decides whether a table is a matrix or a list of edges, and what each column of a list is for.

use graphmate_graph::Names;

use super::banner::Banner;
use super::ends::{self, Guess};
use super::matrix;
use crate::error::{Result, excerpt, listed};
use crate::plan::{EdgeRules, Shape};
use crate::table::vocabulary::{
    ROW_ID_NAMES, TIME_NAMES, TYPE_NAMES, VALUE_NAMES, has_word, plain, suggests_direction,
};
use crate::table::{Table, dictionary, is_dictionary, is_index, is_missing, looks_numeric, says_directed};
use crate::{Cause, Format, Hint, Plan, ReadOptions, Role, Separator};

/// Where NetworkX puts an edge's dictionary, and KONECT its change.
const THIRD: usize = 2;
/// What stands between two ends that have no direction, as in `a -- b`.
const LINES: [&str; 2] = ["--", "<->"];

pub(super) fn plan(table: &mut Table, banner: &Banner, options: &ReadOptions) -> Result<Plan> {
    let (is_matrix, is_told) = (options.format == Some(Format::Matrix), banner.is_told);
    if is_matrix || !is_told {
        match matrix::frame(table, ends::names_ends_firmly(table), options) {
            Some(frame) => return Ok(Plan::new(table, Shape::Matrix(frame), [])),
            None if is_matrix => return Err(table.unclear("its cells are not a matrix of numbers")),
            None if ends::has_two_rows_of_ends(table) => {
                return Ok(Plan::new(table, Shape::TwoRows, []));
            }
            None => ends::refuse_records(table).and_then(|()| ends::refuse_damaged_matrix(table))?,
        }
    }
    let Guess { ends, relation } = chosen_ends(table, options, is_told)?;
    if ends[0] == ends[1] {
        return Err(table.unclear("the source and the target are the same column"));
    }
    if !is_told && !options.bipartite {
        ends::check(table, ends)?;
    }
    let mut list = List { ends, relation, ..List::default() };
    match table.header.is_none() && table.sampled(THIRD).any(|cell| is_dictionary(cell.as_bytes())) {
        true => list.use_dictionaries(table, options)?,
        false => list.use_columns(table, options)?,
    }
    let is_triples = list.relation.is_some_and(|at| {
        let is_between = ends == [at.wrapping_sub(1), at + 1];
        (relation.is_some() || is_between || has_word(table.name_of(ends[0]), &["head", "subject", "h", "s"]))
            && !table.sampled(at).all(|cell| LINES.contains(&cell))
    });
    let (directed, is_dynamic) = (banner.directed.or(is_triples.then_some(true)), banner.is_dynamic);
    let first_row =
        (table.header.is_none() && options.header.is_none()).then(|| doubt_first_row(table, ends)).flatten();
    let by_names = suggests_direction(ends.map(|at| table.name_of(at)))
        .then_some("the columns' names suggest directions");
    let is_open = directed.or(options.directed).is_none() && list.direction.is_none();
    table.report.hints.extend(banner.suggestion.or(by_names).filter(|_| is_open).map(Hint::to_direct));
    if ends != [0, 1] && !is_triples && table.column_count() > 3 || ends[0] > ends[1] {
        table.report.note_list("ends", listed(ends.map(|at| table.label_of(at))));
    }
    if options.columns == Default::default() {
        table.limit_width();
    }
    let rules = EdgeRules {
        keys: list.keys,
        directed,
        is_triples,
        is_bipartite: options.bipartite || banner.is_bipartite,
        sums_repeats: is_dynamic || (banner.counts_repeats && !options.unweighted),
        is_dynamic,
        is_told,
        first_row,
    };
    let columns = [
        list.direction,
        list.relation,
        is_dynamic.then_some(THIRD).or(list.weight),
        Some(ends[0]),
        Some(ends[1]),
    ];
    let roles = [Role::Direction, Role::Type, Role::Weight, Role::Source, Role::Target];
    Ok(Plan::new(table, Shape::Edges(rules), columns.into_iter().zip(roles)))
}

/// An edge list's columns, as far as they are settled.
#[derive(Default)]
struct List {
    ends: [usize; 2],
    weight: Option<usize>,
    relation: Option<usize>,
    direction: Option<usize>,
    keys: [String; 2],
}

impl List {
    fn use_dictionaries(&mut self, table: &mut Table, options: &ReadOptions) -> Result<()> {
        let entries: Vec<(&str, &str)> = table.sampled(THIRD).flat_map(dictionary::entries).collect();
        let keys: Names = entries.iter().map(|entry| entry.0).collect();
        let key = |chosen: &Option<String>, usual: &[&str]| match chosen {
            Some(key) if keys.find(key).is_none() => {
                let (wanted, known) = (excerpt(key), listed(keys.iter()));
                Err(Cause::NoSuchAttribute { owner: "edge", wanted, known }.in_file(table.path()))
            }
            Some(key) => Ok(Some(key.clone())),
            None => Ok(usual
                .iter()
                .find_map(|usual| keys.iter().find(|key| plain(key) == *usual))
                .map(Into::into)),
        };
        let weight = key(&options.columns.weight, VALUE_NAMES)?;
        let relation = key(&options.columns.relation, TYPE_NAMES)?;
        let numeric = entries.iter().find(|entry| weight.is_none() && looks_numeric(entry.1));
        let hint = numeric.filter(|_| !options.unweighted).map(|entry| Hint::to_weigh(entry.0));
        (self.weight, self.relation) =
            ((!options.unweighted).then_some(THIRD), relation.as_ref().map(|_| THIRD));
        self.keys = [weight.unwrap_or("weight".into()), relation.unwrap_or_default()];
        let unused = listed(keys.iter().filter(|key| !self.keys.iter().any(|used| used == key)));
        table.report.note_list("edge attributes not used", unused);
        table.report.hints.extend(hint);
        Ok(())
    }

    fn use_columns(&mut self, table: &mut Table, options: &ReadOptions) -> Result<()> {
        let chosen = |choice: &Option<String>| choice.as_ref().map(|choice| table.chosen(choice)).transpose();
        let (weight, relation) = (chosen(&options.columns.weight)?, chosen(&options.columns.relation)?);
        let mut free: Vec<usize> = (0..table.column_count()).filter(|at| !self.ends.contains(at)).collect();
        free.retain(|&at| ![weight, relation, self.relation].contains(&Some(at)));
        let names: Vec<String> = (0..table.column_count()).map(|at| plain(table.name_of(at))).collect();
        let is = |at: usize, usual: &[&str]| usual.contains(&&*names[at]);
        let first = |free: &[usize], fits: &dyn Fn(usize) -> bool| free.iter().copied().find(|&at| fits(at));
        let named =
            |free: &[usize], usual: &[&str]| usual.iter().find_map(|name| first(free, &|at| is(at, &[name])));

        let says = |at: usize| table.sampled(at).any(|cell| says_directed(cell).is_some());
        self.direction =
            first(&free, &|at| is(at, &["directed"]) || (is(at, &["type", "direction"]) && says(at)));
        free.retain(|&at| Some(at) != self.direction);
        // A lone column of words between the ends is what joins them.
        let is_three_wide = table.header.as_ref().is_some_and(|header| header.len() == 3);
        let is_between = |at| is_three_wide && self.ends == [0, 2] && !table.has_numbers(at);
        self.relation = relation.or(self.relation).or(named(&free, TYPE_NAMES)).or(first(&free, &is_between));
        free.retain(|&at| Some(at) != self.relation);

        // BioGRID's scores come from many studies, each on its own scale. A confidence may be `high`.
        let is_biogrid = names.first().is_some_and(|name| name.starts_with("biogrid"));
        let may_weigh =
            |&at: &usize| is(at, &["weight"]) || table.has_numbers(at) || table.sampled(at).all(is_missing);
        let usual = named(&free, VALUE_NAMES).filter(|at| !is_biogrid && may_weigh(at));
        let by_word = first(&free, &|at| has_word(table.name_of(at), &["weight"]) && table.has_numbers(at));
        self.weight =
            weight.or(usual).or(by_word).or(self.unnamed_weight(table)).filter(|_| !options.unweighted);
        self.keys[0] = "weight".into();

        let is_serial = |at: usize| {
            (at == 0 && is_index(table.name_of(0)))
                || is(at, &[TIME_NAMES, ROW_ID_NAMES].concat())
                || has_word(table.name_of(at), &["id", "interactor"])
        };
        let may_have_weights = self.weight.is_none() && !options.unweighted;
        let numeric = first(&free, &|at| may_have_weights && table.has_numbers(at) && !is_serial(at));
        let may_have_types = self.relation.is_none() && table.header.is_none() && !options.untyped;
        let is_word = |cell: &str| cell.starts_with(char::is_alphabetic) && !looks_numeric(cell);
        let words = first(&free, &|at| may_have_types && at > 0 && table.sampled(at).all(is_word));
        let to_type =
            |at: usize| Hint::value("to give the edges types", "columns", format!("type={}", at + 1));
        let hints = [numeric.map(|at| Hint::to_weigh(&table.spell(at))), words.map(to_type)];
        table.report.hints.extend(hints.into_iter().flatten());
        Ok(())
    }

    /// The column after the ends, if it holds numbers and nothing says that they are something else.
    fn unnamed_weight(&self, table: &Table) -> Option<usize> {
        let next = self.ends[1] + 1;
        let may_hold_weights = if let Some(header) = &table.header {
            // Under a header of the user's own words, a lone last column of numbers is still the weight.
            let is_other =
                [TIME_NAMES, ROW_ID_NAMES, TYPE_NAMES].concat().contains(&&*plain(table.name_of(next)));
            let is_lone =
                header.len() == next + 1 && (table.counts_columns_from(self.ends[0]) || !table.names_ends());
            is_lone && table.has_numbers(next) && !is_other
        } else {
            let texts = table.sampled(next).filter(|cell| !is_missing(cell)).count();
            let is_optional = table.separator != Separator::Space && texts > 0;
            table.has_numbers(next) || !(is_optional || texts == table.sample.len())
        };
        let is_next = self.ends[0] + 2 == next && Some(next) != self.relation;
        (is_next && may_hold_weights && !holds_times(table, next)).then_some(next)
    }
}

/// The ends in the first row, if it might be a header.
fn doubt_first_row(table: &mut Table, columns: [usize; 2]) -> Option<[String; 2]> {
    let (first, below) = table.sample.split_first()?;
    let ends = columns.map(|at| first.cell(at));
    let recurs = |rows: usize| {
        below.iter().take(rows).any(|row| columns.iter().any(|&at| ends.contains(&row.cell(at))))
    };
    if ends == ["0", "1"] && table.separator == Separator::Comma && below.len() > 2 && !recurs(1) {
        let purpose = "the first row is taken as an edge: if it only numbers the columns";
        table.report.hints.push(Hint::switch(purpose, "header"));
    }
    let has_digits = ends.iter().any(|name| name.contains(|c: char| c.is_ascii_digit()));
    (!recurs(below.len()) && !has_digits).then(|| ends.map(String::from))
}

fn chosen_ends(table: &Table, options: &ReadOptions, is_told: bool) -> Result<Guess> {
    let [source, target] = [&options.columns.source, &options.columns.target]
        .map(|choice| choice.as_ref().map(|choice| table.chosen(choice)));
    let is_triples =
        options.format == Some(Format::Triples) || (!is_told && table.text.origin.extension() == "triples");
    match (source.transpose()?, target.transpose()?) {
        (None, None) if table.names_ends() => table.end_columns().map(Guess::ends),
        (None, None) if is_triples && table.column_count() > 2 => {
            let first = table.end_columns()?[0];
            Ok(Guess::triples([first, first + 1, first + 2]))
        }
        (None, None) if !is_told && options.columns == Default::default() => ends::guess(table),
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
    let is_time =
        |cell: &str, scale| cell.parse().is_ok_and(|time: u64| (470..3000).contains(&(time / scale)));
    [1_000_000, 1_000_000_000].iter().any(|scale| table.sampled(column).all(|cell| is_time(cell, scale)))
}
