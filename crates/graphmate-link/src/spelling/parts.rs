//! Cutting folded text into parts that survive other spellings.

use super::{HYPHEN, SPACE, digest, is_syllable, words};

/// The initials of more words than this are no abbreviation.
const MOST_INITIALS: usize = 6;

/// Appends the hashes of each word, of its first letter and of its runs of three letters, and of the initials as
/// a word. Runs go on across hyphens.
pub(crate) fn cut(letters: &[u32], parts: &mut Vec<u32>) {
    let whole = |word: &mut dyn Iterator<Item = u32>| digest(word) as u32;
    for compound in letters.split(|&letter| letter == SPACE).filter(|compound| !compound.is_empty()) {
        let joined = || compound.iter().copied().filter(|&letter| letter != HYPHEN);
        parts.extend([whole(&mut joined()), run([0, 0, compound[0]])]);
        let mut three = [SPACE, SPACE, compound[0]];
        for next in joined().skip(1).chain([SPACE]) {
            three = [three[1], three[2], next];
            // Where a letter is a syllable or a word, shorter runs take the place of three.
            match is_syllable(three[1]) {
                true => parts.extend([run([1, 1, three[1]]), run([1, three[1], next])]),
                false => parts.push(run(three)),
            }
        }
    }
    let initials = || words(letters).filter(|word| word.len() != 2).map(|word| word[0]);
    if (3..=MOST_INITIALS).contains(&initials().count()) {
        parts.push(whole(&mut initials()));
    }
}

#[inline]
fn run([a, b, c]: [u32; 3]) -> u32 {
    let packed = u64::from(a) << 42 | u64::from(b) << 21 | u64::from(c);
    let mixed = packed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abbreviations_and_text_without_spaces_share_parts() {
        let of = |text: &str| {
            let mut parts = Vec::new();
            cut(&text.chars().map(u32::from).collect::<Vec<_>>(), &mut parts);
            parts
        };
        let shared = |a: &str, b: &str| of(a).iter().filter(|part| of(b).contains(part)).count();
        assert_eq!((shared("m", "mary"), shared("m", "zoe")), (1, 0));
        assert_eq!(shared("who", "world health organization"), 2);
        assert_eq!((shared("北京大学", "清华大学"), shared("北京", "上海")), (4, 0));
        assert_eq!(of("rx-v663"), of("rxv663"));
    }
}
