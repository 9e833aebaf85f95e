//! An element type with an associative operation, as WGSL.

use super::PrimitiveError;
use super::reflect::ElementLayout;
use crate::gpu::assembler::Wgsl;

/// What a reduction or a scan computes: a type, an identity, and an associative operation that
/// need not commute.
///
/// ```
/// use shbake::gpu::primitives::Monoid;
///
/// let nine_colours = Monoid::sum::<[[f32; 3]; 9]>();
/// assert_eq!(nine_colours.element_size(), 108);
///
/// // Maps x ↦ scale·x + shift, applied one after the other.
/// let affine = Monoid::from_wgsl(
///     "struct Element { scale: f32, shift: f32 }
///      fn identity() -> Element { return Element(1.0, 0.0); }
///      fn combine(a: Element, b: Element) -> Element {
///          return Element(a.scale * b.scale, a.shift * b.scale + b.shift);
///      }",
/// )?;
/// assert_eq!(affine.element_size(), 8);
/// # Ok::<(), shbake::gpu::primitives::PrimitiveError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Monoid {
    pub(super) wgsl: Wgsl,
    pub(super) layout: ElementLayout,
    pub(super) commutative: bool,
    /// The operation, where it works on each number alone and so has a subgroup built-in.
    pub(super) operation: Option<Operation>,
    /// The type of each number, where there is such an operation.
    pub(super) scalar: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    Add,
    Min,
    Max,
}

impl Operation {
    /// The expression for this part of `a` and of `b`.
    pub fn on(self, part: &str) -> String {
        match self {
            Self::Add => format!("a{part} + b{part}"),
            Self::Min => format!("min(a{part}, b{part})"),
            Self::Max => format!("max(a{part}, b{part})"),
        }
    }
}

impl Monoid {
    /// A monoid from WGSL that declares the type `Element` (a struct or an alias),
    /// `fn identity() -> Element` and `fn combine(a: Element, b: Element) -> Element`, in which
    /// `a` is the earlier one. It may declare other types, constants and functions. Start their
    /// names with `my_` or `My`, which the primitives' own WGSL never will.
    ///
    /// # Errors
    /// If the WGSL is not valid, lacks one of the three, or has elements of over 256 bytes.
    pub fn from_wgsl(source: &str) -> Result<Self, PrimitiveError> {
        Self::of(Wgsl::callers(source))
    }

    pub(crate) fn of(wgsl: Wgsl) -> Result<Self, PrimitiveError> {
        let check = "fn monoid_check(a: Element) -> Element { return combine(a, identity()); }";
        let layout = ElementLayout::of(&(wgsl.assemble() + check))?;
        Ok(Self { wgsl, layout, commutative: false, operation: None, scalar: "" })
    }

    /// Promises that `combine(a, b)` equals `combine(b, a)`, which makes a reduction faster.
    #[must_use]
    pub fn commutative(self) -> Self {
        Self { commutative: true, ..self }
    }

    /// The sum of each number. Integers wrap.
    pub fn sum<T: Numbers>() -> Self {
        Self::of_numbers::<T>(Operation::Add, "0")
    }

    /// The least of each number. The identity of floats is +∞.
    pub fn min<T: Numbers>() -> Self {
        Self::of_numbers::<T>(Operation::Min, T::GREATEST)
    }

    /// The greatest of each number. The identity of floats is −∞.
    pub fn max<T: Numbers>() -> Self {
        Self::of_numbers::<T>(Operation::Max, T::LEAST)
    }

    /// The bytes from one element of a buffer to the next.
    pub fn element_size(&self) -> u32 {
        self.layout.size
    }

    /// Its source, which tells it from every other.
    pub(crate) fn wgsl(&self) -> &Wgsl {
        &self.wgsl
    }

    /// Whether regrouping and reordering the elements cannot change a result, and atomics can add.
    pub(super) fn is_integer_sum(&self) -> bool {
        self.operation == Some(Operation::Add) && self.layout.size == 4 && self.scalar != "f32"
    }

    fn of_numbers<T: Numbers>(operation: Operation, identity_bits: &str) -> Self {
        const {
            let fits = T::COUNT > 0 && T::COUNT <= ElementLayout::MAX_SIZE as usize / 4;
            assert!(fits, "an element has 1 to 64 numbers");
        }
        let (scalar, count) = (T::SCALAR, T::COUNT);
        let whole = || vec![String::new()];
        let (element, part, parts) = match count {
            1 => (scalar.to_owned(), scalar, whole()),
            2 | 4 => (format!("vec{count}<{scalar}>"), "Element", whole()),
            _ => {
                let parts = (0..count).map(|index| format!("[{index}]")).collect();
                (format!("array<{scalar}, {count}>"), scalar, parts)
            }
        };
        let layout = ElementLayout { size: 4 * count as u32, parts };
        // An infinity is not allowed in a constant expression, so the bits go through a variable.
        let identity = layout.each_part(|_| format!("{part}(bitcast<{scalar}>(bits))"));
        let combine = layout.each_part(|part| operation.on(part));
        Self {
            wgsl: Wgsl::generated(format!(
                "alias Element = {element};\n\
                 fn identity() -> Element {{ var bits = {identity_bits}u; {identity} }}\n\
                 fn combine(a: Element, b: Element) -> Element {{ {combine} }}\n"
            )),
            layout,
            commutative: true,
            operation: Some(operation),
            scalar,
        }
    }
}

impl ElementLayout {
    /// The body of a function that returns an `Element`, given the expression for each part.
    pub(super) fn each_part(&self, expression: impl Fn(&str) -> String) -> String {
        let assign = |part: &String| format!("result{part} = {};\n", expression(part));
        let assignments: String = self.parts.iter().map(assign).collect();
        format!("var result: Element;\n{assignments}return result;")
    }
}

/// The element of a built-in monoid: `u32`, `i32`, `f32`, or arrays of up to 64 of them in all.
///
/// Buffers hold the numbers tightly packed, as Rust does. To fused WGSL, 2 or 4 numbers are a
/// vector, and any other count above 1 is a flat array.
pub trait Numbers: sealed::Scalars {}

impl<T: sealed::Scalars> Numbers for T {}

mod sealed {
    pub trait Scalars {
        const SCALAR: &str;
        const COUNT: usize = 1;
        /// The bits of the ends of the range.
        const LEAST: &str;
        const GREATEST: &str;
    }

    impl Scalars for u32 {
        const SCALAR: &str = "u32";
        const LEAST: &str = "0";
        const GREATEST: &str = "0xffffffff";
    }

    impl Scalars for i32 {
        const SCALAR: &str = "i32";
        const LEAST: &str = "0x80000000";
        const GREATEST: &str = "0x7fffffff";
    }

    impl Scalars for f32 {
        const SCALAR: &str = "f32";
        const LEAST: &str = "0xff800000";
        const GREATEST: &str = "0x7f800000";
    }

    impl<T: Scalars, const N: usize> Scalars for [T; N] {
        const SCALAR: &str = T::SCALAR;
        const COUNT: usize = T::COUNT * N;
        const LEAST: &str = T::LEAST;
        const GREATEST: &str = T::GREATEST;
    }
}
