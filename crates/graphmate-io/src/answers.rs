//! The table of questions, once people have filled in its answers.

use std::path::Path;

use graphmate_graph::{Date, Graph, Side};
use graphmate_problem::{Answer, Problem};

use crate::error::{Result, excerpt};
use crate::examine::{self, Purpose};
use crate::pairs::GRAPHS;
use crate::{Cause, Reader, Role, counted};

const COLUMNS: [&str; 3] = ["source", "target", "answer"];
/// A spreadsheet shows and saves a longer number with an exponent.
const MOST_DIGITS: usize = 11;

/// A name as it is written for a spreadsheet. If that would run it as a formula, or save it changed as it does
/// `007` and `MARCH1`, it has an apostrophe before it. [`Reader::answers`] takes that off again.
///
/// ```
/// let written = ["Ada", "42", "007", "=1+1", "SEPT2"].map(graphmate_io::for_spreadsheet);
/// assert_eq!(written, ["Ada", "42", "'007", "'=1+1", "'SEPT2"]);
/// ```
pub fn for_spreadsheet(name: &str) -> String {
    let lower = name.trim().to_lowercase();
    let is_plain_number =
        name.len() <= MOST_DIGITS && name.parse::<u64>().is_ok_and(|it| it.to_string() == name);
    let letters: String = lower.chars().filter(|letter| letter.is_alphabetic()).collect();
    let is_month = Date::month_named(&letters).is_some();
    let is_quantity = lower.contains(|letter: char| letter.is_ascii_digit())
        && (is_month || ["", "e", "am", "pm", "t", "tz"].contains(&&*letters));
    let is_changed = lower.starts_with(['=', '+', '-', '@', '\'', '#'])
        || matches!(&*lower, "true" | "false")
        || (is_quantity && !is_plain_number);
    if is_changed { format!("'{name}") } else { name.into() }
}

impl Reader {
    /// Adds the [answers](Self::answers) of a file to a problem.
    pub fn answered<'a>(&self, problem: Problem<'a>, path: &Path) -> Result<Problem<'a>> {
        let [source, target] = problem.graphs();
        let answers = self.answers(path, source, target)?;
        problem.with_answers(&answers).map_err(|error| Cause::Problem(error).in_file(path))
    }

    /// Reads a table with the columns `source`, `target` and `answer`, among any others.
    ///
    /// An answer is `yes`, `no`, or `none` if the source has no counterpart. With `none`, a row that names only
    /// a target says that of the target. A row without an answer is skipped.
    pub fn answers(&self, path: impl AsRef<Path>, source: &Graph, target: &Graph) -> Result<Vec<Answer>> {
        let (path, graphs) = (path.as_ref(), [source, target]);
        let (mut table, plan) = examine::open(path, Purpose::Named(COLUMNS), &self.options)?;
        let (ends, answer) = (plan.ends(), plan.the(Role::Value));
        let (mut answers, mut open) = (Vec::new(), 0);
        while table.advance()? {
            let node = |side: Side| {
                let name = table.required(ends[side], COLUMNS[side as usize])?;
                let found = name.strip_prefix('\'').and_then(|bare| graphs[side].find(bare));
                found.or_else(|| graphs[side].find(name)).ok_or_else(|| {
                    let (name, graph) = (excerpt(name), GRAPHS[side]);
                    table.fault(Cause::UnknownName { name, graph, hint: String::new() })
                })
            };
            let has = |side: Side| !table.cell(ends[side]).is_empty();
            let word = table.cell(answer).trim();
            answers.push(match &*word.to_lowercase() {
                "yes" | "y" | "true" => Answer::Yes(node(Side::Source)?, node(Side::Target)?),
                "no" | "n" | "false" => Answer::No(node(Side::Source)?, node(Side::Target)?),
                "none" if has(Side::Source) => Answer::None(Side::Source, node(Side::Source)?),
                "none" => Answer::None(Side::Target, node(Side::Target)?),
                "" | "?" => {
                    open += 1;
                    continue;
                }
                _ => return Err(table.bad_value("answer", word, "yes, no, none or empty")),
            });
        }
        let mut report = table.report("answers");
        report.content = counted(answers.len(), "answer");
        report.note_count(open, "question", "without an answer skipped");
        Ok(self.recorded((answers, report)))
    }
}
