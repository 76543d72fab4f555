//! Names that are a fixed prefix and a number.

/// A set of names such as `17` or `user17`, as most large files have. Each is one bit, found without
/// hashing, so that adding an edge stays within the processor's cache.
#[derive(Debug, Clone, Default)]
pub(crate) struct Serials {
    pub(crate) prefix: String,
    bits: Vec<u64>,
    count: usize,
}

impl Serials {
    /// Larger numbers are ordinary names, since tables are indexed by these.
    const LIMIT: u32 = 1 << 25;

    /// An empty set for names like this one.
    pub(crate) fn like(name: &str) -> Self {
        Self { prefix: name.trim_end_matches(|c: char| c.is_ascii_digit()).into(), ..Self::default() }
    }

    /// The number of a name that belongs here: the prefix, then digits without a leading zero.
    #[inline]
    pub(crate) fn parse(&self, name: &str) -> Option<u32> {
        let (prefix, digits) = name.as_bytes().split_at_checked(self.prefix.len())?;
        let is_plain = matches!(digits, [_] | [b'1'..=b'9', ..]) && prefix.iter().eq(self.prefix.as_bytes());
        decimal(digits).filter(|&number| is_plain && number < Self::LIMIT)
    }

    /// The same for a name that is a number.
    #[inline]
    pub(crate) fn of_whole(&self, whole: i64) -> Option<u32> {
        u32::try_from(whole).ok().filter(|&number| self.prefix.is_empty() && number < Self::LIMIT)
    }

    #[inline]
    pub(crate) fn insert(&mut self, number: u32) {
        let (word, bit) = (number as usize / 64, 1 << (number % 64));
        if word >= self.bits.len() {
            self.bits.resize(word + 1, 0);
        }
        self.count += usize::from(self.bits[word] & bit == 0);
        self.bits[word] |= bit;
    }

    pub(crate) fn contains(&self, number: u32) -> bool {
        self.bits.get(number as usize / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.count
    }

    /// A bound above every number.
    pub(crate) fn end(&self) -> usize {
        64 * self.bits.len()
    }

    /// The numbers in rising order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.bits).filter(|(_, word)| **word != 0).flat_map(|(index, &word)| {
            (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| 64 * index + bit)
        })
    }

    pub(crate) fn name(&self, number: u32) -> String {
        format!("{}{number}", self.prefix)
    }
}

/// The value of up to eight digits, which are combined in one word so that their count costs no branch.
#[inline]
fn decimal(digits: &[u8]) -> Option<u32> {
    const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
    const HIGH_HALVES: u64 = u64::from_le_bytes([0xf0; 8]);
    let padding = 8 * 8usize.checked_sub(digits.len())?;
    let (Some(&first), Some(&last)) = (digits.first_chunk(), digits.last_chunk()) else {
        let next =
            |number: u32, byte: &u8| byte.is_ascii_digit().then(|| 10 * number + u32::from(byte - b'0'));
        return digits.iter().try_fold(0, next);
    };
    // The first and the last four digits may overlap. Zeros fill the word in front.
    let word = u64::from(u32::from_le_bytes(first)) << padding | u64::from(u32::from_le_bytes(last)) << 32;
    let values = word ^ (ZEROS << padding);
    if (values | values.wrapping_add(u64::from_le_bytes([6; 8]))) & HIGH_HALVES != 0 {
        return None;
    }
    let twos = (values * 10 + (values >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    Some(fours as u32 * 10_000 + (fours >> 32) as u32)
}
