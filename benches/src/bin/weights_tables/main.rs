//! The figures of dense weighted graphs and of patterns. It fails if one is under its floor, or under SciPy's.

mod peer;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use graphmate::anneal::{Anneal, Objective};
use graphmate::io::{ReadOptions, Reader};
use graphmate::metrics::Reliability;
use graphmate::prelude::*;
use graphmate_benches::{Pair, Result, Table, measure};

#[derive(Parser)]
struct Arguments {
    /// The folder of public data.
    data: PathBuf,
    /// The tables to print, if not all.
    tables: Vec<Section>,
    /// A Python with SciPy, and with acdc-search for the annealer's table, to run those too.
    #[arg(long)]
    python: Option<PathBuf>,
    /// The seed of the aligners and of the first generated pair.
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    School,
    Blocks,
    Connectomes,
    Types,
    Programs,
    Pattern,
    Annealer,
}

/// How many draws a mean is taken over.
const DRAWS: u64 = 4;

fn main() -> Result {
    let arguments = Arguments::parse();
    let mut shortfalls = Vec::new();
    for &section in if arguments.tables.is_empty() { Section::value_variants() } else { &arguments.tables } {
        let print = match section {
            Section::School => Arguments::school,
            Section::Blocks => Arguments::blocks,
            Section::Connectomes => Arguments::connectomes,
            Section::Types => Arguments::types,
            Section::Programs => Arguments::programs,
            Section::Pattern => Arguments::pattern,
            Section::Annealer => Arguments::annealer,
        };
        print(&arguments, &mut shortfalls)?;
    }
    if shortfalls.is_empty() { Ok(()) } else { Err(format!("fell short: {}", shortfalls.join("; ")).into()) }
}

fn matches_table() -> Table {
    Table::new(["Pair", "Matched", "Floor", "SciPy", "Mean score", "Confident", "Of those right", "CPU s"])
}

impl Arguments {
    fn load(&self, name: &str, directed: bool) -> Result<Pair> {
        Pair::load_with(
            self.data.join(name),
            ReadOptions { directed: directed.then_some(true), ..ReadOptions::default() },
            Belief::default().inputs(),
        )
    }

    /// Prints the means over some draws of a pair, and gives the share of the true pairs that is matched.
    fn row(
        &self,
        table: &Table,
        name: &str,
        draws: &[Pair],
        floor: f64,
        shortfalls: &mut Vec<String>,
    ) -> Result<f64> {
        let (mut matched, mut of_peer, mut seconds, mut claims) = (0.0, None, 0.0, Vec::new());
        let count = draws.len() as f64;
        for (seed, Pair { whole: problem, test, .. }) in (self.seed..).zip(draws) {
            let (alignment, cost) = measure(|| Belief { seed, ..Belief::default() }.align(problem));
            let alignment = alignment?;
            matched += test.matching(&alignment).recall / count;
            seconds += cost.cpu_seconds / count;
            claims.extend(test.judge(&alignment).filter_map(|(found, right)| Some((found.score, right?))));
            if let Some(python) = self.python.as_ref().filter(|_| !problem.anchors().is_empty()) {
                *of_peer.get_or_insert(0.0) +=
                    test.matching(&peer::align(python, "faq", problem)?.0).recall / count;
            }
        }
        let reliability = Reliability::new(claims);
        let (all, confident) = (reliability.at_least(0.0), reliability.at_least(0.9));
        let share = |share: Option<f64>| share.map_or(String::new(), |share| format!("{share:.3}"));
        table.row([
            name.into(),
            share(Some(matched)),
            share((floor > 0.0).then_some(floor)),
            share(of_peer),
            share(Some(all.mean_confidence)),
            format!("{:.0}", confident.count as f64 / count),
            share((confident.count > 0).then_some(confident.share_right)),
            format!("{seconds:.2}"),
        ]);
        shortfalls.extend((matched < floor.max(of_peer.unwrap_or(0.0))).then(|| name.into()));
        Ok(matched)
    }

    fn school(&self, shortfalls: &mut Vec<String>) -> Result {
        let (table, name) = (matches_table(), "observed/school-days");
        let pair = self.load(name, false)?;
        let [source, target] = pair.whole.graphs();
        for (percent, floor) in [(20, 0.56), (50, 0.78), (80, 0.88)] {
            let draw = |draw| {
                let file = self.data.join(name).join(format!("anchors-{percent}-{draw}.tsv"));
                let problem =
                    pair.whole.clone().with_anchors(&Reader::default().anchors(file, source, target)?)?;
                Ok(Pair::new(name, problem, pair.truth.clone().complete()))
            };
            let draws: Vec<Pair> = (0..DRAWS).map(draw).collect::<Result<_>>()?;
            self.row(&table, &format!("school-days, {percent}% anchors"), &draws, floor, shortfalls)?;
        }
        Ok(())
    }

    fn blocks(&self, shortfalls: &mut Vec<String>) -> Result {
        let table = matches_table();
        for model in graphmate_benches::Blocks::MODELS {
            for percent in [0, 10, 30] {
                let draw = |seed| {
                    let ([source, target], truth) = model.draw(seed)?;
                    let problem =
                        Problem::new(source, target).with_anchors(&truth[..truth.len() * percent / 100])?;
                    Ok(Pair::new(model.name, problem, Truth::new(truth).complete()))
                };
                let draws: Vec<Pair> = (self.seed..self.seed + DRAWS / 2).map(draw).collect::<Result<_>>()?;
                self.row(&table, &format!("{}, {percent}% anchors", model.name), &draws, 0.0, shortfalls)?;
            }
        }
        Ok(())
    }

