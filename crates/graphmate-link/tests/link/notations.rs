//! Two tables that write the same values in different ways.

use graphmate_graph::Date;
use graphmate_problem::Problem;

use crate::people::Dice;
use crate::{f1, link, table, try_link};

const ROWS: usize = 600;

/// The names of some columns, and how they write a value.
type Notation<T> = (&'static str, fn(T) -> String);

/// Two tables with a column that tells little, and others with these `names`, whose `cells` are parted by `|`.
fn tables(names: [&str; 2], cells: impl Fn(&mut Dice) -> [String; 2]) -> Problem<'static> {
    let mut dice = Dice(3);
    let row = |_| {
        let group = dice.word(1, 150);
        cells(&mut dice)
            .map(|cells| format!("{group}|{cells}").split('|').map(String::from).collect::<Vec<_>>())
            .into()
    };
    let (source, target): (Vec<_>, Vec<_>) = (0..ROWS).map(row).unzip();
    let [source, target] = [(names[0], source), (names[1], target)]
        .map(|(names, rows)| table(&Vec::from_iter(["group"].into_iter().chain(names.split('|'))), &rows));
    Problem::of_tables(source, target).unwrap()
}

/// Those tables must be linked by a comparison of this `kind`, also with the model as it is stored.
#[track_caller]
fn assert_linked(kind: &str, names: [&str; 2], cells: impl Fn(&mut Dice) -> [String; 2]) {
    let (problem, truth) = (tables(names, cells), Vec::from_iter((0..ROWS as u32).zip(0..)));
    let (links, model) = try_link(&problem, None).unwrap();
    let compared = links.findings().columns.iter().find(|one| one.columns[0][0] != "group");
    assert_eq!(compared.map(|one| &*one.kind), Some(kind));
    let stored = serde_json::from_str(&serde_json::to_string(&model).unwrap()).unwrap();
    for links in [links, try_link(&problem, Some(&stored)).unwrap().0] {
        assert!(f1(&links, &truth) > 0.9, "{}", f1(&links, &truth));
    }
}

/// The days since 1970 of a day after 1940, and that day.
fn day(dice: &mut Dice) -> (i64, Date) {
    let days = dice.below(25_000) as i64 - 10_000;
    (days, Date::from_unix_seconds(86_400 * days))
}

#[test]
fn dates_match_as_counts_as_bare_digits_and_in_parts() {
    let notations: [Notation<(i64, Date)>; 5] = [
        ("serial", |(days, _)| (days + 25_569).to_string()),
        ("unix", |(days, _)| (86_400 * days).to_string()),
        ("born", |(days, _)| (86_400_000 * days).to_string()),
        ("digits", |(_, date)| format!("{}{:02}{}", date.month, date.day, date.year)),
        ("birth_day|birth_month|birth_year", |(_, date)| {
            format!("{}|{}|{}", date.day, date.month, date.year)
        }),
    ];
    for (names, written) in notations {
        assert_linked("date", ["born", names], |dice| {
            let (days, date) = day(dice);
            [date.to_string(), written((days, date))]
        });
    }
}

#[test]
fn moments_match_across_time_zones_and_with_the_time_in_a_column_of_its_own() {
    let moment = |dice: &mut Dice| 1_700_000_000 + dice.below(400_000) as i64;
    let written = |seconds| Date::from_unix_seconds(seconds).to_string();
    assert_linked("date", ["seen", "logged"], |dice| {
        let (moment, hours) = (moment(dice), dice.below(20) as i64 - 10);
        [format!("{}Z", written(moment)), format!("{}{hours:+03}:00", written(moment + 3600 * hours))]
    });
    assert_linked("date", ["created_at", "date|time"], |dice| {
        let moment = moment(dice) | 1;
        [moment.to_string(), written(moment + 2).replace(' ', "|")]
    });
}

#[test]
fn numbers_that_cover_another_period_are_no_dates() {
    let problem =
        tables(["born", "zip"], |dice| [day(dice).1.to_string(), (10_000 + dice.below(80_000)).to_string()]);
    assert_eq!(link(&problem).findings().columns.len(), 1);
}

#[test]
fn amounts_match_in_other_units_and_with_the_other_sign() {
    let notations: [Notation<f64>; 4] = [
        ("cents", |amount| format!("{:.0}", 100.0 * amount)),
        ("paid", |amount| format!("(${amount:.2})")),
        ("sum", |amount| format!("{amount:.2} EUR")),
        ("amount_in_yen", |amount| format!("{:.0}", 163.7 * amount)),
    ];
    for (name, written) in notations {
        assert_linked("number", ["amount", name], |dice| {
            let amount = (100.0 * (dice.below(7000) as f64 / 1e3).exp()).round() / 100.0;
            [amount.to_string(), written(amount)]
        });
    }
}

