//! Writing codes: `--qr` and `-t auto` on `sign` and `truncate`.

use image::GrayImage;
use serde_json::json;

use crate::support::{ALGORITHMS, Desk, GROUPS, MESSAGE, Ran, photos, project};

fn version(ran: &Ran) -> u32 {
    ran.stderr.split("version ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn png_svg_and_terminal_show_the_same_modules() {
    let desk = Desk::new();
    let draw =
        |options: &str| desk.run(&format!("sign -k ed25519.key -t 16 msg --qr {options}")).ok();
    let code = desk.code(MESSAGE);
    let side = code.width();
    let drawn = draw("big.PNG --scale 3");
    assert_eq!(side, 17 + 4 * version(&drawn) + 8);
    assert!(
        code.enumerate_pixels()
            .all(|(x, y, pixel)| pixel[0] == 255 || x.min(y) >= 4 && x.max(y) < side - 4)
    );
    assert_eq!(
        photos::decode(&desk.read("big.PNG")),
        GrayImage::from_fn(3 * side, 3 * side, |x, y| code[(x / 3, y / 3)])
    );

    draw("code.svg");
    let mut from_svg = photos::blank(side, side, 255);
    for run in desk.text("code.svg").split('M').skip(1) {
        let numbers: Vec<u32> =
            run.split([' ', 'h', 'v']).take(3).map(|number| number.parse().unwrap()).collect();
        (0..numbers[2]).for_each(|step| from_svg[(numbers[0] + step, numbers[1])][0] = 0);
    }
    assert_eq!(from_svg, code);

    let shown = draw("-");
    let (payload, rows) = shown.text().split_once('\n').unwrap();
    let rows: Vec<Vec<char>> = rows.lines().map(|row| row.chars().collect()).collect();
    let is_light =
        |x: u32, y: u32| ["█▀", "█▄"][y as usize % 2].contains(rows[y as usize / 2][x as usize]);
    assert_eq!(
        GrayImage::from_fn(side, side, |x, y| [255 * u8::from(is_light(x, y))].into()),
        code
    );
    assert_eq!(payload, drawn.line());
}

#[test]
fn auto_removes_the_fewest_bytes_that_give_the_smallest_version() {
    let (desk, mut chosen) = (Desk::new(), std::collections::BTreeSet::new());
    let messages: String = (1..40).map(|length| "a".repeat(length) + "\n").collect();
    for (alg, options, most) in
        [("ed25519", "", 32), ("p256", "--ecc Q --packed", 32), ("ed25519", "--ecc L", 47)]
    {
        let sign = |bits: &str| {
            let ran = desk
                .pipe(
                    &format!(
                        "sign -k {alg}.key --lines --qr {{n}}.png --scale 1 {options} -t {bits}"
                    ),
                    &messages,
                )
                .ok();
            let sized = |(n, line): (u32, &str)| {
                (photos::decode(&desk.read(&format!("{n}.png"))).width(), line.to_owned())
            };
            (1..).zip(ran.text().lines()).map(sized).collect::<Vec<_>>()
        };
        let fixed: Vec<_> = (0..=most).step_by(8).map(|bits| sign(&bits.to_string())).collect();
        let limit = if most == 32 { String::new() } else { format!("--max-bits {most}") };
        for (line, auto) in sign(&format!("auto {limit}")).iter().enumerate() {
            let best = (0..fixed.len()).min_by_key(|&bytes| fixed[bytes][line].0).unwrap();
            assert_eq!(*auto, fixed[best][line]);
            chosen.insert(best);
        }
    }
    assert_eq!(Vec::from_iter(chosen), [0, 1, 2, 3, 4, 5]);
    let short = desk.run("sign -k p256.key -t 32 -f payload -m a").ok().stdout;
    assert_eq!(desk.pipe("truncate -a p256 -t auto --payload", &short).ok().stdout, short);
}

#[test]
fn a_batch_is_numbered_by_line_and_summed_up_once() {
    let desk = Desk::new();
    let lines = format!("A\n\nB\n{}\n{}\n", "x".repeat(3000), "c".repeat(60));
    let ran = desk
        .pipe("sign -k ed25519.key -t auto --lines --qr out/day/{n:03}.png", lines)
        .refuses("line 4: ");
    assert_eq!(ran.text().lines().count(), 3);
    assert_eq!(ran.stderr.matches("version").count(), 2);
    assert!(
        ran.stderr.contains("note: 3 QR codes: 2 of version 5 (37 x 37 modules), 1 of"),
        "{}",
        ran.stderr
    );
    assert_eq!(desk.shell("ls -A out/day").ok().text(), "001.png\n003.png\n005.png\n");
    assert_eq!(
        desk.run("verify -p ed25519.pub --qr out/day/003.png out/day/001.png").ok().text(),
        "B\nA\n"
    );
}

#[test]
fn an_id_must_be_a_plain_and_unique_file_name() {
    let desk = Desk::new();
    let ids =
        json!(["Ann", 7, "ann", "7", "../up", "a/b", "", ".hidden", "a\nb", 1.5, null, ["x"]]);
    let rows: String = (0..)
        .zip(ids.as_array().unwrap())
        .map(|(n, id)| format!("{}\n", json!({"id": id, "message": format!("m{n}")})))
        .collect();
    let ran = desk
        .pipe("sign -k ed25519.key --jsonl --qr out/{id}.png", rows)
        .refuses("line 3: the id \"ann\"");
    assert_eq!(ran.column("status")[2..], ["error"; 10]);
    assert_eq!(
        desk.shell("find . -name '*.png' | LC_ALL=C sort").ok().text(),
        "./out/7.png\n./out/Ann.png\n"
    );
    assert_eq!(
        desk.run("verify -p ed25519.pub --qr out/Ann.png --qr out/7.png").ok().text(),
        "m0\nm1\n"
    );
}

#[test]
fn one_path_for_several_messages_overwrites_nothing() {
    let desk = Desk::new();
    desk.write("old.png", "precious");
    desk.write("key.png", desk.read("p256.key"));
    let sign = "sigtrim sign -k ed25519.key --qr old.png";
    for script in [
        format!("printf 'a\\nb\\n' | {sign} --lines"),
        format!("(echo a; sleep 0.3; echo b) | {sign} --lines -o list"),
        format!("{sign} msg p256.pub"),
    ] {
        assert_eq!(desk.shell(&script).refuses("{n}").text(), "");
    }
    desk.shell(&format!("{sign} old.png")).refuses("is an input");
    desk.run("sign -k ed25519.key --qr key.png msg").refuses("holds a key");
    assert_eq!(
        desk.run("sign -k ed25519.key --qr msg/a.png msg").refuses("cannot create").text(),
        ""
    );
    assert!(desk.text("old.png") == "precious" && !desk.path("list").exists());
    assert_eq!(
        desk.shell(&format!(
            "echo a | {sign} --lines > list; sigtrim verify -p ed25519.pub --qr old.png"
        ))
        .ok()
        .text(),
        "a\n"
    );
}

#[test]
fn a_message_that_is_too_long_is_told_by_how_much() {
    let desk = Desk::new();
    for (byte, length) in [(b'a', 2400), (b'A', 3400), (b'7', 5600), (0xff, 2400)] {
        let draw = |length: usize| {
            desk.pipe("sign -k ed25519.key -t auto --scale 1 --qr code.png", vec![byte; length])
        };
        let said = draw(length).refuses("it fits with --ecc L").stderr;
        let excess: usize =
            said.split("about ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
        draw(length - excess + 2).refuses("too long");
        assert_eq!(version(&draw(length - excess).ok()), 40);
        desk.run("verify -p ed25519.pub --qr code.png -q").ok();
    }
}

#[test]
fn the_guides_table_and_picture_are_true() {
    let desk = Desk::new();
    let guide = std::fs::read_to_string(project("docs/qr-codes.md")).unwrap();
    let mut table = String::new();
    let messages: String = (1..=140).map(|length| "a".repeat(length) + "\n").collect();
    for alg in GROUPS {
        desk.run(&format!("keygen -a {alg} -o {alg}")).ok();
    }
    let others = [0, 16, 32, 48].map(|bits| (bits, &ALGORITHMS[..]));
    for (bits, algorithms) in
        others.into_iter().chain([(64, &ALGORITHMS[..1]), (0, &GROUPS), (16, &GROUPS)])
    {
        let row = |alg| {
            desk.pipe(
                &format!("sign -k {alg}.key -t {bits} --lines --scale 1 --qr {{n}}.png"),
                &messages,
            )
            .ok();
            let sides: Vec<u32> = (1..=140)
                .map(|n| photos::decode(&desk.read(&format!("{n}.png"))).width())
                .collect();
            let longest = |version: u32| sides.partition_point(|&side| side <= 25 + 4 * version);
            (5..=9).map(|version| format!(" {} |", longest(version))).collect::<String>()
        };
        let rows: Vec<String> = algorithms.iter().map(row).collect();
        assert!(rows.iter().all(|row| *row == rows[0]));
        table += &format!("| {} | {bits} |{}\n", algorithms.join(", "), rows[0]);
    }
    assert!(guide.contains(&table), "{table}");
    desk.write("ticket.png", std::fs::read(project("docs/ticket.png")).unwrap());
    assert_eq!(desk.run("verify -p ed25519.pub --qr ticket.png").ok().line(), "SEAT 14C");
}
