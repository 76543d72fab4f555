//! Which of the nodes' own names say anything.

use graphmate_graph::{Graph, Names};
use graphmate_problem::{Naming, Problem};

/// Whether the problem asks for names to be used, and both graphs have some that can be.
pub(crate) fn count(problem: &Problem<'_>) -> bool {
    problem.naming() != Naming::Ignored && problem.graphs().iter().all(|graph| telling(graph).is_some())
}

/// A graph's names, unless nearly all are serial: a number after one shared prefix, if any. Test data is often
/// left unshuffled, and two exports often number their rows alike.
pub(crate) fn telling(graph: &Graph) -> Option<&Names> {
    let names = graph.names()?;
    let prefixes =
        || names.iter().filter_map(|name| Some(prefix(name)).filter(|prefix| prefix.len() < name.len()));
    // A prefix that most names have is the one left standing when unequal ones cancel out.
    let (common, _) = prefixes().fold(("", 0), |(held, lead), next| match lead {
        0 => (next, 1),
        _ => (held, if next == held { lead + 1 } else { lead - 1 }),
    });
    (10 * prefixes().filter(|&prefix| prefix == common).count() < 9 * names.len()).then_some(names)
}

fn prefix(name: &str) -> &str {
    name.strip_suffix(".0").unwrap_or(name).trim_end_matches(|letter: char| letter.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use graphmate_graph::generate;

    use super::*;

    #[test]
    fn serial_names_say_nothing() {
        let tells = |name: &dyn Fn(u32) -> String| {
            let names: Vec<String> = (0..30).map(name).collect();
            let graph =
                generate::path(30).unwrap().with_names(names.iter().map(String::as_str).collect()).unwrap();
            telling(&graph).is_some()
        };
        assert!(
            !tells(&|node| node.to_string())
                && !tells(&|node| format!("user_{node:04}"))
                && !tells(&|node| format!("{node}.0"))
        );
        assert!(
            tells(&|node| format!("{}{node}", ["BRCA", "TP", "MYC"][node as usize % 3]))
                && tells(&|node| "a".repeat(node as usize + 1))
        );
    }
}
