//! Which columns of two tables hold the same thing, judged by their names and the values that they share.

use foldhash::{HashMap, HashSet};
use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Field, Value};
use graphmate_linalg::parallel;
use graphmate_linalg::random::hash;

use crate::items::Items;
use crate::kinds::{DATE, NAME, NUMBER};
use crate::spelling::dates::{self, Notation};
use crate::spelling::{Script, digest, fold_in, is_digit, is_gap, number, words};

/// How many values of a column are looked at. Two such samples of a million rows still share dozens.
const SAMPLE: usize = 10_000;
/// What an equal name adds to the likeness of two columns' values, which is at most 1.
const SAME_NAME: f32 = 0.5;
/// Columns of other names are paired only if one has this share of the other's words or sizes, or a few whole values.
const LEAST_SHARED: f32 = 0.1;
const FEW_VALUES: f32 = 5.0;
/// A number is known by its last seven digits, so that a country's code before it does not count.
const ENDINGS: u64 = 10_000_000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Family {
    Words,
    Numbers,
    Dates,
}

/// A column, with hashes of some of its values.
pub(crate) struct Profile<'a> {
    pub(crate) field: &'a Field,
    pub(crate) family: Family,
    /// Whole values, and their words or rough sizes.
    tokens: [HashSet<u64>; 2],
    words_a_value: f32,
    /// The share of its numbers whose successor it has too. Any other column of that range then shares values with it.
    density: f32,
}

impl<'a> Profile<'a> {
    fn new(field: &'a Field) -> Self {
        let items = Items::new(vec![field], &NAME);
        let family = match items.sample() {
            sample if (DATE.suits)(&sample) => Family::Dates,
            sample if (NUMBER.suits)(&sample) => Family::Numbers,
            _ => Family::Words,
        };
        let (sample, mut letters, mut count) = (items.some(SAMPLE), Vec::new(), 0);
        let [mut whole, mut rough, mut numbers] = [(); 3].map(|()| HashSet::default());
        for value in sample.iter().filter_map(|item| item[0]) {
            letters.clear();
            fold_in(Script::Latin, &[Some(value)], &mut letters);
            match family {
                Family::Dates => {
                    // Day and month in either order.
                    let Some(date) = dates::read(value, Notation::DayFirst).map(|spelled| spelled.date)
                    else {
                        continue;
                    };
                    let year = date.year.rem_euclid(100) as u32;
                    whole.insert(digest([
                        year,
                        date.month.min(date.day).into(),
                        date.month.max(date.day).into(),
                    ]));
                    rough.insert(hash(1, year.into()));
                    continue;
                }
                Family::Numbers => rough.extend(rough_size(value)),
                Family::Words => rough
                    .extend(words(&letters).inspect(|_| count += 1).map(|word| digest(word.iter().copied()))),
            }
            if family == Family::Numbers || is_labelled_number(&letters) {
                numbers.extend(ending(&letters));
            } else {
                let spelled = letters.iter().copied().filter(|&letter| !is_gap(letter));
                whole.insert(digest(spelled.skip_while(|&letter| letter == '0'.into())));
            }
            // The other table may hold only one group of a code's digits.
            if family == Family::Words && letters.iter().all(|&letter| is_digit(letter) || is_gap(letter)) {
                numbers.extend(words(&letters).filter(|group| group.len() >= 4).filter_map(ending));
            }
        }
        let followed = numbers.iter().filter(|&number| numbers.contains(&(number + 1))).count();
        whole.extend(numbers.iter().map(|&number| hash(3, number)));
        Self {
            density: if family == Family::Numbers {
                followed as f32 / numbers.len().max(1) as f32
            } else {
                0.0
            },
            field,
            family,
            tokens: [whole, rough],
            words_a_value: count as f32 / sample.len().max(1) as f32,
        }
    }
}

/// Whether folded text is digits after at most one word, as `cust-0042` and `555 0123` are.
fn is_labelled_number(letters: &[u32]) -> bool {
    let mut rest = letters.iter().skip_while(|&&letter| !is_digit(letter) && !is_gap(letter));
    letters.last().is_some_and(|&last| is_digit(last))
        && rest.all(|&letter| is_digit(letter) || is_gap(letter))
}

/// The last digits of folded text, without any decimal point, so that cents are known by their euros.
fn ending(letters: &[u32]) -> Option<u64> {
    let digits =
        letters.iter().filter(|&&letter| is_digit(letter)).map(|&digit| u64::from(digit - u32::from('0')));
    digits.reduce(|number, digit| (10 * number + digit) % ENDINGS)
}

fn rough_size(value: Value<'_>) -> Option<u64> {
    number(value).map(|number| hash(2, (8.0 * number.asinh()).floor().to_bits()))
}

/// A column's name without case and punctuation. Of an IRI, the last part counts.
pub(crate) fn plain_name(name: &str) -> String {
    let last = if name.contains("://") { name.rsplit(['/', '#']).next().unwrap_or(name) } else { name };
    last.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The words of a column's name, in lower case: `birth` and `year` of `birthYear`.
pub(super) fn name_words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let words = letters
        .chunk_by(|a, b| a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase()));
    words.filter(|word| word[0].is_alphabetic()).map(|word| String::from_iter(word).to_lowercase()).collect()
}

