//! Tables of random shapes, whose columns are often weak or useless.

use graphmate::graph::{Date, Field, Fields};
use graphmate::prelude::*;
use graphmate_benches::{Dice, Result, Table, word};
use graphmate_linalg::random::hash;

use crate::is_trustworthy;

const COLUMNS: [&str; 9] = ["last", "town", "code", "first", "size", "amount", "day", "title", "sex"];
/// Relatives have the same values in so many of the first.
const OF_FAMILY: usize = 3;

/// One column of both tables.
struct Column {
    at: usize,
    /// About how many values it has.
    variety: f64,
    /// The share of the cells that have an error, and that are blank.
    errors: f64,
    blanks: f64,
    /// If the target's values are drawn anew, the share of the range that they keep to.
    useless: Option<f64>,
}

impl Column {
    fn draw(at: usize, dice: &Dice) -> Self {
        Self {
            at,
            variety: dice.scale(10.0, 10_000.0),
            errors: dice.pick(&[0.0, 0.05, 0.3]),
            blanks: dice.pick(&[0.0, 0.0, 0.1, 0.5]),
            useless: dice.chance(0.25).then(|| dice.pick(&[1.0, 0.3, 0.1])),
        }
    }

    /// A cell whose value is drawn from `own` within a `range`, and whose errors are drawn from `dice`.
    fn cell(&self, own: &Dice, range: f64, dice: &Dice) -> String {
        let (is_wrong, place) = (dice.chance(self.errors), || range * own.share().powi(2));
        let number = || (self.variety * place()) as u64;
        let off = if is_wrong { dice.share() - 0.5 } else { 0.0 };
        let typed = |mut text: String| {
            if is_wrong {
                text.remove(dice.below(text.len()) as usize);
            }
            text
        };
        match COLUMNS[self.at] {
            "code" => typed(format!("K{:05}X", 9 * number())),
            "size" => format!("{:.0}", self.variety * (1.0 + place() + off / 10.0)),
            "amount" => format!("{:.2}", (6.0 * place() + off / 5.0).exp()),
            "day" => Date::from_unix_seconds(86_400 * (number() as i64 + (8.0 * off) as i64)).to_string(),
            "title" => {
                let words = (0..2 + own.below(7)).map(|_| word(number(), 2)).skip(is_wrong.into());
                words.collect::<Vec<_>>().join(" ")
            }
            "sex" => own.pick(&["F", "M"]).into(),
            _ => typed(word(hash(self.at as u64, number()), 3)),
        }
    }
}

/// Two tables with their truth, and what was drawn.
fn draw(seed: u64) -> Result<(Problem<'static>, Truth, String)> {
    let dice = &Dice::new(hash(1, seed));
    let (rows, overlap) = (dice.scale(40.0, 4000.0) as u32, dice.pick(&[0.0, 0.05, 0.2, 0.5, 0.8, 1.0]));
    let (shared, relatives, always) =
        ((overlap * f64::from(rows)) as u32, dice.pick(&[0.0, 0.0, 0.3]), dice.below(COLUMNS.len()));
    let chosen = (0..COLUMNS.len()).filter(|&at| at == always as usize || dice.chance(0.3));
    let columns: Vec<Column> = chosen.map(|at| Column::draw(at, dice)).collect();
    let families: Vec<u32> = (0..2 * rows)
        .map(|one| if dice.chance(relatives) { dice.below(2 * rows as usize) } else { one })
        .collect();
    let [source, target] = [false, true].map(|is_target| -> Result<Fields> {
        let field = |column: &Column| {
            let cell = |row: u32| {
                let entity = if is_target && row >= shared { rows + row } else { row };
                let owner = if column.at < OF_FAMILY { families[entity as usize] } else { entity };
                let text = match column.useless.filter(|_| is_target) {
                    Some(range) => column.cell(dice, range, dice),
                    None => {
                        column.cell(&Dice::new(hash(hash(seed, column.at as u64), owner.into())), 1.0, dice)
                    }
                };
                (!dice.chance(column.blanks)).then_some((row, text))
            };
            Field::text(COLUMNS[column.at], rows as usize, Vec::from_iter((0..rows).filter_map(cell)))
        };
        Ok(Fields::new(rows as usize, columns.iter().map(field).collect::<std::result::Result<_, _>>()?)?)
    });
    let names =
        columns.iter().map(|one| COLUMNS[one.at].to_owned() + one.useless.map_or("", |_| " (useless)"));
    let words = format!(
        "{rows} rows, overlap {overlap}, relatives {relatives}: {}",
        Vec::from_iter(names).join(", ")
    );
    Ok((Problem::of_tables(source?, target?)?, Truth::new((0..shared).zip(0..)).complete(), words))
}

/// Links the tables of some seeds. It prints those that are under the standard for confident matches, and the sums.
pub(crate) fn survey(seeds: std::ops::Range<u64>) -> Result {
    let table = Table::new(["Seed", "Tables", "F1", "Confident", "Of those wrong"]);
    let (mut f1, mut totals, mut under, count) = (0.0, [0; 2], 0, seeds.clone().count());
    for seed in seeds {
        let (problem, truth, words) = draw(seed)?;
        let links = Belief::default().align(&problem)?;
        let confident = truth.reliability(&links).at_least(0.9);
        let (counts, own) = (
            [confident.count, confident.count - confident.right],
            truth.matching(&links.with_min_score(0.5)).f1,
        );
        (f1, totals) = (f1 + own, [totals[0] + counts[0], totals[1] + counts[1]]);
        if !is_trustworthy(counts[0], counts[1]) {
            under += 1;
            table.row([
                seed.to_string(),
                words,
                format!("{own:.3}"),
                counts[0].to_string(),
                counts[1].to_string(),
            ]);
        }
    }
    let words = format!("{count}, of which {under} are under the standard");
    table.row([
        "All".into(),
        words,
        format!("{:.3}", f1 / count as f64),
        totals[0].to_string(),
        totals[1].to_string(),
    ]);
    Ok(())
}
