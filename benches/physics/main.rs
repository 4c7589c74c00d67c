//! Steps of rigid bodies, cloth and fluid, each beside its peer and at two sizes. An argument picks one of them.

mod cloth;
mod fluid;
mod rigid;
mod taichi;

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let benchmarks: [(&str, fn()); _] = [("rigid", rigid::run), ("cloth", cloth::run), ("fluid", fluid::run)];
    for (name, run) in benchmarks {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            run();
        }
    }
}
