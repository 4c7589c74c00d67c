//! The Rust types that a field can be read as.

use std::fmt::Display;

use glam::{DVec2, DVec3, IVec2, UVec2, Vec2, Vec3};

use super::messages::quoted;
use super::node::Node;
use super::reader::{Field, FromField};
use crate::level::schema::{Interval, Type};
use crate::scene::Color;

impl<'a> FromField<'a> for bool {
    fn from_field<N: Node<'a>>(field: Field<'a, N>) -> Result<Self, N::Error> {
        field.node.as_flag().ok_or_else(|| field.expected("true or false"))
    }
}

impl<'a> FromField<'a> for &'a str {
    fn from_field<N: Node<'a>>(field: Field<'a, N>) -> Result<Self, N::Error> {
        field.text()
    }
}

impl<'a> FromField<'a> for f32 {
    fn from_field<N: Node<'a>>(field: Field<'a, N>) -> Result<Self, N::Error> {
        field.number_in(field.ty.interval().unwrap_or(Interval::ANY))
    }
}

/// A number with all the digits that the file gives it. Its key's own range is not checked: this is for places, and for
/// the converter, which also takes levels that have faults.
impl<'a> FromField<'a> for f64 {
    fn from_field<N: Node<'a>>(field: Field<'a, N>) -> Result<Self, N::Error> {
        field.number_in(Interval::ANY)?;
        field.node.as_f64().ok_or_else(|| field.expected("a number"))
    }
}

impl<'a> FromField<'a> for i64 {
    fn from_field<N: Node<'a>>(field: Field<'a, N>) -> Result<Self, N::Error> {
        let (min, max) = integer_range(field.ty);
        field.integer_in(min, max)
    }
}

/// For keys whose range in the schema fits the type.
macro_rules! narrow_integers {
    ($($integer:ty),*) => {$(
        impl<'a> FromField<'a> for $integer {
            fn from_field<N: Node<'a>>(field: Field<'a, N>) -> Result<Self, N::Error> {
                field.read::<i64>()?.try_into().map_err(|_| field.expected("a smaller number"))
            }
        }
    )*};
}

narrow_integers!(i32, u8, u32, usize);

fn integer_range(ty: &Type) -> (i64, i64) {
    let range = |ty: &Type| if let Type::Integer { min, max } = *ty { Some((min, max)) } else { None };
    ty.alternatives().iter().find_map(range).unwrap_or((i64::MIN, i64::MAX))
}

const TWO_NUMBERS: &str = "two numbers, such as [0, 1]";
const THREE_NUMBERS: &str = "three numbers, such as [0, 1, 0]";

impl<'a> FromField<'a> for Vec2 {
    fn from_field<N: Node<'a>>(field: Field<'a, N>) -> Result<Self, N::Error> {
        field.per_axis(TWO_NUMBERS).map(Self::from_array)
    }
}

impl<'a> FromField<'a> for DVec2 {
    fn from_field<N: Node<'a>>(field: Field<'a, N>) -> Result<Self, N::Error> {
        field.per_axis(TWO_NUMBERS).map(Self::from_array)
    }
}

/// A direction comes back with a length of 1.
impl<'a> FromField<'a> for Vec3 {
    fn from_field<N: Node<'a>>(field: Field<'a, N>) -> Result<Self, N::Error> {
        let vector = Self::from_array(field.per_axis(THREE_NUMBERS)?);
        if field.ty.alternatives().iter().any(|ty| matches!(ty, Type::Direction)) {
            return vector.try_normalize().ok_or_else(|| field.expected("a direction, not all zeros"));
        }
        Ok(vector)
    }
}

impl<'a> FromField<'a> for DVec3 {
    fn from_field<N: Node<'a>>(field: Field<'a, N>) -> Result<Self, N::Error> {
        field.per_axis(THREE_NUMBERS).map(Self::from_array)
    }
}

/// Pixels, across and down.
impl<'a> FromField<'a> for IVec2 {
    fn from_field<N: Node<'a>>(field: Field<'a, N>) -> Result<Self, N::Error> {
        let (min, max) = integer_range(field.ty.item(false).unwrap_or(&Type::Any));
        let wrong = |_| field.expected(format_args!("two whole numbers, each from {min} to {max}"));
        field.array("two numbers", Field::read).map(Self::from_array).map_err(wrong)
    }
}

