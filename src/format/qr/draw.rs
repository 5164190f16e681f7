//! A code as PNG, SVG or text for a terminal.

use std::fmt::Write;

use super::code::Code;
use crate::{Error, Result};

/// Pixels a module. The largest code then stays within the size that sigtrim reads.
pub const LARGEST_SCALE: u16 = 50;

impl Code {
    /// One bit a pixel, black on opaque white.
    pub fn to_png(&self, scale: usize) -> Result<Vec<u8>> {
        let pixels = self.side() * scale;
        let mut rows = Vec::with_capacity(pixels * pixels.div_ceil(8));
        for y in 0..self.side() {
            let mut row = vec![0xff; pixels.div_ceil(8)];
            let dark = (0..self.side()).filter(|&x| self.is_dark(x, y));
            for pixel in dark.flat_map(|x| x * scale..(x + 1) * scale) {
                row[pixel / 8] &= !(0x80 >> (pixel % 8));
            }
            (0..scale).for_each(|_| rows.extend(&row));
        }

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, pixels as u32, pixels as u32);
        encoder.set_depth(png::BitDepth::One);
        encoder.set_deflate_compression(png::DeflateCompression::FdeflateUltraFast);
        encoder.set_filter(png::Filter::Up);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(&rows)?;
            writer.finish()
        });
        written.map_err(|error| Error::unsupported(format!("cannot make a png: {error}")))?;
        Ok(file)
    }

    /// All dark modules are one path, so that no seams show between them.
    pub fn to_svg(&self, scale: usize) -> String {
        let (side, pixels) = (self.side(), self.side() * scale);
        let mut path = String::new();
        for y in 0..side {
            let columns: Vec<usize> = (0..side).filter(|&x| self.is_dark(x, y)).collect();
            for run in columns.chunk_by(|left, right| left + 1 == *right) {
                let _ = write!(path, "M{} {y}h{length}v1h-{length}z", run[0], length = run.len());
            }
        }
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{pixels}\" height=\"{pixels}\" \
             viewBox=\"0 0 {side} {side}\" shape-rendering=\"crispEdges\">\n\
             <rect width=\"{side}\" height=\"{side}\" fill=\"#fff\"/>\n\
             <path fill=\"#000\" d=\"{path}\"/>\n</svg>\n"
        )
    }

    /// Two modules to a character. With colours it is black on white, as themes leave 16 and 231
    /// alone. Without, the ink is the light modules, which suits a dark theme.
    pub fn to_text(&self, has_colours: bool) -> String {
        let (start, end) =
            if has_colours { ("\x1b[38;5;16;48;5;231m", "\x1b[0m") } else { ("", "") };
        let has_ink = |x, y| usize::from(self.is_dark(x, y) == has_colours);
        let mut text = String::new();
        for y in (0..self.side()).step_by(2) {
            text.push_str(start);
            text.extend(
                (0..self.side())
                    .map(|x| [[' ', '▄'], ['▀', '█']][has_ink(x, y)][has_ink(x, y + 1)]),
            );
            text.extend([end, "\n"]);
        }
        text
    }
}
