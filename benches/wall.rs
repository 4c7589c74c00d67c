//! Pong, and then the showcase, on a full wall of 8 x 30 tabs in Chromium, under Xvfb. Given the name of a PNG, it also
//! pauses Pong as the ball goes up into the tabs, and takes a screenshot.

#[cfg(target_os = "linux")]
mod shared {
    pub mod desktop;
    #[expect(dead_code, reason = "only tests open tabs")]
    pub mod inspector;
}

#[cfg(target_os = "linux")]
use self::shared::{desktop, inspector};

/// Frames drawn and tiles sent to tabs, a second, over twenty.
#[cfg(target_os = "linux")]
const RATES: &str = "(async () => {
    const counts = [[Front, 'draw'], [Roll, 'send']].map(([{ prototype }, name]) => {
        const [count, method] = [{ calls: 0 }, prototype[name]];
        prototype[name] = function (...all) { count.calls++; method.apply(this, all) };
        return count;
    });
    await new Promise((done) => setTimeout(done, 20000));
    return counts.map((count) => count.calls / 20);
})()";

/// Plays the left paddle by the mouse, and pauses when the ball is in the lowest tab strips and its trail on the page.
#[cfg(target_os = "linux")]
const CATCH_THE_BALL: &str = "new Promise((done) => {
    const [draw, press] = [Front.prototype.draw, (key) => dispatchEvent(new KeyboardEvent('keydown', { key }))];
    let before = 0;
    setInterval(() => press(' '), 1000);
    Front.prototype.draw = function () {
        const { picture, heading } = this, pixels = new Uint32Array(picture.data.slice().buffer);
        const top = pixels.indexOf(0xffffffff), [x, y] = [top % picture.width, top / picture.width].map((at) => at * heading.scale);
        dispatchEvent(new MouseEvent('mousedown', { clientY: y + 130 - heading.abovePage }));
        if (top >= 0 && y < before && y > 170 && y < 215 && x > 400 && x < 1400) {
            Front.prototype.draw = draw;
            press('p');
            setTimeout(done, 3000);
        }
        before = y;
        draw.call(this);
    };
})";

#[cfg(target_os = "linux")]
fn main() {
    let screenshot = std::env::args().find(|argument| argument.ends_with(".png"));
    for input in ["pong", "showcase"] {
        let (mut desktop, start) = (desktop::Desktop::new([1920, 1080]), std::time::Instant::now());
        let mut inspector = inspector::Inspector::start(&mut desktop, &format!("{input} --tabs"));
        while inspector.ask(7, 0, "document.querySelector('canvas').width > 1 && !note.textContent") != true {
            assert!(start.elapsed().as_secs() < 600, "the tabs never all opened");
            // Asking often would slow the browser down.
            std::thread::sleep(std::time::Duration::from_secs(15));
        }
        let (seconds, rates) = (start.elapsed().as_secs(), inspector.ask(7, 0, RATES));
        println!("{input}: ready in {seconds} s; {} frames and {} icons a second", rates[0], rates[1]);
        if let Some(path) = screenshot.as_ref().filter(|_| input == "pong") {
            inspector.ask(7, 0, CATCH_THE_BALL);
            glyphray::write_png(std::fs::File::create(path).unwrap(), &desktop.screen()).unwrap();
        }
        desktop.act("key q");
        desktop.ends_well();
    }
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("This needs Xvfb, and so Linux.");
}
