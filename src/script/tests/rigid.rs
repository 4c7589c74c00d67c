use super::*;

#[test]
fn a_script_makes_a_body_strikes_it_and_hears_it_land() {
    let mut rig = Rig::with_script(
        "function it:init()
            self:set_body({ mass = 4, layer = { 1, 2 } })
            self:apply_impulse(game.up * 20)
            self.angular_velocity = game.up * 90
            game.say(`{self.mass} {self.velocity.y} {math.round(self.angular_velocity.y)}`)
        end
        function it:collide(contact)
            game.say(`{contact.entity} {math.round(contact.speed)} {math.round(contact.impulse / 4)} {contact.normal.y}`)
        end",
    );
    rig.wait(2.0);
    rig.has_no_errors();
    assert_eq!(rig.said, ["4 5 90", "nil 5 5 1"]);
}

#[test]
fn a_script_joins_a_body_drives_it_and_lets_go_across_a_save() {
    let mut rig = Rig::with_script(
        "function it:init()
            self:set_body(true)
            self.rail = game.add_joint({ type = 'slider', body = self, at = self.center, limits = { 0, 2 } })
            self.rail.motor_speed = 1
            self:after(3, 'drop')
        end
        function it:drop() self.rail:remove() end",
    );
    rig.wait(1.0);
    assert!((rig.at("a").y - 1.0).abs() < 0.05, "{}", rig.at("a"));
    rig.reloaded();
    rig.wait(1.9);
    assert!((rig.at("a").y - 2.0).abs() < 0.05, "{}", rig.at("a"));
    rig.wait(2.0);
    assert!(rig.at("a").y.abs() < 0.02, "{}", rig.at("a"));
    rig.has_no_errors();
}

#[test]
fn plain_bodies_are_found_and_moved_and_a_lift_that_is_a_body_does_not_fall() {
    let top = "vars.n = 0
        box = [{ name = 'crate', at = [8, 0.5, 2], body = true }]
        joint = [{ name = 'tie', type = 'rope', body = 'crate', at = [8, 1, 2] }]
        trigger = [{ on = 'start', actions = [
            { do = 'remove', target = 'tie' },
            { do = 'move', target = 'crate', by = [0, 1, 0], seconds = 2 },
        ] }]";
    let kinds =
        "a = { box = {}, body = true, lift = { by = [0, 1, 0], on = 'always', wait = 9 } }\nb.script = 'it.luau'";
    let script = "return { step = function() vars.n = game.near(vector.create(8, 1, 2), 0.5)[1].center.y end }";
    let mut rig = Rig::corridor(top, "#P....a..b.#", kinds, &[("it.luau", script)]);
    rig.wait(1.0);
    rig.has_no_errors();
    assert!((rig.var("n") - 1.0).abs() < 0.08 && rig.at("a").y == 1.0, "{} {}", rig.var("n"), rig.at("a"));
}

#[test]
fn bad_keys_are_errors_that_say_why() {
    for (call, cause) in [
        ("self:set_body({ mass = 0 })", "`mass` should be"),
        ("self:set_body({ mass = 0 / 0 })", "`mass` should be"),
        ("self:set_body({ mas = 1 })", "did you mean `mass`"),
        ("player:set_body(true)", "neither a player"),
        ("self.motor_speed = 1", "only a hinge or a slider"),
        ("game.add_joint({ type = 'ball', body = self, at = self.at })", "is no rigid body"),
        ("game.add_joint({ type = 'rope', body = self })", "`at` is missing"),
    ] {
        let mut rig = Rig::with_script(&format!("function it:init() {call} end"));
        rig.wait(0.1);
        assert!(rig.errors.concat().contains(cause), "{call}: {:?}", rig.errors);
    }
}

#[test]
fn an_impact_is_as_loud_as_it_is_hard_and_the_hardest_breaks_it() {
    let dropped = |speed: u32| {
        let kinds = format!(
            "a = {{ box = {{}}, body.velocity = [0, {speed}, 0], impact = {{ sound = 'thud', breaks_at = 7, actions = [{{ do = 'add', var = 'n' }}] }} }}
             b = {{}}"
        );
        let mut rig = Rig::corridor("vars.n = 0\nsounds.thud = { notes = 'c2' }", "#P...a.....#", &kinds, &[]);
        rig.wait(2.0);
        rig.has_no_errors();
        let volume_of = |request| if let Request::Sound { volume, .. } = request { Some(volume) } else { None };
        (rig.requests().into_iter().find_map(volume_of).unwrap(), rig.places_of("a").len(), rig.var("n"))
    };
    let (volume, left, broken) = dropped(3);
    assert!((volume - 0.5).abs() < 0.05 && (left, broken) == (1, 0.0), "{volume}");
    assert_eq!(dropped(8), (1.0, 0, 1.0));
}

#[test]
fn a_script_asks_about_liquids_and_hears_a_splash() {
    let mut rig = Rig::with_script(
        "function it:init()
            self.at += game.up * 3
            self:set_body({ density = 3 })
        end
        function it:splash(other, point, speed)
            game.say(`{other.name} {game.liquid_at(point).density} {game.liquid_at(point + game.up)} {speed > 3}`)
            self:after(2, 'measure')
        end
        function it:measure() game.say(`{math.round(100 * self.submerged)}`) end",
    );
    let mut tank = crate::level::Level::new();
    let brine = crate::scene::Liquid { density: 1.5, ..Default::default() };
    tank.add_object(crate::Object::new(crate::Shape::Box).scaled(Vec3::new(1.5, 3.0, 1.5)).filled_with(brine), &[]);
    rig.world.add_prefab("tank", tank);
    let tank = rig.world.spawn(crate::world::Entity::new("tank").with_prefab("tank").at(rig.at("a").with_y(0.0)));
    rig.world.set_name(tank, Some("tank"));
    rig.wait(3.0);
    rig.has_no_errors();
    assert_eq!(rig.said, ["tank 1.5 nil true", "100"]);
}
