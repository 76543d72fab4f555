//! Two made-up social networks of the same 300 members.
//!
//! Each network misses some friendships and a few members, and has its own account names.

use std::error::Error;

use graphmate::linalg::random::{Rng, rng};
use graphmate::prelude::*;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::Folder;

const CLUBS: [&str; 4] = ["chess", "choir", "climbing", "cooking"];
const TOWNS: [&str; 4] = ["north", "east", "south", "west"];
const CLUB_SIZE: usize = 75;
const MEMBERS: usize = CLUBS.len() * CLUB_SIZE;

/// The words of which each side's account names are made.
const NAME_PARTS: [[&str; 2]; 2] = [
    [
        "amber azure black blue bronze coral golden green grey indigo ivory lilac olive pink red silver teal white",
        "badger bison crane eel falcon fox gecko heron ibis lynx mole newt otter owl panda robin seal wren",
    ],
    [
        "bold brisk calm eager fuzzy gentle happy jolly keen lucky merry nimble proud quiet shy swift tidy witty",
        "alder aspen birch cedar clover daisy elm fern hazel iris ivy lotus maple moss oak poppy reed willow",
    ],
];

/// One network, and each member's account in it.
struct Network {
    graph: Graph,
    accounts: Vec<Option<u32>>,
}

pub(crate) fn write(folder: &Folder) -> Result<(), Box<dyn Error>> {
    let mut random = rng(2024, 0);
    let friendships = friendships(&mut random)?;
    let profiles: Vec<Profile> =
        (0..MEMBERS).map(|member| Profile::new(member / CLUB_SIZE, &mut random)).collect();
    let [source, target] =
        [Network::new(&friendships, 0, &mut random)?, Network::new(&friendships, 1, &mut random)?];

    for (side, network) in [("source", &source), ("target", &target)] {
        let name = |node| network.graph.name(node);
        let edges = network.graph.edges().map(|(a, b)| format!("{}\t{}", name(a), name(b)));
        folder.write(&format!("{side}.edges"), None, edges.collect())?;
        let row = |(member, node): (usize, u32)| {
            format!("{},{}", name(node), profiles[member].as_entered(&mut random))
        };
        let header = "account,town,age,hours_outdoors,hours_of_music";
        folder.write(&format!("{side}.features.csv"), Some(header), network.members().map(row).collect())?;
    }

    let pair = |a, b| format!("{}\t{}", source.graph.name(a), target.graph.name(b));
    let truth: Vec<_> =
        source.members().filter_map(|(member, a)| Some((a, target.accounts[member]?))).collect();
    folder.write("truth.tsv", None, truth.iter().map(|&(a, b)| pair(a, b)).collect())?;
    folder.write("anchors.tsv", None, truth.sample(&mut random, 30).map(|&(a, b)| pair(a, b)).collect())?;

    // The prior usually names the true partner, among decoys that often look better.
    let mut prior = Vec::new();
    for &(a, partner) in &truth {
        let decoys = truth.sample(&mut random, 3).map(|pair| pair.1).filter(|&b| b != partner);
        let mut similar: Vec<_> = decoys.map(|b| (b, 0.1..0.8)).collect();
        similar.extend(random.random_bool(0.8).then_some((partner, 0.3..1.0)));
        prior.extend(
            similar
                .into_iter()
                .map(|(b, range)| format!("{}\t{:.2}", pair(a, b), random.random_range(range))),
        );
    }
    folder.write("prior.tsv", None, prior)?;

    let labeled = source.members().filter(|_| random.random_bool(0.4));
    let label =
        |(member, node): (usize, u32)| format!("{}\t{}", source.graph.name(node), CLUBS[member / CLUB_SIZE]);
    folder.write("labels.tsv", None, labeled.map(label).collect())?;
    Ok(())
}

/// Most friendships lie within a club, and a few members know many others.
fn friendships(random: &mut Rng) -> Result<Graph, Box<dyn Error>> {
    let clubs = generate::planted_communities(CLUBS.len(), CLUB_SIZE, 7.0, 0.5, 1)?;
    let popular = generate::chung_lu(MEMBERS, 3.0, 2.3, 2)?;
    let mut by_fame: Vec<u32> = clubs.nodes().collect();
    by_fame.shuffle(random);
    let across = popular.edges().map(|(a, b)| (by_fame[a as usize], by_fame[b as usize]));
    Ok(Graph::from_edges(MEMBERS, clubs.edges().chain(across))?)
}

impl Network {
    fn new(friendships: &Graph, side: usize, random: &mut Rng) -> Result<Self, Box<dyn Error>> {
        let noise = Noise { remove_edges: 0.04, remove_nodes: 0.01, seed: side as u64, ..Noise::default() };
        let copy = noise.apply(friendships)?;
        let [firsts, seconds] = NAME_PARTS[side].map(|words| words.split(' '));
        let joined =
            |first| seconds.clone().map(move |second| format!("{first}{}{second}", ["-", "_"][side]));
        let mut names: Vec<String> = firsts.flat_map(joined).collect();
        names.shuffle(random);
        let mut accounts = vec![None; MEMBERS];
        copy.truth.iter().for_each(|&(member, node)| accounts[member as usize] = Some(node));
        Ok(Self { graph: copy.graph.with_names(names.iter().take(copy.truth.len()).collect())?, accounts })
    }

    /// Each `(member, account)`.
    fn members(&self) -> impl Iterator<Item = (usize, u32)> {
        self.accounts.iter().enumerate().filter_map(|(member, account)| Some((member, (*account)?)))
    }
}

/// What is true of a member. It hints at the club.
struct Profile {
    town: &'static str,
    numbers: [f32; 3],
}

impl Profile {
    fn new(club: usize, random: &mut Rng) -> Self {
        let town = TOWNS[if random.random_bool(0.4) { club } else { random.random_range(0..TOWNS.len()) }];
        let mut hours =
            |keen: &str| random.random_range(1.0..9.0) + if CLUBS[club] == keen { 4.0 } else { 0.0 };
        let (outdoors, music) = (hours("climbing"), hours("choir"));
        Self { town, numbers: [random.random_range(18.0..70.0), outdoors, music] }
    }

    /// The profile's cells as typed into one network: roughly right.
    fn as_entered(&self, random: &mut Rng) -> String {
        let town =
            if random.random_bool(0.9) { self.town } else { TOWNS[random.random_range(0..TOWNS.len())] };
        let [age, outdoors, music] = self.numbers.map(|number| number + random.random_range(-1.0..1.0));
        format!("{town},{age:.0},{outdoors:.1},{music:.1}")
    }
}
