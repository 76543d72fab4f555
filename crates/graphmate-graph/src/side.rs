use std::fmt;
use std::ops::{Index, IndexMut};

/// One of the two graphs of an alignment. It indexes any array of two, where the source comes first.
///
/// ```
/// use graphmate_graph::Side;
///
/// let sizes = [10, 12];
/// assert_eq!(sizes[Side::Source.other()], 12);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    /// The graph whose nodes are looked for.
    Source,
    /// The graph in which they are looked for.
    Target,
}

impl Side {
    /// Both sides, in the order of an array.
    pub const BOTH: [Self; 2] = [Self::Source, Self::Target];

    /// The opposite side.
    #[inline]
    pub fn other(self) -> Self {
        match self {
            Self::Source => Self::Target,
            Self::Target => Self::Source,
        }
    }

    /// The array that has `own` on this side and `other` on the other.
    #[inline]
    pub fn pair<T>(self, own: T, other: T) -> [T; 2] {
        match self {
            Self::Source => [own, other],
            Self::Target => [other, own],
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["source", "target"][*self])
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    #[inline(always)]
    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    #[inline(always)]
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}
