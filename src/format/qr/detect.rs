//! Finding and decoding the codes in one version of a picture, with bounded effort.
//!
//! These are the steps of rxing's `QrReader`, called one by one. Whole, it takes quadratic time on a
//! picture full of look-alike marks, and one panic in it would lose every code.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use image::GrayImage;
use rxing::common::cpp_essentials::{ConcentricPattern, LocateConcentricPattern};
use rxing::common::{BitMatrix, DetectorRXingResult, HybridBinarizer};
use rxing::qrcode::cpp_port::decoder::Decode;
use rxing::qrcode::cpp_port::detector::{FinderPatternSet, GenerateFinderPatternSets, SampleQR};
use rxing::{Binarizer, Luma8LuminanceSource, Point, point};

/// A code has three of these squares, so a sheet may hold well over a thousand codes.
const MOST_FINDERS: usize = 6000;
/// Triples of finders that turn out to be no code, beyond those that neighbouring codes explain.
const MOST_FAILURES: usize = 3000;
const FAILURES_FOR_EACH_CODE: usize = 100;

pub struct Sighting {
    pub content: Vec<u8>,
    /// The centres of the finders: bottom left, top left and top right.
    pub corners: [Point; 3],
}

#[derive(Default)]
pub struct Findings {
    pub codes: Vec<Sighting>,
    /// Finders that belong to no code.
    pub strays: Vec<ConcentricPattern>,
    /// There were so many finders that some codes may not have been tried.
    pub is_crowded: bool,
}

/// Looks for dark codes on light, and leaves out the finders that are `known`.
pub fn detect(picture: GrayImage, known: &[Point]) -> Findings {
    let (width, height) = picture.dimensions();
    let search = || {
        let binarizer = HybridBinarizer::new(
            Luma8LuminanceSource::new(picture.into_raw(), width, height).ok()?,
        );
        Some(decode_all(binarizer.get_black_matrix().ok()?, known))
    };
    contained(search).flatten().unwrap_or_default()
}

fn decode_all(bits: &BitMatrix, known: &[Point]) -> Findings {
    let Some(mut strays) = finders(bits) else {
        return Findings { is_crowded: true, ..Findings::default() };
    };
    strays.retain(|finder| !known.iter().any(|&centre| covers(finder, centre)));
    let (mut codes, mut failures) = (Vec::new(), 0);
    let mut taken = std::collections::HashSet::new();
    let place = |centre: Point| (centre.x.to_bits(), centre.y.to_bits());
    for triple in GenerateFinderPatternSets(&mut strays) {
        let corners = [triple.bl.p, triple.tl.p, triple.tr.p];
        if corners.iter().any(|&centre| taken.contains(&place(centre))) {
            continue;
        }
        match contained(|| decode(bits, &triple)).flatten() {
            Some(content) => {
                taken.extend(corners.map(place));
                codes.push(Sighting { content, corners });
            }
            None if failures > MOST_FAILURES + FAILURES_FOR_EACH_CODE * codes.len() => break,
            None => failures += 1,
        }
    }
    let is_crowded = failures > MOST_FAILURES;
    strays.retain(|finder| !taken.contains(&place(finder.p)));
    Findings { codes, strays, is_crowded }
}

/// The bytes as they were encoded, with no guess at a character set.
fn decode(bits: &BitMatrix, triple: &FinderPatternSet) -> Option<Vec<u8>> {
    let decoded = Decode(SampleQR(bits, triple).ok()?.getBits()).ok()?;
    decoded.isValid().then(|| decoded.content().bytes().to_vec())
}

fn covers(finder: &ConcentricPattern, place: Point) -> bool {
    let offset = finder.p - place;
    4.0 * offset.dot(offset) < (finder.size as f32).powi(2)
}

/// The concentric squares, or `None` if there are too many.
fn finders(bits: &BitMatrix) -> Option<Vec<ConcentricPattern>> {
    let (mut found, mut on_this_row) = (Vec::new(), Vec::<ConcentricPattern>::new());
    let mut edges = Vec::new();
    // A finder's centre is three modules high.
    for y in (1..bits.height()).step_by(2) {
        on_this_row.retain(|finder| (y as f32) < finder.p.y + finder.size as f32);
        let row = bits.getRow(y);
        edges.clear();
        let mut x = row.getNextSet(0);
        while x < bits.width() as usize {
            let end = row.getNextUnset(x);
            edges.extend([x, end]);
            x = row.getNextSet(end);
        }
        for edges in edges.array_windows::<6>().step_by(2).filter(|edges| is_finder_like(edges)) {
            let centre = point((edges[2] + edges[3]) as f32 / 2.0, y as f32 + 0.5);
            if on_this_row.iter().any(|finder| covers(finder, centre)) {
                continue;
            }
            let reach = 3 * (edges[5] - edges[0]) as i32;
            let locate =
                || LocateConcentricPattern::<true, 5, 7>(bits, &[1, 1, 3, 1, 1], centre, reach);
            if let Some(finder) = contained(locate).flatten() {
                on_this_row.push(finder);
                found.push(finder);
            }
            if found.len() > MOST_FINDERS {
                return None;
            }
        }
    }
    Some(found)
}

/// Whether five runs, dark first, are about 1:1:3:1:1. Ink that spreads or fades moves both edges
/// of a run, so dark and light runs are measured apart.
fn is_finder_like(edges: &[usize; 6]) -> bool {
    let [left, left_gap, middle, right_gap, right] =
        std::array::from_fn(|run| (edges[run + 1] - edges[run]) as f32);
    let (dark, light) = ((left + middle + right) / 5.0, (left_gap + right_gap) / 2.0);
    let is_near = |run: f32, expected: f32, unit: f32| (run - expected).abs() <= 0.75 * unit + 0.5;
    middle >= 3.0
        && middle >= 1.5 * left.max(right)
        && dark.max(light) <= 4.0 * dark.min(light)
        && is_near(middle, 3.0 * dark, dark)
        && [left, right].iter().all(|&run| is_near(run, dark, dark))
        && is_near(left_gap, light, light / 1.5)
}

/// Runs another crate's code on a stranger's picture. A panic there gives `None`, and is not shown.
pub fn contained<T>(work: impl FnOnce() -> T) -> Option<T> {
    thread_local!(static IS_CONTAINED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CONTAINED.get() {
                report(panic);
            }
        }));
    });
    let was_contained = IS_CONTAINED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CONTAINED.set(was_contained);
    result.ok()
}

#[test]
fn a_panic_is_contained() {
    assert_eq!(contained(|| (contained(|| -> u8 { panic!() }), 7)), Some((None, 7)));
}
