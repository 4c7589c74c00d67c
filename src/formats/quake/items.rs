//! Quake's items: what each gives, and a look for it, since a map holds no models.

use glam::{IVec3, Vec3};

use crate::scene::Bounds;

pub(super) struct Item {
    pub class: &'static str,
    look: Look,
    color: &'static str,
    gift: Gift,
}

#[derive(Clone, Copy)]
enum Look {
    /// These two have their origin at a corner, as in Quake.
    Medkit,
    Crate,
    Armor,
    Gun,
    /// These two have it 24 units above the floor.
    Key,
    Orb,
}

#[derive(Clone, Copy)]
enum Gift {
    Health,
    /// The variable, how much a small box holds, and the most that a player can.
    Ammo(&'static str, u32, u32),
    /// It tops the armour up to this.
    Armor(u32),
    /// The variable, how much is added, and the thing's name.
    Other(&'static str, u32, &'static str),
}

const fn item(class: &'static str, look: Look, color: &'static str, gift: Gift) -> Item {
    Item { class, look, color, gift }
}

const ITEMS: [Item; 21] = [
    item("item_health", Look::Medkit, "#e02828", Gift::Health),
    item("item_shells", Look::Crate, "#f0a030", Gift::Ammo("shells", 20, 100)),
    item("item_spikes", Look::Crate, "#b8c8d8", Gift::Ammo("nails", 25, 200)),
    item("item_rockets", Look::Crate, "#e04828", Gift::Ammo("rockets", 5, 100)),
    item("item_cells", Look::Crate, "#48b8f8", Gift::Ammo("cells", 6, 100)),
    item("item_armor1", Look::Armor, "#48a848", Gift::Armor(100)),
    item("item_armor2", Look::Armor, "#e0b830", Gift::Armor(150)),
    item("item_armorInv", Look::Armor, "#d03830", Gift::Armor(200)),
    item("weapon_supershotgun", Look::Gun, "#f0a030", Gift::Other("shells", 5, "double-barrelled shotgun")),
    item("weapon_nailgun", Look::Gun, "#b8c8d8", Gift::Other("nails", 30, "nailgun")),
    item("weapon_supernailgun", Look::Gun, "#b8c8d8", Gift::Other("nails", 30, "super nailgun")),
    item("weapon_grenadelauncher", Look::Gun, "#e04828", Gift::Other("rockets", 5, "grenade launcher")),
    item("weapon_rocketlauncher", Look::Gun, "#e04828", Gift::Other("rockets", 5, "rocket launcher")),
    item("weapon_lightning", Look::Gun, "#48b8f8", Gift::Other("cells", 15, "thunderbolt")),
    item("item_key1", Look::Key, "#c8d8f0", Gift::Other("silver_key", 1, "silver key")),
    item("item_key2", Look::Key, "#f8c838", Gift::Other("gold_key", 1, "gold key")),
    item("item_sigil", Look::Orb, "#c868f0", Gift::Other("runes", 1, "rune")),
    item("item_artifact_envirosuit", Look::Orb, "#58e078", Gift::Other("suit", 30, "biosuit")),
    item("item_artifact_invulnerability", Look::Orb, "#f84838", Gift::Other("protection", 30, "pentagram")),
    item("item_artifact_invisibility", Look::Orb, "#f8d858", Gift::Other("artifacts", 1, "ring of shadows")),
    item("item_artifact_super_damage", Look::Orb, "#5888f8", Gift::Other("artifacts", 1, "quad damage")),
];

impl Item {
    pub fn of_class(class: &str) -> Option<&'static Self> {
        ITEMS.iter().find(|item| item.class == class)
    }

