//! The library's options for reading as flags, and its hints in their terms.

use clap::builder::{PossibleValuesParser, ValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use graphmate::io::{Hint, ReadOptions};
use graphmate::jobs::{READ_OPTIONS, ReadOption, Takes};

/// A flag for each of [`READ_OPTIONS`].
pub(crate) struct Reading(pub(crate) ReadOptions);

fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name.replace('_', "-")).help(help).help_heading("Reading files")
}

fn flags(option: &'static ReadOption) -> Vec<Arg> {
    let own = flag(option.name, option.help);
    let checked = ValueParser::new(|value: &str| {
        option.set(&mut ReadOptions::default(), value).map(|()| value.to_owned())
    });
    vec![match option.takes {
        Takes::Switch(None) => own.action(ArgAction::SetTrue),
        Takes::Switch(Some([opposite, help])) => {
            let both = [own.conflicts_with(opposite), flag(opposite, help)];
            return both.map(|flag| flag.action(ArgAction::SetTrue)).into();
        }
        Takes::One(value_name) => own.value_name(value_name).value_parser(checked),
        Takes::Choice(names) => own.value_name("NAME").value_parser(PossibleValuesParser::new(names)),
        Takes::Columns => own.value_name("COLUMN").action(ArgAction::Append),
        Takes::Names => own.value_name("NAMES").action(ArgAction::Append).value_delimiter(','),
    }]
}

impl Args for Reading {
    fn augment_args(command: Command) -> Command {
        command.args(READ_OPTIONS.iter().flat_map(flags))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Reading {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut reading = Self(ReadOptions::default());
        reading.update_from_arg_matches(matches).map(|()| reading)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for option in READ_OPTIONS {
            let values: Vec<&str> = match option.takes {
                Takes::Switch(_) if matches.get_flag(option.name) => vec!["true"],
                Takes::Switch(Some([opposite, _])) if matches.get_flag(opposite) => vec!["false"],
                Takes::Switch(_) => continue,
                _ => matches
                    .get_many::<String>(option.name)
                    .into_iter()
                    .flatten()
                    .map(|value| &**value)
                    .collect(),
            };
            for value in values {
                option
                    .set(&mut self.0, value)
                    .map_err(|cause| clap::Error::raw(ErrorKind::InvalidValue, cause))?;
            }
        }
        Ok(())
    }
}

/// A hint with its option as one would type it in a shell.
pub(crate) fn advice(hint: &Hint) -> String {
    let value = hint.value.as_ref().map(|value| {
        match value.chars().all(|c| c.is_alphanumeric() || "=,._-".contains(c)) {
            true => format!(" {value}"),
            false => format!(" '{}'", value.replace('\'', r"'\''")),
        }
    });
    format!("{}, pass --{}{}", hint.purpose, hint.option.replace('_', "-"), value.unwrap_or_default())
}
