//! Ways to make a poor picture easier to read. Each takes time in proportion to its pixels.

use image::GrayImage;
use image::imageops::crop_imm;

fn rows(picture: &GrayImage) -> std::slice::ChunksExact<'_, u8> {
    picture.chunks_exact(picture.width() as usize)
}

/// Averages each square of four pixels, which also quiets noise.
pub fn halve(picture: &GrayImage) -> GrayImage {
    let (width, half_width) = (picture.width() as usize, picture.width() / 2);
    let mut half = GrayImage::new(half_width, picture.height() / 2);
    for (out, pair) in
        half.chunks_exact_mut(half_width as usize).zip(picture.chunks_exact(2 * width))
    {
        let squares = pair[..width].chunks_exact(2).zip(pair[width..].chunks_exact(2));
        for (out, (upper, lower)) in out.iter_mut().zip(squares) {
            *out =
                (upper.iter().chain(lower).map(|&shade| u16::from(shade)).sum::<u16>() / 4) as u8;
        }
    }
    half
}

/// Interpolates, so that edges fall between the old pixels.
pub fn double(picture: &GrayImage) -> GrayImage {
    let (width, height) = picture.dimensions();
    let neighbours = |at: u32, end: u32| {
        [(at / 2, 3), ((at / 2 + at % 2 * 2).saturating_sub(1).min(end - 1), 1)]
    };
    GrayImage::from_fn(2 * width, 2 * height, |x, y| {
        let along = |(y, weight): (u32, u32)| -> u32 {
            weight
                * neighbours(x, width)
                    .map(|(x, weight)| weight * u32::from(picture[(x, y)][0]))
                    .iter()
                    .sum::<u32>()
        };
        [(neighbours(y, height).map(along).iter().sum::<u32>() / 16) as u8].into()
    })
}

/// Gives `shade` each pixel, and the mean of the square that reaches `radius` pixels around it.
fn with_local_mean(
    picture: &GrayImage,
    radius: usize,
    shade: impl Fn(f32, f32) -> f32,
) -> GrayImage {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let window = |at: usize, end: usize| at.saturating_sub(radius)..(at + radius + 1).min(end);
    let row = |y: usize| &picture.as_raw()[y * width..][..width];
    let mut result = picture.clone();
    let (mut columns, mut summed) = (vec![0u32; width], 0..0);
    let mut totals = vec![0u32; width + 1];
    for (y, out) in result.chunks_exact_mut(width).enumerate() {
        let wanted = window(y, height);
        for entering in summed.end..wanted.end {
            columns
                .iter_mut()
                .zip(row(entering))
                .for_each(|(sum, &pixel)| *sum += u32::from(pixel));
        }
        for leaving in summed.start..wanted.start {
            columns.iter_mut().zip(row(leaving)).for_each(|(sum, &pixel)| *sum -= u32::from(pixel));
        }
        summed = wanted;
        // The totals may wrap, as the difference across one window does not.
        let mut total = 0u32;
        for (out, &column) in totals[1..].iter_mut().zip(&columns) {
            total = total.wrapping_add(column);
            *out = total;
        }
        for (x, pixel) in out.iter_mut().enumerate() {
            let across = window(x, width);
            let sum = totals[across.end].wrapping_sub(totals[across.start]);
            *pixel =
                shade(f32::from(*pixel), sum as f32 / (across.len() * summed.len()) as u32 as f32)
                    as u8;
        }
    }
    result
}

pub fn smooth(picture: &GrayImage) -> GrayImage {
    with_local_mean(picture, 1, |_, mean| mean)
}

pub fn sharpen(picture: &GrayImage, radius: usize) -> GrayImage {
    with_local_mean(picture, radius, |pixel, mean| pixel + 2.0 * (pixel - mean))
}

/// Shows each pixel against the light around it, with more contrast.
pub fn even_out(picture: &GrayImage, radius: usize) -> GrayImage {
    with_local_mean(picture, radius, |pixel, mean| 128.0 + 512.0 * (pixel - mean) / (mean + 16.0))
}

/// A rectangle of a picture: left, top, width and height.
pub type Area = [u32; 4];

pub fn crop(picture: &GrayImage, [left, top, width, height]: Area) -> GrayImage {
    crop_imm(picture, left, top, width, height).to_image()
}

/// What is left inside a surround of the first pixel's shade, if there is one. A code with no
/// margin of its own merges with a surround of its modules' colour.
pub fn inside_surround(picture: &GrayImage) -> Option<Area> {
    let surround = *picture.first()?;
    let differs = |shade: &u8| shade.abs_diff(surround) > 64;
    let spans = rows(picture).zip(0..).filter_map(|(row, y)| {
        Some([row.iter().position(differs)? as u32, y, row.iter().rposition(differs)? as u32, y])
    });
    let [left, top, right, bottom] =
        spans.reduce(|all, row| [all[0].min(row[0]), all[1], all[2].max(row[2]), row[3]])?;
    let (width, height) = (right - left + 1, bottom - top + 1);
    ((width, height) != picture.dimensions()).then_some([left, top, width, height])
}

/// The picture or its negative, inside a white margin.
pub fn framed(picture: &GrayImage, margin: u32, is_negative: bool) -> GrayImage {
    let (width, height) = (picture.width() + 2 * margin, picture.height() + 2 * margin);
    let mut frame = GrayImage::from_pixel(width, height, [255].into());
    let flip = if is_negative { 255 } else { 0 };
    for (out, row) in
        frame.chunks_exact_mut(width as usize).skip(margin as usize).zip(rows(picture))
    {
        out[margin as usize..].iter_mut().zip(row).for_each(|(out, shade)| *out = shade ^ flip);
    }
    frame
}
