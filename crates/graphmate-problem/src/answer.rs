use graphmate_graph::Side;

/// What a person says about a match. [`Problem::with_answers`](crate::Problem::with_answers) takes them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Answer {
    /// This source node is this target node.
    Yes(u32, u32),
    /// This source node is not this target node.
    No(u32, u32),
    /// This node has no counterpart in the other graph.
    None(Side, u32),
}
