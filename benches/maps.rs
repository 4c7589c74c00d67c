//! The time to load console maps of ten times the size, with every kind of record, and links and watches among them.

use std::fmt::Write as _;
use std::time::Instant;

fn map(records: usize) -> String {
    let (mut triggers, mut rest, range) = (String::new(), String::new(), "{0;0;0;0;0;0}");
    for group in 0..records / 10 {
        let (x, y) = (group % 300 * 10, group / 300 * 10);
        let links = format!("{{{{{x};{y};1;0;{x};{y};9;0.5}};}}|");
        let _ = writeln!(
            triggers,
            "13:2;2;2;{range};{{{x};{y};1}};{{0;0;0}}\n13:2;2;2;{range};{{{x};{y};9}};{{{x};{y};2.1}}"
        );
        let _ = writeln!(
            rest,
            "0:4;4;1;1;0;0;{group};2;{range};0;{range};{{{x};{y};0}};Textures/{}.bmp;{group};1;1;{{1;1;1}};{{}}|
             0:1;1;1;0;0;0;0;4;{range};0;{range};{{{x};{y};2}};NULL;0;0;1;{{0;0;0}};{links}
             1:2;2;1;1;1;6;{{{x};{y};4}};{{0;0;0}};{links}
             2:250;{{{x};{y};6}};1;
             5:tree;{{{x};{y};7}};1;0;{{z-90;}};{{0;0;0}};{links}
             7:{{{x};{y};11}};{{0;0;0}}
             8:3;{{{x};{y};13}};Textures/grass.bmp;{{1;0;0}};1;0;{{0;0;0}}
             9:{{{x};{y};15}};{{0;0;5}};2;0;",
            group % 50
        );
    }
    format!("3:{{0;0;30}}\n{triggers}{rest}|")
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let seconds = [1_000, 10_000, 100_000].map(|records| {
        let path = folder.path().join("map.bsp");
        std::fs::write(&path, map(records)).unwrap();
        let load = |_| {
            let start = Instant::now();
            assert_eq!(glyphray::load(&path).unwrap().level.lights().len(), records / 10);
            start.elapsed().as_secs_f64()
        };
        let seconds = (0..3).map(load).fold(f64::MAX, f64::min);
        println!("{records:7} records: {:7.1} ms", seconds * 1e3);
        seconds
    });
    println!(
        "ten times the records take {:.1} and then {:.1} times as long",
        seconds[1] / seconds[0],
        seconds[2] / seconds[1]
    );
}
