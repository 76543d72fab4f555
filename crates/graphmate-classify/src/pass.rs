use graphmate_gnn::Var;

/// The results of a pass through a network.
pub(crate) struct Pass {
    /// The first layer's output.
    pub(crate) hidden: Var,
    pub(crate) logits: Var,
}
