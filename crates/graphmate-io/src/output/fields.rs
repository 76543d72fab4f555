//! Writing a table of typed columns.

use graphmate_graph::{Fields, Storage};

use super::Output;
use crate::error::Result;

impl Output {
    /// Writes typed columns as a table, in which a row's several values stand in one cell. A name that ends in
    /// `.parquet` keeps their types.
    pub fn write_fields(&self, fields: &Fields) -> Result<()> {
        #[cfg(feature = "parquet")]
        if crate::source::extension(self.path()) == "parquet" {
            self.check(crate::Content::Fields)?;
            return self.write(|sink| crate::source::write_parquet(sink, fields));
        }
        let header = Vec::from_iter(fields.columns().iter().map(|column| column.name()));
        self.write_table(&header, |table| {
            (0..fields.node_count() as u32).try_for_each(|row| {
                for column in fields.columns() {
                    match column.storage() {
                        Storage::Text => table.prose(&column.joined(row)),
                        _ if column.values(row).len() > 1 => table.prose(&column.joined(row)),
                        _ => table.number(column.joined(row)),
                    };
                }
                table.end_row()
            })
        })
    }
}
