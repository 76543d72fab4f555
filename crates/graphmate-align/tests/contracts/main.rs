//! What every aligner promises. Each line at the end of this file puts one through all the properties.

mod belief_copies;
mod belief_promises;
mod case;
mod inputs;
mod odd;
mod results;

use graphmate_align::{Aligner, Belief};
use graphmate_anneal::Anneal;

/// Makes the aligner under test from a seed and a `top_k`.
type Make = fn(u64, usize) -> Box<dyn Aligner>;

macro_rules! contracts {
    ($name:ident, $method:ident, $base:expr) => {
        contracts! {
            @each $name, $method, $base;
            results::an_easy_pair_is_matched_one_to_one,
            results::one_seed_gives_one_result_on_any_number_of_threads,
            results::the_order_of_lines_changes_nothing,
            results::equal_names_and_positions_do_not_help,
            results::the_observer_can_cancel,
            inputs::anchors_are_kept_in_any_order,
            inputs::missing_and_unusable_inputs_are_named,
            inputs::exactly_the_stated_inputs_count,
            odd::odd_graphs_give_sound_results,
            odd::odd_inputs_give_sound_results,
            odd::top_k_may_be_any_count_but_zero
        }
    };
    (@each $name:ident, $method:ident, $base:expr; $($module:ident::$property:ident),*) => {
        mod $name {
            use super::*;

            #[allow(clippy::needless_update, reason = "some methods have no other parameter")]
            fn make(seed: u64, top_k: usize) -> Box<dyn Aligner> {
                Box::new($method { seed, top_k, ..$base })
            }
            $(
                #[test]
                fn $property() {
                    $module::$property(make);
                }
            )*
        }
    };
}

contracts!(belief, Belief, Belief::default());
contracts!(anneal, Anneal, Anneal { effort: 0.05, ..Anneal::default() });

#[cfg(feature = "landmark")]
mod landmark {
    use graphmate_align::landmark::Regal;

    use super::*;

    fn mu3s_with_few_walks() -> Regal {
        let mut mu3s = Regal::mu3s();
        (mu3s.embedding.node2vec.walks_per_node, mu3s.embedding.node2vec.dimensions) = (1, 16);
        mu3s
    }

    contracts!(regal, Regal, Regal::default());
    contracts!(mu3s, Regal, mu3s_with_few_walks());
}

#[cfg(feature = "anchored")]
mod anchored {
    use graphmate_align::anchored::{Bright, Final, IsoRank, NextAlign, Parrot};

    use super::*;

    contracts!(isorank, IsoRank, IsoRank::default());
    contracts!(final_, Final, Final::default());
    contracts!(bright, Bright, Bright { dimensions: 32, epochs: 3, ..Bright::default() });
    contracts!(nextalign, NextAlign, NextAlign { dimensions: 32, epochs: 3, ..NextAlign::default() });
    contracts!(parrot, Parrot, Parrot::default());
}

#[cfg(feature = "trained")]
mod trained {
    use graphmate_align::trained::{Faros, GAlign};

    use super::*;

    contracts!(faros, Faros, Faros { dimensions: 32, epochs: 3, ..Faros::default() });
    contracts!(galign, GAlign, GAlign { dimensions: 32, epochs: 3, refinements: 3, ..GAlign::default() });
}
