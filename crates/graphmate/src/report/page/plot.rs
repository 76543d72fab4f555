//! Plots as inline SVG.

use std::ops::Range;

use maud::{Markup, PreEscaped};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::Result;

const SIZE: (u32, u32) = (400, 280);
const FONT: (&str, u32) = ("sans-serif", 16);
const BLUE: RGBColor = RGBColor(0x2a, 0x6f, 0xb0);
const COLORS: [RGBColor; 4] =
    [BLUE, RGBColor(0xd9, 0x62, 0x0f), RGBColor(0x2e, 0x8b, 0x57), RGBColor(0x80, 0x5a, 0xa8)];
const GRAY: RGBColor = RGBColor(0x9a, 0xa4, 0xb0);
const HISTOGRAM_BINS: usize = 20;
/// A line with more points than this is drawn without dots.
const MOST_DOTS: usize = 30;

type Chart<'a> = ChartContext<'a, SVGBackend<'a>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// The axes of a plot.
pub(crate) struct Plot<'a> {
    pub(crate) x_label: &'a str,
    pub(crate) y_label: &'a str,
    pub(crate) x: Range<f64>,
    pub(crate) y: Range<f64>,
}

impl Plot<'_> {
    /// Named lines of `(x, y)` points, with a legend if there are several.
    pub(crate) fn lines(&self, lines: &[(&str, Vec<(f64, f64)>)]) -> Result<Markup> {
        self.draw(|chart| {
            for ((name, points), color) in lines.iter().zip(COLORS.into_iter().cycle()) {
                let key = move |(x, y)| PathElement::new([(x, y), (x + 16, y)], color.stroke_width(2));
                chart.draw_series(line(points, color))?.label(*name).legend(key);
            }
            if lines.len() > 1 {
                let mut legend = chart.configure_series_labels();
                legend.label_font(FONT).background_style(WHITE.mix(0.8)).draw()?;
            }
            Ok(())
        })
    }

    /// Points against the diagonal on which they should lie.
    pub(crate) fn against_diagonal(&self, points: &[(f64, f64)]) -> Result<Markup> {
        self.draw(|chart| {
            chart.draw_series(LineSeries::new(
                [(self.x.start, self.y.start), (self.x.end, self.y.end)],
                GRAY,
            ))?;
            chart.draw_series(line(points, BLUE))?;
            Ok(())
        })
    }

    fn draw(&self, content: impl FnOnce(&mut Chart<'_>) -> Result) -> Result<Markup> {
        let mut svg = String::new();
        {
            let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
            let mut builder = ChartBuilder::on(&area);
            builder.margin(12).margin_right(18).x_label_area_size(42).y_label_area_size(58);
            let mut chart = builder.build_cartesian_2d(drawable(&self.x), drawable(&self.y))?;
            let mut mesh = chart.configure_mesh();
            mesh.x_desc(self.x_label).y_desc(self.y_label).label_style(FONT).x_labels(6).y_labels(6);
            mesh.disable_x_mesh().max_light_lines(0).bold_line_style(GRAY.mix(0.3)).axis_style(GRAY);
            mesh.x_label_formatter(&tick).y_label_formatter(&tick).draw()?;
            content(&mut chart)?;
            area.present()?;
        }
        // The SVG backend has escaped the labels.
        Ok(PreEscaped(svg))
    }
}

/// How many values fall in each twentieth of a range.
pub(crate) fn histogram(
    values: impl Iterator<Item = f32>,
    x: Range<f64>,
    x_label: &str,
    y_label: &str,
) -> Result<Markup> {
    let x = drawable(&x);
    let width = (x.end - x.start) / HISTOGRAM_BINS as f64;
    let mut counts = [0.0f64; HISTOGRAM_BINS];
    for value in values {
        counts[(((f64::from(value) - x.start) / width) as usize).min(HISTOGRAM_BINS - 1)] += 1.0;
    }
    let y = 0.0..1.05 * counts.into_iter().fold(5.0, f64::max);
    Plot { x_label, y_label, x: x.clone(), y }.draw(|chart| {
        let bar = |(bin, count): (usize, f64)| {
            let left = x.start + bin as f64 * width;
            Rectangle::new([(left + 0.06 * width, 0.0), (left + 0.94 * width, count)], BLUE.filled())
        };
        chart.draw_series(counts.into_iter().enumerate().filter(|bin| bin.1 > 0.0).map(bar))?;
        Ok(())
    })
}

fn line<'a>(points: &[(f64, f64)], color: RGBColor) -> LineSeries<SVGBackend<'a>, (f64, f64)> {
    let dot = if points.len() <= MOST_DOTS { 3 } else { 0 };
    LineSeries::new(points.to_vec(), color.filled().stroke_width(2)).point_size(dot)
}

/// The range, widened if it is empty and replaced if it is not finite.
fn drawable(range: &Range<f64>) -> Range<f64> {
    match range.end - range.start {
        length if !length.is_finite() => 0.0..1.0,
        length if length > 0.0 => range.clone(),
        _ => range.start..range.start + range.start.abs().max(1.0),
    }
}

fn tick(value: &f64) -> String {
    match value.abs() {
        1e9.. => format!("{value:.1e}"),
        1e6.. => format!("{}M", (value / 1e6) as f32),
        1e4.. => format!("{}k", (value / 1e3) as f32),
        1e-3.. => format!("{}", *value as f32),
        1e-30.. => format!("{value:.1e}"),
        _ => "0".into(),
    }
}