    fn connectomes(&self, shortfalls: &mut Vec<String>) -> Result {
        let table = matches_table();
        for (name, floor, is_complete) in [
            ("typed/worm-halves", 0.93, true),
            ("typed/larva-part-halves", 0.86, true),
            ("typed/larva-halves", 0.81, false),
            ("typed/worm-whole", 0.82, false),
            ("typed/larva-part-whole", 0.89, false),
            ("observed/fly-optic", 0.975, true),
        ] {
            let Pair { name, whole, truth, .. } = self.load(name, true)?;
            let pair = Pair::new(
                &name,
                whole.with_anchors(&[])?,
                if is_complete { truth.complete() } else { truth },
            );
            self.row(&table, &name, &[pair], floor, shortfalls)?;
        }
        Ok(())
    }

    /// Each side's edges get types of their own at random.
    fn types(&self, shortfalls: &mut Vec<String>) -> Result {
        let (table, pair) = (matches_table(), self.load("typed/worm-halves", true)?);
        let [source, target] = pair.whole.graphs().map(|graph| graph.clone().untyped());
        let of = |source, target| {
            Pair::new(&pair.name, Problem::new(source, target), pair.truth.clone().complete())
        };
        let plain = self.row(
            &table,
            "worm-halves, no types",
            &vec![of(source.clone(), target.clone()); 2 * DRAWS as usize],
            0.0,
            shortfalls,
        )?;
        for types in [2, 5, 20] {
            let typed = |graph, seed| generate::random_types(graph, types, seed);
            let draw = |seed| Ok(of(typed(&source, 2 * seed)?, typed(&target, 2 * seed + 1)?));
            let draws: Vec<Pair> = (self.seed..self.seed + 2 * DRAWS).map(draw).collect::<Result<_>>()?;
            self.row(
                &table,
                &format!("worm-halves, {types} random types"),
                &draws,
                plain - 0.01,
                shortfalls,
            )?;
        }
        Ok(())
    }

    /// A function that was renamed is outside the truth.
    fn programs(&self, shortfalls: &mut Vec<String>) -> Result {
        let table = matches_table();
        for (name, floor) in [("observed/lua-53-54", 0.93), ("observed/lua-O0-O2", 0.84)] {
            let pair = self.load(name, true)?;
            self.row(&table, &pair.name.clone(), &[pair], floor, shortfalls)?;
        }
        Ok(())
    }

    fn pattern(&self, shortfalls: &mut Vec<String>) -> Result {
        let problem = self.load("observed/transport", true)?.whole;
        let [pattern, host] = problem.graphs();
        let table = Table::new(["Transport", "Typed edges conserved", "Of", "Mean score", "CPU s"]);
        let anneal = Anneal { objective: Objective::Ec, seed: self.seed, ..Anneal::default() };
        for aligner in [&Belief { seed: self.seed, ..Belief::default() } as &dyn Aligner, &anneal] {
            let (alignment, cost) = measure(|| aligner.align(&problem));
            let alignment = alignment?;
            let conserved = conserved(&alignment, pattern, host).count();
            let score =
                alignment.matches().map(|found| found.score).sum::<f32>() / pattern.node_count() as f32;
            let counts = [conserved, pattern.typed_edge_count()].map(|count| count.to_string());
            let rest = [score.into(), cost.cpu_seconds].map(|figure| format!("{figure:.2}"));
            table.row([aligner.name().into()].into_iter().chain(counts).chain(rest));
            shortfalls.extend(
                (conserved < pattern.typed_edge_count()).then(|| format!("transport, {}", aligner.name())),
            );
        }
        Ok(())
    }

    fn annealer(&self, shortfalls: &mut Vec<String>) -> Result {
        const BEST_KNOWN: f64 = 10_239_466.0;
        let problem = self.load("observed/fly-optic", true)?.whole;
        let [source, target] = problem.graphs();
        let overlap =
            |alignment| conserved(alignment, source, target).map(|[a, b]| f64::from(a.min(b))).sum::<f64>();
        let table = Table::new(["fly-optic", "Overlap", "CPU s"]);
        let anneal = Anneal { objective: Objective::Overlap, seed: self.seed, ..Anneal::default() };
        let (own, cost) = measure(|| anneal.align(&problem));
        let own = own?;
        table.row(["anneal".into(), overlap(&own).to_string(), format!("{:.2}", cost.cpu_seconds)]);
        shortfalls.extend((overlap(&own) < BEST_KNOWN).then(|| "the annealer's overlap".into()));
        if let Some((alignment, seconds)) =
            &self.python.as_ref().map(|python| peer::align(python, "acdc", &problem)).transpose()?
        {
            table.row(["acdc-search".into(), overlap(alignment).to_string(), format!("{seconds:.2}")]);
        }
        Ok(())
    }
}

/// The two weights of each source edge that lies on a target edge of its direction and type.
fn conserved(alignment: &Alignment, source: &Graph, target: &Graph) -> impl Iterator<Item = [f32; 2]> {
    source.typed_edges().filter_map(move |edge| {
        let [from, to] = [alignment.match_of(edge.from)?.target, alignment.match_of(edge.to)?.target];
        let name = |graph: &Graph, relation| graph.relations().map(|names| names.get(relation).to_owned());
        let same = target.links_between(from, to).find(|link| {
            link.label.direction() == edge.label().direction()
                && name(target, link.label.relation()) == name(source, edge.relation)
        })?;
        Some([edge.weight, same.weight])
    })
}