#[test]
fn temperatures_match_on_another_scale() {
    assert_linked("number", ["temperature"; 2], |dice| {
        let celsius = (dice.below(4000) + dice.below(4000)) as f64 / 1e2;
        [celsius, 1.8 * celsius + 32.0].map(|degrees| format!("{degrees:.2}"))
    });
}

#[test]
fn codes_match_after_a_label_or_a_country_and_in_part() {
    assert_linked("code", ["customer", "account"], |dice| {
        let number = dice.below(50_000);
        [number.to_string(), format!("CUST-{number:08}")]
    });
    assert_linked("code", ["phone", "tel"], |dice| {
        let (area, number) = (200 + dice.below(700), 1_000_000 + dice.below(9_000_000));
        [format!("({area}) {number}"), format!("+1{area}{number}")]
    });
    assert_linked("code", ["zip", "postal"], |dice| {
        let zip = 10_000 + dice.below(80_000);
        [zip.to_string(), format!("{zip}-{:04}", dice.below(10_000))]
    });
}

#[test]
fn points_match_in_one_cell() {
    let notations: [fn(f64, f64) -> String; 2] =
        [|north, east| format!("POINT ({east} {north})"), |north, east| format!("({north:.5}, {east:.5})")];
    for written in notations {
        assert_linked("point", ["lat|lon", "place"], |dice| {
            let [north, east] = [48.0, 2.0].map(|start| start + dice.below(100_000) as f64 / 1e5);
            [format!("{north}|{east}"), written(north + dice.below(30) as f64 / 1e5, east)]
        });
    }
}

#[test]
fn names_match_in_latin_letters() {
    let syllables =
        [("ко", "ko"), ("ва", "va"), ("ли", "li"), ("шу", "shu"), ("де", "de"), ("ро", "ro"), ("жа", "zha")];
    assert_linked("name", ["имя", "name"], |dice| {
        (0..5).map(|_| syllables[dice.below(7) as usize]).unzip::<_, _, String, String>().into()
    });
}

#[test]
fn categories_match_in_other_codes() {
    let names = "a|b|c|d|e|f|g|h|i|j";
    assert_linked("category", [names; 2], |dice| {
        let flags = [(); 10].map(|()| dice.below(2) as usize);
        [["no", "yes"], ["FALSE", "TRUE"]].map(|words| flags.map(|flag| words[flag]).join("|"))
    });
    assert_linked("category", ["region|year"; 2], |dice| {
        let (region, year) = (dice.below(12), 1990 + dice.below(8));
        [
            format!("{}|{year}", Dice(region).word(5, 9000)),
            format!("{}|{year}", char::from(b'A' + region as u8)),
        ]
    });
}

#[test]
fn scraps_of_any_notation_are_linked_as_any_kind_without_a_panic() {
    let scraps = [
        "1980",
        "03",
        "7",
        "99999999999",
        "1e308",
        "-",
        "+",
        ":",
        ".",
        ",",
        " ",
        "T",
        "Z",
        "pm",
        "März",
        "年",
        "é",
        "(",
        ")",
        "$",
        "kg",
        "POINT",
        "ъ",
        "\u{301}",
        "000000",
    ];
    for seed in 0..60 {
        let mut dice = Dice(seed);
        let mut side = || {
            let pattern = Vec::from_iter((0..1 + dice.below(7)).map(|_| dice.below(scraps.len() as u64)));
            let mut cell = |_| {
                let scrap =
                    |&usual: &u64| if dice.chance(0.2) { dice.below(scraps.len() as u64) } else { usual };
                vec![
                    pattern.iter().map(scrap).map(|at| scraps[at as usize]).collect::<String>(),
                    dice.word(1, 90),
                ]
            };
            table(&["time", "name"], &Vec::from_iter((0..60).map(&mut cell)))
        };
        let problem = Problem::of_tables(side(), side()).unwrap();
        for rule in ["time", "time:date", "time:number", "time:point", "time:code", "time:category"] {
            let links = link(&problem.clone().with_field_rules(vec![rule.parse().unwrap()]));
            assert!(links.matches().all(|found| (0.0..=1.0).contains(&found.score)));
        }
    }
}