    /// Its table in `[kinds]`, with Z up, where the kind's origin is at this point from the item's.
    pub fn kind(&self, origin: Vec3) -> String {
        let moved = |at: [i32; 3]| (IVec3::from(at) - origin.as_ivec3()).to_array();
        let paint = format!("{{ color = '{}', glow = 0.5, highlight = 0.1 }}", self.color);
        let (paint, white, dark) =
            (paint.as_str(), "{ color = '#e8e4dc', glow = 0.3 }", "{ color = '#585048', glow = 0.3 }");
        let boxes: &[([i32; 3], [i32; 3], &str)] = match self.look {
            Look::Medkit => &[
                ([16, 16, 9], [22, 22, 18], white),
                ([16, 16, 9], [23, 4, 12], paint),
                ([16, 16, 9], [23, 12, 4], paint),
                ([16, 16, 9], [4, 23, 12], paint),
                ([16, 16, 9], [12, 23, 4], paint),
                ([16, 16, 18], [14, 4, 1], paint),
                ([16, 16, 18], [4, 14, 1], paint),
            ],
            Look::Crate => &[
                ([16, 16, 7], [22, 22, 14], dark),
                ([16, 16, 8], [23, 23, 5], paint),
                ([10, 16, 16], [4, 14, 4], paint),
                ([16, 16, 16], [4, 14, 4], paint),
                ([22, 16, 16], [4, 14, 4], paint),
            ],
            Look::Armor => &[
                ([0, 0, 30], [20, 11, 14], paint),
                ([0, 0, 20], [15, 9, 8], paint),
                ([0, 0, 15], [17, 11, 3], dark),
                ([-11, 0, 37], [9, 13, 5], paint),
                ([11, 0, 37], [9, 13, 5], paint),
            ],
            Look::Gun => &[
                ([-2, 0, 24], [18, 6, 8], paint),
                ([14, 0, 25], [16, 4, 4], white),
                ([-15, 0, 22], [9, 4, 7], dark),
                ([-5, 0, 17], [4, 4, 8], dark),
            ],
            Look::Key => &[
                ([0, 0, -1], [3, 3, 22], paint),
                ([0, 0, 10], [13, 4, 3], paint),
                ([0, 0, 20], [13, 4, 3], paint),
                ([-5, 0, 15], [3, 4, 7], paint),
                ([5, 0, 15], [3, 4, 7], paint),
                ([4, 0, -9], [6, 3, 3], paint),
                ([4, 0, -3], [6, 3, 3], paint),
            ],
            Look::Orb => &[([-14, 0, 8], [4, 4, 4], white), ([14, 0, 8], [4, 4, 4], white)],
        };
        let turns = if matches!(self.look, Look::Medkit | Look::Crate) { "" } else { ", orbit = { speed = 100 }" };
        let part = |&(at, size, material): &(_, _, _)| {
            format!("    {{ at = {:?}, size = {size:?}, material = {material}, solid = false{turns} }},\n", moved(at))
        };
        let ball = match self.look {
            Look::Orb => {
                format!("sphere = {{ at = {:?}, radius = 9, material = {paint}, solid = false }}\n", moved([0, 0, 8]))
            }
            _ => String::new(),
        };
        format!("[kinds.{}]\nbox = [\n{}]\n{ball}", self.class, boxes.iter().map(part).collect::<String>())
    }

    /// From its origin, with Z up. It is wider than Quake's by as much as our player is narrower.
    pub fn body(&self) -> Bounds {
        let corner = match self.look {
            Look::Medkit | Look::Crate => Vec3::new(-8.0, -8.0, 0.0),
            Look::Armor | Look::Gun => Vec3::new(-24.0, -24.0, 0.0),
            Look::Key | Look::Orb => Vec3::splat(-24.0),
        };
        Bounds { min: corner, max: corner + Vec3::new(48.0, 48.0, 56.0) }
    }

    /// The keys of its `pickup`, given its `spawnflags`.
    pub fn pickup(&self, flags: u32) -> String {
        let keys = |variable: &str, amount: u32, sound: &str, rest: String| {
            format!("add = '{variable}', amount = {amount}, sound = '{sound}', {rest}")
        };
        match self.gift {
            Gift::Health if flags & 2 != 0 => keys("health", 100, "prize", "most = 250".into()),
            Gift::Health => keys("health", if flags & 1 != 0 { 15 } else { 25 }, "item", "most = 100".into()),
            Gift::Ammo(variable, amount, most) => {
                keys(variable, amount << (flags & 1), "item", format!("most = {most}"))
            }
            Gift::Armor(most) => keys("armor", most, "item", format!("most = {most}")),
            Gift::Other(variable, amount, name) => {
                keys(variable, amount, "prize", format!("say = 'You got the {name}.'"))
            }
        }
    }
}