/// The columns that hold the same thing, in the source's order, and those that are left over. One column may
/// stand against several that hold its parts, as a name does against a first name and a surname.
pub(crate) fn pair<'a>(columns: [Vec<&'a Field>; 2]) -> (Vec<[Vec<Profile<'a>>; 2]>, [Vec<Profile<'a>>; 2]) {
    let profiles = columns.map(|columns| {
        let mut profiles = parallel::map(columns, Profile::new);
        profiles.retain(|profile| !profile.tokens[0].is_empty());
        profiles
    });
    let shared = [0, 1].map(|sort| shared_tokens(&profiles, sort));
    let counts = |pair: [usize; 2], sort: usize| {
        let sizes = [Source, Target].map(|side| profiles[side][pair[side]].tokens[sort].len().max(1) as f32);
        (shared[sort].get(&pair).copied().unwrap_or(0.0), sizes)
    };
    let names =
        profiles.each_ref().map(|all| all.iter().map(|one| plain_name(one.field.name())).collect::<Vec<_>>());
    let name_words =
        profiles.each_ref().map(|all| all.iter().map(|one| name_words(one.field.name())).collect::<Vec<_>>());
    let likeness = |pair @ [source, target]: [usize; 2]| {
        let [(whole, whole_sizes), (rough, rough_sizes)] = [0, 1].map(|sort| counts(pair, sort));
        let cosine = |shared: f32, [a, b]: [f32; 2]| shared / (a * b).sqrt();
        let is_namesake = names[Source][source] == names[Target][target];
        let is_akin = rough >= LEAST_SHARED * rough_sizes[0].min(rough_sizes[1]) || whole >= FEW_VALUES;
        let (own, other) = (&profiles[Source][source], &profiles[Target][target]);
        // Any two columns of numbers or dates share rough sizes.
        let weight = if own.family == Family::Words { 0.5 } else { 0.01 };
        let beyond_chance = 1.0 - 0.9 * own.density.min(other.density);
        let by_values =
            (1.0 - weight) * beyond_chance * cosine(whole, whole_sizes) + weight * cosine(rough, rough_sizes);
        // Numbers in other units, such as `height_cm` and `height_in`, share nothing but a word.
        let shares_word = [own.family, other.family] == [Family::Numbers; 2]
            && name_words[Source][source]
                .iter()
                .any(|word| word.len() > 2 && name_words[Target][target].contains(word));
        let by_name = if is_namesake { SAME_NAME } else { SAME_NAME / 2.0 * f32::from(shares_word) };
        (by_name > 0.0 || is_akin).then_some((by_values + by_name, pair))
    };
    let [sources, targets] = profiles.each_ref().map(Vec::len);
    let all = (0..sources).flat_map(|source| (0..targets).map(move |target| [source, target]));
    let mut ranked: Vec<(f32, [usize; 2])> = all.filter_map(likeness).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));

    // For each column, the source column that its group is known by.
    let mut group_of = [vec![None; sources], vec![None; targets]];
    for &(_, [source, target]) in &ranked {
        if group_of[Source][source].is_none() && group_of[Target][target].is_none() {
            (group_of[Source][source], group_of[Target][target]) = (Some(source), Some(source));
        }
    }
    for (&(_, pair), side) in ranked.iter().flat_map(|ranked| [(ranked, Source), (ranked, Target)]) {
        let (part, whole) = (&profiles[side][pair[side]], &profiles[side.other()][pair[side.other()]]);
        let (None, group @ Some(_)) =
            (group_of[side][pair[side]], group_of[side.other()][pair[side.other()]])
        else {
            continue;
        };
        let members = profiles[side].iter().zip(&group_of[side]).filter(|member| *member.1 == group);
        let missing = whole.words_a_value - members.map(|member| member.0.words_a_value).sum::<f32>();
        let (shared, sizes) = counts(pair, 1);
        let is_single = |profile: &Profile<'_>| {
            (0..profile.field.node_count() as u32).all(|row| profile.field.values(row).len() < 2)
        };
        if part.family == Family::Words
            && (missing - part.words_a_value).abs() < missing
            && shared >= LEAST_SHARED * sizes[0].min(sizes[1])
            && is_single(whole)
        {
            group_of[side][pair[side]] = group;
        }
    }

    let (mut groups, mut left) = (Vec::new(), [Vec::new(), Vec::new()]);
    groups.resize_with(sources, || [Vec::new(), Vec::new()]);
    for (side, profiles) in profiles.into_iter().enumerate() {
        for (profile, group) in profiles.into_iter().zip(&group_of[side]) {
            group.map_or(&mut left[side], |group| &mut groups[group][side]).push(profile);
        }
    }
    groups.retain(|group| !group[0].is_empty());
    (groups, left)
}

/// For each source and target column that have tokens of one sort in common, how many.
fn shared_tokens([sources, targets]: &[Vec<Profile<'_>>; 2], sort: usize) -> HashMap<[usize; 2], f32> {
    let mut holders = HashMap::<u64, Vec<usize>>::default();
    for (target, profile) in targets.iter().enumerate() {
        profile.tokens[sort].iter().for_each(|&token| holders.entry(token).or_default().push(target));
    }
    let mut shared = HashMap::default();
    for (source, profile) in sources.iter().enumerate() {
        for &target in profile.tokens[sort].iter().filter_map(|token| holders.get(token)).flatten() {
            *shared.entry([source, target]).or_default() += 1.0;
        }
    }
    shared
}