impl<'a> FromField<'a> for UVec2 {
    fn from_field<N: Node<'a>>(field: Field<'a, N>) -> Result<Self, N::Error> {
        field.read().map(|pixels: IVec2| pixels.as_uvec2())
    }
}

/// A colour that is always opaque. Released levels may give it an alpha, so that is only a warning.
impl<'a> FromField<'a> for Color {
    fn from_field<N: Node<'a>>(field: Field<'a, N>) -> Result<Self, N::Error> {
        let (color, alpha) = field.color_and_alpha()?;
        if alpha < 1.0 {
            field.node.warn(format_args!("{} cannot have an alpha here", quoted(field.key)));
        }
        Ok(color)
    }
}

impl<'a, N: Node<'a>> Field<'a, N> {
    /// For a range that depends on other keys.
    pub fn number_in(self, interval: Interval) -> Result<f32, N::Error> {
        match self.node.as_f32() {
            Some(number) if interval.contains(number) => Ok(number),
            Some(number) if Interval::ANY.contains(number) => Err(self.expected(interval)),
            Some(_) => Err(self.expected(Interval::ANY)),
            None => Err(self.expected("a number")),
        }
    }

    /// As [`Self::number_in`].
    pub fn integer_in(self, min: i64, max: i64) -> Result<i64, N::Error> {
        match self.node.as_integer() {
            Some(integer) if (min..=max).contains(&integer) => Ok(integer),
            _ if max < i64::MAX => Err(self.expected(format_args!("a whole number from {min} to {max}"))),
            Some(_) => Err(self.expected(format_args!("{min} or more"))),
            None => Err(self.expected("a whole number")),
        }
    }

    /// A list of exactly `COUNT` items, which `what` describes.
    fn array<T: Copy + Default, const COUNT: usize>(
        self,
        what: impl Display,
        read: impl Fn(Self) -> Result<T, N::Error>,
    ) -> Result<[T; COUNT], N::Error> {
        let Some(items) = self.items().filter(|items| items.len() == COUNT) else { return Err(self.expected(what)) };
        let mut array = [T::default(); COUNT];
        for (slot, item) in array.iter_mut().zip(items) {
            *slot = read(item)?;
        }
        Ok(array)
    }

    /// A number for each axis; or, if its type allows that, one for them all.
    fn per_axis<T: FromField<'a> + Copy + Default, const AXES: usize>(self, what: &str) -> Result<[T; AXES], N::Error> {
        if self.ty.interval().is_none() {
            self.array(what, Self::read)
        } else if self.is_list() || self.is_text() {
            self.array(format_args!("one number, or a list of {AXES}"), Self::read)
        } else {
            Ok([self.read()?; AXES])
        }
    }

    /// The bytes of `"#rgb"`, `"#rgba"`, `"#rrggbb"` or `"#rrggbbaa"`.
    pub fn rgba(self) -> Result<[u8; 4], N::Error> {
        let digits = self.node.as_text().and_then(|text| text.strip_prefix('#')).unwrap_or_default();
        let digits: Option<Vec<_>> =
            digits.chars().take(9).map(|digit| digit.to_digit(16).map(|digit| digit as u8)).collect();
        match digits.as_deref() {
            Some(&[red, green, blue]) => Ok([red * 17, green * 17, blue * 17, 255]),
            Some(&[red, green, blue, alpha]) => Ok([red, green, blue, alpha].map(|digit| digit * 17)),
            Some(digits) if matches!(digits.len(), 6 | 8) => {
                Ok(std::array::from_fn(|i| digits.get(2 * i..2 * i + 2).map_or(255, |pair| pair[0] << 4 | pair[1])))
            }
            _ => Err(self.expected("a colour, such as \"#ff8800\"")),
        }
    }

    /// sRGB, in hexadecimal or as three numbers; and its alpha.
    pub fn color_and_alpha(self) -> Result<(Color, f32), N::Error> {
        let [red, green, blue, alpha] = if self.is_list() {
            let [red, green, blue] =
                self.array("three numbers from 0 to 1", |item| item.number_in(Interval::FRACTION))?;
            [red, green, blue, 1.0]
        } else {
            self.rgba()?.map(|byte| f32::from(byte) / 255.0)
        };
        Ok((Color::srgb(red, green, blue), alpha))
    }
}
