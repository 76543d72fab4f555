/// The nodes to learn from, to choose a model by, and to score on.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Split {
    /// Their labels train the weights.
    pub train: Vec<u32>,
    /// Their labels choose the epoch and calibrate the probabilities. If there are none, some training
    /// nodes are held out.
    pub validation: Vec<u32>,
    /// Training never reads their labels, and they need not have any.
    pub test: Vec<u32>,
}
